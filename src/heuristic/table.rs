use std::fmt;

use crate::store::{Charge, Exhausted, advise_huge_pages};

/// The exact cost to the nearest goal, for each state of a small problem with dense keys.
///
/// An entry takes one byte, or four if some distance is 255 or more.
///
/// ```
/// use statewalk::{Adapt, Options, heuristic::DistanceTable};
///
/// // A dial of 100 positions that turns one back or seven on, to be set to 0.
/// let dial = statewalk::from_fn(0_u64, |&n| [(n + 99) % 100, (n + 7) % 100], |&n| n == 0)
///     .with_predecessors([0], |&n| [((n + 1) % 100, 1), ((n + 93) % 100, 1)])
///     .with_key_bound(100);
/// let table = DistanceTable::build(&dial, &Options::new())?;
/// assert_eq!(table.get(87), Some(3));
/// # Ok::<(), statewalk::Error<u32>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct DistanceTable {
    // One of these is empty. The greatest value of each type means "no goal can be reached".
    pub(super) narrow: Vec<u8>,
    pub(super) wide: Vec<u32>,
}

impl DistanceTable {
    /// The distance of the entry at `index`; `None` if no goal can be reached, or there is no such entry.
    #[inline]
    pub fn get(&self, index: u64) -> Option<u32> {
        let index = usize::try_from(index).ok()?;
        match self.narrow.get(index) {
            Some(&distance) => (distance != u8::MAX).then_some(distance.into()),
            None => self.wide.get(index).copied().filter(|&distance| distance != u32::MAX),
        }
    }

    /// The number of entries.
    pub fn entries(&self) -> u64 {
        (self.narrow.len() + self.wide.len()) as u64
    }

    pub(super) fn unreached(entries: usize, charge: &mut Charge) -> Result<Self, Exhausted> {
        charge.add(entries)?;
        Ok(Self { narrow: filled(entries, u8::MAX)?, wide: Vec::new() })
    }

    /// Sets an entry that is within the table, unless it is set already.
    #[inline]
    pub(super) fn reach(
        &mut self,
        index: usize,
        distance: u32,
        charge: &mut Charge,
    ) -> Result<(), Exhausted> {
        if self.get(index as u64).is_some() {
            return Ok(());
        }
        match (self.narrow.get_mut(index), u8::try_from(distance)) {
            (Some(entry), Ok(distance)) if distance < u8::MAX => *entry = distance,
            _ => {
                self.widen(charge)?;
                self.wide[index] = distance;
            }
        }
        Ok(())
    }

    fn widen(&mut self, charge: &mut Charge) -> Result<(), Exhausted> {
        if self.wide.is_empty() {
            charge.add(self.narrow.len().saturating_mul(4))?;
            let mut wide = filled(self.narrow.len(), u32::MAX)?;
            (0..).zip(&mut wide).for_each(|(index, entry)| *entry = self.get(index).unwrap_or(u32::MAX));
            charge.release(self.narrow.len());
            *self = Self { narrow: Vec::new(), wide };
        }
        Ok(())
    }
}

/// Entries that will be read at random.
pub(super) fn filled<T: Copy>(len: usize, value: T) -> Result<Vec<T>, Exhausted> {
    let mut entries = Vec::new();
    entries.try_reserve_exact(len).map_err(|_| Exhausted::Memory)?;
    advise_huge_pages(&mut entries);
    entries.resize(len, value);
    Ok(entries)
}

impl fmt::Debug for DistanceTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DistanceTable").field("entries", &self.entries()).finish_non_exhaustive()
    }
}
