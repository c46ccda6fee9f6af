//! Decides which triangles go together.

use glam::{UVec3, Vec3A, Vec4};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::node::Bvh2Node;
use obvhs::ploc::{PlocBuilder, SortPrecision};

use super::{Child, EMPTY, Entry, Node, triangle_box};
use crate::mesh::Mesh;
use crate::program::random::hash;

const LEAF_TRIANGLES: u32 = 6;
/// How far along the Morton curve a cluster looks for a partner.
const SEARCH_DISTANCE: usize = 6;
/// The first rounds have the most clusters, and look only at their neighbours.
const HASTY_ROUNDS: usize = 3;

/// Nodes whose boxes are yet to be fitted, and the triangles in the order of their leaves.
pub(super) fn arrange(mesh: &Mesh) -> (Vec<Node>, Vec<Entry>) {
    let binary = cluster(mesh).nodes;
    let mut counts = vec![1; binary.len()];
    for (index, node) in binary.iter().enumerate().rev().filter(|(_, node)| !node.is_leaf()) {
        counts[index] = halves(node).map(|half| counts[half]).iter().sum();
    }
    let is_leaf = |index: usize| counts[index] <= LEAF_TRIANGLES;

    let mut nodes: Vec<Node> = Vec::new();
    let mut order = Vec::with_capacity(mesh.triangles().len());
    // Depth first, so that what is close in space is close in memory.
    let mut waiting = vec![(0, None::<(usize, usize)>)];
    let (mut members, mut below) = (Vec::new(), Vec::new());
    while let Some((top, parent)) = waiting.pop() {
        if let Some((parent, place)) = parent {
            nodes[parent].children[place].first = nodes.len() as u32;
        }
        members.push(top);
        while members.len() < 4 {
            // Places that are left over go to halves of leaves, whose boxes are tighter.
            let claim = |&place: &usize| {
                (!is_leaf(members[place]), binary[members[place]].aabb().half_area().to_bits())
            };
            let divisible = (0..members.len()).filter(|&place| counts[members[place]] > 1);
            let Some(widest) = divisible.max_by_key(claim) else { break };
            let opened = members.swap_remove(widest);
            members.extend(halves(&binary[opened]));
        }
        let mut children = [Child::default(); 4];
        for (place, member) in members.drain(..).enumerate() {
            if !is_leaf(member) {
                waiting.push((member, Some((nodes.len(), place))));
                continue;
            }
            children[place] = Child { first: order.len() as u32, count: counts[member] };
            below.push(member);
            while let Some(node) = below.pop().map(|index| &binary[index]) {
                if node.is_leaf() {
                    order.push(node.first_index);
                } else {
                    below.extend(halves(node));
                }
            }
        }
        nodes.push(Node { sides: [[Vec4::ZERO; 3]; 2], children });
    }
    let entry = |triangle: u32| Entry { triangle, vertices: mesh.triangles()[triangle as usize] };
    (nodes, order.into_iter().map(entry).collect())
}

fn halves(node: &Bvh2Node) -> [usize; 2] {
    [node.first_index as usize, node.first_index as usize + 1]
}

/// A binary tree with one triangle to a leaf. Its boxes are only good for comparing.
fn cluster(mesh: &Mesh) -> Bvh2 {
    let boxes = || mesh.triangles().iter().map(|&vertices| triangle_box(mesh, vertices));
    let all = boxes().fold(EMPTY, |all, one| all.union(&one));
    // One scale for all axes, or the sort would heed the ripples of a sheet as much as its width.
    let scale = all.diagonal().max_element().max(f32::MIN_POSITIVE).recip();
    let leaves = boxes().zip(0..).map(|(own, triangle)| {
        let (low, high) = ((own.min - all.min) * scale, (own.max - all.min) * scale);
        // A round merges only the pairs that are better than those on either side. Among equal
        // boxes that is one pair, and the build would take quadratic time, so make them unequal.
        let margin = noise(triangle) * ((high - low).max_element() / 64.0 + 1e-6);
        Bvh2Node::new(Aabb::new(low - margin, high + margin), 1, triangle)
    });
    let mut builder = PlocBuilder { current_nodes: leaves.collect(), ..PlocBuilder::new() };
    let mut binary = Bvh2::default();
    builder.build_ploc_from_leaves::<SEARCH_DISTANCE, false>(
        &mut binary,
        Aabb::new(Vec3A::splat(-0.01), Vec3A::splat(1.01)),
        SortPrecision::U64,
        HASTY_ROUNDS,
    );
    binary
}

/// Three numbers from 0 to 1.
fn noise(triangle: u32) -> Vec3A {
    let bits = hash(triangle);
    (UVec3::new(bits, bits >> 10, bits >> 20) & 1023).as_vec3a() / 1023.0
}
