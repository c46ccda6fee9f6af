//! The two simulators, the choice between them, and how both fill one list of sprites.

use std::sync::Arc;

use ash::vk;
use rayon::prelude::*;
use slotmap::SecondaryMap;

use super::simulation::Simulation;
use super::sprites::Sprites;
use crate::cpu::{self, Output, Packing, Record, Stretches};
use crate::effect::Effect;
use crate::error::{Error, Obstacle, Result};
use crate::gpu::{Access, Commands, Context, Frames, Requirements};
use crate::program::{Catalogue, Program};
use crate::world::{EffectId, Simulator, World};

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

/// An effect that is ready for its simulator.
pub(super) struct Chosen {
    pub(super) program: Program,
    simulator: Simulator,
    obstacle: Option<Obstacle>,
}

impl Chosen {
    fn on_gpu(program: Program) -> Self {
        Self { program, simulator: Simulator::Gpu, obstacle: None }
    }

    fn on_cpu(program: Program, obstacle: Option<Obstacle>) -> Self {
        Self { program: program.for_cpu(), simulator: Simulator::Cpu, obstacle }
    }
}

pub(super) struct Simulators {
    pub(super) gpu: std::result::Result<Simulation, Obstacle>,
    pub(super) cpu: cpu::Simulation,
    pub(super) obstacles: SecondaryMap<EffectId, Obstacle>,
}

impl Simulators {
    pub(super) fn new(context: &Arc<Context>) -> Result<Self> {
        let offered = context.limits.max_per_stage_descriptor_storage_buffers;
        let needed = Requirements::STORAGE_BUFFERS_TO_SIMULATE;
        let gpu = if offered < needed {
            Err(Obstacle::StorageBuffers { needed, offered })
        } else {
            Ok(Simulation::new(context)?)
        };
        Ok(Self { gpu, cpu: cpu::Simulation::new(), obstacles: SecondaryMap::new() })
    }

    /// Bakes `plain`, or for the GPU `shader` if there is one, and builds what simulating it needs.
    pub(super) fn choose(
        &mut self,
        plain: &Effect,
        shader: Option<&Effect>,
        choice: SimulatorChoice,
    ) -> Result<Chosen> {
        if choice == SimulatorChoice::Cpu {
            return Ok(Chosen::on_cpu(Program::bake(plain)?, None));
        }
        let program = Program::bake(shader.unwrap_or(plain))?;
        match self.obstacle_to(&program)? {
            None => Ok(Chosen::on_gpu(program)),
            Some(obstacle) if choice == SimulatorChoice::Gpu => {
                Err(Error::CannotSimulate(obstacle))
            }
            obstacle if shader.is_some() => Ok(Chosen::on_cpu(Program::bake(plain)?, obstacle)),
            obstacle => Ok(Chosen::on_cpu(program, obstacle)),
        }
    }

    /// As [`Self::choose`] with [`SimulatorChoice::Auto`], on many threads.
    pub(super) fn choose_all(&mut self, effects: &[Effect]) -> Result<Vec<Chosen>> {
        let programs = effects.par_iter().map(Program::bake).collect::<Vec<_>>();
        // Apart from the above, so that the error is always the first effect's that has one.
        let programs = programs.into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
        if let Ok(gpu) = &mut self.gpu {
            gpu.build_ahead(&programs);
        }
        let choose = |program| match self.obstacle_to(&program)? {
            None => Ok(Chosen::on_gpu(program)),
            obstacle => Ok(Chosen::on_cpu(program, obstacle)),
        };
        programs.into_iter().map(choose).collect()
    }

    /// With none, the GPU's pipelines for it have been built.
    fn obstacle_to(&mut self, program: &Program) -> Result<Option<Obstacle>> {
        match self.gpu.as_mut().map(|gpu| gpu.build(program)) {
            Ok(Ok(())) => Ok(None),
            Err(&mut obstacle) | Ok(Err(Error::CannotSimulate(obstacle))) => Ok(Some(obstacle)),
            Ok(Err(error)) => Err(error),
        }
    }

    pub(super) fn add(&mut self, chosen: Chosen, world: &mut World) -> EffectId {
        let id = world.add_effect(Arc::new(chosen.program), chosen.simulator);
        self.obstacles.extend(chosen.obstacle.map(|obstacle| (id, obstacle)));
        id
    }

    pub(super) fn upload_catalogue(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        catalogue: &Catalogue,
    ) -> Result<()> {
        self.gpu.as_mut().map_or(Ok(()), |gpu| gpu.upload_catalogue(commands, frames, catalogue))
    }

    /// Carries out the world's plan. The CPU's part is done when this returns.
    pub(super) fn record(
        &mut self,
        commands: Commands,
        frames: &mut Frames,
        world: &World,
        output: &Sprites,
    ) -> Result<()> {
        self.cpu.make_room(world)?;
        let packing = &Packing::of(world.plan());
        if packing.bytes() > 0 {
            let staged = frames.stage(packing.bytes())?;
            self.cpu.advance(world.plan(), Some(Output { packing, bytes: staged.bytes }));
            let details_offset = staged.offset + packing.sprites.bytes() as u64;
            commands.copy_regions(
                staged.buffer,
                &output.sprites,
                &regions(&packing.sprites, staged.offset),
            );
            commands.copy_regions(
                staged.buffer,
                &output.details,
                &regions(&packing.details, details_offset),
            );
        }
        if let Ok(gpu) = &mut self.gpu {
            return gpu.record(commands, frames, world, output);
        }
        // Read after write: every pass of the frame reads what was copied.
        commands.barrier(Access::COPY, Access::COMPUTE | Access::DRAW);
        Ok(())
    }
}

/// The copies that unpack records which were staged at `offset`.
fn regions(stretches: &Stretches, offset: u64) -> Vec<vk::BufferCopy> {
    let bytes = |records: u32| u64::from(records) * size_of::<Record>() as u64;
    let regions = stretches.0.iter().map(|stretch| vk::BufferCopy {
        src_offset: offset + bytes(stretch.packed),
        dst_offset: bytes(stretch.first),
        size: bytes(stretch.count),
    });
    regions.collect()
}
