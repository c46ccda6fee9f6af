//! A small engine on raw ash that gains particles: its own opaque scene, 4× MSAA, reversed depth, and
//! mist that fades into its floor. It draws without a window, and saves its last frame.
//!
//! `cargo run --example engine [OUT.png]`
//!
//! `engine/device.rs` and `engine/scene.rs` are the engine as it was before, and know nothing of
//! Motes. All that particles add is in this file, marked `Motes:`.

#[path = "engine/device.rs"]
mod device;
#[path = "engine/scene.rs"]
mod scene;
#[cfg(test)]
#[path = "engine/test.rs"]
mod test;

use ash::vk;
use motes::glam::Vec2;
use motes::{
    Camera, DepthSampling, DeviceDesc, Effect, Enabled, Motes, Pass, Placement, SceneDepth,
    TargetDesc, View, ViewAxes,
};

use device::{Device, FRAMES_IN_FLIGHT};
use scene::Scene;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const CAULDRON: &str = include_str!("engine/cauldron.toml");

fn main() -> Result<()> {
    let path = std::env::args().nth(1).unwrap_or("engine.png".into());
    let device = Device::new(false)?;
    let scene = Scene::new(&device)?;
    play(&device, &scene, &Effect::from_toml(CAULDRON)?, 180)?;
    scene.picture()?.save(&path)?;
    println!("saved {path}");
    Ok(())
}

/// Plays three seconds of `effect` in the scene, in so many frames.
fn play(device: &Device, scene: &Scene, effect: &Effect, frames: u64) -> Result<()> {
    // Motes: borrow the device, and say what it was created with.
    let desc = DeviceDesc {
        api_version: device::API_VERSION,
        enabled: Enabled { dynamic_rendering: true, ..Enabled::default() },
        ..DeviceDesc::new(&device.entry, &device.instance, device.physical, device)
    };
    // SAFETY: the description is true, and the device is idle before `motes` is dropped.
    let mut motes = unsafe { Motes::new(desc) }?;
    let played = run(&mut motes, device, scene, effect, frames);
    device.wait_until_idle()?;
    played
}

fn run(
    motes: &mut Motes,
    device: &Device,
    scene: &Scene,
    effect: &Effect,
    frames: u64,
) -> Result<()> {
    // Motes: describe the transparent pass.
    let pass = Pass::Dynamic { depth_format: scene::DEPTH, stencil_format: vk::Format::UNDEFINED };
    let desc = TargetDesc {
        samples: scene::SAMPLES,
        reversed_depth: true,
        scene_depth: DepthSampling::Multisampled,
        ..TargetDesc::new(pass, scene::COLOUR)
    };
    // SAFETY: this is the pass that `Scene::transparent_pass` begins.
    let target = unsafe { motes.add_target(desc) }?;
    let depth = SceneDepth { view: scene.depth.view, layout: scene::DEPTH_READ, scale: Vec2::ONE };

    // Motes: load an effect, and place one instance of it.
    let effect = motes.add_effect(effect)?;
    motes.spawn(effect, Placement::default(), 0)?;

    for frame in 0..frames {
        let commands = device.begin_frame(frame)?;
        // Motes: the engine has just waited for an old frame, whose memory can now be reused.
        if let Some(finished) = frame.checked_sub(FRAMES_IN_FLIGHT) {
            // SAFETY: `begin_frame` waited for that frame's fence.
            unsafe { motes.finish_frame(finished) };
        }

        // Motes: simulate, and then cull and sort for the camera, outside any pass.
        motes.advance(3.0 / frames as f64)?;
        let (view, projection) = scene::camera();
        let cameras = [Camera { view: view.as_dmat4(), projection, axes: ViewAxes::RightHanded }];
        let view = View { depth: Some(depth), ..View::new(target, &cameras, scene::VIEWPORT) };
        // SAFETY: the buffer is recording outside a pass and is submitted below, and the depth image
        // outlives every frame.
        let prepared = unsafe {
            motes.simulate(commands, frame).and_then(|()| motes.prepare(commands, &view))
        };

        scene.opaque_pass(commands);
        // Motes: draw among the engine's own transparent surfaces.
        // SAFETY: the pass is the target's, and the opaque pass has set the viewport and scissor.
        let draw = || unsafe { motes.draw(commands, &prepared?) };
        let drawn = scene.transparent_pass(commands, draw);

        // What has been recorded is submitted even after an error.
        device.submit_frame(frame)?;
        drawn?;
    }
    Ok(())
}
