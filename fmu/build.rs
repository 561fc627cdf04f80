//! Tells the runtime its platform. Keeps the engine's C API out of its exports, where that could stand
//! in for a `libgault` in the same process.

fn main() {
    let [processor, system] = ["ARCH", "OS"]
        .map(|part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=GAULT_PLATFORM={processor}-{}", system.replace("macos", "darwin"));
    // `make dist` names the list, since Zig is not given Rust's own and would export every function.
    println!("cargo::rerun-if-env-changed=GAULT_EXPORTS");
    if let Ok(folder) = std::env::var("GAULT_EXPORTS") {
        println!("cargo::rerun-if-changed={folder}/gault_fmu.def");
        println!("cargo::rustc-link-arg-cdylib={folder}/gault_fmu.def");
    }
    if system == "linux" {
        // Zig lacks the option, but heeds only its last version script, which no other linker does.
        if std::env::var("RUSTC_LINKER").is_ok_and(|linker| linker.contains("zigcc")) {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/exports.map");
            println!("cargo::rustc-link-arg-cdylib=-Wl,--version-script={script}");
        } else {
            println!("cargo::rustc-link-arg-cdylib=-Wl,--exclude-libs,ALL");
        }
    }
}
