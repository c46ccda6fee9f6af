//! A camera that circles a point.

use std::f64::consts::FRAC_PI_2;

use glam::camera::rh::proj::vulkan;
use glam::{DMat4, DQuat, DVec2, DVec3, UVec2};

use crate::{Camera, ViewAxes};

/// A right-handed camera with Y up, that looks at `target`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point in the middle of the picture.
    pub target: DVec3,
    /// From the eye to the target. It must be above 0.
    pub distance: f64,
    /// Radians about Y. At 0 the camera looks along −Z, and at a quarter turn along −X.
    pub yaw: f64,
    /// Radians that the camera looks down by.
    pub pitch: f64,
    /// Drops the perspective, keeping the size of what is as far away as the target.
    pub orthographic: bool,
}

impl Orbit {
    /// The angle from the top of the picture to the bottom, in radians.
    pub const FIELD_OF_VIEW: f64 = 45_f64.to_radians();

    /// A perspective camera, unless the two points are one. Looking straight down, −Z is at the top.
    pub fn looking(eye: DVec3, target: DVec3) -> Option<Self> {
        let back = eye - target;
        let level = back.x.hypot(back.z);
        (back.as_vec3().length() > 0.0).then(|| Self {
            target,
            distance: back.length(),
            // With no level part, `atan2` would turn the picture over for a negative zero.
            yaw: if level > 0.0 { back.x.atan2(back.z) } else { 0.0 },
            pitch: back.y.atan2(level),
            orthographic: false,
        })
    }

    /// From the camera's right, up and back to the world's axes.
    pub fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.yaw) * DQuat::from_rotation_x(-self.pitch)
    }

    /// Where the camera is.
    pub fn eye(&self) -> DVec3 {
        self.target + self.rotation() * DVec3::Z * self.distance
    }

    /// Half the height of what the picture shows at the target's depth.
    pub fn half_height(&self) -> f64 {
        self.distance * (Self::FIELD_OF_VIEW / 2.0).tan()
    }

    /// Adds to the yaw and the pitch, which stops at straight up and straight down.
    pub fn turn(&mut self, angles: DVec2) {
        self.yaw += angles.x;
        self.pitch = (self.pitch + angles.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// A drag of some pixels, rightwards and downwards, as a move at the target's depth.
    pub fn in_world(&self, drag: DVec2, picture: UVec2) -> DVec3 {
        let pixel = 2.0 * self.half_height() / f64::from(picture.y);
        self.rotation() * DVec3::new(drag.x, -drag.y, 0.0) * pixel
    }

    /// The camera for a picture of `size`. Its near plane is at 0.1, or closer if the target is.
    pub fn camera(&self, size: UVec2) -> Camera {
        let aspect = size.x as f32 / size.y as f32;
        let near = (self.distance as f32 / 10.0).min(0.1);
        let projection = if self.orthographic {
            let top = self.half_height() as f32;
            let (right, far) = (top * aspect, self.distance as f32 * 1000.0);
            vulkan::orthographic(-right, right, -top, top, near, far)
        } else {
            vulkan::perspective_infinite(Self::FIELD_OF_VIEW as f32, aspect, near)
        };
        let view =
            DMat4::from_quat(self.rotation().inverse()) * DMat4::from_translation(-self.eye());
        Camera { view, projection, axes: ViewAxes::RightHanded }
    }
}
