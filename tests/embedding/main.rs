//! The contract with an engine, as `docs/embedding.md` states it, checked from a host on raw ash.

mod conventions;
mod declarations;
mod frames;
mod functions;
mod host;
mod memory;
mod scene;
mod standalone;
mod targets;
mod views;

use motes::{Error, Result};

/// Asserts that a call was refused, in words that include `words`.
#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &str) {
    match result {
        Err(error @ (Error::Misuse(_) | Error::Stale(_))) => {
            assert!(error.to_string().contains(words), "\"{error}\" does not say \"{words}\"");
        }
        Err(error) => panic!("expected \"{words}\", not \"{error}\""),
        Ok(_) => panic!("expected \"{words}\", but the call succeeded"),
    }
}
