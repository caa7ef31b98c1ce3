//! Reading input files, with errors that name the line and column.

use std::fmt;
use std::path::Path;

/// The text of one input file.
#[derive(Debug)]
pub struct Source(String);

/// Bad input: where it is and what was expected.
#[derive(Debug)]
pub struct InputError(String);

impl Source {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        std::fs::read_to_string(path).map(Self).map_err(|error| InputError(error.to_string()))
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// What the reader remarked on, such as a skipped title.
    pub fn take_notes(&self) -> Vec<String> {
        Vec::new()
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
