//! Prints the book. Each spread is a chapter: a plate on the left, and its text on the right.
//!
//! `chapters.txt` has a title, a caption and paragraphs for each, a line apiece.

use std::sync::Arc;

use glam::{Vec2, Vec3, vec2, vec3};

use super::curl::PAGE;
use super::plates;
use crate::demos::art::{Pen, Sheet, Type, curve, noise};
use crate::effect::Image;

pub(super) const PAPER: Vec3 = vec3(0.95, 0.91, 0.81);
pub(super) const INK: Vec3 = vec3(0.13, 0.1, 0.09);
pub(super) const RED: Vec3 = vec3(0.64, 0.13, 0.09);
pub(super) const BLUE: Vec3 = vec3(0.1, 0.17, 0.36);
pub(super) const GOLD: Vec3 = vec3(0.9, 0.7, 0.3);

const SIZE: Vec2 = vec2(720.0, 720.0 * PAGE.y / PAGE.x);
const INNER_MARGIN: f32 = 96.0;
const MEASURE: f32 = 544.0;
const LEADING: f32 = 35.0;
const BODY: Type = Type { height: 11.5, colour: INK };
/// The lines that the first letter stands beside.
const DROP: usize = 4;

/// The number that is printed on a page.
pub(super) fn folio(page: usize) -> usize {
    page + 40
}

pub(super) fn print(page: usize) -> Arc<Image> {
    let (chapter, is_right) = (page / 2, page % 2 == 1);
    let lines = Vec::from_iter(include_str!("chapters.txt").lines());
    let text = lines.split(|line| line.is_empty()).nth(chapter);
    let Some([title, caption, paragraphs @ ..]) = text else {
        unreachable!("each spread has a chapter")
    };
    let left = if is_right { INNER_MARGIN } else { SIZE.x - INNER_MARGIN - MEASURE };
    let middle = |down| vec2(left + MEASURE / 2.0, down);

    let mut sheet = paper(page);
    let numeral = ["I", "II", "III", "IV", "V"][chapter];
    if is_right {
        Type { height: 9.0, ..BODY }.centre(
            &mut sheet,
            &format!("CHAPTER  {numeral}"),
            middle(112.0),
        );
        Type { height: 25.0, colour: RED }.centre(&mut sheet, title, middle(178.0));
        flourish(&mut sheet, middle(220.0), 150.0);
        let end = set_text(&mut sheet, paragraphs, vec2(left, 292.0));
        if end < 860.0 {
            flourish(&mut sheet, middle(end + 8.0), 60.0);
        }
    } else {
        Type { height: 9.0, ..BODY }.centre(&mut sheet, &format!("PLATE  {numeral}"), middle(84.0));
        let area = [vec2(left + 8.0, 116.0), vec2(left + MEASURE - 8.0, 816.0)];
        plates::ALL[chapter](&mut sheet, area);
        sheet.frame(Pen::round(1.6, INK), area);
        sheet.frame(Pen::round(3.0, RED), [area[0] - 8.0, area[1] + 8.0]);
        Type { height: 11.0, ..BODY }.centre(&mut sheet, caption, middle(868.0));
    }
    Type { height: 9.0, ..BODY }.centre(&mut sheet, &folio(page).to_string(), middle(932.0));
    sheet.finish()
}

/// Mottled, and browned towards its edges.
fn paper(page: usize) -> Sheet {
    let mut sheet = Sheet::new(SIZE.as_uvec2(), PAPER);
    sheet.wash_all(|share| {
        let edge = (2.0 * share - 1.0).abs().max_element().powi(8);
        let mottle = noise(share * vec2(0.9, 1.2) + 0.31 * page as f32);
        vec3(0.72, 0.55, 0.3).extend(0.07 + 0.22 * edge + 0.08 * mottle)
    });
    sheet
}

/// Two tendrils, either side of a bead.
fn flourish(sheet: &mut Sheet, middle: Vec2, reach: f32) {
    for side in [-1.0, 1.0] {
        for twist in [-1.0, 1.0] {
            let tendril = curve(40, |share| {
                let wave = twist * 7.0 * (share * 9.4).sin() * (1.0 - share);
                middle + vec2(side * (10.0 + share * reach), wave)
            });
            sheet.stroke(Pen::round(1.3, INK), &tendril);
        }
    }
    sheet.dot(middle, 10.0, RED);
}

/// Justifies the paragraphs round a dropped capital, and returns the baseline after their last.
fn set_text(sheet: &mut Sheet, paragraphs: &[&str], start: Vec2) -> f32 {
    let side = (DROP - 1) as f32 * LEADING + 22.0;
    let (capital, rest) = paragraphs[0].split_at(1);
    drop_capital(sheet, capital, start - Vec2::Y * 19.0, side);

    let (mut line, space) = (0, 0.95 * BODY.height);
    for paragraph in [rest].iter().chain(&paragraphs[1..]) {
        let mut words = paragraph.split(' ').peekable();
        let mut indent = if line == 0 { 0.0 } else { LEADING };
        while words.peek().is_some() {
            if line < DROP {
                indent = side + 14.0;
            }
            let (mut taken, mut left_over) = (Vec::new(), MEASURE - indent + space);
            while let Some(word) = words.next_if(|word| BODY.width(word) + space <= left_over) {
                left_over -= BODY.width(word) + space;
                taken.push(word);
            }
            let stretch = words.peek().map_or(0.0, |_| left_over / (taken.len() - 1).max(1) as f32);
            let mut at = start + vec2(std::mem::take(&mut indent), line as f32 * LEADING);
            for word in taken {
                BODY.write(sheet, word, at);
                at.x += BODY.width(word) + space + stretch;
            }
            line += 1;
        }
    }
    start.y + line as f32 * LEADING
}

/// A gold letter on a blue square of scrolls.
fn drop_capital(sheet: &mut Sheet, letter: &str, corner: Vec2, side: f32) {
    sheet.wash([corner, corner + side], |_| BLUE.extend(1.0));
    for scroll in 0..16 {
        let centre = corner
            + 10.0
            + (vec2((scroll % 4) as f32, (scroll / 4) as f32) + 0.5) * (side - 20.0) / 4.0;
        let turns = |share: f32| Vec2::from_angle(share * 11.0 + scroll as f32 * 1.6);
        let spiral = curve(24, |share| centre + turns(share) * 12.0 * share);
        sheet.stroke(Pen::round(1.2, BLUE.lerp(PAPER, 0.35)), &spiral);
    }
    sheet.frame(Pen::round(2.0, GOLD), [corner + 5.0, corner + side - 5.0]);
    let gilt = Type { height: side * if letter == "W" { 0.37 } else { 0.42 }, colour: GOLD };
    gilt.centre(sheet, letter, corner + side / 2.0 + Vec2::Y * 0.75 * gilt.height);
}
