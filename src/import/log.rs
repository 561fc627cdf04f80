//! Motion paths and commands from a logger's table.

use super::table::{Table, plain};
use super::units::Dimension;
use crate::error::Result;
use crate::math::{degrees_from_rotation, from_wxyz};
use serde::Deserialize;
use std::path::Path;

/// A first time (s) beyond this is a date, and not one in a run.
const DATE: f64 = 1e6;
/// One beyond this is no date in seconds either, but may be one in a smaller unit.
const LAST_DATE: f64 = 1e11;
const TIME: [&str; 5] = ["time", "t", "timestamp", "elapsed time", "elapsed"];
const POSITIONS: [[&str; 4]; 3] = [
    ["x", "position x", "pos x", "easting"],
    ["y", "position y", "pos y", "northing"],
    ["z", "position z", "pos z", "elevation"],
];
const ANGLES: [[&str; 2]; 3] =
    [["roll", "roll angle"], ["pitch", "pitch angle"], ["yaw", "yaw angle"]];
const QUATERNION: [[&str; 2]; 4] = [
    ["qw", "orientation w"],
    ["qx", "orientation x"],
    ["qy", "orientation y"],
    ["qz", "orientation z"],
];

/// The headers of a path's columns, where they are not the usual ones.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct PathColumns {
    position: Option<[String; 3]>,
    rotation: Option<[String; 3]>,
    orientation: Option<[String; 4]>,
}

/// A table whose rows are at rising times.
pub(crate) struct Log {
    table: Table,
    /// In seconds.
    pub times: Vec<f64>,
}

impl Log {
    /// With a `start`, the times are shifted so that the first is that.
    pub fn read(path: &Path, time_column: Option<&str>, start: Option<f64>) -> Result<Self> {
        let own = time_column.map(plain);
        let names = own.as_deref().map_or(TIME.to_vec(), |name| vec![name]);
        let table = Table::read(path, &names)?;
        let mut times = table.require(&names, Dimension::Time)?;
        if let Some(at) = times.windows(2).position(|pair| pair[1] <= pair[0]) {
            return Err(table.fault_in_row(
                at + 1,
                format!("its time is {} s; it must be later than the row before", times[at + 1]),
            ));
        }
        match (start, times[0]) {
            (_, first @ LAST_DATE..) => {
                let why = format!(
                    "its time is {first:e}, which cannot be seconds; give its unit, as in \"time (ns)\""
                );
                return Err(table.fault_in_row(0, why));
            }
            (Some(start), first) => times.iter_mut().for_each(|time| *time = *time - first + start),
            (None, first @ DATE..) => {
                return Err(table.fault_in_row(0, format!("its time is {first} s, which looks like a date; give start, as in start = 0")));
            }
            (None, _) => {}
        }
        Ok(Self { table, times })
    }

    /// In SI units.
    pub fn values(&self, column: &str) -> Result<Vec<f64>> {
        let at = self.table.place_of(&[&plain(column)])?;
        self.table.refuse_doubtful_unit(at)?;
        self.table.numbers(at, None)
    }

    fn place(&self, given: Option<&String>, usual: &[&str]) -> Result<Option<usize>> {
        match given {
            Some(name) => self.table.place_of(&[&plain(name)]).map(Some),
            None => self.table.find(usual),
        }
    }

    pub fn positions(&self, columns: &PathColumns) -> Result<Vec<[f64; 3]>> {
        let mut positions = vec![[0.0; 3]; self.times.len()];
        for (axis, usual) in POSITIONS.iter().enumerate() {
            let at = self.place(columns.position.as_ref().map(|it| &it[axis]), usual)?;
            let values = self.table.numbers(
                at.map_or_else(|| self.table.place_of(usual), Ok)?,
                Some(Dimension::Length),
            )?;
            positions.iter_mut().zip(values).for_each(|(position, value)| position[axis] = value);
        }
        Ok(positions)
    }

    /// Roll, pitch and yaw in degrees, if it has any. From row to row each goes the shorter way round.
    pub fn rotations(&self, columns: &PathColumns) -> Result<Option<Vec<[f64; 3]>>> {
        let found = match (&columns.orientation, &columns.rotation) {
            (Some(_), _) => self.quaternions(columns)?,
            _ => self
                .angles(columns)?
                .map_or_else(|| self.quaternions(columns), |it| Ok(Some(it)))?,
        };
        Ok(found.map(|mut rows| {
            for at in 1..rows.len() {
                let near = |angles: [f64; 3]| {
                    [0, 1, 2].map(|axis| {
                        angles[axis] + 360.0 * ((rows[at - 1][axis] - angles[axis]) / 360.0).round()
                    })
                };
                let distance = |angles: &[f64; 3]| {
                    (0..3).map(|axis| (angles[axis] - rows[at - 1][axis]).abs()).sum::<f64>()
                };
                // Past a pitch of 90°, the same turn is logged with roll and yaw half-way round.
                let [roll, pitch, yaw] = rows[at];
                let [own, other] = [rows[at], [roll + 180.0, 180.0 - pitch, yaw + 180.0]].map(near);
                rows[at] = if distance(&other) < distance(&own) { other } else { own };
            }
            rows
        }))
    }

    fn angles(&self, columns: &PathColumns) -> Result<Option<Vec<[f64; 3]>>> {
        let mut rows = None;
        for (axis, usual) in ANGLES.into_iter().enumerate() {
            let Some(at) = self.place(columns.rotation.as_ref().map(|it| &it[axis]), &usual)?
            else {
                continue;
            };
            self.table.require_unit(at, "deg")?;
            let rows = rows.get_or_insert_with(|| vec![[0.0; 3]; self.times.len()]);
            rows.iter_mut()
                .zip(self.table.numbers(at, Some(Dimension::Angle))?)
                .for_each(|(row, angle)| row[axis] = angle.to_degrees());
        }
        Ok(rows)
    }

    fn quaternions(&self, columns: &PathColumns) -> Result<Option<Vec<[f64; 3]>>> {
        let place = |part: usize| {
            self.place(columns.orientation.as_ref().map(|it| &it[part]), &QUATERNION[part])
        };
        let places = (0..4).map(place).collect::<Result<Vec<_>>>()?;
        if places.iter().all(Option::is_none) {
            return Ok(None);
        }
        let part = |(at, usual): (Option<usize>, [&str; 2])| {
            self.table.numbers(
                at.map_or_else(|| self.table.place_of(&usual), Ok)?,
                Some(Dimension::Ratio),
            )
        };
        let parts = places.into_iter().zip(QUATERNION).map(part).collect::<Result<Vec<_>>>()?;
        let angles = |row: usize| {
            let quaternion = [0, 1, 2, 3].map(|part| parts[part][row]);
            match quaternion.iter().map(|it| it * it).sum::<f64>().sqrt() {
                0.9..=1.1 => Ok(degrees_from_rotation(&from_wxyz(quaternion))),
                size => Err(self.table.fault_in_row(
                    row,
                    format!("its quaternion has the size {size:.3}; it must be 1"),
                )),
            }
        };
        (0..self.times.len()).map(angles).collect::<Result<_>>().map(Some)
    }
}
