//! Which Vulkan functions Motes calls, and what it does when they are missing or fail.

use std::collections::BTreeSet;

use ash::vk;
use motes::glam::DVec3;
use motes::{DeviceDesc, Error, ParticleRequest, Pass, Reporting, Result, TargetDesc};

use crate::host::loader::{self, CREATORS, LOADER, PIPELINE_CREATORS};
use crate::host::{Engine, Host, SCREEN, StageDesc, WALLED};
use crate::scene::{FADED, assert_card, camera, card, orbit, play, spray};

/// The loader starts empty, and gains only what an error asks for. A call to anything else would
/// reach ash's stand-in, which aborts the tests with the function's name.
#[test]
fn every_function_is_checked_at_creation_and_none_submits_or_waits() {
    let host = Host::new();
    let mut offered = BTreeSet::new();
    let mut engine = loop {
        LOADER.with_borrow_mut(|loader| loader.offered = Some(offered.clone()));
        match Engine::on(&host, loader::desc(&host)) {
            Ok(engine) => break engine,
            Err(Error::Unsupported(lack)) => {
                assert!(offered.insert(lack.strip_prefix("the function ").unwrap().to_owned()));
            }
            Err(error) => panic!("{error}"),
        }
    };
    for word in ["Queue", "Submit", "Wait", "Fence", "Semaphore", "CommandBuffer"] {
        assert_eq!(offered.iter().find(|name| name.contains(word)), None);
    }

    let stage = engine.add_stage(SCREEN);
    let halved = engine.add_stage(StageDesc { half_resolution: true, ..WALLED });
    play(&mut engine.motes, &card(), 0.0);
    let trail = play(&mut engine.motes, &spray(6000), 0.0);
    for step in 0..6 {
        orbit(&mut engine.motes, trail, step.into());
        engine.motes.advance(1.0 / 60.0).unwrap();
        engine.frame(|frame| frame.simulate()?.show(&stage, &[camera()])).unwrap();
    }
    engine.picture(&halved, &[camera()]);
    engine.motes.remove(trail).unwrap();
    assert_eq!(engine.census().alive, 2);
    assert_card(&engine.picture(&stage, &[camera()]), FADED, "few functions");
    engine.motes.remove_target(stage.target).unwrap();
}

#[test]
fn every_pipeline_has_the_host_s_cache_every_object_a_name_and_every_call_a_label() {
    let host = Host::new();
    let pipeline_cache = host.pipeline_cache();
    let mut engine =
        Engine::on(&host, DeviceDesc { pipeline_cache, ..loader::desc(&host) }).unwrap();
    let stage = engine.add_stage(SCREEN);
    play(&mut engine.motes, &card(), 0.0);
    engine.picture(&stage, &[camera()]);
    engine.census();
    let built = engine.motes.stats().pipelines as usize;
    assert!(built >= 4, "sorting, simulating, counting and drawing each have one");
    let seen = LOADER.take();
    assert_eq!(seen.caches, vec![pipeline_cache; built]);
    assert!(seen.names.iter().all(|name| name.starts_with("motes ")), "{:?}", seen.names);
    // The loader does not count query pools.
    let named = seen.names.iter().filter(|name| *name != "motes timer").count();
    assert_eq!(named, seen.creations as usize);
    let calls = ["simulate", "prepare", "draw", "simulate", "census"];
    assert_eq!(seen.labels, calls.map(|call| format!("motes {call}")));
}

/// No frame is reported finished, as none would be, and the validation layer lists any leak.
#[test]
fn a_lost_device_is_an_error_and_not_a_reason_to_use_the_cpu_and_teardown_frees_all() {
    let host = Host::new();
    let mut engine = Engine::on(&host, loader::desc(&host)).unwrap();
    engine.frame(|frame| frame.simulate().map(drop)).unwrap();
    LOADER.with_borrow_mut(|loader| loader.is_lost = true);
    let errors = [
        engine.motes.add_effect(&card()).unwrap_err(),
        engine.frame(|frame| frame.simulate().map(drop)).unwrap_err(),
    ];
    for error in errors {
        assert!(matches!(error, Error::Vulkan { result: vk::Result::ERROR_DEVICE_LOST, .. }));
    }
}

/// Repeats `call`, letting it create one more object each time, and notes the functions that failed.
fn starve<T>(failed: &mut BTreeSet<&'static str>, mut call: impl FnMut() -> Result<T>) -> T {
    let attempt = |allowed| {
        LOADER.with_borrow_mut(|loader| loader.creations_left = Some(allowed));
        let result = call();
        LOADER.with_borrow_mut(|loader| loader.creations_left = None);
        match result {
            Ok(value) => return Some(value),
            Err(Error::Vulkan { call, result: vk::Result::ERROR_OUT_OF_HOST_MEMORY }) => {
                failed.insert(call)
            }
            Err(error) => panic!("{error}"),
        };
        None
    };
    (0..200).find_map(attempt).expect("the call never recovered")
}

/// The validation layer lists whatever is left when the device is destroyed.
#[test]
fn a_failed_creation_is_named_and_leaks_nothing() {
    let host = Host::new();
    let failed = &mut BTreeSet::new();
    let mut engine = starve(failed, || Engine::on(&host, loader::desc(&host)));
    starve(failed, || engine.frame(|frame| frame.simulate().map(drop)));
    let stage = engine.add_stage(SCREEN);
    let effect = starve(failed, || engine.motes.add_effect(&card()));
    engine.motes.spawn(effect, Default::default(), 0).unwrap();
    let pass = Pass::Dynamic {
        depth_format: vk::Format::D16_UNORM,
        stencil_format: vk::Format::UNDEFINED,
    };
    starve(failed, || engine.add_target(TargetDesc::new(pass, vk::Format::R8G8B8A8_UNORM)));
    let texture = host.texture(vk::Format::R8G8B8A8_UNORM, (1, 1).into(), &[0; 4]).described;
    // SAFETY: the host keeps its images.
    starve(failed, || unsafe { engine.motes.add_texture("lent", texture) });
    engine.motes.set_reporting(Reporting { times: true, alive: true });
    starve(failed, || engine.frame(|frame| frame.simulate()?.show(&stage, &[camera()])));
    let request = ParticleRequest { effect, emitter: None, origin: DVec3::ZERO, vertex_count: 3 };
    starve(failed, || engine.frame(|frame| frame.simulate()?.request_particles(&request)));
    starve(failed, || engine.frame(|frame| frame.simulate()?.request_census(10)));
    assert_card(&stage.read(0, 0), FADED, "after failures");
    engine.finish_all();
    assert_eq!(engine.motes.report().unwrap().alive, Some(2));

    let all =
        CREATORS.map(|(name, _)| name).into_iter().chain(PIPELINE_CREATORS.map(|(name, _)| name));
    assert_eq!(*failed, all.map(|name| name.to_str().unwrap()).collect());
}
