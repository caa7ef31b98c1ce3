//! IDA* for the 24-puzzle alone, on Korf and Felner's tables: one board changed in place, and only the two
//! entries read that a move changes. The goal has the blank first.

use std::path::Path;

use statewalk::heuristic::DistanceTable;

const BLOCK: [usize; 6] = [3, 4, 8, 9, 13, 14];
const BY_THE_BLANK: [usize; 6] = [1, 2, 5, 6, 7, 12];

/// The tables that `tiles` has cached. They are loaded as ours are, so that both sides get huge pages.
pub(crate) fn load(cache: &Path) -> [DistanceTable; 2] {
    ["tiles-5x5-12567c", "tiles-5x5-3489de"]
        .map(|name| DistanceTable::load(cache.join(format!("{name}.table")), name).unwrap())
}

/// How a tile counts in a look-up.
#[derive(Clone, Copy, Default)]
struct Role {
    group: u8,
    /// What it adds to its group's index on each square.
    digits: [u32; 32],
}

struct Solver<'t> {
    tables: [&'t DistanceTable; 4],
    board: [u8; 32],
    /// The squares next to each square, in the order in which our engine tries them.
    neighbours: [([u8; 4], usize); 32],
    /// These three are for the board, and for its mirror image.
    roles: [[Role; 2]; 32],
    indices: [[u32; 4]; 2],
    entries: [[u32; 4]; 2],
}

fn mirrored(square: usize) -> usize {
    square % 5 * 5 + square / 5
}

fn role(tile: usize, view: fn(usize) -> usize) -> Role {
    let turned_back = |square: usize, turns| (0..turns).fold(square, |at, _| (4 - at % 5) * 5 + at / 5);
    let groups = [(BY_THE_BLANK, 0), (BLOCK, 0), (BLOCK, 1), (BLOCK, 2)];
    let role = (0..).zip(groups).find_map(|(group, (homes, turns))| {
        let place = homes.iter().position(|&home| home == turned_back(view(tile), turns))?;
        let digit = |square| turned_back(view(square % 25), turns) as u32 * 25_u32.pow(place as u32);
        Some(Role { group, digits: std::array::from_fn(digit) })
    });
    role.unwrap_or_default()
}

/// The fewest moves.
pub(crate) fn solve(board: [u8; 25], [by_the_blank, block]: &[DistanceTable; 2]) -> u32 {
    let neighbours = std::array::from_fn(|square| {
        let mut near = ([0; 4], 0);
        let is_near =
            |&other: &usize| (square / 5).abs_diff(other / 5) + (square % 5).abs_diff(other % 5) == 1;
        for other in (0..25).filter(is_near) {
            near.0[near.1] = other as u8;
            near.1 += 1;
        }
        near
    });
    let roles: [_; 32] =
        std::array::from_fn(|tile| [role(tile % 25, |square| square), role(tile % 25, mirrored)]);
    let (tables, mut indices) = ([by_the_blank, block, block, block], [[0; 4]; 2]);
    for (square, &tile) in board.iter().enumerate() {
        for (indices, role) in indices.iter_mut().zip(&roles[usize::from(tile)]) {
            indices[usize::from(role.group)] += role.digits[square];
        }
    }
    let entries: [[u32; 4]; 2] =
        indices.map(|indices| std::array::from_fn(|group| tables[group].get(indices[group].into()).unwrap()));
    let sums = entries.map(|entries| entries.iter().sum::<u32>());
    let blank = board.iter().position(|&tile| tile == 0).unwrap();
    let board = std::array::from_fn(|square| board[square % 25]);
    let mut solver = Solver { tables, board, neighbours, roles, indices, entries };
    // Every entry has the parity of the true distance, so the bound rises in twos.
    let estimate = sums[0].max(sums[1]);
    (estimate..).step_by(2).find(|&bound| estimate == 0 || solver.descend(blank, 32, sums, bound)).unwrap()
}

impl Solver<'_> {
    fn descend(&mut self, blank: usize, came_from: usize, sums: [u32; 2], moves_left: u32) -> bool {
        let blank = blank % 32;
        let (squares, count) = self.neighbours[blank];
        for &square in squares.iter().take(count) {
            let square = usize::from(square) % 32;
            if square == came_from {
                continue;
            }
            let tile = self.board[square];
            // For each view: the group, its index and entry before the move, and those after it.
            let look_up = |view: usize| {
                let role = &self.roles[usize::from(tile) % 32][view];
                let group = usize::from(role.group) % 4;
                let before = (self.indices[view][group], self.entries[view][group]);
                let index = before.0 - role.digits[square] + role.digits[blank];
                (group, before, (index, self.tables[group].get(index.into()).unwrap_or(0)))
            };
            let changes = [look_up(0), look_up(1)];
            let sum = |view: usize| sums[view] - changes[view].1.1 + changes[view].2.1;
            let sums = [sum(0), sum(1)];
            if sums[0].max(sums[1]) < moves_left {
                self.board[blank] = tile;
                for (view, &(group, _, after)) in changes.iter().enumerate() {
                    (self.indices[view][group], self.entries[view][group]) = after;
                }
                if sums[0] == 0 || self.descend(square, blank, sums, moves_left - 1) {
                    return true;
                }
                self.board[square] = tile;
                for (view, &(group, before, _)) in changes.iter().enumerate() {
                    (self.indices[view][group], self.entries[view][group]) = before;
                }
            }
        }
        false
    }
}
