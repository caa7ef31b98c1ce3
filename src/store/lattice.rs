//! Spreads keys that are a few coordinates more evenly than a random hash would.
//!
//! The sum of the coordinates, each times an irrational fraction, gives neighbouring squares places that are far
//! apart, so a patch of a map has hardly any collisions. It is also quicker than a full mix. On a rare stride
//! it forms clusters, which chains bear; a flat [index](super::index) scatters them.

use std::hash::{Hash, Hasher};

/// As fractions of 2^64: the first two inverse powers of the plastic number, which do in the plane what the golden
/// ratio does on a line, and then those of the square roots of 2 and 3.
const SLOPES: [u64; 4] =
    [0xc13f_a9a9_02a6_328f, 0x91e1_0da5_c79e_7b1d, 0x6a09_e667_f3bc_c909, 0xbb67_ae85_84ca_a73b];

/// A hash whose high half is good, or `None` if `key` is more than four integers.
#[inline(always)]
pub(super) fn lattice_hash<K: Hash>(key: &K) -> Option<u64> {
    if const { !may_be_few_integers::<K>() } {
        return None;
    }
    let mut lattice = Lattice { sum: 0, words: 0 };
    key.hash(&mut lattice);
    (lattice.words <= SLOPES.len()).then_some(lattice.sum)
}

/// Finding out from a key that it has too many parts, as a board of small enums does, would take a pass over it.
const fn may_be_few_integers<K>() -> bool {
    size_of::<K>() <= 16 && size_of::<K>() <= SLOPES.len() * align_of::<K>() && !std::mem::needs_drop::<K>()
}

/// Both halves of the whole product, so that every bit of each factor counts.
#[inline]
pub(super) fn fold_multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

struct Lattice {
    sum: u64,
    words: usize,
}

impl Lattice {
    #[inline(always)]
    fn slope(&self) -> u64 {
        SLOPES[self.words % SLOPES.len()]
    }

    #[inline(always)]
    fn add(&mut self, product: u64) {
        (self.sum, self.words) = (self.sum.wrapping_add(product), self.words + 1);
    }
}

macro_rules! write_narrow {
    ($($method:ident: $integer:ty),*) => {$(
        #[inline(always)]
        fn $method(&mut self, value: $integer) {
            self.add(u64::from(value).wrapping_mul(self.slope()));
        }
    )*};
}

impl Hasher for Lattice {
    write_narrow!(write_u8: u8, write_u16: u16, write_u32: u32);

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        // Folding leaves the high half of a small word's product alone, and spreads the top bits of a large one.
        self.add(fold_multiply(word, self.slope()));
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.write_u64(word as u64);
    }

    #[inline(always)]
    fn write(&mut self, _: &[u8]) {
        self.words = SLOPES.len() + 1;
    }

    fn finish(&self) -> u64 {
        self.sum
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean length of the chain that each of 64 x 64 keys is in, among twice as many chains. A random hash gives 1.5.
    fn mean_chain<K: Hash>(key: impl Fn(i64, i64) -> K) -> f64 {
        let mut chains = vec![0_u32; 1 << 13];
        for square in 0..64 * 64 {
            chains[(lattice_hash(&key(square % 64, square / 64)).unwrap() >> 51) as usize] += 1;
        }
        f64::from(chains.iter().map(|len| len * len).sum::<u32>()) / 4096.0
    }

    #[test]
    fn a_patch_of_a_map_has_fewer_collisions_than_chance_gives() {
        assert!(mean_chain(|x, y| (x as i32 + 300, y as i32 + 9000)) < 1.2);
        assert!(mean_chain(|x, y| (x as usize, y as usize)) < 1.2);
    }

    #[test]
    fn strides_signs_and_high_bits_leave_chains_short() {
        let strides = (0..58).map(|shift| 1 << shift).chain([3, 5, 10, 12, 20, 24, 25, 48, 50, 100, 1000]);
        for stride in strides {
            let means = [
                mean_chain(|x, y| (x * stride, y * stride)),
                mean_chain(|x, y| ((x - 32) * stride, y - 32)),
                mean_chain(|x, y| ((x as f64 * stride as f64).to_bits(), (y as f64 / 2.0).to_bits())),
            ];
            assert!(means.iter().all(|&mean| mean < 6.0), "stride {stride}: {means:?}");
        }
    }

    #[test]
    fn other_keys_are_declined() {
        assert_eq!([lattice_hash(&"a"), lattice_hash(&[1_u8, 2]), lattice_hash(&(1, 2, 3, 4, 5))], [None; 3]);
        assert_eq!(lattice_hash(&vec![(1, 2)]), None);
        assert!(!may_be_few_integers::<[Option<bool>; 9]>() && may_be_few_integers::<(i32, i32, u8)>());
    }
}
