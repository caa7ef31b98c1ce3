//! Keys that are a fixed number of 64-bit words.

use std::fmt::Debug;
use std::hash::Hash;

/// A key of a fixed width: `u64`, `u128` or `[u64; N]`. No other type can implement this.
///
/// These get the fast tables, and can go to disk or across a network.
pub trait PackedKey: Words {}

/// A key as a number in base 2^64, whose word 0 is the lowest. It has no public name, which seals [`PackedKey`].
pub trait Words: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The number of words.
    const WORDS: usize;

    /// The word at `index`, which is below [`WORDS`](Self::WORDS).
    fn word(&self, index: usize) -> u64;
    /// Asks for each word once, from the lowest.
    fn from_words(word: impl FnMut(usize) -> u64) -> Self;
    /// Sets `bits` in the word at `index`.
    fn or_word(&mut self, index: usize, bits: u64);
}

impl PackedKey for u64 {}
impl PackedKey for u128 {}
impl<const N: usize> PackedKey for [u64; N] {}

impl Words for u64 {
    const WORDS: usize = 1;

    #[inline(always)]
    fn word(&self, _: usize) -> u64 {
        *self
    }
    #[inline(always)]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
        word(0)
    }
    #[inline(always)]
    fn or_word(&mut self, _: usize, bits: u64) {
        *self |= bits;
    }
}

impl Words for u128 {
    const WORDS: usize = 2;

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        (self >> (64 * index)) as u64
    }
    #[inline(always)]
    fn from_words(mut word: impl FnMut(usize) -> u64) -> Self {
        u128::from(word(0)) | u128::from(word(1)) << 64
    }
    #[inline(always)]
    fn or_word(&mut self, index: usize, bits: u64) {
        *self |= u128::from(bits) << (64 * index);
    }
}

impl<const N: usize> Words for [u64; N] {
    const WORDS: usize = N;

    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self[index]
    }
    #[inline(always)]
    fn from_words(word: impl FnMut(usize) -> u64) -> Self {
        std::array::from_fn(word)
    }
    #[inline(always)]
    fn or_word(&mut self, index: usize, bits: u64) {
        self[index] |= bits;
    }
}
