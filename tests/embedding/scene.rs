//! Effects and cameras that the topics share, and what their pictures must show.

use ash::vk;
use motes::glam::camera::rh::proj::vulkan;
use motes::glam::{DMat4, DVec3, UVec2, Vec4};
use motes::standalone::Picture;
use motes::{Camera, Effect, InstanceId, Motes, Placement, ViewAxes};

/// Two steps of a half float just under 1.
pub(crate) const TOLERANCE: f32 = 1e-3;
/// What each quarter of the card shows: its soft fade before the stage's walls.
pub(crate) const FADED: [f32; 4] = [0.25, 0.75, 0.0, 1.0];
/// The same without a fade: one wall is in front of it.
pub(crate) const TESTED: [f32; 4] = [1.0, 1.0, 0.0, 1.0];

pub(crate) const FIELD_OF_VIEW: f32 = std::f32::consts::FRAC_PI_4;
pub(crate) const NEAR: f32 = 2.0;
pub(crate) const FAR: f32 = 20.0;
/// From the usual camera to the origin.
pub(crate) const DISTANCE: f64 = 5.0;

pub(crate) fn effect(toml: &str) -> Effect {
    Effect::from_toml(&format!("version = 1\n{toml}")).unwrap()
}

/// A soft white square at the origin, and a red dot above it to the right that shows any flip.
pub(crate) fn card() -> Effect {
    effect(
        r#"
        [[emitter]]
        bursts = [{ count = 1 }]
        speed = 0
        size = 1.94
        look = { texture = "square", soft = 0.5 }

        [[emitter]]
        bursts = [{ count = 1 }]
        speed = 0
        size = 0.5
        position = [1.5, 1.3, 0]
        colour = [1, 0, 0]
        "#,
    )
}

/// Many colours that cover one another, so that a wrong order or a lost particle shows.
pub(crate) fn spray(rate: u32) -> Effect {
    effect(&format!(
        r#"
        [[emitter]]
        rate = {rate}
        lifetime = [0.5, 1]
        speed = [1, 2]
        angle = 180
        size = 0.2
        colour = {{ start = [0, 0, 0], end = [1, 1, 1], per_channel = true }}
        look.soft = 2
        "#
    ))
}

/// Tiny additive sparks. A burst that never comes is so large that they can be drawn without
/// sprites, however few there are. `keys` are the emitter's.
pub(crate) fn sparks(keys: &str) -> Effect {
    effect(&format!(
        r#"
        [[emitter]]
        bursts = [{{ time = 1000, count = 200_000 }}]
        shape.box.size = [4, 4, 2]
        lifetime = 1
        angle = 180
        colour = {{ start = [0, 0, 0, 0.2], end = [1, 1, 1, 0.2], per_channel = true }}
        look.blend = "additive"
        look.filter = "linear"
        {keys}
        "#
    ))
}

/// Takes an instance away, and its effect too. Pipelines stay.
pub(crate) fn unload(motes: &mut Motes, instance: InstanceId) {
    let effect = motes.instance(instance).unwrap().effect();
    motes.remove_effect(effect).unwrap();
}

/// Loads an effect, and starts it `time` seconds in.
pub(crate) fn play(motes: &mut Motes, effect: &Effect, time: f64) -> InstanceId {
    let effect = motes.add_effect(effect).unwrap();
    let instance = motes.spawn(effect, Placement::default(), 1).unwrap();
    motes.instance(instance).unwrap().seek(time).unwrap();
    instance
}

/// Moves an instance along a circle for one frame, which makes it store its births.
pub(crate) fn orbit(motes: &mut Motes, instance: InstanceId, angle: f64) {
    let place = Placement::at(DVec3::new(angle.cos(), angle.sin(), 0.0));
    motes.instance(instance).unwrap().place(place).unwrap();
}

/// Sees a stage of `size` pixels, one to a unit. The world's origin is at its bottom left.
pub(crate) fn pixel_camera(size: UVec2) -> Camera {
    let projection = vulkan::orthographic(0.0, size.x as f32, 0.0, size.y as f32, NEAR, FAR);
    Camera { projection, ..camera() }
}

/// Looks along −Z from `eye`.
pub(crate) fn camera_at(eye: DVec3) -> Camera {
    Camera {
        view: DMat4::from_translation(-eye),
        projection: vulkan::perspective(FIELD_OF_VIEW, 1.0, NEAR, FAR),
        axes: ViewAxes::RightHanded,
    }
}

pub(crate) fn camera() -> Camera {
    camera_at(DVec3::Z * DISTANCE)
}

/// Checks a pixel well inside each quarter of the card, and that the dot is where it belongs.
#[track_caller]
pub(crate) fn assert_card(picture: &Picture, expected: [f32; 4], case: impl std::fmt::Debug) {
    let at = |x, y| {
        let pixel = UVec2::new(x, y) * picture.size / 64;
        picture.pixel(pixel.x, pixel.y)
    };
    let found = Vec4::from([(26, 26), (38, 26), (26, 38), (38, 38)].map(|(x, y)| at(x, y).y));
    assert!(found.abs_diff_eq(expected.into(), TOLERANCE), "{case:?}: {found}, not {expected:?}");
    let dot = at(55, 11);
    assert!(dot.x > 0.5 && dot.y == 0.0, "{case:?}: the dot is {dot}");
}

/// Checks that two pictures agree, and are not simply black.
#[track_caller]
pub(crate) fn assert_same(found: &Picture, expected: &Picture, case: impl std::fmt::Debug) {
    assert_eq!(found.size, expected.size);
    let lit = expected.pixels.iter().filter(|pixel| pixel.truncate().max_element() > 0.1).count();
    assert!(lit > 100, "{case:?}: only {lit} pixels are lit");
    for (index, (found, expected)) in found.pixels.iter().zip(&expected.pixels).enumerate() {
        assert!(
            found.abs_diff_eq(*expected, TOLERANCE),
            "{case:?}: pixel {index} is {found}, not {expected}"
        );
    }
}

/// From sRGB to linear light.
pub(crate) fn decoded(value: f32) -> f32 {
    if value > 0.04045 { ((value + 0.055) / 1.055).powf(2.4) } else { value / 12.92 }
}

pub(crate) fn viewport(x: f32, y: f32, width: f32, height: f32) -> vk::Viewport {
    vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 }
}
