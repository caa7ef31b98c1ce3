//~ cannot be searched backward
//~ `.undirected(goals)`
//~ `.with_predecessors(

use statewalk::Engine;
use statewalk::engine::Bidirectional;

fn main() {
    let line = statewalk::from_fn(0_i32, |&x| [x - 1, x + 1], |&x| x == 9);
    let _ = Bidirectional.solve(&line);
}
