//~ cannot rebuild a state from its key
//~ `statewalk::Decode`

use statewalk::{Abilities, SearchProblem};

fn abilities<P: SearchProblem<Key = u64>>() -> Abilities<P> {
    Abilities::<P>::new().decode()
}

fn main() {}
