//! Reads and writes grids as text: `.fga` for vectors, and the same layout as `.grid` for distances.
//!
//! A file is a list of numbers: the cells along X, Y and Z, the least corner, the greatest, and
//! then the samples, along X first.

use std::fmt::Write;
use std::path::Path;

use glam::{UVec3, Vec3};

use super::LoadOptions;
use super::diagnostic::{Diagnostic, Lines, LoadError, Place};
use super::files::{self, Files};
use crate::grid::{Grid, GridError, Lattice, Sample};
use crate::mesh::MAX_COORDINATE;

const MAX_GRID_BYTES: u64 = 256 << 20;
const HEADER_NUMBERS: usize = 9;
const LAYOUT: &str = "write the three counts of cells, the least and greatest corners, and then \
                      the samples, with commas between numbers and points in decimals";

/// Reads the vectors of a `.fga` file, or the distances of a `.grid` file.
pub fn load_grid<T: Sample>(
    path: impl AsRef<Path>,
    options: &LoadOptions,
) -> Result<Grid<T>, LoadError> {
    read(path.as_ref(), &options.files()).map_err(|error| LoadError { diagnostics: vec![error] })
}

impl<T: Sample> Grid<T> {
    /// Reads the vectors of a `.fga` file, or the distances of a `.grid` file. [`load_grid`] takes
    /// options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        load_grid(path, &LoadOptions::default())
    }
}

pub(super) fn extension<T: Sample>() -> &'static str {
    if Grid::<T>::WIDTH == 1 { "grid" } else { "fga" }
}

pub(super) fn read<T: Sample>(path: &Path, files: &Files) -> Result<Grid<T>, Diagnostic> {
    let (place, wanted) = (Place::whole(path), extension::<T>());
    if !path.extension().is_some_and(|its| its.eq_ignore_ascii_case(wanted)) {
        let cause = "this is not the kind of grid that is needed here";
        return Err(place.error(cause, format!("name a `.{wanted}` file")));
    }
    let bytes = files.read(path, MAX_GRID_BYTES).map_err(|error| place.unreadable(&error))?;
    let (lattice, numbers) = parse(&files::text(&bytes), path, Grid::<T>::WIDTH)?;
    Ok(Grid::of(lattice, &numbers))
}

fn parse(text: &str, path: &Path, width: usize) -> Result<(Lattice, Vec<f32>), Diagnostic> {
    let place =
        |word: &str| Lines::new(path, text).place(word.as_ptr().addr() - text.as_ptr().addr());
    let number = |word: &str| {
        word.parse().ok().filter(|number: &f32| number.abs() <= MAX_COORDINATE).ok_or_else(|| {
            let start = String::from_iter(word.chars().take(24));
            let cause = format!("{start:?} is not a number within ±{MAX_COORDINATE:e}");
            place(word).error(cause, LAYOUT)
        })
    };
    let mut words =
        text.split(|it: char| it == ',' || it.is_whitespace()).filter(|it| !it.is_empty());
    let end = &text[text.trim_end().len()..];

    let header = Vec::from_iter(words.by_ref().take(HEADER_NUMBERS));
    let values = header.iter().map(|word| number(word)).collect::<Result<Vec<_>, _>>()?;
    if values.len() < HEADER_NUMBERS {
        return Err(place(end).error("the file ends within its header", LAYOUT));
    }
    if let Some(at) = values[..3].iter().position(|count| count.fract() != 0.0 || *count < 0.0) {
        return Err(
            place(header[at]).error(format!("{} is not a count of cells", values[at]), LAYOUT)
        );
    }
    let [counts, least, greatest] = [0, 3, 6].map(|at| Vec3::from_slice(&values[at..]));
    let lattice =
        Lattice::new(counts.as_uvec3(), [least, greatest]).map_err(|error| match error {
            GridError::BadBounds => place(header[3]).error(error.to_string(), LAYOUT),
            _ => place(header[0]).error(error.to_string(), "export it at another resolution"),
        })?;

    let needed = width * lattice.cell_count();
    let numbers = words.by_ref().take(needed).map(number).collect::<Result<Vec<_>, _>>()?;
    let UVec3 { x, y, z } = counts.as_uvec3();
    let wanted = format!("the {needed} numbers that {x} × {y} × {z} cells need");
    if let Some(extra) = words.next() {
        Err(place(extra).error(format!("there is more than {wanted}"), LAYOUT))
    } else if numbers.len() < needed {
        Err(place(end).error(format!("the file ends after {} of {wanted}", numbers.len()), LAYOUT))
    } else {
        Ok((lattice, numbers))
    }
}

pub(super) fn write<T: Sample>(grid: &Grid<T>) -> String {
    let [least, greatest] = grid.bounds();
    let header = [grid.counts().as_vec3(), least, greatest].map(|row| row.to_array());
    let mut text = String::new();
    for row in header.iter().map(|row| &row[..]).chain(grid.numbers().chunks(Grid::<T>::WIDTH)) {
        row.iter().for_each(|number| write!(text, "{number},").expect("a string takes any text"));
        text.push('\n');
    }
    text
}
