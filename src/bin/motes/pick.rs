//! `motes pick`: the point of a mesh that a pixel shows.

use std::io::{self, Write};
use std::path::PathBuf;

use motes::ash::vk;
use motes::glam::{DVec2, DVec3, UVec2, Vec2, Vec3};
use motes::pick::{Ray, Screen, Surface};

use crate::source::Source;
use crate::{Result, render, tell, values};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A `.obj`, `.gltf` or `.glb` file
    mesh: PathBuf,
    /// Where the camera is. Y is up, axes are right-handed, and it sees 45 degrees from top to bottom
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    eye: DVec3,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", value_parser = values::vector, allow_hyphen_values = true)]
    target: DVec3,
    /// The picture's width and height
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: UVec2,
    /// From the picture's top left corner; the middle of the first pixel is 0.5,0.5
    #[arg(long, value_name = "X,Y", value_parser = values::point, allow_hyphen_values = true)]
    pixel: DVec2,
}

#[derive(serde::Serialize)]
struct Answer {
    uv: Option<Vec2>,
    position: DVec3,
    normal: Vec3,
    triangle: u32,
    nearest_vertex: u32,
}

pub(crate) fn run(args: &Args, source: &Source) -> Result<()> {
    let camera = render::looking(args.eye, args.target)?.camera(args.size);
    let [width, height] = args.size.as_vec2().into();
    let screen = Screen::new(&camera, vk::Viewport { width, height, ..Default::default() })?;
    // From the eye, since nothing is drawn here that a near plane would cut.
    let ray = Ray::new(args.eye, screen.ray(args.pixel)?.direction())?;

    let surface = Surface::new(source.open_mesh(&args.mesh)?);
    let answer = surface.pick(&ray).map(|hit| Answer {
        uv: hit.uv,
        position: hit.position,
        normal: hit.normal,
        triangle: hit.triangle,
        nearest_vertex: surface.mesh().file_vertex(hit.nearest_vertex),
    });
    if answer.as_ref().is_some_and(|answer| answer.uv.is_none()) {
        tell("note: the mesh has no UVs there");
    }
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&answer)?)?)
}
