//! From the URI of an FMU's resources, as importers really write it, to a folder.

use gault::{Error, Result};
use percent_encoding::percent_decode_str;
use std::path::PathBuf;

pub(super) fn resource_folder(uri: &str) -> Result<PathBuf> {
    readings(uri, cfg!(windows))
        .into_iter()
        .map(PathBuf::from)
        .find(|path| path.is_dir())
        // The host may change its working directory before the folder is read again.
        .and_then(|path| std::path::absolute(path).ok())
        .ok_or_else(|| {
            let why = format!("is {uri:?}; it must be the file URI of the FMU's resources folder");
            Error::invalid("fmuResourceLocation", why)
        })
}

/// The paths that `uri` may mean, likeliest first. Some importers do not percent-encode.
fn readings(uri: &str, windows: bool) -> Vec<String> {
    let Some((_, rest)) = uri.split_once(':').filter(|(s, _)| s.eq_ignore_ascii_case("file"))
    else {
        return vec![uri.into()];
    };
    let rest = rest.strip_prefix("//localhost/").unwrap_or(rest).trim_start_matches('/');
    if rest.is_empty() {
        return Vec::new();
    }
    let decoded = percent_decode_str(rest).decode_utf8().ok();
    let from_root = |path: &str| match (windows, path.as_bytes()) {
        (true, [_drive, b':', ..]) => path.into(),
        (true, _) => format!("//{path}"),
        (false, _) => format!("/{path}"),
    };
    decoded.as_deref().into_iter().chain([rest]).map(from_root).collect()
}

#[cfg(test)]
mod tests {
    use super::readings;

    #[test]
    fn windows_drives_and_shares_are_read() {
        for uri in ["file:/C:/a%20b", "file://C:/a%20b", "file:///C:/a%20b", "file:///C%3A/a b"] {
            assert_eq!(readings(uri, true)[0], "C:/a b");
        }
        for uri in ["file://server/share", "file:////server/share"] {
            assert_eq!(readings(uri, true)[0], "//server/share");
        }
    }
}
