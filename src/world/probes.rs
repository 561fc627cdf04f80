//! Probes: the ground's surface at one place, and a solid's material beneath it.

use super::patches::Moment;
use super::{World, register};
use crate::error::{Error, ErrorKind, LENGTHS, Result, all_in_range, coordinates, in_range};
use crate::granular::{FieldDef, FieldPoint};
use crate::heightfield::Surface;
use crate::id::{BedId, BodyId, Key, ProbeId, SolidId};
use crate::math::{Vec2, Vec3};
use crate::rigid::Body;
use crate::solid::SolidPoint;
use serde::{Deserialize, Serialize};

/// A solid whose top is this near (m) to a terrain's is level with it.
const FLUSH: f64 = 1e-6;

/// Of a probe's heights, along each side.
const MAX_POINTS: usize = 128;

/// A patch of heights, along the world's axes.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Heights {
    counts: [usize; 2],
    spacing: f64,
    body: Option<Key>,
}

/// It has a terrain, a solid or both, or else a bed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Probe {
    name: String,
    /// The highest at its place.
    terrain: Option<Key>,
    position: Vec2,
    depth: f64,
    /// The solid that it is on, and the place in that one's lattice that it follows.
    material: Option<(Key, Vec3)>,
    bed: Option<Key>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    heights: Option<Heights>,
}

impl World {
    /// Publishes the topmost surface at an x and y. On a solid it also follows the material that
    /// started there.
    pub fn add_probe(&mut self, name: &str, position: [f64; 2]) -> Result<ProbeId> {
        self.add_probe_at_depth(name, position, 0.0)
    }

    /// As [`Self::add_probe`], for the material of a solid that started `depth` (m) below its top,
    /// the soil of a terrain that is so far below its surface, or that place in a bed.
    pub fn add_probe_at_depth(
        &mut self,
        name: &str,
        position: [f64; 2],
        depth: f64,
    ) -> Result<ProbeId> {
        let state = &self.state;
        state.names.check_new(name)?;
        coordinates("position", &position)?;
        in_range("depth", depth, 0.0..=1e6)?;
        let point = Vec2::from(position);
        let terrain = (state.terrains.iter())
            .filter(|(_, terrain)| terrain.columns.layout().cell_at(point).is_some())
            .map(|(key, terrain)| (key, state.terrain_height(terrain, point, Moment::Now)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let ground = terrain.map_or(f64::MIN, |(key, _)| {
            state.terrain_height(&state.terrains[key], point, Moment::Start)
        });
        let solid = (state.solids.iter())
            .filter_map(|(key, solid)| Some((key, Moment::Start.of_solid(solid, point)?)))
            .filter(|&(_, top)| top >= ground - FLUSH)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let bed = state.beds.iter().find(|(_, bed)| {
            bed.layout.cell_at(point).is_some()
                && bed.level_at(point).height >= solid.map_or(ground, |it| it.1)
        });
        let material = match (solid, terrain) {
            _ if let Some((_, bed)) = bed => {
                in_range("depth", depth, 0.0..=bed.depth).map(|()| None)?
            }
            (Some((key, top)), _) => {
                let solid = &state.solids[key];
                let place =
                    solid.locate_beneath_top(&point.push(top - depth)).ok_or_else(|| {
                        Error::invalid("depth", format!("is {depth}, below solid {:?}", solid.name))
                    })?;
                Some((key, place))
            }
            (None, Some((key, _))) if depth < state.terrains[key].columns.depth() => None,
            (None, Some((key, _))) => {
                let why = format!("is {depth}, in the bedrock of {:?}", state.terrains[key].name);
                return Err(Error::invalid("depth", why));
            }
            (None, None) => {
                let why = format!("is {position:?}; it must be on a terrain, a solid or a bed");
                return Err(Error::invalid("position", why));
            }
        };
        let (terrain, bed) = (terrain.map(|it| it.0).filter(|_| bed.is_none()), bed.map(|it| it.0));
        let probe = Probe {
            name: name.into(),
            terrain,
            position: point,
            depth,
            material,
            bed,
            heights: None,
        };
        let state = &mut self.state;
        let key = register::<ProbeId, _>(&mut state.probes, &mut state.names, name, probe)?;
        Ok(self.id(key))
    }

    /// Makes it also publish the topmost surface at a grid of points, `counts` along x and y and
    /// `spacing` apart. The grid's centre is beneath `body` while that exists, or else the probe.
    pub fn set_probe_grid(
        &mut self,
        probe: ProbeId,
        counts: [usize; 2],
        spacing: f64,
        body: Option<BodyId>,
    ) -> Result<()> {
        let key = self.resolve(probe, &self.state.probes)?;
        all_in_range("counts", &counts.map(|count| count as f64), 2.0..=MAX_POINTS as f64)?;
        in_range("spacing", spacing, LENGTHS)?;
        let body = body.map(|body| self.body_key(body)).transpose()?;
        self.state.probes[key].heights = Some(Heights { counts, spacing, body });
        Ok(())
    }

    /// How many heights it has along x and y, if it has any.
    pub(crate) fn probe_height_counts(&self, probe: ProbeId) -> Result<Option<[usize; 2]>> {
        Ok(self.probe(probe)?.heights.as_ref().map(|heights| heights.counts))
    }

    pub(crate) fn probe_body(&self, probe: ProbeId) -> Result<Option<&Body>> {
        Ok(self.probe(probe)?.heights.as_ref().and_then(|it| self.state.bodies.get(it.body?)))
    }

    pub(crate) fn probe_center(&self, probe: ProbeId) -> Result<Vec2> {
        Ok(self.probe_body(probe)?.map_or(self.probe(probe)?.position, |body| body.origin().xy()))
    }

    /// One of its heights, x fastest. Where there is no ground, its own goes on from the edge.
    pub(crate) fn probe_height_at(&self, id: ProbeId, index: usize) -> Result<f64> {
        let (state, probe) = (&self.state, self.probe(id)?);
        let offset = probe.heights.as_ref().map_or(Vec2::zeros(), |it| {
            let place = [index % it.counts[0], index / it.counts[0]];
            Vec2::from_fn(|axis, _| place[axis] as f64 - (it.counts[axis] - 1) as f64 / 2.0)
                * it.spacing
        });
        let point = self.probe_center(id)? + offset;
        let terrains = (state.terrains.values())
            .filter(|terrain| terrain.columns.layout().cell_at(point).is_some())
            .map(|terrain| state.terrain_height(terrain, point, Moment::Now));
        let solids = state.solids.values().filter_map(|solid| Moment::Now.of_solid(solid, point));
        let beds = (state.beds.values())
            .filter(|bed| bed.layout.cell_at(point).is_some())
            .map(|bed| bed.plane_through(bed.heights(&state.particles), point).height);
        let top = terrains.chain(solids).chain(beds).reduce(f64::max);
        Ok(top.unwrap_or_else(|| self.top_at(probe, point, Moment::Now)))
    }

    /// The probe called `name`.
    pub fn find_probe(&self, name: &str) -> Result<ProbeId> {
        self.find(name)
    }

    /// Every probe, in the order they were added.
    pub fn probes(&self) -> impl Iterator<Item = ProbeId> {
        self.state.probes.iter().map(|(key, _)| self.id(key))
    }

    /// Its name.
    pub fn probe_name(&self, probe: ProbeId) -> Result<&str> {
        Ok(&self.probe(probe)?.name)
    }

    /// The z of the topmost resting surface at the probe. Where its solid has left and nothing
    /// else is, that is the solid's [`bottom`](super::SolidInfo::bottom).
    pub fn probe_height(&self, probe: ProbeId) -> Result<f64> {
        let probe = self.probe(probe)?;
        Ok(self.top_at(probe, probe.position, Moment::Now))
    }

    /// How far that is below the surface that the ground was made with (m); negative if above.
    pub fn probe_rut_depth(&self, probe: ProbeId) -> Result<f64> {
        let probe = self.probe(probe)?;
        let top = |moment| self.top_at(probe, probe.position, moment);
        Ok(top(Moment::Start) - top(Moment::Now))
    }

    /// The solid whose material it follows, if it is on one.
    pub fn probe_solid(&self, probe: ProbeId) -> Result<Option<SolidId>> {
        Ok(self.probe(probe)?.material.map(|(key, _)| self.id(key)))
    }

    /// The material that it follows, wherever that is now. It must be on a solid.
    pub fn probe_point(&self, probe: ProbeId) -> Result<SolidPoint> {
        let probe = self.probe(probe)?;
        let (solid, place) = probe.material.ok_or_else(|| {
            let why = format!("{:?} is not on a solid, so it follows no material", probe.name);
            Error::new(ErrorKind::InvalidCall, why).within("probe")
        })?;
        Ok(self.state.solids[solid].sample(&place))
    }

    /// The bed that it is on, if any.
    pub fn probe_bed(&self, probe: ProbeId) -> Result<Option<BedId>> {
        Ok(self.probe(probe)?.bed.map(|key| self.id(key)))
    }

    /// The fields at its place, with a Gaussian as wide as the largest particle. `None` unless it is
    /// at some depth in a bed.
    pub fn probe_fields(&self, probe: ProbeId) -> Result<Option<FieldPoint>> {
        let &Probe { bed, position, depth, .. } = self.probe(probe)?;
        let Some(bed) = bed.filter(|_| depth > 0.0).map(|key| &self.state.beds[key]) else {
            return Ok(None);
        };
        let point = position.push(bed.level_at(position).height - depth);
        Ok(self.coarse_grain(&FieldDef::at(point.into(), bed.diameters[1]))?.pop())
    }

    /// The share of its volume that the soil at the probe has lost for good; negative if it is loose.
    pub fn probe_compaction(&self, probe: ProbeId) -> Result<f64> {
        let Probe { terrain: Some(terrain), position, depth, material: None, .. } =
            self.probe(probe)?
        else {
            return Ok(self.probe_point(probe)?.compaction);
        };
        let terrain = &self.state.terrains[*terrain];
        let stencil = terrain.columns.layout().stencil(*position);
        Ok(stencil.interpolate(stencil.cells.map(|cell| terrain.compaction(cell, *depth))))
    }

    fn probe(&self, probe: ProbeId) -> Result<&Probe> {
        Ok(&self.state.probes[self.resolve(probe, &self.state.probes)?])
    }

    fn top_at(&self, probe: &Probe, point: Vec2, moment: Moment) -> f64 {
        let state = &self.state;
        if let Some(bed) = probe.bed.map(|key| &state.beds[key]) {
            let heights = if matches!(moment, Moment::Now) {
                bed.heights(&state.particles)
            } else {
                &bed.first_heights
            };
            return bed.plane_through(heights, point).height;
        }
        let terrain =
            probe.terrain.map(|key| state.terrain_height(&state.terrains[key], point, moment));
        let solids = state.solids.values().filter_map(|solid| moment.of_solid(solid, point));
        let bottom = || probe.material.map_or(0.0, |(key, _)| state.solids[key].bottom());
        solids.chain(terrain).reduce(f64::max).unwrap_or_else(bottom)
    }
}
