//! Textures, flipbooks and blends.

use serde::de::{self, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::effect::{Flipbook, NamedImage, Playback, Sprite, StartFrame, Texture};

impl Serialize for NamedImage {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(to)
    }
}

impl<'de> Deserialize<'de> for NamedImage {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from).map(|name| Self { name, pixels: None })
    }
}

impl Serialize for Texture {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Builtin(sprite) => sprite.serialize(to),
            Self::Image(image) => image.serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for Texture {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let image = NamedImage::deserialize(from)?;
        if image.name.contains(['.', '/', '\\']) {
            Ok(Self::Image(image))
        } else {
            Sprite::deserialize(image.name.into_deserializer()).map(Self::Builtin)
        }
    }
}

impl Serialize for StartFrame {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Fixed(frame) => frame.serialize(to),
            Self::Random => "random".serialize(to),
        }
    }
}

impl<'de> Deserialize<'de> for StartFrame {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Frame(u32),
            Word(String),
        }
        match Written::deserialize(from) {
            Ok(Written::Frame(frame)) => Ok(Self::Fixed(frame)),
            Ok(Written::Word(word)) if word == "random" => Ok(Self::Random),
            _ => Err(de::Error::custom("write a frame's number, or \"random\"")),
        }
    }
}

/// A [`Flipbook`] as it is written, with a key for each kind of [`Playback`].
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FlipbookTable {
    rows: Option<u32>,
    columns: Option<u32>,
    first: Option<u32>,
    frames: Option<u32>,
    cycles: Option<f32>,
    duration: Option<f32>,
    start: Option<StartFrame>,
    blend_frames: Option<bool>,
}

impl TryFrom<FlipbookTable> for Flipbook {
    type Error = &'static str;

    fn try_from(table: FlipbookTable) -> Result<Self, Self::Error> {
        let default = Self::default();
        Ok(Self {
            rows: table.rows.unwrap_or(default.rows),
            columns: table.columns.unwrap_or(default.columns),
            first: table.first.unwrap_or(default.first),
            frames: table.frames,
            playback: match (table.cycles, table.duration) {
                (None, None) => default.playback,
                (Some(cycles), None) => Playback::Cycles(cycles),
                (None, Some(seconds)) => Playback::Duration(seconds),
                (Some(_), Some(_)) => return Err("give `cycles` or `duration`, not both"),
            },
            start: table.start.unwrap_or(default.start),
            blend_frames: table.blend_frames.unwrap_or(default.blend_frames),
        })
    }
}

impl From<Flipbook> for FlipbookTable {
    fn from(book: Flipbook) -> Self {
        let default = Flipbook::default();
        let (cycles, duration) = match book.playback {
            playback if playback == default.playback => (None, None),
            Playback::Cycles(cycles) => (Some(cycles), None),
            Playback::Duration(seconds) => (None, Some(seconds)),
        };
        Self {
            rows: Some(book.rows),
            columns: Some(book.columns),
            first: (book.first != default.first).then_some(book.first),
            frames: book.frames,
            cycles,
            duration,
            start: (book.start != default.start).then_some(book.start),
            blend_frames: (book.blend_frames != default.blend_frames).then_some(book.blend_frames),
        }
    }
}

/// A blend's name, or a table of its two factors.
pub(crate) mod blend {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::effect::notation::Form;
    use crate::effect::{Blend, BlendFactor};

    #[derive(Deserialize, Serialize)]
    #[serde(deny_unknown_fields)]
    struct Factors {
        source: BlendFactor,
        destination: BlendFactor,
    }

    pub(crate) fn serialize<S: Serializer>(blend: &Blend, to: S) -> Result<S::Ok, S::Error> {
        match *blend {
            Blend::Factors { source, destination } => Factors { source, destination }.serialize(to),
            named => named.serialize(to),
        }
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Blend, D::Error> {
        Ok(match Form::read(from, "a blend's name, or `{ source, destination }`")? {
            Form::Short(named) => named,
            Form::Table(Factors { source, destination }) => Blend::Factors { source, destination },
        })
    }
}
