use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use statewalk::Cost;

use super::GraphError;

/// Up to here, an `f64` holds every whole number.
const EXACT_IN_FLOAT: u128 = 1 << f64::MANTISSA_DIGITS;

/// The weight of an edge or the cost of a path: finite, and not negative.
///
/// Whole numbers are added exactly, up to `u128::MAX`. Any other number is an `f64`.
#[derive(Clone, Copy)]
pub struct Weight(Number);

#[derive(Clone, Copy)]
enum Number {
    Whole(u128),
    Real(f64),
}

impl Weight {
    /// The exact value, in a graph whose weights are all whole.
    pub fn as_u128(self) -> Option<u128> {
        match self.0 {
            Number::Whole(whole) => Some(whole),
            Number::Real(_) => None,
        }
    }

    /// The nearest `f64`.
    pub fn as_f64(self) -> f64 {
        match self.0 {
            Number::Whole(whole) => whole as f64,
            Number::Real(real) => real,
        }
    }

    pub(super) fn loses_digits_as_float(self) -> bool {
        self.as_u128().is_some_and(|whole| whole == u128::MAX || whole as f64 as u128 != whole)
    }

    /// A graph holds one kind of number, so that its sums compare consistently. This rounds down.
    pub(super) fn of_kind(self, whole: bool) -> Self {
        Self(if whole {
            Number::Whole(self.as_u128().unwrap_or(self.as_f64() as u128))
        } else {
            Number::Real(self.as_f64())
        })
    }
}

impl From<u128> for Weight {
    fn from(whole: u128) -> Self {
        Self(Number::Whole(whole))
    }
}

impl TryFrom<f64> for Weight {
    type Error = GraphError;

    fn try_from(real: f64) -> Result<Self, GraphError> {
        if real < 0.0 {
            Err(GraphError::Negative)
        } else if !real.is_finite() {
            Err(GraphError::NotANumber)
        } else if real.fract() == 0.0 && (real as u128) < EXACT_IN_FLOAT {
            Ok(Self::from(real as u128))
        } else {
            Ok(Self(Number::Real(real)))
        }
    }
}

impl FromStr for Weight {
    type Err = GraphError;

    fn from_str(text: &str) -> Result<Self, GraphError> {
        let (digits, fraction) = text.split_once('.').unwrap_or((text, ""));
        let digits = digits.strip_prefix('+').unwrap_or(digits);
        if !digits.is_empty()
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && fraction.bytes().all(|byte| byte == b'0')
        {
            return digits.parse::<u128>().map(Self::from).map_err(|_| GraphError::TooLarge);
        }
        text.parse::<f64>().map_err(|_| GraphError::NotANumber)?.try_into()
    }
}

impl Cost for Weight {
    const ZERO: Self = Self(Number::Whole(0));

    #[inline]
    fn checked_add(self, other: Self) -> Option<Self> {
        match (self.0, other.0) {
            (Number::Whole(a), Number::Whole(b)) => a.checked_add(b).map(Number::Whole),
            _ => Cost::checked_add(self.as_f64(), other.as_f64()).map(Number::Real),
        }
        .map(Self)
    }

    fn to_f64(self) -> Option<f64> {
        Some(self.as_f64())
    }

    #[inline]
    fn is_below(self, other: Self) -> bool {
        match (self.0, other.0) {
            (Number::Whole(a), Number::Whole(b)) => a < b,
            _ => self.as_f64().is_below(other.as_f64()),
        }
    }

    fn is_close(self, other: Self) -> bool {
        match (self.0, other.0) {
            (Number::Whole(a), Number::Whole(b)) => a == b,
            _ => self.as_f64().is_close(other.as_f64()),
        }
    }
}

impl PartialOrd for Weight {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.0, other.0) {
            (Number::Whole(a), Number::Whole(b)) => Some(a.cmp(&b)),
            _ => self.as_f64().partial_cmp(&other.as_f64()),
        }
    }
}

impl PartialEq for Weight {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl fmt::Display for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Number::Whole(whole) => whole.fmt(f),
            // An exponent shows that the last digits are rounded, and reads back as a float.
            Number::Real(real) if real >= EXACT_IN_FLOAT as f64 => fmt::LowerExp::fmt(&real, f),
            Number::Real(real) => real.fmt(f),
        }
    }
}

/// The bare number, since this is how costs are printed and exported.
impl fmt::Debug for Weight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
