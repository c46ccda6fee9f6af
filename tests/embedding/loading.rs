//! Building effects off the render thread.

use std::sync::mpsc;
use std::thread;

use motes::effect::{Blend, Image, NamedImage, Texture};
use motes::{Effect, EffectDesc, Placement, Simulator};

use crate::assert_refused;
use crate::host::loader::{self, LOADER};
use crate::host::{Begin, Engine, Host, SCREEN, StageDesc};
use crate::scene::{FADED, assert_card, camera, card, effect, play, unload};

/// A white square for a tenth of a second, with a variant, a look and a texture of its own.
fn flash() -> Effect {
    let mut flash = effect(
        "[[emitter]]\nbursts = [{ count = 1 }]\nlifetime = 0.1\nspeed = 0\nsize = 1.94
        affectors.drag = 1\nlook.alpha_test = 0.5",
    );
    // Its left half is below the alpha test, and so shows if the pipeline lacks that.
    let texels =
        Image::from_fn(64, 64, |x, _| [255, 255, 255, if x < 32 { 99 } else { 255 }].into());
    flash.emitters[0].look.texture = Texture::Image(NamedImage::new("flash", texels));
    flash
}

/// The card with a look that needs a wider pipeline, but no variant of its own.
fn tiled_card() -> Effect {
    let mut card = card();
    card.emitters[0].look.uv_tiling *= 2.0;
    card
}

/// The builder is held up before each pipeline, until the render thread has drawn a whole frame.
#[test]
fn frames_go_on_during_a_build_and_its_burst_then_fires_once_with_no_pipeline() {
    let host = Host::new();
    let mut engine = Engine::on(&host, loader::desc(&host)).unwrap();
    let mut stages = vec![engine.add_stage(SCREEN)];
    let mut shown = play(&mut engine.motes, &card(), 0.0);
    let (handle, install) = (engine.motes.loader(), loader::for_another_thread());
    let (pause, pauses) = mpsc::channel();
    let builder = thread::spawn(move || {
        install();
        let wait = move || {
            let (resume, resumed) = mpsc::channel::<()>();
            pause.send(resume).unwrap();
            resumed.recv().unwrap_err();
        };
        LOADER.with_borrow_mut(|loader| loader.before_pipeline = Some(Box::new(wait)));
        let built = handle.build(EffectDesc { census: true, ..(&flash()).into() });
        LOADER.take();
        built
    });
    let mut pause_count = 0;
    for _resume in pauses {
        pause_count += 1;
        // It is now building the target's pipeline, which these outdate.
        if pause_count == 3 {
            unload(&mut engine.motes, shown);
            shown = play(&mut engine.motes, &tiled_card(), 0.0);
            stages.push(engine.add_stage(StageDesc { begin: Begin::Dynamic, ..SCREEN }));
        }
        assert_card(&engine.picture(&stages[0], &[camera()]), FADED, pause_count);
    }
    assert_eq!(pause_count, 5, "simulation, census, the first target twice, and the second");
    let built = builder.join().unwrap().unwrap();
    engine.motes.remove(shown).unwrap();
    // This one is newer than the build.
    stages.push(engine.add_stage(StageDesc { begin: Begin::Subpass(1), ..SCREEN }));

    let (before, creations) = (engine.motes.stats(), LOADER.with_borrow(|it| it.creations));
    let flash = engine.motes.admit(built).unwrap();
    assert_eq!(engine.motes.stats(), before);
    assert_eq!(LOADER.with_borrow(|it| it.creations), creations);
    engine.motes.spawn(flash, Placement::default(), 0).unwrap();
    for stage in &stages {
        let picture = engine.picture(stage, &[camera()]);
        assert_eq!([26, 38].map(|x| picture.pixel(x, 38).y.round()), [0.0, 1.0]);
        assert_eq!(picture.pixel(26, 26).y, 0.0, "{:?}", stage.desc.begin);
    }
    let alive = [0.0, 0.06, 0.06, 1.0].map(|seconds| {
        engine.motes.advance(seconds).unwrap();
        engine.census().alive
    });
    assert_eq!(alive, [1, 1, 0, 0]);
    assert_eq!(engine.motes.stats().pipelines, before.pipelines);
}

#[test]
fn a_started_build_says_when_it_is_ready_and_belongs_to_its_own_library() {
    let host = Host::new();
    let (mut engine, mut other) = (Engine::new(&host), Engine::new(&host));
    let (stage, loader) = (engine.add_stage(SCREEN), engine.motes.loader());
    let buildings =
        [(); 2].map(|()| loader.start(EffectDesc::on(&card(), Simulator::Cpu)).unwrap());
    while !buildings.iter().all(|building| building.is_ready()) {
        engine.frame(|frame| frame.simulate()?.show(&stage, &[camera()])).unwrap();
    }
    let [own, stray] = buildings.map(|building| building.finish().unwrap());
    assert_refused(other.motes.admit(stray), "built for another");
    let effect = engine.motes.admit(own).unwrap();
    assert_eq!(engine.motes.simulator(effect).unwrap(), Simulator::Cpu);
    engine.motes.spawn(effect, Placement::default(), 0).unwrap();
    assert_card(&engine.picture(&stage, &[camera()]), FADED, "started");

    let mut invalid = card();
    invalid.emitters[0].rate = (-1.0).into();
    let error = loader.start(&invalid).unwrap().finish().unwrap_err();
    assert!(matches!(error, motes::Error::InvalidEffect(_)), "{error}");
}

/// The validation layer lists whatever is left, or still in use, when the device is destroyed.
#[test]
fn loaders_and_their_effects_may_outlive_the_library_and_its_device() {
    let mut engine = Engine::new(&Host::new());
    let stage = engine.add_stage(SCREEN);
    let loader = engine.motes.loader();
    let built = loader.build(&card()).unwrap();
    let mut soft = flash();
    soft.emitters[0].look.blend = Blend::AdditiveSoft;
    let before = engine.motes.stats().pipelines;
    let building = loader.start(&soft).unwrap();
    while engine.motes.stats().pipelines == before && !building.is_ready() {
        thread::yield_now();
    }
    engine.motes.remove_target(stage.target).unwrap();
    drop((engine, stage));
    assert!(matches!(building.finish(), Ok(_) | Err(motes::Error::Stale(_))));
    assert_refused(loader.build(&card()), "`Motes` has been removed");
    drop(built);
}
