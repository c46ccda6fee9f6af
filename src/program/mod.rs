//! An effect baked into what the simulators and the graphics pass read.

mod blend;
mod body;
mod lineage;
mod look;
mod motion;
pub(crate) mod random;
pub(crate) mod schedule;
mod shape;
mod sheet;
mod tables;
mod trim;

pub(crate) use blend::BlendState;
pub(crate) use body::Body;
pub(crate) use lineage::{Family, Lineage};
pub(crate) use look::Appearance;
pub(crate) use schedule::{Schedule, TickRange, Ticks, seconds, ticks};
pub(crate) use sheet::Sheet;
pub(crate) use tables::{Catalogue, Tables};

use crate::effect::{Effect, Layers, Space};
use crate::error::{Error, Result};
use crate::layout::{self, Switches};

/// Enough to repay pipelines of an emitter's own, which draw it without keeping its sprites.
const MANY_PARTICLES: f64 = 200_000.0;

/// A valid effect, ready to play. It needs no device.
#[derive(Debug)]
pub(crate) struct Program {
    pub(crate) space: Space,
    /// Only a quota that the schedule can reach.
    pub(crate) quota: Option<u32>,
    pub(crate) emitters: Vec<EmitterProgram>,
    pub(crate) tables: Tables,
}

#[derive(Debug)]
pub(crate) struct EmitterProgram {
    pub(crate) schedule: Schedule,
    /// Only a quota that the schedule can reach.
    pub(crate) quota: Option<u32>,
    pub(crate) layers: Layers,
    pub(crate) lineage: Lineage,
    /// The shapes and affectors that its variant of the simulation has on.
    pub(crate) variant: Switches,
    pub(crate) record: layout::Emitter,
    pub(crate) appearance: Appearance,
}

impl Program {
    pub(crate) fn bake(effect: &Effect) -> Result<Self> {
        Error::unless_valid(effect.validate())?;
        let mut tables = Tables::default();
        let mut emitters: Vec<_> = (effect.emitters.iter())
            .map(|emitter| {
                let schedule = Schedule::of(emitter);
                let (variant, record) =
                    motion::bake(effect, emitter, schedule.lifetime, &mut tables);
                EmitterProgram {
                    quota: reachable(emitter.quota, schedule.most_alive()),
                    schedule,
                    layers: emitter.layers,
                    lineage: Lineage::default(),
                    variant,
                    record,
                    appearance: Appearance::of(effect, emitter),
                }
            })
            .collect();
        lineage::trace(effect, &mut emitters, &mut tables)?;
        for emitter in
            emitters.iter_mut().filter(|emitter| emitter.suits_direct_drawing(effect.quota))
        {
            emitter.variant |= layout::DIRECT | emitter.appearance.needs;
        }
        let peak = emitters
            .iter()
            .filter(|emitter| emitter.is_root())
            .map(EmitterProgram::most_alive)
            .sum();
        Ok(Self { space: effect.space, quota: reachable(effect.quota, peak), emitters, tables })
    }

    /// The CPU always leaves sprites, so it needs no pipelines that draw without them.
    pub(crate) fn for_cpu(mut self) -> Self {
        for emitter in &mut self.emitters {
            emitter.variant = emitter.variant.without(layout::DIRECT);
        }
        self
    }

    /// What a GPU keeps for one instance that does not move.
    pub(crate) fn room_at_rest(&self) -> Room {
        let mut room = Room::default();
        for emitter in self.emitters.iter().filter(|emitter| emitter.is_root()) {
            let Lineage { memory, ref family, .. } = emitter.lineage;
            let schedule = &emitter.schedule;
            let births = schedule.sources.iter().map(|source| schedule.most_births(source, memory));
            let births: f64 = births.filter(|births| births.is_finite()).sum();
            // A dead carrier has left the quota, and holds its slots while its children live.
            let turnover = memory as f64 / schedule.lifetime.mean().max(1.0);
            let quota = self.quota.into_iter().chain(emitter.quota).min();
            let held = quota.map_or(births, |quota| births.min(f64::from(quota) * turnover));
            room.births += (held * f64::from(family.births)) as u64;
            room.states += (held * f64::from(family.states)) as u64;
        }
        room
    }
}

/// Counts of slots.
#[derive(Debug, Default)]
pub(crate) struct Room {
    pub(crate) births: u64,
    pub(crate) states: u64,
}

fn reachable(quota: Option<u32>, peak: f64) -> Option<u32> {
    quota.filter(|&quota| f64::from(quota) < peak)
}

impl EmitterProgram {
    /// Whether the host schedules its births, because nobody carries it.
    pub(crate) fn is_root(&self) -> bool {
        self.lineage.generation == 0
    }

    pub(crate) fn is_stepped(&self) -> bool {
        self.variant.any_of(layout::STEPPED)
    }

    /// Whether its sprites have a heading, a rotation or a frame.
    pub(crate) fn has_detail(&self) -> bool {
        self.variant.any_of(layout::HEADING | layout::ROTATION | layout::FLIPBOOK)
    }

    fn suits_direct_drawing(&self, effect_quota: Option<u32>) -> bool {
        let most_alive = self.most_alive().min(effect_quota.map_or(f64::INFINITY, f64::from));
        self.appearance.additive
            && self.appearance.state == BlendState::MAIN
            && most_alive.is_finite()
            && most_alive >= MANY_PARTICLES
            && self.is_root()
    }

    fn most_alive(&self) -> f64 {
        self.quota.map_or_else(|| self.schedule.most_alive(), f64::from)
    }
}
