//! An effect baked into what the simulation and the graphics pass read.

mod blend;
mod look;
mod motion;
pub(crate) mod random;
mod schedule;
mod shape;
mod sheet;

pub(crate) use blend::BlendState;
pub(crate) use look::Appearance;
pub(crate) use schedule::{Schedule, Source, TickRange, Ticks, seconds, ticks};
pub(crate) use sheet::Sheet;

use crate::effect::{Effect, Space};
use crate::error::{Error, Result};
use crate::layout::{self, Switches};

/// A valid effect, ready to play. It needs no device.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) space: Space,
    /// Only a quota that the schedule can reach.
    pub(crate) quota: Option<u32>,
    pub(crate) emitters: Vec<EmitterProgram>,
    /// The curves and gradients of all its emitters.
    pub(crate) keys: Vec<layout::Key>,
}

#[derive(Debug)]
pub(crate) struct EmitterProgram {
    pub(crate) schedule: Schedule,
    pub(crate) inherit_velocity: f32,
    /// The shapes and affectors that its variant of the simulation has on.
    pub(crate) variant: Switches,
    pub(crate) record: layout::Emitter,
    pub(crate) appearance: Appearance,
}

impl Program {
    pub(crate) fn bake(effect: &Effect) -> Result<Self> {
        let problems = effect.validate();
        if !problems.is_empty() {
            return Err(Error::InvalidEffect(problems));
        }
        let mut keys = Vec::new();
        let emitters: Vec<_> = (effect.emitters.iter())
            .map(|emitter| {
                let schedule = Schedule::of(emitter);
                let (variant, record) = motion::bake(effect, emitter, schedule.lifetime, &mut keys);
                EmitterProgram {
                    schedule,
                    inherit_velocity: emitter.inherit_velocity,
                    variant,
                    record,
                    appearance: Appearance::of(effect, emitter),
                }
            })
            .collect();
        let peak: f64 = emitters.iter().map(|emitter| emitter.schedule.most_alive()).sum();
        Ok(Self {
            space: effect.space,
            quota: effect.quota.filter(|&quota| f64::from(quota) < peak),
            emitters,
            keys,
        })
    }
}

impl EmitterProgram {
    /// Whether its sprites have a heading, a rotation or a frame.
    pub(crate) fn has_detail(&self) -> bool {
        self.variant.any_of(layout::HEADING | layout::ROTATION | layout::FLIPBOOK)
    }
}
