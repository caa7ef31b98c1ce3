//! Small explicit problems, and slow but plain answers for them.

use std::collections::BTreeSet;

use statewalk::SearchProblem;

/// States are numbers, and an action is the index of its edge.
#[derive(Clone, Debug, Default)]
pub(crate) struct Maze {
    pub(crate) size: usize,
    pub(crate) edges: Vec<(usize, usize, u32)>,
    pub(crate) starts: Vec<usize>,
    pub(crate) goals: Vec<usize>,
    pub(crate) estimates: Vec<u32>,
}

impl SearchProblem for Maze {
    type State = usize;
    type Action = usize;
    type Key = usize;
    type Cost = u32;

    fn start(&self) -> usize {
        self.starts[0]
    }
    fn starts(&self, emit: &mut impl FnMut(usize)) {
        self.starts.iter().copied().for_each(emit);
    }
    fn successors(&self, &state: &usize, emit: &mut impl FnMut(usize, usize, u32)) {
        self.edges_from(state).for_each(|(edge, to, cost)| emit(edge, to, cost));
    }
    fn is_goal(&self, state: &usize) -> bool {
        self.goals.contains(state)
    }
    fn memo_key(&self, &state: &usize) -> usize {
        state
    }
    fn heuristic(&self, &state: &usize) -> u32 {
        self.estimates.get(state).copied().unwrap_or(0)
    }
    fn is_dead_end(&self, &state: &usize) -> bool {
        self.estimates.get(state) == Some(&u32::MAX)
    }
}

impl Maze {
    /// Has loops, parallel edges, free cycles, repeated starts and an inconsistent heuristic.
    pub(crate) fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = random.usize(1..=9);
        let cheapest = random.u32(0..=1);
        let dearest = cheapest + random.u32(0..=3);
        let edges = (0..random.usize(0..=3 * size))
            .map(|_| (random.usize(..size), random.usize(..size), random.u32(cheapest..=dearest)))
            .collect();
        let starts = (0..random.usize(1..=2)).map(|_| random.usize(..size.div_ceil(2))).collect();
        let goals = (0..random.usize(1..=2)).map(|_| random.usize(size / 2..size)).collect();
        let mut maze = Self { size, edges, starts, goals, estimates: Vec::new() };
        let estimate =
            |rest: Option<u32>| rest.map_or([0, u32::MAX][random.usize(..2)], |rest| random.u32(..=rest));
        maze.estimates = maze.costs_to_goal().into_iter().map(estimate).collect();
        maze
    }

    pub(crate) fn edges_from(&self, state: usize) -> impl Iterator<Item = (usize, usize, u32)> {
        let edges = self.edges.iter().enumerate().filter(move |(_, edge)| edge.0 == state);
        edges.map(|(index, &(_, to, cost))| (index, to, cost))
    }

    /// Floyd–Warshall over the edges to which `price` gives a cost.
    fn all_pairs(&self, price: impl Fn(usize, u32) -> Option<u32>) -> Vec<Vec<Option<u32>>> {
        let states = || 0..self.size;
        let mut table: Vec<Vec<_>> =
            states().map(|a| states().map(|b| (a == b).then_some(0)).collect()).collect();
        let lesser = |a: Option<u32>, b: Option<u32>| a.into_iter().chain(b).min();
        for &(from, to, cost) in &self.edges {
            table[from][to] = lesser(table[from][to], price(from, cost));
        }
        for (via, from, to) in
            states().flat_map(|v| states().flat_map(move |a| states().map(move |b| (v, a, b))))
        {
            table[from][to] =
                lesser(table[from][to], table[from][via].zip(table[via][to]).map(|(a, b)| a + b));
        }
        table
    }

    pub(crate) fn hops(&self) -> Vec<Vec<Option<u32>>> {
        self.all_pairs(|_, _| Some(1))
    }

    pub(crate) fn depths(&self) -> Vec<Option<u32>> {
        let hops = self.hops();
        (0..self.size).map(|state| self.starts.iter().filter_map(|&start| hops[start][state]).min()).collect()
    }

    pub(crate) fn costs_to_goal(&self) -> Vec<Option<u32>> {
        let costs = self.all_pairs(|_, cost| Some(cost));
        costs.iter().map(|from| self.goals.iter().filter_map(|&goal| from[goal]).min()).collect()
    }

    pub(crate) fn optimum(&self) -> Option<u32> {
        let costs = self.costs_to_goal();
        self.starts.iter().filter_map(|&start| costs[start]).min()
    }

    /// The edges on any walk that meets the optimum, loops allowed.
    pub(crate) fn optimal_edges(&self) -> BTreeSet<usize> {
        let before_goal = self.all_pairs(|from, cost| (!self.is_goal(&from)).then_some(cost));
        let (rest, optimum) = (self.costs_to_goal(), self.optimum());
        let total = |&(from, to, cost): &(usize, usize, u32)| {
            let before = self.starts.iter().filter_map(|&start| before_goal[start][from]).min();
            Some(before? + cost + rest[to]?).filter(|_| !self.is_goal(&from))
        };
        (0..self.edges.len())
            .filter(|&edge| optimum.is_some() && total(&self.edges[edge]) == optimum)
            .collect()
    }

    pub(crate) fn has_free_optimal_cycle(&self) -> bool {
        let free = self.all_pairs(|from, cost| (cost == 0 && !self.is_goal(&from)).then_some(0));
        let mut edges = self.optimal_edges().into_iter().map(|edge| self.edges[edge]);
        edges.any(|(from, to, cost)| cost == 0 && free[to][from].is_some())
    }

    /// The start and edges of every optimal solution with no loop, by trying every path.
    pub(crate) fn optimal_paths(&self) -> BTreeSet<(usize, Vec<usize>)> {
        let (mut found, optimum) = (BTreeSet::new(), self.optimum());
        let mut paths: Vec<_> = self.starts.iter().map(|&start| (vec![start], Vec::new(), 0)).collect();
        while let Some((states, edges, cost)) = paths.pop() {
            let last = states[states.len() - 1];
            if self.is_goal(&last) {
                found.extend((Some(cost) == optimum).then_some((states[0], edges)));
                continue;
            }
            for (edge, to, step) in self.edges_from(last).filter(|(_, to, _)| !states.contains(to)) {
                paths.push(([&states[..], &[to]].concat(), [&edges[..], &[edge]].concat(), cost + step));
            }
        }
        found
    }
}

/// Runs `work` on a stack too small for recursion over a long path.
pub(crate) fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
