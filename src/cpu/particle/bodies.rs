//! The fields and colliders that a job meets, and the ways into their spaces.

use crate::cpu::common::prelude::*;
use crate::layout::{Affine, Body, Job, Passage, Span};
use crate::world::Plan;

/// How far passages have got at a time from the horizon.
#[inline(always)]
pub(crate) fn blend_at<S: Simd>(job: &Job, time: Uints<S>) -> Floats<S> {
    (1.0 - (job.now_from_horizon as f32 - float(time)) * job.blend_per_tick).max(-16.0)
}

#[inline(always)]
fn apply_to_vector<S: Simd>(rows: &Affine, v: Vec3s<S>) -> Vec3s<S> {
    Vec3s::new(v.dot(rows.x.truncate()), v.dot(rows.y.truncate()), v.dot(rows.z.truncate()))
}

#[inline(always)]
fn apply<S: Simd>(rows: &Affine, point: Vec3s<S>) -> Vec3s<S> {
    apply_to_vector(rows, point) + Vec3::new(rows.x.w, rows.y.w, rows.z.w)
}

/// A passage, and which of its arithmetic would change nothing.
#[derive(Clone, Copy)]
pub(crate) struct Way<'a> {
    passage: &'a Passage,
    /// Whether it ends in more than a translation.
    turns: bool,
}

impl<'a> Way<'a> {
    pub(crate) fn new(passage: &'a Passage) -> Self {
        let axes = [passage.to.x, passage.to.y, passage.to.z].map(Vec4::truncate);
        Self { passage, turns: axes != Vec3::AXES }
    }
}

#[inline(always)]
pub(crate) fn pass_point<S: Simd>(way: &Way, point: Vec3s<S>, blend: Floats<S>) -> Vec3s<S> {
    let Passage { from, to, .. } = way.passage;
    let to = if way.turns { apply(to, point) } else { point + Vec3::new(to.x.w, to.y.w, to.z.w) };
    if way.passage.moves != 0 { to.mix(apply(from, point), 1.0 - blend) } else { to }
}

#[inline(always)]
pub(crate) fn vector_back<S: Simd>(way: &Way, vector: Vec3s<S>) -> Vec3s<S> {
    if way.turns { apply_to_vector(&way.passage.back, vector) } else { vector }
}

#[inline(always)]
fn normal_back<S: Simd>(way: &Way, normal: Vec3s<S>) -> Vec3s<S> {
    let Affine { x, y, z } = way.passage.to;
    if way.turns { normal.combine([x.truncate(), y.truncate(), z.truncate()]) } else { normal }
}

/// A body, with the passage to the effect's or the scene's space that comes before its own.
pub(crate) struct Placed<'a> {
    pub(crate) body: &'a Body,
    outer: Way<'a>,
    offset: Vec3,
    inner: Way<'a>,
    /// The origin of the particles' space, in the body's.
    pub(super) origin: Vec3,
}

impl<'a> Placed<'a> {
    pub(super) fn all<S: Simd>(
        simd: S,
        plan: &'a Plan,
        job: &Job,
        own: Span,
        scene: Span,
    ) -> Vec<Self> {
        let passages = &plan.surroundings.passages[job.passages as usize..];
        let place = |body: &'a Body, outer, offset| {
            let (outer, inner) = (Way::new(outer), Way::new(&body.passage));
            let placed = Self { body, outer, offset, inner, origin: Vec3::ZERO };
            let origin = point_in(Vec3s::simd_from(simd, 0.0), &placed, all(simd, 1.0)).lane(0);
            Self { origin, ..placed }
        };
        let own = own.within(&plan.catalogue.tables.bodies).iter();
        let scene = scene.within(&plan.scene.bodies).iter();
        let scene = scene.filter(|body| body.layers & job.scene_layers != 0).map(|body| {
            let (outer, inner) = (&passages[1], &body.passage);
            let offset =
                (outer.origin_high - inner.origin_high) + (outer.origin_low - inner.origin_low);
            place(body, outer, offset)
        });
        own.map(|body| place(body, &passages[0], Vec3::ZERO)).chain(scene).collect()
    }
}

#[inline(always)]
pub(crate) fn point_in<S: Simd>(point: Vec3s<S>, placed: &Placed, blend: Floats<S>) -> Vec3s<S> {
    pass_point(&placed.inner, pass_point(&placed.outer, point, blend) + placed.offset, blend)
}

#[inline(always)]
pub(crate) fn vector_out<S: Simd>(vector: Vec3s<S>, placed: &Placed) -> Vec3s<S> {
    vector_back(&placed.outer, vector_back(&placed.inner, vector))
}

#[simd]
pub(crate) fn normal_out<S: Simd>(normal: Vec3s<S>, placed: &Placed) -> Vec3s<S> {
    normal_back(&placed.outer, normal_back(&placed.inner, normal))
}
