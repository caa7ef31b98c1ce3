//! The distance table of the corners of Rubik's cube, in half turns and four bits an entry.

use statewalk::heuristic::{DistanceTable, Permutations};
use statewalk::{Backward, Decode, Options, SearchProblem};

use super::{Row, work};

const PLACES: Permutations = Permutations::new(8, 8).unwrap();
/// The twist of the last corner follows from the other seven.
const TWISTS: usize = 2187;
const ENTRIES: usize = PLACES.count() as usize * TWISTS;
const TURNS: usize = 18;

/// The published number of positions at each distance.
const HISTOGRAM: [u64; 12] =
    [1, 18, 243, 2874, 28_000, 205_416, 1_168_516, 5_402_628, 20_776_176, 45_391_616, 15_139_616, 64_736];

/// For a quarter turn of each face: where the corner in each place comes from, and the twist that it gains.
const FACES: [([usize; 8], [u8; 8]); 6] = [
    ([3, 0, 1, 2, 4, 5, 6, 7], [0; 8]),
    ([4, 1, 2, 0, 7, 5, 6, 3], [2, 0, 0, 1, 1, 0, 0, 2]),
    ([1, 5, 2, 3, 0, 4, 6, 7], [1, 2, 0, 0, 2, 1, 0, 0]),
    ([0, 1, 2, 3, 5, 6, 7, 4], [0; 8]),
    ([0, 2, 6, 3, 4, 1, 5, 7], [0, 1, 2, 0, 0, 2, 1, 0]),
    ([0, 1, 3, 7, 4, 5, 2, 6], [0, 0, 1, 2, 0, 0, 2, 1]),
];

/// What each turn makes of each rank of the places, and of the twists.
struct Corners {
    places: Vec<[u16; TURNS]>,
    twists: Vec<[u16; TURNS]>,
}

impl Corners {
    fn new() -> Self {
        let turns = |corners: [u8; 8], is_twist: bool, rank: fn([u8; 8]) -> u16| {
            std::array::from_fn(|turn| {
                let (from, gain) = FACES[turn / 3];
                let quarter = |old: [u8; 8]| {
                    std::array::from_fn(
                        |to| if is_twist { (old[from[to]] + gain[to]) % 3 } else { old[from[to]] },
                    )
                };
                rank((0..=turn % 3).fold(corners, |corners, _| quarter(corners)))
            })
        };
        let places = (0..PLACES.count()).map(|rank| {
            turns(PLACES.unrank(rank).unwrap(), false, |places| PLACES.rank(&places).unwrap() as u16)
        });
        let twists = (0..TWISTS).map(|rank| {
            let mut twists: [u8; 8] =
                std::array::from_fn(|place| (rank / 3_usize.pow(place as u32) % 3) as u8);
            twists[7] = (15 - twists.iter().sum::<u8>()) % 3;
            turns(twists, true, |twists| {
                twists[..7].iter().rfold(0, |rank, &twist| 3 * rank + u16::from(twist))
            })
        });
        Self { places: places.collect(), twists: twists.collect() }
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
