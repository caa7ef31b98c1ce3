//! Any problem behind one type, so that `check` is compiled once and not for every closure.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{self, Debug};
use std::rc::Rc;

use statewalk::{Cost, SearchProblem};

/// Actions and the key bound are dropped, and keys are numbered as they turn up.
pub(crate) struct Erased<'p, C>(Spot<'p, C>);

type Spot<'p, C> = Rc<dyn Position<'p, C> + 'p>;

pub(crate) trait Position<'p, C>: Debug {
    fn successors(&self, emit: &mut dyn FnMut(Spot<'p, C>, C));
    fn is_goal(&self) -> bool;
    fn key(&self) -> usize;
    fn heuristic(&self) -> C;
    fn is_dead_end(&self) -> bool;
}

struct At<'p, P: SearchProblem> {
    problem: &'p P,
    state: P::State,
    keys: Rc<RefCell<HashMap<P::Key, usize>>>,
}

pub(crate) fn erase<P: SearchProblem<State: Debug>>(problem: &P) -> Erased<'_, P::Cost> {
    Erased(Rc::new(At { problem, state: problem.start(), keys: Rc::default() }))
}

impl<'p, P: SearchProblem<State: Debug>> Position<'p, P::Cost> for At<'p, P> {
    fn successors(&self, emit: &mut dyn FnMut(Spot<'p, P::Cost>, P::Cost)) {
        self.problem.successors(&self.state, &mut |_, state, cost| {
            emit(Rc::new(At { problem: self.problem, state, keys: Rc::clone(&self.keys) }), cost);
        });
    }
    fn is_goal(&self) -> bool {
        self.problem.is_goal(&self.state)
    }
    fn key(&self) -> usize {
        let next = self.keys.borrow().len();
        *self.keys.borrow_mut().entry(self.problem.memo_key(&self.state)).or_insert(next)
    }
    fn heuristic(&self) -> P::Cost {
        self.problem.heuristic(&self.state)
    }
    fn is_dead_end(&self) -> bool {
        self.problem.is_dead_end(&self.state)
    }
}

impl<P: SearchProblem<State: Debug>> Debug for At<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}

impl<'p, C: Cost> SearchProblem for Erased<'p, C> {
    type State = Spot<'p, C>;
    type Action = ();
    type Key = usize;
    type Cost = C;

    fn start(&self) -> Self::State {
        Rc::clone(&self.0)
    }
    fn successors(&self, state: &Self::State, emit: &mut impl FnMut((), Self::State, C)) {
        state.successors(&mut |next, cost| emit((), next, cost));
    }
    fn is_goal(&self, state: &Self::State) -> bool {
        state.is_goal()
    }
    fn memo_key(&self, state: &Self::State) -> usize {
        state.key()
    }
    fn heuristic(&self, state: &Self::State) -> C {
        state.heuristic()
    }
    fn is_dead_end(&self, state: &Self::State) -> bool {
        state.is_dead_end()
    }
}
