//! Benchmarks of the searches that go past memory.

fn main() {}
