use statewalk::{Options, Reason};

use crate::spaces::Space;

/// What each solver says: the cost, or why there is none and the lower bound.
fn assert_answer(space: &Space, options: &Options<u8>, expected: Result<Option<u8>, (Reason, u8)>) {
    for (name, engine) in space.solvers() {
        let answer = engine.solve_with(space, options);
        let answer = answer.map(|report| report.solution.map(|found| found.cost));
        assert_eq!(answer.map_err(|error| (error.reason, error.lower_bound)), expected, "{name}");
    }
}

fn assert_shortest_path(space: &Space, options: &Options<u8>) {
    for (name, engine) in space.solvers() {
        space.assert_shortest(engine.solve_with(space, options).unwrap().solution, name);
    }
}

#[test]
fn paths_through_random_graphs_are_shortest() {
    for seed in 0..150 {
        assert_shortest_path(&Space::random(seed), &Options::new().threads(seed as usize % 3 + 1));
    }
}

#[test]
fn paths_through_large_layers_are_shortest() {
    for space in [Space::switches(15), Space::tangle(16)] {
        let goal = space.layers().last().unwrap()[0];
        assert_shortest_path(&space.with_goal(goal), &Options::new().threads(2));
    }
}

#[test]
fn any_one_cost_will_do() {
    for step in [0, 7] {
        let line = Space::priced(move |n| vec![(n + 1, step)]).with_goal(5);
        assert_answer(&line, &Options::new(), Ok(Some(5 * step)));
    }
}

#[test]
fn a_second_cost_is_refused_even_in_the_layer_of_the_goal_or_past_the_bound() {
    // From 1 the goal costs 2 more, and from 2, which is expanded later, nothing more.
    let moves = |n| match n {
        0 => vec![(1, 2), (2, 2)],
        1 => vec![(9, 2)],
        _ => vec![(9, 0)],
    };
    let space = Space::priced(moves).with_goal(9);
    for (name, engine) in space.solvers() {
        for options in [Options::new(), Options::new().max_cost(3)] {
            let reason = engine.solve_with(&space, &options).unwrap_err().reason;
            assert!(matches!(&reason, Reason::Unfit(why) if why.contains("2 and 0")), "{name}: {reason}");
        }
    }
}

#[test]
fn neither_a_dead_end_nor_a_goal_is_expanded() {
    let mut space = Space::new(|n| {
        assert!(n != 1 && n != 6, "{n} was expanded");
        vec![n + 1, n + 2]
    });
    space.dead_ends = vec![1];
    assert_answer(&space.with_goal(6), &Options::new(), Ok(Some(3)));
}

#[test]
fn a_cost_bound_or_an_overflow_is_not_taken_for_no_solution() {
    let line = || Space::priced(|n| if n < 4 { vec![(n + 1, 80)] } else { Vec::new() });
    assert_answer(&line().with_goal(3), &Options::new().max_cost(240), Ok(Some(240)));
    assert_answer(&line().with_goal(3), &Options::new().max_cost(239), Err((Reason::CostBound, 240)));
    assert_answer(&line().with_goal(4), &Options::new(), Err((Reason::Overflow, 240)));
    let short = Space::new(|n| if n < 2 { vec![n + 1] } else { Vec::new() });
    assert_answer(&short, &Options::new().max_cost(2), Ok(None));
}
