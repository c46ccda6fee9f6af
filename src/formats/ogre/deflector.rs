//! Turns a `DeflectorPlane` into a collider.

use glam::Vec3;

use super::settings::Settings;
use crate::effect::{Collider, Emitter, Solid};

/// Well beyond rounding error, and too little to see.
const HAIR: f32 = 0.001;

pub(super) fn collider(settings: &mut Settings) -> Option<Collider> {
    let point = settings.vector("plane_point", Vec3::ZERO);
    let normal = settings.vector("plane_normal", Vec3::Y);
    let kept = settings.number("bounce", 1.0);
    // OGRE mirrors the velocity, and measures the plane's distance, as if the normal's length were 1.
    let gain = 2.0 * normal.length_squared() - 1.0;
    if gain < 0.0 || kept < 0.0 {
        settings.warn(
            "particles go through this plane in OGRE, so it is skipped",
            "give `plane_normal` a length of 1, and make `bounce` 0 or more",
        );
        return None;
    }
    if (gain - 1.0).abs() > 0.05
        && let Some(mut value) = settings.get("plane_normal")
    {
        value.warn("moves the plane and changes the bounce, as in OGRE", "give it a length of 1");
    }
    Some(Collider {
        shape: Solid::Plane { normal, thin: true },
        position: point / normal.length(),
        bounce: kept * gain,
        friction: 0.0,
        dampen: (1.0 - kept).max(0.0),
        ..Collider::default()
    })
}

/// To OGRE, a particle that is born on a plane is behind it.
pub(super) fn spare_newborns(plane: &mut Collider, emitters: &[Emitter]) {
    let is_on_plane = |emitter: &Emitter| match plane.shape {
        Solid::Plane { normal, .. } => normal.dot(emitter.position - plane.position).abs() < HAIR,
        _ => false,
    };
    if emitters.iter().any(is_on_plane) {
        plane.margin = HAIR;
    }
}
