//! Which states a check visits.
//!
//! Breadth comes first, so that a small space is seen whole and a fault near the start is shown by
//! the fewest moves. In a large space, the rest of the sample goes where the evidence is: a
//! heuristic or a dead end can only be refuted by a path to a goal.

use std::any::Any;
use std::collections::{BinaryHeap, VecDeque};
use std::fmt::Debug;
use std::panic::{self, AssertUnwindSafe};

use super::graph::Least;
use super::report::Kind;
use super::space::Space;
use crate::problem::SearchProblem;
use crate::search::Reason;

/// This many moves use up as much of the sample as one state, so that dense spaces end too.
const MOVES_PER_STATE: u64 = 16;
const LONGEST_WALK: usize = 256;
const VISITS_PAST_A_DEAD_END: usize = 16;

/// Why the exploration ends before its time.
enum Halt {
    Limit(Reason),
    Panic,
}

struct Explorer<'s, 'a, P: SearchProblem> {
    space: &'s mut Space<'a, P>,
    /// Cleared once the problem has panicked there.
    goes_past_ends: bool,
    random: Random,
}

impl<P: SearchProblem<State: Debug>> Space<'_, P> {
    pub(super) fn explore(&mut self, seed: u64) -> Result<(), Reason> {
        let mut starts = Vec::new();
        self.problem.starts(&mut |start| starts.push(start));
        for start in starts {
            self.arrive(start, None, false)?;
        }
        let size = self.size;
        let mut explorer = Explorer { space: self, goes_past_ends: true, random: Random(seed) };
        let explored = explorer
            .by_breadth(size / 2)
            .and_then(|()| explorer.towards_goals(size - size / 4))
            .and_then(|()| explorer.around_goals(size - size / 8 - size / 16))
            .and_then(|()| explorer.past_dead_ends(size - size / 8))
            .and_then(|()| explorer.at_random());
        match explored {
            Err(Halt::Limit(reason)) => Err(reason),
            Ok(()) | Err(Halt::Panic) => Ok(()),
        }
    }
}

impl<P: SearchProblem<State: Debug>> Explorer<'_, '_, P> {
    fn is_within(&self, share: usize) -> bool {
        let stats = &self.space.run.stats;
        stats.stored.max(stats.generated / MOVES_PER_STATE) <= share as u64
    }

    fn by_breadth(&mut self, share: usize) -> Result<(), Halt> {
        let mut node = 0;
        while node < self.space.nodes.len() && self.is_within(share) {
            self.visit(node, None)?;
            node += 1;
        }
        Ok(())
    }

    /// Follows the heuristic greedily, and leaves dead ends for last. Among equals the newest comes
    /// first, so that with no heuristic it dives.
    fn towards_goals(&mut self, share: usize) -> Result<(), Halt> {
        let (mut promising, mut dead_ends) = (BinaryHeap::new(), VecDeque::new());
        let mut arrivals = Vec::new();
        while self.is_within(share) {
            let first = arrivals.len();
            for node in first..self.space.nodes.len() {
                // Always the last move, such as a doubling, would soon wrap a number around.
                arrivals.push(node);
                arrivals.swap(node, first + self.random.next() % (node - first + 1));
            }
            for (place, &node) in arrivals.iter().enumerate().skip(first) {
                match self.space.nodes[node].estimate {
                    _ if self.space.nodes[node].is_visited => {}
                    Some(estimate) => promising.push(Least(estimate, usize::MAX - place)),
                    None => dead_ends.push_back(node),
                }
            }
            let next = promising.pop().map(|Least(_, age)| arrivals[usize::MAX - age]);
            let Some(node) = next.or_else(|| dead_ends.pop_front()) else { break };
            self.visit(node, None)?;
        }
        Ok(())
    }

    /// Looks a little way past dead ends, first past those that seem nearest to a goal.
    fn past_dead_ends(&mut self, share: usize) -> Result<(), Halt> {
        let nodes = &self.space.nodes;
        let dead_ends =
            (0..nodes.len()).filter(|&node| nodes[node].estimate.is_none() && !nodes[node].is_visited);
        let rank =
            |node: usize| Some(Least(nodes[nodes[node].parent.as_ref()?.0].estimate?, usize::MAX - node));
        let mut ranked: BinaryHeap<_> = dead_ends.filter_map(rank).collect();
        while let Some(Least(_, age)) = ranked.pop().filter(|_| self.is_within(share)) {
            let first_new = self.space.nodes.len();
            self.visit(usize::MAX - age, None)?;
            for node in first_new..first_new + VISITS_PAST_A_DEAD_END {
                if node < self.space.nodes.len() && self.is_within(share) {
                    self.visit(node, None)?;
                }
            }
        }
        Ok(())
    }

    /// Spreads out from the goals. Greed shuns the very states that a heuristic overestimates.
    fn around_goals(&mut self, share: usize) -> Result<(), Halt> {
        let mut is_queued: Vec<bool> = self.space.graph.classes.iter().map(|class| class.is_goal).collect();
        let mut queue: VecDeque<usize> = (0..is_queued.len()).filter(|&class| is_queued[class]).collect();
        while let Some(class) = queue.pop_front().filter(|_| self.is_within(share)) {
            if self.space.graph.expansion(class).is_none() {
                self.visit(self.space.graph.classes[class].first, None)?;
            }
            is_queued.resize(self.space.graph.classes.len(), false);
            for edge in self.space.graph.edges(class) {
                if !std::mem::replace(&mut is_queued[edge.class], true) {
                    queue.push_back(edge.class);
                }
            }
        }
        Ok(())
    }

    /// Walks reach deep states, and states whose differences their `Debug` text hides.
    fn at_random(&mut self) -> Result<(), Halt> {
        let (size, seen) = (self.space.size, self.space.nodes.len());
        let steps = if seen == 0 { 0 } else { (size / 8).min(1000 + 16 * seen) };
        let mut walk = None;
        for _ in 0..steps {
            if !self.is_within(size) {
                break;
            }
            let (node, left) =
                walk.unwrap_or_else(|| (self.random.next() % seen, self.random.next() % LONGEST_WALK));
            let pick = self.space.nodes[node].estimate.map(|_| self.random.next());
            walk = self.visit(node, pick)?.zip(left.checked_sub(1));
        }
        Ok(())
    }

    fn visit(&mut self, node: usize, pick: Option<usize>) -> Result<Option<usize>, Halt> {
        let is_past_end = self.space.nodes[node].is_past_end;
        if is_past_end && !self.goes_past_ends {
            return Ok(None);
        }
        // A visit calls the problem before it changes anything, so a panic leaves the space whole.
        let payload = match panic::catch_unwind(AssertUnwindSafe(|| self.space.visit(node, pick))) {
            Ok(visited) => return visited.map_err(Halt::Limit),
            Err(payload) => payload,
        };
        let text = panic_text(&*payload);
        let message = format!("the problem panicked at this state or at a successor: {text}");
        if is_past_end {
            self.space.remark(Kind::Panic, node, |_| {
                format!("{message}; solvers stop before it, but `export` and `census` go on past goals and dead ends")
            });
            self.goes_past_ends = false;
            return Ok(None);
        }
        if text.contains("overflow") {
            // In an endless space a check goes further than any search needs to.
            self.space.remark(Kind::Panic, node, |_| format!("{message}; the exploration ended there"));
        } else {
            self.space.accuse_state(Kind::Panic, node, |_| message);
        }
        Err(Halt::Panic)
    }
}

fn panic_text(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// SplitMix64, written out so that a seed means the same sample in every release.
struct Random(u64);

impl Random {
    fn next(&mut self) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 32) as usize
    }
}
