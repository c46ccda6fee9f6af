//! Curves and gradients.

use std::collections::BTreeMap;

use crate::cpu::common::prelude::*;
use crate::program::Catalogue;

/// Before the first key, between two, or after the last.
#[derive(Clone, Copy)]
struct Piece {
    start: f32,
    value: Vec4,
    slope: Vec4,
}

/// Four pieces, as the columns that a shuffle of bytes picks from.
struct Stretch {
    starts: [f32; 4],
    values: [[f32; 4]; 4],
    slopes: [[f32; 4]; 4],
}

/// Keys, in the form that is soonest read.
#[derive(Default)]
pub(crate) struct Curve(Vec<Stretch>);

/// An emitter's.
pub(crate) struct Curves {
    pub(crate) gradient: Curve,
    pub(crate) scale: Curve,
}

/// By emitter, so that many instances share the work of making them.
#[derive(Default)]
pub(crate) struct KnownCurves(BTreeMap<u32, Curves>);

impl KnownCurves {
    pub(super) fn of(&mut self, catalogue: &Catalogue, emitter: u32) -> &Curves {
        self.0.entry(emitter).or_insert_with(|| {
            let (emitter, keys) = (&catalogue.emitters[emitter as usize], &catalogue.tables.keys);
            Curves {
                gradient: Curve::new(emitter.gradient.within(keys)),
                scale: Curve::new(emitter.scale_curve.within(keys)),
            }
        })
    }
}

impl Curve {
    fn new(keys: &[layout::Key]) -> Self {
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return Self::default() };
        let level = |start, value| Piece { start, value, slope: Vec4::ZERO };
        let sloped = keys.array_windows().filter(|[from, to]| from.at < to.at).map(|[from, to]| {
            let slope = ((to.value - from.value) / (to.at - from.at)).clamp(Vec4::MIN, Vec4::MAX);
            Piece { start: from.at, value: from.value, slope }
        });
        let (before, after) =
            ((first.at > 0.0).then(|| level(0.0, first.value)), level(last.at, last.value));
        let mut pieces = before.into_iter().chain(sloped).chain([after]).peekable();
        let mut stretches = Vec::new();
        while pieces.peek().is_some() {
            let four = [(); 4].map(|()| pieces.next().unwrap_or(after));
            stretches.push(Stretch {
                starts: four.map(|piece| piece.start),
                values: [0, 1, 2, 3].map(|channel| four.map(|piece| piece.value[channel])),
                slopes: [0, 1, 2, 3].map(|channel| four.map(|piece| piece.slope[channel])),
            });
        }
        Self(stretches)
    }
}

/// `bytes` are the places in `column` of each lane's four.
#[inline(always)]
fn pick<S: Simd>(column: &[f32; 4], bytes: Uints<S>) -> Floats<S> {
    Floats::block_splat(all(bytes, *column)).swizzle_dyn_within_blocks(bytes.to_bytes())
}

#[inline(always)]
fn read_stretch<S: Simd>(Stretch { starts, values, slopes }: &Stretch, at: Floats<S>) -> Vec4s<S> {
    let mut bytes = Uints::splat(at.simd, u32::from_ne_bytes([0, 1, 2, 3]));
    for &start in &starts[1..] {
        bytes += at.simd_ge(start).to_vector().cast_unsigned() & 0x0404_0404;
    }
    let along = at - pick(starts, bytes);
    Vec4s {
        x: pick(&values[0], bytes) + pick(&slopes[0], bytes) * along,
        y: pick(&values[1], bytes) + pick(&slopes[1], bytes) * along,
        z: pick(&values[2], bytes) + pick(&slopes[2], bytes) * along,
        w: pick(&values[3], bytes) + pick(&slopes[3], bytes) * along,
    }
}

/// Linear between keys, and level beyond the outer ones. `at` is not negative.
#[inline(always)]
pub(crate) fn read_curve<S: Simd>(Curve(stretches): &Curve, at: Floats<S>) -> Vec4s<S> {
    let mut value = read_stretch(&stretches[0], at);
    for stretch in &stretches[1..] {
        let reached = at.simd_ge(stretch.starts[0]);
        if reached.all_false() {
            break;
        }
        value = select(reached, read_stretch(stretch, at), value);
    }
    value
}
