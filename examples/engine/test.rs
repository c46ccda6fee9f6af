//! Checks the example's picture, under the validation layer.

use std::sync::atomic::Ordering;

use glam::{Vec3, vec3};
use image::RgbaImage;

use super::*;

fn pixel_of(point: Vec3) -> (u32, u32) {
    let ((view, projection), viewport) = (scene::camera(), scene::VIEWPORT);
    let at = 0.5 + 0.5 * (projection * view).project_point3(point);
    ((at.x * viewport.width) as u32, (at.y * viewport.height) as u32)
}

/// How much bluer than `bare` the picture is, on its way from one pixel straight down to another.
fn mist_along(picture: &RgbaImage, bare: &RgbaImage, from: Vec3, to: Vec3) -> Vec<i32> {
    let ((x, top), (_, bottom)) = (pixel_of(from), pixel_of(to));
    (top..=bottom).map(|y| i32::from(picture[(x, y)][2]) - i32::from(bare[(x, y)][2])).collect()
}

fn check(device: &Device) -> Result<()> {
    let scene = Scene::new(device)?;
    let picture = |effect: &Effect| play(device, &scene, effect, 3).and_then(|()| scene.picture());
    let effect = Effect::from_toml(CAULDRON)?;
    let whole = picture(&effect)?;

    // One still puff that reaches through the floor, and one that comes too late to show.
    let puff = |time: u32| {
        let keys = "lifetime = 9\nspeed = 0\nsize = 2\nlook = { texture = 'square', soft = 0.6 }";
        Effect::from_toml(&format!(
            "version = 1\n[[emitter]]\nbursts = [{{ time = {time}, count = 1 }}]\n{keys}"
        ))
    };
    let (soft, bare) = (picture(&puff(0)?)?, picture(&puff(100)?)?);

    // It thins out to nothing at the floor, where without the scene's depth it would end in an edge.
    let fade = mist_along(&soft, &bare, vec3(0.3, 0.9, 0.0), vec3(0.3, -0.2, 0.0));
    assert!(fade[0] > 150 && fade.ends_with(&[0; 5]), "{fade:?}");
    assert!(fade.windows(2).all(|pair| (0..30).contains(&(pair[0] - pair[1]))), "{fade:?}");

    // The near pillar hides the mist, which lies on the floor beside it and on the far one.
    let mist_at = |point| mist_along(&whole, &bare, point, point)[0];
    assert_eq!(mist_at(vec3(-0.6, 1.0, 3.6)), 0);
    assert!(mist_at(vec3(0.0, 0.0, -0.5)) > 40 && mist_at(vec3(-2.0, 0.2, -1.2)) > 10);
    let is_spark = |pixel: &&image::Rgba<u8>| pixel[0] > 180 && pixel[2] < 120;
    assert!(whole.pixels().filter(is_spark).count() > 200);
    assert_eq!(bare.pixels().filter(is_spark).count(), 0);

    // The boxes have 12 faces that can be seen, so more colours than that come of MSAA.
    let colours = std::collections::HashSet::<_>::from_iter(bare.pixels().map(|pixel| pixel.0));
    assert!(colours.len() > 30, "{} colours", colours.len());
    Ok(())
}

#[test]
fn mist_fades_into_the_floor_and_hides_behind_the_pillar() {
    check(&Device::new(true).unwrap()).unwrap();
    assert_eq!(device::COMPLAINTS.load(Ordering::Relaxed), 0);
}
