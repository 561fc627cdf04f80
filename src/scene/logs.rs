//! Paths and commands that name a CSV file. Each becomes the list that a scene could have had in its place.

use super::decode::decode;
use super::include::portable;
use super::key::{Key, Step};
use super::placement::Placement;
use crate::error::{Error, Result, coordinates, in_range};
use crate::import::{Log, PathColumns, afford_reading};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::{Table, Value};

/// The memory of a log's row, as a scene holds it.
const ROW_BYTES: usize = 1000;

#[derive(Deserialize)]
struct CommandKeys {
    file: String,
    column: String,
    time_column: Option<String>,
    start: Option<f64>,
    scale: Option<f64>,
}

#[derive(Deserialize)]
struct PathKeys {
    file: String,
    #[serde(default)]
    columns: PathColumns,
    time_column: Option<String>,
    start: Option<f64>,
    #[serde(default)]
    position: [f64; 3],
    #[serde(default)]
    rotation_deg: [f64; 3],
}

/// Returns the files that it has read. Their paths are relative to `folder`.
pub(super) fn inline(root: &mut Value, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut reader = Reader { folder, files: Vec::new() };
    reader.visit(root, &mut Key::default())?;
    Ok(reader.files)
}

struct Reader<'a> {
    folder: &'a Path,
    files: Vec<PathBuf>,
}

fn row<const N: usize>(entries: [(&str, Value); N]) -> Table {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

impl Reader<'_> {
    fn visit(&mut self, value: &mut Value, key: &mut Key) -> Result<()> {
        let Some(table) = value.as_table_mut() else { return Ok(()) };
        let is =
            |at: usize, name: &str| matches!(key.0.get(at), Some(Step::Name(own)) if own == name);
        if key.0.len() == 2 && is(0, "body") && table.get("path").is_some_and(Value::is_table) {
            self.path(table).map_err(|error| error.within(format!("{key}.path")))?;
        } else if key.0.len() > 2 && table.contains_key("column") {
            *value = self.command(value).map_err(|error| error.within(key.to_string()))?;
            return Ok(());
        }
        for (name, inner) in table {
            key.0.push(Step::Name(name.clone()));
            self.visit(inner, key)?;
            key.0.pop();
        }
        Ok(())
    }

    fn log(&mut self, file: &str, time_column: Option<&str>, start: Option<f64>) -> Result<Log> {
        in_range("start", start.unwrap_or(0.0), -1e10..=1e10)?;
        self.files.push(self.folder.join(portable(file)));
        let path = &self.files[self.files.len() - 1];
        let log = Log::read(path, time_column, start).map_err(Error::of_file)?;
        afford_reading(path, ROW_BYTES * log.times.len()).map_err(Error::of_file)?;
        Ok(log)
    }

    fn command(&mut self, keys: &Value) -> Result<Value> {
        let CommandKeys { file, column, time_column, start, scale } = decode(keys)?;
        let (log, scale) = (self.log(&file, time_column.as_deref(), start)?, scale.unwrap_or(1.0));
        coordinates("scale", &[scale])?;
        let values = log.values(&column).map_err(Error::of_file)?;
        let point = |(&time, value): (&f64, f64)| {
            row([("time", time.into()), ("value", (scale * value).into())])
        };
        Ok(log.times.iter().zip(values).map(point).collect::<Vec<_>>().into())
    }

    fn path(&mut self, body: &mut Table) -> Result<()> {
        let PathKeys { file, columns, time_column, start, position, rotation_deg } =
            decode(&body["path"])?;
        coordinates("position", &position)?;
        coordinates("rotation_deg", &rotation_deg)?;
        let log = self.log(&file, time_column.as_deref(), start)?;
        let (positions, rotations) = log
            .positions(&columns)
            .and_then(|it| Ok((it, log.rotations(&columns)?)))
            .map_err(Error::of_file)?;
        let placement = Placement::new(position, rotation_deg);
        if placement.tilts() && rotations.is_some() {
            return Err(Error::invalid(
                "rotation_deg",
                "may turn a log that has angles only about z",
            ));
        }
        let point = |(at, &time): (usize, &f64)| {
            let mut point =
                row([("time", time.into()), ("position", positions[at].to_vec().into())]);
            point.extend(
                rotations
                    .as_ref()
                    .map(|all| ("rotation_deg".to_string(), Value::from(all[at].to_vec()))),
            );
            placement.move_path_point(&mut point);
            point
        };
        body["path"] = log.times.iter().enumerate().map(point).collect::<Vec<_>>().into();
        Ok(())
    }
}
