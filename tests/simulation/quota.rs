use crate::stage::{assert_near, assert_same, effect, on_stage};

#[test]
fn a_full_quota_drops_births_and_never_evicts() {
    on_stage(|stage| {
        stage.start(&effect("quota = 5; [[emitter]]; rate = 10; lifetime = 1"));
        let mut ids_after = |seconds| {
            stage.play(seconds, 20.0).particles().iter().map(|p| p.id).collect::<Vec<_>>()
        };
        assert_eq!(ids_after(1.0), [0, 1, 2, 3, 4]);
        assert_eq!(ids_after(0.25), [2, 3, 4, 10, 11]);
    });
}

#[test]
fn a_quota_holds_across_emitters_on_every_frame_and_starves_none() {
    let one = "[[emitter]]; rate = 300; lifetime = [0.2, 0.6]; bursts = [{ count = 90 }];";
    on_stage(|stage| {
        stage.start(&effect(&format!("quota = 60; {one}{one}")));
        let mut first_emitters = 0;
        for _ in 0..100 {
            let particles = stage.step(0.037).particles();
            assert!((55..=60).contains(&particles.len()), "{}", particles.len());
            first_emitters += particles.iter().filter(|particle| particle.emitter == 0).count();
        }
        assert_near(first_emitters as f64 / 6000.0, 0.5, 0.1);
    });
}

#[test]
fn the_particles_under_a_quota_are_among_those_without_one() {
    let keys = "[[emitter]]; rate = 200; lifetime = [0.5, 1.5]; angle = 40";
    on_stage(|stage| {
        let limited = stage.sample(&effect(&format!("quota = 70; {keys}")), 3.0);
        let mut all = stage.sample(&effect(keys), 3.0);
        all.retain(|particle| limited.iter().any(|kept| kept.id == particle.id));
        assert_same(&limited, &all, 1e-5);
    });
}

#[test]
fn a_seek_of_a_month_under_a_quota_ends_and_fills_it() {
    on_stage(|stage| {
        let effect = effect("quota = 100; [[emitter]]; rate = 1e6; lifetime = [0.5, 1.5]");
        assert_eq!(stage.sample(&effect, 30.0 * 86_400.0).len(), 100);
    });
}
