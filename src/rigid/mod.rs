//! Rigid bodies, their joints, and their contacts with each other and with the ground.

mod ballast;
mod belt;
mod body;
mod bond;
mod contacts;
mod def;
mod filter;
mod joint;
mod path;
mod rock;
mod track;

pub(crate) use joint::Joint;
pub use joint::{Control, JointDef, JointType, MotorDef};

pub(crate) use ballast::{Ballast, Heap, Passenger, Steadier};
pub(crate) use belt::Belt;
pub use belt::BeltDef;
pub(crate) use body::{Body, Slumber};
pub(crate) use bond::Bond;
pub use bond::{BondDef, BondReport};
pub(crate) use contacts::{ContactMemory, Contacts, Footprint, GroundContact};
pub use def::{BodyDef, CoupledInput, Delay, Motion};
pub use filter::CollisionFilter;
pub(crate) use filter::IgnoredPairs;
pub use path::PathPoint;
pub use rock::{JointSetDef, RockDef};
pub(crate) use track::{Fit, Track};
pub use track::{GrouserDef, TrackDef};
