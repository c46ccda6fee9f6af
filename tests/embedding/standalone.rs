//! The crate's own hosts, which safe code must not be able to misuse.

use std::rc::Rc;

use motes::glam::UVec2;
use motes::standalone::{
    Backdrop, CanvasDesc, CanvasFormat, Gpu, GpuOptions, Headless, Picture, Result,
};

use crate::scene::{assert_same, camera, card, effect, play};

fn open() -> (Rc<Gpu>, Headless) {
    let gpu = Gpu::new(GpuOptions { validate: true, ..Default::default() }).unwrap();
    let mut host = Headless::new(&gpu).unwrap();
    play(host.motes(), &card(), 0.0);
    (gpu, host)
}

fn render(host: &mut Headless, side: u32) -> Result<Picture> {
    let desc = CanvasDesc { size: UVec2::splat(side), format: CanvasFormat::Float16, depth: None };
    host.render(desc, &camera(), Backdrop::default())
}

#[test]
fn a_host_records_nothing_with_another_s_library() {
    let [(gpu, mut host), (other_gpu, mut other)] = [open(), open()];
    let before = render(&mut host, 64).unwrap();
    std::mem::swap(host.motes(), other.motes());
    for error in [render(&mut host, 64).unwrap_err(), other.simulate().unwrap_err()] {
        assert!(error.to_string().contains("swap them back"), "{error}");
    }
    std::mem::swap(host.motes(), other.motes());
    assert_same(&render(&mut host, 64).unwrap(), &before, "swapped back");
    drop((host, other));
    gpu.close().unwrap();
    other_gpu.close().unwrap();
}

#[test]
fn a_library_that_outlives_its_host_keeps_its_device_and_pass() {
    let [(gpu, mut host), (other_gpu, mut other)] = [open(), open()];
    render(&mut host, 64).unwrap();
    std::mem::swap(host.motes(), other.motes());
    drop(host);
    let built = other.motes().stats().pipelines;
    other.motes().add_effect(&effect("[[emitter]]\nlook.blend = 'multiply'")).unwrap();
    assert!(other.motes().stats().pipelines > built);
    drop(other);
    for gpu in [gpu, other_gpu] {
        gpu.check().unwrap();
        assert!(gpu.close().is_err(), "the device must be kept");
    }
}

#[test]
fn a_picture_of_another_size_builds_no_pipeline() {
    let (gpu, mut host) = open();
    render(&mut host, 64).unwrap();
    let built = host.motes().stats().pipelines;
    assert_eq!(render(&mut host, 32).unwrap().size, UVec2::splat(32));
    assert_eq!(host.motes().stats().pipelines, built);
    drop(host);
    gpu.close().unwrap();
}
