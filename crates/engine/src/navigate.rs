//! `def`, `impls` and `refs`: where a name is defined, what implements it, and where it is used.

mod body;
mod references;

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sextant_index::{File, Index, Snapshot};
use sextant_resolve::{Definition, Resolver, is_nominal};
use sextant_secrets::{MASK, MASK_NOTE, redact_excerpt};
use sextant_syntax::printable;
use sextant_workspace::{Quote, Quotes};
use ts_rs::TS;

use self::body::Body;
pub use self::references::References;
pub(crate) use self::references::references;
use crate::Error;
use crate::home::Home;

/// A model rarely needs more, and each line quoted may cost reading a file.
const DEFAULT_LIMIT: usize = 100;
const MAX_QUOTED_CHARS: usize = 200;
/// Each costs a search for its own heirs.
const MAX_FOLLOWED: usize = 5000;
const PARTIAL: &str = "The index is still being built, so there may be more.";

/// A symbol to look for.
#[derive(Clone, Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Lookup {
    /// `name`, `Owner.name`, or the `PATH:LINE[:COLUMN]` of a definition or a use.
    pub target: String,
    /// The most places to quote in `text`; 100 by default. The list itself is always whole.
    pub limit: Option<usize>,
}

/// Where a symbol is defined.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct Definitions {
    /// The best match first.
    pub definitions: Vec<DefinitionSite>,
    /// The same, with source lines, and with paths from the working folder.
    pub text: String,
    /// The index was still being built.
    pub partial: bool,
    #[serde(skip)]
    pub(crate) quotes: Quotes,
}

/// One definition.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct DefinitionSite {
    /// Its file's path from the root; absolute for a library outside it.
    pub path: String,
    /// The line of its name.
    pub line: u32,
    /// The last line of its body.
    #[serde(rename = "endLine")]
    pub end_line: u32,
    /// `function`, `method`, `class` and so on.
    pub kind: &'static str,
    /// Its own name.
    pub name: String,
    /// The type or module that it is a member of.
    pub owner: Option<String>,
    /// For an implementation that does not name its base: `through Parent`, or `has its methods`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub note: Option<String>,
}

/// One line of an answer.
struct Row<'s> {
    file: &'s File,
    line: u32,
    note: Option<String>,
    /// Where the line is, if it is not the code that was asked for, and so may hold a secret.
    mention: Option<Range<usize>>,
    /// It is a definition's own line, which may give a secret as its value.
    is_masked: bool,
    body: Option<Body>,
}

impl<'s> Row<'s> {
    fn new(file: &'s File, line: u32, notes: impl IntoIterator<Item = Option<String>>) -> Self {
        let note = notes.into_iter().flatten().reduce(|a, b| format!("{a}, {b}"));
        Self { file, line, note, mention: None, is_masked: false, body: None }
    }

    /// The line of a definition, with its kind and name.
    fn of(definition: Definition<'s>, notes: impl IntoIterator<Item = Option<String>>) -> Self {
        let title = format!("{} {}", kind_of(definition), definition.title());
        let title = Some(title.trim_end().to_owned());
        Self::new(definition.file, definition.line(), std::iter::once(title).chain(notes))
    }
}

pub(crate) fn definitions(index: &Index, lookup: &Lookup) -> Result<Definitions, Error> {
    query(index, |snapshot, withheld| {
        let (resolver, home) = (Resolver::new(snapshot), Home::of(snapshot));
        let mut found = resolver.find_anywhere(&lookup.target).map_err(Error::new)?;
        if found.is_empty() {
            found = resolver.undeclared(&lookup.target);
        }
        let namesakes = home.sort(&resolver, &mut found, |all| resolver.uses_of_any(all));
        let rows = found.iter().zip(body::of_each(&found)).map(|(&it, body)| {
            let namesake = namesakes.of(it).is_namesake.then(|| home.namesake_note());
            Row { is_masked: true, body, ..Row::of(it, [namesake]) }
        });
        let mut quotes = listing(snapshot, withheld, lookup, rows.collect());
        quotes.remarks.splice(0..0, found.is_empty().then(|| no_definition(lookup)));
        let sites = found.into_iter().map(|it| DefinitionSite::new(it, None));
        Ok(Definitions::new(snapshot, sites.collect(), quotes))
    })
}

pub(crate) fn implementations(index: &Index, lookup: &Lookup) -> Result<Definitions, Error> {
    query(index, |snapshot, withheld| {
        let (resolver, home) = (Resolver::new(snapshot), Home::of(snapshot));
        let mut bases = resolver.find(&lookup.target).map_err(Error::new)?;
        let namesakes = home.sort(&resolver, &mut bases, |all| resolver.uses_of_any(all));
        let mut found = resolver.heirs_of_any(&bases, MAX_FOLLOWED);
        if bases.is_empty() {
            found = resolver.heirs_of_foreign(&lookup.target, MAX_FOLLOWED);
        }
        found.sort_by_cached_key(|it| {
            (namesakes.of_heir(it).rank, it.definition.is_test(), it.definition)
        });
        let rows = found.iter().map(|heir| {
            let standing = namesakes.of_heir(heir);
            let namesake = standing.is_namesake.then(|| home.namesake_note());
            Row::of(heir.definition, [heir.note(), namesakes.note(standing), namesake])
        });
        let mut quotes = listing(snapshot, withheld, lookup, rows.collect());
        let none = match bases.is_empty() {
            true => no_definition(lookup),
            false => {
                let has_lambdas = bases.iter().any(|it| is_nominal(it.file));
                let caveat = if has_lambdas { " Lambdas are not looked for." } else { "" };
                format!("No implementation of `{}` was found.{caveat}", printable(&lookup.target))
            }
        };
        quotes.remarks.splice(0..0, found.is_empty().then_some(none));
        let sites = found.iter().map(|heir| DefinitionSite::new(heir.definition, heir.note()));
        Ok(Definitions::new(snapshot, sites.collect(), quotes))
    })
}

fn query<T: Send>(
    index: &Index,
    question: impl Fn(&Snapshot<'_>, usize) -> Result<T, Error> + Sync,
) -> Result<T, Error> {
    if let Some(why) = index.root().withheld().reason_for_all() {
        return Err(Error::new(format!("no file can be shown: {why}")));
    }
    index.query(|snapshot| snapshot.quotable(&question))?
}

impl Definitions {
    fn new(snapshot: &Snapshot<'_>, definitions: Vec<DefinitionSite>, quotes: Quotes) -> Self {
        Self { definitions, text: quotes.to_string(), partial: snapshot.is_partial(), quotes }
    }
}

impl DefinitionSite {
    fn new(definition: Definition<'_>, note: Option<String>) -> Self {
        let owner = definition.parent().filter(|parent| parent.kind().has_members());
        let name_of = |it: Definition<'_>| {
            if it.has_own_name() { it.name().to_owned() } else { it.title() }
        };
        Self {
            path: definition.file.path().to_owned(),
            line: definition.line(),
            end_line: *body::lines_of(definition).end(),
            kind: kind_of(definition),
            name: name_of(definition),
            owner: owner.map(name_of),
            note,
        }
    }
}

fn kind_of(definition: Definition<'_>) -> &'static str {
    match definition.kind() {
        _ if definition.is_literal_type() => "object",
        _ if definition.holds_function() => "function",
        kind => kind.label(),
    }
}

fn no_definition(lookup: &Lookup) -> String {
    format!("No definition of `{}` was found.", printable(&lookup.target))
}

/// `path:line: source  [note]` for each row, up to the lookup's limit.
fn listing(
    snapshot: &Snapshot<'_>,
    withheld: usize,
    lookup: &Lookup,
    rows: Vec<Row<'_>>,
) -> Quotes {
    let (root, limit) = (snapshot.root(), lookup.limit.unwrap_or(DEFAULT_LIMIT));
    let rows = rows.into_iter().enumerate().map(|(number, row)| {
        let text = (number < limit).then(|| {
            let note = row.note.as_ref().map(|note| format!("  [{note}]")).unwrap_or_default();
            let (path, source) = (root.display(row.file.path()), quote(snapshot, &row));
            printable(&format!("{path}:{}: {source}{note}", row.line)).into_owned()
        });
        let body = row.body.as_ref().filter(|_| text.is_some());
        let body = body.map(|body| (body.reach(), body.text(snapshot, row.file, row.line)));
        Quote { path: root.path().join(row.file.path()), line: row.line, text, body }
    });
    let rows: Vec<_> = rows.collect();
    let mut texts =
        rows.iter().flat_map(|row| row.text.iter().chain(row.body.iter().map(|it| &it.1)));
    let is_masked = texts.any(|text| text.contains(MASK));
    let remarks = [snapshot.is_partial().then_some(PARTIAL), is_masked.then_some(MASK_NOTE)];
    let remarks = remarks.into_iter().flatten().map(str::to_owned).collect();
    Quotes { rows, withheld, remarks, is_cut: false }
}

fn quote(snapshot: &Snapshot<'_>, row: &Row<'_>) -> String {
    let text = snapshot.text(row.file).unwrap_or_default();
    let source = match row.mention.clone() {
        Some(span) => redact_excerpt(row.file.path(), text, span.into()),
        None => match snapshot.facts(row.file).lines.span(row.line).unwrap_or_default() {
            span if row.is_masked && !is_bare_header(span.of(text)) => {
                redact_excerpt(row.file.path(), text, span)
            }
            span => span.of(text).into(),
        },
    };
    shortened(source.trim())
}

/// Whether a line opens a block and has no string or comment. Masking one would cost a pass over its file.
fn is_bare_header(line: &str) -> bool {
    line.trim_end().ends_with([':', '{', '(']) && !line.contains(['"', '\'', '`', '#', '/'])
}

fn shortened(source: &str) -> String {
    match source.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &source[..end]),
        None => source.to_owned(),
    }
}
