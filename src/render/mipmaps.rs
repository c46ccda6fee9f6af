//! Halves textures for the atlas.

use std::sync::LazyLock;

use crate::effect::{ColourSpace, Image};

/// Steps of linear light: enough that every sRGB byte has one to itself.
const STEPS: u32 = 1 << 14;

static TO_LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|byte| {
        (ColourSpace::Linear.decode(byte as f32 / 255.0) * STEPS as f32).round() as u32
    })
});
static TO_BYTE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let byte =
        |step| (ColourSpace::Linear.encode(step as f32 / STEPS as f32) * 255.0).round() as u8;
    (0..=STEPS).map(byte).collect()
});

/// The mipmaps below `image`, until a side has one texel. A texel is always the mean of exactly
/// four, and an odd last row or column is dropped, so that texels keep their places in the atlas.
pub(super) fn mipmaps(image: &Image, space: ColourSpace) -> Vec<Image> {
    std::iter::successors(halve(image, space), |larger| halve(larger, space)).collect()
}

fn halve(image: &Image, space: ColourSpace) -> Option<Image> {
    let (width, height) = (image.width() / 2, image.height() / 2);
    let (to_linear, to_byte) = (&*TO_LINEAR, &*TO_BYTE);
    let texel = |x: u32, y: u32| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
            .map(|(dx, dy)| image.get_pixel(2 * x + dx, 2 * y + dy).0);
        image::Rgba(std::array::from_fn(|channel| {
            if space == ColourSpace::Linear && channel < 3 {
                to_byte[(four
                    .iter()
                    .map(|texel| to_linear[usize::from(texel[channel])])
                    .sum::<u32>() as usize
                    + 2)
                    / 4]
            } else {
                ((four.iter().map(|texel| u32::from(texel[channel])).sum::<u32>() + 2) / 4) as u8
            }
        }))
    };
    (width > 0 && height > 0).then(|| Image::from_fn(width, height, texel))
}
