//! What the passes that evaluate particles read.

use super::appearance::starts_alike;
use super::birth::is_moving;
use super::bodies::{Placed, Way};
use super::curve::{Curves, KnownCurves};
use crate::cpu::affectors::{Wave, waves};
use crate::cpu::common::prelude::*;
use crate::cpu::task::Task;
use crate::layout::{Emitter, Job, Span, Switches};
use crate::world::Plan;

/// Switches whose stages read no particle's identity. One that is left out only costs a little time.
fn never_drawing() -> Switches {
    use layout::*;
    let at_birth = SHAPE_BOX | SHAPE_RING | SHAPE_SHELL | SPREAD_PER_AXIS | RADIATE | PLANAR;
    let at_birth = at_birth | SHAPE_MESH | MESH_NORMALS;
    let at_birth = at_birth | SHAPE_PART | SHAPE_CONE | SHAPE_TORUS | OUTWARDS;
    at_birth | FORCE | DRAG | SCALE_RATE | SCALE_CURVE | COLOUR_GRADIENT | COLOUR_FADE | DYED
}

/// What is the same for all the particles of a task.
pub(crate) struct Inputs<'a, S: Simd> {
    pub(crate) simd: S,
    pub(crate) plan: &'a Plan,
    pub(crate) job: &'a Job,
    pub(crate) emitter: &'a Emitter,
    switches: Switches,
    pub(crate) curves: &'a Curves,
    /// The scale of all the job's particles, if that is known to be one scale.
    pub(crate) shared_scale: Option<Vec3>,
    /// Whether every age and lifetime is under 2^31 ticks.
    pub(crate) is_brief: bool,
    /// Whether anything may draw a random number after birth.
    pub(crate) draws: bool,
    /// Into the effect's space. Only steps have one.
    pub(crate) own_way: Option<Way<'a>>,
    /// Those that touch the job, the effect's own first.
    pub(crate) fields: Vec<Placed<'a>>,
    pub(crate) colliders: Vec<Placed<'a>>,
    /// Empty unless a field is a noise.
    pub(crate) waves: Vec<Wave>,
}

impl<'a, S: Simd> Inputs<'a, S> {
    pub(crate) fn new(
        simd: S,
        plan: &'a Plan,
        task: &Task<'a>,
        curves: &'a mut KnownCurves,
    ) -> Self {
        let Task { job, switches, .. } = *task;
        let emitter = &plan.catalogue.emitters[job.emitter as usize];
        let bodies = |switch, own, scene: Span| {
            let scene = if switches.any_of(layout::SCENE) { scene } else { Span::default() };
            if switches.any_of(switch) {
                Placed::all(simd, plan, job, own, scene)
            } else {
                Vec::new()
            }
        };
        let fields = bodies(layout::FIELDS, emitter.fields, plan.scene.fields);
        let colliders = bodies(layout::COLLIDERS, emitter.colliders, plan.scene.colliders);
        let is_noisy = fields.iter().any(|field| field.body.kind == layout::FIELD_NOISE);
        let waves =
            if is_noisy { waves(simd, switches.any_of(layout::PLANAR)) } else { Vec::new() };
        let own_way = (switches.any_of(layout::STEPPED))
            .then(|| Way::new(&plan.surroundings.passages[job.passages as usize]));
        let pose = plan.surroundings.poses.get(job.first_pose as usize);
        let shared_scale = pose.filter(|_| !is_moving(job)).map(|pose| pose.stretch);
        // Outside families, a job has nobody who is older than two of the longest lives.
        let is_brief = !switches.any_of(layout::CARRIES | layout::CARRIED)
            && emitter.lifetime_min + emitter.lifetime_span < 1 << 29;
        Self {
            simd,
            plan,
            job,
            emitter,
            switches,
            curves: curves.of(&plan.catalogue, job.emitter, switches.any_of(layout::CURVE_PAIRS)),
            shared_scale,
            is_brief,
            draws: !starts_alike(emitter)
                || switches.without(never_drawing()) != Switches::default(),
            own_way,
            fields,
            colliders,
            waves,
        }
    }

    /// Whether any of these is on.
    #[inline(always)]
    pub(crate) fn has(&self, switches: Switches) -> bool {
        self.switches.any_of(switches)
    }
}

impl<S: Simd> ExtractToken for Inputs<'_, S> {
    type S = S;

    #[inline(always)]
    fn token(&self) -> S {
        self.simd
    }
}
