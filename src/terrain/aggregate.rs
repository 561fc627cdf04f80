//! A wedge as a body in the direct solve, between the tool's face and the failure plane.
//!
//! Held between two planes it cannot turn, so it is a point mass. Both contacts are elastic up to
//! their Mohr–Coulomb strength, so a slow tool feels the whole force and a stalled one stays put.

use crate::math::{Load, Mat3, Twist, Vec3};
use crate::rigid::Body;
use crate::solver::{BlockId, Law, NodeId, Problem, Projection, Row, Vec6, jacobian};
use serde::{Deserialize, Serialize};

/// Damps the wedge on its springs at any step (s).
pub(super) const DAMPING_TIME: f64 = 0.005;

/// One side of a wedge, for one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interface {
    /// The normal, into the wedge, and two tangents.
    pub axes: [Vec3; 3],
    pub friction: f64,
    /// Its strength in shear and in tension, under no normal force (N).
    pub cohesion: f64,
}

/// A wedge's mass and contacts, for one step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mechanism {
    pub mass: f64,
    pub face: Interface,
    pub ground: Interface,
    /// Where the face's force acts.
    pub center_of_pressure: Vec3,
    pub stiffness: f64,
    /// The face's normal force at which the soil crushes (N).
    pub greatest_push: f64,
    /// Loose soil fills any wider gap behind a retreating face (m).
    pub widest_gap: f64,
}

/// What one side remembers, along its axes.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Springs {
    loads: [f64; 3],
    forces: [f64; 3],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Aggregate {
    pub velocity: Vec3,
    /// That velocity along the normals of the face and of the failure plane.
    normal_speeds: [f64; 2],
    /// The face drove it over the failure plane in the last step.
    pub failing: bool,
    face: Springs,
    ground: Springs,
    /// Between it and a face that has drawn back (m).
    gap: f64,
}

/// An aggregate's place in a problem.
#[derive(Clone, Copy, Debug)]
pub(super) struct Posed {
    node: NodeId,
    face: BlockId,
    ground: BlockId,
}

impl Interface {
    fn jacobian(&self) -> [Vec6; 3] {
        self.axes.map(|axis| jacobian(&Load { force: axis, torque: Vec3::zeros() }))
    }

    pub fn block(
        &self,
        springs: &Springs,
        stiffness: f64,
        rates: [f64; 3],
        gap: f64,
    ) -> ([Row; 3], Projection) {
        let mut rows = [0, 1, 2].map(|row| {
            let law =
                Law::Spring { load: springs.loads[row], stiffness, damping_time: DAMPING_TIME };
            Row::new(law, rates[row], springs.forces[row])
        });
        let cohesion = if gap > 0.0 { 0.0 } else { self.cohesion };
        rows[0].bounds[0] = -cohesion;
        if gap > 0.0 {
            rows[0].law = Law::Spring { load: -stiffness * gap, stiffness, damping_time: 0.0 };
        }
        (rows, Projection::Cone { friction: self.friction, cohesion, always_direct: true })
    }
}

impl Springs {
    pub fn is_slack(&self) -> bool {
        self.loads[0] <= 0.0
    }

    pub fn scale(&mut self, factor: f64) {
        self.loads = self.loads.map(|load| load * factor);
    }

    pub fn of(rows: &[Row]) -> Self {
        Self {
            loads: [0, 1, 2].map(|row| rows[row].law.load()),
            forces: [0, 1, 2].map(|row| rows[row].force),
        }
    }
}

impl Aggregate {
    /// Soil that joins a wedge of `mass` starts at rest, which is the drag that grows with speed.
    pub fn take_in(&mut self, mass: f64, joining: f64) {
        let kept = mass / (mass + joining);
        self.velocity *= kept;
        self.normal_speeds = self.normal_speeds.map(|speed| speed * kept);
    }

    /// Its velocity between this step's planes. Choosing another failure plane is not an event in
    /// the soil, so it must not strike the wedge.
    fn velocity_in(&self, wedge: &Mechanism) -> Vec3 {
        let ([face, _, along], [ground, ..]) = (wedge.face.axes, wedge.ground.axes);
        let ([on_face, on_ground], cos) = (self.normal_speeds, face.dot(&ground));
        let sin_squared = 1.0 - cos * cos;
        if sin_squared < 0.01 {
            return self.velocity;
        }
        let across = face * (on_face - cos * on_ground) + ground * (on_ground - cos * on_face);
        across / sin_squared + along * along.dot(&self.velocity)
    }

    pub fn add_rows(
        &self,
        problem: &mut Problem,
        wedge: &Mechanism,
        tool: &Body,
        gravity: &Vec3,
    ) -> Posed {
        let moving = |linear| Twist { linear, angular: Vec3::zeros() };
        let node = problem.add_node(
            1.0 / wedge.mass,
            Mat3::zeros(),
            &moving(self.velocity_in(wedge)),
            &moving(*gravity),
        );
        let (link, rates) = tool.side(&wedge.center_of_pressure, wedge.face.axes.map(|axis| -axis));
        let (mut rows, cone) = wedge.face.block(&self.face, wedge.stiffness, rates, self.gap);
        rows[0].bounds[1] = wedge.greatest_push;
        let face =
            problem.add_block(rows, cone, link.into_iter().chain([(node, wedge.face.jacobian())]));
        let (rows, cone) = wedge.ground.block(&self.ground, wedge.stiffness, [0.0; 3], 0.0);
        let ground = problem.add_block(rows, cone, [(node, wedge.ground.jacobian())]);
        Posed { node, face, ground }
    }

    /// Returns the impulse on `tool`, whose velocity is already that of this step.
    pub fn take_solution(
        &mut self,
        problem: &Problem,
        posed: &Posed,
        wedge: &Mechanism,
        tool: &Body,
        step: f64,
    ) -> Vec3 {
        let face = problem.rows_of(posed.face);
        self.velocity = problem.velocity(posed.node).linear;
        self.normal_speeds =
            [wedge.face, wedge.ground].map(|side| side.axes[0].dot(&self.velocity));
        (self.face, self.ground) = (Springs::of(face), Springs::of(problem.rows_of(posed.ground)));

        let normal = wedge.face.axes[0];
        let advance = normal.dot(&tool.velocity_at(&wedge.center_of_pressure));
        let parting = normal.dot(&self.velocity) - advance;
        let let_go = face[0].force <= face[0].bounds[0] * (1.0 - 1e-9);
        self.gap =
            if let_go { (self.gap + parting * step).clamp(0.0, wedge.widest_gap) } else { 0.0 };

        let [pressure, shear @ ..] = self.ground.forces;
        let strength = wedge.ground.friction * pressure.max(0.0) + wedge.ground.cohesion;
        let broken = shear[0].hypot(shear[1]) >= 0.99 * strength
            || pressure <= -0.99 * wedge.ground.cohesion;
        self.failing = broken && advance > 0.0 && normal.dot(&self.velocity) > advance / 2.0;
        -face.iter().zip(&wedge.face.axes).map(|(row, axis)| axis * row.impulse).sum::<Vec3>()
    }
}
