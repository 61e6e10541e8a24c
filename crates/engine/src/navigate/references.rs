//! `refs`: where a name is used, and what else may use it.

use schemars::JsonSchema;
use serde::Serialize;
use sextant_index::{Index, Snapshot};
use sextant_resolve::{Definition, Mention, Resolver, Unseen, Use};
use sextant_syntax::printable;
use sextant_workspace::Quotes;
use ts_rs::TS;

use super::{DEFAULT_LIMIT, Lookup, Row, listing, no_definition, query};
use crate::Error;
use crate::home::{Home, Namesakes};

/// How many lines that only hold the name are quoted.
const MAX_MENTIONS: usize = 12;

/// Where a symbol is used.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct References {
    /// By path, then by position. Those of namesakes in other packages come last.
    pub references: Vec<ReferenceSite>,
    /// Other lines that hold the name, and so may use it: in templates, settings, strings.
    pub mentions: Vec<MentionSite>,
    /// Why it may be used where its name is not written.
    pub caveats: Vec<String>,
    /// Nothing in the project uses it: there is no reference, mention or caveat.
    pub unused: bool,
    /// The same, with source lines, and with paths from the working folder.
    pub text: String,
    /// The index was still being built.
    pub partial: bool,
    #[serde(skip)]
    pub(crate) quotes: Quotes,
}

/// One use.
#[derive(Debug, Serialize, JsonSchema, TS)]
#[ts(optional_fields)]
pub struct ReferenceSite {
    /// Its file's path from the root.
    pub path: String,
    /// The line of the name.
    pub line: u32,
    /// `call`, `read`, `write`, `type`, `inherit`, `decorator` or `import`.
    pub kind: &'static str,
    /// `exact` if resolved through scopes, imports or types; `likely` if it only may be a use.
    pub confidence: &'static str,
    /// The function around it, or else the type or variable, as `name` or `Owner.name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enclosing: Option<String>,
    /// How it gets there, unless it is a plain use: `base`, `construction`, `alias`, `accessor`,
    /// `string` or `injection`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<&'static str>,
    /// The base's member, the class or the alias that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub through: Option<String>,
    /// The folder of the package whose definition it uses, where several have one of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
}

/// A line that holds a name.
#[derive(Debug, Serialize, JsonSchema, TS)]
pub struct MentionSite {
    /// Its file's path from the root.
    pub path: String,
    /// Its number.
    pub line: u32,
}

pub(crate) fn references(index: &Index, lookup: &Lookup) -> Result<References, Error> {
    query(index, |snapshot, withheld| {
        let resolver = Resolver::new(snapshot);
        let mut targets = resolver.find(&lookup.target).map_err(Error::new)?;
        if targets.is_empty() {
            targets = resolver.undeclared(&lookup.target);
        }
        let mut uses = resolver.uses_reaching(&targets);
        let unseen = match targets.is_empty() {
            true => resolver.unseen_name(&lookup.target),
            false => resolver.unseen(&targets, &uses),
        };
        let home = Home::of(snapshot);
        let namesakes = home.sort(&resolver, &mut targets, |_| uses.clone());
        uses.sort_by_cached_key(|site| namesakes.of_use(site).rank);
        let rows = rows(&home, &namesakes, &uses, &unseen, lookup.limit.unwrap_or(DEFAULT_LIMIT));
        let mut quotes = listing(snapshot, withheld, lookup, rows);
        quotes.remarks.splice(0..0, remarks(snapshot, lookup, &targets, &uses, &unseen));
        let references = uses.iter().map(|site| ReferenceSite::new(site, &namesakes));
        let callers = unseen.callers.iter().map(|(_, why)| why);
        Ok(References {
            unused: !targets.is_empty() && uses.is_empty() && unseen.is_empty(),
            references: references.collect(),
            mentions: unseen.mentions.iter().map(MentionSite::new).collect(),
            caveats: callers.chain(&unseen.gap).cloned().collect(),
            text: quotes.to_string(),
            partial: snapshot.is_partial(),
            quotes,
        })
    })
}

/// The uses, then the definitions that need none, then the mentions.
fn rows<'s>(
    home: &Home<'s>,
    namesakes: &Namesakes<'s>,
    uses: &[Use<'s>],
    unseen: &Unseen<'s>,
    quoted: usize,
) -> Vec<Row<'s>> {
    let mut lines: Vec<_> = uses.iter().map(|site| (site, namesakes.of_use(site))).collect();
    lines.dedup_by_key(|(site, _)| (site.file, site.line()));
    // If the text is cut, let it be the namesakes and the guesses that go.
    lines.sort_by_key(|(site, standing)| {
        let is_guess = !site.is_exact() && site.via.is_none();
        (standing.is_namesake, site.confidence, is_guess, standing.rank, !home.holds(site.file))
    });
    let uses = lines.into_iter().enumerate().map(|(number, (site, standing))| {
        let around = (number < quoted).then(|| enclosing(site)).flatten();
        let package = namesakes.note(standing);
        let namesake = standing.is_namesake.then(|| home.namesake_note());
        let notes = [site.note(), package, namesake, around.map(|name| format!("in {name}"))];
        Row::new(site.file, site.line(), notes)
    });
    let callers = unseen.callers.iter().map(|(definition, why)| {
        Row::new(definition.file, definition.line(), [Some(format!("definition: {why}"))])
    });
    let mentions = unseen.mentions.iter().take(MAX_MENTIONS).map(|it| Row {
        mention: Some(it.span.start as usize..it.span.end as usize),
        ..Row::new(it.file, it.line, [Some(it.note().to_owned())])
    });
    uses.chain(callers).chain(mentions).collect()
}

/// The name of the function around a use, or else of the type or variable.
fn enclosing(site: &Use<'_>) -> Option<String> {
    let innermost = site.enclosing().filter(|_| site.kind() != "import")?;
    let is_function = |it: Definition<'_>| it.kind().is_callable() && it.symbol().is_definition();
    // A key of an object inside a function is a definition too, but tells nobody where the use is.
    let function = match is_function(innermost) {
        true => None,
        false => site.facts.innermost(site.at(), |id| is_function(site.source().definition(id))),
    };
    let around = function.map_or(innermost, |id| site.source().definition(id));
    Some(around.title()).filter(|title| !title.is_empty())
}

fn remarks(
    snapshot: &Snapshot<'_>,
    lookup: &Lookup,
    targets: &[Definition<'_>],
    uses: &[Use<'_>],
    unseen: &Unseen<'_>,
) -> Vec<String> {
    let target = printable(&lookup.target);
    let verdict = match (targets, uses) {
        ([], _) => Some(no_definition(lookup)),
        (_, []) if unseen.is_empty() => {
            let is_public = targets.iter().any(|it| it.is_public());
            let outside = if is_public { " Other projects could use it." } else { "" };
            Some(format!(
                "No use of `{target}` was found, and nothing else holds its name.{outside}"
            ))
        }
        (_, []) => {
            let gap = unseen.gap.as_ref().filter(|_| !snapshot.is_partial());
            let gap = gap.map(|it| format!(": {it}")).unwrap_or_default();
            Some(format!("`{target}` may be in use, though no use was resolved{gap}."))
        }
        _ => None,
    };
    let more =
        (unseen.mentions.len() > MAX_MENTIONS).then(|| "More lines hold the name.".to_owned());
    verdict.into_iter().chain(more).collect()
}

impl ReferenceSite {
    fn new<'s>(site: &Use<'s>, namesakes: &Namesakes<'s>) -> Self {
        Self {
            path: site.file.path().to_owned(),
            line: site.line(),
            kind: site.kind(),
            confidence: site.confidence.label(),
            enclosing: enclosing(site),
            via: site.route(),
            through: site.via.map(|via| via.named().title()),
            package: namesakes.of_use(site).package().map(str::to_owned),
        }
    }
}

impl MentionSite {
    fn new(mention: &Mention<'_>) -> Self {
        Self { path: mention.file.path().to_owned(), line: mention.line }
    }
}
