//! How a user describes a part of any kind.

use super::kind::{Kind, Label, Port};
use super::{
    BrakeDef, CheckValveDef, ClutchDef, ConverterDef, CylinderDef, DifferentialDef, EngineDef,
    GearDef, GearboxDef, HydraulicMotorDef, LineDef, PumpDef, ReliefValveDef, ShaftDef, TankDef,
    ValveDef,
};
use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($($variant:ident($def:ident) = $noun:literal,)*) => {
        /// A part of a driveline or of a hydraulic circuit. It names the shafts, lines and joints
        /// that it acts on; wherever a shaft is named, a hinge will do.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum PartDef {
            $(#[doc = concat!("A scene's `[", $noun, ".NAME]`.")] $variant($def),)*
        }

        $(impl From<$def> for PartDef {
            fn from(def: $def) -> Self {
                Self::$variant(def)
            }
        })*

        impl PartDef {
            /// Its kind, as a scene's section names it.
            pub fn noun(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $noun,)*
                }
            }

            pub(super) fn kind(&self) -> &dyn Kind {
                match self {
                    $(Self::$variant(def) => def,)*
                }
            }
        }
    };
}

kinds! {
    Shaft(ShaftDef) = "shaft",
    Engine(EngineDef) = "engine",
    Converter(ConverterDef) = "converter",
    Clutch(ClutchDef) = "clutch",
    Gear(GearDef) = "gear",
    Gearbox(GearboxDef) = "gearbox",
    Differential(DifferentialDef) = "differential",
    Brake(BrakeDef) = "brake",
    Line(LineDef) = "line",
    Tank(TankDef) = "tank",
    Pump(PumpDef) = "pump",
    Valve(ValveDef) = "valve",
    ReliefValve(ReliefValveDef) = "relief_valve",
    CheckValve(CheckValveDef) = "check_valve",
    Cylinder(CylinderDef) = "cylinder",
    HydraulicMotor(HydraulicMotorDef) = "hydraulic_motor",
}

impl PartDef {
    /// What it names, in the order of its ends.
    pub(crate) fn ports(&self) -> Vec<Port<'_>> {
        self.kind().ports()
    }

    /// Its one input, if it has any.
    pub(crate) fn input(&self) -> Option<Label> {
        self.kind().input().map(|input| input.label)
    }

    /// Those of the present instant, then the means over a step.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = Label> + Clone {
        self.kind().outputs().into_iter().flatten().copied()
    }
}
