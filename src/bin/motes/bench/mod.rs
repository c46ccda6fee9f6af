//! `motes bench`: times one scene, and prints a line of JSON.

mod rig;
mod scene;
mod stopwatch;

use std::io::{self, Write};
use std::path::PathBuf;
use std::rc::Rc;

use motes::standalone::{DrawOptions, Gpu};

use crate::Result;
use crate::device::Device;
use rig::{Rig, Times};
use scene::Scene;

/// The sprites of more would outgrow the 4 GiB that the largest binding holds.
const MOST_INSTANCES: u32 = 500_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    scene: Scene,
    /// How many particles, or for a crowd how many instances
    #[arg(value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// How many frames to time
    #[arg(long, value_name = "N", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// How many frames to simulate first; the scenes are steady after 240
    #[arg(long, value_name = "N", default_value_t = 300)]
    warmup: u32,
    /// Moves every instance on every frame
    #[arg(long)]
    moving: bool,
    /// Saves the last frame
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

/// Times are medians, in milliseconds.
#[derive(serde::Serialize)]
struct Report {
    scene: Scene,
    count: u32,
    moving: bool,
    alive: u64,
    gpu_ms: f64,
    gpu_sim_ms: f64,
    gpu_prepare_ms: f64,
    gpu_draw_ms: f64,
    cpu_ms: f64,
    gpu_bytes: u64,
    frames: u32,
    /// How many of them the compute rasteriser drew.
    compute_frames: usize,
    device: String,
}

pub(crate) fn run(args: &Args, device: &Device) -> Result<()> {
    let report = device.with_gpu(None, |gpu| measure(gpu, args, device.draw_options()))?;
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&report)?)?)
}

fn measure(gpu: &Rc<Gpu>, args: &Args, options: DrawOptions) -> Result<Report> {
    let Args { scene, count, frames, moving, .. } = *args;
    if scene == Scene::Crowd && count > MOST_INSTANCES {
        let cause = format!("a crowd has at most {MOST_INSTANCES} instances; lower N\n");
        return Err(clap::Error::raw(clap::error::ErrorKind::ValueValidation, cause).into());
    }
    let mut rig = Rig::new(gpu, &scene.effect(count)?, &scene.positions(count), moving, options)?;
    rig.warm_up(args.warmup)?;
    let times = (0..frames).map(|_| Ok(rig.timed_frame()?)).collect::<Result<Vec<_>>>()?;
    let gpu_bytes = rig.motes.stats().gpu_bytes;
    if let Some(path) = &args.png {
        rig.picture()?.to_image().save(path)?;
    }
    let median = |of: fn(&Times) -> f64| {
        let mut values: Vec<_> = times.iter().map(of).collect();
        values.sort_by(f64::total_cmp);
        (values[values.len() / 2] * 1e4).round() / 1e4
    };
    Ok(Report {
        scene,
        count,
        moving,
        alive: rig.count()?,
        gpu_ms: median(|times| times.simulate + times.prepare + times.draw),
        gpu_sim_ms: median(|times| times.simulate),
        gpu_prepare_ms: median(|times| times.prepare),
        gpu_draw_ms: median(|times| times.draw),
        cpu_ms: median(|times| times.cpu),
        gpu_bytes,
        frames,
        compute_frames: times.iter().filter(|times| times.uses_compute).count(),
        device: gpu.name().into(),
    })
}
