//! Telling apart states that have one key.

use std::collections::HashSet;
use std::fmt::{self, Debug, Write};
use std::hash::{DefaultHasher, Hasher};

use crate::store::KeyHasher;

/// The class and the [`fingerprint`] of each node.
#[derive(Default)]
pub(super) struct Looks(HashSet<(usize, u64), KeyHasher>);

impl Looks {
    pub(super) fn contains(&self, look: (usize, u64)) -> bool {
        self.0.contains(&look)
    }

    pub(super) fn insert(&mut self, look: (usize, u64)) {
        self.0.insert(look);
    }
}

/// A hash of the state's `Debug` text, since states need be neither `Hash` nor `Eq`.
///
/// It only steers the exploration: no accusation rests on it.
pub(super) fn fingerprint(state: &dyn Debug) -> u64 {
    /// A state may print a whole map or its whole history.
    const MOST_BYTES: usize = 4096;

    struct Digest(DefaultHasher, usize);

    impl Write for Digest {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.write(text.as_bytes());
            self.1 += text.len();
            if self.1 < MOST_BYTES { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut digest = Digest(DefaultHasher::new(), 0);
    let _ = write!(digest, "{state:?}");
    digest.0.finish()
}
