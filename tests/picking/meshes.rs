//! Meshes that a program makes.

use motes::glam::{Vec2, Vec3};
use motes::mesh::{MAX_TRIANGLES, Mesh, UvOrigin};
use motes::pick::Surface;

use crate::shapes::square;
use crate::{assert_refused, assert_uv, load, ray_at};

#[test]
fn lists_that_are_not_a_mesh_are_refused_by_name() {
    let corners = || vec![Vec3::ZERO, Vec3::X, Vec3::Y];
    assert_refused(Mesh::new(corners(), vec![]), "no triangles");
    assert_refused(Mesh::new(corners(), vec![[0, 1, 2], [0, 3, 1]]), "triangle 1 uses vertex 3");
    assert_refused(
        Mesh::new(corners(), vec![[0; 3]; MAX_TRIANGLES + 1]),
        "more than 16777216 triangles",
    );
    for bad in [f32::NAN, f32::INFINITY, -2e9] {
        let positions = vec![Vec3::ZERO, Vec3::X, Vec3::new(0.0, bad, 0.0)];
        assert_refused(Mesh::new(positions, vec![[0, 1, 2]]), "position of vertex 2");
        assert_refused(
            square().with_uvs(vec![Vec2::splat(bad); 4], UvOrigin::TopLeft),
            "UV of vertex 0",
        );
    }
    assert_refused(square().with_normals(corners()), "3 normals for 4 vertices");
    assert_refused(load(&[("a.stl", b"")]), "name a `.obj`");
    assert_refused(Mesh::open("absent.obj"), "absent.obj: error: cannot read the file");
}

#[test]
fn deforming_moves_the_surface_and_its_normals_or_changes_nothing() {
    let mut surface = Surface::new(square().with_normals(vec![Vec3::X; 4]).unwrap());
    let moved = Vec::from_iter(surface.mesh().positions().iter().map(|at| at + Vec3::X * 10.0));
    let before = surface.mesh().clone();
    assert_refused(surface.deform(&moved[1..], None), "3 positions for 4 vertices");
    assert_refused(surface.deform(&moved, Some(&[Vec3::NAN; 4])), "normal of vertex 0");
    assert_eq!(surface.mesh(), &before);

    for (normals, expected) in
        [(Some([Vec3::Y; 4]), Vec3::Y), (Some([Vec3::ZERO; 4]), Vec3::Z), (None, Vec3::Z)]
    {
        surface.deform(&moved, normals.as_ref().map(|normals| &normals[..])).unwrap();
        let hit = surface.pick(&ray_at(10.5, 0.0));
        assert_uv(hit, [0.75, 0.5]);
        assert_eq!((hit.unwrap().normal, surface.pick(&ray_at(0.5, 0.0))), (expected, None));
    }
}
