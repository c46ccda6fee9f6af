//! Random effects. A sketch's number says which modules it has, and so which pipelines it needs;
//! its seed gives their values.

use motes::Effect;
use motes::effect::{Image, MeshShape, NamedImage, NamedMesh, Shape};
use motes::glam::Vec3;
use motes::mesh::{Mesh, UvOrigin};

use crate::stage::effect;

/// This many sketches have every choice of every module between them.
pub(crate) const SKETCHES: usize = 8;

/// In a text, `{a b}` is a number from a to b, `<a b>` a range within them, and `?` true or false.
/// An empty choice leaves the module out.
type Module = &'static [&'static str];

const LOCAL: &str = "space = 'local'";
const EFFECT: [Module; 2] = [&["", "", "planar = true"], &["", LOCAL]];

/// For closed-form sketches, and for stepped ones.
const SHAPES: [Module; 2] = [
    &[
        "",
        "shape.box.size = [{1 2}, {1 2}, {0 2}]",
        "shape.hollow_ellipsoid = { size = [{2 3}, 2, {2 3}], inner_size = {0 1} }",
        "shape.ellipsoid.size = [{1 3}, {1 3}, {1 3}]",
        "shape.hollow_ellipsoid = { size = {2 3}, inner_size = [1, {0 1}, 1], spread = 'per_axis' }",
        "shape.cylinder = { size = [{1 2}, {1 2}], height = {0 2} }",
        "shape.ring = { size = [{2 3}, 2], inner_size = {0 1}, height = {0 1} }",
        "shape.ring = { size = {2 3}, inner_size = [{0 1}, 1], spread = 'per_axis' }",
    ],
    &[
        "shape.cone = { radius = {0 1}, angle = {0 90}, length = {0 2}, thickness = {0 1}, arc = {90 360} }",
        "shape.hemisphere = { radius = {0.5 1}, thickness = {0 1} }",
        "shape.cone = { radius = {0 1}, angle = {0 90}, length = {0 2}, thickness = {0 1} }",
        "shape.torus = { radius = {1 2}, tube_radius = {0 1}, thickness = {0 1}, arc = {90 360} }",
        "shape.circle = { radius = {0 2}, thickness = {0 1}, arc = {90 360} }",
        "shape.torus = { radius = {0.5 1}, tube_radius = {0 0.5} }",
        "shape.line.length = {1 3}",
        "shape.sphere = { radius = {1 2}, arc = {90 360}, outwards = false }",
    ],
];

const CLOSED_FORM: [Module; 17] = [
    &["", "", "", "radiate_from = [{-1 1}, -5, 0]"],
    &["affectors.force = [{-2 2}, {-6 -1}, {-2 2}]", "affectors.force = [0, {-9 -3}, 0]", ""],
    &["", "affectors.drag = {0 3}"],
    &["", "", "affectors.approach = { velocity = [{-2 2}, {-2 2}, {-2 2}], rate = {0.1 2} }"],
    &[
        "",
        "affectors.orbit = { start = <0 360>, speed = <-200 200>, radius = <0 2> }",
        "",
        "affectors.orbit = { speed = <-200 200>, radius = <0 2>, end_radius = <0 3> }",
    ],
    &[
        "affectors.rotation = { start = <-180 180>, speed = <-300 300> }; affectors.spin_curve = [[0.1, 1], [{0.2 0.8}, {-1 1}], [1, 0]]",
        "affectors.rotation = { start = <0 90>, end = <-400 400> }",
        "affectors.rotation = { speed = <0 90>, align = true }",
        "",
    ],
    &[
        "",
        "affectors.scale.rate = [{-0.2 0.3}, {0 0.3}]",
        "affectors.scale.curve = [[0.1, {0 2}], [{0.2 0.8}, [{-1 2}, {0 2}]], [0.9, {0 2}]]",
        "affectors.scale.to = <-0.5 2>",
        "",
    ],
    &[
        "",
        "affectors.colour_to = { start = [{0 1}, 0, 1, 1], end = [1, {0 2}, 0, 0.5], per_channel = ?, clamp = ? }",
    ],
    &[
        "affectors.colour_gradient = [[0, [1, {0 1}, 1, 0]], [{0.1 0.9}, [{0 2}, 1, 0, 1]], [1, [0, 1, 1, 0]]]",
        "",
        "affectors.colour_gradient = [[0.1, '#ff8000'], [0.2, '#00ff80'], [{0.3 0.5}, '#8000ff80'], \
            [0.6, '#ffffff'], [0.7, '#204060'], [{0.75 0.85}, '#ff0000'], [0.9, '#0000ff']]",
    ],
    &[
        "",
        "affectors.colour_fade.rate = [{-1 1}, {-1 1}, {-1 1}, {-0.3 0}]",
        "",
        "affectors.colour_fade = { rate = [{-1 1}, 0, 1, 0], then = { life_left = {0 2}, rate = [1, {-1 0}, -1, -0.4] } }",
    ],
    &[
        "",
        "look.flipbook = { rows = 2, columns = 3, cycles = {0.5 3}, start = 'random' }",
        "look.flipbook = { rows = 2, columns = 3, duration = {0.3 2}, blend_frames = true }",
    ],
    &[
        "",
        "",
        "look.billboard = 'along_velocity'; look.stretch = {0 0.1}",
        "look.billboard = 'perpendicular_velocity'",
    ],
    &["", "", "", "", "quota = 90"],
    &[
        "affectors.speed_curve = [[0.1, {1 2}], [{0.3 0.6}, 0], [0.9, {0 2}]]",
        "",
        "",
        "affectors.speed_curve = { min = [[0, 1], [1, {0.2 1}]], max = [[0, {1 2}], [0.5, 1], [1, 2]] }",
    ],
    &["", "affectors.size_by_speed = [[{0 2}, 1], [12, [{0.5 2}, {0.5 2}]]]", ""],
    &[
        "",
        "",
        "affectors.colour_by_speed = [[0, [1, {0 1}, 0, 1]], [{8 12}, '#80c0ff80']]",
        "",
        "affectors.colour_by_speed = { min = [[0, '#ff0000']], max = [[1, '#00ff00'], [9, '#0000ff']] }",
    ],
    &[
        "",
        "",
        "rate_curve = [[0, {0 1}], [{0.2 0.8}, 2], [1, 0]]; duration = <0.5 0.9>; looping = true",
    ],
];

const STEPPED: [Module; 5] = [
    &[
        "affectors.radial_acceleration = <0 3>",
        "",
        "affectors.radial_acceleration = <1 2>; affectors.tangential_acceleration = <-2 2>",
    ],
    &[
        "",
        "affectors.random_velocity = { strength = {1 20}, share = {0.2 1}, keep_speed = ?, skip_resting = ? }",
    ],
    &["", "", "affectors.speed_limit = {2 5}"],
    &["", "", "", "", "affectors.scene = true"],
    &[
        "[[field]]; position = [{-9 9}, 30, {-9 9}]; strength = {-4 4}; range = {28 50}; falloff = {0.5 3}",
        "[[collider]]; position = [0, {-3 -2}, 0]; shape.plane = { normal = [{-0.3 0.3}, 1, 0], thin = ? }; \
            bounce = {0 0.9}; friction = {0 0.6}; margin = {0 0.2}",
        "[[field]]; kind = 'line'; position = [30, 0, 0]; axis = [0, 1, {-1 1}]; length = {1 9}; strength = {1 4}",
        "[[field]]; kind = 'vortex'; position = [{20 30}, 0, 0]; strength = {-4 4}; range = 60",
    ],
];

/// For stepped sketches, of which the even ones have a drag.
const DRAG_CURVES: Module = &[
    "affectors.drag_curve = [[0, {0 1}], [{0.2 0.8}, 2], [1, 0]]",
    "",
    "affectors.drag_curve = { min = [[0, 0]], max = [[0, {0 1}], [1, 3]] }",
    "",
];

const EMITTER: &str = "[[emitter]]; name = 'first'; rate = {60 120}; rate_over_distance = {0 9}; \
    bursts = [{ time = {0 0.4}, count = 20 }]; lifetime = <1.2 3>; position = [{-1 1}, {0 1}, {-1 1}]; \
    direction = [{-1 1}, {0.1 1}, {-1 1}]; angle = {5 180}; speed = <1 5>; \
    size_factor = <0.5 2>; colour = { start = [{0 1}, 0.2, 1, 1], end = [1, {0 2}, 0, 0.5], per_channel = ? }";

const CARRIED: Module = &[
    "",
    "",
    "[[emitter]]; carried_by = 'first'; rate = {1 4}; delay = <0 0.5>; lifetime = <0.3 1>; angle = 90; \
        inherit_velocity = {0 1}",
    "",
    "",
    "[[emitter]]; carried_by = 'first'; bursts = [{ count = 2 }]; delay = <0.2 1>; angle = 180; \
        affectors.drag = {0 2}",
];

pub(crate) fn sketch(number: usize, stepped: bool, seed: u64) -> Effect {
    // Stepped sketches meet the closed-form modules in other combinations.
    let choose = |(place, module): (usize, &Module)| {
        module[(number + place * usize::from(stepped)) % module.len()]
    };
    let mut lines = Vec::from_iter(EFFECT.iter().enumerate().map(choose));
    lines.extend(
        stepped
            .then_some(["step_rate = 60", "step_rate = 25", "step_rate = 100"][seed as usize % 3]),
    );
    let in_world = !lines.contains(&LOCAL);
    lines.push(EMITTER);
    lines.extend(in_world.then_some("inherit_velocity = {0 1}"));
    let shapes = [&SHAPES[usize::from(stepped)]];
    lines.extend(shapes.into_iter().chain(&CLOSED_FORM).enumerate().map(choose));
    lines.extend(stepped.then_some(choose((0, &DRAG_CURVES))));
    lines.extend(STEPPED.iter().enumerate().map(choose).filter(|_| stepped));
    lines.push(CARRIED[number % CARRIED.len()]);

    let mut random = fastrand::Rng::with_seed(seed << 8 | number as u64);
    let text = filled(&lines.join(";"), &mut random);
    println!("{text}");
    let mut effect = effect(&text);
    if number % 3 == 1 {
        let pixels =
            Image::from_fn(random.u32(1..9), 1, |_, _| random.u32(..).to_le_bytes().into());
        effect.emitters[0].affectors.colour_image = Some(NamedImage::new("ramp", pixels));
    }
    effect
}

/// Twenty triangles with a mask and a texture of noise. For an odd seed they have smooth normals.
pub(crate) fn mesh_shape(seed: u64) -> Shape {
    let mut random = fastrand::Rng::with_seed(seed);
    let [positions, normals, uvs] = [(); 3].map(|()| {
        Vec::from_iter(
            (0..22).map(|_| Vec3::new(random.f32(), random.f32(), random.f32()) * 3.0 - 1.0),
        )
    });
    let mut mesh = Mesh::new(positions, (0..20).map(|at| [at, at + 1, at + 2]).collect()).unwrap();
    mesh = mesh.with_uvs(uvs.iter().map(|uv| uv.truncate()).collect(), UvOrigin::TopLeft).unwrap();
    if seed % 2 == 1 {
        mesh = mesh.with_normals(normals).unwrap();
    }
    let [mask, texture] = [3, 97].map(|side| {
        let pixels = Image::from_fn(side, side + 1, |_, _| random.u32(..).to_le_bytes().into());
        Some(NamedImage::new("noise", pixels))
    });
    let shape = MeshShape::new(NamedMesh::new("strip", mesh));
    Shape::Mesh(MeshShape { scale: Vec3::new(1.5, -0.5, 1.0), mask, texture, ..shape })
}

fn filled(mut text: &str, random: &mut fastrand::Rng) -> String {
    let mut result = String::new();
    while let Some(at) = text.find(['{', '<', '?']) {
        let (mark, rest) = text[at..].split_at(1);
        result += &text[..at];
        text = rest;
        if mark == "?" {
            result += &random.bool().to_string();
        } else if rest.starts_with(' ') {
            result += mark;
        } else {
            let ends;
            (ends, text) = rest.split_once(['}', '>']).unwrap();
            let (low, high) = ends.split_once(' ').unwrap();
            let (low, high): (f32, f32) = (low.parse().unwrap(), high.parse().unwrap());
            let [a, b] = [(); 2].map(|()| low + (high - low) * random.f32());
            result +=
                &if mark == "{" { format!("{a:?}") } else { format!("{:?}", [a.min(b), a.max(b)]) };
        }
    }
    result + text
}
