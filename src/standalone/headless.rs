//! Pictures and particles with no window, one frame at a time.

use std::rc::Rc;

use ash::vk;

use super::guest::{Aim, Guest};
use super::{Backdrop, CanvasDesc, DrawOptions, Gpu, Picture, Result};
use crate::{Camera, Census, Motes};

/// A host that waits for each frame.
pub struct Headless {
    guest: Guest,
    gpu: Rc<Gpu>,
    frame: u64,
}

impl Headless {
    /// Starts the library on `gpu`.
    pub fn new(gpu: &Rc<Gpu>) -> Result<Self> {
        // SAFETY: each frame is waited for.
        Ok(Self { guest: unsafe { Guest::new(gpu) }?, gpu: gpu.clone(), frame: 0 })
    }

    /// The library, to load, spawn and advance. If it is swapped with another host's, frames fail
    /// until it is back, and dropping the host leaks it.
    pub fn motes(&mut self) -> &mut Motes {
        self.guest.lend()
    }

    /// Says how the next pictures are drawn.
    pub fn set_options(&mut self, options: DrawOptions) {
        self.guest.options = options;
    }

    /// Simulates a frame, and draws nothing.
    pub fn simulate(&mut self) -> Result<()> {
        self.frame(|_, _| Ok(()))
    }

    /// Simulates a frame, and reads back at most `most` of its particles.
    pub fn census(&mut self, most: usize) -> Result<Census> {
        // SAFETY: the buffer is recording, outside a pass.
        let id = self.frame(|motes, commands| unsafe { motes.request_census(commands, most) })?;
        Ok(self.guest.motes()?.take_census(id)?.expect("the frame has finished"))
    }

    /// Simulates a frame, and draws it.
    pub fn render(
        &mut self,
        desc: CanvasDesc,
        camera: &Camera,
        backdrop: Backdrop,
    ) -> Result<Picture> {
        // SAFETY: each frame is waited for.
        let Aim { canvas, target, .. } = unsafe { self.guest.aim(desc) }?;
        let view = canvas.view(target, camera);
        // SAFETY: the buffer is recording, and only the draw is inside the target's pass.
        self.frame(|motes, commands| unsafe {
            canvas.clear(commands, backdrop);
            let view = motes.prepare(commands, &view)?;
            canvas.pass(commands, || motes.draw(commands, &view))
        })?;
        // SAFETY: the frame has just drawn it.
        unsafe { canvas.read() }
    }

    fn frame<T>(
        &mut self,
        then: impl FnOnce(&mut Motes, vk::CommandBuffer) -> crate::Result<T>,
    ) -> Result<T> {
        let motes = self.guest.motes()?;
        self.frame += 1;
        let result = self.gpu.run(|commands| {
            // SAFETY: `run` gives a buffer that is recording, and submits it.
            unsafe { motes.simulate(commands, self.frame) }?;
            Ok(then(motes, commands)?)
        });
        // SAFETY: `run` has waited for the queue.
        unsafe { motes.finish_frame(self.frame) };
        result
    }
}
