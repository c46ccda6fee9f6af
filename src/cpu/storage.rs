//! What particles keep between frames. Each word of a record has a column, so a packet loads whole.

use bytemuck::{Pod, Zeroable};

use super::particle::birth::Birth;
use super::particle::evaluate::Particles;
use super::particle::motion::Motion;
use crate::cpu::common::prelude::*;
use crate::error::{Error, Result};
use crate::world::{BIRTHS, STATES, Slots};

/// The most that one list may take, as on the largest GPU. A request for more would likelier end
/// the process than fail.
const LARGEST_LIST: u64 = 1 << 32;

/// Each column starts this many lines later than the one before. Large allocations begin alike
/// within a page, so a row's words would otherwise all compete for one set of the cache.
const STAGGER: usize = 7;

// The first column of each field. States have only the first two.
const POSITION: usize = 0;
const VELOCITY: usize = 3;
const SCALE: usize = 6;
const ID: usize = 9;
const TICK: usize = 10;
const WHO: usize = 12;
const LIFETIME: usize = 13;
const BIRTH_WORDS: usize = 15;
const STATE_WORDS: usize = 6;

/// As the last word of a velocity. No real speed is this large.
const KILLED: f32 = 3e38;

/// How far ahead memory is asked for. Stages read in bursts, which processors do not foresee.
pub(super) const ROWS_AHEAD: usize = 96;

/// Some rows of every column.
pub(crate) struct Rows<'a, const N: usize>(pub(super) [&'a mut [u32]; N]);
pub(crate) type Births<'a> = Rows<'a, BIRTH_WORDS>;
pub(crate) type States<'a> = Rows<'a, STATE_WORDS>;

/// A task's own part of the storage, and the births that it leaves for the next generation.
pub(crate) struct Kept<'a> {
    pub(crate) births: Births<'a>,
    pub(crate) states: States<'a>,
    pub(crate) children: Vec<Child>,
}

/// Where and when a carrier has borne a particle.
pub(crate) struct Child {
    pub(crate) slot: u32,
    pub(crate) id: u32,
    pub(crate) tick: u64,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec3,
}

/// Consecutive particles of a task, one in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Packet<S: Simd> {
    pub(crate) simd: S,
    /// The first one's place in the job, in the task, and in the job's rings.
    pub(crate) first: u32,
    pub(crate) row: usize,
    pub(crate) ring_slot: u32,
    /// A task's last packet may not be full.
    pub(crate) count: usize,
}

impl<S: Simd> Packet<S> {
    /// In the job.
    #[inline(always)]
    pub(crate) fn index(self) -> Uints<S> {
        lane_numbers(self.simd) + self.first
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> Mask<S> {
        lane_numbers(self.simd).cast_signed().simd_lt(self.count as i32)
    }
}

const ROWS_PER_LINE: usize = 16;

/// A line of the cache.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u32; ROWS_PER_LINE]);

#[derive(Debug)]
pub(super) struct Columns<const N: usize>([Vec<Line>; N]);

impl<const N: usize> Columns<N> {
    fn grow_to(&mut self, what: &'static str, count: u64) -> Result<()> {
        let needed = count * (N * size_of::<u32>()) as u64;
        for (number, column) in self.0.iter_mut().enumerate() {
            let lines = (count as usize).div_ceil(ROWS_PER_LINE) + number * STAGGER;
            let more = lines.saturating_sub(column.len());
            if needed > LARGEST_LIST || column.try_reserve(more).is_err() {
                return Err(Error::TooLargeForCpu { what, needed });
            }
            column.resize(column.len() + more, Line::zeroed());
        }
        Ok(())
    }

    pub(super) fn whole(&mut self) -> [&mut [u32]; N] {
        let mut start = (0..).step_by(STAGGER);
        self.0
            .each_mut()
            .map(|column| bytemuck::cast_slice_mut(&mut column[start.next().unwrap_or_default()..]))
    }
}

#[derive(Debug)]
pub(super) struct Storage {
    pub(super) births: Columns<BIRTH_WORDS>,
    pub(super) states: Columns<STATE_WORDS>,
}

impl Storage {
    pub(super) fn new() -> Self {
        Self { births: Columns(Default::default()), states: Columns(Default::default()) }
    }

    pub(super) fn make_room(&mut self, slots: &Slots) -> Result<()> {
        self.births.grow_to(BIRTHS, slots.birth_count())?;
        self.states.grow_to(STATES, slots.state_count())?;
        for wipe in &slots.wipes {
            self.births.whole()[TICK + 1][wipe.start as usize..wipe.end as usize].fill(NONE);
        }
        Ok(())
    }

    pub(super) fn add_child(&mut self, child: &Child) {
        let mut columns = self.births.whole();
        let mut set = |first: usize, words: &[u32]| {
            for (column, &word) in columns[first..].iter_mut().zip(words) {
                column[child.slot as usize] = word;
            }
        };
        set(POSITION, bytemuck::cast_slice(&[child.position, child.velocity]));
        set(ID, &[child.id, child.tick as u32, (child.tick >> 32) as u32]);
    }
}

impl<const N: usize> Rows<'_, N> {
    pub(super) fn none() -> Self {
        Self(std::array::from_fn(|_| Default::default()))
    }

    /// Gives each packet of a batch its words of some columns.
    #[inline(always)]
    fn read<S: Simd, const K: usize>(
        &self,
        batch: &mut [Particles<S>],
        columns: [usize; K],
        give: impl Fn(&mut Particles<S>, [Uints<S>; K]),
    ) {
        let Packet { simd, row, .. } = batch[0].packet;
        let full = batch.len() - usize::from(batch[batch.len() - 1].packet.count < LANES);
        let (mut chunks, mut words) = ([&[][..]; K], [Uints::splat(simd, 0); K]);
        for k in 0..K {
            chunks[k] = self.0[columns[k]][row..row + full * LANES].as_chunks::<LANES>().0;
        }
        let (whole, last) = batch.split_at_mut(full);
        for number in 0..full {
            for k in 0..K {
                words[k] = all(simd, chunks[k][number]);
                prefetch(simd, &chunks[k][number][0], ROWS_AHEAD);
            }
            give(&mut whole[number], words);
        }
        if let [p] = last {
            for k in 0..K {
                words[k] = self.words(p.packet, columns[k]);
            }
            give(p, words);
        }
    }

    /// Gives each packet of a batch its position and velocity.
    #[inline(always)]
    pub(crate) fn read_motions<S: Simd>(
        &self,
        batch: &mut [Particles<S>],
        give: impl Fn(&mut Particles<S>, Vec3s<S>, Vec3s<S>),
    ) {
        let columns = [POSITION, POSITION + 1, POSITION + 2, VELOCITY, VELOCITY + 1, VELOCITY + 2];
        self.read(
            batch,
            columns,
            #[inline(always)]
            |p, [a, b, c, d, e, f]| give(p, vectors([a, b, c]), vectors([d, e, f])),
        );
    }

    #[inline(always)]
    fn words<S: Simd>(&self, packet: Packet<S>, column: usize) -> Uints<S> {
        let rest = &self.0[column][packet.row..];
        if let Some(full) = rest.first_chunk() {
            return Uints::load_array_ref(packet.simd, full);
        }
        // Lanes past the end repeat the last, so that their numbers are ordinary.
        Uints::from_fn(packet.simd, |lane| rest[lane.min(rest.len() - 1)])
    }

    #[inline(always)]
    fn set_words<S: Simd>(&mut self, packet: Packet<S>, column: usize, words: Uints<S>) {
        let rest = &mut self.0[column][packet.row..];
        if let Some(full) = rest.first_chunk_mut() {
            return words.store_array(full);
        }
        for lane in 0..LANES {
            if let Some(word) = rest.get_mut(lane) {
                *word = words[lane];
            }
        }
    }

    #[inline(always)]
    fn vectors<S: Simd>(&self, packet: Packet<S>, first: usize) -> Vec3s<S> {
        vectors([
            self.words(packet, first),
            self.words(packet, first + 1),
            self.words(packet, first + 2),
        ])
    }

    #[inline(always)]
    fn set_vectors<S: Simd>(&mut self, packet: Packet<S>, first: usize, vectors: Vec3s<S>) {
        self.set_words(packet, first, vectors.x.to_bits());
        self.set_words(packet, first + 1, vectors.y.to_bits());
        self.set_words(packet, first + 2, vectors.z.to_bits());
    }

    #[inline(always)]
    pub(crate) fn position<S: Simd>(&self, packet: Packet<S>) -> Vec3s<S> {
        self.vectors(packet, POSITION)
    }

    #[inline(always)]
    pub(crate) fn velocity<S: Simd>(&self, packet: Packet<S>) -> Vec3s<S> {
        self.vectors(packet, VELOCITY)
    }
}

#[inline(always)]
fn vectors<S: Simd>([x, y, z]: [Uints<S>; 3]) -> Vec3s<S> {
    Vec3s::new(Floats::from_bits(x), Floats::from_bits(y), Floats::from_bits(z))
}

impl Births<'_> {
    #[inline(always)]
    pub(crate) fn read_scales<S: Simd>(&self, batch: &mut [Particles<S>]) {
        self.read(
            batch,
            [SCALE, SCALE + 1, SCALE + 2],
            #[inline(always)]
            |p, words| p.scale = vectors(words),
        );
    }

    /// Gives each packet of a batch its identity, and the low words of its tick and lifetime.
    #[inline(always)]
    pub(crate) fn read_lives<S: Simd>(
        &self,
        batch: &mut [Particles<S>],
        give: impl Fn(&mut Particles<S>, [Uints<S>; 3]),
    ) {
        self.read(batch, [WHO, TICK, LIFETIME], give);
    }

    #[inline(always)]
    pub(crate) fn id<S: Simd>(&self, packet: Packet<S>) -> Uints<S> {
        self.words(packet, ID)
    }

    /// Its high word is `NONE` in a slot that has had no birth.
    #[inline(always)]
    pub(crate) fn tick<S: Simd>(&self, packet: Packet<S>) -> Wide<S> {
        Wide { low: self.words(packet, TICK), high: self.words(packet, TICK + 1) }
    }

    #[inline(always)]
    pub(crate) fn who<S: Simd>(&self, packet: Packet<S>) -> Uints<S> {
        self.words(packet, WHO)
    }

    #[inline(always)]
    pub(crate) fn lifetime<S: Simd>(&self, packet: Packet<S>) -> Wide<S> {
        Wide { low: self.words(packet, LIFETIME), high: self.words(packet, LIFETIME + 1) }
    }

    #[inline(always)]
    pub(crate) fn save<S: Simd>(&mut self, packet: Packet<S>, lanes: Mask<S>, birth: &Birth<S>) {
        for (first, vectors) in
            [(POSITION, birth.position), (VELOCITY, birth.velocity), (SCALE, birth.scale)]
        {
            self.set_vectors(packet, first, select(lanes, vectors, self.vectors(packet, first)));
        }
        let Birth { id, tick, who, lifetime, .. } = *birth;
        for (column, words) in
            (ID..).zip([id, tick.low, tick.high, who, lifetime.low, lifetime.high])
        {
            self.set_words(packet, column, select(lanes, words, self.words(packet, column)));
        }
    }
}

impl States<'_> {
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, packet: Packet<S>) -> Motion<S> {
        Self::motion(self.position(packet), self.velocity(packet))
    }

    /// What the words of a state stand for.
    #[inline(always)]
    pub(crate) fn motion<S: Simd>(position: Vec3s<S>, mut velocity: Vec3s<S>) -> Motion<S> {
        let killed = velocity.z.simd_eq(KILLED);
        velocity.z = select(killed, all(killed, 0.0), velocity.z);
        Motion { position, velocity, killed }
    }

    #[inline(always)]
    pub(crate) fn save<S: Simd>(&mut self, packet: Packet<S>, motion: Motion<S>) {
        let z = select(motion.killed, all(motion.killed, KILLED), motion.velocity.z);
        self.set_vectors(packet, POSITION, motion.position);
        self.set_vectors(packet, VELOCITY, Vec3s { z, ..motion.velocity });
    }
}
