//! Files that are not ours.

use std::path::{Path, PathBuf};

/// A file that is kept outside the repository.
pub fn shared(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(name);
    if !path.exists() {
        assert!(std::env::var_os("GAULT_REQUIRE_SHARED").is_none(), "{path:?} is missing");
        eprintln!("skipped: {} is missing", path.display());
    }
    path.exists().then_some(path)
}

/// Those `columns` of a table of measurements.
pub fn measured<const N: usize>(file: &str, columns: [&str; N]) -> Option<Vec<[f64; N]>> {
    Some(table(&shared(&format!("data/measured/{file}"))?, columns))
}

/// Those `columns` of a plain CSV file.
pub fn table<const N: usize>(path: &Path, columns: [&str; N]) -> Vec<[f64; N]> {
    let text = std::fs::read_to_string(path).unwrap();
    let mut rows = text.lines().map(|line| line.split(',').collect::<Vec<_>>());
    let names = rows.next().unwrap();
    let places = columns.map(|column| names.iter().position(|name| *name == column).unwrap());
    rows.map(|row| places.map(|at| row[at].parse().unwrap())).collect()
}
