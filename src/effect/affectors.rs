//! What changes a particle as it ages.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::notation::{omit, optional_size_curve, size, size_curve};
use super::{Colour, ColourRange, Curve, NamedImage, Range};

/// An emitter's affectors. Each that is present switches on one specialization constant.
///
/// The birth colour moves towards `colour_to`, is multiplied by the gradients and by the image,
/// and is then faded.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Affectors {
    /// A constant acceleration, in units a second squared.
    pub force: Option<Vec3>,
    /// Slows particles: alone, it multiplies their speed by `exp(-drag × age)`.
    pub drag: Option<f32>,
    /// Multiplies `drag` over life.
    pub drag_curve: Option<Curve<f32>>,
    /// Multiplies how fast a particle moves over life. Forces and drag change the velocity that it
    /// multiplies, so one that is brought to a stop can go on again.
    pub speed_curve: Option<Curve<f32>>,
    /// Averages the velocity towards a vector, as a wind does.
    pub approach: Option<Approach>,
    /// Adds a circling about the point that the particle would otherwise be at.
    pub orbit: Option<Orbit>,
    /// Acceleration away from the emitter's position, drawn for each particle.
    pub radial_acceleration: Option<Range>,
    /// Acceleration anticlockwise about the emitter's direction through its position, or about Z in
    /// a planar effect, drawn for each particle.
    pub tangential_acceleration: Option<Range>,
    /// Jostles particles at each step.
    pub random_velocity: Option<RandomVelocity>,
    /// No particle goes faster than this, in units a second.
    pub speed_limit: Option<f32>,
    /// Lets the fields and colliders of the host's scene touch its particles.
    #[serde(skip_serializing_if = "omit::default")]
    pub scene: bool,
    /// Turns particles in their own plane.
    pub rotation: Option<Rotation>,
    /// Multiplies the `speed` of `rotation` over life.
    pub spin_curve: Option<Curve<f32>>,
    /// Changes width and height.
    pub scale: Option<Scale>,
    /// Factors of width and height, with keys at speeds in the effect's own units a second.
    #[serde(with = "optional_size_curve", skip_serializing_if = "omit::default")]
    pub size_by_speed: Option<Curve<Vec2>>,
    /// The colour at death, drawn for each particle, and reached in a straight line.
    pub colour_to: Option<ColourRange>,
    /// Multiplies the colour by a gradient over life.
    pub colour_gradient: Option<Curve<Colour>>,
    /// Multiplies the colour by a gradient with keys at speeds, in the effect's own units a second.
    pub colour_by_speed: Option<Curve<Colour>>,
    /// Multiplies the colour by an image's top row, read left to right over life.
    pub colour_image: Option<NamedImage>,
    /// Adds to the colour at a steady rate.
    pub colour_fade: Option<ColourFade>,
}

/// A particle's angle. See [`Rotate`](super::Rotate) for which way is positive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rotation {
    /// Degrees at birth.
    #[serde(skip_serializing_if = "omit::default")]
    pub start: Range,
    /// Degrees a second.
    #[serde(skip_serializing_if = "omit::default")]
    pub speed: Range,
    /// Degrees at death, reached at a steady rate. `speed` adds to that.
    pub end: Option<Range>,
    /// Starts each particle at minus the angle from X to the way it sets out in XY, in place of
    /// `start`. The turn to `end` is still that from `start`.
    #[serde(skip_serializing_if = "omit::default")]
    pub align: bool,
}

/// Velocity moves towards a vector: what is left of the difference is `exp(-rate × age)`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Approach {
    /// Units a second.
    #[serde(default)]
    pub velocity: Vec3,
    /// How soon, in 1 / seconds.
    pub rate: f32,
}

/// A circling in the XY plane of a planar effect (from X towards Y), and otherwise about Y (from X
/// towards −Z). Each range is drawn for each particle.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Orbit {
    /// Degrees at birth.
    #[serde(default, skip_serializing_if = "omit::default")]
    pub start: Range,
    /// Degrees a second.
    #[serde(default, skip_serializing_if = "omit::default")]
    pub speed: Range,
    /// At birth.
    pub radius: Range,
    /// At death, reached at a steady rate. Left out, the radius stays as it is.
    pub end_radius: Option<Range>,
}

/// Random changes of velocity. The spread that they build up does not depend on the step rate.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct RandomVelocity {
    /// At 60 steps a second, each adds up to this many sixtieths to each axis of the velocity.
    pub strength: f32,
    /// The share of particles that each step jostles, drawn anew.
    #[serde(skip_serializing_if = "omit::one")]
    pub share: f32,
    /// Changes only the direction.
    #[serde(skip_serializing_if = "omit::default")]
    pub keep_speed: bool,
    /// Leaves alone the particles that are not moving.
    #[serde(skip_serializing_if = "omit::default")]
    pub skip_resting: bool,
}

impl Default for RandomVelocity {
    fn default() -> Self {
        Self { strength: 1.0, share: 1.0, keep_speed: false, skip_resting: false }
    }
}

/// How width and height change.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Units a second added to width and height, each stopping at 0.
    #[serde(with = "size")]
    Rate(Vec2),
    /// Factors of width and height over life. A negative one flips the sprite.
    #[serde(with = "size_curve")]
    Curve(Curve<Vec2>),
    /// The size factor at death, drawn for each particle, and reached at a steady rate. A draw
    /// below 0 counts as 0.
    To(Range),
}

/// A steady change of colour. A channel stops at 0, and at 1 or its starting value if that is more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColourFade {
    /// Change a second of red, green, blue and alpha.
    pub rate: Vec4,
    /// Another rate for the end of life.
    pub then: Option<FadeStage>,
}

/// The second stage of a [`ColourFade`].
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct FadeStage {
    /// It takes over when a particle has this many seconds left.
    pub life_left: f32,
    /// Change a second of red, green, blue and alpha.
    pub rate: Vec4,
}
