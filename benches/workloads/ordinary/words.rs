//! Problems with strings for their states.

use std::collections::HashSet;

use fastrand::Rng;

use super::super::{Work, work};
use super::solvers::Solver;

/// Changes one letter at a time, through a dictionary of about 8,000 made-up words of five letters.
pub(super) fn ladder<S: Solver>() -> Work {
    const LETTERS: std::ops::RangeInclusive<char> = 'a'..='j';
    let mut rng = Rng::with_seed(8);
    let words: Vec<String> = (0..8_500).map(|_| (0..5).map(|_| rng.char(LETTERS)).collect()).collect();
    let dictionary: HashSet<String> = words.iter().cloned().collect();
    let rungs = move |word: &String| {
        let mut rungs = Vec::new();
        let mut candidate = word.clone().into_bytes();
        for (place, original) in word.bytes().enumerate() {
            for letter in LETTERS.map(|letter| letter as u8).filter(|&letter| letter != original) {
                candidate[place] = letter;
                rungs.extend(dictionary.get(str::from_utf8(&candidate).unwrap()).cloned());
            }
            candidate[place] = original;
        }
        rungs
    };
    let farthest = pathfinding::prelude::bfs_reach(words[0].clone(), &rungs).last().unwrap();
    work((words[0].clone(), farthest), move |(from, to)| {
        S::fewest_moves(from.clone(), &rungs, |word| word == to)
    })
}

/// Types a word by trying every letter. The layers are wide, and the goal comes early in its layer.
pub(super) fn spelling<S: Solver>() -> Work {
    work("bake", |&wanted| {
        let typed = |text: &String| ('a'..='z').map(|key| format!("{text}{key}")).collect::<Vec<_>>();
        S::fewest_moves(String::new(), typed, |text| text == wanted)
    })
}
