//! Which frame shows, and how it is laid on the quad.

use motes::effect::{Address, Blend, Filter, Flipbook, Look, Playback, Rotate, StartFrame};
use motes::glam::{
    BVec2, IVec2, Mat2, Quat, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, ivec2, uvec2, vec2,
};
use motes::{Effect, Placement};

use crate::expect::{FILTERED, Quad, STEP, assert_quad, middle, places};
use crate::props::{LIFETIME, chart, chart_colour, effect, holding, painted, particle, turned};
use crate::studio::studio;

const GRID: UVec2 = uvec2(4, 3);
const SIZE: Vec2 = vec2(6.0, 5.0);

fn playing(book: Flipbook, blend: Blend) -> Effect {
    let flipbook = Some(Flipbook { columns: GRID.x, rows: GRID.y, ..book });
    effect([particle(SIZE, Look { flipbook, blend, ..chart(GRID) })])
}

#[test]
fn frames_play_along_the_rows_as_their_timing_says() {
    let all = Flipbook::default();
    let five = Flipbook { first: 3, frames: Some(5), ..all };
    let (twice, timed) = (Playback::Cycles(2.0), Playback::Duration(LIFETIME / 4.0));
    // Each case gives a share of life, and the frame on the sheet then.
    let cases = [
        (all, &[(0.0, 0), (0.08, 0), (0.09, 1), (0.35, 4), (0.6, 7), (0.999, 11)][..]),
        (Flipbook { first: 9, ..all }, &[(0.0, 9), (0.5, 10), (0.9, 11)]),
        (five, &[(0.0, 3), (0.3, 4), (0.999, 7)]),
        (Flipbook { playback: twice, ..five }, &[(0.45, 7), (0.55, 3), (0.999, 7)]),
        (Flipbook { playback: timed, ..five }, &[(0.06, 4), (0.24, 7), (0.26, 3), (0.87, 5)]),
        (Flipbook { start: StartFrame::Fixed(3), ..five }, &[(0.0, 6), (0.5, 3), (0.999, 5)]),
        (holding(GRID, 10), &[(0.0, 10), (0.999, 10)]),
    ];
    studio(|studio| {
        for (book, moments) in cases {
            for &(share, frame) in moments {
                let picture =
                    studio.shoot(&playing(book, Blend::Alpha), share * f64::from(LIFETIME));
                let colour = |at| chart_colour(frame, at);
                assert_quad(&picture, &studio.camera, Quad::upright(SIZE), colour, (book, share));
            }
        }
    });
}

#[test]
fn blended_frames_fade_into_the_next_that_plays() {
    let once = Flipbook { first: 2, frames: Some(8), ..Flipbook::default() };
    let looping = Flipbook { playback: Playback::Duration(LIFETIME), ..once };
    studio(|studio| {
        for (blend, blend_frames) in [(Blend::Alpha, true), (Blend::AnimatedAlpha, false)] {
            for (book, played, from, to) in
                [(once, 1.5, 3, 4), (looping, 7.25, 9, 2), (once, 7.75, 9, 9)]
            {
                let effect = playing(Flipbook { blend_frames, ..book }, blend);
                let picture = studio.shoot(&effect, f64::from(played / 8.0 * LIFETIME));
                let colour = |at| chart_colour(from, at).lerp(chart_colour(to, at), played.fract());
                assert_quad(&picture, &studio.camera, Quad::upright(SIZE), colour, (blend, played));
            }
        }
    });
}

#[test]
fn a_random_start_is_any_whole_frame_that_plays_and_moves_on_from_there() {
    let book =
        Flipbook { first: 3, frames: Some(4), start: StartFrame::Random, ..Flipbook::default() };
    studio(|studio| {
        let effect = studio.load(&playing(book, Blend::AnimatedAlpha));
        let mut starts = std::collections::BTreeSet::new();
        for seed in 0..24 {
            let [start, next] = [0.0, LIFETIME / 4.0].map(|time| {
                let instance = studio.spawn_seeded(effect, Placement::default(), time.into(), seed);
                let blue = middle(&studio.picture()).z;
                studio.motes().remove(instance).unwrap();
                let shows =
                    |&frame: &u32| (chart_colour(frame, Vec2::ZERO).z - blue).abs() < FILTERED;
                (0..GRID.element_product()).find(shows).expect("a whole frame shows")
            });
            assert_eq!(next, if start == 6 { 3 } else { start + 1 });
            starts.insert(start);
        }
        assert_eq!(Vec::from_iter(starts), [3, 4, 5, 6]);
    });
}

/// Frames of 5 × 3 texels, all different.
const FRAME: IVec2 = ivec2(5, 3);

fn patchwork(at: UVec2) -> [u8; 4] {
    let mut random = fastrand::Rng::with_seed((at.y * 100 + at.x).into());
    [random.u8(32..), random.u8(32..), random.u8(32..), 255]
}

/// What a sampler would read if the patchwork's frame at `cell` were a texture of its own.
fn sample(cell: UVec2, uv: Vec2, address: Address, filter: Filter) -> Vec3 {
    if address == Address::Border && uv.saturate() != uv {
        return Vec3::ZERO;
    }
    let fetch = |texel: IVec2| {
        let within = match address {
            Address::Clamp | Address::Border => texel.clamp(IVec2::ZERO, FRAME - 1),
            Address::Repeat => texel.rem_euclid(FRAME),
            Address::Mirror => texel.rem_euclid(2 * FRAME).min((-1 - texel).rem_euclid(2 * FRAME)),
        };
        let bytes = patchwork(cell * FRAME.as_uvec2() + within.as_uvec2());
        Vec4::from(bytes.map(f32::from)).xyz() * STEP
    };
    let at = uv * FRAME.as_vec2();
    if filter == Filter::Nearest {
        return fetch(at.floor().as_ivec2());
    }
    let (first, share) = ((at - 0.5).floor().as_ivec2(), (at - 0.5).fract_gl());
    let row = |y| fetch(first + ivec2(0, y)).lerp(fetch(first + ivec2(1, y)), share.x);
    row(0).lerp(row(1), share.y)
}

#[test]
fn flips_tiling_addresses_and_filters_work_together_with_rotation() {
    let (cell, degrees) = (uvec2(1, 1), 25f32);
    let sheet = Look {
        flipbook: Some(holding(GRID, cell.y * GRID.x + cell.x)),
        ..painted(GRID * FRAME.as_uvec2(), patchwork)
    };
    let (uv_tiling, uv_offset) = (vec2(2.25, 1.75), vec2(-0.625, -0.25));
    let addresses = [Address::Repeat, Address::Clamp, Address::Mirror, Address::Border];
    studio(|studio| {
        let mut flips =
            places(UVec2::splat(2)).map(|it| it.cmpeq(UVec2::ONE)).collect::<Vec<BVec2>>();
        studio.canvas.size = UVec2::splat(40);
        for address in addresses {
            for filter in [Filter::Mipmaps, Filter::Linear, Filter::Nearest] {
                // Over the cases, each flip meets each address, filter and rotation.
                flips.rotate_left(1);
                for (rotate, flip) in [(Rotate::Vertices, flips[0]), (Rotate::Texture, flips[2])] {
                    let look = Look {
                        // Tiling repeats unless told otherwise.
                        address: Some(address).filter(|&it| it != Address::Repeat),
                        filter,
                        rotate,
                        flip_u: flip.x,
                        flip_v: flip.y,
                        uv_tiling,
                        uv_offset,
                        ..sheet.clone()
                    };
                    let picture =
                        studio.shoot(&effect([turned(particle(SIZE, look), degrees)]), 0.0);

                    let angle = degrees.to_radians();
                    let (clockwise, inside) = match rotate {
                        Rotate::Vertices => (angle, 0.0),
                        _ => (0.0, angle),
                    };
                    let quad = Quad::upright(SIZE).map(|it| Quat::from_rotation_z(-clockwise) * it);
                    let colour = |corner: Vec2| {
                        // V runs down, so this reads further clockwise, and the picture turns back.
                        let at = Mat2::from_angle(inside) * (corner - 0.5) + 0.5;
                        let uv = Vec2::select(flip, 1.0 - at, at) * uv_tiling + uv_offset;
                        sample(cell, uv, address, filter)
                    };
                    assert_quad(
                        &picture,
                        &studio.camera,
                        quad,
                        colour,
                        (address, filter, rotate, flip),
                    );
                }
            }
        }
    });
}
