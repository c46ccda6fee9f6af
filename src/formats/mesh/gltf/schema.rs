//! The part of glTF 2.0's JSON that says where surfaces are.

use std::collections::BTreeMap;

use glam::{DAffine2, DMat4, DQuat, DVec2, DVec3};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub(super) asset: Asset,
    pub(super) extensions_required: Vec<String>,
    pub(super) scene: Option<usize>,
    pub(super) scenes: Vec<Scene>,
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Mesh>,
    pub(super) materials: Vec<Material>,
    pub(super) skins: Vec<Skin>,
    pub(super) accessors: Vec<Accessor>,
    pub(super) buffer_views: Vec<BufferView>,
    pub(super) buffers: Vec<Buffer>,
}

#[derive(Default, Deserialize)]
pub(super) struct Asset {
    pub(super) version: String,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub(super) nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Node {
    pub(super) children: Vec<usize>,
    pub(super) mesh: Option<usize>,
    pub(super) skin: Option<usize>,
    pub(super) weights: Option<Vec<f64>>,
    pub(super) extensions: Option<BTreeMap<String, IgnoredAny>>,
    matrix: Option<[f64; 16]>,
    translation: [f64; 3],
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
}

impl Node {
    /// From its own space to its parent's.
    pub(super) fn transform(&self) -> DMat4 {
        let from_parts = || {
            DMat4::from_scale_rotation_translation(
                self.scale.map_or(DVec3::ONE, DVec3::from),
                self.rotation.map_or(DQuat::IDENTITY, |turn| DQuat::from_array(turn).normalize()),
                self.translation.into(),
            )
        };
        self.matrix.as_ref().map_or_else(from_parts, DMat4::from_cols_array)
    }
}

#[derive(Deserialize)]
pub(super) struct Mesh {
    pub(super) primitives: Vec<Primitive>,
    #[serde(default)]
    pub(super) weights: Vec<f64>,
}

/// Accessors, by the name of what they hold.
pub(super) type Attributes = BTreeMap<String, usize>;

#[derive(Deserialize)]
pub(super) struct Primitive {
    pub(super) attributes: Attributes,
    pub(super) indices: Option<usize>,
    pub(super) mode: Option<u32>,
    pub(super) material: Option<usize>,
    #[serde(default)]
    pub(super) targets: Vec<Attributes>,
}

/// Left as JSON, since only a quantised mesh needs anything of it.
#[derive(Deserialize)]
pub(super) struct Material(serde_json::Value);

impl Material {
    /// From stored UVs to those of its main texture.
    pub(super) fn uv_transform(&self) -> Option<DAffine2> {
        const TEXTURES: [&str; 5] = [
            "/pbrMetallicRoughness/baseColorTexture",
            "/pbrMetallicRoughness/metallicRoughnessTexture",
            "/normalTexture",
            "/emissiveTexture",
            "/occlusionTexture",
        ];
        let mut textures = TEXTURES.iter().filter_map(|path| self.0.pointer(path));
        let texture = textures.find(|texture| texture["texCoord"].as_u64().unwrap_or(0) == 0)?;
        let transform = texture.pointer("/extensions/KHR_texture_transform")?;
        let pair = |key: &str| DVec2::deserialize(&transform[key]).ok();
        Some(DAffine2::from_scale_angle_translation(
            pair("scale").unwrap_or(DVec2::ONE),
            // It is anticlockwise, and V runs down.
            -transform["rotation"].as_f64().unwrap_or(0.0),
            pair("offset").unwrap_or(DVec2::ZERO),
        ))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skin {
    pub(super) joints: Vec<usize>,
    pub(super) inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub(super) buffer_view: Option<usize>,
    #[serde(default)]
    pub(super) byte_offset: u64,
    pub(super) component_type: u32,
    #[serde(default)]
    pub(super) normalized: bool,
    pub(super) count: u32,
    #[serde(rename = "type")]
    pub(super) kind: String,
    pub(super) sparse: Option<Sparse>,
}

/// Elements that replace some of an accessor's.
#[derive(Deserialize)]
pub(super) struct Sparse {
    pub(super) count: u32,
    pub(super) indices: SparsePart,
    pub(super) values: SparsePart,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparsePart {
    pub(super) buffer_view: usize,
    #[serde(default)]
    pub(super) byte_offset: u64,
    /// Only the indices have one.
    #[serde(default)]
    pub(super) component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct BufferView {
    pub(super) buffer: usize,
    #[serde(default)]
    pub(super) byte_offset: u64,
    pub(super) byte_length: u64,
    pub(super) byte_stride: Option<u8>,
}

#[derive(Deserialize)]
pub(super) struct Buffer {
    pub(super) uri: Option<String>,
}
