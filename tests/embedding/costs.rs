//! What a frame records, and what it never has to wait for.

use motes::glam::DVec3;
use motes::{Placement, Raster};

use crate::host::loader::{self, LOADER};
use crate::host::{Engine, Host, StageDesc, WALLED};
use crate::scene::{FADED, assert_card, camera, card, effect, spray};

#[test]
fn dispatches_and_draws_do_not_grow_with_instances_or_effects() {
    let host = Host::new();
    for raster in [Raster::Quads, Raster::Compute] {
        let mut engine = Engine::on(&host, loader::desc(&host)).unwrap();
        let stage = engine.add_stage(StageDesc { raster, ..WALLED });
        let launches = [(1, 1), (21, 100)].map(|(effects, instances_of_each)| {
            for rate in (2..).take(effects) {
                let effect = engine.motes.add_effect(&spray(rate % 4 + 2)).unwrap();
                for seed in 0..instances_of_each {
                    let at = Placement::at(DVec3::X * f64::from(seed) / 100.0);
                    engine.motes.spawn(effect, at, seed).unwrap();
                }
            }
            engine.motes.advance(1.0).unwrap();
            LOADER.with_borrow_mut(|loader| loader.launches = 0);
            engine.frame(|frame| frame.simulate()?.show(&stage, &[camera()])).unwrap();
            LOADER.with_borrow(|loader| loader.launches)
        });
        assert!(launches[0] > 0 && launches[0] == launches[1], "{raster:?}: {launches:?}");
    }
}

#[test]
fn a_burst_shows_in_its_first_frame_and_builds_no_pipeline() {
    let mut engine = Engine::new(&Host::new());
    let stages = [Raster::Quads, Raster::Compute]
        .map(|raster| engine.add_stage(StageDesc { raster, ..WALLED }));
    // Loading one effect must not leave another without its pipelines.
    let card = engine.motes.add_effect(&card()).unwrap();
    engine.motes.add_effect(&effect("[[emitter]]\nlook.blend = 'additive'")).unwrap();
    let loaded = engine.motes.stats().pipelines;
    for stage in &stages {
        let instance = engine.motes.spawn(card, Placement::default(), 0).unwrap();
        assert_card(&engine.picture(stage, &[camera()]), FADED, stage.desc.raster);
        engine.motes.remove(instance).unwrap();
    }
    assert_eq!(engine.motes.stats().pipelines, loaded);
}
