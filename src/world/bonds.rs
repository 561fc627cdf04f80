//! Adding and reading bonds.

use super::{World, register};
use crate::error::{Error, Result};
use crate::geometry::Polyhedron;
use crate::id::{BodyId, BondId};
use crate::parallel::FloatMode;
use crate::rigid::{Bond, BondDef, BondReport};

impl World {
    /// Bonds two bodies wherever their flat faces now lie against each other, to within 1° and a
    /// hundredth of that overlap's width. One with an empty `name` publishes no signals.
    pub fn add_bond(
        &mut self,
        name: &str,
        first: BodyId,
        second: BodyId,
        def: &BondDef,
    ) -> Result<BondId> {
        let _mode = FloatMode::enter();
        let (keys, state) = ([self.body_key(first)?, self.body_key(second)?], &mut self.state);
        if !name.is_empty() {
            state.names.check_new(name)?;
        }
        def.validate()?;
        if keys[0] == keys[1] || keys.iter().all(|&key| state.bodies[key].mass.is_none()) {
            return Err(Error::invalid(
                "bodies",
                "must be two that differ, and at least one must be dynamic",
            ));
        }
        let [own, theirs] = keys.map(|key| {
            state.bodies[key]
                .world_shapes()
                .filter_map(|it| Polyhedron::of(&it))
                .collect::<Vec<_>>()
        });
        let faces: Vec<_> = own
            .iter()
            .flat_map(|own| theirs.iter().flat_map(|theirs| own.against(theirs)))
            .collect();
        if faces.is_empty() {
            return Err(Error::invalid(
                "bodies",
                "have no flat faces against each other; those of boxes, cylinders and hulls can be bonded",
            ));
        }
        let bond = Bond::new(name, def.clone(), keys, &state.bodies, &faces);
        let key = register::<BondId, _>(&mut state.bonds, &mut state.names, name, bond)?;
        state.wake_all();
        Ok(self.id(key))
    }

    /// Its bodies then touch as any do.
    pub fn remove_bond(&mut self, bond: BondId) -> Result<()> {
        let key = self.resolve(bond, &self.state.bonds)?;
        if let Some(removed) = self.state.bonds.remove(key) {
            self.state.names.remove(&removed.name);
        }
        self.state.wake_all();
        Ok(())
    }

    /// The bond called `name`.
    pub fn find_bond(&self, name: &str) -> Result<BondId> {
        self.find(name)
    }

    /// Every bond, those of rocks and those that have broken too.
    pub fn bonds(&self) -> impl Iterator<Item = BondId> {
        self.state.bonds.iter().map(|(key, _)| self.id(key))
    }

    /// Empty if it has none.
    pub fn bond_name(&self, bond: BondId) -> Result<&str> {
        Ok(&self.bond(bond)?.name)
    }

    /// What it was added with.
    pub fn bond_def(&self, bond: BondId) -> Result<&BondDef> {
        Ok(&self.bond(bond)?.def)
    }

    /// The first and the second that it was added with.
    pub fn bond_bodies(&self, bond: BondId) -> Result<[BodyId; 2]> {
        Ok(self.bond(bond)?.bodies.map(|key| self.id(key)))
    }

    /// Its area, its damage and its force.
    pub fn bond_report(&self, bond: BondId) -> Result<BondReport> {
        Ok(self.bond(bond)?.report())
    }

    fn bond(&self, bond: BondId) -> Result<&Bond> {
        Ok(&self.state.bonds[self.resolve(bond, &self.state.bonds)?])
    }
}
