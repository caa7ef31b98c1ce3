//! Turns each Rust block of the README and the manual into a test of this crate.
//!
//! Doctests are compiled without debug info and with no optimisation, unlike any user's program.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let (readme, docs) = ("../../README.md", "../../docs");
    println!("cargo::rerun-if-changed={readme}\ncargo::rerun-if-changed={docs}");
    let mut pages = vec![PathBuf::from(readme)];
    for entry in fs::read_dir(docs)? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md"));
    pages.sort();

    let mut tests = String::new();
    for page in pages {
        tests += &tests_of(&page).map_err(|error| format!("{}: {error}", page.display()))?;
    }
    if tests.is_empty() {
        return Err("the manual has no Rust block".into());
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("manual.rs"), tests)?)
}

/// A module for each Rust block, named after its page and line.
fn tests_of(page: &Path) -> Result<String, Box<dyn Error>> {
    let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace(['-', '.'], "_");
    let text = fs::read_to_string(page)?;
    let mut lines = text.lines().zip(1..);
    let mut tests = String::new();
    while let Some((line, number)) = lines.next() {
        let Some(tags) = line.trim().strip_prefix("```rust") else { continue };
        let attribute = match tags.trim_start_matches([',', ' ']) {
            "" => "",
            "no_run" => "#[ignore = \"the manual marks it no_run\"]",
            other => return Err(format!("line {number}: the tag `{other}` is not supported").into()),
        };
        let block = lines.by_ref().map(|(line, _)| line).take_while(|line| line.trim() != "```");
        let program = with_main(&block.map(unhidden).collect::<Vec<_>>().join("\n"));
        tests += &format!(
            "mod {name}_line_{number} {{\n{program}\n\
             #[test] {attribute} fn runs() -> impl std::process::Termination {{ main() }}\n}}\n"
        );
    }
    Ok(tests)
}

/// Rustdoc compiles a line that starts with `# `, though it does not show it.
fn unhidden(line: &str) -> &str {
    match line.trim() {
        "#" => "",
        trimmed => trimmed.strip_prefix("# ").unwrap_or(line),
    }
}

/// Wraps a block as rustdoc does.
fn with_main(code: &str) -> String {
    if code.lines().any(|line| line.starts_with("fn main(")) {
        code.into()
    } else if code.trim_end().ends_with("(())") {
        format!("fn main() -> Result<(), impl std::fmt::Debug> {{\n{code}\n}}")
    } else {
        format!("fn main() {{\n{code}\n}}")
    }
}
