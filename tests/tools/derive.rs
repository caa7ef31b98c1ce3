//! The keys of `#[derive(Pack)]`: their widths, bounds and layout.

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;

use fastrand::Rng;
use statewalk::{Pack, PackedArray};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
enum Heading {
    North,
    East = 7,
    South,
    West,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
struct Cart {
    #[pack(0..141)]
    x: i32,
    #[pack(0..141)]
    y: i32,
    heading: Heading,
    #[pack(0..=10)]
    run: u8,
}

const FLOORS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
enum Load {
    Empty,
    Crates(#[pack(1..=FLOORS)] u8, bool),
    Letter {
        #[pack('a'..='e')]
        r#type: char,
        #[pack(-Self::REACH..Self::REACH)]
        to: Option<(i64, i8)>,
    },
    Broken,
}

impl Load {
    const REACH: i16 = 2;
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
struct Fifteen(#[pack(0..16)] [u8; 16]);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
struct TwentyFour(#[pack(0..25)] [u8; 25]);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
struct Straddling(u32, i64, u32);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
enum Message {
    Quiet,
    Short(#[pack(..-100)] i8),
    Long(#[pack(0..1 << 70)] u128, Load),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
struct Yard {
    carts: [Cart; 7],
    messages: [Message; 2],
    #[pack(-1..=1)]
    tilt: [[Option<isize>; 2]; 3],
    lamps: PackedArray<3, 5>,
    nothing: ((), [u64; 0], PhantomData<String>),
    serial: i128,
}

/// It is public, and its parameter need not be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
#[pack(key = u128)]
pub(crate) struct Row<T: Copy, const LEN: usize = 2> {
    #[pack(0..LEN)]
    cursor: usize,
    cells: [T; LEN],
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pack)]
struct Burrow<const DEPTH: usize> {
    hall: [Option<Heading>; 11],
    rooms: [[Option<Heading>; DEPTH]; 4],
}

fn heading(rng: &mut Rng) -> Heading {
    [Heading::North, Heading::East, Heading::South, Heading::West][rng.usize(..4)]
}

/// Either end as often as all the rest, since mistakes lie there.
fn between(rng: &mut Rng, least: i128, greatest: i128) -> i128 {
    [least, greatest, rng.i128(least..=greatest)][rng.usize(..3)]
}

fn many<T, const N: usize>(rng: &mut Rng, one: impl Fn(&mut Rng) -> T) -> [T; N] {
    std::array::from_fn(|_| one(rng))
}

fn cart(rng: &mut Rng) -> Cart {
    let [x, y] = many(rng, |rng| between(rng, 0, 140) as i32);
    Cart { x, y, heading: heading(rng), run: rng.u8(..=10) }
}

fn loads() -> Vec<Load> {
    let crates = (1..=3).flat_map(|count| [false, true].map(|tied| Load::Crates(count, tied)));
    let places = (-2..2).flat_map(|x| (-2..2).map(move |y| Some((x, y))));
    let places = [None].into_iter().chain(places);
    let letters = ('a'..='e').flat_map(|r#type| places.clone().map(move |to| Load::Letter { r#type, to }));
    [Load::Empty].into_iter().chain(crates).chain(letters).chain([Load::Broken]).collect()
}

fn message(rng: &mut Rng) -> Message {
    match rng.u8(..3) {
        0 => Message::Quiet,
        1 => Message::Short(rng.i8(..-100)),
        _ => Message::Long(between(rng, 0, (1 << 70) - 1) as u128, rng.choice(loads()).unwrap()),
    }
}

fn yard(rng: &mut Rng) -> Yard {
    Yard {
        carts: many(rng, cart),
        messages: many(rng, message),
        tilt: many(rng, |rng| many(rng, |rng| rng.bool().then(|| rng.isize(-1..=1)))),
        lamps: PackedArray::new(many(rng, |rng| rng.usize(..8))),
        nothing: ((), [], PhantomData),
        serial: between(rng, i128::MIN, i128::MAX),
    }
}

/// Gives the keys of a seeded sample, having seen each come back as its value and no two values share one.
fn sample<T: Pack + Debug + Eq + Hash>(value: impl Fn(&mut Rng) -> T) -> Vec<T::Key> {
    let (mut rng, mut seen) = (Rng::with_seed(1), HashMap::new());
    for _ in 0..1000 {
        let value = value(&mut rng);
        assert_eq!(T::unpack(value.pack()), value);
        assert_eq!(value.try_pack(), Ok(value.pack()));
        assert_eq!(*seen.entry(value.pack()).or_insert(T::unpack(value.pack())), value);
    }
    seen.into_keys().collect()
}

#[test]
fn narrow_values_come_back_from_keys_under_a_tight_bound() {
    fn bounded<T: Pack<Key = u64> + Debug + Eq + Hash>(bound: u64, value: impl Fn(&mut Rng) -> T) {
        assert_eq!(T::KEY_BOUND, Some(bound));
        assert!(sample(value).into_iter().all(|key| key < bound));
    }
    bounded(141 * 141 * 4 * 11, cart);
    bounded(1, |_| ());
    bounded(0x11_0000, |rng| rng.char(..));
    bounded(1 << 25, |rng| (rng.i8(..), rng.bool(), rng.u16(..)));
    bounded((1 << 32) + 1, |rng| rng.bool().then(|| rng.i32(..)));
    let pod = |rng: &mut Rng| rng.bool().then(|| heading(rng));
    bounded(5_u64.pow(27), |rng| Burrow::<4> {
        hall: many(rng, pod),
        rooms: many(rng, |rng| many(rng, pod)),
    });
}

#[test]
fn a_full_word_has_no_bound() {
    let _: Vec<u64> = sample(|rng| Fifteen(many(rng, |rng| between(rng, 0, 15) as u8)));
    let _: Vec<u64> = sample(|rng| ((), between(rng, i64::MIN.into(), i64::MAX.into()) as i64, [(); 3]));
    assert_eq!([Fifteen::KEY_BOUND, u64::KEY_BOUND, usize::KEY_BOUND], [None; 3]);
    assert_eq!(Fifteen([15; 16]).pack(), u64::MAX);
}

#[test]
fn wide_values_come_back_from_the_narrowest_key() {
    let _: Vec<u128> = sample(|rng| TwentyFour(many(rng, |rng| between(rng, 0, 24) as u8)));
    let _: Vec<u128> = sample(|rng| Straddling(rng.u32(..), rng.i64(..), rng.u32(..)));
    let _: Vec<u128> = sample(message);
    let _: Vec<u128> = sample(|rng| rng.u128(..));
    let _: Vec<u128> = sample(|rng| Row::<_, 5> { cursor: rng.usize(..5), cells: many(rng, cart) });
    let _: Vec<u128> = sample(|rng| Row { cursor: 1, cells: [rng.bool(), true] });
    let _: Vec<[u64; 8]> = sample(yard);
    assert_eq!([TwentyFour::KEY_BOUND, Yard::KEY_BOUND, Row::<bool>::KEY_BOUND], [None; 3]);
}

#[test]
fn a_range_can_come_through_a_macro() {
    macro_rules! ranged {
        ($range:expr, $end:expr) => {
            #[derive(Pack)]
            struct Dials(#[pack($range)] u8, #[pack(0..2 * $end)] u8);
        };
    }
    ranged!(1..4, 2 + 3);
    assert_eq!((Dials::KEY_BOUND, Dials(3, 9).pack()), (Some(30), 29));
}

#[test]
fn an_enum_leaves_no_number_out_and_counts_in_order() {
    let keys: Vec<u64> = loads().iter().map(Pack::pack).collect();
    assert_eq!(keys, Vec::from_iter(0..Load::KEY_BOUND.unwrap()));
    assert_eq!(Vec::from_iter(keys.into_iter().map(Load::unpack)), loads());
}

/// Checkpoints and tables hold these keys. `fixtures/keys.py` works them out from the manual's rules alone.
#[test]
fn the_layout_is_that_of_version_1() {
    let cart =
        |n: u8| Cart { x: (20 * n + 19).into(), y: (140 - n).into(), heading: Heading::South, run: n + 3 };
    let letter = Load::Letter { r#type: 'c', to: Some((-2, 1)) };
    let yard = Yard {
        carts: std::array::from_fn(|n| cart(n as u8)),
        messages: [Message::Short(-101), Message::Long((1 << 69) + 5, letter)],
        tilt: [[None, Some(-1)], [Some(0), Some(1)], [Some(1), None]],
        lamps: PackedArray::new([1, 2, 3, 4, 7]),
        nothing: ((), [], PhantomData),
        serial: -2,
    };
    let keys = [
        format!("cart {}", cart(1).pack()),
        format!("load {}", letter.pack()),
        format!("fifteen {}", Fifteen(std::array::from_fn(|n| n as u8)).pack()),
        format!("twenty-four {}", TwentyFour(std::array::from_fn(|n| 24 - n as u8)).pack()),
        format!("straddling {}", Straddling(1, -2, 3).pack()),
        format!("yard {:?}", yard.pack()),
    ];
    assert_eq!(Vec::from_iter(include_str!("fixtures/keys-v1.txt").lines()), keys);
}

#[test]
fn a_value_out_of_range_is_named_with_its_whole_path() {
    fn refusal(value: impl Pack) -> String {
        let error = value.try_pack().unwrap_err();
        format!("{} {} {}", error.field, error.value, error.range)
    }
    let broken = |change: fn(&mut Yard)| {
        let mut yard = yard(&mut Rng::with_seed(2));
        change(&mut yard);
        refusal(yard)
    };
    assert_eq!(broken(|yard| yard.carts[0].x = -1), "Yard.carts[0].x -1 0..=140");
    assert_eq!(broken(|yard| yard.carts[5].y = 141), "Yard.carts[5].y 141 0..=140");
    assert_eq!(broken(|yard| yard.carts[6].run = 255), "Yard.carts[6].run 255 0..=10");
    assert_eq!(broken(|yard| yard.tilt[2][1] = Some(-2)), "Yard.tilt[2][1] -2 -1..=1");
    assert_eq!(
        broken(|yard| yard.messages[1] = Message::Short(127)),
        "Yard.messages[1]::Short.0 127 -128..=-101"
    );
    assert_eq!(
        refusal(Message::Long(u128::MAX, Load::Empty)),
        format!("Message::Long.0 {} 0..={}", u128::MAX, (1_u128 << 70) - 1)
    );
    assert_eq!(
        refusal(Message::Long(0, Load::Letter { r#type: 'a', to: Some((i64::MIN, 0)) })),
        format!("Message::Long.1::Letter.to.0 {} -2..=1", i64::MIN)
    );
    assert_eq!(refusal(Load::Letter { r#type: 'f', to: None }), "Load::Letter.type 'f' 'a'..='e'");
    assert_eq!(refusal((true, Load::Crates(0, true))), "state.1::Crates.0 0 1..=3");
}

#[test]
#[should_panic = "`Fifteen.0[0]` is 16, outside its range 0..=15"]
fn outside_a_search_it_panics_even_after_one() {
    assert!(statewalk::solve(&statewalk::from_fn(0_u8, |_| None, |_| true)).is_ok());
    Fifteen([16; 16]).pack();
}
