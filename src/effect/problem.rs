//! What is wrong with an effect, and where.

use std::borrow::Cow;
use std::fmt;

/// One reason why an effect cannot play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{path}` {cause}; {remedy}")]
pub struct Problem {
    /// The value at fault.
    pub path: KeyPath,
    /// What is wrong, worded to follow the value's name.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

/// The way to a value, in the keys of the TOML format: `emitter[0].look.soft`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeyPath(pub Vec<Step>);

/// One step of a [`KeyPath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Into a table.
    Key(Cow<'static, str>),
    /// Into a list, counting from 0.
    Index(usize),
}

impl KeyPath {
    /// This path, one step longer.
    pub fn join(&self, step: impl Into<Step>) -> Self {
        Self(self.0.iter().cloned().chain([step.into()]).collect())
    }
}

impl From<&'static str> for Step {
    fn from(key: &'static str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (depth, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => write!(f, "{key}")?,
                Step::Key(key) => write!(f, ".{key}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}
