use super::{Pose, Snake};
use crate::viewport::Viewport;

/// `o` is the tail and `>` or `v` the head.
pub(super) fn draw(snake: &Snake, pose: Pose) -> String {
    let tail @ (row, column) = snake.tail(pose);
    let (head, head_mark) = if pose.hanging() { ((row + 1, column), 'v') } else { ((row, column + 1), '>') };
    Viewport::around(tail, snake.side(), snake.side()).draw(|row, column| match (row, column) {
        square if square == tail => 'o',
        square if square == head => head_mark,
        _ if snake.is_wall(row, column) => '#',
        _ => '.',
    })
}
