//! The distance table of the corners of Rubik's cube, in half turns and four bits an entry.

use statewalk::heuristic::DistanceTable;
use statewalk::{Backward, Decode, Options, SearchProblem};

use super::cube::pieces::{TURNS, coordinates};
use super::{Row, work};

/// The twist of the last corner follows from the other seven.
const TWISTS: usize = 2187;
const ENTRIES: usize = 40_320 * TWISTS;

/// The published number of positions at each distance.
const HISTOGRAM: [u64; 12] =
    [1, 18, 243, 2874, 28_000, 205_416, 1_168_516, 5_402_628, 20_776_176, 45_391_616, 15_139_616, 64_736];

/// What each turn makes of each rank of the places, and of the twists.
struct Corners {
    places: Vec<[u16; TURNS]>,
    twists: Vec<[u16; TURNS]>,
}

impl Corners {
    fn new() -> Self {
        let [places, twists, ..] = coordinates();
        Self { places: places.turned, twists: twists.turned }
    }

    #[inline(always)]
    fn neighbours(&self, index: usize) -> impl Iterator<Item = usize> {
        let (places, twists) = (&self.places[index / TWISTS], &self.twists[index % TWISTS]);
        places.iter().zip(twists).map(|(&places, &twists)| usize::from(places) * TWISTS + usize::from(twists))
    }
}

impl SearchProblem for Corners {
    type State = usize;
    type Action = ();
    type Key = u64;
    type Cost = u8;

    fn start(&self) -> usize {
        0
    }
    #[inline]
    fn successors(&self, &index: &usize, emit: &mut impl FnMut((), usize, u8)) {
        for next in self.neighbours(index) {
            emit((), next, 1);
        }
    }
    fn is_goal(&self, &index: &usize) -> bool {
        index == 0
    }
    fn memo_key(&self, &index: &usize) -> u64 {
        index as u64
    }
    fn key_bound(&self) -> Option<u64> {
        Some(ENTRIES as u64)
    }
    fn uniform_cost(&self) -> Option<u8> {
        Some(1)
    }
}

impl Backward for Corners {
    fn goals(&self, emit: &mut impl FnMut(usize)) {
        emit(0);
    }
    #[inline]
    fn predecessors(&self, index: &usize, emit: &mut impl FnMut(usize, u8)) {
        self.successors(index, &mut |(), previous, cost| emit(previous, cost));
    }
}

impl Decode for Corners {
    fn decode(&self, key: u64) -> usize {
        key as usize
    }
}

fn checked(histogram: Vec<u64>) -> u64 {
    assert_eq!(histogram, HISTOGRAM);
    histogram.iter().sum()
}

fn ours(corners: &Corners, threads: usize) -> u64 {
    let table =
        DistanceTable::builder().four_bits().gapless().build(corners, &Options::new().threads(threads));
    checked(table.unwrap().histogram().into_values().collect())
}

/// Scans for the entries at each depth, or for the unfilled ones beside them once those are fewer.
fn by_hand(corners: &Corners) -> u64 {
    let get = |table: &[u8], index: usize| table[index / 2] >> (index % 2 * 4) & 15;
    let set = |table: &mut [u8], index: usize, depth: u8| table[index / 2] ^= (15 ^ depth) << (index % 2 * 4);
    let mut table = vec![0xff; ENTRIES / 2];
    set(&mut table, 0, 0);
    let (mut histogram, mut unfilled) = (vec![1], ENTRIES as u64 - 1);
    while unfilled > 0 {
        let (depth, mut found) = (histogram.len() as u8 - 1, 0);
        if unfilled > histogram[usize::from(depth)] {
            for index in 0..ENTRIES {
                if get(&table, index) == depth {
                    for next in corners.neighbours(index) {
                        if get(&table, next) == 15 {
                            set(&mut table, next, depth + 1);
                            found += 1;
                        }
                    }
                }
            }
        } else {
            for index in 0..ENTRIES {
                if get(&table, index) == 15
                    && corners.neighbours(index).any(|next| get(&table, next) == depth)
                {
                    set(&mut table, index, depth + 1);
                    found += 1;
                }
            }
        }
        histogram.push(found);
        unfilled -= found;
    }
    checked(histogram)
}

pub(crate) fn rows() -> Vec<Row> {
    let peer: super::Side = ("hand-written scan", || work(Corners::new(), by_hand));
    vec![
        Row::new(
            "the cube's corner table",
            ("scan", || work(Corners::new(), |corners| ours(corners, 1))),
            peer,
        ),
        Row::new(
            "the cube's corner table, 2 threads",
            ("scan", || work(Corners::new(), |corners| ours(corners, 2))),
            peer,
        ),
    ]
}
