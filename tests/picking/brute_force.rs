//! Random meshes, transforms and queries, against every triangle in the world by other formulas.

use fastrand::Rng;
use motes::glam::{DAffine3, DMat2, DMat3, DVec2, DVec3, Vec3};
use motes::mesh::{Mesh, UvOrigin};
use motes::pick::{Hit, Ray, Surface};

use crate::shapes::{torus, transform, vector};
use crate::{assert_at, ray};

/// Triangles of all sizes that cross one another, a few of them with no area.
fn soup(random: &mut Rng) -> Mesh {
    let count = random.u32(1..200);
    let mut positions = Vec::new();
    for number in 0..count {
        let (centre, size) = (vector(random), 0.02 + random.f64().powi(3));
        let [a, b, c] = [(); 3].map(|()| (centre + vector(random) * size).as_vec3());
        positions.extend([a, b, if number % 16 == 9 { b } else { c }]);
    }
    let uvs = positions.iter().map(|_| vector(random).truncate().as_vec2()).collect();
    let normals = positions.iter().map(|_| vector(random).as_vec3() + Vec3::X * 2.0).collect();
    let mesh =
        Mesh::new(positions, (0..count).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).collect());
    mesh.unwrap().with_uvs(uvs, UvOrigin::TopLeft).unwrap().with_normals(normals).unwrap()
}

/// Runs `test` on fresh meshes, and on the same ones when they have been deformed and rebuilt.
fn for_many(mut test: impl FnMut(&Surface, DAffine3, &mut Rng)) {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let mut surface = Surface::new(if seed % 4 == 0 { torus([14, 9]) } else { soup(random) });
        test(&surface, transform(random), random);
        let twist = |at: &Vec3| at.rotate_y(at.y * 2.0) + Vec3::Z * at.x * at.x;
        surface
            .deform(&Vec::from_iter(surface.mesh().positions().iter().map(twist)), None)
            .unwrap();
        if seed % 5 == 0 {
            surface.rebuild();
        }
        test(&surface, transform(random), random);
    }
}

fn in_world(mesh: &Mesh, transform: DAffine3) -> Vec<[DVec3; 3]> {
    let place = |vertex: u32| transform.transform_point3(mesh.positions()[vertex as usize].into());
    mesh.triangles().iter().map(|vertices| vertices.map(place)).collect()
}

/// Solves `origin + t direction = a + u (b − a) + v (c − a)`.
fn crossing(ray: &Ray, [a, b, c]: [DVec3; 3]) -> Option<f64> {
    let system = DMat3::from_cols(b - a, c - a, -ray.direction());
    let [u, v, t] = (system.try_inverse().filter(|_| b != c)? * (ray.origin() - a)).into();
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && (0.0..=ray.length()).contains(&t)).then_some(t)
}

/// By least squares within the triangle, and otherwise along its sides.
fn gap(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (e, f, offset) = (b - a, c - a, point - a);
    let gram = DMat2::from_cols_array(&[e.dot(e), e.dot(f), e.dot(f), f.dot(f)]);
    let [u, v] = (gram.inverse() * DVec2::new(offset.dot(e), offset.dot(f))).into();
    if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
        return offset.distance(e * u + f * v);
    }
    let to_side = |(from, to): (DVec3, DVec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    [(a, b), (b, c), (c, a)].map(to_side).into_iter().fold(f64::INFINITY, f64::min)
}

/// Works out all else that a hit says from its triangle and position. `from` is where it was seen from.
fn assert_consistent(hit: &Hit, mesh: &Mesh, transform: DAffine3, from: DVec3) {
    let vertices = mesh.triangles()[hit.triangle as usize].map(|vertex| vertex as usize);
    let corners @ [a, b, c] =
        vertices.map(|at| transform.transform_point3(mesh.positions()[at].into()));
    let face = (b - a).cross(c - a) * transform.matrix3.determinant().signum();
    let [u, v, height] =
        (DMat3::from_cols(b - a, c - a, face).inverse() * (hit.position - a)).into();
    let weights = DVec3::new(1.0 - u - v, u, v);
    assert!(weights.min_element() > -1e-7 && height.abs() * face.length() < 1e-9);
    assert_at(hit.weights.into(), weights, 1e-6);
    assert!((hit.position.distance(from) - hit.distance).abs() < 1e-9);
    assert_eq!(hit.front, face.dot(from - a) > 0.0);

    let blend = |value: &dyn Fn(usize) -> Vec3| {
        DMat3::from_cols_array_2d(&vertices.map(|at| value(at).as_dvec3().into())) * weights
    };
    let uv = blend(&|at| mesh.uvs().unwrap()[at].extend(0.0));
    assert_at(hit.uv.unwrap().extend(0.0).into(), uv, 1e-6);
    let smooth = mesh
        .normals()
        .map(|normals| transform.matrix3.inverse().transpose() * blend(&|at| normals[at]));
    assert_at(hit.normal.into(), smooth.unwrap_or(face).normalize(), 1e-6);

    let nearest = vertices.iter().position(|&at| at == hit.nearest_vertex as usize).unwrap();
    let gaps = corners.map(|corner| corner.distance(hit.position));
    assert!(gaps.iter().all(|gap| gaps[nearest] <= gap + 1e-9));
}

#[test]
fn a_pick_is_the_first_crossing_of_any_triangle() {
    let (mut hits, mut misses) = (0, 0);
    for_many(|surface, transform, random| {
        let (object, all) = (surface.at(transform).unwrap(), in_world(surface.mesh(), transform));
        for number in 0..100 {
            let aim = transform.transform_point3(vector(random));
            // Some are parallel to one or two of the mesh's axes, and some start within it.
            let keep = DVec3::new(1.0, f64::from(number % 3).min(1.0), f64::from(number % 2));
            let from = aim + transform.transform_vector3(vector(random) * keep * 4.0);
            let ray = ray(from, aim).cut(if number % 7 == 0 { 3.0 } else { f64::INFINITY });
            let first = all.iter().filter_map(|&corners| crossing(&ray, corners)).reduce(f64::min);
            let hit = object.pick(&ray);
            assert_eq!(hit.is_some(), first.is_some(), "{ray:?}");
            if let Some((hit, distance)) = hit.zip(first) {
                assert_at(hit.position, ray.at(distance), 1e-8);
                assert_consistent(&hit, surface.mesh(), transform, from);
                hits += 1;
            } else {
                misses += 1;
            }
        }
    });
    assert!(hits > 2000 && misses > 1000, "{hits} hits and {misses} misses");
}

#[test]
fn the_closest_point_is_the_closest_of_any_triangle_in_the_world() {
    for_many(|surface, transform, random| {
        let (object, all) = (surface.at(transform).unwrap(), in_world(surface.mesh(), transform));
        for reach in [0.5, 1.0, 2.0, 30.0].repeat(10) {
            let point = transform.transform_point3(vector(random) * reach);
            let gaps = all.iter().filter(|[_, b, c]| b != c).map(|&corners| gap(point, corners));
            let (hit, least) = (object.closest(point).unwrap(), gaps.fold(f64::INFINITY, f64::min));
            assert!((hit.distance - least).abs() < 1e-9, "{} is not {least}", hit.distance);
            assert_consistent(&hit, surface.mesh(), transform, point);
        }
    });
}
