use super::width::Width;
use super::{Board, Tiles};

/// The board as it is typed on one line.
pub(super) fn label<K: Width>(tiles: &Tiles<K>, board: Board<K>) -> String {
    join(tiles, board, "/", |_, number| number.to_string())
}

pub(super) fn draw<K: Width>(tiles: &Tiles<K>, board: Board<K>) -> String {
    let width = if tiles.tiles(board).contains(&10) { 2 } else { 1 };
    join(
        tiles,
        board,
        "\n",
        |is_blank, number| {
            if is_blank { format!("{:>width$}", '.') } else { format!("{number:>width$}") }
        },
    )
}

fn join<K: Width>(
    tiles: &Tiles<K>,
    board: Board<K>,
    between_rows: &str,
    square: impl Fn(bool, u8) -> String,
) -> String {
    let numbers = (0..).zip(tiles.tiles(board));
    let squares: Vec<String> = numbers.map(|(at, number)| square(at == board.blank, number)).collect();
    squares.chunks(tiles.columns()).map(|row| row.join(" ")).collect::<Vec<_>>().join(between_rows)
}
