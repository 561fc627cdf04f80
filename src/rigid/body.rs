//! A body's state, and how it enters and leaves the solver.

use super::def::{BodyDef, Motion};
use super::path::Path;
use super::{Belt, CollisionFilter};
use crate::error::Result;
use crate::geometry::{MassProperties, PlacedShape, ShapeDef};
use crate::id::Key;
use crate::math::{Bounds, Load, Mat3, Pose, Twist, Vec3, pose, rotation_from_degrees};
use crate::solver::{NodeId, Problem, Vec6, jacobian};
use nalgebra::Matrix6;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub name: String,
    pub motion: Motion,
    /// Present if forces move it.
    pub mass: Option<MassProperties>,
    pub friction: f64,
    pub restitution: f64,
    /// Of its own surface at one contact (m/N).
    pub compliance: f64,
    /// In its own frame.
    pub shapes: Vec<PlacedShape>,
    pub path: Option<Path>,
    /// The track that it is a link or a wheel of.
    pub track: Option<Key>,
    pub filter: CollisionFilter,
    pub belt: Option<Belt>,
    /// For how long it has been slow enough to sleep (s).
    pub still_time: f64,
    pub slumber: Option<Slumber>,
    pub pose: Pose,
    pub twist: Twist,
    /// What particles last exerted, about the origin. The bodies' solve expects it again, and the
    /// particles' solve corrects the difference.
    pub particle_load: Load,
    /// What its host says that it exerts on it, about the origin, and whether that is a signal.
    pub given_load: Load,
    pub load_inputs: bool,
    /// What else a host exerts on a coupled body, about its centre of mass.
    pub estimated_load: Load,
    /// Of its mass and inertia, that it is stepped with.
    pub inertia_share: f64,
    /// For how long (s) its host holds its wrench, or 0.
    pub host_step: f64,
    /// Of a coupled body: the stiffness and the damping of all that bore on it in the last solve.
    pub impedance: Option<Box<[Matrix6<f64>; 2]>>,
    /// The share of a free body's mobility that it has in the particles' solve. It falls to none
    /// while it carries particles and pushes none.
    pub yielding: f64,
    /// What the last solve added to its spin, in the world.
    spin_gain: Vec3,
    /// From soil and contacts, about the origin, since the host's step began.
    pub impulse: Load,
    /// The mean of that over the host's last step.
    pub wrench: Load,
    /// Its joints' pulls times their lever arms (N·m), gathered anew for each step.
    #[serde(skip)]
    pub geometric_stiffness: f64,
    /// Whether a joint or a track's pin holds it in this step.
    #[serde(skip)]
    pub is_jointed: bool,
    /// No moment of inertia counts as less than this, in this step and until the next has its own (kg·m²).
    least_inertia: f64,
    /// The spin that it entered this step's solve with.
    #[serde(skip)]
    free_spin: Vec3,
    #[serde(skip)]
    node: Option<NodeId>,
}

/// Of a body that is asleep.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Slumber {
    /// Shared by those that wake with it.
    pub island: usize,
    /// A digest of the heights beneath it.
    pub ground: f64,
}

impl Body {
    /// `step` is the world's, over which a path's first velocity is taken.
    pub fn new(name: &str, def: &BodyDef, time: f64, step: f64) -> Result<Self> {
        def.validate()?;
        let shapes: Vec<_> = def.shapes.iter().map(ShapeDef::placed).collect();
        let path = Path::new(&def.path)?;
        let given = Twist { linear: def.velocity.into(), angular: def.angular_velocity.into() };
        let (pose, twist) = match &path {
            Some(path) if def.motion == Motion::Prescribed => path.state_at(time, step),
            Some(path) => (path.pose_at(time), given),
            None => (pose(def.position.into(), rotation_from_degrees(def.rotation_deg)), given),
        };
        Ok(Self {
            name: name.into(),
            motion: def.motion,
            mass: def.mass_properties(&shapes)?,
            friction: def.friction,
            restitution: def.restitution,
            compliance: 0.0,
            shapes,
            path,
            track: None,
            filter: CollisionFilter::default(),
            belt: None,
            still_time: 0.0,
            slumber: None,
            pose,
            twist,
            particle_load: Load::default(),
            given_load: Load::default(),
            load_inputs: def.load_inputs,
            estimated_load: Load::default(),
            inertia_share: 1.0,
            host_step: 0.0,
            impedance: (def.motion == Motion::Coupled).then(Box::default),
            yielding: 1.0,
            spin_gain: Vec3::zeros(),
            impulse: Load::default(),
            wrench: Load::default(),
            geometric_stiffness: 0.0,
            is_jointed: false,
            least_inertia: 0.0,
            free_spin: Vec3::zeros(),
            node: None,
        })
    }

    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.pose.translation.vector
    }

    pub fn world_shapes(&self) -> impl Iterator<Item = PlacedShape> {
        self.shapes.iter().map(|shape| shape.moved_by(&self.pose))
    }

    /// Around its shapes, if it has any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.world_shapes().map(|shape| shape.bounds()).reduce(|a, b| a.joined(&b))
    }

    #[inline]
    pub fn velocity_at(&self, point: &Vec3) -> Vec3 {
        self.twist.at(&(point - self.origin()))
    }

    /// From the origin to the centre of mass, in the world.
    #[inline]
    pub fn center_offset(&self) -> Vec3 {
        self.mass.map_or_else(Vec3::zeros, |mass| self.pose.rotation * mass.center)
    }

    /// The inverse of the mass and of the inertia in the world's axes, if forces move it.
    pub fn mobility(&self) -> Option<(f64, Mat3)> {
        let mass = self.mass.as_ref()?;
        let turn = self.pose.rotation.to_rotation_matrix().into_inner();
        let mut inverse = mass.inertia.try_inverse().unwrap_or_default() / self.inertia_share;
        if inverse.norm() * self.least_inertia > 1.0 {
            inverse = with_eigenvalues_at_most(inverse, 1.0 / self.least_inertia);
        }
        Some((1.0 / (mass.mass * self.inertia_share), turn * inverse * turn.transpose()))
    }

    /// Where its present velocity would take it in `time`, with its centre of mass going straight.
    pub fn pose_after(&self, time: f64) -> Pose {
        let offset = self.center_offset();
        let twist = Twist { linear: self.twist.at(&offset), angular: self.twist.angular };
        let mut moved = twist.advance(&pose(self.origin() + offset, self.pose.rotation), time);
        moved.translation.vector -=
            moved.rotation * self.mass.map_or_else(Vec3::zeros, |mass| mass.center);
        moved
    }

    /// Moves it to [`Self::pose_after`].
    pub fn drift(&mut self, time: f64) {
        if self.twist != Twist::default() {
            let center = Twist { linear: self.twist.at(&self.center_offset()), ..self.twist };
            self.pose = self.pose_after(time);
            self.set_center_twist(center);
        }
    }

    /// All that its host exerts on it, about its centre of mass.
    fn host_load(&self) -> Load {
        self.estimated_load + self.given_load.moved(&self.center_offset())
    }

    /// Its pose and velocity after `time`, under a `share` of `gravity`, of its host's load, and of
    /// `load` about its centre of mass.
    pub fn coasted(&self, load: &Load, gravity: &Vec3, share: f64, time: f64) -> (Pose, Twist) {
        let (inverse_mass, inverse_inertia) = self.mobility().unwrap_or_default();
        let (Load { force, torque }, offset) = (*load + self.host_load(), self.center_offset());
        let twist = Twist {
            linear: self.twist.at(&offset) + (gravity + force * inverse_mass) * (share * time),
            angular: self.twist.angular + inverse_inertia * torque * (share * time),
        };
        let mut moved = twist.advance(&pose(self.origin() + offset, self.pose.rotation), time);
        let offset = moved.rotation * self.mass.map_or_else(Vec3::zeros, |mass| mass.center);
        moved.translation.vector -= offset;
        (moved, Twist { linear: twist.at(&-offset), ..twist })
    }

    /// A host that holds a spring's force over its step feeds it energy, which a damper of this
    /// time (s) takes out again.
    pub fn least_damping_time(&self) -> f64 {
        if self.mass.is_some() { 2.0 * self.host_step } else { 0.0 }
    }

    /// Counts in its impedance a spring that gives it `unit` at `point`, with its damper's time.
    pub fn bear_on_spring(
        &mut self,
        point: &Vec3,
        unit: &Load,
        [stiffness, damping_time]: [f64; 2],
    ) {
        let offset = self.origin() - point;
        if let Some([stiffnesses, dampings]) = self.impedance.as_deref_mut() {
            let row = jacobian(&unit.moved(&offset));
            stiffnesses.ger(stiffness, &row, &row, 1.0);
            dampings.ger(stiffness * damping_time, &row, &row, 1.0);
        }
    }

    /// The same for a contact that is as stiff every way, if it `bears`.
    #[inline]
    pub fn bear_on_contact(&mut self, spring: [f64; 2], bears: bool, point: &Vec3) {
        if self.impedance.is_some() && bears {
            for force in [Vec3::x(), Vec3::y(), Vec3::z()] {
                self.bear_on_spring(point, &Load { force, torque: Vec3::zeros() }, spring);
            }
        }
    }

    /// How well its present spin foretells the next step's: 1 if the last solve left it alone, and
    /// 0 if that changed it by a tenth.
    pub fn steadiness(&self) -> f64 {
        let (change, spin) = (10.0 * self.spin_gain.norm(), self.twist.angular.norm());
        if change > 0.0 { (1.0 - change / spin).max(0.0) } else { 1.0 }
    }

    pub fn receive(&mut self, impulse: Vec3, point: &Vec3) {
        self.impulse.add_at(impulse, &(point - self.origin()));
    }

    /// What its belt adds to the velocity of its surface where that faces `outward`.
    #[inline]
    pub fn belt_velocity(&self, outward: &Vec3) -> Vec3 {
        self.belt
            .as_ref()
            .map_or_else(Vec3::zeros, |belt| belt.run(&self.pose.rotation, outward) * belt.speed)
    }

    /// Counts what its belt's drive gave against an `impulse` there.
    pub fn drive_belt(&mut self, impulse: &Vec3, outward: &Vec3) {
        if let Some(belt) = &mut self.belt {
            belt.impulse -= impulse.dot(&belt.run(&self.pose.rotation, outward));
        }
    }

    /// Whether its belt runs, or particles or a host press on it.
    pub fn is_driven(&self) -> bool {
        self.belt.as_ref().is_some_and(|belt| belt.speed != 0.0)
            || (self.mass.is_some()
                && [self.particle_load, self.given_load] != [Load::default(); 2])
    }

    pub fn meets_ground(&self) -> bool {
        self.motion != Motion::Static && self.slumber.is_none() && !self.filter.ignore_soil
    }

    /// Whether no part of it ever moves as things stand.
    pub fn is_fixed(&self) -> bool {
        self.motion == Motion::Static && !self.is_driven()
    }

    /// No point of its shapes is faster (m/s). Without shapes, it counts as a metre in radius.
    pub fn top_speed(&self) -> f64 {
        let reach = self
            .shapes
            .iter()
            .map(PlacedShape::bounds)
            .map(|bounds| bounds.min.abs().sup(&bounds.max.abs()).norm());
        self.twist.linear.norm() + self.twist.angular.norm() * reach.reduce(f64::max).unwrap_or(1.0)
    }

    /// Sets a prescribed body's velocity for the step from `time`.
    pub fn follow_path(&mut self, time: f64, step: f64) {
        if let (Motion::Prescribed, Some(path)) = (self.motion, &self.path) {
            (self.pose, self.twist) = path.state_at(time, step);
        }
    }

    pub fn add_node(&mut self, problem: &mut Problem, gravity: &Vec3, step: f64) {
        self.node = None;
        self.impedance.iter_mut().for_each(|it| **it = Default::default());
        // Enough to make the stiffness stable at this step; half as much is not.
        self.least_inertia = step * step / 2.0 * std::mem::take(&mut self.geometric_stiffness);
        if self.slumber.is_some() {
            return;
        }
        let (Some(mass), Some((inverse_mass, inverse_inertia))) = (&self.mass, self.mobility())
        else {
            return;
        };
        let offset = self.center_offset();
        // The gyroscopic torque is that of mid-step, when half of the other torques have acted. If
        // they were left out, a top would sink as it precessed.
        let spin = self
            .pose
            .rotation
            .inverse_transform_vector(&(self.twist.angular + self.spin_gain / 2.0));
        let velocity = Twist {
            linear: self.twist.at(&offset),
            angular: self.twist.angular
                + self.pose.rotation * (precess(&mass.inertia, &spin, step) - spin),
        };
        self.free_spin = velocity.angular;
        let Load { force, torque } = self.particle_load.moved(&offset) + self.host_load();
        let acceleration =
            Twist { linear: gravity + force * inverse_mass, angular: inverse_inertia * torque };
        self.node = Some(problem.add_node(inverse_mass, inverse_inertia, &velocity, &acceleration));
    }

    /// The body's side of rows that push it along `directions` at `point`: a link if forces move
    /// it, and otherwise the rates that its motion gives them.
    #[inline]
    pub fn side<const ROWS: usize>(
        &self,
        point: &Vec3,
        directions: [Vec3; ROWS],
    ) -> (Option<(NodeId, [Vec6; ROWS])>, [f64; ROWS]) {
        self.loaded_side(point, directions.map(|force| Load { force, torque: Vec3::zeros() }))
    }

    /// As [`Self::side`], for rows that give it any `units` of force and torque.
    #[inline]
    pub fn loaded_side<const ROWS: usize>(
        &self,
        point: &Vec3,
        units: [Load; ROWS],
    ) -> (Option<(NodeId, [Vec6; ROWS])>, [f64; ROWS]) {
        let Some(node) = self.node else {
            let velocity = self.velocity_at(point);
            return (
                None,
                units.map(|unit| unit.force.dot(&velocity) + unit.torque.dot(&self.twist.angular)),
            );
        };
        let to_center = self.origin() + self.center_offset() - point;
        let mut rows = [Vec6::zeros(); ROWS];
        for (row, unit) in rows.iter_mut().zip(&units) {
            *row = jacobian(&unit.moved(&to_center));
        }
        (Some((node, rows)), [0.0; ROWS])
    }

    /// Gives the problem's last block its [`Self::loaded_side`], for `units` times `sign`.
    #[inline(always)]
    pub fn link<const ROWS: usize>(
        &self,
        problem: &mut Problem,
        point: &Vec3,
        units: &[Load; ROWS],
        sign: f64,
    ) {
        let Some(node) = self.node else {
            let (_, rates) = self.loaded_side(point, *units);
            return problem.add_known_rates(&rates.map(|rate| sign * rate));
        };
        let to_center = self.origin() + self.center_offset() - point;
        let mut rows = [Vec6::zeros(); ROWS];
        for (row, unit) in rows.iter_mut().zip(units) {
            *row = jacobian(&unit.moved(&to_center)) * sign;
        }
        problem.link(node, &rows);
    }

    /// The acceleration of its centre of mass without contacts.
    pub fn free_acceleration(&self, problem: &Problem) -> Vec3 {
        self.node.map_or_else(Vec3::zeros, |node| problem.acceleration(node).linear)
    }

    /// Takes the velocity that carries it through the step just solved.
    pub fn take_solution(&mut self, problem: &Problem, step: f64) {
        if let Some(node) = self.node {
            self.spin_gain = problem.velocity(node).angular - self.free_spin;
            self.set_center_twist(problem.mean_velocity(node, step));
        }
    }

    fn set_center_twist(&mut self, twist: Twist) {
        self.twist = Twist { linear: twist.at(&-self.center_offset()), angular: twist.angular };
    }

    /// As [`Self::mobility`], in the particles' solve.
    pub fn particle_mobility(&self) -> Option<(f64, Mat3)> {
        let (inverse_mass, inverse_inertia) = self.mobility().filter(|_| self.yielding > 0.0)?;
        Some((inverse_mass * self.yielding, inverse_inertia * self.yielding))
    }

    /// Takes the particles' true `impulse` in place of the one that the bodies' solve expected.
    /// Returns the change of velocity at the centre of mass.
    fn exchange_particle_load(&mut self, impulse: &Load, step: f64) -> Twist {
        let expected =
            std::mem::replace(&mut self.particle_load, impulse.scaled(1.0 / step)).scaled(step);
        self.impulse.force += impulse.force;
        self.impulse.torque += impulse.torque;
        let (force, torque) = (impulse.force - expected.force, impulse.torque - expected.torque);
        if [force, torque] == [Vec3::zeros(); 2] {
            return Twist::default();
        }
        self.particle_mobility().map_or_else(Twist::default, |(inverse_mass, inverse_inertia)| {
            Twist {
                linear: force * inverse_mass,
                angular: inverse_inertia * (torque - self.center_offset().cross(&force)),
            }
        })
    }

    /// Moves it to the end of the step, having received `particle_impulse` about its origin.
    pub fn integrate(&mut self, problem: &Problem, particle_impulse: &Load, step: f64) {
        let change = self.exchange_particle_load(particle_impulse, step);
        let is_jointed = std::mem::take(&mut self.is_jointed);
        let (Some(node), Some(mass)) = (self.node, self.mass) else {
            self.pose = self.twist.advance(&self.pose, step);
            return;
        };
        let corrected = |twist: Twist| Twist {
            linear: twist.linear + change.linear,
            angular: twist.angular + change.angular,
        };
        let center = pose(self.origin() + self.center_offset(), self.pose.rotation);
        // The change is that of a free body. It would pull a joint apart, so there it only adds to
        // the velocity that the next solve shares out.
        let mean = problem.mean_velocity(node, step);
        let center = if is_jointed { mean } else { corrected(mean) }.advance(&center, step);
        self.pose =
            pose(center.translation.vector - center.rotation * mass.center, center.rotation);
        self.set_center_twist(corrected(problem.velocity(node)));
    }
}

fn with_eigenvalues_at_most(symmetric: Mat3, most: f64) -> Mat3 {
    // Most bodies' axes are principal, and a track has hundreds of them.
    if [symmetric.m21, symmetric.m31, symmetric.m32] == [0.0; 3] {
        return Mat3::from_diagonal(&symmetric.diagonal().map(|value| value.min(most)));
    }
    let mut principal = symmetric.symmetric_eigen();
    principal.eigenvalues.apply(|value| *value = value.min(most));
    principal.recompose()
}

/// The spin, in the body's axes, after a `step` of Euler's torque-free equations.
///
/// The implicit midpoint rule keeps both energy and the size of the angular momentum. Where the
/// body turns too far in a step for Newton's method, the spin is left as it is.
fn precess(inertia: &Mat3, spin: &Vec3, step: f64) -> Vec3 {
    const ITERATIONS: usize = 8;
    let mut middle = *spin;
    for _ in 0..ITERATIONS {
        let momentum = inertia * middle;
        let residual = inertia * (middle - spin) + middle.cross(&momentum) * (step / 2.0);
        if residual.norm_squared() <= 1e-24 * momentum.norm_squared() {
            return middle * 2.0 - spin;
        }
        let slope =
            inertia + (middle.cross_matrix() * inertia - momentum.cross_matrix()) * (step / 2.0);
        let Some(inverse) = slope.try_inverse() else { break };
        middle -= inverse * residual;
    }
    *spin
}
