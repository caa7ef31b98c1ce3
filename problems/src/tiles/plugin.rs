use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use statewalk::cli::{Flag, Flags, InputError, Instances, Plugin, Source};
use statewalk::engine::IdaStar;
use statewalk::{Abilities, Engine, Error, Options, Reason, Run};

use super::reader::{Written, boards};
use super::width::Width;
use super::{Board, Goal, Move, Tables, Tiles, picture};

const NAME: &str = "tiles";

/// A board is easy if Manhattan distance solves it in this many expansions: some tens of milliseconds.
const EASY_EXPANSIONS: u64 = 2_000_000;

/// `tiles` on the command line, for boards of up to 25 squares. Its own problem type takes those of up to 16.
#[derive(Debug, Default)]
pub struct TilesPlugin {
    /// Kept for the later boards of a file.
    tables: Mutex<Vec<Arc<Tables>>>,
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
        let (add_narrow, add_wide) = (instances.adder(self), instances.adder(&WidePlugin));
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
        let mut loaded = self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        match (tiles.wants_tables, loaded.iter().find(|tables| tables.fit(tiles.shape))) {
            (Some(false), _) => {}
            (_, Some(tables)) => tiles.tables = Some(Arc::clone(tables)),
            // A search that may not go far enough to prove hard is over sooner than tables are built.
            (None, None) if options.state_limit().is_some_and(|limit| limit < EASY_EXPANSIONS) => {}
            (None, None) if is_easy(tiles, options)? => {}
            (wanted, None) => {
                // The limit on states is meant for the search; the tables have a fixed number.
                match Tables::new(tiles, cache_folder().as_deref(), &options.clone().max_states(u64::MAX)) {
                    Ok(tables) => loaded.push(Arc::clone(tiles.tables.insert(Arc::new(tables)))),
                    Err(error) if wanted.is_none() && error.reason == Reason::MemoryLimit => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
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
struct WidePlugin;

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
        if tiles.wants_tables != Some(true) {
            return Ok(());
        }
        let reason = Reason::Unfit(format!(
            "there are no tables for a board of {} x {}, only for up to {} squares; leave out --heuristic tables",
            tiles.shape.rows,
            tiles.shape.columns,
            u64::SQUARES
        ));
        Run::new(options).finish::<(), ()>(Err(reason)).map(drop)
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
    Ok(tiles)
}

fn is_easy(tiles: &Tiles, options: &Options<u16>) -> Result<bool, Error<u16>> {
    if tiles.shape.squares() <= 9 {
        return Ok(true);
    }
    match IdaStar::default().solve_with(tiles, &options.clone().max_states(EASY_EXPANSIONS)) {
        Ok(_) => Ok(true),
        Err(error) if error.reason == Reason::StateLimit => Ok(false),
        Err(error) => Err(error),
    }
}

/// `XDG_CACHE_HOME` is honoured on every system, not only on Linux.
fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(dirs::cache_dir)?.join("statewalk"))
}
