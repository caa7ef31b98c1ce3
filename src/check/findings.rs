//! Keeps, of each kind of finding, the one nearest to a start.

use std::collections::{BTreeMap, HashSet};

use super::report::{Finding, Kind, Witness};

/// A finding's message and witnesses.
pub(super) type Evidence = (String, Vec<Witness>);

#[derive(Default)]
pub(super) struct Findings(BTreeMap<Kind, Nearest>);

struct Nearest {
    depth: usize,
    evidence: Evidence,
    classes: HashSet<usize>,
}

impl Findings {
    /// Whether a finding at `depth` would be the one to show, so that its evidence is worth writing.
    pub(super) fn wants(&self, kind: Kind, depth: usize) -> bool {
        self.0.get(&kind).is_none_or(|nearest| depth < nearest.depth)
    }

    pub(super) fn add(&mut self, kind: Kind, class: usize, depth: usize, evidence: Option<Evidence>) {
        let blank = || Nearest { depth, evidence: Evidence::default(), classes: HashSet::new() };
        let nearest = self.0.entry(kind).or_insert_with(blank);
        nearest.classes.insert(class);
        if let Some(evidence) = evidence {
            (nearest.depth, nearest.evidence) = (depth, evidence);
        }
    }

    pub(super) fn has_any(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|kind| self.0.contains_key(kind))
    }

    pub(super) fn remove(&mut self, kind: Kind) {
        self.0.remove(&kind);
    }

    pub(super) fn into_list(self) -> Vec<Finding> {
        let finding = |(kind, Nearest { evidence: (message, witnesses), classes, .. })| Finding {
            kind,
            message,
            witnesses,
            count: HashSet::len(&classes),
        };
        self.0.into_iter().map(finding).collect()
    }
}
