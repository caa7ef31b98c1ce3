//! Unix's signals, behind safe functions.
//!
//! The crates for this can neither tell whether a signal is taken or ignored, nor give it back, and
//! they answer on a thread of their own, which is too late for an abort. Whatever a handler calls
//! here must be async-signal-safe: no allocation, and no lock that it could wait on for ever.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;
use std::{io, mem, ptr, thread};

use libc::{SIG_DFL, SIGABRT, SIGINT, c_int, sighandler_t};

use crate::cli::failure::Status;
use crate::output::Leftover;

/// The signals by which a user, a scheduler or a resource limit ends a process.
const SIGNALS: [c_int; 10] = [
    SIGINT,
    SIGABRT,
    libc::SIGTERM,
    libc::SIGHUP,
    libc::SIGQUIT,
    libc::SIGALRM,
    libc::SIGUSR1,
    libc::SIGUSR2,
    libc::SIGXCPU,
    libc::SIGXFSZ,
];

const OUT_OF_MEMORY: &str = "error: out of memory: the system refused more; raise its limit (ulimit -v), or lower --memory-limit or --threads\n";

/// Handles each signal that is neither ignored nor handled by the user, until it is dropped.
pub(super) struct Handlers(());

impl Handlers {
    pub(super) fn install() -> Self {
        replace_handlers(SIG_DFL, our_handler());
        Self(())
    }
}

impl Drop for Handlers {
    fn drop(&mut self) {
        replace_handlers(our_handler(), SIG_DFL);
    }
}

fn our_handler() -> sighandler_t {
    // The address of a function may differ from one mention to the next.
    static HANDLER: extern "C" fn(c_int) = on_signal;
    HANDLER as sighandler_t
}

extern "C" fn on_signal(signal: c_int) {
    match signal {
        SIGINT => super::on_ctrl_c(),
        SIGABRT if aborted_for_memory() => end_out_of_memory(),
        _ => end_by(signal),
    }
}

/// Rust and the C library abort when they cannot allocate, or cannot set up a new thread. Catching
/// that, where a global allocator would catch every failure, lets `try_reserve` fail as it should.
fn aborted_for_memory() -> bool {
    let is_capped = |resource| {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the call only fills in `limit`.
        unsafe { libc::getrlimit(resource, &mut limit) == 0 && limit.rlim_cur != libc::RLIM_INFINITY }
    };
    // Printing a backtrace overwrites the error number, and then a cap is the only evidence.
    io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM)
        || (cfg!(target_os = "linux")
            && !thread::panicking()
            && [libc::RLIMIT_AS, libc::RLIMIT_DATA].into_iter().any(is_capped))
}

pub(super) fn end_by_ctrl_c() -> ! {
    end_by(SIGINT)
}

fn end_by(signal: c_int) -> ! {
    clean_up();
    set_handler(signal, SIG_DFL);
    // SAFETY: `sigemptyset` initialises the set before it is read, and the rest take only numbers.
    unsafe {
        let mut only = mem::zeroed();
        libc::sigemptyset(&mut only);
        libc::sigaddset(&mut only, signal);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &only, ptr::null_mut());
        libc::raise(signal);
        // The first process of a container outlives its own signals.
        libc::_exit(128 + signal)
    }
}

fn end_out_of_memory() -> ! {
    clean_up();
    // SAFETY: the pointer and the length are those of one string.
    unsafe {
        libc::write(libc::STDERR_FILENO, OUT_OF_MEMORY.as_ptr().cast(), OUT_OF_MEMORY.len());
        libc::_exit(Status::Stopped.code().into())
    }
}

/// Returns only on the first thread to call it, which must then end the process.
fn clean_up() {
    static ENDING: AtomicBool = AtomicBool::new(false);
    // SAFETY: `sigfillset` initialises the set before it is read.
    unsafe {
        // A further signal on this thread would wait below for the work that it had interrupted.
        let mut all = mem::zeroed();
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_BLOCK, &all, ptr::null_mut());
    }
    while ENDING.swap(true, SeqCst) {
        thread::sleep(Duration::from_secs(1));
    }
    // SAFETY: the path is a live C string.
    Leftover::remove_all_before_exit(|path| unsafe {
        if libc::unlink(path.as_ptr()) != 0 {
            libc::rmdir(path.as_ptr());
        }
    });
}

fn replace_handlers(old: sighandler_t, new: sighandler_t) {
    for signal in SIGNALS.into_iter().filter(|&signal| handler_of(signal) == Some(old)) {
        set_handler(signal, new);
    }
}

fn handler_of(signal: c_int) -> Option<sighandler_t> {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        (libc::sigaction(signal, ptr::null(), &mut action) == 0).then_some(action.sa_sigaction)
    }
}

fn set_handler(signal: c_int, handler: sighandler_t) {
    // SAFETY: zeros are a valid `sigaction`. The handler is `SIG_DFL` or `on_signal`, which has the
    // signature that these flags call for, and is async-signal-safe.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART;
        libc::sigemptyset(&mut action.sa_mask);
        libc::sigaction(signal, &action, ptr::null_mut());
    }
}

/// Caps the number of heaps that glibc keeps for threads. Call it before any thread starts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn limit_allocator_arenas(arenas: u8) {
    // SAFETY: it takes only numbers, and sets a bound that the allocator reads for each new thread.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas.into()) };
}
