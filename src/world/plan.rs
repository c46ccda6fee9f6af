//! One frame's work, as the records that the passes read.
//!
//! Jobs are listed by variant, so that each variant is one dispatch. Their sprites are laid out by
//! blend state, so that each state is one draw.

use std::sync::Arc;

use glam::{DVec3, Mat3, Vec3};
use slotmap::{SecondaryMap, SlotMap};

use super::placement::split;
use super::run::Run;
use super::store::{Needs, RingSlots, Work};
use super::track::Origin;
use super::{EffectId, Instance, InstanceId};
use crate::effect::Space;
use crate::layout::{Group, Job, NONE, Pose, Switches};
use crate::program::{BlendState, Program};

/// A particle is born no more than this many of its own sizes from its anchor, which keeps the
/// error of a float under a thousandth of its size.
const REACH_IN_SIZES: f64 = 4096.0;

/// The jobs of one variant of the simulation.
#[derive(Debug)]
pub(crate) struct Variant {
    pub(crate) switches: Switches,
    pub(crate) jobs: Vec<Job>,
    pub(crate) thread_count: u64,
}

/// The sprites of one blend state.
#[derive(Debug)]
pub(crate) struct Batch {
    pub(crate) state: BlendState,
    pub(crate) first_sprite: u64,
    pub(crate) sprite_count: u64,
    /// Whether any of them must be drawn back to front.
    pub(crate) ordered: bool,
}

/// Whose a group's particles are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub(crate) instance: InstanceId,
    pub(crate) emitter: u32,
    batch: u32,
}

/// Where an emitter's work goes.
#[derive(Clone, Copy, Debug)]
struct Route {
    /// Its place among the emitters of all effects.
    emitter: u32,
    variant: usize,
    batch: usize,
}

/// Counts are 64-bit, and indices in the records are good only if the counts fit 32 bits.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    variants: Vec<Variant>,
    /// In the order that they are drawn.
    pub(crate) batches: Vec<Batch>,
    pub(crate) poses: Vec<Pose>,
    /// One for each job.
    pub(crate) groups: Vec<Group>,
    /// One for each group.
    pub(crate) owners: Vec<Owner>,
    pub(crate) sprite_count: u64,
    pub(crate) detail_count: u64,
    pub(crate) ring_slot_count: u64,
    routes: SecondaryMap<EffectId, Vec<Route>>,
    /// Whether the lists above predate the present set of effects.
    stale: bool,
}

impl Plan {
    /// The variants that have particles.
    pub(crate) fn busy_variants(&self) -> impl Iterator<Item = &Variant> {
        self.variants.iter().filter(|variant| variant.thread_count > 0)
    }

    /// The batches that have sprites, with their indices.
    pub(crate) fn busy_batches(&self) -> impl Iterator<Item = (usize, &Batch)> + Clone {
        self.batches.iter().enumerate().filter(|(_, batch)| batch.sprite_count > 0)
    }

    pub(super) fn outdate(&mut self) {
        self.stale = true;
    }

    /// Empties the plan, keeping its memory unless the effects have changed.
    pub(super) fn begin(&mut self, effects: &SlotMap<EffectId, Arc<Program>>) {
        if self.stale {
            *self = Self::for_effects(effects);
        }
        for variant in &mut self.variants {
            variant.jobs.clear();
            variant.thread_count = 0;
        }
        for batch in &mut self.batches {
            (batch.sprite_count, batch.ordered) = (0, false);
        }
        self.poses.clear();
        self.groups.clear();
        self.owners.clear();
        self.detail_count = 0;
    }

    fn for_effects(effects: &SlotMap<EffectId, Arc<Program>>) -> Self {
        let emitters = effects.values().flat_map(|program| &program.emitters);
        let switches = sorted_set(emitters.clone().map(|emitter| emitter.variant));
        let states = sorted_set(emitters.map(|emitter| emitter.appearance.state));
        let mut places = 0..;
        let routes = effects.iter().map(|(id, program)| {
            let routes = program.emitters.iter().zip(&mut places).map(|(emitter, place)| Route {
                emitter: place,
                variant: switches.partition_point(|&other| other < emitter.variant),
                batch: states.partition_point(|&other| other < emitter.appearance.state),
            });
            (id, routes.collect())
        });
        Self {
            routes: routes.collect(),
            variants: switches
                .iter()
                .map(|&switches| Variant { switches, jobs: Vec::new(), thread_count: 0 })
                .collect(),
            batches: states
                .iter()
                .map(|&state| Batch { state, first_sprite: 0, sprite_count: 0, ordered: false })
                .collect(),
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, id: InstanceId, instance: &mut Instance, slots: &mut RingSlots) {
        let mut tracks = std::mem::take(&mut instance.tracks);
        for track in &mut tracks {
            let (origin, program) = (track.origin, &*instance.program);
            let emitter = origin.emitter(program);
            let needs = || Needs {
                most_alive: emitter.schedule.most_alive_of(origin.sequence(program).source),
                reach: REACH_IN_SIZES
                    * f64::from(emitter.record.size.abs().max_element()).max(1e-3),
            };
            track.store.forget_before(origin.oldest_living(program, instance.now), slots);
            track.store.plan(needs, slots, |work| self.add_job(id, instance, origin, work));
        }
        instance.tracks = tracks;
    }

    fn add_job(&mut self, id: InstanceId, instance: &Instance, origin: Origin, work: Work) {
        let emitter = origin.emitter(&instance.program);
        let route = self.routes[instance.effect][origin.emitter];
        let mut job = Job {
            group: self.groups.len() as u32,
            emitter: route.emitter,
            seed: origin.seed,
            now: instance.now as u64,
            first_pose: NONE,
            first_detail: NONE,
            ..Job::default()
        };
        let (run, ring, count, anchor) = match work {
            Work::Run(run) => (Some(run), None, run.births.count, run.motion.to.position),
            Work::Ring(ring) => (None, Some((ring, ring.oldest)), ring.count.into(), ring.anchor),
            Work::Store(run, ring) => {
                (Some(run), Some((ring, ring.next())), run.births.count, ring.anchor)
            }
        };
        if let Some((ring, offset)) = ring {
            (job.ring_start, job.ring_capacity, job.ring_offset) =
                (ring.slots.start, ring.capacity(), offset);
        }
        if let Some(run) = run {
            job.first_id = origin.id(&instance.program, run.births.first);
            job.id_step = origin.id_step(&instance.program);
            self.describe_run(&mut job, run, anchor);
        }

        let shared_scale = match instance.program.space {
            Space::Local => Some(Vec3::ONE),
            Space::World => run
                .map(|run| &run.motion)
                .filter(|by| by.from.scale == by.to.scale)
                .map(|by| by.to.scale),
        };
        if emitter.has_detail() || shared_scale.is_none() {
            job.first_detail = self.detail_count as u32;
            self.detail_count += count;
        }
        let (variant, batch) = (&mut self.variants[route.variant], &mut self.batches[route.batch]);
        job.first_thread = variant.thread_count as u32;
        variant.thread_count += count;
        variant.jobs.push(job);
        self.groups.push(Group {
            look: route.emitter,
            first_sprite: batch.sprite_count as u32,
            first_detail: job.first_detail,
            scale: shared_scale.unwrap_or_default(),
            ..locate(instance, anchor)
        });
        batch.sprite_count += count;
        batch.ordered |= emitter.appearance.ordered;
        self.owners.push(Owner {
            instance: id,
            emitter: origin.emitter as u32,
            batch: route.batch as u32,
        });
    }

    fn describe_run(&mut self, job: &mut Job, run: &Run, anchor: DVec3) {
        let Run { births, motion, carried_velocity } = run;
        job.first_tick = births.first_tick() as u64;
        job.first_tick_fraction = births.first_tick_fraction();
        job.interval = births.interval;
        job.carried_velocity = *carried_velocity;
        job.first_pose = self.poses.len() as u32;
        self.poses.push(motion.from.record(anchor));
        if !motion.is_still() {
            let span = (motion.end - motion.start) as f32;
            job.blend_first = (births.first_tick() - motion.start) as f32 / span;
            job.blend_step = births.interval as f32 / (1u64 << 32) as f32 / span;
            self.poses.push(motion.to.record(anchor));
        }
    }

    /// Lays the batches end to end, now that their sizes are known.
    pub(super) fn finish(&mut self, ring_slot_count: u32) {
        self.ring_slot_count = ring_slot_count.into();
        self.sprite_count = 0;
        for batch in &mut self.batches {
            batch.first_sprite = self.sprite_count;
            self.sprite_count += batch.sprite_count;
        }
        for job in self.variants.iter_mut().flat_map(|variant| &mut variant.jobs) {
            let (group, owner) =
                (&mut self.groups[job.group as usize], &self.owners[job.group as usize]);
            group.first_sprite = group
                .first_sprite
                .wrapping_add(self.batches[owner.batch as usize].first_sprite as u32);
            job.first_sprite = group.first_sprite;
        }
    }
}

/// The part of a group that takes its particles, measured from `anchor`, into the world.
fn locate(instance: &Instance, anchor: DVec3) -> Group {
    let placement = &instance.placement;
    let (axes, origin) = match instance.program.space {
        Space::World => (Mat3::IDENTITY, anchor),
        Space::Local => (placement.transform.matrix3.as_mat3(), placement.transform.translation),
    };
    let [origin_high, origin_low] = split(origin);
    Group {
        axis_x: axes.x_axis,
        axis_y: axes.y_axis,
        axis_z: axes.z_axis,
        handedness: if axes.determinant() < 0.0 { -1.0 } else { 1.0 },
        origin_high,
        origin_low,
        root: (placement.root_position() - origin).as_vec3(),
        view_scale: placement.view_scale,
        ..Group::default()
    }
}

fn sorted_set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(items))
}
