//! Relative links lead to a file, and to a heading in it.

use std::path::Path;

use crate::pages::{self, Page};
use crate::user::root;

/// The targets of the links and images in a line, outside code spans.
fn targets(line: &str) -> impl Iterator<Item = &str> {
    let outside_code = line.split('`').step_by(2);
    outside_code.flat_map(|text| text.split("](").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0))
}

/// The anchor that GitHub gives to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').collect()
}

fn resolves(from: &str, target: &str) -> bool {
    let (file, wanted) = target.split_once('#').unwrap_or((target, ""));
    let path = if file.is_empty() { from.into() } else { Path::new(from).with_file_name(file) };
    let has_heading =
        |page: Page| page.prose().any(|line| line.text.starts_with('#') && anchor(&line.text) == wanted);
    root().join(&path).exists() && (wanted.is_empty() || has_heading(Page::read(path.to_str().unwrap())))
}

#[test]
fn every_relative_link_resolves() {
    let mut broken = Vec::new();
    for page in pages::all() {
        for line in page.prose() {
            let relative = targets(&line.text).filter(|target| !target.contains("://"));
            let unresolved = relative.filter(|target| !resolves(&page.path, target));
            broken.extend(unresolved.map(|target| format!("{}:{}: {target}", page.path, line.number)));
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}

#[test]
fn a_broken_link_would_be_found() {
    assert!(targets("[`a`](one.md), `b[0](no)` and ![c](two.png#x)").eq(["one.md", "two.png#x"]));
    assert!(resolves("docs/engines.md", "../README.md#cargo-features"));
    assert!(!resolves("docs/engines.md", "README.md"));
    assert!(!resolves("docs/engines.md", "#cargo-features"));
}
