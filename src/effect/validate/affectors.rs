//! Checks an emitter's affectors.

use super::check::{ANY, Check, NOT_NEGATIVE, SECONDS};
use crate::effect::{Affectors, Scale};

pub(super) fn affectors(check: &mut Check, affectors: &Affectors) {
    if let Some(force) = affectors.force {
        check.at("force").numbers(force.as_ref(), ANY);
    }
    if let Some(drag) = affectors.drag {
        check.at("drag").number(drag, NOT_NEGATIVE);
    }
    if let Some(rotation) = affectors.rotation {
        check.at("rotation").at("start").range(rotation.start, ANY);
        check.at("rotation").at("speed").range(rotation.speed, ANY);
    }
    match &affectors.scale {
        None => {}
        Some(Scale::Rate(rate)) => {
            check.at("scale").at("rate").numbers(rate.as_ref(), ANY);
        }
        Some(Scale::To(_)) => {}
        Some(Scale::Curve(keys)) => {
            check
                .at("scale")
                .at("curve")
                .keys(keys, |key, factors| key.numbers(factors.as_ref(), ANY));
        }
    }
    if let Some(keys) = &affectors.colour_gradient {
        check.at("colour_gradient").keys(keys, |key, colour| key.colour(colour));
    }
    if let Some(image) = &affectors.colour_image {
        let mut check = check.at("colour_image");
        match &image.pixels {
            Some(pixels) => check.image(pixels),
            None => check.fail("has no pixels", "make it with `NamedImage::new`"),
        }
    }
    if let Some(fade) = affectors.colour_fade {
        let mut check = check.at("colour_fade");
        check.at("rate").numbers(fade.rate.as_ref(), ANY);
        if let Some(stage) = fade.then {
            check.at("then").at("life_left").number(stage.life_left, SECONDS);
            check.at("then").at("rate").numbers(stage.rate.as_ref(), ANY);
        }
    }
}
