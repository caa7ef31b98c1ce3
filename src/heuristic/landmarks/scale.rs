//! Costs as whole numbers of one unit.
//!
//! Each move is rounded down, and distances are exact sums of those. Rounding the distances instead would
//! let an estimate fall by more than a move costs, and A* would reopen states over and over.

use std::time::Duration;

use castaway::cast;

use crate::problem::Cost;

/// Greater distances, and those of states out of reach, are cut to this. That keeps the triangle inequality.
pub(super) const HORIZON: u32 = 1 << 30;

/// How sums of a cost type are rounded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounding {
    /// They are exact.
    None,
    /// By less than a unit.
    Fine,
    /// To the 24 bits of an `f32`.
    Coarse,
}

/// `None` for a type that [`cost_from`] cannot make.
pub(super) fn rounding_of<C: Cost>() -> Option<Rounding> {
    cost_from::<C>(0.0).map(|zero| match zero.to_index() {
        Some(_) => Rounding::None,
        None if cast!(zero, f32).is_ok() => Rounding::Coarse,
        None => Rounding::Fine,
    })
}

/// `number` as a cost, or the greatest cost if it is more.
#[inline(always)]
pub(super) fn cost_from<C: Cost>(number: f64) -> Option<C> {
    macro_rules! try_each {
        ($($primitive:ty)*) => {$(
            if cast!(C::ZERO, $primitive).is_ok() {
                return cast!(number as $primitive, C).ok();
            }
        )*};
    }
    try_each!(f64 f32 u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
    cast!(Duration::try_from_secs_f64(number).unwrap_or(Duration::MAX), C).ok()
}

impl Rounding {
    /// `step` as a finite number, if that is exact, and else as an error a number just below it.
    #[inline]
    pub(super) fn at_most<C: Cost>(self, step: C) -> Result<f32, f32> {
        let number = step.to_f64().unwrap_or(0.0);
        let nearest = number as f32;
        let is_exact = match self {
            Self::None => nearest < (1 << f32::MANTISSA_DIGITS) as f32,
            Self::Fine | Self::Coarse => f64::from(nearest) == number && cost_from(number) == Some(step),
        };
        if is_exact { Ok(nearest) } else { Err(nearest.next_down().max(0.0)) }
    }

    /// The least unit that keeps `distance` within the horizon. As a power of two, it multiplies exactly.
    pub(super) fn unit_for(self, distance: f64) -> f64 {
        let mut unit = if self == Self::None { 1.0 } else { f64::from(f32::MIN_POSITIVE) };
        // An estimate must stay finite in every type, as infinity would claim that there is no path.
        let distance = distance.min(f64::from(f32::MAX) / 2.0);
        while unit * f64::from(HORIZON) < distance {
            unit *= 2.0;
        }
        unit
    }

    /// The units that a search can lose to rounding when it adds a step.
    fn margin(self) -> u32 {
        match self {
            Self::None => 0,
            Self::Fine => 1,
            Self::Coarse => 4 * (HORIZON >> f32::MANTISSA_DIGITS),
        }
    }

    /// How sums of these exact `steps` are rounded: not at all, if none has a bit that a sum could lose.
    pub(super) fn of_sums(self, mut steps: impl Iterator<Item = f32>, unit: f64) -> Self {
        let grain = unit * f64::from(self.margin());
        let is_whole = |number: f64| number == number as i64 as f64;
        if self == Self::None || steps.all(|step| is_whole(f64::from(step) / grain)) {
            Self::None
        } else {
            self
        }
    }

    /// The units in `step`, less the margin. So cost plus estimate never falls along a path, not even in its
    /// last bit.
    #[inline]
    pub(super) fn units(self, step: f32, unit: f64) -> u32 {
        ((f64::from(step) / unit) as u32).min(HORIZON).saturating_sub(self.margin())
    }
}
