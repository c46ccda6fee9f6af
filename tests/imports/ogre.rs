//! Small scripts against the statistics of OGRE 1.12.10 at 60 steps a second. The burst and
//! `scale_range`, which that version lacks, are measured with 14.5.2.

use motes::Particle;
use motes::formats::{self, LoadOptions};

use crate::{on_device, sample};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/imports/probes.particle");
const INSTANCES: u32 = 256;
/// OGRE moves in steps where we do not, and both sides are samples.
const SHARE: f64 = 0.04;

/// A row of `probes.csv`.
struct Measure<'a> {
    probe: &'a str,
    time: f64,
    quantity: &'a str,
    mean: f64,
    deviation: f64,
}

impl<'a> Measure<'a> {
    fn parse(row: &'a str) -> Self {
        let cells: Vec<_> = row.split(',').collect();
        let [time, mean, deviation] = [1, 3, 4].map(|index| cells[index].parse().unwrap());
        Self { probe: cells[0], time, quantity: cells[2], mean, deviation }
    }

    fn value(&self, particle: &Particle) -> f64 {
        let Particle { position, velocity, colour, size, rotation, .. } = *particle;
        f64::from(match self.quantity {
            "x" => position.x as f32,
            "y" => position.y as f32,
            "z" => position.z as f32,
            "vx" => velocity.x,
            "vy" => velocity.y,
            "vz" => velocity.z,
            "r" => colour.x,
            "g" => colour.y,
            "b" => colour.z,
            "a" => colour.w,
            "width" => size.x,
            "height" => size.y,
            "rotation" => rotation,
            other => panic!("there is no quantity `{other}`"),
        })
    }

    fn disagreement(&self, particles: &[Particle]) -> Option<String> {
        let count = particles.len() as f64;
        let (mean, deviation, floor) = if self.quantity == "count" {
            (count / f64::from(INSTANCES), 0.0, 1.0)
        } else {
            let values = particles.iter().map(|particle| self.value(particle));
            let mean = values.clone().sum::<f64>() / count;
            let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
            (mean, variance.sqrt(), 0.02)
        };
        let tolerance = SHARE * (self.mean.abs() + self.deviation) + floor;
        let agrees = (mean - self.mean).abs() <= tolerance
            && (deviation - self.deviation).abs() <= tolerance;
        let Self { probe, time, quantity, .. } = self;
        (!agrees).then(|| format!("{probe},{time},{quantity} is {mean:.4} ± {deviation:.4}"))
    }
}

#[test]
fn probes_agree_with_ogre() {
    let loaded = formats::load(SCRIPT, &LoadOptions::default());
    let measures: Vec<_> = include_str!("probes.csv").lines().skip(1).map(Measure::parse).collect();
    assert!(loaded.effects.iter().all(|it| measures.iter().any(|row| row.probe == it.name)));
    let mut disagreements = Vec::new();
    on_device(|host| {
        for moment in measures.chunk_by(|a, b| (a.probe, a.time) == (b.probe, b.time)) {
            let effect = loaded.effect(Some(moment[0].probe)).unwrap();
            let mut particles = sample(host, effect, moment[0].time, INSTANCES);
            // OGRE's statistics leave out the particles that are emitters.
            particles.retain(|particle| {
                effect.carried(&effect.emitters[particle.emitter as usize]).next().is_none()
            });
            disagreements.extend(moment.iter().filter_map(|row| row.disagreement(&particles)));
        }
    });
    assert!(disagreements.is_empty(), "{disagreements:#?}");
}
