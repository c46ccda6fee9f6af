//! Looks up a block's attributes, and notices those that nobody asks for.

use glam::Vec3;

use super::script::{Attribute, Block};
use super::value::Value;
use crate::effect::Range;
use crate::formats::diagnostic::{Diagnostic, Place};
use crate::formats::spelling;

pub(super) struct Settings<'a> {
    block: &'a Block,
    asked: Vec<String>,
    pub(super) notes: &'a mut Vec<Diagnostic>,
}

impl<'a> Settings<'a> {
    pub(super) fn new(block: &'a Block, notes: &'a mut Vec<Diagnostic>) -> Self {
        Self { block, asked: Vec::new(), notes }
    }

    /// The last line that sets any of `names`, since later lines win.
    pub(super) fn last_of(&mut self, names: &[&str]) -> Option<Value<'_>> {
        self.ignore(names);
        let line = &self.block.attributes[self.position(names)?];
        Some(Value::new(line, self.notes))
    }

    pub(super) fn get(&mut self, name: &str) -> Option<Value<'_>> {
        self.last_of(&[name])
    }

    /// For an attribute that a later `reset` line puts back to its default.
    pub(super) fn get_after(&mut self, reset: &str, name: &str) -> Option<Value<'_>> {
        let is_undone = self.position(&[name]) < self.position(&[reset]);
        let mut value = self.get(name)?;
        if is_undone {
            value.warn(
                &format!("is undone by the `{reset}` after it"),
                format!("move it below `{reset}`"),
            );
            return None;
        }
        Some(value)
    }

    fn position(&self, names: &[&str]) -> Option<usize> {
        let sets =
            |line: &Attribute| names.contains(&line.name.as_str()) && !line.values.is_empty();
        self.block.attributes.iter().rposition(sets)
    }

    pub(super) fn number(&mut self, name: &str, default: f32) -> f32 {
        self.get(name).map_or(default, Value::number)
    }

    pub(super) fn vector(&mut self, name: &str, default: Vec3) -> Vec3 {
        self.get(name).map_or(default, Value::vector)
    }

    pub(super) fn flag(&mut self, name: &str, default: bool) -> bool {
        self.get(name).map_or(default, Value::flag)
    }

    /// `name` sets both ends, and `name_min` and `name_max` one each. They may be out of order.
    pub(super) fn ends(&mut self, name: &str, default: f32) -> Range {
        let mut end = |suffix| {
            self.last_of(&[name, &format!("{name}_{suffix}")]).map_or(default, Value::number)
        };
        Range::new(end("min"), end("max"))
    }

    pub(super) fn place(&self) -> &Place {
        &self.block.place
    }

    /// Warns about the block as a whole.
    pub(super) fn warn(&mut self, cause: &str, remedy: &str) {
        self.notes.push(self.block.place.warning(cause, remedy));
    }

    /// Accepts attributes that make no difference here.
    pub(super) fn ignore(&mut self, names: &[&str]) {
        for name in names {
            if !self.asked.iter().any(|asked| asked == name) {
                self.asked.push((*name).to_owned());
            }
        }
    }

    /// Warns of every line that had no effect.
    pub(super) fn finish(self) {
        let known: Vec<&str> = self.asked.iter().map(String::as_str).collect();
        let owner = if self.block.is_emitter_or_affector() {
            format!("a {} {}", self.block.name, self.block.class)
        } else {
            "a particle system".to_owned()
        };
        for Attribute { name, values, place } in &self.block.attributes {
            if !known.contains(&name.as_str()) {
                let remedy = match spelling::nearest(name, &known) {
                    Some(_) => spelling::suggest(name, &known),
                    None => "remove it".to_owned(),
                };
                self.notes.push(
                    place.warning(
                        format!("{owner} has no `{name}`, so this line is skipped"),
                        remedy,
                    ),
                );
            } else if values.is_empty() {
                self.notes.push(
                    place
                        .warning(format!("`{name}` has no value, so it is skipped"), "give it one"),
                );
            }
        }
    }
}

/// OGRE draws between two ends whichever is the higher.
pub(super) fn ordered(Range { min, max }: Range) -> Range {
    Range::between(min, max)
}
