//! Curves of one number over 0 to 1, and their integrals.

use glam::{DVec2, DVec3, Vec4};

use crate::effect::Key;

/// The same curve, with keys at 0 and at 1.
pub(super) fn spanning(keys: &[Key<f32>]) -> Vec<Key<f32>> {
    let before = keys.first().filter(|key| key.at > 0.0).map(|&key| Key { at: 0.0, ..key });
    let after = keys.last().filter(|key| key.at < 1.0).map(|&key| Key { at: 1.0, ..key });
    before.into_iter().chain(keys.iter().copied()).chain(after).collect()
}

/// The integrals of f and of f × u, from 0 to `end`, for keys that are [`spanning`].
pub(super) fn integrals(keys: &[Key<f32>], end: f64) -> DVec2 {
    let of_piece = |[from, to]: &[Key<f32>; 2]| {
        let [start, stop, first, last] = [from.at, to.at, from.value, to.value].map(f64::from);
        let until = stop.min(end);
        if until <= start {
            return DVec2::ZERO;
        }
        let last = first + (last - first) * (until - start) / (stop - start);
        let moment = (first * (2.0 * start + until) + last * (start + 2.0 * until)) / 6.0;
        DVec2::new(first.midpoint(last), moment) * (until - start)
    };
    keys.array_windows().map(of_piece).sum()
}

/// Keys from which a linear read gives the curve and both its integrals, exactly.
///
/// Where f is linear in u, so are y = ∫f − u f / 2 and z = ∫f u − u (u f + y) / 3.
pub(super) fn with_integrals(keys: &[Key<f32>]) -> Vec<Key<Vec4>> {
    let keys = spanning(keys);
    let widened = |key: &Key<f32>| {
        let (u, f) = (f64::from(key.at), f64::from(key.value));
        let sums = integrals(&keys, u);
        let y = sums.x - u * f / 2.0;
        let z = sums.y - u * (u * f + y) / 3.0;
        Key { at: key.at, value: DVec3::new(f, y, z).as_vec3().extend(0.0) }
    };
    keys.iter().map(widened).collect()
}
