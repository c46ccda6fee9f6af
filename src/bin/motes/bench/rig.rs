//! A host that plays a scene one timed frame at a time.

use std::rc::Rc;
use std::time::Instant;

use motes::ash::vk;
use motes::glam::DVec3;
use motes::standalone::{
    Backdrop, Canvas, CanvasDesc, CanvasFormat, DepthDirection, DrawOptions, Gpu, Picture, Result,
};
use motes::{Effect, InstanceId, Motes, Placement, TargetId};

use super::scene;
use super::stopwatch::{Mark, Stopwatch};

const STEP: f64 = 1.0 / 60.0;

/// Milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Times {
    pub(super) simulate: f64,
    pub(super) prepare: f64,
    pub(super) draw: f64,
    pub(super) cpu: f64,
    pub(super) uses_compute: bool,
}

struct Member {
    id: InstanceId,
    home: DVec3,
}

pub(super) struct Rig {
    // Fields drop in this order.
    pub(super) motes: Motes,
    canvas: Canvas,
    stopwatch: Stopwatch,
    gpu: Rc<Gpu>,
    target: TargetId,
    members: Vec<Member>,
    moving: bool,
    frame: u64,
}

impl Rig {
    pub(super) fn new(
        gpu: &Rc<Gpu>,
        effect: &Effect,
        positions: &[DVec3],
        moving: bool,
        options: DrawOptions,
    ) -> Result<Self> {
        let desc = CanvasDesc {
            size: scene::SIZE,
            format: CanvasFormat::Float16,
            depth: Some(DepthDirection::Reversed),
        };
        let canvas = Canvas::new(gpu, desc)?;
        // SAFETY: the device and the canvas are kept until after `motes`, and each frame is waited for.
        let (mut motes, target) = unsafe {
            let mut motes = Motes::new(gpu.desc())?;
            let target = motes.add_target(options.target(&canvas))?;
            (motes, target)
        };
        let effect = motes.add_effect(effect)?;
        let members = (positions.iter().zip(0..))
            .map(|(&home, seed)| {
                Ok(Member { id: motes.spawn(effect, Placement::at(home), seed)?, home })
            })
            .collect::<Result<_>>()?;
        Ok(Self {
            motes,
            canvas,
            stopwatch: Stopwatch::new(gpu)?,
            gpu: gpu.clone(),
            target,
            members,
            moving,
            frame: 0,
        })
    }

    fn advance(&mut self) -> Result<()> {
        self.frame += 1;
        if self.moving {
            // A curve, so that no two frames' moves are alike.
            let (sine, cosine) = (self.frame as f64 * STEP).sin_cos();
            for member in &self.members {
                self.motes.instance(member.id)?.place(Placement::at(
                    member.home + DVec3::new(sine, 1.0 - cosine, 0.0) * 0.2,
                ))?;
            }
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
        let (cpu, uses_compute) = self.run(|rig, commands| {
            let start = Instant::now();
            rig.advance()?;
            let camera = scene::camera();
            let view = rig.canvas.view(rig.target, &camera);
            // SAFETY: the buffer is recording and is submitted, and only the draw is inside the pass.
            let uses_compute = unsafe {
                rig.stopwatch.mark(commands, Mark::Start);
                rig.motes.simulate(commands, rig.frame)?;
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
        Ok(Times { simulate, prepare, draw, cpu, uses_compute })
    }

    /// Draws one more frame, and returns it.
    pub(super) fn picture(&mut self) -> Result<Picture> {
        self.timed_frame()?;
        // SAFETY: the frame has just drawn it.
        unsafe { self.canvas.read() }
    }
}
