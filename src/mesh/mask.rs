//! Cuts triangles along the edges of a mask's texels.

use std::ops::Range;

use glam::DVec2;
use image::{ImageBuffer, Luma, Pixel, RgbaImage, imageops};
use smallvec::SmallVec;

/// Texels that one pass over a mesh may read: the largest image, and as much again.
const MOST_READS: u64 = 1 << 25;
/// A triangle of at most this many texels across is cut only if some of it is black.
const SMALL: f64 = 2.0;

/// Brightness times alpha. It repeats beyond UVs of 0 to 1.
pub(super) struct Mask(ImageBuffer<Luma<u16>, Vec<u16>>);

/// A convex polygon within a triangle. A point is the shares of the second and third corners.
type Outline = SmallVec<[DVec2; 8]>;

/// A part of a triangle over which the mask has one value.
pub(super) struct Piece {
    pub(super) outline: Outline,
    pub(super) value: f64,
}

impl Piece {
    pub(super) const WHOLE: [DVec2; 3] = [DVec2::ZERO, DVec2::X, DVec2::Y];

    /// For each triangle of a fan about its first point, the share of the whole triangle's area.
    pub(super) fn fan(&self) -> impl Iterator<Item = f64> {
        let share =
            |pair: &[DVec2]| (pair[0] - self.outline[0]).perp_dot(pair[1] - self.outline[0]);
        self.outline.windows(2).skip(1).map(share)
    }
}

impl Mask {
    pub(super) fn new(image: &RgbaImage) -> Self {
        Self(ImageBuffer::from_fn(image.width(), image.height(), |x, y| {
            let [grey, alpha] = image.get_pixel(x, y).to_luma_alpha().0;
            Luma([u16::from(grey) * u16::from(alpha)])
        }))
    }

    pub(super) fn white() -> Self {
        Self(ImageBuffer::from_pixel(1, 1, Luma([1])))
    }

    pub(super) fn halved(&self) -> Self {
        Self(imageops::thumbnail(&self.0, self.0.width().div_ceil(2), self.0.height().div_ceil(2)))
    }

    pub(super) fn cutter(&self) -> Cutter<'_> {
        Cutter { mask: self, reads_left: MOST_READS, pieces: Vec::new() }
    }

    fn value(&self, column: i64, row: i64) -> f64 {
        let wrap = |at: i64, side: u32| at.rem_euclid(side.into()) as u32;
        self.0.get_pixel(wrap(column, self.0.width()), wrap(row, self.0.height())).0[0].into()
    }
}

/// One pass over a mesh.
pub(super) struct Cutter<'a> {
    mask: &'a Mask,
    reads_left: u64,
    pieces: Vec<Piece>,
}

impl Cutter<'_> {
    /// The pieces of a triangle, which together are all of it. Nothing if they would be more than
    /// `most`, or if the pass has taken too long.
    pub(super) fn cut(&mut self, uvs: [DVec2; 3], most: usize) -> Option<&[Piece]> {
        self.pieces.clear();
        let whole = |value| Piece { outline: Piece::WHOLE.into_iter().collect(), value };
        if self.mask.0.len() == 1 {
            self.pieces.push(whole(self.mask.value(0, 0)));
            return Some(&self.pieces);
        }
        let size = DVec2::new(self.mask.0.width().into(), self.mask.0.height().into());
        let [a, b, c] = uvs.map(|uv| uv * size);
        let texel = |at: DVec2| a + (b - a) * at.x + (c - a) * at.y;
        self.cut_rows(whole(0.0).outline, |at| texel(at).x, |at| texel(at).y, most)?;

        let is_even = self.pieces.iter().all(|piece| piece.value == self.pieces[0].value);
        let is_small = (a.max(b).max(c) - a.min(b).min(c)).max_element() <= SMALL;
        if is_even || (is_small && self.pieces.iter().all(|piece| piece.value > 0.0)) {
            let mean =
                self.pieces.drain(..).map(|piece| piece.value * piece.fan().sum::<f64>()).sum();
            self.pieces.push(whole(mean));
        }
        Some(&self.pieces)
    }

    /// Takes off a row of texels at a time, and from that each run of equal texels.
    fn cut_rows(
        &mut self,
        mut below: Outline,
        x: impl Fn(DVec2) -> f64,
        y: impl Fn(DVec2) -> f64,
        most: usize,
    ) -> Option<()> {
        let rows = self.texels_under(&below, &y)?;
        for row in rows.clone() {
            let end = if row + 1 == rows.end { f64::INFINITY } else { (row + 1) as f64 };
            let mut strip = split_off(&mut below, &y, end);
            if strip.is_empty() {
                continue;
            }
            let columns = self.texels_under(&strip, &x)?;
            let mut value = self.mask.value(columns.start, row);
            for column in columns.skip(1) {
                let next = self.mask.value(column, row);
                if next != value {
                    self.pieces
                        .push(Piece { outline: split_off(&mut strip, &x, column as f64), value });
                    value = next;
                }
                if self.pieces.len() > most {
                    return None;
                }
            }
            self.pieces.push(Piece { outline: strip, value });
            if self.pieces.len() > most {
                return None;
            }
        }
        Some(())
    }

    /// Along one axis. There is at least one, even for UVs that have no extent.
    fn texels_under(
        &mut self,
        outline: &Outline,
        axis: impl Fn(DVec2) -> f64,
    ) -> Option<Range<i64>> {
        let along = || outline.iter().map(|&point| axis(point));
        let first = along().fold(f64::INFINITY, f64::min).floor() as i64;
        let end = (along().fold(f64::NEG_INFINITY, f64::max).ceil() as i64).max(first + 1);
        self.reads_left = self.reads_left.checked_sub(end.abs_diff(first))?;
        Some(first..end)
    }
}

/// Returns the part of `outline` where `axis` is less than `at`, and leaves the rest.
fn split_off(outline: &mut Outline, axis: impl Fn(DVec2) -> f64, at: f64) -> Outline {
    let (mut before, all) = (Outline::new(), std::mem::take(outline));
    for (&from, &to) in all.iter().zip(all.iter().cycle().skip(1)) {
        let (here, there) = (axis(from) - at, axis(to) - at);
        if here < 0.0 { &mut before } else { &mut *outline }.push(from);
        if (here < 0.0) != (there < 0.0) {
            let crossing = from.lerp(to, here / (here - there));
            before.push(crossing);
            outline.push(crossing);
        }
    }
    before
}
