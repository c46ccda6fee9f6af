//! Makes effects ready to play, on any thread.

use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

use super::mipmaps::Mipmapped;
use super::workshop::Workshop;
use crate::effect::Effect;
use crate::error::{Error, Obstacle, Result};
use crate::playable::Playable;
use crate::program::Program;
use crate::world::Simulator;

/// Which simulator an effect is to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SimulatorChoice {
    /// The GPU when the device can run the effect, and otherwise the CPU.
    #[default]
    Auto,
    /// The GPU, or else [`Error::CannotSimulate`].
    Gpu,
    /// The CPU.
    Cpu,
}

impl From<Simulator> for SimulatorChoice {
    fn from(simulator: Simulator) -> Self {
        match simulator {
            Simulator::Gpu => Self::Gpu,
            Simulator::Cpu => Self::Cpu,
        }
    }
}

/// An effect, and how to load it. A plain `&Effect` or `&Playable` converts to one.
#[derive(Clone, Copy, Debug)]
pub struct EffectDesc<'a> {
    /// What the CPU simulates, and the GPU too if there is no `shader`.
    pub plain: &'a Effect,
    /// A richer variant, which takes its place on the GPU.
    pub shader: Option<&'a Effect>,
    /// What simulates it.
    pub simulator: SimulatorChoice,
    /// Motes draws none of it, because the host does, with
    /// [`Motes::request_particles`](crate::Motes::request_particles).
    pub hidden: bool,
    /// Builds now the pipelines that its first census otherwise would.
    pub census: bool,
}

impl<'a> EffectDesc<'a> {
    /// With a say in what simulates it.
    pub fn on(effect: impl Into<Self>, simulator: impl Into<SimulatorChoice>) -> Self {
        Self { simulator: simulator.into(), ..effect.into() }
    }
}

impl<'a> From<&'a Effect> for EffectDesc<'a> {
    fn from(plain: &'a Effect) -> Self {
        Self { plain, shader: None, simulator: SimulatorChoice::Auto, hidden: false, census: false }
    }
}

impl<'a> From<&'a Playable> for EffectDesc<'a> {
    fn from(playable: &'a Playable) -> Self {
        Self { shader: playable.shader.as_ref(), ..Self::from(&playable.plain) }
    }
}

/// Does the slow part of loading, while the thread that has the [`Motes`](crate::Motes) goes on.
///
/// It is `Send` and `Sync`, calls no allocator, and owns nothing on the device. Once its `Motes` has
/// been dropped, it returns [`Error::Stale`].
#[derive(Clone, Debug)]
pub struct Loader(pub(super) Weak<Workshop>);

/// An effect whose pipelines and mipmaps are built, for [`Motes::admit`](crate::Motes::admit).
/// Targets that are added meanwhile build theirs for it too.
#[derive(Debug)]
pub struct BuiltEffect {
    pub(super) program: Arc<Program>,
    pub(super) simulator: Simulator,
    pub(super) obstacle: Option<Obstacle>,
    pub(super) textures: Vec<Arc<Mipmapped>>,
    pub(super) workshop: Weak<Workshop>,
}

/// An effect that is being built on a thread of its own. Dropping it gives up the result.
#[derive(Debug)]
pub struct Building(JoinHandle<Result<BuiltEffect>>);

impl Loader {
    /// Bakes an effect, makes its mipmaps, and builds every pipeline that it will need.
    pub fn build<'a>(&self, effect: impl Into<EffectDesc<'a>>) -> Result<BuiltEffect> {
        Ok(self.build_all([effect])?.remove(0))
    }

    /// As [`build`](Self::build) for each, or else the first error. It keeps more threads busy, and
    /// builds each target's pipelines once for them all.
    pub fn build_all<'a>(
        &self,
        effects: impl IntoIterator<Item = impl Into<EffectDesc<'a>>>,
    ) -> Result<Vec<BuiltEffect>> {
        let effects = Vec::from_iter(effects.into_iter().map(Into::into));
        self.0.upgrade().ok_or(Workshop::GONE)?.build(&effects)
    }

    /// As [`build`](Self::build) on a new thread, for a host that has none to spare.
    pub fn start<'a>(&self, effect: impl Into<EffectDesc<'a>>) -> Result<Building> {
        let EffectDesc { plain, shader, simulator, hidden, census } = effect.into();
        let (loader, copy) =
            (self.clone(), Playable { plain: plain.clone(), shader: shader.cloned() });
        let build =
            move || loader.build(EffectDesc { simulator, hidden, census, ..(&copy).into() });
        let thread = std::thread::Builder::new().name("motes loader".into()).spawn(build);
        thread.map(Building).map_err(Error::Thread)
    }
}

impl Building {
    /// Whether [`finish`](Self::finish) would return at once.
    pub fn is_ready(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for the result.
    pub fn finish(self) -> Result<BuiltEffect> {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
