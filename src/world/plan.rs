//! One frame's work, as the records that the simulators and the passes read.
//!
//! Jobs are listed by variant, so that each variant is one dispatch. Their sprites are laid out by
//! blend state, so that each state is one draw.

use slotmap::{SecondaryMap, SlotMap};

use super::job::{Subject, Surroundings};
use super::scene::SceneRecords;
use super::slots::Slots;
use super::{EffectId, Instance, InstanceId, Loaded, Simulator};
use crate::layout::{DIRECT, Group, Job, NONE, SCENE, Switches};
use crate::program::{BlendState, Catalogue, EmitterProgram};

/// What the jobs of one dispatch have in common. Variants run in this type's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct VariantKey {
    pub(crate) simulator: Simulator,
    /// Each reads the births that the one before has left.
    pub(crate) generation: u32,
    pub(crate) switches: Switches,
}

impl VariantKey {
    /// Whether its particles can be drawn without sprites.
    pub(crate) fn is_direct(&self) -> bool {
        self.simulator == Simulator::Gpu && self.switches.any_of(DIRECT)
    }
}

#[derive(Debug)]
pub(crate) struct Variant {
    pub(crate) key: VariantKey,
    pub(crate) jobs: Vec<Job>,
    pub(crate) thread_count: u64,
    /// The most steps that any of its particles has to take.
    pub(crate) steps_behind: u32,
    /// The most fields and colliders of their own effect that any of them meets.
    pub(crate) own_bodies: u32,
}

impl Variant {
    /// Each job, and how many particles it has.
    pub(crate) fn counted_jobs(&self) -> impl Iterator<Item = (&Job, u32)> {
        let starts = self.jobs.iter().map(|job| job.first_thread);
        let ends = starts.skip(1).chain([self.thread_count as u32]);
        self.jobs.iter().zip(ends).map(|(job, end)| (job, end - job.first_thread))
    }
}

/// The sprites of one blend state.
#[derive(Debug)]
pub(crate) struct Batch {
    pub(crate) state: BlendState,
    pub(crate) first_sprite: u64,
    pub(crate) sprite_count: u64,
    /// Whether any of them must be drawn back to front.
    pub(crate) ordered: bool,
    /// Whether any of them only adds light.
    pub(crate) additive: bool,
    /// Whether any of them is worth trimming.
    pub(crate) trims: bool,
}

impl Batch {
    fn empty(state: BlendState) -> Self {
        Self {
            state,
            first_sprite: 0,
            sprite_count: 0,
            ordered: false,
            additive: false,
            trims: false,
        }
    }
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
    /// Its place in the catalogue.
    emitter: u32,
    variant: usize,
    batch: usize,
}

/// Counts are 64-bit, and indices in the records are good only if the counts fit 32 bits.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(crate) catalogue: Catalogue,
    variants: Vec<Variant>,
    /// In the order that they are drawn.
    pub(crate) batches: Vec<Batch>,
    pub(crate) surroundings: Surroundings,
    pub(crate) scene: SceneRecords,
    /// One for each job.
    pub(crate) groups: Vec<Group>,
    /// One for each group.
    pub(crate) owners: Vec<Owner>,
    pub(crate) sprite_count: u64,
    pub(crate) detail_count: u64,
    /// How many of those two are of direct variants. They come last.
    pub(crate) direct_sprites: u64,
    pub(crate) direct_details: u64,
    routes: SecondaryMap<EffectId, Vec<Route>>,
    /// Whether the lists above predate the present set of effects.
    stale: bool,
}

impl Plan {
    /// The variants that `simulator` has particles of.
    pub(crate) fn busy_variants(&self, simulator: Simulator) -> impl Iterator<Item = &Variant> {
        self.variants
            .iter()
            .filter(move |variant| variant.thread_count > 0 && variant.key.simulator == simulator)
    }

    /// How many of the scene's fields and colliders a variant's particles may meet.
    pub(crate) fn scene_bodies_of(&self, variant: &Variant) -> u32 {
        if variant.key.switches.any_of(SCENE) { self.scene.bodies.len() as u32 } else { 0 }
    }

    /// A census of at most `most` takes the sprites whose numbers this divides, or none if it is 0.
    pub(crate) fn census_stride(&self, most: usize) -> u32 {
        if most == 0 { 0 } else { self.sprite_count.div_ceil(most as u64) as u32 }
    }

    /// The batches that have sprites, with their indices.
    pub(crate) fn busy_batches(&self) -> impl Iterator<Item = (usize, &Batch)> + Clone {
        self.batches.iter().enumerate().filter(|(_, batch)| batch.sprite_count > 0)
    }

    /// The one that the compute rasteriser can draw, if it has sprites. They end the buffer.
    pub(crate) fn main_batch(&self) -> Option<(usize, &Batch)> {
        self.busy_batches().find(|(_, batch)| batch.state == BlendState::MAIN)
    }

    pub(crate) fn direct_variants(&self) -> impl Iterator<Item = &Variant> {
        self.busy_variants(Simulator::Gpu).filter(|variant| variant.key.is_direct())
    }

    pub(super) fn outdate(&mut self) {
        self.stale = true;
    }

    /// Empties the plan, keeping its memory unless the effects have changed.
    pub(super) fn begin(&mut self, effects: &SlotMap<EffectId, Loaded>) {
        if self.stale {
            *self = Self::for_effects(effects);
        }
        for variant in &mut self.variants {
            variant.jobs.clear();
            (variant.thread_count, variant.steps_behind, variant.own_bodies) = (0, 0, 0);
        }
        for batch in &mut self.batches {
            *batch = Batch::empty(batch.state);
        }
        self.surroundings.poses.clear();
        self.surroundings.passages.clear();
        self.groups.clear();
        self.owners.clear();
        (self.detail_count, self.direct_sprites, self.direct_details) = (0, 0, 0);
    }

    fn for_effects(effects: &SlotMap<EffectId, Loaded>) -> Self {
        let key = |loaded: &Loaded, emitter: &EmitterProgram| VariantKey {
            simulator: loaded.simulator,
            generation: emitter.lineage.generation,
            switches: emitter.variant,
        };
        let emitters = effects.values().flat_map(|loaded| {
            loaded.program.emitters.iter().map(move |emitter| (loaded, emitter))
        });
        let keys = sorted_set(emitters.clone().map(|(loaded, emitter)| key(loaded, emitter)));
        let states = sorted_set(emitters.map(|(_, emitter)| emitter.appearance.state));
        let mut plan = Self::default();
        for (id, loaded) in effects {
            let places = plan.catalogue.emitters.len() as u32..;
            let routes = loaded.program.emitters.iter().zip(places).map(|(emitter, place)| Route {
                emitter: place,
                variant: keys.partition_point(|&other| other < key(loaded, emitter)),
                batch: states.partition_point(|&other| other < emitter.appearance.state),
            });
            plan.routes.insert(id, routes.collect());
            plan.catalogue.add(&loaded.program);
        }
        plan.variants.extend(keys.into_iter().map(|key| Variant {
            key,
            jobs: Vec::new(),
            thread_count: 0,
            steps_behind: 0,
            own_bodies: 0,
        }));
        plan.batches.extend(states.into_iter().map(Batch::empty));
        plan
    }

    pub(super) fn add(&mut self, id: InstanceId, instance: &mut Instance, slots: &mut Slots) {
        let mut tracks = std::mem::take(&mut instance.tracks);
        for track in &mut tracks {
            let (origin, program) = (track.origin, &*instance.program);
            track.store.forget_before(origin.oldest_living(program, instance.now), slots);
            track.store.plan(
                || origin.needs(program, instance.simulator),
                slots,
                |work| {
                    for &member in &origin.emitter(program).lineage.family.members {
                        self.add_job(id, &Subject { instance, origin, work: &work, member });
                    }
                },
            );
        }
        instance.tracks = tracks;
        instance.first_unseen = instance.now + 1;
    }

    fn add_job(&mut self, instance: InstanceId, subject: &Subject) {
        let (emitter, count) = (subject.emitter(), subject.count());
        let route = self.routes[subject.instance.effect][subject.member];
        let (variant, batch) = (&mut self.variants[route.variant], &mut self.batches[route.batch]);
        let job = variant.jobs.push_mut(Job {
            first_thread: variant.thread_count as u32,
            group: self.groups.len() as u32,
            emitter: route.emitter,
            ..subject.job(&mut self.surroundings)
        });
        // Direct ones are counted apart, until `finish` puts them at the end.
        let (sprites, details) = match variant.key.is_direct() {
            true => (&mut self.direct_sprites, &mut self.direct_details),
            false => (&mut batch.sprite_count, &mut self.detail_count),
        };
        job.first_sprite = *sprites as u32;
        *sprites += count;
        if emitter.has_detail() || subject.shared_scale().is_none() {
            job.first_detail = *details as u32;
            *details += count;
        }
        self.groups.push(Group { look: route.emitter, ..subject.group() });
        self.owners.push(Owner {
            instance,
            emitter: subject.member as u32,
            batch: route.batch as u32,
        });

        variant.thread_count += count;
        if emitter.is_stepped() {
            variant.steps_behind = variant.steps_behind.max(subject.steps_behind());
            variant.own_bodies = variant
                .own_bodies
                .max(emitter.record.fields.count + emitter.record.colliders.count);
        }
        batch.additive |= emitter.appearance.additive;
        batch.trims |= emitter.appearance.trims;
        batch.ordered |= emitter.appearance.ordered;
    }

    /// Lays the batches end to end, now that their sizes are known.
    pub(super) fn finish(&mut self) {
        self.sprite_count = 0;
        for main in [false, true] {
            for batch in
                self.batches.iter_mut().filter(|batch| (batch.state == BlendState::MAIN) == main)
            {
                batch.first_sprite = self.sprite_count;
                batch.sprite_count += if main { self.direct_sprites } else { 0 };
                self.sprite_count += batch.sprite_count;
            }
        }
        for variant in &mut self.variants {
            for job in &mut variant.jobs {
                let (sprites_before, details_before) = match variant.key.is_direct() {
                    true => (self.sprite_count - self.direct_sprites, self.detail_count),
                    false => (
                        self.batches[self.owners[job.group as usize].batch as usize].first_sprite,
                        0,
                    ),
                };
                job.first_sprite = job.first_sprite.wrapping_add(sprites_before as u32);
                if job.first_detail != NONE {
                    job.first_detail = job.first_detail.wrapping_add(details_before as u32);
                }
                let group = &mut self.groups[job.group as usize];
                (group.first_sprite, group.first_detail) = (job.first_sprite, job.first_detail);
            }
        }
        self.detail_count += self.direct_details;
    }
}

fn sorted_set<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    Vec::from_iter(std::collections::BTreeSet::from_iter(items))
}
