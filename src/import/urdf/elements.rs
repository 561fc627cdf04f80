//! A URDF file's `<link>` and `<joint>` elements.

use super::{Freedom, Geometry, Inertial, Joint, Link, Mimic};
use crate::error::suggestion;
use crate::import::markup::{attribute, child, children, flaw, needed_child, numbers};
use crate::import::mesh::Flaw;
use crate::math::{Mat3, Pose, Rotation, Vec3, pose};
use roxmltree::Node;
use std::collections::BTreeMap;

pub(super) fn link(node: Node) -> Result<Link, Flaw> {
    let shapes = children(node, "collision")
        .map(|shape| Ok((origin(shape)?, geometry(needed_child(shape, "geometry")?)?)));
    let friction = child(node, "contact").and_then(|it| child(it, "lateral_friction"));
    Ok(Link {
        name: attribute(node, "name")?.into(),
        inertial: child(node, "inertial").map(inertial).transpose()?.filter(|it| it.mass > 0.0),
        shapes: shapes.collect::<Result<_, _>>()?,
        friction: number(friction, "value")?,
    })
}

fn inertial(node: Node) -> Result<Inertial, Flaw> {
    let [mass] = needed(needed_child(node, "mass")?, "value")?;
    if mass < 0.0 {
        return Err(flaw(node, format!("has a mass of {mass}; it must not be negative")));
    }
    let entry = |name| number(child(node, "inertia"), name).map(Option::unwrap_or_default);
    let [xx, yy, zz] = [entry("ixx")?, entry("iyy")?, entry("izz")?];
    let [xy, xz, yz] = [entry("ixy")?, entry("ixz")?, entry("iyz")?];
    let (tensor, frame) = (Mat3::new(xx, xy, xz, xy, yy, yz, xz, yz, zz), origin(node)?);
    let turn = frame.rotation.to_rotation_matrix().into_inner();
    Ok(Inertial {
        mass,
        center: frame.translation.vector,
        inertia: (!is_placeholder(&tensor)).then(|| turn * tensor * turn.transpose()),
    })
}

/// No body has it, or it is one power of ten about every axis, as people write to get going.
fn is_placeholder(tensor: &Mat3) -> bool {
    let power = tensor.m11.log10();
    tensor.cholesky().is_none()
        || (*tensor == Mat3::identity() * tensor.m11 && (power - power.round()).abs() < 1e-9)
}

fn geometry(node: Node) -> Result<Geometry, Flaw> {
    let shape = node.first_element_child().ok_or_else(|| flaw(node, "needs a shape"))?;
    let size = |name| needed(shape, name).map(|[size]| size);
    Ok(match shape.tag_name().name() {
        "box" => Geometry::Box(needed(shape, "size")?),
        "sphere" => Geometry::Sphere(size("radius")?),
        kind @ ("cylinder" | "capsule") => Geometry::Rod {
            has_round_ends: kind == "capsule",
            radius: size("radius")?,
            length: size("length")?,
        },
        "mesh" => Geometry::Mesh {
            uri: attribute(shape, "filename")?.trim().into(),
            scale: match given(Some(shape), "scale") {
                Ok(Some([factor])) => Some([factor; 3]),
                _ => given(Some(shape), "scale")?,
            },
        },
        _ => return Err(flaw(shape, "must be a box, sphere, cylinder, capsule or mesh")),
    })
}

/// `links` has the place of each.
pub(super) fn joint(node: Node, links: &BTreeMap<String, usize>) -> Result<Joint, Flaw> {
    let kind = attribute(node, "type")?;
    let freedom = match kind {
        "fixed" => Freedom::Fixed,
        "revolute" | "continuous" => Freedom::Turning,
        "prismatic" => Freedom::Sliding,
        "spherical" => Freedom::Ball,
        "floating" => Freedom::Floating,
        _ => {
            let known = "fixed, revolute, continuous, prismatic, spherical or floating";
            return Err(flaw(node, format!("has the type \"{kind:.40}\"; it must be {known}")));
        }
    };
    let end = |name| {
        let end = needed_child(node, name)?;
        let link = attribute(end, "link")?;
        links.get(link).copied().ok_or_else(|| {
            let link = format!("{link:.100}");
            let hint = suggestion(&link, links.keys().map(String::as_str));
            flaw(end, format!("names {link:?}, which is no link{hint}"))
        })
    };
    let moves = matches!(freedom, Freedom::Turning | Freedom::Sliding);
    let part = |name| child(node, name).filter(|_| moves);
    let axis = Vec3::from(given(part("axis"), "xyz")?.unwrap_or([1.0, 0.0, 0.0]));
    let (limit, dynamics) = (part("limit"), part("dynamics"));
    let rating = |name| number(limit, name).map(|it| it.filter(|&it| it > 0.0));
    Ok(Joint {
        name: attribute(node, "name")?.into(),
        freedom,
        parent: end("parent")?,
        child: end("child")?,
        origin: origin(node)?,
        axis: axis.try_normalize(1e-12).ok_or_else(|| flaw(node, "has an axis of no length"))?,
        limits: limit.filter(|_| kind != "continuous").map(limits).transpose()?,
        max_effort: rating("effort")?,
        max_speed: rating("velocity")?,
        damping: number(dynamics, "damping")?.unwrap_or(0.0),
        friction: number(dynamics, "friction")?.unwrap_or(0.0),
        mimic: part("mimic").map(mimic).transpose()?,
    })
}

fn limits(node: Node) -> Result<[f64; 2], Flaw> {
    // Files write a huge number for no limit.
    let end = |name| number(Some(node), name).map(|it| it.unwrap_or(0.0).clamp(-1e9, 1e9));
    let [lower, upper] = [end("lower")?, end("upper")?];
    if lower > upper {
        return Err(flaw(node, format!("has lower = {lower}, above upper = {upper}")));
    }
    Ok([lower, upper])
}

fn mimic(node: Node) -> Result<Mimic, Flaw> {
    Ok(Mimic {
        leader: attribute(node, "joint")?.into(),
        multiplier: number(Some(node), "multiplier")?.unwrap_or(1.0),
        offset: number(Some(node), "offset")?.unwrap_or(0.0),
    })
}

fn origin(owner: Node) -> Result<Pose, Flaw> {
    let vector = |name| given::<3>(child(owner, "origin"), name).map(Option::unwrap_or_default);
    let [roll, pitch, yaw] = vector("rpy")?;
    Ok(pose(vector("xyz")?.into(), Rotation::from_euler_angles(roll, pitch, yaw)))
}

fn number(node: Option<Node>, name: &str) -> Result<Option<f64>, Flaw> {
    Ok(given(node, name)?.map(|[number]| number))
}

fn given<const N: usize>(node: Option<Node>, name: &str) -> Result<Option<[f64; N]>, Flaw> {
    node.filter(|node| node.has_attribute(name)).map(|node| needed(node, name)).transpose()
}

fn needed<const N: usize>(node: Node, name: &str) -> Result<[f64; N], Flaw> {
    let text = attribute(node, name)?;
    // Old xacro leaves `$(optenv NAME default)` in. A scene must not depend on the environment.
    let default = (text.trim().strip_prefix("$(optenv "))
        .and_then(|rest| Some(rest.strip_suffix(')')?.trim().split_once(' ')?.1));
    numbers(default.unwrap_or(text)).ok_or_else(|| {
        let rule = match N {
            _ if text.contains('$') => "expanded with xacro first".into(),
            1 => "a number, with a decimal point".into(),
            _ => format!("{N} numbers, with decimal points and spaces between"),
        };
        flaw(node, format!("has {name}=\"{text:.60}\"; it must be {rule}"))
    })
}
