//! Folds a system's list of affectors into our one of each kind.

use glam::{Vec2, Vec4};

use super::motion::Motion;
use super::script::Block;
use super::settings::{Settings, ordered};
use super::timing::Step;
use super::value::{Reference, Value};
use super::{deflector, interpolator};
use crate::effect::limits::MAX_SECONDS;
use crate::effect::{
    Affectors, Collider, Colour, ColourFade, Emitter, FadeStage, Flipbook, Key, NamedImage,
    Playback, Range, Rotation, Scale, StartFrame,
};
use crate::formats::assets::Assets;
use crate::formats::diagnostic::{Diagnostic, Place};

/// Reads one type of affector into what has been folded so far.
type Fold = fn(&mut Folded, &mut Settings);

pub(super) const KINDS: &[(&str, Fold)] = &[
    ("LinearForce", |folded, settings| folded.motion.linear_force(settings)),
    ("DirectionRandomiser", |folded, settings| folded.motion.direction_randomiser(settings)),
    ("DeflectorPlane", |folded, settings| folded.planes.extend(deflector::collider(settings))),
    ("ColourFader", Folded::colour_fader),
    ("ColourFader2", Folded::colour_fader2),
    ("ColourInterpolator", Folded::colour_interpolator),
    ("ColourImage", Folded::colour_image),
    ("Scaler", Folded::scaler),
    ("Rotator", Folded::rotator),
    ("TextureAnimator", Folded::texture_animator),
];

/// The joint result of a system's affectors.
#[derive(Default)]
pub(super) struct Folded {
    motion: Motion,
    pub(super) planes: Vec<Collider>,
    growth: f32,
    size_factor: Option<Range>,
    rotation: Rotation,
    rotators: f32,
    fade: Option<ColourFade>,
    ramp: Option<Ramp>,
    pub(super) animation: Option<Animation>,
}

/// What replaces a particle's colour on every step.
enum Ramp {
    Keys(Vec<Key<Colour>>),
    Image(NamedImage, Place),
}

/// The frames that a `TextureAnimator` plays, on a sheet whose size the system gives.
pub(super) struct Animation {
    pub(super) flipbook: Flipbook,
    pub(super) place: Place,
}

impl Folded {
    pub(super) fn add(&mut self, fold: Fold, block: &Block, notes: &mut Vec<Diagnostic>) {
        let mut settings = Settings::new(block, notes);
        fold(self, &mut settings);
        settings.finish();
    }

    fn colour_fader(&mut self, settings: &mut Settings) {
        let rate = fade_rate(settings, "");
        let fade = self.fade.get_or_insert_default();
        fade.rate += rate;
        if let Some(then) = &mut fade.then {
            then.rate += rate;
        }
    }

    fn colour_fader2(&mut self, settings: &mut Settings) {
        let life_left = settings.number("state_change", 1.0).clamp(0.0, MAX_SECONDS);
        let fade = self.fade.get_or_insert_default();
        let then = fade.then.get_or_insert(FadeStage { life_left, rate: fade.rate });
        if then.life_left != life_left {
            settings.warn(
                "this fader changes state at another time than the one before, whose time is used",
                "give both the same `state_change`",
            );
        }
        fade.rate += fade_rate(settings, "1");
        then.rate += fade_rate(settings, "2");
    }

    fn colour_interpolator(&mut self, settings: &mut Settings) {
        self.ramp = Some(Ramp::Keys(interpolator::keys(settings)));
    }

    fn colour_image(&mut self, settings: &mut Settings) {
        match settings.get("image").map(Value::reference) {
            Some(Reference { name, place }) => {
                self.ramp = Some(Ramp::Image(NamedImage { name, pixels: None }, place))
            }
            None => {
                settings.warn("this affector names no image, so it is skipped", "add `image FILE`")
            }
        }
    }

    fn scaler(&mut self, settings: &mut Settings) {
        self.growth += settings.number("rate", 0.0);
        if let Some(ends) = settings.get("scale_range").map(Value::numbers) {
            let [min, max] = ends.map(|end| end.max(0.0));
            let (new, old) =
                (ordered(Range::new(min, max)), self.size_factor.unwrap_or(1.0.into()));
            self.size_factor = Some(Range::new(old.min * new.min, old.max * new.max));
        }
    }

    /// The last one's draws stand, and each one applies that speed.
    fn rotator(&mut self, settings: &mut Settings) {
        self.rotators += 1.0;
        let mut range = |name: &str, times: f32| {
            let mut end = |end| times * settings.number(&format!("{name}_range_{end}"), 0.0);
            ordered(Range::new(end("start"), end("end")))
        };
        self.rotation = Rotation {
            start: range("rotation", 1.0),
            speed: range("rotation_speed", self.rotators),
            ..Rotation::default()
        };
    }

    fn texture_animator(&mut self, settings: &mut Settings) {
        let start = settings.get("texcoord_start").map_or(0, Value::count);
        let seconds = settings.number("duration", 0.0);
        let (first, playback) = match seconds {
            0.0 => (start, Playback::Cycles(1.0)),
            // A frozen particle keeps its frame of birth, which OGRE does not count from `start`.
            ..0.0 => (0, Playback::Cycles(0.0)),
            _ => (start, Playback::Duration(seconds.min(MAX_SECONDS))),
        };
        let flipbook = Flipbook {
            first,
            frames: Some(settings.get("texcoord_count").map_or(0, Value::count)),
            playback,
            start: if settings.flag("random_offset", false) {
                StartFrame::Random
            } else {
                StartFrame::Fixed(0)
            },
            ..Flipbook::default()
        };
        self.animation = Some(Animation { flipbook, place: settings.place().clone() });
    }

    /// Returns a warning if the image cannot be had.
    pub(super) fn fill_image(&mut self, assets: &mut Assets) -> Option<Diagnostic> {
        let Some(Ramp::Image(image, place)) = &mut self.ramp else {
            return None;
        };
        let error = assets.fill(image, place).err()?;
        self.ramp = None;
        Some(error.forgiven("particles keep their emitter's colour"))
    }

    pub(super) fn apply(&self, step: Step, emitter: &mut Emitter) {
        emitter.size_factor = self.size_factor.unwrap_or(emitter.size_factor);
        emitter.affectors = Affectors {
            rotation: unless_default(self.rotation),
            scale: unless_default(Vec2::splat(self.growth)).map(Scale::Rate),
            ..self.motion.affectors(step)
        };
        // Ours multiply the colour where OGRE's replace it, birth colour and fades included.
        if self.ramp.is_some() {
            emitter.colour = Colour::WHITE.into();
        }
        match (&self.ramp, self.fade) {
            (Some(Ramp::Keys(keys)), _) => {
                emitter.affectors.colour_gradient = Some(keys.clone().into())
            }
            (Some(Ramp::Image(image, _)), _) => {
                emitter.affectors.colour_image = Some(image.clone())
            }
            (None, Some(fade)) => {
                emitter.affectors.colour_fade = unless_default(fade);
                // A fader's first step clamps the colour.
                for end in [&mut emitter.colour.start, &mut emitter.colour.end] {
                    if let Colour::Numbers(numbers) = end {
                        *numbers = numbers.min(Vec4::ONE);
                    }
                }
            }
            (None, None) => {}
        }
    }
}

fn fade_rate(settings: &mut Settings, stage: &str) -> Vec4 {
    ["red", "green", "blue", "alpha"]
        .map(|channel| settings.number(&format!("{channel}{stage}"), 0.0))
        .into()
}

/// An affector that changes nothing would still cost a pipeline variant.
fn unless_default<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}
