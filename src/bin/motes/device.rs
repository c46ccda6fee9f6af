//! The options that say what simulates and draws.

use std::rc::Rc;

use clap::ValueEnum;
use motes::standalone::{DrawOptions, Gpu, GpuOptions};
use raw_window_handle::RawDisplayHandle;

use crate::Result;

#[derive(clap::Args)]
#[command(next_help_heading = "Device")]
pub(crate) struct Device {
    /// What simulates the particles
    #[arg(long, global = true, value_enum, default_value_t)]
    sim: Simulator,
    /// What draws them
    #[arg(long, global = true, value_enum, default_value_t)]
    raster: Rasteriser,
    /// Draw smoke and light at half the width and height, which fills fewer pixels
    #[arg(long, global = true)]
    half_resolution: bool,
    /// Turn the Vulkan validation layers on, and fail on any message
    #[arg(long, global = true)]
    validate: bool,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Simulator {
    #[default]
    Auto,
    Gpu,
    Cpu,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Rasteriser {
    #[default]
    Auto,
    Quads,
    Compute,
}

impl Device {
    pub(crate) fn draw_options(&self) -> DrawOptions {
        let raster = match self.raster {
            Rasteriser::Auto => motes::Raster::Auto,
            Rasteriser::Quads => motes::Raster::Quads,
            Rasteriser::Compute => motes::Raster::Compute,
        };
        DrawOptions { raster, half_resolution: self.half_resolution }
    }

    /// Lends `work` a device, and then closes it, which is when validation reports leaks.
    pub(crate) fn with_gpu<T>(
        &self,
        display: Option<RawDisplayHandle>,
        work: impl FnOnce(&Rc<Gpu>) -> Result<T>,
    ) -> Result<T> {
        if self.sim == Simulator::Cpu {
            return Err("this version has no CPU simulator; use `--sim gpu`".into());
        }
        let gpu = Gpu::new(GpuOptions { validate: self.validate, display })?;
        let done = work(&gpu)?;
        gpu.close()?;
        Ok(done)
    }
}
