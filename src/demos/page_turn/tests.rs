//! The book's geometry, with no device.

use glam::{DVec2, DVec3, UVec2, Vec2, Vec3, dvec2, vec2};

use super::ORBIT;
use super::book::{Book, CELLS, SPREADS, Side, geometry};
use super::curl::{PAGE, Pose, Shape};
use crate::gpu::viewport_over;
use crate::pick::Screen;

const FRAME: f32 = 1.0 / 60.0;
const FOOT_CORNER: Vec2 = vec2(0.97, 0.97);

fn screen() -> Screen {
    let size = UVec2::new(1024, 640);
    Screen::new(&ORBIT.camera(size), viewport_over(size)).unwrap()
}

fn pixel_of(side: Side, pose: Pose, uv: Vec2) -> DVec2 {
    let position = Shape::new(pose).at(uv).position.as_dvec3();
    screen().project(side.mirror().transform_point3(position)).unwrap()
}

/// A third of their numbers are at a bound.
fn random_poses() -> impl Iterator<Item = Pose> {
    let mut random = fastrand::Rng::with_seed(6);
    let [least, most] = [Pose::LEAST, Pose::MOST].map(Pose::to_array);
    std::iter::repeat_with(move || {
        let shares = least.map(|_| 1.5 * random.f32() - 0.25);
        Pose::LEAST.moved(|at| (most[at] - least[at]) * shares[at])
    })
}

fn pose_of(book: &Book) -> Pose {
    book.leaf.as_ref().unwrap().pose
}

fn point_at(book: &mut Book, pixel: DVec2) {
    book.point(Some(screen().ray(pixel).unwrap())).unwrap();
}

/// Presses on a page at rest, and returns the pixel.
fn press(book: &mut Book, side: Side, uv: Vec2) -> DVec2 {
    let pixel = pixel_of(side, Pose::default(), uv);
    point_at(book, pixel);
    pixel
}

/// Drags a page's corner a share of the way across the book, and holds it still there.
fn lift(book: &mut Book, side: Side, share: f64) {
    let start = press(book, side, FOOT_CORNER);
    point_at(book, dvec2(start.x + share * 2.0 * (512.0 - start.x), start.y - 120.0));
    play(book, 1.0);
}

fn play(book: &mut Book, seconds: f32) {
    (0..(seconds / FRAME) as u32).for_each(|_| book.advance(FRAME).unwrap());
}

#[test]
fn no_pose_stretches_a_page_or_takes_it_from_the_spine_or_through_the_others() {
    let rest = Shape::new(Pose::default());
    let section = Vec::from_iter((0..=400).map(|at| rest.at(Vec2::X * at as f32 / 400.0).position));
    let height_of_pages = |x: f32| {
        let after = section.partition_point(|point| point.x < x.abs()).clamp(1, 400);
        let (a, b) = (section[after - 1], section[after]);
        a.y + (b.y - a.y) * (x.abs() - a.x) / (b.x - a.x)
    };
    for pose in random_poses().take(120) {
        let mesh = geometry(pose, CELLS);
        for &[a, b, c] in &mesh.triangles {
            for ends in [[a, b], [b, c], [c, a]] {
                let [from, to] = ends.map(|end| mesh.vertices[end as usize]);
                let ratio =
                    from.position.distance(to.position) / ((to.uv - from.uv) * PAGE).length();
                // An edge is a chord. The longest is 0.019, on a radius of at least 0.038.
                assert!((0.987..1.001).contains(&ratio), "{ratio} at {} in {pose:?}", from.uv);
            }
        }
        for vertex in &mesh.vertices {
            let Vec3 { x, y, z } = vertex.position;
            assert!(y > height_of_pages(x) - 5e-4, "{} is at {x}, {y} in {pose:?}", vertex.uv);
            if vertex.uv.x == 0.0 {
                assert_eq!((x, y, z), (0.0, 0.0, (vertex.uv.y - 0.5) * PAGE.y), "{pose:?}");
            }
        }
    }
}

#[test]
fn the_held_point_stays_under_the_pointer_and_the_page_never_jumps() {
    const STEPS: u32 = 60;
    let holds = [FOOT_CORNER, vec2(0.98, 0.5), vec2(0.95, 0.04), vec2(0.7, 0.8), vec2(0.55, 0.3)];
    let mut book = Book::open_at(2);
    for (side, uv) in Side::BOTH.into_iter().flat_map(|side| holds.map(|uv| (side, uv))) {
        for rise in [0.45, 0.6] {
            let mut last_pointer = press(&mut book, side, uv);
            let held = book.held().unwrap();
            assert!(held.distance(uv) < 2e-3, "{held} for {uv}");
            let home = Shape::new(Pose::default()).at(held).position.as_dvec3();
            // Along an arch, well past the spine and back.
            for step in (2..STEPS).chain((2..STEPS).rev()) {
                let case = format!("{side:?}, {uv}, rise {rise}, step {step}");
                let along = 1.0 - 1.5 * f64::from(step) / f64::from(STEPS);
                let arch = (1.0 - along * along) * home.x;
                let wanted =
                    home * DVec3::new(along, 1.0, 1.0 - 0.2 * arch) + DVec3::Y * rise * arch;
                let pointer = screen().project(side.mirror().transform_point3(wanted)).unwrap();
                point_at(&mut book, pointer);

                let before = pose_of(&book);
                book.advance(FRAME).unwrap();
                let travel = pointer.distance(std::mem::replace(&mut last_pointer, pointer));
                for corner in [Vec2::X, Vec2::ONE] {
                    let [from, to] = [before, pose_of(&book)].map(|it| pixel_of(side, it, corner));
                    assert!(from.distance(to) < 50.0 + 8.0 * travel, "{from} to {to}: {case}");
                }
                play(&mut book, 0.3);
                let miss = pixel_of(side, pose_of(&book), held).distance(pointer);
                assert!(miss < 1.0, "{miss} pixels: {case}");
            }
            book.point(None).unwrap();
            play(&mut book, 1.0);
        }
    }
}

#[test]
fn a_page_keeps_up_with_a_quick_hand() {
    let mut book = Book::open_at(2);
    let start = press(&mut book, Side::Right, FOOT_CORNER);
    let held = book.held().unwrap();
    for frame in 1..=40 {
        let pointer = start - dvec2(14.0, 2.0) * f64::from(frame);
        point_at(&mut book, pointer);
        book.advance(FRAME).unwrap();
        let miss = pixel_of(Side::Right, pose_of(&book), held).distance(pointer);
        // It has a twentieth of a second to start curling.
        assert!(frame <= 3 || miss < 1.0, "{miss} pixels in frame {frame}");
    }
}

#[test]
fn a_leaf_falls_back_unless_it_is_past_the_spine() {
    for (side, turned) in [(Side::Left, 1), (Side::Right, 3)] {
        for (share, spread) in [(0.4, 2), (0.6, turned)] {
            let mut book = Book::open_at(2);
            lift(&mut book, side, share);
            book.point(None).unwrap();
            let mut last = None;
            for _ in 0..60 {
                last = book.leaf.as_ref().map(|leaf| leaf.pose).or(last);
                book.advance(FRAME).unwrap();
            }
            assert!(book.leaf.is_none());
            assert_eq!(book.spread, spread, "{side:?} {share}");
            // It has all but landed when a page at rest takes its place.
            let other = if side == Side::Left { Side::Right } else { Side::Left };
            let lands =
                pixel_of(if spread == 2 { side } else { other }, Pose::default(), Vec2::ONE);
            assert!(pixel_of(side, last.unwrap(), Vec2::ONE).distance(lands) < 2.0);
        }
    }
}

#[test]
fn a_flick_turns_a_leaf_from_short_of_the_spine() {
    let mut book = Book::open_at(2);
    let start = press(&mut book, Side::Right, FOOT_CORNER);
    for step in 1..=8 {
        point_at(&mut book, start - dvec2(30.0, 10.0) * f64::from(step));
        book.advance(FRAME).unwrap();
    }
    assert!(start.x - 240.0 > 512.0);
    book.point(None).unwrap();
    play(&mut book, 1.0);
    assert_eq!(book.spread, 3);
}

#[test]
fn the_first_and_last_pages_stay_down() {
    for (spread, side) in [(0, Side::Left), (SPREADS - 1, Side::Right)] {
        let mut book = Book::open_at(spread);
        lift(&mut book, side, 0.9);
        assert!(book.leaf.is_none());
    }
}

#[test]
fn a_curled_leaf_can_be_caught_and_a_press_elsewhere_waits_for_it() {
    for side in Side::BOTH {
        let mut book = Book::open_at(2);
        lift(&mut book, side, 0.45);
        book.point(None).unwrap();
        play(&mut book, 0.1);
        let (pose, uv) = (pose_of(&book), vec2(0.9, 0.85));
        assert!(pose.bend > 1.0, "{pose:?}");
        point_at(&mut book, pixel_of(side, pose, uv));
        assert!(book.held().unwrap().distance(uv) < 2e-3, "{:?}", book.held());
        assert_eq!(pose_of(&book), pose);

        book.point(None).unwrap();
        let other = if side == Side::Left { Side::Right } else { Side::Left };
        press(&mut book, other, FOOT_CORNER);
        assert_eq!(book.held(), None);
        play(&mut book, 0.5);
        assert_eq!(book.leaf.as_ref().unwrap().side, other);
        assert!(book.held().unwrap().distance(FOOT_CORNER) < 2e-3);
    }
}

#[test]
fn a_page_comes_as_near_as_it_can_to_a_pointer_out_of_reach_and_stays_still() {
    // Radians, at the middle of the window.
    const PIXEL: f64 = 1.3e-3;
    for pointer in [dvec2(512.0, -3000.0), dvec2(1000.0, 20.0), dvec2(5.0, 300.0)] {
        for uv in [FOOT_CORNER, vec2(0.6, 0.4), vec2(0.05, 0.5)] {
            let mut book = Book::open_at(2);
            press(&mut book, Side::Right, uv);
            point_at(&mut book, pointer);
            play(&mut book, 1.0);
            let (pose, held) = (pose_of(&book), book.held().unwrap());
            let sight = |pixel| screen().ray(pixel).unwrap().direction();
            let miss =
                |pose| sight(pixel_of(Side::Right, pose, held)).angle_between(sight(pointer));
            let least = random_poses().take(300).map(miss).fold(f64::INFINITY, f64::min);
            assert!(miss(pose) < least + PIXEL, "{uv} towards {pointer}: {pose:?}");
            play(&mut book, 0.1);
            assert_eq!(pose_of(&book), pose);
        }
    }
}
