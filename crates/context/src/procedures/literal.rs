//! Where a setting, an option or a message stands in the text, and where a constant that holds it is used.

use itertools::Itertools;
use sextant_facts::{Kind, MarkKind};
use sextant_syntax::counted;

use super::{Job, stack_trace, uses};
use crate::anchors::{Spot, Subject, holder_of_line};
use crate::draft::{Draft, Row, clip};
use crate::occurrences::{Hit, exact, partial};
use crate::paths::Part;
use crate::{Procedure, source};

const MAX_LITERALS: usize = 3;

/// Returns whether any of the prompt's literals was found. `is_main` if they are what it is about.
pub(super) fn write<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>, is_main: bool) -> bool {
    let room = if is_main { 3000 } else { 1200 };
    let mut found: Vec<&str> = Vec::new();
    // What a message holds was filled in or is its own wording: it is no topic of its own.
    let is_in_message = |found: &[&str], text: &str| {
        let text = text.to_lowercase();
        found.iter().any(|message| message.contains(' ') && message.to_lowercase().contains(&text))
    };
    // The command above a pasted message only tells how it came about.
    let is_in_command = |text: &str| {
        job.prompt.text.lines().any(|line| line.starts_with("$ ") && line.contains(text))
    };
    for literal in &job.anchors.literals {
        if found.len() < MAX_LITERALS
            && !is_in_message(&found, literal)
            && (found.is_empty() || !is_in_command(literal))
            && write_one(job, draft, literal, room / (found.len() + 1), is_main)
        {
            found.push(literal);
        }
    }
    // The text may be a label's, whose key leads on to the code.
    let leads_on = || job.leads().iter().any(|lead| !draft.shown.contains(&lead.file));
    if !found.is_empty() && is_main && leads_on() {
        super::search::supplement(job, draft);
    }
    !found.is_empty()
}

/// Looks for the first message that a report quotes. Its other quotations are mostly code.
pub(super) fn write_message<'s>(job: &Job<'_, 's>, draft: &mut Draft<'s>) {
    if let Some(message) = message(job) {
        write_one(job, draft, message, 700, false);
    }
}

/// Whether the definitions that the prompt names are only words of a message that it quotes.
pub(super) fn holds_every_subject(job: &Job<'_, '_>) -> bool {
    let subjects = &job.anchors.subjects;
    message(job).filter(|_| !subjects.is_empty() && job.anchors.files.is_empty()).is_some_and(
        |message| {
            let rest = job.prompt.text.replace(message, "");
            let mut names = subjects.iter().map(|subject| subject.best().name());
            names.all(|name| message.contains(name) && !rest.contains(name))
        },
    )
}

fn message<'j>(job: &'j Job<'_, '_>) -> Option<&'j str> {
    let is_message = |text: &&str| {
        text.split(' ').filter(|word| word.chars().all(char::is_alphabetic)).count() >= 4
    };
    job.anchors.literals.iter().map(String::as_str).find(is_message)
}

/// Lists where `literal` stands, and quotes the first places in code. Returns whether it did.
fn write_one<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    literal: &str,
    room: usize,
    is_main: bool,
) -> bool {
    let (mut hits, unopened) = exact(job.snapshot, literal);
    let near = near_hits(job, literal, &hits);
    let or_near = if near.is_empty() { "" } else { ", or most of it," };
    hits.splice(..0, near);
    // A common word in quotes is being mentioned, not looked for.
    let is_plain_word = literal.chars().all(char::is_lowercase);
    if hits.is_empty() || ((is_plain_word || !is_main) && (hits.len() > 25 || unopened > 0)) {
        return false;
    }
    let lines = best_first(job, hits);
    let in_code = lines.iter().take_while(|it| it.part <= Part::Aside && !it.is_in_comment).count();

    let mut title = format!("\"{}\"{or_near} is written at", clip(literal, 80));
    title.extend(
        (unopened > 0).then(|| format!(" (with {} still to search)", counted(unopened, "file"))),
    );
    let rest = format!(
        "`search '{}'`",
        literal.split('\'').max_by_key(|piece| piece.len()).unwrap_or_default()
    );
    draft.rows(
        &title,
        &lines.iter().map(|line| line.row(job)).collect_vec(),
        if literal.len() < 60 { &rest } else { "" },
        (500 + 130 * in_code).clamp(room / 3, room * 2 / 3),
    );
    quote(job, draft, &lines[..in_code], room, is_main);
    true
}

/// Where most of `literal` stands, if its `exact_hits` may not be its home.
fn near_hits<'s>(job: &Job<'_, 's>, literal: &str, exact_hits: &[Hit<'s>]) -> Vec<Hit<'s>> {
    let is_option = literal.starts_with("--");
    if !is_option && exact_hits.iter().any(|hit| Part::of(hit.file) <= Part::Aside) {
        Vec::new()
    } else if literal.contains(' ') {
        partial(job.snapshot, literal)
    } else if is_option {
        // An option is often declared without its dashes.
        let quoted = exact(job.snapshot, &format!("\"{}\"", literal.trim_start_matches("--"))).0;
        quoted.into_iter().map(|hit| Hit { at: hit.at + 1, ..hit }).collect()
    } else {
        Vec::new()
    }
}

/// A line that holds the literal.
struct Occurrence<'s> {
    hit: Hit<'s>,
    line: u32,
    part: Part,
    is_in_comment: bool,
    /// It opens a string, or follows a dot in one.
    starts_string: bool,
}

impl<'s> Occurrence<'s> {
    fn new(job: &Job<'_, 's>, hit: Hit<'s>) -> Self {
        let facts = job.snapshot.facts(hit.file);
        let is_in_test = facts.enclosing(hit.at).is_some_and(|id| source::is_test(facts, id));
        let before = job.snapshot.text(hit.file).and_then(|text| text.get(..hit.at as usize));
        Self {
            line: facts.lines.line_of(hit.at),
            part: if is_in_test { Part::Test } else { Part::of(hit.file) },
            is_in_comment: facts.marks.iter().any(|mark| {
                matches!(mark.kind, MarkKind::Comment | MarkKind::Docstring)
                    && mark.span.contains(hit.at)
            }),
            starts_string: before.is_some_and(|before| before.ends_with(['"', '\'', '.'])),
            hit,
        }
    }

    fn row(&self, job: &Job<'_, 's>) -> Row<'s> {
        let (file, line) = (self.hit.file, self.line);
        let holder = holder_of_line(job.snapshot.facts(file), line)
            .map(|id| job.resolver.definition(file, id))
            .filter(|holder| holder.line() != line);
        Row::within(file, line, holder.map(|holder| holder.qualified_name()))
    }
}

/// One for each line: code before tests, and whole strings before comments.
fn best_first<'s>(job: &Job<'_, 's>, hits: Vec<Hit<'s>>) -> Vec<Occurrence<'s>> {
    (hits.into_iter().map(|hit| Occurrence::new(job, hit)))
        .sorted_by_key(|it| (it.part, it.is_in_comment, !it.starts_string))
        .unique_by(|it| (it.hit.file, it.line))
        .collect()
}

/// For the first places in code: the uses of a constant that holds the literal, or else its lines.
fn quote<'s>(
    job: &Job<'_, 's>,
    draft: &mut Draft<'s>,
    in_code: &[Occurrence<'s>],
    room: usize,
    is_main: bool,
) {
    for &Occurrence { ref hit, line, starts_string, .. } in in_code.iter().take(2) {
        let facts = job.snapshot.facts(hit.file);
        let constant = facts.enclosing(hit.at).filter(|&id| {
            matches!(facts[id].kind, Kind::Constant | Kind::Variable) && facts[id].span.len() < 400
        });
        if let Some(id) = constant {
            let subject = Subject::only(job.resolver.definition(hit.file, id));
            uses::write(job, draft, &subject, Procedure::Literal, room / 3);
        } else if is_main && in_code.len() <= 3 && (starts_string || !in_code[0].starts_string) {
            let holder = holder_of_line(facts, line);
            let spot = Spot { file: hit.file, line, column: None, holder, has_drifted: false };
            stack_trace::quote(job, draft, &spot, room / 4);
        }
    }
}
