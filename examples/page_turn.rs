//! A book whose pages curl to follow the pointer. `src/demos/page_turn` has the scene.
//!
//!     cargo run --example page_turn               # in a window
//!     cargo run --example page_turn -- OUT.png    # a picture of a scripted drag

use motes::Motes;
use motes::demos::{PageTurn, Player};
use motes::glam::{UVec2, dvec2, dvec3};
use motes::standalone::window::{Action, Display, Result};
use motes::standalone::{Gpu, GpuOptions, Headless};

fn open(motes: &mut Motes, size: UVec2) -> Result<Player> {
    let embers = motes.add_effect(&PageTurn::effect())?;
    Ok(Player::new(Box::new(PageTurn::default()), embers, size))
}

fn write_picture(path: &str) -> Result<()> {
    let mut host = Headless::new(&Gpu::new(GpuOptions::default())?)?;
    let mut player = open(host.motes(), UVec2::new(1120, 700))?;
    // As the other buttons and the wheel would.
    player.answer(Action::Orbit(dvec2(62.0, -56.0)))?;
    player.answer(Action::Pan(dvec2(-15.0, -18.0)))?;
    player.answer(Action::Zoom(1.07))?;
    // From the foot of the right-hand page, up and over towards the spine.
    let (corner, lifted) = (dvec3(0.95, 0.05, 0.64), dvec3(-0.2, 0.3, 0.3));
    player.drag(host.motes(), 2.5, &|share| corner.lerp(lifted, 1.0 - (1.0 - share).powi(2)))?;
    player.picture(&mut host)?.save(path)?;
    println!("Wrote {path}: {}", player.state(false));
    Ok(())
}

fn main() -> Result<()> {
    if let Some(path) = std::env::args().nth(1) {
        return write_picture(&path);
    }
    let Ok(display) = Display::connect() else { return write_picture("page_turn.png") };
    println!("{}", Player::HELP);
    display.show(&mut |host, size| Ok(Box::new(open(host.motes(), size)?)))
}
