//! How a mesh's triangles hang together.

use std::collections::{HashMap, HashSet};

/// Makes one of the vertices at each place, and numbers them as the triangles come to them. Doing
/// it again changes nothing.
pub(super) fn weld(
    vertices: &[[f64; 3]],
    triangles: &[[u32; 3]],
) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
    let (mut places, mut welded) = (HashMap::new(), Vec::new());
    let mut renumber = |index: u32| {
        // Adding zero turns -0 into 0.
        let vertex = vertices[index as usize].map(|part| part + 0.0);
        *places.entry(vertex.map(f64::to_bits)).or_insert_with(|| {
            welded.push(vertex);
            welded.len() as u32 - 1
        })
    };
    let triangles = triangles.iter().map(|triangle| triangle.map(&mut renumber)).collect();
    (welded, triangles)
}

/// Without second copies. One that is wound the other way stays where it is the wall between two
/// solids, which shows in edges that would have a third triangle even without it.
pub(super) fn without_repeats(triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let lowest_first = |[a, b, c]: [u32; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let (mut seen, mut kept, mut is_back) = (HashSet::new(), Vec::new(), Vec::new());
    for &triangle @ [a, b, c] in triangles {
        let has_front = seen.contains(&lowest_first([a, c, b]));
        if seen.insert(lowest_first(triangle)) {
            kept.push(triangle);
            is_back.push(has_front);
        }
    }
    let edges = |back: bool| {
        let chosen = kept.iter().zip(&is_back).filter(move |(_, is_back)| **is_back == back);
        chosen
            .flat_map(|(&[a, b, c], _)| [[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)]))
    };
    let mut fronts: HashMap<_, u32> = edges(true).map(|edge| (edge, 0)).collect();
    for edge in edges(false) {
        fronts.entry(edge).and_modify(|count| *count += 1);
    }
    let are_walls = fronts.values().any(|&count| count > 2);
    kept.into_iter().zip(is_back).filter(|&(_, back)| are_walls || !back).map(|it| it.0).collect()
}

/// Triangles that are joined by edges which only two of them share.
pub(super) struct Patch {
    /// Each with 1 or -1: the turns that wind them all as most of them are wound.
    pub members: Vec<(usize, i8)>,
    /// It has no free edge, and two sides.
    pub is_closed: bool,
}

/// Triangles with a repeated corner are in none.
pub(super) fn patches(triangles: &[[u32; 3]]) -> Vec<Patch> {
    let across = across_edges(triangles);
    let mut turns = vec![0i8; triangles.len()];
    let mut patches = Vec::new();
    for first in (0..triangles.len()).filter(|&index| is_proper(&triangles[index])) {
        if turns[first] != 0 {
            continue;
        }
        turns[first] = 1;
        let mut patch = Patch { members: vec![(first, 1)], is_closed: true };
        let mut visited = 0;
        while let Some(&(triangle, turn)) = patch.members.get(visited) {
            visited += 1;
            for link in across[triangle] {
                let Some((other, agreement)) = link else {
                    patch.is_closed = false;
                    continue;
                };
                let (other, wanted) = (other as usize, turn * agreement);
                if turns[other] == 0 {
                    turns[other] = wanted;
                    patch.members.push((other, wanted));
                }
                patch.is_closed &= turns[other] == wanted;
            }
        }
        if patch.members.iter().map(|&(_, turn)| i64::from(turn)).sum::<i64>() < 0 {
            patch.members.iter_mut().for_each(|(_, turn)| *turn = -*turn);
        }
        patches.push(patch);
    }
    patches
}

fn is_proper([a, b, c]: &[u32; 3]) -> bool {
    a != b && b != c && c != a
}

/// Across each edge: the one other triangle there, with 1 if it is wound alike and -1 if not.
fn across_edges(triangles: &[[u32; 3]]) -> Vec<[Option<(u32, i8)>; 3]> {
    let mut edges = Vec::with_capacity(3 * triangles.len());
    for (index, triangle) in (0u32..).zip(triangles).filter(|(_, triangle)| is_proper(triangle)) {
        for side in 0..3u8 {
            let [from, to] = [side, (side + 1) % 3].map(|corner| triangle[usize::from(corner)]);
            edges.push(([from.min(to), from.max(to)], index, side, from < to));
        }
    }
    edges.sort_unstable();
    let mut across = vec![[None; 3]; triangles.len()];
    for shared in edges.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, first, first_side, rises), (_, second, second_side, also_rises)] = shared {
            let agreement = if rises == also_rises { -1 } else { 1 };
            across[first as usize][usize::from(first_side)] = Some((second, agreement));
            across[second as usize][usize::from(second_side)] = Some((first, agreement));
        }
    }
    across
}

/// The vertices that an edge joins to each vertex.
pub(super) struct Neighbours {
    starts: Vec<u32>,
    others: Vec<u32>,
}

impl Neighbours {
    pub fn new(count: usize, triangles: &[[u32; 3]]) -> Self {
        let both_ways = |&[a, b, c]: &[u32; 3]| [[a, b], [b, a], [b, c], [c, b], [c, a], [a, c]];
        let mut edges: Vec<_> = triangles.iter().flat_map(both_ways).collect();
        edges.sort_unstable();
        edges.dedup();
        let start = |vertex| edges.partition_point(|edge| edge[0] < vertex) as u32;
        Self {
            starts: (0..=count as u32).map(start).collect(),
            others: edges.iter().map(|edge| edge[1]).collect(),
        }
    }

    pub fn of(&self, vertex: u32) -> &[u32] {
        let [start, end] = [vertex, vertex + 1].map(|index| self.starts[index as usize] as usize);
        &self.others[start..end]
    }
}
