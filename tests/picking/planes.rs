//! Planes, against their formula and against their own meshes.

use fastrand::Rng;
use motes::glam::{DAffine3, DQuat, DVec3, Vec2, Vec3};
use motes::mesh::UvOrigin;
use motes::pick::{Hit, Orientation, Plane, PlaneAxes, Surface};

use crate::shapes::{transform, vector};
use crate::{assert_at, assert_uv, ray};

fn from_above(plane: Plane, transform: DAffine3, x: f64, z: f64) -> Option<Hit> {
    plane.at(transform).unwrap().pick(&ray(DVec3::new(x, 50.0, z), DVec3::new(x, 0.0, z)))
}

#[test]
fn unitys_plane_runs_against_both_axes() {
    let at = |x, z| from_above(Plane::UNITY, DAffine3::IDENTITY, x, z);
    assert_uv(at(5.0, 5.0), [0.0, 0.0]);
    assert_uv(at(-5.0, -5.0), [1.0, 1.0]);
    assert_uv(at(2.0, -1.0), [0.3, 0.6]);
    assert_eq!(at(2.0, -1.0).map(|hit| (hit.normal, hit.front)), Some((Vec3::Y, true)));
    assert_eq!(at(5.01, 0.0), None);

    // A quarter turn takes its X to −Z, and its Z to X.
    let turn = DQuat::from_rotation_y(std::f64::consts::FRAC_PI_2);
    let placed =
        DAffine3::from_scale_rotation_translation(DVec3::new(2.0, 0.0, -1.0), turn, DVec3::ONE);
    assert_uv(from_above(Plane::UNITY, placed, 2.0, -3.0), [0.3, 0.6]);
}

#[test]
fn the_uv_is_the_share_of_the_size_turned_by_the_orientation() {
    let plane = Plane::new(Vec2::new(1.0, 2.0), Vec2::new(10.0, 20.0));
    for (swap, flip_u, flip_v, uv) in [
        (false, false, false, [0.1, 0.3]),
        (false, true, false, [0.9, 0.3]),
        (false, false, true, [0.1, 0.7]),
        (true, false, false, [0.3, 0.1]),
        (true, true, false, [0.7, 0.1]),
    ] {
        let plane = Plane { orientation: Orientation { swap, flip_u, flip_v }, ..plane };
        assert_uv(from_above(plane, DAffine3::IDENTITY, 2.0, 8.0), uv);
    }
    let endless = Plane { endless: true, ..plane };
    assert_uv(from_above(endless, DAffine3::IDENTITY, -19.0, 62.0), [-2.0, 3.0]);
    let endless = endless.at(DAffine3::IDENTITY).unwrap();
    assert_uv(endless.closest(DVec3::new(-19.0, -4.0, 62.0)), [-2.0, 3.0]);
    for height in [0.0, 1.0] {
        assert_eq!(endless.pick(&ray(DVec3::Y * height, DVec3::Y * height + DVec3::X)), None);
    }
    assert_eq!(endless.pick(&ray(DVec3::Y, DVec3::Y * 2.0)), None);
}

#[test]
fn a_plane_agrees_with_its_mesh() {
    let (random, mut hits) = (&mut Rng::with_seed(3), 0);
    for axes in [PlaneAxes::Xz, PlaneAxes::Xy, PlaneAxes::Yz].repeat(20) {
        let orientation =
            Orientation { swap: random.bool(), flip_u: random.bool(), flip_v: random.bool() };
        let plane =
            Plane { axes, orientation, ..Plane::new(Vec2::new(-1.0, -0.5), Vec2::new(1.5, 2.0)) };
        let (surface, transform) =
            (Surface::new(plane.mesh(UvOrigin::TopLeft).unwrap()), transform(random));
        let objects = [plane.at(transform).unwrap(), surface.at(transform).unwrap()];
        for _ in 0..30 {
            let [from, to] =
                [3.0, 1.0].map(|reach| transform.transform_point3(vector(random) * reach));
            let picks = objects.map(|object| object.pick(&ray(from, to)));
            let named = picks.map(|hit| hit.map(|hit| (hit.triangle, hit.nearest_vertex)));
            assert_eq!(named[0], named[1]);
            hits += usize::from(picks[0].is_some());
            for [own, meshes] in [picks, objects.map(|object| object.closest(from))] {
                let Some(meshes) = meshes else { continue };
                assert_uv(own, meshes.uv.unwrap().into());
                assert_at(own.unwrap().position, meshes.position, 1e-8);
                assert_at(own.unwrap().normal.into(), meshes.normal.into(), 1e-6);
                assert_eq!(own.unwrap().front, meshes.front);
            }
        }
    }
    assert!(hits > 300, "{hits}");
}
