//! Fifty pancakes under the gap heuristic, where a flip is judged before it is made.

use statewalk::engine::IdaStar;
use statewalk::{Guide, SearchProblem};

use super::generic::{ours, score};
use super::{Row, work};

const COUNT: usize = 50;

/// The sizes from the top, and then the plate.
#[derive(Clone, Copy)]
struct Stack {
    sizes: [u8; COUNT + 1],
    gaps: u8,
}

impl Stack {
    fn gap(&self, above: usize, below: usize) -> u8 {
        u8::from(self.sizes[above].abs_diff(self.sizes[below]) > 1)
    }

    fn gaps_after(&self, flipped: usize) -> u8 {
        self.gaps + self.gap(0, flipped) - self.gap(flipped - 1, flipped)
    }

    /// The hand-written IDA*.
    fn sorts_within(&mut self, flips: u8, last: usize) -> bool {
        let before = self.gaps;
        if before == 0 {
            return true;
        }
        for flipped in (2..COUNT + 1).filter(|&flipped| flipped != last) {
            let after = self.gaps_after(flipped);
            if after < flips {
                self.sizes[..flipped].reverse();
                self.gaps = after;
                if self.sorts_within(flips - 1, flipped) {
                    return true;
                }
                self.sizes[..flipped].reverse();
                self.gaps = before;
            }
        }
        false
    }
}

impl SearchProblem for Stack {
    type State = Self;
    type Action = usize;
    type Key = [u8; COUNT + 1];
    type Cost = u32;

    fn start(&self) -> Self {
        *self
    }
    fn successors(&self, stack: &Self, emit: &mut impl FnMut(usize, Self, u32)) {
        self.successors_within(stack, &mut Guide::default(), emit);
    }
    fn successors_within(
        &self,
        stack: &Self,
        guide: &mut Guide<'_, usize, u32>,
        emit: &mut impl FnMut(usize, Self, u32),
    ) {
        // The engine tries the last move first, so this is the order of the hand-written solver.
        for flipped in (2..COUNT + 1).rev() {
            let gaps = stack.gaps_after(flipped);
            if guide.last() != Some(&flipped) && guide.allows(1 + u32::from(gaps)) {
                let mut next = Self { gaps, ..*stack };
                next.sizes[..flipped].reverse();
                emit(flipped, next, 1);
            }
        }
    }
    fn is_goal(&self, stack: &Self) -> bool {
        stack.gaps == 0
    }
    fn memo_key(&self, stack: &Self) -> Self::Key {
        stack.sizes
    }
    fn heuristic(&self, stack: &Self) -> u32 {
        stack.gaps.into()
    }
}

fn stacks() -> [Stack; 8] {
    let mut rng = fastrand::Rng::with_seed(50);
    [(); 8].map(|()| {
        let mut stack = Stack { sizes: std::array::from_fn(|size| size as u8), gaps: 0 };
        rng.shuffle(&mut stack.sizes[..COUNT]);
        Stack { gaps: (0..COUNT).map(|place| stack.gap(place, place + 1)).sum(), ..stack }
    })
}

pub(crate) fn rows() -> Vec<Row> {
    fn by_hand(stack: &Stack) -> u64 {
        score((stack.gaps..).find(|&flips| { *stack }.sorts_within(flips, 0)))
    }
    vec![Row::new(
        "50 pancakes, against a solver",
        ("idastar", || work(stacks(), |stacks| ours(IdaStar::default(), stacks))),
        ("hand-written IDA*", || work(stacks(), |stacks| stacks.iter().map(by_hand).sum::<u64>())),
    )]
}
