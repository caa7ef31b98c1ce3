//! An explicit graph with every optional trait, and its true distances by Bellman-Ford.

use statewalk::{Backward, Decode, SearchProblem};

#[derive(Clone, Debug)]
pub(crate) struct Net {
    /// From, to and cost. The start is node 0.
    pub(crate) edges: Vec<(u64, u64, i64)>,
    pub(crate) goals: Vec<u64>,
    pub(crate) estimates: Vec<i64>,
    pub(crate) dead_ends: Vec<bool>,
    pub(crate) uniform_cost: Option<i64>,
}

impl Net {
    pub(crate) fn new(nodes: usize, edges: &[(u64, u64, i64)], goals: &[u64]) -> Self {
        Self {
            edges: edges.into(),
            goals: goals.into(),
            estimates: vec![0; nodes],
            dead_ends: vec![false; nodes],
            uniform_cost: None,
        }
    }

    /// A graph with free and parallel moves, an admissible but uneven heuristic, and true dead ends.
    pub(crate) fn random(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let nodes = rng.u64(2..30);
        let edges: Vec<_> =
            (0..nodes * 2).map(|_| (rng.u64(..nodes), rng.u64(..nodes), rng.i64(0..6))).collect();
        let mut net = Self::new(nodes as usize, &edges, &[rng.u64(1..nodes), rng.u64(1..nodes)]);
        for (node, distance) in net.distances_to(&net.goals).into_iter().enumerate() {
            net.estimates[node] = rng.i64(0..=distance.unwrap_or(99));
            net.dead_ends[node] = distance.is_none() && rng.bool();
        }
        net
    }

    pub(crate) fn distances_to(&self, goals: &[u64]) -> Vec<Option<i64>> {
        let mut distances: Vec<_> =
            (0..self.nodes()).map(|node| goals.contains(&node).then_some(0)).collect();
        for _ in 0..self.nodes() {
            for &(from, to, cost) in &self.edges {
                let through = distances[to as usize].map(|rest| rest + cost);
                distances[from as usize] = through.into_iter().chain(distances[from as usize]).min();
            }
        }
        distances
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.estimates.len() as u64
    }
}

impl SearchProblem for Net {
    type State = u64;
    /// The edge's place in the list.
    type Action = usize;
    type Key = u64;
    type Cost = i64;

    fn start(&self) -> u64 {
        0
    }
    fn successors(&self, &node: &u64, emit: &mut impl FnMut(usize, u64, i64)) {
        for (place, &(_, to, cost)) in self.edges.iter().enumerate().filter(|(_, edge)| edge.0 == node) {
            emit(place, to, cost);
        }
    }
    fn is_goal(&self, node: &u64) -> bool {
        self.goals.contains(node)
    }
    fn memo_key(&self, &node: &u64) -> u64 {
        node
    }
    fn heuristic(&self, &node: &u64) -> i64 {
        self.estimates[node as usize]
    }
    fn is_dead_end(&self, &node: &u64) -> bool {
        self.dead_ends[node as usize]
    }
    fn key_bound(&self) -> Option<u64> {
        Some(self.nodes())
    }
    fn uniform_cost(&self) -> Option<i64> {
        self.uniform_cost
    }
}

impl Backward for Net {
    fn goals(&self, emit: &mut impl FnMut(u64)) {
        self.goals.iter().copied().for_each(emit);
    }
    fn predecessors(&self, &node: &u64, emit: &mut impl FnMut(u64, i64)) {
        self.edges.iter().filter(|edge| edge.1 == node).for_each(|&(from, _, cost)| emit(from, cost));
    }
}

impl Decode for Net {
    fn decode(&self, key: u64) -> u64 {
        key
    }
}
