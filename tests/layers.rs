//! Modules depend downward only.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: &[&[&str]] = &[
    &["math", "id", "error", "file", "sparse"],
    &["parallel", "codec", "command"],
    &["friction", "geometry", "soil"],
    &["heightfield"],
    &["collision", "solver"],
    &["rigid"],
    &["granular", "power", "solid"],
    &["terrain"],
    &["coupling"],
    &["world", "import"],
    &["signals", "lab"],
    &["scene"],
    &["capi"],
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

#[test]
fn each_module_uses_only_those_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut uses = 0;
    for file in sources(&root).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let top = file.strip_prefix(&root).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = top.trim_end_matches(".rs");
        let own = layer(module).unwrap_or_else(|| panic!("{module} has no layer"));
        for after in fs::read_to_string(&file).unwrap().split("crate::").skip(1) {
            let used: String =
                after.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
            // The crate's root re-exports everything, so only the top layer may go through it.
            let theirs = layer(&used).unwrap_or(LAYERS.len() - 2);
            assert!(used == module || theirs < own, "{} uses crate::{used}", file.display());
            uses += 1;
        }
    }
    assert!(uses > 100);
}

/// The most modules that one path in `source` climbs by `super::`.
fn longest_climb(source: &str) -> usize {
    let paths: String = source.chars().filter(|c| !c.is_whitespace() && *c != '{').collect();
    (1..).take_while(|&climb| paths.contains(&"super::".repeat(climb))).count()
}

/// Such a path would reach any module unseen by the test above.
#[test]
fn no_path_climbs_to_the_crates_root() {
    assert_eq!(longest_climb("use super::{super::super::World, Key};"), 3);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in sources(&root).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let parts = file.strip_prefix(&root).unwrap().iter().count();
        let depth = parts - usize::from(file.ends_with("mod.rs"));
        let source = fs::read_to_string(&file).unwrap();
        let (own, tests) = source.split_once("mod tests {").unwrap_or((&source, ""));
        let stays_inside = longest_climb(own) < depth && longest_climb(tests) <= depth;
        assert!(stays_inside, "{} reaches the root by super::; use crate::", file.display());
    }
}
