//! Uses statewalk as another crate does: in cargo's default profiles, and as WebAssembly.

#![cfg(any(test, target_family = "wasm"))]

#[path = "../../../examples/custom_engine.rs"]
#[expect(dead_code, reason = "the example's `main`")]
mod custom_engine;
mod in_memory;
mod lamps;
#[cfg(test)]
mod native;
mod wasm;

#[cfg(test)]
#[allow(unused, clippy::all, reason = "doctests are not linted either")]
mod manual {
    include!(concat!(env!("OUT_DIR"), "/manual.rs"));
}
