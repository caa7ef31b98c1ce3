//! Choosing the landmarks, and measuring the distances from and to them.

use super::network::{Move, Network};
use super::scale::{HORIZON, Rounding};
use crate::kernel::{Routes, Step};
use crate::problem::Cost;
use crate::search::Reason;
use crate::store::{Budget, Exhausted, MeteredVec, advise_huge_pages};

const COLUMNS: usize = 16;

/// A state's distances, in one cache line. Those *to* a landmark are negated, so that in every column a move
/// adds at most its cost.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Row([i32; COLUMNS]);

#[derive(Clone)]
pub(super) struct Table {
    pub(super) rows: Vec<Row>,
    unit: f64,
    /// If so, one column serves both directions, and there are twice as many landmarks.
    is_symmetric: bool,
}

/// Counts an expansion, and gives the limit that was reached.
type Tally<'t> = &'t mut dyn FnMut() -> Result<(), Reason>;

impl Table {
    /// No path between the states of these rows costs less.
    #[inline]
    pub(super) fn least_between(&self, from: &Row, to: &Row) -> f64 {
        let rises = from.0.iter().zip(&to.0).map(|(from, to)| to - from);
        let units =
            if self.is_symmetric { rises.map(i32::abs).fold(0, i32::max) } else { rises.fold(0, i32::max) };
        f64::from(units) * self.unit
    }

    pub(super) fn measure(
        forward: Network<f32>,
        rounding: Rounding,
        budget: &Budget,
        tally: Tally<'_>,
    ) -> Result<Self, Reason> {
        let (nodes, is_symmetric) = (forward.nodes(), forward.is_symmetric(budget)?);
        let backward = (!is_symmetric).then(|| forward.reversed(budget)).transpose()?;
        let components = forward.components(budget)?;

        // A first pass, along moves in either direction, shows how wide the space is and where its rim lies.
        let roots = (0..nodes).filter(|&node| components[node] as usize == node);
        let either_way = |node, _| {
            let against = backward.as_ref().map_or(&[][..], |backward| backward.moves(node));
            forward
                .moves(node)
                .iter()
                .chain(against)
                .map(|step| Move { to: step.to, cost: f64::from(step.cost) })
        };
        let mut remoteness = MeteredVec::new(budget);
        remoteness.extend(
            distances(nodes, roots, budget, tally, either_way)?.iter().map(|cost| cost.unwrap_or(0.0)),
        )?;
        let mut landmarks = most_remote(&remoteness, &components, budget)?;
        let unit = rounding.unit_for(width(&mut remoteness));
        remoteness.fill(0.0);

        let in_units = |network: Network<f32>| network.with_costs(budget, |cost| rounding.units(cost, unit));
        let (forward, backward) = (in_units(forward)?, backward.map(in_units).transpose()?);
        let (mut rows, mut charge) = (Vec::new(), budget.charge());
        charge.add(nodes.saturating_mul(size_of::<Row>()))?;
        rows.try_reserve_exact(nodes).map_err(|_| Reason::MemoryLimit)?;
        advise_huge_pages(&mut rows);
        rows.resize(nodes, Row([0; COLUMNS]));

        let directions =
            Vec::from_iter([(&forward, 1)].into_iter().chain(backward.iter().map(|to| (to, -1))));
        for first in (0..COLUMNS).step_by(directions.len()) {
            for (column, &(network, sign)) in (first..).zip(&directions) {
                let within_horizon =
                    |node, cost| if cost < HORIZON { network.moves(node) } else { &[] }.iter().copied();
                let sources = landmarks.iter().map(|&node| node as usize);
                let costs = distances(nodes, sources, budget, tally, within_horizon)?;
                for (row, cost) in rows.iter_mut().zip(costs.iter()) {
                    row.0[column] = sign * cost.map_or(HORIZON, |cost| cost.min(HORIZON)) as i32;
                }
            }
            // Landmarks repel each other as charges do. That puts more of them on the rim, where they lie
            // behind many starts and goals, than the greatest least distance would.
            for (remoteness, row) in remoteness.iter_mut().zip(&rows) {
                *remoteness -= 1.0 / f64::from(row.0[first].min(row.0[first + directions.len() - 1].abs()));
            }
            landmarks = most_remote(&remoteness, &components, budget)?;
        }
        Ok(Self { rows, unit, is_symmetric })
    }
}

/// The cost to each node from the nearest of `sources`. `moves` is given a node and its cost.
fn distances<C: Cost, M: Iterator<Item = Move<C>>>(
    nodes: usize,
    sources: impl Iterator<Item = usize>,
    budget: &Budget,
    tally: Tally<'_>,
    moves: impl Fn(usize, C) -> M,
) -> Result<MeteredVec<Option<C>>, Reason> {
    let sources = sources.map(|to| Step { to, cost: C::ZERO, via: () });
    let mut limit = None;
    let routes = Routes::find(nodes, sources, budget, |node, cost, ()| {
        tally().map_err(|reason| {
            limit = Some(reason);
            Exhausted::Cancelled
        })?;
        Ok(moves(node, cost).map(|Move { to, cost }| Step { to: to as usize, cost, via: () }))
    });
    routes.map(|routes| routes.costs).map_err(|exhausted| limit.unwrap_or(exhausted.into()))
}

/// The most remote node of each component. No move joins two components, so their landmarks can share a column.
fn most_remote(
    remoteness: &[f64],
    components: &[u32],
    budget: &Budget,
) -> Result<MeteredVec<u32>, Exhausted> {
    let (mut best, mut landmarks) = (MeteredVec::new(budget), MeteredVec::new(budget));
    best.extend_from_slice(components)?;
    for (node, &root) in (0..).zip(components) {
        if remoteness[node as usize] > remoteness[best[root as usize] as usize] {
            best[root as usize] = node;
        }
    }
    for (node, &root) in (0..).zip(components) {
        if node == root {
            landmarks.push(best[root as usize])?;
        }
    }
    Ok(landmarks)
}

/// A distance that few pairs of nodes pass, given the distances from one node. It reorders those.
///
/// The farthest sixteenth is left out, or one very dear move would round all others down to nothing.
fn width(distances: &mut [f64]) -> f64 {
    let near = distances.iter().filter(|&&distance| distance == 0.0).count();
    let Some(last) = distances.len().checked_sub(1) else { return 0.0 };
    let rank = last - (distances.len() - near) / 16;
    4.0 * *distances.select_nth_unstable_by(rank, f64::total_cmp).1
}
