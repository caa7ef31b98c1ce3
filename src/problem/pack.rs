//! Small values packed into one `u64`.
