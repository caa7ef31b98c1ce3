use statewalk::{PackError, PackedArray};

fn matches_a_plain_array<const BITS: usize, const LEN: usize>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut packed, mut plain) = (PackedArray::<BITS, LEN>::default(), [0; LEN]);
    let max = ((1_u64 << BITS) - 1) as usize;
    for _ in 0..500 {
        let (a, b, value) = (rng.usize(..LEN), rng.usize(..LEN), rng.usize(..=max));
        plain[a] = value;
        plain.swap(a, b);
        packed = packed.with(a, value).swapped(a, b);
        assert_eq!(packed.to_array(), plain);
        assert_eq!(packed.position(value), plain.iter().position(|&held| held == value));
        assert_eq!(PackedArray::from_bits(packed.to_bits()), PackedArray::<BITS, LEN>::new(plain));
        assert_eq!(packed.try_with(a, max + 1), Err(PackError::Value { value: max + 1, max }));
    }
}

#[test]
fn it_behaves_as_an_array_at_every_shape() {
    matches_a_plain_array::<1, 64>();
    matches_a_plain_array::<4, 16>();
    matches_a_plain_array::<5, 12>();
    matches_a_plain_array::<31, 2>();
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
