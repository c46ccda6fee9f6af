//! Translates the blend and the texture.

use std::error::Error;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use plist::Value;

use super::keys::Keys;
use crate::effect::BlendFactor::{
    self, DestinationColour, One, OneMinusDestinationColour, OneMinusSourceAlpha,
    OneMinusSourceColour, SourceAlpha, SourceColour, Zero,
};
use crate::effect::{Blend, Image, Look, NamedImage, Texture};
use crate::formats::assets::Assets;
use crate::formats::{files, images};

const FILE_NAME: &str = "textureFileName";
const IMAGE_DATA: &str = "textureImageData";
const STAND_IN: &str = "a built-in sprite is drawn instead";

pub(super) fn translate(keys: &mut Keys, effect_name: &str, assets: &mut Assets, look: &mut Look) {
    look.blend = blend(keys);
    if assets.skip_sprites {
        return;
    }
    let Some(mut image) = texture(keys, effect_name, assets) else {
        return;
    };
    // The runtimes premultiply textures as they load them. `Alpha` does that as it draws.
    if look.blend != Blend::Alpha
        && let Some(pixels) = &mut image.pixels
    {
        premultiply(Arc::make_mut(pixels));
    }
    look.texture = Texture::Image(image);
}

fn blend(keys: &mut Keys) -> Blend {
    let names = ["blendFuncSource", "blendFuncDestination"];
    if names.iter().all(|name| keys.get(name).is_none()) {
        return if keys.flag("blendAdditive") { Blend::Additive } else { Blend::Alpha };
    }
    let numbers = names.map(|name| keys.number(name));
    match numbers.map(factor) {
        // For this pair alone, the runtimes premultiply the particle's colour too.
        _ if numbers == [1.0, 771.0] => Blend::Alpha,
        [Some(SourceAlpha), Some(One)] => Blend::Additive,
        [Some(source), Some(destination)] if [source, destination] != [Zero, Zero] => {
            Blend::Factors { source, destination }
        }
        _ => {
            keys.warn(
                names[0],
                &format!("and `{}` are {numbers:?}, which draws nothing useful, so particles are blended by alpha", names[1]),
                "use 1 and 771 for that, or 770 and 1 to add light",
            );
            Blend::Alpha
        }
    }
}

/// By OpenGL's numbers. Effects were made on an opaque screen, so the target's alpha counts as 1.
fn factor(number: f64) -> Option<BlendFactor> {
    Some(match number {
        0.0 | 773.0 | 776.0 => Zero,
        1.0 | 772.0 => One,
        768.0 => SourceColour,
        769.0 => OneMinusSourceColour,
        770.0 => SourceAlpha,
        771.0 => OneMinusSourceAlpha,
        774.0 => DestinationColour,
        775.0 => OneMinusDestinationColour,
        _ => return None,
    })
}

/// The named file, or else the embedded image.
fn texture(keys: &mut Keys, effect_name: &str, assets: &mut Assets) -> Option<NamedImage> {
    let path = keys.text(FILE_NAME);
    // A path is often the one on its author's disk.
    let bare = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let name = if assets.folders.find(path).is_some() { path } else { bare };
    let mut image = NamedImage { name: name.to_owned(), pixels: None };
    let is_named = !image.name.is_empty();
    let missing = assets.fill_sprite(&mut image, &keys.place(FILE_NAME));
    if image.pixels.is_some() {
        return Some(image);
    }
    match embedded(keys) {
        Ok(Some(pixels)) => {
            let name = if is_named { image.name } else { format!("{effect_name}.png") };
            return Some(NamedImage::new(name, pixels));
        }
        Ok(None) if is_named => keys.notes.extend(missing),
        Ok(None) => keys.warn(FILE_NAME, &format!("names no image; {STAND_IN}"), "name one"),
        Err(why) => keys.warn(
            IMAGE_DATA,
            &format!("is damaged: {}; {STAND_IN}", why.to_string().trim_end_matches(['.', '\n'])),
            &format!(
                "export the effect again, or put the image that `{FILE_NAME}` names beside it"
            ),
        ),
    }
    is_named.then_some(image)
}

fn embedded(keys: &Keys) -> Result<Option<Image>, Box<dyn Error>> {
    let packed = match keys.get(IMAGE_DATA) {
        Some(Value::Data(bytes)) => bytes.clone(),
        _ => STANDARD.decode(keys.text(IMAGE_DATA).split_whitespace().collect::<String>())?,
    };
    let inflater: Box<dyn Read> = match packed.as_slice() {
        [] => return Ok(None),
        gzip @ [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(gzip)),
        zlib => Box::new(ZlibDecoder::new(zlib)),
    };
    // With no extension to go by, the content alone names the format.
    images::decode(&files::take_image(inflater)?, Path::new("")).map(Some)
}

fn premultiply(image: &mut Image) {
    for image::Rgba([colour @ .., alpha]) in image.pixels_mut() {
        *colour = colour.map(|value| ((u16::from(value) * u16::from(*alpha) + 127) / 255) as u8);
    }
}
