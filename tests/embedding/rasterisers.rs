//! The compute rasteriser against quads, and the choice between them.

use ash::vk::{self, Format};
use motes::effect::{Billboard, Blend, ColourSpace, Filter, Flipbook, Rotate, Sprite, Texture};
use motes::glam::{DVec3, UVec2, Vec2, Vec3};
use motes::{Camera, Effect, Occlusion, Placement, Raster, View};

use crate::host::loader::{self, LOADER};
use crate::host::{Engine, Host, OPEN, Soft, StageDesc, Submission, WALLED, Walls};
use crate::scene::{assert_same, camera, card, effect, play, sparks, spray, unload, viewport};
use crate::tolerance::{Reference, Twins};

/// No scene here has more sprites than this showing in one pixel.
const LAYERS: u32 = 16;

/// Every billboard, tiny and large, with light among smoke and a random look for each.
fn medley(random: &mut fastrand::Rng) -> Effect {
    let mut medley = effect(
        r#"
        common_direction = [0.5, 0.6, 0.7]
        [[emitter]]
        shape.box.size = [4, 4, 3]
        lifetime = 1
        angle = 180
        size_factor = [0.5, 1]
        colour = { start = [0, 0, 0, 0.3], end = [1, 1, 1, 1], per_channel = true }
        affectors.rotation = { start = [0, 360], speed = 70 }
        "#,
    );
    let billboards = [
        Billboard::Camera,
        Billboard::AlongCommon,
        Billboard::AlongVelocity,
        Billboard::PerpendicularCommon,
        Billboard::PerpendicularVelocity,
    ];
    let plain = medley.emitters.remove(0);
    for (billboard, tiny) in billboards.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let mut emitter = plain.clone();
        (emitter.rate, emitter.size) = match tiny {
            true => (Some(60.0), Some(Vec2::splat(0.15))),
            false => (Some(3.0), Some(Vec2::new(1.6, 1.1))),
        };
        let look = &mut emitter.look;
        look.billboard = billboard;
        // Few enough cover others that some tiles are left to splats.
        let covers = random.u32(..if tiny { 5 } else { 2 }) == 0;
        look.blend = if covers { Blend::Alpha } else { Blend::Additive };
        (look.face_eye, look.flip_u, look.two_sided) =
            (random.bool(), random.bool(), random.bool());
        look.rotate = if random.bool() { Rotate::Vertices } else { Rotate::Texture };
        look.filter = if random.bool() { Filter::Mipmaps } else { Filter::Linear };
        look.soft = random.bool().then_some(1.0);
        if random.bool() {
            look.texture = Texture::Builtin(Sprite::PuffSheet);
            look.flipbook = Some(Flipbook {
                rows: 4,
                columns: 4,
                blend_frames: random.bool(),
                ..Flipbook::default()
            });
        }
        medley.emitters.push(emitter);
    }
    medley
}

/// Other blend states, a floor that reaches behind the eye, and a veil over the whole screen.
fn surroundings() -> Effect {
    effect(
        r#"
        common_direction = [0, 1, 0]
        common_up = [0, 0, 1]
        [[emitter]]
        bursts = [{ count = 4 }]
        shape.box.size = 3
        size = 1.5
        colour = [1, 0.3, 0.3]
        look.blend = "multiply"

        [[emitter]]
        bursts = [{ count = 4 }]
        shape.box.size = 3
        size = 0.5
        look.depth_test = false

        [[emitter]]
        bursts = [{ count = 1 }]
        position = [0, -0.6, 3]
        speed = 0
        size = [1.5, 7]
        colour = [0.2, 0.4, 1, 0.6]
        look = { billboard = "perpendicular_common", filter = "linear" }

        [[emitter]]
        bursts = [{ count = 1 }]
        position = [0, 0, 2]
        speed = 0
        size = 1000
        colour = [0.5, 0.2, 0.1, 0.1]
        look.blend = "additive"
        "#,
    )
}

fn check_medleys(colours: &'static [Format], colour_space: ColourSpace) {
    let host = Host::new();
    let mut engine = Engine::on(&host, host.desc_with_int64_atomics()).unwrap();
    let medleys = [0, 1, 2, 3].map(|seed| {
        let medley = Effect { colour_space, ..medley(&mut fastrand::Rng::with_seed(seed)) };
        engine.motes.add_effect(&medley).unwrap()
    });
    let around = play(&mut engine.motes, &Effect { colour_space, ..surroundings() }, 0.5);
    let twins =
        Twins::new(&mut engine, StageDesc { colours, backdrop: [0.2, 0.1, 0.3, 0.6], ..WALLED });
    for (seed, medley) in (0..).zip(medleys) {
        let view_scale = if seed % 2 == 0 { Vec3::ONE } else { Vec3::new(-1.2, 0.8, 0.7) };
        let placement =
            Placement { view_scale, root: Some(DVec3::X * 0.2), ..Placement::default() };
        let instance = engine.motes.spawn(medley, placement, seed).unwrap();
        engine.motes.instance(instance).unwrap().seek(1.3).unwrap();
        twins.assert_agree(&mut engine, LAYERS, (colours, seed));
        engine.motes.remove(instance).unwrap();
    }
    unload(&mut engine.motes, around);

    // Quads clamp the fire before the smoke dims it, so a bright backdrop cannot add to it.
    let fire = effect(
        r#"
        [[emitter]]
        bursts = [{ count = 6 }]
        shape.box.size = [1, 1, 0]
        speed = 0
        size = 3
        colour = [1, 0.5, 0.1]
        look.blend = "additive"

        [[emitter]]
        bursts = [{ count = 1 }]
        position = [0, 0, 0.4]
        size = 3
        colour = [0, 0, 0, 0.6]
        "#,
    );
    play(&mut engine.motes, &Effect { colour_space, ..fire }, 0.0);
    Twins::new(&mut engine, StageDesc { backdrop: [0.9, 0.8, 0.7, 1.0], ..twins.other.desc })
        .assert_agree(&mut engine, 7, (colours, "fire"));
}

#[test]
fn mixed_scenes_agree_on_floats() {
    check_medleys(&[Format::R16G16B16A16_SFLOAT], ColourSpace::Linear);
}

#[test]
fn mixed_scenes_agree_on_bytes() {
    check_medleys(&[Format::R8G8B8A8_UNORM], ColourSpace::Gamma);
}

#[test]
fn mixed_scenes_agree_on_srgb() {
    check_medleys(&[Format::R8G8B8A8_SRGB], ColourSpace::Linear);
}

#[test]
fn any_viewport_agrees_and_split_screens_keep_apart() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &spray(300), 1.0);
    play(&mut engine.motes, &sparks("rate = 600\nsize = 0.2"), 1.0);
    let twins = Twins::new(&mut engine, StageDesc { size: UVec2::new(83, 61), ..WALLED });
    for viewport in [
        twins.quads.viewport(),
        viewport(19.0, 7.0, 49.0, 33.0),
        viewport(3.25, 5.25, 70.0, 50.0),
        viewport(5.0, 58.0, 65.0, -47.0),
        viewport(-21.0, -13.0, 130.0, 90.0),
    ] {
        twins.assert_agree_in(&mut engine, viewport, LAYERS, viewport);
    }

    let (cameras, stage) = ([camera()], &twins.other);
    let halves = [viewport(0.0, 0.0, 41.0, 61.0), viewport(41.0, 0.0, 42.0, 61.0)];
    let views = halves.map(|viewport| View { viewport, ..stage.view(&cameras) });
    let [mut apart, right] = views.map(|view| engine.picture_of(stage, &view).0);
    apart.pixels.iter_mut().zip(right.pixels).for_each(|(left, right)| *left = left.max(right));
    engine.frame(|frame| {
        frame.simulate().unwrap();
        let views = views.map(|view| (frame.prepare(&view).unwrap(), view.viewport));
        stage.draw(frame, &[Walls::seen_by(&camera())], &views).unwrap();
    });
    assert_same(&stage.read(0, 0), &apart, "split screen");
}

#[test]
fn what_compute_cannot_draw_falls_to_quads() {
    let mut engine = Engine::new(&Host::new());
    let instance = play(&mut engine.motes, &card(), 0.0);
    let cameras = [camera(); 2];
    let uses_compute = |engine: &mut Engine, view: &View| {
        engine.frame(|frame| frame.simulate()?.prepare(view)).unwrap().uses_compute()
    };
    for desc in [
        StageDesc { occlusion: Occlusion::Unknown, ..WALLED },
        // This host has not promised that its depth is ready in time for the fade.
        StageDesc { soft: Soft::Copy(Vec2::ONE), ..OPEN },
        StageDesc { soft: Soft::Copy(Vec2::splat(0.5)), ..WALLED },
        StageDesc { samples: vk::SampleCountFlags::TYPE_4, ..OPEN },
        StageDesc { view_mask: 0b11, ..OPEN },
    ] {
        let view = engine.add_stage(desc).view(&cameras[..1 + desc.view_mask as usize / 2]);
        assert!(!uses_compute(&mut engine, &view), "{desc:?}");
    }

    let plain = engine.add_stage(OPEN).view(&cameras[..1]);
    assert!(uses_compute(&mut engine, &plain));
    let mut keystone = camera().projection;
    keystone.x_axis.w = 0.1;
    for view in [
        View { splits: &[5.0], ..plain },
        View { viewport: plain.viewport.min_depth(0.5), ..plain },
        View { viewport: viewport(0.0, 0.0, 16384.0, 64.0), ..plain },
        View { cameras: &[Camera { projection: keystone, ..camera() }], ..plain },
    ] {
        assert!(!uses_compute(&mut engine, &view), "{view:?}");
    }

    unload(&mut engine.motes, instance);
    play(&mut engine.motes, &effect("[[emitter]]\nlook.blend = 'multiply'"), 1.0);
    assert!(!uses_compute(&mut engine, &plain));
}

#[test]
fn auto_changes_method_unseen_with_frames_in_flight_and_then_creates_nothing() {
    const IN_FLIGHT: usize = 3;
    let host = Host::new();
    for submission in [Submission::Whole, Submission::Async] {
        let mut engine = Engine::paced(&host, loader::desc(&host), IN_FLIGHT, submission).unwrap();
        play(&mut engine.motes, &sparks("rate = 3000\nsize = 0.15"), 1.0);
        let twins = Twins::new(&mut engine, StageDesc { raster: Raster::Auto, ..OPEN });
        // The passes are compatible, so each frame in flight can keep its own picture.
        let screens = [(); IN_FLIGHT].map(|()| engine.add_stage(twins.quads.desc));
        let loaded = engine.motes.stats().pipelines;
        let (reference, cameras) = (Reference::new(&mut engine, &twins.quads), [camera()]);

        let play_round = |engine: &mut Engine, round: u32| {
            for (index, screen) in screens.iter().enumerate() {
                engine.frame(|frame| {
                    let view =
                        frame.simulate().unwrap().prepare(&twins.other.view(&cameras)).unwrap();
                    // A view may be drawn twice, or never.
                    for _ in 0..[1, 2, (round + 1) % 2][index] {
                        screen.draw(frame, &[], &[(view, screen.viewport())]).unwrap();
                    }
                });
            }
            for screen in &screens {
                reference.assert_matches(&screen.read(0, 0), LAYERS, (submission, round));
            }
            assert_eq!(engine.motes.stats().pipelines, loaded);
            (engine.motes.stats(), LOADER.with_borrow(|loader| loader.creations))
        };
        let rounds = Vec::from_iter((0..16).map(|round| play_round(&mut engine, round)));
        // Each of the two other methods allocates when it is first tried, which timing decides, and
        // what it outgrew is freed up to a round later.
        let changes = rounds.windows(2).filter(|pair| pair[0] != pair[1]).count();
        assert!(changes <= 5, "{rounds:?}");
    }
}
