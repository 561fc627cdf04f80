//! `signals.csv`, written as the run goes.

use crate::failure::{Failure, Result};
use crate::report::History;
use gault::{Signal, World};
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::PathBuf;

pub struct Recorder<'a> {
    path: PathBuf,
    file: BufWriter<File>,
    signals: &'a [&'a Signal],
    values: Vec<f64>,
    history: Option<History>,
}

impl<'a> Recorder<'a> {
    /// Rows also go to `history`, if there is one.
    pub fn create(path: PathBuf, signals: &'a [&Signal], history: Option<History>) -> Result<Self> {
        let open = || {
            let mut file = BufWriter::new(File::create(&path)?);
            write!(file, "time")?;
            // The rule for names keeps commas, double quotes and formulas out of them.
            signals.iter().try_for_each(|signal| write!(file, ",{}", signal.name()))?;
            writeln!(file).map(|()| file)
        };
        let file = open().map_err(|error| Failure::unwritable(&path, error))?;
        Ok(Self { path, file, signals, values: vec![0.0; signals.len()], history })
    }

    /// Goes on with the file of a run that was cut off, from its last row before `time`.
    pub fn resume(
        path: PathBuf,
        signals: &'a [&Signal],
        mut history: Option<History>,
        time: f64,
    ) -> Result<Self> {
        let mut open = || {
            let mut file = File::options().read(true).write(true).open(&path)?;
            let (mut lines, mut line) = (BufReader::new(&file), String::new());
            let mut kept = lines.read_line(&mut line)?;
            loop {
                line.clear();
                lines.read_line(&mut line)?;
                let row: Vec<f64> = line.trim_end().split(',').flat_map(str::parse).collect();
                if !line.ends_with('\n') || row.len() != 1 + signals.len() || row[0] >= time {
                    break;
                }
                history.iter_mut().for_each(|history| history.add(row[0], &row[1..]));
                kept += line.len();
            }
            file.set_len(kept as u64)?;
            file.seek(SeekFrom::End(0)).map(|_| BufWriter::new(file))
        };
        let file = open().map_err(|error| Failure::unwritable(&path, error))?;
        Ok(Self { path, file, signals, values: vec![0.0; signals.len()], history })
    }

    pub fn flush(&mut self) -> Result<()> {
        self.file.flush().map_err(|error| Failure::unwritable(&self.path, error))
    }

    pub fn record(&mut self, world: &World) -> Result<()> {
        for (value, signal) in self.values.iter_mut().zip(self.signals) {
            *value = signal.get(world)?;
        }
        if let Some(history) = &mut self.history {
            history.add(world.time(), &self.values);
        }
        self.write_row(world.time()).map_err(|error| Failure::unwritable(&self.path, error))
    }

    /// `{:?}` gives the fewest digits that read back to the same bits.
    fn write_row(&mut self, time: f64) -> io::Result<()> {
        write!(self.file, "{time:?}")?;
        self.values.iter().try_for_each(|value| write!(self.file, ",{value:?}"))?;
        writeln!(self.file)
    }

    pub fn finish(mut self) -> Result<Option<History>> {
        self.flush()?;
        Ok(self.history)
    }
}
