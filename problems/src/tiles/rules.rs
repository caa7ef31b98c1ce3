use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use statewalk::{Backward, Decode, Error, Options, Reversible, SearchProblem};

use super::board::{Board, Goal, MAX_SQUARES, Move, Shape, Squares, TileSum};
use super::tables::Tables;

/// One sliding-tile board, to be brought to its goal in the fewest moves.
#[derive(Clone)]
pub struct Tiles {
    pub(super) shape: Shape,
    start: Squares,
    solved: Squares,
    starts_unsolvable: bool,
    geometry: &'static Geometry,
    pub(super) tables: Option<Arc<Tables>>,
    /// What the command line was asked to use, if anything.
    pub(super) wants_tables: Option<bool>,
}

/// What all boards of one shape have in common.
struct Geometry {
    neighbours: [Neighbours; MAX_SQUARES],
    manhattan: TileSum<u8>,
}

#[derive(Clone, Copy)]
struct Neighbours {
    count: u8,
    slides: [Slide; 4],
}

/// One way to fill a blank square.
#[derive(Clone, Copy)]
struct Slide {
    step: Move,
    from: u8,
    /// A 1 in the four bits of each of the two squares.
    ends: u64,
    /// What each tile adds to the Manhattan distance by making this slide.
    change: [i8; MAX_SQUARES],
}

impl Geometry {
    /// Made once for each shape, so that a file of a million boards stays small.
    fn of(shape: Shape) -> &'static Self {
        static ALL: [OnceLock<Box<Geometry>>; 2 * MAX_SQUARES * MAX_SQUARES] = [const { OnceLock::new() }; _];
        let size = (shape.rows - 1) * MAX_SQUARES + shape.columns - 1;
        ALL[2 * size + usize::from(shape.goal == Goal::BlankFirst)].get_or_init(|| {
            let unused = Slide { step: Move::Up, from: 0, ends: 0, change: [0; MAX_SQUARES] };
            let mut neighbours = [Neighbours { count: 0, slides: [unused; 4] }; MAX_SQUARES];
            for (blank, near) in neighbours.iter_mut().enumerate().take(shape.squares()) {
                for (step, from) in shape.neighbours(blank) {
                    let away = |square, tile: usize| shape.distance(square, shape.home(tile as u8)) as i8;
                    let change = std::array::from_fn(|tile| away(blank, tile) - away(from, tile));
                    let ends = 1 << (4 * from) | 1 << (4 * blank);
                    near.slides[usize::from(near.count)] = Slide { step, from: from as u8, ends, change };
                    near.count += 1;
                }
            }
            let manhattan =
                TileSum::new(shape, |square, tile| shape.distance(square, shape.home(tile)) as u8);
            Box::new(Self { neighbours, manhattan })
        })
    }
}

/// Why values are not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TilesError {
    /// There are this many squares, and not 2 to 16.
    Size(usize),
    /// The tiles do not fill rows of the given width.
    Ragged,
    /// The tile at this index is too high for the board.
    TooHigh(usize),
    /// The tile at this index has appeared before.
    Repeated(usize),
}

impl fmt::Display for TilesError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size(squares) => write!(f, "a board has 2 to {MAX_SQUARES} squares, not {squares}"),
            Self::Ragged => f.write_str("the tiles do not fill whole rows"),
            Self::TooHigh(index) => write!(f, "the tile at index {index} is too high for the board"),
            Self::Repeated(index) => write!(f, "the tile at index {index} appears twice"),
        }
    }
}

impl std::error::Error for TilesError {}

impl Tiles {
    /// From the tiles in reading order, with 0 for the blank. The heuristic is the Manhattan distance.
    ///
    /// # Errors
    ///
    /// Unless `tiles` fills rows of `columns` with 2 to 16 numbers from 0 up, each once.
    pub fn new(tiles: &[u8], columns: usize, goal: Goal) -> Result<Self, TilesError> {
        if !(2..=MAX_SQUARES).contains(&tiles.len()) {
            return Err(TilesError::Size(tiles.len()));
        }
        if !tiles.len().is_multiple_of(columns) {
            return Err(TilesError::Ragged);
        }
        for (index, tile) in tiles.iter().enumerate() {
            if usize::from(*tile) >= tiles.len() {
                return Err(TilesError::TooHigh(index));
            }
            if tiles[..index].contains(tile) {
                return Err(TilesError::Repeated(index));
            }
        }
        let shape = Shape { rows: tiles.len() / columns, columns, goal };
        let start = Squares::from_tiles(tiles.iter().copied());
        Ok(Self {
            shape,
            start,
            solved: shape.solved(),
            starts_unsolvable: shape.has_wrong_parity(start),
            geometry: Geometry::of(shape),
            tables: None,
            wants_tables: None,
        })
    }

    /// The number of squares in a row.
    pub fn columns(&self) -> usize {
        self.shape.columns
    }

    /// The tiles of `board` in reading order, with 0 for the blank.
    pub fn tiles(&self, board: Board) -> Vec<u8> {
        (0..self.shape.squares()).map(|square| board.squares.tile(square)).collect()
    }

    /// Uses `tables` as the heuristic. Tables made for another size or goal are ignored.
    #[must_use]
    pub fn with_tables(mut self, tables: Arc<Tables>) -> Self {
        if tables.fit(self.shape) {
            self.tables = Some(tables);
        }
        self
    }
}

impl Tables {
    /// The tables for boards like `tiles`, from the folder `cache` if it holds sound ones.
    ///
    /// Others are built, which takes seconds for the 15-puzzle, and saved there if that is possible.
    ///
    /// # Errors
    ///
    /// A limit of `options`, which apply to each table that is built.
    pub fn new(tiles: &Tiles, cache: Option<&Path>, options: &Options<u16>) -> Result<Self, Error<u16>> {
        Self::for_shape(tiles.shape, cache, options)
    }
}

impl SearchProblem for Tiles {
    type State = Board;
    type Action = Move;
    type Key = u64;
    type Cost = u16;

    fn start(&self) -> Board {
        self.decode(self.start.0)
    }

    #[inline(always)]
    fn successors(&self, board: &Board, emit: &mut impl FnMut(Move, Board, u16)) {
        let Neighbours { count, slides } = &self.geometry.neighbours[usize::from(board.blank) % MAX_SQUARES];
        for &Slide { step, from, ends, ref change } in &slides[..usize::from(*count)] {
            let tile = board.squares.tile(from.into());
            let squares = Squares(board.squares.0 ^ (u64::from(tile) * ends));
            let manhattan = board.manhattan.wrapping_add_signed(change[usize::from(tile)]);
            emit(step, Board { squares, blank: from, manhattan }, 1);
        }
    }

    fn uniform_cost(&self) -> Option<u16> {
        Some(1)
    }

    #[inline]
    fn is_goal(&self, board: &Board) -> bool {
        board.squares.0 == self.solved.0
    }

    #[inline]
    fn memo_key(&self, board: &Board) -> u64 {
        board.squares.0
    }

    #[inline(always)]
    fn heuristic(&self, &board: &Board) -> u16 {
        match &self.tables {
            Some(tables) => tables.estimate(board.squares),
            None => board.manhattan.into(),
        }
    }

    // Moves keep the parity, so it is not worth working out once the start is known to be right.
    #[inline]
    fn is_dead_end(&self, &board: &Board) -> bool {
        self.starts_unsolvable && self.shape.has_wrong_parity(board.squares)
    }
}

impl Backward for Tiles {
    fn goals(&self, emit: &mut impl FnMut(Board)) {
        emit(self.decode(self.solved.0));
    }

    #[inline]
    fn predecessors(&self, board: &Board, emit: &mut impl FnMut(Board, u16)) {
        self.successors(board, &mut |_, previous, cost| emit(previous, cost));
    }
}

impl Decode for Tiles {
    #[inline]
    fn decode(&self, key: u64) -> Board {
        let squares = Squares(key);
        Board { squares, blank: squares.blank() as u8, manhattan: self.geometry.manhattan.of(squares) }
    }
}

impl Reversible for Tiles {}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tiles")
            .field("shape", &self.shape)
            .field("start", &self.start)
            .finish_non_exhaustive()
    }
}
