//! Applies inheritance and variables, so that a block stands alone.

use std::collections::{HashMap, VecDeque};

use super::scope::{Scope, Variables, variables_of};
use super::script::Block;
use crate::formats::diagnostic::{Diagnostic, Place};

/// Nesting and ancestors together, or variables within variables.
const MAX_DEPTH: usize = 64;
/// What one file may expand to. A few lines that double each other could otherwise fill memory.
const MAX_BYTES: usize = 128 << 20;
/// Roughly what a word costs besides its text.
const WORD_BYTES: usize = 64;

/// Expands blocks, within one allowance for them all.
#[derive(Default)]
pub(super) struct Expander {
    spent: usize,
}

impl Expander {
    /// The `faults` of the result include what expanding found.
    pub(super) fn expand(&mut self, block: &Block, scope: &Scope) -> Result<Block, Diagnostic> {
        let mut expanded = self.inherit(block, scope, 0)?;
        let mut faults = block.faults.clone();
        self.substitute(
            &mut expanded,
            &Environment { variables: &scope.variables, outer: None },
            &mut faults,
        )?;
        Ok(Block { faults, ..expanded })
    }

    fn spend<'a>(
        &mut self,
        words: impl IntoIterator<Item = &'a String>,
        depth: usize,
        place: &Place,
    ) -> Result<(), Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(
                place.error("this refers to itself, or through too many others", "break the chain")
            );
        }
        self.spent += words.into_iter().map(|word| WORD_BYTES + word.len()).sum::<usize>();
        if self.spent > MAX_BYTES {
            let cause =
                format!("parents and variables expand the script to over {} MiB", MAX_BYTES >> 20);
            return Err(place.error(cause, "repeat them less, or split the file"));
        }
        Ok(())
    }

    fn inherit(&mut self, block: &Block, scope: &Scope, depth: usize) -> Result<Block, Diagnostic> {
        let words = block.attributes.iter().flat_map(|line| line.values.iter().chain([&line.name]));
        self.spend(words.chain([&block.class, &block.name]), depth, &block.place)?;
        let inner = block.blocks.iter().map(|inner| self.inherit(inner, scope, depth + 1));
        let mut merged = Block {
            class: block.class.clone(),
            name: block.name.clone(),
            attributes: block.attributes.clone(),
            blocks: inner.collect::<Result<_, _>>()?,
            ..Block::empty(block.place.clone())
        };
        for name in &block.parents {
            let parent = scope.find(name).ok_or_else(|| {
                block.place.error(
                    format!("cannot find the parent `{name}`"),
                    "define it in this file, or import it",
                )
            })?;
            // Each parent's lines go in front of all that is there so far, which moves it.
            self.spent += WORD_BYTES * (merged.attributes.len() + merged.blocks.len());
            overlay(self.inherit(parent, scope, depth + 1)?, &mut merged);
        }
        Ok(merged)
    }

    fn substitute(
        &mut self,
        block: &mut Block,
        outer: &Environment,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let variables = variables_of(block);
        let environment = Environment { variables: &variables, outer: Some(outer) };
        for mut line in std::mem::take(&mut block.attributes) {
            if line.name == "set" {
                continue;
            }
            line.values = self.words(&line.values, &environment, 0, &line.place)?;
            match line.values.iter().find(|word| word.starts_with('$')) {
                None => block.attributes.push(line),
                Some(unset) => faults.push(line.place.warning(
                    format!("`{unset}` has no value, so this line is skipped"),
                    format!("add `set {unset} VALUE`"),
                )),
            }
        }
        block.blocks.iter_mut().try_for_each(|inner| self.substitute(inner, &environment, faults))
    }

    fn words(
        &mut self,
        words: &[String],
        environment: &Environment,
        depth: usize,
        place: &Place,
    ) -> Result<Vec<String>, Diagnostic> {
        self.spend(words, depth, place)?;
        let mut expanded = Vec::new();
        for word in words {
            match environment.get(word) {
                Some(value) => expanded.extend(self.words(value, environment, depth + 1, place)?),
                None => expanded.push(word.clone()),
            }
        }
        Ok(expanded)
    }
}

/// The variables of a block, and of those around it.
struct Environment<'a> {
    variables: &'a Variables,
    outer: Option<&'a Environment<'a>>,
}

impl Environment<'_> {
    fn get(&self, word: &str) -> Option<&Vec<String>> {
        self.variables.get(word).or_else(|| self.outer?.get(word))
    }
}

/// Puts `parent` underneath `child`. Inner blocks pair up by class and name, in order; a child's
/// block with no name takes the next of its class that is left.
fn overlay(parent: Block, child: &mut Block) {
    child.attributes.splice(..0, parent.attributes);

    let mut own: Vec<_> = std::mem::take(&mut child.blocks).into_iter().map(Some).collect();
    let mut waiting = HashMap::<_, VecDeque<usize>>::new();
    for (index, block) in own.iter().flatten().enumerate() {
        // The word after `emitter` or `affector` is a type, and plays no part.
        let name = if block.is_emitter_or_affector() { "" } else { &block.name };
        waiting.entry((block.class.clone(), name.to_owned())).or_default().push_back(index);
    }
    for inherited in parent.blocks {
        let mut next =
            |name: &str| waiting.get_mut(&(inherited.class.clone(), name.to_owned()))?.pop_front();
        let partner =
            next(&inherited.name).or_else(|| next("")).and_then(|index| own[index].take());
        child.blocks.push(match partner {
            None => inherited,
            Some(mut block) => {
                if block.name.is_empty() {
                    block.name.clone_from(&inherited.name);
                }
                overlay(inherited, &mut block);
                block
            }
        });
    }
    child.blocks.extend(own.into_iter().flatten());
}
