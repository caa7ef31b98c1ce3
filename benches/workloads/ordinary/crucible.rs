//! A cart crosses a grid of tolls, and may turn or stop only after 4 to 10 squares in a line.

use statewalk::{Adapt, Pack, SearchProblem};

use super::super::{Work, work};
use super::grids::{HEADINGS, look_up, random_map};
use super::solvers::{Solver, solved};

const SIDE: i32 = 141;

/// `RANGE` is all that the key knows of the grid's side.
#[derive(Clone, PartialEq, Eq, Hash, Pack)]
struct Cart<const RANGE: i32> {
    #[pack(0..RANGE)]
    x: i32,
    #[pack(0..RANGE)]
    y: i32,
    #[pack(0..4)]
    heading: u8,
    /// How far it has gone that way.
    #[pack(0..=10)]
    straight: u8,
}

impl<const RANGE: i32> Cart<RANGE> {
    const START: Self = Self { x: 0, y: 0, heading: 1, straight: 0 };

    fn rolls<'t>(&self, tolls: &'t [Vec<u32>]) -> impl Iterator<Item = (Self, u32)> + use<'t, RANGE> {
        let &Self { x, y, heading, straight } = self;
        let may_turn = straight == 0 || straight >= 4;
        let choices = [
            (straight < 10, heading, straight + 1),
            (may_turn, (heading + 1) % 4, 1),
            (may_turn, (heading + 3) % 4, 1),
        ];
        choices.into_iter().filter(|&(is_allowed, ..)| is_allowed).filter_map(
            move |(_, heading, straight)| {
                let (dx, dy) = HEADINGS[usize::from(heading)];
                look_up(tolls, (x + dx, y + dy))
                    .map(|toll| (Self { x: x + dx, y: y + dy, heading, straight }, toll))
            },
        )
    }

    fn has_arrived(&self) -> bool {
        self.x == SIDE - 1 && self.y == SIDE - 1 && self.straight >= 4
    }

    fn problem(tolls: &[Vec<u32>]) -> impl SearchProblem<State = Self, Key = Self, Cost = u32> {
        statewalk::from_weighted_fn(Self::START, |cart| cart.rolls(tolls), Self::has_arrived)
    }
}

fn tolls() -> Vec<Vec<u32>> {
    random_map(SIDE, 6, |rng| rng.u32(1..=9))
}

pub(super) fn plain<S: Solver>() -> Work {
    work(tolls(), |tolls| S::cheapest(Cart::<SIDE>::START, |cart| cart.rolls(tolls), Cart::has_arrived))
}

pub(super) fn packed<const RANGE: i32>() -> Work {
    work(tolls(), |tolls| solved(&Cart::<RANGE>::problem(tolls).packed()))
}

pub(super) fn packed_by_hand() -> Work {
    let key = |cart: &Cart<SIDE>| {
        ((cart.y * SIDE + cart.x) as u64 * 4 + u64::from(cart.heading)) * 11 + u64::from(cart.straight)
    };
    work(tolls(), move |tolls| {
        solved(&Cart::problem(tolls).with_key(key).with_key_bound((SIDE * SIDE * 44) as u64))
    })
}
