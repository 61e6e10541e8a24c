//! Serves the Pi extension.
//!
//! Each action runs on a thread of its own, which waits whenever it needs something of Pi. So the
//! logic reads straight through, and the engine is free while a hook asks the user or the app works.

mod actions;
mod auto_select;
mod bridge;
mod checksum;
mod elsewhere;
mod explore;
mod host;
mod oracle;
mod page;
mod reads;
mod session;
mod shell;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use parking_lot::Mutex;

use self::host::Host;
use self::session::Session;
use crate::protocol::{HostAnswer, WorkspaceReply, WorkspaceRequest, WorkspaceStep};
use crate::site::Site;

/// A step and, with the last one, the session as the action left it.
type Progress = (WorkspaceStep, Option<Session>);

struct Job {
    answers: Sender<HostAnswer>,
    progress: Receiver<Progress>,
}

#[derive(Default)]
struct State {
    job: Option<Job>,
    /// Away while a job runs. If the job is abandoned, the next one reads Pi's entries again.
    session: Option<Session>,
}

#[derive(Default)]
pub(crate) struct Server(Mutex<State>);

impl Server {
    pub(crate) fn serve(&self, site: &Arc<Site>, request: WorkspaceRequest) -> WorkspaceStep {
        let state = &mut *self.0.lock();
        let job = match request {
            WorkspaceRequest::Start { action, setup } => {
                let (answers, from_host) = channel();
                let (to_host, progress) = channel();
                let (site, mut session) = (site.clone(), state.session.take());
                thread::spawn(move || {
                    let host = Host::new(&site, setup, to_host.clone(), from_host);
                    let reply = actions::perform(&host, &mut session, action);
                    _ = to_host.send((WorkspaceStep::Done { reply }, session));
                });
                Some(Job { answers, progress })
            }
            WorkspaceRequest::Resume { answer } => {
                state.job.take().filter(|job| job.answers.send(answer).is_ok())
            }
        };
        let Some(Ok((step, session))) = job.as_ref().map(|job| job.progress.recv()) else {
            let text = "Error: the engine lost track of this command. Check what it changed \
                        before running it again.";
            let reply = WorkspaceReply { text: text.to_owned(), ..WorkspaceReply::default() };
            return WorkspaceStep::Done { reply };
        };
        *state = State { job, session };
        step
    }
}
