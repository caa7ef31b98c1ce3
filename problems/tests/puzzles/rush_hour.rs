use statewalk::SearchProblem;
use statewalk_problems::rush_hour::{RushHour, RushHourError, read};

use crate::support::*;

/// B must go down, which it can only do once C has gone left.
const BOARD: &str = "oooBoooooBooAAoBooooooooooooooooCCox";

#[test]
fn every_exact_engine_answers() {
    let solved = "ooooAA".to_owned() + &"o".repeat(30);
    let walled = "AAooxo".to_owned() + &"o".repeat(30);
    let engines = "bfs parallel-bfs memo-dfs dijkstra astar idastar parallel-idastar";
    assert_engines_answer("rush-hour", engines, &[BOARD, &solved, &walled].join("\n"), "3 0 -1");
}

#[test]
fn a_board_of_eighteen_pieces_fits_the_state() {
    let full: String = ('A'..='R').flat_map(|name| [name; 2]).collect();
    let board = RushHour::new(&full).unwrap();
    assert_eq!(board.board(board.start()), full);
}

#[test]
fn all_forms_of_a_board_read_alike() {
    assert_read_alike(
        read,
        BOARD,
        &[
            &BOARD.replace('o', "."),
            &format!("03 {BOARD} 40"),
            &format!("moves,board,states\n3,{BOARD},40"),
            &format!("Rush Hour\nBoard 12\n{BOARD}"),
            "oooBoo\noooBoo\nAAoBoo\noooooo\noooooo\nooCCox",
            "oooBoo/oooBoo/AAoBoo/oooooo/oooooo/ooCCox",
            ". . . B . .\n. . . B . .\nA A . B . .\n. . . . . .\n. . . . . .\n. . C C . x",
        ],
    );
}

#[test]
fn bad_boards_are_refused() {
    assert_refused(
        read,
        &[
            (&BOARD[..35], "1:36", "36 squares but found 35"),
            (&format!("{BOARD}o"), "1:37", "found more"),
            (&BOARD.replace('x', "0"), "1:36", "the letter o"),
            (&BOARD.replace('x', "B"), "1:4", "B to be one straight run"),
            (&BOARD.replace('x', "D"), "1:36", "two or more"),
            (&BOARD.replace('A', "D"), "1:1", "red car"),
            (&format!("{}\n{BOARD}", BOARD.to_lowercase()), "1:4", "capitals"),
            (&format!("{BOARD}\nthe end"), "2:1", "a capital letter"),
            ("oooooB\nBooooo\nAAoooo\noooooo\noooooo\noooooo", "1:6", "straight run"),
            ("oooooo\noooooo\nAAooo\noooooo\noooooo\noooooo", "3:6", "6 squares but found 5"),
            ("oooooo\noooooo\nAAoooo", "3:7", "row 4 of 6"),
        ],
    );
}

#[test]
fn the_library_twin_has_typed_errors() {
    assert_eq!(RushHour::new("AA"), Err(RushHourError::Length(2)));
    assert_eq!(RushHour::new("AAé"), Err(RushHourError::Symbol(2, 'é')));
    assert_eq!(RushHour::new(&("AoooooA".to_owned() + &"o".repeat(29))), Err(RushHourError::RedCar));
    assert_eq!(RushHour::new(&("AAA".to_owned() + &"o".repeat(33))), Err(RushHourError::RedCar));
}

#[test]
fn show_names_each_slide() {
    let shown = printed("solve rush-hour --show", BOARD);
    assert!(
        shown.contains("2. B down 3\n") && shown.contains("3. A right 4\n......\n......\n....AA\n"),
        "{shown}"
    );
}
