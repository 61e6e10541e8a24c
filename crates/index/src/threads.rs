//! The worker threads. Parsers recurse, so these have the stack that `sextant_syntax` asks for.

use std::num::NonZero;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::platform;

/// Past this, the store's one writer is the limit, and each stack counts against memory caps.
const MAX_THREADS: usize = 8;
const MAX_BACKGROUND_THREADS: usize = 4;

static FOREGROUND: LazyLock<ThreadPool> =
    LazyLock::new(|| pool(ThreadPoolBuilder::new(), MAX_THREADS));
static BACKGROUND: LazyLock<ThreadPool> = LazyLock::new(|| {
    pool(
        ThreadPoolBuilder::new().start_handler(|_| platform::lower_thread_priority()),
        MAX_BACKGROUND_THREADS,
    )
});

fn pool(builder: ThreadPoolBuilder, most: usize) -> ThreadPool {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    builder
        .num_threads(cores.min(most))
        .stack_size(sextant_syntax::STACK_BYTES)
        .build()
        .expect("the system refused to start a thread")
}

/// Runs work that someone is waiting for.
pub(crate) fn foreground<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    FOREGROUND.install(work)
}

/// Runs work that should yield to everything else on the machine.
pub(crate) fn background<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    BACKGROUND.install(work)
}
