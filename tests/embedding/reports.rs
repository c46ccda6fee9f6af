//! Counts and times, which arrive late.

use motes::{EffectDesc, Placement, Reporting, Simulator};

use crate::host::{Engine, Host, OPEN, SCREEN, StageDesc, Submission, Walls};
use crate::scene::{camera, card, orbit, play, sparks, spray};

#[test]
fn each_frame_s_count_is_its_census_and_costs_no_pipeline_or_memory() {
    let host = Host::new();
    let mut engine = Engine::paced(&host, host.desc(), 3, Submission::Async).unwrap();
    let stage = engine.add_stage(StageDesc { raster: motes::Raster::Quads, ..OPEN });
    // One at rest, one that moves, one on the CPU, and one that leaves no sprites unless it is drawn.
    let instances = [
        (spray(300), Simulator::Gpu),
        (spray(500), Simulator::Gpu),
        (spray(700), Simulator::Cpu),
        (sparks("rate = 900"), Simulator::Gpu),
    ]
    .map(|(effect, simulator)| {
        let desc = EffectDesc { census: true, ..EffectDesc::on(&effect, simulator) };
        let effect = engine.motes.add_effect(desc).unwrap();
        engine.motes.spawn(effect, Placement::default(), 0).unwrap()
    });
    let pipelines = engine.motes.stats().pipelines;
    engine.motes.set_reporting(Reporting { alive: true, times: false });

    let mut censuses = Vec::new();
    for number in 0..12_u64 {
        orbit(&mut engine.motes, instances[1], number as f64);
        engine.motes.advance(0.15).unwrap();
        censuses.push(engine.frame(|frame| {
            frame.simulate().unwrap();
            if number % 3 == 0 {
                frame.show(&stage, &[camera()]).unwrap();
            }
            frame.request_census(0).unwrap()
        }));
        let report = engine.motes.report().cloned();
        assert_eq!(report.as_ref().map(|report| report.frame), number.checked_sub(3));
        if let Some(report) = report {
            let census = engine.motes.take_census(censuses[report.frame as usize]).unwrap();
            assert_eq!(report.alive, Some(census.unwrap().alive));
            assert!(report.alive > Some(300) && report.simulate_ms.is_none());
        }
    }
    assert_eq!(engine.motes.stats().pipelines, pipelines);

    let mut allocations = |reporting| {
        engine.motes.set_reporting(reporting);
        (0..4).for_each(|_| engine.frame(|frame| frame.simulate().map(drop)).unwrap());
        (engine.motes.stats().allocations, engine.motes.report().is_some())
    };
    let (settled, _) = allocations(Reporting::default());
    assert_eq!(allocations(Reporting { alive: true, times: true }), (settled, true));
    assert_eq!(allocations(Reporting::default()), (settled, false));
}

#[test]
fn every_call_is_timed_by_its_view_even_in_a_multiview_pass() {
    let mut engine = Engine::new(&Host::new());
    play(&mut engine.motes, &card(), 0.0);
    let [single, stereo] =
        [0, 0b11].map(|view_mask| engine.add_stage(StageDesc { view_mask, ..SCREEN }));
    engine.motes.set_reporting(Reporting { times: true, alive: false });
    let (cameras, walls) = ([camera()], [Walls::seen_by(&camera())]);
    let mut report_with = |draws: usize| {
        engine.frame(|frame| {
            let views = [(); 2].map(|()| single.view(&cameras));
            frame.simulate().unwrap().prepare(&views[0]).unwrap();
            let drawn = (frame.prepare(&views[1]).unwrap(), single.viewport());
            single.draw(frame, &walls, &vec![drawn; draws]).unwrap();
            frame.show(&stereo, &[camera(); 2]).unwrap();
        });
        engine.finish_all();
        engine.motes.report().unwrap().clone()
    };
    // Too many for the timestamps, which spoils only that frame's times.
    let crowded = report_with(520);
    assert!(crowded.simulate_ms.is_none() && crowded.views.is_empty(), "{crowded:?}");

    let report = report_with(2);
    assert!(report.simulate_ms > Some(0.0) && report.alive.is_none(), "{report:?}");
    assert!(report.views.iter().all(|view| view.prepare_ms > 0.0), "{report:?}");
    let drawn = Vec::from_iter(report.views.iter().map(|view| view.draw_ms > 0.0));
    assert_eq!(drawn, [false, true, true], "{report:?}");
}
