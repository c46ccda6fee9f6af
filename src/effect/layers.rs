//! Which fields and colliders touch which emitters.

/// A set of the layers 0 to 31: bit `n` is layer `n`. A field or collider touches an emitter's
/// particles if the two share a layer. A file lists the numbers: `layers = [0, 3]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layers(pub u32);

impl Layers {
    /// Every layer: the default of fields and colliders.
    pub const ALL: Self = Self(u32::MAX);
    /// Layer 0: the default of emitters.
    pub const FIRST: Self = Self(1);

    /// Whether the two share a layer.
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}
