//! A URDF machine as the tables of an included scene.

use crate::error::{Error, ErrorKind, Result, in_range, suggestion};
use crate::import::urdf::{Freedom, Geometry, Joint, Link, Robot, find_mesh};
use crate::math::{Pose, Rotation, Vec3, degrees_from_rotation, pose};
use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::FRAC_PI_2;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// Of a link that moves or touches, but has no mass (kg).
const STAND_IN_MASS: f64 = 0.1;

/// A machine's file, and what its include says about it.
pub(super) struct Machine<'a> {
    pub robot: Robot,
    pub path: &'a Path,
    pub packages: Vec<PathBuf>,
}

impl Machine<'_> {
    /// Its bodies, joints and gears, with the joints at `start`. Errors have the include's keys.
    pub fn tables(&self, start: &BTreeMap<String, f64>, notes: &mut Vec<String>) -> Result<Table> {
        let Robot { links, joints, .. } = &self.robot;
        let positions = self.positions(start)?;
        let (poses, owners) = (self.poses(&positions), self.owners());
        let own: Vec<_> = (0..links.len()).filter(|&link| owners[link] == Some(link)).collect();
        let names: Vec<_> = own.iter().map(|&link| spelt(&links[link].name)).collect();
        let (mut bodies, mut held, mut gears) = (Table::new(), Table::new(), Table::new());
        let mut missing = BTreeSet::new();
        for (at, &link) in own.iter().enumerate() {
            let mut body = self.body(&links[link], &poses[link], &mut missing);
            // Links overlap where they meet, and other simulators let them.
            let others = table([("ignore", names[at + 1..].to_vec().into())]);
            body.insert("collision".into(), others.into());
            self.add(&mut bodies, names[at].clone(), body)?;
        }
        // A scene has one set of names for all kinds.
        let name_of = |joint: &str| match spelt(joint) {
            name if names.contains(&name) => name + "_joint",
            name => name,
        };
        for (joint, &position) in joints.iter().zip(&positions) {
            let ends = [joint.parent, joint.child].map(|link| owners[link]);
            if ends[0] == ends[1] || joint.freedom == Freedom::Floating {
                continue;
            }
            let ends = ends.into_iter().flatten().map(|link| spelt(&links[link].name));
            let keys = joint_keys(joint, ends.collect(), &poses[joint.child], position);
            self.add(&mut held, name_of(&joint.name), keys)?;
            if let Some(mimic) = joint.mimic.as_ref().filter(|it| it.multiplier != 0.0) {
                let gear = table([
                    ("input", name_of(&mimic.leader).into()),
                    ("output", name_of(&joint.name).into()),
                    ("ratio", mimic.multiplier.recip().into()),
                ]);
                self.add(&mut gears, name_of(&joint.name) + "_mimic", gear)?;
            }
        }
        notes.extend(missing.iter().map(|(link, uri)| {
            format!(
                "{}: link {link:?} goes without its mesh {uri}, which is missing; \
                 give the include a package_path, or the body shapes",
                self.path.display()
            )
        }));
        if links.iter().all(|link| link.shapes.is_empty()) {
            notes.push(format!(
                "{}: no link has a <collision>, so none touches anything unless its body is given shapes",
                self.path.display()
            ));
        }
        Ok(table([("body", bodies.into()), ("joint", held.into()), ("gear", gears.into())]))
    }

    fn add(&self, section: &mut Table, name: String, object: Table) -> Result<()> {
        let path = self.path.display();
        let why = format!("cannot be used: {path}: two of its names become {name:?}; change one");
        match section.insert(name, object.into()) {
            Some(_) => Err(Error::new(ErrorKind::File, why).within("file")),
            None => Ok(()),
        }
    }

    /// Where each joint starts: as told, as its leader has it, or as near zero as its limits allow.
    fn positions(&self, start: &BTreeMap<String, f64>) -> Result<Vec<f64>> {
        let joints = &self.robot.joints;
        let free = || joints.iter().filter(|it| it.has_position() && it.mimic.is_none());
        let mut given = BTreeMap::new();
        for (name, &position) in start {
            let key = format!("start.{name}");
            let Some(joint) = free().find(|it| it.name == *name || spelt(&it.name) == *name) else {
                let hint = suggestion(name, free().map(|it| it.name.as_str()));
                return Err(Error::invalid(key, format!("is no joint that moves by itself{hint}")));
            };
            let [lower, upper] = joint.limits.unwrap_or([-1e6, 1e6]);
            in_range(&key, position, lower..=upper)?;
            given.insert(&joint.name, position);
        }
        let by_name: BTreeMap<_, _> = joints.iter().map(|it| (&it.name, it)).collect();
        let positions = joints.iter().map(|mut joint| {
            let (mut factor, mut offset) = (1.0, 0.0);
            while let Some(mimic) = &joint.mimic {
                (factor, offset) = (factor * mimic.multiplier, offset + factor * mimic.offset);
                joint = by_name[&mimic.leader];
            }
            let nearest = joint.limits.map_or(0.0, |[lower, upper]| 0f64.clamp(lower, upper));
            factor * given.get(&joint.name).unwrap_or(&nearest) + offset
        });
        Ok(positions.collect())
    }

    /// Of each link, in the root's frame.
    fn poses(&self, positions: &[f64]) -> Vec<Pose> {
        let mut poses = vec![Pose::identity(); self.robot.links.len()];
        for (joint, &position) in self.robot.joints.iter().zip(positions) {
            let motion = match joint.freedom {
                Freedom::Turning => pose(Vec3::zeros(), Rotation::new(joint.axis * position)),
                _ => pose(joint.axis * position, Rotation::identity()),
            };
            poses[joint.child] = poses[joint.parent] * joint.origin * motion;
        }
        poses
    }

    /// The link that is each link's body, or `None` for the world. A link without mass or shapes
    /// is only a frame on what it is fixed to.
    fn owners(&self) -> Vec<Option<usize>> {
        let Robot { links, joints, root } = &self.robot;
        let is_frame =
            |link: usize| links[link].inertial.is_none() && links[link].shapes.is_empty();
        let mut owners: Vec<_> = (0..links.len()).map(Some).collect();
        if links[*root].name == "world" && is_frame(*root) {
            owners[*root] = None;
        }
        for joint in joints.iter().filter(|joint| joint.freedom == Freedom::Fixed) {
            let holder = owners[joint.parent];
            if is_frame(joint.child) {
                owners[joint.child] = holder;
            } else if holder.is_some_and(is_frame) {
                owners
                    .iter_mut()
                    .filter(|it| **it == holder)
                    .for_each(|it| *it = Some(joint.child));
            }
        }
        owners
    }

    fn body(&self, link: &Link, at: &Pose, missing: &mut BTreeSet<(String, String)>) -> Table {
        let mut shapes = Vec::new();
        for (origin, geometry) in &link.shapes {
            match self.shape(origin, geometry) {
                Ok(shape) => shapes.push(shape),
                Err(uri) => drop(missing.insert((link.name.clone(), uri))),
            }
        }
        let mut inertial = table([("mass", STAND_IN_MASS.into())]);
        if let Some(given) = &link.inertial {
            inertial =
                table([("mass", given.mass.into()), ("center_of_mass", list(&given.center))]);
            let entries =
                given.inertia.map(|it| vec![it.m11, it.m22, it.m33, it.m12, it.m13, it.m23]);
            inertial.extend(entries.map(|entries| ("inertia".into(), entries.into())));
        }
        let mut body = placed(at);
        body.extend(table([("inertial", inertial.into()), ("shapes", shapes.into())]));
        body.extend(link.friction.map(|friction| ("friction".into(), friction.into())));
        body
    }

    /// The error is a mesh that is not there.
    fn shape(&self, origin: &Pose, geometry: &Geometry) -> std::result::Result<Table, String> {
        let mut origin = *origin;
        let (kind, value): (_, Value) = match *geometry {
            Geometry::Box(size) => ("box", size.to_vec().into()),
            Geometry::Sphere(radius) => ("sphere", radius.into()),
            Geometry::Rod { has_round_ends, radius, length } => {
                // Ours lie along y.
                origin.rotation *= Rotation::new(Vec3::x() * FRAC_PI_2);
                let keys = table([("radius", radius.into()), ("length", length.into())]);
                (if has_round_ends { "capsule" } else { "cylinder" }, keys.into())
            }
            Geometry::Mesh { ref uri, scale } => {
                let file = find_mesh(uri, self.path, &self.packages).ok_or_else(|| uri.clone())?;
                let mut keys = table([("file", file.to_string_lossy().as_ref().into())]);
                keys.extend(scale.map(|scale| ("scale".into(), scale.to_vec().into())));
                // ROS takes a COLLADA file's unit but not its up axis, and machines are drawn to suit.
                if file.extension().is_some_and(|it| it.eq_ignore_ascii_case("dae")) {
                    keys.insert("up".into(), "z".into());
                }
                ("mesh", keys.into())
            }
        };
        let mut shape = placed(&origin);
        shape.insert(kind.into(), value);
        Ok(shape)
    }
}

fn joint_keys(joint: &Joint, bodies: Vec<String>, child: &Pose, position: f64) -> Table {
    let kind = match joint.freedom {
        Freedom::Turning => "hinge",
        Freedom::Sliding => "prismatic",
        Freedom::Ball => "ball",
        Freedom::Fixed | Freedom::Floating => "lock",
    };
    let anchor = list(&child.translation.vector);
    let mut keys = table([("type", kind.into()), ("bodies", bodies.into()), ("anchor", anchor)]);
    if !joint.has_position() {
        return keys;
    }
    let rating = [("max_effort", joint.max_effort), ("max_speed", joint.max_speed)].into_iter();
    let rating: Table = rating.filter_map(|(key, it)| Some((key.into(), it?.into()))).collect();
    keys.extend(table([
        ("axis", list(&(child.rotation * joint.axis))),
        ("start_position", position.into()),
        ("damping", joint.damping.into()),
        ("friction", joint.friction.into()),
        ("rating", rating.into()),
    ]));
    // A follower's limits are seldom drawn to agree with its leader's, and would stop it short.
    let limits = match &joint.mimic {
        Some(mimic) => (mimic.multiplier == 0.0).then_some([position; 2]),
        None => joint.limits,
    };
    keys.extend(limits.map(|limits| ("limits".into(), limits.to_vec().into())));
    keys
}

/// With `_` for all that a scene's names may not hold, such as the slashes of namespaces.
fn spelt(name: &str) -> String {
    let fits = |at: usize, it: char| it.is_alphanumeric() || (it == '-' && at > 0);
    name.char_indices().map(|(at, it)| if fits(at, it) { it } else { '_' }).collect()
}

fn placed(at: &Pose) -> Table {
    let angles = degrees_from_rotation(&at.rotation).to_vec();
    table([("position", list(&at.translation.vector)), ("rotation_deg", angles.into())])
}

fn list(vector: &Vec3) -> Value {
    vector.as_slice().to_vec().into()
}

fn table<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}
