//! The leaf that is in the air: held by the pointer, and then falling.

use glam::Vec2;

use super::book::Side;
use super::curl::{Pose, Shape};
use super::grip::Grip;
use crate::demos::ease;
use crate::pick::Ray;

const FALL_SECONDS: f32 = 0.8;
/// A leaf turns over if it would be past the spine after flying on for this long.
const FLING_SECONDS: f32 = 0.25;
/// The time over which the held point's speed is measured.
const RECENT_SECONDS: f32 = 0.1;
/// How fast a held leaf eases into its natural pose, for each unit that the pointer travels.
const EASING: f32 = 14.0;
/// A small move of the pointer can call for quite another pose, as when a page first lifts. So that
/// nothing jumps, its corners move at most this far for each second, and each unit of that travel.
const CORNER_SPEED: f32 = 4.0;

pub(super) struct Leaf {
    /// Where it lay.
    pub(super) side: Side,
    pub(super) pose: Pose,
    motion: Motion,
}

enum Motion {
    Held(Hold),
    Falling { from: Pose, over: bool, share: f32 },
}

struct Hold {
    grip: Grip,
    /// The pose that was last found for the pointer.
    goal: Pose,
    /// How far the pointer has moved since. A mouse may report many times in a frame.
    travel: f32,
    /// How fast the held point's X is rising.
    speed: f32,
}

impl Hold {
    /// Finds the goal again if the pointer has moved, and returns how far that was.
    fn catch_up(&mut self) -> f32 {
        if self.travel > 0.0 {
            self.goal = self.grip.follow(self.goal, 1.0 - (-EASING * self.travel).exp());
        }
        std::mem::take(&mut self.travel)
    }

    fn across(&self) -> f32 {
        self.grip.held(self.goal).x
    }
}

fn grip_along(ray: &Ray, side: Side, uv: Vec2) -> Grip {
    let mirror = side.mirror().matrix3;
    Grip { uv, eye: (mirror * ray.origin()).as_vec3(), sight: (mirror * ray.direction()).as_vec3() }
}

impl Leaf {
    /// Held at `uv`, which `ray` has picked.
    pub(super) fn hold(side: Side, pose: Pose, uv: Vec2, ray: &Ray) -> Self {
        let hold = Hold { grip: grip_along(ray, side, uv), goal: pose, travel: 0.0, speed: 0.0 };
        Self { side, pose, motion: Motion::Held(hold) }
    }

    pub(super) fn held(&self) -> Option<Vec2> {
        match &self.motion {
            Motion::Held(hold) => Some(hold.grip.uv),
            Motion::Falling { .. } => None,
        }
    }

    /// Once it is down, whether it has turned over.
    pub(super) fn landed(&self) -> Option<bool> {
        match self.motion {
            Motion::Falling { over, share: 1.0.., .. } => Some(over),
            _ => None,
        }
    }

    pub(super) fn pull(&mut self, ray: &Ray) {
        if let Motion::Held(Hold { grip, travel, .. }) = &mut self.motion {
            let before = std::mem::replace(grip, grip_along(ray, self.side, grip.uv));
            *travel += before.sight.distance(grip.sight) * grip.eye.length();
        }
    }

    pub(super) fn let_go(&mut self) {
        if let Motion::Held(hold) = &mut self.motion {
            hold.catch_up();
            let over = hold.across() + hold.speed * FLING_SECONDS < 0.0;
            self.motion = Motion::Falling { from: self.pose, over, share: 0.0 };
        }
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        match &mut self.motion {
            Motion::Held(hold) => {
                let before = hold.across();
                let reach = CORNER_SPEED * (seconds + hold.catch_up());
                let [now, goal] = [self.pose, hold.goal].map(Shape::new);
                let way = |uv| now.at(uv).position.distance(goal.at(uv).position);
                let way = way(Vec2::X).max(way(Vec2::ONE));
                self.pose = if way <= reach {
                    hold.goal
                } else {
                    self.pose.towards(hold.goal, reach / way)
                };
                if seconds > 0.0 {
                    let latest = (hold.across() - before) / seconds;
                    hold.speed += (latest - hold.speed) * (1.0 - (-seconds / RECENT_SECONDS).exp());
                }
            }
            Motion::Falling { from, over, share } => {
                *share += seconds / FALL_SECONDS;
                let down = Pose { swing: f32::from(*over), length: 0.9, bend: 0.0, ..*from };
                // The edge comes down first, and the rest settles after it.
                let swing = from.towards(down, 2.0 * ease(-0.7, 0.7, *share) - 1.0).swing;
                self.pose = Pose { swing, ..from.towards(down, ease(0.0, 1.0, *share)) };
            }
        }
    }
}
