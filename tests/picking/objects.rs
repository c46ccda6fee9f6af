//! Meshes under transforms, alone and together.

use motes::glam::{DAffine3, DVec3, Vec2, Vec3};
use motes::mesh::{Mesh, UvOrigin};
use motes::pick::{self, Plane, PlaneAxes, Ray, Surface};

use crate::shapes::square;
use crate::{assert_at, assert_refused, assert_uv, hit_at, ray, ray_at};

fn scaled(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_scale(DVec3::new(x, y, z))
}

#[test]
fn the_uv_is_the_textures_and_not_the_triangles_own_or_a_vertexs() {
    let uvs = [[0.5, 0.25], [3.0, 0.25], [0.5, -1.0]].map(Vec2::from);
    let mesh = Mesh::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]).unwrap();
    let hit = hit_at(&mesh.with_uvs(uvs.into(), UvOrigin::BottomLeft).unwrap(), 0.6, 0.2);
    assert_uv(hit, [2.0, 0.0]);
    assert_at(hit.unwrap().weights.into(), DVec3::new(0.2, 0.6, 0.2), 1e-6);
    assert_eq!(hit.unwrap().nearest_vertex, 1);
}

#[test]
fn the_nearest_object_in_the_world_wins_whatever_its_scale() {
    let surface = Surface::new(square());
    let at = |z, scale| DAffine3::from_translation(DVec3::Z * z) * scaled(scale, scale, scale);
    let wall = Plane { axes: PlaneAxes::Xy, ..Plane::UNITY };
    // In their own units the huge one is 0.1 away, and the tiny one 9,800.
    let mut objects =
        [surface.at(at(0.0, 1000.0)), wall.at(at(1.0, 1.0)), surface.at(at(2.0, -0.01))]
            .map(Result::unwrap);
    let found = |objects: [_; 3], x| {
        pick::nearest(&ray_at(x, 0.0), objects).map(|(index, hit)| (index, hit.distance.round()))
    };
    assert_eq!(found(objects, 0.005), Some((2, 98.0)));
    assert_eq!(found(objects, 3.0), Some((1, 99.0)));
    assert_eq!(found(objects, 30.0), Some((0, 100.0)));
    assert_eq!(found(objects, 3000.0), None);
    objects.reverse();
    assert_eq!(found(objects, 0.005), Some((0, 98.0)));
    assert_eq!(found([objects[2]; 3], 0.0), Some((0, 100.0)));
}

#[test]
fn a_mirror_flips_the_texture_and_takes_the_front_with_it() {
    let surface = Surface::new(square());
    let object = |transform| surface.at(transform).unwrap();
    let across = object(scaled(-2.0, 1.0, 1.0)).front_only().pick(&ray_at(1.0, 0.5));
    assert_uv(across, [0.25, 0.75]);
    assert_eq!(across.map(|hit| (hit.front, hit.normal)), Some((true, Vec3::Z)));

    let through = object(scaled(1.0, 1.0, -3.0));
    let hit = through.pick(&ray_at(0.0, 0.5)).unwrap();
    assert_eq!((hit.front, hit.normal), (false, Vec3::NEG_Z));
    assert_eq!(through.front_only().pick(&ray_at(0.0, 0.5)), None);
}

#[test]
fn an_object_that_is_scaled_flat_is_found_and_one_scaled_to_nothing_is_not() {
    let surface = Surface::new(square());
    let tilted = DAffine3::from_rotation_x(std::f64::consts::FRAC_PI_3);
    for (transform, v) in [(DAffine3::IDENTITY, 0.6), (tilted, 0.7)] {
        let flat = surface.at(scaled(2.0, 1.0, 0.0) * transform).unwrap();
        assert_uv(flat.pick(&ray(DVec3::new(3.0, 2.0, 5.0), DVec3::new(1.0, 0.2, 0.0))), [0.75, v]);
        assert_uv(flat.closest(DVec3::new(1.0, 0.2, 4.0)), [0.75, v]);
    }
    for transform in [scaled(0.0, 0.0, 0.0), scaled(1.0, 0.0, 0.0)] {
        let gone = surface.at(transform).unwrap();
        assert_eq!((gone.pick(&ray_at(0.0, 0.0)), gone.closest(DVec3::ONE)), (None, None));
    }
}

#[test]
fn numbers_that_mean_nothing_are_refused() {
    let surface = Surface::new(square());
    assert_refused(surface.at(scaled(f64::NAN, 1.0, 1.0)), "transform must be finite");
    assert_refused(Ray::new(DVec3::ZERO, DVec3::ZERO), "not zero");
    assert_refused(Ray::new(DVec3::NAN, DVec3::X), "finite origin");
    assert_refused(Plane::new(Vec2::ZERO, Vec2::X).at(DAffine3::IDENTITY), "`size` above 0");
    assert_refused(Plane::new(Vec2::NAN, Vec2::ONE).at(DAffine3::IDENTITY), "corners within");
    let object = surface.at(DAffine3::IDENTITY).unwrap();
    assert_eq!(object.closest(DVec3::NAN), None);
    // Too far to measure, which must not send a search astray.
    assert_eq!(object.closest(DVec3::splat(1e300)), None);
    assert_eq!(object.pick(&Ray::new(DVec3::splat(1e300), DVec3::X).unwrap()), None);
}
