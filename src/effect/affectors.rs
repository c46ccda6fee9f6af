//! What changes a particle as it ages.

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::notation::{omit, size, size_keys};
use super::{Colour, Key, NamedImage, Range};

/// An emitter's affectors. Each that is present switches on one specialization constant.
///
/// The birth colour is multiplied by the gradient and by the image, and then faded.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Affectors {
    /// A constant acceleration, in units a second squared.
    pub force: Option<Vec3>,
    /// Slows particles: alone, it multiplies their speed by `exp(-drag × age)`.
    pub drag: Option<f32>,
    /// Turns particles in their own plane.
    pub rotation: Option<Rotation>,
    /// Changes width and height.
    pub scale: Option<Scale>,
    /// Multiplies the colour by a gradient over life.
    pub colour_gradient: Option<Vec<Key<Colour>>>,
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
}

/// How width and height change.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    /// Units a second added to width and height, each stopping at 0.
    #[serde(with = "size")]
    Rate(Vec2),
    /// Factors of width and height over life. A negative one flips the sprite.
    #[serde(with = "size_keys")]
    Curve(Vec<Key<Vec2>>),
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
