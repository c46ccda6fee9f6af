//! The point of a mesh that a particle is born on. Each lane reads its own triangle, so this works
//! on one particle at a time.

use glam::{Mat3, UVec2};

use crate::cpu::common::prelude::*;
use crate::layout::{CORNER_NORMAL, CORNER_UV, CORNER_WORDS, FACET_WORDS, MeshShape};

struct Spot<'a> {
    mesh: &'a MeshShape,
    words: &'a [u32],
    corners: [u32; 3],
    shares: Vec2,
}

#[inline(always)]
fn mesh_spots<'a, S: Simd>(
    inputs: &Inputs<'a, S>,
    who: Uints<S>,
) -> impl Iterator<Item = (usize, Spot<'a>)> {
    let (mesh, words) = (&inputs.emitter.mesh, &inputs.plan.catalogue.tables.words);
    let (place, coin) =
        (random_bits(who, layout::DRAW_PLACE + 2), random_bits(who, layout::DRAW_SHELL));
    let shares = Vec2s::new(random(who, layout::DRAW_PLACE), random(who, layout::DRAW_PLACE + 1));
    (0..LANES)
        .map(move |lane| (lane, Spot::new(mesh, words, place[lane], coin[lane], shares.lane(lane))))
}

impl<'a> Spot<'a> {
    #[inline]
    fn new(mesh: &'a MeshShape, words: &'a [u32], place: u32, coin: u32, shares: Vec2) -> Self {
        let facet = |number: u32| &words[(mesh.first_facet + FACET_WORDS * number) as usize..];
        let drawn = facet(((u64::from(place) * u64::from(mesh.facet_count)) >> 32) as u32);
        let taken = if coin >= drawn[0] { facet(drawn[1]) } else { drawn };
        Self {
            mesh,
            words,
            corners: [2, 3, 4].map(|at| mesh.first_corner + CORNER_WORDS * taken[at]),
            shares: if shares.x > 1.0 - shares.y { 1.0 - shares } else { shares },
        }
    }

    #[inline]
    fn read<const N: usize>(&self, offset: u32) -> [[f32; N]; 3] {
        self.corners.map(|at| {
            let words = &self.words[(at + offset) as usize..][..N];
            std::array::from_fn(|part| f32::from_bits(words[part]))
        })
    }

    #[inline]
    fn blend(&self, offset: u32) -> Vec3 {
        let [first, second, third] = self.read(offset).map(Vec3::from_array);
        first + (second - first) * self.shares.x + (third - first) * self.shares.y
    }

    #[inline]
    fn normal(&self) -> Vec3 {
        let mut normal = self.blend(CORNER_NORMAL);
        if normal == Vec3::ZERO {
            let [first, second, third] = self.read(0).map(Vec3::from_array);
            normal = (second - first).cross(third - first);
        }
        let unit = if normal.length_squared() > 1e-30 { normal.normalize() } else { Vec3::ZERO };
        Mat3::from_cols(self.mesh.normal_x, self.mesh.normal_y, self.mesh.normal_z) * unit
    }

    #[inline]
    fn colour(&self) -> Vec4 {
        let [first, second, third] = self.read(CORNER_UV).map(Vec2::from_array);
        let uv = first + (second - first) * self.shares.x + (third - first) * self.shares.y;
        let size = self.mesh.texture_size;
        let texel = ((uv - uv.floor()) * size.as_vec2()).as_uvec2().min(size - UVec2::ONE);
        let at = (self.mesh.first_texel + 2 * (texel.y * size.x + texel.x)) as usize;
        let (low, high) = (self.words[at], self.words[at + 1]);
        Vec4::from([low & 0xffff, low >> 16, high & 0xffff, high >> 16].map(|part| part as f32))
            / 65535.0
    }
}

#[simd]
pub(super) fn mesh_point<S: Simd>(inputs: &Inputs<S>, who: Uints<S>) -> Vec3s<S> {
    let mut point: Vec3s<S> = all(inputs, 0.0);
    for (lane, spot) in mesh_spots(inputs, who) {
        point.set_lane(lane, spot.blend(0));
    }
    point
}

#[simd]
pub(super) fn mesh_normal<S: Simd>(
    inputs: &Inputs<S>,
    who: Uints<S>,
    fallback: Vec3s<S>,
) -> Vec3s<S> {
    let mut normal = fallback;
    for (lane, spot) in mesh_spots(inputs, who) {
        normal.set_lane(lane, spot.normal());
    }
    unit_or(normal, fallback)
}

#[simd]
pub(super) fn mesh_colour<S: Simd>(inputs: &Inputs<S>, who: Uints<S>) -> Vec4s<S> {
    let mut colour: Vec4s<S> = all(inputs, 0.0);
    for (lane, spot) in mesh_spots(inputs, who) {
        colour.set_lane(lane, spot.colour());
    }
    colour
}
