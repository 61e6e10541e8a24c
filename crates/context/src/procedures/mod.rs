//! One module for each kind of answer. Each adds its sections to the draft, best first.

mod call_path;
mod complexity;
mod cycles;
pub(crate) mod definition;
mod entry_points;
mod heirs;
mod history;
mod importers;
mod installed;
mod literal;
mod most_used;
mod outline;
mod overview;
pub(crate) mod review;
mod search;
mod stack_trace;
mod tests_of;
mod unused;
pub(crate) mod uses;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::time::Instant;

use itertools::Itertools;
use rayon::prelude::*;
use sextant_index::File;

use crate::Procedure;
use crate::anchors::{Anchors, Subject, World};
use crate::draft::Draft;
use crate::formats::Format;
use crate::leads::{self, Lead};
use crate::needs::{self, Need};
use crate::paths::Part;
use crate::prompt::{Cue, LOOKUP_CUES, Prompt, plan};
use crate::rank::{Effort, Ranking, SHORTLIST, Scored};
use crate::relevance::Relevance;
use crate::working_set::{self, Generosity};

/// The most files that a question about the whole repository opens.
const MAX_SURVEYED: usize = 3000;
/// A question with more words of its own than this describes some work.
const MAX_QUESTION_WORDS: usize = 6;
/// A longer file is outlined, when a question names it.
const FOR_A_NAMED_FILE: usize = 21_000;
/// How many files are read for the words of the last answer.
const READ_FOR_AN_ANSWER: usize = 8;

/// What every procedure reads.
pub(crate) struct Job<'a, 's> {
    world: World<'a, 's>,
    pub(crate) anchors: Anchors<'s>,
    /// Worked out only for a prompt that its anchors do not answer.
    pub(crate) ranking: OnceCell<Ranking<'s>>,
    answer_ranking: OnceCell<Option<Ranking<'s>>>,
    leads: OnceCell<Vec<Lead<'s>>>,
    pub(crate) needs: OnceCell<Vec<Need<'s>>>,
    pub(crate) relevance: OnceCell<Relevance>,
    is_lookup: OnceCell<bool>,
    started: Instant,
}

impl<'a, 's> Deref for Job<'a, 's> {
    type Target = World<'a, 's>;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl<'a, 's> Job<'a, 's> {
    /// The job for a prompt, or for its `question` alone if that names something and the rest
    /// holds no trace through this code.
    pub(crate) fn choose(
        world: World<'a, 's>,
        question: Option<&'a Prompt>,
        last_subject: Option<&(String, String)>,
    ) -> Self {
        let find = |world| (world, Anchors::find(world, last_subject));
        let whole = find(world);
        let asked = question.filter(|_| whole.1.frames.is_empty());
        let asked = asked.map(|prompt| find(World { prompt, ..world }));
        let (world, anchors) = asked.filter(|(_, anchors)| anchors.names_code()).unwrap_or(whole);
        let (ranking, answer_ranking, leads, needs, relevance, is_lookup) = Default::default();
        Self {
            world,
            anchors,
            ranking,
            answer_ranking,
            leads,
            needs,
            relevance,
            is_lookup,
            started: Instant::now(),
        }
    }

    pub(crate) fn ranking(&self) -> &Ranking<'s> {
        self.ranking.get_or_init(|| {
            let (world, known) = (self.world, self.leads.get());
            let (leads, scored) = rayon::join(
                || known.cloned().unwrap_or_else(|| leads::find(world)),
                || Scored::new(world.snapshot, world.prompt, Effort::Read(SHORTLIST)),
            );
            scored.rank(self.leads.get_or_init(|| leads))
        })
    }

    /// The ranking for what the prompt leaves unsaid: the words of the last answer, or else those
    /// of a document that it names, such as a plan.
    pub(crate) fn answer_ranking(&self) -> Option<&Ranking<'s>> {
        let rank = |prompt: &Prompt| {
            Ranking::new(self.snapshot, prompt, &[], Effort::Read(READ_FOR_AN_ANSWER))
        };
        let of_answer = || self.answer.map(|answer| rank(&answer.prompt));
        let plan = self.anchors.files.iter().find(|file| Format::of(file) == Format::Prose);
        let of_plan = || {
            Some(rank(&Prompt::new(&plan::picked(self.snapshot.text(plan?)?, &self.prompt.text))))
        };
        self.answer_ranking.get_or_init(|| of_answer().or_else(of_plan)).as_ref()
    }

    pub(crate) fn leads(&self) -> &[Lead<'s>] {
        self.leads.get_or_init(|| leads::find(self.world))
    }

    pub(crate) fn needs(&self) -> &[Need<'s>] {
        self.needs.get_or_init(|| needs::find(self))
    }

    pub(crate) fn relevance(&self) -> &Relevance {
        self.relevance.get_or_init(|| Relevance::of(self))
    }

    /// Whether it only asks to be told something, so that the answer is the whole of the work.
    pub(crate) fn is_lookup(&self) -> bool {
        *self.is_lookup.get_or_init(|| self.only_asks())
    }

    fn only_asks(&self) -> bool {
        let (wording, is_bare) = (&self.prompt.wording, !crate::classify::has_more_to_it(self));
        if self.is_exploring {
            is_bare
        } else if wording.is_lookup {
            wording.topic(LOOKUP_CUES).len() <= MAX_QUESTION_WORDS
        } else {
            let is_work = self.has(Cue::Edit) || self.has(Cue::Fault);
            self.prompt.is_short && !is_work && is_bare && self.says_no_more()
        }
    }

    /// Whether its words are only names, and the cues of a lookup. No list tells another
    /// language's small talk from its topic.
    fn says_no_more(&self) -> bool {
        let is_name = |word: &&str| {
            self.anchors.subjects.iter().any(|it| it.best().name().eq_ignore_ascii_case(word))
        };
        self.prompt.wording.is_foreign || self.prompt.wording.topic(LOOKUP_CUES).iter().all(is_name)
    }

    pub(crate) fn has(&self, cue: Cue) -> bool {
        self.prompt.wording.has(cue)
    }

    /// For each file that some of `files` import, how many do.
    fn importer_counts(&self, files: &[&'s File]) -> HashMap<&'s File, usize> {
        let resolver = self.resolver;
        let imported: Vec<_> = files
            .par_iter()
            .flat_map_iter(|file| resolver.imports(file).into_iter().map(|edge| edge.to).unique())
            .collect();
        imported.into_iter().counts()
    }

    /// The product's source files in the files and folders named, or else everywhere, with their
    /// facts loaded; and the words for that scope.
    fn survey(&self, draft: &Draft<'s>) -> (Vec<&'s File>, String) {
        let Anchors { files, folders, .. } = &self.anchors;
        let named =
            files.iter().copied().chain(folders.iter().flat_map(|folder| folder.all_files()));
        let mut scope = named.filter(|file| Part::of(file) <= Part::Aside).collect_vec();
        let paths =
            files.iter().map(|file| file.path()).chain(folders.iter().map(|folder| folder.path()));
        let mut words = format!(" in {}", paths.map(|path| draft.path(path)).join(", "));
        if scope.is_empty() {
            scope = product_files(self.snapshot.files());
            words.clear();
        }
        if scope.len() > MAX_SURVEYED {
            words.push_str(&format!(
                " (of the {MAX_SURVEYED} largest of {} files; name a folder to narrow it)",
                scope.len()
            ));
            scope = scope
                .into_iter()
                .k_largest_by_key(MAX_SURVEYED, |file| file.symbol_count())
                .collect();
        }
        let snapshot = self.snapshot;
        scope.par_iter().for_each(|file| _ = snapshot.facts(file));
        (scope, words)
    }
}

/// The product's own source among `files`; all their source if none of it seems to be that.
fn product_files<'s>(files: impl Iterator<Item = &'s File>) -> Vec<&'s File> {
    files.filter(|file| file.dialect().is_source()).min_set_by_key(|file| Part::of(file))
}

/// Writes the answer, and returns the procedure that it came to.
pub(crate) fn run<'s>(procedure: Procedure, job: &Job<'_, 's>, draft: &mut Draft<'s>) -> Procedure {
    let anchors = &job.anchors;
    if procedure == Procedure::None {
        return procedure;
    }
    for (written, meant) in &anchors.corrections {
        draft.note(&format!("There is no {written}; the nearest is {meant}"));
    }
    if let Some(first) =
        anchors.namesakes.first().filter(|_| anchors.subjects.is_empty() && job.prompt.is_short)
    {
        let paths = anchors
            .namesakes
            .iter()
            .sorted_by_key(|file| file.path().len())
            .map(|file| draft.name(file))
            .collect_vec();
        draft.lines(&format!("{} files are named {}", paths.len(), first.name()), &paths, "", 900);
    }
    if job.is_exploring || job.is_lookup() {
        installed::write(job, draft);
    }
    // For a task, the code comes first. What follows leaves out the lines that it has quoted.
    let is_task = match procedure {
        Procedure::StackTrace | Procedure::Edit => true,
        Procedure::Search | Procedure::History | Procedure::CoChange => false,
        _ => !job.is_lookup() && !crate::classify::is_survey(procedure),
    };
    if is_task {
        let generosity = Generosity::of(job);
        let spare = |bytes| draft.room(bytes).min(draft.room(usize::MAX) / 2);
        let (for_uses, for_others) = (spare(4500), spare(1500));
        match procedure {
            Procedure::Edit | Procedure::Definition | Procedure::Outline => {
                working_set::write(job, draft, generosity);
            }
            Procedure::Impact | Procedure::Callers | Procedure::Importers => {
                working_set::files(job, draft, generosity, for_uses);
            }
            _ => working_set::files(job, draft, generosity, for_others),
        }
    }
    let mut outcome = procedure;
    match procedure {
        Procedure::None => {}
        Procedure::StackTrace => stack_trace::write(job, draft),
        Procedure::Literal if literal::write(job, draft, !is_task) => {}
        Procedure::Literal if is_task => outcome = Procedure::Search,
        Procedure::Literal => {
            search::write(job, draft);
            outcome = Procedure::Search;
        }
        Procedure::Edit | Procedure::Definition | Procedure::Outline if is_task => {
            after_working_set(job, draft);
        }
        Procedure::EntryPoints => entry_points::write(job, draft, 2500),
        Procedure::Overview => overview::write(job, draft),
        Procedure::Unused => unused::write(job, draft),
        Procedure::Cycles => cycles::write(job, draft),
        Procedure::Complexity => complexity::write(job, draft),
        Procedure::MostUsed => most_used::write(job, draft),
        Procedure::History => history::write(job, draft),
        Procedure::Search => search::write(job, draft),
        _ if literal::holds_every_subject(job) && literal::write(job, draft, true) => {
            outcome = Procedure::Literal;
            for subject in &anchors.subjects {
                definition::write(job, draft, subject, 700);
            }
        }
        _ => {
            // Two functions in one question are worth joining up, however it is put.
            let has_path = call_path::write(job, draft, procedure == Procedure::CallPath);
            if has_path && matches!(procedure, Procedure::Callers | Procedure::Definition) {
                outcome = Procedure::CallPath;
            }
            named_things(outcome, job, draft);
        }
    }
    if let Some(subject) = anchors.subjects.first() {
        draft.memory.learn_subject(&subject.best().qualified_name(), subject.best().file.path());
    }
    outcome
}

/// Makes sure of what a task names, where the working set had no room for it.
fn after_working_set<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    for subject in &job.anchors.subjects {
        if !draft.holds(subject.best().file, subject.best().line()) {
            definition::write(job, draft, subject, 1200);
        }
        if !subject.best().kind().is_type() && !job.is_follow_up {
            tests_of::subject(job, draft, subject, false, 900);
        }
    }
    for &file in &job.anchors.files {
        if !draft.holds_some_of(file) {
            outline::write(job, draft, file, 2000);
        }
    }
    for &folder in job.anchors.folders.iter().take(2) {
        overview::folder(job, draft, folder, 800);
    }
    literal::write(job, draft, false);
}

/// Everything that the prompt names gets its due, whatever the wording. That only sets the room.
fn named_things<'s>(procedure: Procedure, job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    let anchors = &job.anchors;
    let things = (anchors.subjects.len() + anchors.files.len() + anchors.spots.len()).max(1);
    // Two things get three quarters of the room of one each, and so on down.
    let share = |room: usize| room * 3 / (things + 2);
    let mut subjects: Vec<&Subject<'s>> = anchors.subjects.iter().collect();
    let pointed = anchors
        .spots
        .iter()
        .filter_map(|spot| Some(job.resolver.definition(spot.file, spot.holder?)));
    let pointed = pointed.map(Subject::only).collect_vec();
    for spot in &anchors.spots {
        stack_trace::quote(job, draft, spot, share(2200));
    }
    if subjects.is_empty() && procedure != Procedure::Definition {
        subjects.extend(&pointed);
    }
    let (for_code, for_uses) = match procedure {
        Procedure::Callers => (450, 3600),
        Procedure::Impact => (if job.has(Cue::Edit) { 1200 } else { 600 }, 3400),
        Procedure::Tests => (if job.has(Cue::Edit) { 2000 } else { 500 }, 0),
        Procedure::CallPath => (0, 0),
        Procedure::Compare => (2800, 0),
        _ if job.has(Cue::Explain)
            || job.has(Cue::Fault)
            || job.prompt.wording.says("show|why|how") =>
        {
            (2600, 700)
        }
        _ => (1300, 800),
    };
    for subject in &subjects {
        definition::write(job, draft, subject, share(for_code));
    }
    for subject in &subjects {
        if subjects.len() == 1 {
            call_path::onward(job, draft, subject.best());
        }
        uses::write(job, draft, subject, procedure, share(for_uses));
        if job.has(Cue::Tests) {
            tests_of::subject(job, draft, subject, procedure == Procedure::Tests, share(1800));
        }
    }
    for &file in &anchors.files {
        named_file(procedure, job, draft, file, &share);
    }
    for &folder in anchors.folders.iter().filter(|_| subjects.is_empty()).take(2) {
        match procedure {
            Procedure::Importers | Procedure::Impact => importers::folder(job, draft, folder),
            Procedure::Tests => tests_of::folder(job, draft, folder),
            _ => overview::folder(
                job,
                draft,
                folder,
                if procedure == Procedure::Outline { 2500 } else { 800 },
            ),
        }
    }
    literal::write(job, draft, false);
    if crate::classify::has_more_to_it(job) {
        search::supplement(job, draft);
    }
}

fn named_file<'s>(
    procedure: Procedure,
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    file: &'s File,
    share: &dyn Fn(usize) -> usize,
) {
    match procedure {
        Procedure::CoChange => {
            history::companions(job, draft, file, true);
            importers::brief(job, draft, file);
        }
        Procedure::Importers => importers::write(job, draft, file, share(3000)),
        Procedure::Callers | Procedure::Impact => {
            importers::write(job, draft, file, share(1600));
            uses::of_file(job, draft, file, share(2400));
            if procedure == Procedure::Impact {
                history::companions(job, draft, file, false);
            }
        }
        Procedure::Tests => {
            tests_of::file(job, draft, file, share(2200));
            outline::write(job, draft, file, share(1200));
        }
        _ => {
            working_set::named_file(job, draft, file, share(FOR_A_NAMED_FILE));
            if file.line_count() == 0 || !draft.holds_all_of(file) {
                outline::write(job, draft, file, share(3400));
            }
            importers::brief(job, draft, file);
        }
    }
    // "What is in it, and who imports it?" asks two things.
    let is_about_users =
        matches!(procedure, Procedure::Importers | Procedure::Callers | Procedure::Impact);
    if is_about_users && job.has(Cue::Explain) && job.prompt.wording.says("and|also|then") {
        outline::write(job, draft, file, share(2000));
    }
}
