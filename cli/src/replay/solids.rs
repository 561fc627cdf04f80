//! The solids: their lattices at the start, and the particles whose numbers changed in each frame.

use super::bytes::{Bytes, quantise};
use super::reel::{Frame, Reel, merge};
use super::{Stream, from_origin};
use gault::{Region, Result, SolidId, SolidPoint, World};
use nalgebra::{Quaternion, UnitQuaternion, Vector3};
use serde_json::{Value, json};

const MEMORY: usize = 96 << 20;
/// Of all solids together. Beyond it, the replay shows every second one along each axis, and so on.
const MAX_PARTICLES: usize = 500_000;
const MAX_SOLIDS: usize = 1000;
/// A solid is read whole if frames are further apart than this (s), since soil could have woken,
/// moved and slept between them.
const LONGEST_GAP: f64 = 0.2;
/// Stress and strain are kept to one part in this many, of themselves or of their channel's knee.
const STEPS: f64 = 32.0;
const CHANNELS: usize = 7;

/// One number of every particle.
struct Channel {
    name: &'static str,
    unit: &'static str,
    quantum: f64,
    /// Above this, quanta grow with the value: it is knee × sinh(quanta × quantum). 0 if they do not.
    knee: f64,
    read: fn(&SolidPoint) -> f64,
}

impl Channel {
    /// For solids of that least spacing and Young's modulus.
    fn all(spacing: f64, modulus: f64) -> [Self; CHANNELS] {
        let quantum = (spacing / 200.0).min(1e-3);
        let shift = |name, read| Self { name, unit: "m", quantum, knee: 0.0, read };
        let field = |name, unit, knee, read| Self { name, unit, quantum: 1.0 / STEPS, knee, read };
        let stress = (2e-3 * modulus).min(5e3);
        [
            shift("shift_x", |point| point.displacement[0]),
            shift("shift_y", |point| point.displacement[1]),
            shift("height_change", |point| point.displacement[2]),
            field("von_mises_stress", "Pa", stress, SolidPoint::von_mises),
            field("pressure", "Pa", stress, SolidPoint::pressure),
            field("plastic_strain", "1", 0.02, |point| point.plastic_strain),
            field("compaction", "1", 0.005, |point| point.compaction),
        ]
    }

    fn quanta(&self, point: &SolidPoint) -> i32 {
        let value = (self.read)(point);
        let value = if self.knee > 0.0 { (value / self.knee).asinh() } else { value };
        quantise(value, self.quantum).clamp(-1 << 29, 1 << 29) as i32
    }
}

/// By how many quanta each particle changed since the frame before; in order of particle.
#[derive(Default)]
struct Changes(Vec<(u32, [i32; CHANNELS])>);

impl Frame for Changes {
    fn size(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn absorb(&mut self, earlier: &Self) {
        merge(&mut self.0, &earlier.0);
    }
}

struct Watched {
    id: SolidId,
    /// Along each axis, the places of the particles that are shown.
    places: [Vec<usize>; 3],
    /// The number of its first particle among all that are shown. Theirs run z fastest, then x.
    first: usize,
    /// In the last frame.
    awake: Vec<Region>,
}

impl Watched {
    fn columns(&self) -> usize {
        self.places[0].len() * self.places[1].len()
    }

    /// The shown columns that may have changed since the last frame, rising.
    fn stirred_columns(&mut self, world: &World) -> Result<Vec<usize>> {
        let earlier = std::mem::replace(&mut self.awake, world.awake_regions(self.id)?.collect());
        let mut columns = Vec::new();
        for region in earlier.iter().chain(&self.awake) {
            let [xs, ys] = [(0, region.column, region.columns), (1, region.row, region.rows)].map(
                |(axis, first, count)| {
                    let index = |place| self.places[axis].partition_point(|&it| it < place);
                    index(first)..index(first + count)
                },
            );
            let width = self.places[0].len();
            columns.extend(ys.flat_map(|y| xs.clone().map(move |x| y * width + x)));
        }
        columns.sort_unstable();
        columns.dedup();
        Ok(columns)
    }

    fn particle(&self, world: &World, column: usize, z: usize) -> Result<SolidPoint> {
        let [xs, ys, _] = &self.places;
        world.solid_particle(self.id, [xs[column % xs.len()], ys[column / xs.len()], z])
    }

    /// Its frame and lattice, and how far each column is raised.
    fn encode(
        &self,
        world: &World,
        origin: [f64; 3],
        quantum: f64,
        bytes: &mut Bytes,
    ) -> Result<()> {
        let info = world.solid_info(self.id)?;
        bytes.singles(from_origin(info.position, origin).into_iter().chain(info.orientation));
        bytes.count(info.is_ground.into());
        for (axis, places) in self.places.iter().enumerate() {
            let start = if axis == 2 { -1.0 } else { -0.5 };
            let share = |&place: &usize| start + place as f64 / (info.counts[axis] - 1) as f64;
            bytes.count(places.len());
            bytes.singles(places.iter().map(|place| share(place) * info.size[axis]));
        }
        let [w, x, y, z] = info.orientation;
        let up = UnitQuaternion::new_normalize(Quaternion::new(w, x, y, z)) * Vector3::z();
        let rise = |column| {
            let top = self.particle(world, column, info.counts[2] - 1)?;
            let start = Vector3::from(top.position) - Vector3::from(top.displacement);
            Ok(quantise((start - Vector3::from(info.position)).dot(&up), quantum))
        };
        bytes.double(quantum);
        bytes.second_differences((0..self.columns()).map(rise).collect::<Result<Vec<_>>>()?);
        Ok(())
    }
}

pub struct Solids {
    /// The section that holds the lattices.
    pub lattices: Bytes,
    solids: Vec<Watched>,
    stride: usize,
    channels: [Channel; CHANNELS],
    /// What the frames add up to.
    recorded: Vec<[i32; CHANNELS]>,
    reel: Reel<Changes>,
}

impl Solids {
    pub fn new(world: &World, origin: [f64; 3]) -> Result<Self> {
        let (mut counts, mut spacing, mut modulus) = (Vec::new(), f64::MAX, f64::MAX);
        for id in world.solids().take(MAX_SOLIDS) {
            let info = world.solid_info(id)?;
            counts.push((id, info.counts));
            spacing = spacing.min(info.spacing);
            modulus = modulus.min(world.soil_def(info.soil)?.youngs_modulus);
        }
        let shown = |count: usize, stride| (0..count - 1).step_by(stride).chain([count - 1]);
        let total = |stride| -> usize {
            let of_one = |counts: &[usize; 3]| -> usize {
                counts.iter().map(|&count| shown(count, stride).count()).product()
            };
            counts.iter().map(|(_, counts)| of_one(counts)).sum()
        };
        let stride = (1..).find(|&stride| total(stride) <= MAX_PARTICLES).unwrap_or(1);
        let (channels, mut lattices) = (Channel::all(spacing, modulus), Bytes::default());
        let (mut solids, mut first) = (Vec::new(), 0);
        lattices.count(counts.len());
        for (id, counts) in counts {
            let places = counts.map(|count| shown(count, stride).collect());
            let solid = Watched { id, places, first, awake: Vec::new() };
            solid.encode(world, origin, channels[0].quantum / 4.0, &mut lattices)?;
            first += solid.columns() * solid.places[2].len();
            solids.push(solid);
        }
        let recorded = vec![[0; CHANNELS]; first];
        Ok(Self { lattices, solids, stride, channels, recorded, reel: Reel::new(MEMORY) })
    }

    pub fn record(&mut self, world: &World, time: f64) -> Result<()> {
        let is_soon = self.reel.frames().last().is_some_and(|last| time - last.0 <= LONGEST_GAP);
        let mut changes = Changes::default();
        for solid in &mut self.solids {
            let stirred = solid.stirred_columns(world)?;
            for column in if is_soon { stirred } else { (0..solid.columns()).collect() } {
                let first = solid.first + column * solid.places[2].len();
                for (number, &z) in (first..).zip(&solid.places[2]) {
                    let point = solid.particle(world, column, z)?;
                    let now = self.channels.each_ref().map(|channel| channel.quanta(&point));
                    let before = std::mem::replace(&mut self.recorded[number], now);
                    if now != before {
                        changes
                            .0
                            .push((number as u32, std::array::from_fn(|i| now[i] - before[i])));
                    }
                }
            }
        }
        changes.0.shrink_to_fit();
        self.reel.push(time, changes);
        Ok(())
    }

    /// For the header.
    pub fn channels(&self) -> Vec<Value> {
        let describe = |Channel { name, unit, quantum, knee, .. }: &Channel| json!({ "name": name, "unit": unit, "quantum": quantum, "knee": knee });
        self.channels.iter().map(describe).collect()
    }

    pub fn note(&self) -> Option<String> {
        let one_in = self.stride;
        (one_in > 1).then(|| {
            format!("The replay shows one in {one_in} of the solids' particles along each axis.")
        })
    }
}

impl Stream for Solids {
    fn encode(&self) -> Bytes {
        let mut bytes = Bytes::default();
        bytes.count(self.reel.frames().len());
        for (time, Changes(changes)) in self.reel.frames() {
            bytes.double(*time);
            bytes.count(changes.len());
            bytes.differences(changes.iter().map(|&(particle, _)| particle.into()));
            for channel in 0..CHANNELS {
                changes.iter().for_each(|(_, change)| bytes.integer(change[channel].into()));
            }
        }
        bytes
    }

    fn thin(&mut self) -> bool {
        self.reel.halve()
    }
}
