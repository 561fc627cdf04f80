//! Where a URDF file's meshes are, without ROS to ask.

use crate::import::text::read_any_text;
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};

/// A package's URDF files lie no deeper in it than this.
const PACKAGE_DEPTH: usize = 3;

/// The file that `uri` means in the URDF file `urdf`. `roots` are packages, or hold them.
pub(crate) fn find_mesh(uri: &str, urdf: &Path, roots: &[PathBuf]) -> Option<PathBuf> {
    let urdf = urdf.canonicalize().ok()?;
    let uri = uri.replace('\\', "/");
    let decoded = percent_decode_str(&uri).decode_utf8_lossy();
    let all = [&*uri, &*decoded].map(|uri| candidates(uri, &urdf, roots)).concat();
    let exact = all.iter().find(|path| path.is_file()).cloned();
    exact.or_else(|| all.iter().find_map(|path| in_any_case(path)))?.canonicalize().ok()
}

/// A machine that was drawn on Windows may say `base.STL` for `base.stl`.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    let (name, entries) = (path.file_name()?, path.parent()?.read_dir().ok()?.flatten());
    let alike = entries.filter(|entry| entry.file_name().eq_ignore_ascii_case(name));
    alike.map(|entry| entry.path()).filter(|path| path.is_file()).min()
}

/// Whether `folder` has a manifest, and that is not the one of `package`.
fn is_another(folder: &Path, package: &str) -> bool {
    let manifest = Some(folder.join("package.xml")).filter(|it| it.is_file());
    let text = manifest.and_then(|path| read_any_text(&path, 1 << 20).ok()).unwrap_or_default();
    let name = text.split_once("<name>").and_then(|it| it.1.split_once('<'));
    name.is_some_and(|it| it.0.trim() != package)
}

fn candidates(uri: &str, urdf: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let uri = uri.strip_prefix("file://").unwrap_or(uri);
    let above = || urdf.ancestors().skip(1);
    let near = || above().take(PACKAGE_DEPTH);
    let in_package = (uri.strip_prefix("package://").or_else(|| uri.strip_prefix("model://")))
        .and_then(|rest| rest.split_once('/'))
        .or_else(|| uri.strip_prefix("$(find ")?.split_once(")/"));
    let Some((package, file)) = in_package else {
        // `file:///C:/…` on Windows.
        let drive = uri.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":"));
        return near().map(|folder| folder.join(drive.unwrap_or(uri))).collect();
    };
    let roots = || roots.iter().map(PathBuf::as_path);
    let by_name = roots().map(|root| root.join(package));
    let given = by_name.chain(roots().map(Path::to_path_buf));
    // Last, a package whose folder has been renamed, as a download's often is.
    let renamed = near().filter(|folder| !is_another(folder, package)).map(Path::to_path_buf);
    let found = above().map(|folder| folder.join(package)).chain(renamed);
    given.chain(found).map(|folder| folder.join(file.trim_start_matches('/'))).collect()
}
