// The compiler quotes the line that it points at, so each second message shows that an error is at its field.

use statewalk::{Adapt, Pack};

#[derive(Pack)]
struct Unbounded {
    //~ `Vec` cannot be packed: it has no fixed length; use an array
    //~ stack: Vec<u8>,
    stack: Vec<u8>,
    //~ `String` cannot be packed: it has no fixed length; use an enum
    //~ names: [Option<String>; 2],
    names: [Option<String>; 2],
    //~ `f32` cannot be packed: a float is not exact; count whole units
    //~ fuel: f32,
    fuel: f32,
    //~ expected a range, as in `#[pack(0..10)]`
    //~ #[pack(10)]
    #[pack(10)]
    size: u8,
}

struct Colour;

#[derive(Pack)]
struct Underived {
    //~ `Colour` cannot be packed into a key
    //~ colour: Colour,
    //~ put `#[derive(statewalk::Pack)]` on a type of your own
    colour: Colour,
}

const NONE: usize = 0;

//~ this range is empty
//~ #[pack(0..NONE)]
#[derive(Pack)]
struct Empty(#[pack(0..NONE)] u8);

//~ a range applies only to integers
//~ #[pack(0..2)]
#[derive(Pack)]
struct NoInteger(#[pack(0..2)] [bool; 3]);

//~ this range goes beyond the field's type; narrow the range
//~ #[pack(0..=256)]
#[derive(Pack)]
struct Above(#[pack(0..=256)] u8);

//~ #[pack(-1..4)]
#[derive(Pack)]
struct Below(#[pack(-1..4)] Option<u64>);

//~ the key is too small, as this type takes 129 bits
//~ write `#[pack(key = [u64; 3])]`
//~ #[pack(key = u128)]
#[derive(Pack)]
#[pack(key = u128)]
struct Cramped(u128, bool);

//~ a union does not say which field it holds, so it cannot be packed; use an enum
#[derive(Pack)]
union Either {
    number: u8,
}

//~ `Vec<i32>` cannot be packed into a key
//~ search it without `.packed()`
fn main() {
    let _ = statewalk::from_fn(vec![1_i32], |_| None, |_| true).packed();
}
