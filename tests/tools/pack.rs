use statewalk::{PackError, PackedArray, WidePackedArray};

macro_rules! matches_a_plain_array {
    ($array:ident: $(<$bits:literal, $len:literal>),*) => {$({
        type Array = $array<$bits, $len>;
        let mut rng = fastrand::Rng::with_seed(1);
        let (mut packed, mut plain) = (Array::default(), [0; $len]);
        let max = ((1_u64 << $bits) - 1) as usize;
        for _ in 0..500 {
            let (a, b, value) = (rng.usize(..$len), rng.usize(..$len), rng.usize(..=max));
            plain[a] = value;
            plain.swap(a, b);
            packed = packed.with(a, value).swapped(a, b);
            assert_eq!(packed.to_array(), plain);
            assert_eq!(packed.position(value), plain.iter().position(|&held| held == value));
            assert_eq!(Array::from_bits(packed.to_bits()), Array::new(plain));
            assert_eq!(packed.try_with(a, max + 1), Err(PackError::Value { value: max + 1, max }));
            let number = plain.iter().rev().fold(0, |number, &held| number << $bits | held as u128);
            assert_eq!(u128::from(packed.to_bits()), number);
        }
    })*};
}

#[test]
fn it_behaves_as_an_array_at_every_shape() {
    matches_a_plain_array!(PackedArray: <1, 64>, <4, 16>, <5, 12>, <31, 2>);
    matches_a_plain_array!(WidePackedArray: <1, 128>, <4, 32>, <5, 25>, <7, 18>, <31, 4>, <3, 2>);
}

#[test]
fn bits_convert_in_constants_and_the_sizes_are_inferred() {
    const NARROW: PackedArray<4, 2> = PackedArray::from_bits(0x21);
    const WIDE: WidePackedArray<8, 16> = WidePackedArray::from_bits(7 << 120);
    assert_eq!(const { (NARROW.to_bits(), WIDE.to_bits()) }, (0x21, 7 << 120));
    assert_eq!((NARROW, WIDE.get(15)), (PackedArray::new([1, 2]), 7));
}

#[test]
fn a_slice_of_the_wrong_length_is_refused() {
    assert_eq!(PackedArray::<4, 3>::try_from(&[1, 2][..]), Err(PackError::Length { given: 2, expected: 3 }));
}

#[test]
#[should_panic = "16 does not fit"]
fn a_value_that_does_not_fit_panics() {
    let _ = PackedArray::<4, 3>::new([1, 16, 2]);
}

#[test]
#[should_panic = "index 3 is past the end"]
fn an_index_past_the_end_panics_although_the_word_has_room() {
    PackedArray::<4, 3>::default().get(3);
}

#[test]
#[should_panic = "past the last value"]
fn stray_bits_panic() {
    PackedArray::<4, 3>::from_bits(1 << 12);
}

#[test]
#[should_panic = "past the last value"]
fn stray_bits_panic_in_the_high_word() {
    WidePackedArray::<5, 25>::from_bits(1 << 125);
}

#[test]
fn a_wide_array_is_its_own_derived_key() {
    use statewalk::Pack;

    let full = WidePackedArray::<4, 32>::from_bits(u128::MAX - 1);
    assert_eq!((full.pack(), Pack::unpack(u128::MAX - 1)), (u128::MAX - 1, full));

    #[derive(Debug, PartialEq, Pack)]
    struct Turn(bool, WidePackedArray<5, 25>);
    let turn = Turn(true, WidePackedArray::from_bits(1 << 124 | 7));
    assert_eq!((turn.pack(), Turn::unpack(3 << 124 | 7)), (3 << 124 | 7, turn));
}
