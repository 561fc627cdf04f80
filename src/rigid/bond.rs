//! A cohesive interface between two bodies' faces: elastic up to its strength in tension and in
//! Mohr–Coulomb shear, and then softening linearly as it opens or slips (Hillerborg et al. 1976).
//!
//! While any of it holds, its points are its bodies' only contacts with each other.

use super::Body;
use crate::error::{Error, Result, in_range};
use crate::geometry::Face;
use crate::id::{Arena, Key};
use crate::math::{Vec3, tangents, to_local, to_world};
use crate::soil::STRENGTHS;
use crate::solver::{BlockId, Law, Problem, Projection, Row};
use serde::{Deserialize, Serialize};

/// Once a crack is this share of the bond's width, and this many times as wide as breaks it, it has
/// run through. An edge that only bears would otherwise stay as a hinge.
const GAPING: [f64; 2] = [0.02, 10.0];

/// What holds two faces together. Friction is that of their bodies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct BondDef {
    /// Normal stress over opening (Pa/m).
    pub stiffness: f64,
    /// Shear stress over slip (Pa/m). `None` is the same.
    #[serde(default)]
    pub shear_stiffness: Option<f64>,
    /// In Pa.
    pub tensile_strength: f64,
    /// Shear strength under no normal stress (Pa).
    pub cohesion: f64,
    /// The work that breaks it, by opening or by slip, beside that of friction (J/m²).
    pub fracture_energy: f64,
}

impl BondDef {
    /// As stiff in shear as across.
    pub fn new(stiffness: f64, tensile_strength: f64, cohesion: f64, fracture_energy: f64) -> Self {
        Self { stiffness, shear_stiffness: None, tensile_strength, cohesion, fracture_energy }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        in_range("stiffness", self.stiffness, 1.0..=1e15)?;
        in_range("shear_stiffness", self.shear_stiffness(), 1.0..=1e15)?;
        in_range("tensile_strength", self.tensile_strength, STRENGTHS)?;
        in_range("cohesion", self.cohesion, STRENGTHS)?;
        in_range("fracture_energy", self.fracture_energy, 1e-6..=1e12)?;
        if self.tensile_strength.max(self.cohesion) < 1e-6 {
            return Err(Error::invalid(
                "cohesion",
                "is 0, and so is tensile_strength; faces that only rub need no bond",
            ));
        }
        let stored = (self.tensile_strength.powi(2) / self.stiffness)
            .max(self.cohesion.powi(2) / self.shear_stiffness())
            / 2.0;
        if self.fracture_energy < stored {
            let why = format!(
                "is {}; it must be at least {stored:.3e}, which is what its stiffness stores at its strength",
                self.fracture_energy
            );
            return Err(Error::invalid("fracture_energy", why));
        }
        Ok(())
    }

    fn shear_stiffness(&self) -> f64 {
        self.shear_stiffness.unwrap_or(self.stiffness)
    }

    /// The opening and the slip that each break it alone (m).
    fn reaches(&self) -> [f64; 2] {
        let strongest = self.tensile_strength.max(self.cohesion);
        [self.tensile_strength, self.cohesion]
            .map(|own| 2.0 * self.fracture_energy / if own < 1e-6 { strongest } else { own })
    }
}

/// A bond after the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BondReport {
    /// In m².
    pub area: f64,
    /// The share of its strength that it has lost, as a mean over its area. At 1 it is broken.
    pub damage: f64,
    /// The work that has gone into that (J).
    pub dissipated_energy: f64,
    /// On its second body, at the step's end (N). It is zero once it is broken.
    pub force: [f64; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Point {
    /// In each body.
    anchors: [Vec3; 2],
    /// In the first body, and out of it.
    normal: Vec3,
    area: f64,
    /// The widest that it has cracked, and all that it has slipped (m).
    crack: f64,
    slip: f64,
    /// The last step's part of that.
    last_slip: f64,
    /// Along its axes: the last forces, and the shear that its springs hold (N).
    forces: [f64; 3],
    shears: [f64; 2],
    /// Its rows in this step, and their cohesion (N).
    #[serde(skip)]
    posed: Option<(BlockId, f64)>,
}

impl Point {
    fn damage(&self, def: &BondDef) -> f64 {
        let [opening, slip] = def.reaches();
        (self.crack / opening + self.slip / slip).min(1.0)
    }

    /// Where the second body has it, the way there from where the first has it, and its axes.
    fn place(&self, [first, second]: [&Body; 2]) -> (Vec3, Vec3, [Vec3; 3]) {
        let (at, [along, across]) =
            (to_world(&second.pose, &self.anchors[1]), tangents(&self.normal));
        (
            at,
            at - to_world(&first.pose, &self.anchors[0]),
            [self.normal, along, across].map(|axis| first.pose.rotation * axis),
        )
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bond {
    pub name: String,
    pub def: BondDef,
    pub bodies: [Key; 2],
    points: Vec<Point>,
    is_broken: bool,
    force: Vec3,
}

impl Bond {
    /// Over `faces` of the first body, in the world. Each has a point at every corner and one at its
    /// centre, with shares of its area that give it its true stiffness against bending.
    pub fn new(
        name: &str,
        def: BondDef,
        keys: [Key; 2],
        bodies: &Arena<Body>,
        faces: &[Face],
    ) -> Self {
        let mut points = Vec::new();
        for face in faces {
            let (area, center) = face.measure();
            let fan = face
                .edges()
                .map(|ends| ends.map(|end| end - center))
                .map(|[a, b]| (a.cross(&b).norm() / 2.0, a, b));
            let second_moment: f64 = fan
                .clone()
                .map(|(part, a, b)| part * (a.dot(&a) + a.dot(&b) + b.dot(&b)) / 6.0)
                .sum();
            let share = second_moment
                / fan.clone().map(|(part, a, b)| part * (a.dot(&a) + b.dot(&b)) / 2.0).sum::<f64>();
            let corners =
                fan.clone().zip(fan.cycle().skip(1)).map(|((before, _, corner), (after, ..))| {
                    (center + corner, share * (before + after) / 2.0)
                });
            let corners: Vec<_> =
                corners.take(face.corners.len()).chain([(center, (1.0 - share) * area)]).collect();
            points.extend(corners.into_iter().filter(|it| it.1 > 0.0).map(|(at, area)| Point {
                anchors: keys.map(|key| to_local(&bodies[key].pose, &at)),
                normal: bodies[keys[0]].pose.rotation.inverse_transform_vector(&face.space.normal),
                area,
                crack: 0.0,
                slip: 0.0,
                last_slip: 0.0,
                forces: [0.0; 3],
                shears: [0.0; 2],
                posed: None,
            }));
        }
        Self {
            name: name.into(),
            def,
            bodies: keys,
            points,
            is_broken: false,
            force: Vec3::zeros(),
        }
    }

    /// Its bodies, while it keeps them from touching.
    pub fn parted(&self) -> Option<[Key; 2]> {
        (!self.is_broken).then_some(self.bodies)
    }

    pub fn sever(&mut self) {
        (self.is_broken, self.force) = (true, Vec3::zeros());
    }

    pub fn report(&self) -> BondReport {
        let sum = |of: fn(f64) -> f64| {
            self.points.iter().map(|it| it.area * of(it.damage(&self.def))).sum::<f64>()
        };
        let area = sum(|_| 1.0);
        BondReport {
            area,
            damage: if self.is_broken { 1.0 } else { sum(|damage| damage) / area },
            dissipated_energy: self.def.fracture_energy * sum(|damage| damage * (2.0 - damage)),
            force: self.force.into(),
        }
    }

    /// Cracks it as far as its bodies have parted.
    pub fn measure(&mut self, bodies: &Arena<Body>) {
        let Some(pair) = self.parted().map(|keys| keys.map(|key| &bodies[key])) else { return };
        let (def, [opening, slip]) = (&self.def, self.def.reaches());
        let gaping = GAPING[0] * self.points.iter().map(|it| it.area).sum::<f64>().sqrt()
            + GAPING[1] * opening.max(slip);
        let (mut holds, mut gapes) = (false, false);
        for point in &mut self.points {
            let (_, parting, [normal, ..]) = point.place(pair);
            let stretch = (1.0 - point.damage(def)) * def.tensile_strength / def.stiffness;
            point.crack = point.crack.max(parting.dot(&normal) - stretch);
            holds |= point.damage(def) < 1.0;
            gapes |= point.crack.max(point.slip) > gaping;
        }
        if gapes || !holds {
            self.sever();
        }
    }

    pub fn add_rows(&mut self, problem: &mut Problem, bodies: &Arena<Body>, step: f64) {
        let Some(pair) = self.parted().map(|keys| keys.map(|key| &bodies[key])) else { return };
        let (def, friction) = (&self.def, (pair[0].friction * pair[1].friction).sqrt());
        for point in &mut self.points {
            let (at, parting, axes) = point.place(pair);
            let ((first, first_rates), (second, second_rates)) =
                (pair[0].side(&at, axes.map(|it| -it)), pair[1].side(&at, axes));
            if first.is_none() && second.is_none() {
                point.posed = None;
                continue;
            }
            let (opening, left) = (parting.dot(&axes[0]), 1.0 - point.damage(def));
            // A step that would carry it past breaking must take no more work than is left in it.
            let travel =
                (pair[1].velocity_at(&at) - pair[0].velocity_at(&at)).dot(&axes[0]).max(0.0) * step;
            let most =
                |travel: f64| def.fracture_energy * left * left / travel.max(f64::MIN_POSITIVE);
            let tension = point.area * (left * def.tensile_strength).min(most(travel));
            let midway = (left - point.last_slip / def.reaches()[1] / 2.0).max(left / 2.0);
            let cohesion = point.area * (midway * def.cohesion).min(most(point.last_slip));

            let give = if opening > 0.0 && tension > 0.0 { point.crack / tension } else { 0.0 };
            let normal = Law::Position {
                violation: opening,
                compliance: 1.0 / (def.stiffness * point.area) + give,
            };
            let shear = |load| Law::Spring {
                load,
                stiffness: def.shear_stiffness() * point.area,
                damping_time: step,
            };
            let laws = [normal, shear(point.shears[0]), shear(point.shears[1])];
            let mut rows = [0, 1, 2].map(|row| {
                Row::new(laws[row], first_rates[row] + second_rates[row], point.forces[row])
            });
            rows[0].bounds[0] = -tension;
            let cone = Projection::Cone { friction, cohesion, always_direct: false };
            point.posed =
                Some((problem.add_block(rows, cone, first.into_iter().chain(second)), cohesion));
        }
    }

    /// Its bodies' velocities are already those of this step. Asleep, it goes on giving its last forces.
    pub fn take_solution(&mut self, problem: &Problem, bodies: &mut Arena<Body>, step: f64) {
        let Some(keys) = self.parted() else { return };
        self.force = Vec3::zeros();
        for point in &mut self.points {
            let pair = keys.map(|key| &bodies[key]);
            let (at, _, axes) = point.place(pair);
            let mut impulses = point.forces.map(|force| force * step);
            if let Some((block, cohesion)) = point.posed {
                let (rows, velocity) =
                    (problem.rows_of(block), pair[1].velocity_at(&at) - pair[0].velocity_at(&at));
                let before =
                    std::mem::replace(&mut point.shears, [1, 2].map(|row| rows[row].law.load()));
                (point.forces, impulses) =
                    ([0, 1, 2].map(|row| rows[row].force), [0, 1, 2].map(|row| rows[row].impulse));
                let [along, across] = [0, 1].map(|at| {
                    velocity.dot(&axes[1 + at]) * step
                        + (point.shears[at] - before[at])
                            / (self.def.shear_stiffness() * point.area)
                });
                // Beneath its strength, any such slip is only what a solve has left unconverged.
                let strength = (pair[0].friction * pair[1].friction).sqrt()
                    * point.forces[0].max(0.0)
                    + cohesion;
                let yields = point.forces[1].hypot(point.forces[2]) >= 0.99 * strength;
                point.last_slip = if yields { along.hypot(across) } else { 0.0 };
                point.slip += point.last_slip;
            }
            let sum =
                |parts: [f64; 3]| axes[0] * parts[0] + axes[1] * parts[1] + axes[2] * parts[2];
            self.force += sum(point.forces);
            bodies[keys[0]].receive(-sum(impulses), &at);
            bodies[keys[1]].receive(sum(impulses), &at);
        }
    }
}
