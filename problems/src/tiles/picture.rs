use super::width::Width;
use super::{Board, Tiles};

/// The board as it is typed on one line.
pub(super) fn label<K: Width>(tiles: &Tiles<K>, board: Board<K>) -> String {
    join(tiles, board, "/", |tile| tile.to_string())
}

pub(super) fn draw<K: Width>(tiles: &Tiles<K>, board: Board<K>) -> String {
    let width = if tiles.shape.squares() > 10 { 2 } else { 1 };
    join(
        tiles,
        board,
        "\n",
        |tile| if tile == 0 { format!("{:>width$}", '.') } else { format!("{tile:>width$}") },
    )
}

fn join<K: Width>(
    tiles: &Tiles<K>,
    board: Board<K>,
    between_rows: &str,
    square: impl Fn(u8) -> String,
) -> String {
    let squares: Vec<String> = tiles.tiles(board).into_iter().map(square).collect();
    squares.chunks(tiles.columns()).map(|row| row.join(" ")).collect::<Vec<_>>().join(between_rows)
}
