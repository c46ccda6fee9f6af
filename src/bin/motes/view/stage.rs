//! The effect that is playing, and the camera on it.

use std::rc::Rc;

use motes::glam::{DVec2, DVec3, UVec2, Vec3};
use motes::standalone::{Headless, Orbit};
use motes::{EffectId, InstanceId, Motes, Placement, Playable, Simulator, SimulatorChoice};

use crate::framing::Extent;
use crate::{Result, device};

/// How far the camera's distance and the view scale may go from where they start, as a factor.
const RANGE: f32 = 1000.0;

/// Some effects, at least one, and which of them is chosen.
#[derive(Clone)]
pub(super) struct Playlist {
    pub(super) effects: Rc<[Playable]>,
    pub(super) index: usize,
    pub(super) choice: SimulatorChoice,
}

impl Playlist {
    pub(super) fn chosen(&self) -> &Playable {
        &self.effects[self.index]
    }

    pub(super) fn skip(&mut self, by: isize) {
        self.index = (self.index as isize + by).rem_euclid(self.effects.len() as isize) as usize;
    }
}

pub(super) struct Stage {
    pub(super) effect: EffectId,
    pub(super) simulator: Simulator,
    pub(super) instance: InstanceId,
    pub(super) placement: Placement,
    pub(super) orbit: Orbit,
    extent: Extent,
    framed_distance: f64,
}

impl Stage {
    /// Starts the chosen effect in `motes`, after a trial on `surveyor` to place the camera.
    pub(super) fn new(
        motes: &mut Motes,
        surveyor: &mut Headless,
        playlist: &Playlist,
        window: UVec2,
    ) -> Result<Self> {
        let effect = device::add(motes, playlist.chosen(), playlist.choice)?;
        let simulator = motes.simulator(effect)?;
        let extent = Extent::measure(surveyor, playlist.chosen().on(simulator), simulator, 0.0)?;
        let orbit = extent.fit(window);
        let placement = home();
        let instance = motes.spawn(effect, placement, 0)?;
        Ok(Self {
            effect,
            simulator,
            instance,
            placement,
            orbit,
            extent,
            framed_distance: orbit.distance,
        })
    }

    pub(super) fn frame(&mut self, window: UVec2) {
        self.orbit = self.extent.fit(window);
    }

    pub(super) fn zoom(&mut self, factor: f64) {
        let (framed, range) = (self.framed_distance, f64::from(RANGE));
        self.orbit.distance = (self.orbit.distance * factor).clamp(framed / range, framed * range);
    }

    /// A drag of the window's height is half a turn. A planar effect is only ever seen face on.
    pub(super) fn turn(&mut self, drag: DVec2, window: UVec2) {
        if self.orbit.orthographic {
            return self.pan(drag, window);
        }
        self.orbit.turn(drag.with_x(-drag.x) * std::f64::consts::PI / f64::from(window.y));
    }

    pub(super) fn pan(&mut self, drag: DVec2, window: UVec2) {
        self.orbit.target -= self.in_world(drag, window);
    }

    pub(super) fn move_emitter(&mut self, drag: DVec2, window: UVec2) {
        // Undoes the view scale, so that the emitter keeps up with the cursor.
        let drag = drag / self.placement.view_scale.truncate().as_dvec2();
        self.placement.transform.translation += self.in_world(drag, window);
    }

    pub(super) fn scale(&mut self, factor: f32) {
        let scale = &mut self.placement.view_scale;
        *scale = scale.signum() * Vec3::splat((scale.y * factor).clamp(RANGE.recip(), RANGE));
    }

    pub(super) fn reset_placement(&mut self, motes: &mut Motes) -> Result<()> {
        self.placement = home();
        Ok(motes.instance(self.instance)?.teleport(self.placement)?)
    }

    /// Plays on, and starts an effect again that has died away.
    pub(super) fn advance(&self, motes: &mut Motes, seconds: f64) -> Result<()> {
        let instance = motes.instance(self.instance)?;
        instance.place(self.placement)?;
        if seconds > 0.0 && instance.is_finished() {
            instance.seek(0.0)?;
        }
        Ok(motes.advance(seconds)?)
    }

    /// A drag as a move across the view, at the target's depth.
    fn in_world(&self, drag: DVec2, window: UVec2) -> DVec3 {
        let pixel = 2.0 * self.orbit.half_height() / f64::from(window.y);
        self.orbit.rotation() * DVec3::new(drag.x, -drag.y, 0.0) * pixel
    }
}

/// The root stays at the origin, or dragging a scaled emitter would shift its living particles.
fn home() -> Placement {
    Placement { root: Some(DVec3::ZERO), ..Placement::default() }
}
