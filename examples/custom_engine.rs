//! An engine written outside the crate, with the same limits and statistics as the built-in ones,
//! and compared with them.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use statewalk::compare::Contest;
use statewalk::engine::{AStar, Bfs};
use statewalk::{Adapt, Cost, Engine, Options, Outcome, Reason, Run, SearchProblem, Solution, SolutionOf};

/// Greedy best-first search: always expands the state that looks nearest to a goal.
struct Greedy;

struct Node<P: SearchProblem> {
    state: P::State,
    cost: P::Cost,
    parent: Option<usize>,
}

impl<P: SearchProblem<Cost: Ord>> Engine<P> for Greedy {
    fn solve_with(&self, problem: &P, options: &Options<P::Cost>) -> Outcome<P> {
        let mut run = Run::new(options);
        let found = search(problem, &mut run);
        // No lower bound was raised, so `finish` will not call the solution optimal.
        run.finish(found)
    }
}

fn search<P: SearchProblem<Cost: Ord>>(
    problem: &P,
    run: &mut Run<P::Cost>,
) -> Result<Option<SolutionOf<P>>, Reason> {
    let (mut nodes, mut seen, mut open) = (Vec::new(), HashSet::new(), BinaryHeap::new());
    let mut arrivals = Vec::new();
    problem.starts(&mut |state| arrivals.push(Node::<P> { state, cost: Cost::ZERO, parent: None }));
    loop {
        for node in arrivals.drain(..) {
            if !problem.is_dead_end(&node.state) && seen.insert(problem.memo_key(&node.state)) {
                run.reserve(size_of::<(Node<P>, P::Key, P::Cost, usize)>())?;
                run.store();
                open.push(Reverse((problem.heuristic(&node.state), nodes.len())));
                nodes.push(node);
            }
        }
        let Some(Reverse((_, index))) = open.pop() else { return Ok(None) };
        let node = &nodes[index];
        if problem.is_goal(&node.state) {
            let path = std::iter::successors(Some(node), |node| Some(&nodes[node.parent?]));
            let mut keys: Vec<P::Key> = path.map(|node| problem.memo_key(&node.state)).collect();
            keys.reverse();
            return Solution::from_keys(problem, &keys, node.cost).map(Some);
        }

        run.expand()?;
        let mut moves = Vec::new();
        problem.successors(&node.state, &mut |_, state, step| moves.push((step, state)));
        // Of two moves to one state, the cheaper must arrive first.
        moves.sort_by_key(|&(step, _)| step);
        for (step, state) in moves {
            if let Some(cost) = run.generate(node.cost, step)? {
                arrivals.push(Node { state, cost, parent: Some(index) });
            }
        }
    }
}

fn main() {
    // A knight crosses an endless board. One move covers at most three squares of the distance.
    let leaps = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    let knight = statewalk::from_fn(
        (90_i32, 50_i32),
        |&(x, y)| leaps.map(|(dx, dy)| (x + dx, y + dy)),
        |&at| at == (0, 0),
    )
    .with_heuristic(|&(x, y)| (x.unsigned_abs() + y.unsigned_abs()).div_ceil(3));

    let comparison = Contest::empty()
        .with_engine("bfs", Bfs::default())
        .with_engine("astar", AStar::default())
        .with_engine("greedy", Greedy)
        .repeat(5)
        .run(&knight);
    print!("{comparison}");
    assert!(comparison.faults.is_empty());
}
