//! From points of a window to rays, and back.

use motes::ash::vk;
use motes::glam::{DVec2, DVec3};
use motes::pick::{Ray, Screen};

use crate::arguments::{Array, Desc, Out, required, unless_zero};
use crate::camera::MotesCamera;
use crate::result::{Fault, MotesResult, Result, guard};

/// The camera and the viewport that draw a scene, whatever their conventions. Points are continuous,
/// and run right and down from the target's top left: the middle of the first pixel is 0.5, 0.5.
#[repr(C)]
pub(crate) struct MotesScreen {
    struct_size: usize,
    camera: MotesCamera,
    viewport: vk::Viewport,
    /// The target's size over the window's, as on a HiDPI display. Two zeros are two ones.
    pixels_per_point: [f64; 2],
}

impl Desc<MotesScreen> {
    fn to_rust(&self) -> Result<Screen> {
        let screen = self.get("screen")?;
        let scale = unless_zero(screen.pixels_per_point).map_or(DVec2::ONE, DVec2::from);
        Ok(Screen::new(&screen.camera.to_rust()?, screen.viewport)?.scaled(scale)?)
    }
}

/// A half-line in the world, or the first part of one.
#[repr(C)]
pub(crate) struct MotesRay {
    origin: [f64; 3],
    /// Of any length but 0. Those that Motes gives are unit vectors.
    direction: [f64; 3],
    /// How far it reaches. 0 is endless, as infinity is.
    length: f64,
}

impl MotesRay {
    pub(crate) fn to_rust(ray: Option<&Self>) -> Result<Ray> {
        let Self { origin, direction, length } = *required(ray, "ray")?;
        if length.is_nan() || length < 0.0 {
            return Err(Fault::misuse("a ray's `length` must be a number, and not negative"));
        }
        let ray = Ray::new(origin.into(), direction.into())?;
        Ok(unless_zero(length).map_or(ray, |length| ray.cut(length)))
    }
}

/// Gives all that is drawn at a point, from the near plane to the far one. The point may be outside
/// the viewport, as it is during a drag.
#[unsafe(no_mangle)]
extern "C" fn motes_screen_ray(
    screen: Desc<MotesScreen>,
    x: f64,
    y: f64,
    ray: Out<MotesRay>,
) -> MotesResult {
    guard(|| {
        ray.put("ray", || {
            let ray = screen.to_rust()?.ray(DVec2::new(x, y))?;
            // One with no length must not come back as an endless one.
            let length = ray.length().max(f64::MIN_POSITIVE);
            Ok(MotesRay { origin: ray.origin().into(), direction: ray.direction().into(), length })
        })
    })
}

/// Says whether a point is in the viewport.
#[unsafe(no_mangle)]
extern "C" fn motes_screen_contains(
    screen: Desc<MotesScreen>,
    x: f64,
    y: f64,
    inside: Out<bool>,
) -> MotesResult {
    guard(|| inside.put("inside", || Ok(screen.to_rust()?.contains(DVec2::new(x, y)))))
}

/// Where something is drawn.
#[repr(C)]
pub(crate) struct MotesScreenPoint {
    x: f64,
    y: f64,
    /// False, with zeros for the rest, if it is behind the eye.
    in_front: bool,
}

/// Gives the point at which a position of the world, which is 3 numbers, is drawn.
#[unsafe(no_mangle)]
extern "C" fn motes_screen_project(
    screen: Desc<MotesScreen>,
    position: Array<f64>,
    point: Out<MotesScreenPoint>,
) -> MotesResult {
    guard(|| {
        point.put("point", || {
            // SAFETY: the header asks for three.
            let position = DVec3::from(unsafe { position.numbers::<3>("position") }?);
            let point = screen.to_rust()?.project(position);
            let DVec2 { x, y } = point.unwrap_or_default();
            Ok(MotesScreenPoint { x, y, in_front: point.is_some() })
        })
    })
}
