//! What OGRE's emitters, affectors and billboards become.

use glam::{Vec2, Vec3, Vec4, vec2, vec3, vec4};
use motes::effect::*;
use motes::formats::Loaded;

use crate::{Folder, assert_says};

/// A semicolon stands for a line end.
pub(crate) fn load(body: &str) -> Loaded {
    let folder = Folder::new();
    folder.paint("ramp.png", [1, 2, 3, 4]);
    folder.load("a.particle", format!("particle_system a {{ {} }}", body.replace(';', "\n")))
}

fn emitter(body: &str) -> Emitter {
    load(body).effect(None).unwrap().emitters[0].clone()
}

pub(crate) fn affected(affectors: &str) -> Emitter {
    emitter(&format!("emitter Point {{ colour 2 0 0 }} {affectors}"))
}

#[test]
fn defaults_are_ogres() {
    let effect = &load("emitter Point { }").effects[0];
    assert_eq!(
        (effect.quota, effect.size, effect.colour_space),
        (Some(10), Vec2::splat(100.0), ColourSpace::Gamma)
    );
    let point = &effect.emitters[0];
    assert_eq!(
        (point.direction, point.rate, point.lifetime, point.duration),
        (Vec3::X, Some(10.0), 5.0.into(), None)
    );
    assert_eq!(point.look.rotate, Rotate::Texture);
    assert_eq!(emitter("emitter Box { }").direction, Vec3::Z);
}

#[test]
fn later_lines_win_and_odd_values_are_tamed() {
    let read = emitter(
        "emitter Point { velocity_max 4; velocity 2; velocity_min 9; angle 360; colour 1 0 0; colour_range_end 0 0 1 }",
    );
    assert_eq!((read.speed, read.angle), (Range::new(2.0, 9.0), 180.0));
    let (start, end) = (Colour::rgba(1.0, 0.0, 0.0, 1.0), Colour::rgba(0.0, 0.0, 1.0, 1.0));
    assert_eq!(read.colour, ColourRange { start, end, per_channel: true, clamp: false });
    let still = emitter("emitter Box { direction 0 0 0; velocity 5 }");
    assert_eq!((&still.shape, still.speed), (&Shape::Point, 0.0.into()));
}

#[test]
fn depth_lies_along_the_direction() {
    let upright = emitter("emitter Box { direction 0 2 0; width 1; height 2; depth 3 }");
    assert_eq!(
        (upright.shape.clone(), upright.shape_axes),
        (Shape::Box { size: vec3(1.0, 3.0, 2.0) }, None)
    );
    let sideways = emitter("emitter Box { direction 1 0 0 }");
    assert_eq!(sideways.shape_axes, Some([Vec3::NEG_Z, Vec3::X, Vec3::Y]));
    let turned = emitter("emitter Box { direction 0 1 0; up 1 0 0 }");
    assert_eq!(turned.shape_axes, Some([Vec3::Z, Vec3::Y, Vec3::X]));
    assert_eq!(
        emitter("emitter Ring { width 10; height 20; depth 3; inner_width 0.25 }").shape,
        Shape::Ring {
            size: vec2(10.0, 20.0),
            inner_size: vec2(2.5, 10.0),
            height: 3.0,
            spread: Spread::PerAxis
        }
    );
}

#[test]
fn timers_last_whole_steps() {
    let steps = |count: f32| Range::from(count / 60.0);
    let pulsed = emitter("emitter Point { duration 0.21; repeat_delay 0.41 }");
    assert_eq!(
        (pulsed.duration, pulsed.loop_delay, pulsed.looping),
        (Some(steps(13.0)), steps(25.0), true)
    );
    let brief = emitter("emitter Point { duration 0.005; time_to_live 0.001 }");
    assert_eq!(
        (brief.duration, brief.lifetime, brief.looping),
        (Some(steps(1.0)), steps(1.0), false)
    );
    let burst = emitter("emitter Point { duration -1; emission_rate 7.5 }");
    assert_eq!((burst.rate, burst.bursts), (None, vec![Burst { time: 0.0, count: 7 }]));
    let slow = emitter("iteration_interval 0.25; emitter Point { duration 0.3 }");
    assert_eq!(slow.duration, Some(0.5.into()));
    assert!(!emitter("emitter Point { repeat_delay 1 }").looping);
}

#[test]
fn repeated_affectors_add_up() {
    let twice = affected(
        &"affector LinearForce { } affector Scaler { rate 2; scale_range 1 3 } affector ColourFader { red -1 }
          affector ColourFader2 { alpha1 1; alpha2 -2; state_change 3 }
          affector Rotator { rotation_range_start 90; rotation_speed_range_end 10 }"
            .repeat(2),
    );
    assert_eq!(
        (twice.size_factor, twice.colour.start),
        (Range::new(1.0, 9.0), Colour::rgba(1.0, 0.0, 0.0, 1.0))
    );
    let then = Some(FadeStage { life_left: 3.0, rate: vec4(-2.0, 0.0, 0.0, -4.0) });
    let expected = Affectors {
        force: Some(vec3(0.0, -200.0, 0.0)),
        scale: Some(Scale::Rate(Vec2::splat(4.0))),
        rotation: Some(Rotation {
            start: Range::new(0.0, 90.0),
            speed: Range::new(0.0, 20.0),
            ..Rotation::default()
        }),
        colour_fade: Some(ColourFade { rate: vec4(-2.0, 0.0, 0.0, 2.0), then }),
        ..Affectors::default()
    };
    assert_eq!(twice.affectors, expected);
}

#[test]
fn the_last_ramp_replaces_all_other_colour() {
    let read = affected(
        "affector ColourInterpolator { } affector ColourImage { image ramp.png } affector ColourFader { red -1 }",
    );
    assert_eq!(read.colour, Colour::WHITE.into());
    assert_eq!((read.affectors.colour_fade, read.affectors.colour_gradient), (None, None));
    assert_eq!(read.affectors.colour_image.unwrap().pixels.unwrap()[(0, 0)].0, [1, 2, 3, 4]);
}

#[test]
fn an_interpolators_unset_and_unsorted_stages_count() {
    let keys = |stages: &str| -> Vec<(f32, Vec4)> {
        let keys = affected(&format!("affector ColourInterpolator {{ {stages} }}"))
            .affectors
            .colour_gradient;
        keys.unwrap().ends()[0]
            .iter()
            .map(|key| (key.at, key.value.numbers(ColourSpace::Gamma)))
            .collect()
    };
    let (red, grey) = (vec4(1.0, 0.0, 0.0, 1.0), vec4(0.5, 0.5, 0.5, 0.0));
    assert_eq!(keys("time0 0.25; colour0 1 0 0"), [(0.0, red), (0.25, red), (1.0, grey)]);
    assert_eq!(
        keys(
            "time0 0; colour0 0 0 0 0; time1 0.5; colour1 1 0 0 0; time2 0.25; colour2 0 4 0 0; time3 0.75; colour3 0 0 0 0"
        ),
        [
            (0.0, Vec4::ZERO),
            (0.25, Vec4::X * 0.5),
            (0.5, Vec4::X),
            (0.5, Vec4::Y * 2.0),
            (0.75, Vec4::ZERO),
            (1.0, grey)
        ]
    );
}

#[test]
fn a_sheet_plays_only_with_an_animator() {
    let book = |animator: &str| {
        affected(&format!("texture_sheet_size 3 5; {animator}")).look.flipbook.unwrap()
    };
    let sheet = Flipbook { rows: 3, columns: 5, ..Flipbook::default() };
    assert_eq!(book(""), Flipbook { frames: Some(1), playback: Playback::Cycles(0.0), ..sheet });
    assert_eq!(
        book(
            "affector TextureAnimator { texcoord_start 2; texcoord_count 8; duration 4; random_offset true }"
        ),
        Flipbook {
            first: 2,
            frames: Some(8),
            playback: Playback::Duration(4.0),
            start: StartFrame::Random,
            ..sheet
        }
    );
    assert_eq!(book("affector TextureAnimator { texcoord_count 99 }"), sheet);
}

#[test]
fn billboards_are_translated() {
    let flat = "billboard_type perpendicular_common; common_direction 0 1 0; common_up_vector 1 0 0
                billboard_origin bottom_center; billboard_rotation_type vertex; accurate_facing on
                local_space true; emitter Point { }";
    let effect = &load(flat).effects[0];
    assert_eq!(
        (effect.common_direction, effect.common_up, effect.space),
        (Vec3::Y, Vec3::X, Space::Local)
    );
    let look = &effect.emitters[0].look;
    assert_eq!(
        (look.billboard, look.origin, look.rotate, look.face_eye),
        (Billboard::PerpendicularCommon, Origin::Bottom, Rotate::Vertices, true)
    );
    assert_eq!(emitter(&format!("point_rendering true; {flat}")).look.billboard, Billboard::Camera);
}

#[test]
fn the_rest_plays_without_what_cannot() {
    let loaded = load(
        "billboard_type perpendicular_common; common_direction 0 1 0
         emitter Point { colour 1 0 0 }
         affector Extinguisher { }
         affector ColourImage { image absent.png }",
    );
    assert_says(
        &loaded,
        &[(1, "no area"), (4, "is not known"), (5, "keep their emitter's colour")],
    );
    assert_eq!(loaded.effects[0].common_direction, Vec3::Y);
    assert_eq!(loaded.effects[0].emitters[0].colour, Colour::rgba(1.0, 0.0, 0.0, 1.0).into());
}
