//! Translates the attributes of OGRE's billboard renderer.

use glam::{Vec2, Vec3};

use super::affectors::Animation;
use super::settings::Settings;
use super::value::Value;
use crate::effect::limits::MAX_IMAGE_SIDE;
use crate::effect::{Billboard, Effect, Flipbook, Look, Origin, Playback, Rotate};

const TYPES: &[(&str, Billboard)] = &[
    ("point", Billboard::Camera),
    ("oriented_common", Billboard::AlongCommon),
    ("oriented_self", Billboard::AlongVelocity),
    ("perpendicular_common", Billboard::PerpendicularCommon),
    ("perpendicular_self", Billboard::PerpendicularVelocity),
];

const ORIGINS: &[(&str, Origin)] = &[
    ("top_left", Origin::TopLeft),
    ("top_center", Origin::Top),
    ("top_right", Origin::TopRight),
    ("center_left", Origin::Left),
    ("center", Origin::Centre),
    ("center_right", Origin::Right),
    ("bottom_left", Origin::BottomLeft),
    ("bottom_center", Origin::Bottom),
    ("bottom_right", Origin::BottomRight),
];

const ROTATIONS: &[(&str, Rotate)] = &[("vertex", Rotate::Vertices), ("texcoord", Rotate::Texture)];

/// Naming the renderer makes a new one, which forgets what was set before.
fn get<'a>(settings: &'a mut Settings, name: &str) -> Option<Value<'a>> {
    settings.get_after("renderer", name)
}

/// A look whose material is still to be applied. The common axes go into `effect`.
pub(super) fn translate(
    settings: &mut Settings,
    animation: Option<&Animation>,
    effect: &mut Effect,
) -> Look {
    if let Some(mut renderer) =
        settings.get("renderer").filter(|renderer| !renderer.is("billboard"))
    {
        renderer.unsupported("billboards are drawn instead");
    }
    let mut look = Look {
        billboard: get(settings, "billboard_type")
            .and_then(|word| word.choice(TYPES))
            .unwrap_or_default(),
        origin: get(settings, "billboard_origin")
            .and_then(|word| word.choice(ORIGINS))
            .unwrap_or_default(),
        rotate: get(settings, "billboard_rotation_type")
            .and_then(|word| word.choice(ROTATIONS))
            .unwrap_or(Rotate::Texture),
        face_eye: get(settings, "accurate_facing").is_some_and(Value::flag),
        flipbook: flipbook(settings, animation),
        ..Look::default()
    };
    if get(settings, "point_rendering").is_some_and(Value::flag) {
        (look.billboard, look.origin, look.face_eye) = Default::default();
    }

    common_axes(settings, &mut look, effect);
    if look.rotate == Rotate::Texture && look.flipbook.is_some_and(|book| book.rows != book.columns)
    {
        look.rotate = Rotate::Sheet;
    }
    look
}

/// Editors write both vectors whatever the type, often as zero, so only those in use are kept.
fn common_axes(settings: &mut Settings, look: &mut Look, effect: &mut Effect) {
    let direction = get(settings, "common_direction").map_or(Vec3::Z, Value::vector);
    let up = get(settings, "common_up_vector").map_or(Vec3::Y, Value::vector);
    // OGRE leaves the quad's axes as long as the script's vectors make them.
    let across = up.cross(direction).length();
    let is_crossed = across > 1e-3 * up.length() * direction.length();
    match look.billboard {
        Billboard::Camera | Billboard::AlongVelocity => {}
        Billboard::AlongCommon if direction != Vec3::ZERO => {
            effect.common_direction = direction;
            look.axis_scale.y = direction.length();
        }
        Billboard::PerpendicularCommon if is_crossed => {
            (effect.common_direction, effect.common_up) = (direction, up);
            look.axis_scale = Vec2::new(across, across * direction.length());
        }
        Billboard::PerpendicularVelocity if up != Vec3::ZERO => effect.common_up = up,
        _ => {
            settings.warn(
                "the common vectors give these billboards no area, so others stand in for them",
                "make `common_direction` and `common_up_vector` cross, and neither of them zero",
            );
            effect.common_direction = direction.normalize_or(Vec3::Z);
            effect.common_up = effect.common_direction.any_orthonormal_vector();
        }
    }
}

fn flipbook(settings: &mut Settings, animation: Option<&Animation>) -> Option<Flipbook> {
    let sides = get(settings, "texture_sheet_size").map_or([1.0; 2], Value::numbers);
    let [rows, columns] = sides.map(|side| (side as u32).clamp(1, MAX_IMAGE_SIDE));
    let on_sheet = rows * columns;
    let mut book = match animation {
        None => {
            Flipbook { frames: Some(1), playback: Playback::Cycles(0.0), ..Flipbook::default() }
        }
        Some(animation) => animation.flipbook,
    };
    (book.rows, book.columns) = (rows, columns);
    if let Some(animation) = animation
        && !(1..=on_sheet.saturating_sub(book.first)).contains(&book.frame_count())
    {
        settings.notes.push(animation.place.warning(
            format!(
                "these frames are not among the sheet's {on_sheet}, so the rest of the sheet plays"
            ),
            "make `texcoord_start` and `texcoord_count` fit the system's `texture_sheet_size`",
        ));
        (book.first, book.frames) = (book.first.min(on_sheet - 1), None);
    }
    (on_sheet > 1).then_some(book)
}
