//! The host's cameras, brought to one convention.

use glam::{DMat3, DMat4, DVec3, Mat4, Vec3};

use crate::error::{Result, require};
use crate::layout;
use crate::world::{Observer, split};

/// Which way the axes of the host's view space point. X is always to the right.
///
/// The world's own axes do not matter, and neither does a flip of Y in the projection or viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ViewAxes {
    /// Y is up and the camera looks along −Z, as in OpenGL and glTF.
    #[default]
    RightHanded,
    /// Y is up and the camera looks along +Z, as in Direct3D.
    LeftHanded,
    /// Y is down and the camera looks along +Z, as in Vulkan's own clip space.
    YDown,
}

/// A camera. Both matrices are column-major and multiply column vectors, as in GLSL.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// From the world to view space. It is 64-bit so that distant scenes stay steady.
    pub view: DMat4,
    /// From view space to Vulkan's clip space, whose depth is 0 to 1. Perspective or orthographic;
    /// it may be reversed, infinite, oblique or jittered.
    pub projection: Mat4,
    /// What view space is.
    pub axes: ViewAxes,
}

impl Camera {
    pub(super) fn observer(&self) -> Result<Observer> {
        let (turn, eye) = self.turn_and_eye()?;
        Ok(Observer::new(eye, self.projection * Mat4::from_mat3(turn.as_mat3())))
    }

    pub(crate) fn turn_and_eye(&self) -> Result<(DMat3, DVec3)> {
        let turn = DMat3::from_mat4(self.view);
        let eye = turn.inverse() * -self.view.w_axis.truncate();
        let usable = turn.determinant().is_normal()
            && eye.as_vec3().is_finite()
            && self.projection.as_dmat4().determinant().is_normal();
        require(usable, "a camera's view and projection must be finite and invertible")?;
        require(
            self.view.row(3).abs_diff_eq(glam::DVec4::W, 1e-4),
            "a camera's view must be affine and column-major; transpose one that is made for row vectors",
        )?;
        Ok((turn, eye))
    }

    /// The scale that makes view space right-handed with Y up, and the projection from there.
    pub(crate) fn right_handed_projection(&self) -> Result<(Vec3, Mat4)> {
        let flip = match self.axes {
            ViewAxes::RightHanded => Vec3::ONE,
            ViewAxes::LeftHanded => Vec3::new(1.0, 1.0, -1.0),
            ViewAxes::YDown => Vec3::new(1.0, -1.0, -1.0),
        };
        let projection = self.projection * Mat4::from_scale(flip);
        require(
            projection.z_axis.w <= 0.0,
            "the projection looks the other way along Z than `Camera::axes` says",
        )?;
        Ok((flip, projection))
    }

    pub(super) fn record(&self, reversed_depth: bool) -> Result<layout::Camera> {
        let (turn, eye) = self.turn_and_eye()?;
        let (flip, projection) = self.right_handed_projection()?;

        // Depth is (a z + b) / (c z + d), and the camera looks along -Z.
        let (a, c, b, d) =
            (projection.z_axis.z, projection.z_axis.w, projection.w_axis.z, projection.w_axis.w);
        require(
            (a * d - b * c > 0.0) == reversed_depth,
            "the projection's depth runs the other way than `TargetDesc::reversed_depth` and `Camera::axes` say",
        )?;
        let [eye_high, eye_low] = split(eye);
        Ok(layout::Camera {
            to_view: Mat4::from_scale(flip) * Mat4::from_mat3(turn.as_mat3()),
            projection,
            eye_high,
            eye_low,
            perspective: (c != 0.0).into(),
            ..Default::default()
        })
    }
}
