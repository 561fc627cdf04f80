//! What an included file's values become in the file that includes it: its names gain a prefix, and
//! its coordinates move. A malformed value is left as it is, for the scene's reader to refuse.

use super::decode::{Fault, decode};
use super::power::name_keys;
use crate::math::{Pose, Vec3, degrees_from_rotation, pose, rotation_from_degrees, to_world};
use crate::soil::SoilDef;
use toml::{Table, Value};

/// The keys, in any section, that hold names of objects.
const REFERENCES: [&str; 7] =
    ["bodies", "body", "ignore", "soil", "sprockets", "terrain", "wheels"];

/// Puts `prefix` before the name of every object, and before every mention of one.
pub(super) fn rename(sections: &mut Table, prefix: &str) {
    let mut own_soils = Vec::new();
    for (name, soil) in sections.get_mut("soil").into_iter().flat_map(objects) {
        if SoilDef::library(name).is_ok() {
            soil.entry("base").or_insert(name.as_str().into());
            own_soils.push(name.clone());
        }
    }
    let is_shared_soil =
        |name: &String| SoilDef::library(name).is_ok() && !own_soils.contains(name);
    for (kind, section) in sections.iter_mut() {
        let Some(section) = section.as_table_mut() else { continue };
        for (name, mut object) in std::mem::take(section) {
            edit_texts(&mut object, "", &mut |key, text| {
                let is_name = REFERENCES.contains(&key) || name_keys(kind).contains(&key);
                if is_name && !(key == "soil" && is_shared_soil(text)) {
                    *text = format!("{prefix}.{text}");
                }
            });
            section.insert(format!("{prefix}.{name}"), object);
        }
    }
}

/// Visits each text in `value` with the key that holds it, or holds its list.
pub(super) fn edit_texts(value: &mut Value, key: &str, edit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => edit(key, text),
        Value::Array(list) => list.iter_mut().for_each(|item| edit_texts(item, key, edit)),
        Value::Table(table) => table.iter_mut().for_each(|(key, item)| edit_texts(item, key, edit)),
        _ => {}
    }
}

fn objects(section: &mut Value) -> impl Iterator<Item = (&String, &mut Table)> {
    let entries = section.as_table_mut().into_iter().flatten();
    entries.filter_map(|(name, object)| Some((name, object.as_table_mut()?)))
}

/// Where an include puts its file's origin and axes.
pub(super) struct Placement {
    pose: Pose,
    rotation_deg: [f64; 3],
}

impl Placement {
    pub fn new(position: [f64; 3], rotation_deg: [f64; 3]) -> Self {
        Self { pose: pose(position.into(), rotation_from_degrees(rotation_deg)), rotation_deg }
    }

    /// Moves all that is given in the world. A fault is that of the include's `rotation_deg`.
    pub fn apply(&self, sections: &mut Table) -> Result<(), Fault> {
        for (kind, section) in sections {
            for (name, object) in objects(section) {
                let refuse = |rule: &str| {
                    let angles = self.rotation_deg;
                    Err(Fault::new(format!("is {angles:?}; {kind} {name:?} {rule}")))
                };
                match kind.as_str() {
                    "body" if self.tilts() && path_turns(object) => {
                        return refuse("turns along its path, so it can be turned only about z");
                    }
                    "body" | "solid" => self.move_body(object),
                    "rock" => self.move_frame(object),
                    "joint" => {
                        self.move_point(object, "anchor");
                        self.move_point(object, "second_anchor");
                        self.turn_vector(object, "axis");
                    }
                    "terrain" | "particles" if self.rotation_deg != [0.0; 3] => {
                        return refuse("lies along the world's axes, so it cannot be turned");
                    }
                    "terrain" | "particles" => {
                        object.entry("position").or_insert(vec![0.0; 3].into());
                        self.move_point(object, "position");
                    }
                    "source" if !object.contains_key("body") => {
                        object.entry("position").or_insert(vec![0.0; 3].into());
                        self.move_point(object, "position");
                        self.turn_vector(object, "velocity");
                    }
                    "probe" => edit(object, "position", |[x, y]| {
                        to_world(&self.pose, &Vec3::new(x, y, 0.0)).xy().into()
                    }),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    pub fn move_path_point(&self, point: &mut Table) {
        self.move_point(point, "position");
        self.turn_angles(point);
    }

    /// For what has a frame of its own, which is the world's unless it says otherwise.
    fn move_frame(&self, object: &mut Table) {
        object.entry("position").or_insert(vec![0.0; 3].into());
        object.entry("rotation_deg").or_insert(vec![0.0; 3].into());
        self.move_path_point(object);
    }

    fn move_body(&self, body: &mut Table) {
        let has_path = match body.get_mut("path") {
            Some(Value::Array(points)) => {
                points
                    .iter_mut()
                    .filter_map(Value::as_table_mut)
                    .for_each(|point| self.move_path_point(point));
                !points.is_empty()
            }
            Some(Value::Table(log)) => {
                self.move_frame(log);
                true
            }
            _ => false,
        };
        body.entry("position").or_insert(vec![0.0; 3].into());
        body.entry("rotation_deg").or_insert(vec![0.0; 3].into());
        // Beside a path, zeros mean that no position is given.
        if !has_path || numbers(body, "position") != Some([0.0; 3]) {
            self.move_point(body, "position");
        }
        self.turn_angles(body);
        self.turn_vector(body, "velocity");
        self.turn_vector(body, "angular_velocity");
    }

    pub fn tilts(&self) -> bool {
        self.rotation_deg[..2] != [0.0; 2]
    }

    fn move_point(&self, table: &mut Table, key: &str) {
        edit(table, key, |point: [f64; 3]| to_world(&self.pose, &point.into()).into());
    }

    fn turn_vector(&self, table: &mut Table, key: &str) {
        edit(table, key, |vector: [f64; 3]| (self.pose.rotation * Vec3::from(vector)).into());
    }

    /// A turn about z only adds to the yaw, which keeps the whole turns of a path.
    fn turn_angles(&self, table: &mut Table) {
        edit(table, "rotation_deg", |angles @ [roll, pitch, yaw]| match self.tilts() {
            true => degrees_from_rotation(&(self.pose.rotation * rotation_from_degrees(angles))),
            false => [roll, pitch, yaw + self.rotation_deg[2]],
        });
    }
}

/// Angles that change linearly along a path no longer do so once they are tilted.
fn path_turns(body: &Table) -> bool {
    let own = numbers(body, "rotation_deg").unwrap_or([0.0; 3]);
    let points = body.get("path").and_then(Value::as_array).into_iter().flatten();
    let mut angles = (points.filter_map(Value::as_table))
        .map(|point| numbers(point, "rotation_deg").unwrap_or(own));
    angles.next().is_some_and(|first| angles.any(|later| later != first))
}

fn numbers<const N: usize>(table: &Table, key: &str) -> Option<[f64; N]> {
    let numbers: Vec<f64> = decode(table.get(key)?).ok()?;
    numbers.iter().all(|number| number.is_finite()).then_some(numbers)?.try_into().ok()
}

fn edit<const N: usize>(table: &mut Table, key: &str, change: impl Fn([f64; N]) -> [f64; N]) {
    if let Some(numbers) = numbers(table, key) {
        table[key] = change(numbers).to_vec().into();
    }
}
