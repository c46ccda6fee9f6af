//! Chooses the pixels that a look is drawn with.

use std::sync::Arc;

use image::imageops::{self, FilterType};

use crate::effect::{ColourSpace, Flipbook, Image, Look, NamedImage, Sprite, Texture};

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
            Texture::Builtin(sprite) => (sprite.image(), look.flipbook),
            Texture::Image(named) => match &named.pixels {
                Some(pixels) => (pixels.clone(), look.flipbook),
                None => (Sprite::default().image(), None),
            },
        };
        let flipbook = flipbook.unwrap_or_default();
        (Self { space, image: with_a_texel_for_each_frame(image, flipbook) }, flipbook)
    }
}

/// Whether it is drawn with a built-in sprite.
pub(super) fn is_generated(texture: &Texture) -> bool {
    !matches!(texture, Texture::Image(NamedImage { pixels: Some(_), .. }))
}

/// A frame with no texel of its own would read the texture beside it in the atlas.
fn with_a_texel_for_each_frame(image: Arc<Image>, flipbook: Flipbook) -> Arc<Image> {
    let (width, height) = (image.width().max(flipbook.columns), image.height().max(flipbook.rows));
    if (width, height) == image.dimensions() {
        return image;
    }
    Arc::new(imageops::resize(&*image, width, height, FilterType::Nearest))
}
