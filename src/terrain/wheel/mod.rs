//! Wheels, belts and links that meet terrain by pressure–sinkage and shear–displacement.
//!
//! The force is summed over the columns beneath at the start of a step. In the bodies' solve it is
//! one spring that carries that force, so it is stable on any soil at any step.

mod bed;
mod outline;
mod patch;
mod pressing;
mod rutting;
mod series;
mod tyre;

use super::Terrain;
use crate::error::{Error, Result, in_range};
use crate::heightfield::{Cell, Plane, Surface};
use crate::id::Key;
use crate::math::{Vec2, Vec3};
use crate::rigid::Body;
use crate::solver::Problem;
use bed::{Bed, Tread};
use outline::{Outline, Sole};
use patch::Patch;
use pressing::{Pressing, Sums};
use rutting::Spoil;
use serde::{Deserialize, Serialize};

/// Slip is measured against no less than this share of a sole's width in a second.
const CREEP: f64 = 0.1;

/// Columns are lowered, and their soil heaped, once this time (s) has passed or a sole has gone this
/// share of a cell. Until then their treads carry the difference, so forces do not wait for it.
const RUTTING: [f64; 2] = [0.008, 0.5];

/// Makes a wheel, a belt or a track meet terrain by pressure–sinkage and shear–displacement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WheelDef {
    /// Of its tyre, towards the hub (N/m). `None` is rigid.
    pub tyre_stiffness: Option<f64>,
    /// The torque that flexing its tyre takes, over its load times its radius. A rigid one has none.
    pub tyre_rolling_resistance: f64,
    /// How far grousers stand out (m). With any, soil shears on soil.
    pub grouser_height: f64,
    /// The depth of soil that slip digs out, over the length of that slip.
    pub slip_sinkage: f64,
}

impl Default for WheelDef {
    fn default() -> Self {
        Self {
            tyre_stiffness: None,
            tyre_rolling_resistance: 0.015,
            grouser_height: 0.0,
            slip_sinkage: 0.1,
        }
    }
}

/// What a wheel is doing on terrain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WheelReport {
    /// Of its lowest point, below the ground as it was before any wheel (m).
    pub sinkage: f64,
    /// Its rim's speed less its hub's, over the greater of the two: 1 spinning, and −1 locked.
    pub slip: f64,
    /// Of its tyre (m).
    pub deflection: f64,
}

/// Of a hub that moves at `travel`, where the surface beneath it moves at `slide` over the ground.
pub(crate) fn slip(travel: f64, slide: f64, width: f64) -> f64 {
    let spin = travel - slide;
    let way = if spin.abs() > travel.abs() { spin } else { travel };
    (-slide / way.abs().max(CREEP * width).copysign(way)).clamp(-1.0, 1.0)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wheel {
    pub def: WheelDef,
    outline: Outline,
    pub state: WheelReport,
    /// Whether the cells beneath it are wider than its radius. It then meets them as any shape does.
    pub is_too_small: bool,
    /// The terrain that it is over, and the columns that it is on.
    terrain: Option<Key>,
    treads: Vec<Tread>,
    /// The share of [`RUTTING`] since it last lowered them, and the columns that it was near then.
    overdue: f64,
    near: Vec<Cell>,
    /// Their soil as it found it, and where it was when it last looked.
    bed: Option<(Bed, Vec2)>,
    /// How far its side has ploughed, over what fails the soil.
    ploughing: f64,
    /// How it has slid forwards over what it has scoured since it last rutted, on the whole.
    skid: f64,
    drift: [f64; 6],
    #[serde(skip)]
    spare: Vec<Tread>,
    #[serde(skip)]
    patch: Option<Patch>,
}

impl Wheel {
    pub fn new(def: &WheelDef, body: &Body) -> Result<Self> {
        Self::with_outline(def, Outline::of(body)?)
    }

    /// Of a track's link, with its length, width and thickness.
    pub fn of_link(def: &WheelDef, size: [f64; 3]) -> Result<Self> {
        Self::with_outline(def, Outline::link(size))
    }

    fn with_outline(def: &WheelDef, outline: Outline) -> Result<Self> {
        in_range("tyre_stiffness", def.tyre_stiffness.unwrap_or(1.0), 1.0..=1e12)?;
        in_range("tyre_rolling_resistance", def.tyre_rolling_resistance, 0.0..=0.5)?;
        in_range("grouser_height", def.grouser_height, 0.0..=10.0)?;
        in_range("slip_sinkage", def.slip_sinkage, 0.0..=1.0)?;
        if def.tyre_stiffness.is_some() && outline.radius().is_none() {
            return Err(Error::invalid(
                "tyre_stiffness",
                "is for a round wheel, not a belt or a track",
            ));
        }
        Ok(Self {
            def: def.clone(),
            outline,
            state: WheelReport::default(),
            is_too_small: false,
            terrain: None,
            treads: Vec::new(),
            overdue: 0.0,
            near: Vec::new(),
            bed: None,
            ploughing: 0.0,
            skid: 0.0,
            drift: [0.0; 6],
            spare: Vec::new(),
            patch: None,
        })
    }

    pub fn is_link(&self) -> bool {
        self.outline.is_link()
    }

    /// Whether it stands for its body's shape at `index` on `terrain`, in this step.
    pub fn stands_for(&self, index: usize, terrain: Key) -> bool {
        self.terrain == Some(terrain) && self.outline.shape.is_none_or(|own| own == index)
    }

    /// After a jump.
    pub fn lift_out(&mut self) {
        self.treads.clear();
        (self.state.sinkage, self.state.deflection) = (0.0, 0.0);
        (self.ploughing, self.drift, self.patch, self.bed) = (0.0, [0.0; 6], None, None);
    }

    /// Ruts the terrain that `beneath` gives for its centre, and finds what that gives back in this step.
    pub fn roll<'a>(
        &mut self,
        body: &Body,
        beneath: impl FnOnce(&Vec3) -> Option<(Key, &'a mut Terrain)>,
        gravity: f64,
        step: f64,
    ) {
        let before = self.terrain.take();
        let Some(sole) = self.outline.placed(body) else { return self.lift_out() };
        self.measure_slip(body, &sole, &Vec3::z());
        let Some((key, terrain)) = beneath(&sole.center) else { return self.lift_out() };
        self.is_too_small = sole.radius.is_some_and(|radius| radius < terrain.cell());
        self.terrain = (!self.is_too_small).then_some(key);
        if self.terrain.is_none() || self.terrain != before {
            self.lift_out();
        }
        let Some(cell) = self.terrain.and(terrain.columns.layout().cell_at(sole.center.xy()))
        else {
            return;
        };
        let normal =
            terrain.crown_normal(sole.center.xy(), (sole.length() / 4.0).max(terrain.cell()));
        let travel = body.velocity_at(&sole.center).xy().norm() / (RUTTING[1] * terrain.cell());
        self.overdue += step * travel.max(1.0 / RUTTING[0]);
        // Rounding must not add a step to the wait.
        let is_due = self.overdue > 0.999 || self.treads.is_empty();
        self.find_treads(&sole, terrain, &normal, is_due);
        if !self.treads.iter().any(|tread| tread.overlap > 0.0) {
            self.rut(&sole, terrain, [0.0; 2], cell);
            return self.lift_out();
        }
        let bed = self.sample_bed(&sole, terrain, cell, gravity);
        let depth = self.depth(&sole, &normal);
        let pressing =
            Pressing::new(self.def.clone(), body, (&sole, &bed), self.state.deflection, step);
        let sums = self.press(&pressing);
        self.state.deflection = sums.deflection;
        self.state.sinkage = (depth - self.state.deflection).max(0.0);
        self.measure_slip(body, &sole, &normal);
        if is_due {
            self.rut(&sole, terrain, sums.reach.unwrap_or_default(), cell);
        }
        let mut patch = pressing.gather(&sums, normal);
        self.plough(body, &sole, &bed, &mut patch, gravity, step);
        self.patch = (sums.stiffness > 0.0).then_some(patch);
    }

    /// On ground of another kind, whose surface at a place `began` so.
    pub fn measure_on(&mut self, body: &Body, began: impl FnOnce(&Vec3) -> Option<Plane>) {
        let Some(sole) = self.outline.placed(body) else { return };
        if let Some(plane) = began(&sole.center) {
            let bottom = sole.bottom(&plane.normal) - sole.center;
            let sinkage = -plane.clearance(sole.center.z) - bottom.dot(&plane.normal);
            self.state.sinkage = self.state.sinkage.max(sinkage);
            self.measure_slip(body, &sole, &plane.normal);
        }
    }

    fn measure_slip(&mut self, body: &Body, sole: &Sole, normal: &Vec3) {
        let ahead = sole.axis.cross(&sole.radial(normal));
        let slide = body.velocity_at(&sole.bottom(normal)) + body.belt_velocity(&-normal);
        self.state.slip =
            slip(body.velocity_at(&sole.center).dot(&ahead), slide.dot(&ahead), sole.width);
    }

    /// No soil slides to the columns that it is near, which it looks for when it `is_due` to rut.
    fn find_treads(&mut self, sole: &Sole, terrain: &mut Terrain, normal: &Vec3, is_due: bool) {
        std::mem::swap(&mut self.treads, &mut self.spare);
        self.treads.clear();
        let ground = terrain.columns.height_at(sole.center.xy()) - sole.bottom(&Vec3::z()).z;
        let sinkage =
            1.5 * (self.state.sinkage + self.state.deflection).max(ground) + 0.05 * sole.length();
        if is_due {
            self.near.clear();
        }
        let region = terrain.workable(sole.region(terrain, normal, sinkage));
        sole.find_treads(
            terrain,
            region,
            (normal, sinkage),
            &self.spare,
            &mut self.treads,
            |cell| {
                if is_due {
                    self.near.push(cell);
                }
            },
        );
        self.near.iter().for_each(|&cell| terrain.hold(cell));
    }

    /// A soil's parameters are for a wheel that meets it as it lies, so they are taken just ahead,
    /// before this wheel has packed it, and take over as it moves on.
    fn sample_bed(&mut self, sole: &Sole, terrain: &Terrain, cell: Cell, gravity: f64) -> Bed {
        let (place, under) =
            (sole.center.xy(), |cell| Bed::under(terrain, cell, sole.width, gravity));
        let (bed, seen_from) = self.bed.get_or_insert_with(|| (under(cell), place));
        let moved = place - *seen_from;
        if moved.norm() > terrain.cell() / 4.0 && !self.outline.is_link() {
            let reach = self
                .treads
                .iter()
                .map(|it| (it.point.xy() - place).dot(&moved) / moved.norm())
                .fold(0.0, f64::max)
                + terrain.cell();
            let ahead =
                terrain.columns.layout().cell_at(place + moved.normalize() * reach).unwrap_or(cell);
            let next = bed.towards(&under(ahead), (moved.norm() / reach).min(1.0));
            if next.exponent != bed.exponent {
                self.treads.iter_mut().for_each(|tread| tread.anchor = Default::default());
            }
            (*bed, *seen_from) = (next, place);
        }
        *bed
    }

    /// Of its lowest point, in the ground as it was before any wheel, if its tyre did not give.
    fn depth(&self, sole: &Sole, normal: &Vec3) -> f64 {
        let touching = self.treads.iter().filter(|tread| tread.overlap > 0.0);
        let depths = touching.map(|tread| (tread, (tread.overlap + tread.rut) * normal.z));
        let Some(radius) = sole.radius else { return depths.fold(0.0, |most, it| it.1.max(most)) };
        // Each column tells it, so the mean is not thrown by one that is out of line.
        let (radial, mut told, mut area) = (sole.radial(normal), 0.0, 0.0);
        for (tread, depth) in depths {
            told += tread.area * (depth + radius * (1.0 - tread.normal.dot(&radial)));
            area += tread.area;
        }
        told / area
    }

    fn press(&mut self, pressing: &Pressing) -> Sums {
        let mut sums = Sums::default();
        for strips in self.treads.chunk_by_mut(|a, b| a.cell == b.cell) {
            let (mut owed, share) = (strips[0].owed, 1.0 / strips.len() as f64);
            for tread in &mut *strips {
                let [yielded, scoured] = pressing.bear_on(tread, &mut sums);
                self.skid -= scoured * tread.shear.dot(&pressing.sole.forward);
                tread.relief -= yielded + scoured;
                owed = [owed[0] + yielded * share, owed[1] + scoured * share];
            }
            strips.iter_mut().for_each(|tread| tread.owed = owed);
        }
        sums
    }

    /// Lowers the columns by what they owe, and heaps that soil beside its `reach`.
    fn rut(&mut self, sole: &Sole, terrain: &mut Terrain, reach: [f64; 2], fallback: Cell) {
        let mut spoil = Spoil::new(std::mem::take(&mut self.skid));
        self.overdue = 0.0;
        for strips in self.treads.chunk_by_mut(|a, b| a.cell == b.cell) {
            let Tread { cell, owed, .. } = strips[0];
            for tread in strips {
                (tread.relief, tread.owed) = (tread.relief + owed[0] + owed[1], [0.0; 2]);
            }
            if owed[0] + owed[1] > 1e-9 {
                terrain.rut(cell, owed, sole.width, &mut spoil);
            }
        }
        terrain.heap_up(spoil, sole, reach, self.state.sinkage, fallback);
    }

    /// Sliding sideways, it also pushes the wall of its rut, which gives Rankine's pressure.
    fn plough(
        &mut self,
        body: &Body,
        sole: &Sole,
        bed: &Bed,
        patch: &mut Patch,
        gravity: f64,
        step: f64,
    ) {
        let (sideways, velocity) = (patch.axes * Vec3::y(), body.velocity_at(&sole.center));
        let (depth, passive) =
            (self.state.sinkage.min(sole.radius.unwrap_or(sole.width)), bed.soil.passive_ratio());
        // The means of depth and of its square along the wall: half of a parabola, or a rectangle.
        let (length, means) = match sole.radius {
            Some(radius) => ((2.0 * radius * depth).sqrt(), [2.0 / 3.0, 8.0 / 15.0]),
            None => (sole.length(), [1.0; 2]),
        };
        let slide = velocity.dot(&sideways) * step;
        // Moving on, it leaves behind the soil that it had loaded.
        self.ploughing *=
            (-velocity.dot(&(patch.axes * Vec3::x())).abs() * step / length.max(1e-9)).exp();
        self.ploughing +=
            (-slide.signum() - self.ploughing) * (1.0 - (-slide.abs() / bed.shear_modulus).exp());
        let weight = means[1] * bed.soil.density * gravity * passive * depth * depth / 2.0;
        let strength =
            length * (weight + means[0] * 2.0 * bed.soil.cohesion * passive.sqrt() * depth);
        patch.load.force += sideways * strength * self.ploughing;
        patch.stiffnesses[1] += strength / bed.shear_modulus;
        patch.strength += strength;
    }

    pub fn add_rows(&mut self, problem: &mut Problem, body: &Body, step: f64) {
        if let Some(patch) = self.patch.as_mut().filter(|_| body.slumber.is_none()) {
            patch.add_rows(problem, body, &mut self.drift, step);
        }
    }

    pub fn take_solution(&mut self, problem: &Problem, body: &mut Body, step: f64) {
        self.patch.take().into_iter().for_each(|patch| patch.take_solution(problem, body, step));
    }
}
