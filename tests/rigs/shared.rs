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
