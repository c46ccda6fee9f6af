//! When, where and how fast particles are born.

use glam::{Vec2, Vec3};

use super::{Affectors, Colour, ColourRange, Look, Range, Shape};

/// One source of particles. Times are in seconds and angles in degrees.
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    /// A label for people.
    pub name: String,
    /// The volume that particles start in.
    pub shape: Shape,
    /// The shape's X, Y and Z axes, in place of those that turning Y to `direction` gives.
    pub shape_axes: Option<[Vec3; 3]>,
    /// The shape's centre.
    pub position: Vec3,
    /// The axis of the cone that particles leave in. Only its direction counts.
    pub direction: Vec3,
    /// Aims each particle's cone away from this point instead of along `direction`.
    pub radiate_from: Option<Vec3>,
    /// The cone's half-angle: 0 is a line, 180 every direction.
    pub angle: f32,
    /// Units a second; negative goes backwards.
    pub speed: Range,
    /// The share of the emitter's own velocity that a newborn takes on, in world space.
    pub inherit_velocity: f32,
    /// How long a particle lives.
    pub lifetime: Range,
    /// The colour at birth.
    pub colour: ColourRange,
    /// Width and height at birth, in place of the effect's.
    pub size: Option<Vec2>,
    /// Multiplies a particle's width and height alike.
    pub size_factor: Range,
    /// Evenly spaced births a second. Left out, it is [`Emitter::DEFAULT_RATE`], or 0 if there are
    /// `bursts` or a `rate_over_distance`.
    pub rate: Option<f32>,
    /// Births for each unit that the emitter moves.
    pub rate_over_distance: f32,
    /// Births all at once, in order of time. They come again with each loop.
    pub bursts: Vec<Burst>,
    /// The wait before the emitter first switches on.
    pub delay: Range,
    /// How long it stays on; for ever if left out.
    pub duration: Option<Range>,
    /// Switches on again after each `duration` and `loop_delay`.
    pub looping: bool,
    /// How long it stays off between loops.
    pub loop_delay: Range,
    /// What changes its particles as they age.
    pub affectors: Affectors,
    /// How its particles are drawn.
    pub look: Look,
}

impl Emitter {
    /// Births a second of an emitter that names no way of emitting.
    pub const DEFAULT_RATE: f32 = 10.0;

    /// Births a second, with the default filled in.
    pub fn births_per_second(&self) -> f32 {
        let emits_otherwise = !self.bursts.is_empty() || self.rate_over_distance > 0.0;
        let default = if emits_otherwise { 0.0 } else { Self::DEFAULT_RATE };
        self.rate.unwrap_or(default)
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self {
            name: String::new(),
            shape: Shape::Point,
            shape_axes: None,
            position: Vec3::ZERO,
            direction: Vec3::Y,
            radiate_from: None,
            angle: 0.0,
            speed: 1.0.into(),
            inherit_velocity: 0.0,
            lifetime: 2.0.into(),
            colour: Colour::WHITE.into(),
            size: None,
            size_factor: 1.0.into(),
            rate: None,
            rate_over_distance: 0.0,
            bursts: Vec::new(),
            delay: 0.0.into(),
            duration: None,
            looping: false,
            loop_delay: 0.0.into(),
            affectors: Affectors::default(),
            look: Look::default(),
        }
    }
}

/// Many births at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    /// Seconds after the emitter switches on; no later than its shortest duration.
    pub time: f32,
    /// How many.
    pub count: u32,
}
