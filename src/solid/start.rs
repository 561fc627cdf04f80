//! Making a solid: its materials, its path, and the stress that it starts with.

use super::awake::Awake;
use super::def::{Boundary, SolidDef, SolidMethod, Stabilisation};
use super::field::Field;
use super::implicit::Operator;
use super::lattice::{Lattice, Place, places_in};
use super::material::{Cell, Material};
use super::tensor::{Sym, from_mat3, to_mat3};
use super::{Particles, Scheme, Solid, Work};
use crate::error::{Error, ErrorKind, Result};
use crate::id::Key;
use crate::math::{Mat3, Vec2, Vec3, pose, rotation_from_degrees};
use crate::soil::SoilDef;
use std::f64::consts::{FRAC_1_SQRT_2, PI};

/// Past this many substeps in a step, `Auto` takes the implicit path.
const AUTO_SUBSTEPS: f64 = 200.0;
/// More would look like a hang.
const MAX_SUBSTEPS: f64 = 1e5;
/// Of all particles together: half a minute, once they are awake.
const MAX_PARTICLE_SUBSTEPS: f64 = 1e9;
/// Particles times the square of those in the smallest cross-section, which is how the time of a
/// factorisation grows. This is a cube of 18, and takes seconds.
const MAX_IMPLICIT_WORK: f64 = 6.2e8;
/// The divergence of stress couples particles twice as far apart.
const DIVERGENCE_WORK: f64 = 4.0;
/// However thin it is, each has about a hundred blocks of the matrix.
const MAX_IMPLICIT_PARTICLES: usize = 20_000;
/// Of the substep at which the shortest wave would be unstable.
const SAFETY: f64 = 0.9;
/// The fast path's damping time over its longest substep. It quiets the shortest waves only.
const DAMPING: f64 = 0.25;
/// The damping ratio of the slowest shear wave in ground, for the energy that a deeper bed would
/// carry away.
const RADIATION: f64 = 0.2;
/// Ground may be this much compressed by its own weight.
const MAX_STRAIN: f64 = 0.15;

impl Scheme {
    fn new(def: &SolidDef, lattice: &Lattice, levels: &[Material], step: f64) -> Result<Self> {
        let frequency = highest_frequency(lattice, levels);
        let substep = SAFETY * 2.0 / (frequency * (1.0 + 2.0 * DAMPING).sqrt());
        let fits = fits_implicit(def, lattice);
        let is_implicit = def.method == SolidMethod::Implicit
            || def.needs_implicit()
            || (def.method == SolidMethod::Auto && fits && step > AUTO_SUBSTEPS * substep);
        let [x, y, z] = lattice.counts();
        if is_implicit && !fits {
            let why = format!(
                "gives {x} x {y} x {z} particles, too many for the implicit method, whose limit is a cube of 18 (14 with stress_divergence), and {MAX_IMPLICIT_PARTICLES} in any shape; use a larger spacing"
            );
            return Err(Error::new(ErrorKind::Limit, why).within("spacing"));
        }
        let most = MAX_SUBSTEPS.min((MAX_PARTICLE_SUBSTEPS / lattice.len() as f64).floor());
        if !is_implicit && step > most * substep {
            let why = format!(
                "is {}, at which this material needs substeps of {substep:.1e} s; the limit for {x} x {y} x {z} particles is {most} in a step, so use a larger spacing or a shorter step",
                def.spacing
            );
            return Err(Error::new(ErrorKind::Limit, why).within("spacing"));
        }
        let slowness = |level: &Material| (level.density / level.shear).sqrt();
        let crossing = levels.iter().map(slowness).sum::<f64>() / z as f64 * def.size[2];
        Ok(Self {
            is_implicit,
            operator: def.gradient_operator,
            stabilisation: def.stabilisation,
            substep,
            damping_time: DAMPING * substep,
            drag: if lattice.is_anchored() { RADIATION * PI / crossing } else { 0.0 },
        })
    }
}

fn fits_implicit(def: &SolidDef, lattice: &Lattice) -> bool {
    let section = lattice.len() / lattice.counts().into_iter().max().unwrap_or(1);
    let factor = match def.stabilisation {
        Stabilisation::StressDivergence(f64::MIN_POSITIVE..) => DIVERGENCE_WORK,
        _ => 1.0,
    };
    lattice.len() <= MAX_IMPLICIT_PARTICLES
        && factor * lattice.len() as f64 * (section as f64).powi(2) <= MAX_IMPLICIT_WORK
}

/// A bound (rad/s) that a test holds against the lattice's eigenvalues. One-sided differences make
/// the faces the stiffest, and more so where two faces are close.
pub(super) fn highest_frequency(lattice: &Lattice, levels: &[Material]) -> f64 {
    let steepness = lattice.columns().map(|column| lattice.gradient(column).norm_squared());
    let leaning = 1.0 + steepness.fold(0.0, f64::max);
    let parts = lattice.axes.map(|axis| match axis.count {
        2 => 4.0,
        3 => 2.0,
        _ => 1.6,
    } / axis.pitch.powi(2));
    let (sum, most) = (parts.iter().sum::<f64>(), parts.into_iter().fold(0.0, f64::max));
    let bonds: f64 = lattice.axes.iter().map(|axis| 4.0 / axis.pitch.powi(2)).sum();
    let stiffness = |level: &Material| {
        let cells = level.lame * sum + level.shear * (most + sum / 2.0).max(2.0 * most);
        (cells * leaning.min(2.0).max(level.distortion()) + level.shear * bonds / 4.0)
            .max(level.shear * bonds * 1.1)
    };
    let lightest = levels.iter().fold(f64::MAX, |least, level| least.min(level.density));
    (levels.iter().map(stiffness).fold(0.0, f64::max) / lightest).sqrt()
}

impl Solid {
    /// `soils` are its own, and then one for each layer. `step` is the world's.
    pub fn new(
        name: &str,
        soil: Key,
        soils: &[&SoilDef],
        def: &SolidDef,
        gravity: &Vec3,
        step: f64,
    ) -> Result<Self> {
        def.validate()?;
        let lattice = Lattice::new(def)?;
        let up = lattice.axes[2];
        let soil_at = |z: usize| {
            let depth = -up.coordinate(z) + 1e-9 * up.pitch;
            soils[def.layers.iter().filter(|layer| layer.depth <= depth).count()]
        };
        let levels: Vec<_> = (0..up.count).map(|z| Material::new(soil_at(z), def)).collect();
        if levels.iter().any(|level| level.surface.is_pinched()) {
            let why = "has caps that overlap; raise its cap.compression or its cap.tension";
            return Err(Error::invalid("soil", why));
        }
        let pose = pose(def.position.into(), rotation_from_degrees(def.rotation_deg));
        let packs = lattice.packs();
        let is_ground =
            def.base != Boundary::Free && (pose.rotation * Vec3::z()).z >= FRAC_1_SQRT_2;
        let mut solid = Self {
            name: name.into(),
            soil,
            pose,
            spacing: def.spacing,
            map_position: def.map_position,
            scheme: Scheme::new(def, &lattice, &levels, step)?,
            gravity: pose.rotation.inverse_transform_vector(gravity),
            surcharges: def.surcharges.clone(),
            age: 0.0,
            particles: Particles {
                shifts: Field::zeros(packs),
                velocities: Field::zeros(packs),
                accelerations: Field::zeros(packs),
                loads: Field::zeros(packs),
                cells: Field::zeros(packs),
                bonds: Field::zeros(packs),
            },
            awake: Awake::new(
                &lattice,
                (is_ground && !def.needs_implicit())
                    .then(|| def.wake_distance.unwrap_or(def.size[2])),
            ),
            is_ground,
            lattice,
            levels,
            contacts: Vec::new(),
            work: Work::default(),
        };
        if solid.is_ground() {
            let frictions: Vec<_> = (0..up.count).map(|z| soil_at(z).friction_angle()).collect();
            solid.bear_own_weight(&frictions)?;
        } else {
            solid.start_unstressed(def);
        }
        Ok(solid)
    }

    /// F as a column starts.
    pub(super) fn first_shape(&self, column: [usize; 2]) -> Mat3 {
        Mat3::identity() + Vec3::z() * self.lattice.gradient(column).push(0.0).transpose()
    }

    fn start_unstressed(&mut self, def: &SolidDef) {
        let [velocity, spin] = [def.velocity, def.angular_velocity]
            .map(|given| self.pose.rotation.inverse_transform_vector(&given.into()));
        let center = Vec3::z() * (-def.size[2] / 2.0);
        for place in self.lattice.places() {
            let slot = self.lattice.slot(place);
            let deformation = from_mat3(&self.first_shape([place[0], place[1]]));
            let own = velocity + spin.cross(&(self.lattice.position(place) - center));
            self.awake.top_speed = self.awake.top_speed.max(own.norm());
            let particles = &mut self.particles;
            particles.cells.set(slot, Cell { deformation, ..Cell::default() }.parts());
            particles.velocities.set_vector(slot, own);
            particles.loads.set_vector(slot, self.gravity);
            let falling = self.gravity.component_mul(&self.lattice.freedom(place));
            particles.accelerations.set_vector(slot, falling);
        }
    }

    /// Gives each particle the stress of an endless slope. What that leaves unbalanced, where the
    /// top curves, is held by a dead load, so ground that can stand starts exactly at rest. Ground
    /// that cannot starts awake, and fails.
    fn bear_own_weight(&mut self, frictions: &[f64]) -> Result<()> {
        let (mut operator, mut terms) = (Operator::new(self.scheme.operator), Vec::new());
        let mut forces = vec![Vec3::zeros(); self.lattice.packs() * crate::parallel::LANES];
        let (mut column, mut last) = (Vec::new(), None);
        for [x, y] in self.lattice.columns() {
            let gradient = self.lattice.gradient([x, y]);
            if last.replace(gradient) != Some(gradient) {
                column = self.stressed_column([x, y], frictions)?;
            }
            for (z, (cell, piola, stands)) in column.iter().enumerate() {
                let place = [x, y, z];
                self.particles.cells.set(self.lattice.slot(place), cell.parts());
                let piola = piola * self.lattice.volume(place);
                operator.stencil(&self.lattice, place, &mut terms);
                for (other, weight) in &terms {
                    forces[self.lattice.slot(*other)] += piola * weight;
                }
                if !stands {
                    self.awake.disturb(&self.lattice, [x..x + 1, y..y + 1]);
                }
            }
        }
        for place in self.lattice.places() {
            let (slot, mass) = (self.lattice.slot(place), self.particle_mass(place));
            self.particles.loads.set_vector(slot, forces[slot] / mass);
        }
        Ok(())
    }

    /// From the base up: each cell, its Piola stress, and whether it is strong enough for that.
    fn stressed_column(
        &mut self,
        column: [usize; 2],
        frictions: &[f64],
    ) -> Result<Vec<(Cell<f64>, Mat3, bool)>> {
        let (gradient, pitch) = (self.lattice.gradient(column), self.lattice.axes[2].pitch);
        let deformation = from_mat3(&self.first_shape(column));
        let is_confined = self.lattice.axes[..2].iter().all(|axis| axis.ends[0] != Boundary::Free);
        let (mut cells, mut above) = (Vec::new(), 0.0);
        for (level, &friction) in self.levels.iter_mut().zip(frictions).rev() {
            let own = level.density * pitch / 2.0;
            let mass = if cells.is_empty() { 0.0 } else { above + own };
            above = mass + own;
            let elastic_ratio = level.lame / (level.lame + 2.0 * level.shear);
            let at_rest = if level.surface.is_elastic() { 0.0 } else { 1.0 - friction.sin() };
            let lateral = is_confined.then_some((at_rest.max(elastic_ratio), friction));
            let stress = slope_stress(&(self.gravity * mass), &gradient, lateral);
            let mut elastic = level.compliance(&stress, 1.0);
            if elastic.norm_squared() > MAX_STRAIN * MAX_STRAIN {
                let why = "is too soft to carry its own weight at this depth: it would be compressed by over 15 %";
                return Err(Error::invalid("soil", why));
            }
            for _ in 0..20 {
                elastic = elastic + level.compliance(&(stress - level.stress(&elastic)), 1.0);
            }
            let bears = |level: &Material| {
                let kept = level.surface.restore(&stress, level.moduli(1.0), 0.0).stress;
                (stress - kept).norm_squared() <= 1e-6 * stress.norm_squared() + 1e-12
            };
            if !bears(level) {
                level.surface.consolidate(&stress);
            }
            let cell = Cell { deformation, elastic, ..Cell::default() };
            let piola = level.piola(&cell, &level.frame(&deformation), &level.stress(&elastic));
            cells.push((cell, to_mat3(&piola), bears(level)));
        }
        cells.reverse();
        Ok(cells)
    }

    /// Adds what the surcharges gain in the coming `step`.
    pub(super) fn raise_surcharges(&mut self, step: f64) {
        for index in 0..self.surcharges.len() {
            let surcharge = self.surcharges[index].clone();
            let level = |age: f64| if age > 0.0 { (age / surcharge.ramp).min(1.0) } else { 0.0 };
            let gain = surcharge.pressure * (level(self.age + step) - level(self.age));
            if gain == 0.0 {
                continue;
            }
            let axes = self.lattice.axes;
            let ends = [0, 1].map(|axis| {
                [-0.5, 0.5].map(|side| surcharge.position[axis] + side * surcharge.size[axis])
            });
            let [xs, ys] = [0, 1].map(|axis| {
                let half = axes[axis].pitch / 2.0;
                axes[axis].within(ends[axis][0] - half, ends[axis][1] + half)
            });
            let covered = |axis: usize, place: Place| {
                let (own, [min, max]) = (axes[axis], ends[axis]);
                let (middle, half) = (own.coordinate(place[axis]), own.pitch / 2.0);
                ((middle + half).min(max).min(-own.start) - (middle - half).max(min).max(own.start))
                    .max(0.0)
            };
            let top = axes[2].count - 1;
            for place in places_in([xs.clone(), ys.clone(), top..top + 1]) {
                let force = gain * covered(0, place) * covered(1, place);
                let (slot, mass) = (self.lattice.slot(place), self.particle_mass(place));
                let load = self.particles.loads.vector(slot) - Vec3::z() * (force / mass);
                self.particles.loads.set_vector(slot, load);
            }
            self.awake.disturb(&self.lattice, [xs, ys]);
        }
        self.age += step;
    }
}

/// Under a plane top of slope `gradient`, where the soil above has `weight` per area in plan.
///
/// `lateral` is the ratio of earth pressure under level ground, and the friction angle. The ratio
/// rises with the slope, to the only one that a slope at that angle can stand with.
fn slope_stress(weight: &Vec3, gradient: &Vec2, lateral: Option<(f64, f64)>) -> Sym<f64> {
    let normal = (-gradient).push(1.0).normalize();
    let traction = weight * normal.z;
    let direct = traction.dot(&normal);
    let shear = traction - normal * direct;
    let ratio = lateral.map_or(0.0, |(level, friction)| {
        let slope = (shear.norm() / direct.abs().max(f64::MIN_POSITIVE)).min(1.0);
        let nearness = (slope / friction.tan().max(1e-9)).min(1.0);
        level + (1.0 + 2.0 * slope.min(friction.tan()).powi(2) - level) * nearness
    });
    let across = normal * normal.transpose();
    let stress =
        normal * shear.transpose() * 2.0 + (across + (Mat3::identity() - across) * ratio) * direct;
    Sym::of(&from_mat3(&stress))
}
