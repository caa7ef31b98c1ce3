//! Finds broken promises in a problem.
