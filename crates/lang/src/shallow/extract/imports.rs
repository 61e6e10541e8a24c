//! Imports, which most of these languages write alike.

use sextant_facts::{Expr, Flags, ImportKind, Kind, Role, Span};

use super::rules::Ast;
use super::walker::Walker;

impl Walker<'_> {
    /// Reads `a.b.C`, `a.b.*`, `a.{B, C as D}` or `D = a.B` from its names and what lies between.
    /// Each specifier is the whole path, joined by dots.
    pub(crate) fn dotted_imports(&mut self, names: &[Span], statement: Span) {
        let (mut path, mut shared) = (Vec::new(), 0);
        let (mut alias, mut is_alias) = (None, false);
        for (index, &name) in names.iter().enumerate() {
            let next = names.get(index + 1).map(|next| next.start);
            let gap = Span::new(name.end, next.unwrap_or(statement.end)).of(self.text).trim();
            if is_alias || gap == "=" {
                alias = Some(name);
            } else {
                path.push(name);
            }
            is_alias = next.is_some() && (gap == "=>" || gap == "as" || gap.ends_with("as:"));
            let is_wildcard = gap.starts_with('.') && gap.contains(['*', '_']);
            if !is_alias && (next.is_none() || gap.contains(',')) {
                self.dotted_import(&path, alias.take(), is_wildcard, statement);
                shared = if gap.contains('}') { 0 } else { shared };
                path.truncate(shared);
            } else if gap.contains('{') {
                shared = path.len();
            }
        }
    }

    pub(crate) fn dotted_import(
        &mut self,
        path: &[Span],
        alias: Option<Span>,
        is_all: bool,
        statement: Span,
    ) {
        let Some(&last) = path.last() else { return };
        let parts: Vec<_> = path.iter().map(|part| part.of(self.text).trim_matches('`')).collect();
        let module = self.out.import(parts.join("."), ImportKind::Static, last, false);
        if is_all {
            return self.out.glob(module, true, false);
        }
        let value = self.used(Some(module), last, Role::Import);
        let word = self.word(alias.unwrap_or(last));
        let symbol = self.out.define(word, Kind::Import, statement, Flags::empty());
        self.out.facts[symbol].value = value;
    }

    /// An import of the file or module that `written` ends with. What comes before a variable in
    /// it is dropped, since that is nearly always the importing file's folder or the root.
    pub(crate) fn file_import(&mut self, written: Ast<'_>, kind: ImportKind) -> Expr {
        let text = self.text(written).trim_end_matches(['"', '\'', ')', ' ']);
        let is_plain = |c: char| c.is_alphanumeric() || "_-./@+".contains(c);
        let (before, tail) = text.split_at(text.trim_end_matches(is_plain).len());
        let is_computed = !before.trim_start_matches(['"', '\'', '(', ' ']).is_empty();
        let specifier = match tail.split_once('/') {
            Some((_, rest)) if is_computed && (before.ends_with('$') || tail.starts_with('/')) => {
                rest
            }
            _ if is_computed => "",
            _ => tail,
        };
        if specifier.is_empty() {
            return Expr::Unknown;
        }
        let start = written.start() as usize;
        let span = Span::from(start + text.len() - specifier.len()..start + text.len());
        self.out.import(specifier, kind, span, is_computed)
    }
}
