//! Pixels read back from a canvas.

use ash::vk;
use glam::{UVec2, Vec4};

use crate::effect::{ColourSpace, Image};

/// What a canvas holds, top row first.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// Width and height.
    pub size: UVec2,
    /// The numbers that blending works on, so those of an sRGB format are decoded.
    pub pixels: Vec<Vec4>,
    /// What the numbers mean.
    pub space: ColourSpace,
}

impl Picture {
    /// The pixel `x` from the left and `y` from the top.
    pub fn pixel(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// As sRGB bytes, ready to save. What is brighter than white is clipped.
    pub fn to_image(&self) -> Image {
        Image::from_fn(self.size.x, self.size.y, |x, y| {
            let pixel = self.pixel(x, y);
            let encoded =
                pixel.truncate().map(|channel| self.space.encode(channel)).extend(pixel.w);
            image::Rgba(encoded.to_array().map(|channel| (channel * 255.0).round() as u8))
        })
    }
}

/// A format that a canvas can read back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CanvasFormat {
    /// Bytes that blend in gamma space, as imported effects expect.
    Unorm8,
    /// Bytes that blend in linear space.
    Srgb8,
    /// Linear half floats.
    #[default]
    Float16,
    /// Linear floats. Not every device can blend them.
    Float32,
}

impl CanvasFormat {
    /// The format that shows effects of `space` as their authors saw them.
    pub fn for_space(space: ColourSpace) -> Self {
        match space {
            ColourSpace::Gamma => Self::Unorm8,
            ColourSpace::Linear => Self::Float16,
        }
    }

    /// Vulkan's name for it.
    pub fn vulkan(self) -> vk::Format {
        match self {
            Self::Unorm8 => vk::Format::R8G8B8A8_UNORM,
            Self::Srgb8 => vk::Format::R8G8B8A8_SRGB,
            Self::Float16 => vk::Format::R16G16B16A16_SFLOAT,
            Self::Float32 => vk::Format::R32G32B32A32_SFLOAT,
        }
    }

    /// The space that it blends in.
    pub fn space(self) -> ColourSpace {
        if self == Self::Unorm8 { ColourSpace::Gamma } else { ColourSpace::Linear }
    }

    pub(super) fn pixel_bytes(self) -> usize {
        match self {
            Self::Unorm8 | Self::Srgb8 => 4,
            Self::Float16 => 8,
            Self::Float32 => 16,
        }
    }

    pub(super) fn decode(self, size: UVec2, bytes: &[u8]) -> Picture {
        let unorm = |bytes| {
            Vec4::from_array(bytemuck::pod_read_unaligned::<[u8; 4]>(bytes).map(f32::from)) / 255.0
        };
        let pixel = |bytes| match self {
            Self::Unorm8 => unorm(bytes),
            Self::Srgb8 => unorm(bytes)
                .map(|channel| ColourSpace::Linear.decode(channel))
                .with_w(unorm(bytes).w),
            Self::Float16 => bytemuck::pod_read_unaligned::<[u16; 4]>(bytes)
                .map(|bits| half::f16::from_bits(bits).to_f32())
                .into(),
            Self::Float32 => bytemuck::pod_read_unaligned(bytes),
        };
        Picture {
            size,
            pixels: bytes.chunks_exact(self.pixel_bytes()).map(pixel).collect(),
            space: self.space(),
        }
    }
}
