//! Files that commands are asked to write.

use std::io;
use std::path::Path;

use super::failure::Failure;
use crate::output::Destination;

/// Refuses the output that `flag` names before the search, and not after it, if it cannot be written or is an input.
pub(crate) fn check_writable(path: &Path, flag: &str, inputs: &[&Path]) -> Result<(), Failure> {
    // Opening a pipe waits for its reader, and closing it would end the reading.
    if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Ok(());
    }
    if path
        .canonicalize()
        .is_ok_and(|path| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path)))
    {
        return Err(Failure::usage(format!(
            "{} is the input; choose another name for {flag}",
            path.display()
        )));
    }
    Destination::open(path).map(drop).map_err(|error| cannot_write(path, error))
}

pub(crate) fn cannot_write(path: &Path, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::usage(format!("cannot write {}: {error}", path.display())),
    }
}
