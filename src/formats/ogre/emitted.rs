//! Turns emitted emitters into carried ones.
//!
//! An emitter emits copies of at most one other, so each that is not itself emitted heads a chain.

use std::collections::HashSet;

use glam::Vec3;

use super::budget;
use super::emitter::ScriptEmitter;
use crate::effect::limits::{MAX_CARRIED_BIRTHS, MAX_CARRIER_SECONDS, MAX_GENERATIONS};
use crate::effect::{Effect, Emitter, Range};
use crate::formats::diagnostic::Diagnostic;

/// Gives `effect` its emitters. `copies` is the system's `emit_emitter_quota`.
pub(super) fn arrange(
    script: &[ScriptEmitter],
    copies: u32,
    effect: &mut Effect,
    notes: &mut Vec<Diagnostic>,
) {
    let emitted: HashSet<&str> =
        script.iter().filter_map(|read| Some(read.emits.as_ref()?.name.as_str())).collect();
    let pool = copies.checked_div(emitted.len() as u32);
    let heads = script.iter().filter(|read| !emitted.contains(read.emitter.name.as_str()));
    let mut chains: Vec<_> = heads.filter_map(|head| chain(head, script, pool, notes)).collect();
    if let Some(pool) = pool
        && chains.iter().any(|chain| chain.len() > 1)
        && let Some(quota) = effect.quota.take()
    {
        budget::share_out(&mut chains, quota, pool);
    }

    // A carrier needs a name of its own, which none that carries nothing may have either.
    let (plain, carriers) = (chains.iter().flat_map(|chain| chain.last()), &mut HashSet::new());
    carriers.extend(plain.map(|emitter| emitter.name.clone()));
    for chain in &mut chains {
        for link in 1..chain.len() {
            chain[link - 1].name = unique_name(&chain[link - 1].name, carriers);
            chain[link].carried_by = Some(chain[link - 1].name.clone());
        }
    }
    effect.emitters = chains.concat();
}

/// `head`, the emitter that it emits, and so on. `None` if it emits nothing at all.
fn chain(
    head: &ScriptEmitter,
    script: &[ScriptEmitter],
    pool: Option<u32>,
    notes: &mut Vec<Diagnostic>,
) -> Option<Vec<Emitter>> {
    let (mut chain, mut last) = (vec![head.emitter.clone()], head);
    while let Some(wanted) = &last.emits {
        let name = &wanted.name;
        let mut warn =
            |cause: String, remedy: &str| notes.push(wanted.place.warning(cause, remedy));
        let found = script.iter().find(|read| read.emitter.name == *name);
        let Some(child) = found.filter(|_| pool != Some(0)) else {
            let (lack, remedy) = match found {
                None => ("there is no emitter called", "give an emitter that `name`"),
                Some(_) => ("`emit_emitter_quota` leaves no room for", "raise it"),
            };
            warn(format!("{lack} `{name}`, so this emitter emits nothing"), remedy);
            chain.pop();
            break;
        };
        if chain.len() == MAX_GENERATIONS || chain.iter().any(|above| above.name == *name) {
            warn(
                format!("the chain of emitters is cut here, so plain particles stand for `{name}`"),
                &format!("chain at most {MAX_GENERATIONS} emitters, each of them once"),
            );
            break;
        }
        let longest = longest_ride(&child.emitter);
        if let Some(Emitter { lifetime, .. }) = chain.last_mut()
            && lifetime.max > longest
        {
            *lifetime = Range::new(lifetime.min.min(longest), longest);
            warn(
                format!("copies of `{name}` live only {longest} seconds"),
                "shorten `time_to_live`",
            );
        }
        chain.push(copy_of(&child.emitter));
        last = child;
    }
    (!chain.is_empty()).then_some(chain)
}

fn longest_ride(carried: &Emitter) -> f32 {
    let endless = carried.duration.is_none() || carried.looping;
    let rate = if endless { carried.births_per_second() } else { 0.0 };
    (MAX_CARRIED_BIRTHS as f32 / rate).floor().clamp(1.0, MAX_CARRIER_SECONDS)
}

/// A copy is wherever its particle is. One that repeats starts switched off, like a lit fuse.
fn copy_of(emitter: &Emitter) -> Emitter {
    Emitter { position: Vec3::ZERO, delay: emitter.loop_delay, ..emitter.clone() }
}

fn unique_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let stem = if wanted.is_empty() { "carrier" } else { wanted };
    let (mut name, mut copy) = (stem.to_owned(), 1);
    while !taken.insert(name.clone()) {
        copy += 1;
        name = format!("{stem} {copy}");
    }
    name
}
