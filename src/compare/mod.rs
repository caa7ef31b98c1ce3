//! Runs several engines on one problem, side by side.
