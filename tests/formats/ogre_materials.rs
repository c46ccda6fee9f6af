//! What OGRE's materials become.

use motes::effect::BlendFactor::{DestinationColour, One, Zero};
use motes::effect::*;
use motes::formats::{self, LoadOptions, Loaded};

use crate::images::pixels;
use crate::{Folder, assert_says};

const SCRIPT: &str =
    "particle_system a {\n material Fx/Puff\n texture_sheet_size 2 2\n emitter Point { } }";

/// A semicolon stands for a line end.
fn material(pass: &str) -> String {
    format!("material Fx/Puff {{ technique {{ pass {{ {} }} }} }}", pass.replace(';', "\n"))
}

fn load(materials: &str) -> Loaded {
    let folder = Folder::new();
    folder.paint("puff.png", [5; 4]);
    folder.write("fx.material", materials);
    folder.load("a.particle", SCRIPT)
}

fn look_of(loaded: &Loaded) -> Look {
    loaded.effects[0].emitters[0].look.clone()
}

fn look(pass: &str) -> Look {
    let loaded = load(&material(pass));
    assert_says(&loaded, &[]);
    look_of(&loaded)
}

#[test]
fn blends_keep_their_factors() {
    let factors = |source, destination| Blend::Factors { source, destination };
    for (pass, blend) in [
        ("", factors(One, Zero)),
        ("scene_blend add", factors(One, One)),
        ("scene_blend modulate", factors(DestinationColour, Zero)),
        ("scene_blend alpha_blend", Blend::Alpha),
        ("scene_blend src_alpha one", Blend::Additive),
        ("separate_scene_blend alpha_blend add", Blend::Alpha),
    ] {
        assert_eq!(look(pass).blend, blend, "{pass}");
    }
}

#[test]
fn lighting_hides_the_particles_colour_unless_it_is_tracked() {
    assert!(look("").ignore_colour);
    assert!(!look("lighting off").ignore_colour);
    assert!(!look("diffuse vertexcolour").ignore_colour);
}

#[test]
fn tests_and_sampling_are_translated() {
    let plain = look("texture_unit { texture puff.png }");
    assert_eq!((plain.two_sided, plain.depth_test, plain.alpha_test), (false, true, None));
    assert_eq!((plain.address, plain.filter), (Some(Address::Repeat), Filter::Mipmaps));
    let set = look(
        "cull_hardware none; depth_check off; alpha_rejection greater 51
         texture_unit { texture puff.png 2d; tex_address_mode clamp; filtering linear linear none }",
    );
    assert_eq!((set.two_sided, set.depth_test, set.alpha_test), (true, false, Some(0.2)));
    assert_eq!((set.address, set.filter), (Some(Address::Clamp), Filter::Linear));
}

#[test]
fn materials_inherit_and_replace_textures() {
    let base = "abstract material Base { technique { pass Main { scene_blend alpha_blend
                    texture_unit Diffuse { texture other.png } } } }";
    for child in [
        "technique { pass { texture_unit { texture puff.png } } }",
        "technique { pass Main { texture_unit Diffuse { texture puff.png } } }",
        "set_texture_alias Diffuse puff.png",
    ] {
        let loaded = load(&format!("{base}\nmaterial fx/puff : Base {{ {child} }}"));
        assert_says(&loaded, &[]);
        assert_eq!(
            (look_of(&loaded).blend, pixels(&loaded, 0).unwrap()[(0, 0)].0),
            (Blend::Alpha, [5; 4])
        );
    }
}

#[test]
fn ogres_media_layout_is_searched() {
    let folder = Folder::new();
    folder.paint("materials/textures/puff.png", [5; 4]);
    folder.write("materials/scripts/fx.material", material("texture_unit { texture puff.png }"));
    assert_eq!(pixels(&folder.load("particle/a.particle", SCRIPT), 0).unwrap()[(0, 0)].0, [5; 4]);
    assert_says(&folder.load("elsewhere/a.particle", SCRIPT), &[(2, "cannot find the material")]);
}

#[test]
fn a_missing_material_is_drawn_as_one_additive_glow() {
    let loaded = load("");
    assert_says(&loaded, &[(2, "warning: cannot find the material `Fx/Puff`")]);
    let look = look_of(&loaded);
    assert_eq!(
        (look.texture, look.blend, look.flipbook),
        (Texture::Builtin(Sprite::Glow), Blend::Additive, None)
    );

    let folder = Folder::new();
    let options = LoadOptions { skip_sprites: true, ..LoadOptions::default() };
    assert_says(&formats::load(folder.write("a.particle", SCRIPT), &options), &[]);
}

#[test]
fn a_missing_texture_is_reported_and_left_without_pixels() {
    let loaded = load(&material("scene_blend add; texture_unit { anim_texture gone.png 4 1 }"));
    assert_says(
        &loaded,
        &[(2, "its first frame is drawn"), (2, "cannot find the image `gone_0.png`")],
    );
    assert!(pixels(&loaded, 0).is_none());
    assert_eq!(look_of(&loaded).address, None);
}
