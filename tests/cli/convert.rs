//! `motes convert`.

use image::RgbaImage;

use crate::THROW;
use crate::harness::{Folder, difference, lit_bounds};

const FIREWORK: &str = "material Glow { technique { pass {
    lighting off
    scene_blend add
    texture_unit { texture glow.png }
} } }
particle_system Other { emitter Point { } }
particle_system Firework {
    material Glow
    quota 300
    particle_width 0.7
    particle_height 0.3
    emitter Ring {
        emit_emitter trail
        direction 0.3 1 0.1
        width 3.3
        height 1.1
        depth 0.1
        velocity 7.7
    }
    emitter Point {
        name trail
        angle 33.3
        duration 0.21
        repeat_delay 0.13
        emission_rate 41
    }
    affector LinearForce { force_vector 0 -19.6 0 }
    affector DeflectorPlane { bounce 0.3 }
    affector DirectionRandomiser { randomness 7 }
    affector ColourImage { image glow.png }
}";

const SWIRL: &str = "<plist><dict>
    <key>maxParticles</key><real>50</real>
    <key>duration</key><real>-1</real>
    <key>particleLifespan</key><real>0.9868000149726868</real>
    <key>particleLifespanVariance</key><real>1.3</real>
    <key>emitterType</key><real>1</real>
    <key>angleVariance</key><real>93.1</real>
    <key>maxRadius</key><real>60.7</real>
    <key>rotatePerSecond</key><real>35.53</real>
    <key>startParticleSize</key><real>20</real>
    <key>startColorVarianceRed</key><real>0.9</real>
    <key>startColorGreen</key><real>0.7</real>
    <key>blendFuncSource</key><real>1</real>
    <key>blendFuncDestination</key><real>1</real>
    <key>textureFileName</key><string>glow.png</string>
</dict></plist>";

#[test]
fn the_result_samples_and_draws_as_its_source_does() {
    let folder = Folder::with(&[("in/a.particle", FIREWORK), ("in/a.plist", SWIRL)]);
    let glow = RgbaImage::from_fn(4, 4, |x, y| [255, 60 * x as u8, 60 * y as u8, 200].into());
    glow.save(folder.path("in/glow.png")).unwrap();
    for source in ["in/a.particle --effect Firework", "in/a.plist"] {
        folder.run(&format!("convert {source} -o b.toml")).assert_says(0, &["note: wrote glow"]);
        let sample = |file| folder.output(&format!("sample {file} --time 0.5,2 --seeds 2"));
        let rows = sample(source);
        assert!(rows.lines().count() > 50);
        assert_eq!(sample("b.toml"), rows);
        let render = |file| folder.render(&format!("{file} --time 2 --size 64x64"));
        let picture = render(source);
        assert!(lit_bounds(&picture).is_some());
        assert_eq!(difference(&render("b.toml"), &picture), 0);
    }
}

#[test]
fn nothing_is_lost_to_a_wrong_call() {
    let folder = Folder::with(&[("a.toml", THROW), ("bad.toml", "version = 9")]);
    folder.run("convert a.toml -o ./a.toml").assert_says(1, &["is the file being converted"]);
    folder.run("convert a.toml -o a.png").assert_says(2, &["ends in .toml"]);
    folder.run("convert bad.toml -o a.toml").assert_says(1, &["update Motes"]);
    folder.run("convert a.toml -o absent/b.toml").assert_says(1, &["cannot write"]);
    assert_eq!(std::fs::read_to_string(folder.path("a.toml")).unwrap(), THROW);
}
