use std::cell::Cell;
use std::rc::Rc;

use statewalk::compare::{Comparison, Contest, Format, Totals, Verdict, Writer};
use statewalk::engine::Dijkstra;
use statewalk::{
    Abilities, CancelToken, Engine, Options, Outcome, Reason, Run, SearchProblem, Solution, SolutionOf,
    from_weighted_fn,
};

use crate::net::Net;

/// The cheapest path is 0, 1, 2, 3 at cost 3; the direct move costs 5.
fn detour() -> Net {
    Net::new(5, &[(0, 1, 1), (1, 2, 1), (2, 3, 1), (0, 3, 5), (3, 4, 1), (4, 3, 1)], &[3])
}

/// Dijkstra's answer, edited.
struct Forger<F>(F);

impl<F: Fn(&mut Option<SolutionOf<Net>>)> Engine<Net> for Forger<F> {
    fn solve_with(&self, net: &Net, options: &Options<i64>) -> Outcome<Net> {
        let mut report = Dijkstra::default().solve_with(net, options)?;
        self.0(&mut report.solution);
        Ok(report)
    }
}

fn against_dijkstra(edit: impl Fn(&mut Option<SolutionOf<Net>>) + 'static) -> Comparison<i64> {
    Contest::default()
        .only(["dijkstra"])
        .unwrap()
        .with_engine("forger", Forger(edit))
        .repeat(3)
        .run(&detour())
}

fn claiming(states: &'static [u64], cost: i64) -> impl Fn(&mut Option<SolutionOf<Net>>) {
    move |solution| {
        let solution = solution.as_mut().unwrap();
        (solution.states, solution.cost) = (states.into(), cost);
        solution.actions.resize(states.len().saturating_sub(1), 0);
    }
}

#[test]
fn correct_engines_agree_with_bellman_ford() {
    let contest = Contest::new(Abilities::new().backward());
    for seed in 0..100 {
        let net = Net::random(seed);
        let comparison = contest.run(&net);
        assert_eq!(comparison.faults, [""; 0], "seed {seed}");
        for engine in ["memo-dfs", "dijkstra", "astar", "idastar", "bidirectional"] {
            let verdict = &comparison.row(engine).unwrap().verdict;
            assert!(verdict.is_answer());
            assert_eq!(verdict.cost(), net.distances_to(&net.goals)[0], "seed {seed}, {engine}");
        }
    }
}

#[test]
fn a_path_that_does_not_replay_does_not_count() {
    for (states, cost, flaw) in [
        (&[0, 2, 3][..], 2, "move 1 is not a legal move"),
        (&[1, 2, 3], 2, "does not begin at a start"),
        (&[0, 1, 2], 2, "does not end at a goal"),
        (&[0, 1, 2, 3], 2, "costs 3, not 2"),
        (&[0, 1, 2, 3], 4, "costs 3, not 4"),
        (&[0, 3, 4, 3], 7, "move 2 goes on from a goal"),
        (&[], 0, "0 states for 0 moves"),
    ] {
        let comparison = against_dijkstra(claiming(states, cost));
        assert!(matches!(&comparison.faults[..], [fault] if fault.contains(flaw)), "{comparison}");
        assert_eq!(comparison.row("forger").unwrap().verdict.cost(), None);
    }
}

#[test]
fn a_false_claim_is_a_fault_that_names_both_engines() {
    let faults = against_dijkstra(claiming(&[0, 3], 5)).faults;
    assert_eq!(faults, ["forger claims that 5 is optimal, but dijkstra found a path of cost 3"]);
    let faults = against_dijkstra(|solution| *solution = None).faults;
    assert_eq!(faults, ["forger claims that there is no solution, but dijkstra found a path of cost 3"]);

    let greedy = |bound| {
        against_dijkstra(move |solution| {
            claiming(&[0, 3], 5)(solution);
            let solution = solution.as_mut().unwrap();
            (solution.optimal, solution.lower_bound) = (false, bound);
        })
    };
    assert_eq!(greedy(3).faults, [""; 0]);
    assert!(greedy(4).faults[0].contains("no solution costs less than 4"));
}

#[test]
fn every_repeat_is_checked() {
    let runs = Rc::new(Cell::new(0));
    let counter = Rc::clone(&runs);
    let comparison = against_dijkstra(move |solution| {
        if counter.replace(counter.get() + 1) == 2 {
            *solution = None;
        }
    });
    assert_eq!((runs.get(), comparison.faults.len()), (3, 1));
    let timing = comparison.rows[0].timing;
    assert!(timing.runs == 3 && timing.min <= timing.median && timing.median <= timing.max);
}

#[test]
fn an_overestimate_shows_as_a_disagreement() {
    let misled = Net { estimates: vec![0, 9, 0, 0, 0], ..detour() };
    let faults = Contest::default().only(["dijkstra", "astar"]).unwrap().run(&misled).faults;
    assert_eq!(faults, ["astar claims that 5 is optimal, but dijkstra found a path of cost 3"]);
}

#[test]
fn float_sums_in_another_order_agree() {
    /// Calls the path through these keys optimal.
    struct Oracle([u8; 4]);

    impl<P: SearchProblem<Key = u8, Cost = f64>> Engine<P> for Oracle {
        fn solve_with(&self, problem: &P, options: &Options<f64>) -> Outcome<P> {
            let mut run = Run::new(options);
            let solution = Solution::from_keys(problem, &self.0, 0.6).unwrap();
            run.raise_lower_bound(solution.cost);
            run.finish(Ok(Some(solution)))
        }
    }

    // 0.1 + 0.2 + 0.3 and 0.3 + 0.2 + 0.1 differ in the last bit.
    let edges = [(0, 3, 0.3), (3, 4, 0.2), (4, 5, 0.1), (0, 1, 0.1), (1, 2, 0.2), (2, 5, 0.3)];
    let moves =
        |&node: &u8| edges.into_iter().filter(move |edge| edge.0 == node).map(|(_, to, cost)| (to, cost));
    let contest =
        Contest::empty().with_engine("up", Oracle([0, 1, 2, 5])).with_engine("down", Oracle([0, 3, 4, 5]));
    let comparison = contest.run(&from_weighted_fn(0, moves, |&node| node == 5));
    assert_ne!(comparison.rows[0].verdict.cost(), comparison.rows[1].verdict.cost());
    assert!(comparison.rows.iter().all(|row| matches!(row.verdict, Verdict::Solved { optimal: true, .. })));
    assert_eq!(comparison.faults, [""; 0]);
}

#[test]
fn unfit_and_stopped_engines_are_listed_and_the_rest_go_on() {
    // Only the heuristic tells that the long chain of cheap moves leads nowhere.
    let edges: Vec<_> = (2..901).map(|node| (node, node + 1, 1)).chain([(0, 2, 1), (0, 1, 1000)]).collect();
    let mut decoys = Net::new(902, &edges, &[1]);
    decoys.estimates[2..].fill(5000);
    let contest = Contest::default().only(["bidirectional", "bfs", "dijkstra", "astar", "bfs"]).unwrap();
    let comparison = contest.run_with(&decoys, &Options::new().max_states(500));
    let [unfit, unfit_costs, stopped, solved] = &comparison.rows[..] else { panic!("{comparison}") };
    assert!(matches!(unfit.verdict.reason(), Some(Reason::Unfit(lack)) if lack.contains("Backward")));
    assert!(matches!(unfit_costs.verdict.reason(), Some(Reason::Unfit(_))));
    assert_eq!(stopped.verdict.reason(), Some(&Reason::StateLimit));
    assert!(matches!(solved.verdict, Verdict::Solved { cost: 1000, optimal: true, .. }));
    assert!(comparison.faults.is_empty());
    assert!(comparison.to_string().contains("stopped (max-states)"), "{comparison}");
}

#[test]
fn a_cancel_stops_every_engine_and_an_unknown_name_is_refused() {
    let token = CancelToken::new();
    token.cancel();
    let comparison = Contest::default().run_with(&detour(), &Options::new().cancel_token(token));
    assert!(comparison.rows.iter().all(|row| !row.verdict.is_answer()));
    let refusal = Contest::<Net>::default().only(["dijkstra", "a-star"]).unwrap_err().to_string();
    assert!(refusal.contains("\"a-star\"") && refusal.contains("astar"), "{refusal}");
}

#[test]
fn json_and_csv_hold_the_same_records_and_keep_names_as_text() {
    let name = "=odd, \"name\"\n\\";
    let contest = Contest::default().only(["astar"]).unwrap().with_engine(name, Dijkstra::default());
    let cases = [contest.run(&detour()), contest.run(&Net::new(2, &[], &[1]))];
    let mut totals = Totals::new();
    cases.iter().for_each(|case| totals.add(case));
    let written = |format| {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(&mut bytes, format);
        (1..).zip(&cases).for_each(|(number, case)| writer.write_case(number, case).unwrap());
        writer.write_totals(&totals).unwrap();
        String::from_utf8(bytes).unwrap()
    };

    let json: Vec<serde_json::Value> =
        written(Format::Json).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let statuses: Vec<_> = json.iter().map(|record| record["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["solved", "solved", "unsolvable", "unsolvable", "total", "total"]);
    assert_eq!((json[1]["engine"].as_str(), json[1]["cost"].as_i64()), (Some(name), Some(3)));
    let expanded = |place: usize| json[place]["expanded"].as_u64().unwrap();
    assert_eq!(expanded(5), expanded(1) + expanded(3));
    assert_eq!(json[5]["answered"], 2);

    let text = written(Format::Csv);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    assert!(reader.headers().unwrap().iter().eq(json[0].as_object().unwrap().keys()));
    let rows: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((rows.len(), &rows[1][1], &rows[1][3]), (6, &*format!("'{name}"), "3"));
}
