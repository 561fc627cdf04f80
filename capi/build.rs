//! Gives the shared library the name that programs record.

use std::{env, path::Path};

/// It changes only if a program built against an earlier release stops working, which none may.
const SONAME: &str = "libgault.so.1";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // `make dist` names the list, since Zig is not given Rust's own and would export every function.
    println!("cargo::rerun-if-env-changed=GAULT_EXPORTS");
    if let Ok(folder) = env::var("GAULT_EXPORTS") {
        println!("cargo::rerun-if-changed={folder}/gault.def");
        println!("cargo::rustc-link-arg-cdylib={folder}/gault.def");
    }
    match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,{SONAME}");
            let scratch = env::var_os("OUT_DIR").unwrap_or_default();
            if let Some(built) = Path::new(&scratch).ancestors().nth(3) {
                [built, &built.join("deps")].into_iter().for_each(link_soname);
            }
        }
        Ok("macos") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libgault.dylib");
        }
        _ => {}
    }
}

/// Lets programs run against the build folder, where Cargo writes only `libgault.so`.
#[cfg(unix)]
fn link_soname(folder: &Path) {
    // It fails if it is there already.
    let _ = std::os::unix::fs::symlink("libgault.so", folder.join(SONAME));
}

#[cfg(not(unix))]
fn link_soname(_: &Path) {}
