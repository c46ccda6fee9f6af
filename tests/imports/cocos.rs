//! Property lists against cocos2d's equations.

use motes::glam::{DVec2, dvec2};
use motes::{Effect, Particle};

use crate::{on_device, sample};

/// The particles after 1.5 seconds, of ten a second that live for 2. `keys` are like `speed=3`.
fn play(keys: &str) -> Vec<Particle> {
    let keys = format!("maxParticles=20 particleLifespan=2 duration=-1 {keys}");
    let pairs = keys.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    let xml: String = pairs.map(|(key, n)| format!("<key>{key}</key><real>{n}</real>")).collect();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.plist");
    std::fs::write(&path, format!("<plist><dict>{xml}</dict></plist>")).unwrap();

    let mut particles = Vec::new();
    on_device(|host| particles = sample(host, &Effect::open(&path).unwrap(), 1.5, 1));
    assert_eq!(particles.len(), 15);
    particles
}

#[track_caller]
fn assert_at(particle: &Particle, expected: DVec2, tolerance: f64) {
    let found = particle.position;
    assert!(found.distance(expected.extend(0.0)) < tolerance, "{found} is not {expected}");
}

#[test]
fn gravity_mode_follows_its_equations() {
    const STEPS: u32 = 10_000;
    let keys = "angle=30 speed=80 gravityy=-20 radialAcceleration=-40 tangentialAcceleration=25";
    for flip in [1.0, -1.0] {
        for particle in play(&format!("{keys} yCoordFlipped={flip}")) {
            let step = f64::from(particle.age) / f64::from(STEPS);
            let mut position = DVec2::ZERO;
            let mut velocity = DVec2::from_angle(30_f64.to_radians()) * 80.0;
            for _ in 0..STEPS {
                let out = position.normalize_or_zero();
                velocity += step * (dvec2(0.0, -20.0) - 40.0 * out + 25.0 * out.perp());
                position += step * velocity * flip;
            }
            // A thousandth of the way that the oldest has gone.
            assert_at(&particle, position, 0.1);
        }
    }
}

#[test]
fn radius_mode_and_changes_over_life_follow_their_equations() {
    let keys = "emitterType=1 angle=30 rotatePerSecond=100 maxRadius=50 minRadius=10 gravityx=99
                startParticleSize=8 finishParticleSize=4 rotationEnd=90 finishColorGreen=1";
    for flip in [1.0, -1.0] {
        for particle in play(&format!("{keys} yCoordFlipped={flip}")) {
            let (age, share) = (f64::from(particle.age), particle.age / 2.0);
            let around = DVec2::from_angle((30.0 + 100.0 * age).to_radians());
            assert_at(&particle, -around * dvec2(1.0, flip) * (50.0 - 20.0 * age), 0.005);
            assert!((particle.size.x - (8.0 - 4.0 * share)).abs() < 1e-4);
            assert!((particle.rotation.to_degrees() - 90.0 * share).abs() < 1e-3);
            assert!((particle.colour.y - share).abs() < 1e-4);
        }
    }
}
