//! Checks the meshes that particles are born on.

use super::check::{ANY, Check};
use crate::effect::limits::{MAX_MAGNITUDE, MAX_SHAPE_TRIANGLES};
use crate::effect::{Effect, MeshShape, Shape};

pub(super) fn meshes(check: &mut Check, effect: &Effect) {
    let mut room = MAX_SHAPE_TRIANGLES;
    for (index, emitter) in effect.emitters.iter().enumerate() {
        let Shape::Mesh(shape) = &emitter.shape else { continue };
        let mut check = check.at(index);
        let mut check = check.at("shape");
        let check = &mut check.at("mesh");
        let Some(left) = room.checked_sub(triangles(check, shape, room)) else {
            return check.at("file").fail(
                format!("brings the effect's shapes to more than {MAX_SHAPE_TRIANGLES} triangles"),
                "use simpler meshes",
            );
        };
        room = left;
    }
}

/// How many the shape takes. It is not cut by its mask if it is past `room` already.
fn triangles(check: &mut Check, shape: &MeshShape, room: usize) -> usize {
    let Some(mesh) = &shape.file.mesh else {
        check.at("file").fail("has no triangles", "make it with `NamedMesh::new`");
        return 0;
    };
    let mut sound = check.at("scale").numbers(shape.scale.as_ref(), ANY);
    if sound
        && mesh
            .bounds()
            .iter()
            .any(|corner| (corner * shape.scale).abs().max_element() > MAX_MAGNITUDE)
    {
        check
            .at("scale")
            .fail(format!("takes the mesh beyond ±{MAX_MAGNITUDE:e}"), "make it smaller");
    }
    for (key, image) in [("mask", &shape.mask), ("texture", &shape.texture)] {
        let Some(image) = image else { continue };
        let check = &mut check.at(key);
        sound &= check.named_image(image);
        if !mesh.is_all_mapped() {
            check.fail("needs UVs, and the mesh lacks some or all", "export the mesh with UVs");
            sound = false;
        }
    }
    if !sound || mesh.triangles().len() > room {
        return mesh.triangles().len();
    }
    let count = shape.scatter().triangles.len();
    if count == 0 && (MeshShape { mask: None, ..shape.clone() }).scatter().triangles.is_empty() {
        check.at("file").fail("has no area to be born on", "check the mesh, and its `scale`");
    } else if count == 0 {
        check
            .at("mask")
            .fail("is black or clear all over the mesh", "paint white where particles start");
    }
    count.max(mesh.triangles().len())
}
