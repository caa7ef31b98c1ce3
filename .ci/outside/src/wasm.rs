//! What `wasm.test.js` calls. The module has no imports, so it cannot print.

use std::ffi::{CString, c_char};
use std::panic;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::time::Duration;

use statewalk::{Options, Reason};

use crate::in_memory::CASES;
use crate::lamps::{Switches, unweighted};

static PANIC_TEXT: AtomicPtr<c_char> = AtomicPtr::new(std::ptr::null_mut());

#[unsafe(no_mangle)]
extern "C" fn case_count() -> usize {
    CASES.len()
}

/// Traps if the case fails.
#[unsafe(no_mangle)]
extern "C" fn run_case(number: usize) {
    panic::set_hook(Box::new(|panic| {
        PANIC_TEXT.store(CString::new(panic.to_string()).unwrap_or_default().into_raw(), Relaxed);
    }));
    CASES[number]();
}

/// Why `run_case` trapped, or null if it was no panic.
#[unsafe(no_mangle)]
extern "C" fn panic_text() -> *const c_char {
    PANIC_TEXT.load(Relaxed)
}

#[unsafe(no_mangle)]
extern "C" fn refuses_a_time_limit() -> bool {
    let options = Options::new().time_limit(Duration::from_secs(60));
    let outcome = statewalk::solve_with(&unweighted(Switches::OnAndOff), &options);
    outcome.is_err_and(|error| matches!(error.reason, Reason::Unfit(_)))
}
