//! From a level's lines to its squares: `|` between rows, runs such as `4#`, and groups such as `3(#-)`.

use statewalk::cli::{InputError, Span};

use super::Sokoban;
use super::lines::{NO_BREAK_SPACE, PLAYERS, SQUARES, holds};

const MAX_NESTING: usize = 8;

/// A row, with the place in the file of each of its squares.
type Row<'s> = Vec<Span<'s>>;

/// A level written out. Past the limit on its sides, the rest is checked but not kept.
#[derive(Default)]
pub(super) struct Expanded<'s> {
    pub(super) rows: Vec<Row<'s>>,
    /// Where it passed that limit.
    pub(super) excess: Option<Span<'s>>,
    /// Where the first two players are written.
    pub(super) players: Vec<Span<'s>>,
}

impl<'s> Expanded<'s> {
    pub(super) fn new(lines: impl Iterator<Item = Span<'s>> + Clone) -> Result<Self, InputError> {
        // A tab has no known width, so it may only indent the level as a whole.
        let tabs = |line: Span<'_>| line.as_str().bytes().take_while(|&byte| byte == b'\t').count();
        let indent = lines.clone().map(tabs).min().unwrap_or(0);
        let mut level = Self::default();
        for line in lines {
            for mut text in line.slice(indent..line.as_str().trim_end_matches('|').len()).split('|') {
                if level.rows.len() == Sokoban::MAX_SIDE {
                    level.excess.get_or_insert(text);
                }
                let row = level.expand(&mut text, 0)?;
                level.rows.extend(level.excess.is_none().then_some(row));
            }
        }
        Ok(level)
    }

    /// The rows in XSB.
    pub(super) fn text(&self) -> Vec<String> {
        let symbol = |square: &Span<'_>| match square.as_str().as_bytes()[0] {
            b'p' => '@',
            b'P' => '+',
            b'b' => '$',
            b'B' => '*',
            other if other.is_ascii() => other.into(),
            _ => ' ',
        };
        self.rows.iter().map(|row| row.iter().map(symbol).collect()).collect()
    }

    /// Takes squares from `text`, up to its end or, inside `depth` groups, a closing bracket.
    fn expand(&mut self, text: &mut Span<'s>, depth: usize) -> Result<Row<'s>, InputError> {
        let mut row = Row::new();
        while !(text.is_empty() || depth > 0 && text.as_str().starts_with(')')) {
            let run = *text;
            let digits = run.slice(..run.as_str().bytes().take_while(u8::is_ascii_digit).count());
            let count = if digits.is_empty() { 1 } else { digits.as_str().parse().unwrap_or(usize::MAX) };
            if count == 0 {
                return Err(digits.expected("a run length of 1 or more"));
            }
            let symbol = run.slice(digits.as_str().len()..).first_char();
            *text = run.slice(digits.as_str().len() + symbol.as_str().len()..);
            let squares = match symbol.as_str() {
                "" => return Err(symbol.expected("a square after the run length")),
                "(" => self.group(symbol, text, depth)?,
                _ => vec![self.square(symbol)?],
            };
            if count.saturating_mul(squares.len()) > Sokoban::MAX_SIDE - row.len() {
                self.excess.get_or_insert(run);
            }
            if self.excess.is_none() {
                row.extend(squares.iter().cycle().take(count * squares.len()));
            }
        }
        Ok(row)
    }

    fn group(&mut self, opening: Span<'s>, text: &mut Span<'s>, depth: usize) -> Result<Row<'s>, InputError> {
        if depth == MAX_NESTING {
            return Err(opening.error(format_args!("groups nest at most {MAX_NESTING} deep")));
        }
        let group = self.expand(text, depth + 1)?;
        if text.is_empty() {
            return Err(text.expected(") to end the group"));
        }
        *text = text.slice(1..);
        Ok(group)
    }

    fn square(&mut self, symbol: Span<'s>) -> Result<Span<'s>, InputError> {
        if self.players.len() < 2 && holds(symbol.as_str(), PLAYERS) {
            self.players.push(symbol);
        }
        if symbol.as_str().starts_with(NO_BREAK_SPACE) { Ok(symbol) } else { symbol.only(SQUARES) }
    }
}
