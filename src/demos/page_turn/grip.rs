//! Finds the pose that keeps a point of the page under the pointer.
//!
//! A pose has six numbers and the pointer fixes two. So the pose first eases towards one that looks
//! natural, and then takes the shortest way from there to the pointer.

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

use super::curl::{HINGE, Numbers, PAGE, Pose, Shape, flat};
use crate::demos::ease;

/// How readily each of a pose's numbers gives way.
const GIVE: Numbers = [0.6, 0.4, 0.4, 1.6, 0.2, 0.4];
const NUDGE: f32 = 2e-3;
/// About a pixel of a large window.
const PIXEL: f32 = 1.5e-3;
const MOST_STEPS: usize = 40;

/// A hold on a page, in the page's own space.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    /// The point that is held.
    pub(super) uv: Vec2,
    /// The line of sight through the pointer.
    pub(super) eye: Vec3,
    pub(super) sight: Vec3,
}

impl Grip {
    pub(super) fn held(&self, pose: Pose) -> Vec3 {
        Shape::new(pose).at(self.uv).position
    }

    /// From the held point to the pointer as the eye sees them, in units at the book's distance.
    fn miss(&self, pose: Pose) -> Vec2 {
        let way = (self.eye - self.held(pose)).normalize_or_zero();
        // Stereographic, so that it keeps growing past a right angle.
        let offset = way * 2.0 * self.eye.length() / (1.0 - way.dot(self.sight)).max(1e-3);
        let (across, up) = self.sight.any_orthonormal_pair();
        Vec2::new(offset.dot(across), offset.dot(up))
    }

    /// The pose that brings the held point as near the pointer as the page reaches. The search
    /// starts a share of the way from `pose` to the natural one, or more if `pose` is near rest.
    pub(super) fn follow(&self, pose: Pose, share: f32) -> Pose {
        let natural = self.natural();
        let miss = |pose| self.miss(pose).length();
        let mut best = self.settle(pose.towards(natural, share.max(1.0 - pose.bend - pose.swing)));
        // A point that starts to rise moves outwards on the screen before it moves in, so a search
        // can stop short.
        let tight = Pose { bend: Pose::MOST.bend, swing: 0.0, ..natural };
        let stiff = Pose { bend: 0.5, swing: natural.swing.max(0.4), ..natural };
        // The last lifts the whole page, so it must gain more to be worth it.
        for (start, gain) in [(natural, PIXEL), (tight, PIXEL), (stiff, 2.0 * PIXEL)] {
            if miss(best) > gain {
                let other = self.settle(start);
                best = if miss(other) < miss(best) - gain { other } else { best };
            }
        }
        best
    }

    fn settle(&self, mut pose: Pose) -> Pose {
        let (mut miss, mut damping) = (self.miss(pose), 1e-3);
        for _ in 0..MOST_STEPS {
            if miss.length() < 0.1 * PIXEL || damping > 1.0 {
                break;
            }
            let next = self.step(pose, miss, damping);
            let next_miss = self.miss(next);
            if next_miss.length() < miss.length() {
                (pose, miss, damping) = (next, next_miss, (damping / 3.0).max(1e-5));
            } else {
                damping *= 6.0;
            }
        }
        pose
    }

    /// One step of damped least squares.
    fn step(&self, pose: Pose, miss: Vec2, damping: f32) -> Pose {
        let [now, least, most] = [pose, Pose::LEAST, Pose::MOST].map(Pose::to_array);
        let mut slopes: [Vec2; GIVE.len()] = std::array::from_fn(|at| {
            let nudge = if now[at] + NUDGE > most[at] { -NUDGE } else { NUDGE };
            let nudged = pose.moved(|other| if other == at { nudge } else { 0.0 });
            (self.miss(nudged) - miss) / nudge * GIVE[at]
        });
        let solve = |slopes: &[Vec2; GIVE.len()]| {
            let squares = slopes.iter().map(|&by| Mat2::from_cols(by * by.x, by * by.y));
            let pull = (squares.sum::<Mat2>() + Mat2::IDENTITY * damping).inverse() * -miss;
            slopes.map(|slope| slope.dot(pull))
        };
        // A number that presses on its bound leaves the work to the others.
        for _ in 0..2 {
            for (at, by) in solve(&slopes).into_iter().enumerate() {
                if now[at] == if by < 0.0 { least[at] } else { most[at] } {
                    slopes[at] = Vec2::ZERO;
                }
            }
        }
        let by = solve(&slopes);
        // A long step could land in quite another kind of pose.
        let shorten = by.iter().map(|by| by.abs() / 0.3).fold(1.0, f32::max);
        pose.moved(|at| by[at] * GIVE[at] / shorten)
    }

    /// The page peels up against the pull, rolls over, and opens out as it comes down.
    fn natural(&self) -> Pose {
        let (home, beyond) = (flat(self.uv, 0.0), flat(self.uv, HINGE));
        let (mut pose, mut height) = (Pose::default(), 0.0);
        // The pull depends on how high the point is held, and that on the pull.
        for _ in 0..3 {
            let guess = self.held(Pose::default()) + Vec3::Y * height;
            let wanted = self.eye + self.sight * (guess.y - self.eye.y) / self.sight.y.min(-0.1);
            let pull = home - wanted.xz();
            let progress = (pull.x / (2.0 * home.x.max(HINGE))).clamp(0.0, 1.0);
            let opened = ease(0.45, 1.0, progress);

            // A corner lifts before the rest, but the roll must miss the hinge and reach the point.
            let aside = pull.y + 0.4 * home.y * pull.x.max(0.0) * (1.0 - progress);
            let to_corner = PAGE.y / 2.0 - beyond.y * aside.signum();
            let skew = aside.abs().atan2(pull.x.max(0.02)).min(0.7 * beyond.x.atan2(to_corner));
            let free = beyond.x * skew.cos() - to_corner * skew.sin();

            let peeled = pull.with_x(pull.x.max(0.0)).length();
            let length = peeled.clamp(Pose::LEAST.length, 0.85 * free.max(0.3));
            pose = Pose {
                skew: skew.copysign(aside),
                start: free - free.min(peeled.midpoint(length)),
                length,
                bend: 2.8 * (peeled / length).min(1.0).sqrt() * (1.0 - opened).sqrt(),
                droop: ease(0.95, 0.75, self.uv.x) * ease(0.5, 0.1, progress),
                swing: opened.sqrt(),
            };
            height = 0.5 * height + 0.25 * length * pose.bend / 2.8;
        }
        // A hold near the spine has too little page to roll.
        Pose { bend: pose.bend * ease(0.0, 0.25, beyond.x), ..pose }.moved(|_| 0.0)
    }
}
