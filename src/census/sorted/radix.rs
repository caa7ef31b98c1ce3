//! Sorting keys and dropping repeats, most significant digit first.
//!
//! Each digit starts at the highest bit in which a bucket's keys differ, so the unused and the
//! shared bits of packed states cost nothing.

use std::ops::Range;

use crate::store::{Budget, Exhausted};

const MAX_DIGIT_BITS: u32 = 12;
/// Buckets up to this size are sorted by comparison.
const SMALL: usize = 32;
/// Keys handled between two looks at the clock.
const STRIDE: usize = 1 << 16;

/// Leaves each of `keys` once, in order. There must be fewer than 2^32.
pub(super) fn sort_distinct(
    keys: &mut Vec<u64>,
    scratch: &mut Vec<u64>,
    budget: &Budget,
) -> Result<(), Exhausted> {
    if scratch.len() < keys.len() {
        scratch.resize(keys.len(), 0);
    }
    let all = 0..keys.len();
    let mut sort = Sort { keys, scratch, finished: 0, ends: Vec::new(), budget };
    sort.bucket(all, false)?;
    let finished = sort.finished;
    keys.truncate(finished);
    Ok(())
}

struct Sort<'s> {
    keys: &'s mut [u64],
    scratch: &'s mut [u64],
    /// Buckets finish from left to right, so the result can grow at the front of `keys`.
    finished: usize,
    /// A stack of the bucket boundaries of each digit in progress.
    ends: Vec<u32>,
    budget: &'s Budget,
}

impl Sort<'_> {
    fn bucket(&mut self, range: Range<usize>, in_scratch: bool) -> Result<(), Exhausted> {
        if range.len() <= SMALL {
            self.finish(range, in_scratch);
            return Ok(());
        }
        let (keys, scratch) = (&mut self.keys[range.clone()], &mut self.scratch[range.clone()]);
        let (from, to) = if in_scratch { (&*scratch, keys) } else { (&*keys, scratch) };
        let differing = from.iter().fold(0, |bits, key| bits | key ^ from[0]);
        if differing == 0 {
            self.finish(range.start..range.start + 1, in_scratch);
            return Ok(());
        }
        let top = differing.ilog2() + 1;
        let bits = from.len().ilog2().min(MAX_DIGIT_BITS).min(top);
        let base = self.ends.len();
        self.ends.resize(base + (1 << bits), 0);
        distribute(from, to, top - bits, &mut self.ends[base..], self.budget)?;

        let mut start = range.start;
        for digit in base..self.ends.len() {
            let end = range.start + self.ends[digit] as usize;
            if end > start {
                self.bucket(start..end, !in_scratch)?;
                start = end;
            }
        }
        self.ends.truncate(base);
        Ok(())
    }

    fn finish(&mut self, range: Range<usize>, in_scratch: bool) {
        if !in_scratch {
            self.scratch[range.clone()].copy_from_slice(&self.keys[range.clone()]);
        }
        let bucket = &mut self.scratch[range];
        bucket.sort_unstable();
        let mut previous = None;
        for &key in &*bucket {
            self.keys[self.finished] = key;
            self.finished += usize::from(previous != Some(key));
            previous = Some(key);
        }
    }
}

/// Moves keys into buckets by the digit at `shift`, and leaves the end of each bucket in `ends`.
fn distribute(
    from: &[u64],
    to: &mut [u64],
    shift: u32,
    ends: &mut [u32],
    budget: &Budget,
) -> Result<(), Exhausted> {
    let mask = ends.len() - 1;
    let digit = |key: u64| (key >> shift) as usize & mask;
    from.iter().for_each(|&key| ends[digit(key)] += 1);
    let mut start = 0;
    for slot in ends.iter_mut() {
        start += std::mem::replace(slot, start);
    }
    for stride in from.chunks(STRIDE) {
        if stride.len() > 1 << MAX_DIGIT_BITS {
            budget.check_time()?;
        }
        for &key in stride {
            let next = &mut ends[digit(key)];
            to[*next as usize] = key;
            *next += 1;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[test]
    fn agrees_with_the_standard_sort() {
        let mut rng = fastrand::Rng::with_seed(3);
        let (budget, mut scratch) = (Budget::new(None, None, None), Vec::new());
        for _ in 0..300 {
            let mask = (0..rng.u8(0..5)).fold(u64::MAX, |mask, _| mask & rng.u64(..));
            let (len, skew) = (rng.usize(..40_000) >> rng.u8(..14), rng.u32(1..=64));
            let mut keys: Vec<u64> = (0..len).map(|_| (rng.u64(..) & mask) >> rng.u32(..skew)).collect();
            let mut expected = keys.clone();
            expected.sort_unstable();
            expected.dedup();
            sort_distinct(&mut keys, &mut scratch, &budget).unwrap();
            assert_eq!(keys, expected);
        }
    }

    #[test]
    fn a_long_sort_looks_at_the_clock() {
        let expired = Budget::new(None, Some(Instant::now()), None);
        let mut keys = (0..100_000).rev().collect();
        assert_eq!(sort_distinct(&mut keys, &mut Vec::new(), &expired), Err(Exhausted::Time));
    }
}
