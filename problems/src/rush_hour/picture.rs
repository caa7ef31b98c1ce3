use super::piece::SIDE;
use super::{Layout, RushHour};

pub(super) fn rows(board: &RushHour, layout: Layout) -> Vec<String> {
    let squares = board.board(layout);
    (0..SIDE).map(|row| squares[row * SIDE..][..SIDE].to_owned()).collect()
}
