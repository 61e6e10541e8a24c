//! Where values go, and how many of them each place takes.

use sextant_facts::{Assignment, Expr, Given, Handover, Span, Taker};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Go};
use super::statements::Values;

/// What the function that is being read returns.
#[derive(Default)]
pub(super) struct Results {
    /// An instance of each one's type.
    pub(super) values: Values,
    /// They have names, so `return` may stand alone.
    pub(super) are_named: bool,
}

impl Walker<'_> {
    /// Reads an expression where it may have any number of values.
    pub(super) fn any_values(&mut self, node: Ast<'_>) -> Expr {
        match unparenthesized(node) {
            call if call.kind() == Go::Call => self.call(call),
            _ => self.expression(node),
        }
    }

    /// Reads the right of an assignment, or what is returned, where `count` values are wanted.
    pub(super) fn handed_over(
        &mut self,
        written: &[Ast<'_>],
        count: usize,
        taker: fn(u8) -> Taker,
    ) -> Values {
        let values: Values = match *written {
            [only] => [self.any_values(only)].into_iter().collect(),
            _ => written.iter().map(|&node| self.expression(node)).collect(),
        };
        let (Some(first), Some(last), Ok(wanted), Ok(given)) =
            (written.first(), written.last(), u8::try_from(count), u8::try_from(written.len()))
        else {
            return values;
        };
        let (taker, lone) = (taker(wanted), (given == 1).then(|| unparenthesized(*first)));
        let given = match (lone, values[0]) {
            (Some(lone), Expr::Call(call)) if lone.kind() == Go::Call => Given::Results(call),
            (Some(lone), _) if lone.kind() == Go::Call => return values,
            (Some(lone), _) if taker == Taker::Targets(2) && has_comma_ok(lone) => return values,
            _ if given == wanted => return values,
            _ => Given::Values(given),
        };
        self.hand_over(Span::new(first.start(), last.span().end), given, taker);
        values
    }

    pub(super) fn hand_over(&mut self, span: Span, given: Given, taker: Taker) {
        self.out.facts.handovers.push(Handover { span, given, taker });
    }

    /// Notes that the value of `node` is put in `target`, unless either cannot be of a declared type.
    pub(super) fn put(&mut self, target: Expr, value: Expr, node: Ast<'_>) {
        let tells = |expr| matches!(expr, Expr::Reference(_) | Expr::Call(_) | Expr::Node(_));
        if tells(target) && tells(value) {
            self.out.facts.assignments.push(Assignment { span: node.span(), target, value });
        }
    }

    pub(super) fn return_statement(&mut self, node: Ast<'_>) {
        let written: SmallVec<[_; 4]> = node.children().flat_map(Ast::children).collect();
        let count = self.results.values.len();
        if let ([], false, Ok(wanted @ 1..)) =
            (&written[..], self.results.are_named, u8::try_from(count))
        {
            self.hand_over(node.span(), Given::Values(0), Taker::Return(wanted));
        }
        let values = self.handed_over(&written, count, Taker::Return);
        for (index, value) in values.into_iter().enumerate().filter(|_| written.len() == count) {
            self.put(self.results.values[index], value, written[index]);
        }
    }

    pub(super) fn function_body(&mut self, body: Ast<'_>, results: Results) {
        if let (Ok(wanted @ 1..), false) = (u8::try_from(results.values.len()), self.may_end(body))
        {
            let end = body.span().end;
            let brace = Span::new(end.saturating_sub(1), end);
            self.hand_over(brace, Given::Values(0), Taker::End(wanted));
        }
        let outer = std::mem::replace(&mut self.results, results);
        self.statements(body);
        self.results = outer;
    }

    /// Whether a statement may be one that the language lets a function with results end in.
    fn may_end(&self, node: Ast<'_>) -> bool {
        let part_may_end = |field| node.field(field).is_some_and(|it| self.may_end(it));
        match node.kind() {
            Go::Return | Go::Jump => true,
            Go::Block | Go::Case | Go::DefaultCase => {
                node.children().last().is_some_and(|last| self.may_end(last))
            }
            Go::If => part_may_end("consequence") && part_may_end("alternative"),
            Go::For => !node.has(Go::Range) && node.field("test").is_none(),
            Go::Switch | Go::TypeSwitch => {
                let mut cases =
                    node.children().filter(|it| matches!(it.kind(), Go::Case | Go::DefaultCase));
                (node.has(Go::DefaultCase) || self.text(node).starts_with("select"))
                    && cases.all(|case| self.may_end(case))
            }
            _ => (unparenthesized(node).field("function"))
                .is_some_and(|function| self.text(unparenthesized(function)) == "panic"),
        }
    }
}

pub(super) fn unparenthesized(mut node: Ast<'_>) -> Ast<'_> {
    while let Some(inner) = node.first().filter(|_| node.kind() == Go::Parenthesized) {
        node = inner;
    }
    node
}

/// Whether an expression may give a second value that says if there was a first.
pub(super) fn has_comma_ok(node: Ast<'_>) -> bool {
    matches!(node.kind(), Go::Index | Go::Assertion | Go::Unary)
}
