//! What all clients of one working tree share: its index, and the work that keeps that fresh.

use std::sync::Arc;
use std::time::Duration;

use sextant_index::{Index, Root};

use crate::Event;
use crate::background::Background;
use crate::progress::Meter;

/// Set it to make a server scan for each request, as it does on systems without inotify.
pub(crate) const NO_WATCH_VARIABLE: &str = "SEXTANT_NO_WATCH";

pub(crate) fn may_watch() -> bool {
    std::env::var_os(NO_WATCH_VARIABLE).is_none_or(|value| value.is_empty())
}

/// Hears of what happens outside any answer.
pub type Listener = Arc<dyn Fn(Event) + Send + Sync>;

/// How long a process lives. A duration is how long a request may wait for a large tree to be parsed.
#[derive(Clone, Copy)]
pub enum Life {
    /// One command, which waits for all that it needs.
    Command,
    /// One event of another agent. All its requests are about the same moment.
    Hook(Duration),
    /// A server, which also watches the tree and indexes in the background.
    Server(Duration),
}

/// How a [`Project`] behaves.
#[derive(Clone)]
pub struct Options {
    /// What kind of process this is.
    pub life: Life,
    /// The user named this very folder, so it may be the home folder or `/`.
    pub is_explicit: bool,
    /// Told of progress and warnings.
    pub listener: Listener,
}

impl Default for Options {
    fn default() -> Self {
        Self { life: Life::Command, is_explicit: false, listener: Arc::new(drop) }
    }
}

/// One working tree.
pub struct Project {
    pub(crate) index: Arc<Index>,
    pub(crate) listener: Listener,
    background: Option<Background>,
}

impl Project {
    /// A server's starts indexing at once.
    pub fn open(root: Root, options: Options) -> Arc<Self> {
        sextant_lang::register();
        let Options { life, is_explicit, listener } = options;
        let is_server = matches!(life, Life::Server(_));
        let meter = Arc::new(Meter::new(listener.clone()));
        let request_meter = meter.clone();
        let options = sextant_index::Options {
            watch: is_server && may_watch(),
            patience: match life {
                Life::Command => None,
                Life::Hook(patience) | Life::Server(patience) => Some(patience),
            },
            scans_once: matches!(life, Life::Hook(_)),
            is_explicit,
            on_progress: Some(Arc::new(move |progress| request_meter.report(progress))),
            ..Default::default()
        };
        let index = Arc::new(Index::new(root, options));
        let background = is_server.then(|| Background::start(index.clone(), meter));
        Arc::new(Self { index, listener, background })
    }

    pub(crate) fn is_served(&self) -> bool {
        self.background.is_some()
    }

    pub(crate) fn warn(&self, message: String) {
        (self.listener)(Event::Warning { message });
    }

    /// Passes on what a request turned up, and goes on with what it left unindexed.
    pub(crate) fn after_request(&self) {
        self.index.take_warnings().into_iter().for_each(|message| self.warn(message));
        if let Some(background) = &self.background {
            background.wake();
        }
    }
}
