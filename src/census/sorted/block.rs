//! The compression of sorted keys. This is part of the checkpoint format.
//!
//! A block holds the gaps between up to 256 keys. Gaps between packed states vary wildly in size,
//! so each block picks four widths, and each gap takes two bits to name the narrowest that fits.
//!
//! | Bytes | Holds, little-endian |
//! |---|---|
//! | 8, 8 | the first and the last key |
//! | 1 | the number of gaps |
//! | 4 | the widths, in bits |
//! | 2 | the length of the packed gaps |
//! | one for four gaps | each gap's choice of width |
//! | the rest | each gap less one, packed from the low bit up |

pub(super) const BLOCK_KEYS: usize = 256;
pub(super) const MAX_BLOCK_BYTES: usize = 23 + BLOCK_KEYS / 4 + PACKED_BYTES;

const PACKED_BYTES: usize = BLOCK_KEYS * 8;
/// The share of a block's gaps, in 16ths, that each of the three narrower widths should cover.
const COVERAGE: [usize; 3] = [6, 11, 15];
const SAMPLE_STEP: usize = 7;
/// The widest value that one unaligned word can carry at any bit offset.
const WORD_BITS: u8 = 56;

/// Packed gaps, with room to touch a whole word at the last byte.
type Packed = [u8; PACKED_BYTES + 8];

/// Appends a block of 1 to [`BLOCK_KEYS`] strictly increasing keys.
pub(super) fn encode(keys: &[u64], out: &mut Vec<u8>) {
    let count = keys.len() - 1;
    let mut gaps = [0; BLOCK_KEYS];
    for ((gap, before), after) in gaps.iter_mut().zip(keys).zip(&keys[1..]) {
        *gap = after - before - 1;
    }
    let widths = choose_widths(&gaps[..count]);
    let [narrow, middle, wide, _] = widths.map(low_bits);

    let (mut choices, mut gap_widths) = ([0; BLOCK_KEYS], [0; BLOCK_KEYS]);
    for ((&gap, choice), width) in gaps[..count].iter().zip(&mut choices).zip(&mut gap_widths) {
        *choice = u8::from(gap > narrow) + u8::from(gap > middle) + u8::from(gap > wide);
        *width = widths[usize::from(*choice)];
    }

    let mut packed = [0; PACKED_BYTES + 8];
    let mut writer = BitWriter { packed: &mut packed, position: 0, pending: 0 };
    let pairs = gaps.as_chunks().0.iter().zip(gap_widths.as_chunks().0).take(count.div_ceil(2));
    for (&[first, second], &[first_width, second_width]) in pairs {
        if first_width + second_width <= WORD_BITS {
            writer.write_word(first | second << first_width, first_width + second_width);
        } else {
            writer.write(first, first_width);
            writer.write(second, second_width);
        }
    }
    let packed_len = writer.position.div_ceil(8);

    out.extend(keys[0].to_le_bytes());
    out.extend(keys[count].to_le_bytes());
    out.push(count as u8);
    out.extend(widths);
    out.extend((packed_len as u16).to_le_bytes());
    let fours = &choices.as_chunks().0[..count.div_ceil(4)];
    out.extend(fours.iter().map(|[a, b, c, d]| a | b << 2 | c << 4 | d << 6));
    out.extend_from_slice(&packed[..packed_len]);
}

/// The widest fits every gap. The others are judged from a sample, which is quicker.
fn choose_widths(gaps: &[u64]) -> [u8; 4] {
    let bits = |gap: u64| (u64::BITS - gap.leading_zeros()) as u8;
    let sample = gaps.iter().step_by(SAMPLE_STEP);
    let mut histogram = [0_u8; 65];
    sample.clone().for_each(|&gap| histogram[usize::from(bits(gap))] += 1);
    let (mut width, mut covered) = (0, usize::from(histogram[0]));
    let [narrow, middle, wide] = COVERAGE.map(|share| {
        while covered * 16 < sample.len() * share {
            width += 1;
            covered += usize::from(histogram[width]);
        }
        width as u8
    });
    [narrow, middle, wide, bits(gaps.iter().fold(0, |all, gap| all | gap))]
}

struct BitWriter<'p> {
    packed: &'p mut Packed,
    /// In bits.
    position: usize,
    /// The bits of the byte that is not yet full.
    pending: u64,
}

impl BitWriter<'_> {
    #[inline(always)]
    fn write(&mut self, value: u64, width: u8) {
        if width > WORD_BITS {
            self.write_word(value & low_bits(32), 32);
            self.write_word(value >> 32, width - 32);
        } else {
            self.write_word(value, width);
        }
    }

    #[inline(always)]
    fn write_word(&mut self, value: u64, width: u8) {
        let (byte, used) = (self.position / 8 % PACKED_BYTES, self.position % 8);
        let word = self.pending | value << used;
        self.packed[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
        self.pending = word >> ((used + usize::from(width)) & !7);
        self.position += usize::from(width);
    }
}

#[inline(always)]
fn low_bits(width: u8) -> u64 {
    u64::MAX.unbounded_shr(64 - u32::from(width))
}

#[inline(always)]
fn word_at(packed: &Packed, position: usize) -> u64 {
    let byte = position / 8 % PACKED_BYTES;
    packed[byte..].first_chunk().map_or(0, |word| u64::from_le_bytes(*word)) >> (position % 8)
}

/// A block whose header has been read, so that it can be skipped or decoded.
pub(super) struct Block<'b> {
    first: u64,
    pub(super) last: u64,
    gaps: usize,
    widths: [u8; 4],
    choices: &'b [u8],
    packed: &'b [u8],
}

impl<'b> Block<'b> {
    /// The block at the front of `bytes` and what follows it, or `None` if it is malformed.
    pub(super) fn split(bytes: &'b [u8]) -> Option<(Self, &'b [u8])> {
        let (&first, rest) = bytes.split_first_chunk()?;
        let (&last, rest) = rest.split_first_chunk()?;
        let (&gaps, rest) = rest.split_first()?;
        let (&widths, rest) = rest.split_first_chunk::<4>()?;
        let (&packed_len, rest) = rest.split_first_chunk()?;
        let (choices, rest) = rest.split_at_checked(usize::from(gaps).div_ceil(4))?;
        let (packed, rest) = rest.split_at_checked(u16::from_le_bytes(packed_len).into())?;
        let (first, last) = (u64::from_le_bytes(first), u64::from_le_bytes(last));
        (packed.len() <= PACKED_BYTES && widths.iter().all(|&width| width <= 64))
            .then_some((Self { first, last, gaps: gaps.into(), widths, choices, packed }, rest))
    }

    /// Replaces `keys` with the block's, or gives `None` if they do not add up to its last key.
    pub(super) fn decode(&self, keys: &mut Vec<u64>) -> Option<()> {
        let mut packed = [0; PACKED_BYTES + 8];
        packed[..self.packed.len()].copy_from_slice(self.packed);
        let masks = self.widths.map(low_bits);
        // Whole groups of four are decoded, and the spare keys dropped afterwards.
        keys.resize(1 + self.choices.len() * 4, 0);
        keys[0] = self.first;
        let (mut key, mut position) = (self.first, 0);
        for (four, &choices) in keys[1..].as_chunks_mut::<4>().0.iter_mut().zip(self.choices) {
            for (index, slot) in four.iter_mut().enumerate() {
                let choice = usize::from(choices >> (2 * index) & 3);
                let mut gap = word_at(&packed, position);
                if self.widths[choice] > WORD_BITS {
                    gap = gap & low_bits(32) | word_at(&packed, position + 32) << 32;
                }
                position += usize::from(self.widths[choice]);
                key = key.wrapping_add((gap & masks[choice]).wrapping_add(1));
                *slot = key;
            }
        }
        keys.truncate(self.gaps + 1);
        (keys[self.gaps] == self.last).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_block(rng: &mut fastrand::Rng) -> (Vec<u64>, Vec<u8>) {
        let narrowest = rng.u32(0..64);
        let mut keys: Vec<u64> = (0..rng.usize(1..=BLOCK_KEYS))
            .map(|_| if rng.u8(..) == 0 { u64::MAX } else { rng.u64(..) >> rng.u32(narrowest..64) })
            .collect();
        keys.sort_unstable();
        keys.dedup();
        let mut bytes = Vec::new();
        encode(&keys, &mut bytes);
        (keys, bytes)
    }

    #[test]
    fn blocks_of_every_gap_size_come_back() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut decoded = Vec::new();
        for _ in 0..5000 {
            let (keys, bytes) = random_block(&mut rng);
            let (block, rest) = Block::split(&bytes).unwrap();
            block.decode(&mut decoded).unwrap();
            assert_eq!((&decoded, rest.len()), (&keys, 0));
            assert!(bytes.len() <= MAX_BLOCK_BYTES);
        }
    }

    #[test]
    fn a_cut_block_is_refused() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..500 {
            let (_, bytes) = random_block(&mut rng);
            assert!(Block::split(&bytes[..rng.usize(..bytes.len())]).is_none());
        }
    }
}
