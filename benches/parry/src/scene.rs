//! The meshes, and the files that hold them.

use std::f32::consts::TAU;

use motes::glam::{UVec2, Vec2, Vec3};
use motes::mesh::{Mesh, UvOrigin};

/// A rippled ring, of radius 1 and thickness 0.8, with `2 × across × around` triangles.
pub fn ring(across: u32, around: u32, phase: f32) -> Mesh {
    let place = |uv: Vec2| {
        let [ring, tube] = (uv.fract() * TAU).to_array();
        let radius = 0.4 + 0.03 * (23.0 * ring + phase).sin() * (9.0 * tube).sin();
        let (ring, tube) = (Vec2::from_angle(ring), Vec2::from_angle(tube) * radius);
        (ring * (1.0 + tube.x)).extend(tube.y)
    };
    let normal = |uv: Vec2| {
        let slope = |step: Vec2| place(uv + step * 1e-4) - place(uv);
        slope(Vec2::X).cross(slope(Vec2::Y)).normalize()
    };
    let grid =
        |width, height| (0..height).flat_map(move |y| (0..width).map(move |x| UVec2::new(x, y)));
    let cells = UVec2::new(across, around).as_vec2();
    let uvs = Vec::from_iter(grid(across + 1, around + 1).map(|at| at.as_vec2() / cells));
    let triangles = grid(across, around).flat_map(|at| {
        let [low, high] = [at.y, at.y + 1].map(|y| y * (across + 1) + at.x);
        [[low, low + 1, high + 1], [low, high + 1, high]]
    });
    Mesh::new(uvs.iter().copied().map(place).collect(), triangles.collect())
        .and_then(|mesh| mesh.with_normals(uvs.iter().copied().map(normal).collect()))
        .and_then(|mesh| mesh.with_uvs(uvs, UvOrigin::TopLeft))
        .unwrap()
}

pub fn obj(mesh: &Mesh) -> Vec<u8> {
    let vector = |key, at: &Vec3| format!("{key} {:.6} {:.6} {:.6}\n", at.x, at.y, at.z);
    let mut text = String::from_iter(mesh.positions().iter().map(|at| vector("v", at)));
    text.extend(mesh.normals().unwrap().iter().map(|way| vector("vn", way)));
    text.extend(mesh.uvs().unwrap().iter().map(|uv| format!("vt {:.6} {:.6}\n", uv.x, uv.y)));
    text.extend(mesh.triangles().iter().map(|vertices| {
        format!("f {}\n", vertices.map(|at| format!("{0}/{0}/{0}", at + 1)).join(" "))
    }));
    text.into()
}

/// A glTF whose buffer is `ring.bin`, and that buffer.
pub fn gltf(mesh: &Mesh) -> [Vec<u8>; 2] {
    let vectors = mesh.positions().iter().chain(mesh.normals().unwrap()).flat_map(Vec3::to_array);
    let numbers = vectors.chain(mesh.uvs().unwrap().iter().flat_map(Vec2::to_array));
    let words = numbers.map(f32::to_bits).chain(mesh.triangles().as_flattened().iter().copied());
    let buffer = Vec::from_iter(words.flat_map(u32::to_le_bytes));
    let count = mesh.positions().len();
    let accessor = |offset: usize, component: u32, count: usize, kind: &str| {
        serde_json::json!({
            "bufferView": 0, "byteOffset": offset, "componentType": component, "count": count, "type": kind
        })
    };
    let json = serde_json::json!({
        "asset": { "version": "2.0" },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 }, "indices": 3 }] }],
        "accessors": [
            accessor(0, 5126, count, "VEC3"),
            accessor(12 * count, 5126, count, "VEC3"),
            accessor(24 * count, 5126, count, "VEC2"),
            accessor(32 * count, 5125, 3 * mesh.triangles().len(), "SCALAR"),
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": buffer.len() }],
        "buffers": [{ "uri": "ring.bin", "byteLength": buffer.len() }],
    });
    [json.to_string().into(), buffer]
}
