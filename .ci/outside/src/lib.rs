//! Uses statewalk as another crate does: in cargo's default profiles, and as WebAssembly.

#![cfg(any(test, target_family = "wasm"))]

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
