//! Rubik's cube as a search problem, with four distance tables for its heuristic.

use std::path::Path;

use statewalk::heuristic::DistanceTable;
use statewalk::{Adapt, Error, Guide, Options, SearchProblem};

use super::pieces::{Coordinate, TURNS, coordinates};

/// Each table has the turns that solve two coordinates together.
pub(crate) const PAIRS: [[usize; 2]; 4] = [[0, 1], [3, 2], [4, 2], [5, 2]];

pub(crate) struct Cube {
    pub(crate) coordinates: [Coordinate; 6],
    pub(crate) tables: [DistanceTable; 4],
}

impl Cube {
    pub(crate) fn new(cache: &Path) -> Result<Self, Error<u32>> {
        let coordinates = coordinates();
        let [a, b, c, d] = PAIRS.map(|[high, low]| {
            let name = format!("cube-{high}-{low}");
            let builder = DistanceTable::builder().four_bits().gapless().cached(cache.join(&name), name);
            let (high, low) = (&coordinates[high], &coordinates[low]);
            let width = low.turned.len() as u64;
            let index = |(&high, &low): (&u16, &u16)| u64::from(high) * width + u64::from(low);
            let turns = |&at: &u64| {
                high.turned[(at / width) as usize].iter().zip(&low.turned[(at % width) as usize]).map(index)
            };
            let solved = index((&high.solved, &low.solved));
            let pair = statewalk::from_fn(solved, turns, |&at| at == solved).undirected([solved]);
            builder.build(&pair.with_key_bound(high.turned.len() as u64 * width), &Options::new())
        });
        Ok(Self { coordinates, tables: [a?, b?, c?, d?] })
    }

    pub(crate) fn turn(&self, cube: &[u16; 6], turn: usize) -> [u16; 6] {
        std::array::from_fn(|part| self.coordinates[part].turned[usize::from(cube[part])][turn])
    }

    fn index(&self, low_part: usize, high: u16, low: u16) -> u64 {
        u64::from(high) * self.coordinates[low_part].turned.len() as u64 + u64::from(low)
    }

    fn entries(&self, cube: &[u16; 6]) -> impl Iterator<Item = (&DistanceTable, u64)> {
        self.tables.iter().zip(PAIRS.map(|[high, low]| self.index(low, cube[high], cube[low])))
    }
}

impl SearchProblem for Cube {
    type State = [u16; 6];
    type Action = usize;
    type Key = [u16; 6];
    type Cost = u32;

    fn start(&self) -> [u16; 6] {
        self.coordinates.each_ref().map(|coordinate| coordinate.solved)
    }
    fn successors(&self, cube: &[u16; 6], emit: &mut impl FnMut(usize, [u16; 6], u32)) {
        self.successors_within(cube, &mut Guide::default(), emit);
    }
    fn successors_within(
        &self,
        cube: &[u16; 6],
        guide: &mut Guide<'_, usize, u32>,
        emit: &mut impl FnMut(usize, [u16; 6], u32),
    ) {
        let [places, twists] = [0, 1].map(|part| &self.coordinates[part].turned[usize::from(cube[part])]);
        let corners: [u64; TURNS] = std::array::from_fn(|turn| self.index(1, places[turn], twists[turn]));
        corners.iter().for_each(|&index| self.tables[0].prefetch(index));
        let last_face = guide.last().map(|turn| turn / 3);
        for (turn, index) in corners.into_iter().enumerate() {
            // Never the same face twice, and opposite faces, which commute, in one order only.
            let may_follow = last_face != Some(turn / 3) && last_face != Some(turn / 3 + 3);
            // The corners alone rule out most turns.
            if may_follow && guide.allows(1 + self.tables[0].get(index).unwrap_or(0)) {
                emit(turn, self.turn(cube, turn), 1);
            }
        }
    }
    fn heuristic(&self, cube: &[u16; 6]) -> u32 {
        self.entries(cube).map(|(table, index)| table.get(index).unwrap_or(0)).fold(0, u32::max)
    }
    fn prefetch(&self, cube: &[u16; 6]) -> bool {
        self.entries(cube).for_each(|(table, index)| table.prefetch(index));
        true
    }
    fn is_goal(&self, cube: &[u16; 6]) -> bool {
        *cube == self.start()
    }
    fn memo_key(&self, cube: &[u16; 6]) -> [u16; 6] {
        *cube
    }
}
