//! Translates a material's first pass and first texture unit into a look.

use super::script::Block;
use super::settings::Settings;
use super::value::{Reference, Value};
use crate::effect::BlendFactor::{
    self, DestinationAlpha, DestinationColour, One, OneMinusDestinationAlpha,
    OneMinusDestinationColour, OneMinusSourceAlpha, OneMinusSourceColour, SourceAlpha,
    SourceColour, Zero,
};
use crate::effect::{Address, Blend, Filter, Look, Sprite, Texture};
use crate::formats::diagnostic::Diagnostic;

const OPAQUE: Blend = Blend::Factors { source: One, destination: Zero };

const BLENDS: &[(&str, [BlendFactor; 2])] = &[
    ("add", [One, One]),
    ("alpha_blend", [SourceAlpha, OneMinusSourceAlpha]),
    ("colour_blend", [SourceColour, OneMinusSourceColour]),
    ("modulate", [DestinationColour, Zero]),
    ("replace", [One, Zero]),
];

const FACTORS: &[(&str, BlendFactor)] = &[
    ("zero", Zero),
    ("one", One),
    ("src_colour", SourceColour),
    ("one_minus_src_colour", OneMinusSourceColour),
    ("src_alpha", SourceAlpha),
    ("one_minus_src_alpha", OneMinusSourceAlpha),
    ("dest_colour", DestinationColour),
    ("one_minus_dest_colour", OneMinusDestinationColour),
    ("dest_alpha", DestinationAlpha),
    ("one_minus_dest_alpha", OneMinusDestinationAlpha),
];

const ADDRESSES: &[(&str, Address)] = &[
    ("wrap", Address::Repeat),
    ("clamp", Address::Clamp),
    ("mirror", Address::Mirror),
    ("border", Address::Border),
];

const FILTERS: &[(&str, Filter)] = &[
    ("none", Filter::Nearest),
    ("bilinear", Filter::Mipmaps),
    ("trilinear", Filter::Mipmaps),
    ("anisotropic", Filter::Mipmaps),
];

/// Attributes of a texture unit that would change the picture.
const UNSUPPORTED: &[&str] = &[
    "colour_op_ex",
    "alpha_op_ex",
    "scroll",
    "scroll_anim",
    "rotate",
    "rotate_anim",
    "scale",
    "wave_xform",
    "env_map",
];

/// The look of a pass that sets nothing but its lighting.
pub(super) fn plain(look: &mut Look, lit: bool) {
    look.texture = Texture::Builtin(Sprite::Square);
    look.blend = OPAQUE;
    look.two_sided = false;
    look.ignore_colour = lit;
}

/// Returns the texture to load. Materials have many attributes that do not concern particles, so
/// unknown ones pass in silence.
pub(super) fn translate(
    material: &Block,
    look: &mut Look,
    notes: &mut Vec<Diagnostic>,
) -> Option<Reference> {
    plain(look, true);
    let pass = only(material.of_class("technique").next()?, "pass", notes)?;
    for program in pass.blocks.iter().filter(|block| block.class.ends_with("_program_ref")) {
        notes.push(program.place.warning(
            "shader programs are not supported, so the pass is drawn without this one",
            super::NO_EQUIVALENT,
        ));
    }
    shading(&mut Settings::new(pass, notes), look);

    let unit = only(pass, "texture_unit", notes)?;
    let mut settings = Settings::new(unit, notes);
    sampling(&mut settings, look);
    aliased_texture(material, &unit.name, &mut settings).or_else(|| texture(&mut settings))
}

fn only<'a>(owner: &'a Block, class: &'a str, notes: &mut Vec<Diagnostic>) -> Option<&'a Block> {
    if let Some(second) = owner.of_class(class).nth(1) {
        notes.push(
            second
                .place
                .warning(format!("only the first `{class}` is drawn"), "merge them into one"),
        );
    }
    owner.of_class(class).next()
}

fn shading(settings: &mut Settings, look: &mut Look) {
    look.blend = blend(settings).unwrap_or(OPAQUE);
    if let Some(mut operation) =
        settings.get("scene_blend_op").filter(|operation| !operation.is("add"))
    {
        operation.unsupported("the two terms are added");
    }
    look.depth_test = settings.flag("depth_check", true);
    look.alpha_test = settings.get("alpha_rejection").and_then(alpha_test);
    // Showing only the back is not something that a look can say.
    look.two_sided = settings.get("cull_hardware").is_some_and(|cull| !cull.is("clockwise"));
    let tracks = |term| settings.get(term).is_some_and(|colour| colour.is("vertexcolour"));
    let takes_colour = ["ambient", "diffuse", "emissive"].into_iter().any(tracks);
    look.ignore_colour = settings.flag("lighting", true) && !takes_colour;
}

/// `separate_scene_blend` begins with the same words, and goes on to alpha, which is not written.
fn blend(settings: &mut Settings) -> Option<Blend> {
    let mut value = settings.last_of(&["scene_blend", "separate_scene_blend"])?;
    let is_named = value.words().len() == 1 || BLENDS.iter().any(|(name, _)| value.is(name));
    let factors = if is_named {
        value.choice(BLENDS)?
    } else {
        [value.choice_at(0, FACTORS)?, value.choice_at(1, FACTORS)?]
    };
    Some(match factors {
        [SourceAlpha, OneMinusSourceAlpha] => Blend::Alpha,
        [SourceAlpha, One] => Blend::Additive,
        [source, destination] => Blend::Factors { source, destination },
    })
}

fn alpha_test(mut value: Value) -> Option<f32> {
    let level = value.words().get(1).and_then(|level| level.parse::<u8>().ok()).map(f32::from);
    match level {
        _ if value.is("always_pass") => None,
        Some(level) if value.is("greater") => Some(level / 255.0),
        Some(level) if value.is("greater_equal") => (level > 0.0).then_some((level - 0.5) / 255.0),
        _ => {
            value.warn(
                "is not supported, so no fragment is rejected",
                "use `greater` or `greater_equal`, and 0 to 255",
            );
            None
        }
    }
}

fn sampling(settings: &mut Settings, look: &mut Look) {
    let address = settings.get("tex_address_mode").and_then(|mode| mode.choice(ADDRESSES));
    look.address = address.or(Some(Address::Repeat));
    look.filter = settings.get("filtering").and_then(filter).unwrap_or_default();
    if let Some(mut operation) =
        settings.get("colour_op").filter(|operation| !operation.is("modulate"))
    {
        operation.unsupported("the texture is multiplied by the colour");
    }
    for name in UNSUPPORTED {
        if let Some(mut value) = settings.get(name) {
            value.unsupported("the texture is drawn without it");
        }
    }
}

fn filter(value: Value) -> Option<Filter> {
    let [_minify, magnify, mipmaps] = value.words() else {
        return value.choice(FILTERS);
    };
    Some(match (magnify.to_lowercase().as_str(), mipmaps.to_lowercase().as_str()) {
        ("none" | "point", _) => Filter::Nearest,
        (_, "none") => Filter::Linear,
        _ => Filter::Mipmaps,
    })
}

/// A material can replace a unit's texture by the unit's alias, which is its name unless set.
fn aliased_texture(
    material: &Block,
    unit_name: &str,
    settings: &mut Settings,
) -> Option<Reference> {
    let alias =
        settings.get("texture_alias").map_or(unit_name.to_owned(), |alias| alias.reference().name);
    let replacements =
        material.named("set_texture_alias").filter_map(|line| match line.values.as_slice() {
            [its, name] if *its == alias => {
                Some(Reference { name: name.clone(), place: line.place.clone() })
            }
            _ => None,
        });
    replacements.last()
}

fn texture(settings: &mut Settings) -> Option<Reference> {
    let Some(mut frames) = settings.get("anim_texture") else {
        return settings.get("texture").map(|value| value.reference_to(value.words()[0].clone()));
    };
    frames.unsupported("its first frame is drawn");
    let first = &frames.words()[0];
    let name = match (frames.words(), first.rsplit_once('.')) {
        ([_, count, _seconds], Some((stem, extension))) if count.parse::<u32>().is_ok() => {
            format!("{stem}_0.{extension}")
        }
        _ => first.clone(),
    };
    Some(frames.reference_to(name))
}
