//! `def` and `refs`: where a name is defined, and where it is used.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sextant_index::{File, Index, Snapshot};
use sextant_resolve::{Definition, Resolver, Use};
use sextant_syntax::printable;
use sextant_workspace::{Quote, Quotes};
use ts_rs::TS;

use crate::Error;
use crate::home::Home;

/// A model rarely needs more, and each line quoted may cost reading a file.
const DEFAULT_LIMIT: usize = 100;
const MAX_QUOTED_CHARS: usize = 200;
const PARTIAL: &str = "The index is still being built, so there may be more.";

/// A symbol to look for.
#[derive(Clone, Debug, Deserialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct Lookup {
    /// `name`, `Owner.name`, or the `PATH:LINE[:COLUMN]` of a definition or a use.
    pub target: String,
    /// The most lines to quote in `text`; 100 by default. The list itself is always whole.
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
    /// `function`, `method`, `class` and so on.
    pub kind: &'static str,
    /// Its own name.
    pub name: String,
    /// The type or module that it is a member of.
    pub owner: Option<String>,
}

/// Where a symbol is used.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct References {
    /// By path, then by position.
    pub references: Vec<ReferenceSite>,
    /// The same, with source lines, and with paths from the working folder.
    pub text: String,
    /// The index was still being built.
    pub partial: bool,
    #[serde(skip)]
    pub(crate) quotes: Quotes,
}

/// One use.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct ReferenceSite {
    /// Its file's path from the root.
    pub path: String,
    /// The line of the name.
    pub line: u32,
    /// `call`, `read`, `write`, `type`, `inherit`, `decorator` or `import`.
    pub kind: &'static str,
    /// `exact` if resolved through scopes, imports or types; `likely` if only the name fits.
    pub confidence: &'static str,
}

pub(crate) fn definitions(index: &Index, lookup: &Lookup) -> Result<Definitions, Error> {
    query(index, |snapshot, withheld| {
        let (resolver, home) = (Resolver::new(snapshot), Home::of(snapshot));
        let found = resolver.find_anywhere(&lookup.target).map_err(Error::new)?;
        let (mut found, namesakes) = home.split(&resolver, found);
        let own = found.len();
        found.extend(namesakes);
        let rows = found.iter().enumerate().map(|(at, definition)| {
            let mut note = format!("{} {}", definition.kind().label(), definition.qualified_name());
            note.extend((at >= own).then(|| format!(", {}", home.namesake_note())));
            (definition.file, definition.line(), Some(note))
        });
        let quotes = listing(snapshot, withheld, lookup, rows, "No definition of");
        let definitions = found.iter().map(DefinitionSite::new).collect();
        Ok(Definitions {
            definitions,
            text: quotes.to_string(),
            partial: snapshot.is_partial(),
            quotes,
        })
    })
}

pub(crate) fn references(index: &Index, lookup: &Lookup) -> Result<References, Error> {
    query(index, |snapshot, withheld| {
        let resolver = Resolver::new(snapshot);
        let targets = resolver.find(&lookup.target).map_err(Error::new)?;
        let uses = resolver.uses_of_any(&targets);
        let home = Home::of(snapshot);
        let (own, namesakes) = home.split(&resolver, targets.clone());
        let of_own = (!namesakes.is_empty()).then(|| resolver.uses_of_any(&own));
        let of_own = of_own.map(|uses| home.places_of(&uses));
        let is_of_namesake = |site: &Use<'_>| {
            of_own.as_ref().is_some_and(|places| !places.contains(&(site.file.path(), site.line())))
        };
        let mut lines: Vec<_> = uses.iter().collect();
        lines.dedup_by_key(|site| (site.file, site.line()));
        // If the text is cut, let it be the namesakes and the guesses that go.
        lines.sort_by_key(|site| (is_of_namesake(site), !site.is_exact(), !home.holds(site.file)));
        let rows = lines.iter().map(|site| {
            let likely = (!site.is_exact()).then(|| "likely".to_owned());
            let notes =
                likely.into_iter().chain(is_of_namesake(site).then(|| home.namesake_note()));
            (site.file, site.line(), notes.reduce(|a, b| format!("{a}, {b}")))
        });
        let quotes = listing(
            snapshot,
            withheld,
            lookup,
            rows,
            if targets.is_empty() { "No definition of" } else { "No use of" },
        );
        let references = uses.iter().map(ReferenceSite::new).collect();
        Ok(References {
            references,
            text: quotes.to_string(),
            partial: snapshot.is_partial(),
            quotes,
        })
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

impl DefinitionSite {
    fn new(definition: &Definition<'_>) -> Self {
        let owner = definition.parent().filter(|parent| parent.kind().has_members());
        Self {
            path: definition.file.path().to_owned(),
            line: definition.line(),
            kind: definition.kind().label(),
            name: definition.name().to_owned(),
            owner: owner.map(|owner| owner.name().to_owned()),
        }
    }
}

impl ReferenceSite {
    fn new(site: &Use<'_>) -> Self {
        Self {
            path: site.file.path().to_owned(),
            line: site.line(),
            kind: site.role().label(),
            confidence: site.confidence.label(),
        }
    }
}

/// `path:line: source  [note]` for each row, up to the lookup's limit.
fn listing<'s>(
    snapshot: &Snapshot<'_>,
    withheld: usize,
    lookup: &Lookup,
    rows: impl Iterator<Item = (&'s File, u32, Option<String>)>,
    if_none: &str,
) -> Quotes {
    let (root, limit) = (snapshot.root(), lookup.limit.unwrap_or(DEFAULT_LIMIT));
    let rows = rows.enumerate().map(|(number, (file, line, note))| {
        let text = (number < limit).then(|| {
            let note = note.map(|note| format!("  [{note}]")).unwrap_or_default();
            let (path, source) = (root.display(file.path()), quote(snapshot, file, line));
            printable(&format!("{path}:{line}: {source}{note}")).into_owned()
        });
        Quote { path: root.path().join(file.path()), line, text }
    });
    let rows: Vec<_> = rows.collect();
    let none =
        rows.is_empty().then(|| format!("{if_none} `{}` was found.", printable(&lookup.target)));
    let remarks = none.into_iter().chain(snapshot.is_partial().then(|| PARTIAL.to_owned()));
    Quotes { rows, withheld, remarks: remarks.collect(), is_cut: false }
}

fn quote(snapshot: &Snapshot<'_>, file: &File, line: u32) -> String {
    let source =
        snapshot.facts(file).lines.text(line, snapshot.text(file).unwrap_or_default()).trim();
    match source.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((end, _)) => format!("{}…", &source[..end]),
        None => source.to_owned(),
    }
}
