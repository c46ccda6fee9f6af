//! The grammar of OGRE's scripts.

use glam::{Vec3, vec2};
use motes::effect::{Colour, Range, Shape};
use motes::formats::Loaded;

use crate::{Folder, assert_says, windows_copies};

const CLEAN: &str = "particle_system Jet
{
    quota 50
    billboard_type oriented_self
    emitter Box
    {
        velocity 7
    }
}
";

fn load(text: impl AsRef<[u8]>) -> Loaded {
    Folder::new().load("a.particle", text)
}

fn names(loaded: &Loaded) -> Vec<&str> {
    loaded.effects.iter().map(|effect| effect.name.as_str()).collect()
}

#[test]
fn other_ways_of_saving_a_script_mean_the_same() {
    let clean = load(CLEAN).effects;
    assert_eq!((clean[0].quota, clean[0].emitters[0].speed), (Some(50), 7.0.into()));
    let others = [
        CLEAN.replace("particle_system ", "").into_bytes(),
        CLEAN.replace('\n', "\r").into_bytes(),
        CLEAN.to_uppercase().replace("JET", "Jet").into_bytes(),
        [b"// caf\xe9\n/* {\n */", CLEAN.as_bytes()].concat(),
        b"particle_system \"Jet\"{quota 50 // few\nbillboard_type\toriented_self\nemitter Box{velocity 7}}".into(),
    ];
    for text in others.into_iter().chain(windows_copies(CLEAN)) {
        let loaded = load(text);
        assert_says(&loaded, &[]);
        assert_eq!(loaded.effects, clean);
    }
}

#[test]
fn a_childs_emitters_merge_with_its_parents_by_position() {
    let loaded = load(
        "particle_system base { particle_width 3
             emitter Point { emission_rate 100
                 velocity 5 }
             affector LinearForce { force_vector 1 0 0 } }
         particle_system child:base { particle_height 7
             emitter Ellipsoid { velocity 20 }
             emitter Point { } }",
    );
    let child = loaded.effect(Some("child")).unwrap();
    assert_eq!(child.size, vec2(3.0, 7.0));
    let [first, second] = &child.emitters[..] else { panic!("{child:?}") };
    assert_eq!(first.shape, Shape::Ellipsoid { size: Vec3::splat(100.0) });
    assert_eq!((first.rate, first.speed), (Some(100.0), 20.0.into()));
    assert_eq!((second.rate, second.affectors.force), (Some(10.0), Some(Vec3::X)));
}

#[test]
fn variables_resolve_after_inheritance_and_across_imports() {
    let folder = Folder::new();
    folder.write(
        "base.particle",
        "import * from a.particle
         set $speed 4
         particle_system unused { }
         abstract particle_system shape { emitter Point { velocity $speed
             colour $tint } }",
    );
    let loaded = folder.load(
        "a.particle",
        "import shape from \"Base.particle\"
         particle_system red : shape { set $tint \"1 0 0\" }
         particle_system fast : shape { set $speed 40 }",
    );
    assert_eq!(names(&loaded), ["red", "fast"]);
    let red = &loaded.effects[0].emitters[0];
    assert_eq!((red.speed, red.colour), (4.0.into(), Colour::rgba(1.0, 0.0, 0.0, 1.0).into()));
    assert_eq!(loaded.effects[1].emitters[0].speed, 40.0.into());
    assert_says(&loaded, &[(5, "base.particle:5:14: warning: `$tint` has no value")]);
}

#[test]
fn what_ogre_misreads_is_read_the_same_way_with_a_warning() {
    let loaded = load(
        "particle_system a { quota 0100
             emitter Point {
                 time_to_live 1,9
                 position 1 2 3// note
                 colour 1 0
                 velocty 3
                 angle
             }
             affector Scalar { }
             billboard_origin top_left
             renderer billboard
         }",
    );
    assert_says(
        &loaded,
        &[
            (1, "is read as 64"),
            (3, "`time_to_live 1,9` is read as 1,"),
            (4, "put a space before the comment"),
            (5, "is read as black"),
            (6, "did you mean `velocity`?"),
            (7, "has no value"),
            (9, "did you mean `Scaler`?"),
            (10, "is undone by the `renderer`"),
        ],
    );
    let emitter = &loaded.effects[0].emitters[0];
    assert_eq!(
        (loaded.effects[0].quota, emitter.lifetime, emitter.position),
        (Some(64), Range::from(1.0), Vec3::ZERO)
    );
}

#[test]
fn a_fault_in_one_system_does_not_lose_the_others() {
    let loaded = load(
        "particle_system unclosed { emitter Point { }
         particle_system orphan : nobody { }
         particle_system spare { emitter Point { } } }
         particle_system spare { }
         particle_system circle : circle { }
         particle_system flood { emitter Point { velocity 1e20 } }
         particle_system last { emitter Point {
             affector Scaler { rate 1 } }",
    );
    assert_eq!(names(&loaded), ["unclosed", "spare", "last"]);
    assert_says(
        &loaded,
        &[
            (1, "never closed"),
            (2, "error: cannot find the parent `nobody`"),
            (3, "closes nothing"),
            (4, "an earlier system is also called `spare`"),
            (5, "error: this refers to itself"),
            (6, "error: the system's `emitter[0].speed`"),
            (7, "never closed"),
        ],
    );
    assert!(loaded.effects[2].emitters[0].affectors.scale.is_some());
    let lines: Vec<_> =
        loaded.diagnostics_for("last").map(|it| it.position.unwrap().line).collect();
    assert_eq!(lines, [3, 7]);
    assert_eq!(loaded.effect(Some("orphan")).unwrap_err().diagnostics, loaded.diagnostics[1..2]);
}

#[test]
fn an_unknown_name_gets_the_nearest_or_a_list() {
    let loaded = load(format!("{CLEAN}{}", CLEAN.replace("Jet", "Examples/Smoke")));
    assert_eq!(loaded.effect(None).unwrap().name, "Jet");
    let remedy = |name| loaded.effect(Some(name)).unwrap_err().diagnostics.remove(0).remedy;
    assert_eq!(remedy("smoke"), "did you mean `Examples/Smoke`?");
    assert_eq!(remedy("rain"), "use one of `Jet`, `Examples/Smoke`");
}

#[test]
fn a_shared_fault_is_reported_once_for_all_it_concerns() {
    let loaded = load("particle_system a { emitter Point { glow 1 } }\nparticle_system b : a { }");
    assert_says(&loaded, &[(1, "has no `glow`")]);
    assert_eq!(loaded.diagnostics[0].effects, ["a", "b"]);
}

#[test]
fn scripts_that_grow_without_bound_are_refused() {
    let doubling = (0..40).map(|n| format!("set $v{} \"$v{n} $v{n}\"\n", n + 1));
    let text = format!(
        "set $v0 {}\n{}particle_system a {{ quota $v40 }}",
        "1".repeat(9999),
        doubling.collect::<String>()
    );
    assert_says(&load(text), &[(42, "expand the script to over 128 MiB")]);
    let nested =
        load(format!("particle_system a {}", "{".repeat(100_000))).effect(None).unwrap_err();
    assert!(nested.to_string().contains("nested more than 32 deep"));
}
