use super::{Board, Tiles};

/// The board as it is typed on one line.
pub(super) fn label(tiles: &Tiles, board: Board) -> String {
    join(tiles, board, "/", |tile| tile.to_string())
}

pub(super) fn draw(tiles: &Tiles, board: Board) -> String {
    let width = if tiles.shape.squares() > 10 { 2 } else { 1 };
    join(
        tiles,
        board,
        "\n",
        |tile| if tile == 0 { format!("{:>width$}", '.') } else { format!("{tile:>width$}") },
    )
}

fn join(tiles: &Tiles, board: Board, between_rows: &str, square: impl Fn(u8) -> String) -> String {
    let squares: Vec<String> = tiles.tiles(board).into_iter().map(square).collect();
    squares.chunks(tiles.columns()).map(|row| row.join(" ")).collect::<Vec<_>>().join(between_rows)
}
