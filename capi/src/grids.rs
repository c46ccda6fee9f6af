//! Grids of vectors and of distances, for fields and colliders.

use std::ffi::{c_char, c_void};
use std::path::Path;

use motes::formats::load_grid;
use motes::glam::{UVec3, Vec3};
use motes::grid::{DistanceGrid, Grid, GridError, MAX_CELLS, Sample, VectorGrid};

use crate::arguments::{Array, Desc, Out, Unchecked, required};
use crate::files::MotesLoadDesc;
use crate::mesh::MotesMesh;
use crate::result::{MotesResult, Result, destroy, guard};

/// Vectors for a field, or distances for a collider. It belongs to no context. The bodies that use
/// it share its samples, and keep them after it is freed.
pub(crate) enum MotesGrid {
    Vectors(VectorGrid),
    Distances(DistanceGrid),
}

/// A box of equal cells, with a sample at the centre of each.
#[repr(C)]
pub(crate) struct MotesGridDesc {
    struct_size: usize,
    /// Cells along X, Y and Z.
    counts: [u32; 3],
    /// The box's least corner.
    least: [f32; 3],
    greatest: [f32; 3],
    /// Three floats for each vector or one for each distance, along X, then Y, then Z.
    samples: Array<c_void>,
    /// In bytes. 0 is packed.
    sample_stride: usize,
}

impl MotesGridDesc {
    fn to_rust<T: Sample>(&self) -> Result<Grid<T>> {
        let counts = UVec3::from(self.counts);
        let cells = self.counts.into_iter().fold(1, u32::saturating_mul);
        if cells > MAX_CELLS {
            return Err(GridError::BadCounts(counts).into());
        }
        // SAFETY: the header asks for this many.
        let samples =
            unsafe { self.samples.spaced(cells as usize, self.sample_stride, "samples") }?;
        Ok(Grid::new(counts, [self.least, self.greatest].map(Vec3::from), &samples)?)
    }
}

/// Copies a grid of vectors.
#[unsafe(no_mangle)]
extern "C" fn motes_create_vector_grid(
    desc: Desc<MotesGridDesc>,
    grid: Out<*mut MotesGrid>,
) -> MotesResult {
    guard(|| grid.put_boxed("grid", || desc.get("desc")?.to_rust().map(MotesGrid::Vectors)))
}

/// Copies a grid of distances to a solid's surface, which are negative inside it.
#[unsafe(no_mangle)]
extern "C" fn motes_create_distance_grid(
    desc: Desc<MotesGridDesc>,
    grid: Out<*mut MotesGrid>,
) -> MotesResult {
    guard(|| grid.put_boxed("grid", || desc.get("desc")?.to_rust().map(MotesGrid::Distances)))
}

/// Bakes the distances to a mesh on the calling thread, with `resolution` cells along its longest
/// side, from 4 to 128. If it is `hollow`, only its triangles are solid, and not what they enclose.
#[unsafe(no_mangle)]
extern "C" fn motes_bake_distance_grid(
    mesh: Option<&MotesMesh>,
    resolution: u32,
    hollow: Unchecked<bool>,
    grid: Out<*mut MotesGrid>,
) -> MotesResult {
    let bake =
        if hollow.is_set() { DistanceGrid::from_hollow_mesh } else { DistanceGrid::from_mesh };
    guard(|| {
        grid.put_boxed("grid", || {
            Ok(MotesGrid::Distances(bake(required(mesh, "mesh")?.surface.mesh(), resolution)?))
        })
    })
}

/// Reads the vectors of a `.fga` file, or the distances of a `.grid` file. `desc` may be null.
#[unsafe(no_mangle)]
extern "C" fn motes_load_grid(
    path: Array<c_char>,
    desc: Desc<MotesLoadDesc>,
    grid: Out<*mut MotesGrid>,
) -> MotesResult {
    guard(|| {
        grid.put_boxed("grid", || {
            let (path, desc) = (Path::new(path.text("path")?), desc.optional("desc")?);
            let options = MotesLoadDesc::options(desc)?;
            let loaded = if path.extension().is_some_and(|its| its.eq_ignore_ascii_case("grid")) {
                load_grid(path, &options).map(MotesGrid::Distances)
            } else {
                load_grid(path, &options).map(MotesGrid::Vectors)
            };
            if let (Some(desc), Err(error)) = (desc, &loaded) {
                error.diagnostics.iter().for_each(|diagnostic| desc.report(diagnostic));
            }
            Ok(loaded?)
        })
    })
}

/// Frees a grid; null is ignored.
#[unsafe(no_mangle)]
extern "C" fn motes_free_grid(grid: Option<Box<MotesGrid>>) {
    destroy(grid);
}
