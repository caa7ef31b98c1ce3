//! The command line, for any puzzle: implement [`Plugin`] and register it with an [`App`].

mod app;
mod commands;
mod engine_flags;
mod excerpt;
mod failure;
mod flags;
mod instances;
mod job;
mod list;
mod memory;
mod output;
mod plugin;
mod process;
mod progress;
mod puzzle;
mod puzzle_flags;
mod refused;
mod saving;
mod scale_flags;
mod text;
mod typed;

pub use app::App;
pub use flags::{Flag, Flags};
pub use instances::Instances;
pub use plugin::Plugin;
pub use text::*;
