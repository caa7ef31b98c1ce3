//! Dense numbers for arrangements and for sets, to serve as keys and as indices into tables.

/// The values fit the bits of a `u64`.
const MOST_VALUES: usize = 64;

/// Numbers the ways to put `k` different values below `n` in a row, in lexicographic order.
///
/// With `k == n` these are the permutations. With fewer, they can be the places of `k` pieces on
/// `n` squares. Every call checks its input, in release builds too, and none allocates.
///
/// ```
/// use statewalk::heuristic::Permutations;
///
/// const SIX_TILES: Permutations = Permutations::new(25, 6).unwrap();
/// assert_eq!(SIX_TILES.count(), 127_512_000);
/// assert_eq!(SIX_TILES.rank(&[0, 1, 2, 3, 4, 7]), Some(2));
/// assert_eq!(SIX_TILES.unrank(2), Some([0, 1, 2, 3, 4, 7]));
/// assert_eq!(SIX_TILES.rank(&[0, 1, 2, 3, 4, 4]), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permutations {
    n: usize,
    k: usize,
    count: u64,
}

impl Permutations {
    /// `None` unless `k <= n <= 64` and the count fits a `u64`, as that of all permutations of 20 does.
    pub const fn new(n: usize, k: usize) -> Option<Self> {
        if k > n || n > MOST_VALUES {
            return None;
        }
        let (mut count, mut place) = (1_u64, 0);
        while place < k {
            let Some(more) = count.checked_mul((n - place) as u64) else { return None };
            (count, place) = (more, place + 1);
        }
        Some(Self { n, k, count })
    }

    /// How many there are: n! / (n − k)!. Every rank is below this.
    pub const fn count(&self) -> u64 {
        self.count
    }

    /// The number of `values`; `None` unless they are `k` different values below `n`.
    #[inline(always)]
    pub fn rank(&self, values: &[u8]) -> Option<u64> {
        if values.len() != self.k {
            return None;
        }
        // Faults are gathered for one branch at the end, so until then the sums may wrap.
        let (mut rank, mut used, mut repeated, mut greatest) = (0_u64, 0_u64, 0, 0);
        for (place, &value) in values.iter().enumerate() {
            let bit = 1_u64.wrapping_shl(value.into());
            let unused_below = u64::from(value) - u64::from((used & (bit - 1)).count_ones());
            rank = rank.wrapping_mul((self.n - place) as u64).wrapping_add(unused_below);
            repeated |= used & bit;
            used |= bit;
            greatest = greatest.max(value);
        }
        (repeated == 0 && (values.is_empty() || usize::from(greatest) < self.n)).then_some(rank)
    }

    /// The values with this `rank`; `None` if it is not below the count, or if `LEN` is less than `k`.
    ///
    /// A longer array ends in zeros, so `k` need not be known when compiling.
    #[inline(always)]
    pub fn unrank<const LEN: usize>(&self, mut rank: u64) -> Option<[u8; LEN]> {
        if rank >= self.count || LEN < self.k {
            return None;
        }
        let mut values = [0; LEN];
        for place in (0..self.k).rev() {
            let choices = (self.n - place) as u64;
            let value = (rank % choices) as u8;
            rank /= choices;
            values[place] = value;
            // The later values were numbered as if this one did not exist.
            values[place + 1..self.k].iter_mut().for_each(|later| *later += u8::from(*later >= value));
        }
        Some(values)
    }
}

/// Numbers the sets of `k` values below `n`. A set is a mask of bits, and a greater mask has a greater rank.
///
/// These can be the places of `k` like pieces on `n` squares. Every call checks its input, in
/// release builds too, and none allocates.
///
/// ```
/// use statewalk::heuristic::Combinations;
///
/// const FOUR_EDGES: Combinations = Combinations::new(12, 4).unwrap();
/// assert_eq!(FOUR_EDGES.count(), 495);
/// assert_eq!(FOUR_EDGES.rank(0b11011), Some(2));
/// assert_eq!(FOUR_EDGES.unrank(2), Some(0b11011));
/// assert_eq!(FOUR_EDGES.rank(0b111), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combinations {
    n: usize,
    k: usize,
}

/// `CHOOSE[k][n]` is the number of sets of `k` values below `n`.
static CHOOSE: [[u64; MOST_VALUES + 1]; MOST_VALUES + 1] = {
    let mut choose = [[0; MOST_VALUES + 1]; MOST_VALUES + 1];
    choose[0] = [1; MOST_VALUES + 1];
    let mut cell = 0;
    while cell < MOST_VALUES * MOST_VALUES {
        let (k, n) = (cell / MOST_VALUES, cell % MOST_VALUES);
        choose[k + 1][n + 1] = choose[k][n] + choose[k + 1][n];
        cell += 1;
    }
    choose
};

impl Combinations {
    /// `None` unless `k <= n <= 64`.
    pub const fn new(n: usize, k: usize) -> Option<Self> {
        if k <= n && n <= MOST_VALUES { Some(Self { n, k }) } else { None }
    }

    /// How many there are: n choose k. Every rank is below this.
    pub const fn count(&self) -> u64 {
        CHOOSE[self.k][self.n]
    }

    /// The number of `set`; `None` unless it has `k` bits, all among the lowest `n`.
    #[inline]
    pub fn rank(&self, mut set: u64) -> Option<u64> {
        if set.count_ones() as usize != self.k || set.unbounded_shr(self.n as u32) != 0 {
            return None;
        }
        let mut rank = 0;
        for choose in &CHOOSE[1..=self.k] {
            rank += choose[set.trailing_zeros() as usize];
            set &= set - 1;
        }
        Some(rank)
    }

    /// The set with this `rank`; `None` if it is not below the count.
    #[inline]
    pub fn unrank(&self, mut rank: u64) -> Option<u64> {
        if rank >= self.count() {
            return None;
        }
        let (mut set, mut value) = (0, self.n);
        for choose in CHOOSE[1..=self.k].iter().rev() {
            value -= 1;
            while choose[value] > rank {
                value -= 1;
            }
            rank -= choose[value];
            set |= 1 << value;
        }
        Some(set)
    }
}
