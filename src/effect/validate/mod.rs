//! Finds everything that would stop an effect from playing as written.

mod affectors;
mod check;
mod emitter;
mod look;

use super::limits::{MAX_EMITTERS, MAX_PARTICLES};
use super::{Billboard, Effect, Emitter, Problem};
use check::{Check, NOT_NEGATIVE};

impl Effect {
    /// Every problem of the effect. One that has none can be baked and played.
    pub fn validate(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        let check = &mut Check::new(&mut problems);
        check.at("size").numbers(self.size.as_ref(), NOT_NEGATIVE);
        if self.quota == Some(0) {
            check
                .at("quota")
                .fail("is 0, so nothing is born", "raise it, or leave it out for no limit");
        }
        common_axes(check, self);

        let check = &mut check.at("emitter");
        check.length(self.emitters.len(), MAX_EMITTERS);
        let mut peak = 0.0;
        for (index, emitter) in self.emitters.iter().enumerate() {
            let check = &mut check.at(index);
            if emitter::timing(check, emitter) {
                let before = peak;
                peak += peak_particles(emitter);
                room(check, self, before, peak);
            }
            emitter::birth(check, emitter, self);
            affectors::affectors(&mut check.at("affectors"), &emitter.affectors);
            look::look(&mut check.at("look"), &emitter.look);
        }
        problems
    }
}

fn common_axes(check: &mut Check, effect: &Effect) {
    let (direction, up) = (effect.common_direction, effect.common_up);
    let usable =
        check.at("common_direction").direction(direction) & check.at("common_up").direction(up);
    let crosses = |emitter: &Emitter| emitter.look.billboard == Billboard::PerpendicularCommon;
    if usable
        && effect.emitters.iter().any(crosses)
        && direction.normalize().cross(up.normalize()).length() < 1e-4
    {
        check.at("common_direction").fail(
            "is parallel to `common_up`, so perpendicular billboards have no top",
            "point `common_up` across it",
        );
    }
}

/// Blames the emitter that takes the effect's peak from `before` to over the limit.
fn room(check: &mut Check, effect: &Effect, before: f64, peak: f64) {
    let limit = MAX_PARTICLES as f64;
    let quota = effect.quota.map_or(f64::INFINITY, f64::from);
    if before <= limit && peak.min(quota) > limit {
        check.fail(
            format!("brings the effect to {peak:.0} particles at once"),
            format!("lower its rate or lifetime, or set a `quota`, to stay within {MAX_PARTICLES}"),
        );
    }
}

/// The most particles that an emitter at rest can have alive.
fn peak_particles(emitter: &Emitter) -> f64 {
    let life = f64::from(emitter.lifetime.max);
    let (on_time, loops) = match emitter.duration {
        None => (life, 1.0),
        Some(on) if emitter.looping => {
            (life, (life / f64::from(on.min + emitter.loop_delay.min)).ceil())
        }
        Some(on) => (life.min(f64::from(on.max)), 1.0),
    };
    let in_bursts: f64 = emitter.bursts.iter().map(|burst| f64::from(burst.count)).sum();
    f64::from(emitter.births_per_second()) * on_time + in_bursts * loops
}
