//! Halves textures for the atlas.

use std::sync::{LazyLock, OnceLock};

use crate::effect::{ColourSpace, Image};
use crate::program::Sheet;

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

/// A texture, whose mipmaps are made by the first to ask.
#[derive(Debug)]
pub(super) struct Mipmapped {
    pub(super) sheet: Sheet,
    mipmaps: OnceLock<Vec<Image>>,
}

impl Mipmapped {
    pub(super) fn new(sheet: Sheet) -> Self {
        Self { sheet, mipmaps: OnceLock::new() }
    }

    pub(super) fn is_made(&self) -> bool {
        self.mipmaps.get().is_some()
    }

    /// None for one of the host's, whose mipmaps the device makes.
    pub(super) fn mipmaps(&self) -> &[Image] {
        let make = |image| mipmaps(image, self.sheet.space);
        self.mipmaps.get_or_init(|| self.sheet.image().map(make).unwrap_or_default())
    }
}

/// The mipmaps below `image`, until a side has one texel. So that texels keep their places in the
/// atlas, each is the mean of four, and the last of a row or column takes in what is left over.
pub(crate) fn mipmaps(image: &Image, space: ColourSpace) -> Vec<Image> {
    let mut levels = Vec::new();
    for level in 0..image.width().min(image.height()).ilog2() {
        let [columns, rows] = [image.width(), image.height()].map(|side| sources(side, level));
        let larger = levels.last().unwrap_or(image);
        levels.push(Image::from_fn(columns.len() as u32, rows.len() as u32, |x, y| {
            mean(larger, &columns[x as usize], &rows[y as usize], space)
        }));
    }
    levels
}

/// A row or column of one mipmap, which goes into the next.
struct Source {
    place: u32,
    /// How many rows or columns of the full-size texture it stands for.
    weight: u32,
}

/// For each row or column of the mipmap after `level`, those of `level` that make it.
fn sources(full_side: u32, level: u32) -> Vec<Vec<Source>> {
    let side = full_side >> level;
    let mut groups: Vec<_> = (0..side / 2).map(|_| Vec::new()).collect();
    for place in 0..side {
        let weight = if place == side - 1 { full_side - (place << level) } else { 1 << level };
        groups[(place / 2).min(side / 2 - 1) as usize].push(Source { place, weight });
    }
    groups
}

fn mean(image: &Image, columns: &[Source], rows: &[Source], space: ColourSpace) -> image::Rgba<u8> {
    let (to_linear, to_byte) = (&*TO_LINEAR, &*TO_BYTE);
    let encoded_channels = if space == ColourSpace::Linear { 3 } else { 0 };
    let (mut sums, mut area) = ([0; 4], 0);
    for row in rows {
        for column in columns {
            let weight = u64::from(row.weight * column.weight);
            area += weight;
            for (channel, byte) in
                image.get_pixel(column.place, row.place).0.into_iter().enumerate()
            {
                let value = if channel < encoded_channels {
                    to_linear[usize::from(byte)]
                } else {
                    byte.into()
                };
                sums[channel] += weight * u64::from(value);
            }
        }
    }
    image::Rgba(std::array::from_fn(|channel| {
        let value = (sums[channel] + area / 2) / area;
        if channel < encoded_channels { to_byte[value as usize] } else { value as u8 }
    }))
}
