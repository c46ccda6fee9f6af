//! Where one particle's way first meets a grid of distances.

use glam::Vec3;

use super::grid::grid_distance;
use crate::layout::Body;

const MOST_STRIDES: u32 = 1200;
const HALVINGS: u32 = 16;
const MOST_LIFTS: u32 = 3;
const LEAST_STRIDE: f32 = 0.25;
const SLACK: f32 = 1e-3;
const GIVE: f32 = 0.05;
const STEEP: f32 = 0.3;

/// One lane of a contact.
pub(super) struct Meeting {
    pub(super) share: f32,
    pub(super) normal: Vec3,
    pub(super) lift: f32,
    pub(super) buried: bool,
}

fn unit_or(v: Vec3, fallback: Vec3) -> Vec3 {
    if v.length_squared() > 1e-30 { v.normalize() } else { fallback }
}

/// The outward normal of the grid's box, and the distance.
fn box_surface(solid: &Body, point: Vec3) -> (Vec3, f32) {
    let beyond = point.abs() - solid.half_size;
    let side = Vec3::select(point.cmplt(Vec3::ZERO), Vec3::NEG_ONE, Vec3::ONE);
    let outside = beyond.max(Vec3::ZERO).length();
    if outside > 0.0 {
        return (side * beyond.max(Vec3::ZERO) / outside, outside - solid.margin);
    }
    let deepest = beyond.max_element();
    let face = [1, 0].into_iter().find(|&axis| beyond[axis] == deepest).unwrap_or(2);
    (side * Vec3::AXES[face], deepest - solid.margin)
}

/// The gradient and the distance.
fn grid_surface(words: &[u32], solid: &Body, point: Vec3) -> (Vec3, f32) {
    let within = point.max(-solid.half_size).min(solid.half_size);
    let (mut gradient, mut distance) = grid_distance(words, solid, within);
    let of_box = box_surface(solid, point);
    if point != within {
        let away = unit_or(gradient, Vec3::ZERO) * distance.max(0.0) + (point - within);
        (gradient, distance) = (unit_or(away, of_box.0), away.length());
    }
    distance -= solid.margin;
    if distance > of_box.1 { (gradient, distance) } else { of_box }
}

fn grid_lift(words: &[u32], solid: &Body, point: Vec3, normal: Vec3, skin: f32, cell: f32) -> f32 {
    let mut lift = 0.0;
    for _ in 0..MOST_LIFTS {
        let (gradient, distance) = grid_surface(words, solid, point + normal * lift);
        if distance.abs() <= skin {
            break;
        }
        let most = distance.abs() + LEAST_STRIDE * cell;
        lift -= (distance / gradient.dot(normal).max(0.1)).max(-most).min(most);
    }
    lift
}

pub(super) fn march(
    words: &[u32],
    solid: &Body,
    from: Vec3,
    to: Vec3,
    skin: f32,
) -> Option<Meeting> {
    let way = to - from;
    let span = way.length();
    let sides = 2.0 * solid.half_size / solid.cells;
    let cell = sides.min_element();
    let least = LEAST_STRIDE / (way.abs() / sides).max_element().max(LEAST_STRIDE);
    let slack = (SLACK * cell).max(4.0 * skin);
    let give = (GIVE * cell).max(slack);
    let (mut share, mut clear, mut halvings) = (0.0, 0.0, 0);
    let (mut slides, mut buried, mut blockage) = (true, false, None);
    for count in 0..MOST_STRIDES {
        let point = from + way * share;
        let (gradient, distance) = grid_surface(words, solid, point);
        let normal = unit_or(gradient, Vec3::Y);
        let sinking = -normal.dot(way);
        let blocked = if count == 0 {
            (slides, buried) = (distance <= slack, distance < -slack);
            buried || (slides && sinking > 2.0 * skin + SLACK * span)
        } else {
            distance < if slides && sinking < STEEP * span { -give } else { -skin }
        };
        if blocked {
            blockage = Some((share, normal));
        } else {
            clear = share;
        }

        if let Some((blocked_at, _)) = blockage {
            if count == 0 || halvings == HALVINGS {
                break;
            }
            halvings += 1;
            share = 0.5 * (clear + blocked_at);
        } else if share == 1.0 {
            break;
        } else {
            slides &= distance <= give;
            let free = (distance / solid.steepness).max(box_surface(solid, point).1);
            share = (share + (free / span.max(1e-30)).max(least)).min(1.0);
        }
    }
    let (share, normal) = blockage?;
    let lift = grid_lift(words, solid, from + way * share, normal, skin, cell);
    Some(Meeting { share, normal, lift, buried })
}
