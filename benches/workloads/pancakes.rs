//! Fifty pancakes under the gap heuristic, where a flip is judged before it is made.

use statewalk::engine::IdaStar;
use statewalk::{Guide, SearchProblem};

use super::generic::{ours, score};
use super::{Row, work};

const COUNT: usize = 50;

/// The sizes from the top.
type Stack = [u8; COUNT];

/// 1 if `size` would be no neighbour of what lies under the `top` pancakes, which may be the plate.
fn gap(size: u8, stack: &Stack, top: usize) -> u8 {
    u8::from(size.abs_diff(if top == COUNT { COUNT as u8 } else { stack[top] }) > 1)
}

fn gaps(stack: &Stack) -> u8 {
    (1..=COUNT).map(|top| gap(stack[top - 1], stack, top)).sum()
}

fn gaps_after(stack: &Stack, gaps: u8, top: usize) -> u8 {
    gaps + gap(stack[0], stack, top) - gap(stack[top - 1], stack, top)
}

/// The hand-written IDA*.
fn sorts_within(stack: &mut Stack, gaps: u8, flips: u8, last: usize) -> bool {
    if gaps == 0 {
        return true;
    }
    for top in (2..=COUNT).filter(|&top| top != last) {
        let gaps = gaps_after(stack, gaps, top);
        if gaps < flips {
            stack[..top].reverse();
            if sorts_within(stack, gaps, flips - 1, top) {
                return true;
            }
            stack[..top].reverse();
        }
    }
    false
}

struct Pancakes(Stack);

impl SearchProblem for Pancakes {
    type State = (Stack, u8);
    type Action = usize;
    type Key = Stack;
    type Cost = u32;

    fn start(&self) -> (Stack, u8) {
        (self.0, gaps(&self.0))
    }
    fn successors(&self, state: &(Stack, u8), emit: &mut impl FnMut(usize, (Stack, u8), u32)) {
        self.successors_within(state, &mut Guide::default(), emit);
    }
    fn successors_within(
        &self,
        (stack, gaps): &(Stack, u8),
        guide: &mut Guide<'_, usize, u32>,
        emit: &mut impl FnMut(usize, (Stack, u8), u32),
    ) {
        // The engine tries the last move first, so this is the order of the hand-written solver.
        for top in (2..=COUNT).rev() {
            let gaps = gaps_after(stack, *gaps, top);
            if guide.allows(1 + u32::from(gaps)) && guide.last() != Some(&top) {
                let mut next = *stack;
                next[..top].reverse();
                emit(top, (next, gaps), 1);
            }
        }
    }
    fn is_goal(&self, &(_, gaps): &(Stack, u8)) -> bool {
        gaps == 0
    }
    fn memo_key(&self, &(stack, _): &(Stack, u8)) -> Stack {
        stack
    }
    fn heuristic(&self, &(_, gaps): &(Stack, u8)) -> u32 {
        gaps.into()
    }
}

fn stacks() -> [Pancakes; 8] {
    let mut rng = fastrand::Rng::with_seed(50);
    [(); 8].map(|()| {
        let mut stack: Stack = std::array::from_fn(|size| size as u8);
        rng.shuffle(&mut stack);
        Pancakes(stack)
    })
}

pub(crate) fn rows() -> Vec<Row> {
    fn by_hand(&Pancakes(stack): &Pancakes) -> u64 {
        score((gaps(&stack)..).find(|&flips| sorts_within(&mut { stack }, gaps(&stack), flips, 0)))
    }
    vec![Row::new(
        "50 pancakes, against a solver",
        ("idastar", || work(stacks(), |stacks| ours(IdaStar::default(), stacks))),
        ("hand-written IDA*", || work(stacks(), |stacks| stacks.iter().map(by_hand).sum::<u64>())),
    )]
}
