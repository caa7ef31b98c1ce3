//! The Markdown pages, split into prose and fenced blocks.

use crate::user::root;

pub(crate) struct Page {
    /// From the repository's root.
    pub(crate) path: String,
    pub(crate) lines: Vec<Line>,
}

pub(crate) struct Line {
    pub(crate) number: usize,
    pub(crate) text: String,
    /// The language of the fenced block that the line is in.
    pub(crate) block: Option<String>,
}

impl Page {
    pub(crate) fn read(path: &str) -> Self {
        let mut block = None;
        let mut lines = Vec::new();
        for (number, text) in (1..).zip(std::fs::read_to_string(root().join(path)).unwrap().lines()) {
            match text.trim_start().strip_prefix("```") {
                Some(language) => block = block.is_none().then(|| language.to_owned()),
                None => lines.push(Line { number, text: text.to_owned(), block: block.clone() }),
            }
        }
        assert_eq!(block, None, "{path} ends inside a block");
        Self { path: path.to_owned(), lines }
    }

    pub(crate) fn prose(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.block.is_none())
    }
}

pub(crate) fn all() -> Vec<Page> {
    let mut pages = Vec::new();
    for folder in ["", "problems/", "docs/"] {
        let names = root().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let paths = names.map(|name| format!("{folder}{}", name.display()));
        pages.extend(paths.filter(|path| path.ends_with(".md")).map(|path| Page::read(&path)));
    }
    pages
}

#[test]
fn every_page_with_rust_is_a_doctest() {
    let library = std::fs::read_to_string(root().join("src/lib.rs")).unwrap();
    for page in all() {
        let has_rust = page.lines.iter().flat_map(|line| &line.block).any(|block| block.starts_with("rust"));
        let is_listed = library.contains(&format!("include_str!(\"../{}\")", page.path));
        assert!(is_listed || !has_rust, "src/lib.rs must list {}", page.path);
    }
}

#[test]
fn the_readme_lists_every_page_of_the_manual() {
    let readme = Page::read("README.md");
    for page in all().iter().filter(|page| page.path.starts_with("docs/")) {
        let link = format!("]({})", page.path);
        assert!(readme.prose().any(|line| line.text.contains(&link)), "no link to {}", page.path);
    }
}
