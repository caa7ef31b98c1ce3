//! Shared by the tests that send signals.

/// Call before starting a child. The program leaves ignored signals alone, and tests that run under
/// `nohup` or in the background would hand some down. A handled one starts with its default.
pub(crate) fn stop_ignoring() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT};
        use std::sync::{Arc, Once};

        static DONE: Once = Once::new();
        DONE.call_once(|| {
            for signal in [SIGHUP, SIGINT] {
                signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
            }
        });
    }
}
