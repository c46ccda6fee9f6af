//! `motes view`: effects in a window.

mod controls;
mod stage;
mod viewer;

use std::path::PathBuf;
use std::rc::Rc;

use motes::PlayableFile;
use motes::standalone::{DrawOptions, Gpu};
use raw_window_handle::HasDisplayHandle;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::device::Device;
use crate::source::Source;
use crate::{Result, gallery, tell};
use stage::Playlist;
use viewer::Viewer;

const NO_DISPLAY: &str = "cannot open a window, as no display answers; to draw a picture instead, \
    run `motes render FILE --time 2 -o OUT.png`";

#[derive(clap::Args, Default)]
pub(crate) struct Args {
    /// A `.toml` effect, an OGRE `.particle` script or a cocos2d `.plist`
    file: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, source: &Source, device: &Device) -> Result<()> {
    let choice = device.choice();
    let file = match &args.file {
        Some(file) => source.load_for_play(file, choice),
        None => PlayableFile { plain: gallery::load()?, shader: None },
    };
    let first = file.plain.effect(source.effect.as_deref())?;
    let index = file.plain.effects.element_offset(first).unwrap_or_default();
    let effects = file.plain.effects.iter().map(|plain| file.pair(plain));
    let playlist =
        Playlist { effects: effects.collect::<std::result::Result<_, _>>()?, index, choice };
    file.shader.iter().chain([&file.plain]).flat_map(|loaded| &loaded.diagnostics).for_each(tell);

    let events = EventLoop::new().map_err(|error| format!("{NO_DISPLAY}\n  cause: {error}"))?;
    // Keeps the connection open until the device has closed, which is after the loop has gone.
    let display = events.owned_display_handle();
    device.with_gpu(Some(display.display_handle()?.as_raw()), |gpu| {
        tell(format_args!("Drawing with {}.\n{}", gpu.name(), controls::HELP));
        let mut app =
            App { gpu, options: device.draw_options(), playlist, viewer: None, outcome: Ok(()) };
        events.run_app(&mut app)?;
        app.outcome
    })
}

/// Opens the viewer when the event loop allows, and keeps the error that ends the loop.
struct App<'a> {
    gpu: &'a Rc<Gpu>,
    playlist: Playlist,
    options: DrawOptions,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl App<'_> {
    fn fail(&mut self, events: &ActiveEventLoop, error: Box<dyn std::error::Error>) {
        (self.viewer, self.outcome) = (None, Err(error));
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.viewer.is_none() {
            match Viewer::open(events, self.gpu, self.playlist.clone(), self.options) {
                Ok(viewer) => self.viewer = Some(viewer),
                Err(error) => self.fail(events, error),
            }
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if let Some(Err(error)) = self.viewer.as_mut().map(|viewer| viewer.handle(events, &event)) {
            self.fail(events, error);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}
