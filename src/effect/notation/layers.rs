//! Sets of layers.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::effect::Layers;

impl Serialize for Layers {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if *self == Self::ALL {
            return "all".serialize(to);
        }
        to.collect_seq((0..u32::BITS).filter(|layer| self.meets(Self(1 << layer))))
    }
}

impl<'de> Deserialize<'de> for Layers {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Numbers(Vec<u32>),
            Word(String),
        }
        match Written::deserialize(from) {
            Ok(Written::Numbers(layers)) if layers.iter().all(|&layer| layer < u32::BITS) => {
                Ok(Self(layers.iter().fold(0, |bits, layer| bits | 1 << layer)))
            }
            Ok(Written::Word(word)) if word == "all" => Ok(Self::ALL),
            _ => Err(de::Error::custom("write a list of layers from 0 to 31, or \"all\"")),
        }
    }
}
