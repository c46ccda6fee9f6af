//! OGRE's deflectors, randomisers, averaging forces and emitted emitters.

use std::f32::consts::LN_2;

use glam::{Vec3, vec3};
use motes::effect::*;

use crate::assert_says;
use crate::ogre_systems::{affected, load};

#[test]
fn a_deflector_is_a_thin_plane_that_slows_all_motion() {
    let plane = |keys: &str| {
        load(&format!("emitter Point {{ position 0 5 0 }} affector DeflectorPlane {{ {keys} }}"))
    };
    let expected = Collider {
        shape: Solid::Plane { normal: Vec3::Y, thin: true },
        position: Vec3::Y * 2.0,
        bounce: 0.25,
        friction: 0.0,
        dampen: 0.75,
        ..Collider::default()
    };
    assert_eq!(plane("plane_point 0 2 0; bounce 0.25").effects[0].colliders, [expected]);
    assert_eq!(plane("plane_point 9 5 0").effects[0].colliders[0].margin, 0.001);

    let long = plane("plane_point 0 2 0; plane_normal 0 2 0");
    assert_says(&long, &[(2, "give it a length of 1")]);
    let collider = &long.effects[0].colliders[0];
    assert_eq!((collider.position, collider.bounce), (Vec3::Y, 7.0));
    let short = plane("plane_normal 0 0.5 0");
    assert_says(&short, &[(1, "go through")]);
    assert_eq!(short.effects[0].colliders, []);
}

#[test]
fn randomisers_and_averaging_forces_combine_and_heed_the_step() {
    let random = |text: &str| affected(text).affectors.random_velocity.unwrap();
    let one = "affector DirectionRandomiser { randomness 6; scope 0.25; keep_velocity true }";
    let expected =
        RandomVelocity { strength: 6.0, share: 0.25, keep_speed: true, skip_resting: true };
    assert_eq!(random(one), expected);
    assert_eq!(random(&format!("{one} iteration_interval 0.0666666667")).strength.round(), 12.0);
    assert_eq!(
        random(&format!("{one} affector DirectionRandomiser {{ randomness 4 }}")),
        RandomVelocity { strength: 5.0, share: 1.0, keep_speed: false, ..expected }
    );

    let average =
        |x| format!("affector LinearForce {{ force_vector {x} 0 0; force_application average }}");
    let approach = |text: String| affected(&text).affectors.approach.unwrap();
    assert_eq!(approach(average(3)), Approach { velocity: Vec3::X * 3.0, rate: 60.0 * LN_2 });
    assert_eq!(
        approach(average(3) + &average(6)),
        Approach { velocity: vec3(5.0, 0.0, 0.0), rate: 120.0 * LN_2 }
    );
}

/// Each emitter's name, carrier, quota and rate.
fn outline(effect: &Effect) -> Vec<(&str, Option<&str>, Option<u32>, f32)> {
    let emitters = effect.emitters.iter();
    emitters
        .map(|it| (&*it.name, it.carried_by.as_deref(), it.quota, it.births_per_second()))
        .collect()
}

#[test]
fn each_parent_gets_its_own_copy_of_a_chain() {
    let loaded = load(
        "quota 100000; emit_emitter_quota 81
         emitter Point { name star; emit_emitter spark; emission_rate 1; position 1 2 3 }
         emitter Point { emit_emitter star; emission_rate 30; time_to_live 0.25 }
         emitter Point { emit_emitter star; emission_rate 10; time_to_live 0.25 }
         emitter Point { name spark; duration -1; repeat_delay 0.11 }",
    );
    assert_says(&loaded, &[]);
    // Each name has room for 40 copies, and the stars would keep 50 sparks alive.
    let effect = &loaded.effects[0];
    assert_eq!(
        outline(effect),
        [
            ("carrier", None, Some(30), 30.0),
            ("star", Some("carrier"), None, 0.8),
            ("spark", Some("star"), None, 0.0),
            ("carrier 2", None, Some(10), 10.0),
            ("star 2", Some("carrier 2"), None, 0.8),
            ("spark", Some("star 2"), None, 0.0),
        ]
    );
    assert_eq!((effect.emitters[1].position, effect.emitters[1].delay), (Vec3::ZERO, 0.0.into()));
    assert_eq!(effect.emitters[2].delay, (7.0 / 60.0).into());
}

#[test]
fn a_quota_that_would_bind_is_shared_out() {
    let loaded = load(
        "quota 100; emit_emitter_quota 3
         emitter Point { name rocket; emit_emitter trail }
         emitter Point { name trail; emission_rate 50; time_to_live 2 }
         emitter Point { name plain; emission_rate 20 }",
    );
    assert_eq!(loaded.effects[0].quota, None);
    assert_eq!(
        outline(&loaded.effects[0]),
        [
            ("rocket", None, Some(3), 10.0),
            ("trail", Some("rocket"), None, 12.5),
            ("plain", None, Some(25), 20.0)
        ]
    );
}

#[test]
fn a_system_plays_whatever_its_emitters_name() {
    let pair = "emitter Point { name b; emit_emitter a } emitter Point { name a }";
    for (body, warning, emitters) in [
        ("emitter Point { } emitter Point { emit_emitter a }", "no emitter called `a`", 1),
        (&format!("emitter Point {{ }} {pair} emit_emitter_quota 0"), "no room for `a`", 1),
        (&pair.replace("name a", "name a; emit_emitter a"), "is cut here", 2),
        (&pair.replace("name b", "name b; time_to_live 99999"), "live only 3600 seconds", 2),
        ("emitter Point { } quota 0", "`quota` is 0", 0),
    ] {
        let loaded = load(body);
        assert!(loaded.diagnostics.iter().any(|it| it.cause.contains(warning)), "{loaded:?}");
        assert_eq!(loaded.effects[0].emitters.len(), emitters, "{body}");
    }
}
