//! `motes view`: effects and demos in a window.

mod playlist;
mod stage;
mod viewer;

use std::path::{Path, PathBuf};

use motes::PlayableFile;
use motes::demos::{Player, UvPick};
use motes::standalone::window::Display;

use crate::device::Device;
use crate::source::Source;
use crate::{Result, gallery, tell};
pub(crate) use playlist::MakeDemo;
use playlist::{Entry, Playlist};
use viewer::Viewer;

const NO_DISPLAY: &str = "cannot open a window, as no display answers; to draw a picture instead, \
    run `motes render FILE --time 2 -o OUT.png`";
const HELP: &str = "  drag          orbit               Space         pause
  right drag    pan                 .             step one frame
  Shift + drag  move the emitter    R             restart
  wheel         zoom                M             mirror
  F             frame the effect    + -           scale
  Left Right    change effect       0             undo scale, mirror and moves
  Esc, Q        quit";

#[derive(clap::Args, Default)]
pub(crate) struct Args {
    /// A `.toml` effect, an OGRE `.particle` script or a cocos2d `.plist`; or a `.obj`, `.gltf` or
    /// `.glb` mesh to pick UVs on
    file: Option<PathBuf>,
}

pub(crate) fn run(args: &Args, source: &Source, device: &Device) -> Result<()> {
    let playlist = playlist(args.file.as_deref(), source, device)?;
    let mut display =
        Display::connect().map_err(|error| format!("{NO_DISPLAY}\n  cause: {error}"))?;
    device.with_gpu(Some(display.handle()?), |gpu| {
        tell(format_args!("Drawing with {}.", gpu.name()));
        if playlist.entries.iter().any(|entry| entry.demo.is_none()) {
            tell(HELP);
        }
        if playlist.entries.iter().any(|entry| entry.demo.is_some()) {
            tell(format_args!("In a demo:\n{}", Player::HELP));
        }
        display.show_on(gpu, &mut |host, size| {
            host.set_options(device.draw_options());
            Ok(Box::new(Viewer::new(gpu, host.motes(), playlist.clone(), size)?))
        })
    })
}

fn playlist(path: Option<&Path>, source: &Source, device: &Device) -> Result<Playlist> {
    let choice = device.choice();
    let file = match path {
        Some(path) if is_mesh(path) => {
            let mesh = source.open_mesh(path)?;
            let demo: MakeDemo = Box::new(move || Box::new(UvPick::on_mesh(mesh.clone())));
            let entry = Entry { playable: UvPick::effect().into(), demo: Some(demo) };
            return Ok(Playlist { entries: [entry].into(), index: 0, choice });
        }
        Some(path) => source.load_for_play(path, choice),
        None => PlayableFile { plain: gallery::load()?, shader: None },
    };
    let first = file.plain.effect(source.effect.as_deref())?;
    let index = file.plain.effects.element_offset(first).unwrap_or_default();
    let entries = file.plain.effects.iter().map(|plain| {
        let demo = gallery::demo(&plain.name).filter(|_| path.is_none());
        Ok(Entry { playable: file.pair(plain)?, demo })
    });
    let entries = entries.collect::<Result<_>>()?;
    file.shader.iter().chain([&file.plain]).flat_map(|loaded| &loaded.diagnostics).for_each(tell);
    Ok(Playlist { entries, index, choice })
}

fn is_mesh(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["obj", "gltf", "glb"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}
