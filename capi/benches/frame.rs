//! Times the same frames through Rust, and through the shared library from `crowd.c`.

#[path = "../tests/c/host.rs"]
mod host;
#[path = "../tests/c/tools.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod tools;

use std::ffi::CStr;
use std::time::Duration;

use host::{Game, Host, InC};
use motes::ash::vk;
use motes::glam::{DVec3, UVec2};
use motes::standalone::{Backdrop, CanvasDesc, CanvasFormat, Gpu, GpuOptions};
use motes::{DeviceDesc, Effect, Enabled, InstanceId, Motes, Placement, PreparedView, Raster};
use motes::{TargetDesc, TargetId};

const EFFECT: &CStr = c"version = 1
    [[emitter]]
    rate = 10
    lifetime = 0.5
    size = 1
    look.blend = 'additive'";
const WARM_UP: u64 = 60;
const TIMED: u64 = 300;

struct InRust<'a> {
    host: &'a Host,
    motes: Motes,
    target: TargetId,
    crowd: Vec<InstanceId>,
    view: Option<PreparedView>,
}

fn placement(index: u32, frame: u64) -> Placement {
    let x = f64::from(index % 100) - 50.0 + frame as f64 / 256.0;
    Placement::at(DVec3::new(x, f64::from(index / 100) - 50.0, 0.0))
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
        let crowd = (0..count).map(|index| motes.spawn(effect, placement(index, 0), index));
        let crowd = crowd.collect::<motes::Result<_>>()?;
        Ok(Self { host, motes, target, crowd, view: None })
    }
}

impl Game for InRust<'_> {
    unsafe fn record(&mut self, commands: vk::CommandBuffer, frame: u64) {
        for (index, &id) in (0..).zip(&self.crowd) {
            self.motes.instance(id).unwrap().place(placement(index, frame)).unwrap();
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

fn median_microseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e6
}

fn main() {
    let gpu = Gpu::new(GpuOptions::default()).unwrap();
    let canvas = CanvasDesc { size: UVec2::splat(128), format: CanvasFormat::Unorm8, depth: None };
    let host = Host::new(&gpu, canvas, 130.0);
    println!(
        "{}\n\n| Moving instances | Rust µs | C µs | Rust again µs |\n|--:|--:|--:|--:|",
        gpu.name()
    );
    for count in [1, 10_000] {
        let mut in_c = InC::start(&tools::here("benches/crowd.c"), &host, EFFECT, count);
        // The second shows how far two runs of the same code differ.
        let [mut first, mut second] = [(); 2].map(|()| InRust::start(&host, count).unwrap());
        let games: [&mut dyn Game; 3] = [&mut first, &mut in_c, &mut second];
        let (mut times, mut pictures) = ([const { Vec::new() }; 3], Vec::new());
        for frame in 1..=WARM_UP + TIMED {
            // They take turns, in a changing order, so that the machine's moods touch all alike.
            for turn in 0..3 {
                let which = (frame as usize + turn) % 3;
                let time = host.frame(games[which], frame, Backdrop::default());
                times[which].extend((frame > WARM_UP).then_some(time));
                if frame == WARM_UP + TIMED {
                    // SAFETY: a frame has just drawn it.
                    pictures.push(unsafe { host.canvas.read() }.unwrap());
                }
            }
        }
        in_c.end();
        assert!(pictures[0].pixels.iter().any(|pixel| pixel.x > 0.0));
        assert!(pictures.iter().all(|picture| *picture == pictures[0]));
        let [rust, c, again] = times.map(median_microseconds);
        println!("| {count} | {rust:.1} | {c:.1} | {again:.1} |");
    }
}
