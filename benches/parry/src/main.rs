//! Times picking beside parry3d, on one thread, and prints the table of `docs/performance.md`.

mod scene;

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use motes::formats::{self, LoadOptions};
use motes::glam::{DAffine3, DVec3};
use motes::mesh::Mesh;
use motes::pick::{Ray, Surface};
use parry3d::math::Vector;
use parry3d::query::{PointQuery, RayCast};
use parry3d::shape::TriMesh;

const QUERIES: usize = 100_000;
const ROUNDS: usize = 9;
/// Queries that are timed together. So few seldom meet an interruption.
const BATCH: usize = 250;

fn main() {
    println!("| Triangles | Measure | Motes | parry3d |\n|--:|---|--:|--:|");
    for (across, around) in [(1000, 500), (50, 20)] {
        compare(&scene::ring(across, around, 0.0), &scene::ring(across, around, 2.0));
    }
}

fn compare(mesh: &Mesh, bent: &Mesh) {
    let count = mesh.triangles().len();
    let row = |measure: &str, scale: f64, ours: f64, theirs: Option<f64>| {
        let theirs = theirs.map_or(String::new(), |time| format!("{:.3}", time * scale));
        println!("| {count} | {measure} | {:.3} | {theirs} |", ours * scale);
    };
    let vertices =
        |mesh: &Mesh| Vec::from_iter(mesh.positions().iter().map(|at| vector(at.as_dvec3())));
    let build_theirs = |(vertices, triangles)| TriMesh::new(vertices, triangles).unwrap();
    let lists = || (vertices(mesh), mesh.triangles().to_vec());
    row("build, ms", 1e3, once(|| mesh.clone(), Surface::new), Some(once(lists, build_theirs)));

    let (mut ours, mut theirs) = (Surface::new(mesh.clone()), build_theirs(lists()));
    let random = &mut fastrand::Rng::with_seed(1);
    let on_mesh = |random: &mut fastrand::Rng| {
        let [a, b, c] =
            mesh.triangles()[random.usize(..count)].map(|at| mesh.positions()[at as usize]);
        (a + b + c).as_dvec3() / 3.0
    };
    let scattered = Vec::from_iter((0..QUERIES).map(|_| {
        let eye = direction(random) * 4.0;
        Ray::new(eye, on_mesh(random) - eye).unwrap()
    }));
    // A pointer that circles the ring, about a pixel at a time.
    let dragged = Vec::from_iter((0..QUERIES).map(|step| {
        let (eye, angle) = (DVec3::new(1.0, 2.0, 4.0), step as f64 * 0.003);
        Ray::new(eye, DVec3::X.rotate_z(angle) * (1.0 + 0.3 * (angle * 0.37).sin()) - eye).unwrap()
    }));
    let picks = |measure, rays: &[Ray], ours: &Surface, theirs: &TriMesh| {
        let cast = |ray: &Ray| {
            let ray = parry3d::query::Ray::new(vector(ray.origin()), vector(ray.direction()));
            theirs
                .cast_local_ray_and_get_normal(&ray, f32::MAX, false)
                .map(|hit| hit.time_of_impact)
        };
        row(measure, 1e6, each(rays, |ray| ours.pick(ray)), Some(each(rays, cast)));
        let agree = |ray: &&Ray| match (ours.pick(ray), cast(ray)) {
            (Some(hit), Some(distance)) => (hit.distance - f64::from(distance)).abs() < 1e-3,
            (hit, distance) => hit.is_none() && distance.is_none(),
        };
        let hits = rays.iter().filter(|ray| ours.pick(ray).is_some()).count();
        let same = rays.iter().filter(agree).count();
        eprintln!("of {QUERIES} rays, {hits} hit, and the two agree on {same}");
    };
    picks("pick, scattered rays, µs", &scattered, &ours, &theirs);
    picks("pick, a dragged pointer, µs", &dragged, &ours, &theirs);

    let points =
        Vec::from_iter((0..QUERIES / 10).map(|_| on_mesh(random) + direction(random) * 0.1));
    let object = ours.at(DAffine3::IDENTITY).unwrap();
    let project = |&point: &DVec3| theirs.project_local_point(vector(point), false);
    row(
        "closest point, µs",
        1e6,
        each(&points, |&point| object.closest(point)),
        Some(each(&points, project)),
    );

    let moved = vertices(bent);
    let refit = once(|| (), |()| ours.deform(bent.positions(), bent.normals()).unwrap());
    row("refit, ms", 1e3, refit, Some(once(|| (), |()| theirs.set_vertices(&moved))));
    picks("pick after the refit, scattered, µs", &scattered, &ours, &theirs);

    let [json, buffer] = scene::gltf(mesh);
    let files = [("ring.obj", scene::obj(mesh)), ("ring.gltf", json), ("ring.bin", buffer)];
    let reader = Arc::new(HashMap::from(files.map(|(name, bytes)| (name.to_owned(), bytes))));
    let options = LoadOptions { reader: Some(reader), ..LoadOptions::default() };
    for (measure, name) in [("read OBJ, ms", "ring.obj"), ("read glTF, ms", "ring.gltf")] {
        row(measure, 1e3, once(|| name, |name| formats::load_mesh(name, &options).unwrap()), None);
    }
}

fn vector(ours: DVec3) -> Vector {
    Vector::from_array(ours.as_vec3().to_array())
}

/// Even over the sphere.
fn direction(random: &mut fastrand::Rng) -> DVec3 {
    let z = random.f64() * 2.0 - 1.0;
    DVec3::new((1.0 - z * z).sqrt(), 0.0, z).rotate_z(random.f64() * std::f64::consts::TAU)
}

/// The median seconds of a job, without making its input or dropping its result.
fn once<Input, Output>(input: impl Fn() -> Input, mut job: impl FnMut(Input) -> Output) -> f64 {
    median((0..ROUNDS).map(|_| {
        let (input, start) = (input(), Instant::now());
        let _kept = black_box(job(input));
        start.elapsed().as_secs_f64()
    }))
}

/// Seconds for each query, in the median batch.
fn each<Query, Answer>(queries: &[Query], ask: impl Fn(&Query) -> Answer) -> f64 {
    median(queries.chunks_exact(BATCH).map(|batch| {
        let start = Instant::now();
        batch.iter().for_each(|query| drop(black_box(ask(black_box(query)))));
        start.elapsed().as_secs_f64() / BATCH as f64
    }))
}

fn median(times: impl Iterator<Item = f64>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}
