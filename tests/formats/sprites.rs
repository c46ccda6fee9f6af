//! The generated sprites.

use std::sync::Arc;

use motes::effect::Sprite;

#[test]
fn the_dot_follows_its_formula() {
    let dot = Sprite::Dot.image();
    assert_eq!(dot.dimensions(), (64, 64));
    for (x, y, texel) in dot.enumerate_pixels() {
        let [x, y] = [x, y].map(|at| (f64::from(at) - 31.5) / 32.0);
        let alpha = 255.0 * (1.0 - x * x - y * y).max(0.0).powi(2);
        assert_eq!(texel.0, [255, 255, 255, alpha.round() as u8]);
    }
}

#[test]
fn sprites_are_cached_grey_and_clear_at_the_edge_of_each_frame() {
    for sprite in Sprite::ALL {
        let image = sprite.image();
        assert!(Arc::ptr_eq(&image, &sprite.image()));
        assert!(image.pixels().any(|texel| texel[3] > 240), "{sprite:?} is faint");
        let side = image.width() / if sprite == Sprite::PuffSheet { 4 } else { 1 };
        for (x, y, texel) in image.enumerate_pixels() {
            let [red, green, blue, alpha] = texel.0;
            assert!(red == green && green == blue && red > 100, "{sprite:?} is not light grey");
            let on_edge = [x, y].iter().any(|at| at % side == 0 || at % side == side - 1);
            assert!(
                !on_edge || alpha < 4 || sprite == Sprite::Square,
                "{sprite:?} is cut off at {x}, {y}"
            );
        }
    }
}
