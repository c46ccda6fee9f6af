//! Cuts a face into triangles.

use earcut::Earcut;
use glam::{DVec3, Vec3};

use crate::mesh::area_normal;

/// A face of more corners could take very long.
pub(super) const MAX_CORNERS: usize = 10_000;

/// Adds a fan about the first corner, unless the face is so concave that a fan would leave it.
pub(super) fn triangulate(face: &[u32], positions: &[Vec3], triangles: &mut Vec<[u32; 3]>) {
    let point = |vertex: u32| positions[vertex as usize].as_dvec3();
    let facing = |triangle: [u32; 3]| area_normal(triangle.map(point));
    let fan = || face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]);
    let normal: DVec3 = fan().map(facing).sum();
    if fan().all(|triangle| facing(triangle).dot(normal) >= 0.0) {
        return triangles.extend(fan());
    }
    let (across, up) = normal.normalize().any_orthonormal_pair();
    let flat = face.iter().map(|&vertex| [point(vertex).dot(across), point(vertex).dot(up)]);
    let mut corners = Vec::<usize>::new();
    Earcut::new().earcut(flat, &[], &mut corners);
    triangles.extend(corners.as_chunks().0.iter().map(|corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|corner| face[corner]);
        if facing([a, b, c]).dot(normal) < 0.0 { [a, c, b] } else { [a, b, c] }
    }));
}
