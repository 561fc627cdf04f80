//! The signals of bonds and rocks.

use super::{Quantity, Signals, Source};
use crate::error::Result;
use crate::id::{BondId, RockId};
use crate::world::World;

const DISSIPATED: Quantity = ("dissipated_energy", 1, "J", "The work that has gone into damage");
const OF_BONDS: [Quantity; 3] = [
    ("damage", 1, "1", "The share of its strength that it has lost"),
    DISSIPATED,
    ("force", 3, "N", "On its second body"),
];
const OF_ROCKS: [Quantity; 5] = [
    ("max_displacement", 1, "m", "The furthest that a block is from where it started"),
    ("mean_displacement", 1, "m", "The mean of that, by mass"),
    ("max_speed", 1, "m/s", "Of its fastest block"),
    ("damage", 1, "1", "The share of their strength that its bonds have lost"),
    DISSIPATED,
];

pub(super) fn publish(table: &mut Signals, world: &World) -> Result<()> {
    for bond in world.bonds() {
        let name = world.bond_name(bond)?;
        for (number, quantity) in OF_BONDS.into_iter().enumerate().filter(|_| !name.is_empty()) {
            table.add(name, quantity, Source::Bond(bond, number));
        }
    }
    for rock in world.rocks() {
        let name = world.rock_name(rock)?;
        for (number, quantity) in OF_ROCKS.into_iter().enumerate().filter(|_| !name.is_empty()) {
            table.add(name, quantity, Source::Rock(rock, number));
        }
    }
    Ok(())
}

pub(super) fn of_bond(world: &World, bond: BondId, number: usize, component: usize) -> Result<f64> {
    let it = world.bond_report(bond)?;
    Ok([it.damage, it.dissipated_energy, it.force[component]][number])
}

pub(super) fn of_rock(world: &World, rock: RockId, number: usize) -> Result<f64> {
    let it = world.rock_report(rock)?;
    Ok([it.max_displacement, it.mean_displacement, it.max_speed, it.damage, it.dissipated_energy]
        [number])
}
