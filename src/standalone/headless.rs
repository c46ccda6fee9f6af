//! Pictures and particles with no window, one frame at a time.

use std::rc::Rc;

use ash::vk;

use super::{Backdrop, Canvas, CanvasDesc, Gpu, Picture, Result};
use crate::{Camera, Census, Motes, TargetId, View};

/// A host that waits for each frame.
pub struct Headless {
    // Fields drop in this order.
    motes: Motes,
    canvas: Option<(Rc<Canvas>, TargetId)>,
    gpu: Rc<Gpu>,
    frame: u64,
}

impl Headless {
    /// Starts the library on `gpu`.
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        // SAFETY: `gpu` is kept until after `motes`, and each frame is waited for.
        let motes = unsafe { Motes::new(gpu.desc()) }?;
        Ok(Self { motes, canvas: None, gpu: gpu.clone(), frame: 0 })
    }

    /// The library, to load, spawn and advance.
    pub fn motes(&mut self) -> &mut Motes {
        &mut self.motes
    }

    /// Simulates a frame, and draws nothing.
    pub fn simulate(&mut self) -> Result<()> {
        self.frame(|_, _| Ok(()))
    }

    /// Simulates a frame, and reads back at most `most` of its particles.
    pub fn census(&mut self, most: usize) -> Result<Census> {
        // SAFETY: the buffer is recording, outside a pass.
        let id = self.frame(|motes, commands| unsafe { motes.request_census(commands, most) })?;
        Ok(self.motes.take_census(id)?.expect("the frame has finished"))
    }

    /// Simulates a frame, and draws it.
    pub fn render(
        &mut self,
        desc: CanvasDesc,
        camera: &Camera,
        backdrop: Backdrop,
    ) -> Result<Picture> {
        let (canvas, target) = self.canvas_for(desc)?;
        let view = View { target, cameras: &[*camera], depth: canvas.scene_depth() };
        // SAFETY: the buffer is recording, and only the draw is inside the target's pass.
        self.frame(|motes, commands| unsafe {
            let view = motes.prepare(commands, &view)?;
            canvas.clear(commands, backdrop);
            canvas.pass(commands, || motes.draw(commands, &view))
        })?;
        // SAFETY: the frame has just drawn it.
        unsafe { canvas.read() }
    }

    fn canvas_for(&mut self, desc: CanvasDesc) -> Result<(Rc<Canvas>, TargetId)> {
        if let Some((_canvas, target)) = self.canvas.take_if(|(canvas, _)| *canvas.desc() != desc) {
            self.motes.remove_target(target)?;
        }
        if let Some(kept) = &self.canvas {
            return Ok(kept.clone());
        }
        let canvas = Rc::new(Canvas::new(&self.gpu, desc)?);
        // SAFETY: the canvas describes its own pass, and is kept as long as the target.
        let target = unsafe { self.motes.add_target(canvas.target()) }?;
        Ok(self.canvas.insert((canvas, target)).clone())
    }

    fn frame<T>(
        &mut self,
        then: impl FnOnce(&mut Motes, vk::CommandBuffer) -> crate::Result<T>,
    ) -> Result<T> {
        self.frame += 1;
        let result = self.gpu.run(|commands| {
            // SAFETY: `run` gives a buffer that is recording, and submits it.
            unsafe { self.motes.simulate(commands, self.frame) }?;
            Ok(then(&mut self.motes, commands)?)
        });
        // SAFETY: `run` has waited for the queue.
        unsafe { self.motes.finish_frame(self.frame) };
        result
    }
}
