//! Keys as the engines see them: unsigned numbers of one word or several.

use std::cmp::Ordering;

use crate::problem::Words;

/// The widest key that the engines take, in words.
pub(super) const MAX_WORDS: usize = 64;

/// A key whose order is that of its number, so that sorted keys have small gaps.
pub(super) trait Key: Words + Ord {
    #[inline(always)]
    fn zero() -> Self {
        Self::from_words(|_| 0)
    }

    #[inline(always)]
    fn from_slice(words: &[u64]) -> Self {
        Self::from_words(|index| words[index])
    }

    /// From the lowest.
    #[inline(always)]
    fn words(self) -> impl ExactSizeIterator<Item = u64> + DoubleEndedIterator {
        (0..Self::WORDS).map(move |index| self.word(index))
    }

    #[inline(always)]
    fn zip_words(self, other: Self, join: impl Fn(u64, u64) -> u64) -> Self {
        Self::from_words(|index| join(self.word(index), other.word(index)))
    }

    /// The number of bits up to the highest that is set.
    #[inline(always)]
    fn bit_length(self) -> u32 {
        let mut length = 0;
        for index in 0..Self::WORDS {
            let word = self.word(index);
            length = if word == 0 { length } else { 64 * (index as u32 + 1) - word.leading_zeros() };
        }
        length
    }

    /// The key that follows this one after `gap` others. It wraps.
    #[inline(always)]
    fn after_gap(self, gap: Self) -> Self {
        add(self, gap, 1)
    }

    /// How many keys lie between this one and a greater.
    #[inline(always)]
    fn gap_to(self, greater: Self) -> Self {
        add(greater, Self::from_words(|index| !self.word(index)), 0)
    }
}

#[inline(always)]
fn add<K: Key>(a: K, b: K, mut carry: u128) -> K {
    K::from_words(|index| {
        let sum = u128::from(a.word(index)) + u128::from(b.word(index)) + carry;
        carry = sum >> 64;
        sum as u64
    })
}

/// The same number in another type, which must hold it.
#[inline(always)]
pub(super) fn recast<A: Words, B: Words>(key: A) -> B {
    B::from_words(|index| word_or_zero(&key, index))
}

#[inline(always)]
fn word_or_zero<K: Words>(key: &K, index: usize) -> u64 {
    if index < K::WORDS { key.word(index) } else { 0 }
}

/// The keys whose words, one key after another, are `words`.
#[inline(always)]
pub(super) fn keys_in<K: Key>(words: &[u64]) -> impl ExactSizeIterator<Item = K> + Clone {
    words.chunks_exact(K::WORDS).map(K::from_slice)
}

impl Key for u64 {}

/// A key of several words. An array's own order would start at its lowest word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Wide<K>(K);

impl<K: Words> Key for Wide<K> {}

impl<K: Words> Words for Wide<K> {
    const WORDS: usize = K::WORDS;

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self.0.word(index)
    }
    #[inline(always)]
    fn from_words(word: impl FnMut(usize) -> u64) -> Self {
        Self(K::from_words(word))
    }
}

impl<K: Words> PartialOrd for Wide<K> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// With no branch, which merges and sorts rely on. Two words compare in two instructions.
    #[inline(always)]
    fn lt(&self, other: &Self) -> bool {
        let mut is_less = false;
        for pair in 0..K::WORDS.div_ceil(2) {
            let join = |key: &Self| {
                u128::from(key.word(2 * pair)) | u128::from(word_or_zero(key, 2 * pair + 1)) << 64
            };
            let (mine, theirs) = (join(self), join(other));
            is_less = (mine < theirs) | (mine == theirs) & is_less;
        }
        is_less
    }
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        !other.lt(self)
    }
    #[inline(always)]
    fn gt(&self, other: &Self) -> bool {
        other.lt(self)
    }
    #[inline(always)]
    fn ge(&self, other: &Self) -> bool {
        !self.lt(other)
    }
}

impl<K: Words> Ord for Wide<K> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.gt(other).cmp(&self.lt(other))
    }
}
