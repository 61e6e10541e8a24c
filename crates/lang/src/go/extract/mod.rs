//! Go.

mod declarations;
mod expressions;
mod handovers;
mod kinds;
mod parser;
mod statements;
#[cfg(test)]
mod tests;
mod types;

use sextant_facts::{Facts, Flags, MarkKind, MentionKind, Span, Unparsed};

use self::handovers::Results;
use self::kinds::{Ast, Go};
use sextant_syntax::SyntaxError;
use sextant_syntax::builder::{Builder, Word};

pub(super) fn extract(text: &str) -> Result<Facts, Unparsed> {
    let parsed = parser::parse(text)?;
    let root = parsed.tree.root().ok_or(Unparsed::Failed)?;
    let (file_flags, results) = Default::default();
    let mut walker = Walker { out: Builder::new(text), text, file_flags, results };
    walker.out.facts.has_syntax_errors = !parsed.errors.is_empty();
    let package_start = root.child(Go::Package).map_or(0, Ast::start);
    for &comment in &parsed.comments {
        walker.out.mark(MarkKind::Comment, comment);
        let is_tag = |prefix| comment.of(text).starts_with(prefix);
        if comment.start < package_start && (is_tag("//go:build ") || is_tag("// +build ")) {
            walker.file_flags = Flags::CONDITIONAL;
        } else if is_tag("//go:generate ") {
            walker.out.mention(MentionKind::Directive, "go:generate", comment.start);
            for folder in folders_named(comment.of(text).trim_start_matches('/')) {
                walker.out.mention(MentionKind::Directive, folder, comment.start);
            }
        }
    }
    if !walker.file_flags.is_empty() {
        walker.out.mark(MarkKind::ConditionalCode, Span::from(0..text.len()));
    }
    walker.statements(root);
    Ok(walker.out.finish())
}

/// The last folder of each path in a command: `mocks` for `-out=../mocks/a.go` and for `./mocks`.
fn folders_named(command: &str) -> impl Iterator<Item = &str> {
    let paths = command.split([' ', '\t', '=', '"']).filter(|word| word.contains('/'));
    paths.filter_map(|path| path.rsplit('/').find(|it| !it.is_empty() && !it.contains('.')))
}

pub(super) fn syntax_errors(text: &str) -> Vec<SyntaxError> {
    parser::parse(text).map(|parsed| parsed.errors).unwrap_or_default()
}

struct Walker<'t> {
    out: Builder<'t>,
    text: &'t str,
    /// What holds for every declaration at the top of this file.
    file_flags: Flags,
    results: Results,
}

impl<'t> Walker<'t> {
    fn text(&self, node: Ast<'_>) -> &'t str {
        node.span().of(self.text)
    }

    /// The blank identifier names nothing.
    fn word(&mut self, node: Ast<'_>) -> Word {
        let text = self.text(node);
        self.out.word(if text == "_" { "" } else { text }, node.start())
    }
}
