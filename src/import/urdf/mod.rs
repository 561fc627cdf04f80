//! URDF: a machine's links and joints, checked to be a tree.

mod elements;
mod packages;

pub(crate) use packages::find_mesh;

use super::markup::{self, children, flaw};
use super::mesh::Flaw;
use crate::error::Result;
use crate::math::{Mat3, Pose, Vec3};
use roxmltree::Node;
use std::collections::BTreeMap;
use std::path::Path;

const MAX_LINKS: usize = 500;

pub(crate) struct Robot {
    pub links: Vec<Link>,
    /// Each comes after the one that leads to its parent.
    pub joints: Vec<Joint>,
    pub root: usize,
}

pub(crate) struct Link {
    pub name: String,
    /// `None` if it has no mass.
    pub inertial: Option<Inertial>,
    pub shapes: Vec<(Pose, Geometry)>,
    pub friction: Option<f64>,
}

pub(crate) struct Inertial {
    pub mass: f64,
    pub center: Vec3,
    /// In the link's axes. `None` if the file's is a placeholder.
    pub inertia: Option<Mat3>,
}

/// Round shapes lie along z.
pub(crate) enum Geometry {
    Box([f64; 3]),
    Sphere(f64),
    Rod { has_round_ends: bool, radius: f64, length: f64 },
    Mesh { uri: String, scale: Option<[f64; 3]> },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Freedom {
    Fixed,
    Turning,
    Sliding,
    Ball,
    Floating,
}

pub(crate) struct Joint {
    pub name: String,
    pub freedom: Freedom,
    /// Places in [`Robot::links`].
    pub parent: usize,
    pub child: usize,
    /// In the parent's frame.
    pub origin: Pose,
    /// Of unit length, in the child's frame.
    pub axis: Vec3,
    pub limits: Option<[f64; 2]>,
    pub max_effort: Option<f64>,
    pub max_speed: Option<f64>,
    pub damping: f64,
    pub friction: f64,
    pub mimic: Option<Mimic>,
}

/// Its joint's position is `multiplier` times that of `leader`, plus `offset`.
pub(crate) struct Mimic {
    pub leader: String,
    pub multiplier: f64,
    pub offset: f64,
}

impl Joint {
    pub fn has_position(&self) -> bool {
        matches!(self.freedom, Freedom::Turning | Freedom::Sliding)
    }
}

impl Robot {
    /// Errors name `path` and a line.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let read = || Self::read(markup::parse(text, "robot")?.root_element());
        read().map_err(|flaw| flaw.in_file(path))
    }

    fn read(robot: Node) -> std::result::Result<Self, Flaw> {
        let is_macro =
            |node: &Node| node.tag_name().namespace().is_some_and(|it| it.contains("xacro"));
        if let Some(node) = robot.descendants().find(is_macro) {
            return Err(flaw(node, "is xacro; expand the file first: xacro in.xacro > out.urdf"));
        }
        let count = children(robot, "link").count();
        if !(1..=MAX_LINKS).contains(&count) {
            return Err(flaw(robot, format!("has {count} links; it must have 1 to {MAX_LINKS}")));
        }
        let (mut links, mut places) = (Vec::new(), BTreeMap::new());
        for node in children(robot, "link") {
            let link = elements::link(node)?;
            if places.insert(link.name.clone(), links.len()).is_some() {
                return Err(flaw(node, format!("repeats the name {:?}", link.name)));
            }
            links.push(link);
        }
        let mut joints = Vec::<Joint>::new();
        for node in children(robot, "joint") {
            let joint = elements::joint(node, &places)?;
            if joints.iter().any(|other| other.name == joint.name) {
                return Err(flaw(node, format!("repeats the name {:?}", joint.name)));
            }
            if joints.iter().any(|other| other.child == joint.child) {
                let name = &links[joint.child].name;
                let why = format!("gives {name:?} a second parent; close loops in the scene");
                return Err(flaw(node, why));
            }
            joints.push(joint);
        }
        for (node, joint) in children(robot, "joint").zip(&joints) {
            check_mimic(joint, &joints).map_err(|why| flaw(node, why))?;
        }
        Self::from_root(links, joints).map_err(|why| flaw(robot, why))
    }

    fn from_root(links: Vec<Link>, mut left: Vec<Joint>) -> std::result::Result<Self, String> {
        let mut roots = (0..links.len()).filter(|&link| left.iter().all(|it| it.child != link));
        let looped = "has joints that form a loop; close loops in the scene";
        let root = roots.next().ok_or(looped)?;
        if let Some(other) = roots.next() {
            let [first, second] = [root, other].map(|link| &links[link].name);
            return Err(format!("has no joints that connect {first:?} and {second:?}"));
        }
        let (mut joints, mut open) = (Vec::new(), vec![root]);
        while let Some(parent) = open.pop() {
            for joint in left.extract_if(.., |joint| joint.parent == parent) {
                open.push(joint.child);
                joints.push(joint);
            }
        }
        if left.is_empty() { Ok(Self { links, joints, root }) } else { Err(looped.into()) }
    }
}

/// Its chain of leaders must end.
fn check_mimic<'a>(mut joint: &'a Joint, all: &'a [Joint]) -> std::result::Result<(), String> {
    for _ in 0..=all.len() {
        let Some(Mimic { leader, .. }) = &joint.mimic else { return Ok(()) };
        joint = (all.iter().find(|it| it.name == *leader && it.has_position()))
            .ok_or_else(|| format!("mimics {leader:?}, which is no joint that turns or slides"))?;
    }
    Err("mimics joints that mimic each other in a circle".into())
}
