//! The real window, under Xvfb and the validation layers. `motes render` says what it should show.

#![cfg(target_os = "linux")]

mod demos;
mod desktop;
#[path = "../cli/harness.rs"]
mod harness;

use image::RgbImage;
use image::imageops::flip_horizontal;

use desktop::Desktop;
use harness::{Folder, difference, lit_bounds};

/// Pauses at the start, and steps to 0.05 s.
const GO_TO_MOMENT: &str = "key period r period period period";

/// Lopsided and in middle tones, so that a wrong flip or encoding shows.
fn spray(space: &str) -> Folder {
    let effect = format!(
        "version = 1\nsize = 0.5\ncolour_space = '{space}'\n[[emitter]]\nrate = 210\n\
         lifetime = 0.1\ndirection = [1, 1, 0]\nangle = 30\nspeed = 20\ncolour = '#c08040c0'"
    );
    Folder::with(&[("spray.toml", &effect)])
}

fn render_moment(folder: &Folder, options: &str) -> RgbImage {
    folder.render(&format!("spray.toml --time 0.05 --raster quads {options}"))
}

/// A device may round the other way when it encodes.
fn like(expected: &RgbImage) -> impl Fn(&RgbImage) -> bool {
    move |shown| difference(shown, expected) <= 1
}

/// Opens the spray at a known moment and size, and returns its picture.
fn open_paused(folder: &Folder) -> (Desktop, RgbImage) {
    let expected = render_moment(folder, "--size 400x300");
    assert!(lit_bounds(&expected).is_some());
    // Pictures are compared exactly, and `auto` changes rasteriser with the machine's load.
    let mut desktop = Desktop::open(folder.command("view spray.toml --raster quads"));
    desktop.xdotool("windowsize --sync WINDOW 400 300");
    desktop.xdotool(&format!("{GO_TO_MOMENT} f"));
    desktop.wait_for_title("spray, paused at 0.05 s");
    let shown = desktop.wait_for_picture("the rendered picture", like(&expected));
    (desktop, shown)
}

#[test]
fn it_resizes_pauses_mirrors_and_scales() {
    let folder = spray("linear");
    let (mut desktop, paused) = open_paused(&folder);
    let flipped = flip_horizontal(&paused);
    assert!(difference(&paused, &flipped) > 100);

    desktop.xdotool("key m");
    desktop.wait_for_picture("the flipped picture", like(&flipped));
    desktop.xdotool("key minus");
    desktop.wait_for_title("spray, paused at 0.05 s, scale 0.80, mirrored");
    let scaled = render_moment(&folder, "--size 400x300 --view-scale -0.8,0.8,0.8");
    desktop.wait_for_picture("the scaled picture", like(&scaled));
    desktop.xdotool("key 0");
    desktop.wait_for_picture("the paused picture again", |shown| *shown == paused);

    desktop.xdotool("key space");
    desktop.wait_for_title("spray");
    desktop.wait_for_picture("motion", |shown| difference(shown, &paused) > 100);
    for size in ["1 1", "900 200", "33 700"] {
        desktop.xdotool(&format!("windowsize --sync WINDOW {size}"));
    }
    desktop.xdotool("windowunmap --sync WINDOW windowsize WINDOW 300 500 windowmap --sync WINDOW");
    desktop.xdotool(&format!("windowfocus --sync WINDOW {GO_TO_MOMENT} f"));
    let tall = render_moment(&folder, "--size 300x500");
    desktop.wait_for_picture("the resized picture", like(&tall));
    desktop.quit();
}

#[test]
fn the_mouse_moves_the_camera_on_a_gamma_effect() {
    let (mut desktop, framed) = open_paused(&spray("gamma"));
    let [left, top, right, bottom] = lit_bounds(&framed).unwrap();
    let drag =
        |button, by| format!("mousedown {button} mousemove_relative -- {by} mouseup {button}");
    let mut try_out = |input: &str, has_moved: &dyn Fn([u32; 4]) -> bool| {
        desktop.xdotool(&format!("mousemove --window WINDOW 50 150 {input}"));
        desktop.wait_for_picture(input, |shown| lit_bounds(shown).is_some_and(has_moved));
        desktop.xdotool("key f");
        desktop.wait_for_picture("the framed picture again", |shown| *shown == framed);
    };
    try_out(&drag(3, "-40 0"), &|now| now[0].abs_diff(left - 40) < 5 && now[1] == top);
    // Half a turn, which takes the spray to the left of the middle.
    try_out(&drag(1, "300 0"), &|now| now[0] < 400 - right + 15 && now[2] < 400 - left + 15);
    // winit takes both the press and the release of a wheel button for a notch: 1.15⁴ is 1.75.
    try_out("click --repeat 2 5", &|now| (now[3] - now[1]).abs_diff((bottom - top) * 4 / 7) < 5);
    desktop.quit();
}

#[test]
fn a_one_shot_effect_plays_again() {
    let flash =
        "version = 1\n[[emitter]]\nbursts = [{ count = 1 }]\nduration = 0.01\nlifetime = 0.04";
    let folder = Folder::with(&[("flash.toml", flash)]);
    let mut desktop = Desktop::open(folder.command("view flash.toml"));
    desktop.xdotool(GO_TO_MOMENT);
    desktop.wait_for_title("flash, paused at 0.05 s");
    desktop.wait_for_picture("its end", |shown| lit_bounds(shown).is_none());
    desktop.xdotool("key period");
    desktop.wait_for_title("flash, paused at 0.02 s");
    desktop.wait_for_picture("its return", |shown| lit_bounds(shown).is_some());
    desktop.quit();
}

#[test]
fn the_gallery_needs_no_files() {
    let folder = Folder::with(&[]);
    let mut desktop = Desktop::open(folder.command(""));
    desktop.wait_for_title("fountain (1 of 7)");
    desktop.wait_for_picture("the fountain", |shown| lit_bounds(shown).is_some());
    desktop.xdotool("windowsize --sync WINDOW 400 300 key Right");
    desktop.wait_for_title("fire (2 of 7)");
    desktop.wait_for_picture("the fire", |shown| shown.pixels().any(|p| p[0] > 200 && p[2] < 100));
    desktop.quit();
}

#[test]
fn the_title_says_when_the_cpu_simulates() {
    let folder = Folder::with(&[]);
    let mut desktop = Desktop::open(folder.command("--sim cpu"));
    desktop.wait_for_title("fountain (1 of 7), on the CPU");
    desktop.wait_for_picture("the fountain", |shown| lit_bounds(shown).is_some());
    desktop.quit();
}
