use std::collections::{BTreeSet, HashSet, VecDeque};

use statewalk::cli::{InputError, Source};
use statewalk::{SearchProblem, solve as solve_problem};
use statewalk_problems::sokoban::{Metric, Sokoban, SokobanError, read};

use crate::support::*;

const CORRIDOR: &str = "#######\n#@ $ .#\n#######";

/// The rules at their plainest, on a rectangle of characters.
struct Plain {
    squares: Vec<u8>,
    width: usize,
}

type State = (usize, BTreeSet<usize>);

impl Plain {
    fn find(&self, symbols: &[u8]) -> BTreeSet<usize> {
        (0..self.squares.len()).filter(|&at| symbols.contains(&self.squares[at])).collect()
    }

    fn start(&self) -> State {
        (*self.find(b"@+").first().unwrap(), self.find(b"$*"))
    }

    fn step(&self, (player, boxes): &State, letter: char) -> Option<State> {
        let width = self.width as isize;
        let offset = [-1, -width, 1, width]["lurd".find(letter.to_ascii_lowercase())?];
        let is_floor = |&at: &usize| self.squares[at] != b'#';
        let player = player.checked_add_signed(offset).filter(is_floor)?;
        let mut boxes = boxes.clone();
        let pushes = boxes.remove(&player);
        let has_room = !pushes || boxes.insert(player.checked_add_signed(offset).filter(is_floor)?);
        (has_room && pushes == letter.is_uppercase()).then_some((player, boxes))
    }

    fn fewest(&self, metric: Metric) -> Option<u32> {
        let (mut queue, mut seen) = (VecDeque::from([(self.start(), 0)]), HashSet::new());
        let goals = self.find(b".*+");
        while let Some((state, cost)) = queue.pop_front() {
            if state.1 == goals {
                return Some(cost);
            }
            for letter in if seen.insert(state.clone()) { "lurdLURD" } else { "" }.chars() {
                match self.step(&state, letter) {
                    Some(next) if metric == Metric::Pushes && letter.is_lowercase() => {
                        queue.push_front((next, cost))
                    }
                    Some(next) => queue.push_back((next, cost + 1)),
                    None => {}
                }
            }
        }
        None
    }
}

fn random_level(random: &mut fastrand::Rng) -> Plain {
    let mut inside: Vec<usize> =
        (0..42).filter(|at| (1..6).contains(&(at % 7)) && (1..5).contains(&(at / 7))).collect();
    random.shuffle(&mut inside);
    let floor = &inside[random.usize(0..4)..];
    let mut squares = vec![b'#'; 42];
    floor.iter().for_each(|&at| squares[at] = b' ');
    let count = random.usize(1..=3);
    floor[..count].iter().for_each(|&at| squares[at] = b'.');
    // Boxes begin away from the edge, or hardly any level could be solved.
    let mut central: Vec<_> =
        floor.iter().filter(|&at| (2..5).contains(&(at % 7)) && (2..4).contains(&(at / 7))).collect();
    random.shuffle(&mut central);
    central[..count].iter().for_each(|&&at| squares[at] = if squares[at] == b'.' { b'*' } else { b'$' });
    let player = *floor.iter().rfind(|&&at| squares[at] == b' ').unwrap();
    squares[player] = b'@';
    Plain { squares, width: 7 }
}

#[test]
fn random_levels_match_a_search_with_no_pruning() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut solved = 0;
    for plain in (0..150).map(|_| random_level(&mut random)) {
        let rows: Vec<_> = plain.squares.chunks(plain.width).map(String::from_utf8_lossy).collect();
        for metric in [Metric::Pushes, Metric::Moves] {
            let level = Sokoban::new(&rows, metric).unwrap();
            let solution = solve_problem(&level).unwrap().solution;
            assert_eq!(solution.as_ref().map(|solution| solution.cost), plain.fewest(metric), "{rows:#?}");
            let Some(solution) = solution else { continue };
            let letters = level.lurd(&solution.actions).unwrap();
            let end = letters.chars().try_fold(plain.start(), |state, letter| plain.step(&state, letter));
            assert_eq!(end.unwrap().1, plain.find(b".*+"));
            let counted = letters.chars().filter(|letter| metric == Metric::Moves || letter.is_uppercase());
            assert_eq!(counted.count(), solution.cost as usize);
            solved += 1;
        }
    }
    assert!((100..250).contains(&solved), "{solved} of 300 were solvable");
}

#[test]
fn boxes_that_can_never_move_may_stand_for_walls() {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut closed, mut open) = (0, 0);
    for _ in 0..150 {
        let plain = random_level(&mut random);
        // A second ring of wall, so that a box in the first can be pushed along it or not at all.
        let rows = plain.squares.chunks(plain.width).map(|row| [b"#", row, b"#"].concat());
        let mut rows: Vec<_> = [vec![b'#'; 9]].into_iter().chain(rows).chain([vec![b'#'; 9]]).collect();
        for square in rows.iter_mut().flatten().filter(|square| **square == b'#') {
            *square = if random.usize(..60) == 0 { b'-' } else { b"#**"[random.usize(..3)] };
        }
        let text: Vec<_> = rows.iter().map(|row| String::from_utf8_lossy(row)).collect();
        let Ok(level) = Sokoban::new(&text, Metric::Pushes) else {
            open += 1;
            continue;
        };
        // The plain rules get floor all round, into which a box that is not stuck could be pushed.
        let margin = |row: &Vec<u8>| [b"#  ", &row[..], b"  #"].concat();
        let edge = [vec![b'#'; 15], margin(&vec![b' '; 9])];
        let padded = edge.iter().cloned().chain(rows.iter().map(margin)).chain(edge.iter().rev().cloned());
        let plain = Plain { squares: padded.flatten().collect(), width: 15 };
        if plain.find(b"$").len() == 1 {
            let cost = solve_problem(&level).unwrap().solution.map(|solution| solution.cost);
            assert_eq!(cost, plain.fewest(Metric::Pushes), "{text:#?}");
            closed += 1;
        }
    }
    assert!(closed >= 10 && open >= 10, "{closed} closed and {open} open");
}

#[test]
fn every_exact_engine_answers() {
    let levels = format!(
        "{CORRIDOR}\n\n#####\n#$@.#\n#####\n\n####\n#@*#\n####\n\n######\n#@$.#*#\n######\n\n#######\n#@*#$.#\n#######"
    );
    let engines = "bfs parallel-bfs memo-dfs dijkstra astar idastar parallel-idastar";
    assert_engines_answer("sokoban", engines, &levels, "2 -1 0 1 -1");
    assert_engines_answer("sokoban --metric moves", engines, &levels, "3 -1 0 1 -1");
}

#[test]
fn the_key_folds_a_walk_only_when_pushes_are_counted() {
    let key = |row, metric| {
        let level = Sokoban::new(&["#######", row, "#######"], metric).unwrap();
        level.memo_key(&level.start())
    };
    assert_eq!(key("#@ $ .#", Metric::Pushes), key("# @$ .#", Metric::Pushes));
    assert_ne!(key("#@ $ .#", Metric::Pushes), key("#  $@.#", Metric::Pushes));
    assert_ne!(key("#@ $ .#", Metric::Moves), key("# @$ .#", Metric::Moves));
}

#[test]
fn levels_with_many_boxes_or_much_floor_are_solved() {
    assert_eq!(solve("sokoban", "42#|#40*#|#@-$-.35-#|42#"), "2");
    assert_eq!(solve("sokoban", format!("66#|#@$61-.#|{}66#", "#64-#|".repeat(63))), "62");
}

pub(crate) fn starts(source: &Source) -> Result<Vec<String>, InputError> {
    use statewalk::cli::Plugin;
    let draw =
        |level: &Sokoban| statewalk_problems::sokoban::SokobanPlugin.picture(level, &level.start()).unwrap();
    Ok(read(source, Metric::Pushes)?.iter().map(draw).collect())
}

#[test]
fn all_forms_of_a_level_read_alike() {
    assert_read_alike(
        starts,
        CORRIDOR,
        &[
            "#######\n#@-$_.#\n#######",
            "#######\n#@\u{a0}$\u{a0}.#\n#######",
            "7#|#@-$-.#|7#",
            "7#|\n#@-$-.#|\n3(2#)#|",
            &format!("30-8-55\n#12\nLevel #1\n; ####\n{CORRIDOR}\nTitle: 4-4\n-----\nSolution: rRR"),
        ],
    );
    let two = format!("{CORRIDOR}\n\n{CORRIDOR}");
    assert_read_alike(
        starts,
        &two,
        &[
            &format!("{CORRIDOR}\n2\n{CORRIDOR}"),
            "7#|#@-$-.#|7#\n7#|#@-$-.#|7#",
            &two.replace('\n', "\r\r\n"),
        ],
    );
}

#[test]
fn bad_levels_are_refused() {
    assert_refused(
        starts,
        &[
            ("#####\n#@$.\n#####", "2:4", "open"),
            ("## ##\n#@$.#\n#####", "1:3", "open"),
            ("######\n#@$$.#\n######", "1:1", "found 2 and 1"),
            ("###\n#@#\n###", "1:1", "neither"),
            ("#####\n# $.#\n#####", "1:1", "a player"),
            ("######\n#@$.@#\n######", "2:5", "a second"),
            ("######\n#@$.x#\n######", "2:5", "but found x"),
            ("######\n#@$. #\n#junk#\n######", "3:2", "but found j"),
            ("######\n#@$.\t#\n######", "2:5", "a tab"),
            ("x####\n#@$.#\n#####", "1:1", "but found x"),
            ("5#|#@$.#|5#3", "1:13", "after the run length"),
            ("99999999999#|#@$.#|5#", "1:1", "at most 256"),
            ("5#|#@$.0-#|5#", "1:8", "1 or more"),
            ("200(200(200#))", "1:5", "at most 256"),
            (&("(".repeat(500) + "#"), "1:9", "nest"),
            ("2(#-#", "1:6", ") to end"),
            (&format!("66#|#@$.61-#|{}66#", "#64-#|".repeat(64)), "1:1", "4096 floor squares"),
            (&format!("66#|#@32*31-#|{}66#", "#64-#|".repeat(8)), "1:1", "more than 31 boxes"),
        ],
    );
}

#[test]
fn the_library_twin_has_typed_errors() {
    let error = |rows: &[&str]| Sokoban::new(rows, Metric::Pushes).unwrap_err();
    assert_eq!(error(&[]), SokobanError::NoPlayer);
    assert_eq!(error(&["@$."]), SokobanError::Open(0, 0));
    assert_eq!(error(&["#é#"]), SokobanError::Symbol('é'));
    assert_eq!(error(&["####", "#@$#", "####"]), SokobanError::Counts(1, 0));
}

#[test]
fn show_ends_with_the_lurd_string() {
    assert!(printed("solve sokoban --show", CORRIDOR).ends_with("#   @*#\n#######\n\ncost 2\nrRR\n"));
}
