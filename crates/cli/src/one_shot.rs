//! Commands that ask one thing, print the answer and exit.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use sextant_engine::{
    Client, CompileRequest, Error, Event, Life, Lookup, Options, RefactorRequest, Refactoring,
    Request, Response, VerifyRequest,
};

use crate::args::{Args, Question};
use crate::{Outcome, stdio};

static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
    let style = ProgressStyle::with_template("indexing {wide_bar} {human_pos}/{human_len} files");
    ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
});

/// It turns while checkers run.
static SPINNER: Mutex<Option<ProgressBar>> = Mutex::new(None);
const SPINNER_TICK: Duration = Duration::from_millis(100);

pub(crate) fn run(args: &Args, question: &Question) -> Result<Outcome, Error> {
    let options = Options {
        life: Life::Command,
        is_explicit: args.folder.is_some(),
        listener: Arc::new(show),
    };
    let client = Client::open(args.working_folder(), options)?;
    let mut response = client.handle(request(question, args.json)?)?;
    if let Response::Doctor(diagnosis) = &mut response {
        diagnosis.checks.extend(sextant_hosts::setup::checks());
    }
    let output = match &response {
        _ if args.json => serde_json::to_string(&response).map_err(Error::new)?.into(),
        // A pipe gets a file's bytes as they are, but a terminal would obey them.
        Response::Exec(exec) if io::stdout().is_terminal() => exec.printable_text().into(),
        _ if matches!(question, Question::Compile { explore: true, .. }) => {
            client.text_for_model(&response)
        }
        _ => response.text(),
    };
    if !output.is_empty() {
        stdio::print_line(output.trim_end_matches('\n'))?;
    }
    client.finish();
    Ok(if response.is_failure() { Outcome::BadNews } else { Outcome::Done })
}

fn request(question: &Question, json: bool) -> Result<Request, Error> {
    // In JSON the list is the answer, and the text only a sample of it.
    let lookup =
        |target: &String| Lookup { target: target.clone(), limit: (!json).then_some(usize::MAX) };
    Ok(match question {
        Question::Index => Request::Index {},
        Question::Compile { prompt, budget, explain, explore, last_answer } => {
            Request::Compile(CompileRequest {
                prompt: if prompt == "-" {
                    stdio::read_all()?
                } else {
                    prompt.to_string_lossy().into_owned()
                },
                budget: *budget,
                explain: Some(*explain),
                explore: Some(*explore),
                last_answer: last_answer.as_ref().map(|text| text.to_string_lossy().into_owned()),
                ..CompileRequest::default()
            })
        }
        Question::Def { target } => Request::Def(lookup(target)),
        Question::Impls { target } => Request::Impls(lookup(target)),
        Question::Refs { target } => Request::Refs(lookup(target)),
        Question::Verify { base, staged, checkers, disable } => Request::Verify(VerifyRequest {
            base: base.clone(),
            staged: *staged,
            checkers: *checkers,
            disabled_rules: disable.clone(),
        }),
        Question::Rename { target, new_name, dry_run, likely } => {
            let (target, name) = (target.clone(), new_name.clone());
            let refactoring = Refactoring::Rename { target, name, takes_likely: *likely };
            Request::Refactor(RefactorRequest { refactoring, is_dry_run: *dry_run })
        }
        Question::Move { old, new, dry_run } => {
            let refactoring = Refactoring::Move { from: old.clone(), to: new.clone() };
            Request::Refactor(RefactorRequest { refactoring, is_dry_run: *dry_run })
        }
        Question::Exec(exec) => Request::Exec(exec.request()),
        Question::Checkers { allow, refuse } => {
            Request::Consent((allow != refuse).then_some(*allow))
        }
        Question::Doctor => Request::Doctor {},
        Question::Cache { clear } => Request::Cache { clear: *clear },
    })
}

/// Shows an event on standard error.
pub(crate) fn show(event: Event) {
    match event {
        Event::Warning { message } => drop(writeln!(io::stderr(), "warning: {message}")),
        Event::Progress { done, total } if io::stderr().is_terminal() => {
            BAR.set_length(total as u64);
            BAR.set_position(done as u64);
            if done == total {
                BAR.finish_and_clear();
            }
        }
        Event::Checking { running } if io::stderr().is_terminal() => {
            let mut spinner = SPINNER.lock().unwrap_or_else(PoisonError::into_inner);
            if running.is_empty() {
                spinner.take().inspect(|it| it.finish_and_clear());
            } else {
                let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
                spinner.set_message(format!("running {}", running.join(", ")));
                spinner.enable_steady_tick(SPINNER_TICK);
            }
        }
        Event::Progress { .. } | Event::Checking { .. } | Event::Hello { .. } => {}
    }
}
