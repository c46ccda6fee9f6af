//! The twin of `glsl/particle/random.glsl`.

pub(crate) fn hash(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(0x7feb_352d);
    x = (x ^ (x >> 15)).wrapping_mul(0x846c_a68b);
    x ^ (x >> 16)
}

pub(crate) fn identity(seed: u32, id: u32) -> u32 {
    hash(hash(id).wrapping_add(seed))
}

pub(crate) fn random_bits(who: u32, purpose: u32) -> u32 {
    hash(who.wrapping_add(purpose.wrapping_mul(0x9e37_79b9)))
}
