//! `mask-written-back`: the mask that hid a secret from the model is written in the secret's place.
//!
//! A new mask is an error if it replaces a secret that its file has lost, or if it is a copy of the
//! way that a secret elsewhere is shown. A logger that redacts, a test of one and a document about
//! one replace nothing and copy nothing, and pass.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs;

use rustc_hash::{FxHashMap, FxHashSet};
use sextant_facts::{Flags, MarkKind, Span};
use sextant_resolve::is_test_path;
use sextant_secrets::{MASK, find, is_secret_file, redact};
use sextant_syntax::terms;

use super::{Evidence, Found};
use crate::analysis::Review;
use crate::change::{Change, Edit, Source};

/// How much of a line, on each side of a mask, tells it from others.
const REACH: usize = 120;
/// How many files are read for the originals of one file's masks.
const MAX_ORIGINS: usize = 64;
const ENV_FILES: [&str; 4] = [".env", ".env.local", ".envrc", ".dev.vars"];

/// A mask stands where a file had a secret. Only this rule can match the two.
struct MaskedSecret;

impl Evidence for MaskedSecret {}

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    let change = review.change;
    check_ignored_files(change, found);
    for edit in change.edits.iter().filter(|edit| edit.new.text.contains(MASK)) {
        let mut masks = new_masks(edit);
        let mut report = |mask: &Mask<'_>, origin: Source<'s>| {
            let span = Span::new(mask.at, mask.at + MASK.len() as u32);
            let message =
                format!("`{MASK}` only hid a secret from you, and is now the file's text");
            found.proven(&MaskedSecret, edit.new, span, message).help = Some(help(change, origin));
        };
        if let Some(old) = edit.old.filter(|_| !masks.is_empty()) {
            let lost = lost_secrets(old, edit.new);
            masks
                .extract_if(.., |mask| lost.is_replaced_by(mask, edit))
                .for_each(|it| report(&it, old));
        }
        masks.retain(|mask| !may_be_an_example(edit.new, mask.at));
        for origin in origins(change, &masks) {
            let shown = redact(origin.file.path(), origin.text);
            let Cow::Owned(shown) = shown else { continue };
            let mut originals: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for original in hidden_secrets(origin, &shown) {
                originals.entry(original.key).or_default().push(original);
            }
            let is_copy = |mask: &mut Mask<'_>| {
                let mut namesakes = originals.get(mask.key).into_iter().flatten().take(MAX_ORIGINS);
                namesakes.any(|original| mask.is_copy_of(original))
            };
            masks.extract_if(.., is_copy).for_each(|mask| report(&mask, origin));
        }
    }
}

/// A secret is moved to an env file that git ignores, and so no rule sees, but arrives as its mask.
fn check_ignored_files<'s>(change: &Change<'s>, found: &mut Found<'s>) {
    let snapshot = change.now.snapshot;
    let paths = change.edits.iter().take(MAX_ORIGINS).map(|edit| edit.new.file.path());
    let folders = paths.flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..=at]));
    let folders: BTreeSet<_> = folders.chain([""]).collect();
    for path in folders.iter().flat_map(|folder| ENV_FILES.map(|name| format!("{folder}{name}"))) {
        let place = snapshot.root().path().join(&path);
        if snapshot.file(&path).is_some() || !place.is_file() {
            continue;
        }
        let text = fs::read_to_string(place).unwrap_or_default();
        let entries = text.lines().filter(|line| line.contains(MASK) && !line.starts_with('#'));
        let keys: Vec<_> =
            entries.filter_map(|line| line.split('=').next()?.split_whitespace().last()).collect();
        for edit in change.edits.iter().filter(|_| !keys.is_empty()) {
            let Some(old) = edit.old else { continue };
            // The code now reads the setting by its name, which may be a new one.
            let is_read = |key: &&&str| edit.writes_word(key);
            let Some(key) = keys.iter().find(is_read) else { continue };
            let is_lost = |value| !edit.new.text.contains(value) && !text.contains(value);
            if find(old.file.path(), old.text).iter().any(|it| is_lost(it.span.of(old.text))) {
                let at = edit.new.text.find(key).unwrap_or_default();
                let message = format!(
                    "`{key}` in {} is `{MASK}`, which only hid a secret from you",
                    change.shown(&path)
                );
                found.proven(&MaskedSecret, edit.new, (at..at + key.len()).into(), message).help =
                    Some(help(change, old));
            }
        }
    }
}

fn help(change: &Change<'_>, origin: Source<'_>) -> String {
    format!(
        "put back the value that {} held, from git or a copy; if there is none, tell the user",
        change.shown(origin.file.path())
    )
}

/// A mask and the text around it, in a form that quotes, spaces and line breaks do not change.
struct Mask<'t> {
    at: u32,
    line: u32,
    /// The last name before it.
    key: &'t str,
    /// The punctuation between that name and it.
    sign: String,
    /// Its line, and the lines before and after that.
    lines: [String; 3],
    /// The name of the function that it is in.
    function: Option<&'t str>,
}

impl<'t> Mask<'t> {
    /// The masks in `text`, which has the same lines as `source`.
    fn all(source: Source<'t>, text: &'t str) -> impl Iterator<Item = Self> {
        let (mut line, mut counted) = (1, 0);
        text.match_indices(MASK).map(move |(at, _)| {
            line += text[counted..at].matches('\n').count() as u32;
            counted = at;
            let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
            let after = &text[at..text.floor_char_boundary(at + REACH)];
            let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
            let named = before.trim_end_matches(|c| !is_in_name(c));
            let (mut above, mut below) = (before.rsplit('\n'), after.split('\n'));
            let own = [above.next(), below.next()].map(Option::unwrap_or_default).concat();
            let end = source.facts.lines.span(line).map_or(0, |span| span.end.saturating_sub(1));
            Self {
                at: at as u32,
                line,
                key: &named[named.trim_end_matches(is_in_name).len()..],
                sign: plain(&before[named.len()..]).replace(['(', '|', '>', '-'], ""),
                lines: [&own, above.next().unwrap_or_default(), below.next().unwrap_or_default()]
                    .map(plain),
                function: source.functions_around(end).next().map(|it| &source.facts[it.name]),
            }
        })
    }

    /// A logger's `password: "[redacted]"` is like any other, so it takes more than the line.
    fn is_copy_of(&self, original: &Mask<'_>) -> bool {
        let is_setting = self.key.contains('_') && !self.key.contains(char::is_lowercase);
        let is_same_line = self.lines[0] == original.lines[0];
        let has_same_neighbour = (self.lines.iter().zip(&original.lines).skip(1))
            .any(|(ours, theirs)| ours == theirs && ours.contains(char::is_alphabetic));
        let address = |mask: &Mask<'_>| {
            let (_, rest) = mask.lines[0].split_once(&[MASK, "@"].concat())?;
            rest.split(')').next().map(str::to_owned)
        };
        (is_setting && self.function.is_none())
            || (is_same_line && has_same_neighbour)
            || (is_same_line && self.lines[0].len() > self.key.len() + 3 * MASK.len())
            || address(self).is_some_and(|ours| Some(ours) == address(original))
    }
}

fn plain(text: &str) -> String {
    let text = text.trim_end_matches([' ', ',', ';']);
    text.replace(|c: char| c.is_whitespace() || "\"'`".contains(c), "")
}

/// The masks that the change wrote, less as many under each name as the file had already.
fn new_masks<'s>(edit: &Edit<'s>) -> Vec<Mask<'s>> {
    let mut gained: FxHashMap<_, i32> = FxHashMap::default();
    let mut masks: Vec<_> = Mask::all(edit.new, edit.new.text).collect();
    masks.iter().for_each(|mask| *gained.entry(mask.key).or_default() += 1);
    for mask in edit.old.into_iter().flat_map(|old| Mask::all(old, old.text)) {
        *gained.entry(mask.key).or_default() -= 1;
    }
    masks.retain(|mask| gained[mask.key] > 0 && edit.wrote(mask.at));
    masks
}

/// The masks that stand for secrets in `shown`, which is how the model is shown `source`.
fn hidden_secrets<'t>(source: Source<'t>, shown: &'t str) -> impl Iterator<Item = Mask<'t>> {
    let has_own: FxHashSet<_> =
        Mask::all(source, source.text).map(|it| (it.line, it.key)).collect();
    Mask::all(source, shown).filter(move |mask| !has_own.contains(&(mask.line, mask.key)))
}

/// The secrets that a file has lost, as the model was shown them.
#[derive(Default)]
struct Lost {
    /// By key: the sign, the function and the line.
    places: FxHashMap<String, Vec<(String, Option<String>, String)>>,
    /// Their line numbers, in order.
    lines: Vec<u32>,
}

fn lost_secrets(old: Source<'_>, new: Source<'_>) -> Lost {
    let [was, is] = [old, new].map(|source| redact(source.file.path(), source.text));
    let mut kept: FxHashMap<_, usize> = FxHashMap::default();
    hidden_secrets(new, &is).for_each(|mask| *kept.entry(mask.key).or_default() += 1);
    let mut had: FxHashMap<_, usize> = FxHashMap::default();
    let secrets: Vec<_> = hidden_secrets(old, &was).collect();
    secrets.iter().for_each(|mask| *had.entry(mask.key).or_default() += 1);
    // A test that now expects a mask still has the password among its inputs.
    let is_test = is_test_path(new.file.path())
        || new.facts.symbols.iter().any(|it| it.flags.contains(Flags::TEST));
    let gone: FxHashSet<_> = (find(old.file.path(), old.text).iter())
        .filter(|secret| !is_test || !new.text.contains(secret.span.of(old.text)))
        .flat_map(|secret| old.line_of(secret.span.start)..=old.line_of(secret.span.end))
        .collect();
    let mut lost = Lost::default();
    for Mask { line, key, sign, lines: [text, ..], function, .. } in secrets {
        if gone.contains(&line) && had[key] > kept.get(key).copied().unwrap_or_default() {
            lost.places.entry(key.to_owned()).or_default().push((
                sign,
                function.map(str::to_owned),
                text,
            ));
            lost.lines.push(line);
        }
    }
    lost
}

impl Lost {
    fn is_replaced_by(&self, mask: &Mask<'_>, edit: &Edit<'_>) -> bool {
        let is_code = edit.new.file.dialect().is_source();
        let mut namesakes = self.places.get(mask.key).into_iter().flatten().take(MAX_ORIGINS);
        // One change may both move a password out of the code and keep it out of the log.
        let has_namesake = namesakes.any(|(sign, function, line)| {
            !is_code
                || *line == mask.lines[0]
                || (*sign == mask.sign && function.as_deref() == mask.function)
        });
        // Under another name, it must stand on the very line that the secret did.
        let hunk = edit.hunks.get(edit.hunks.partition_point(|hunk| hunk.after.end < mask.line));
        let is_renamed = hunk.is_some_and(|hunk| {
            hunk.before.len() == hunk.after.len()
                && self
                    .lines
                    .binary_search(&(mask.line + hunk.before.start - hunk.after.start))
                    .is_ok()
        });
        has_namesake || is_renamed
    }
}

/// Whether a mask at `at` may be there on purpose, to show a setting without its value.
fn may_be_an_example(source: Source<'_>, at: u32) -> bool {
    let name = source.file.name().to_ascii_lowercase();
    let is_sample =
        ["example", "sample", "template", ".dist", ".snap"].iter().any(|it| name.contains(it));
    (source.file.dialect().is_prose() && !is_secret_file(&name))
        || is_sample
        || is_test_path(source.file.path())
        || source.is_marked(at, &[MarkKind::Comment, MarkKind::Docstring])
        || source.facts.symbols_around(at).any(|(_, it)| it.flags.contains(Flags::TEST))
}

/// The files, as they were before the change, that `masks` may have been copied from.
fn origins<'s>(change: &Change<'s>, masks: &[Mask<'_>]) -> Vec<Source<'s>> {
    if masks.is_empty() {
        return Vec::new();
    }
    let before = &change.before;
    let keys: FxHashSet<_> = masks.iter().map(|mask| mask.key).take(MAX_ORIGINS).collect();
    let words = keys.iter().filter_map(|key| terms::words_of(key).pop());
    let holders = words.flat_map(|word| before.snapshot.postings(word)).map(|(file, _)| file);
    // Their words are not indexed.
    let secret_files = before.snapshot.files().filter(|file| is_secret_file(file.path()));
    let mut files: Vec<_> = secret_files.chain(holders).collect();
    files.sort_by_key(|file| {
        (!is_secret_file(file.path()), is_test_path(file.path()), file.size(), file.path())
    });
    files.dedup();
    let changed =
        change.edits.iter().filter_map(|edit| edit.old).chain(change.deleted.iter().copied());
    let changed =
        changed.filter(|old| keys.iter().any(|key| old.text.contains(key))).take(MAX_ORIGINS);
    changed
        .chain(files.into_iter().take(MAX_ORIGINS).filter_map(|file| before.source(file)))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use sextant_fixture::Project;
    use sextant_secrets::MASK_NOTE;

    use sextant_fixture::check_change;

    const ERROR: &str = "#^ error mask-written-back";

    #[test]
    fn a_mask_in_place_of_a_value_is_an_error_in_any_file() {
        for (path, line) in [
            ("settings.py", "DB_PASSWORD = \"@@\""),
            (".env", "MAILER=@@"),
            ("app.yml", "url: postgres://app:@@@db/app"),
            ("Web.config", "<add key=\"SmtpPassword\" value=\"@@\" />"),
            ("README.md", "The password is @@."),
            ("tests/test_live.py", "login(password=\"@@\")"),
            ("id_rsa", "@@"),
        ] {
            let [old, new] = ["Winter2024!", "[redacted]"].map(|it| line.replacen("@@", it, 1));
            check_change(&format!(
                "=== {path} (before)\n{old}\n=== {path} (after)\n{new}\n{ERROR}\n"
            ));
        }
    }

    #[test]
    fn reformatting_and_renaming_do_not_hide_it() {
        check_change(&format!(
            r#"
=== a.json (before)
{{"db": {{"password": "sunshine", "port": 1}}}}
=== a.json (after)
{{
  "db": {{
    "port": 2,
    "password":
      "[redacted]"
{ERROR}: a.json
  }}
}}
=== b.py (before)
DB_PASSWORD = 'sunshine'
=== b.py (after)
DATABASE_PASSWORD = "[redacted]"
{ERROR}: b.py
"#
        ));
    }

    #[test]
    fn a_copy_of_masked_text_is_an_error() {
        check_change(&format!(
            r#"
=== settings.py
STRIPE_SECRET = "sunshine"
=== db.yml
user: app
password: sunshine
url: amqp://app:sunshine@queue/jobs
=== .env (after)
STRIPE_SECRET=[redacted]
{ERROR}: settings.py
=== staging.yml (after)
user: app
password: "[redacted]"
{ERROR}: db.yml
=== jobs.py (after)
print("amqp://app:[redacted]@queue/jobs")
{ERROR}: db.yml
"#
        ));
    }

    #[test]
    fn a_secret_must_reach_an_ignored_env_file_whole() {
        for (value, expected) in
            [("[redacted]", format!("{ERROR}: .env\n")), ("sunshine", String::new())]
        {
            check_change(&format!(
                "=== .gitignore\n.env\n=== .env (after)\nAPP_PASSWORD={value}\n\
                 === app/db.py (before)\nPASSWORD = 'sunshine'\n\
                 === app/db.py (after)\nimport os\nPASSWORD = os.environ['APP_PASSWORD']\n{expected}"
            ));
        }
    }

    #[test]
    fn loggers_tests_and_documents_pass() {
        check_change(
            r#"
=== settings.py
DB_PASSWORD = "sunshine"
OPTIONS = {
    "password": "sunshine",
}
=== log.py (before)
password = "sunshine"
=== log.py (after)
password = input()
MASK = "[redacted]"

def _show(user):
    user.password = "[redacted]"
    return {
        "password": "[redacted]",
    }
print(_show)
=== README.md (after)
The log shows DB_PASSWORD = "[redacted]".
=== .env.example (after)
DB_PASSWORD=[redacted]
=== tests/test_log.py (before)
given = dict(password="Winter2024!")
shown = dict(password="Winter2024!")
=== tests/test_log.py (after)
given = dict(password="Winter2024!")
shown = dict(password="[redacted]")
=== old.yml (before)
password: "[redacted]"
=== old.yml (after)
password:   '[redacted]'
"#,
        );
    }

    #[test]
    fn a_fix_request_explains_a_mask_but_not_a_files_own_text() {
        let project = Project::new("");
        let request = |value: &str| {
            let fixture = format!(
                "=== a.py (after)\nsqlite3.connect(password='{value}')\n#^ error undefined-name\n"
            );
            check_change(&fixture).fix_request(project.index.root(), &BTreeSet::new())
        };
        let masked = request("sunshine");
        assert!(masked.contains(MASK_NOTE) && !masked.contains("sunshine"), "{masked}");
        assert!(!request("[redacted]").contains(MASK_NOTE));
    }
}
