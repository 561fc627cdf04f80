//! Beds: ground of resolved particles.

use super::ground::read;
use super::{Earthworks, State, World, register};
use crate::error::{Error, ErrorKind, Result, coordinates, in_range};
use crate::granular::{
    Bed, FieldDef, FieldPoint, Grain, ParticleSizes, ParticleSolverDef, Particles, Recipe,
    coarse_grain,
};
use crate::heightfield::{Cell, Layout, Region};
use crate::id::{BedId, Key, SoilId};
use crate::math::{Bounds, Vec2, Vec3};
use crate::parallel::FloatMode;
use crate::terrain::{Geology, SoilMass, TerrainDef};

/// A bed that is not given its sizes has no more particles than this.
const USUAL_COUNT: f64 = 1e5;
const MAX_CELLS: usize = 1_000_000;
/// Along each of its sides, in its largest diameters.
const LEAST_SIDE: f64 = 2.0;

/// Ground in which every grain is a particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BedDef {
    /// Its place, shape and soils, as a terrain's. Its `cell` is that of its map of heights.
    pub ground: TerrainDef,
    /// `None` is its soil's `grain_size` or else half a cell, a tenth more or less, or as much larger
    /// as keeps to 100 000 particles.
    pub sizes: Option<ParticleSizes>,
    /// The share of its volume that is void, as near as spheres allow. Its particles are as dense
    /// as gives the bed its soil's bulk density.
    pub porosity: f64,
}

impl Default for BedDef {
    fn default() -> Self {
        Self::new(TerrainDef { size: [2.0; 2], depth: 0.4, ..TerrainDef::default() })
    }
}

impl BedDef {
    pub(crate) const POROSITIES: std::ops::RangeInclusive<f64> = 0.1..=0.7;

    /// The resolved twin of a terrain.
    pub fn new(ground: TerrainDef) -> Self {
        Self { ground, sizes: None, porosity: 0.4 }
    }

    /// Its particles' sizes, and a warning if they are not those of a twin.
    fn choose_sizes(&self, plan: [f64; 2], grain_size: f64) -> (ParticleSizes, Option<String>) {
        if let Some(sizes) = &self.sizes {
            return (sizes.clone(), None);
        }
        let solid = plan[0] * plan[1] * self.ground.depth * (1.0 - self.porosity);
        let twin = if grain_size > 0.0 { grain_size } else { self.ground.cell / 2.0 };
        let finest = (solid / USUAL_COUNT * 6.0 / std::f64::consts::PI).cbrt();
        let diameter = twin.max(finest).min(self.ground.depth.min(plan[0]).min(plan[1]) / 3.0);
        let warning = (diameter > twin).then(|| {
            format!("its particles are {diameter:.3} m wide, so that there are about {USUAL_COUNT}; for finer ones, give it a smaller size or depth, or give its diameters")
        });
        (ParticleSizes::Uniform([0.9 * diameter, 1.1 * diameter]), warning)
    }

    fn check_room(&self, sizes: &ParticleSizes, plan: [f64; 2], room: usize) -> Result<()> {
        sizes.validate()?;
        let (depth, least) = (self.ground.depth, LEAST_SIDE * sizes.range()[1]);
        for (key, side) in [("depth", depth), ("size", plan[0].min(plan[1]))] {
            if side < least {
                return Err(Error::invalid(
                    key,
                    format!(
                        "is {side}; it must be at least {least}, {LEAST_SIDE} of its largest particles"
                    ),
                ));
            }
        }
        let [loose, strewn] = Bed::strewing(depth, sizes, self.porosity);
        let count = plan[0] * plan[1] * strewn * (1.0 - loose) / sizes.sieve().mean_volume();
        if count > room as f64 {
            let why = format!(
                "takes {count:.0} particles to pack; simulation.particles.max_count leaves room for {room}"
            );
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }
        crate::error::afford("size", count * crate::granular::PARTICLE_BYTES)
    }
}

/// What never changes about a bed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BedInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// What it is made of, outside its layers and regions.
    pub soil: SoilId,
    /// The cells of its map of heights.
    pub layout: Layout,
    /// As in [`TerrainDef`].
    pub position: [f64; 3],
    /// As in [`TerrainDef`].
    pub depth: f64,
    /// As in [`TerrainDef`].
    pub map_position: Option<[f64; 3]>,
    /// The least and the greatest of its particles (m).
    pub diameters: [f64; 2],
    /// What it had once it had settled.
    pub porosity: f64,
}

impl World {
    /// Adds a bed of `soil`, packed and at rest. That takes about a second for 10 000 particles. A
    /// body that is in it, or is later added in it, displaces the particles that it overlaps.
    pub fn add_bed(&mut self, name: &str, soil: SoilId, def: &BedDef) -> Result<BedId> {
        self.add_bed_if(name, soil, def, true)
    }

    /// One that is not `is_filled` has no particles, and serves only to check a scene.
    pub(crate) fn add_bed_if(
        &mut self,
        name: &str,
        soil: SoilId,
        def: &BedDef,
        is_filled: bool,
    ) -> Result<BedId> {
        /// Of porosity.
        const NEAR_ENOUGH: f64 = 0.02;
        let _mode = FloatMode::enter();
        let (state, ground) = (&self.state, &def.ground);
        let soil = self.resolve(soil, &state.soils)?;
        state.names.check_new(name)?;
        let layout = ground.layout()?;
        in_range("porosity", def.porosity, BedDef::POROSITIES)?;
        if layout.columns * layout.rows > MAX_CELLS {
            let why = format!("gives a bed over {MAX_CELLS} cells; use a larger cell");
            return Err(Error::new(ErrorKind::Limit, why).within("size"));
        }
        let geology = Geology::new(soil.slot(), ground, &layout, |soil| {
            Ok(self.resolve(soil, &state.soils)?.slot())
        })?;
        let plan = [layout.columns, layout.rows].map(|count| count as f64 * layout.cell);
        let (sizes, coarseness) = def.choose_sizes(plan, state.soils[soil].1.grain_size);
        let room =
            (state.settings.particles.max_count as usize).saturating_sub(self.particles().len());
        def.check_room(&sizes, plan, room)?;

        let (mut bed, mut random) =
            (empty_bed(name, soil, def, layout, &sizes), state.random.clone());
        let soils: Vec<_> =
            state.soils.iter().map(|(key, (_, soil))| (key, soil.density)).collect();
        let recipe = Recipe {
            sizes: &sizes,
            porosity: def.porosity,
            grains: &state
                .soils
                .values()
                .map(|(_, soil)| Grain::new(&soil.particle))
                .collect::<Vec<_>>(),
            gravity: state.settings.gravity.into(),
            solver: &state.settings.particles,
        };
        let soil_at = |cell, depth| soils[geology.kind_at(&layout, cell, depth)];
        let mut particles = if is_filled {
            bed.fill(&recipe, soil_at, &mut random, &self.pool)?
        } else {
            Particles::default()
        };
        let looseness = ((bed.porosity - def.porosity).abs() > NEAR_ENOUGH).then(|| {
            format!(
                "it settled at a porosity of {:.3}, the nearest to {} that its particles have",
                bed.porosity, def.porosity
            )
        });
        let state = &mut self.state;
        let key = register::<BedId, _>(&mut state.beds, &mut state.names, name, bed)?;
        particles.iter_mut().for_each(|particle| particle.bed = Some(key));
        state.particles.append(particles);
        state.random = random;
        let bodies: Vec<_> = state.bodies.iter().map(|(body, _)| body).collect();
        bodies.into_iter().for_each(|body| state.make_room_in_beds(body));
        self.warnings.extend(
            coarseness.into_iter().chain(looseness).map(|it| format!("bed {name:?}: {it}")),
        );
        Ok(self.id(key))
    }

    /// The bed called `name`.
    pub fn find_bed(&self, name: &str) -> Result<BedId> {
        self.find(name)
    }

    /// Every bed, in the order they were added.
    pub fn beds(&self) -> impl Iterator<Item = BedId> {
        self.state.beds.iter().map(|(key, _)| self.id(key))
    }

    fn bed(&self, bed: BedId) -> Result<&Bed> {
        Ok(&self.state.beds[self.resolve(bed, &self.state.beds)?])
    }

    /// Its name, soil, cells, place and packing.
    pub fn bed_info(&self, bed: BedId) -> Result<BedInfo<'_>> {
        let &Bed {
            ref name, soil, layout, position, depth, map_position, diameters, porosity, ..
        } = self.bed(bed)?;
        Ok(BedInfo {
            name,
            soil: self.id(soil),
            layout,
            position,
            depth,
            map_position,
            diameters,
            porosity,
        })
    }

    /// Where its soil is. Particles that lie still count as resting.
    pub fn bed_mass(&self, bed: BedId) -> Result<SoilMass> {
        let (state, key) = (&self.state, self.resolve(bed, &self.state.beds)?);
        let gravity = Vec3::from(state.settings.gravity).norm();
        let mut mass = SoilMass { lost: state.beds[key].lost_mass, ..SoilMass::default() };
        for particle in state.particles.iter().filter(|particle| particle.bed == Some(key)) {
            *if particle.is_at_rest(gravity) { &mut mass.resting } else { &mut mass.particles } +=
                particle.mass;
        }
        Ok(mass)
    }

    /// As [`Self::read_terrain_heights`], for the surface of the heap that stands on a bed's floor.
    pub fn read_bed_heights(&self, bed: BedId, region: Region, heights: &mut [f64]) -> Result<()> {
        let bed = self.bed(bed)?;
        read_cells(bed, bed.heights(&self.state.particles), region, heights)
    }

    /// As [`Self::read_bed_heights`], for the surface that it was made with.
    pub fn read_bed_initial_heights(
        &self,
        bed: BedId,
        region: Region,
        heights: &mut [f64],
    ) -> Result<()> {
        let bed = self.bed(bed)?;
        read_cells(bed, &bed.first_heights, region, heights)
    }

    /// That surface at an x and y, or off the bed at the nearest place on it.
    pub fn bed_height_at(&self, bed: BedId, position: [f64; 2]) -> Result<f64> {
        let bed = self.bed(bed)?;
        coordinates("position", &position)?;
        Ok(bed.plane_through(bed.heights(&self.state.particles), position.into()).height)
    }

    /// As [`Self::terrain_earthworks`], over all of a bed.
    pub fn bed_earthworks(&self, bed: BedId) -> Result<Earthworks> {
        let (bed, mut volumes) = (self.bed(bed)?, Earthworks::default());
        for (now, first) in bed.heights(&self.state.particles).iter().zip(&bed.first_heights) {
            *if now < first { &mut volumes.cut } else { &mut volumes.fill } +=
                (now - first).abs() * bed.layout.cell.powi(2);
        }
        Ok(volumes)
    }

    /// Smooths all particles that are awake, in beds or not, into fields at the points of `def`.
    pub fn coarse_grain(&self, def: &FieldDef) -> Result<Vec<FieldPoint>> {
        let _mode = FloatMode::enter();
        coarse_grain(&self.state.particles, def)
    }
}

fn empty_bed(name: &str, soil: Key, def: &BedDef, layout: Layout, sizes: &ParticleSizes) -> Bed {
    let TerrainDef { position, depth, map_position, ref heights, .. } = def.ground;
    let relief =
        |at: Vec2| heights.as_ref().map_or(0.0, |grid| grid.sample(at - Vec3::from(position).xy()));
    let level: Vec<_> =
        layout.whole().cells().map(|cell| position[2] + relief(layout.center(cell))).collect();
    Bed {
        name: name.into(),
        soil,
        layout,
        position,
        map_position,
        depth,
        diameters: sizes.range(),
        first_heights: level.clone(),
        level,
        porosity: def.porosity,
        roughness: 0.0,
        lost_mass: 0.0,
        is_used: false,
        heights: Default::default(),
    }
}

fn read_cells(bed: &Bed, all: &[f64], region: Region, heights: &mut [f64]) -> Result<()> {
    let height = |[column, row]: Cell| all[row as usize * bed.layout.columns + column as usize];
    read(&bed.layout, region, ("heights", heights), height)
}

impl State {
    /// Takes out the beds' particles that the body at `key` overlaps. Before a bed's first step that
    /// leaves no trace, and after it they count as lost.
    pub(super) fn make_room_in_beds(&mut self, key: Key) {
        /// Of a radius.
        const OVERLAP: f64 = 0.05;
        let beds = &mut self.beds;
        for shape in self.bodies[key]
            .world_shapes()
            .filter(|_| self.particles.iter().any(|it| it.bed.is_some()))
            .collect::<Vec<_>>()
        {
            let bounds = shape.bounds();
            self.particles.retain(|particle| {
                let (at, reach) = (&particle.position, (1.0 - OVERLAP) * particle.radius);
                let is_in = || {
                    Bounds::around(*at, Vec3::repeat(reach)).overlaps(&bounds)
                        && shape.distance_to(at).0 < reach
                };
                let Some(bed) = particle.bed.filter(|_| is_in()).map(|bed| &mut beds[bed]) else {
                    return true;
                };
                bed.lost_mass += if bed.is_used { particle.mass } else { 0.0 };
                bed.heights.take();
                false
            });
        }
    }

    /// Called after the particles have moved. Drops those that have fallen past all ground.
    pub(super) fn follow_beds(&mut self) {
        if self.beds.values().next().is_none() {
            return;
        }
        let Self { beds, terrains, solids, particles, .. } = self;
        for bed in beds.values_mut() {
            (bed.is_used, bed.heights) = (true, Default::default());
        }
        particles.retain(|particle| {
            let at = particle.position;
            let is_lost = || {
                particle.velocity.z < 0.0
                    && beds.values().all(|bed| bed.is_beneath(&at))
                    && terrains.values().all(|it| at.z < it.bedrock_at(at.xy()) - it.cell())
                    && solids.values().all(|it| at.z < it.bottom())
            };
            let Some(bed) = particle.bed.filter(|_| is_lost()) else { return true };
            beds[bed].lost_mass += particle.mass;
            false
        });
    }

    /// The particle solver's settings, with the substep that the beds need.
    pub(super) fn particle_settings(&self) -> ParticleSolverDef {
        let (own, gravity) = (&self.settings.particles, Vec3::from(self.settings.gravity).norm());
        let substep =
            self.beds.values().map(|bed| bed.substep(own, gravity)).fold(own.substep, f64::min);
        ParticleSolverDef { substep, ..own.clone() }
    }
}
