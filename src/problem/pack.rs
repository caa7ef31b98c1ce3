//! Small values packed into one `u64` or `u128`.

use std::fmt;

/// `LEN` values of `BITS` bits each in one `u64`: a board, a permutation, a row of counters.
///
/// A value that does not fit is refused in every build, never truncated. Value 0 is in the lowest
/// bits. Return [`to_bits`](Self::to_bits) as the key, to get the fast tables.
///
/// ```
/// use statewalk::PackedArray;
///
/// type Board = PackedArray<4, 9>;
///
/// let board = Board::new([1, 2, 3, 4, 5, 6, 7, 0, 8]);
/// let blank = board.position(0).unwrap();
/// assert_eq!(board.swapped(blank, 8).to_array(), [1, 2, 3, 4, 5, 6, 7, 8, 0]);
/// assert!(board.try_with(0, 16).is_err());
/// ```
///
/// `BITS` is 1 to 32. More than 64 bits in all need a [`WidePackedArray`], and do not compile here:
///
/// ```compile_fail
/// let board = statewalk::PackedArray::<5, 25>::default();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PackedArray<const BITS: usize, const LEN: usize>(u64);

/// As [`PackedArray`], in one `u128`. Its bits are a [`PackedKey`](super::PackedKey) too.
///
/// ```
/// use statewalk::WidePackedArray;
///
/// type Board = WidePackedArray<5, 25>;
///
/// let board = Board::new(std::array::from_fn(|square| square)).swapped(0, 24);
/// let key: u128 = board.to_bits();
/// assert_eq!(Board::from_bits(key).position(0), Some(24));
/// ```
///
/// More than 128 bits in all do not compile:
///
/// ```compile_fail
/// let board = statewalk::WidePackedArray::<6, 36>::default();
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WidePackedArray<const BITS: usize, const LEN: usize>(u128);

/// What a [`PackedArray`] or a [`WidePackedArray`] cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError {
    /// A value needs more bits than it has.
    Value {
        /// The value.
        value: usize,
        /// The greatest that fits.
        max: usize,
    },
    /// There are too many values, or too few.
    Length {
        /// How many were given.
        given: usize,
        /// How many the array holds.
        expected: usize,
    },
}

// A macro and not a type parameter: a `const fn` cannot call a trait, and a bare `PackedArray::new` could
// not infer the width.
macro_rules! packed_array {
    ($array:ident, $word:ty, $sizes:literal) => {
        impl<const BITS: usize, const LEN: usize> $array<BITS, LEN> {
            /// The greatest value that fits.
            pub const MAX_VALUE: usize = {
                assert!(BITS >= 1 && BITS <= 32 && BITS * LEN <= <$word>::BITS as usize, $sizes);
                ((1_u64 << BITS) - 1) as usize
            };

            /// Packs `values`. For values from outside, `try_from` takes a slice and does not panic.
            ///
            /// # Panics
            ///
            /// If a value does not fit.
            #[track_caller]
            pub fn new(values: [usize; LEN]) -> Self {
                or_panic(Self::try_from(&values[..]))
            }

            /// The value at `index`.
            ///
            /// # Panics
            ///
            /// If `index` is `LEN` or more.
            #[inline]
            #[track_caller]
            pub fn get(self, index: usize) -> usize {
                (self.0 >> Self::shift(index)) as usize & Self::MAX_VALUE
            }

            /// A copy with `value` at `index`.
            ///
            /// # Panics
            ///
            /// If the value does not fit, or `index` is `LEN` or more.
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn with(self, index: usize, value: usize) -> Self {
                or_panic(self.try_with(index, value))
            }

            /// A copy with `value` at `index`.
            ///
            /// # Errors
            ///
            /// If the value does not fit.
            ///
            /// # Panics
            ///
            /// If `index` is `LEN` or more.
            #[inline]
            #[track_caller]
            pub fn try_with(self, index: usize, value: usize) -> Result<Self, PackError> {
                if value > Self::MAX_VALUE {
                    return Err(PackError::Value { value, max: Self::MAX_VALUE });
                }
                Ok(Self(self.0 ^ ((self.get(index) ^ value) as $word) << Self::shift(index)))
            }

            /// A copy with the values at `a` and `b` exchanged.
            ///
            /// # Panics
            ///
            /// If either is `LEN` or more.
            #[inline]
            #[must_use]
            #[track_caller]
            pub fn swapped(self, a: usize, b: usize) -> Self {
                let difference = (self.get(a) ^ self.get(b)) as $word;
                Self(self.0 ^ (difference << Self::shift(a)) ^ (difference << Self::shift(b)))
            }

            /// The first index that holds `value`.
            #[inline]
            pub fn position(self, value: usize) -> Option<usize> {
                self.iter().position(|held| held == value)
            }

            /// The values in order.
            #[inline]
            pub fn iter(self) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone {
                (0..LEN).map(move |index| self.get(index))
            }

            /// The values, unpacked.
            #[inline]
            pub fn to_array(self) -> [usize; LEN] {
                std::array::from_fn(|index| self.get(index))
            }

            /// The whole array as one number, below `2^(BITS * LEN)`.
            #[inline]
            pub const fn to_bits(self) -> $word {
                self.0
            }

            /// The inverse of [`to_bits`](Self::to_bits).
            ///
            /// # Panics
            ///
            /// If a bit past the last value is set.
            #[inline]
            #[track_caller]
            pub const fn from_bits(bits: $word) -> Self {
                // Naming the constant is what checks the sizes at compile time.
                let _ = Self::MAX_VALUE;
                assert!(bits.unbounded_shr((BITS * LEN) as u32) == 0, "a bit past the last value is set");
                Self(bits)
            }

            #[inline]
            #[track_caller]
            fn shift(index: usize) -> usize {
                assert!(index < LEN, "index {index} is past the end of a packed array of {LEN}");
                index * BITS
            }
        }

        /// All zeros.
        impl<const BITS: usize, const LEN: usize> Default for $array<BITS, LEN> {
            fn default() -> Self {
                Self::from_bits(0)
            }
        }

        impl<const BITS: usize, const LEN: usize> TryFrom<&[usize]> for $array<BITS, LEN> {
            type Error = PackError;

            fn try_from(values: &[usize]) -> Result<Self, PackError> {
                if values.len() != LEN {
                    return Err(PackError::Length { given: values.len(), expected: LEN });
                }
                values
                    .iter()
                    .enumerate()
                    .try_fold(Self::default(), |array, (index, &value)| array.try_with(index, value))
            }
        }

        impl<const BITS: usize, const LEN: usize> fmt::Debug for $array<BITS, LEN> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(self.iter()).finish()
            }
        }
    };
}

packed_array!(PackedArray, u64, "values take 1 to 32 bits each, and 64 in all; `WidePackedArray` has 128");
packed_array!(WidePackedArray, u128, "values take 1 to 32 bits each, and 128 in all");

#[inline]
#[track_caller]
fn or_panic<T>(packed: Result<T, PackError>) -> T {
    match packed {
        Ok(array) => array,
        Err(error) => panic!("{error}"),
    }
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { value, max } => write!(f, "{value} does not fit: the greatest value is {max}"),
            Self::Length { given, expected } => write!(f, "expected {expected} values but found {given}"),
        }
    }
}

impl std::error::Error for PackError {}
