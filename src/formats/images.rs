//! Decodes image files.

use std::error::Error;
use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use image_dds::Surface;
use image_dds::ddsfile::{Dds, PixelFormat, PixelFormatFlags};

use super::files::{Files, MAX_IMAGE_BYTES};
use crate::effect::Image;
use crate::effect::limits::MAX_IMAGE_SIDE;

type Decoded<T> = Result<T, Box<dyn Error>>;

const CUT_SHORT: &str = "its texels are cut short";

pub(super) fn read(files: &Files, path: &Path) -> Decoded<Image> {
    decode(&files.read(path, MAX_IMAGE_BYTES)?, path)
}

/// The content names the format. Only TGA, which has no signature, needs the path's extension.
pub(super) fn decode(bytes: &[u8], path: &Path) -> Decoded<Image> {
    let format = image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path))?;
    if format == ImageFormat::Dds {
        return decode_dds(&Dds::read(bytes)?);
    }
    let decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let mut image = DynamicImage::from_decoder(decoder)?.into_rgba8();
    if format == ImageFormat::Tiff && is_premultiplied_tiff(bytes)? {
        for image::Rgba([colour @ .., alpha]) in image.pixels_mut() {
            let scale = 255.0 / f32::from(*alpha).max(1.0);
            *colour = colour.map(|value| (f32::from(value) * scale).round() as u8);
        }
    }
    Ok(image)
}

/// macOS writes these, and `image` does not tell them from the others.
fn is_premultiplied_tiff(bytes: &[u8]) -> Decoded<bool> {
    const ASSOCIATED_ALPHA: u16 = 1;
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(bytes))?;
    let extras = decoder.find_tag_unsigned_vec(tiff::tags::Tag::ExtraSamples)?;
    Ok(extras == Some(vec![ASSOCIATED_ALPHA]))
}

fn check_size(width: u32, height: u32) -> Decoded<()> {
    if width.min(height) == 0 || width.max(height) > MAX_IMAGE_SIDE {
        return Err(format!("it is {width} × {height} texels").into());
    }
    Ok(())
}

/// The top level of the first layer.
fn decode_dds(dds: &Dds) -> Decoded<Image> {
    let (width, height) = (dds.get_width(), dds.get_height());
    check_size(width, height)?;
    let texels = if dds.header.spf.fourcc.is_some() {
        let surface = Surface {
            width,
            height,
            depth: 1,
            layers: 1,
            mipmaps: 1,
            image_format: image_dds::dds_image_format(dds)
                .map_err(|_| "its DDS format is not supported")?,
            data: &dds.data,
        };
        surface.decode_rgba8()?.data
    } else {
        unpack(&dds.header.spf, &dds.data, (width * height) as usize)?
    };
    Ok(Image::from_raw(width, height, texels).ok_or(CUT_SHORT)?)
}

/// Reads texels that an old header describes by bit masks. `image_dds` knows only some of those.
fn unpack(format: &PixelFormat, data: &[u8], count: usize) -> Decoded<Vec<u8>> {
    let bits = format.rgb_bit_count.unwrap_or(8);
    if ![8, 16, 24, 32].contains(&bits) {
        return Err(format!("it has {bits} bits to a texel").into());
    }
    let alpha = format.a_bit_mask.unwrap_or(0);
    let masks = if format.flags.contains(PixelFormatFlags::LUMINANCE) {
        let grey = (u32::MAX >> (32 - bits)) & !alpha;
        [grey, grey, grey, alpha]
    } else {
        [format.r_bit_mask, format.g_bit_mask, format.b_bit_mask, Some(alpha)]
            .map(|mask| mask.unwrap_or(0))
    };
    let size = bits as usize / 8;
    let texels = data.get(..count * size).ok_or(CUT_SHORT)?.chunks(size);
    let channels = texels.flat_map(|bytes| {
        let texel = bytes.iter().rev().fold(0, |texel, &byte| (texel << 8) | u64::from(byte));
        // A channel that the file lacks is full.
        masks
            .map(u64::from)
            .map(|mask| ((texel & mask) * 255 + mask / 2).checked_div(mask).unwrap_or(255) as u8)
    });
    Ok(channels.collect())
}
