//! Adding and reading rock masses.

use super::{World, register};
use crate::error::{Error, ErrorKind, Result};
use crate::id::{BodyId, Key, RockId};
use crate::math::Vec3;
use crate::parallel::FloatMode;
use crate::rigid::{Body, Bond, RockDef};
use serde::{Deserialize, Serialize};

/// A host may remove any of its blocks and bonds, as in digging a tunnel.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Rock {
    name: String,
    /// With where their centres of mass started.
    blocks: Vec<(Key, Vec3)>,
    bonds: Vec<Key>,
}

/// A rock mass after the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RockReport {
    /// Of its blocks that are not fixed (kg).
    pub mass: f64,
    /// The furthest that the centre of any is from where it started (m).
    pub max_displacement: f64,
    /// The mean of that, by mass (m).
    pub mean_displacement: f64,
    /// Of the fastest centre (m/s).
    pub max_speed: f64,
    /// The mean of its bonds', by area; 0 if it has none.
    pub damage: f64,
    /// By its bonds (J).
    pub dissipated_energy: f64,
}

impl World {
    /// Cuts a rock into blocks, which are bodies without names, and bonds those of its joints that
    /// have a bond. One with an empty `name` publishes no signals.
    pub fn add_rock(&mut self, name: &str, def: &RockDef) -> Result<RockId> {
        let _mode = FloatMode::enter();
        let (state, mut random) = (&self.state, self.state.random.clone());
        if !name.is_empty() {
            state.names.check_new(name)?;
        }
        let quarry = def.cut(&mut random)?;
        let bodies =
            quarry.blocks.iter().map(|block| Body::new("", block, state.time, state.settings.step));
        let (bodies, state) = (bodies.collect::<Result<Vec<_>>>()?, &mut self.state);
        if state.bodies.room() < bodies.len()
            || state.bonds.room() < quarry.bonds.len()
            || state.rocks.room() == 0
        {
            return Err(Error::new(
                ErrorKind::Limit,
                "make more blocks than the world has room for",
            )
            .within("joint_sets"));
        }
        let add = |body: Body| {
            let start = body.origin() + body.center_offset();
            let key = state.bodies.insert(body);
            state.make_room_in_beds(key);
            (key, start)
        };
        let blocks: Vec<_> = bodies.into_iter().map(add).collect();
        let bonds = quarry.bonds.iter().map(|(pair, def, faces)| {
            state.bonds.insert(Bond::new(
                "",
                def.clone(),
                pair.map(|at| blocks[at].0),
                &state.bodies,
                faces,
            ))
        });
        let rock = Rock { name: name.into(), bonds: bonds.collect(), blocks };
        let key = register::<RockId, _>(&mut state.rocks, &mut state.names, name, rock)?;
        state.random = random;
        state.wake_all();
        Ok(self.id(key))
    }

    /// Removes a rock, with its blocks and their bonds.
    pub fn remove_rock(&mut self, rock: RockId) -> Result<()> {
        let blocks: Vec<_> = self.rock_blocks(rock)?.collect();
        if let Some(removed) = self.state.rocks.remove(self.resolve(rock, &self.state.rocks)?) {
            self.state.names.remove(&removed.name);
        }
        blocks.into_iter().try_for_each(|block| self.remove_body(block))
    }

    /// The rock called `name`.
    pub fn find_rock(&self, name: &str) -> Result<RockId> {
        self.find(name)
    }

    /// Every rock, in an order that depends only on how the world was built.
    pub fn rocks(&self) -> impl Iterator<Item = RockId> {
        self.state.rocks.iter().map(|(key, _)| self.id(key))
    }

    /// Empty if it has none.
    pub fn rock_name(&self, rock: RockId) -> Result<&str> {
        Ok(&self.rock(rock)?.name)
    }

    /// Those of its blocks that have not been removed.
    pub fn rock_blocks(&self, rock: RockId) -> Result<impl Iterator<Item = BodyId>> {
        let keys = self.rock(rock)?.blocks.iter().map(|it| it.0);
        Ok(keys.filter(|&key| self.state.bodies.get(key).is_some()).map(|key| self.id(key)))
    }

    /// How far it has moved and broken.
    pub fn rock_report(&self, rock: RockId) -> Result<RockReport> {
        let (rock, mut sums, mut area) =
            (self.rock(rock)?, RockReport::default(), f64::MIN_POSITIVE);
        for (key, start) in &rock.blocks {
            let Some((body, mass)) =
                self.state.bodies.get(*key).and_then(|it| Some((it, it.mass?.mass)))
            else {
                continue;
            };
            let center = body.origin() + body.center_offset();
            sums.mass += mass;
            sums.max_displacement = sums.max_displacement.max((center - start).norm());
            sums.mean_displacement += mass * (center - start).norm();
            sums.max_speed = sums.max_speed.max(body.velocity_at(&center).norm());
        }
        for bond in rock.bonds.iter().filter_map(|&key| self.state.bonds.get(key)).map(Bond::report)
        {
            area += bond.area;
            sums.damage += bond.area * bond.damage;
            sums.dissipated_energy += bond.dissipated_energy;
        }
        Ok(RockReport {
            mean_displacement: sums.mean_displacement / sums.mass.max(f64::MIN_POSITIVE),
            damage: sums.damage / area,
            ..sums
        })
    }

    fn rock(&self, rock: RockId) -> Result<&Rock> {
        Ok(&self.state.rocks[self.resolve(rock, &self.state.rocks)?])
    }
}
