//! A mesh as triangles with weights, for scattering points over it.
//!
//! A mask is cut into the triangles here, so that whoever draws a point needs no mask and no retries.

use glam::{DVec2, DVec3, Vec2, Vec3};
use image::RgbaImage;

use super::mask::{Mask, Piece};
use super::{Mesh, area_normal, blend};

/// What one mask may add. A mask that needs more is halved until it does not.
const MOST_CUT_TRIANGLES: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub(crate) position: Vec3,
    /// Zero if the mesh has none.
    pub(crate) normal: Vec3,
    /// From the top left.
    pub(crate) uv: Vec2,
}

/// Only the triangles whose weight is above 0, and their vertices. Scale is not applied to those.
#[derive(Default)]
pub(crate) struct Scatter {
    pub(crate) corners: Vec<Corner>,
    pub(crate) triangles: Vec<[u32; 3]>,
    pub(crate) weights: Vec<f64>,
}

impl Scatter {
    /// Areas are measured under `scale`.
    pub(crate) fn new(mesh: &Mesh, scale: DVec3, mask: Option<&RgbaImage>) -> Self {
        let mut mask = mask.map_or_else(Mask::white, Mask::new);
        loop {
            match Self::cut(mesh, scale, &mask) {
                Some(scatter) => return scatter,
                None => mask = mask.halved(),
            }
        }
    }

    /// Nothing if the mask is too fine, which one of a single texel never is.
    fn cut(mesh: &Mesh, scale: DVec3, mask: &Mask) -> Option<Self> {
        let (mut scatter, mut cutter) = (Self::default(), mask.cutter());
        let mut kept = vec![None; mesh.positions.len()];
        let mut cut_triangles = 0;
        for &vertices in &mesh.triangles {
            let positions = mesh.corners(vertices);
            let area = area_normal(positions.map(|position| position * scale)).length();
            if area == 0.0 {
                continue;
            }
            let uvs = mesh.corner_uvs(vertices).unwrap_or_default();
            let uvs = uvs.map(|uv| mesh.uv_origin.to_top_left(uv).as_dvec2());
            let normals = mesh.corner_normals(vertices).unwrap_or_default().map(|n| n.as_dvec3());
            let corner = |at: DVec2| {
                let weights = DVec3::new(1.0 - at.x - at.y, at.x, at.y);
                Corner {
                    position: blend(positions, weights).as_vec3(),
                    normal: blend(normals, weights).as_vec3(),
                    uv: blend(uvs.map(|uv| uv.extend(0.0)), weights).truncate().as_vec2(),
                }
            };
            let pieces = cutter.cut(uvs, MOST_CUT_TRIANGLES)?;
            for piece @ Piece { outline, value } in pieces.iter().filter(|piece| piece.value > 0.0)
            {
                if pieces.len() == 1 {
                    let triangle = [0, 1, 2].map(|at| {
                        let own = &mut kept[vertices[at] as usize];
                        *own.get_or_insert_with(|| scatter.add_corner(corner(Piece::WHOLE[at])))
                    });
                    scatter.add_triangle(triangle, area * value);
                    continue;
                }
                let first = scatter.corners.len() as u32;
                scatter.corners.extend(outline.iter().copied().map(corner));
                for (share, at) in piece.fan().zip(1..).filter(|(share, _)| *share > 0.0) {
                    scatter.add_triangle([first, first + at, first + at + 1], area * value * share);
                    cut_triangles += 1;
                }
            }
            if cut_triangles > MOST_CUT_TRIANGLES {
                return None;
            }
        }
        Some(scatter)
    }

    fn add_corner(&mut self, corner: Corner) -> u32 {
        self.corners.push(corner);
        self.corners.len() as u32 - 1
    }

    fn add_triangle(&mut self, triangle: [u32; 3], weight: f64) {
        self.triangles.push(triangle);
        self.weights.push(weight);
    }
}
