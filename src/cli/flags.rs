//! A puzzle's own flags.

use std::collections::BTreeMap;

/// A flag that a puzzle adds to every command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flag {
    pub(super) name: &'static str,
    pub(super) help: &'static str,
    /// `None` for a switch.
    pub(super) value_name: Option<&'static str>,
    pub(super) choices: &'static [&'static str],
}

impl Flag {
    /// `--name VALUE`, which may be repeated.
    pub fn value(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self { name, help, value_name: Some(value_name), choices: &[] }
    }

    /// `--name CHOICE`. Any other value is refused before the reader runs.
    pub fn choice(name: &'static str, choices: &'static [&'static str], help: &'static str) -> Self {
        Self { name, help, value_name: Some("CHOICE"), choices }
    }

    /// `--name`, with no value.
    pub fn switch(name: &'static str, help: &'static str) -> Self {
        Self { name, help, value_name: None, choices: &[] }
    }
}

/// The puzzle's flags as they were given. It also [`has`](Self::has) `textbook` under `--textbook`, so that a puzzle
/// can leave out what published counts did without.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags(BTreeMap<String, Vec<String>>);

impl Flags {
    /// No flags.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `--name value`.
    #[must_use]
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.0.entry(name.to_owned()).or_default().push(value.to_owned());
        self
    }

    /// Leaves `value` as the only one for `name`.
    pub(super) fn only(mut self, name: &str, value: &str) -> Self {
        self.0.remove(name);
        self.with(name, value)
    }

    /// The last value given for `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).last()
    }

    /// Every value given for `name`, in order.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.0.get(name).into_iter().flatten().map(String::as_str)
    }

    /// Whether the flag or switch was given.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}
