//! Puzzles for the statewalk search framework.
