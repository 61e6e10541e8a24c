//! One hook event in, one answer out. The turn's logic is the engine's, as in Pi; this only says
//! which agent and which tree each event is about, and keeps the host's time and size limits.

mod aim;
mod calls;
mod conversation;
mod event;
mod prompt;
mod reply;
mod session;
mod stop;
mod trees;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use sextant_engine::{Error, Settings, contain_panic};

use self::event::{Event, Moment};
use self::reply::Reply;
use self::session::{Agent, Folder, MAIN, Memory};
use self::trees::Trees;
use crate::Host;

/// The hosts drop a prompt's hook after 30 seconds, and any other after 600.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const LONGEST_STOP: Duration = Duration::from_secs(590);

/// The host's JSON for the event in `input`; none if there is nothing to say. It returns by the
/// deadline whatever its thread is doing, so the process must then exit.
pub fn answer(host: Host, input: &str) -> Result<Option<String>, Error> {
    let event = Arc::new(Event::parse(input)?);
    let settings = Settings::read();
    let timeout = match event.moment.is_stop() {
        true => Duration::from_millis(settings.verify_timeout_ms).min(LONGEST_STOP),
        false => Duration::from_millis(settings.compile_timeout_ms).min(LONGEST_WAIT),
    };
    let reply = Reply { input: aim::at_worktree(host, &event), ..Reply::default() };
    let (reply, (done, finished)) = (Arc::new(Mutex::new(reply)), mpsc::channel());
    let shared = (event.clone(), reply.clone());
    let work = move || {
        let (event, reply) = (&*shared.0, &*shared.1);
        let mut hook = Hook::new(host, event, &settings, timeout, reply);
        hook.run();
        _ = done.send(());
    };
    thread::Builder::new()
        .stack_size(sextant_syntax::STACK_BYTES)
        .spawn(work)
        .map_err(Error::new)?;
    let is_late = finished.recv_timeout(timeout).is_err();
    let mut reply = reply.lock();
    if is_late && reply.for_model.is_empty() {
        let lost = loss(&event.moment);
        reply.for_user.extend(lost.map(|it| format!("Sextant {it} within {timeout:?}.")));
    }
    Ok(reply.to_json(host, &event.moment))
}

/// What the user goes without if this moment's hook fails. The stop makes up for a call's.
fn loss(moment: &Moment) -> Option<&'static str> {
    match moment {
        Moment::UserPromptSubmit { .. } => Some("could not read the project for this prompt"),
        Moment::Stop(_) => Some("could not check this turn"),
        Moment::SubagentStop(_) => Some("could not check a subagent's work"),
        _ => None,
    }
}

/// The work on one event.
struct Hook<'h> {
    event: &'h Event,
    /// The agent whose event it is.
    id: &'h str,
    settings: &'h Settings,
    timeout: Duration,
    reply: &'h Mutex<Reply>,
    /// Without it there is still context, but no turn can be followed.
    folder: Result<Folder, Error>,
    memory: Memory,
    trees: Trees,
}

impl<'h> Hook<'h> {
    fn new(
        host: Host,
        event: &'h Event,
        settings: &'h Settings,
        timeout: Duration,
        reply: &'h Mutex<Reply>,
    ) -> Self {
        let folder = Folder::open(&event.session_id).map_err(cannot_remember);
        let mut memory = folder.as_ref().map(Folder::take).unwrap_or_default();
        let id = event.agent_id.as_deref().unwrap_or(MAIN);
        let agent = memory.agents.entry(id.to_owned()).or_default();
        agent.last_heard = Some(SystemTime::now());
        // Each call of Codex's may have a folder of its own, which moves nothing else.
        if host == Host::ClaudeCode || !event.moment.is_of_call() {
            agent.folder = Some(event.cwd.clone());
        }
        let working = agent.folder.clone().unwrap_or_else(|| event.cwd.clone());
        let known = memory.agents.values().flat_map(|it| it.roots.keys().cloned());
        let trees = Trees::new(host, working, known.collect(), timeout);
        Self { event, id, settings, timeout, reply, folder, memory, trees }
    }

    fn run(&mut self) {
        let outcome = contain_panic(|| self.meet());
        if let Some(lost) = loss(&self.event.moment) {
            let fault = outcome.err().map(|it| format!("Sextant {lost}: {}", it.message));
            let warnings =
                self.trees.take_warnings().into_iter().map(|it| format!("Sextant: {it}"));
            let news = warnings.chain(fault).filter(|it| self.memory.warned.insert(it.clone()));
            self.reply.lock().for_user.extend(news);
        }
        self.folder.iter().for_each(|it| it.put_back(&self.memory));
    }

    /// Lets other hooks at the memory during slow `work`, which must leave that alone.
    fn aside<T>(&mut self, work: impl FnOnce(&mut Trees, Option<&Folder>) -> T) -> T {
        let folder = self.folder.as_ref().ok();
        folder.inspect(|it| it.put_back(&self.memory));
        let answer = catch_unwind(AssertUnwindSafe(|| work(&mut self.trees, folder)));
        folder.into_iter().for_each(|it| self.memory = it.take());
        answer.unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn meet(&mut self) -> Result<(), Error> {
        match &self.event.moment {
            Moment::SessionStart { source } if source == "compact" || source == "clear" => {
                self.agent().conversation.lose_sight();
            }
            Moment::UserPromptSubmit { prompt } => self.prompt(prompt)?,
            Moment::PreToolUse(call) => self.call_started(call)?,
            Moment::PostToolUse(call) => self.call_ended(call, false)?,
            Moment::PostToolUseFailure(call) => self.call_ended(call, true)?,
            Moment::PostToolBatch {} => self.round_ended()?,
            Moment::Stop(stop) | Moment::SubagentStop(stop) => self.stop(stop)?,
            Moment::SessionEnd {} => self.session_ended(),
            Moment::SessionStart { .. } | Moment::Other => {}
        }
        Ok(())
    }

    fn agent(&mut self) -> &mut Agent {
        self.memory.agents.entry(self.id.to_owned()).or_default()
    }

    /// Whether this is the main agent, and a subagent that `is_at_work` is in the middle of a change
    /// to `root`. The main agent answers for that too, but not before it is whole.
    fn awaits_subagent(&self, root: &Path, is_at_work: impl Fn(&Agent) -> bool) -> bool {
        let mut others = self.memory.agents.iter().filter(|(id, _)| *id != MAIN);
        self.id == MAIN && others.any(|(_, it)| is_at_work(it) && it.has_unchecked_work_in(root))
    }
}

fn cannot_remember(error: std::io::Error) -> Error {
    Error::new(format!("cannot write to the cache folder: {error}"))
}
