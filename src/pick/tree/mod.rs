//! A bounding volume hierarchy with four children to a node, which one vector operation tests.
//!
//! `obvhs` decides its shape. The search is ours, because that crate's box test rounds both ways,
//! which lets rays through at the edges of boxes, and it has no search for the closest point.

mod build;
mod probes;

pub(super) use probes::{PointProbe, RayProbe};

use glam::{Vec3A, Vec4};
use obvhs::aabb::Aabb;
use smallvec::SmallVec;

use crate::mesh::Mesh;

#[derive(Clone, Debug)]
pub(super) struct Tree {
    /// The root is first, and children come after their parents.
    nodes: Vec<Node>,
    /// Every triangle, leaf by leaf.
    entries: Vec<Entry>,
    bounds: Aabb,
}

/// A triangle. Having its vertices here saves a search one miss of the cache.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) triangle: u32,
    pub(super) vertices: [u32; 3],
}

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    /// The least and the greatest X, Y and Z of each child.
    sides: [[Vec4; 3]; 2],
    children: [Child; 4],
}

/// A leaf of `count` entries, or with none a node. An unused place has an inverted box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Child {
    first: u32,
    count: u32,
}

const EMPTY: Aabb = Aabb { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY };

/// What a search looks for.
pub(super) trait Probe {
    /// For each child, at most the distance to anything in it. Infinite if nothing can be.
    fn bounds(&self, node: &Node) -> Vec4;
    /// The bound beyond which nothing is as near as `distance`.
    fn limit(&self, distance: f64) -> f32;
}

impl Tree {
    pub(super) fn new(mesh: &Mesh) -> Self {
        let (nodes, entries) = build::arrange(mesh);
        let mut tree = Self { nodes, entries, bounds: EMPTY };
        tree.refit(mesh);
        tree
    }

    /// Fits the boxes to the vertices, and keeps the tree's shape.
    pub(super) fn refit(&mut self, mesh: &Mesh) {
        for index in (0..self.nodes.len()).rev() {
            let mut boxes = [EMPTY; 4];
            for (around, child) in boxes.iter_mut().zip(self.nodes[index].children) {
                if child.count > 0 {
                    for entry in self.leaf(child) {
                        *around = around.union(&triangle_box(mesh, entry.vertices));
                    }
                } else if child.first > 0 {
                    *around = self.nodes[child.first as usize].around();
                }
            }
            let [a, b, c, d] = boxes;
            self.nodes[index].sides =
                [by_axis([a.min, b.min, c.min, d.min]), by_axis([a.max, b.max, c.max, d.max])];
        }
        self.bounds = self.nodes[0].around();
    }

    /// Shows `visit` every triangle that may be within `reach`, roughly the nearest first. It
    /// returns the distance of any that is the nearest so far, which shortens the reach.
    #[inline]
    pub(super) fn search(
        &self,
        probe: &impl Probe,
        reach: f64,
        mut visit: impl FnMut(&Entry) -> Option<f64>,
    ) {
        let mut limit = probe.limit(reach).min(f32::MAX);
        let mut waiting = SmallVec::<[(f32, Child); 64]>::new();
        let mut next = Child::default();
        loop {
            if next.count > 0 {
                for entry in self.leaf(next) {
                    if let Some(distance) = visit(entry) {
                        limit = limit.min(probe.limit(distance));
                    }
                }
            } else {
                let node = &self.nodes[next.first as usize];
                node.children.into_iter().for_each(|child| self.prefetch(child));
                let bounds = probe.bounds(node);
                let mut within = bounds.cmple(Vec4::splat(limit)).bitmask();
                let bounds = bounds.to_array();
                let mut children = std::iter::from_fn(|| {
                    let place = (within != 0).then_some(within.trailing_zeros() as usize % 4)?;
                    within &= within - 1;
                    Some((bounds[place], node.children[place]))
                });
                if let Some(mut nearest) = children.next() {
                    for mut other in children {
                        if other.0 < nearest.0 {
                            std::mem::swap(&mut other, &mut nearest);
                        }
                        waiting.push(other);
                    }
                    next = nearest.1;
                    continue;
                }
            }
            next = loop {
                match waiting.pop() {
                    Some((bound, child)) if bound <= limit => break child,
                    Some(_) => {}
                    None => return,
                }
            };
        }
    }

    /// A search of a large mesh mostly waits for memory, so it asks early for what it may need next.
    #[inline]
    fn prefetch(&self, Child { first, count }: Child) {
        let (start, length) = if count > 0 {
            (
                self.entries.as_ptr().wrapping_add(first as usize).cast::<u8>(),
                count as usize * size_of::<Entry>(),
            )
        } else {
            (self.nodes.as_ptr().wrapping_add(first as usize).cast(), size_of::<Node>())
        };
        prefetch(start);
        prefetch(start.wrapping_add(length - 1));
    }

    #[inline]
    fn leaf(&self, child: Child) -> &[Entry] {
        &self.entries[child.first as usize..][..child.count as usize]
    }
}

impl Node {
    fn around(&self) -> Aabb {
        let [[x, y, z], [far_x, far_y, far_z]] = self.sides;
        Aabb::new(
            Vec3A::new(x.min_element(), y.min_element(), z.min_element()),
            Vec3A::new(far_x.max_element(), far_y.max_element(), far_z.max_element()),
        )
    }
}

/// Only a hint, which does nothing on other processors.
#[inline]
fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch may be of any address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    let _ = address;
}

fn by_axis([a, b, c, d]: [Vec3A; 4]) -> [Vec4; 3] {
    [Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y), Vec4::new(a.z, b.z, c.z, d.z)]
}

#[inline]
fn triangle_box(mesh: &Mesh, [a, b, c]: [u32; 3]) -> Aabb {
    let corner = |vertex: u32| Vec3A::from(mesh.positions()[vertex as usize]);
    let (a, b, c) = (corner(a), corner(b), corner(c));
    Aabb::new(a.min(b).min(c), a.max(b).max(c))
}
