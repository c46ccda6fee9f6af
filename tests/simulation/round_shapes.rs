//! The shapes that have a radius, and the line.

use std::f64::consts::{PI, TAU};

use motes::glam::{DVec2, DVec3, Vec3Swizzles};
use motes::{CpuMotes, Placement};

use crate::shapes::BURST;
use crate::stage::{Stage, assert_at, assert_even, assert_near, effect, emitter, on_stage};

/// Where each particle starts, and which way it goes.
fn starts(stage: &mut Stage, shape: &str) -> Vec<(DVec3, DVec3)> {
    let particles = stage.sample(&emitter(&format!("{BURST}; shape.{shape}")), 0.0);
    particles.iter().map(|particle| (particle.position, particle.velocity.as_dvec3())).collect()
}

/// From X towards −Z, as a share of `arc` degrees.
fn share_of_arc(point: DVec3, arc: f64) -> f64 {
    ((-point.z).atan2(point.x) + 1e-5).rem_euclid(TAU).to_degrees() / arc
}

#[test]
fn a_circle_fills_its_arc_and_emits_outwards_even_with_no_radius() {
    on_stage(|stage| {
        let band = starts(stage, "circle = { radius = 2, thickness = 0.5, arc = 90 }");
        assert_even(band.iter().map(|(point, _)| (point.length_squared() - 1.0) / 3.0));
        assert_even(band.iter().map(|&(point, _)| share_of_arc(point, 90.0)));
        for (point, way) in band {
            assert_eq!(point.y, 0.0);
            assert_at(way, point.normalize(), 1e-5);
        }
        let hub = starts(stage, "circle = { radius = 0, arc = 270 }");
        assert_even(hub.iter().map(|&(_, way)| share_of_arc(way, 270.0)));
        assert!(hub.iter().all(|(point, way)| point.length() < 2e-6 && way.y.abs() < 1e-6));
    });
}

#[test]
fn a_hemisphere_is_even_by_volume_or_over_its_dome() {
    on_stage(|stage| {
        let solid = starts(stage, "hemisphere.radius = 2");
        assert_even(solid.iter().map(|(point, _)| point.length().powi(3) / 8.0));
        let dome = starts(stage, "hemisphere = { radius = 2, thickness = 0 }");
        assert_even(dome.iter().map(|(point, _)| point.y / 2.0));
        assert_even(dome.iter().map(|&(point, _)| share_of_arc(point, 360.0)));
        dome.iter().for_each(|&(point, way)| assert_at(point, way * 2.0, 1e-5));
    });
}

#[test]
fn a_cone_fans_out_from_the_apex_behind_its_base() {
    on_stage(|stage| {
        for length in [0.0, 3.0] {
            let cone = format!("cone = {{ radius = 2, angle = 30, length = {length} }}");
            let (all, apex) = (starts(stage, &cone), DVec3::NEG_Y * 2.0 * 3f64.sqrt());
            all.iter().for_each(|&(point, way)| assert_at(way, (point - apex).normalize(), 1e-5));
            let bases = all.iter().map(|&(point, way)| point - way * (point.y / way.y));
            assert_even(bases.clone().map(|base| base.length_squared() / 4.0));
            assert_even(bases.map(|base| share_of_arc(base, 360.0)));
            if length > 0.0 {
                assert_even(all.iter().map(|(point, way)| point.y / way.y / length));
            } else {
                assert!(all.iter().all(|(point, _)| point.y == 0.0));
            }
        }
        for (_, way) in starts(stage, "cone = { radius = 0, angle = 60, thickness = 0 }") {
            assert_near(way.y, 0.5, 1e-5);
        }
    });
}

#[test]
fn a_torus_is_even_by_area_and_emits_away_from_its_core() {
    on_stage(|stage| {
        let skin = starts(stage, "torus = { radius = 2, tube_radius = 1.5, thickness = 0 }");
        let core = |point: DVec3| point.with_y(0.0).normalize() * 2.0;
        skin.iter().for_each(|&(point, way)| assert_at(point, core(point) + way * 1.5, 1e-4));
        assert_even(skin.iter().map(|&(point, _)| share_of_arc(point, 360.0)));
        // The area up to an angle a round the tube goes as 2 a + 1.5 sin a.
        let angles = skin.iter().map(|(point, _)| point.y.atan2(point.xz().length() - 2.0));
        assert_even(angles.map(|angle| (angle + 0.75 * angle.sin()) / TAU + 0.5));
        let solid = starts(stage, "torus = { radius = 2, tube_radius = 1 }");
        assert_even(solid.iter().map(|&(point, _)| point.distance_squared(core(point))));
    });
}

#[test]
fn a_line_lies_across_the_direction() {
    on_stage(|stage| {
        let line = starts(stage, "line.length = 4");
        assert_even(line.iter().map(|(point, _)| point.x / 4.0 + 0.5));
        assert!(line.iter().all(|(point, way)| point.yz() == DVec2::ZERO && way.y > 0.9999));
    });
}

#[test]
fn planar_ones_are_flat_figures_and_all_lie_within_their_bounds() {
    let flat = |shape: &str| {
        let keys =
            format!("planar = true; size = 0; [[emitter]]; {BURST}; lifetime = 1e-3; {shape}");
        let mut motes = CpuMotes::new();
        let effect = motes.add_effect(&effect(&keys)).unwrap();
        let id = motes.spawn(effect, Placement::default(), 0).unwrap();
        let radius = motes.instance(id).unwrap().bounds().radius;
        let particles = motes.census(usize::MAX).unwrap().particles;
        assert!(particles.iter().all(|p| p.position.z == 0.0 && p.position.length() <= radius));
        Vec::from_iter(particles.iter().map(|p| (p.position.xy(), p.velocity.as_dvec3().xy())))
    };
    let half = flat("shape = 'hemisphere'");
    assert_even(half.iter().map(|(point, _)| point.length_squared()));
    assert_even(half.iter().map(|(_, way)| way.to_angle() / PI));
    let fan = flat("shape.cone = { radius = 2, angle = 45 }");
    assert_even(fan.iter().map(|(point, _)| point.x / 4.0 + 0.5));
    fan.iter().for_each(|(point, way)| assert_near(way.x / way.y, point.x / 2.0, 1e-5));
    let band = flat("shape.torus = { radius = 2, tube_radius = 1, outwards = false }");
    assert_even(band.iter().map(|(point, _)| (point.length_squared() - 1.0) / 8.0));
    assert!(band.iter().all(|&(_, way)| way == DVec2::Y));
}
