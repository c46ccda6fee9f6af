//! Back to front, whatever the emitter, instance or count.

use std::collections::HashMap;

use motes::effect::{Blend, Burst, Colour, ColourRange, Emitter, Key, Look, Shape, Space};
use motes::glam::camera::rh::proj::vulkan;
use motes::glam::{DVec3, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, dvec3, uvec2, vec4};
use motes::standalone::CanvasFormat;
use motes::{Effect, Placement};

use crate::expect::{HALF_STEP, STEP, assert_near, lit, middle, places};
use crate::props::{LIFETIME, LIVELY_TIME, effect, lively, moving, painted, pane, particle, solid};
use crate::studio::{ASKEW, FAR, FRONT, NEAR, Studio, perspective, studio};

const RED: Vec4 = vec4(1.0, 0.0, 0.0, 0.5);
const GREEN: Vec4 = vec4(0.0, 1.0, 0.0, 0.5);
const BLUE: Vec4 = vec4(0.0, 0.0, 1.0, 0.5);

/// Alpha-blended layers on black, the furthest first.
fn stacked(layers: impl IntoIterator<Item = Vec4>) -> Vec4 {
    layers.into_iter().fold(Vec3::ZERO, |under, it| under.lerp(it.xyz(), it.w)).extend(1.0)
}

fn layer(z: f32, colour: Vec4, blend: Blend) -> Emitter {
    Emitter { position: Vec3::Z * z, ..pane(colour, Look { blend, ..solid() }) }
}

/// Each layer rounds by half a step, and half of that shows through the next.
const LAYERED: f32 = 1.5 * STEP;

#[test]
fn one_order_holds_across_emitters_instances_and_textures() {
    let textured = |z, bytes: [u8; 4]| Emitter {
        position: Vec3::Z * z,
        ..pane(Vec4::ONE.with_w(0.5), painted(UVec2::ONE, |_| bytes))
    };
    studio(|studio| {
        let outer = effect([textured(2.0, [255, 0, 0, 255]), layer(-2.0, GREEN, Blend::Alpha)]);
        let inner = Effect { space: Space::Local, ..effect([textured(0.0, [0, 0, 255, 255])]) };
        let (outer, inner) = (studio.load(&outer), studio.load(&inner));
        for (effect, z) in [(inner, 0.0), (outer, 0.5), (outer, -1.0)] {
            studio.spawn(effect, Placement::at(DVec3::Z * z), 0.0);
        }
        let from_the_front = [GREEN, GREEN, BLUE, RED, RED];
        studio.camera = perspective(FRONT);
        assert_near(middle(&studio.picture()), stacked(from_the_front), LAYERED, "front");
        studio.camera = perspective(-FRONT);
        assert_near(
            middle(&studio.picture()),
            stacked(from_the_front.into_iter().rev()),
            LAYERED,
            "back",
        );
    });
}

#[test]
fn ties_go_by_instance_then_emitter_then_birth() {
    studio(|studio| {
        let tied =
            |colours: &[Vec4]| effect(colours.iter().map(|&it| layer(0.0, it, Blend::Alpha)));
        for colours in [[RED, GREEN, BLUE], [BLUE, RED, GREEN]] {
            assert_near(
                middle(&studio.shoot(&tied(&colours), 0.0)),
                stacked(colours),
                LAYERED,
                "emitters",
            );
        }

        // Each is red for its first second, then green, then blue.
        let steps = [(0.0, RED), (1.0, RED), (1.0, GREEN), (2.0, GREEN), (2.0, BLUE)];
        let keys =
            steps.map(|(age, colour)| Key { at: age / LIFETIME, value: Colour::Numbers(colour) });
        let mut ageing = layer(0.0, Vec4::ONE, Blend::Alpha);
        ageing.affectors.colour_gradient = Some(keys.to_vec().into());
        let bursts = [1.0, 2.0, 3.0].map(|time| Burst { time, count: 1 }).into();
        for emitter in [
            Emitter { bursts: Vec::new(), rate: Some(1.0), ..ageing.clone() },
            Emitter { bursts, ..ageing },
        ] {
            let pixel = middle(&studio.shoot(&effect([emitter]), 3.5));
            assert_near(pixel, stacked([BLUE, GREEN, RED]), LAYERED, "births");
        }

        // The newest instance takes the slot that the first gave up.
        let [red, green, blue] =
            [&[RED, RED][..], &[GREEN], &[BLUE]].map(|it| studio.load(&tied(it)));
        let [first, ..] = [green, blue, red].map(|it| studio.spawn(it, Placement::default(), 0.0));
        studio.motes().remove(first).unwrap();
        studio.spawn(green, Placement::default(), 0.0);
        assert_near(
            middle(&studio.picture()),
            stacked([BLUE, RED, RED, GREEN]),
            LAYERED,
            "instances",
        );
    });
}

#[test]
fn smoke_dims_the_light_behind_it_and_not_the_light_in_front() {
    let smoke = vec4(0.25, 0.25, 0.25, 0.75);
    let layers = [
        layer(1.0, RED, Blend::Additive),
        layer(0.0, smoke, Blend::Alpha),
        layer(-1.0, GREEN, Blend::Additive),
    ];
    studio(|studio| {
        let expected = stacked([GREEN, smoke]) + Vec4::X * RED.w;
        assert_near(
            middle(&studio.shoot(&effect(layers.clone()), 0.0)),
            expected,
            LAYERED,
            "smoke",
        );
    });
}

#[test]
fn other_blends_go_under_the_sorted_batch_and_what_ignores_depth_goes_on_top() {
    let mut overlay = layer(-3.0, BLUE, Blend::Alpha);
    overlay.look.depth_test = false;
    let layers = [
        overlay,
        layer(1.0, RED, Blend::Alpha),
        layer(0.0, GREEN, Blend::Alpha),
        layer(2.0, vec4(0.5, 1.0, 0.25, 1.0), Blend::Multiply),
        layer(3.0, vec4(0.5, 0.5, 0.0, 1.0), Blend::Brighten),
    ];
    studio(|studio| {
        studio.backdrop.colour = vec4(0.4, 0.6, 0.8, 1.0);
        let tinted = studio.backdrop.colour * vec4(0.5, 1.0, 0.25, 1.0) * vec4(1.5, 1.5, 1.0, 1.0);
        let expected = stacked([tinted, GREEN, RED, BLUE]);
        assert_near(
            middle(&studio.shoot(&effect(layers.clone()), 0.0)),
            expected,
            LAYERED,
            "batches",
        );
    });
}

#[test]
fn a_paused_frame_is_drawn_the_same_each_time() {
    let mut crowd = lively(Space::World);
    // Flat, so that every depth is a tie.
    crowd.planar = true;
    crowd.emitters.iter_mut().for_each(|it| (it.rate, it.size_factor) = (Some(150.0), 0.3.into()));
    studio(|studio| {
        let effect = studio.load(&crowd);
        let instance = studio.spawn(effect, Placement::default(), LIVELY_TIME);
        studio.motes().instance(instance).unwrap().set_paused(true);
        for eye in [FRONT, ASKEW[0]] {
            studio.camera = perspective(eye);
            let first = studio.picture();
            assert!(lit(&first) > 200);
            for _ in 0..3 {
                studio.motes().advance(0.017).unwrap();
                assert!(studio.picture() == first, "from {eye}");
            }
        }
    });
}

/// Particles in a full row, which is a whole number of ticks between births.
const ROW: u32 = 500;
/// Rows that share their pixels.
const LAYERS: u32 = 3;

/// Lays `count` particles of one pixel in rows, three deep, at random depths within `thickness`.
/// The census says where they are, and sorting them here says what each pixel should be.
fn check_crowd(studio: &mut Studio, count: u32, thickness: f32, blend: Blend) {
    let size = studio.canvas.size;
    let extent = size.as_vec2();
    studio.camera.projection = vulkan::orthographic(0.0, extent.x, -extent.y, 0.0, NEAR, FAR);
    let [start, end] = [0.25, 1.0].map(|it| Colour::rgba(it, it, it, 0.5));
    let row = Emitter {
        bursts: Vec::new(),
        rate: Some(ROW as f32),
        shape: Shape::Box { size: Vec3::Z * thickness },
        shape_axes: Some(Vec3::AXES),
        colour: ColourRange { end, per_channel: true, ..start.into() },
        ..moving(particle(Vec2::ONE, Look { blend, ..solid() }), Vec3::X * ROW as f32)
    };
    let effect = studio.load(&Effect { emitters: vec![row], ..Effect::default() });
    let per_row = count.div_ceil(LAYERS).clamp(1, ROW);
    let mut ages = HashMap::new();
    for index in 0..count.div_ceil(per_row).max(1) {
        let time = (f64::from(per_row.min(count - index * per_row)) + 0.5) / f64::from(ROW);
        let at = Placement::at(dvec3(0.0, -0.5 - f64::from(index / LAYERS), 0.0));
        ages.insert(studio.spawn_seeded(effect, at, time, index), index);
    }

    let particles = studio.census(count as usize + 1).particles;
    assert_eq!(particles.len(), count as usize);
    let mut piles = vec![Vec::new(); size.element_product() as usize];
    for it in particles.iter().filter(|it| it.position.x < size.x.into()) {
        // Depths tie when they are the same float in view space.
        let depth = (it.position.z - FRONT.z) as f32;
        let pixel = -it.position.y as u32 * size.x + it.position.x as u32;
        piles[pixel as usize].push((depth, ages[&it.instance], it.colour));
    }
    let picture = studio.picture();
    for ((place, mut pile), found) in places(size).zip(piles).zip(picture.pixels) {
        pile.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let colours = pile.into_iter().map(|(.., colour)| colour);
        let expected = match blend {
            Blend::Additive => colours.map(|it| it * it.w).sum::<Vec4>().with_w(1.0),
            _ => stacked(colours),
        };
        // Each layer's colour is a half float, and so is each sum.
        assert_near(
            found,
            expected,
            2.0 * LAYERS as f32 * HALF_STEP,
            (count, thickness, blend, place),
        );
    }
    studio.motes().remove_effect(effect).unwrap();
}

#[test]
fn awkward_counts_are_each_drawn_once_and_in_order() {
    studio(|studio| {
        (studio.canvas.size, studio.canvas.format) = (uvec2(ROW, 6), CanvasFormat::Float16);
        for count in [0, 1, 127, 128, 129, 1024, 1025, 4095, 4096, 4097, 8192, 3] {
            check_crowd(studio, count, 16.0, Blend::Alpha);
            // So thin that only the lowest digits of depth differ, and some tie.
            check_crowd(studio, count, 0.0005, Blend::Alpha);
            check_crowd(studio, count, 16.0, Blend::Additive);
        }
    });
}

#[test]
fn three_hundred_thousand_are_drawn_in_order_with_some_out_of_view() {
    studio(|studio| {
        (studio.canvas.size, studio.canvas.format) = (uvec2(ROW - 37, 201), CanvasFormat::Float16);
        check_crowd(studio, 300_007, 16.0, Blend::Alpha);
    });
}
