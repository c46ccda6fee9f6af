//! `Effect::validate`.

use motes::effect::*;

/// The paths of the problems of an effect that has one emitter. Plain serde does not validate.
fn faults(effect_keys: &str, emitter_keys: &str) -> Vec<String> {
    let effect: Effect =
        toml::from_str(&format!("{effect_keys}\n[[emitter]]\n{emitter_keys}")).unwrap();
    effect.validate().iter().map(|problem| problem.path.to_string()).collect()
}

#[test]
fn each_fault_of_an_emitter_is_found_once() {
    for (keys, path) in [
        ("position = [0, inf, 0]", "position"),
        ("direction = [0, 0, 0]", "direction"),
        ("angle = -1", "angle"),
        ("speed = [2, 1]", "speed"),
        ("lifetime = 0", "lifetime"),
        ("lifetime = [-1, 1]", "lifetime"),
        ("size = -1", "size"),
        ("rate = 0.0001", "rate"),
        ("rate = 2e9", "rate"),
        ("delay = 2e8", "delay"),
        ("looping = true", "looping"),
        ("loop_delay = 1", "loop_delay"),
        ("looping = true\nduration = [0, 1]", "duration"),
        ("bursts = [{ time = 2, count = 1 }, { time = 1, count = 1 }]", "bursts[1].time"),
        ("duration = [1, 3]\nbursts = [{ time = 2, count = 1 }]", "bursts[0].time"),
        ("shape.ring = { size = [2, 1], inner_size = 1.5 }", "shape.ring.inner_size"),
        ("shape.cylinder = { size = 1, height = -1 }", "shape.cylinder.height"),
        ("affectors.drag = -1", "affectors.drag"),
        ("affectors.colour_gradient = []", "affectors.colour_gradient"),
        ("affectors.scale.curve = [[0, 1], [1.5, 1]]", "affectors.scale.curve[1]"),
        ("affectors.colour_image = 'a.png'", "affectors.colour_image"),
        ("look.soft = 0", "look.soft"),
        ("look.stretch = 1", "look.stretch"),
        ("look.near_fade = { hidden = 1, visible = 1 }", "look.near_fade.visible"),
        ("look.flipbook.rows = 0", "look.flipbook.rows"),
        ("look.flipbook = { rows = 2, first = 2 }", "look.flipbook.first"),
        ("look.flipbook = { rows = 4, first = 1, frames = 4 }", "look.flipbook.frames"),
        ("look.flipbook = { rows = 4, frames = 2, start = 2 }", "look.flipbook.start"),
        ("look.flipbook.duration = 0", "look.flipbook.duration"),
        ("look = { blend = 'multiply', tint = '#f00' }", "look.tint"),
        ("look = { blend = 'vertex_lit', soft = 1 }", "look.soft"),
        ("look.light = '#f00'", "look.light"),
    ] {
        assert_eq!(faults("", keys), [format!("emitter[0].{path}")], "{keys}");
    }
}

#[test]
fn the_effect_and_its_emitters_must_agree() {
    assert_eq!(faults("quota = 0\nsize = nan", ""), ["size", "quota"]);
    assert_eq!(faults("planar = true", "direction = [0, 0, 1]"), ["emitter[0].direction"]);
    assert_eq!(faults("space = 'local'", "inherit_velocity = 1"), ["emitter[0].inherit_velocity"]);
    let parallel = "common_direction = [0, 0, 1]";
    assert_eq!(faults(parallel, "look.billboard = 'perpendicular_common'"), ["common_direction"]);
    assert!(faults(parallel, "look.billboard = 'along_common'").is_empty());
}

#[test]
fn the_peak_count_heeds_duration_loops_and_quota() {
    let flood = "rate = 1e9\nlifetime = 2";
    assert_eq!(faults("", flood), ["emitter[0]"]);
    assert!(faults("quota = 1000", flood).is_empty());
    assert!(faults("", &format!("{flood}\nduration = 0.5")).is_empty());
    let burst = "bursts = [{ count = 100_000_000 }]\nduration = 0.1";
    assert!(faults("", burst).is_empty());
    assert_eq!(faults("", &format!("{burst}\nlooping = true")), ["emitter[0]"]);
}

#[test]
fn sizes_of_images_and_lists_are_limited() {
    assert_eq!(Effect::default().validate(), []);
    let mut effect = Effect {
        emitters: vec![Emitter::default(); limits::MAX_EMITTERS + 1],
        ..Effect::default()
    };
    effect.emitters[1].look.texture = Texture::Image(NamedImage::new("wide", Image::new(4097, 1)));
    effect.emitters[2].affectors.colour_image = Some(NamedImage::new("empty", Image::new(0, 0)));
    let problems: Vec<_> = effect.validate().iter().map(ToString::to_string).collect();
    assert_eq!(
        problems,
        [
            "`emitter` has 257 entries; use at most 256",
            "`emitter[1].look.texture` is 4097 × 1 texels; use an image whose sides are 1 to 4096",
            "`emitter[2].affectors.colour_image` is 0 × 0 texels; use an image whose sides are 1 to 4096",
        ]
    );
}
