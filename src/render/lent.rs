//! Textures that the host has on the device already.
//!
//! A compute pass reads each once, whatever its format, into a buffer of bytes and mipmaps. The
//! atlas copies from that whenever it moves its cells, so the host's image is not needed again.

use std::sync::Arc;

use ash::vk;
use glam::UVec2;

use super::formats::{Numbers, SAMPLED_LAYOUTS, has_colours};
use super::shaders;
use crate::effect::ColourSpace;
use crate::effect::limits::MAX_IMAGE_SIDE;
use crate::error::{Result, require};
use crate::gpu::{
    Access, Binding, Buffer, Commands, Context, CreateInfo, Frames, MemoryUse, Owned, PassLayout,
    Resource,
};
use crate::layout::{Switches, TextureLevel};
use crate::program::LentTexture;

/// One of the host's images, for [`Motes::add_texture`](crate::Motes::add_texture).
#[derive(Clone, Copy, Debug)]
pub struct HostTexture {
    /// A 2D view with one sample, of an image with `SAMPLED` usage. Only its first mipmap is read,
    /// through its swizzle. Alpha is straight, and the top row is first.
    pub view: vk::ImageView,
    /// The view's format: any of normalised or floating-point colours, compressed or not. Motes
    /// keeps eight bits of each channel, from 0 to 1.
    pub format: vk::Format,
    /// The size of the view's first mipmap: at most 4,096 a side.
    pub extent: vk::Extent2D,
    /// Its layout when it is read.
    pub layout: vk::ImageLayout,
    /// What a shader reads from the view. `None` is `Gamma` for UNORM formats, whose bytes are then
    /// as in an image file, and `Linear` for floats and for sRGB formats, which decode by themselves.
    pub encoding: Option<ColourSpace>,
}

impl HostTexture {
    /// In `SHADER_READ_ONLY_OPTIMAL`, with the format's usual encoding.
    pub fn new(view: vk::ImageView, format: vk::Format, extent: vk::Extent2D) -> Self {
        let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
        Self { view, format, extent, layout, encoding: None }
    }

    fn size(&self) -> UVec2 {
        UVec2::new(self.extent.width, self.extent.height)
    }

    fn check(&self, context: &Context) -> Result<()> {
        require(self.view != vk::ImageView::null(), "a texture's `view` must not be null")?;
        require(
            self.size().min_element() > 0 && self.size().max_element() <= MAX_IMAGE_SIDE,
            "a texture's `extent` must be from 1 to 4,096 texels a side",
        )?;
        require(
            has_colours(self.format)
                && context.supports(self.format, vk::FormatFeatureFlags::SAMPLED_IMAGE),
            "a texture's `format` must be of normalised or float colours that the device can sample",
        )?;
        require(
            SAMPLED_LAYOUTS.contains(&self.layout),
            "a texture must be in a `layout` that shaders can read: read-only, or general",
        )?;
        require(
            self.encoding != Some(ColourSpace::Gamma) || Numbers::of(self.format) != Numbers::Srgb,
            "an sRGB format decodes by itself, so its `encoding` cannot be `Gamma`",
        )
    }
}

/// The texture, and then its mipmaps as each space averages them.
pub(super) fn levels(size: UVec2, space: ColourSpace) -> impl Iterator<Item = TextureLevel> {
    let count = size.min_element().ilog2() + 1;
    let texels_before =
        move |end: u32| (1..end).map(move |level| (size >> level).element_product());
    let skipped: u32 = if space == ColourSpace::Linear { texels_before(count).sum() } else { 0 };
    let first = move |level| match level {
        0 => 0,
        _ => size.element_product() + skipped + texels_before(level).sum::<u32>(),
    };
    (0..count).map(move |level| TextureLevel {
        size: size >> level,
        full_size: size,
        level,
        first: first(level),
        first_of_larger: first(level.saturating_sub(1)),
        is_linear: (space == ColourSpace::Linear).into(),
    })
}

struct Copy {
    texture: Arc<LentTexture>,
    texels: Buffer,
    /// What the next frame is to read.
    source: Option<HostTexture>,
}

struct Copier {
    pipeline: Owned<vk::Pipeline>,
    layout: PassLayout,
    sampler: Owned<vk::Sampler>,
}

#[derive(Default)]
pub(super) struct Copies {
    /// Made for the first texture.
    copier: Option<Copier>,
    copies: Vec<Copy>,
}

impl Copies {
    /// Has the next frame copy `source`, over `known` if there is one.
    pub(super) fn add(
        &mut self,
        context: &Arc<Context>,
        known: Option<Arc<LentTexture>>,
        source: HostTexture,
    ) -> Result<Arc<LentTexture>> {
        source.check(context)?;
        let size = source.size();
        if let Some(copy) =
            self.copies.iter_mut().find(|copy| Some(&copy.texture) == known.as_ref())
        {
            require(
                copy.texture.size == size,
                "a texture of this name has another `extent`: call `remove_texture` first",
            )?;
            copy.source = Some(source);
            return Ok(copy.texture.clone());
        }
        if self.copier.is_none() {
            self.copier = Some(Copier::new(context)?);
        }
        let ends = levels(size, ColourSpace::Linear).map(|it| it.first + it.size.element_product());
        let bytes = 4 * u64::from(ends.max().unwrap_or(0));
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::TRANSFER_SRC;
        let texels = Buffer::new(context, "host's texture", bytes, usage, MemoryUse::Device)?;
        let texture = Arc::new(LentTexture { size });
        self.copies.push(Copy { texture: texture.clone(), texels, source: Some(source) });
        Ok(texture)
    }

    pub(super) fn texels_of(&self, texture: &LentTexture) -> &Buffer {
        let copy = self.copies.iter().find(|copy| *copy.texture == *texture);
        &copy.expect("a copy is kept while its texture is named").texels
    }

    /// Frees those that have no name and no effect, and records the copies that are due. `copied`
    /// is told of each.
    pub(super) fn record(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        mut copied: impl FnMut(&LentTexture),
    ) -> Result<()> {
        let unused = self.copies.extract_if(.., |copy| Arc::strong_count(&copy.texture) == 1);
        unused.for_each(|copy| frames.retire(copy.texels));
        for copy in &mut self.copies {
            if let Some((source, copier)) = copy.source.zip(self.copier.as_ref()) {
                copier.record(commands, frames, source, &copy.texels)?;
                copy.source = None;
                copied(&copy.texture);
            }
        }
        Ok(())
    }
}

impl Copier {
    fn new(context: &Arc<Context>) -> Result<Self> {
        let (name, stages) = ("host's texture", vk::ShaderStageFlags::COMPUTE);
        let bindings = vec![Binding::Sampled(0), Binding::Storage(1)];
        let layout = PassLayout::new::<TextureLevel>(context, name, stages, bindings)?;
        Ok(Self {
            pipeline: layout.compute_pipeline(shaders::TEXTURE, Switches::default())?,
            layout,
            sampler: vk::SamplerCreateInfo::default().create(context, name)?,
        })
    }

    fn record(
        &self,
        commands: Commands,
        frames: &mut Frames,
        source: HostTexture,
        texels: &Buffer,
    ) -> Result<()> {
        let image = Resource::Image(vk::DescriptorImageInfo {
            sampler: self.sampler.handle(),
            image_view: source.view,
            image_layout: source.layout,
        });
        commands
            .bind_set(&self.layout, frames.make_set(&self.layout, &[image, texels.resource()])?);
        let encoding = source.encoding.unwrap_or(Numbers::of(source.format).usual_encoding());
        let mipmaps = [ColourSpace::Gamma, ColourSpace::Linear]
            .map(|space| levels(source.size(), space).skip(1));
        for level in levels(source.size(), encoding).take(1).chain(mipmaps.into_iter().flatten()) {
            commands.bind_pipeline(&self.layout, self.pipeline.handle(), &level);
            commands.dispatch_threads(level.size.element_product());
            // Read after write: the next level is made from this one, and the atlas copies them all.
            commands.barrier(Access::COMPUTE, Access::COMPUTE | Access::COPY);
        }
        Ok(())
    }
}
