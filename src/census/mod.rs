//! Counting whole spaces: in memory, on disk and across machines.
