//! Graphs held in tables, with node numbers for their states.

use fastrand::Rng;

use super::super::{Work, work};
use super::solvers::Solver;

type Neighbours<C> = Vec<Vec<(usize, C)>>;

fn undirected<C: Copy>(nodes: usize, edges: impl IntoIterator<Item = (usize, usize, C)>) -> Neighbours<C> {
    let mut neighbours = vec![Vec::new(); nodes];
    for (a, b, cost) in edges {
        neighbours[a].push((b, cost));
        neighbours[b].push((a, cost));
    }
    neighbours
}

/// A graph small enough to type in.
pub(super) fn twelve_nodes<S: Solver>() -> Work {
    #[rustfmt::skip]
    let edges = [
        (0, 1, 7), (0, 2, 9), (0, 3, 14), (1, 2, 10), (1, 4, 15), (2, 3, 2), (2, 5, 11), (3, 6, 9), (4, 5, 6),
        (4, 7, 12), (5, 6, 4), (5, 8, 17), (6, 9, 8), (7, 8, 3), (7, 10, 13), (8, 9, 5), (8, 11, 16),
        (9, 11, 25), (10, 11, 1_u32),
    ];
    work(undirected(12, edges), |graph| {
        S::cheapest(0, |&node| graph[node].iter().copied(), |&node| node == 11)
    })
}

/// 250,000 junctions on a lattice with some streets missing, and travel times in seconds.
pub(super) fn road_network<S: Solver>() -> Work {
    const SIDE: usize = 500;
    let (mut rng, mut roads) = (Rng::with_seed(1), Vec::new());
    for junction in 0..SIDE * SIDE {
        let (column, row) = (junction % SIDE, junction / SIDE);
        if column + 1 < SIDE {
            roads.push((junction, junction + 1, rng.u64(20..600)));
        }
        if row + 1 < SIDE && (column == 0 || rng.u8(..10) < 6) {
            roads.push((junction, junction + SIDE, rng.u64(20..600)));
        }
    }
    work(undirected(SIDE * SIDE, roads), |roads| {
        S::cheapest(0, |&junction| roads[junction].iter().copied(), |&junction| junction == SIDE * SIDE - 1)
    })
}

/// 10,000 random points in a square, each joined to the dozen or so that are near, crossed from side to side.
pub(super) fn geometric<S: Solver>() -> Work {
    const POINTS: usize = 10_000;
    const REACH: f64 = 2.0;
    let mut rng = Rng::with_seed(2);
    let mut points: Vec<(f64, f64)> = (0..POINTS).map(|_| (rng.f64() * 100.0, rng.f64() * 100.0)).collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut links = Vec::new();
    for (a, &(x, y)) in points.iter().enumerate() {
        let near = (a + 1..POINTS).take_while(|&b| points[b].0 - x < REACH);
        let measured = near.map(|b| (a, b, (points[b].0 - x).hypot(points[b].1 - y)));
        links.extend(measured.filter(|&(.., length)| length < REACH));
    }
    work(undirected(POINTS, links), |links| {
        S::cheapest(0, |&point| links[point].iter().copied(), |&point| point == POINTS - 1)
    })
}

/// The shortest tour of 15 cities. A state is the set of cities visited, and the last of them.
pub(super) fn salesman<S: Solver>() -> Work {
    const CITIES: usize = 15;
    const ALL: u32 = (1 << CITIES) - 1;
    let mut rng = Rng::with_seed(3);
    let cities: Vec<(f64, f64)> = (0..CITIES).map(|_| (rng.f64() * 1000.0, rng.f64() * 1000.0)).collect();
    let from = |a: &(f64, f64)| cities.iter().map(|b| (a.0 - b.0).hypot(a.1 - b.1).ceil() as u32).collect();
    work(cities.iter().map(from).collect(), |distance: &Vec<Vec<u32>>| {
        let legs = |&(visited, city): &(u32, usize)| {
            let open = (0..CITIES).filter(move |&to| visited & 1 << to == 0 || (visited == ALL && to == 0));
            open.map(move |to| ((visited | 1 << to, to), distance[city][to]))
        };
        S::cheapest((1, 0), legs, |&state| state == (ALL, 0))
    })
}
