//! The book's illustrations, each of which fills a box.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2, vec3};

use super::pages::{BLUE, GOLD, INK, PAPER, RED};
use crate::demos::art::{Pen, Sheet, Type, chance, curve, noise};
use crate::demos::ease;

/// A box's top left and bottom right.
type Area = [Vec2; 2];

/// In the order of the chapters.
pub(super) const ALL: [fn(&mut Sheet, Area); 5] = [sunbeam, stars, mountain, fountain, sunflower];

fn within([low, high]: Area, share: Vec2) -> Vec2 {
    low + (high - low) * share
}

/// Paints the whole box. `colour` is given shares of the way across and down.
fn ground(sheet: &mut Sheet, area: Area, colour: impl Fn(Vec2) -> Vec3) {
    sheet.wash(area, |texel| colour((texel - area[0]) / (area[1] - area[0])).extend(0.96));
}

/// Strokes as much of a path as stays in the box.
fn trace(sheet: &mut Sheet, area: Area, pen: Pen, path: &[Vec2]) {
    let is_outside = |point: &Vec2| point.clamp(area[0], area[1]) != *point;
    path.split(is_outside).for_each(|part| sheet.stroke(pen, part));
}

fn glint(sheet: &mut Sheet, at: Vec2, reach: f32, colour: Vec3) {
    for (ray, length) in [1.0, 0.55, 1.0, 0.55].into_iter().enumerate() {
        let way = Vec2::from_angle(ray as f32 * PI / 4.0) * reach * length;
        sheet.stroke(Pen::round(1.3, colour), &[at - way, at + way]);
    }
    sheet.dot(at, 0.65 * reach, colour);
}

fn sunbeam(sheet: &mut Sheet, area: Area) {
    // The window's panes, and the same carried down the beam.
    let light = |at: Vec2| {
        let across = at.x - 0.62 * (at.y - 0.2);
        ease(0.0, 0.1, across) * ease(0.5, 0.38, across) * ease(0.12, 0.3, at.y) * (1.15 - at.y)
    };
    ground(sheet, area, |at| {
        let pane = (at - vec2(0.24, 0.2)).abs() * vec2(1.0, 1.33);
        let is_glass = pane.min_element() > 0.008 && pane.max_element() < 0.14;
        let room = vec3(0.2, 0.14, 0.13) * (1.0 + 0.3 * noise(at) - 0.35 * f32::from(at.y > 0.8));
        if is_glass { PAPER } else { room.lerp(GOLD, 0.75 * light(at)) }
    });
    for mote in 0..1400 {
        let at = vec2(chance(mote, 0), chance(mote, 1)) * 0.98 + 0.01;
        if chance(mote, 2) < light(at) {
            sheet.dot(within(area, at), 1.5 + 4.0 * chance(mote, 3).powi(4), PAPER);
        }
    }
}

fn stars(sheet: &mut Sheet, area: Area) {
    ground(sheet, area, |at| {
        let cloud = noise(at * vec2(1.0, 1.3));
        let milky_way = (-((at.y - 0.85 + 0.7 * at.x + 0.1 * cloud) * 7.0).powi(2)).exp();
        (BLUE * (0.9 + 0.25 * cloud)).lerp(vec3(0.4, 0.52, 0.68), milky_way * (0.4 + 0.3 * cloud))
    });
    let (pole, faint) = (within(area, Vec2::splat(0.5)), Pen::round(0.8, BLUE.lerp(GOLD, 0.6)));
    for radius in [56.0, 112.0, 168.0] {
        sheet.circle(faint, pole, radius);
    }
    for radius in [216.0, 224.0, 250.0] {
        sheet.circle(Pen::round(1.8, GOLD), pole, radius);
    }
    sheet.circle(Pen::round(1.5, RED.lerp(GOLD, 0.4)), pole + vec2(36.0, 30.0), 150.0);
    for degree in (0..360).step_by(3) {
        let way = Vec2::from_angle((degree as f32).to_radians());
        let [from, to] = if degree % 30 == 0 { [56.0, 250.0] } else { [216.0, 224.0] };
        sheet.stroke(faint, &[pole + way * from, pole + way * to]);
        if degree % 30 == 15 {
            let hour = (degree / 15 + 1).to_string();
            Type { height: 7.0, colour: GOLD }.centre(
                sheet,
                &hour,
                pole + way * 237.0 + Vec2::Y * 5.0,
            );
        }
    }
    for star in 0..420 {
        let at = within(area, vec2(chance(star, 4), chance(star, 5)) * 0.97 + 0.015);
        sheet.dot(at, 1.3 + 3.0 * chance(star, 6).powi(5), PAPER);
    }
    for figure in 0..6 {
        let mut at = pole
            + Vec2::from_angle(figure as f32 * TAU / 6.0) * (95.0 + 55.0 * (figure % 2) as f32);
        for star in (0..5).map(|star| 5 * figure + star) {
            let onward = (at - pole).perp().to_angle() + 2.4 * (chance(star, 7) - 0.42);
            let next = at + Vec2::from_angle(onward) * 34.0;
            if star % 5 < 4 {
                sheet.stroke(Pen::round(1.2, PAPER), &[at, next]);
            }
            glint(sheet, at, 6.0 + 6.0 * chance(star, 8), GOLD);
            at = next;
        }
    }
    glint(sheet, pole, 22.0, GOLD);
    // The moon's phases, above and below.
    for phase in 0..10 {
        let centre = within(area, vec2(0.14 + 0.18 * (phase % 5) as f32, [0.07, 0.93][phase / 5]));
        let sun = Vec2::from_angle((phase as f32 + 0.9) / 10.8 * TAU);
        sheet.wash([centre - 22.0, centre + 22.0], |texel| {
            let on = (texel - centre) / 20.0;
            let lit = on.x * sun.y - (1.0 - on.length_squared()).max(0.0).sqrt() * sun.x;
            (BLUE * 0.7).lerp(PAPER, ease(-0.06, 0.06, lit)).extend(ease(1.03, 0.97, on.length()))
        });
        sheet.circle(faint, centre, 21.0);
    }
}

fn mountain(sheet: &mut Sheet, area: Area) {
    const CRATER: Vec2 = vec2(0.56, 0.46);
    const SHORE: f32 = 0.76;
    let skyline = |x: f32| {
        let out = ((x - CRATER.x).abs() - 0.045).max(0.0);
        CRATER.y + 0.3 * (1.0 - (-3.4 * out).exp()) + 0.012 * noise(vec2(x, 0.3))
    };
    ground(sheet, area, |at| {
        let glow = (-4.5 * (at - CRATER).length()).exp();
        if at.y > SHORE {
            let ripple = noise(vec2(at.x * 0.8, at.y * 9.0));
            let gleam = (-((at.x - CRATER.x + 0.15 * ripple) * 8.0).powi(2)).exp();
            return (vec3(0.12, 0.27, 0.36) * (1.0 + 0.5 * ripple))
                .lerp(vec3(1.0, 0.55, 0.2), 0.8 * gleam);
        }
        let dusk = vec3(0.16, 0.2, 0.4).lerp(vec3(0.98, 0.62, 0.34), ease(0.0, 0.8, at.y));
        let plume = CRATER.x - 1.3 * (CRATER.y - at.y).powi(2) + 0.09 * noise(at * 1.3);
        let smoke = ease(0.0, -0.05, (at.x - plume).abs() - 0.04 - 0.5 * (CRATER.y - at.y));
        let sky = dusk.lerp(vec3(0.25, 0.17, 0.22) * (1.0 + 0.5 * noise(at * 2.0)), 0.85 * smoke);
        // Gullies and lava run down from the crater.
        let gully = noise(vec2((at.x - CRATER.x) / (at.y - CRATER.y + 0.08) * 0.3, at.y * 0.6));
        let lava = ease(0.07, 0.0, gully.abs()) * ease(0.7, 0.48, at.y);
        let rock = (vec3(0.2, 0.14, 0.19) * (1.0 + 0.6 * gully)).lerp(vec3(1.0, 0.42, 0.1), lava);
        sky.lerp(vec3(1.0, 0.66, 0.2), glow).lerp(rock, ease(-0.002, 0.002, at.y - skyline(at.x)))
    });
    for ember in 0..70 {
        let throw = Vec2::from_angle(-PI / 2.0 + 1.1 * (chance(ember, 9) - 0.5));
        let (speed, flight) = (260.0 + 420.0 * chance(ember, 10), 0.35 + 0.6 * chance(ember, 11));
        let path = curve(16, |share| {
            let time = flight * (0.55 + 0.45 * share);
            within(area, CRATER) + throw * speed * time + Vec2::Y * 400.0 * time * time
        });
        trace(sheet, area, Pen::round(1.4, GOLD), &path);
        trace(sheet, area, Pen::round(4.5, vec3(1.0, 0.9, 0.6)), &[path[16]; 2]);
    }
    // A boat, with its sail hatched in.
    let keel = within(area, vec2(0.24, 0.9));
    for line in 0..=30 {
        let (share, sail) = (line as f32 / 30.0, Pen::round(2.5, PAPER));
        sheet.stroke(sail, &[keel + vec2(0.0, -84.0), keel + vec2(64.0 * share - 26.0, -14.0)]);
        let hull = vec2(44.0 - 14.0 * share * share, 0.0);
        let level = keel + Vec2::Y * (12.0 * share - 7.0);
        sheet.stroke(Pen::round(2.0, INK), &[level - hull, level + hull]);
    }
    sheet.stroke(Pen::round(2.0, INK), &[keel, keel - Vec2::Y * 92.0]);
}

fn fountain(sheet: &mut Sheet, area: Area) {
    const WATER: Vec3 = vec3(0.13, 0.38, 0.58);
    ground(sheet, area, |at| {
        let pool = ((at - vec2(0.5, 0.84)) / vec2(0.45, 0.085)).length();
        let air = PAPER.lerp(vec3(0.62, 0.78, 0.8), 0.75 - 0.7 * at.y + 0.2 * noise(at));
        let lawn = air.lerp(vec3(0.45, 0.56, 0.3), ease(0.7, 0.72, at.y + 0.02 * noise(at)));
        let stone = lawn.lerp(vec3(0.8, 0.72, 0.58), ease(1.01, 0.99, pool));
        stone.lerp(WATER.lerp(PAPER, 0.3 + 0.15 * (pool * 40.0).sin()), ease(0.9, 0.88, pool))
    });
    let (spout, foot) = (within(area, vec2(0.5, 0.62)), within(area, vec2(0.5, 0.84)));
    for course in 0..=150 {
        let share = course as f32 / 150.0;
        let half = 10.0 + 9.0 * (share * 13.0).sin().powi(2) + 26.0 * share.powi(4);
        let middle = spout.lerp(foot, share);
        let shade = Pen::round(2.0, vec3(0.5, 0.42, 0.33));
        sheet.stroke(shade, &[middle - Vec2::X * half, middle + Vec2::X * half]);
        let light = Pen::round(2.0, vec3(0.82, 0.74, 0.6));
        sheet.stroke(light, &[middle - Vec2::X * half * 0.8, middle + Vec2::X * half * 0.1]);
    }
    for jet in -9..=9_i32 {
        let throw =
            Vec2::from_angle(-PI / 2.0 + 0.03 * jet as f32) * (40.0 - 0.9 * (jet as f32).abs());
        let flight = (-throw.y + (throw.y.powi(2) + 4.0 * (foot.y - spout.y)).sqrt()) / 2.0;
        let path = curve(48, |share| {
            let time = share * flight;
            spout + throw * vec2(0.78, 1.0) * time + Vec2::Y * time * time
        });
        trace(sheet, area, Pen::round(1.1, WATER), &path);
        for &drop in path.iter().skip(10 + jet.rem_euclid(3) as usize).step_by(3) {
            trace(sheet, area, Pen::round(4.5, WATER), &[drop; 2]);
        }
    }
}

fn sunflower(sheet: &mut Sheet, area: Area) {
    const SEEDS: u32 = 520;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let heart = within(area, vec2(0.5, 0.42));
    ground(sheet, area, |at| vec3(0.2, 0.36, 0.36) * (1.1 - 0.3 * at.y + 0.15 * noise(at)));
    // A pointed oval, which darkens to its rim and along its veins.
    let blade = |sheet: &mut Sheet, root: Vec2, run: Vec2, width: f32, colour: Vec3| {
        let bounds = [root.min(root + run) - width, root.max(root + run) + width];
        sheet.wash([bounds[0].max(area[0]), bounds[1].min(area[1])], |texel| {
            let along = (texel - root).dot(run) / run.length_squared();
            let aside = (texel - root).perp_dot(run.normalize()).abs();
            let inside = width * 4.0 * along * (1.0 - along) - aside;
            let tone = (0.5 + 0.5 * ease(0.0, 3.0, inside)) * (0.78 + 0.25 * along);
            (colour * tone * (1.0 - 0.12 * (aside * 0.8).cos().powi(8))).extend(inside + 0.5)
        });
    };
    let (green, foot) = (vec3(0.45, 0.6, 0.24), within(area, vec2(0.52, 0.99)));
    sheet.stroke(Pen::round(14.0, green * 0.8), &[heart, foot]);
    blade(sheet, foot - Vec2::Y * 30.0, vec2(-220.0, -110.0), 44.0, green);
    blade(sheet, foot - Vec2::Y * 14.0, vec2(200.0, -120.0), 40.0, green);
    for petal in 0..42 {
        let way = Vec2::from_angle(petal as f32 * GOLDEN_ANGLE);
        let colour = vec3(0.95, 0.58, 0.12).lerp(vec3(1.0, 0.82, 0.22), petal as f32 / 42.0);
        blade(sheet, heart + way * 90.0, way * (140.0 + 22.0 * chance(petal, 12)), 23.0, colour);
    }
    sheet.dot(heart, 262.0, vec3(0.2, 0.11, 0.07));
    for seed in 0..SEEDS {
        let out = ((seed as f32 + 0.5) / SEEDS as f32).sqrt();
        let at = heart + Vec2::from_angle(seed as f32 * GOLDEN_ANGLE) * 126.0 * out;
        sheet.dot(at, 5.5 + 3.0 * out, RED.lerp(GOLD, out * out) * 0.85);
    }
}
