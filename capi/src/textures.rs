//! Textures that the host has uploaded already.

use std::ffi::c_char;

use motes::HostTexture;
use motes::ash::vk;

use crate::arguments::{Array, Desc, Unchecked, known_format, not_null, unless_zero};
use crate::context::{MotesContext, change};
use crate::result::MotesResult;
use crate::targets::MotesEncoding;

/// One of the host's images.
#[repr(C)]
pub(crate) struct MotesTexture {
    struct_size: usize,
    /// A 2D view with one sample, of an image with `SAMPLED` usage. Only its first mipmap is read,
    /// through its swizzle. Alpha is straight, and the top row is first.
    view: vk::ImageView,
    /// The view's: any of normalised or floating-point colours, compressed or not.
    format: vk::Format,
    /// The size of the view's first mipmap: at most 4,096 a side.
    extent: vk::Extent2D,
    /// Its layout when it is read. 0 is `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL`.
    layout: vk::ImageLayout,
    /// What a shader reads from the view.
    encoding: Unchecked<MotesEncoding>,
}

/// Has effects that are added from now on use one of the host's images wherever they name the
/// texture `name`. Giving a name again copies an image of the same size over it, for all effects.
///
/// The next `motes_simulate` that succeeds copies it. Compute shaders must be able to read it until
/// that frame has finished.
#[unsafe(no_mangle)]
extern "C" fn motes_add_texture(
    motes: Option<&mut MotesContext>,
    name: Array<c_char>,
    texture: Desc<MotesTexture>,
) -> MotesResult {
    change(motes, |motes| {
        let texture = texture.get("texture")?;
        let (view, format) = (not_null(texture.view, "view")?, known_format(texture.format)?);
        let plain = HostTexture::new(view, format, texture.extent);
        let layout = unless_zero(texture.layout).unwrap_or(plain.layout);
        let texture = HostTexture { layout, encoding: texture.encoding.to_rust()?, ..plain };
        // SAFETY: the header asks the same of C.
        Ok(unsafe { motes.player.device_mut()?.add_texture(name.text("name")?, texture) }?)
    })
}

/// Forgets a texture's name. Its copy lasts as long as the effects that use it.
#[unsafe(no_mangle)]
extern "C" fn motes_remove_texture(
    motes: Option<&mut MotesContext>,
    name: Array<c_char>,
) -> MotesResult {
    change(motes, |motes| Ok(motes.player.device_mut()?.remove_texture(name.text("name")?)?))
}
