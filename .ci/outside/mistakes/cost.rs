//~ `&u32` cannot be the cost of a move, which is a number or the like, given by value
//~ `char` cannot be the cost of a move
//~ use a primitive integer or float
//~ with the cost by value

fn main() {
    let tolls = [1_u32, 5];
    let _ = statewalk::from_weighted_fn(0, |&n| [(1 - n, &tolls[n])], |&n| n == 1);
    let _ = statewalk::from_weighted_fn('a', |_| [('b', 'c')], |_| false);
}
