//! Four kinds of creature sort themselves into four rooms off a hall. The state is a struct of 27 bytes,
//! the costs run from 2 to thousands, and the rules take much of the time.

use statewalk::{Adapt, Pack};

use super::super::{Work, work};
use super::solvers::{Solver, solved};

const DEPTH: usize = 4;
/// Nobody stops in front of a door.
const STOPS: [usize; 7] = [0, 1, 3, 5, 7, 9, 10];

#[derive(Clone, Copy, PartialEq, Eq, Hash, Pack)]
enum Kind {
    Amber,
    Bronze,
    Copper,
    Desert,
}

impl Kind {
    fn home(self) -> usize {
        self as usize
    }

    fn energy(self, steps: usize) -> usize {
        steps * [1, 10, 100, 1000][self as usize]
    }
}

fn door(room: usize) -> usize {
    2 * (room + 1)
}

#[derive(Clone, PartialEq, Eq, Hash, Pack)]
struct Burrow {
    hall: [Option<Kind>; 11],
    /// Each room from its door inwards.
    rooms: [[Option<Kind>; DEPTH]; 4],
}

impl Burrow {
    fn scrambled() -> Self {
        use Kind::{Amber as A, Bronze as B, Copper as C, Desert as D};
        let rooms = [[B, D, D, A], [C, C, B, D], [B, B, A, C], [D, A, C, A]];
        Self { hall: [None; 11], rooms: rooms.map(|room| room.map(Some)) }
    }

    fn has_strangers(&self, room: usize) -> bool {
        self.rooms[room].iter().flatten().any(|kind| kind.home() != room)
    }

    fn is_sorted(&self) -> bool {
        (0..4).all(|room| self.rooms[room][0].is_some() && !self.has_strangers(room))
    }

    fn can_walk(&self, from: usize, to: usize) -> bool {
        let ahead = if from < to { &self.hall[from + 1..=to] } else { &self.hall[to..from] };
        ahead.iter().all(Option::is_none)
    }

    /// Moves whoever is at one of the two places to the other.
    fn exchanged(&self, kind: Kind, stop: usize, room: usize, depth: usize) -> (Self, usize) {
        let mut next = self.clone();
        std::mem::swap(&mut next.hall[stop], &mut next.rooms[room][depth]);
        (next, kind.energy(stop.abs_diff(door(room)) + 1 + depth))
    }

    fn moves(&self) -> Vec<(Self, usize)> {
        let vacancies = |room: usize| self.rooms[room].iter().take_while(|place| place.is_none()).count();
        let mut moves = Vec::new();
        for stop in STOPS {
            if let Some(kind) = self.hall[stop]
                && !self.has_strangers(kind.home())
                && self.can_walk(stop, door(kind.home()))
            {
                moves.push(self.exchanged(kind, stop, kind.home(), vacancies(kind.home()) - 1));
            }
        }
        for room in (0..4).filter(|&room| self.has_strangers(room)) {
            let depth = vacancies(room);
            let kind = self.rooms[room][depth].unwrap();
            let stops = STOPS.into_iter().filter(|&stop| self.can_walk(door(room), stop));
            moves.extend(stops.map(|stop| self.exchanged(kind, stop, room, depth)));
        }
        moves
    }

    /// What it takes for all to step just inside their homes, if they could pass through each other.
    fn least_energy(&self) -> usize {
        let mut energy = 0;
        for stop in STOPS {
            energy += self.hall[stop].map_or(0, |kind| kind.energy(stop.abs_diff(door(kind.home())) + 1));
        }
        for (room, places) in self.rooms.iter().enumerate() {
            for (depth, place) in places.iter().enumerate() {
                if let Some(kind) = place.filter(|kind| kind.home() != room) {
                    energy += kind.energy(depth + 1 + door(room).abs_diff(door(kind.home())) + 1);
                }
            }
        }
        energy
    }
}

pub(super) fn plain<S: Solver>() -> Work {
    work(Burrow::scrambled(), |start| S::cheapest(start.clone(), Burrow::moves, Burrow::is_sorted))
}

pub(super) fn guided<S: Solver>() -> Work {
    work(Burrow::scrambled(), |start| {
        S::guided(start.clone(), Burrow::moves, Burrow::least_energy, Burrow::is_sorted)
    })
}

pub(super) fn packed() -> Work {
    work(Burrow::scrambled(), |start| {
        solved(&statewalk::from_weighted_fn(start.clone(), Burrow::moves, Burrow::is_sorted).packed())
    })
}
