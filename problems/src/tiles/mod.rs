//! Sliding tiles: the 8-puzzle, the 15-puzzle and any other rectangle of up to 16 squares.
//!
//! ```
//! use statewalk_problems::tiles::{Goal, Tiles};
//!
//! let tiles = Tiles::new(&[8, 6, 7, 2, 5, 4, 3, 0, 1], 3, Goal::BlankLast)?;
//! assert_eq!(statewalk::solve(&tiles)?.solution.unwrap().cost, 31);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod group;
mod picture;
mod plugin;
mod reader;
mod rules;
mod tables;

pub use board::{Board, Goal, Move};
pub use plugin::TilesPlugin;
pub use reader::read;
pub use rules::{Tiles, TilesError};
pub use tables::Tables;
