//! The manual, followed to the letter, and the `tiles` puzzle as a user runs it.

// The manual's commands are written for a POSIX shell.
#[cfg(unix)]
mod commands;
mod links;
mod pages;
mod tiles_input;
mod tiles_tables;
mod user;
