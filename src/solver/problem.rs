//! Nodes and constraint blocks, in physical units.

use crate::math::{Load, Mat3, Twist, Vec3};
use nalgebra::Vector6;
use std::ops::Range;

/// Three linear and three angular components. A node with fewer freedoms leaves the rest zero.
pub(crate) type Vec6 = Vector6<f64>;

/// A node's part of a row whose unit force gives it `unit`, about its centre of mass.
#[inline]
pub(crate) fn jacobian(unit: &Load) -> Vec6 {
    join(&unit.force, &unit.torque)
}

#[inline]
fn join(linear: &Vec3, angular: &Vec3) -> Vec6 {
    Vec6::new(linear.x, linear.y, linear.z, angular.x, angular.y, angular.z)
}

/// The sum of its parts, in the order that suits vector registers.
#[inline(always)]
pub(super) fn total(parts: &Vec6) -> f64 {
    (parts[0] + parts[2] + parts[4]) + (parts[1] + parts[3] + parts[5])
}

#[inline]
fn split(vector: &Vec6) -> Twist {
    Twist { linear: vector.fixed_rows::<3>(0).into(), angular: vector.fixed_rows::<3>(3).into() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeId(pub(super) usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockId(usize);

/// A particle, which is half of a node: its first three freedoms or its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Point {
    node: usize,
    pub(super) first: usize,
}

impl Point {
    pub fn node(self) -> usize {
        self.node
    }

    /// Its side of rows that push it along `directions`.
    pub fn side<const ROWS: usize>(self, directions: [Vec3; ROWS]) -> (NodeId, [Vec6; ROWS]) {
        let row = |direction: Vec3| match self.first {
            0 => join(&direction, &Vec3::zeros()),
            _ => join(&Vec3::zeros(), &direction),
        };
        (NodeId(self.node), directions.map(row))
    }

    pub fn part_of(self, by_node: &[Vec6]) -> Vec3 {
        by_node[self.node].fixed_rows::<3>(self.first).into()
    }

    pub fn add_to(self, by_node: &mut [Vec6], part: &Vec3) {
        let mut own = by_node[self.node].fixed_rows_mut::<3>(self.first);
        own += part;
    }
}

pub(super) struct Node {
    /// Along each axis.
    pub inverse_mass: Vec3,
    pub inverse_inertia: Mat3,
    pub velocity: Vec6,
    /// From the forces that are not constraints.
    pub acceleration: Vec6,
    /// Velocity integrated over the step.
    pub displacement: Vec6,
    pub holds_points: bool,
}

impl Node {
    #[inline]
    pub fn response_to(&self, impulse: &Vec6) -> Vec6 {
        let impulse = split(impulse);
        join(
            &impulse.linear.component_mul(&self.inverse_mass),
            &(self.inverse_inertia * impulse.angular),
        )
    }
}

/// How a row's force follows from its motion. A positive force drives a positive rate.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Law {
    /// Holds `violation` (m) at zero with `compliance` (m/N).
    Position { violation: f64, compliance: f64 },
    /// As `Position`, but a real spring: it has its own damping, and gives way in an impact.
    Elastic { violation: f64, compliance: f64, damping_time: f64 },
    /// Holds the rate at zero with a viscous `compliance` (m/s per N).
    Velocity { compliance: f64 },
    /// A damped spring that now carries `load` (N), and slips at the row's bounds.
    Spring { load: f64, stiffness: f64, damping_time: f64 },
}

impl Law {
    /// Whether it holds a position, and so follows its row's rate through a step.
    #[inline]
    pub(super) fn has_violation(&self) -> bool {
        matches!(self, Self::Position { .. } | Self::Elastic { .. })
    }

    /// What a spring carries; nothing for the other laws.
    pub fn load(&self) -> f64 {
        match *self {
            Self::Spring { load, .. } => load,
            _ => 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    /// The stepper advances it to the end of the step.
    pub law: Law,
    /// The part of the row's rate that comes from things that are not nodes.
    pub known_rate: f64,
    /// How fast its rate would change if every velocity stayed as it is, because levers turn.
    pub curvature: f64,
    /// A `Position` is damped over at least this time (s), and over the stepper's own.
    pub least_damping_time: f64,
    /// Least and greatest force.
    pub bounds: [f64; 2],
    /// A guess going in, the force at the end of the step coming out.
    pub force: f64,
    /// The least rate at which the row must leave the impact stage.
    pub rebound: Option<f64>,
    /// Of a contact that the classical steppers take to be rigid.
    pub restitution: Option<f64>,
    /// All that the row gave in the step, impact included.
    pub impulse: f64,
}

impl Row {
    pub const ONE_SIDED: [f64; 2] = [0.0, f64::INFINITY];

    #[inline]
    pub fn new(law: Law, known_rate: f64, force: f64) -> Self {
        let bounds = [f64::NEG_INFINITY, f64::INFINITY];
        Self {
            law,
            known_rate,
            curvature: 0.0,
            least_damping_time: 0.0,
            bounds,
            force,
            rebound: None,
            restitution: None,
            impulse: 0.0,
        }
    }
}

/// The set that a block's forces are kept in.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Projection {
    /// Each row within its bounds.
    Box,
    /// Row 0 is a normal within its bounds; rows 1 and 2 are shear, within
    /// `friction · max(normal, 0) + cohesion` (N).
    Cone {
        friction: f64,
        cohesion: f64,
        /// Shear stays in the direct solve even when the method is split.
        always_direct: bool,
    },
}

pub(super) struct Block {
    pub rows: Range<usize>,
    pub links: Range<usize>,
    pub projection: Projection,
}

/// Ties a block to one node, with one Jacobian row for each of the block's.
pub(super) struct Link {
    pub node: usize,
    pub first_jacobian: usize,
}

/// One step's nodes and constraints. It is cleared and refilled, and keeps its memory.
#[derive(Default)]
pub(crate) struct Problem {
    pub(super) nodes: Vec<Node>,
    pub(super) blocks: Vec<Block>,
    pub(super) links: Vec<Link>,
    pub(super) jacobians: Vec<Vec6>,
    pub(super) rows: Vec<Row>,
    /// How many of the nodes hold points.
    pub(super) point_nodes: usize,
}

impl Problem {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.blocks.clear();
        self.links.clear();
        self.jacobians.clear();
        self.rows.clear();
        self.point_nodes = 0;
    }

    /// `velocity` and `acceleration` are of the centre of mass. With a zero `inverse_inertia` the
    /// node is a point.
    pub fn add_node(
        &mut self,
        inverse_mass: f64,
        inverse_inertia: Mat3,
        velocity: &Twist,
        acceleration: &Twist,
    ) -> NodeId {
        self.nodes.push(Node {
            inverse_mass: Vec3::repeat(inverse_mass),
            inverse_inertia,
            velocity: join(&velocity.linear, &velocity.angular),
            acceleration: join(&acceleration.linear, &acceleration.angular),
            displacement: Vec6::zeros(),
            holds_points: false,
        });
        NodeId(self.nodes.len() - 1)
    }

    /// A node with one freedom, which is the first component of its velocity and its Jacobians.
    pub fn add_scalar_node(&mut self, inverse_mass: f64, speed: f64, acceleration: f64) -> NodeId {
        let first = |value| Twist { linear: Vec3::x() * value, angular: Vec3::zeros() };
        self.add_node(inverse_mass, Mat3::zeros(), &first(speed), &first(acceleration))
    }

    /// A particle at rest, with an inverse mass along each axis. It can take the other half of the
    /// node of a point that has one to itself.
    pub fn add_point(&mut self, inverse_mass: Vec3, beside: Option<Point>) -> Point {
        if let Some(Point { node, .. }) = beside {
            self.nodes[node].inverse_inertia = Mat3::from_diagonal(&inverse_mass);
            return Point { node, first: 3 };
        }
        let NodeId(node) = self.add_node(0.0, Mat3::zeros(), &Twist::default(), &Twist::default());
        (self.nodes[node].inverse_mass, self.nodes[node].holds_points) = (inverse_mass, true);
        self.point_nodes += 1;
        Point { node, first: 0 }
    }

    pub fn set_point(&mut self, point: Point, velocity: &Vec3, acceleration: &Vec3) {
        let node = &mut self.nodes[point.node];
        node.velocity.fixed_rows_mut::<3>(point.first).copy_from(velocity);
        node.acceleration.fixed_rows_mut::<3>(point.first).copy_from(acceleration);
    }

    pub fn point_velocity(&self, point: Point) -> Vec3 {
        self.nodes[point.node].velocity.fixed_rows::<3>(point.first).into()
    }

    /// Adds a force and a torque that no constraint gives.
    pub fn add_load(&mut self, node: NodeId, load: &Vec6) {
        let node = &mut self.nodes[node.0];
        node.acceleration += node.response_to(load);
    }

    /// `links` are distinct nodes, each with its part of every row's Jacobian.
    #[inline]
    pub fn add_block<const ROWS: usize>(
        &mut self,
        rows: [Row; ROWS],
        projection: Projection,
        links: impl IntoIterator<Item = (NodeId, [Vec6; ROWS])>,
    ) -> BlockId {
        let block = self.open_block(&rows, projection);
        for (node, jacobians) in links {
            self.link(node, &jacobians);
        }
        block
    }

    /// The first half of [`Self::add_block`], for callers who have too many to copy their links.
    #[inline(always)]
    pub fn open_block(&mut self, rows: &[Row], projection: Projection) -> BlockId {
        debug_assert!(matches!(projection, Projection::Box) || rows.len() == 3);
        let (first_row, first_link) = (self.rows.len(), self.links.len());
        self.rows.extend_from_slice(rows);
        self.blocks.push(Block {
            rows: first_row..self.rows.len(),
            links: first_link..first_link,
            projection,
        });
        BlockId(self.blocks.len() - 1)
    }

    /// Ties the last block to one more node.
    #[inline(always)]
    pub fn link(&mut self, node: NodeId, jacobians: &[Vec6]) {
        let block = self.blocks.last_mut().expect("a block is open");
        debug_assert_eq!(jacobians.len(), block.rows.len());
        block.links.end += 1;
        self.links.push(Link { node: node.0, first_jacobian: self.jacobians.len() });
        self.jacobians.extend_from_slice(jacobians);
    }

    /// Adds to the last block's rates those that something other than a node gives it.
    pub fn add_known_rates(&mut self, rates: &[f64]) {
        let first = self.rows.len() - rates.len();
        self.rows[first..].iter_mut().zip(rates).for_each(|(row, rate)| row.known_rate += rate);
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn rows_of(&self, block: BlockId) -> &[Row] {
        &self.rows[self.blocks[block.0].rows.clone()]
    }

    pub fn velocity(&self, node: NodeId) -> Twist {
        split(&self.nodes[node.0].velocity)
    }

    pub fn acceleration(&self, node: NodeId) -> Twist {
        split(&self.nodes[node.0].acceleration)
    }

    /// The velocity that moves the node through a `step` just solved.
    pub fn mean_velocity(&self, node: NodeId, step: f64) -> Twist {
        split(&(self.nodes[node.0].displacement / step))
    }

    /// Whether every impulse is finite and every speed at most `limit`.
    pub fn is_sane(&self, limit: f64) -> bool {
        /// Beyond any that is meant, and leaves room for the forces and energies that follow.
        const MAX_IMPULSE: f64 = 1e100;
        self.nodes.iter().all(|node| node.velocity.iter().all(|speed| speed.abs() <= limit))
            && self.rows.iter().all(|row| row.impulse.abs() <= MAX_IMPULSE)
    }

    pub(super) fn contacts(&self) -> usize {
        let is_cone = |block: &&Block| matches!(block.projection, Projection::Cone { .. });
        self.blocks.iter().filter(is_cone).count()
    }

    #[inline]
    pub(super) fn links_of(&self, block: &Block) -> &[Link] {
        &self.links[block.links.clone()]
    }
}
