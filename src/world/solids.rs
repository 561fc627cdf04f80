//! Adding and reading elastoplastic solids.

use super::ground::read;
use super::patches::Moment;
use super::{State, World, register};
use crate::error::{Error, Result, coordinates};
use crate::heightfield::{Layout, Region, Surface};
use crate::id::{SoilId, SolidId};
use crate::math::{Vec3, to_wxyz};
use crate::parallel::FloatMode;
use crate::solid::{Floor, Solid, SolidDef, SolidMethod, SolidPoint};

/// What never changes about a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SolidInfo<'a> {
    /// Its name.
    pub name: &'a str,
    /// What its top is made of.
    pub soil: SoilId,
    /// Its particles along its own x, y and z.
    pub counts: [usize; 3],
    /// As in [`SolidDef`].
    pub size: [f64; 3],
    /// As in [`SolidDef`].
    pub position: [f64; 3],
    /// Of its own axes, as w, x, y, z.
    pub orientation: [f64; 4],
    /// As in [`SolidDef`].
    pub map_position: Option<[f64; 3]>,
    /// Cells as wide as its spacing over its plan as it started, for a map of its heights.
    pub layout: Layout,
    /// The one in use, so never `Auto`.
    pub method: SolidMethod,
    /// All of it (kg).
    pub mass: f64,
    /// As in [`SolidDef`].
    pub spacing: f64,
    /// Whether it is upright and held by its base. Only then does it take a terrain's place.
    pub is_ground: bool,
    /// The least z of the box that it started in.
    pub bottom: f64,
}

/// How a solid is as a whole.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SolidReport {
    /// The particles that a step works on.
    pub awake_particles: usize,
    /// Their mass (kg).
    pub awake_mass: f64,
    /// The furthest that any of its top has sunk (m).
    pub rut_depth: f64,
}

impl World {
    /// Adds a solid of `soil`. Where it lies in a terrain, it takes that terrain's place.
    pub fn add_solid(&mut self, name: &str, soil: SoilId, def: &SolidDef) -> Result<SolidId> {
        let _mode = FloatMode::enter();
        let state = &self.state;
        let key = self.resolve(soil, &state.soils)?;
        let mut soils = vec![&state.soils[key].1];
        for (number, layer) in (1..).zip(&def.layers) {
            let key = self.resolve(layer.soil, &state.soils);
            soils.push(
                &state.soils[key.map_err(|error| error.within(format!("layers[{number}]")))?].1,
            );
        }
        state.names.check_new(name)?;
        let solid = Solid::new(
            name,
            key,
            &soils,
            def,
            &state.settings.gravity.into(),
            state.settings.step,
        )?;
        let state = &mut self.state;
        let key = register::<SolidId, _>(&mut state.solids, &mut state.names, name, solid)?;
        state
            .terrains
            .values_mut()
            .for_each(|terrain| terrain.make_way_for(key, &state.solids[key]));
        state.wake_all();
        Ok(self.id(key))
    }

    /// The solid called `name`.
    pub fn find_solid(&self, name: &str) -> Result<SolidId> {
        self.find(name)
    }

    /// Every solid, in the order they were added.
    pub fn solids(&self) -> impl Iterator<Item = SolidId> {
        self.state.solids.iter().map(|(key, _)| self.id(key))
    }

    /// Its name, soil, lattice and place.
    pub fn solid_info(&self, solid: SolidId) -> Result<SolidInfo<'_>> {
        let solid = self.solid(solid)?;
        Ok(SolidInfo {
            name: &solid.name,
            soil: self.id(solid.soil),
            counts: solid.counts(),
            size: solid.size(),
            position: solid.pose.translation.vector.into(),
            orientation: to_wxyz(&solid.pose.rotation),
            map_position: solid.map_position,
            layout: solid.layout(),
            method: if solid.is_implicit() { SolidMethod::Implicit } else { SolidMethod::Fast },
            mass: solid.mass(),
            spacing: solid.spacing,
            is_ground: solid.is_ground(),
            bottom: solid.bottom(),
        })
    }

    /// How much of it is awake, and its deepest rut.
    pub fn solid_report(&self, solid: SolidId) -> Result<SolidReport> {
        let solid = self.solid(solid)?;
        let (awake_particles, awake_mass) = solid.awake_soil();
        Ok(SolidReport { awake_particles, awake_mass, rut_depth: solid.rut_depth() })
    }

    /// One particle, by its place along the solid's x, y and z. Those of the last z are the top.
    pub fn solid_particle(&self, solid: SolidId, place: [usize; 3]) -> Result<SolidPoint> {
        let solid = self.solid(solid)?;
        let counts = solid.counts();
        if (0..3).any(|axis| place[axis] >= counts[axis]) {
            let why = format!("is {place:?}; the solid has {counts:?} particles, counted from 0");
            return Err(Error::invalid("place", why));
        }
        Ok(solid.particle(place))
    }

    /// The particles of some columns: x fastest, then y, then z from the base up. The `region`
    /// counts particles along the solid's own x and y.
    pub fn solid_particles(
        &self,
        solid: SolidId,
        region: Region,
    ) -> Result<impl ExactSizeIterator<Item = SolidPoint>> {
        let solid = self.solid(solid)?;
        let ([x, y, z], Region { column, row, columns, rows }) = (solid.counts(), region);
        if column.saturating_add(columns) > x || row.saturating_add(rows) > y {
            let why = format!(
                "is {columns} x {rows} particles from ({column}, {row}); it must lie within {x} x {y}"
            );
            return Err(Error::invalid("region", why));
        }
        Ok((0..columns * rows * z).map(move |index| {
            let line = index / columns;
            solid.particle([column + index % columns, row + line % rows, line / rows])
        }))
    }

    /// The columns of particles that are awake, in regions as for [`Self::solid_particles`] that do
    /// not overlap. No others change, and soil that has moved stays awake for a quarter of a second.
    pub fn awake_regions(&self, solid: SolidId) -> Result<impl Iterator<Item = Region>> {
        Ok(self.solid(solid)?.awake_regions())
    }

    /// Fills the start of `heights` with the z of its highest surface at the centres of some cells
    /// of its [`SolidInfo::layout`], x fastest and y rising; with `missing` where none of it is.
    pub fn read_solid_heights(
        &self,
        solid: SolidId,
        region: Region,
        missing: f64,
        heights: &mut [f64],
    ) -> Result<()> {
        read_top(self.solid(solid)?, Moment::Now, region, missing, heights)
    }

    /// As [`Self::read_solid_heights`], for the solid as it was made.
    pub fn read_solid_initial_heights(
        &self,
        solid: SolidId,
        region: Region,
        missing: f64,
        heights: &mut [f64],
    ) -> Result<()> {
        read_top(self.solid(solid)?, Moment::Start, region, missing, heights)
    }

    /// The material that started at `position`, wherever it is now.
    pub fn solid_point(&self, solid: SolidId, position: [f64; 3]) -> Result<SolidPoint> {
        let solid = self.solid(solid)?;
        coordinates("position", &position)?;
        let place = solid.locate(&position.into()).ok_or_else(|| {
            Error::invalid(
                "position",
                format!("is {position:?}, which is outside solid {:?}", solid.name),
            )
        })?;
        Ok(solid.sample(&place))
    }

    /// The z of its highest surface at an x and y; `None` where none of it is.
    pub fn solid_height_at(&self, solid: SolidId, position: [f64; 2]) -> Result<Option<f64>> {
        coordinates("position", &position)?;
        Ok(self.solid(solid)?.plane_at(position.into()).map(|plane| plane.height))
    }

    fn solid(&self, solid: SolidId) -> Result<&Solid> {
        Ok(&self.state.solids[self.resolve(solid, &self.state.solids)?])
    }
}

fn read_top(
    solid: &Solid,
    moment: Moment,
    region: Region,
    missing: f64,
    heights: &mut [f64],
) -> Result<()> {
    let layout = solid.layout();
    read(&layout, region, ("heights", heights), |cell| {
        moment.of_solid(solid, layout.center(cell)).unwrap_or(missing)
    })
}

impl State {
    pub(super) fn touch_solids(&mut self, step: f64) {
        let floor = |point: &Vec3| {
            self.terrains.values().find_map(|terrain| {
                let plane = terrain.columns.plane_at(point.xy())?;
                let (gap, friction) =
                    (plane.clearance(point.z), terrain.own_soil().friction_angle().tan());
                (gap > -terrain.columns.depth()).then_some(Floor {
                    gap,
                    normal: plane.normal,
                    friction,
                })
            })
        };
        for (key, solid) in self.solids.iter_mut() {
            let around = self.terrains.values().find(|terrain| terrain.is_patched_by(key));
            solid.find_contacts(
                &self.bodies,
                floor,
                // A row of the rim's particles is then as stiff as the terrain is under a roller.
                around.map(|terrain| {
                    std::f64::consts::FRAC_PI_4 * terrain.own_soil().contact_modulus()
                }),
                step,
            );
        }
    }
}
