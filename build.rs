//! Turns `glsl/` into what the crate includes: SPIR-V, and Rust mirrors of the shared declarations.

#[path = "build/mirror.rs"]
mod mirror;
#[path = "build/spirv.rs"]
mod spirv;

use std::path::PathBuf;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The GLSL files whose constants, switches and structs Rust uses too.
const SHARED: [&str; 5] = [
    "glsl/common/constants.glsl",
    "glsl/common/records.glsl",
    "glsl/particle/switches.glsl",
    "glsl/sprite/switches.glsl",
    "glsl/scenery/records.glsl",
];

fn main() {
    if let Err(error) = build() {
        for line in error.to_string().lines() {
            println!("cargo::error={line}");
        }
    }
}

fn build() -> Result<()> {
    println!("cargo::rerun-if-changed=glsl");
    let mut glsl = String::new();
    for path in SHARED {
        glsl += &fs::read_to_string(path)?;
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("layout.rs"), mirror::translate(&glsl)?)?;
    spirv::keep_fresh()
}
