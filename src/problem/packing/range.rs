//! The range of a `#[pack(..)]`, as a type, so that it reaches the integers inside arrays at compile time.

use std::marker::PhantomData;
use std::ops::Bound;

/// A range as it was written.
pub type Range = (Bound<i128>, Bound<i128>);

/// What narrows the integers of a field, if anything does.
pub trait Ranging {
    /// `None` leaves them whole.
    const RANGE: Option<Range>;
}

/// No range: an integer takes every value of its type.
#[derive(Debug)]
pub struct Whole;

/// The range on the field of `T` that has this number.
#[derive(Debug)]
pub struct Within<T, const FIELD: usize>(PhantomData<T>);

/// The type itself holds its ranges, so that their bounds can name its constants and parameters.
pub trait FieldRange<const FIELD: usize> {
    /// The range on that field.
    const RANGE: Range;
}

impl Ranging for Whole {
    const RANGE: Option<Range> = None;
}

impl<T: FieldRange<FIELD>, const FIELD: usize> Ranging for Within<T, FIELD> {
    const RANGE: Option<Range> = Some(T::RANGE);
}

/// The values that an integer may have: `least + 0` to `least + span`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Interval {
    pub(super) least: i128,
    pub(super) span: u128,
}

impl Interval {
    /// The part of `min..=max` that `range` leaves, or what is wrong with that range.
    pub(super) const fn new(min: i128, max: u128, range: Option<Range>) -> Result<Self, &'static str> {
        const EMPTY: &str = "this range is empty; `a..b` stops before `b`, and `a..=b` includes it";
        const BEYOND: &str = "this range goes beyond the field's type; narrow the range, or give the field a wider or a signed type";

        let (start, end) = match range {
            Some(range) => range,
            None => (Bound::Unbounded, Bound::Unbounded),
        };
        let least = if let Bound::Included(start) = start { start } else { min };
        if least < min || (least > 0 && least as u128 > max) {
            return Err(BEYOND);
        }
        let greatest = match end {
            Bound::Unbounded => return Ok(Self { least, span: max.wrapping_sub(least as u128) }),
            Bound::Included(end) if end >= least => end,
            Bound::Excluded(end) if end > least => end - 1,
            _ => return Err(EMPTY),
        };
        if greatest > 0 && greatest as u128 > max {
            return Err(BEYOND);
        }
        Ok(Self { least, span: greatest.abs_diff(least) })
    }
}
