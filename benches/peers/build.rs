//! Compiles the DetourCrowd driver against the system's Recast (Debian: librecast-dev).

use std::path::PathBuf;

fn main() {
    let headers = std::env::var_os("RECAST_INCLUDE");
    let headers = headers.map_or("/usr/include/recastnavigation".into(), PathBuf::from);
    assert!(
        headers.join("DetourCrowd.h").is_file(),
        "no DetourCrowd.h in {}: install librecast-dev, or name the folder in RECAST_INCLUDE",
        headers.display()
    );
    let program = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it")).join("detour");
    let compiler = cc::Build::new().cpp(true).std("c++17").get_compiler();
    let status = (compiler.to_command().arg("-I").arg(headers))
        .args(["detour.cpp", "-lDetourCrowd", "-lDetour", "-lRecast", "-o"])
        .arg(&program)
        .status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "detour.cpp did not compile"
    );
    println!("cargo::rustc-env=DETOUR_DRIVER={}", program.display());
    println!("cargo::rerun-if-changed=detour.cpp");
    println!("cargo::rerun-if-env-changed=RECAST_INCLUDE");
}
