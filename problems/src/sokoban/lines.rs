//! What one line of a collection is, as far as that shows without its neighbours.

/// The squares of XSB, and the letters that SOK has for the player and the boxes.
pub(super) const SQUARES: &str = "#@+$*.-_ pPbB";
pub(super) const PLAYERS: &str = "@+pP";
/// The squares that can change an answer even outside the walls, where a box on a goal cannot.
pub(super) const PIECES: &str = "@+pP$b.";
/// Levels copied from web pages have these for floor.
pub(super) const NO_BREAK_SPACE: char = '\u{a0}';
const LETTERS: &str = "pPbB";
const RUNS: &str = "0123456789()|";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A title, a note, a comment or a solution.
    Text,
    /// Such as `-----` or `#1 (1985)`: a row only between the rows of one level.
    Doubtful,
    /// Such as `x####` or `### Level 1 ###`: as doubtful, but it is to blame if the level is open beside it.
    Misspelt,
    /// A row with no wall, which has a box on a goal at each end. It may also be a rule of stars.
    Boxes,
    /// A row, even if it is damaged.
    Row,
}

impl Kind {
    /// `line` is trimmed, and not empty.
    pub(super) fn of(line: &str) -> Self {
        let is_property = line.starts_with(char::is_alphabetic)
            && line.split('#').next().is_some_and(|head| head.contains(':'));
        if is_property || line.starts_with([';', '/']) || line.starts_with("::") {
            return Self::Text;
        }
        let has = |symbols| holds(line, symbols);
        let walls = line.matches('#').count();
        let is_numbered = walls == 1
            && line.split_once('#').is_some_and(|(_, rest)| rest.trim_start().starts_with(is_digit));
        if !is_well_spelt(line) {
            return match is_mostly_squares(line) {
                true if is_numbered => Self::Doubtful,
                true if has("$@") || walls > 1 && has("|") => Self::Row,
                true => Self::Misspelt,
                false if line.starts_with('#') && line.ends_with('#') => Self::Misspelt,
                false => Self::Text,
            };
        }
        let is_bounded = is_bounded(line);
        match walls {
            0 if is_bounded && (has("$b|") || !is_figure(line)) => Self::Boxes,
            0 => Self::Doubtful,
            _ if is_numbered && !has("$@") && (!is_bounded || has(" ") && !has(PIECES)) => Self::Doubtful,
            1 if !is_bounded && has(LETTERS) => Self::Doubtful,
            _ => Self::Row,
        }
    }
}

pub(super) fn holds(line: &str, symbols: &str) -> bool {
    line.contains(|found| symbols.contains(found))
}

/// A line such as `#@$.# Level 1` or `#   # ; note`, as what may be a row and the remark after it.
pub(super) fn split_remark(line: &str) -> Option<(&str, &str)> {
    let (row, remark) = line.split_at(line.find(|found| !"#@+$*.-_ \t".contains(found))?);
    let word = remark.split(|found: char| !found.is_alphabetic()).next()?;
    let is_remark = remark.starts_with([';', '/', ':', '<'])
        || row.ends_with([' ', '\t']) && word.trim_matches(|found| LETTERS.contains(found)).len() > 1;
    let row = row.trim_end();
    let is_row = row.trim_start().starts_with('#') && row.ends_with('#') && row.matches('#').count() > 1;
    (is_row && is_remark && !remark.ends_with('#')).then_some((row, remark))
}

/// Whether it has a wall, and is mostly XSB. A number counts only as a run length, so `#12` is not.
pub(super) fn is_mostly_squares(line: &str) -> bool {
    let before_number = line.trim_end_matches(is_digit).len();
    let weight = |(at, found): (usize, char)| match found {
        _ if found.is_whitespace() => 0,
        _ if at >= before_number || LETTERS.contains(found) => -1,
        _ if SQUARES.contains(found) || RUNS.contains(found) => 1,
        _ => -1,
    };
    line.contains('#') && line.char_indices().take(1024).map(weight).sum::<i32>() > 0
}

/// Whether it has only a level's characters, no odd bracket, and no number that repeats nothing.
fn is_well_spelt(line: &str) -> bool {
    line.chars().all(|found| SQUARES.contains(found) || RUNS.contains(found) || found == NO_BREAK_SPACE)
        && line.matches('(').count() == line.matches(')').count()
        && !line.split([')', '|']).any(|part| part.ends_with(is_digit))
}

/// Whether the first and the last square that is not floor is a wall or a box on a goal, as SOK requires.
fn is_bounded(line: &str) -> bool {
    let core = line
        .trim_matches(|found: char| found.is_whitespace() || "-_".contains(found) || RUNS.contains(found));
    core.starts_with(['#', '*', 'B']) && core.ends_with(['#', '*', 'B'])
}

/// Whether its digits are more likely a year or a version, as in `** 1.2 **`, than run lengths.
fn is_figure(line: &str) -> bool {
    let longest = line.split(|found| !is_digit(found)).map(str::len).max().unwrap_or(0);
    longest > 2 || longest > 0 && holds(line, ".+")
}

fn is_digit(found: char) -> bool {
    found.is_ascii_digit()
}
