//! Compiles a prompt into the code that it is about.
//!
//! The prompt is taken apart (`prompt`), what it names is found in the index (`anchors`), a
//! procedure is chosen (`classify`) and writes its sections (`procedures`) into a draft that keeps
//! the budget (`draft`). A task gets a `working_set`: files are ranked by their words (`rank`), and
//! fitted models give each one's chance of being needed (`needs`) and the chance that the prompt
//! needs any (`relevance`).
//!
//! ```no_run
//! # use sextant_context::{CompileRequest, compile};
//! # use sextant_index::{Index, Options, Root};
//! let index = Index::new(Root::find(".".as_ref())?, Options::default());
//! let request = CompileRequest { prompt: "who calls total?".into(), ..CompileRequest::default() };
//! println!("{}", index.query(|snapshot| compile(snapshot, &request))?.text);
//! # Ok::<(), sextant_index::Error>(())
//! ```

mod anchors;
mod api;
mod classify;
mod draft;
mod explain;
mod formats;
mod gate;
mod kinds;
mod leads;
mod measures;
mod model;
mod needs;
mod occurrences;
mod paths;
mod procedures;
mod prompt;
mod quotes;
mod rank;
mod relevance;
mod source;
mod working_set;

use itertools::Itertools;
use sextant_index::Snapshot;
use sextant_resolve::Resolver;

use anchors::World;
pub use api::{
    CompileRequest, CompileResponse, DEFAULT_BUDGET, Procedure, QuotedFile, QuotedLines, RankedFile,
};
pub use draft::enclose;
use draft::{Draft, Memory};
pub use measures::Measures;
use paths::Finder;
use procedures::Job;
pub use procedures::review::review;
pub use prompt::own_words;
use prompt::{Answer, Prompt};
use rank::{Effort, Ranking, SHORTLIST};

const RANKED_FILES: usize = 10;
const MAX_RECENT_FILES: usize = 20;

/// The context for a prompt. No procedure sees the text of a withheld file.
pub fn compile(snapshot: &Snapshot<'_>, request: &CompileRequest) -> CompileResponse {
    if snapshot.root().withheld().reason_for_all().is_some() {
        return CompileResponse::default();
    }
    snapshot.quotable(|snapshot, withheld| compile_from(snapshot, withheld, request))
}

fn compile_from(
    snapshot: &Snapshot<'_>,
    withheld: usize,
    request: &CompileRequest,
) -> CompileResponse {
    let (prompt, resolver, finder) =
        (Prompt::new(own_words(&request.prompt)), Resolver::new(snapshot), Finder::new(snapshot));
    let recent = request
        .recent_files
        .iter()
        .flatten()
        .filter_map(|path| finder.exact(path.trim_start_matches('@')));
    let recent = recent.unique().take(MAX_RECENT_FILES).collect_vec();
    let is_exploring = request.explore == Some(true);
    let said = request.last_answer.as_deref().filter(|said| !said.trim().is_empty());
    // The model's own question stands by itself.
    let answer = said.filter(|_| !is_exploring).map(|said| Answer::new(said, &prompt));
    let world = World {
        snapshot,
        resolver: &resolver,
        prompt: &prompt,
        recent: if is_exploring { &[] } else { &recent },
        answer: answer.as_ref(),
        is_follow_up: !is_exploring && (said.is_some() || !recent.is_empty()),
        is_exploring,
    };
    let memory = Memory::new(snapshot, request.seen.as_deref().unwrap_or_default());
    let question = prompt.question_beside_paste();
    let job = Job::choose(world, question.as_ref(), memory.subject.as_ref());
    let prompt = job.prompt;
    let budget = request.budget.unwrap_or(DEFAULT_BUDGET);
    let mut draft = Draft::new(snapshot, withheld, budget, memory);
    let procedure = procedures::run(classify::classify(&job), &job, &mut draft);

    // A question is answered by the files shown. For a task, the ranking knows better.
    let is_answered = !matches!(procedure, Procedure::None | Procedure::Search)
        && (prompt.wording.is_lookup
            || (prompt.is_short && procedure == Procedure::StackTrace)
            || job.anchors.is_from_conversation);
    let ranking = match is_answered {
        true => job.ranking.get_or_init(|| Ranking::new(snapshot, prompt, &[], Effort::Glance)),
        false => job.ranking(),
    };
    // In a conversation, the words are only part of what is known.
    let needs = job.needs.get().filter(|_| job.is_follow_up).into_iter().flatten();
    let ranked = needs.map(|need| need.file).chain(ranking.code_first());
    let answer = draft.shown.iter().copied();
    let files = answer
        .clone()
        .filter(|_| is_answered)
        .chain(ranked)
        .chain(answer)
        .unique()
        .take(RANKED_FILES);
    let explains = request.explain == Some(true);
    let why = |file| explains.then(|| explain::why(&job, ranking, &draft.shown, file));
    let text = draft.text();
    let inject = !text.is_empty();
    let mut response = CompileResponse {
        inject,
        procedure,
        files: files
            .map(|file| RankedFile { path: file.path().to_owned(), why: why(file) })
            .collect(),
        shown: draft
            .shown
            .iter()
            .filter(|file| text.contains(&draft.path(file.path())))
            .map(|file| file.path().to_owned())
            .collect(),
        quoted: quotes::quoted_files(snapshot, &draft.shown, &text),
        sources: draft.sources(&text),
        keys: if inject { draft.memory.keys } else { Vec::new() },
        partial: snapshot.is_partial(),
        explanation: None,
        measures: (request.measure == Some(true)).then(|| Measures::of(&job)),
        text,
    };
    response.explanation = explains.then(|| explain::explanation(&job, &response, budget));
    response
}

/// The paths of the `limit` files that best fit `prompt`, best first.
pub fn rank(snapshot: &Snapshot<'_>, prompt: &str, limit: usize) -> Vec<String> {
    snapshot.quotable(|snapshot, _| {
        let effort = Effort::Read(limit.max(SHORTLIST));
        let ranking = Ranking::new(snapshot, &Prompt::new(prompt), &[], effort);
        ranking.candidates.iter().take(limit).map(|it| it.file.path().to_owned()).collect()
    })
}
