//! Which pages lie open, and the leaf that is in the air. It needs no device.

use glam::{DAffine3, DVec3, UVec2, Vec2, Vec3, dvec3};

use super::curl::{Pose, Shape};
use super::leaf::Leaf;
use crate::mesh::{Mesh, UvOrigin};
use crate::pick::{self, Ray, Surface};
use crate::standalone::window::Result;
use crate::standalone::{Geometry, Vertex};

/// Pairs of facing pages. Spread n has page 2n on its left, and page 2n + 1 on its right.
pub(super) const SPREADS: usize = 5;
pub(super) const CELLS: UVec2 = UVec2::new(76, 100);
/// A page at rest is straight from head to foot.
pub(super) const CELLS_AT_REST: UVec2 = UVec2::new(CELLS.x, 24);
/// How far the pages at rest lie below a leaf that has just come down.
const THICKNESS: f64 = 0.002;
/// How much faster a leaf falls when another is waiting to be lifted.
const HURRY: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Left,
    Right,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// From the space of a leaf that starts on this side to the world, and back.
    pub(super) fn mirror(self) -> DAffine3 {
        DAffine3::from_scale(dvec3(if self == Self::Left { -1.0 } else { 1.0 }, 1.0, 1.0))
    }

    /// Where the page that is at rest on this side is.
    pub(super) fn at_rest(self) -> DAffine3 {
        DAffine3::from_translation(DVec3::NEG_Y * THICKNESS) * self.mirror()
    }
}

/// A page's mesh. Its normals are those of the side that is up at rest.
pub(super) fn geometry(pose: Pose, cells: UVec2) -> Geometry {
    let shape = Shape::new(pose);
    Geometry::grid(cells, |uv| {
        let spot = shape.at(uv);
        Vertex { position: spot.position, normal: spot.normal, uv, ..Vertex::default() }
    })
}

fn positions(geometry: &Geometry) -> Vec<Vec3> {
    geometry.vertices.iter().map(|vertex| vertex.position).collect()
}

pub(super) struct Book {
    /// What lay open before the leaf was lifted.
    pub(super) spread: usize,
    pub(super) leaf: Option<Leaf>,
    /// A press on another page, which takes hold when the leaf has come down.
    waiting: Option<Ray>,
    is_pressed: bool,
    at_rest: Surface,
    /// The leaf, as it was when it was last picked.
    in_air: Surface,
}

impl Book {
    pub(super) fn open_at(spread: usize) -> Self {
        let flat = geometry(Pose::default(), CELLS);
        let uvs = flat.vertices.iter().map(|vertex| vertex.uv).collect();
        let mesh = Mesh::new(positions(&flat), flat.triangles)
            .and_then(|mesh| mesh.with_uvs(uvs, UvOrigin::TopLeft));
        let at_rest = Surface::new(mesh.expect("a grid is a valid mesh"));
        let in_air = at_rest.clone();
        Self { spread, leaf: None, waiting: None, is_pressed: false, at_rest, in_air }
    }

    /// The spread that turning a leaf from `side` opens, unless that is the first or the last page.
    pub(super) fn beyond(&self, side: Side) -> Option<usize> {
        let by = if side == Side::Left { -1 } else { 1 };
        self.spread.checked_add_signed(by).filter(|&spread| spread < SPREADS)
    }

    /// The point of the leaf that is held.
    pub(super) fn held(&self) -> Option<Vec2> {
        self.leaf.as_ref()?.held()
    }

    pub(super) fn point(&mut self, ray: Option<Ray>) -> Result<()> {
        let was_pressed = std::mem::replace(&mut self.is_pressed, ray.is_some());
        let was_waiting = self.waiting.take().is_some();
        match (ray, &mut self.leaf) {
            (Some(ray), _) if !was_pressed || was_waiting => self.grab(&ray)?,
            (Some(ray), Some(leaf)) => leaf.pull(&ray),
            (None, Some(leaf)) => leaf.let_go(),
            (_, None) => {}
        }
        Ok(())
    }

    fn grab(&mut self, ray: &Ray) -> Result<()> {
        let mut pages = Vec::new();
        for side in Side::BOTH {
            pages.push(self.at_rest.at(side.at_rest())?);
        }
        if let Some(leaf) = &self.leaf {
            self.in_air.deform(&positions(&geometry(leaf.pose, CELLS)), None)?;
            pages.push(self.in_air.at(leaf.side.mirror())?);
        }
        let Some((page, pick::Hit { uv: Some(uv), .. })) = pick::nearest(ray, pages) else {
            return Ok(());
        };
        match (Side::BOTH.get(page), &self.leaf) {
            (None, Some(leaf)) => self.leaf = Some(Leaf::hold(leaf.side, leaf.pose, uv, ray)),
            // Two leaves in the air could pass through each other.
            (Some(_), Some(_)) => self.waiting = Some(*ray),
            (Some(&side), None) if self.beyond(side).is_some() => {
                self.leaf = Some(Leaf::hold(side, Pose::default(), uv, ray));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn advance(&mut self, seconds: f32) -> Result<()> {
        let Some(leaf) = &mut self.leaf else { return Ok(()) };
        leaf.advance(if self.waiting.is_some() { HURRY * seconds } else { seconds });
        if let (side, Some(over)) = (leaf.side, leaf.landed()) {
            self.spread = self.beyond(side).filter(|_| over).unwrap_or(self.spread);
            self.leaf = None;
            self.waiting.take().map_or(Ok(()), |ray| self.grab(&ray))?;
        }
        Ok(())
    }
}
