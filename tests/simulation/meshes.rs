//! Particles that are born on a mesh.

use motes::Effect;
use motes::effect::{Image, MeshShape, NamedImage, NamedMesh, Shape};
use motes::glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4};
use motes::mesh::{Mesh, UvOrigin};

use crate::stage::{assert_at, assert_even, assert_near, emitter, on_stage};

const BURST: &str = "bursts = [{ count = 4000 }]";

/// The unit square in XY, in triangles of very different sizes and one of none. UVs are its
/// positions times `repeats`, and V runs up.
fn square(repeats: f32) -> Mesh {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.93, 0.2]].map(Vec2::from);
    let triangles = vec![[0, 1, 4], [1, 2, 4], [1, 1, 3], [2, 3, 4], [3, 0, 4]];
    let mesh = Mesh::new(corners.map(|corner| corner.extend(0.0)).into(), triangles).unwrap();
    mesh.with_uvs(corners.map(|corner| corner * repeats).into(), UvOrigin::BottomLeft).unwrap()
}

fn shape(mesh: Mesh) -> MeshShape {
    MeshShape::new(NamedMesh::new("mesh", mesh))
}

fn born_on(shape: MeshShape, keys: &str) -> Effect {
    let mut effect = emitter(&format!("{BURST};{keys}"));
    effect.emitters[0].shape = Shape::Mesh(shape);
    effect
}

fn image(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Option<NamedImage> {
    Some(NamedImage::new("image", Image::from_fn(side, side, |x, y| texel(x, y).into())))
}

#[test]
fn births_are_even_by_area_and_leave_along_the_face() {
    on_stage(|stage| {
        let shape = MeshShape { scale: Vec3::new(-2.0, 4.0, 1.0), ..shape(square(1.0)) };
        let born = stage.sample(&born_on(shape.clone(), "position = [0, 0, 5]; speed = 3"), 0.0);
        let shares = Vec::from_iter(born.iter().map(|it| it.position / DVec3::new(-2.0, 4.0, 5.0)));
        assert_even(shares.iter().map(|share| share.x));
        assert_even(shares.iter().map(|share| share.y));
        assert_even(shares.iter().map(|share| (3.0 * share.x + 5.0 * share.y).fract()));
        for (particle, share) in born.iter().zip(shares) {
            assert_near(share.z, 1.0, 1e-6);
            assert_at(particle.velocity.into(), DVec3::Z * 3.0, 1e-5);
        }

        // Turning Y to Z takes the mesh's Z to −Y.
        for (along_normals, way) in [(true, DVec3::NEG_Y), (false, DVec3::Z)] {
            let effect =
                born_on(MeshShape { along_normals, ..shape.clone() }, "direction = [0, 0, 1]");
            for particle in stage.sample(&effect, 0.0) {
                assert_near(particle.position.y, 0.0, 1e-5);
                assert_at(particle.velocity.into(), way, 1e-5);
            }
        }
    });
}

#[test]
fn area_and_smooth_normals_follow_an_uneven_scale() {
    // Two faces of equal area, of which the scale trebles the one in XY.
    let corners = vec![Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let normals = corners.iter().map(|corner| corner + 1.0).collect();
    let mesh =
        Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap().with_normals(normals).unwrap();
    let scale = DVec3::new(3.0, 0.5, -1.0);
    on_stage(|stage| {
        let born = stage
            .sample(&born_on(MeshShape { scale: scale.as_vec3(), ..shape(mesh.clone()) }, ""), 0.0);
        assert_near(
            born.iter().filter(|it| it.position.x > 0.0).count() as f64 / 4000.0,
            0.75,
            0.025,
        );
        for particle in born {
            let normal = (particle.position / scale + 1.0) / scale;
            assert_at(particle.velocity.into(), normal.normalize(), 1e-5);
        }
    });
}

#[test]
fn a_mask_weighs_births_texel_by_texel() {
    on_stage(|stage| {
        // The top left is white, the bottom right is a quarter of that, and the rest is nothing.
        let texels = [[[255; 4], [0, 0, 0, 255]], [[255, 255, 255, 0], [128; 4]]];
        let mask = image(2, |x, y| texels[y as usize][x as usize]);
        let born = stage.sample(&born_on(MeshShape { mask, ..shape(square(3.0)) }, ""), 0.0);
        let uvs = Vec::from_iter(born.iter().map(|it| (it.position.xy() * 3.0).fract()));
        assert!(uvs.iter().all(|uv| (uv.x - 0.5) * (uv.y - 0.5) < 1e-6));
        assert_near(uvs.iter().filter(|uv| uv.y > 0.5).count() as f64 / 4000.0, 0.8, 0.025);
        assert_even(uvs.iter().map(|uv| (uv.x * 2.0).fract()));
        assert_even(uvs.iter().map(|uv| (uv.y * 2.0).fract()));

        let mask = image(256, |x, y| [if (x, y) == (200, 55) { 9 } else { 0 }; 4]);
        let born = stage.sample(&born_on(MeshShape { mask, ..shape(square(1.0)) }, ""), 0.0);
        assert_even(born.iter().map(|it| it.position.x * 256.0 - 200.0));
        assert_even(born.iter().map(|it| it.position.y * 256.0 - 200.0));
    });
}

#[test]
fn a_mask_that_is_too_fine_to_cut_is_averaged() {
    let mask = image(2, |x, y| [if x == y { 255 } else { 0 }; 4]);
    let effect = born_on(MeshShape { mask, ..shape(square(1e8)) }, "");
    on_stage(|stage| assert_even(stage.sample(&effect, 0.0).iter().map(|it| it.position.x)));
}

#[test]
fn a_particle_keeps_the_colour_of_the_texel_that_it_was_born_on() {
    let texels = [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 51], [188, 188, 188, 255]]];
    let linear = [
        [Vec4::X + Vec4::W, Vec4::Y + Vec4::W],
        [Vec4::Z + Vec4::W * 0.2, Vec3::splat(0.50289).extend(1.0)],
    ];
    let texture = image(2, |x, y| texels[y as usize][x as usize]);
    let effect = born_on(MeshShape { texture, ..shape(square(-2.0)) }, "colour = [2, 1, 0.5, 1]");
    on_stage(|stage| {
        // Another effect's lists come before this one's.
        let first = born_on(shape(square(1.0)), "");
        stage.host.motes().add_effect(motes::EffectDesc::on(&first, stage.simulator)).unwrap();
        for particle in stage.sample(&effect, 1.0) {
            let uv = (particle.position.xy() * -2.0).fract_gl();
            let texel = linear[usize::from(uv.y < 0.5)][usize::from(uv.x > 0.5)];
            assert!(
                particle.colour.abs_diff_eq(texel * Vec4::new(2.0, 1.0, 0.5, 1.0), 1e-4),
                "{particle:?}"
            );
        }
    });
}
