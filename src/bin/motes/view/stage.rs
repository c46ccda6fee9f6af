//! An effect that plays alone, and the camera on it.

use motes::glam::{DVec2, DVec3, UVec2, Vec3};
use motes::standalone::window::Action;
use motes::standalone::{Headless, Orbit};
use motes::{EffectId, InstanceId, Motes, Placement, Playable};

use crate::Result;
use crate::framing::Extent;

/// How far the view scale may go from where it starts, as a factor.
const SCALE_RANGE: f32 = 1000.0;

pub(super) struct Stage {
    instance: InstanceId,
    placement: Placement,
    pub(super) orbit: Orbit,
    extent: Extent,
    framed_distance: f64,
}

impl Stage {
    /// Starts `playable`, which is `effect` in `motes`, after a trial on `surveyor` to place the camera.
    pub(super) fn new(
        motes: &mut Motes,
        surveyor: &mut Headless,
        playable: &Playable,
        effect: EffectId,
        window: UVec2,
    ) -> Result<Self> {
        let simulator = motes.simulator(effect)?;
        let extent = Extent::measure(surveyor, playable.on(simulator), simulator, 0.0)?;
        let (orbit, placement) = (extent.fit(window), home());
        let instance = motes.spawn(effect, placement, 0)?;
        Ok(Self { instance, placement, orbit, extent, framed_distance: orbit.distance })
    }

    pub(super) fn act(&mut self, motes: &mut Motes, action: Action, window: UVec2) -> Result<()> {
        action.steer(&mut self.orbit, self.framed_distance, window);
        match action {
            Action::MoveEmitter(drag) => self.move_emitter(drag, window),
            Action::Frame => self.orbit = self.extent.fit(window),
            Action::Restart => motes.instance(self.instance)?.seek(0.0)?,
            Action::Mirror => self.placement.view_scale.x *= -1.0,
            Action::Scale(factor) => self.scale(factor),
            Action::ResetPlacement => {
                self.placement = home();
                motes.instance(self.instance)?.teleport(self.placement)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn move_emitter(&mut self, drag: DVec2, window: UVec2) {
        // Undoes the view scale, so that the emitter keeps up with the cursor.
        let drag = drag / self.placement.view_scale.truncate().as_dvec2();
        self.placement.transform.translation += self.orbit.in_world(drag, window);
    }

    fn scale(&mut self, factor: f32) {
        let scale = &mut self.placement.view_scale;
        let size = (scale.y * factor).clamp(SCALE_RANGE.recip(), SCALE_RANGE);
        *scale = scale.signum() * Vec3::splat(size);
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

    /// For the title: all that is out of the ordinary, each after a comma.
    pub(super) fn state(&self, motes: &mut Motes, paused: bool) -> Result<String> {
        let (mut state, scale) = (String::new(), self.placement.view_scale);
        if paused {
            state += &format!(", paused at {:.2} s", motes.instance(self.instance)?.time());
        }
        if (scale.y - 1.0).abs() > 1e-3 {
            state += &format!(", scale {:.2}", scale.y);
        }
        if scale.x < 0.0 {
            state += ", mirrored";
        }
        Ok(state)
    }
}

/// The root stays at the origin, or dragging a scaled emitter would shift its living particles.
fn home() -> Placement {
    Placement { root: Some(DVec3::ZERO), ..Placement::default() }
}
