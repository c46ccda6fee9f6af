//! Meshes, their files, and picking. Only `drawn` needs a device.

mod brute_force;
mod drawn;
mod edges;
mod gltf;
mod meshes;
mod obj;
mod objects;
mod planes;
mod screens;
mod shapes;

use std::collections::HashMap;
use std::sync::Arc;

use motes::formats::{self, LoadOptions};
use motes::glam::{DVec3, Vec2};
use motes::mesh::Mesh;
use motes::pick::{Hit, Ray, Surface};

fn ray(from: DVec3, towards: DVec3) -> Ray {
    Ray::new(from, towards - from).unwrap()
}

/// Along −Z, through a point of the XY plane.
fn ray_at(x: f64, y: f64) -> Ray {
    ray(DVec3::new(x, y, 100.0), DVec3::new(x, y, 0.0))
}

fn hit_at(mesh: &Mesh, x: f64, y: f64) -> Option<Hit> {
    Surface::new(mesh.clone()).pick(&ray_at(x, y))
}

/// The first of some files that are in memory, or the text of its error.
fn load(files: &[(&str, &[u8])]) -> Result<Mesh, String> {
    let all = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec()));
    let reader = Arc::new(HashMap::<_, _>::from_iter(all));
    let options = LoadOptions { reader: Some(reader), ..LoadOptions::default() };
    formats::load_mesh(files[0].0, &options).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_at(found: DVec3, expected: DVec3, tolerance: f64) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
fn assert_uv(hit: Option<Hit>, expected: [f32; 2]) {
    let uv = hit.expect("there should be a hit").uv.expect("it should have a UV");
    assert!(uv.abs_diff_eq(Vec2::from(expected), 1e-5), "{uv} is not {expected:?}");
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, phrase: &str) {
    let message = result.expect_err(phrase).to_string();
    assert!(message.contains(phrase), "no `{phrase}` in: {message}");
}
