//! The host's own surfaces, between ranges of depth.

use ash::vk;
use motes::View;
use motes::glam::{Vec3, Vec4};

use crate::assert_refused;
use crate::host::{Engine, Host, OPEN, Pane};
use crate::scene::{DISTANCE, camera, effect, play};

struct Layer {
    z: f32,
    blend: &'static str,
    colour: Vec3,
}

impl Layer {
    /// Its alpha is a half.
    fn over(&self, under: Vec3) -> Vec3 {
        match self.blend {
            "additive" => under + self.colour / 2.0,
            "multiply" => under * (1.0 + self.colour) / 2.0,
            _ => under.lerp(self.colour, 0.5),
        }
    }
}

#[test]
fn the_host_s_surfaces_fall_between_the_ranges_of_every_batch() {
    let layer = |z, blend, colour| Layer { z, blend, colour };
    // The furthest first, and two to a range. The third range is empty.
    let layers = [
        layer(-2.5, "multiply", Vec3::X),
        layer(-2.0, "alpha", Vec3::Y),
        layer(-0.5, "multiply", Vec3::Z),
        layer(0.0, "additive", Vec3::X),
        layer(1.5, "multiply", Vec3::Y),
        layer(2.0, "alpha", Vec3::Z),
    ];
    let surfaces = [-1.0, 0.5, 1.0, 2.5];
    let mut engine = Engine::new(&Host::new());
    for Layer { z, blend, colour } in [3, 4, 0, 5, 2, 1].map(|index| &layers[index]) {
        let colour = colour.extend(0.5);
        let sheet = effect(&format!(
            "[[emitter]]\nbursts = [{{ count = 1 }}]\nposition = [0, 0, {z}]\nsize = 20\n\
             colour = {colour}\nlook = {{ blend = '{blend}', texture = 'square' }}"
        ));
        play(&mut engine.motes, &sheet, 0.0);
    }
    let (stage, cameras) = (engine.add_stage(OPEN), [camera()]);
    let splits = surfaces.map(|z| DISTANCE as f32 - z);
    let view = View { splits: &splits[..3], ..stage.view(&cameras) };
    // Each surface is a column of its own.
    let panes = [0, 1, 2, 3].map(|range| {
        let offset = vk::Offset2D { x: range as i32, y: 0 };
        let rect = vk::Rect2D { offset, extent: vk::Extent2D { width: 1, height: 64 } };
        (range, Pane { rect, colour: [1.0; 4] })
    });
    engine.frame(|frame| {
        let view = frame.simulate().unwrap().prepare(&view).unwrap();
        assert_refused(stage.draw_ranges(frame, &view, &[(4, panes[0].1)]), "one range more");
        stage.draw_ranges(frame, &view, &panes).unwrap();
    });

    let assert_stack = |found: Vec4, from: f32, under: Vec3| {
        let nearer = layers.iter().filter(|layer| layer.z > from);
        let expected = nearer.fold(under, |under, layer| layer.over(under));
        // Each layer may round by a step of a half float.
        assert!(found.truncate().abs_diff_eq(expected, 6.0 / 1024.0), "{found}, not {expected}");
    };
    let picture = stage.read(0, 0);
    for (column, z) in (0..).zip(surfaces) {
        assert_stack(picture.pixel(column, 32), z, Vec3::ONE);
    }
    assert_stack(picture.pixel(32, 32), f32::MIN, Vec3::ZERO);
    assert_stack(engine.picture_of(&stage, &view).0.pixel(32, 32), f32::MIN, Vec3::ZERO);

    for splits in [&[1.0, 2.0][..], &[f32::NAN], &[1.0; 65]] {
        let prepared = engine.frame(|frame| frame.simulate()?.prepare(&View { splits, ..view }));
        assert_refused(prepared, "the furthest first");
    }
}
