//! The open window: its clock, its frames and its title.

use std::rc::Rc;
use std::time::Instant;

use motes::Simulator;
use motes::glam::UVec2;
use motes::standalone::{Backdrop, CanvasDesc, CanvasFormat, DrawOptions, Gpu, Headless, Windowed};
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

use super::controls::{Action, Controls};
use super::stage::{Playlist, Stage};
use crate::Result;

const OPENING_SIZE: LogicalSize<u32> = LogicalSize::new(1024, 640);
/// Seconds that the step key plays.
const STEP: f64 = 1.0 / 60.0;
/// The most seconds that one frame plays, so that a stall does not swallow a short effect.
const LONGEST_FRAME: f64 = 0.25;

pub(super) struct Viewer {
    host: Windowed,
    /// Measures effects. It waits for its frames, which the window's host never does.
    surveyor: Headless,
    window: Rc<Window>,
    /// In pixels. It has no area while the window is minimised.
    size: UVec2,
    playlist: Playlist,
    stage: Stage,
    controls: Controls,
    /// When the clock was last moved on, or `None` while it is paused.
    ticked: Option<Instant>,
    title: String,
}

impl Viewer {
    pub(super) fn open(
        events: &ActiveEventLoop,
        gpu: &Rc<Gpu>,
        playlist: Playlist,
        options: DrawOptions,
    ) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("Motes");
        let window = Rc::new(events.create_window(attributes.with_inner_size(OPENING_SIZE))?);
        let size = UVec2::from_array(window.inner_size().into());
        let (mut host, mut surveyor) = (Windowed::new(gpu, window.clone())?, Headless::new(gpu)?);
        host.set_options(options);
        let stage = Stage::new(host.motes(), &mut surveyor, &playlist, size.max(UVec2::ONE))?;
        Ok(Self {
            host,
            surveyor,
            window,
            size,
            playlist,
            stage,
            controls: Controls::default(),
            ticked: Some(Instant::now()),
            title: String::new(),
        })
    }

    pub(super) fn handle(&mut self, events: &ActiveEventLoop, event: &WindowEvent) -> Result<()> {
        match *event {
            _ if events.exiting() => return Ok(()),
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::Resized(size) => self.size = UVec2::from_array(size.into()),
            _ => match self.controls.action(event) {
                Some(action) => self.act(events, action)?,
                None => return Ok(()),
            },
        }
        self.window.request_redraw();
        Ok(())
    }

    fn act(&mut self, events: &ActiveEventLoop, action: Action) -> Result<()> {
        let (stage, motes, size) = (&mut self.stage, self.host.motes(), self.size.max(UVec2::ONE));
        match action {
            Action::Orbit(drag) => stage.turn(drag, size),
            Action::Pan(drag) => stage.pan(drag, size),
            Action::MoveEmitter(drag) => stage.move_emitter(drag, size),
            Action::Zoom(factor) => stage.zoom(factor),
            Action::Frame => stage.frame(size),
            Action::Pause => self.ticked = self.ticked.is_none().then(Instant::now),
            Action::Step => {
                self.ticked = None;
                stage.advance(motes, STEP)?;
            }
            Action::Restart => motes.instance(stage.instance)?.seek(0.0)?,
            Action::Mirror => stage.placement.view_scale.x *= -1.0,
            Action::Scale(factor) => stage.scale(factor),
            Action::ResetPlacement => stage.reset_placement(motes)?,
            Action::Skip(by) => {
                self.playlist.skip(by);
                motes.remove_effect(stage.effect)?;
                *stage = Stage::new(motes, &mut self.surveyor, &self.playlist, size)?;
                self.ticked = Some(Instant::now());
            }
            Action::Quit => events.exit(),
        }
        Ok(())
    }

    fn draw(&mut self) -> Result<()> {
        if self.size.min_element() == 0 {
            return Ok(());
        }
        let now = Instant::now();
        let passed = self.ticked.as_mut().map(|ticked| now - std::mem::replace(ticked, now));
        let seconds = passed.unwrap_or_default().as_secs_f64().min(LONGEST_FRAME);
        self.stage.advance(self.host.motes(), seconds)?;

        let format =
            CanvasFormat::for_space(self.playlist.chosen().on(self.stage.simulator).colour_space);
        let canvas = CanvasDesc { size: self.size, format, depth: None };
        self.host.present(canvas, &self.stage.orbit.camera(self.size), Backdrop::default())?;
        // A paused picture is drawn again only when something changes it.
        if self.ticked.is_some() || self.host.is_outdated() {
            self.window.request_redraw();
        }
        self.show_state()
    }

    fn show_state(&mut self) -> Result<()> {
        let Playlist { effects, index, .. } = &self.playlist;
        let scale = self.stage.placement.view_scale;
        let mut title = effects[*index].on(self.stage.simulator).name.clone();
        if effects.len() > 1 {
            title += &format!(" ({} of {})", index + 1, effects.len());
        }
        if self.ticked.is_none() {
            let time = self.host.motes().instance(self.stage.instance)?.time();
            title += &format!(", paused at {time:.2} s");
        }
        if (scale.y - 1.0).abs() > 1e-3 {
            title += &format!(", scale {:.2}", scale.y);
        }
        if scale.x < 0.0 {
            title += ", mirrored";
        }
        if self.stage.simulator == Simulator::Cpu {
            title += ", on the CPU";
        }
        if let Some(obstacle) = self.host.motes().obstacle(self.stage.effect)? {
            title += &format!(", as {obstacle}");
        }
        if title != self.title {
            // A name comes from a file, and window systems refuse a NUL.
            self.window.set_title(&format!("{} - Motes", title.replace(char::is_control, " ")));
            self.title = title;
        }
        Ok(())
    }
}
