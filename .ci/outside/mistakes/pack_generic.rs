// These show only once a type has its parameters, which takes a program with no other error.

use statewalk::Pack;

//~ write `#[pack(key = u128)]`
//~ struct Board<const SQUARES: usize>
#[derive(Pack)]
struct Board<const SQUARES: usize>(#[pack(0..SQUARES)] [u8; SQUARES]);

//~ needs more than a `u64`; make it a field of a struct that derives `Pack`
fn main() {
    Board([0; 25]).pack();
    [0_u8; 9].pack();
}
