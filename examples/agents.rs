//! Many agents on one map. Each plans within its share of a frame, walks, and then takes its next errand.

use statewalk::{Adapt, Options, Search, SearchProblem, Status};

/// Each capital letter is an agent, whose errands are the digits in turn. The 2 is walled in.
const MAP: [&str; 9] = [
    "A.......#...........#......B",
    "..####..#..#######..#..###..",
    "..#1.#.....#.....#.....#2#..",
    "..#..#######..#..#######.#..",
    "..#...........#........###..",
    "..###########.#.######......",
    "C...........#.#.#....#.####.",
    ".##########.#...#.##...#..3.",
    "D...........#####E.#...#...F",
];
/// What all agents together may expand in one frame.
const EXPANSIONS_A_FRAME: u64 = 60;

type Square = (usize, usize);

fn find(mark: char) -> Square {
    (0..).zip(MAP).find_map(|(y, row)| Some((row.find(mark)?, y))).expect("the mark is on the map")
}

fn route(from: Square, to: Square) -> impl SearchProblem<State = Square, Action = (), Cost = u32> {
    let steps = |&(x, y): &Square| {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        around.into_iter().filter(|&(x, y)| {
            MAP.get(y).and_then(|row| row.as_bytes().get(x)).is_some_and(|&square| square != b'#')
        })
    };
    statewalk::from_fn(from, steps, move |&at| at == to)
        .with_heuristic(move |&(x, y)| (x.abs_diff(to.0) + y.abs_diff(to.1)) as u32)
}

struct Agent<P: SearchProblem> {
    name: char,
    at: Square,
    /// Those that are left, with the one in hand last.
    errands: Vec<char>,
    search: Search<P>,
    /// The squares still to walk, with the next one last. It is empty while the agent plans.
    path: Vec<Square>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hire = |name| {
        let search = Search::new(route(find(name), find('1')), Options::new());
        Agent { name, at: find(name), errands: vec!['3', '2', '1'], search, path: Vec::new() }
    };
    let mut agents: Vec<_> = ('A'..='F').map(hire).collect();

    let mut frame = 0;
    while !agents.is_empty() {
        frame += 1;
        let planners = agents.iter().filter(|agent| agent.path.is_empty()).count() as u64;
        for agent in &mut agents {
            if let Some(next) = agent.path.pop() {
                agent.at = next;
                if agent.path.is_empty() {
                    agent.errands.pop();
                    if let Some(&errand) = agent.errands.last() {
                        agent.search.restart(route(agent.at, find(errand)));
                    }
                }
                continue;
            }
            let how_far = match agent.search.advance(EXPANSIONS_A_FRAME / planners)? {
                Status::Running => continue,
                Status::Solved => "to",
                Status::Exhausted => "towards",
            };
            // Once there is a solution, that is the closest.
            let path = agent.search.closest()?.expect("the start has been reached");
            let errand = agent.errands[agent.errands.len() - 1];
            println!("frame {frame}: {} goes {how_far} {errand} in {} steps", agent.name, path.cost);
            agent.path.extend(path.states.iter().rev());
        }
        agents.retain(|agent| !agent.errands.is_empty());
    }
    println!("all done in {frame} frames");
    Ok(())
}
