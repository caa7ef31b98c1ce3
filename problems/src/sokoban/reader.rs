use statewalk::cli::{InputError, Source, Span};

use super::blocks::{self, Line};
use super::lines::{Kind, is_mostly_squares};
use super::runs::Expanded;
use super::{Metric, Sokoban, SokobanError};

/// Run lengths let a small file describe very many squares.
const MAX_SQUARES_IN_FILE: usize = 20_000_000;

/// Reads every level in a file.
///
/// # Errors
///
/// The first piece of bad input, or else the first level that is too large.
pub fn read(source: &Source, metric: Metric) -> Result<Vec<Sokoban>, InputError> {
    read_each(source, metric)?.into_iter().collect()
}

/// Every level, or the reason why it alone is refused.
pub(super) fn read_each(
    source: &Source,
    metric: Metric,
) -> Result<Vec<Result<Sokoban, InputError>>, InputError> {
    let lines = blocks::lines(source);
    let mut reader = Reader { metric, squares: 0 };
    let mut levels = Vec::new();
    for block in blocks::blocks(&lines) {
        if blocks::is_level(block) {
            levels.push(reader.read_block(block)?);
        } else {
            note_skipped(block);
        }
    }
    if levels.is_empty() {
        // What looks most like a level says best what is wrong.
        if let Some(line) =
            lines.iter().find(|line| line.kind != Kind::Text && is_mostly_squares(line.text.as_str()))
            && let Err(fault) = reader.build(&[*line])?
        {
            return Err(fault.error());
        }
        let first = source.lines_where(|_| true)?.require("a level")?;
        return Err(first.expected("a level, with walls of #,"));
    }
    Ok(levels)
}

struct Reader {
    metric: Metric,
    /// In the file so far.
    squares: usize,
}

/// Why squares that are well spelt are no level.
struct Fault<'s> {
    cause: SokobanError,
    place: Span<'s>,
}

impl Reader {
    fn read_block(&mut self, block: &[Line<'_>]) -> Result<Result<Sokoban, InputError>, InputError> {
        let [above, rows, below] = blocks::trim(block);
        match self.build(rows)? {
            Ok(sokoban) => {
                note_skipped(above);
                if sokoban.level.goals.is_none() {
                    rows[0].text.note(
                        "the level that begins here has a box or a goal that is walled off from the player",
                    );
                }
                note_skipped(below);
                Ok(Ok(sokoban))
            }
            Err(fault) if fault.cause == SokobanError::TooLarge => Ok(Err(fault.error())),
            Err(fault) => {
                // A level that is open next to a misspelt line has that line for a row.
                for (edge, beside) in [(rows[0], above.last()), (rows[rows.len() - 1], below.first())] {
                    if let Some(beside) = beside.filter(|line| line.kind == Kind::Misspelt)
                        && matches!(fault.cause, SokobanError::Open(..))
                        && edge.text.range().contains(&fault.place.range().start)
                    {
                        Expanded::new([beside.text].into_iter())?;
                    }
                }
                Err(fault.error())
            }
        }
    }

    fn build<'s>(&mut self, lines: &[Line<'s>]) -> Result<Result<Sokoban, Fault<'s>>, InputError> {
        let start = lines[0].text.trim();
        let level = Expanded::new(lines.iter().map(|line| line.text))?;
        self.squares += level.rows.iter().map(Vec::len).sum::<usize>();
        if self.squares > MAX_SQUARES_IN_FILE {
            return Err(
                start.error(format_args!("a file holds at most {MAX_SQUARES_IN_FILE} squares in all"))
            );
        }
        Ok(match (level.excess, &level.players[..]) {
            (None, _) => Sokoban::new(&level.text(), self.metric).map_err(|cause| match cause {
                SokobanError::Open(row, column) | SokobanError::SecondPlayer(row, column) => {
                    Fault { cause, place: level.rows[row][column] }
                }
                _ => Fault { cause, place: start },
            }),
            (Some(place), [_]) => Err(Fault { cause: SokobanError::TooLarge, place }),
            // These are not one level, and so must not take the number of one.
            (Some(place), []) => return Err(place.error(SokobanError::TooLarge)),
            (Some(_), &[.., place]) => Err(Fault { cause: SokobanError::SecondPlayer(0, 0), place }),
        })
    }
}

impl Fault<'_> {
    fn error(self) -> InputError {
        let error = self.place.error(self.cause);
        match self.cause {
            SokobanError::Open(..) => error.hint("the player can leave from here"),
            SokobanError::SecondPlayer(..) => {
                error.hint("if this is another level, put a blank line before it")
            }
            _ => error,
        }
    }
}

fn note_skipped(lines: &[Line<'_>]) {
    lines.iter().for_each(|line| line.text.trim().note_skipped());
}
