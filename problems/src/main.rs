//! The `statewalk` command.

use std::process::ExitCode;

use statewalk::cli::App;

fn main() -> ExitCode {
    App::new("statewalk").run()
}
