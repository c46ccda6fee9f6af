//! Scaling and mirroring in view space: v' = P + scale × (v − P).

use motes::effect::{Billboard, Blend, Emitter, Look, Space};
use motes::glam::{BVec2, DAffine3, DVec3, Mat4, UVec2, Vec2, Vec3, dvec3, vec2, vec3, vec4};
use motes::standalone::DepthDirection;
use motes::{Effect, Placement};

use crate::expect::{
    Quad, STEP, assert_chart, assert_near, assert_same, axes_of, flipped, lit, middle,
};
use crate::props::{LIVELY_TIME, chart, effect, lively, pane, particle, solid};
use crate::studio::{ASKEW, FRONT, orthographic, perspective, studio};

fn viewed(view_scale: Vec3) -> Placement {
    Placement { view_scale, ..Placement::default() }
}

#[test]
fn minus_one_gives_the_flipped_picture_from_any_camera() {
    studio(|studio| {
        for camera in [perspective(FRONT), perspective(ASKEW[0]), orthographic(ASKEW[1])] {
            studio.camera = camera;
            for space in [Space::World, Space::Local] {
                let effect = lively(space);
                let plain = studio.shoot(&effect, LIVELY_TIME);
                for scale in [vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)] {
                    let mirrored = studio.shoot_at(&effect, viewed(scale.extend(1.0)), LIVELY_TIME);
                    assert_same(
                        &mirrored,
                        &flipped(&plain, scale.cmplt(Vec2::ZERO)),
                        (space, scale),
                    );
                }
            }
        }

        // Without perspective or order, nothing tells a mirror in depth.
        let mut effect = lively(Space::World);
        for emitter in &mut effect.emitters {
            (emitter.look.blend, emitter.look.two_sided) = (Blend::Additive, true);
        }
        let mirrored = studio.shoot_at(&effect, viewed(vec3(1.0, 1.0, -1.0)), LIVELY_TIME);
        assert_same(&mirrored, &studio.shoot(&effect, LIVELY_TIME), "in depth");
    });
}

#[test]
fn every_vertex_scales_about_the_root_along_the_cameras_axes() {
    let (size, position, origin) = (vec2(2.0, 1.5), vec3(0.5, 0.25, -0.5), dvec3(-0.25, 0.5, 0.25));
    let card = Look { billboard: Billboard::PerpendicularCommon, ..chart(UVec2::ONE) };
    let emitter = Emitter { position, ..particle(size, card) };
    let quad = Quad::upright(size).map(|it| it + position + origin.as_vec3());
    let scales = [
        Vec3::splat(0.5),
        vec3(2.0, 0.7, 1.0),
        vec3(-1.5, 1.0, 3.0),
        vec3(1.0, 1.0, -1.0),
        vec3(1.0, -1.0, 0.0),
    ];
    studio(|studio| {
        for (eye, space) in ASKEW.into_iter().zip([Space::World, Space::Local]) {
            studio.camera = perspective(eye);
            let axes = axes_of(&studio.camera);
            let effect = Effect {
                space,
                common_direction: Vec3::Z,
                common_up: Vec3::Y,
                ..effect([emitter.clone()])
            };
            for root in [None, Some(dvec3(1.0, -0.5, 0.75))] {
                let pivot = root.unwrap_or(origin).as_vec3();
                for view_scale in scales {
                    let placement = Placement { root, view_scale, ..Placement::at(origin) };
                    let scaled = quad
                        .map(|it| pivot + axes * (view_scale * (axes.transpose() * (it - pivot))));
                    let picture = studio.shoot_at(&effect, placement, 0.0);
                    assert_chart(&picture, &studio.camera, scaled, (space, root, view_scale));
                }
            }
        }
        for view_scale in [Vec3::ZERO, vec3(0.0, 1.0, 1.0), vec3(1.0, 0.0, 1.0)] {
            let picture = studio.shoot_at(&lively(Space::World), viewed(view_scale), LIVELY_TIME);
            assert_eq!(lit(&picture), 0, "{view_scale}");
        }
    });
}

#[test]
fn it_changes_in_mid_play_with_no_restart_and_no_pipeline() {
    studio(|studio| {
        studio.camera = perspective(ASKEW[0]);
        let effect = studio.load(&lively(Space::World));
        let instance = studio.spawn(effect, Placement::default(), 0.0);
        studio.picture();
        let pipelines = studio.motes().stats().pipelines;
        // It moves as well, so a restart would lose its trail.
        for step in 1..=8 {
            let moved = Placement {
                root: Some(DVec3::ZERO),
                ..Placement::at(DVec3::X * 0.1 * f64::from(step))
            };
            studio.motes().instance(instance).unwrap().place(moved).unwrap();
            studio.motes().advance(0.4).unwrap();
            let [plain, mirrored, _, again] = [1.0, -1.0, 0.3, 1.0].map(|x| {
                let placement = Placement { view_scale: vec3(x, 1.0, 1.0), ..moved };
                studio.motes().instance(instance).unwrap().place(placement).unwrap();
                studio.picture()
            });
            assert_same(&mirrored, &flipped(&plain, BVec2::new(true, false)), step);
            assert!(again == plain, "step {step} is not as it was");
        }
        assert_eq!(studio.motes().stats().pipelines, pipelines);
    });
}

#[test]
fn a_parent_and_its_children_scale_as_one() {
    let shift =
        |x, y| DAffine3::from_translation(dvec3(x, y, 0.3)) * DAffine3::from_rotation_z(0.5);
    studio(|studio| {
        let effects = [Space::World, Space::Local, Space::World].map(|it| studio.load(&lively(it)));
        let [plain, mirrored, halved] =
            [Vec3::ONE, vec3(-1.0, 1.0, 1.0), Vec3::splat(0.5)].map(|scale| {
                // Zooming in undoes the halving.
                let zoom = if scale.y < 1.0 { 2.0 } else { 1.0 };
                studio.camera = orthographic(ASKEW[0]);
                studio.camera.projection *= Mat4::from_scale(vec3(zoom, zoom, 1.0));
                let parent = viewed(scale);
                let child = parent.child(shift(1.5, 0.5));
                let family =
                    effects.into_iter().zip([parent, child, child.child(shift(-3.0, 1.0))]);
                let instances: Vec<_> =
                    family.map(|(effect, at)| studio.spawn(effect, at, 1.1)).collect();
                let picture = studio.picture();
                instances.into_iter().for_each(|it| studio.motes().remove(it).unwrap());
                picture
            });
        assert_same(&mirrored, &flipped(&plain, BVec2::new(true, false)), "mirrored");
        assert_same(&halved, &plain, "halved");
    });
}

#[test]
fn culling_sorting_depth_test_and_fade_all_see_the_scaled_vertex() {
    let (red, green) = (vec4(1.0, 0.0, 0.0, 1.0), vec4(0.0, 1.0, 0.0, 1.0));
    let at = |position, emitter| Emitter { position, ..emitter };
    let pair = effect([at(Vec3::Z, pane(red, solid())), at(-Vec3::Z, pane(green, solid()))]);
    let lone = |position, soft| effect([at(position, pane(red, Look { soft, ..solid() }))]);
    let in_depth = |z| vec3(1.0, 1.0, z);
    let black = vec4(0.0, 0.0, 0.0, 1.0);
    studio(|studio| {
        studio.canvas.depth = Some(DepthDirection::Standard);
        studio.put_wall(12.0);
        let mut check = |effect: &Effect, placement, expected, case: &str| {
            assert_near(middle(&studio.shoot_at(effect, placement, 0.0)), expected, STEP, case);
        };
        check(&pair, viewed(Vec3::ONE), red, "unscaled order");
        check(&pair, viewed(in_depth(-1.0)), green, "mirrored order");
        check(&lone(Vec3::Z * -3.0, None), viewed(in_depth(0.5)), red, "out of the wall");
        check(&lone(Vec3::Z * 3.0, None), viewed(in_depth(-1.0)), black, "into the wall");
        check(&lone(Vec3::Z * 3.0, Some(0.5)), viewed(in_depth(-0.5)), red.with_x(0.25), "faded");
        check(&lone(Vec3::Z * 30.0, None), viewed(in_depth(0.1)), red, "from behind the camera");

        let aside = Placement { root: Some(DVec3::X * 25.0), ..viewed(vec3(-1.0, 1.0, 1.0)) };
        check(&lone(Vec3::X * 50.0, None), aside, red, "from beside the view");
        // Its centre and its unscaled corners are all out of view.
        let widened =
            Placement { view_scale: vec3(10.0, 1.0, 1.0), ..Placement::at(DVec3::X * 50.0) };
        check(&lone(Vec3::ZERO, None), widened, red, "reaching into the view");
    });
}
