//! Translates an `emitter` block.

use glam::{Quat, Vec3, Vec3Swizzles, Vec4, vec3};

use super::script::Block;
use super::settings::{Settings, ordered};
use super::timing::{self, Step};
use super::value::{Reference, Value};
use crate::effect::{Colour, ColourRange, Emitter, Range, Shape, Spread};
use crate::formats::diagnostic::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Point,
    Box,
    Cylinder,
    Ellipsoid,
    HollowEllipsoid,
    Ring,
}

pub(super) const KINDS: &[(&str, Kind)] = &[
    ("Point", Kind::Point),
    ("Box", Kind::Box),
    ("Cylinder", Kind::Cylinder),
    ("Ellipsoid", Kind::Ellipsoid),
    ("HollowEllipsoid", Kind::HollowEllipsoid),
    ("Ring", Kind::Ring),
];

/// An emitter without the affectors and look that its system gives it.
pub(super) struct ScriptEmitter {
    pub(super) emitter: Emitter,
    /// The emitter that this one gives birth to copies of, in place of particles.
    pub(super) emits: Option<Reference>,
}

pub(super) fn translate(
    kind: Kind,
    block: &Block,
    step: Step,
    notes: &mut Vec<Diagnostic>,
) -> ScriptEmitter {
    let mut settings = Settings::new(block, notes);
    let mut emitter = Emitter {
        name: settings.get("name").map(|name| name.reference().name).unwrap_or_default(),
        position: settings.vector("position", Vec3::ZERO),
        // Until 2021 a cone of 360 degrees sprayed everywhere, and scripts were written for that.
        angle: settings.number("angle", 0.0).abs().min(180.0),
        speed: ordered(settings.ends("velocity", 1.0)),
        colour: colour(&mut settings),
        shape: shape(kind, &mut settings),
        ..Emitter::default()
    };
    aim(kind, &mut settings, &mut emitter);
    timing::translate(&mut settings, step, &mut emitter);
    let emits = settings.get("emit_emitter").map(Value::reference);
    let emits = emits.filter(|child| !child.name.is_empty());
    settings.finish();
    ScriptEmitter { emitter, emits }
}

fn colour(settings: &mut Settings) -> ColourRange {
    let mut end = |name| {
        Colour::Numbers(settings.last_of(&["colour", name]).map_or(Vec4::ONE, Value::colour))
    };
    let (start, end) = (end("colour_range_start"), end("colour_range_end"));
    ColourRange { start, end, per_channel: start != end, clamp: false }
}

/// OGRE's depth lies along the direction, which is our Y, and its height along `up`, our Z.
const AXES: [&str; 3] = ["width", "depth", "height"];

fn shape(kind: Kind, settings: &mut Settings) -> Shape {
    let mut size = || Vec3::from(AXES.map(|axis| settings.number(axis, 100.0).abs()));
    let spread = Spread::PerAxis;
    match kind {
        Kind::Point => Shape::Point,
        Kind::Box => Shape::Box { size: size() },
        Kind::Ellipsoid => Shape::Ellipsoid { size: size() },
        Kind::Cylinder => {
            let size = size();
            Shape::Cylinder { size: size.xz(), height: size.y }
        }
        Kind::HollowEllipsoid => {
            let size = size();
            let inner = size * Vec3::from(AXES.map(|axis| inner_share(settings, axis)));
            Shape::HollowEllipsoid { size: size.max(inner), inner_size: size.min(inner), spread }
        }
        Kind::Ring => {
            let size = size();
            let inner =
                size * vec3(inner_share(settings, "width"), 1.0, inner_share(settings, "height"));
            Shape::Ring {
                size: size.max(inner).xz(),
                inner_size: size.min(inner).xz(),
                height: size.y,
                spread,
            }
        }
    }
}

fn inner_share(settings: &mut Settings, axis: &str) -> f32 {
    let name = format!("inner_{axis}");
    let share = settings.number(&name, 0.5);
    if !(0.0..=1.0).contains(&share)
        && let Some(mut value) = settings.get(&name)
    {
        value.warn(&format!("is a share of `{axis}`, not a length"), "use a number from 0 to 1");
    }
    share.max(0.0)
}

fn aim(kind: Kind, settings: &mut Settings, emitter: &mut Emitter) {
    if let Some([x, y, z, on]) = settings.get("direction_position_reference").map(Value::numbers) {
        emitter.radiate_from = (on != 0.0).then_some(vec3(x, y, z));
    }
    let given = settings.get("direction").map(Value::vector);
    let up = settings.get_after("direction", "up").map(Value::vector);
    let up = up.or(given.map(default_up)).unwrap_or(Vec3::Y).normalize_or_zero();
    let default = if kind == Kind::Point { Vec3::X } else { Vec3::Z };

    let Some(direction) = given.unwrap_or(default).try_normalize() else {
        // OGRE multiplies both the shape's axes and the velocity by it.
        emitter.shape = Shape::Point;
        if emitter.radiate_from.is_none() {
            emitter.speed = Range::default();
        }
        return;
    };
    emitter.direction = direction;
    let axes = [up.cross(direction), direction, up];
    if kind != Kind::Point && !are_default(axes) {
        emitter.shape_axes = Some(axes);
    }
}

fn default_up(Vec3 { x, y, z }: Vec3) -> Vec3 {
    if x.abs() > z.abs() { vec3(-y, x, 0.0) } else { vec3(0.0, -z, y) }
}

/// Every shape is symmetric, so an axis may point either way.
fn are_default([x, direction, z]: [Vec3; 3]) -> bool {
    let turn = Quat::from_rotation_arc(Vec3::Y, direction);
    let along =
        |axis: Vec3, ours: Vec3| axis.abs_diff_eq(ours, 1e-5) || axis.abs_diff_eq(-ours, 1e-5);
    along(x, turn * Vec3::X) && along(z, turn * Vec3::Z)
}
