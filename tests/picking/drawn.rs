//! Picks against what a Vulkan pipeline draws. With `--nocapture` it prints what it measured.

use std::sync::Arc;

use motes::ash::vk::Viewport;
use motes::glam::{DAffine3, DQuat, DVec2, UVec2, Vec2, Vec3, Vec4};
use motes::mesh::{Mesh, UvOrigin};
use motes::pick::{self, Plane, Screen, Surface};
use motes::standalone::{
    Backdrop, CanvasDesc, CanvasFormat, DepthDirection, Geometry, Gpu, GpuOptions, Headless,
    Material, Prop, Vertex,
};

use crate::shapes::{conventions, sheet, torus};

const SIZE: UVec2 = UVec2::new(320, 240);
const TEXEL: f32 = 1.0 / 1024.0;
/// A pixel is on a silhouette or a seam if the UV jumps within this share of a pixel of its middle.
const NEARBY: f64 = 1.0 / 64.0;

/// Red and green are the UV less a half, where half floats are finer. Blue is the object's number.
fn prop(number: usize, mesh: &Mesh, transform: DAffine3) -> Prop {
    let vertices = mesh.positions().iter().zip(mesh.uvs().unwrap()).map(|(&position, uv)| Vertex {
        position,
        colour: (uv - 0.5).extend(number as f32 + 1.0),
        ..Vertex::default()
    });
    let geometry = Geometry { vertices: vertices.collect(), triangles: mesh.triangles().into() };
    Prop {
        geometry: Arc::new(geometry),
        transform,
        material: Material { lit: false, ..Material::default() },
    }
}

#[test]
fn the_picked_uv_is_the_one_that_is_drawn() {
    let placed = |scale: [f64; 3], turn: [f64; 3], at: [f64; 3]| {
        DAffine3::from_scale_rotation_translation(
            scale.into(),
            DQuat::from_scaled_axis(turn.into()),
            at.into(),
        )
    };
    let ring = Surface::new(torus([28, 14]));
    let mut page = Surface::new(sheet([20, 6], |uv| uv.extend(0.0)));
    let curl = |uv: &Vec2| Vec2::from_angle(uv.x * 4.0).extend(uv.y * 2.0) * 0.6;
    page.deform(&Vec::from_iter(page.mesh().uvs().unwrap().iter().map(curl)), None).unwrap();
    let meshes = [
        (&ring, placed([1.0, 0.8, 1.3], [0.3, 0.2, 0.0], [0.0; 3])),
        (&ring, placed([-0.9, 0.4, 0.6], [1.2, 0.1, 0.4], [1.0, 0.3, 0.3])),
        (&page, placed([1.0, -1.4, 1.3], [0.2, -1.0, 0.3], [-1.0, 0.6, 0.6])),
    ];
    let floor = placed([0.5, 1.0, -0.45], [0.0, 0.3, 0.0], [0.0, -0.8, -0.5]);
    let mut objects =
        Vec::from_iter(meshes.map(|(surface, transform)| surface.at(transform).unwrap()));
    objects.push(Plane::UNITY.at(floor).unwrap());

    let gpu = Gpu::new(GpuOptions { validate: true, display: None }).unwrap();
    let mut host = Headless::new(&gpu).unwrap();
    let props = &mut host.scenery().props;
    props.extend(meshes.iter().enumerate().map(|(number, (it, at))| prop(number, it.mesh(), *at)));
    props.push(prop(3, &Plane::UNITY.mesh(UvOrigin::BottomLeft).unwrap(), floor));

    let (mut compared, mut left_out, mut worst) = ([0; 5], 0, 0f32);
    let mut conventions = conventions();
    conventions.sort_by_key(|convention| convention.reversed);
    for (turn, convention) in conventions.iter().enumerate() {
        let depth =
            if convention.reversed { DepthDirection::Reversed } else { DepthDirection::Standard };
        let canvas = CanvasDesc { size: SIZE, format: CanvasFormat::Float16, depth: Some(depth) };
        let backdrop = Backdrop { colour: Vec4::ZERO, depth: None };
        let picture = host.render(canvas, &convention.camera, backdrop).unwrap();

        let [width, height] = SIZE.as_vec2().into();
        let screen =
            Screen::new(&convention.camera, Viewport { width, height, ..Viewport::default() })
                .unwrap();
        let colour_at =
            |point| match pick::nearest(&screen.ray(point).unwrap(), objects.iter().copied()) {
                Some((number, hit)) => (hit.uv.unwrap() - 0.5).extend(number as f32 + 1.0),
                None => Vec3::ZERO,
            };
        for index in (turn as u32..SIZE.element_product()).step_by(53) {
            let (x, y) = (index % SIZE.x, index / SIZE.x);
            let middle = DVec2::new(x.into(), y.into()) + 0.5;
            let (picked, drawn) = (colour_at(middle), picture.pixel(x, y).truncate());
            let around = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
            if around.iter().any(|way| !colour_at(middle + way * NEARBY).abs_diff_eq(picked, TEXEL))
            {
                left_out += 1;
                continue;
            }
            let error = (picked - drawn).truncate().abs().max_element() / TEXEL;
            assert!(
                picked.z == drawn.z.round() && error <= 0.5,
                "{} {:?} at {x}, {y}: picked {picked}, and drew {drawn}",
                convention.name,
                convention.camera.axes
            );
            compared[picked.z as usize] += 1;
            worst = worst.max(error);
        }
    }
    println!("measured: {compared:?} pixels, at most {worst:.2} texels apart; {left_out} left out");
    assert!(compared.iter().all(|&count| count > 1000));
    assert!(left_out * 100 < compared.iter().sum());
    drop(host);
    gpu.close().unwrap();
}
