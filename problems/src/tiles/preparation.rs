//! When the command line brings in the distance tables, and where it keeps them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use statewalk::engine::IdaStar;
use statewalk::{Engine, Error, Options, Reason};

use super::tables::are_cached;
use super::width::Width;
use super::{Tables, Tiles};

/// A board is easy if Manhattan distance solves it in this many expansions: some tens of milliseconds.
const EASY_EXPANSIONS: u64 = 2_000_000;
/// The same where tables would take minutes to build: some seconds.
const EASY_BESIDE_LARGE_TABLES: u64 = 200_000_000;

/// The tables that are kept for the later boards of a file.
pub(super) type Loaded<K> = Mutex<Vec<Arc<Tables<K>>>>;

pub(super) fn prepare<K: Width>(
    tiles: &mut Tiles<K>,
    loaded: &Loaded<K>,
    options: &Options<u16>,
) -> Result<(), Error<u16>> {
    let mut loaded = loaded.lock().unwrap_or_else(PoisonError::into_inner);
    match (tiles.wants_tables, loaded.iter().find(|tables| tables.fit(tiles.shape))) {
        (Some(false), _) => {}
        (_, Some(tables)) => tiles.tables = Some(Arc::clone(tables)),
        (None, None) if !are_worth_making(tiles, options)? => {}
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

fn are_worth_making<K: Width>(tiles: &Tiles<K>, options: &Options<u16>) -> Result<bool, Error<u16>> {
    let take_long = tiles.shape.squares() > u64::SQUARES
        && !cache_folder().is_some_and(|cache| are_cached(tiles.shape, &cache));
    let easy = if take_long { EASY_BESIDE_LARGE_TABLES } else { EASY_EXPANSIONS };
    // A search that may not go far enough to prove hard is over sooner than tables are built.
    if tiles.shape.squares() <= 9 || options.state_limit().is_some_and(|limit| limit < easy) {
        return Ok(false);
    }
    match IdaStar::default().solve_with(tiles, &options.clone().max_states(easy)) {
        Ok(_) => Ok(false),
        Err(error) if error.reason == Reason::StateLimit => Ok(true),
        Err(error) => Err(error),
    }
}

/// `XDG_CACHE_HOME` is honoured on every system, not only on Linux.
fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(dirs::cache_dir)?.join("statewalk"))
}
