//! `motes render`: one moment as a picture.

use std::path::PathBuf;

use clap::error::ErrorKind;
use image::{DynamicImage, ImageFormat};
use motes::glam::{DVec3, UVec2, Vec3};
use motes::standalone::{Backdrop, CanvasDesc, CanvasFormat, Headless, Orbit, Picture};
use motes::{Effect, Placement, Playable, Simulator, SimulatorChoice};

use crate::device::{self, Device};
use crate::framing::Extent;
use crate::source::Source;
use crate::{Result, tell, values};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A `.toml` effect, an OGRE `.particle` script or a cocos2d `.plist`
    file: PathBuf,
    /// The moment to draw, in seconds
    #[arg(long, value_name = "T", value_parser = values::time, allow_negative_numbers = true)]
    time: f64,
    /// The file to write
    #[arg(short, long, value_name = "OUT.png", value_parser = values::png_path)]
    output: PathBuf,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: UVec2,
    /// Where the camera is [default: where it sees the whole effect]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    eye: Option<DVec3>,
    /// What the camera looks at [default: halfway up the effect]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    target: Option<DVec3>,
    /// Scale the effect along the camera's right, up and depth; -1 mirrors
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    #[arg(default_value = "1,1,1")]
    view_scale: DVec3,
    /// The point that the view scale acts about [default: the origin]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    root: Option<DVec3>,
    /// Chooses the random values
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// What is behind the effect: '#rrggbb', or sRGB numbers R,G,B
    #[arg(long, value_name = "COLOUR", default_value = "#000000", value_parser = values::colour)]
    background: Vec3,
}

pub(crate) fn run(args: &Args, source: &Source, device: &Device) -> Result<()> {
    let playable = source.open_for_play(&args.file, device.choice())?;
    let picture = device.with_gpu(None, |gpu| {
        let mut host = Headless::new(gpu)?;
        host.set_options(device.draw_options());
        draw(&mut host, &playable, device.choice(), args)
    })?;
    if picture.pixels.len() > 1 && picture.pixels.iter().all(|&pixel| pixel == picture.pixels[0]) {
        tell(format_args!(
            "note: the picture is all one colour; `motes sample --time {}` shows whether any \
             particles are alive, and where",
            args.time
        ));
    }
    let opaque = DynamicImage::from(picture.to_image()).into_rgb8();
    let saved = opaque.save_with_format(&args.output, ImageFormat::Png);
    Ok(saved.map_err(|error| format!("cannot write {}: {error}", args.output.display()))?)
}

fn draw(
    host: &mut Headless,
    playable: &Playable,
    choice: SimulatorChoice,
    args: &Args,
) -> Result<Picture> {
    let loaded = device::add(host.motes(), playable, choice)?;
    let simulator = host.motes().simulator(loaded)?;
    let effect = playable.on(simulator);
    let camera = aim(host, effect, simulator, args)?.camera(args.size);
    let view_scale = args.view_scale.as_vec3();
    let placement = Placement { root: args.root, view_scale, ..Placement::default() };
    let motes = host.motes();
    let instance = motes.spawn(loaded, placement, args.seed)?;
    motes.instance(instance)?.seek(args.time)?;

    let space = effect.colour_space;
    let canvas =
        CanvasDesc { size: args.size, format: CanvasFormat::for_space(space), depth: None };
    let colour = args.background.map(|channel| space.decode(channel)).extend(1.0);
    Ok(host.render(canvas, &camera, Backdrop { colour, depth: None })?)
}

/// The camera that was asked for, with what is left out taken from the one that frames the effect.
fn aim(host: &mut Headless, effect: &Effect, simulator: Simulator, args: &Args) -> Result<Orbit> {
    let mut framed =
        || Extent::measure(host, effect, simulator, args.time).map(|extent| extent.fit(args.size));
    let (eye, target) = match (args.eye, args.target) {
        (None, None) => return framed(),
        (None, Some(target)) => return Ok(Orbit { target, ..framed()? }),
        (Some(eye), None) => (eye, framed()?.target),
        (Some(eye), Some(target)) => (eye, target),
    };
    Ok(Orbit { orthographic: effect.planar, ..looking(eye, target)? })
}

pub(crate) fn looking(eye: DVec3, target: DVec3) -> Result<Orbit> {
    let orbit = Orbit::looking(eye, target).ok_or_else(|| {
        let cause = "the camera is at the point that it looks at; move `--eye` or `--target`\n";
        clap::Error::raw(ErrorKind::ArgumentConflict, cause)
    });
    Ok(orbit?)
}
