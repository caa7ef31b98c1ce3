//! The promises of `Backward` and `Reversible`.

use super::graph::{Edge, contains, edges_with, is_same_cost};
use super::report::{Kind, Witness};
use super::space::Space;
use crate::abilities::BackwardCalls;
use crate::problem::{SearchProblem, cost_text};
use crate::search::Reason;

/// How many goals outside the explored part have their predecessors tested.
const MOST_UNSEEN_GOALS: usize = 1000;

impl<P: SearchProblem> Space<'_, P> {
    pub(super) fn check_reversible(&mut self) {
        if !self.declared.reversible || !self.has_sound_keys() {
            return;
        }
        for class in 0..self.graph.classes.len() {
            let Some((node, edges)) = self.graph.expansion(class) else { continue };
            let is_one_way = |edge: &&Edge<P::Cost>| {
                self.graph
                    .expansion(edge.class)
                    .is_some_and(|(_, back)| edges_with(back, class).next().is_none())
            };
            if let Some(&edge) = edges.iter().find(is_one_way) {
                self.accuse_state(Kind::Irreversible, node, |space| {
                    let next = space.class_label(edge.class);
                    format!("the problem is declared `Reversible`, but no move undoes the move to {next}")
                });
            }
        }
    }

    pub(super) fn check_backward(&mut self) -> Result<(), Reason> {
        let Some(calls) = self.declared.backward.as_ref().filter(|_| self.has_sound_keys()) else {
            return Ok(());
        };
        for (class, incoming) in self.graph.incoming().iter().enumerate() {
            if let Some((node, _)) = self.graph.expansion(class) {
                self.run.expand()?;
                self.check_predecessors(calls, node, incoming);
            }
        }
        self.check_goals(calls);
        Ok(())
    }

    fn check_predecessors(&mut self, calls: &BackwardCalls<P>, node: usize, incoming: &[Edge<P::Cost>]) {
        let state = &self.nodes[node].state;
        let (mut listed, mut invented) = (Vec::new(), None);
        (calls.predecessors)(self.problem, state, &mut |previous, cost| {
            let class = self.class_of(&previous);
            listed.extend(class.map(|class| Edge { class, cost }));
            let exists = match class.filter(|&class| self.graph.expansion(class).is_some()) {
                Some(class) => contains(incoming, Edge { class, cost }),
                None => self.has_move(&previous, state, cost),
            };
            if !exists && invented.is_none() {
                invented = Some((previous, cost));
            }
        });
        if let Some((previous, cost)) = invented {
            self.accuse(Kind::FalsePredecessor, node, |space| {
                space.false_predecessor(space.witness("state", node), &previous, cost)
            });
        }
        listed.sort_by_key(|edge| edge.class);
        if let Some(&edge) = incoming.iter().find(|&&edge| !contains(&listed, edge)) {
            self.accuse(Kind::MissingPredecessor, node, |space| {
                let message = format!(
                    "`predecessors` leaves out a move of cost {} to this state",
                    cost_text(edge.cost)
                );
                let previous = space.witness("previous", space.graph.classes[edge.class].first);
                (message, vec![space.witness("state", node), previous])
            });
        }
    }

    fn check_goals(&mut self, calls: &BackwardCalls<P>) {
        let mut is_listed = vec![false; self.graph.classes.len()];
        let (mut unseen, mut false_goal) = (Vec::new(), None);
        (calls.goals)(self.problem, &mut |goal| match self.class_of(&goal) {
            _ if !self.problem.is_goal(&goal) => false_goal = false_goal.take().or(Some(goal)),
            Some(class) => is_listed[class] = true,
            None if unseen.len() < MOST_UNSEEN_GOALS => unseen.push(goal),
            None => {}
        });
        if let Some(state) = false_goal {
            let message = "`goals` gives a state of which `is_goal` is false".into();
            self.faults.add(Kind::FalseGoal, 0, 0, Some((message, vec![self.lone_witness("state", &state)])));
        }
        for class in (0..is_listed.len()).filter(|&class| !is_listed[class]) {
            if self.graph.classes[class].is_goal {
                let node = self.graph.classes[class].first;
                self.accuse_state(Kind::MissingGoal, node, |_| "`goals` leaves out this goal".into());
            }
        }
        for goal in unseen {
            let mut invented = None;
            (calls.predecessors)(self.problem, &goal, &mut |previous, cost| {
                if !self.has_move(&previous, &goal, cost) {
                    invented = Some((previous, cost));
                }
            });
            if let Some((previous, cost)) =
                invented.filter(|_| !self.faults.has_any(&[Kind::FalsePredecessor]))
            {
                let evidence = self.false_predecessor(self.lone_witness("state", &goal), &previous, cost);
                self.faults.add(Kind::FalsePredecessor, 0, 0, Some(evidence));
            }
        }
    }

    fn has_move(&self, from: &P::State, to: &P::State, cost: P::Cost) -> bool {
        let (key, mut exists) = (self.problem.memo_key(to), false);
        self.problem.successors(from, &mut |_, next, step| {
            exists |= is_same_cost(step, cost) && self.problem.memo_key(&next) == key;
        });
        exists
    }

    fn false_predecessor(
        &self,
        state: Witness,
        previous: &P::State,
        cost: P::Cost,
    ) -> (String, Vec<Witness>) {
        let cost = cost_text(cost);
        let message =
            format!("`predecessors` gives a move of cost {cost} to this state, but `successors` does not");
        (message, vec![state, self.lone_witness("previous", previous)])
    }
}
