//! Samples that fill a box: the vectors of a field, or the distances to a solid.

mod bake;

use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{DVec3, UVec3, Vec3};

pub(crate) use bake::lattice_around;

use crate::mesh::MAX_COORDINATE;

/// Cells along a side of a grid.
pub const MAX_SIDE: u32 = 256;
/// Cells of one grid.
pub const MAX_CELLS: u32 = 1 << 22;
/// Cells along the longest side of a mesh that is baked.
pub const RESOLUTIONS: RangeInclusive<u32> = 4..=128;

/// What a [`Grid`] can hold.
pub trait Sample: bytemuck::Pod + sealed::Sealed {}

impl Sample for f32 {}
impl Sample for Vec3 {}

mod sealed {
    #[allow(unreachable_pub, reason = "that is what seals it")]
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for glam::Vec3 {}
}

/// A box of equal cells, with a sample at the centre of each. Clones share their samples, on the
/// device too.
#[derive(Clone, PartialEq)]
pub struct Grid<T> {
    lattice: Lattice,
    numbers: Arc<[f32]>,
    peak: f32,
    sample: PhantomData<T>,
}

/// The accelerations or velocities of a field.
pub type VectorGrid = Grid<Vec3>;
/// Distances to the surface of a solid, which are negative inside it.
pub type DistanceGrid = Grid<f32>;

/// Why a grid could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// It has no cells, or is past [`MAX_SIDE`] or [`MAX_CELLS`].
    #[error(
        "the grid is {} × {} × {} cells; it may have 1 to {MAX_SIDE} a side, and {MAX_CELLS} in all",
        .0.x, .0.y, .0.z
    )]
    BadCounts(UVec3),
    /// Its box is empty, inside out or too large.
    #[error(
        "the grid's least corner must be below its greatest on every axis, within ±{MAX_COORDINATE:e}"
    )]
    BadBounds,
    /// There is not one sample for each cell.
    #[error("there are {samples} samples for {cells} cells")]
    WrongCount {
        /// How many there are.
        samples: usize,
        /// How many there should be.
        cells: usize,
    },
    /// The first such sample, counting from 0.
    #[error("sample {0} is not finite, or is beyond ±{MAX_COORDINATE:e}")]
    BadSample(usize),
    /// It is outside [`RESOLUTIONS`].
    #[error("the resolution is {0}; it may be {least} to {most}", least = RESOLUTIONS.start(), most = RESOLUTIONS.end())]
    BadResolution(u32),
    /// Each of the mesh's triangles is a line or a point.
    #[error("the mesh has no area")]
    NoArea,
}

/// Where a grid's cells are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    counts: UVec3,
    bounds: [Vec3; 2],
}

impl Lattice {
    pub(crate) fn new(counts: UVec3, bounds: [Vec3; 2]) -> Result<Self, GridError> {
        if counts.min_element() == 0
            || counts.max_element() > MAX_SIDE
            || counts.element_product() > MAX_CELLS
        {
            return Err(GridError::BadCounts(counts));
        }
        let [least, greatest] = bounds;
        let is_near = |corner: Vec3| corner.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        let has_room = (greatest - least).min_element() >= MAX_COORDINATE.recip();
        if is_near(least) && is_near(greatest) && has_room {
            Ok(Self { counts, bounds })
        } else {
            Err(GridError::BadBounds)
        }
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.counts.element_product() as usize
    }

    fn cell_size(&self) -> DVec3 {
        (self.bounds[1].as_dvec3() - self.bounds[0].as_dvec3()) / self.counts.as_dvec3()
    }

    fn centre(&self, cell: UVec3) -> DVec3 {
        self.bounds[0].as_dvec3() + (cell.as_dvec3() + 0.5) * self.cell_size()
    }

    /// How far apart neighbours along an axis are in the list of samples.
    fn stride(&self, axis: usize) -> usize {
        [1, self.counts.x, self.counts.x * self.counts.y][axis] as usize
    }

    /// Each cell and its place in that list.
    fn cells(&self) -> impl Iterator<Item = (UVec3, usize)> + use<> {
        let UVec3 { x, y, z } = self.counts;
        (0..x * y * z).map(move |at| (UVec3::new(at % x, at / x % y, at / (x * y)), at as usize))
    }
}

impl<T: Sample> Grid<T> {
    /// Numbers in a sample.
    pub(crate) const WIDTH: usize = size_of::<T>() / size_of::<f32>();

    /// `bounds` are the box's least and greatest corners. `samples` run along X, then Y, then Z.
    pub fn new(counts: UVec3, bounds: [Vec3; 2], samples: &[T]) -> Result<Self, GridError> {
        let lattice = Lattice::new(counts, bounds)?;
        if samples.len() != lattice.cell_count() {
            let (samples, cells) = (samples.len(), lattice.cell_count());
            return Err(GridError::WrongCount { samples, cells });
        }
        let numbers: &[f32] = bytemuck::cast_slice(samples);
        match numbers.iter().position(|number| number.is_nan() || number.abs() > MAX_COORDINATE) {
            Some(at) => Err(GridError::BadSample(at / Self::WIDTH)),
            None => Ok(Self::of(lattice, numbers)),
        }
    }

    /// Asks `sample` about the centre of each cell.
    pub fn from_fn(
        counts: UVec3,
        bounds: [Vec3; 2],
        mut sample: impl FnMut(Vec3) -> T,
    ) -> Result<Self, GridError> {
        let lattice = Lattice::new(counts, bounds)?;
        let samples = lattice.cells().map(|(cell, _)| sample(lattice.centre(cell).as_vec3()));
        Self::new(counts, bounds, &Vec::from_iter(samples))
    }

    pub(crate) fn of(lattice: Lattice, numbers: &[f32]) -> Self {
        let peak = if Self::WIDTH == 1 {
            steepness(&lattice, numbers)
        } else {
            numbers.chunks(Self::WIDTH).map(|it| Vec3::from_slice(it).length()).fold(0.0, f32::max)
        };
        Self { lattice, numbers: numbers.into(), peak, sample: PhantomData }
    }

    /// Its cells along X, Y and Z.
    pub fn counts(&self) -> UVec3 {
        self.lattice.counts
    }

    /// Its least and greatest corners.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.lattice.bounds
    }

    /// Along X, then Y, then Z.
    pub fn samples(&self) -> &[T] {
        bytemuck::cast_slice(&self.numbers)
    }

    pub(crate) fn numbers(&self) -> &Arc<[f32]> {
        &self.numbers
    }

    /// The longest of its vectors, or a bound on the gradient of its distances.
    pub(crate) fn peak(&self) -> f32 {
        self.peak
    }
}

fn steepness(lattice: &Lattice, distances: &[f32]) -> f32 {
    let mut rises = Vec3::ZERO;
    for (cell, at) in lattice.cells() {
        for axis in (0..3).filter(|&axis| cell[axis] > 0) {
            let rise = distances[at] - distances[at - lattice.stride(axis)];
            rises[axis] = rises[axis].max(rise.abs());
        }
    }
    (rises.as_dvec3() / lattice.cell_size()).length() as f32
}

impl<T> fmt::Debug for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Lattice { counts, bounds } = &self.lattice;
        f.debug_struct("Grid")
            .field("counts", counts)
            .field("bounds", bounds)
            .finish_non_exhaustive()
    }
}

/// The first of each set of grids that share their numbers.
pub(crate) fn distinct<'a>(all: impl IntoIterator<Item = &'a Arc<[f32]>>) -> Vec<&'a Arc<[f32]>> {
    let mut firsts: Vec<&Arc<[f32]>> = Vec::new();
    for numbers in all {
        if !firsts.iter().any(|first| Arc::ptr_eq(first, numbers)) {
            firsts.push(numbers);
        }
    }
    firsts
}
