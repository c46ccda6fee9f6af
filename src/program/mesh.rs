//! Bakes a mesh shape into the words that `glsl/particle/mesh.glsl` reads.

use glam::{DMat3, Mat3, UVec2, Vec3};
use image::imageops;

use crate::effect::limits::MAX_SHAPE_TEXTURE_SIDE;
use crate::effect::{Colour, ColourSpace, Effect, Image, MeshShape};
use crate::layout::{self, Span, Switches};
use crate::mesh::{Scatter, normal_matrix};

/// A flat mesh is given this share of its width as thickness, which keeps its normals in range.
const THINNEST: f32 = 1e-3;

pub(super) struct BakedMesh {
    pub(super) switches: Switches,
    pub(super) record: layout::MeshShape,
    /// Positions are stored as shares of this, so the shape is bounded as a box is.
    pub(super) half_size: Vec3,
}

/// `axes` are those of the shape. Its lists go on the end of `words`.
pub(super) fn bake(
    shape: &MeshShape,
    effect: &Effect,
    axes: Mat3,
    words: &mut Vec<u32>,
) -> BakedMesh {
    let Scatter { corners, triangles, weights } = shape.scatter();
    let extent = corners.iter().map(|corner| corner.position.abs()).fold(Vec3::ZERO, Vec3::max);
    let extent = extent.max(Vec3::splat(extent.max_element() * THINNEST));
    let mut record = layout::MeshShape::default();

    let facets = aliases(&weights).into_iter().zip(triangles);
    let facets = facets.flat_map(|((keep, other), [a, b, c])| [keep, other, a, b, c]);
    record.first_facet = Span::appended(words, facets).first;
    record.facet_count = weights.len() as u32;

    let corners = corners.iter().flat_map(|corner| {
        let ([x, y, z], normal) = ((corner.position / extent).into(), corner.normal);
        let normal = normal * extent / extent.max_element();
        [x, y, z, normal.x, normal.y, normal.z, corner.uv.x, corner.uv.y].map(f32::to_bits)
    });
    record.first_corner = Span::appended(words, corners).first;

    let stretch = axes.as_dmat3() * DMat3::from_diagonal((shape.scale * extent).as_dvec3());
    let turn = normal_matrix(stretch);
    let largest = turn.abs().to_cols_array().into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let flat = Vec3::new(1.0, 1.0, if effect.planar { 0.0 } else { 1.0 });
    let turn = Mat3::from_diagonal(flat) * (turn / largest).as_mat3();
    (record.normal_x, record.normal_y, record.normal_z) = (turn.x_axis, turn.y_axis, turn.z_axis);

    let texture = shape.texture.as_ref().and_then(|named| named.pixels.as_deref());
    if let Some(image) = texture {
        record.first_texel = words.len() as u32;
        record.texture_size = add_texels(image, effect.colour_space, words);
    }
    BakedMesh {
        switches: layout::SHAPE_MESH
            | layout::MESH_NORMALS.when(shape.along_normals)
            | layout::MESH_COLOUR.when(texture.is_some()),
        record,
        half_size: shape.scale * extent,
    }
}

/// Two words each, of four 16-bit shares in the effect's own colour space. Returns their size.
fn add_texels(image: &Image, space: ColourSpace, words: &mut Vec<u32>) -> UVec2 {
    let full = UVec2::from(image.dimensions());
    let size = full.min(UVec2::splat(MAX_SHAPE_TEXTURE_SIDE));
    let shrunk = (size != full).then(|| imageops::thumbnail(image, size.x, size.y));
    let levels: [_; 256] = std::array::from_fn(|byte| {
        (Colour::Srgb([byte as u8; 4]).numbers(space) * 65535.0).round().as_uvec4()
    });
    words.extend(shrunk.as_ref().unwrap_or(image).pixels().flat_map(|pixel| {
        let [r, g, b, a] = pixel.0.map(|byte| levels[usize::from(byte)]);
        [r.x | g.y << 16, b.z | a.w << 16]
    }));
    size
}

/// Walker's alias table, built Vose's way. One who draws an entry evenly, keeps it if 32 random
/// bits are less than its first word, and otherwise takes its second, has drawn by weight.
fn aliases(weights: &[f64]) -> Vec<(u32, u32)> {
    let mean = weights.iter().sum::<f64>() / weights.len() as f64;
    let mut shares = Vec::from_iter(weights.iter().map(|weight| weight / mean));
    let mut table = Vec::from_iter((0..weights.len() as u32).map(|own| (u32::MAX, own)));
    let (mut light, mut heavy): (Vec<_>, Vec<_>) =
        (0..weights.len()).partition(|&at| shares[at] < 1.0);
    while let (Some(entry), Some(&giver)) = (light.pop(), heavy.last()) {
        table[entry] = ((shares[entry] * 2f64.powi(32)) as u32, giver as u32);
        shares[giver] -= 1.0 - shares[entry];
        if shares[giver] < 1.0 {
            light.extend(heavy.pop());
        }
    }
    table
}
