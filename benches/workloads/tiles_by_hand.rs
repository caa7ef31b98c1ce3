//! IDA* for the 15-puzzle alone, the classic way: one board changed in place, and the Manhattan
//! distance updated from a table. The goal has the blank first.

struct Solver {
    board: [u8; 16],
    /// The squares next to each square, in the order in which our engine tries them.
    neighbours: [([u8; 4], usize); 16],
    /// The change in distance when a tile slides from one square to another.
    change: [[[i8; 16]; 16]; 16],
    generated: u64,
}

fn distance(a: usize, b: usize) -> i8 {
    ((a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4)) as i8
}

/// The fewest moves, and the nodes generated.
pub(crate) fn solve(board: [u8; 16]) -> (u32, u64) {
    let neighbours = std::array::from_fn(|square| {
        let mut near = ([0; 4], 0);
        for other in (0..16).filter(|&other| distance(square, other) == 1) {
            near.0[near.1] = other as u8;
            near.1 += 1;
        }
        near
    });
    let change = std::array::from_fn(|tile| {
        std::array::from_fn(|from| std::array::from_fn(|to| distance(to, tile) - distance(from, tile)))
    });
    let mut solver = Solver { board, neighbours, change, generated: 0 };
    let blank = board.iter().position(|&tile| tile == 0).unwrap();
    let estimate: i32 = (0..16)
        .filter(|&square| square != blank)
        .map(|square| i32::from(distance(square, board[square].into())))
        .sum();
    // Every move changes the distance by one, so the bound rises in twos.
    let bound =
        (estimate..).step_by(2).find(|&bound| estimate == 0 || solver.descend(blank, 16, estimate, bound));
    (bound.unwrap() as u32, solver.generated)
}

impl Solver {
    fn descend(&mut self, blank: usize, came_from: usize, estimate: i32, moves_left: i32) -> bool {
        let blank = blank % 16;
        let (squares, count) = self.neighbours[blank];
        for &square in squares.iter().take(count) {
            let square = usize::from(square) % 16;
            if square == came_from {
                continue;
            }
            self.generated += 1;
            let tile = self.board[square];
            let estimate = estimate + i32::from(self.change[usize::from(tile) % 16][square][blank]);
            if estimate < moves_left {
                self.board[blank] = tile;
                if estimate == 0 || self.descend(square, blank, estimate, moves_left - 1) {
                    return true;
                }
                self.board[square] = tile;
            }
        }
        false
    }
}
