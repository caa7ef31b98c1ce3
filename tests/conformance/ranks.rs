//! Ranks of permutations and combinations, against plain enumeration.

use statewalk::heuristic::{Combinations, Permutations};

/// Every row of `k` values up to `n` inclusive, in lexicographic order.
fn rows(n: u8, k: usize) -> Vec<Vec<u8>> {
    let longer = |row: Vec<u8>| (0..=n).map(move |value| [&row[..], &[value]].concat());
    (0..k).fold(vec![Vec::new()], |rows, _| rows.into_iter().flat_map(longer).collect())
}

#[test]
fn permutations_are_numbered_in_order_and_no_other_row_is() {
    for (n, k) in (0..=5).flat_map(|n| (0..=n).map(move |k| (n, k))).chain([(25, 3), (64, 2)]) {
        let (ranks, mut next) = (Permutations::new(n, k).unwrap(), 0);
        for row in rows(n as u8, k) {
            let is_legal = (0..k).all(|at| usize::from(row[at]) < n && !row[..at].contains(&row[at]));
            assert_eq!(ranks.rank(&row), is_legal.then_some(next), "{row:?} of {n}");
            if is_legal {
                assert_eq!(ranks.unrank::<6>(next).unwrap()[..], [&row[..], &[0; 6][k..]].concat());
                next += 1;
            }
        }
        assert_eq!((ranks.count(), ranks.unrank::<6>(next)), (next, None));
    }
}

#[test]
fn permutations_hold_at_their_limits() {
    let twenty = Permutations::new(20, 20).unwrap();
    let last: [u8; 20] = std::array::from_fn(|place| 19 - place as u8);
    assert_eq!(twenty.count(), 2_432_902_008_176_640_000);
    assert_eq!(twenty.rank(&last), Some(twenty.count() - 1));
    assert_eq!(twenty.unrank(twenty.count() - 1), Some(last));
    assert_eq!(
        (twenty.rank(&[255; 20]), twenty.rank(&last[1..]), twenty.unrank::<19>(0)),
        (None, None, None)
    );
    assert_eq!(Permutations::new(64, 2).unwrap().rank(&[1, 64 + 2]), None);
    assert_eq!([(21, 21), (3, 4), (65, 1)].map(|(n, k)| Permutations::new(n, k)), [None; 3]);
}

#[test]
fn combinations_are_numbered_in_order_and_no_other_set_is() {
    for (n, k) in (0..=10).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        let (ranks, mut next) = (Combinations::new(n, k).unwrap(), 0);
        for set in 0_u64..2 << n {
            let is_legal = set < 1 << n && set.count_ones() as usize == k;
            assert_eq!(ranks.rank(set), is_legal.then_some(next), "{set:b} of {n}");
            if is_legal {
                assert_eq!(ranks.unrank(next), Some(set));
                next += 1;
            }
        }
        assert_eq!((ranks.count(), ranks.unrank(next)), (next, None));
    }
}

#[test]
fn combinations_hold_at_their_limits() {
    let (half, all) = (Combinations::new(64, 32).unwrap(), Combinations::new(64, 64).unwrap());
    assert_eq!(half.count(), 1_832_624_140_942_590_534);
    assert_eq!(half.rank(u64::MAX << 32), Some(half.count() - 1));
    assert_eq!(half.unrank(half.count() - 1), Some(u64::MAX << 32));
    assert_eq!((all.rank(u64::MAX), all.unrank(0)), (Some(0), Some(u64::MAX)));
    assert_eq!([(3, 4), (65, 1)].map(|(n, k)| Combinations::new(n, k)), [None; 2]);
}
