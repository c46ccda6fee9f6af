//! Folds the affectors that change a particle's velocity.

use std::f32::consts::LN_2;

use glam::Vec3;

use super::settings::Settings;
use super::timing::Step;
use crate::effect::{Affectors, Approach, RandomVelocity};

#[derive(Default)]
pub(super) struct Motion {
    force: Vec3,
    /// How many forces halve the velocity at each step.
    halvings: i32,
    /// What those add to it between them.
    averaged: Vec3,
    random: Option<RandomVelocity>,
}

impl Motion {
    pub(super) fn linear_force(&mut self, settings: &mut Settings) {
        let force = settings.vector("force_vector", Vec3::new(0.0, -100.0, 0.0));
        let application = settings.get("force_application");
        if application.and_then(|it| it.choice(&[("add", false), ("average", true)])) == Some(true)
        {
            self.halvings += 1;
            self.averaged = self.averaged.midpoint(force);
        } else {
            self.force += force;
        }
    }

    pub(super) fn direction_randomiser(&mut self, settings: &mut Settings) {
        let new = RandomVelocity {
            strength: settings.number("randomness", 1.0).abs(),
            share: settings.number("scope", 1.0).clamp(0.0, 1.0),
            keep_speed: settings.flag("keep_velocity", false),
            skip_resting: true,
        };
        let variance = |random: RandomVelocity| random.strength.powi(2) * random.share;
        self.random = match self.random {
            _ if variance(new) == 0.0 => self.random,
            None => Some(new),
            Some(old) => Some(RandomVelocity {
                strength: (variance(old) + variance(new)).sqrt(),
                share: 1.0,
                keep_speed: old.keep_speed && new.keep_speed,
                ..new
            }),
        };
    }

    pub(super) fn affectors(&self, step: Step) -> Affectors {
        Affectors {
            force: (self.force != Vec3::ZERO).then_some(self.force),
            approach: (self.halvings > 0).then(|| Approach {
                velocity: self.averaged / (1.0 - 0.5_f32.powi(self.halvings)),
                rate: self.halvings as f32 * LN_2 * step.per_second,
            }),
            // OGRE's spread grows with the root of its step, and ours is that of the usual one.
            random_velocity: self.random.map(|random| RandomVelocity {
                strength: random.strength * (Step::USUAL.per_second / step.per_second).sqrt(),
                ..random
            }),
            ..Affectors::default()
        }
    }
}
