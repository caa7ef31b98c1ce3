//! The cheapest way to give each box a goal of its own (the Hungarian method).

/// The method is cubic, and past this size it costs more than it saves.
pub(super) const MAX_SIZE: usize = 16;

/// The least sum of `costs[row][column]` that takes one entry from each row and each column.
pub(super) fn cheapest(costs: &[&[u16]]) -> u32 {
    let size = costs.len();
    // Each row enters through this spare column, which is not part of the problem.
    let entrance = size;
    let mut owner = [None; MAX_SIZE + 1];
    let (mut row_price, mut column_price) = ([0i32; MAX_SIZE], [0i32; MAX_SIZE + 1]);
    for entering in 0..size {
        owner[entrance] = Some(entering);
        let mut slack = [i32::MAX; MAX_SIZE + 1];
        let mut came_from = [entrance; MAX_SIZE];
        let mut reached = [false; MAX_SIZE + 1];
        // Grow a tree of the cheapest displacements until it reaches a free column.
        let mut column = entrance;
        while let Some(row) = owner[column] {
            reached[column] = true;
            let (mut least, mut nearest) = (i32::MAX, entrance);
            for other in (0..size).filter(|&other| !reached[other]) {
                let reduced = i32::from(costs[row][other]) - row_price[row] - column_price[other];
                if reduced < slack[other] {
                    (slack[other], came_from[other]) = (reduced, column);
                }
                if slack[other] < least {
                    (least, nearest) = (slack[other], other);
                }
            }
            for other in 0..=size {
                match owner[other] {
                    Some(row) if reached[other] => {
                        row_price[row] += least;
                        column_price[other] -= least;
                    }
                    _ => slack[other] -= least,
                }
            }
            column = nearest;
        }
        while column != entrance {
            owner[column] = owner[came_from[column]];
            column = came_from[column];
        }
    }
    column_price[entrance].unsigned_abs()
}

#[cfg(test)]
mod tests {
    fn by_trial(costs: &[&[u16]], used: u32) -> u32 {
        let Some((row, rest)) = costs.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| used >> column & 1 == 0);
        free.map(|column| u32::from(row[column]) + by_trial(rest, used | 1 << column)).min().unwrap()
    }

    #[test]
    fn equals_the_best_of_all_permutations() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let (size, top) = (random.usize(0..=6), random.u16(1..50));
            let costs: Vec<Vec<u16>> =
                (0..size).map(|_| (0..size).map(|_| random.u16(..=top)).collect()).collect();
            let costs: Vec<_> = costs.iter().map(Vec::as_slice).collect();
            assert_eq!(super::cheapest(&costs), by_trial(&costs, 0), "{costs:?}");
        }
    }
}
