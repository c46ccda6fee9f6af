//! Plays a game on a device, whether it is written in Rust or, against `host.h`, in C.

use std::ffi::{CStr, c_char, c_int};
use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use libloading::Library;
use motes::ash::vk;
use motes::glam::{DVec3, UVec2};
use motes::standalone::{Backdrop, Canvas, CanvasDesc, Gpu, Orbit};
use motes::{Camera, Pass, TargetId};

use crate::tools;

/// # Safety
///
/// Only [`Host::frame`] calls these, in this order, as Motes requires of its own calls.
pub(crate) trait Game {
    unsafe fn record(&mut self, commands: vk::CommandBuffer, frame: u64);
    unsafe fn draw(&mut self, commands: vk::CommandBuffer);
    unsafe fn finish(&mut self, frame: u64);
}

pub(crate) struct Host {
    pub(crate) gpu: Rc<Gpu>,
    pub(crate) canvas: Canvas,
    pub(crate) camera: Camera,
}

impl Host {
    pub(crate) fn new(gpu: &Rc<Gpu>, canvas: CanvasDesc, distance: f64) -> Self {
        let orbit = Orbit::looking(DVec3::Z * distance, DVec3::ZERO).unwrap();
        let camera = orbit.camera(UVec2::ONE);
        Self { gpu: gpu.clone(), canvas: Canvas::new(gpu, canvas).unwrap(), camera }
    }

    /// Returns the time that the game took, which leaves out the device's.
    pub(crate) fn frame(&self, game: &mut dyn Game, frame: u64, backdrop: Backdrop) -> Duration {
        let mut taken = Duration::ZERO;
        let mut time = |work: &mut dyn FnMut()| {
            let start = Instant::now();
            work();
            taken += start.elapsed();
        };
        // SAFETY: the buffer is recording, only the draw is in the pass, and `run` waits.
        unsafe {
            let record = |commands| {
                self.canvas.clear(commands, backdrop);
                time(&mut || game.record(commands, frame));
                self.canvas.pass(commands, || time(&mut || game.draw(commands)));
                Ok(())
            };
            self.gpu.run(record).unwrap();
            time(&mut || game.finish(frame));
        }
        taken
    }
}

/// `Host` in `host.h`.
#[repr(C)]
struct Lent {
    get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr,
    instance: vk::Instance,
    physical_device: vk::PhysicalDevice,
    device: vk::Device,
    render_pass: vk::RenderPass,
    depth: vk::ImageView,
    depth_layout: vk::ImageLayout,
    format: vk::Format,
    viewport: vk::Viewport,
    view: [f64; 16],
    projection: [f32; 16],
}

/// A C file, compiled and linked to the shared library.
pub(crate) struct InC {
    record: unsafe extern "C" fn(vk::CommandBuffer, u64),
    draw: unsafe extern "C" fn(vk::CommandBuffer),
    finish: unsafe extern "C" fn(u64),
    end: unsafe extern "C" fn() -> c_int,
}

impl InC {
    pub(crate) fn start(source: &Path, host: &Host, effect: &CStr, instances: u32) -> Self {
        tools::run(tools::compiler(source).args(["-O2", "-shared", "-lvulkan"]));
        let (device, target) = (host.gpu.desc(), host.canvas.target());
        let Pass::RenderPass { render_pass, .. } = target.pass else { unreachable!() };
        let view = host.canvas.view(TargetId::default(), &host.camera);
        let lent = Lent {
            get_instance_proc_addr: device.get_instance_proc_addr,
            instance: device.instance,
            physical_device: device.physical_device,
            device: device.device,
            render_pass,
            depth: view.depth.map(|depth| depth.view).unwrap_or_default(),
            depth_layout: view.depth.map(|depth| depth.layout).unwrap_or_default(),
            format: target.colour_formats[0],
            viewport: view.viewport,
            view: host.camera.view.to_cols_array(),
            projection: host.camera.projection.to_cols_array(),
        };
        // SAFETY: the types are those of `host.h`, and the library is never unloaded.
        unsafe {
            let library = Box::leak(Box::new(Library::new(tools::output(source)).unwrap()));
            type Start = unsafe extern "C" fn(&Lent, *const c_char, u32);
            library.get::<Start>(b"game_start").unwrap()(&lent, effect.as_ptr(), instances);
            Self {
                record: *library.get(b"game_record").unwrap(),
                draw: *library.get(b"game_draw").unwrap(),
                finish: *library.get(b"game_finish").unwrap(),
                end: *library.get(b"game_end").unwrap(),
            }
        }
    }

    pub(crate) fn end(self) {
        // SAFETY: each frame was waited for.
        assert_eq!(unsafe { (self.end)() }, 0, "checks have failed in C");
    }
}

impl Game for InC {
    unsafe fn record(&mut self, commands: vk::CommandBuffer, frame: u64) {
        // SAFETY: the caller's promise.
        unsafe { (self.record)(commands, frame) }
    }

    unsafe fn draw(&mut self, commands: vk::CommandBuffer) {
        // SAFETY: the caller's promise.
        unsafe { (self.draw)(commands) }
    }

    unsafe fn finish(&mut self, frame: u64) {
        // SAFETY: the caller's promise.
        unsafe { (self.finish)(frame) }
    }
}
