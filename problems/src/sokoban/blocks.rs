//! Which lines of a collection make up each level.

use statewalk::cli::{Source, Span};

use super::lines::{Kind, PIECES, PLAYERS, holds, is_mostly_squares, split_remark};

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'s> {
    /// Indents matter here, so it keeps the white space before it.
    pub(super) text: Span<'s>,
    pub(super) kind: Kind,
    /// In the file, from 0.
    number: usize,
}

impl Line<'_> {
    fn has(&self, symbols: &str) -> bool {
        holds(self.text.as_str(), symbols)
    }

    fn rows(&self) -> usize {
        self.text.as_str().trim_end_matches('|').split('|').count()
    }

    /// A list of levels may have one on each line, with nothing between them.
    fn may_end_level(&self) -> bool {
        self.has("|") && !self.text.as_str().ends_with('|')
    }

    fn is_whole_level(&self) -> bool {
        self.may_end_level() && self.rows() >= 3 && self.has(PLAYERS)
    }
}

pub(super) fn lines(source: &Source) -> Vec<Line<'_>> {
    let filled = source.span().split('\n').enumerate().filter(|(_, line)| !line.trim().is_empty());
    let mut lines: Vec<_> = filled
        .map(|(number, line)| {
            let trimmed = line.trim();
            let indented = &line.as_str()[..trimmed.range().end - line.range().start];
            let text = line.locate(indented.trim_start_matches('\u{feff}'));
            Line { text, kind: Kind::of(trimmed.as_str()), number }
        })
        .collect();
    drop_remarks(&mut lines);
    lines
}

/// Makes a row of each line that has a remark after its squares and stands between two rows. Bare walls
/// are left as they are, since `### Level 2` may stand there too.
fn drop_remarks(lines: &mut [Line<'_>]) {
    let may_be_row = |line: Line<'_>| line.kind == Kind::Row || split_remark(line.text.as_str()).is_some();
    let pairs = lines.windows(2).filter(|pair| may_be_row(pair[0]) && may_be_row(pair[1]));
    let spacing = pairs.map(|pair| pair[1].number - pair[0].number).min().unwrap_or(1);
    for at in 2..lines.len() {
        let [above, line, below] = [lines[at - 2], lines[at - 1], lines[at]];
        if let Some((row, remark)) = split_remark(line.text.as_str())
            && row.trim_start().contains(|found| found != '#')
            && below.number - above.number == 2 * spacing
            && may_be_row(above)
            && may_be_row(below)
        {
            line.text.locate(remark).note_skipped();
            lines[at - 1] = Line { text: line.text.locate(row), kind: Kind::Row, ..line };
        }
    }
}

/// The lines next above and next below `rows`, which are some of `lines`.
pub(super) fn beside<'s>(lines: &[Line<'s>], rows: &[Line<'s>]) -> [Option<Line<'s>>; 2] {
    let start = lines.partition_point(|line| line.number < rows[0].number);
    [lines[..start].last().copied(), lines.get(start + rows.len()).copied()]
}

/// All of `lines`, in blocks of which each is one level or [none](is_level).
pub(super) fn blocks<'l, 's>(lines: &'l [Line<'s>]) -> impl Iterator<Item = &'l [Line<'s>]> {
    // In a double-spaced file, one blank line does not end a level.
    let least_gap = |kind| {
        let pairs = lines.windows(2).filter(|pair| pair.iter().all(|line| line.kind == kind));
        pairs.filter(|pair| !pair[0].is_whole_level()).map(|pair| pair[1].number - pair[0].number).min()
    };
    let spacing = least_gap(Kind::Row).or_else(|| least_gap(Kind::Boxes)).unwrap_or(1);
    let runs = lines.chunk_by(move |above, below| {
        above.kind != Kind::Text && below.kind != Kind::Text && below.number - above.number == spacing
    });
    runs.flat_map(|run| {
        // What may be a row or a divider is a divider if there are players on both sides.
        let is_firm = |above: &Line<'_>, below: &Line<'_>| {
            above.kind == Kind::Row && below.kind == Kind::Row && !above.may_end_level()
        };
        let has_player =
            |part: &&[Line<'_>]| part.iter().any(|line| line.kind == Kind::Row && line.has(PLAYERS));
        let is_one = run.chunk_by(is_firm).filter(has_player).count() < 2;
        run.chunk_by(move |above, below| is_one || is_firm(above, below))
    })
}

/// Whether a block is meant as a level, sound or not. A lone `#######` or `*** #1 ***` is not.
pub(super) fn is_level(block: &[Line<'_>]) -> bool {
    let of_kind = |kind| block.iter().filter(move |line| line.kind == kind);
    let rows = |kind| of_kind(kind).map(Line::rows).sum::<usize>();
    if is_banner(block) {
        return false;
    }
    rows(Kind::Row) > 1
        || of_kind(Kind::Row).any(|line| line.has(PIECES))
        || rows(Kind::Row) + rows(Kind::Boxes) >= 3 && of_kind(Kind::Boxes).any(|line| line.has(PLAYERS))
        || block.iter().filter(|line| is_mostly_squares(line.text.as_str())).count() >= 3
}

/// Whether a block is words in a frame of `#`.
fn is_banner(block: &[Line<'_>]) -> bool {
    let has_words = |line: &Line<'_>| {
        let mut words = line.text.as_str().split(|found: char| !found.is_alphabetic());
        line.kind == Kind::Misspelt && line.has(" ") && !line.has("$") && words.any(|word| word.len() > 2)
    };
    let is_frame = |line: &Line<'_>| line.text.as_str().chars().all(|found| "#-= \t".contains(found));
    block.iter().any(has_words) && block.iter().all(|line| has_words(line) || is_frame(line))
}

/// A level's block as the titles above it, its rows, and the notes below it.
pub(super) fn trim<'l, 's>(block: &'l [Line<'s>]) -> [&'l [Line<'s>]; 3] {
    let is_sure = |line: &Line<'_>| line.kind == Kind::Row || line.kind == Kind::Boxes && line.has(PIECES);
    let first = block.iter().position(is_sure).unwrap_or(0);
    let last = block.iter().rposition(is_sure).unwrap_or(block.len() - 1);
    // Stars next to the rows may close the level. Beyond a title, they are a rule.
    let is_boxes = |line: &&Line<'_>| line.kind == Kind::Boxes;
    let start = first - block[..first].iter().rev().take_while(is_boxes).count();
    let end = last + 1 + block[last + 1..].iter().take_while(is_boxes).count();
    [&block[..start], &block[start..end], &block[end..]]
}
