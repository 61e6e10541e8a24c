//! Takes a moved module's `mod` line to its new parent, and makes the parents that are missing.

use sextant_facts::{Expr, Flags, Kind, MarkKind, Span};
use sextant_index::File;
use sextant_index::tree::{join, split};
use sextant_refactor::language::{Draft, span_of};
use sextant_resolve::Definition;

use super::tree::{Crate, Uprooted};
use crate::lists::{indent_of, line_around};

pub(super) fn mend<'s>(draft: &mut Draft<'_, 's>, tree: &Crate<'s>, moved: &Uprooted<'s>) {
    let Uprooted { declaration, old, new } = moved;
    let (file, symbol, text) =
        (declaration.file, declaration.symbol(), draft.text(declaration.file));
    let (old_parent, (name, new_parent)) =
        (&old[..old.len() - 1], (&new[new.len() - 1], &new[..new.len() - 1]));
    draft.watch(if old.len() > 1 { old.join("::") } else { format!("crate::{}", old[0]) });
    if tree.after(old_parent) == new_parent && !new.starts_with(old) {
        return draft.replace(file, span_of(symbol.at, declaration.name()), name);
    }
    let whole = with_comments(text, symbol.span);
    let line = line_around(text, symbol.at);
    let start = line.start.max(whole.start);
    let (attributes, visibility) = match Span::new(start, symbol.at)
        .of(text)
        .trim()
        .trim_end_matches("mod")
        .rsplit_once(']')
    {
        Some((_, visibility)) => (
            Span::new(whole.start, symbol.at)
                .of(text)
                .rsplit_once(']')
                .map(|(it, _)| format!("{it}] ")),
            visibility,
        ),
        None => (None, Span::new(start, symbol.at).of(text).trim().trim_end_matches("mod")),
    };
    let attributes =
        attributes.unwrap_or_else(|| Span::new(whole.start, start).of(text).to_owned());
    let (visibility, brings_macros) = (visibility.trim_start(), attributes.contains("macro_use"));

    // From the module itself upwards, as far as a parent that exists.
    let mut lead = attributes;
    for depth in (0..new.len()).rev() {
        let home = file_of(draft, tree, &new[..depth]);
        let is_seen_as_before =
            tree.after(old_parent).starts_with(&new[..depth]) && !visibility.contains('(');
        let visibility =
            if visibility == "pub " || is_seen_as_before { visibility } else { "pub(crate) " };
        let statement = format!("{lead}{visibility}mod {};", new[depth]);
        lead = if brings_macros { "#[macro_use]\n".to_owned() } else { String::new() };
        match home {
            Ok(home) if home == file => return draft.replace(file, whole, statement),
            Ok(home) => {
                declare(draft, home, &statement);
                if brings_macros {
                    draft.doubt(file, symbol.at, "its macros were in scope from here on");
                }
                break;
            }
            Err(path) => {
                if let Some(lint) = draft.text(tree.root).find("missing_docs")
                    && visibility == "pub "
                {
                    draft.doubt(tree.root, lint as u32, "the new module has no documentation");
                }
                let is_declared = draft.created.contains_key(&path);
                *draft.created.entry(path).or_default() += &(statement + "\n");
                if is_declared {
                    break;
                }
            }
        }
    }
    draft.remove(file, whole);
}

/// A declaration, with the comments on the lines above it.
fn with_comments(text: &str, span: Span) -> Span {
    let mut start = span.start;
    while let Some(above) =
        line_around(text, start).start.checked_sub(1).map(|it| line_around(text, it))
        && indent_of(text, start).is_some()
        && above.of(text).trim_start().starts_with("///")
    {
        start = above.end - above.of(text).trim_start().len() as u32;
    }
    Span::new(start, span.end)
}

/// The file that will hold a module, or else the path of one to make, in the crate's own style.
fn file_of<'s>(
    draft: &Draft<'_, 's>,
    tree: &Crate<'s>,
    module: &[String],
) -> Result<&'s File, String> {
    if module.is_empty() {
        return Ok(tree.root);
    }
    let folder = join(split(&draft.moves.after(tree.root.path())).0, &module.join("/"));
    let paths = [format!("{folder}.rs"), join(&folder, "mod.rs")];
    let existing = paths.iter().find_map(|path| {
        draft
            .snapshot()
            .file(&draft.moves.before(path))
            .filter(|it| draft.moves.after(it.path()) == *path)
    });
    let mut sources =
        draft.snapshot().folder(tree.root.folder()).into_iter().flat_map(|it| it.all_files());
    // Beside the roots of tests or examples, a new file would be a crate of its own.
    let is_among_roots = split(tree.root.folder()).1 != "src" && module.len() == 1;
    existing.ok_or_else(|| {
        paths[usize::from(is_among_roots || sources.any(|it| it.name() == "mod.rs"))].clone()
    })
}

/// Adds a `mod` line beside a file's others, or else before its first item.
fn declare<'s>(draft: &mut Draft<'_, 's>, file: &'s File, statement: &str) {
    let (source, text) = (draft.resolver.source(file), draft.text(file));
    let is_file = |it: &Definition<'_>| {
        it.kind() == Kind::Module
            && it.parent().is_none()
            && matches!(it.symbol().value, Expr::Module(_))
    };
    let others =
        source.symbols().filter(is_file).filter(|it| !it.has(Flags::TEST | Flags::CONDITIONAL));
    if let Some(last) = others.last() {
        return draft.insert(
            file,
            line_around(text, last.symbol().at).end,
            format!("\n{statement}"),
        );
    }
    let is_heading = |line: &Span| {
        let is_comment = source.facts.marked(MarkKind::Comment).any(|it| it.contains(line.start));
        let line = line.of(text);
        line.trim().is_empty()
            || (is_comment && !line.starts_with("///") && !line.starts_with("/**"))
            || line.starts_with(['#', ' ', ')']) && !line.starts_with("#[")
    };
    let lines = &source.facts.lines;
    match (1..=lines.count()).filter_map(|it| lines.span(it)).find(|it| !is_heading(it)) {
        Some(first) => draft.insert(file, first.start, format!("{statement}\n\n")),
        None if text.is_empty() || text.ends_with('\n') => {
            draft.insert(file, text.len() as u32, format!("{statement}\n"))
        }
        None => draft.insert(file, text.len() as u32, format!("\n{statement}")),
    }
}
