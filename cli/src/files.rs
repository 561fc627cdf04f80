//! Keeping a command's results from overwriting what it reads.

use crate::failure::{Failure, Result};
use std::fs;
use std::path::{Path, PathBuf};

/// Refuses if one of `outputs` is one of `inputs`, by whatever path or symbolic link.
pub fn refuse_overwriting<'a>(
    outputs: &[impl AsRef<Path>],
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let inputs: Vec<_> = inputs.into_iter().flat_map(Path::canonicalize).collect();
    let is_input = |output: &&Path| output.canonicalize().is_ok_and(|it| inputs.contains(&it));
    match outputs.iter().map(AsRef::as_ref).find(is_input) {
        Some(output) => {
            Err(Failure::unwritable(output, "that would overwrite an input; choose another --out"))
        }
        None => Ok(()),
    }
}

/// Makes `folder`, and removes an earlier run's `results`, lest they pass for this one's. A symbolic
/// link goes, and what it leads to stays. Refuses if a result is one of `inputs`.
pub fn clear_results<'a>(
    folder: &Path,
    results: &[PathBuf],
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Failure::unwritable(folder, error))?;
    refuse_overwriting(results, inputs)?;
    for result in results.iter().filter(|result| result.symlink_metadata().is_ok()) {
        fs::remove_file(result).map_err(|error| Failure::unwritable(result, error))?;
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_link_among_the_results_goes_and_its_target_stays_unless_that_is_an_input() {
        let folder = tempfile::tempdir().unwrap();
        let (target, results) = (folder.path().join("kept"), [folder.path().join("result")]);
        fs::write(&target, "data").unwrap();
        std::os::unix::fs::symlink(&target, &results[0]).unwrap();
        assert!(clear_results(folder.path(), &results, [target.as_path()]).is_err());
        assert!(results[0].exists());
        clear_results(folder.path(), &results, []).unwrap();
        assert!(target.exists() && !results[0].exists());
    }
}
