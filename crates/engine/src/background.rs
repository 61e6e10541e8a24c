//! A server's own thread, which indexes what requests had no time for. It sleeps otherwise.

use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use sextant_index::{Index, Progress};

use crate::{Event, Listener};

/// Work on fewer files is over before anyone could read of it.
const MIN_REPORTED_FILES: usize = 500;
const FILES_PER_REPORT: usize = 250;

pub(crate) struct Background {
    wake: SyncSender<()>,
}

impl Background {
    pub(crate) fn start(index: Arc<Index>, listener: Listener) -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        thread::spawn(move || {
            // The first request meets any fault again, and reports it.
            let _ = index.query(|_| ());
            work_off_backlog(&index, &listener);
            woken.iter().for_each(|()| work_off_backlog(&index, &listener));
        });
        Self { wake }
    }

    /// Has the thread look for pending files.
    pub(crate) fn wake(&self) {
        let _ = self.wake.try_send(());
    }
}

fn work_off_backlog(index: &Index, listener: &Listener) {
    let total = index.status().pending;
    let report = |done| {
        if total >= MIN_REPORTED_FILES {
            listener(Event::Progress { done, total });
        }
    };
    report(0);
    while index.work_off_batch() {
        report(total.saturating_sub(index.status().pending.max(1)));
    }
    report(total);
}

/// Passes on a readable share of the progress that a request makes, which comes file by file.
pub(crate) fn reporter(listener: Listener) -> Arc<dyn Fn(Progress) + Send + Sync> {
    Arc::new(move |Progress { done, total }| {
        if total >= MIN_REPORTED_FILES && (done == total || done % FILES_PER_REPORT == 0) {
            listener(Event::Progress { done, total });
        }
    })
}
