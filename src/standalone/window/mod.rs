//! A window with a clock and controls, around whatever plays in it.

mod controls;
mod shell;

use std::rc::Rc;

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, OwnedDisplayHandle};
use winit::window::WindowId;

use super::{Gpu, GpuOptions, Windowed};
pub use controls::Action;
use shell::Shell;

/// A result with any error, since a show may fail in any way.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What plays in a window. Sizes are in pixels, and never 0.
pub trait Show {
    /// Whether the left button is for [`Action::Point`], rather than for the camera.
    fn takes_pointer(&self) -> bool {
        false
    }

    /// Answers a key or the mouse.
    fn act(&mut self, _host: &mut Windowed, _action: Action, _size: UVec2) -> Result<()> {
        Ok(())
    }

    /// Plays on. It is called before each frame, with 0 while paused.
    fn advance(&mut self, host: &mut Windowed, seconds: f64) -> Result<()>;

    /// Draws a frame.
    fn present(&mut self, host: &mut Windowed, size: UVec2) -> Result<()>;

    /// What the window is called now.
    fn title(&self, host: &mut Windowed, paused: bool) -> Result<String>;
}

/// Makes a show, once there is a window of some size for it.
pub type Opener<'a> = &'a mut dyn FnMut(&mut Windowed, UVec2) -> Result<Box<dyn Show>>;

/// A connection to the window system. It must outlive any [`Gpu`] that is opened for it.
pub struct Display {
    events: Option<EventLoop<()>>,
    connection: OwnedDisplayHandle,
}

impl Display {
    /// Fails if no display answers. A program can connect only once.
    pub fn connect() -> Result<Self> {
        let events = EventLoop::new()?;
        Ok(Self { connection: events.owned_display_handle(), events: Some(events) })
    }

    /// For [`GpuOptions::display`].
    pub fn handle(&self) -> Result<RawDisplayHandle> {
        Ok(self.connection.display_handle()?.as_raw())
    }

    /// Plays a show on the best device, until its window is closed.
    pub fn show(mut self, open: Opener) -> Result<()> {
        let gpu = Gpu::new(GpuOptions { display: Some(self.handle()?), ..GpuOptions::default() })?;
        self.show_on(&gpu, open)
    }

    /// As [`show`](Self::show), on a device that was opened for this display.
    pub fn show_on(&mut self, gpu: &Rc<Gpu>, open: Opener) -> Result<()> {
        let events = self.events.take().ok_or("a display plays only one show")?;
        let mut app = App { gpu, open, shell: None, outcome: Ok(()) };
        events.run_app(&mut app)?;
        app.outcome
    }
}

/// Opens the window when the event loop allows, and keeps the error that ends the loop.
struct App<'a, 'b> {
    gpu: &'a Rc<Gpu>,
    open: Opener<'b>,
    shell: Option<Shell>,
    outcome: Result<()>,
}

impl App<'_, '_> {
    fn fail(&mut self, events: &ActiveEventLoop, error: Box<dyn std::error::Error>) {
        (self.shell, self.outcome) = (None, Err(error));
        events.exit();
    }
}

impl ApplicationHandler for App<'_, '_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.shell.is_none() {
            match Shell::open(events, self.gpu, self.open) {
                Ok(shell) => self.shell = Some(shell),
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(error)) = self.shell.as_mut().map(|shell| shell.handle(events, &event)) {
            self.fail(events, error);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.shell = None;
    }
}
