//! Slide cars and lorries until the red car reaches the right edge.
//!
//! ```
//! use statewalk::{Engine, engine::Bfs};
//! use statewalk_problems::rush_hour::RushHour;
//!
//! let board = RushHour::new(&["......", "...B..", "AA.B..", "......", "......", "......"].concat())?;
//! assert_eq!(Bfs::default().solve(&board)?.solution.unwrap().cost, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod picture;
mod piece;
mod reader;
mod rules;

use statewalk::Abilities;
use statewalk::cli::{Flags, InputError, Plugin, Source};

pub use piece::RushHourError;
pub use reader::read;
pub use rules::{Layout, RushHour, Slide};

/// `rush-hour` on the command line.
#[derive(Clone, Copy, Debug, Default)]
pub struct RushHourPlugin;

impl Plugin for RushHourPlugin {
    type Problem = RushHour;

    fn name(&self) -> &str {
        "rush-hour"
    }
    fn about(&self) -> &str {
        "slide cars on a 6 x 6 board until the red one can leave"
    }
    fn read(&self, source: &Source, _: &Flags) -> Result<Vec<RushHour>, InputError> {
        read(source)
    }
    #[inline]
    fn abilities(&self) -> Abilities<RushHour> {
        Abilities::new().parallel().reversible().cluster()
    }
    fn default_engine(&self) -> &str {
        "bfs"
    }
    fn state_label(&self, board: &RushHour, &layout: &Layout) -> String {
        picture::rows(board, layout).join("/")
    }
    fn action_label(&self, _: &RushHour, slide: &Slide) -> String {
        slide.to_string()
    }
    fn picture(&self, board: &RushHour, &layout: &Layout) -> Option<String> {
        Some(picture::rows(board, layout).join("\n"))
    }
}
