//! Where a URDF file's meshes are, without ROS to ask.

use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};

/// A package's URDF files lie no deeper in it than this.
const PACKAGE_DEPTH: usize = 3;

/// The file that `uri` means in the URDF file `urdf`. `roots` are packages, or hold them.
pub(crate) fn find_mesh(uri: &str, urdf: &Path, roots: &[PathBuf]) -> Option<PathBuf> {
    let urdf = urdf.canonicalize().ok()?;
    let uri = uri.replace('\\', "/");
    let decoded = percent_decode_str(&uri).decode_utf8_lossy();
    let mut all = [&*uri, &*decoded].into_iter().flat_map(|uri| candidates(uri, &urdf, roots));
    all.find(|path| path.is_file())?.canonicalize().ok()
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
    let found = above().map(|folder| folder.join(package)).chain(near().map(Path::to_path_buf));
    given.chain(found).map(|folder| folder.join(file.trim_start_matches('/'))).collect()
}
