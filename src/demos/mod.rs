//! Two scenes that show [picking](crate::pick) at work, for the gallery and the examples.
//!
//! They use only what any host can, and generate all their textures.

mod art;
mod jets;
mod page_turn;
mod player;
mod table;
mod uv_pick;

pub use page_turn::PageTurn;
pub use player::Player;
pub use uv_pick::UvPick;

use crate::pick::Ray;
use crate::standalone::window::Result;
use crate::standalone::{Orbit, Scenery};
use crate::{EffectId, Motes};

/// A scene that answers to the pointer. A [`Player`] gives it a camera.
pub trait Demo {
    /// Where the camera starts, in a window that is 8 wide to 5 high.
    fn orbit(&self) -> Orbit;

    /// Takes the pointer's ray while the button is down, and `None` as it is let go.
    fn point(&mut self, ray: Option<Ray>) -> Result<()>;

    /// Goes to its next mode, if it has several.
    fn switch_mode(&mut self) {}

    /// Goes back to how it began.
    fn restart(&mut self);

    /// Moves on, and places the instances of its effect for the step that `motes` takes next.
    fn advance(&mut self, motes: &mut Motes, effect: EffectId, seconds: f64) -> Result<()>;

    /// What it looks like now.
    fn scenery(&self) -> Scenery;

    /// A few words on what is happening, for the title.
    fn state(&self) -> String;
}

/// Rises smoothly from 0 to 1 as `value` goes from `from` to `to`.
fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
