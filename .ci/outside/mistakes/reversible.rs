//~ does not declare its moves reversible
//~ `.assume_reversible()`

use statewalk::census::{CensusEngine, Frontier};

fn main() {
    let switch = statewalk::from_fn(0_u64, |&on| [on ^ 1], |_| false);
    let _ = Frontier::new().census(&switch);
}
