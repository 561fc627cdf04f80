//! Tells the runtime its platform. Keeps the engine's C API out of its exports, where that could stand
//! in for a `libgault` in the same process.

fn main() {
    let [processor, system] = ["ARCH", "OS"]
        .map(|part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default());
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=GAULT_PLATFORM={processor}-{}", system.replace("macos", "darwin"));
    if system == "linux" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,--exclude-libs,ALL");
    }
}
