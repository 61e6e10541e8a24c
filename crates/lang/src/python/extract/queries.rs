//! Django's queries: the model whose rows they give, and the names that they attach to those.
//! They are known by their shape, as nothing in Django's source says what a manager returns.

use ruff_python_ast as ast;
use sextant_facts::{Expr, LiteralForm, MentionKind, Node, Origin};

use super::{Extractor, last_name, span};

/// The word by which a file is noted to attach names that it computes.
pub(crate) const COMPUTED_NAME: &str = "*";
/// A query is not followed through more calls and variables than this.
const MAX_STEPS: usize = 16;

/// Whether a method gives a query for rows of the same model.
fn refines(method: &str) -> bool {
    matches!(method, "all" | "filter" | "exclude" | "order_by" | "distinct" | "annotate" | "using")
        || matches!(method, "select_related" | "prefetch_related" | "select_for_update")
}

impl Extractor<'_> {
    /// The value of a call whose plain `result` is recorded, given that it may be a query's.
    pub(super) fn query(&mut self, call: &ast::ExprCall, result: Expr) -> Expr {
        let (Expr::Call(id), name) = (result, last_name(&call.func)) else { return result };
        self.note_attached_names(name, call);
        let facts = &self.b.facts;
        let takes_fields = matches!(name, "get" | "filter" | "exclude" | "create" | "update");
        let gives_row = matches!(name, "get" | "create" | "first" | "last");
        let model = match (name, facts[facts[id].arguments].first(), facts[id].callee) {
            ("get_object_or_404" | "ForeignKey" | "OneToOneField", Some(&first), _) => {
                let model = self.model_of(first).or(self.class_named(first));
                return model.map_or(result, |it| self.instance(it));
            }
            (_, _, Expr::Reference(method))
                if (takes_fields || gives_row || name == "get_or_create")
                    && let Origin::Member(rows) = facts[method].origin =>
            {
                self.model_of(rows)
            }
            _ => None,
        };
        let Some(model) = model else { return result };
        let row = self.instance(model);
        if takes_fields || name == "get_or_create" {
            self.keywords(LiteralForm::Query, call, row, |it| it.split("__").next().unwrap_or(it));
        }
        match name {
            _ if !call.arguments.args.is_empty() => result,
            "get_or_create" => {
                let parts = self.b.list(&[row, Expr::Builtin]);
                self.b.node(Node::Tuple(parts))
            }
            _ if gives_row => row,
            _ => result,
        }
    }

    /// What iterating over `items` gives.
    pub(super) fn element_of(&mut self, items: Expr) -> Expr {
        match self.model_of(items).filter(|_| !self.is_named(items, "objects")) {
            Some(model) => self.instance(model),
            None => self.b.derive(items, Node::Element),
        }
    }

    /// `Book`, for `Book.objects` or a query that starts there.
    fn model_of(&self, mut rows: Expr) -> Option<Expr> {
        let facts = &self.b.facts;
        for _ in 0..MAX_STEPS {
            rows = match rows {
                Expr::Call(id) => {
                    let method = &facts[facts.called(&facts[id])?];
                    let Origin::Member(earlier) = method.origin else { return None };
                    refines(&facts[method.name]).then_some(earlier)?
                }
                Expr::Reference(id) => match facts[id].origin {
                    Origin::Member(model) if self.is_named(rows, "objects") => {
                        return self.class_named(model);
                    }
                    Origin::Free(_) => {
                        let variable = &facts[self.b.bound_in(self.frame.scope, facts[id].name)?];
                        variable.previous.is_none().then_some(variable.value)?
                    }
                    _ => return None,
                },
                _ => return None,
            };
        }
        None
    }

    fn is_named(&self, value: Expr, name: &str) -> bool {
        matches!(value, Expr::Reference(id) if self.b.facts[self.b.facts[id].name] == *name)
    }

    /// A name that is written like a class's, and not like a constant's.
    fn class_named(&self, value: Expr) -> Option<Expr> {
        let Expr::Reference(id) = value else { return None };
        let name = &self.b.facts[self.b.facts[id].name];
        (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase)).then_some(value)
    }

    fn note_attached_names(&mut self, function: &str, call: &ast::ExprCall) {
        let at = span(call).start;
        if matches!(function, "extra" | "add_to_class" | "contribute_to_class") {
            self.b.mention(MentionKind::Attached, COMPUTED_NAME, at);
        }
        for keyword in &call.arguments.keywords {
            let text = keyword.value.as_string_literal_expr().map(|it| it.value.to_str());
            let name = match (function, keyword.arg.as_deref()) {
                ("annotate" | "alias", name) => name,
                (_, Some("related_name" | "related_query_name" | "to_attr")) => {
                    text.filter(|it| !it.contains('%'))
                }
                _ => continue,
            };
            self.b.mention(MentionKind::Attached, name.unwrap_or(COMPUTED_NAME), at);
        }
    }
}
