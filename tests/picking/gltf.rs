//! glTF and GLB files, whole and damaged.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use motes::glam::{DVec3, Mat4, Vec3};
use motes::mesh::{Mesh, UvOrigin};
use motes::pick::Surface;
use serde_json::Value;

use crate::{assert_at, assert_refused, assert_uv, hit_at, load, ray_at};

/// A unit square in XY. Positions and normals are interleaved, and UVs are normalised shorts.
const SQUARE: &str = r#"{
"asset": { "version": "2.0" },
"extensionsRequired": ["KHR_texture_transform"],
"scenes": [{ "nodes": [0] }],
"nodes": [{ "mesh": 0 }],
"meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 }, "indices": 3 }] }],
"accessors": [
  { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3" },
  { "bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC3" },
  { "bufferView": 1, "componentType": 5123, "normalized": true, "count": 4, "type": "VEC2" },
  { "bufferView": 1, "byteOffset": 16, "componentType": 5121, "count": 6, "type": "SCALAR" },
  { "componentType": 5126, "count": 4, "type": "VEC3", "sparse": { "count": 1,
    "indices": { "bufferView": 1, "byteOffset": 17, "componentType": 5121 },
    "values": { "bufferView": 2, "byteOffset": 48 } } },
  { "bufferView": 2, "componentType": 5126, "count": 1, "type": "MAT4" },
  { "componentType": 5121, "count": 4, "type": "VEC4" },
  { "bufferView": 3, "componentType": 5121, "normalized": true, "count": 4, "type": "VEC4" }
],
"bufferViews": [
  { "buffer": 0, "byteLength": 96, "byteStride": 24 },
  { "buffer": 0, "byteOffset": 96, "byteLength": 24 },
  { "buffer": 0, "byteOffset": 120, "byteLength": 64 },
  { "buffer": 0, "byteOffset": 184, "byteLength": 16 }
],
"buffers": [{ "byteLength": 200 }]
}"#;

fn buffer() -> Vec<u8> {
    let corners = [[0u16, 0], [1, 0], [0, 1], [1, 1]];
    let vertices = corners.iter().flat_map(|&[x, y]| [x.into(), y.into(), 0.0, 0.6, 0.0, 0.8f32]);
    let mut bytes = Vec::from_iter(vertices.flat_map(f32::to_le_bytes));
    bytes.extend(corners.as_flattened().iter().flat_map(|part| (part * u16::MAX).to_le_bytes()));
    bytes.extend([0, 1, 3, 0, 3, 2, 0, 0]);
    bytes.extend(
        Mat4::from_translation(Vec3::X * 4.0).to_cols_array().map(f32::to_le_bytes).as_flattened(),
    );
    bytes.extend([255, 0, 0, 0].repeat(4));
    bytes
}

/// The square's JSON, with each value at a pointer set to some other JSON.
fn edited(edits: &[(&str, &str)]) -> String {
    let mut root: Value = serde_json::from_str(SQUARE).unwrap();
    for (pointer, value) in edits {
        let (owner, key) = pointer.rsplit_once('/').unwrap();
        root.pointer_mut(owner).unwrap()[key] = serde_json::from_str(value).unwrap();
    }
    root.to_string()
}

fn packed(json: &str) -> Vec<u8> {
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let chunk =
        |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_le_bytes(), kind, data].concat();
    let body = [chunk(b"JSON", json.as_bytes()), chunk(b"BIN\0", &buffer())].concat();
    [&b"glTF\x02\0\0\0"[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

fn glb(edits: &[(&str, &str)]) -> Result<Mesh, String> {
    load(&[("a.glb", &packed(&edited(edits)))])
}

const INDICES: &str = "/meshes/0/primitives/0/indices";
const MODE: &str = "/meshes/0/primitives/0/mode";

#[test]
fn a_buffer_may_be_packed_embedded_or_beside_the_file() {
    let mesh = glb(&[]).unwrap();
    assert_uv(hit_at(&mesh, 0.25, 0.5), [0.25, 0.5]);
    assert_eq!(
        (mesh.uv_origin(), mesh.normals().unwrap()[3]),
        (UvOrigin::TopLeft, Vec3::new(0.6, 0.0, 0.8))
    );
    let embedded =
        format!("\"data:application/octet-stream;base64,{}\"", STANDARD.encode(buffer()));
    for uri in [&embedded, "\"data/my%20square.bin\""] {
        let text = format!("\u{feff}{}", edited(&[("/buffers/0/uri", uri)]));
        let files = [("in/a.gltf", text.as_bytes()), ("in/data/my square.bin", &buffer())];
        assert_eq!(load(&files).as_ref(), Ok(&mesh));
    }
    for uri in ["\"absent.bin\"", "\"../outside.bin\""] {
        let text = edited(&[("/buffers/0/uri", uri)]);
        let files = [("in/a.gltf", text.as_bytes()), ("outside.bin", &buffer())];
        assert_refused(load(&files), "cannot find the buffer");
    }
}

#[test]
fn nodes_place_their_meshes_and_only_the_scene_is_read() {
    let nodes = r#"[
        { "mesh": 0, "translation": [50, 0, 0] },
        { "children": [2, 3], "translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678] },
        { "mesh": 0, "scale": [2, 4, 1] },
        { "mesh": 0, "matrix": [-1,0,0,0, 0,1,0,0, 0,0,1,0, -1,0,3,1] }]"#;
    let scenes = r#"[{ "nodes": [0] }, { "nodes": [1] }]"#;
    let mesh = glb(&[("/nodes", nodes), ("/scenes", scenes), ("/scene", "1")]).unwrap();
    let (stretched, mirrored) = (hit_at(&mesh, 9.0, 1.5), hit_at(&mesh, 9.25, -1.25));
    assert_uv(stretched, [0.75, 0.25]);
    assert_at(stretched.unwrap().normal.into(), DVec3::new(0.0, 0.3, 0.8).normalize(), 1e-6);
    assert_uv(mirrored, [0.25, 0.75]);
    assert_at(mirrored.unwrap().normal.into(), DVec3::new(0.0, -0.6, 0.8), 1e-6);
    assert_eq!(mirrored.map(|hit| (hit.triangle, hit.front, hit.position.z)), Some((3, true, 3.0)));
    assert_eq!(mesh.triangles().len(), 4);

    assert_eq!(glb(&[("/nodes", nodes), ("/scenes", "[]")]).unwrap().triangles().len(), 6);
    assert_eq!(glb(&[("/nodes", "[]"), ("/scenes", "[]")]), glb(&[]));
}

#[test]
fn strips_and_fans_are_triangles_and_lines_are_not() {
    let triangles =
        |mode| glb(&[(INDICES, "null"), (MODE, mode)]).map(|mesh| mesh.triangles().to_vec());
    assert_eq!(triangles("4"), Ok(vec![[0, 1, 2]]));
    assert_eq!(triangles("5"), Ok(vec![[0, 1, 2], [1, 3, 2]]));
    assert_eq!(triangles("6"), Ok(vec![[1, 2, 0], [2, 3, 0]]));
    assert_refused(triangles("1"), "no triangles");
}

#[test]
fn primitives_share_vertices_and_may_lack_uvs() {
    let mapped = r#"{ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 } }"#;
    let primitives =
        format!(r#"[{mapped}, {mapped}, {{ "attributes": {{ "POSITION": 0 }}, "indices": 3 }}]"#);
    let mesh = glb(&[("/meshes/0/primitives", &primitives)]).unwrap();
    assert_eq!(mesh.positions().len(), 8);
    assert_uv(hit_at(&mesh, 0.25, 0.5), [0.25, 0.5]);
    assert_eq!(hit_at(&mesh, 0.75, 0.5).unwrap().uv, None);
}

#[test]
fn quantised_uvs_take_their_range_from_the_material() {
    let materials = r#"[{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0,
        "extensions": { "KHR_texture_transform": { "offset": [-1, 0], "scale": [2, 4] } } } } }]"#;
    let edits = [
        ("/materials", materials),
        ("/meshes/0/primitives/0/material", "0"),
        ("/extensionsRequired", r#"["KHR_mesh_quantization"]"#),
    ];
    assert_uv(hit_at(&glb(&edits).unwrap(), 0.25, 0.5), [-0.5, 2.0]);
    assert_uv(hit_at(&glb(&edits[..2]).unwrap(), 0.25, 0.5), [0.25, 0.5]);
}

#[test]
fn morph_targets_and_skins_are_posed_as_the_file_leaves_them() {
    let target = ("/meshes/0/primitives/0/targets", r#"[{ "POSITION": 4 }]"#);
    let corner = |edits: &[_]| glb(edits).unwrap().positions()[1];
    assert_eq!(corner(&[target]), Vec3::X);
    assert_eq!(corner(&[target, ("/meshes/0/weights", "[0.5]")]), Vec3::X * 3.0);
    assert_eq!(
        corner(&[target, ("/meshes/0/weights", "[0.5]"), ("/nodes/0/weights", "[1]")]),
        Vec3::X * 5.0
    );

    let skinned = [
        (
            "/nodes",
            r#"[{ "mesh": 0, "skin": 0, "translation": [0, 9, 0] }, { "scale": [2, 2, 2] }]"#,
        ),
        ("/skins", r#"[{ "joints": [1], "inverseBindMatrices": 5 }]"#),
        ("/meshes/0/primitives/0/attributes/JOINTS_0", "6"),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", "7"),
    ];
    assert_eq!(corner(&skinned), Vec3::X * 10.0);
}

#[test]
fn a_fault_is_named() {
    for (pointer, value, phrase) in [
        ("/asset/version", "\"1.0\"", "`asset.version` is not 2"),
        ("/extensionsRequired", "[\"KHR_draco_mesh_compression\"]", "needs KHR_draco"),
        ("/nodes/0/extensions", r#"{ "EXT_mesh_gpu_instancing": {} }"#, "needs EXT_mesh_gpu"),
        ("/scene", "3", "there is no scene 3"),
        ("/nodes/0/mesh", "1", "there is no mesh 1"),
        ("/nodes/0/mesh", "-1", "not glTF's JSON"),
        ("/nodes/0/children", "[0]", "its own ancestor"),
        ("/nodes", r#"[{ "children": [1, 1] }, {}]"#, "node 1 has two parents"),
        ("/nodes/0/scale", "[1e30, 1, 1]", "position of vertex 1"),
        ("/nodes/0/rotation", "[0, 0, 0, 0]", "is not finite"),
        (MODE, "7", "no primitive mode 7"),
        (INDICES, "99", "there is no accessor 99"),
        (INDICES, "0", "accessor 0 is used as SCALAR"),
        ("/accessors/3/byteOffset", "4", "4 vertices has the index 255"),
        ("/accessors/3/count", "4000000000", "more than 16777216 triangles"),
        ("/accessors/0/count", "4000000000", "more than 33554432 vertices"),
        ("/accessors/0/count", "5", "too short for its accessor"),
        ("/accessors/2/count", "3", "TEXCOORD_0 is not as long"),
        ("/accessors/0/componentType", "1", "no component type 1"),
        ("/bufferViews/0/byteOffset", "18446744073709551615", "passes the end of its buffer"),
        ("/bufferViews/0/byteStride", "0", "stride"),
        ("/buffers/0/uri", "\"data:;base64,!\"", "not in base 64"),
    ] {
        assert_refused(glb(&[(pointer, value)]), phrase);
    }
    assert_refused(load(&[("a.gltf", b"{\n\"asset\": ]")]), "a.gltf:2:10");
    assert_refused(load(&[("a.gltf", SQUARE.as_bytes())]), "buffer 0 has no data");
}

#[test]
fn no_damage_causes_a_panic() {
    let whole = packed(&edited(&[("/meshes/0/primitives/0/attributes/NORMAL", "4")]));
    for length in (0..whole.len()).step_by(7) {
        assert!(load(&[("a.glb", &whole[..length])]).is_err());
    }
    let (mut random, mut survivors) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..1500 {
        let mut bytes = whole.clone();
        // Mostly digits and data, since other damage only stops the JSON.
        let is_apt =
            |at: &usize| whole[*at].is_ascii_digit() || !(20..whole.len() - 200).contains(at);
        let places = Vec::from_iter(
            std::iter::repeat_with(|| random.usize(..whole.len())).filter(is_apt).take(2),
        );
        for at in places {
            bytes[at] =
                if whole[at].is_ascii_digit() { random.u8(b'0'..=b'9') } else { random.u8(..) };
        }
        if let Ok(mesh) = load(&[("a.glb", &bytes)]) {
            let hit = Surface::new(mesh).pick(&ray_at(0.3, 0.4));
            assert!(hit.is_none_or(|hit| hit.position.is_finite() && hit.normal.is_normalized()));
            survivors += 1;
        }
    }
    assert!((100..1400).contains(&survivors), "{survivors}");
}
