//! The sections of drivelines and hydraulics, such as `[shaft.NAME]` and `[cylinder.NAME]`.

use super::decode::{Fault, decode};
use crate::power::{
    BrakeDef, CheckValveDef, ClutchDef, ConverterDef, CylinderDef, DifferentialDef, EngineDef,
    GearDef, GearboxDef, HydraulicMotorDef, LineDef, PartDef, PumpDef, ReliefValveDef, ShaftDef,
    TankDef, ValveDef,
};
use serde::de::DeserializeOwned;
use toml::Value;

/// A kind of part.
pub(super) struct Section {
    pub name: &'static str,
    /// The keys that hold a name, or a list of names, of other objects. None holds a place.
    name_keys: &'static [&'static str],
    pub read: fn(&Value) -> Result<PartDef, Fault>,
}

const fn section<T: DeserializeOwned + Into<PartDef>>(
    name: &'static str,
    name_keys: &'static [&'static str],
) -> Section {
    Section { name, name_keys, read: |value| decode::<T>(value).map(T::into) }
}

/// The keys of the section `kind` that hold names, if it is one of these.
pub(super) fn name_keys(kind: &str) -> &'static [&'static str] {
    SECTIONS.iter().find(|section| section.name == kind).map_or(&[], |section| section.name_keys)
}

/// In the order in which they are added: those that others name come first.
pub(super) const SECTIONS: [Section; 16] = [
    section::<ShaftDef>("shaft", &[]),
    section::<LineDef>("line", &[]),
    section::<TankDef>("tank", &[]),
    section::<EngineDef>("engine", &["shaft"]),
    section::<ConverterDef>("converter", &["input", "output"]),
    section::<ClutchDef>("clutch", &["input", "output"]),
    section::<GearDef>("gear", &["input", "output"]),
    section::<GearboxDef>("gearbox", &["input", "output"]),
    section::<DifferentialDef>("differential", &["input", "outputs"]),
    section::<BrakeDef>("brake", &["shafts"]),
    section::<PumpDef>("pump", &["inlet", "outlet", "shaft"]),
    section::<ValveDef>("valve", &["supply", "tank", "a", "b"]),
    section::<ReliefValveDef>("relief_valve", &["inlet", "outlet"]),
    section::<CheckValveDef>("check_valve", &["inlet", "outlet"]),
    section::<CylinderDef>("cylinder", &["joint", "a", "b"]),
    section::<HydraulicMotorDef>("hydraulic_motor", &["shaft", "a", "b"]),
];
