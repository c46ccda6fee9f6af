//! Other people's effects, which are not in the repository.

use std::fs;
use std::path::{Path, PathBuf};

use motes::formats::{self, LoadOptions};
use motes::{CpuMotes, Effect, Placement};

use crate::{Args, Result};

/// Seconds at which an effect is sized up: early for bursts, and late for slow emitters.
const MOMENTS: [f64; 3] = [0.1, 0.5, 3.0];

/// Effects that differ in more than their names, taken evenly from all that load.
pub(crate) fn effects(args: &Args) -> Result<Vec<Effect>> {
    let mut files = Vec::new();
    for folder in &args.corpus {
        find(folder, &mut files).map_err(|error| format!("{}: {error}", folder.display()))?;
    }
    files.sort();
    let mut distinct: Vec<Effect> = Vec::new();
    for effect in files.iter().flat_map(|file| formats::load(file, &LoadOptions::default()).effects)
    {
        let same = |other: &Effect| other.size == effect.size && other.emitters == effect.emitters;
        if !effect.emitters.is_empty() && !distinct.iter().any(same) {
            distinct.push(effect);
        }
    }
    let (wanted, found) = (args.pick(200, 6), distinct.len());
    if found < wanted {
        return Err(format!("it needs {wanted} effects, and `--corpus` has {found}").into());
    }
    Ok((0..wanted).map(|index| distinct[index * found / wanted].clone()).collect())
}

fn find(folder: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find(&path, files)?;
        } else if path.extension().is_some_and(|kind| kind == "particle" || kind == "plist") {
            files.push(path);
        }
    }
    Ok(())
}

/// How far from its origin nine in ten of an effect's sprites stay. Each project has its own unit of
/// length, and `Instance::bounds` is too cautious to scale by.
pub(crate) fn reach(effect: &Effect) -> Result<f64> {
    let mut motes = CpuMotes::new();
    let effect = motes.add_effect(effect)?;
    let instance = motes.spawn(effect, Placement::default(), 0)?;
    let mut reaches = Vec::new();
    for moment in MOMENTS {
        motes.instance(instance)?.seek(moment)?;
        reaches.extend(motes.census(1024)?.particles.iter().map(|particle| {
            particle.position.length() + f64::from(particle.size.abs().max_element()) / 2.0
        }));
    }
    reaches.retain(|reach| reach.is_normal());
    reaches.sort_by(f64::total_cmp);
    // One that has shown nothing yet is taken to be large, so that it cannot come to fill the view.
    Ok(reaches.get(reaches.len() * 9 / 10).copied().unwrap_or(100.0))
}
