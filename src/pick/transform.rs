//! Between an object's own space and the world.

use glam::{DAffine3, DMat3, DVec3};

use crate::mesh::cofactors;

/// What a flattened object keeps of its thickness.
const THINNEST: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    pub(super) to_world: DAffine3,
    /// The inverse of its linear part.
    pub(super) to_model: DMat3,
}

impl Transform {
    pub(super) const IDENTITY: Self =
        Self { to_world: DAffine3::IDENTITY, to_model: DMat3::IDENTITY };

    /// There is none for a transform that leaves only a line or a point.
    pub(super) fn new(mut to_world: DAffine3) -> Option<Self> {
        let linear = &mut to_world.matrix3;
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = *linear;
        let box_volume = x.length() * y.length() * z.length();
        if linear.determinant().abs() <= 1e-12 * box_volume {
            // An object that is scaled flat can still be seen. The cofactors of such a matrix take
            // the direction that it loses to the normal of what is left.
            let cofactors = cofactors(*linear);
            *linear += cofactors * (THINNEST / norm(cofactors).sqrt());
        }
        let invertible = linear.determinant().is_normal();
        invertible.then(|| Self { to_world, to_model: to_world.matrix3.inverse() })
    }

    #[inline]
    pub(super) fn model_point(&self, point: DVec3) -> DVec3 {
        self.to_model * (point - self.to_world.translation)
    }

    /// It stays on the same side of the surface, under a mirror too.
    #[inline]
    pub(super) fn world_normal(&self, normal: DVec3) -> DVec3 {
        self.to_model.transpose() * normal
    }

    /// Factors such that no step of the model is shorter in the world than it is when multiplied
    /// by them. They are exact unless there is shear.
    pub(super) fn least_stretch(&self) -> DVec3 {
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = self.to_world.matrix3;
        let lengths = DVec3::new(x.length(), y.length(), z.length());
        let (x, y, z) = (x / lengths.x, y / lengths.y, z / lengths.z);
        // Two lower bounds on the least eigenvalue of the unit axes' Gram matrix: Gershgorin's,
        // and the determinant over the most that the other two can multiply to.
        let by_overlap = 1.0 - x.dot(y).abs() - y.dot(z).abs() - z.dot(x).abs();
        let by_volume = x.cross(y).dot(z).powi(2) / 2.25;
        lengths * by_overlap.max(by_volume).sqrt()
    }
}

fn norm(matrix: DMat3) -> f64 {
    matrix.to_cols_array().iter().map(|entry| entry * entry).sum::<f64>().sqrt()
}
