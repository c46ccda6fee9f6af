//! From points of a window to rays, and back.

use ash::vk;
use glam::{DMat3, DMat4, DVec2, DVec3};

use super::Ray;
use crate::error::{Result, require};
use crate::{Camera, ViewAxes};

/// A camera, and the part of a window that shows what it sees.
///
/// Points are continuous, and run right and down from the top left corner of the target: the
/// middle of the first pixel is (0.5, 0.5).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Screen {
    eye: DVec3,
    /// From the world's axes to those of view space.
    turn: DMat3,
    unturn: DMat3,
    projection: DMat4,
    unprojection: DMat4,
    /// The sign of Z in front of the camera.
    ahead: f64,
    /// Of the viewport, in points.
    centre: DVec2,
    half_size: DVec2,
}

impl Screen {
    /// Takes the camera and the viewport that draw the scene, whatever their conventions.
    pub fn new(camera: &Camera, viewport: vk::Viewport) -> Result<Self> {
        let (turn, eye) = camera.turn_and_eye()?;
        camera.right_handed_projection()?;
        let corner = DVec2::new(viewport.x.into(), viewport.y.into());
        let half_size = DVec2::new(viewport.width.into(), viewport.height.into()) / 2.0;
        require(
            (corner + half_size).is_finite() && half_size.x > 0.0 && half_size.y != 0.0,
            "a screen's `viewport` must be finite, and not empty",
        )?;
        let projection = camera.projection.as_dmat4();
        Ok(Self {
            eye,
            turn,
            unturn: turn.inverse(),
            projection,
            unprojection: projection.inverse(),
            ahead: if camera.axes == ViewAxes::RightHanded { -1.0 } else { 1.0 },
            centre: corner + half_size,
            half_size,
        })
    }

    /// For a pointer that is not measured in the target's pixels, as on a HiDPI display or when
    /// rendering at another resolution. Give the target's size over the window's.
    pub fn scaled(self, pixels_per_point: DVec2) -> Result<Self> {
        require(
            pixels_per_point.is_finite() && pixels_per_point.min_element() > 0.0,
            "a screen's `pixels_per_point` must be finite and above 0",
        )?;
        let (centre, half_size) =
            (self.centre / pixels_per_point, self.half_size / pixels_per_point);
        Ok(Self { centre, half_size, ..self })
    }

    /// Whether a point is in the viewport.
    pub fn contains(&self, point: DVec2) -> bool {
        let (offset, half) = (point - self.centre, self.half_size.abs());
        offset.cmpge(-half).all() && offset.cmplt(half).all()
    }

    /// All that is drawn at a point: from the near plane to the far one. The point may be outside
    /// the viewport, as it is during a drag.
    pub fn ray(&self, point: DVec2) -> Result<Ray> {
        require(point.is_finite(), "a point of the screen must be finite")?;
        // The ends stay homogeneous, since the far one may be at infinity.
        let clip = (point - self.centre) / self.half_size;
        let mut near = self.unprojection * clip.extend(0.0).extend(1.0);
        let mut far = near + self.unprojection.z_axis;
        let mut way = far.truncate() * near.w - near.truncate() * far.w;
        if way.z * self.ahead < 0.0 {
            (near, far, way) = (far, near, -way);
        }
        let way = self.unturn * way;
        if near.w <= 0.0 {
            // An oblique near plane that is never crossed hides everything.
            return Ok(Ray::new(self.eye, way)?.cut(0.0));
        }
        let ray = Ray::new(self.eye + self.unturn * (near.truncate() / near.w), way)?;
        Ok(if far.w > 0.0 { ray.cut(way.length() / (near.w * far.w)) } else { ray })
    }

    /// Where a point of the world is drawn, unless it is behind the eye.
    pub fn project(&self, position: DVec3) -> Option<DVec2> {
        let clip = self.projection * (self.turn * (position - self.eye)).extend(1.0);
        (clip.w > 0.0).then(|| self.centre + self.half_size * DVec2::new(clip.x, clip.y) / clip.w)
    }
}
