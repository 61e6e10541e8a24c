//! Names in strings that a framework or the language looks up: dotted paths, the targets of
//! patches, and the models that a relation leads to.

use ruff_python_ast as ast;
use sextant_facts::{Expr, Node, Role, Span};

use super::{Extractor, last_name, span};

/// A longer string is no path to a definition.
const MAX_PATH_BYTES: usize = 200;

impl Extractor<'_> {
    /// Records a string such as `"shop.tax.rate"` or `"shop.cli:main"`, wherever it stands.
    pub(super) fn note_dotted(&mut self, string: &ast::Expr) {
        if let Some(path) = contents(string).filter(|it| is_telling(it.of(self.text))) {
            self.dotted(path);
        }
    }

    /// Records the strings that a call looks up. `first` is the value of its first argument.
    pub(super) fn note_lookups(&mut self, call: &ast::ExprCall, role: Role, first: Expr) {
        let arguments = &call.arguments;
        let string =
            |keyword, position| arguments.find_argument_value(keyword, position).and_then(contents);
        let is_patch =
            || call.func.as_attribute_expr().is_some_and(|it| last_name(&it.value) == "patch");
        match (last_name(&call.func), string("target", 0), string("attribute", 1)) {
            ("patch" | "setattr" | "delattr" | "import_string", Some(path), _)
                if !is_telling(path.of(self.text)) =>
            {
                self.dotted(path);
            }
            ("getattr" | "hasattr" | "setattr" | "delattr" | "spy", None, Some(name)) => {
                self.quoted_member(first, name);
            }
            ("object", None, Some(name)) if is_patch() => self.quoted_member(first, name),
            ("multiple", path, _) if is_patch() => {
                let target = path.map_or(first, |path| self.dotted(path));
                for name in arguments.keywords.iter().flat_map(|it| &it.arg) {
                    self.quoted_member(target, span(name));
                }
            }
            (
                "ForeignKey" | "OneToOneField" | "ManyToManyField" | "relationship",
                Some(model),
                _,
            )
            | ("get_model", Some(_), Some(model))
            | ("get_model", Some(model), None) => self.model(model),
            ("field_validator" | "validator" | "field_serializer" | "validates", ..)
                if let (Role::Decorator, Some((class, _))) = (role, self.frame.class) =>
            {
                let instance = self.instance(Expr::Symbol(class));
                for name in arguments.args.iter().filter_map(contents) {
                    self.quoted_member(instance, name);
                }
            }
            _ => {}
        }
    }

    fn quoted_member(&mut self, base: Expr, name: Span) {
        if is_identifier(name.of(self.text)) {
            let word = self.word_at(name);
            self.b.member(base, word, Role::Quoted);
        }
    }

    /// A path from a top-level module.
    fn dotted(&mut self, path: Span) -> Expr {
        if !path.of(self.text).split(['.', ':']).all(is_identifier) {
            return Expr::Unknown;
        }
        let (mut value, mut start) = (Expr::Unknown, path.start);
        for part in path.of(self.text).split(['.', ':']) {
            let word = self.word_at(Span::new(start, start + part.len() as u32));
            value = match value {
                Expr::Unknown => self.b.node(Node::Named(word.name)),
                base => self.b.member(base, word, Role::Quoted),
            };
            start += part.len() as u32 + 1;
        }
        value
    }

    /// `"Book"`, or `"library.Book"` with the label of its app, which is no module's name.
    fn model(&mut self, written: Span) {
        let name = written.of(self.text).rsplit('.').next().unwrap_or_default();
        if is_identifier(name) && name.starts_with(char::is_uppercase) {
            let word = self.word_at(Span::new(written.end - name.len() as u32, written.end));
            match word.at == written.start {
                true => self.b.bare(word, Role::Quoted),
                false => self.b.free(word, Role::Quoted),
            };
        }
    }
}

/// What lies between the quotes of a plain string.
pub(super) fn contents(string: &ast::Expr) -> Option<Span> {
    Some(span(&string.as_string_literal_expr()?.as_single_part_string()?.content_range()))
}

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Whether a string would be a path by more than chance, as `"user.email"` and `"app.py"` are not.
fn is_telling(text: &str) -> bool {
    let Some((start, last)) = text.rsplit_once(['.', ':']).filter(|_| text.len() <= MAX_PATH_BYTES)
    else {
        return false;
    };
    start.contains('.')
        || text.contains(':')
        || last.contains(|c: char| c.is_uppercase() || c == '_')
}
