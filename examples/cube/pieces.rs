//! How a turn moves the pieces, worked out once for six numbers that describe the cube.

use statewalk::heuristic::Permutations;

/// A turn is `3 * face + quarters - 1`, with the faces in the order U R F D L B.
pub(crate) const TURNS: usize = 18;

/// The slots through which a clockwise quarter turn of each face moves its corners, and its edges.
const CORNERS: [[u8; 4]; 6] =
    [[0, 1, 2, 3], [4, 0, 3, 7], [5, 1, 0, 4], [5, 4, 7, 6], [6, 2, 1, 5], [7, 3, 2, 6]];
const EDGES: [[u8; 4]; 6] =
    [[0, 1, 2, 3], [8, 0, 11, 4], [9, 1, 8, 5], [5, 4, 7, 6], [10, 2, 9, 6], [11, 3, 10, 7]];
/// How far that spins the piece that leaves each of those slots. Opposite faces are alike.
const TWISTS: [[u8; 4]; 3] = [[0; 4], [2, 1, 2, 1], [2, 1, 2, 1]];
const FLIPS: [[u8; 4]; 3] = [[0; 4], [0; 4], [1; 4]];

/// One aspect of the cube, as a number.
pub(crate) struct Coordinate {
    pub(crate) solved: u16,
    /// What each turn makes of each number.
    pub(crate) turned: Vec<[u16; TURNS]>,
}

/// The corners' places and twists, the edges' flips, and the places of each four edges.
pub(crate) fn coordinates() -> [Coordinate; 6] {
    let edges = |homes| places(EDGES, 12, homes);
    let (twists, flips) = (spins(CORNERS, 8, 3, TWISTS), spins(EDGES, 12, 2, FLIPS));
    let corners = places(CORNERS, 8, [0, 1, 2, 3, 4, 5, 6, 7]);
    [corners, twists, flips, edges([0, 1, 2, 3]), edges([4, 5, 6, 7]), edges([8, 9, 10, 11])]
}

fn tabulate(count: u64, solved: u64, quarter: impl Fn(u64, usize) -> u64) -> Coordinate {
    let turn =
        |number, turn: usize| (0..=turn % 3).fold(number, |number, _| quarter(number, turn / 3)) as u16;
    let turned = (0..count).map(|number| std::array::from_fn(|each| turn(number, each))).collect();
    Coordinate { solved: solved as u16, turned }
}

/// Where the pieces are that belong in the slots `homes`.
fn places<const N: usize>(cycles: [[u8; 4]; 6], slots: usize, homes: [u8; N]) -> Coordinate {
    let ranks = Permutations::new(slots, N).unwrap();
    tabulate(ranks.count(), ranks.rank(&homes).unwrap(), |rank, face| {
        let cycle = cycles[face];
        let next = |slot| cycle.iter().position(|&at| at == slot).map_or(slot, |at| cycle[(at + 1) % 4]);
        ranks.rank(&ranks.unrank::<N>(rank).unwrap().map(next)).unwrap()
    })
}

/// Which of its `ways` the piece in each slot faces, a digit each. The last follows from the others.
fn spins(cycles: [[u8; 4]; 6], slots: u32, ways: u64, gains: [[u8; 4]; 3]) -> Coordinate {
    tabulate(ways.pow(slots - 1), 0, |number, face| {
        let mut before: Vec<u64> = (0..slots - 1).map(|slot| number / ways.pow(slot) % ways).collect();
        before.push((ways - before.iter().sum::<u64>() % ways) % ways);
        let (mut after, cycle) = (before.clone(), cycles[face].map(usize::from));
        for (at, gain) in gains[face % 3].into_iter().enumerate() {
            after[cycle[(at + 1) % 4]] = (before[cycle[at]] + u64::from(gain)) % ways;
        }
        after.iter().rev().skip(1).fold(0, |number, spin| number * ways + spin)
    })
}
