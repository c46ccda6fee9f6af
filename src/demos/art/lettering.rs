//! A book hand, written with a broad pen.
//!
//! Each line of `letters.txt` is a character and its strokes. A stroke is a smooth curve through
//! points, each of which is two digits of base 36: across, and up.

use std::collections::HashMap;
use std::sync::LazyLock;

use glam::{Vec2, Vec3, vec2};

use super::{Pen, Sheet, curve};

const BASELINE: f32 = 4.0;
const X_HEIGHT: f32 = 8.0;
/// Descenders, small letters, capitals and ascenders end on these.
const GUIDES: [f32; 5] = [0.0, BASELINE, 12.0, 16.0, 17.0];
const GAP: f32 = 2.9;
const SPACE: f32 = 5.0;

struct Letter {
    strokes: Vec<Vec<Vec2>>,
    advance: f32,
}

static LETTERS: LazyLock<HashMap<char, Letter>> = LazyLock::new(|| {
    let lines = include_str!("letters.txt").lines();
    lines.filter_map(|line| Some((line.chars().next()?, Letter::read(line)))).collect()
});

impl Letter {
    fn read(line: &str) -> Self {
        let stroke = |word: &str| {
            let digits = Vec::from_iter(word.chars().filter_map(|digit| digit.to_digit(36)));
            Vec::from_iter(digits.chunks_exact(2).map(|xy| vec2(xy[0] as f32, xy[1] as f32)))
        };
        let knots = Vec::from_iter(line.split_whitespace().skip(1).map(stroke));
        let is_small = line.starts_with(char::is_lowercase);
        let mut strokes = Vec::from_iter(knots.iter().map(|knots| smooth(knots)));
        // Straight, steep strokes get a serif where they end alone on a guide.
        for ends in knots.iter().filter(|knots| knots.len() == 2) {
            let run = (ends[1] - ends[0]).abs();
            for &end in ends.iter().filter(|end| run.y > run.x + 1.0 && GUIDES.contains(&end.y)) {
                if knots.iter().flatten().filter(|&&knot| knot == end).count() == 1 {
                    let is_flag = is_small && run.x == 0.0 && end.y > BASELINE;
                    strokes.push(match is_flag {
                        true => vec![end - vec2(1.3, 0.6), end],
                        false => vec![end - Vec2::X * 1.1, end + Vec2::X * 1.1],
                    });
                }
            }
        }
        let width = knots.iter().flatten().map(|knot| knot.x).fold(0.0, f32::max);
        Self { strokes, advance: width + GAP }
    }
}

/// A Catmull-Rom curve, which is closed if it ends where it starts.
fn smooth(knots: &[Vec2]) -> Vec<Vec2> {
    let last = knots.len() as i32 - 1;
    if last < 2 {
        return knots.into();
    }
    let is_closed = knots.first() == knots.last();
    let knot =
        |at: i32| knots[if is_closed { at.rem_euclid(last) } else { at.clamp(0, last) } as usize];
    curve(3 * last as u32, |share| {
        let along = share * last as f32;
        let ([a, b, c, d], t) = ([-1, 0, 1, 2].map(|by| knot(along as i32 + by)), along.fract());
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    })
}

/// A size and a colour of lettering.
#[derive(Clone, Copy)]
pub(in crate::demos) struct Type {
    /// Of a small x, in texels.
    pub(in crate::demos) height: f32,
    pub(in crate::demos) colour: Vec3,
}

impl Type {
    pub(in crate::demos) fn width(&self, text: &str) -> f32 {
        let advance = |character| LETTERS.get(&character).map_or(SPACE, |letter| letter.advance);
        (text.chars().map(advance).sum::<f32>() - GAP) * self.height / X_HEIGHT
    }

    /// Writes from a point of the baseline. A character that has no letter is a space.
    pub(in crate::demos) fn write(&self, sheet: &mut Sheet, text: &str, mut at: Vec2) {
        let unit = self.height / X_HEIGHT;
        let pen = Pen::broad(1.75 * unit, 0.4 * unit + 0.5, self.colour);
        for letter in text.chars().map(|character| LETTERS.get(&character)) {
            for stroke in letter.iter().flat_map(|letter| &letter.strokes) {
                let placed =
                    stroke.iter().map(|point| at + unit * vec2(point.x, BASELINE - point.y));
                sheet.stroke(pen, &Vec::from_iter(placed));
            }
            at.x += unit * letter.map_or(SPACE, |letter| letter.advance);
        }
    }

    /// As `write`, from the middle of the baseline.
    pub(in crate::demos) fn centre(&self, sheet: &mut Sheet, text: &str, at: Vec2) {
        self.write(sheet, text, at - Vec2::X * self.width(text) / 2.0);
    }
}
