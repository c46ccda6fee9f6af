//! Times the same frames through Rust, and through the shared library from `crowd.c`.

#[path = "../tests/c/host.rs"]
mod host;
#[path = "../tests/c/tools.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod tools;

use std::ffi::CStr;
use std::hint::black_box;
use std::time::Duration;

use host::{Game, Host, InC};
use motes::ash::vk;
use motes::glam::{DVec3, UVec2};
use motes::standalone::{Backdrop, CanvasDesc, CanvasFormat, Gpu, GpuOptions};
use motes::{DeviceDesc, Effect, Enabled, InstanceId, Motes, Placement, PreparedView, Raster};
use motes::{TargetDesc, TargetId};

const EFFECT: &CStr = c"version = 1
    [[emitter]]
    rate = 16
    lifetime = 0.125
    size = 1
    look.blend = 'additive'";
const WARM_UP: u64 = 10;

struct InRust<'a> {
    host: &'a Host,
    motes: Motes,
    target: TargetId,
    crowd: Vec<InstanceId>,
    view: Option<PreparedView>,
}

fn position(index: u32, frame: u64) -> DVec3 {
    let x = f64::from(index % 100) - 50.0 + frame as f64 / 256.0;
    DVec3::new(x, f64::from(index / 100) - 50.0, 0.0)
}

impl<'a> InRust<'a> {
    fn start(host: &'a Host, count: u32) -> motes::Result<Self> {
        let device = DeviceDesc { enabled: Enabled::default(), ..host.gpu.desc() };
        let target = TargetDesc { raster: Raster::Quads, ..host.canvas.target() };
        // SAFETY: the host outlives it, and waits for each frame.
        let mut motes = unsafe { Motes::new(device) }?;
        // SAFETY: the canvas describes its own pass.
        let target = unsafe { motes.add_target(target) }?;
        let effect = motes.add_effect(&Effect::from_toml(EFFECT.to_str().unwrap()).unwrap())?;
        let crowd =
            (0..count).map(|index| motes.spawn(effect, Placement::at(position(index, 0)), index));
        let crowd = crowd.collect::<motes::Result<_>>()?;
        Ok(Self { host, motes, target, crowd, view: None })
    }
}

impl Game for InRust<'_> {
    unsafe fn record(&mut self, commands: vk::CommandBuffer, frame: u64) {
        let mut placement = Placement::default();
        for (index, &id) in (0..).zip(&self.crowd) {
            placement.transform.translation = position(index, frame);
            // A game's transforms are not constants that the compiler could check and store for free.
            self.motes.instance(id).unwrap().place(*black_box(&placement)).unwrap();
        }
        self.motes.advance(1.0 / 64.0).unwrap();
        let view = self.host.canvas.view(self.target, &self.host.camera);
        // SAFETY: the caller's promise.
        unsafe {
            self.motes.simulate(commands, frame).unwrap();
            self.view = Some(self.motes.prepare(commands, &view).unwrap());
        }
    }

    unsafe fn draw(&mut self, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe { self.motes.draw(commands, &self.view.unwrap()) }.unwrap();
    }

    unsafe fn finish(&mut self, frame: u64) {
        // SAFETY: the caller's promise.
        unsafe { self.motes.finish_frame(frame) }
    }
}

/// The median in microseconds, and the quartiles around it.
fn summary(mut times: Vec<Duration>) -> String {
    times.sort();
    let [low, median, high] = [1, 2, 3].map(|at| times[times.len() * at / 4].as_secs_f64() * 1e6);
    format!("{median:.1} ({low:.1} to {high:.1})")
}

fn main() {
    let gpu = Gpu::new(GpuOptions::default()).unwrap();
    let canvas = CanvasDesc { size: UVec2::splat(128), format: CanvasFormat::Unorm8, depth: None };
    let host = Host::new(&gpu, canvas, 130.0);
    println!("{}\n\n| Moving instances | Rust | C |\n|--:|--:|--:|", gpu.name());
    for (count, timed) in [(1, 1000), (10_000, 50)] {
        let mut in_c = InC::start(&tools::here("benches/crowd.c"), &host, EFFECT, count);
        let mut in_rust = InRust::start(&host, count).unwrap();
        let (mut times, mut pictures) = ([Vec::new(), Vec::new()], Vec::new());
        for frame in 1..=WARM_UP + timed {
            // They take turns, so that the machine's moods touch both, and each finds its own copy
            // of the library as cold.
            for (game, times) in
                [&mut in_rust as &mut dyn Game, &mut in_c].into_iter().zip(&mut times)
            {
                let time = host.frame(game, frame, Backdrop::default());
                times.extend((frame > WARM_UP).then_some(time));
                if frame == WARM_UP + timed {
                    // SAFETY: a frame has just drawn it.
                    pictures.push(unsafe { host.canvas.read() }.unwrap());
                }
            }
        }
        in_c.end();
        assert!(pictures[0].pixels.iter().any(|pixel| pixel.x > 0.0) && pictures[0] == pictures[1]);
        let [rust, c] = times.map(summary);
        println!("| {count} | {rust} | {c} |");
    }
}
