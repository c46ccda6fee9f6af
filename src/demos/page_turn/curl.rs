//! The shapes that a page can take. None stretches it, tears it from the spine, or takes it through
//! the pages beneath, so any search or blend among them is safe.
//!
//! The spine lies along Z, and the page starts on the +X side. A narrow *hinge* rises from the
//! spine, and bends only about lines that are parallel to it. The rest is rolled about parallel
//! lines of any slant that miss the hinge. Bending about lines that never cross keeps every length.

use std::f32::consts::PI;

use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use crate::demos::ease;

/// From the spine to the fore edge, and from the head to the foot.
pub(super) const PAGE: Vec2 = vec2(1.0, 1.38);
pub(super) const HINGE: f32 = 0.125;
/// How steeply a page at rest leaves the spine, in radians.
const RISE: f32 = 1.2;
/// How much of the page after the roll can bend back.
const DROOP_LENGTH: f32 = 0.3;
const STEPS: usize = 60;

/// A pose as a list.
pub(super) type Numbers = [f32; 6];

/// A few numbers that choose a shape. The default lies at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    /// Radians from the page's width to the way that the roll runs. Above 0, the foot lifts first.
    pub(super) skew: f32,
    /// How far beyond the hinge the roll starts.
    pub(super) start: f32,
    /// How much of the page is in the roll.
    pub(super) length: f32,
    /// Radians that the roll turns through.
    pub(super) bend: f32,
    /// The share of that which is undone after the roll, as the free end sags. The rest is straight.
    pub(super) droop: f32,
    /// How far the hinge has swung, as a share of what would bring the page down on the other side.
    pub(super) swing: f32,
}

impl Default for Pose {
    fn default() -> Self {
        Self { skew: 0.0, start: 0.5, length: 0.5, bend: 0.0, droop: 0.0, swing: 0.0 }
    }
}

impl Pose {
    /// The shortest roll is as tight as the page's mesh can follow.
    pub(super) const LEAST: Self = Self::from_array([-1.4, 0.0, 0.18, 0.0, 0.0, 0.0]);
    pub(super) const MOST: Self = Self::from_array([1.4, 1.2, 1.4, 3.1, 1.0, 1.0]);

    pub(super) const fn from_array([skew, start, length, bend, droop, swing]: Numbers) -> Self {
        Self { skew, start, length, bend, droop, swing }
    }

    pub(super) fn to_array(self) -> Numbers {
        [self.skew, self.start, self.length, self.bend, self.droop, self.swing]
    }

    /// Each number moved by what `by` gives for its index, and kept within bounds.
    pub(super) fn moved(self, by: impl Fn(usize) -> f32) -> Self {
        let [now, least, most] = [self, Self::LEAST, Self::MOST].map(Self::to_array);
        Self::from_array(std::array::from_fn(|at| (now[at] + by(at)).clamp(least[at], most[at])))
    }

    pub(super) fn towards(self, goal: Self, share: f32) -> Self {
        self.moved(|at| (goal.to_array()[at] - self.to_array()[at]) * share)
    }
}

/// A plane curve from the origin, which goes straight on after its end.
struct Profile {
    points: [Vec2; STEPS + 1],
    angles: [f32; STEPS + 1],
    step: f32,
}

impl Profile {
    /// `angle` is its direction at each share of its length.
    fn new(length: f32, angle: impl Fn(f32) -> f32) -> Self {
        let angles: [_; STEPS + 1] = std::array::from_fn(|at| angle(at as f32 / STEPS as f32));
        let (mut points, step) = ([Vec2::ZERO; STEPS + 1], length / STEPS as f32);
        for at in 0..STEPS {
            points[at + 1] =
                points[at] + step * Vec2::from_angle(angles[at].midpoint(angles[at + 1]));
        }
        Self { points, angles, step }
    }

    /// The point that is `distance` along it, and its direction there.
    fn at(&self, distance: f32) -> (Vec2, f32) {
        let steps = distance / self.step;
        let (at, share) = (steps as usize, steps.fract());
        if at >= STEPS {
            let (beyond, angle) = (distance - self.step * STEPS as f32, self.angles[STEPS]);
            return (self.points[STEPS] + beyond * Vec2::from_angle(angle), angle);
        }
        let point = self.points[at].lerp(self.points[at + 1], share);
        (point, self.angles[at].lerp(self.angles[at + 1], share))
    }
}

/// A point of the page, and the normal of the side that is up at rest.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub(super) position: Vec3,
    pub(super) normal: Vec3,
}

/// The part beyond the hinge, as if the hinge were level and ended at the origin.
struct Roll {
    profile: Profile,
    way: Vec2,
    /// Where it starts, along `way`.
    start: f32,
}

impl Roll {
    fn at(&self, flat: Vec2) -> Spot {
        let rolled = (flat.dot(self.way) - self.start).max(0.0);
        let (point, angle) = self.profile.at(rolled);
        let (level, lean) = (flat + self.way * (point.x - rolled), -self.way * angle.sin());
        Spot {
            position: vec3(level.x, point.y, level.y),
            normal: vec3(lean.x, angle.cos(), lean.y),
        }
    }

    /// Radians that it can swing about the hinge's end before any of it is lower than that.
    fn room(&self) -> f32 {
        // It is made of straight lines from edge to edge, so an edge comes down first.
        let edge =
            (0..=STEPS).map(|step| self.at(flat(edge_uv(step as f32 / STEPS as f32), HINGE)));
        PI - edge.map(|spot| spot.position.truncate().to_angle()).fold(0.0, f32::max)
    }
}

/// Out along the head, down the fore edge and back along the foot, a third of `share` for each.
pub(super) fn edge_uv(share: f32) -> Vec2 {
    let thirds = 3.0 * share;
    vec2(thirds.min(3.0 - thirds).min(1.0), (thirds - 1.0).clamp(0.0, 1.0))
}

/// Where a UV is on the flat page: its distance beyond `from`, if it is beyond, and its Z.
pub(super) fn flat(uv: Vec2, from: f32) -> Vec2 {
    vec2((uv.x * PAGE.x - from).max(0.0), (uv.y - 0.5) * PAGE.y)
}

pub(super) struct Shape {
    hinge: Profile,
    roll: Roll,
    /// The direction in which the hinge ends.
    swung: Vec2,
}

impl Shape {
    pub(super) fn new(pose: Pose) -> Self {
        let (way, end) = (Vec2::from_angle(pose.skew), pose.length + DROOP_LENGTH);
        let roll = Roll {
            profile: Profile::new(end, |share| {
                let undone = pose.droop * ease(pose.length, end, share * end);
                pose.bend * (ease(0.0, pose.length, share * end) - undone)
            }),
            way,
            start: way.y.abs() * PAGE.y / 2.0 + pose.start,
        };
        let angle = pose.swing * roll.room();
        // It is steeper everywhere than the hinge at rest on either side, and so is above both.
        let hinge = Profile::new(HINGE, |share| {
            let at_rest = RISE * (1.0 - share).powi(2);
            at_rest.lerp(PI - at_rest, angle / PI)
        });
        Self { hinge, roll, swung: Vec2::from_angle(angle) }
    }

    /// U runs from the spine, and V from the head, which is towards −Z.
    pub(super) fn at(&self, uv: Vec2) -> Spot {
        let whole = flat(uv, 0.0);
        let (point, angle) = self.hinge.at(whole.x.min(HINGE));
        if whole.x <= HINGE {
            let normal = Vec2::from_angle(angle).perp().extend(0.0);
            return Spot { position: point.extend(whole.y), normal };
        }
        let swing = |vector: Vec3| self.swung.rotate(vector.truncate()).extend(vector.z);
        let spot = self.roll.at(flat(uv, HINGE));
        Spot { position: point.extend(0.0) + swing(spot.position), normal: swing(spot.normal) }
    }
}
