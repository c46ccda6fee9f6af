//! The UV under the pointer, marked by the shader, with sparks flying from it. `src/demos/uv_pick.rs`
//! has the scene.
//!
//!     cargo run --example uv_pick                      # on a plane, in a window
//!     cargo run --example uv_pick -- MESH              # on an OBJ, glTF or GLB file
//!     cargo run --example uv_pick -- [MESH] OUT.png    # a picture of a scripted drag

use motes::Motes;
use motes::demos::{Player, UvPick};
use motes::glam::{UVec2, dvec3};
use motes::mesh::Mesh;
use motes::standalone::window::{Action, Display, Result};
use motes::standalone::{Gpu, GpuOptions, Headless};

fn demo(mesh: Option<&Mesh>) -> UvPick {
    mesh.cloned().map_or_else(UvPick::on_plane, UvPick::on_mesh)
}

fn play(demo: UvPick, motes: &mut Motes, size: UVec2) -> Result<Player> {
    Ok(Player::new(Box::new(demo), motes.add_effect(&UvPick::effect())?, size))
}

fn write_picture(mesh: Option<&Mesh>, path: &str) -> Result<()> {
    let (mut host, demo) = (Headless::new(&Gpu::new(GpuOptions::default())?)?, demo(mesh));
    // On the plane the drag ends at a UV of (0.26, 0.45), where the mask shows.
    let end = demo.closest(dvec3(-0.48, 1.2, 0.1))?;
    let mut player = play(demo, host.motes(), UVec2::new(1120, 700))?;
    player.answer(Action::SwitchMode)?;
    player.drag(host.motes(), 1.5, &|share| end + dvec3(0.9, 0.0, 0.3) * (1.0 - share).powi(2))?;
    player.picture(&mut host)?.save(path)?;
    println!("Wrote {path}: {}", player.state(false));
    Ok(())
}

fn main() -> Result<()> {
    let (pictures, meshes): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|path| path.to_lowercase().ends_with(".png"));
    let mesh = meshes.first().map(Mesh::open).transpose().map_err(|error| error.to_string())?;
    if let Some(path) = pictures.first() {
        return write_picture(mesh.as_ref(), path);
    }
    let Ok(display) = Display::connect() else {
        return write_picture(mesh.as_ref(), "uv_pick.png");
    };
    println!("{}", Player::HELP);
    display.show(&mut |host, size| Ok(Box::new(play(demo(mesh.as_ref()), host.motes(), size)?)))
}
