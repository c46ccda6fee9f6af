//! From a pointer to a ray, under every convention.

use motes::ash::vk::Viewport;
use motes::glam::{DAffine3, DMat4, DVec2, DVec3, Mat4, Vec3Swizzles};
use motes::pick::{Screen, Surface};
use motes::{Camera, ViewAxes};

use crate::shapes::{Convention, EYE, FAR, NEAR, conventions, torus};
use crate::{assert_at, assert_refused};

const WHOLE: Viewport =
    Viewport { x: 0.0, y: 0.0, width: 800.0, height: 600.0, min_depth: 0.0, max_depth: 1.0 };

/// The lower right part of a split screen.
fn viewport(convention: &Convention) -> Viewport {
    let part = Viewport { x: 800.0, y: 600.0, ..WHOLE };
    if convention.flipped { Viewport { y: 1200.0, height: -600.0, ..part } } else { part }
}

/// The pixel and the depth, by Vulkan's formulas.
fn drawn_at(camera: &Camera, viewport: Viewport, position: DVec3) -> DVec3 {
    let clip = (camera.projection.as_dmat4() * camera.view).project_point3(position);
    let along = |start: f32, extent: f32, clip: f64| {
        f64::from(start) + f64::from(extent) * (clip + 1.0) / 2.0
    };
    DVec3::new(
        along(viewport.x, viewport.width, clip.x),
        along(viewport.y, viewport.height, clip.y),
        clip.z,
    )
}

#[test]
fn the_picked_point_projects_back_to_the_pointer() {
    let surface = Surface::new(torus([20, 10]));
    for convention in conventions() {
        let (camera, viewport) = (&convention.camera, viewport(&convention));
        for scale in [DVec2::ONE, DVec2::splat(2.0), DVec2::new(1.25, 0.75)] {
            let screen = Screen::new(camera, viewport).unwrap().scaled(scale).unwrap();
            let mut hits = 0;
            for step in 0..100 {
                let pixel =
                    DVec2::new(803.3 + 79.1 * f64::from(step % 10), 601.7 + 5.9 * f64::from(step));
                let Some(hit) = surface.pick(&screen.ray(pixel / scale).unwrap()) else { continue };
                assert!(
                    drawn_at(camera, viewport, hit.position).xy().distance(pixel) < 1e-6,
                    "{}",
                    convention.name
                );
                assert!(screen.project(hit.position).unwrap().distance(pixel / scale) < 1e-6);
                assert!(hit.front && (hit.weights.element_sum() - 1.0).abs() < 1e-6);
                hits += 1;
            }
            assert!(hits > 15, "{}: {hits}", convention.name);
            let inside = |x, y| screen.contains(DVec2::new(x, y) / scale);
            assert!(inside(801.0, 601.0) && inside(1599.0, 1199.0));
            assert!(!inside(799.0, 700.0) && !inside(900.0, 599.0) && !inside(900.0, 1201.0));
        }
    }
}

#[test]
fn a_ray_runs_from_the_near_plane_to_the_far_one() {
    for convention in conventions() {
        let (name, camera, viewport) = (convention.name, &convention.camera, viewport(&convention));
        let screen = Screen::new(camera, viewport).unwrap();
        let ray = screen.ray(DVec2::new(1200.0, 700.0)).unwrap();
        assert!(ray.at(4.0).y > 0.0, "{name}: the top of the picture is up");
        let near = f64::from(u8::from(convention.reversed));
        assert_at(drawn_at(camera, viewport, ray.origin()), DVec3::new(1200.0, 700.0, near), 1e-6);
        let depth = |point: DVec3| (EYE - point).dot(EYE.normalize());
        assert!((depth(ray.origin()) - f64::from(NEAR)).abs() < 1e-5, "{name}");
        if name.contains("infinite") {
            assert!(ray.length() > 1e12, "{name}");
        } else {
            assert!((depth(ray.at(ray.length())) - f64::from(FAR)).abs() < 1e-3, "{name}");
        }
        assert_eq!(screen.project(EYE * 2.0).is_some(), name.contains("orthographic"));
    }
}

#[test]
fn a_pick_is_the_same_ten_thousand_kilometres_away() {
    let (surface, camera) = (Surface::new(torus([20, 10])), conventions()[0].camera);
    let [here, there] = [DVec3::ZERO, DVec3::splat(1e7)].map(|offset| {
        let camera = Camera { view: camera.view * DMat4::from_translation(-offset), ..camera };
        let ray = Screen::new(&camera, WHOLE).unwrap().ray(DVec2::new(540.0, 310.0)).unwrap();
        surface.at(DAffine3::from_translation(offset)).unwrap().pick(&ray)
    });
    crate::assert_uv(there, here.unwrap().uv.unwrap().into());
}

#[test]
fn a_screen_that_cannot_be_is_refused() {
    let camera = conventions()[0].camera;
    let screen = Screen::new(&camera, WHOLE).unwrap();
    assert_refused(Screen::new(&camera, Viewport::default()), "not empty");
    assert_refused(Screen::new(&Camera { projection: Mat4::ZERO, ..camera }, WHOLE), "invertible");
    assert_refused(
        Screen::new(&Camera { axes: ViewAxes::LeftHanded, ..camera }, WHOLE),
        "the other way",
    );
    assert_refused(screen.scaled(DVec2::X), "above 0");
    assert_refused(screen.ray(DVec2::NAN), "must be finite");
}
