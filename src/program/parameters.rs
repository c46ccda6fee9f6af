//! An effect's parameters, numbered.

use glam::Vec4;

use crate::effect::limits::{MAX_FACTOR, MAX_MAGNITUDE};
use crate::effect::{ColourSpace, Effect, Emitter, Value};
use crate::error::{Error, Result, require};

#[derive(Debug)]
pub(crate) struct Parameters {
    /// Each one's name and neutral value, in order of first use.
    all: Vec<(String, Value)>,
    colour_space: ColourSpace,
}

/// The number of the parameter that each of an emitter's properties follows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steering {
    pub(crate) rate: Option<usize>,
    pub(crate) speed: Option<usize>,
    pub(crate) size: Option<usize>,
    pub(crate) colour: Option<usize>,
    pub(crate) force: Option<usize>,
}

impl Parameters {
    pub(super) fn of(effect: &Effect) -> Self {
        let mut parameters = Self { all: Vec::new(), colour_space: effect.colour_space };
        for binding in effect.emitters.iter().flat_map(|emitter| emitter.parameters.bindings()) {
            if let Some(name) = binding.name.filter(|name| parameters.find(name).is_none()) {
                parameters.all.push((name.into(), binding.neutral));
            }
        }
        parameters
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|(other, _)| other == name)
    }

    pub(super) fn steering(&self, emitter: &Emitter) -> Steering {
        let [rate, speed, size, colour, force] =
            emitter.parameters.bindings().map(|binding| self.find(binding.name?));
        Steering { rate, speed, size, colour, force }
    }

    pub(crate) fn neutral(&self) -> impl Iterator<Item = Vec4> {
        self.all.iter().map(|&(_, neutral)| self.numbers(neutral))
    }

    /// Which parameter `name` is, and `value` as it is kept, if that suits it.
    pub(crate) fn resolve(&self, name: &str, value: Value) -> Result<(usize, Vec4)> {
        let names = self.all.iter().map(|(name, _)| name.as_str());
        let index = self.find(name).ok_or_else(|| Error::unknown("parameter", name, names))?;
        let (numbers, kind) = (self.numbers(value), self.all[index].1);
        let (bounds, rule) = match kind {
            Value::Number(_) => (0.0..=MAX_FACTOR, "this parameter takes a number from 0 to 1000"),
            Value::Colour(_) => {
                (0.0..=MAX_MAGNITUDE, "this parameter takes a colour, with channels from 0 to 1e9")
            }
            Value::Vector(_) => (
                -MAX_MAGNITUDE..=MAX_MAGNITUDE,
                "this parameter takes a vector, with parts from -1e9 to 1e9",
            ),
        };
        let is_within = numbers.to_array().iter().all(|number| bounds.contains(number));
        require(value.kind() == kind.kind() && is_within, rule)?;
        Ok((index, numbers))
    }

    fn numbers(&self, value: Value) -> Vec4 {
        match value {
            Value::Number(number) => Vec4::splat(number),
            Value::Colour(colour) => colour.numbers(self.colour_space),
            Value::Vector(vector) => vector.extend(0.0),
        }
    }
}
