//! Tells the runtime its platform. Keeps the engine's C API out of its exports, where that could stand
//! in for a `libgault` in the same process.

fn main() {
    let [processor, system] = ["ARCH", "OS"]
        .map(|part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=GAULT_PLATFORM={processor}-{}", system.replace("macos", "darwin"));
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
