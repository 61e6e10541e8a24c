//! Places where values are handed on, and must fit what takes them.

use bitcode::{Decode, Encode};

use crate::{CallId, Expr, Facts, Flags, List, Node, Span, Symbol};

/// A place that takes a set number of values, in a language whose functions may return several.
/// One that plainly gets as many as it takes is not recorded.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Handover {
    /// Where the values are written.
    pub span: Span,
    /// What is handed over.
    pub given: Given,
    /// What takes it.
    pub taker: Taker,
}

/// The values of a [`Handover`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Given {
    /// This many, each written out.
    Values(u8),
    /// All that one call returns.
    Results(CallId),
}

/// What takes the values of a [`Handover`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Encode, Decode)]
pub enum Taker {
    /// An expression, which takes one.
    Operand,
    /// The left of an assignment, with this many targets.
    Targets(u8),
    /// A `return`, in a function with this many results.
    Return(u8),
    /// The end of such a function, which control can reach.
    End(u8),
    /// The parameters of this call's function.
    Parameters(CallId),
}

/// A value that is put where a declared type is wanted: in a variable, a field, an element or a
/// result. Arguments are in [`crate::Call`].
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Assignment {
    /// Where the value is written.
    pub span: Span,
    /// Evaluates to an instance of the type that is wanted.
    pub target: Expr,
    /// The value.
    pub value: Expr,
}

/// A `match` that must cover every case, and has no arm that takes whatever is left.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Match {
    /// Its keyword and its subject.
    pub span: Span,
    /// The pattern of each arm that has no guard. A name is an [`Expr::Reference`], within a
    /// [`Node::Apply`] if patterns follow it by position. Patterns combine in a [`Node::Tuple`]
    /// or a [`Node::Either`]. Any other is [`Expr::Unknown`], and is taken to match everything.
    pub arms: List,
}

impl Facts {
    /// How many values a function declares that it returns, where a tuple stands for several. The
    /// same for a field, variable or type that is written as a function's signature.
    pub fn result_count(&self, symbol: &Symbol) -> Option<usize> {
        let node = |expr| if let Expr::Node(id) = expr { Some(self[id]) } else { None };
        let written = match node(symbol.value) {
            Some(Node::Instance(of)) => of,
            _ => symbol.value,
        };
        let result = match node(written) {
            _ if symbol.kind.is_callable() => {
                symbol.flags.contains(Flags::ANNOTATED).then_some(written)?
            }
            Some(Node::Signature(_, result)) => result,
            _ => return None,
        };
        Some(match node(result) {
            Some(Node::Tuple(parts)) => parts.len.into(),
            _ => usize::from(result != Expr::Nothing),
        })
    }
}
