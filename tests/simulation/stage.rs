//! Plays one instance at a time under the validation layer.

use std::rc::Rc;

use motes::glam::{DAffine3, DVec3};
use motes::standalone::{Gpu, GpuOptions, Headless};
use motes::{Effect, EffectDesc, Instance, InstanceId, Particle, Placement, Simulator};

pub(crate) struct Stage {
    pub(crate) host: Headless,
    /// For the effects that start from now on.
    pub(crate) simulator: Simulator,
    instance: Option<InstanceId>,
}

/// Runs `test` once with each simulator.
pub(crate) fn on_stage(test: impl Fn(&mut Stage)) {
    with_gpu(|gpu| {
        for simulator in [Simulator::Gpu, Simulator::Cpu] {
            println!("{simulator:?}");
            test(&mut Stage::new(gpu, simulator));
        }
    });
}

/// Runs `test`, and fails on any validation message.
pub(crate) fn with_gpu(test: impl FnOnce(&Rc<Gpu>)) {
    let gpu = Gpu::new(GpuOptions { validate: true, display: None }).unwrap();
    test(&gpu);
    gpu.close().unwrap();
}

/// An effect from TOML with no version line. A semicolon stands for a line end.
pub(crate) fn effect(text: &str) -> Effect {
    let text = format!("version = 1\n{}", text.replace(';', "\n"));
    Effect::from_toml(&text).unwrap_or_else(|error| panic!("{error}"))
}

/// An effect of one emitter with these keys.
pub(crate) fn emitter(keys: &str) -> Effect {
    effect(&format!("[[emitter]];{keys}"))
}

impl Stage {
    pub(crate) fn new(gpu: &Rc<Gpu>, simulator: Simulator) -> Self {
        Self { host: Headless::new(gpu).unwrap(), simulator, instance: None }
    }

    pub(crate) fn start(&mut self, effect: &Effect) -> &mut Self {
        self.start_at(effect, DAffine3::IDENTITY, 0)
    }

    /// Replaces whatever was playing.
    pub(crate) fn start_at(
        &mut self,
        effect: &Effect,
        transform: DAffine3,
        seed: u32,
    ) -> &mut Self {
        let motes = self.host.motes();
        if let Some(instance) = self.instance {
            let effect = motes.instance(instance).unwrap().effect();
            motes.remove_effect(effect).unwrap();
        }
        let effect = motes.add_effect(EffectDesc::on(effect, self.simulator)).unwrap();
        self.instance = Some(motes.spawn(effect, transform.into(), seed).unwrap());
        self
    }

    pub(crate) fn instance(&mut self) -> &mut Instance {
        self.host.motes().instance(self.instance.unwrap()).unwrap()
    }

    pub(crate) fn seek(&mut self, time: f64) -> &mut Self {
        self.instance().seek(time).unwrap();
        self
    }

    /// One frame.
    pub(crate) fn step(&mut self, seconds: f64) -> &mut Self {
        self.host.motes().advance(seconds).unwrap();
        self.host.simulate().unwrap();
        self
    }

    pub(crate) fn play(&mut self, seconds: f64, fps: f64) -> &mut Self {
        for _ in 0..(seconds * fps).round() as u32 {
            self.step(1.0 / fps);
        }
        self
    }

    /// Plays while moving the instance along `path`, a function of its time.
    pub(crate) fn fly(
        &mut self,
        seconds: f64,
        fps: f64,
        path: impl Fn(f64) -> DAffine3,
    ) -> &mut Self {
        let start = self.instance().time();
        for frame in 1..=(seconds * fps).round() as u32 {
            self.instance().place(Placement::from(path(start + f64::from(frame) / fps))).unwrap();
            self.step(1.0 / fps);
        }
        self
    }

    /// By emitter, and then by id.
    pub(crate) fn particles(&mut self) -> Vec<Particle> {
        let mut census = self.host.census(usize::MAX).unwrap();
        assert_eq!(census.alive, census.particles.len() as u64);
        census.particles.sort_by_key(|particle| (particle.emitter, particle.id));
        census.particles
    }

    /// The particles of `effect` at `time`, of which there must be some.
    pub(crate) fn sample(&mut self, effect: &Effect, time: f64) -> Vec<Particle> {
        let particles = self.start(effect).seek(time).particles();
        assert!(!particles.is_empty());
        particles
    }
}

/// A path at a steady velocity.
pub(crate) fn line(velocity: DVec3) -> impl Fn(f64) -> DAffine3 {
    move |time| DAffine3::from_translation(velocity * time)
}

pub(crate) fn transformed(particles: &[Particle], transform: DAffine3) -> Vec<Particle> {
    let mut particles = particles.to_vec();
    for particle in &mut particles {
        particle.position = transform.transform_point3(particle.position);
        particle.velocity = transform.transform_vector3(particle.velocity.as_dvec3()).as_vec3();
    }
    particles
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub(crate) fn assert_at(found: DVec3, expected: DVec3, tolerance: f64) {
    assert!(
        found.distance(expected) <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

/// The same particles, at the same ages, and within `tolerance` of the same places and velocities.
#[track_caller]
pub(crate) fn assert_same(found: &[Particle], expected: &[Particle], tolerance: f64) {
    let names = |all: &[Particle]| all.iter().map(|p| (p.emitter, p.id)).collect::<Vec<_>>();
    assert!(!expected.is_empty());
    assert_eq!(names(found), names(expected));
    for (found, expected) in found.iter().zip(expected) {
        assert_at(found.position, expected.position, tolerance);
        assert_at(found.velocity.as_dvec3(), expected.velocity.as_dvec3(), tolerance);
        assert_near(found.age, expected.age.into(), 2e-6 + 1e-6 * f64::from(expected.age));
        assert!(
            found.colour.abs_diff_eq(expected.colour, 1e-4)
                && found.size.abs_diff_eq(expected.size, 1e-4)
        );
    }
}

/// Kolmogorov and Smirnov's test, at one chance in ten thousand, that values are even over 0 to 1.
#[track_caller]
pub(crate) fn assert_even(values: impl IntoIterator<Item = f64>) {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let count = values.len() as f64;
    assert!(count >= 500.0 && values[0] > -1e-4 && values[values.len() - 1] < 1.0 + 1e-4);
    let gaps =
        values.iter().enumerate().map(|(rank, value)| (value - (rank as f64 + 0.5) / count).abs());
    assert_near(gaps.fold(0.0, f64::max), 0.0, 2.23 / count.sqrt());
}
