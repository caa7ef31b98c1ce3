//! Tables of exact distances, for use as heuristics.
