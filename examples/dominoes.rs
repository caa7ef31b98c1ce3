//! Counts the ways to cover a square board with dominoes, one square a step in reading order.

use statewalk::{Error, SearchProblem, dp};

/// A state is the next square, and which of the `side` squares from it onward are covered already.
fn tilings(side: u32) -> impl SearchProblem<State = (u32, u32), Cost = u32> {
    let squares = side * side;
    let lay = move |&(square, covered): &(u32, u32)| {
        let is_free = square < squares && covered & 1 == 0;
        let pass = (covered & 1 == 1).then_some(covered);
        let across = (is_free && (square + 1) % side != 0 && covered & 2 == 0).then_some(covered | 2);
        let down = (is_free && square + side < squares).then_some(covered | 1 << side);
        [pass, across, down].into_iter().flatten().map(move |covered| (square + 1, covered >> 1))
    };
    statewalk::from_fn((0, 0), lay, move |&(square, _)| square == squares)
}

fn main() -> Result<(), Error<u32>> {
    println!("8 x 8: {}", dp::count(&tilings(8))?.value);
    println!("14 x 14: {}", dp::count(&tilings(14))?.value);
    println!("14 x 14, last nine digits: {:09}", dp::count_modulo(&tilings(14), 1_000_000_000)?.value);
    Ok(())
}
