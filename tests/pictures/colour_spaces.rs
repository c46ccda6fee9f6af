//! Linear and gamma effects on targets of either kind.

use motes::effect::{Blend, Colour, ColourSpace, Emitter, Look};
use motes::glam::{DVec3, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles, vec3};
use motes::standalone::CanvasFormat;
use motes::{Effect, Placement};

use crate::expect::{STEP, assert_near};
use crate::props::{effect, painted, particle, solid};
use crate::studio::{Studio, studio};

const SPACES: [ColourSpace; 2] = [ColourSpace::Linear, ColourSpace::Gamma];
const FORMATS: [CanvasFormat; 3] =
    [CanvasFormat::Unorm8, CanvasFormat::Srgb8, CanvasFormat::Float16];

fn encoded(light: Vec3) -> Vec3 {
    light.map(|it| if it < 0.003_130_8 { 12.92 * it } else { 1.055 * it.powf(1.0 / 2.4) - 0.055 })
}

/// Draws a linear and a gamma copy side by side in one frame. `expected` is what a screen gets.
#[track_caller]
fn assert_shown(studio: &mut Studio, emitter: &Emitter, expected: impl Fn(ColourSpace) -> Vec3) {
    let effects = [(SPACES[0], -2.0), (SPACES[1], 2.0)].map(|(colour_space, x)| {
        let effect = studio.load(&Effect { colour_space, ..effect([emitter.clone()]) });
        studio.spawn(effect, Placement::at(DVec3::X * x), 0.0);
        effect
    });
    let picture = studio.picture();
    for (space, x) in SPACES.into_iter().zip([16, 48]) {
        let pixel = picture.pixel(x, 32).xyz();
        let shown = if picture.space == ColourSpace::Gamma { pixel } else { encoded(pixel) };
        let case = (studio.canvas.format, space, emitter.look.blend, emitter.colour.start);
        // Half a step to decode the texel, and one to encode the pixel.
        assert_near(shown.extend(0.0), expected(space).extend(0.0), 1.5 * STEP, case);
    }
    effects.into_iter().for_each(|effect| studio.motes().remove_effect(effect).unwrap());
}

fn swatch(colour: Colour, look: Look) -> Emitter {
    Emitter { colour: colour.into(), ..particle(Vec2::splat(2.0), look) }
}

#[test]
fn colours_show_the_same_on_every_target_with_both_spaces_in_one_frame() {
    let bytes = [200, 120, 60, 255];
    let picked = Vec4::from(bytes.map(f32::from)).xyz() * STEP;
    let numbers = vec3(0.75, 0.25, 0.125);
    let shown =
        |numbers, space| if space == ColourSpace::Gamma { numbers } else { encoded(numbers) };
    studio(|studio| {
        for format in FORMATS {
            studio.canvas.format = format;
            // Each of these gives the plain colour over its backdrop.
            for (blend, backdrop) in [
                (Blend::Premultiplied, Vec4::ONE),
                (Blend::Alpha, Vec4::ONE),
                (Blend::Additive, Vec4::W),
                (Blend::Multiply, Vec4::ONE),
            ] {
                studio.backdrop.colour = backdrop;
                let (plain, textured) =
                    (Look { blend, ..solid() }, Look { blend, ..painted(UVec2::ONE, |_| bytes) });
                assert_shown(studio, &swatch(Colour::Srgb(bytes), plain.clone()), |_| picked);
                assert_shown(studio, &swatch(Colour::WHITE, textured), |_| picked);
                let colour = Colour::Numbers(numbers.extend(1.0));
                assert_shown(studio, &swatch(colour, plain), |space| shown(numbers, space));
            }

            // Alpha weighs added light in the effect's own space.
            studio.backdrop.colour = Vec4::W;
            let look = Look { blend: Blend::Additive, ..solid() };
            let glow = swatch(Colour::Numbers(numbers.extend(0.5)), look);
            assert_shown(studio, &glow, |space| shown(numbers / 2.0, space));

            // Paint covers in the target's space, and hex alpha is never decoded.
            let half_white = swatch(Colour::Srgb([255, 255, 255, 128]), solid());
            assert_shown(studio, &half_white, |_| shown(Vec3::splat(128.0 * STEP), format.space()));
        }
    });
}
