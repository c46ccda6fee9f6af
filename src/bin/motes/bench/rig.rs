//! A host that plays a scene one timed frame at a time.

use std::rc::Rc;
use std::time::Instant;

use motes::ash::vk;
use motes::glam::DVec3;
use motes::standalone::{
    Backdrop, Canvas, CanvasDesc, CanvasFormat, DepthDirection, Gpu, Picture, Result,
};
use motes::{Effect, Motes, Simulator, TargetId};

use super::cast::{Cast, STEP};
use super::scene;
use super::stopwatch::{Mark, Stopwatch};
use crate::device::{self, Device};

/// Milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) simulate: f64,
    pub(super) prepare: f64,
    pub(super) draw: f64,
    pub(super) cpu: f64,
    /// The part of `cpu` that is over when the frame has been simulated.
    pub(super) cpu_simulate: f64,
    pub(super) uses_compute: bool,
}

pub(super) struct Rig {
    // Fields drop in this order.
    pub(super) motes: Motes,
    pub(super) simulator: Simulator,
    canvas: Canvas,
    stopwatch: Stopwatch,
    gpu: Rc<Gpu>,
    target: TargetId,
    cast: Cast,
    frame: u64,
}

impl Rig {
    pub(super) fn new(
        gpu: &Rc<Gpu>,
        effect: &Effect,
        positions: &[DVec3],
        moving: bool,
        device: &Device,
    ) -> crate::Result<Self> {
        let desc = CanvasDesc {
            size: scene::SIZE,
            format: CanvasFormat::Float16,
            depth: Some(DepthDirection::Reversed),
        };
        let canvas = Canvas::new(gpu, desc)?;
        // SAFETY: the device and the canvas are kept until after `motes`, and each frame is waited for.
        let (mut motes, target) = unsafe {
            let mut motes = Motes::new(gpu.desc())?;
            let target = motes.add_target(device.draw_options().target(&canvas))?;
            (motes, target)
        };
        let effect = device::add(&mut motes, &effect.clone().into(), device.choice())?;
        let cast = Cast::new(positions, moving, |place, seed| motes.spawn(effect, place, seed))?;
        Ok(Self {
            simulator: motes.simulator(effect)?,
            motes,
            canvas,
            stopwatch: Stopwatch::new(gpu)?,
            gpu: gpu.clone(),
            target,
            cast,
            frame: 0,
        })
    }

    fn advance(&mut self) -> Result<()> {
        self.frame += 1;
        for (id, placement) in self.cast.moves(self.frame) {
            self.motes.instance(id)?.place(placement)?;
        }
        Ok(self.motes.advance(STEP)?)
    }

    /// Runs one frame to its end; `then` records what follows the simulation.
    fn run<T>(
        &mut self,
        then: impl FnOnce(&mut Self, vk::CommandBuffer) -> Result<T>,
    ) -> Result<T> {
        let result = self.gpu.clone().run(|commands| then(self, commands));
        // SAFETY: `run` has waited for the queue.
        unsafe { self.motes.finish_frame(self.frame) };
        result
    }

    /// Simulates a frame without drawing it, and counts its particles.
    pub(super) fn count(&mut self) -> Result<u64> {
        self.motes.observe(&[])?;
        self.advance()?;
        // SAFETY: the buffer is recording outside a pass, and is submitted.
        let census = self.run(|rig, commands| unsafe {
            rig.motes.simulate(commands, rig.frame)?;
            Ok(rig.motes.request_census(commands, 0)?)
        })?;
        Ok(self.motes.take_census(census)?.unwrap_or_default().alive)
    }

    pub(super) fn warm_up(&mut self, frames: u32) -> Result<()> {
        (0..frames).try_for_each(|_| {
            self.advance()?;
            // SAFETY: the buffer is recording outside a pass, and is submitted.
            self.run(|rig, commands| Ok(unsafe { rig.motes.simulate(commands, rig.frame) }?))
        })
    }

    /// Clearing the target is the host's work, and is not timed.
    pub(super) fn timed_frame(&mut self) -> Result<Times> {
        self.gpu.run(|commands| {
            // SAFETY: the buffer is recording outside a pass.
            unsafe { self.canvas.clear(commands, Backdrop::default()) };
            Ok(())
        })?;
        let mut cpu_simulate = 0.0;
        let (cpu, uses_compute) = self.run(|rig, commands| {
            let start = Instant::now();
            rig.advance()?;
            let camera = scene::camera();
            rig.motes.observe(&[camera])?;
            let view = rig.canvas.view(rig.target, &camera);
            // SAFETY: the buffer is recording and is submitted, and only the draw is inside the pass.
            let uses_compute = unsafe {
                rig.stopwatch.mark(commands, Mark::Start);
                rig.motes.simulate(commands, rig.frame)?;
                cpu_simulate = start.elapsed().as_secs_f64() * 1e3;
                rig.stopwatch.mark(commands, Mark::Simulated);
                let view = rig.motes.prepare(commands, &view)?;
                rig.stopwatch.mark(commands, Mark::Prepared);
                rig.canvas.pass(commands, || rig.motes.draw(commands, &view))?;
                rig.stopwatch.mark(commands, Mark::Drawn);
                view.uses_compute()
            };
            Ok((start.elapsed().as_secs_f64() * 1e3, uses_compute))
        })?;
        let [simulate, prepare, draw] = self.stopwatch.laps()?;
        Ok(Times { simulate, prepare, draw, cpu, cpu_simulate, uses_compute })
    }

    /// Draws one more frame, and returns it.
    pub(super) fn picture(&mut self) -> Result<Picture> {
        self.timed_frame()?;
        // SAFETY: the frame has just drawn it.
        unsafe { self.canvas.read() }
    }
}
