use std::fmt;
use std::sync::{Arc, OnceLock};

use statewalk::{Backward, Decode, Reversible, SearchProblem};

use super::board::{Board, Goal, MAX_SQUARES, Move, Shape, TileSum};
use super::tables::Tables;

/// One sliding-tile board, to be brought to its goal in the fewest moves.
#[derive(Clone)]
pub struct Tiles {
    pub(super) shape: Shape,
    start: Board,
    solved: Board,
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
    moves: [(Move, u8); 4],
}

impl Geometry {
    /// Made once for each shape, so that a file of a million boards stays small.
    fn of(shape: Shape) -> &'static Self {
        static ALL: [OnceLock<Box<Geometry>>; 2 * MAX_SQUARES * MAX_SQUARES] = [const { OnceLock::new() }; _];
        let size = (shape.rows - 1) * MAX_SQUARES + shape.columns - 1;
        ALL[2 * size + usize::from(shape.goal == Goal::BlankFirst)].get_or_init(|| {
            let mut neighbours = [Neighbours { count: 0, moves: [(Move::Up, 0); 4] }; MAX_SQUARES];
            for (square, near) in neighbours.iter_mut().enumerate().take(shape.squares()) {
                for (step, to) in shape.neighbours(square) {
                    near.moves[usize::from(near.count)] = (step, to as u8);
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
        let start = Board::from_tiles(tiles.iter().copied());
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
        (0..self.shape.squares()).map(|square| board.tile(square)).collect()
    }
}

impl SearchProblem for Tiles {
    type State = Board;
    type Action = Move;
    type Key = u64;
    type Cost = u16;

    fn start(&self) -> Board {
        self.start
    }

    #[inline(always)]
    fn successors(&self, board: &Board, emit: &mut impl FnMut(Move, Board, u16)) {
        let blank = board.blank();
        let Neighbours { count, moves } = &self.geometry.neighbours[blank];
        for &(step, square) in moves.iter().take(usize::from(*count)) {
            emit(step, board.slide(square.into(), blank), 1);
        }
    }

    #[inline]
    fn is_goal(&self, board: &Board) -> bool {
        *board == self.solved
    }

    #[inline]
    fn memo_key(&self, board: &Board) -> u64 {
        board.0
    }

    #[inline(always)]
    fn heuristic(&self, &board: &Board) -> u16 {
        match &self.tables {
            Some(tables) => tables.estimate(board),
            None => self.geometry.manhattan.of(board).into(),
        }
    }

    // Moves keep the parity, so it is not worth working out once the start is known to be right.
    #[inline]
    fn is_dead_end(&self, &board: &Board) -> bool {
        self.starts_unsolvable && self.shape.has_wrong_parity(board)
    }
}

impl Backward for Tiles {
    fn goals(&self, emit: &mut impl FnMut(Board)) {
        emit(self.solved);
    }

    #[inline]
    fn predecessors(&self, board: &Board, emit: &mut impl FnMut(Board, u16)) {
        self.successors(board, &mut |_, previous, cost| emit(previous, cost));
    }
}

impl Decode for Tiles {
    #[inline]
    fn decode(&self, key: u64) -> Board {
        Board(key)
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
