//! Shared edges, seams, and meshes that are hard on arithmetic or on the hierarchy.

use fastrand::Rng;
use motes::glam::{DAffine3, DVec3, Vec3};
use motes::mesh::Mesh;
use motes::pick::Surface;

use crate::shapes::{sheet, square, torus, transform, vector};
use crate::{assert_at, assert_uv, hit_at, ray, ray_at};

#[test]
fn no_ray_slips_through_an_edge_or_a_vertex_of_a_closed_mesh() {
    let random = &mut Rng::with_seed(1);
    for (size, offset) in [(1.0, 0.0), (1e-6, 0.0), (1e6, 0.0), (1.0, 1000.0)] {
        let mut surface = Surface::new(torus([24, 12]));
        let positions =
            Vec::from_iter(surface.mesh().positions().iter().map(|at| *at * size + offset));
        surface.deform(&positions, None).unwrap();
        for transform in [DAffine3::IDENTITY, transform(random), transform(random)] {
            let object = surface.at(transform).unwrap();
            for &[a, b, c] in surface.mesh().triangles() {
                let [a, b, c] = [a, b, c].map(|vertex| positions[vertex as usize].as_dvec3());
                // From the middle of the tube, which sees all that is around it.
                let ring = (a - f64::from(offset)).with_z(0.0).normalize();
                let inside = transform.transform_point3(ring * f64::from(size) + f64::from(offset));
                for aim in [a, b, a.midpoint(b), b.lerp(c, random.f64()), c.lerp(a, random.f64())] {
                    let aim = transform.transform_point3(aim);
                    let hit = object.pick(&ray(inside, aim)).expect("the mesh is closed");
                    assert_at(hit.position, aim, 1e-6 * f64::from(size));
                }
            }
        }
    }
}

#[test]
fn rays_along_the_sides_of_boxes_hit_a_flat_grid() {
    let surface = Surface::new(sheet([16, 16], |uv| (uv * 16.0).extend(0.0)));
    for (x, y) in (0..=32u8).flat_map(|x| (0..=32u8).map(move |y| (x, y))) {
        let hit = surface.pick(&ray_at(f64::from(x) / 2.0, f64::from(y) / 2.0));
        assert_uv(hit, [f32::from(x) / 32.0, f32::from(y) / 32.0]);
    }
    assert_eq!(surface.pick(&ray_at(16.000_001, 3.0)), None);
    assert_eq!(surface.pick(&ray(DVec3::new(-1.0, 2.5, 0.0), DVec3::new(5.0, 3.0, 0.0))), None);
}

#[test]
fn each_side_of_a_seam_has_its_own_uv() {
    let surface = Surface::new(torus([32, 16]));
    let u_at = |y| surface.pick(&ray_at(1.1, y)).unwrap().uv.unwrap().x;
    assert!(u_at(1e-9) < 1e-6 && u_at(-1e-9) > 1.0 - 1e-6);
    assert!([0.0, 1.0].contains(&u_at(0.0)));
}

#[test]
fn a_distant_eye_or_object_costs_no_precision() {
    let (surface, random) =
        (Surface::new(sheet([64, 64], |uv| uv.extend(0.0))), &mut Rng::with_seed(2));
    let far = DVec3::new(1e7, -1e7, 1e7);
    for _ in 0..500 {
        let aim = (vector(random) * 0.49 + 0.5).with_z(0.0);
        let uv = aim.truncate().as_vec2().into();
        assert_uv(surface.pick(&ray(far, aim)), uv);
        let moved = surface.at(DAffine3::from_translation(far)).unwrap();
        assert_uv(moved.pick(&ray(far + 2.0, far + aim)), uv);
    }
}

#[test]
fn triangles_with_no_area_keep_their_numbers_and_are_never_found() {
    let positions =
        [square().positions(), &[-1.0, 0.0, 1.0].map(|x| Vec3::new(x, 0.0, 1.0))].concat();
    let mesh = |triangles| Mesh::new(positions.clone(), triangles).unwrap();
    let mixed = Surface::new(mesh(vec![[4, 5, 6], [5, 5, 5], [4, 6, 6], [0, 1, 3], [0, 3, 2]]));
    let hit = mixed.pick(&ray_at(0.5, 0.0)).unwrap();
    assert_eq!((hit.triangle, hit.normal, hit.uv), (3, Vec3::Z, None));
    let closest = mixed.at(DAffine3::IDENTITY).unwrap().closest(DVec3::new(-0.5, 0.0, 1.0));
    assert_eq!(closest.map(|hit| (hit.triangle, hit.distance)), Some((4, 1.0)));

    let hollow = Surface::new(mesh(vec![[4, 5, 6], [5, 5, 5]]));
    assert_eq!(hollow.pick(&ray_at(0.0, 0.0)), None);
    assert_eq!(hollow.at(DAffine3::IDENTITY).unwrap().closest(DVec3::ZERO), None);
}

/// Built naively, each of these is a chain, which takes a pass over the mesh for every triangle.
#[test]
fn many_equal_triangles_make_a_usable_hierarchy() {
    const COUNT: u32 = 40_000;
    let pile = |triangle| {
        let triangles = [vec![triangle; COUNT as usize], vec![[0, 1, 3]]].concat();
        Mesh::new(square().positions().into(), triangles).unwrap()
    };
    assert_eq!(hit_at(&pile([0, 1, 3]), 0.5, 0.0).unwrap().triangle, 0);
    assert_eq!(hit_at(&pile([2, 2, 2]), 0.5, 0.0).unwrap().triangle, COUNT);
    let strip =
        sheet([COUNT / 2, 1], |uv| Vec3::new((uv.x * (COUNT / 2) as f32).round(), uv.y, 0.0));
    assert_eq!(hit_at(&strip, 12_345.75, 0.5).unwrap().triangle, 2 * 12_345);
}
