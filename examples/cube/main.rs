//! Solve Rubik's cube in the fewest turns: `cargo run --release --example cube -- "R U2 F' L"`.

mod cube;
mod pieces;

use std::process::ExitCode;

use statewalk::{Adapt, Engine, SearchProblem, engine::ParallelIdaStar};

fn name(turn: usize) -> String {
    ["U", "R", "F", "D", "L", "B"][turn / 3].to_owned() + ["", "2", "'"][turn % 3]
}

fn solve(scramble: &str) -> Result<String, Box<dyn std::error::Error>> {
    let read = |word| (0..pieces::TURNS).find(|&turn| name(turn) == word).ok_or(word);
    let turns: Result<Vec<usize>, _> = scramble.split_whitespace().map(read).collect();
    let turns = turns.map_err(|word| format!("expected a turn such as R, U2 or F', but found {word:?}"))?;

    let cube = cube::Cube::new(&std::env::temp_dir().join("statewalk-cube"))?;
    let scrambled = turns.into_iter().fold(cube.start(), |state, turn| cube.turn(&state, turn));
    let report = ParallelIdaStar::default().solve(&cube.with_start(scrambled))?;
    let solution = report.solution.expect("a scramble can be undone");
    Ok(solution.actions.into_iter().map(name).collect::<Vec<_>>().join(" "))
}

fn main() -> ExitCode {
    let solved = solve(&std::env::args().skip(1).collect::<Vec<_>>().join(" "));
    solved.map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::from(2)
        },
        |turns| {
            println!("{turns}");
            ExitCode::SUCCESS
        },
    )
}
