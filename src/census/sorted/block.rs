//! The compression of sorted keys. This is part of the checkpoint format.
//!
//! A block holds the gaps between up to 256 / W keys of W words each. Gaps between packed states
//! vary wildly in size, so each block picks four widths, and each gap takes two bits to name the
//! narrowest that fits.
//!
//! | Bytes | Holds, little-endian |
//! |---|---|
//! | 8 W, 8 W | the first and the last key |
//! | 1 | the number of gaps |
//! | 4 × 1, or 4 × 2 if W is over 1 | the widths, in bits |
//! | 2 | the length of the packed gaps |
//! | one for four gaps | each gap's choice of width |
//! | the rest | each gap less one, packed from the low bit up |

use crate::census::key::{Key, keys_in};

const BLOCK_WORDS: usize = 256;
const PACKED_BYTES: usize = BLOCK_WORDS * 8;
/// The share of a block's gaps, in 16ths, that each of the three narrower widths should cover.
const COVERAGE: [usize; 3] = [6, 11, 15];
const SAMPLE_STEP: usize = 7;
/// The widest value that one unaligned word can carry at any bit offset.
const WORD_BITS: u16 = 56;

/// Packed gaps, with room to touch two whole words at the last byte.
type Packed = [u8; PACKED_BYTES + 16];

pub(super) const fn block_keys<K: Key>() -> usize {
    BLOCK_WORDS / K::WORDS
}

pub(super) const fn max_block_bytes<K: Key>() -> usize {
    16 * K::WORDS + 3 + 4 * width_bytes::<K>() + block_keys::<K>() / 4 + PACKED_BYTES
}

const fn width_bytes<K: Key>() -> usize {
    if K::WORDS == 1 { 1 } else { 2 }
}

/// Appends a block of 1 to [`block_keys`] strictly increasing keys.
pub(super) fn encode<K: Key>(keys: &[K], out: &mut Vec<u8>) {
    let count = keys.len() - 1;
    // In words, as the length of an array cannot depend on `K`.
    let mut gaps = [0; BLOCK_WORDS];
    for ((words, before), &after) in gaps.chunks_exact_mut(K::WORDS).zip(keys).zip(&keys[1..]) {
        words.iter_mut().zip(before.gap_to(after).words()).for_each(|(slot, word)| *slot = word);
    }
    let widths = choose_widths::<K>(&gaps[..count * K::WORDS]);
    let [narrow, middle, wide, _] = widths.map(low_bits::<K>);

    let (mut choices, mut gap_widths) = ([0; BLOCK_WORDS], [0; BLOCK_WORDS]);
    for index in 0..count.min(block_keys::<K>()) {
        let gap = K::from_slice(&gaps[index * K::WORDS..]);
        choices[index] = u8::from(gap > narrow) + u8::from(gap > middle) + u8::from(gap > wide);
        gap_widths[index] = widths[usize::from(choices[index])];
    }

    let mut packed = [0; _];
    let mut writer = BitWriter { packed: &mut packed, position: 0, pending: 0 };
    let pairs = gaps.chunks_exact(2 * K::WORDS).zip(gap_widths.as_chunks().0).take(count.div_ceil(2));
    for (pair, &[first_width, second_width]) in pairs {
        let (first, second) = pair.split_at(K::WORDS);
        if first_width + second_width <= WORD_BITS {
            writer.write_word(first[0] | second[0] << first_width, first_width + second_width);
        } else {
            writer.write(first, first_width);
            writer.write(second, second_width);
        }
    }
    let packed_len = writer.position.div_ceil(8);

    keys[0].words().chain(keys[count].words()).for_each(|word| out.extend(word.to_le_bytes()));
    out.push(count as u8);
    widths.iter().for_each(|width| out.extend(&width.to_le_bytes()[..width_bytes::<K>()]));
    out.extend((packed_len as u16).to_le_bytes());
    let fours = &choices.as_chunks().0[..count.div_ceil(4)];
    out.extend(fours.iter().map(|[a, b, c, d]| a | b << 2 | c << 4 | d << 6));
    out.extend_from_slice(&packed[..packed_len]);
}

/// The widest fits every gap. The others are judged from a sample, which is quicker.
fn choose_widths<K: Key>(gaps: &[u64]) -> [u16; 4] {
    let samples = (gaps.len() / K::WORDS).div_ceil(SAMPLE_STEP);
    // Keys of W words get widths that are multiples of W, so that one size of histogram serves all.
    let mut histogram = [0_u8; 65];
    for sample in gaps.chunks(SAMPLE_STEP * K::WORDS) {
        histogram[(K::from_slice(sample).bit_length() as usize).div_ceil(K::WORDS)] += 1;
    }
    let widest = keys_in(gaps).fold(K::zero(), |all, gap| all.zip_words(gap, |a, b| a | b)).bit_length();
    let mut widths = [widest as u16; 4];
    let (mut steps, mut covered) = (0, usize::from(histogram[0]));
    for (width, share) in widths.iter_mut().zip(COVERAGE) {
        while covered * 16 < samples * share {
            steps += 1;
            covered += usize::from(histogram[steps]);
        }
        *width = (*width).min((steps * K::WORDS) as u16);
    }
    widths
}

struct BitWriter<'p> {
    packed: &'p mut Packed,
    /// In bits.
    position: usize,
    /// The bits of the byte that is not yet full.
    pending: u64,
}

impl BitWriter<'_> {
    /// Takes no branch on the width of a wide value: the zeros above it are written over later.
    #[inline(always)]
    fn write(&mut self, words: &[u64], width: u16) {
        if words.len() == 1 && width <= WORD_BITS {
            return self.write_word(words[0], width);
        }
        let mut carry = self.pending;
        for (index, &word) in words.iter().enumerate() {
            let shifted = u128::from(word) << (self.position % 8);
            self.store(8 * index, shifted as u64 | carry);
            carry = (shifted >> 64) as u64;
        }
        self.store(8 * words.len(), carry);
        self.position += usize::from(width);
        self.pending = self.packed[self.position / 8 % PACKED_BYTES].into();
    }

    #[inline(always)]
    fn write_word(&mut self, value: u64, width: u16) {
        let used = self.position % 8;
        let word = self.pending | value << used;
        self.store(0, word);
        self.pending = word >> ((used + usize::from(width)) & !7);
        self.position += usize::from(width);
    }

    #[inline(always)]
    fn store(&mut self, bytes_ahead: usize, word: u64) {
        let byte = self.position / 8 % PACKED_BYTES + bytes_ahead;
        self.packed[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
    }
}

#[inline(always)]
fn low_bits<K: Key>(width: u16) -> K {
    K::from_words(|index| u64::MAX.unbounded_shr((64 * (index as u32 + 1)).saturating_sub(width.into())))
}

/// At least [`WORD_BITS`] bits from `position` on.
#[inline(always)]
fn short_word_at(packed: &Packed, position: usize) -> u64 {
    let byte = position / 8 % PACKED_BYTES;
    packed[byte..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word)) >> (position % 8)
}

#[inline(always)]
fn word_at(packed: &Packed, position: usize) -> u64 {
    let byte = position / 8 % PACKED_BYTES;
    (packed[byte..].first_chunk().map_or(0, |pair| u128::from_le_bytes(*pair)) >> (position % 8)) as u64
}

#[inline(always)]
fn split_key<K: Key>(bytes: &[u8]) -> Option<(K, &[u8])> {
    let (key, rest) = bytes.split_at_checked(8 * K::WORDS)?;
    Some((K::from_words(|index| u64::from_le_bytes(key.as_chunks().0[index])), rest))
}

/// A block whose header has been read, so that it can be skipped or decoded.
pub(super) struct Block<'b, K> {
    first: K,
    pub(super) last: K,
    gaps: usize,
    widths: [u16; 4],
    choices: &'b [u8],
    packed: &'b [u8],
}

impl<'b, K: Key> Block<'b, K> {
    /// The block at the front of `bytes` and what follows it, or `None` if it is malformed.
    pub(super) fn split(bytes: &'b [u8]) -> Option<(Self, &'b [u8])> {
        let (first, rest) = split_key(bytes)?;
        let (last, rest) = split_key(rest)?;
        let (&gaps, rest) = rest.split_first()?;
        let (widths, rest) = rest.split_at_checked(4 * width_bytes::<K>())?;
        let widths = std::array::from_fn(|index| match width_bytes::<K>() {
            1 => widths[index].into(),
            _ => u16::from_le_bytes(widths.as_chunks().0[index]),
        });
        let (&packed_len, rest) = rest.split_first_chunk()?;
        let gaps = usize::from(gaps);
        let (choices, rest) = rest.split_at_checked(gaps.div_ceil(4))?;
        let (packed, rest) = rest.split_at_checked(u16::from_le_bytes(packed_len).into())?;
        let widths_fit = widths.iter().all(|&width| usize::from(width) <= 64 * K::WORDS);
        (widths_fit && gaps < block_keys::<K>() && packed.len() <= PACKED_BYTES)
            .then_some((Self { first, last, gaps, widths, choices, packed }, rest))
    }

    /// Replaces `keys` with the block's, or gives `None` if they do not add up to its last key.
    pub(super) fn decode(&self, keys: &mut Vec<K>) -> Option<()> {
        let mut packed: Packed = [0; _];
        packed[..self.packed.len()].copy_from_slice(self.packed);
        let masks = self.widths.map(low_bits::<K>);
        let is_short = self.widths.iter().all(|&width| width <= WORD_BITS);
        // Whole groups of four are decoded, and the spare keys dropped afterwards.
        keys.resize(1 + self.choices.len() * 4, K::zero());
        keys[0] = self.first;
        let (mut key, mut position) = (self.first, 0);
        for (four, &choices) in keys[1..].as_chunks_mut::<4>().0.iter_mut().zip(self.choices) {
            for (index, slot) in four.iter_mut().enumerate() {
                let choice = usize::from(choices >> (2 * index) & 3);
                let gap = if is_short {
                    K::from_words(|index| if index == 0 { short_word_at(&packed, position) } else { 0 })
                } else {
                    K::from_words(|index| word_at(&packed, position + 64 * index))
                };
                position += usize::from(self.widths[choice]);
                key = key.after_gap(gap.zip_words(masks[choice], |gap, mask| gap & mask));
                *slot = key;
            }
        }
        keys.truncate(self.gaps + 1);
        (keys[self.gaps] == self.last).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;

    use super::*;
    use crate::census::key::Wide;

    fn number(key: impl Key) -> BigUint {
        BigUint::from_bytes_le(&key.words().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    /// Words of all zeros and all ones are common, for the carries.
    fn random_block<K: Key>(rng: &mut fastrand::Rng) -> (Vec<K>, Vec<u8>) {
        let most_bits = rng.u16(1..=64 * K::WORDS as u16);
        let count = if rng.bool() { block_keys::<K>() } else { rng.usize(1..=block_keys::<K>()) };
        let mut random_key = || {
            let mask = low_bits::<K>(rng.u16(..=most_bits));
            match rng.u8(..) {
                0 => K::from_words(|_| u64::MAX),
                _ => K::from_words(|index| {
                    mask.word(index) & [0, u64::MAX, rng.u64(..)][rng.usize(..8).min(2)]
                }),
            }
        };
        let mut keys: Vec<K> = (0..count).map(|_| random_key()).collect();
        keys.sort_by_cached_key(|&key| number(key));
        keys.dedup();
        let mut bytes = Vec::new();
        encode(&keys, &mut bytes);
        (keys, bytes)
    }

    /// Reads a block by the table at the top of this file, a bit at a time.
    fn read_plainly(bytes: &[u8], words: usize) -> Vec<BigUint> {
        let mut bits = bytes.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1));
        let mut read = |count| {
            let digits: Vec<u8> = (0..count).map(|_| bits.next().unwrap()).collect();
            BigUint::from_radix_le(&digits, 2).unwrap()
        };
        let small = |number: BigUint| usize::try_from(number).unwrap();
        let (first, last, gaps) = (read(64 * words), read(64 * words), small(read(8)));
        let widths = [(); 4].map(|()| small(read(if words == 1 { 8 } else { 16 })));
        let packed_len = small(read(16));
        let choices: Vec<_> = (0..gaps.next_multiple_of(4)).map(|_| widths[small(read(2))]).collect();
        let mut keys = vec![first];
        for &width in &choices[..gaps] {
            keys.push(&keys[keys.len() - 1] + read(width) + 1_u8);
        }
        assert_eq!(
            (keys.last(), packed_len),
            (Some(&last), choices[..gaps].iter().sum::<usize>().div_ceil(8))
        );
        keys
    }

    fn assert_blocks_come_back<K: Key>(rounds: usize) {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut decoded = Vec::<K>::new();
        for round in 0..rounds {
            let (keys, bytes) = random_block(&mut rng);
            let (block, rest) = Block::split(&bytes).unwrap();
            block.decode(&mut decoded).unwrap();
            assert_eq!((&decoded, rest.len()), (&keys, 0));
            assert!(bytes.len() <= max_block_bytes::<K>());
            assert!(Block::<K>::split(&bytes[..rng.usize(..bytes.len())]).is_none(), "a cut block passed");
            if round % 10 == 0 {
                assert_eq!(read_plainly(&bytes, K::WORDS), keys.into_iter().map(number).collect::<Vec<_>>());
            }
        }
    }

    #[test]
    fn blocks_of_every_gap_size_come_back_whole_or_not_at_all() {
        assert_blocks_come_back::<u64>(3000);
        assert_blocks_come_back::<Wide<u128>>(2000);
        assert_blocks_come_back::<Wide<[u64; 3]>>(2000);
        assert_blocks_come_back::<Wide<[u64; 64]>>(500);
    }

    #[test]
    fn close_keys_take_a_few_bits_each_however_wide_they_are() {
        let base = (7_u128 << 64) - 100;
        let keys: Vec<Wide<u128>> =
            (0..128).map(|index| crate::census::key::recast(base + 3 * index)).collect();
        let mut bytes = Vec::new();
        encode(&keys, &mut bytes);
        // The header, and for each of 127 gaps two bits of choice and two of its own.
        assert_eq!(bytes.len(), 43 + 32 + 32);
    }
}
