//! Problems made from closures or from other problems.
