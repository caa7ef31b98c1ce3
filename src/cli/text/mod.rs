//! Reading input files, with errors that name the line and column.

mod code;
mod declared;
mod decode;
mod document;
mod error;
mod lines;
mod matrix;
mod notes;
mod source;
mod span;

pub use error::InputError;
pub use lines::{Lines, is_mostly};
pub use matrix::Matrix;
pub use source::Source;
pub use span::Span;
