//! Real-time deformable ground for simulators that already exist.
//!
//! A [`World`] holds rigid bodies, terrains and particles. A host drives some of the bodies, steps
//! the world, and reads the soil's forces and the new surface. Units are SI and z is up.
//!
//! Two things are not promised, and may change in any release: the forms that types have in serde,
//! and the items marked `#[doc(hidden)]`, which are public only for gault's own command and FMU.
//! Scene files and saved states have versioned formats of their own.

mod capi;
mod codec;
mod collision;
mod command;
mod coupling;
mod error;
mod file;
mod friction;
mod geometry;
mod granular;
mod heightfield;
mod id;
mod import;
mod lab;
mod math;
mod parallel;
mod power;
mod rigid;
mod scene;
mod signals;
mod soil;
mod solid;
mod solver;
mod sparse;
mod terrain;
mod world;

pub use command::Command;
pub use coupling::{BodyState, Impedance, InterfaceReport, Wrench};
pub use error::{Error, ErrorKind, Result, one_line};
pub use file::replace_file;
pub use friction::{ContactProblem, ContactSolution, ExactDef, FrictionSolver};
pub use geometry::{Hull, Mesh, Shape, ShapeDef, Triangles};
pub use granular::{FieldDef, FieldPoint, ParticleSizes, ParticleSolverDef, Smoothing};
pub use heightfield::{HeightGrid, Layout, Region};
pub use id::{
    BedId, BodyId, BondId, JointId, PartId, ProbeId, RockId, SoilId, SolidId, SourceId, TerrainId,
    TrackId,
};
pub use import::{GeoKeys, Map};
pub use lab::{
    Calibration, PlateFit, PlateReading, Triaxial, TriaxialCurve, TriaxialDef, TriaxialFit,
    TriaxialPoint,
};
pub use math::orientation_from_degrees;
pub use parallel::Allocator;
#[doc(hidden)]
pub use parallel::FloatMode;
pub use power::{
    BrakeDef, CheckValveDef, ClutchDef, ConverterDef, CylinderDef, DifferentialDef, EngineDef,
    GearDef, GearboxDef, Governor, HydraulicMotorDef, LineDef, PartDef, PumpDef, ReliefValveDef,
    ShaftDef, TankDef, ValveDef,
};
pub use rigid::{
    BeltDef, BondDef, BondReport, CollisionFilter, GrouserDef, JointSetDef, RockDef, TrackDef,
};
pub use rigid::{
    BodyDef, Control, CoupledInput, Delay, JointDef, JointType, Motion, MotorDef, PathPoint,
};
pub use scene::{Parameter, Scene};
pub use signals::{Signal, Signals, quote_name};
pub use soil::{BekkerDef, CapDef, ParticleMaterial, SoilDef};
pub use solid::{
    Boundary, GradientOperator, LayerDef, PlasticSplit, SolidDef, SolidMethod, SolidPoint,
    Stabilisation, Strength, SurchargeDef,
};
pub use solver::{SolverDef, SolverMethod, Stepper};
pub use terrain::{
    FailureAngle, SoilMass, SoilRegionDef, TeethDef, TerrainDef, ToolDef, WheelDef, WheelReport,
};
pub use world::{
    BedDef, BedInfo, BeltReport, BodyShape, Earthworks, JointReport, ParticleDef, ParticleState,
    RealTimeDef, RockReport, SimulationDef, Snapshot, SolidInfo, SolidReport, SourceDef,
    SourceReport, StageTimes, StepStatistics, TerrainInfo, ToolReport, TrackReport, World,
};

/// This release's version, such as `0.1.0`.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
