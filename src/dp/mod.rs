//! Dynamic programming over an acyclic space.
