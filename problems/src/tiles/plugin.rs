use statewalk::cli::{Flag, Flags, InputError, Instances, Plugin, Source};
use statewalk::{Abilities, Error, Options};

use super::preparation::{Loaded, prepare};
use super::reader::{Written, boards};
use super::width::Width;
use super::{Board, Goal, Move, Tiles, picture};

const NAME: &str = "tiles";

/// `tiles` on the command line, for boards of up to 25 squares. Its own problem type takes those of up to 16.
#[derive(Debug, Default)]
pub struct TilesPlugin {
    tables: Loaded<u64>,
    wide: WidePlugin,
}

impl Plugin for TilesPlugin {
    type Problem = Tiles;

    fn name(&self) -> &str {
        NAME
    }
    fn about(&self) -> &str {
        "sliding tiles, up to the 24-puzzle"
    }
    fn flags(&self) -> Vec<Flag> {
        vec![
            Flag::choice(
                "goal",
                &["blank-last", "blank-first"],
                "Where the blank belongs [default: blank-last]",
            ),
            Flag::choice(
                "heuristic",
                &["manhattan", "tables"],
                "The heuristic [default: tables once a board is hard]",
            ),
        ]
    }
    fn read(&self, source: &Source, flags: &Flags) -> Result<Vec<Tiles>, InputError> {
        boards(source)?.map(|board| build(&board?, flags)).collect()
    }
    // Inline, as `abilities` is, so that only a program that registers this compiles the engines.
    #[inline]
    fn read_mixed<'a>(
        &'a self,
        source: &Source,
        flags: &Flags,
        instances: &Instances<'a, u16>,
    ) -> Result<(), InputError> {
        let (add_narrow, add_wide) = (instances.adder(self), instances.adder(&self.wide));
        boards(source)?.try_for_each(|board| match board? {
            board if board.is_wide() => build(&board, flags).map(&add_wide),
            board => build(&board, flags).map(&add_narrow),
        })
    }
    #[inline]
    fn abilities(&self) -> Abilities<Tiles> {
        Abilities::new().parallel().backward().reversible().cluster()
    }
    fn default_engine(&self) -> &str {
        "parallel-idastar"
    }

    fn prepare(&self, tiles: &mut Tiles, options: &Options<u16>) -> Result<(), Error<u16>> {
        prepare(tiles, &self.tables, options)
    }
    fn prepares_only_heuristic(&self) -> bool {
        true
    }

    fn state_label(&self, tiles: &Tiles, &board: &Board) -> String {
        picture::label(tiles, board)
    }
    fn action_label(&self, _: &Tiles, step: &Move) -> String {
        step.to_string()
    }
    fn picture(&self, tiles: &Tiles, &board: &Board) -> Option<String> {
        Some(picture::draw(tiles, board))
    }
}

/// Serves the boards that do not fit a `u64`.
#[derive(Debug, Default)]
struct WidePlugin {
    tables: Loaded<u128>,
}

impl Plugin for WidePlugin {
    type Problem = Tiles<u128>;

    fn name(&self) -> &str {
        NAME
    }
    fn read(&self, source: &Source, flags: &Flags) -> Result<Vec<Tiles<u128>>, InputError> {
        boards(source)?.map(|board| build(&board?, flags)).collect()
    }
    #[inline]
    fn abilities(&self) -> Abilities<Tiles<u128>> {
        Abilities::new().parallel().backward().reversible().cluster()
    }

    fn prepare(&self, tiles: &mut Tiles<u128>, options: &Options<u16>) -> Result<(), Error<u16>> {
        prepare(tiles, &self.tables, options)
    }
    fn prepares_only_heuristic(&self) -> bool {
        true
    }

    fn state_label(&self, tiles: &Tiles<u128>, &board: &Board<u128>) -> String {
        picture::label(tiles, board)
    }
    fn action_label(&self, _: &Tiles<u128>, step: &Move) -> String {
        step.to_string()
    }
    fn picture(&self, tiles: &Tiles<u128>, &board: &Board<u128>) -> Option<String> {
        Some(picture::draw(tiles, board))
    }
}

fn build<K: Width>(board: &Written<'_>, flags: &Flags) -> Result<Tiles<K>, InputError> {
    let goal = if flags.get("goal") == Some("blank-first") { Goal::BlankFirst } else { Goal::BlankLast };
    let mut tiles = board.build(goal)?;
    tiles.wants_tables = flags.get("heuristic").map(|heuristic| heuristic == "tables");
    // The published counts are for Manhattan distance, and no count should depend on how hard a board turns out.
    tiles.wants_tables = tiles.wants_tables.or(flags.has("textbook").then_some(false));
    Ok(tiles)
}
