//! Points of planes and meshes, and of their textures.

use bytemuck::CheckedBitPattern;
use motes::glam::{DVec3, Vec2};
use motes::pick::{Hit, Object, Orientation, Plane, PlaneAxes, nearest};

use crate::arguments::{Array, Filled, Unchecked, required};
use crate::mesh::MotesMesh;
use crate::placement::affine;
use crate::result::{Fault, MotesResult, Result, guard};
use crate::screen::MotesRay;

/// The two axes that a plane spans. Its front faces along the third.
#[repr(C)]
#[derive(Clone, Copy, CheckedBitPattern)]
#[expect(dead_code, reason = "C makes them")]
pub(crate) enum MotesPlaneAxes {
    Xz,
    Xy,
    Yz,
}

/// A rectangle through the origin of its own space. A point's UV is `(xz - origin) / size`, or the
/// same for its other axes, and is then swapped and flipped.
#[repr(C)]
pub(crate) struct MotesPlane {
    axes: Unchecked<MotesPlaneAxes>,
    /// Its least corner along them.
    origin: [f32; 2],
    /// Its extent along them, above 0.
    size: [f32; 2],
    /// U runs along the second axis, and V along the first.
    swap: Unchecked<bool>,
    /// U runs against its axis.
    flip_u: Unchecked<bool>,
    /// V runs against its axis.
    flip_v: Unchecked<bool>,
    /// Continues it beyond its edges, where UVs leave 0 to 1. That suits a drag.
    endless: Unchecked<bool>,
}

impl MotesPlane {
    pub(crate) fn to_rust(&self) -> Result<Plane> {
        Ok(Plane {
            axes: match self.axes.get("axes")? {
                MotesPlaneAxes::Xz => PlaneAxes::Xz,
                MotesPlaneAxes::Xy => PlaneAxes::Xy,
                MotesPlaneAxes::Yz => PlaneAxes::Yz,
            },
            origin: self.origin.into(),
            size: self.size.into(),
            orientation: Orientation {
                swap: self.swap.is_set(),
                flip_u: self.flip_u.is_set(),
                flip_v: self.flip_v.is_set(),
            },
            endless: self.endless.is_set(),
        })
    }
}

/// Unity's built-in plane: 10 by 10 in XZ, with its texture turned half round. Its V is 0 at the
/// bottom of a picture.
#[unsafe(no_mangle)]
extern "C" fn motes_unity_plane() -> MotesPlane {
    let Plane { origin, size, orientation, endless, .. } = Plane::UNITY;
    MotesPlane {
        axes: Unchecked::zero(),
        origin: origin.into(),
        size: size.into(),
        swap: orientation.swap.into(),
        flip_u: orientation.flip_u.into(),
        flip_v: orientation.flip_v.into(),
        endless: endless.into(),
    }
}

/// A mesh or a plane, and where it is.
#[repr(C)]
pub(crate) struct MotesObject<'a> {
    /// One of these two.
    mesh: Option<&'a MotesMesh>,
    plane: Option<&'a MotesPlane>,
    /// It may mirror, shear and scale unevenly, and the front stays the same side of the surface.
    transform: [f64; 16],
    /// Lets rays through the backs of its triangles, for an object that is drawn with them culled.
    front_only: Unchecked<bool>,
}

impl MotesObject<'_> {
    fn to_rust(&self) -> Result<Object<'_>> {
        let transform = affine(&self.transform)?;
        let object = match (self.mesh, self.plane) {
            (Some(mesh), None) => mesh.surface.at(transform)?,
            (None, Some(plane)) => plane.to_rust()?.at(transform)?,
            (None, None) => return Err(Fault::null("mesh")),
            _ => return Err(Fault::misuse("an object has a `mesh` or a `plane`, and not both")),
        };
        Ok(if self.front_only.is_set() { object.front_only() } else { object })
    }
}

/// A point of a surface. Positions, normals and distances are the world's. Its `struct_size` must be
/// set before it is filled in.
#[repr(C)]
#[derive(Default)]
pub(crate) struct MotesHit {
    struct_size: usize,
    /// The index of its object.
    object: usize,
    /// From the ray's origin, or from the point that was asked about.
    distance: f64,
    position: [f64; 3],
    /// A unit vector: the vertices' normals blended, or else the triangle's. It is the same from
    /// either side.
    normal: [f32; 3],
    /// The vertices' UVs blended, if `has_uv`. It is not wrapped, clamped or flipped.
    uv: [f32; 2],
    triangle: u32,
    /// The share of each of the triangle's vertices, for blending anything else. They sum to 1.
    weights: [f32; 3],
    /// Whichever of the triangle's vertices is nearest in the world.
    nearest_vertex: u32,
    /// False, with zeros for the rest, if there is no such point.
    found: bool,
    has_uv: bool,
    /// It was reached from the triangle's front.
    front: bool,
}

impl MotesHit {
    fn new(struct_size: usize, found: Option<(usize, Hit)>) -> Self {
        let Some((object, hit)) = found else { return Self { struct_size, ..Self::default() } };
        Self {
            struct_size,
            object,
            distance: hit.distance,
            position: hit.position.into(),
            normal: hit.normal.into(),
            uv: hit.uv.unwrap_or(Vec2::ZERO).into(),
            triangle: hit.triangle,
            weights: hit.weights.into(),
            nearest_vertex: hit.nearest_vertex,
            found: true,
            has_uv: hit.uv.is_some(),
            front: hit.front,
        }
    }
}

/// Finds the first point of any of `count` objects that a ray meets. A miss is no error.
#[unsafe(no_mangle)]
extern "C" fn motes_pick(
    ray: Option<&MotesRay>,
    objects: Array<MotesObject>,
    count: usize,
    hit: Filled<MotesHit>,
) -> MotesResult {
    guard(|| {
        hit.put("hit", |struct_size| {
            // SAFETY: the count is the one beside it.
            let objects = unsafe { objects.items(count, "objects") }?;
            let objects = objects.iter().map(MotesObject::to_rust).collect::<Result<Vec<_>>>()?;
            Ok(MotesHit::new(struct_size, nearest(&MotesRay::to_rust(ray)?, objects)))
        })
    })
}

/// Finds the point of an object that is closest to a position of the world, which is 3 numbers.
#[unsafe(no_mangle)]
extern "C" fn motes_closest(
    object: Option<&MotesObject>,
    position: Array<f64>,
    hit: Filled<MotesHit>,
) -> MotesResult {
    guard(|| {
        hit.put("hit", |struct_size| {
            // SAFETY: the header asks for three.
            let position = DVec3::from(unsafe { position.numbers::<3>("position") }?);
            let closest = required(object, "object")?.to_rust()?.closest(position);
            Ok(MotesHit::new(struct_size, closest.map(|hit| (0, hit))))
        })
    })
}
