//! Code that asks whether a name exists, may never run here, or is expected to fail.

use ruff_python_ast::{self as ast, helpers::any_over_expr};
use sextant_facts::{Kind, MarkKind, MentionKind, ScopeId};

use super::{Extractor, last_name, span};

/// What a missing name or a wrong call raises, and the bases of those.
const ERRORS_OF_MISTAKES: &[&str] = &[
    "NameError",
    "UnboundLocalError",
    "AttributeError",
    "TypeError",
    "Exception",
    "BaseException",
];

impl Extractor<'_> {
    /// `hasattr(x, "name")` and its kin, and `assertRaises(Error, lambda: ...)`.
    pub(super) fn note_guarding_call(&mut self, name: &str, call: &ast::ExprCall) {
        if matches!(name, "hasattr" | "getattr" | "setattr" | "delattr") {
            call.arguments.args.iter().take(2).for_each(|argument| self.note_probe(argument));
        } else if expects_error(name) {
            self.b.mark(MarkKind::Guarded, span(call));
        }
    }

    /// `"name" in dir(x)`.
    pub(super) fn note_membership_test(&mut self, test: &ast::ExprCompare) {
        if matches!(test.ops.first(), Some(ast::CmpOp::In | ast::CmpOp::NotIn)) {
            self.note_probe(&test.left);
        }
    }

    fn note_probe(&mut self, name: &ast::Expr) {
        if let Some(string) = name.as_string_literal_expr() {
            self.b.mention(MentionKind::Probed, string.value.to_str(), span(name).start);
        }
    }

    /// A test that is marked as known to fail.
    pub(super) fn note_expected_failure(&mut self, function: &ast::StmtFunctionDef) {
        let says_so = |decorator: &ast::Decorator| {
            let name = last_name(&decorator.expression);
            name.eq_ignore_ascii_case("xfail") || name.starts_with("expectedFailure")
        };
        if function.decorator_list.iter().any(says_so) {
            self.b.mark(MarkKind::Guarded, span(function));
        }
    }

    /// Whether `with raises(..)` would fail on a missing name or a wrong call in its body: it names
    /// classes of other errors, and no block or callee in between can turn one error into another.
    pub(super) fn fails_on_mistakes(
        &mut self,
        with: &ast::StmtWith,
        raises: &ast::ExprCall,
    ) -> bool {
        let runs_at_once = |statement: &ast::Stmt| match statement {
            ast::Stmt::Expr(ast::StmtExpr { value, .. })
            | ast::Stmt::Assign(ast::StmtAssign { value, .. }) => {
                !any_over_expr(value, |it| it.is_lambda_expr() || it.is_generator_expr())
            }
            _ => false,
        };
        let expects_others = raises.arguments.args.first().is_some_and(|errors| match errors {
            ast::Expr::Tuple(several) => several.iter().all(|it| self.is_other_error(it)),
            one => self.is_other_error(one),
        });
        expects_others && with.items.len() == 1 && with.body.iter().all(runs_at_once)
    }

    /// A variable, or a name from a module that we do not know, may stand for any errors.
    fn is_other_error(&mut self, error: &ast::Expr) -> bool {
        let (binding, original) =
            (error.as_name_expr().and_then(|it| self.binding_so_far(it)), self.original(error));
        binding.is_some_and(|it| it.kind == Kind::Class && it.previous.is_none())
            || (original.is_standard()
                && !error.is_call_expr()
                && !ERRORS_OF_MISTAKES.contains(&original.name.as_str()))
    }

    /// Whether a condition asks if a module that `body` imports is there.
    pub(super) fn tests_presence(&self, test: &ast::Expr, body: &[ast::Stmt]) -> bool {
        match test {
            ast::Expr::BoolOp(chain) => chain.values.iter().any(|it| self.tests_presence(it, body)),
            ast::Expr::UnaryOp(unary) => self.tests_presence(&unary.operand, body),
            ast::Expr::Compare(comparison) => self.tests_presence(&comparison.left, body),
            ast::Expr::Call(call) => match last_name(&call.func) {
                "find_spec" => true,
                // Inside a function, a bare `.exists()` is as likely a database query's.
                "exists" if call.arguments.is_empty() && self.frame.scope != ScopeId::FILE => false,
                "exists" | "lexists" | "isfile" | "isdir" | "is_file" | "is_dir" => {
                    self.may_be_path_of_import(call, body)
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// It may, unless the call's last string ends in a name that no import in `body` has.
    fn may_be_path_of_import(&self, call: &ast::ExprCall, body: &[ast::Stmt]) -> bool {
        let Some(path) = span(call).of(self.text).rsplit(['"', '\'']).nth(1) else { return true };
        let name = path.rsplit(['/', '\\']).find(|it| !it.is_empty()).unwrap_or_default();
        let stem = name.split('.').next().unwrap_or_default();
        let lines = body.iter().flat_map(|it| span(it).of(self.text).lines());
        let mut words = lines
            .filter(|line| line.contains("import "))
            .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'));
        name.ends_with(".py")
            || name.contains(['{', '%'])
            || (!stem.is_empty() && words.any(|word| word == stem))
    }
}

/// Whether a test's helper of this name passes only if the code that it is given raises an error.
pub(super) fn expects_error(helper: &str) -> bool {
    matches!(helper, "raises" | "assert_raises" | "assert_raises_regex")
        || helper.starts_with("assertRaises")
}
