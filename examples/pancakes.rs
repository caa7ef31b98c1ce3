//! Sort a stack of eight pancakes with the fewest flips. The tutorial builds this program.

use statewalk::cli::{App, Flags, InputError, Plugin, Source, Span};
use statewalk::engine::{AStar, IdaStar};
use statewalk::{Abilities, PackedArray, SearchProblem};

type Stack = PackedArray<4, 8>;
struct Pancakes(Stack);

impl SearchProblem for Pancakes {
    type State = Stack;
    type Action = usize;
    type Key = u64;
    type Cost = u32;

    fn start(&self) -> Stack {
        self.0
    }
    fn successors(&self, &stack: &Stack, emit: &mut impl FnMut(usize, Stack, u32)) {
        for top in 2..=8 {
            emit(top, (0..top / 2).fold(stack, |stack, i| stack.swapped(i, top - 1 - i)), 1);
        }
    }
    fn uniform_cost(&self) -> Option<u32> {
        Some(1)
    }
    fn is_goal(&self, stack: &Stack) -> bool {
        stack.iter().is_sorted()
    }
    fn memo_key(&self, stack: &Stack) -> u64 {
        stack.to_bits()
    }
    fn heuristic(&self, stack: &Stack) -> u32 {
        stack.iter().zip(stack.iter().skip(1).chain([9])).map(|(a, b)| u32::from(a.abs_diff(b) > 1)).sum()
    }
}

struct Kitchen;

impl Plugin for Kitchen {
    type Problem = Pancakes;
    fn name(&self) -> &str {
        "pancakes"
    }
    fn read(&self, source: &Source, _: &Flags) -> Result<Vec<Pancakes>, InputError> {
        let read_stack = |line: Span| match line.numbers()? {
            sizes if (1..=8).all(|size| sizes.contains(&size)) => Ok(Pancakes(Stack::new(sizes))),
            _ => Err(line.expected("each size from 1 to 8 once")),
        };
        source.lines("0123456789")?.map(read_stack).collect()
    }
    fn abilities(&self) -> Abilities<Pancakes> {
        Abilities::only::<AStar>().and::<IdaStar>()
    }
}

fn main() -> std::process::ExitCode {
    App::new("kitchen").puzzle(Kitchen).run()
}
