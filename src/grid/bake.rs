//! Turns a mesh into distances.

use glam::{DAffine3, DVec3, UVec3};

use super::{DistanceGrid, GridError, Lattice, RESOLUTIONS};
use crate::mesh::{Mesh, area_normal};
use crate::pick::{Ray, Surface};

/// Cells on each side of the mesh, which leave room for thickening.
const PADDING: u32 = 2;
/// In cells. Filtering can raise the middle of a wall by half a cell, so one that is nowhere this
/// deep is grown by as much.
const DEPTH: f32 = 0.75;
/// A cell near the surface belongs to a thin part if none within this many is deep.
const NEIGHBOURHOOD: u32 = 3;

/// Of cubes, `resolution` of which span the mesh's longest side.
pub(crate) fn lattice_around(mesh: &Mesh, resolution: u32) -> Result<Lattice, GridError> {
    if !RESOLUTIONS.contains(&resolution) {
        return Err(GridError::BadResolution(resolution));
    }
    if mesh.triangles().iter().all(|&vertices| area_normal(mesh.corners(vertices)) == DVec3::ZERO) {
        return Err(GridError::NoArea);
    }
    let [least, greatest] = mesh.bounds().map(|corner| corner.as_dvec3());
    let (middle, size) = ((least + greatest) / 2.0, greatest - least);
    let shares = size / size.max_element();
    let counts = (shares * f64::from(resolution)).ceil().as_uvec3() + 2 * PADDING;
    let half = counts.as_dvec3() * (size.max_element() / f64::from(2 * resolution));
    Lattice::new(counts, [(middle - half).as_vec3(), (middle + half).as_vec3()])
}

impl DistanceGrid {
    /// Bakes what a mesh encloses, on the calling thread, with `resolution` cells along its longest
    /// side. It may have small holes, overlapping parts and faces that are the wrong way round.
    pub fn from_mesh(mesh: &Mesh, resolution: u32) -> Result<Self, GridError> {
        Self::bake(mesh, resolution, false)
    }

    /// As [`from_mesh`](Self::from_mesh), but only the triangles themselves are solid. This is for
    /// terrain, rooms and other sheets.
    pub fn from_hollow_mesh(mesh: &Mesh, resolution: u32) -> Result<Self, GridError> {
        Self::bake(mesh, resolution, true)
    }

    pub(crate) fn bake(mesh: &Mesh, resolution: u32, hollow: bool) -> Result<Self, GridError> {
        let lattice = lattice_around(mesh, resolution)?;
        let surface = Surface::new(mesh.clone());
        let object = surface.at(DAffine3::IDENTITY).expect("the identity is finite");
        let mut votes = vec![0; lattice.cell_count()];
        for axis in (0..3).filter(|_| !hollow) {
            for (cell, at) in lattice.cells().filter(|(cell, _)| cell[axis] == 0) {
                let row = votes[at..].iter_mut().step_by(lattice.stride(axis));
                row.zip(row_votes(&surface, &lattice, cell, axis)).for_each(|(sum, it)| *sum += it);
            }
        }
        let distances = lattice.cells().map(|(cell, at)| {
            let distance = object.closest(lattice.centre(cell))?.distance as f32;
            Some(if votes[at] > 0 { -distance } else { distance })
        });
        let mut distances: Vec<_> = distances.collect::<Option<_>>().ok_or(GridError::NoArea)?;
        thicken(&lattice, &mut distances);
        Ok(Self::of(lattice, &distances))
    }
}

/// Whether each cell of the row from `first` is inside (1) or outside (−1), by the faces that are
/// entered and left on the way to it from both ends. Where a hole makes those disagree, the row
/// abstains and the other axes decide.
fn row_votes(surface: &Surface, lattice: &Lattice, first: UVec3, axis: usize) -> Vec<i8> {
    let (along, side) = (DVec3::AXES[axis], lattice.cell_size()[axis]);
    let start = lattice.centre(first);
    let (mut windings, mut winding, mut gone) = (Vec::new(), 0, 0.0);
    let count = lattice.counts[axis] as usize;
    while let Some(hit) =
        Ray::new(start + along * gone, along).ok().and_then(|it| surface.pick(&it))
    {
        // A little further, or it would meet the same face again.
        gone += hit.distance + 1e-4 * side;
        windings.resize(((gone / side).ceil() as usize).min(count), winding);
        winding += if hit.front { 1 } else { -1 };
    }
    windings.resize(count, winding);
    let vote = |before: i32| i8::from(before != 0) + i8::from(before != winding) - 1;
    windings.into_iter().map(vote).collect()
}

/// Grows the parts that are too thin for the grid, which particles would otherwise pass through.
fn thicken(lattice: &Lattice, distances: &mut [f32]) {
    let cell = lattice.cell_size().max_element() as f32;
    let bulky = spread(lattice, distances.iter().map(|&it| it < -DEPTH * cell).collect());
    let thin = distances.iter().zip(bulky).map(|(it, bulky)| !bulky && it.abs() < DEPTH * cell);
    let thin = spread(lattice, thin.collect());
    for (distance, _) in distances.iter_mut().zip(thin).filter(|(_, thin)| *thin) {
        *distance -= DEPTH * cell;
    }
}

/// Marks the neighbourhood of each marked cell.
fn spread(lattice: &Lattice, marks: Vec<bool>) -> Vec<bool> {
    (0..3).fold(marks, |marks, axis| {
        let stride = lattice.stride(axis);
        let is_near = |(cell, at): (UVec3, usize)| {
            let before = cell[axis].min(NEIGHBOURHOOD) as usize;
            let after = (lattice.counts[axis] - 1 - cell[axis]).min(NEIGHBOURHOOD) as usize;
            (0..=before + after).any(|step| marks[at - before * stride + step * stride])
        };
        lattice.cells().map(is_near).collect()
    })
}
