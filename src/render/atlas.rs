//! Every texture in one image, so that one draw can mix effects without descriptor indexing.
//!
//! Cells lie along a Z-order curve, on which an aligned range is an aligned square or the top or
//! bottom half of one. So one range allocator packs them, and mipmaps never mix cells.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use glam::UVec2;
use range_alloc::RangeAllocator;

use super::mipmaps::mipmaps;
use crate::effect;
use crate::error::{Error, Result};
use crate::gpu::{
    Access, Buffer, Commands, Context, CreateInfo, Frames, Image, MemoryUse, Owned, Resource,
};
use crate::program::Sheet;

/// The atlas widens to this, or to its largest texture, and from then on gains layers.
const USUAL_SIDE: u32 = 1024;
const FORMATS: [vk::Format; 2] = [vk::Format::R8G8B8A8_SRGB, vk::Format::R8G8B8A8_UNORM];

/// Where a texture's top left texel is.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) origin: UVec2,
    pub(super) layer: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Extent {
    side: u32,
    layers: u32,
}

impl Extent {
    const FIRST: Self = Self { side: 64, layers: 1 };

    fn layer_texels(self) -> u64 {
        u64::from(self.side).pow(2)
    }

    fn texels(self) -> u64 {
        self.layer_texels() * u64::from(self.layers)
    }

    /// The least with at least this side and this many texels.
    fn holding(side: u32, texels: u64) -> Self {
        Self { side, layers: texels.div_ceil(u64::from(side).pow(2)) as u32 }
    }
}

struct Cell {
    sheet: Sheet,
    mipmaps: Vec<effect::Image>,
    texels: Range<u64>,
    uploaded: bool,
}

impl Cell {
    fn place(&self, extent: Extent) -> Place {
        let along = self.texels.start % extent.layer_texels();
        let every_other_bit =
            |from: u64| (0..16).map(|bit| ((from >> (2 * bit)) as u32 & 1) << bit).sum();
        Place {
            origin: UVec2::new(every_other_bit(along), every_other_bit(along >> 1)),
            layer: (self.texels.start / extent.layer_texels()) as u32,
        }
    }

    fn levels(&self) -> impl Iterator<Item = &effect::Image> {
        std::iter::once(&*self.sheet.image).chain(&self.mipmaps)
    }
}

/// The atlas on the device, with a view that decodes sRGB and one that does not.
struct Store {
    views: Vec<Owned<vk::ImageView>>,
    image: Image,
    extent: Extent,
    layout: vk::ImageLayout,
}

pub(super) struct Atlas {
    cells: Vec<Cell>,
    room: RangeAllocator<u64>,
    /// What the cells need, which `store` catches up with at the next upload.
    extent: Extent,
    store: Store,
    sampler: Owned<vk::Sampler>,
}

impl Store {
    fn new(context: &Arc<Context>, extent: Extent) -> Result<Self> {
        let Extent { side, layers } = extent;
        if layers > context.limits.max_image_array_layers {
            return Err(Error::Unsupported(format!(
                "{layers} image layers, which the loaded textures fill"
            )));
        }
        let mut formats = vk::ImageFormatListCreateInfo::default().view_formats(&FORMATS);
        let info = vk::ImageCreateInfo::default()
            .flags(vk::ImageCreateFlags::MUTABLE_FORMAT)
            .image_type(vk::ImageType::TYPE_2D)
            .format(FORMATS[0])
            .extent(vk::Extent3D { width: side, height: side, depth: 1 })
            .mip_levels(side.ilog2() + 1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST)
            .push_next(&mut formats);
        let image = Image::new(context, "atlas", info)?;
        let view = vk::ImageViewCreateInfo::default()
            .image(image.handle())
            .view_type(vk::ImageViewType::TYPE_2D_ARRAY)
            .subresource_range(Image::whole(vk::ImageAspectFlags::COLOR));
        let views = FORMATS
            .iter()
            .map(|&format| view.format(format).create(context, "atlas"))
            .collect::<Result<_>>()?;
        Ok(Self { views, image, extent, layout: vk::ImageLayout::UNDEFINED })
    }
}

impl Atlas {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let sampler = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .mipmap_mode(vk::SamplerMipmapMode::NEAREST)
            .max_lod(vk::LOD_CLAMP_NONE);
        Ok(Self {
            cells: Vec::new(),
            room: RangeAllocator::new(0..Extent::FIRST.texels()),
            extent: Extent::FIRST,
            store: Store::new(context, Extent::FIRST)?,
            sampler: sampler.create(context, "atlas")?,
        })
    }

    /// Finds `sheet` a cell, unless an equal one has one. This may move every texture.
    pub(super) fn add(&mut self, sheet: &Sheet) {
        if self.place_of(sheet).is_some() {
            return;
        }
        let (width, height) = sheet.image.dimensions();
        let side = width.max(height).next_power_of_two();
        let area = u64::from(side).pow(2) / if height <= side / 2 { 2 } else { 1 };
        self.grow_to(Extent::holding(self.extent.side.max(side), self.extent.texels()));
        let texels = loop {
            match (self.room.allocate_range_aligned(area, area), self.extent) {
                (Ok(texels), _) => break texels,
                (_, Extent { side, .. }) if side < USUAL_SIDE => {
                    self.grow_to(Extent { side: 2 * side, layers: 1 })
                }
                (_, Extent { side, layers }) => self.grow_to(Extent { side, layers: layers + 1 }),
            }
        };
        let mipmaps = mipmaps(&sheet.image, sheet.space);
        self.cells.push(Cell { sheet: sheet.clone(), mipmaps, texels, uploaded: false });
    }

    fn grow_to(&mut self, extent: Extent) {
        if extent.texels() > self.extent.texels() {
            self.room.grow_to(extent.texels());
        }
        self.extent = extent;
    }

    pub(super) fn place_of(&self, sheet: &Sheet) -> Option<Place> {
        self.cells.iter().find(|cell| cell.sheet == *sheet).map(|cell| cell.place(self.extent))
    }

    /// Frees the cells of all other textures.
    pub(super) fn keep_only<'a>(&mut self, sheets: impl Iterator<Item = &'a Sheet> + Clone) {
        for cell in
            self.cells.extract_if(.., |cell| sheets.clone().all(|sheet| *sheet != cell.sheet))
        {
            self.room.free_range(cell.texels);
        }
    }

    /// Records the copies of new textures, into a larger image if need be.
    pub(super) fn upload(&mut self, commands: Commands, frames: &mut Frames) -> Result<()> {
        if self.extent != self.store.extent {
            let larger = Store::new(frames.context(), self.extent)?;
            frames.retire(std::mem::replace(&mut self.store, larger));
            self.cells.iter_mut().for_each(|cell| cell.uploaded = false);
        }
        let pending = || self.cells.iter().filter(|cell| !cell.uploaded);
        let bytes: usize = pending().flat_map(Cell::levels).map(|level| level.len()).sum();
        if bytes == 0 {
            return Ok(());
        }
        let usage = vk::BufferUsageFlags::TRANSFER_SRC;
        let mut staging =
            Buffer::new(frames.context(), "textures", bytes as u64, usage, MemoryUse::Upload)?;
        // SAFETY: the buffer is new.
        let regions = stage(pending(), self.extent, unsafe { staging.mapped() });

        let (image, colour) = (&self.store.image, vk::ImageAspectFlags::COLOR);
        let sampled = Access::COMPUTE | Access::DRAW;
        let copying = (Access::COPY, vk::ImageLayout::TRANSFER_DST_OPTIMAL);
        // Write after read: earlier frames may still be sampling the atlas.
        commands.transition(image.handle(), colour, (sampled, self.store.layout), copying);
        commands.copy_to_image(&staging, image, &regions);
        self.store.layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
        // Read after write: this frame samples what was copied.
        commands.transition(image.handle(), colour, copying, (sampled, self.store.layout));

        frames.retire(staging);
        self.cells.iter_mut().for_each(|cell| cell.uploaded = true);
        Ok(())
    }

    /// A texel's side, as a share of the atlas's.
    pub(super) fn texel_size(&self) -> f32 {
        (self.store.extent.side as f32).recip()
    }

    /// The decoding view, and the raw one.
    pub(super) fn resources(&self) -> [Resource; 2] {
        std::array::from_fn(|index| {
            Resource::Image(vk::DescriptorImageInfo {
                sampler: self.sampler.handle(),
                image_view: self.store.views[index].handle(),
                image_layout: vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            })
        })
    }
}

/// Writes the cells' texels one after another, and says where each level belongs.
fn stage<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    extent: Extent,
    staging: &mut [u8],
) -> Vec<vk::BufferImageCopy> {
    let mut regions = Vec::new();
    let mut offset = 0;
    for cell in cells {
        let place = cell.place(extent);
        for (mip_level, level) in (0u32..).zip(cell.levels()) {
            staging[offset..][..level.len()].copy_from_slice(level);
            let origin = (place.origin >> mip_level).as_ivec2();
            regions.push(vk::BufferImageCopy {
                buffer_offset: offset as u64,
                image_subresource: vk::ImageSubresourceLayers {
                    aspect_mask: vk::ImageAspectFlags::COLOR,
                    mip_level,
                    base_array_layer: place.layer,
                    layer_count: 1,
                },
                image_offset: vk::Offset3D { x: origin.x, y: origin.y, z: 0 },
                image_extent: vk::Extent3D {
                    width: level.width(),
                    height: level.height(),
                    depth: 1,
                },
                ..Default::default()
            });
            offset += level.len();
        }
    }
    regions
}
