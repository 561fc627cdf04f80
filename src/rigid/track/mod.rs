//! Tracks: links, the pins between them, and how they ride on their wheels.

mod def;
mod fit;
mod ride;
mod wrap;

pub use def::{GrouserDef, TrackDef};
pub(crate) use fit::Fit;

use super::Body;
use crate::id::{Arena, Key};
use crate::math::{Load, Mat3, Pose, Vec3};
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use ride::Teeth;
use serde::{Deserialize, Serialize};

/// How far (m) a link may stray to either side of a wheel before its guide bears.
fn guide_play(def: &TrackDef) -> f64 {
    def.width / 100.0
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Wheel {
    body: Key,
    /// Of its cylinder, in the body.
    frame: Pose,
    radius: f64,
    width: f64,
    teeth: Option<Teeth>,
}

impl Wheel {
    fn hub(&self, bodies: &Arena<Body>) -> Pose {
        bodies[self.body].pose * self.frame
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Track {
    pub name: String,
    pub def: TrackDef,
    pub pitch: f64,
    pub links: Vec<Key>,
    wheels: Vec<Wheel>,
    /// Of the pin after each link: its last forces along that link's axes, then its torques about
    /// x, z and y.
    forces: Vec<[f64; 6]>,
    #[serde(skip)]
    pins: Vec<BlockId>,
    /// Each link's centre and axes in this step.
    #[serde(skip)]
    frames: Vec<(Vec3, Mat3)>,
}

impl Track {
    /// `links` are the keys that the links of `fit` were given.
    pub fn new(name: &str, def: &TrackDef, fit: Fit, links: Vec<Key>) -> Self {
        Self {
            name: name.into(),
            def: def.clone(),
            pitch: fit.pitch,
            wheels: fit.wheels,
            forces: vec![[-def.tension, 0.0, 0.0, 0.0, 0.0, 0.0]; links.len()],
            links,
            pins: Vec::new(),
            frames: Vec::new(),
        }
    }

    pub fn wheels(&self) -> impl Iterator<Item = Key> {
        self.wheels.iter().map(|wheel| wheel.body)
    }

    pub fn is_asleep(&self, bodies: &Arena<Body>) -> bool {
        bodies[self.links[0]].slumber.is_some()
    }

    /// The index of each link, and of the next.
    fn neighbours(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let count = self.links.len();
        (0..count).map(move |index| (index, (index + 1) % count))
    }

    /// The mean and the greatest pull along a link (N).
    pub fn tensions(&self) -> [f64; 2] {
        let pulls = || self.forces.iter().map(|forces| -forces[0]);
        [pulls().sum::<f64>() / self.links.len() as f64, pulls().fold(f64::MIN, f64::max)]
    }

    /// The furthest that two links have come apart at a pin (m).
    pub fn gap(&self, bodies: &Arena<Body>) -> f64 {
        let end = |index: usize, side: f64| {
            let link = &bodies[self.links[index]];
            link.origin() + link.pose.rotation * Vec3::x() * (side * self.pitch / 2.0)
        };
        self.neighbours()
            .map(|(own, next)| (end(next, -1.0) - end(own, 1.0)).norm())
            .fold(0.0, f64::max)
    }

    /// How fast the links run round (m/s), positive as its first wheel turns about its axis.
    pub fn speed(&self, bodies: &Arena<Body>) -> f64 {
        let links = || self.links.iter().map(|&key| &bodies[key]);
        let count = self.links.len() as f64;
        let center = links().map(Body::origin).sum::<Vec3>() / count;
        let drift = links().map(|link| link.twist.linear).sum::<Vec3>() / count;
        // The loop's own turning is the mean of the links' less what going round gives them.
        let [mut run, mut sweep, mut spin] = [0.0; 3];
        for link in links() {
            let [along, axis] = [Vec3::x(), Vec3::y()].map(|axis| link.pose.rotation * axis);
            run += (link.twist.linear - drift).dot(&along) / count;
            sweep += axis.cross(&(link.origin() - center)).dot(&along) / count;
            spin += link.twist.angular.dot(&axis) / count;
        }
        let lap = std::f64::consts::TAU / (self.pitch * count);
        -(run - spin * sweep) / (1.0 + lap * sweep).max(0.01)
    }

    /// See [`super::Joint::stiffen`]. A slack link can be snatched taut within a step, so each is
    /// ready for the greatest pull in the loop.
    pub fn stiffen(&self, bodies: &mut Arena<Body>) {
        let pulls = self.forces.iter().map(|&[x, y, z, ..]| Vec3::new(x, y, z).norm());
        let stiffness = pulls.fold(self.def.tension, f64::max) * self.pitch;
        for &link in &self.links {
            bodies[link].is_jointed = true;
            bodies[link].geometric_stiffness += stiffness;
        }
    }

    pub fn add_rows(&mut self, problem: &mut Problem, bodies: &Arena<Body>, step: f64) {
        self.pins.clear();
        for (own, next) in self.neighbours() {
            let pin = self.add_pin(problem, bodies, own, next);
            self.pins.push(pin);
        }
        self.add_teeth(problem, bodies, step);
    }

    fn add_pin(
        &self,
        problem: &mut Problem,
        bodies: &Arena<Body>,
        own: usize,
        next: usize,
    ) -> BlockId {
        let ((center, axes), (next_center, next_axes)) = (&self.frames[own], &self.frames[next]);
        let [x, y, z] = [0, 1, 2].map(|axis| Vec3::from(axes.column(axis)));
        let point = next_center - next_axes.column(0) * (self.pitch / 2.0);
        let apart = point - center - x * (self.pitch / 2.0);
        let compliance = 1.0 / self.def.stiffnesses(self.pitch)[0];
        let slide = |axis: &Vec3| Law::Position { violation: apart.dot(axis), compliance };
        // The pin's stiffness is spread evenly along it.
        let tilt = |violation| Law::Position {
            violation,
            compliance: compliance * 12.0 / self.def.width.powi(2),
        };
        let theirs = next_axes.column(1);
        let turn = Law::Velocity { compliance: 1.0 / self.def.pin_damping.max(1e-30) };
        let laws =
            [slide(&x), slide(&y), slide(&z), tilt(theirs.dot(&z)), tilt(-theirs.dot(&x)), turn];
        let mut rows = [Row::new(turn, 0.0, 0.0); 6];
        for (index, row) in rows.iter_mut().enumerate() {
            (row.law, row.force) = (laws[index], self.forces[own][index]);
        }
        let (push, twist) = (
            |force| Load { force, torque: Vec3::zeros() },
            |torque| Load { force: Vec3::zeros(), torque },
        );
        let units = [push(x), push(y), push(z), twist(x), twist(z), twist(y)];
        let pin = problem.open_block(&rows, Projection::Box);
        bodies[self.links[own]].link(problem, &point, &units, -1.0);
        bodies[self.links[next]].link(problem, &point, &units, 1.0);
        pin
    }

    pub fn take_solution(&mut self, problem: &Problem) {
        for (forces, &pin) in self.forces.iter_mut().zip(&self.pins) {
            *forces = std::array::from_fn(|row| problem.rows_of(pin)[row].force);
        }
        let teeth = self.wheels.iter_mut().filter_map(|wheel| wheel.teeth.as_mut());
        teeth.for_each(|teeth| teeth.take_solution(problem));
    }
}
