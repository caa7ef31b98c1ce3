//! Benchmarks beside our peers.

fn main() {}
