//! Frames in flight, on one queue or two, and calls that come at the wrong time.

use std::collections::VecDeque;
use std::rc::Rc;

use motes::effect::{Blend, Image, NamedImage, Texture};
use motes::standalone::Picture;
use motes::{Effect, Particle, Placement};

use crate::assert_refused;
use crate::host::{Begin, Engine, Host, Ledger, SCREEN, StageDesc, Submission, Walls};
use crate::scene::{FADED, assert_card, assert_same, camera, card, orbit, play, spray};

/// Each is busier than the last and has a larger texture, so buffers and the atlas keep growing.
fn churned_effect(round: u32) -> Effect {
    let mut effect = spray(600 * (round + 1));
    let look = &mut effect.emitters[0].look;
    let texel = |x, y| image::Rgba([255, (x * round) as u8, (y * 5) as u8, 160]);
    look.texture =
        Texture::Image(NamedImage::new("stripes", Image::from_fn(16 << round, 16 << round, texel)));
    look.blend = [Blend::Alpha, Blend::AdditiveSoft, Blend::Alpha][round as usize % 3];
    // This outgrows a pipeline that frames in flight are using.
    look.alpha_test = (round == 2).then_some(0.1);
    effect
}

/// Changes all that can change, between frames and inside them, and never waits for the device.
fn churn(host: &Rc<Host>, in_flight: usize, submission: Submission) -> (Picture, Vec<Particle>) {
    let ledger = Ledger::new(host);
    let mut engine = Engine::paced(host, ledger.desc(host), in_flight, submission).unwrap();
    let mut stage = engine.add_stage(SCREEN);
    let mut effects = VecDeque::from([engine.motes.add_effect(&churned_effect(0)).unwrap()]);
    let mut instances = Vec::new();
    let mut random = fastrand::Rng::with_seed(7);
    for step in 1..48 {
        if step % 2 == 1 {
            let effect = effects[random.usize(..effects.len())];
            instances.push(engine.motes.spawn(effect, Placement::default(), step).unwrap());
        }
        if step % 7 == 0 {
            engine.motes.remove(instances.remove(random.usize(..instances.len()))).unwrap();
        }
        if step % 20 == 0 {
            engine.motes.remove_target(stage.target).unwrap();
            let begin = if step == 20 { Begin::Dynamic } else { Begin::Subpass(1) };
            stage = engine.add_stage(StageDesc { begin, ..SCREEN });
        }
        for (phase, &instance) in (0..).zip(&instances).step_by(2) {
            orbit(&mut engine.motes, instance, f64::from(step + 5 * phase) * 0.2);
        }
        engine.motes.advance(1.0 / 60.0).unwrap();
        engine.frame(|frame| {
            frame.simulate().unwrap().show(&stage, &[camera()]).unwrap();
            if step % 8 == 0 {
                effects.push_back(frame.motes.add_effect(&churned_effect(step / 8)).unwrap());
            }
            if effects.len() > 3 {
                frame.motes.remove_effect(effects.pop_front().unwrap()).unwrap();
                instances.retain(|&instance| frame.motes.instance(instance).is_ok());
            }
            frame.show(&stage, &[camera()]).unwrap();
        });
    }
    let (picture, census) = (stage.read(0, 0), engine.census());
    assert!(census.alive > 1000, "{} are alive", census.alive);
    drop(engine);
    assert_eq!(ledger.accounts().live.len(), 0);
    (picture, census.particles)
}

fn assert_churn_is_unchanged(host: &Rc<Host>, paces: &[(usize, Submission)]) {
    let expected = churn(host, 1, Submission::Whole);
    for &(in_flight, submission) in paces {
        let found = churn(host, in_flight, submission);
        assert_same(&found.0, &expected.0, (in_flight, submission));
        assert!(found.1 == expected.1, "the particles differ with {in_flight}, {submission:?}");
    }
}

#[test]
fn churn_ends_the_same_with_any_number_of_frames_in_flight() {
    let paces = [(2, Submission::Whole), (3, Submission::Whole), (3, Submission::Split)];
    assert_churn_is_unchanged(&Host::new(), &paces);
}

#[test]
fn churn_ends_the_same_with_async_compute() {
    let host = Host::new();
    if host.compute.family == host.graphics.family {
        crate::note(
            "this device has no compute family, so async compute ran on its graphics queue",
        );
    }
    assert_churn_is_unchanged(&host, &[1, 2, 3].map(|in_flight| (in_flight, Submission::Async)));
}

/// Older validation layers look for hazards only within a command buffer, so here frames share one.
#[test]
fn each_frame_waits_for_the_one_before() {
    let mut engine = Engine::new(&Host::new());
    let stage = engine.add_stage(SCREEN);
    let trail = play(&mut engine.motes, &churned_effect(3), 0.0);
    let last = engine.frame(|frame| {
        for step in 0..8 {
            orbit(frame.motes, trail, f64::from(step) * 0.2);
            frame.motes.advance(1.0 / 30.0).unwrap();
            frame.motes.add_effect(&churned_effect(step / 2)).unwrap();
            frame.number += 1;
            frame.simulate().unwrap().show(&stage, &[camera()]).unwrap();
            frame.request_census(100).unwrap();
        }
        frame.number
    });
    let shared = stage.read(0, 0);
    engine.number = last + 1;
    assert_same(&engine.picture(&stage, &[camera()]), &shared, "one command buffer");
}

#[test]
fn a_census_arrives_when_its_frame_is_reported_finished() {
    let host = Host::new();
    let mut engine = Engine::paced(&host, host.desc(), 3, Submission::Whole).unwrap();
    let instance = play(&mut engine.motes, &card(), 0.0);
    let id = engine.frame(|frame| frame.simulate()?.request_census(10)).unwrap();
    engine.motes.remove(instance).unwrap();
    for _ in 0..3 {
        assert!(engine.motes.take_census(id).unwrap().is_none());
        engine.frame(|frame| frame.simulate().map(drop)).unwrap();
    }
    let census = engine.motes.take_census(id).unwrap().unwrap();
    assert_eq!(census.alive, 2);
    assert_eq!(Vec::from_iter(census.particles.iter().map(|p| p.instance)), [instance; 2]);
    assert_refused(engine.motes.take_census(id), "census has been removed");
}

#[test]
fn frame_numbers_must_rise_and_a_refused_one_spoils_nothing() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(SCREEN);
    engine.number = 1000;
    engine.frame(|frame| {
        frame.simulate().unwrap();
        assert_refused(frame.simulate(), "greater than the last");
        frame.number = 999;
        assert_refused(frame.simulate(), "greater than the last");
        frame.show(&stage, &[camera()]).unwrap();
    });
    assert_card(&stage.read(0, 0), FADED, "after refusals");
}

#[test]
fn a_host_that_never_reports_a_finished_frame_is_told() {
    let host = Host::new();
    let mut engine = Engine::paced(&host, host.desc(), 17, Submission::Whole).unwrap();
    let mut simulate = || engine.frame(|frame| frame.simulate().map(drop));
    (0..16).for_each(|_| simulate().unwrap());
    assert_refused(simulate(), "call `finish_frame`");
    // The seventeen slots have now come round, so the first frame is reported.
    simulate().unwrap();
}

#[test]
fn views_and_censuses_need_an_open_frame() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(SCREEN);
    let (cameras, walls) = ([camera()], [Walls::seen_by(&camera())]);
    let views = engine.frame(|frame| {
        assert_refused(frame.prepare(&stage.view(&cameras)), "`simulate` has begun");
        assert_refused(frame.request_census(1), "`simulate` has begun");
        [(frame.simulate().unwrap().prepare(&stage.view(&cameras)).unwrap(), stage.viewport())]
    });
    engine.finish_all();
    engine.frame(|frame| {
        assert_refused(stage.draw(frame, &walls, &views), "has not finished");
        frame.simulate().unwrap();
        assert_refused(stage.draw(frame, &walls, &views), "prepared again in each frame");
    });
}

#[test]
fn handles_go_stale_even_when_their_slots_are_used_again() {
    let mut engine = Engine::new(&Host::new());
    let instance = play(&mut engine.motes, &card(), 0.0);
    let effect = engine.motes.instance(instance).unwrap().effect();
    let (stage, cameras) = (engine.add_stage(SCREEN), [camera()]);
    engine.frame(|frame| {
        let view = frame.simulate().unwrap().prepare(&stage.view(&cameras)).unwrap();
        frame.motes.remove_target(stage.target).unwrap();
        assert_refused(
            stage.draw(frame, &[], &[(view, stage.viewport())]),
            "target has been removed",
        );
    });
    engine.motes.remove_effect(effect).unwrap();

    play(&mut engine.motes, &card(), 0.0);
    let new_stage = engine.add_stage(SCREEN);
    let motes = &mut engine.motes;
    assert_refused(motes.instance(instance), "instance has been removed");
    assert_refused(motes.remove(instance), "instance has been removed");
    assert_refused(motes.spawn(effect, Placement::default(), 0), "effect has been removed");
    assert_refused(motes.remove_effect(effect), "effect has been removed");
    assert_refused(motes.remove_target(stage.target), "target has been removed");
    assert_refused(
        engine.frame(|frame| frame.simulate()?.show(&stage, &cameras)),
        "target has been removed",
    );
    assert_card(&engine.picture(&new_stage, &cameras), FADED, "new handles");
}

#[test]
fn changes_after_simulating_wait_for_the_next_frame() {
    let mut engine = Engine::new(&Host::new());
    let instance = play(&mut engine.motes, &card(), 0.0);
    let stage = engine.add_stage(SCREEN);
    engine.frame(|frame| {
        let motes = &mut frame.simulate().unwrap().motes;
        let effect = motes.instance(instance).unwrap().effect();
        motes.remove_effect(effect).unwrap();
        play(motes, &churned_effect(5), 1.0);
        motes.advance(10.0).unwrap();
        frame.show(&stage, &[camera()]).unwrap();
    });
    assert_card(&stage.read(0, 0), FADED, "removed after simulating");
}
