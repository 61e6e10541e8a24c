//! Mends module specifiers after a move. Each keeps its form: relative or aliased, with its ending
//! or without. A new one is taken only if it leads to the file in the tree as it will be.

use itertools::Itertools;
use sextant_facts::Span;
use sextant_index::File;
use sextant_index::spelling::other_forms;
use sextant_index::tree::{beneath, join, relative, split};
use sextant_refactor::Refusal;
use sextant_refactor::language::{Draft, quoted_strings};
use sextant_resolve::Resolver;
use sextant_resolve::language::{ancestors, normalise};

use crate::typescript::resolve::{aliases_for, file_named};

/// What stands before a string that names a module, although it imports none.
const NAMERS: [&str; 15] = [
    "mock(",
    "Mock(",
    "unmock(",
    "mock.module(",
    "mockModule(",
    "Actual(",
    "require.resolve(",
    "require.context(",
    "meta.resolve(",
    "meta.glob(",
    "import(",
    "require(",
    "declare module",
    "<reference path=",
    "new URL(",
];

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, files: &[&'s File]) -> Result<(), Refusal> {
    mend_entries(draft);
    let view = draft.view();
    let after = Resolver::new(&view);
    for &file in files {
        let (text, facts) = (draft.text(file), draft.snapshot().facts(file));
        let is_named = |it: &Span| {
            let (before, rest) =
                (text[..it.start as usize - 1].trim_end(), &text[it.end as usize..]);
            let is_url = before.ends_with("URL(")
                && !rest[1..].trim_start_matches([',', ' ']).starts_with("import.meta.url");
            !is_url && NAMERS.iter().any(|it| before.ends_with(it))
        };
        let imports = facts.imports.iter().filter(|it| it.span.of(text) == &facts[it.specifier]);
        for span in imports.map(|it| it.span).chain(quoted_strings(text).filter(is_named)).unique()
        {
            // A bundler's query stays as it is.
            let written = span.of(text).split('?').next().unwrap_or_default();
            if let Some(new) = respelled(draft, &after, file, written) {
                draft.replace(file, Span::new(span.start, span.start + written.len() as u32), new);
            }
        }
    }
    Ok(())
}

/// A package's entries name built files, which follow the sources that they are built from.
fn mend_entries(draft: &mut Draft<'_, '_>) {
    let snapshot = draft.snapshot();
    let folders = draft.moves.iter().flat_map(|(from, _)| ancestors(split(from).0));
    let manifests = folders.filter_map(|it| snapshot.file(&join(it, "package.json")));
    for manifest in manifests.unique().collect_vec() {
        let text = draft.text(manifest);
        for span in quoted_strings(text).filter(|it| it.of(text).contains('/')) {
            let is_key = text[span.end as usize + 1..].trim_start().starts_with(':');
            let source = file_named(draft.resolver, manifest, &format!("./{}", span.of(text)));
            if let Some(source) = source.filter(|_| !is_key && !draft.covers(manifest, span.start))
                && let Some(moved) = draft.moves.moved(source.path())
                && let Some(new) = Form::of(span.of(text), source.path()).shifted(
                    span.of(text),
                    source.path(),
                    &moved,
                )
            {
                draft.replace(manifest, span, new);
            }
        }
    }
}

fn is_relative(specifier: &str) -> bool {
    matches!(specifier.split('/').next(), Some("." | ".."))
}

fn from_folder(folder: &str, path: &str) -> String {
    let steps = relative(folder, path);
    if is_relative(&steps) { steps } else { format!("./{steps}") }
}

fn respelled<'s>(
    draft: &Draft<'_, 's>,
    after: &Resolver<'_>,
    file: &'s File,
    written: &str,
) -> Option<String> {
    let (moves, target) = (&draft.moves, file_named(draft.resolver, file, written));
    let new_path = moves.after(file.path());
    let (folder, slash) = (split(&new_path).0, if written.ends_with('/') { "/" } else { "" });
    let literal = normalise(file.folder(), written).filter(|_| is_relative(written));
    let rebased = literal.as_ref().map(|it| from_folder(folder, &moves.after(it)) + slash);
    let Some(target) = target else {
        return rebased.filter(|it| {
            literal.is_some_and(|old| *it != from_folder(file.folder(), &old) + slash)
        });
    };
    let (old, new) = (target.path(), moves.after(target.path()));
    if new == old && new_path == file.path() {
        return None;
    }
    let form = Form::of(written, old);
    let spelled = form.spell(&new);
    let direct = from_folder(folder, &spelled) + if spelled == split(&new).0 { slash } else { "" };
    let mut choices = vec![written.to_owned()];
    match (literal, rebased) {
        (Some(literal), Some(rebased)) if literal != form.spell(old) => {
            choices.extend(form.shifted(&rebased, old, &new).into_iter().chain([rebased]));
        }
        (Some(_), _) => {}
        _ => {
            choices.extend(form.shifted(written, old, &new));
            choices.extend(aliases_for(draft.snapshot(), file, &spelled));
        }
    }
    choices.extend([direct, from_folder(folder, &Form::Bare.spell(&new))]);
    let importer = after.snapshot.file(&new_path)?;
    choices
        .into_iter()
        .find(|it| file_named(after, importer, it).is_some_and(|it| it.path() == new))
}

/// How a specifier ends, given the file that it means.
#[derive(Clone, Copy)]
enum Form<'a> {
    Whole,
    Bare,
    /// With the ending of what the file is built into.
    Built(&'a str),
    /// With the folder of which the file is the index.
    Folder,
}

/// A path without the ending of a source file, and that ending.
fn stem(path: &str) -> (&str, &str) {
    let declaration = [".d.ts", ".d.mts", ".d.cts"].iter().find_map(|it| path.strip_suffix(it));
    let dot = path.rfind('.').filter(|&at| at > path.len() - split(path).1.len());
    path.split_at(declaration.map(str::len).or(dot).unwrap_or(path.len()))
}

impl<'a> Form<'a> {
    fn of(written: &'a str, file: &str) -> Self {
        let (last, name) = (split(written).1, split(file).1);
        let as_written = other_forms(name).find(|it| last.starts_with(stem(it).0));
        let name = as_written.as_deref().unwrap_or(name);
        match last.strip_prefix(stem(name).0) {
            _ if last == name => Self::Whole,
            Some("") => Self::Bare,
            Some(ending) if ending.starts_with('.') => Self::Built(ending),
            _ if stem(name).0 == "index" => Self::Folder,
            _ => Self::Bare,
        }
    }

    /// The path of a file, in this form.
    fn spell(self, file: &str) -> String {
        let (start, ending) = stem(file);
        match self {
            Self::Whole => file.to_owned(),
            Self::Built(".js" | ".mjs" | ".cjs") if matches!(ending, ".mts" | ".cts") => {
                [start, &ending.replace('t', "j")].concat()
            }
            Self::Built(".mjs" | ".cjs") if ending == ".ts" => format!("{start}.js"),
            Self::Built(built) => [start, built].concat(),
            Self::Folder if split(start).1 == "index" => split(start).0.to_owned(),
            Self::Bare | Self::Folder => start.to_owned(),
        }
    }

    /// A specifier whose start stands for some folder, with the rest changed as its file's path is.
    fn shifted(self, written: &str, old: &str, new: &str) -> Option<String> {
        let (old, new) = (self.spell(old), self.spell(new));
        let shared = written.rsplit('/').zip(old.rsplit('/')).take_while(|(a, b)| a == b);
        let length = shared.map(|(it, _)| it.len() + 1).sum::<usize>().checked_sub(1)?;
        let base = old[..old.len() - length].trim_end_matches('/');
        Some([&written[..written.len() - length], beneath(&new, base)?].concat())
    }
}
