use std::f64::consts::{PI, TAU};

use motes::glam::{DVec3, Vec3Swizzles};

use crate::stage::{Stage, assert_at, assert_even, assert_near, effect, emitter, on_stage};

pub(crate) const BURST: &str = "bursts = [{ count = 4000 }]";

fn positions(stage: &mut Stage, keys: &str) -> Vec<DVec3> {
    stage
        .sample(&emitter(&format!("{BURST};{keys}")), 0.0)
        .iter()
        .map(|particle| particle.position)
        .collect()
}

/// The angle about Y, as a share of a turn.
fn bearing(point: &DVec3) -> f64 {
    point.z.atan2(point.x) / TAU + 0.5
}

#[test]
fn a_box_is_filled_evenly_about_the_emitters_position() {
    on_stage(|stage| {
        let points = positions(stage, "position = [10, 20, 30]; shape.box.size = [1, 2, 4]");
        let shares: Vec<_> = points
            .iter()
            .map(|&point| (point - DVec3::new(10.0, 20.0, 30.0)) / DVec3::new(1.0, 2.0, 4.0) + 0.5)
            .collect();
        for axis in 0..3 {
            assert_even(shares.iter().map(|share| share[axis]));
            assert_even(shares.iter().map(|share| (share[axis] + share[(axis + 1) % 3]).fract()));
        }
    });
}

#[test]
fn cylinders_and_rings_are_filled_evenly() {
    on_stage(|stage| {
        for (shape, hole) in [("cylinder = {", 0.0), ("ring = { inner_size = [2, 1],", 0.25)] {
            let points = positions(stage, &format!("shape.{shape} size = [4, 2], height = 6 }}"));
            let unit: Vec<_> =
                points.iter().map(|&point| point / DVec3::new(2.0, 3.0, 1.0)).collect();
            assert_even(
                unit.iter().map(|point| (point.xz().length_squared() - hole) / (1.0 - hole)),
            );
            assert_even(unit.iter().map(|point| point.y / 2.0 + 0.5));
            assert_even(unit.iter().map(bearing));
        }
    });
}

#[test]
fn solid_and_hollow_ellipsoids_are_filled_evenly() {
    on_stage(|stage| {
        for (shape, hole) in
            [("ellipsoid = {", 0.0), ("hollow_ellipsoid = { inner_size = [1, 2, 3],", 0.125)]
        {
            let points = positions(stage, &format!("shape.{shape} size = [2, 4, 6] }}"));
            let unit: Vec<_> =
                points.iter().map(|&point| point / DVec3::new(1.0, 2.0, 3.0)).collect();
            assert_even(unit.iter().map(|point| (point.length().powi(3) - hole) / (1.0 - hole)));
            assert_even(unit.iter().map(|point| point.normalize().y / 2.0 + 0.5));
            assert_even(unit.iter().map(bearing));
        }
    });
}

#[test]
fn a_per_axis_shell_crowds_its_poles() {
    on_stage(|stage| {
        let points = positions(
            stage,
            "shape.hollow_ellipsoid = { size = 2, inner_size = 2, spread = 'per_axis' }",
        );
        points.iter().for_each(|point| assert_near(point.length(), 1.0, 1e-5));
        assert_even(points.iter().map(|point| point.y.clamp(-1.0, 1.0).acos() / PI));
    });
}

#[test]
fn a_shape_turns_with_the_direction_or_takes_the_axes_given() {
    on_stage(|stage| {
        for point in
            positions(stage, "direction = [1, 1, 1]; shape.ring = { size = 2, inner_size = 2 }")
        {
            assert_near(point.dot(DVec3::ONE), 0.0, 1e-5);
            assert_near(point.length(), 1.0, 1e-5);
        }
        let points = positions(
            stage,
            "shape.box.size = [2, 0, 0]; shape_axes = [[0, 0, 3], [0, 1, 0], [1, 0, 0]]",
        );
        assert!(points.iter().all(|point| point.xy().length() == 0.0));
        assert_even(points.iter().map(|point| point.z / 6.0 + 0.5));
    });
}

#[test]
fn a_cone_is_even_over_its_cap_about_any_axis() {
    on_stage(|stage| {
        for (axis, angle) in [
            (DVec3::Y, 30.0_f64),
            (DVec3::Z, 5.0),
            (DVec3::NEG_Z, 120.0),
            (DVec3::new(1.0, -2.0, -0.5), 180.0),
        ] {
            let particles = stage.sample(
                &emitter(&format!("{BURST}; direction = {axis}; angle = {angle}; speed = [2, 5]")),
                0.0,
            );
            let velocities: Vec<_> =
                particles.iter().map(|particle| particle.velocity.as_dvec3()).collect();
            let (axis, cap) = (axis.normalize(), 1.0 - angle.to_radians().cos());
            let (x, z) = axis.any_orthonormal_pair();
            assert_even(velocities.iter().map(|velocity| (velocity.length() - 2.0) / 3.0));
            assert_even(
                velocities.iter().map(|velocity| (1.0 - velocity.normalize().dot(axis)) / cap),
            );
            assert_even(
                velocities
                    .iter()
                    .map(|velocity| bearing(&DVec3::new(velocity.dot(x), 0.0, velocity.dot(z)))),
            );
        }
    });
}

#[test]
fn particles_can_radiate_from_a_point() {
    on_stage(|stage| {
        for particle in stage.sample(
            &emitter(&format!(
                "{BURST}; shape.box.size = 2; radiate_from = [0, -3, 0]; speed = -2"
            )),
            0.0,
        ) {
            assert_at(
                particle.velocity.as_dvec3(),
                (particle.position + DVec3::Y * 3.0).normalize() * -2.0,
                1e-5,
            );
        }
    });
}

#[test]
fn a_planar_effect_has_flat_shapes_and_a_fan_for_a_cone() {
    let planar = |keys| effect(&format!("planar = true; [[emitter]]; {BURST}; angle = 45; {keys}"));
    on_stage(|stage| {
        for shape in ["shape.ellipsoid.size = 2", "shape.cylinder.size = 2"] {
            let born = stage.sample(&planar(shape), 0.0);
            assert_even(born.iter().map(|particle| particle.position.length_squared()));
            assert_even(born.iter().map(|particle| {
                f64::from(particle.velocity.to_array()[0].asin()) / (PI / 2.0) + 0.5
            }));
        }
        let later = stage.sample(
            &planar("shape.box.size = 2; direction = [1, 1, 1]; affectors.force = [1, 2, 3]"),
            1.0,
        );
        assert!(
            later.iter().all(|particle| particle.position.z == 0.0 && particle.velocity.z == 0.0)
        );
    });
}
