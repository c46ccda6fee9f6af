//! Effects and textures whose pictures are easy to work out.

use motes::effect::{
    Billboard, Burst, Colour, ColourSpace, Emitter, Filter, Flipbook, Image, Look, NamedImage,
    Playback, Rotate, Rotation, Space, Sprite, StartFrame, Texture,
};
use motes::glam::{DAffine3, DVec3, UVec2, Vec2, Vec3, Vec4, uvec2};
use motes::{Effect, Placement};

pub(crate) const BILLBOARDS: [Billboard; 5] = [
    Billboard::Camera,
    Billboard::AlongCommon,
    Billboard::AlongVelocity,
    Billboard::PerpendicularCommon,
    Billboard::PerpendicularVelocity,
];
pub(crate) const LIFETIME: f32 = 64.0;
/// Texels along a side of a chart's frame.
pub(crate) const CHART_SIDE: u32 = 32;

/// A gamma effect, whose numbers reach a UNORM canvas as they are.
pub(crate) fn effect(emitters: impl IntoIterator<Item = Emitter>) -> Effect {
    let emitters = emitters.into_iter().collect();
    Effect { colour_space: ColourSpace::Gamma, emitters, ..Effect::default() }
}

/// One white particle, born at once and at rest.
pub(crate) fn particle(size: Vec2, look: Look) -> Emitter {
    Emitter {
        bursts: vec![Burst { time: 0.0, count: 1 }],
        speed: 0.0.into(),
        lifetime: LIFETIME.into(),
        size: Some(size),
        look,
        ..Emitter::default()
    }
}

/// One particle of a flat colour, which fills the first camera's view.
pub(crate) fn pane(colour: Vec4, look: Look) -> Emitter {
    Emitter { colour: Colour::Numbers(colour).into(), ..particle(Vec2::splat(16.0), look) }
}

pub(crate) fn moving(emitter: Emitter, velocity: Vec3) -> Emitter {
    Emitter { direction: velocity, speed: velocity.length().into(), ..emitter }
}

pub(crate) fn turned(mut emitter: Emitter, degrees: f32) -> Emitter {
    emitter.affectors.rotation = Some(Rotation { start: degrees.into(), ..Rotation::default() });
    emitter
}

pub(crate) fn scaled(scale: DVec3) -> Placement {
    DAffine3::from_scale(scale).into()
}

/// An opaque white square.
pub(crate) fn solid() -> Look {
    Look { texture: Texture::Builtin(Sprite::Square), filter: Filter::Linear, ..Look::default() }
}

pub(crate) fn painted(size: UVec2, texel: impl Fn(UVec2) -> [u8; 4]) -> Look {
    let image = Image::from_fn(size.x, size.y, |x, y| texel(uvec2(x, y)).into());
    Look { texture: Texture::Image(NamedImage::new("painted.png", image)), ..solid() }
}

/// A sheet that stays on one frame.
pub(crate) fn holding(grid: UVec2, frame: u32) -> Flipbook {
    Flipbook {
        columns: grid.x,
        rows: grid.y,
        start: StartFrame::Fixed(frame),
        playback: Playback::Cycles(0.0),
        ..Flipbook::default()
    }
}

fn chart_texel(grid: UVec2, at: UVec2) -> [u8; 4] {
    let (cell, within) = (at / CHART_SIDE, (at % CHART_SIDE * 2 + 1) * 128 / CHART_SIDE);
    [within.x as u8, within.y as u8, chart_blue(cell.y * grid.x + cell.x), 255]
}

fn chart_blue(frame: u32) -> u8 {
    255 - 16 * frame as u8
}

/// An opaque sheet whose red and green rise across and down each frame, and whose blue names it.
pub(crate) fn chart(grid: UVec2) -> Look {
    painted(grid * CHART_SIDE, |at| chart_texel(grid, at))
}

/// What a chart shows at `uv` in a frame, filtered and clamped.
pub(crate) fn chart_colour(frame: u32, uv: Vec2) -> Vec3 {
    let margin = Vec2::splat(0.5 / CHART_SIDE as f32);
    (uv.clamp(margin, 1.0 - margin) * 256.0).extend(chart_blue(frame).into()) / 255.0
}

/// An effect with no symmetry: every billboard, with spin, a flipbook and a sideways force. Its
/// sprites fade to nothing before their edges, so nearly equal quads give nearly equal pixels.
pub(crate) fn lively(space: Space) -> Effect {
    let mut effect = Effect::from_toml(
        "version = 1
        colour_space = 'gamma'
        size = [2, 1.4]
        common_direction = [0.5, 0.6, 0.7]
        common_up = [-0.3, 1, 0.1]

        [[emitter]]
        rate = 3
        position = [0.6, -1, 0.3]
        shape.box.size = [3, 1, 2]
        direction = [-0.5, 1, 0.4]
        angle = 50
        speed = [1, 2]
        affectors.force = [0.9, -0.7, 0.3]
        affectors.rotation = { start = [0, 60], speed = 70 }
        look.origin = 'left'
        look.flipbook = { rows = 2, columns = 2, start = 'random', blend_frames = true }",
    )
    .unwrap();
    let grid = UVec2::splat(2);
    let round = painted(grid * CHART_SIDE, |at| {
        let [red, green, blue, _] = chart_texel(grid, at);
        let radius = (uvec2(red.into(), green.into()).as_vec2() - 128.0).length();
        [red, green, blue, (2.0 * (120.0 - radius)) as u8]
    });
    let emitters = BILLBOARDS.into_iter().enumerate().map(|(index, billboard)| {
        let mut emitter = effect.emitters[0].clone();
        emitter.look = Look {
            billboard,
            texture: round.texture.clone(),
            filter: Filter::Linear,
            rotate: if index % 2 == 0 { Rotate::Vertices } else { Rotate::Texture },
            stretch: if billboard == Billboard::AlongVelocity { 0.3 } else { 0.0 },
            two_sided: billboard != Billboard::PerpendicularVelocity,
            ..emitter.look
        };
        emitter
    });
    effect.emitters = emitters.collect();
    Effect { space, ..effect }
}

/// When [`lively`] has particles of every age.
pub(crate) const LIVELY_TIME: f64 = 2.1;
