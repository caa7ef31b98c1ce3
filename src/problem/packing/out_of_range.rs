//! A value outside its range, and how that becomes the error of a search.
//!
//! `memo_key` returns no `Result`, and one would slow every search. So `pack` unwinds to where the search
//! began, with `resume_unwind`, which runs no panic hook and prints nothing.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use super::shape::{Kind, Shape};

/// A field whose value is outside the range of its `#[pack(..)]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfRange {
    /// The path to the field, such as `Yard.carts[2].x`.
    pub field: String,
    /// Its value, such as `141`.
    pub value: String,
    /// The values that it may have, such as `0..=140`.
    pub range: String,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { field, value, range } = self;
        write!(f, "`{field}` is {value}, outside its range {range}; widen the range, or make no such state")
    }
}

impl std::error::Error for OutOfRange {}

/// An [`OutOfRange`] as two numbers, so that the code that packs has no call on its error path but the last.
#[derive(Clone, Copy, Debug)]
pub struct Stray {
    /// The index of the field or element at each level, as digits, with the outermost lowest.
    place: u64,
    value: u128,
}

impl Stray {
    #[inline(always)]
    pub(super) fn new(value: u128) -> Self {
        Self { place: 0, value }
    }

    /// The same, as seen from a type in which it is part `index` of `parts`.
    #[inline(always)]
    pub fn inside(self, index: usize, parts: usize) -> Self {
        Self { place: self.place * parts as u64 + index as u64, ..self }
    }

    #[inline(always)]
    pub(super) fn explain(self, shape: &Shape) -> OutOfRange {
        explain(shape, self.place, self.value)
    }

    /// The numbers go apart, in registers, so that the caller needs no stack for them.
    #[inline(always)]
    pub(super) fn raise(self, shape: &Shape) -> ! {
        raise(shape, self.place, self.value)
    }
}

#[cold]
fn explain(mut shape: &Shape, mut place: u64, value: u128) -> OutOfRange {
    let mut next_index = |parts: usize| {
        let index = place % parts as u64;
        place /= parts as u64;
        index as usize
    };
    let mut field = match shape.kind {
        Kind::Variants { name, .. } if !name.is_empty() => name.to_owned(),
        _ => "state".to_owned(),
    };
    loop {
        match shape.kind {
            Kind::Array { element, len } => {
                field += &format!("[{}]", next_index(len));
                shape = element;
            }
            Kind::Variants { variants, .. } => {
                let fields: Vec<_> = variants.iter().copied().flatten().collect();
                let (step, inner) = fields[next_index(fields.len())];
                field += step;
                shape = inner;
            }
            Kind::Integer { interval, show } => {
                let least = interval.least as u128;
                let range = format!("{}..={}", show(least), show(least.wrapping_add(interval.span)));
                return OutOfRange { field, value: show(value), range };
            }
        }
    }
}

thread_local! {
    /// Whether this thread is inside [`catch_out_of_range`].
    static IS_CAUGHT: Cell<bool> = const { Cell::new(false) };
}

/// What unwinds. It is private, so that no panic of a user's is taken for it.
struct Raised(OutOfRange);

#[cold]
#[inline(never)]
fn raise(shape: &Shape, place: u64, value: u128) -> ! {
    let error = explain(shape, place, value);
    if cfg!(panic = "unwind") && IS_CAUGHT.get() {
        panic::resume_unwind(Box::new(Raised(error)))
    }
    panic!("{error}")
}

/// Runs `work`, which ends with an error if it packs a value that is out of range. Panics pass through.
///
/// What `work` was changing may be left half done, so the caller must end the search.
#[inline(always)]
pub(crate) fn catch_out_of_range<T, E: From<OutOfRange>>(
    work: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    let was_caught = set_caught(true);
    let ended = panic::catch_unwind(AssertUnwindSafe(work));
    set_caught(was_caught);
    match ended {
        Ok(result) => result,
        Err(payload) => Err(claim(payload).into()),
    }
}

/// Not inlined, so that users' crates compile none of the code of a thread-local.
#[inline(never)]
fn set_caught(is_caught: bool) -> bool {
    IS_CAUGHT.replace(is_caught)
}

#[cold]
fn claim(payload: Box<dyn Any + Send>) -> OutOfRange {
    payload.downcast::<Raised>().map_or_else(|panic| panic::resume_unwind(panic), |raised| raised.0)
}
