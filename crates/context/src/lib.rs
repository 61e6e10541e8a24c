//! Compiles a prompt into the code that it is about.
//!
//! The prompt is taken apart (`prompt`), what it names is found in the index (`anchors`), a
//! procedure is chosen (`classify`) and writes its sections (`procedures`) into a draft that keeps
//! the budget (`draft`). Prompts that name nothing are answered from a ranking of files (`rank`).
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
mod occurrences;
mod paths;
mod procedures;
mod prompt;
mod quotes;
mod rank;
mod relevance;
mod source;

use itertools::Itertools;
use sextant_index::Snapshot;
use sextant_resolve::Resolver;

use anchors::World;
pub use api::{
    CompileRequest, CompileResponse, DEFAULT_BUDGET, Procedure, QuotedFile, QuotedLines, RankedFile,
};
pub use draft::enclose;
use draft::{Draft, Memory};
use paths::Finder;
use procedures::Job;
pub use procedures::review::review;
use prompt::Prompt;
pub use prompt::own_words;
pub use rank::FEATURE_NAMES;
use rank::{Effort, Ranking, SHORTLIST};

const RANKED_FILES: usize = 10;
const MAX_RECENT_FILES: usize = 8;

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
    let world = World { snapshot, resolver: &resolver, prompt: &prompt, recent: &recent };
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
        true => job.ranking.get_or_init(|| Ranking::new(snapshot, prompt, &recent, Effort::Glance)),
        false => job.ranking(),
    };
    let ranked = ranking.candidates.iter().map(|candidate| candidate.file);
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
        text,
    };
    response.explanation = explains.then(|| explain::explanation(&job, &response, budget));
    response
}

/// The paths of the `limit` files that best fit `prompt`, best first.
pub fn rank(snapshot: &Snapshot<'_>, prompt: &str, limit: usize) -> Vec<String> {
    snapshot
        .quotable(|snapshot, _| measure(snapshot, prompt, limit.max(SHORTLIST)))
        .files
        .into_iter()
        .take(limit)
        .map(|(path, _)| path)
        .collect()
}

/// What a ranking was worked out from, for fitting its weights.
#[derive(Clone, Debug)]
pub struct Measures {
    /// From 0, for a prompt of a few words, to 1, for a long report. It blends the two columns of weights.
    pub length: f32,
    /// Each file's path and the value of each of [`FEATURE_NAMES`], best first.
    pub files: Vec<(String, Vec<f32>)>,
}

/// The features of the `limit` files that best fit `prompt`.
pub fn measure(snapshot: &Snapshot<'_>, prompt: &str, limit: usize) -> Measures {
    let ranking = Ranking::new(snapshot, &Prompt::new(prompt), &[], Effort::Read(limit));
    let files = ranking
        .candidates
        .iter()
        .map(|candidate| (candidate.file.path().to_owned(), candidate.features.0.to_vec()));
    Measures { length: ranking.length, files: files.collect() }
}
