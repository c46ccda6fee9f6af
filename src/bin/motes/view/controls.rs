//! From keys and the mouse to what they ask for.

use motes::glam::DVec2;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, NamedKey};

pub(super) const HELP: &str = "  drag          orbit               Space         pause
  right drag    pan                 .             step one frame
  Shift + drag  move the emitter    R             restart
  wheel         zoom                M             mirror
  F             frame the effect    + -           scale
  Left Right    change effect       0             undo scale, mirror and moves
  Esc, Q        quit";

const SCALE_STEP: f32 = 1.25;
const ZOOM_STEP: f64 = 1.15;
const PIXELS_PER_NOTCH: f64 = 50.0;

/// Drags are in pixels, rightwards and downwards.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Orbit(DVec2),
    Pan(DVec2),
    MoveEmitter(DVec2),
    /// Multiplies the camera's distance.
    Zoom(f64),
    Frame,
    Pause,
    Step,
    Restart,
    Mirror,
    /// Multiplies the view scale.
    Scale(f32),
    ResetPlacement,
    /// Goes this many effects on.
    Skip(isize),
    Quit,
}

#[derive(Default)]
pub(super) struct Controls {
    cursor: Option<DVec2>,
    held: Option<MouseButton>,
    shift: bool,
}

impl Controls {
    pub(super) fn action(&mut self, event: &WindowEvent) -> Option<Action> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => return Some(Action::Quit),
            // Synthetic presses are of keys that were already down when the window took the focus.
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => return press(event),
            WindowEvent::CursorMoved { position, .. } => {
                return self.drag_to(DVec2::new(position.x, position.y));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_PER_NOTCH,
                };
                return Some(Action::Zoom(ZOOM_STEP.powf(-notches)));
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.held = state.is_pressed().then_some(*button);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.shift = modifiers.state().shift_key(),
            WindowEvent::Focused(false) => self.held = None,
            _ => {}
        }
        None
    }

    fn drag_to(&mut self, cursor: DVec2) -> Option<Action> {
        let drag = cursor - self.cursor.replace(cursor)?;
        Some(match self.held? {
            MouseButton::Left if self.shift => Action::MoveEmitter(drag),
            MouseButton::Left => Action::Orbit(drag),
            _ => Action::Pan(drag),
        })
    }
}

fn press(event: &KeyEvent) -> Option<Action> {
    let action = match &event.logical_key {
        Key::Named(NamedKey::Space) => Action::Pause,
        Key::Named(NamedKey::ArrowLeft) => Action::Skip(-1),
        Key::Named(NamedKey::ArrowRight) => Action::Skip(1),
        Key::Named(NamedKey::Escape) => Action::Quit,
        Key::Character(text) => match text.to_lowercase().as_str() {
            "f" => Action::Frame,
            "." => Action::Step,
            "r" => Action::Restart,
            "m" => Action::Mirror,
            "+" | "=" => Action::Scale(SCALE_STEP),
            "-" => Action::Scale(SCALE_STEP.recip()),
            "0" => Action::ResetPlacement,
            "q" => Action::Quit,
            _ => return None,
        },
        _ => return None,
    };
    let repeats = matches!(action, Action::Step | Action::Scale(_));
    (event.state.is_pressed() && (repeats || !event.repeat)).then_some(action)
}
