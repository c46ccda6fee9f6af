//! The calls of `playing.c`, made through Rust.

use motes::effect::{
    Collider, Colour, Field, FieldKind, GridField, GridSolid, Layers, NamedGrid, Solid,
};
use motes::glam::{DAffine3, DVec3, UVec3, Vec3};
use motes::grid::{DistanceGrid, VectorGrid};
use motes::mesh::Mesh;
use motes::{BodyId, CpuMotes, Effect, Placement, Result, Scene};

use crate::tools;

fn shifted(x: f64, y: f64, z: f64) -> DAffine3 {
    DAffine3::from_translation(DVec3::new(x, y, z))
}

/// What zeros mean in C.
fn zeros() -> (Field, Collider) {
    let field = Field { strength: 0.0, falloff: 0.0, ..Field::default() };
    (field, Collider { bounce: 0.0, friction: 0.0, ..Collider::default() })
}

fn furnish(scene: &mut Scene) -> Result<[BodyId; 2]> {
    let ((field, collider), still) = (zeros(), DAffine3::IDENTITY);
    let point =
        Field { position: Vec3::X, strength: 2.0, range: Some(5.0), falloff: 3.0, ..field.clone() };
    let point = scene.add_field(&point, still)?;
    let (kind, axis) = (FieldKind::Line, Vec3::new(1.0, 0.0, 1.0));
    let line = Field { kind, axis, length: Some(2.0), strength: -1.0, ..field };
    scene.add_field(&line, shifted(0.0, 1.0, 0.0))?;
    let vortex = Field { kind: FieldKind::Vortex, strength: 3.0, layers: Layers(2), ..field };
    scene.add_field(&vortex, still)?;
    let kind = FieldKind::CurlNoise { size: 2.0, speed: 0.5 };
    scene.add_field(&Field { kind, strength: 1.0, ..field }, still)?;

    let floor = Collider { position: Vec3::Y * -0.5, margin: 0.0625, ..collider.clone() };
    let floor = Collider { bounce: 0.75, friction: 0.25, dampen: 0.125, ..floor };
    let floor = scene.add_collider(&floor, still)?;
    let shape = Solid::Plane { normal: Vec3::Z, thin: true };
    scene.add_collider(&Collider { shape, position: Vec3::Z, ..collider }, still)?;
    let shape = Solid::Sphere { radius: 1.0 };
    let trap = Collider { shape, kill: true, layers: Layers(4), ..collider };
    scene.add_collider(&trap, shifted(-2.0, 0.0, 0.0))?;
    let size = Vec3::new(1.0, 2.0, 3.0);
    let shape = Solid::Box { size, rotation: size * 10.0 };
    scene.add_collider(&Collider { shape, ..collider }, shifted(2.0, 0.0, 0.0))?;
    let shape = Solid::Capsule { radius: 0.5, length: 3.0, axis: Vec3::X };
    scene.add_collider(&Collider { shape, ..collider }, shifted(0.0, 1.5, 0.0))?;
    Ok([point, floor])
}

fn add_grids(scene: &mut Scene) -> Result<()> {
    let ((field, collider), still) = (zeros(), DAffine3::IDENTITY);
    let (counts, bounds) = (UVec3::new(1, 2, 1), [Vec3::splat(-4.0), Vec3::splat(4.0)]);
    let (size, rotation) = (Some(Vec3::new(1.0, 2.0, 3.0)), Vec3::Z * 20.0);
    let file = NamedGrid::new("", VectorGrid::open(tools::here("tests/c/playing.fga")).unwrap());
    let kind = FieldKind::Grid(GridField { file, size, rotation, tile: true, steer: Some(0.5) });
    scene.add_field(&Field { kind, strength: 2.0, ..field }, still)?;
    let file = NamedGrid::new("", VectorGrid::new(counts, bounds, &[Vec3::X, Vec3::Z]).unwrap());
    let kind = FieldKind::Grid(GridField::new(file));
    scene.add_field(&Field { kind, strength: 1.0, ..field }, still)?;

    let file = NamedGrid::new("", DistanceGrid::new(counts, bounds, &[3.0, -1.0]).unwrap());
    let shape = Solid::Grid(GridSolid { file, scale: Vec3::new(1.0, 0.5, -1.0), rotation });
    scene.add_collider(&Collider { shape, ..collider }, still)?;
    let mesh = Mesh::new(Vec3::AXES.to_vec(), vec![[0, 1, 2]]).unwrap();
    let file = NamedGrid::new("", DistanceGrid::from_hollow_mesh(&mesh, 8).unwrap());
    let shape = Solid::Grid(GridSolid::new(file));
    scene.add_collider(&Collider { shape, ..collider }, still).map(drop)
}

fn play(effect: &Effect) -> Result<Vec<f64>> {
    let step = |motes: &mut CpuMotes| motes.advance(0.5).and_then(|()| motes.simulate());
    let mut motes = CpuMotes::new();
    let effect = motes.add_effect(effect)?;
    let [field, collider] = furnish(motes.scene())?;
    add_grids(motes.scene())?;
    let sheared = [1.0, 0.5, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, -1.0, 0.25, 0.0, 0.0];
    let first = motes.spawn(effect, Placement::default(), 1)?;
    let second = motes.spawn(effect, DAffine3::from_cols_array(&sheared).into(), 2)?;
    motes.instance(second)?.set_layers(Layers(5));
    motes.instance(second)?.set_time_scale(0.5)?;
    step(&mut motes)?;

    let aside = shifted(0.5, 0.25, 0.0).into();
    motes.instance(first)?.place(aside)?;
    motes.instance(second)?.teleport(aside)?;
    let steered = motes.instance(first)?;
    steered.set_parameter("throttle", 2.0)?;
    steered.set_parameter("wind", Vec3::new(1.0, 2.0, 3.0))?;
    steered.set_parameter("team", Colour::rgba(2.0, 0.5, 0.25, 0.75))?;
    steered.set_parameter("paint", Colour::Srgb([0x20, 0x40, 0x80, 0xc0]))?;
    steered.burst(Some("spare"), 3)?;
    motes.instance(second)?.burst(None, 2)?;
    motes.scene().place(collider, shifted(0.0, 0.25, 0.0))?;
    motes.scene().teleport(field, shifted(0.0, 0.0, -1.0))?;
    step(&mut motes)?;

    motes.scene().set_field(field, &Field { strength: 4.0, ..zeros().0 })?;
    motes.scene().set_collider(collider, &Collider { position: Vec3::Y * -0.5, ..zeros().1 })?;
    motes.instance(second)?.set_paused(true);
    motes.shift(DVec3::new(100.0, 200.0, 300.0))?;
    step(&mut motes)?;

    let mut numbers = Vec::new();
    for it in motes.census(usize::MAX)?.particles {
        numbers.extend([(it.instance == second).into(), it.emitter, it.id].map(f64::from));
        numbers.extend(it.position.to_array());
        let times = [it.rotation, it.frame, it.age, it.life_left];
        let rest =
            [&it.velocity.to_array()[..], &it.colour.to_array(), &it.size.to_array(), &times];
        numbers.extend(rest.concat().into_iter().map(f64::from));
    }
    Ok(numbers)
}

#[test]
fn c_gets_the_very_particles_that_rust_does() {
    let path = tools::here("tests/c/playing.toml");
    let printed =
        tools::run(tools::program("playing.c").arg(&path).arg(path.with_extension("fga")));
    let from_c: Vec<f64> = printed.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let from_rust = play(&Effect::open(path).unwrap()).unwrap();
    assert!(from_rust.len() > 100 * 19);
    assert_eq!(from_c, from_rust);
}
