use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use statewalk::cli::{Flag, Flags, InputError, Plugin, Source};
use statewalk::engine::IdaStar;
use statewalk::{Abilities, Engine, Error, Options, Reason};

use super::{Board, Goal, Move, Tables, Tiles, picture, read};

/// A board is easy if Manhattan distance solves it in this many expansions: some tens of milliseconds.
const EASY_EXPANSIONS: u64 = 2_000_000;

/// `tiles` on the command line.
#[derive(Debug, Default)]
pub struct TilesPlugin {
    /// Kept for the later boards of a file.
    tables: Mutex<Vec<Arc<Tables>>>,
}

impl Plugin for TilesPlugin {
    type Problem = Tiles;

    fn name(&self) -> &str {
        "tiles"
    }
    fn about(&self) -> &str {
        "sliding tiles, up to the 15-puzzle"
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
        let goal = if flags.get("goal") == Some("blank-first") { Goal::BlankFirst } else { Goal::BlankLast };
        let mut boards = read(source, goal)?;
        let wants_tables = flags.get("heuristic").map(|heuristic| heuristic == "tables");
        boards.iter_mut().for_each(|tiles| tiles.wants_tables = wants_tables);
        Ok(boards)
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
