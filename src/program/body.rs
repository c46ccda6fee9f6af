//! Bakes fields and colliders.

use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot, Vec3};

use crate::effect::{Collider, Field, FieldKind, Solid};
use crate::layout::{self, Affine, Passage, TICKS_PER_SECOND};

/// The half length of a line that has no ends.
const ENDLESS: f32 = 1e30;

/// A field or a collider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Body {
    /// From its own space to its owner's.
    pub(crate) frame: DAffine3,
    /// All but its passage.
    pub(crate) record: layout::Body,
}

fn frame(position: Vec3, axis: Vec3) -> DAffine3 {
    let turn = DQuat::from_rotation_arc(DVec3::Y, axis.as_dvec3().normalize());
    DAffine3::from_rotation_translation(turn, position.as_dvec3())
}

impl Body {
    pub(crate) fn of_field(field: &Field, planar: bool) -> Self {
        let line = Vec3::Y * field.length.map_or(ENDLESS, |length| length / 2.0);
        let mut record = layout::Body {
            layers: field.layers.0,
            strength: field.strength,
            inverse_range: field.range.map_or(0.0, f32::recip),
            falloff: field.falloff,
            ..Default::default()
        };
        (record.kind, record.half_size) = match field.kind {
            FieldKind::Point => (layout::FIELD_POINT, Vec3::ZERO),
            FieldKind::Line => (layout::FIELD_LINE, line),
            FieldKind::Vortex => (layout::FIELD_VORTEX, line),
            FieldKind::CurlNoise { size, speed } => {
                let periods_per_tick = f64::from(speed / size)
                    / f64::from(layout::NOISE_PERIOD)
                    / f64::from(TICKS_PER_SECOND);
                record.drift = (periods_per_tick * 2f64.powi(64)) as i64 as u64;
                record.inverse_size = size.recip();
                (layout::FIELD_NOISE, Vec3::ZERO)
            }
        };
        let about_z = planar && matches!(record.kind, layout::FIELD_VORTEX | layout::FIELD_NOISE);
        Self { frame: frame(field.position, if about_z { Vec3::Z } else { field.axis }), record }
    }

    pub(crate) fn of_collider(collider: &Collider) -> Self {
        let mut record = layout::Body {
            kind: layout::SOLID_BOX,
            layers: collider.layers.0,
            margin: collider.margin,
            bounce: collider.bounce,
            friction: collider.friction,
            dampen: collider.dampen,
            kills: collider.kill.into(),
            ..Default::default()
        };
        let frame = match collider.shape {
            Solid::Plane { normal, thin } => {
                record.kind = if thin { layout::SOLID_THIN_PLANE } else { layout::SOLID_PLANE };
                frame(collider.position, normal)
            }
            Solid::Sphere { radius } => {
                record.margin += radius;
                frame(collider.position, Vec3::Y)
            }
            Solid::Box { size, rotation } => {
                record.half_size = size / 2.0;
                let [x, y, z] = rotation.as_dvec3().to_array().map(f64::to_radians);
                DAffine3::from_rotation_translation(
                    DQuat::from_euler(EulerRot::ZYX, z, y, x),
                    collider.position.as_dvec3(),
                )
            }
            Solid::Capsule { radius, length, axis } => {
                record.margin += radius;
                record.half_size = Vec3::Y * length / 2.0;
                frame(collider.position, axis)
            }
        };
        Self { frame, record }
    }

    pub(crate) fn is_field(&self) -> bool {
        self.record.kind < layout::SOLID_PLANE
    }

    /// As part of an effect, in whose space it never moves.
    pub(super) fn at_rest(&self) -> layout::Body {
        layout::Body { passage: Passage::into_space(&self.frame, &self.frame), ..self.record }
    }
}

impl Passage {
    /// Into a space whose own transform has gone from `from` to `to`.
    pub(crate) fn into_space(from: &DAffine3, to: &DAffine3) -> Self {
        Self { back: rows(to), ..Self::along(&inverse(from), &inverse(to)) }
    }

    /// Through a transform that has gone from `from` to `to`.
    pub(crate) fn along(from: &DAffine3, to: &DAffine3) -> Self {
        Self {
            from: rows(from),
            to: rows(to),
            back: rows(&inverse(to)),
            moves: (from != to).into(),
            ..Self::default()
        }
    }
}

fn rows(transform: &DAffine3) -> Affine {
    let [x, y, z] = [0, 1, 2]
        .map(|row| transform.matrix3.row(row).extend(transform.translation[row]).as_vec4());
    Affine { x, y, z }
}

/// A transform that flattens has none, and gets that of one which almost does.
fn inverse(transform: &DAffine3) -> DAffine3 {
    let mut transform = *transform;
    let size =
        transform.matrix3.to_cols_array().iter().fold(1e-6, |most, entry| entry.abs().max(most));
    if transform.matrix3.determinant().abs() < 1e-13 * size.powi(3) {
        transform.matrix3 += DMat3::IDENTITY * (1e-4 * size);
    }
    transform.inverse()
}
