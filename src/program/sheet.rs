//! Chooses the pixels that a look is drawn with.

use std::sync::Arc;

use crate::effect::{Blend, BlendFactor, ColourSpace, Flipbook, Image, Look, Sprite, Texture};

/// A texture, and the space that its mipmaps are averaged in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sheet {
    pub(crate) space: ColourSpace,
    pub(crate) image: Arc<Image>,
}

impl Sheet {
    /// The look's texture, and how it is cut up. A missing one is the default sprite, whole.
    pub(super) fn of(look: &Look, space: ColourSpace) -> (Self, Flipbook) {
        let (image, flipbook) = match &look.texture {
            Texture::Builtin(sprite) => (generated(*sprite, look.blend, space), look.flipbook),
            Texture::Image(named) => match &named.pixels {
                Some(pixels) => (pixels.clone(), look.flipbook),
                None => (generated(Sprite::default(), look.blend, space), None),
            },
        };
        (Self { space, image }, flipbook.unwrap_or_default())
    }
}

/// A generated sprite has its shape in alpha. A blend that ignores that would draw squares, so it
/// gets the sprite multiplied by its alpha.
fn generated(sprite: Sprite, blend: Blend, space: ColourSpace) -> Arc<Image> {
    let ignores_alpha = match blend {
        Blend::Premultiplied | Blend::AdditiveMultiply | Blend::Brighten => true,
        Blend::Factors { source, .. } => source != BlendFactor::SourceAlpha,
        _ => false,
    };
    let mut image = sprite.image();
    if ignores_alpha {
        for texel in Arc::make_mut(&mut image).pixels_mut() {
            let alpha = f32::from(texel[3]) / 255.0;
            for byte in &mut texel.0[..3] {
                let light = space.decode(f32::from(*byte) / 255.0) * alpha;
                *byte = (space.encode(light) * 255.0).round() as u8;
            }
        }
    }
    image
}
