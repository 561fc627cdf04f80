//! The nodal method: unknown velocities, one block to a node, so that its cost follows the bodies
//! and not their contacts.
//!
//! Rows without bounds are in the matrix, and hold at every iterate. Rows with bounds meet it by
//! the alternating direction method of multipliers (Boyd et al. 2011), each with a penalty that
//! [`Share`] sets from its state. Once the states are right, a pass is a Newton step.

use super::block_cholesky::{Structure, Tile, load, store};
use super::gauss_seidel::relax_points;
use super::problem::{Block, Node, Point, Problem, Projection, Vec6, total};
use super::share::{Misfit, Share, Shares};
use super::six::{Job, Six, Wide, dispatch};
use super::system::System;
use super::{Effort, Medium, SolverDef};
use crate::math::{Mat3, Vec3};

/// A solve with the factor costs about this many of the settings' `iterations`, and does more.
const ITERATIONS_PER_SOLVE: u32 = 15;
/// A step that is still far off may take this many times its passes.
const OVERTIME: u32 = 4;
/// An implicit medium makes a factorisation so dear that each serves this many times the solves.
const MEDIUM_SOLVES: u32 = 8;
/// In the time of scalar multiply-adds, for a factor that outgrows the caches: a product of two tiles,
/// and the rest of a pass for each tile.
pub(super) const PRODUCT_WORK: f64 = 30.0;
const TILE_WORK: f64 = 400.0;

/// The square root of a node's inverse mass. Velocities are measured in it, so that every mass is
/// 1 and a freedom that a node lacks needs no case of its own.
struct Root {
    linear: Vec3,
    angular: Mat3,
}

impl Root {
    fn new(node: &Node) -> Self {
        // That of points may have zeros, which a factorisation would refuse.
        let diagonal = || Mat3::from_diagonal(&node.inverse_inertia.diagonal().map(f64::sqrt));
        let is_diagonal = node.inverse_inertia.lower_triangle() == node.inverse_inertia;
        Self {
            linear: node.inverse_mass.map(f64::sqrt),
            angular: if is_diagonal {
                diagonal()
            } else {
                node.inverse_inertia.cholesky().map_or_else(Mat3::zeros, |root| root.unpack())
            },
        }
    }

    /// An impulse, or a Jacobian's row, in these units.
    #[inline(always)]
    fn measure(&self, impulse: &Vec6) -> Six {
        let linear = impulse.fixed_rows::<3>(0).component_mul(&self.linear);
        let angular = self.angular.tr_mul(&impulse.fixed_rows::<3>(3));
        [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z].into()
    }

    /// The node's velocity after a `change` in these units.
    #[inline(always)]
    fn velocity(&self, node: &Node, change: &Six, duration: f64) -> Vec6 {
        let [x, y, z, a, b, c] = std::array::from_fn(|index| change[index]);
        let (linear, angular) =
            (self.linear.component_mul(&Vec3::new(x, y, z)), self.angular * Vec3::new(a, b, c));
        let change = Vec6::new(linear.x, linear.y, linear.z, angular.x, angular.y, angular.z);
        node.velocity + node.acceleration * duration + change
    }

    fn of_point(&self, point: Point) -> Vec3 {
        if point.first == 0 { self.linear } else { self.angular.diagonal() }
    }
}

#[derive(Default)]
pub(super) struct Nodal {
    structure: Structure,
    pairs: Vec<[usize; 2]>,
    roots: Vec<Root>,
    /// Beside the problem's, in those units.
    jacobians: Vec<Six>,
    /// Beside the problem's links: their nodes' places.
    places: Vec<usize>,
    shares: Vec<Share>,
    /// The blocks that have bounds.
    bounded: Vec<usize>,
    /// The matrix and the right side of the masses and the other blocks.
    fixed: (Vec<Tile>, Vec<Six>),
    /// The duration that the first of those is for. Substeps share it.
    held: Option<f64>,
    factor: Vec<Tile>,
    /// What the impulses add to the free velocities, by place.
    change: Vec<Six>,
    /// The free velocities, and then a medium's impulses or velocities.
    by_node: Vec<Vec6>,
}

struct Solve<'a> {
    nodal: &'a mut Nodal,
    problem: &'a Problem,
    medium: &'a mut dyn Medium,
    system: &'a mut System,
    settings: &'a SolverDef,
    effort: &'a mut Effort,
    is_relaxed: bool,
}

impl Job for Solve<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<W: Wide>(self) -> bool {
        let Self { nodal, problem, medium, system, settings, effort, is_relaxed } = self;
        nodal.start(problem, system, is_relaxed);
        let solved = nodal.passes::<W>(problem, medium, system, settings, effort);
        if solved {
            nodal.finish::<W>(problem, system);
        }
        solved
    }
}

impl Nodal {
    /// Orders the nodes. Returns the products of tiles that a factorisation will take.
    pub fn analyse(&mut self, problem: &Problem, medium: &mut dyn Medium) -> f64 {
        self.pairs.clear();
        for block in &problem.blocks {
            let links = problem.links_of(block);
            for (index, a) in links.iter().enumerate() {
                for b in &links[..index] {
                    let pair = [a.node.min(b.node), a.node.max(b.node)];
                    if self.pairs.last() != Some(&pair) {
                        self.pairs.push(pair);
                    }
                }
            }
        }
        medium.couple(&mut self.pairs);
        self.pairs.sort_unstable();
        self.pairs.dedup();
        self.structure.analyse(problem.nodes.len(), &self.pairs);
        self.structure.products()
    }

    pub fn work_of_pass(&self) -> f64 {
        PRODUCT_WORK * self.structure.products() + TILE_WORK * self.structure.tiles() as f64
    }

    /// Takes the memory of the matrix and its factor. Returns whether the system had it.
    pub fn reserve(&mut self) -> bool {
        let tiles = self.structure.tiles();
        [&mut self.fixed.0, &mut self.factor].into_iter().all(|kept| {
            kept.clear();
            kept.try_reserve(tiles).is_ok()
        })
    }

    pub fn assemble(&mut self, problem: &Problem) {
        self.held = None;
        self.roots.clear();
        self.roots.extend(problem.nodes.iter().map(Root::new));
        self.places.clear();
        self.places.extend(problem.links.iter().map(|link| self.structure.places[link.node]));
        self.jacobians.clear();
        for block in &problem.blocks {
            for link in problem.links_of(block) {
                let root = &self.roots[link.node];
                let own = &problem.jacobians[link.first_jacobian..][..block.rows.len()];
                for row in own {
                    self.jacobians.push(root.measure(row));
                }
            }
        }
    }

    /// Replaces the impulses and the velocities, unless a factorisation fails or the step can afford none.
    pub fn solve(
        &mut self,
        problem: &Problem,
        medium: &mut dyn Medium,
        system: &mut System,
        settings: &SolverDef,
        effort: &mut Effort,
    ) -> bool {
        let is_relaxed = problem.point_nodes > 0 && !medium.is_implicit();
        if is_relaxed {
            system.apply_impulses(problem, |node| node.holds_points);
            relax_points(problem, system);
        }
        dispatch(512, Solve { nodal: self, problem, medium, system, settings, effort, is_relaxed })
    }

    #[inline(always)]
    fn start(&mut self, problem: &Problem, system: &System, is_relaxed: bool) {
        self.shares.clear();
        self.bounded.clear();
        self.by_node.clear();
        let nodes = problem.nodes.iter();
        self.by_node.extend(nodes.map(|node| node.velocity + node.acceleration * system.duration));
        for (index, block) in problem.blocks.iter().enumerate() {
            let terms = &system.terms[block.rows.clone()];
            let is_bounded = matches!(block.projection, Projection::Cone { .. })
                || terms.iter().any(|term| term.bounds.iter().any(|bound| bound.is_finite()));
            for (local, term) in terms.iter().enumerate() {
                // Only a row with bounds starts from a guess.
                let (mut free, mut present) = (Vec6::zeros(), Vec6::zeros());
                for link in problem.links_of(block) {
                    let (row, node) = (
                        &problem.jacobians[link.first_jacobian + local],
                        &problem.nodes[link.node],
                    );
                    free += row.component_mul(&self.by_node[link.node]);
                    if is_bounded {
                        let is_foreseen = is_relaxed && node.holds_points;
                        let relaxed = &system.velocities[link.node];
                        present +=
                            row.component_mul(if is_foreseen { relaxed } else { &node.velocity });
                    }
                }
                self.shares.push(Share::new(term, total(&present), total(&free)));
            }
            if is_bounded {
                self.bounded.push(index);
                self.shares_of(block, system).guess();
            }
        }
    }

    #[inline(always)]
    fn passes<W: Wide>(
        &mut self,
        problem: &Problem,
        medium: &mut dyn Medium,
        system: &System,
        settings: &SolverDef,
        effort: &mut Effort,
    ) -> bool {
        self.gather_fixed::<W>(problem, system.duration);
        let mut medium = medium.is_implicit().then_some(medium);
        let solves = settings.iterations.div_ceil(ITERATIONS_PER_SOLVE)
            * if medium.is_some() { MEDIUM_SOLVES } else { 1 };
        let work = self.work_of_pass();
        for pass in 1..=settings.passes * OVERTIME {
            // Nothing else can solve for an implicit medium, so that always has one.
            if !effort.allowance.spend(work) && (pass > 1 || medium.is_none()) {
                effort.fallbacks += u32::from(pass > 1);
                return pass > 1;
            }
            effort.factorizations += 1;
            if !self.factorize::<W>(problem, &mut medium) {
                return false;
            }
            let mut misfit = Misfit::default();
            for _ in 0..solves {
                effort.sweeps += 1;
                misfit = self.iterate::<W>(problem, &mut medium, system);
                if misfit.is_negligible() {
                    return true;
                }
            }
            if (pass >= settings.passes && !misfit.is_gross())
                || (medium.is_some() && misfit.is_fair())
            {
                break;
            }
            for index in 0..self.bounded.len() {
                self.shares_of(&problem.blocks[self.bounded[index]], system).retune();
            }
        }
        true
    }

    #[inline(always)]
    fn gather_fixed<W: Wide>(&mut self, problem: &Problem, duration: f64) {
        let is_held = self.held.replace(duration) == Some(duration);
        if !is_held {
            self.structure.identity(&mut self.factor);
        }
        self.change.clear();
        self.change.resize(problem.nodes.len(), Six::default());
        let mut bounded = 0;
        for (index, block) in problem.blocks.iter().enumerate() {
            if self.bounded.get(bounded) == Some(&index) {
                bounded += 1;
            } else {
                if !is_held {
                    self.stiffen::<W>(problem, block);
                }
                self.push::<W>(problem, block);
            }
        }
        if !is_held {
            std::mem::swap(&mut self.fixed.0, &mut self.factor);
        }
        std::mem::swap(&mut self.fixed.1, &mut self.change);
    }

    #[inline(always)]
    fn factorize<W: Wide>(
        &mut self,
        problem: &Problem,
        medium: &mut Option<&mut dyn Medium>,
    ) -> bool {
        self.factor.clone_from(&self.fixed.0);
        if let Some(medium) = medium {
            self.stiffen_medium(*medium);
        }
        for index in 0..self.bounded.len() {
            self.stiffen::<W>(problem, &problem.blocks[self.bounded[index]]);
        }
        self.structure.factorize::<W>(&mut self.factor)
    }

    #[inline(always)]
    fn iterate<W: Wide>(
        &mut self,
        problem: &Problem,
        medium: &mut Option<&mut dyn Medium>,
        system: &System,
    ) -> Misfit {
        self.change.clone_from(&self.fixed.1);
        if let Some(medium) = medium {
            self.push_medium(*medium);
        }
        for index in 0..self.bounded.len() {
            self.push::<W>(problem, &problem.blocks[self.bounded[index]]);
        }
        self.structure.solve::<W>(&self.factor, &mut self.change);
        let mut misfit = Misfit::default();
        if let Some(medium) = medium {
            misfit.medium = self.project_medium(problem, *medium, system.duration);
        }
        for index in 0..self.bounded.len() {
            self.measure::<W>(problem, &problem.blocks[self.bounded[index]]);
        }
        // A loop of its own is short enough for the processor to overlap the contacts' divisions.
        for index in 0..self.bounded.len() {
            let block = &problem.blocks[self.bounded[index]];
            self.shares_of(block, system).project(&mut misfit);
        }
        misfit
    }

    #[inline(always)]
    fn shares_of<'a>(&'a mut self, block: &Block, system: &'a System) -> Shares<'a> {
        Shares {
            shares: &mut self.shares[block.rows.clone()],
            terms: &system.terms[block.rows.clone()],
            projection: block.projection,
            duration: system.duration,
        }
    }

    /// Adds the block's Jᵀ ρ J to the matrix.
    #[inline(always)]
    fn stiffen<W: Wide>(&mut self, problem: &Problem, block: &Block) {
        let (links, places) = (problem.links_of(block), &self.places[block.links.clone()]);
        let shares = &self.shares[block.rows.clone()];
        for (across, &column) in links.iter().zip(places) {
            for (down, &row) in links.iter().zip(places) {
                if row < column {
                    continue;
                }
                let tile = &mut self.factor[self.structure.tile(row, column)];
                let mut sums = load::<W>(tile);
                let [lefts, rights] = [down, across]
                    .map(|link| &self.jacobians[link.first_jacobian..][..shares.len()]);
                for index in 0..shares.len() {
                    let weighted = W::load(&lefts[index]) * shares[index].penalty;
                    for (part, sum) in sums.iter_mut().enumerate() {
                        *sum = *sum + weighted * rights[index][part];
                    }
                }
                store(sums, tile);
            }
        }
    }

    /// Adds the block's part of the right side.
    #[inline(always)]
    fn push<W: Wide>(&mut self, problem: &Problem, block: &Block) {
        let shares = &self.shares[block.rows.clone()];
        for (link, &place) in problem.links_of(block).iter().zip(&self.places[block.links.clone()])
        {
            let mut sum = W::zero();
            for (share, row) in shares.iter().zip(&self.jacobians[link.first_jacobian..]) {
                sum = sum + W::load(row) * share.demand();
            }
            self.change[place] = (W::load(&self.change[place]) + sum).stored();
        }
    }

    /// Tells the block's rows how the nodes have answered.
    #[inline(always)]
    fn measure<W: Wide>(&mut self, problem: &Problem, block: &Block) {
        let (links, places) = (problem.links_of(block), &self.places[block.links.clone()]);
        for (local, share) in self.shares[block.rows.clone()].iter_mut().enumerate() {
            let mut gain = W::zero();
            for (link, &place) in links.iter().zip(places) {
                let row = W::load(&self.jacobians[link.first_jacobian + local]);
                gain = gain + row * W::load(&self.change[place]);
            }
            share.observe(gain.sum());
        }
    }

    /// The impulses are those that the velocities came from, so momentum balances exactly.
    #[inline(always)]
    fn finish<W: Wide>(&mut self, problem: &Problem, system: &mut System) {
        let mut bounded = 0;
        for (index, block) in problem.blocks.iter().enumerate() {
            if self.bounded.get(bounded) == Some(&index) {
                bounded += 1;
            } else {
                self.measure::<W>(problem, block);
                self.shares[block.rows.clone()]
                    .iter_mut()
                    .for_each(|share| share.impulse = share.given);
            }
        }
        for (term, share) in system.terms.iter_mut().zip(&self.shares) {
            (term.impulse, term.excess) = (share.impulse, share.given - share.impulse);
        }
        for (index, (node, root)) in problem.nodes.iter().zip(&self.roots).enumerate() {
            let change = &self.change[self.structure.places[index]];
            system.velocities[index] = root.velocity(node, change, system.duration);
        }
    }

    fn stiffen_medium(&mut self, medium: &mut dyn Medium) {
        let Self { structure, roots, factor, .. } = self;
        medium.stiffen(&mut |down, across, block| {
            let [left, right] = [down, across].map(|point| roots[point.node()].of_point(point));
            let block = Mat3::from_diagonal(&left) * block * Mat3::from_diagonal(&right);
            let mut add = |down: Point, across: Point, block: Mat3| {
                let [row, column] = [down, across].map(|point| structure.places[point.node()]);
                if row >= column {
                    let tile = &mut factor[structure.tile(row, column)];
                    for (index, entry) in block.iter().enumerate() {
                        tile[across.first + index / 3][down.first + index % 3] += entry;
                    }
                }
            };
            add(down, across, block);
            if down != across {
                add(across, down, block.transpose());
            }
        });
    }

    fn push_medium(&mut self, medium: &mut dyn Medium) {
        self.by_node.clear();
        self.by_node.resize(self.roots.len(), Vec6::zeros());
        medium.push(&mut self.by_node);
        for ((impulse, root), &place) in
            self.by_node.iter().zip(&self.roots).zip(&self.structure.places)
        {
            let parts = self.change[place].iter_mut();
            parts.zip(root.measure(impulse).iter()).for_each(|(sum, part)| *sum += part);
        }
    }

    fn project_medium(&mut self, problem: &Problem, medium: &mut dyn Medium, duration: f64) -> f64 {
        for (index, (node, root)) in problem.nodes.iter().zip(&self.roots).enumerate() {
            self.by_node[index] =
                root.velocity(node, &self.change[self.structure.places[index]], duration);
        }
        medium.project(&self.by_node)
    }
}
