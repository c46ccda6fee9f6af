//! Reads a body's grid. Each lane has its own cell, so this works on one particle at a time.

use glam::{UVec3, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::layout::Body;

/// The eight samples around a point.
struct Cell {
    low: UVec3,
    high: UVec3,
    share: Vec3,
}

impl Cell {
    #[inline]
    fn at(grid: &Body, point: Vec3) -> Self {
        let mut place = (point / grid.half_size + 1.0) * 0.5 * grid.cells - 0.5;
        let counts = grid.cells.as_uvec3();
        let last = if grid.tiles != 0 {
            place -= (place / grid.cells).floor() * grid.cells;
            counts - 1
        } else {
            counts.saturating_sub(UVec3::splat(2))
        };
        let low = place.as_uvec3().min(last);
        let high = UVec3::select((low + 1).cmplt(counts), low + 1, UVec3::ZERO);
        let strides = UVec3::new(1, counts.x, counts.x * counts.y);
        Self { low: low * strides, high: high * strides, share: place - low.as_vec3() }
    }

    #[inline]
    fn filtered(&self, words: &[u32], first: u32, width: u32) -> (Vec3, f32) {
        let Self { low, high, share } = *self;
        let side = |x| {
            let at = |y, z| f32::from_bits(words[(first + width * (x + y + z)) as usize]);
            Vec4::new(at(low.y, low.z), at(high.y, low.z), at(low.y, high.z), at(high.y, high.z))
        };
        let left = side(low.x);
        let across = side(high.x) - left;
        let face = left + across * share.x;
        let up: Vec2 = face.yw() - face.xz();
        let edge = face.xz() + up * share.y;
        let sideways = across.xz() + (across.yw() - across.xz()) * share.y;
        let near = Vec3::new(sideways.x, up.x, edge.x);
        let rise = Vec3::new(sideways.y, up.y, edge.y) - near;
        let blend = near + rise * share.z;
        (blend.with_z(rise.z), blend.z)
    }
}

pub(crate) fn grid_vector(words: &[u32], grid: &Body, point: Vec3) -> Vec3 {
    let mut cell = Cell::at(grid, point);
    cell.share = cell.share.max(Vec3::ZERO).min(Vec3::ONE);
    let part = |axis| cell.filtered(words, grid.first_word + axis, 3).1;
    Vec3::new(part(0), part(1), part(2))
}

/// The gradient and the distance, at a point of the box.
pub(super) fn grid_distance(words: &[u32], grid: &Body, point: Vec3) -> (Vec3, f32) {
    let (rise, distance) = Cell::at(grid, point).filtered(words, grid.first_word, 1);
    (rise * grid.cells / (2.0 * grid.half_size), distance)
}
