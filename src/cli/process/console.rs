//! Ctrl-C on systems without Unix's signals.

use std::{fs, process};

use crate::cli::failure::Status;
use crate::output::Leftover;

/// The handler cannot be removed. Between commands, it ends the program as if it were not there.
pub(super) struct Handlers;

impl Handlers {
    pub(super) fn install() -> Self {
        // This fails if there is a handler already, ours or the user's, which then stays.
        let _ = ctrlc::try_set_handler(super::on_ctrl_c);
        Self
    }
}

pub(super) fn end_by_ctrl_c() -> ! {
    Leftover::remove_all_before_exit(|path| {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    });
    process::exit(Status::Interrupted.code().into())
}
