//! Which soil a terrain is given where: its strata, and the regions set into them.

use super::TerrainDef;
use super::layer::{Layer, Stack};
use super::material::Soils;
use super::mix::{Kind, Mix};
use crate::error::{Error, ErrorKind, Result, coordinates, in_range, require};
use crate::heightfield::{Cell, Layout};
use crate::id::SoilId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// A set of regions is the bits of one word.
const MAX_REGIONS: usize = 64;
const MAX_STRATA: usize = 64;
const MAX_CORNERS: usize = 1024;
/// Of rows of cells times corners: weighing the regions then takes under a second.
const MAX_CROSSINGS: usize = 50_000_000;

/// A part of a terrain that is of another soil.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SoilRegionDef {
    /// What it is made of.
    pub soil: SoilId,
    /// The corners of a polygon, as x and y from the terrain's `position` (m). A cell is in it if
    /// its centre is.
    pub outline: Vec<[f64; 2]>,
    /// The depth of its top below the surface (m).
    pub top: f64,
    /// The depth of its bottom. `None` is the bedrock.
    pub bottom: Option<f64>,
}

impl SoilRegionDef {
    /// `soil` within `outline`, from the surface to the bedrock.
    pub fn new(soil: SoilId, outline: Vec<[f64; 2]>) -> Self {
        Self { soil, outline, top: 0.0, bottom: None }
    }

    fn validate(&self, depth: f64) -> Result<()> {
        if self.outline.len() < 3 {
            let why = format!("has {} corners; it must have at least 3", self.outline.len());
            return Err(Error::invalid("outline", why));
        }
        for (number, corner) in (1..).zip(&self.outline) {
            coordinates(&format!("outline[{number}]"), corner)?;
        }
        let rule = format!("at least 0 and above the bedrock, at {depth}");
        require("top", self.top, (0.0..depth).contains(&self.top), &rule)?;
        let Some(bottom) = self.bottom else { return Ok(()) };
        require("bottom", bottom, bottom > self.top, "deeper than top")
    }
}

/// A soil between two depths.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Stratum {
    kind: Kind,
    top: f64,
    bottom: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Geology {
    /// From the bedrock up.
    strata: Vec<Stratum>,
    /// Later ones replace earlier ones.
    regions: Vec<(Stratum, Vec<[f64; 2]>)>,
}

impl Geology {
    /// `kind_of` refuses a soil that is not of the terrain's world.
    pub fn new(
        own: Kind,
        def: &TerrainDef,
        layout: &Layout,
        kind_of: impl Fn(SoilId) -> Result<Kind>,
    ) -> Result<Self> {
        let corners = def.regions.iter().map(|region| region.outline.len()).sum();
        for (key, noun, count, limit) in [
            ("layers", "items", def.layers.len(), MAX_STRATA),
            ("regions", "items", def.regions.len(), MAX_REGIONS),
            ("regions", "corners", corners, MAX_CORNERS.min(MAX_CROSSINGS / layout.rows)),
        ] {
            if count > limit {
                let why = format!("has {count} {noun}; the limit is {limit}");
                return Err(Error::new(ErrorKind::Limit, why).within(key));
            }
        }
        let mut strata = vec![Stratum { kind: own, top: 0.0, bottom: def.depth }];
        for (number, layer) in (1..).zip(&def.layers) {
            let within = |error: Error| error.within(format!("layers[{number}]"));
            let rule =
                format!("deeper than the one before, and above the bedrock, at {}", def.depth);
            in_range("depth", layer.depth, 0.0..=1e6).map_err(within)?;
            let is_in_order = strata[0].top < layer.depth && layer.depth < def.depth;
            require("depth", layer.depth, is_in_order, &rule).map_err(within)?;
            strata[0].bottom = layer.depth;
            let kind = kind_of(layer.soil).map_err(within)?;
            strata.insert(0, Stratum { kind, top: layer.depth, bottom: def.depth });
        }
        let regions = (1..).zip(&def.regions).map(|(number, region)| {
            let kind = region.validate(def.depth).and_then(|()| kind_of(region.soil));
            let kind = kind.map_err(|error| error.within(format!("regions[{number}]")))?;
            let bottom = region.bottom.map_or(def.depth, |bottom| bottom.min(def.depth));
            Ok((Stratum { kind, top: region.top, bottom }, region.outline.clone()))
        });
        Ok(Self { strata, regions: regions.collect::<Result<_>>()? })
    }

    pub(super) fn stack(&self, soils: &Soils, layout: &Layout, [column, row]: Cell) -> Stack {
        let crossed = self.crossings(layout, row as usize).filter(|it| it.0 <= column as usize);
        self.stack_within(soils, layout, crossed.fold(0, |regions, (_, bit)| regions ^ bit))
    }

    /// At `depth` in a cell; above the surface or below the bedrock, the nearest.
    pub fn kind_at(&self, layout: &Layout, [column, row]: Cell, depth: f64) -> Kind {
        let crossed = self.crossings(layout, row as usize).filter(|it| it.0 <= column as usize);
        let inside = crossed.fold(0, |regions, (_, bit)| regions ^ bit);
        let regions = self.regions.iter().enumerate().rev().filter(|it| inside >> it.0 & 1 == 1);
        let depth = depth.clamp(0.0, self.strata[0].bottom);
        let mut beds = regions.map(|(_, (bed, _))| bed).chain(&self.strata);
        beds.find(|bed| (bed.top..=bed.bottom).contains(&depth))
            .map_or(self.strata[0].kind, |bed| bed.kind)
    }

    /// All of a terrain's soil. It takes a row at a time, never a cell.
    pub(super) fn whole(&self, soils: &Soils, layout: &Layout) -> Mix {
        let (mut cells, mut crossings) = (BTreeMap::<u64, usize>::new(), Vec::new());
        for row in 0..layout.rows {
            crossings.clear();
            crossings.extend(self.crossings(layout, row).chain([(layout.columns, 0)]));
            crossings.sort_unstable();
            let (mut regions, mut start) = (0, 0);
            for &(end, bit) in &crossings {
                *cells.entry(regions).or_default() += end - start;
                (regions, start) = (regions ^ bit, end);
            }
        }
        let mut whole = Mix::default();
        for (regions, count) in cells {
            for layer in self.stack_within(soils, layout, regions).0 {
                layer
                    .mix
                    .parts()
                    .for_each(|(kind, mass)| whole.add(&Mix::of(kind, mass * count as f64)));
            }
        }
        whole
    }

    /// For each side of a region that `row` crosses: the first column past it, and the region's bit.
    fn crossings(&self, layout: &Layout, row: usize) -> impl Iterator<Item = (usize, u64)> {
        let Layout { columns, rows, cell, .. } = *layout;
        let y = (row as f64 + 0.5 - rows as f64 / 2.0) * cell;
        (0..).zip(&self.regions).flat_map(move |(place, (_, outline))| {
            let sides = outline.iter().zip(outline.iter().cycle().skip(1));
            sides.filter(move |(from, to)| (from[1] > y) != (to[1] > y)).map(move |(from, to)| {
                let x = from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]);
                (((x / cell + columns as f64 / 2.0 - 0.5).ceil() as usize).min(columns), 1 << place)
            })
        })
    }

    fn stack_within(&self, soils: &Soils, layout: &Layout, regions: u64) -> Stack {
        let mut beds = SmallVec::<[Stratum; 8]>::from_slice(&self.strata);
        for (_, (new, _)) in (0..).zip(&self.regions).filter(|(place, _)| regions >> place & 1 == 1)
        {
            let below = beds.iter().map(|bed| Stratum { top: bed.top.max(new.bottom), ..*bed });
            let above = beds.iter().map(|bed| Stratum { bottom: bed.bottom.min(new.top), ..*bed });
            beds = below.chain([*new]).chain(above).filter(|bed| bed.bottom > bed.top).collect();
        }
        let layer =
            |bed: &Stratum| Layer::bank(soils, bed.kind, bed.bottom - bed.top, layout.cell.powi(2));
        Stack(beds.iter().map(layer).filter(|layer| !layer.mix.is_empty()).collect())
    }
}
