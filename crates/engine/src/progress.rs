//! One rising count for a job of indexing, which a request starts and the background may finish.

use parking_lot::Mutex;
use sextant_index::Progress;

use crate::{Event, Listener};

/// Work on fewer files is over before anyone could read of it.
const MIN_REPORTED_FILES: usize = 500;
const FILES_PER_REPORT: usize = 250;

pub(crate) struct Meter {
    listener: Listener,
    /// The last report of the job under way.
    job: Mutex<Option<Progress>>,
}

impl Meter {
    pub(crate) fn new(listener: Listener) -> Self {
        Self { listener, job: Mutex::default() }
    }

    /// Passes on a readable share of a request's progress, which comes file by file.
    pub(crate) fn report(&self, Progress { done, total }: Progress) {
        if total >= MIN_REPORTED_FILES
            && (done == 1 || done == total || done % FILES_PER_REPORT == 0)
        {
            self.report_remaining(total - done);
        }
    }

    pub(crate) fn report_remaining(&self, files: usize) {
        let mut job = self.job.lock();
        if job.is_none() && files < MIN_REPORTED_FILES {
            return;
        }
        let before = job.unwrap_or(Progress { done: 0, total: files });
        let done = before.done.max(before.total.saturating_sub(files));
        let now = Progress { done, total: done + files };
        if *job != Some(now) {
            (self.listener)(Event::Progress { done, total: now.total });
        }
        *job = (files > 0).then_some(now);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, mpsc};

    use super::*;

    #[test]
    fn the_background_goes_on_where_a_request_stopped() {
        let (sender, events) = mpsc::channel();
        let meter = Meter::new(Arc::new(move |event| sender.send(event).unwrap()));
        (1..=40).for_each(|done| meter.report(Progress { done, total: 40 }));
        (1..=300).for_each(|done| meter.report(Progress { done, total: 1001 }));
        [701, 701, 900, 100, 0, 0].into_iter().for_each(|files| meter.report_remaining(files));
        let counts = events.try_iter().map(|event| match event {
            Event::Progress { done, total } => (done, total),
            other => panic!("{other:?}"),
        });
        let expected =
            [(0, 1000), (249, 1000), (299, 1000), (299, 1199), (1099, 1199), (1199, 1199)];
        assert_eq!(counts.collect::<Vec<_>>(), expected);
    }
}
