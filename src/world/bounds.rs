//! A sphere round all that an instance can be drawing.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::placement::{Change, Placement};
use crate::effect::Space;
use crate::program::{Program, Ticks};

/// A ball in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    /// Its centre.
    pub centre: DVec3,
    /// It is infinite when nothing bounds the particles.
    pub radius: f64,
}

/// What an instance has done over a stretch of time.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    has_moved: bool,
    travel: f64,
    largest_scale: f64,
}

/// Where a world-space instance may have left particles. Two stretches that are each a lifetime
/// long cover all that live, without a history.
#[derive(Debug)]
pub(super) struct Wake {
    scale: f64,
    /// The most that any parameter has multiplied a speed or a size by, and at least 1.
    boost: f32,
    since: Ticks,
    present: Stretch,
    previous: Stretch,
}

/// The most that it lengthens any vector: exactly that, unless it shears.
fn scale_of(axes: &DMat3) -> f64 {
    let products = (axes.transpose() * *axes).abs();
    (products * DVec3::ONE).max_element().sqrt()
}

impl Wake {
    pub(super) fn new(axes: &DMat3, now: Ticks) -> Self {
        let scale = scale_of(axes);
        let still = Stretch { has_moved: false, travel: 0.0, largest_scale: scale };
        Self { scale, boost: 1.0, since: now, present: still, previous: still }
    }

    pub(super) fn restart(&mut self, now: Ticks) {
        (self.since, self.present, self.previous) = (now, self.at_rest(), self.at_rest());
    }

    fn at_rest(&self) -> Stretch {
        Stretch { has_moved: false, travel: 0.0, largest_scale: self.scale }
    }

    pub(super) fn allow_for(&mut self, factor: f32) {
        self.boost = self.boost.max(factor);
    }

    /// For a move that ends now.
    #[inline]
    pub(super) fn note(&mut self, change: Change, from: &DAffine3, to: &DAffine3) {
        match change {
            Change::None => return,
            Change::Position => (),
            Change::Axes => self.scale = scale_of(&to.matrix3),
        }
        self.present = Stretch {
            has_moved: true,
            travel: self.present.travel + from.translation.distance(to.translation),
            largest_scale: self.present.largest_scale.max(self.scale),
        };
    }

    /// For births at a place that no move need pass through.
    pub(super) fn note_visit(&mut self, change: Change, home: &DAffine3, place: &DAffine3) {
        self.note(change, home, place);
        self.note(change, place, home);
    }

    /// Forgets the moves whose particles have died. `now` is the end of every move so far.
    pub(super) fn age(&mut self, now: Ticks, memory: Ticks) {
        if now - self.since >= memory {
            let still = self.at_rest();
            (self.since, self.previous) = (now, std::mem::replace(&mut self.present, still));
        }
    }

    /// Before any view scale. `position` is where the last move ended.
    #[inline]
    pub(super) fn sphere(
        &self,
        program: &Program,
        position: DVec3,
        placement: &Placement,
    ) -> Sphere {
        let (reach, Self { present, previous, .. }) = (f64::from(program.reach * self.boost), self);
        if program.space == Space::Local {
            return Sphere {
                centre: placement.transform.translation,
                radius: reach * scale_of(&placement.transform.matrix3),
            };
        }
        let radius = match program.is_flung_by_moves && (present.has_moved || previous.has_moved) {
            true => f64::INFINITY,
            false => {
                reach * present.largest_scale.max(previous.largest_scale)
                    + present.travel
                    + previous.travel
            }
        };
        Sphere { centre: position, radius }
    }
}

impl Sphere {
    /// As any camera draws it under a placement's view scale.
    pub(super) fn view_scaled(self, placement: &Placement) -> Self {
        // An infinite reach times a scale of 0 is not a number.
        let radius = if self.radius.is_nan() { f64::INFINITY } else { self.radius };
        if placement.view_scale == Vec3::ONE {
            return Self { radius, ..self };
        }
        let (root, scale) =
            (placement.root_position(), f64::from(placement.view_scale.abs().max_element()));
        Self {
            centre: root,
            radius: (self.centre.distance(root) + radius) * scale.max(f64::MIN_POSITIVE),
        }
    }
}
