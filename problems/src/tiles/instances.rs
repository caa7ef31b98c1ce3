//! Makes problems of the boards that the reader finds.

use statewalk::SearchProblem;
use statewalk::cli::{InputError, Source};

use super::board::MAX_SQUARES;
use super::reader::{Found, Settings, boards, leftover};
use super::width::Width;
use super::{Goal, Tiles, TilesError};

/// Reads every board in `source`. Each has at most 16 squares.
///
/// # Errors
///
/// The first line that is not part of such a board.
pub fn read(source: &Source, goal: Goal) -> Result<Vec<Tiles>, InputError> {
    boards(source, Settings::default())?.iter().map(|board| build(board, &Aim::Named(goal))).collect()
}

/// As [`read`], for boards of up to 25 squares.
///
/// # Errors
///
/// The first line that is not part of a board.
pub fn read_wide(source: &Source, goal: Goal) -> Result<Vec<Tiles<u128>>, InputError> {
    boards(source, Settings::default())?.iter().map(|board| build(board, &Aim::Named(goal))).collect()
}

/// What `--goal` asks for.
pub(super) enum Aim {
    Named(Goal),
    /// Without `columns`, the tiles are laid out as each board is.
    Board {
        tiles: Vec<u8>,
        columns: Option<usize>,
    },
}

impl Aim {
    /// Notes on the reading of a board are left with `input`.
    pub(super) fn parse(text: &str, settings: Settings, input: &Source) -> Result<Self, InputError> {
        const CHOICES: &str =
            "--goal takes blank-last, blank-first, spiral or a board such as '1 2 3/8 0 4/7 6 5'";
        match text.trim().to_lowercase().as_str() {
            "blank-last" => return Ok(Self::Named(Goal::BlankLast)),
            "blank-first" => return Ok(Self::Named(Goal::BlankFirst)),
            "spiral" => return Ok(Self::Named(Goal::Spiral)),
            _ => {}
        }
        let (source, second_try) = (Source::new("--goal", text), Source::new("--goal", text));
        if !text.contains(|found: char| found.is_ascii_digit()) {
            return Err(source.span().error(CHOICES));
        }
        // A goal on one line need not be square, as the boards give it their rows.
        let (found, source) = match boards(&source, Settings { columns: Some(1), ..settings }) {
            Ok(found) if found.len() == 1 && found[0].is_flat => (found, &source),
            _ => (boards(&second_try, settings)?, &second_try),
        };
        source.take_notes().into_iter().for_each(|note| input.note(note));
        match &found[..] {
            [goal] => {
                if let Some(extra) = leftover(source.text(), goal.tiles.len()) {
                    let place = source.span().locate(extra);
                    return Err(place.expected("one board and nothing else").hint(CHOICES));
                }
                Ok(Self::Board { tiles: narrowed(goal)?, columns: (!goal.is_flat).then_some(goal.columns) })
            }
            goals => Err(goals[1].line.error("--goal takes one board, and this is a second")),
        }
    }

    /// The rows and columns of a board that shows them.
    pub(super) fn size(&self) -> Option<(usize, usize)> {
        match self {
            Self::Board { tiles, columns: Some(columns) } => Some((tiles.len() / columns, *columns)),
            _ => None,
        }
    }
}

fn narrowed(board: &Found<'_>) -> Result<Vec<u8>, InputError> {
    match board.tiles.len() {
        ..=MAX_SQUARES => Ok(board.tiles.iter().map(|&tile| tile as u8).collect()),
        squares => Err(board.line.error(TilesError::Size(squares))),
    }
}

/// The errors are those of a sound board that cannot be searched.
pub(super) fn build<K: Width>(board: &Found<'_>, aim: &Aim) -> Result<Tiles<K>, InputError> {
    let &Found { line, columns, numbering: (lowest, blank), .. } = board;
    let named = |goal| Tiles::<K>::build(&narrowed(board)?, columns, goal).map_err(|error| line.error(error));
    let mut tiles = match aim {
        Aim::Named(goal) => named(*goal)?,
        Aim::Board { tiles: goal, columns: width } => {
            let tiles = named(Goal::BlankLast)?;
            let fitting =
                tiles.with_goal_board(goal).ok().filter(|_| width.is_none_or(|width| width == columns));
            fitting.ok_or_else(|| {
                let (rows, squares) = (board.tiles.len() / columns, goal.len());
                let size = width.map_or(format!("has {squares} squares"), |width| {
                    format!("is {} x {width}", squares / width)
                });
                line.error(format_args!("this board is {rows} x {columns}, but that of --goal {size}"))
            })?
        }
    };
    let other = match aim {
        Aim::Named(Goal::BlankLast) => Some((Goal::BlankFirst, "blank-first")),
        Aim::Named(Goal::BlankFirst) => Some((Goal::BlankLast, "blank-last")),
        _ => None,
    };
    let is_stuck = |tiles: &Tiles<K>| tiles.is_dead_end(&tiles.start());
    // In a single row or column, the right parity is not enough to reach a goal.
    if let Some((goal, flag)) = other.filter(|_| tiles.shape.rows.min(columns) > 1 && is_stuck(&tiles))
        && !is_stuck(&named(goal)?)
    {
        line.note(format_args!("this board cannot reach its goal, but can reach that of --goal {flag}"));
    }
    // With the highest number for the blank, the other tiles have their own numbers already.
    if blank != 0 && (lowest == 0 || blank as usize != board.tiles.len()) {
        tiles.numbers.count_from(lowest as u8, blank as u8);
    }
    Ok(tiles)
}
