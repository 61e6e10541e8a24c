//! How far the inferred type of a receiver can be trusted.

use sextant_facts::{
    Expr, Facts, Flags, Kind, MarkKind, Node, Origin, ReceiverForm, Reference, ReferenceId, Role,
    Span, SymbolId,
};
use sextant_resolve::language::{Value, Words};
use sextant_resolve::{Definition, Resolution};
use sextant_verify::names::{Candidate, sees_glob, spelling};
use sextant_verify::view::{FileFacts, TreeFacts};

use super::declarations::may_have_twin;
use crate::rust::standard_methods::Provider;

/// How many declarations a receiver's type is followed through.
const MAX_STEPS: u32 = 40;

/// Methods that hand over what a standard container holds, or the container itself.
static UNWRAPPING: Words = Words::new(
    "unwrap expect unwrap_or_default as_ref as_mut as_deref cloned ok ok_or ok_or_else context \
    with_context map_err iter iter_mut into_iter enumerate rev filter find next first last get \
    get_mut values values_mut lock read write borrow borrow_mut",
);

/// Crates whose traits extend only their own types, the standard ones, or those that implement a
/// trait with many methods.
static NARROW_CRATES: Words = Words::new(
    "std core alloc anyhow eyre color_eyre bstr itertools futures futures_util tokio tokio_stream \
    rayon chrono time rand base64 sha2 digest serde serde_json clap regex regex_automata log \
    thiserror termcolor unicode_width unicode_segmentation fs_err walkdir memchr",
);

/// What a trait such as `PathExt` is named after, where that is all that it extends.
static EXTENDED: Words = Words::new(
    "Path Str String OsStr Slice Vec Result Option Iterator Stream Future Read Write Command \
    Request Response",
);

/// Whether the receiver's type follows from written types at every step. Inference also guesses,
/// and sees through raw pointers, slices and the statics of a macro.
pub(super) fn has_declared_receiver(used: &Candidate<'_, '_>) -> bool {
    let Origin::Member(base) = used.reference().origin else { return false };
    let is_call = used.role() == Role::Call;
    Trace { tree: used.tree, is_call, steps: 0 }.is_declared(used.source, base)
}

struct Trace<'c, 's> {
    tree: TreeFacts<'c, 's>,
    /// The member is a method, which a pointer or a slice may have too.
    is_call: bool,
    steps: u32,
}

impl<'s> Trace<'_, 's> {
    fn is_declared(&mut self, source: FileFacts<'s>, expr: Expr) -> bool {
        let facts = source.facts;
        self.steps += 1;
        match expr {
            _ if self.steps > MAX_STEPS => false,
            Expr::Builtin | Expr::Primitive(_) | Expr::Nothing | Expr::Module(_) => true,
            Expr::Unknown | Expr::Text(_) => false,
            Expr::Symbol(id) => self.has_written_type(source, source.definition(id)),
            Expr::Reference(id) => self.is_declared_name(source, id),
            Expr::Call(id) => self.is_declared(source, facts[id].callee),
            Expr::Node(id) => match facts[id] {
                Node::Index(of) => !self.is_call && self.is_declared(source, of),
                Node::Instance(of)
                | Node::Sequence(of)
                | Node::Element(of)
                | Node::Nth(of, _)
                | Node::Unwrapped(of)
                | Node::Matched(of, _)
                | Node::Passed(of, _)
                | Node::TypeOf(of) => self.is_declared(source, of),
                // A type of the project may be a future of something else.
                Node::Awaited(of @ Expr::Call(call)) => {
                    self.tree
                        .callee(source.file, call)
                        .is_some_and(|it| it.function.has(Flags::ASYNC))
                        && self.is_declared(source, of)
                }
                Node::Expected(call, _) => self.is_declared(source, facts[call].callee),
                Node::Apply(of, parts) => {
                    self.is_declared(source, of)
                        && facts[parts]
                            .iter()
                            .all(|&it| it == Expr::Unknown || self.is_declared(source, it))
                }
                Node::Tuple(parts) => facts[parts].iter().all(|&it| self.is_declared(source, it)),
                _ => false,
            },
        }
    }

    fn is_declared_name(&mut self, source: FileFacts<'s>, id: ReferenceId) -> bool {
        let used = &source.facts[id];
        let receiver = match used.origin {
            Origin::Member(base) if used.receiver.is_dotted() => Some(base),
            _ => None,
        };
        let is_known = match (self.tree.reference(source.file, id), receiver) {
            (Resolution::Found(it), _) => self.has_written_type(source, it),
            (_, Some(base)) => {
                let name = &source.facts[used.name];
                let is_container = || {
                    let value = self.tree.evaluate(source.file, base);
                    matches!(value, Value::Library(..) | Value::Either(_))
                };
                name == "clone" || (UNWRAPPING.contains(name) && is_container())
            }
            (Resolution::External, None) => {
                used.role != Role::Call || source.facts[used.name] == *"new"
            }
            _ => used.role == Role::Call && source.facts[used.name] == *"default",
        };
        is_known && receiver.is_none_or(|base| self.is_declared(source, base))
    }

    fn has_written_type(&mut self, user: FileFacts<'s>, of: Definition<'s>) -> bool {
        let (facts, symbol) = (of.facts, of.symbol());
        let header = Span::new(symbol.span.start, symbol.header_end);
        let is_local =
            of.has(Flags::LOCAL) && matches!(of.kind(), Kind::Variable | Kind::Parameter);
        match of.kind() {
            _ if self.is_call
                && facts.marked(MarkKind::RawPointer).any(|it| header.contains(it.start)) =>
            {
                false
            }
            Kind::Struct | Kind::Enum | Kind::Variant | Kind::Trait | Kind::TypeParameter => true,
            _ if of.has(Flags::DECORATED) => false,
            Kind::Type if may_have_twin(self.tree, user, of) => false,
            Kind::Field | Kind::Constant | Kind::Variable | Kind::Function | Kind::Method
                if !is_local && of.has(Flags::CONDITIONAL) && of.bindings().count() > 1 =>
            {
                false
            }
            _ => self.is_declared(of.into(), symbol.value),
        }
    }
}

/// Whether the receiver's type is written out, or is `self`'s, so that no inference is involved.
pub(super) fn has_plain_receiver(facts: &Facts, used: &Reference) -> bool {
    !matches!(used.receiver, ReceiverForm::Dot | ReceiverForm::GenericPath)
        || is_in_literal_or_pattern(facts, used)
}

/// Whether it names a field in a literal or a pattern, which `(value as Type).field` does not.
pub(super) fn is_in_literal_or_pattern(facts: &Facts, used: &Reference) -> bool {
    let (ReceiverForm::Dot, Origin::Member(Expr::Node(base))) = (used.receiver, used.origin) else {
        return false;
    };
    match facts[base] {
        Node::Instance(of) => match facts.without_arguments(of) {
            Expr::Reference(name) => facts[name].role != Role::Type,
            of => matches!(of, Expr::Symbol(_)),
        },
        base => matches!(base, Node::Matched(..)),
    }
}

/// Whether a method may belong to a wrapper around the type that it was resolved on.
pub(super) fn may_be_wrappers(facts: &Facts, used: &Reference) -> bool {
    !has_plain_receiver(facts, used) && Provider::Wrapper.has(&facts[used.name])
}

/// Whether the receiver is `self`, in a method that takes `&self` or `&mut self`.
pub(super) fn is_on_borrowed_self(facts: &Facts, used: &Reference) -> bool {
    let method = || facts.innermost(used.at, |id| facts[id].kind == Kind::Method);
    let borrows = |flags: Flags| {
        flags.contains(Flags::RECEIVER | Flags::BY_REFERENCE) && !flags.contains(Flags::ANNOTATED)
    };
    used.receiver == ReceiverForm::Own
        && method().is_some_and(|id| facts.children(id).any(|(_, it)| borrows(it.flags)))
}

/// Whether the receiver is a parameter whose type is written as `owner` or a reference to it, in a
/// file that imports no trait for its methods alone: a library's may extend every type.
pub(super) fn is_on_plain_parameter(facts: &Facts, used: &Reference, owner: &str) -> bool {
    let Origin::Member(Expr::Reference(base)) = used.origin else { return false };
    let Origin::Bound(parameter) = facts[base].origin else { return false };
    let parameter = &facts[parameter];
    let Expr::Node(value) = parameter.value else { return false };
    let Node::Instance(Expr::Reference(written)) = facts[value] else { return false };
    parameter.kind == Kind::Parameter
        && facts[facts[written].name] == *owner
        && !facts.marked(MarkKind::RawPointer).any(|span| span.contains(facts[written].at))
        && !sees_glob(facts, parameter.scope)
        && !facts.symbols().any(|(id, _)| is_for_methods(facts, id))
}

/// Whether a symbol is an import that seems to be there for a trait's methods alone.
fn is_for_methods(facts: &Facts, id: SymbolId) -> bool {
    let is_named = |it: &Reference| it.origin == Origin::Bound(id) && it.role != Role::Import;
    facts[id].kind == Kind::Import
        && (facts[facts[id].name].ends_with("Ext") || !facts.references.iter().any(is_named))
}

/// Whether the file imports what may be a library's trait that extends every type.
pub(super) fn sees_library_trait(used: &Candidate<'_, '_>) -> bool {
    let (file, facts) = (used.source.file, used.source.facts);
    let is_from_library = |path: Expr| {
        let qualifier = |step: &Expr| match *step {
            Expr::Reference(id) if let Origin::Member(base) = facts[id].origin => Some(base),
            _ => None,
        };
        let root = std::iter::successors(Some(path), qualifier).last().unwrap_or(path);
        let target = match path {
            Expr::Reference(id) => used.tree.reference(file, id),
            Expr::Module(id) => used.tree.import(file, id),
            _ => Resolution::Unknown,
        };
        matches!(target, Resolution::External) && !NARROW_CRATES.contains(spelling(facts, root))
    };
    let may_be_trait = |id: SymbolId| {
        let name = &facts[facts[id].name];
        !name.starts_with(char::is_lowercase)
            && !name.strip_suffix("Ext").is_some_and(|it| EXTENDED.contains(it))
            && is_for_methods(facts, id)
    };
    // Such a trait adds methods to values. Its functions would have to make one of any type.
    let is_conversion = ["from", "try_", "new", "parse", "read", "load", "decode"];
    (used.reference().receiver.is_dotted()
        || is_conversion.iter().any(|it| used.name().starts_with(it)))
        && (facts.globs.iter().any(|glob| is_from_library(glob.source))
            || facts.symbols().any(|(id, it)| may_be_trait(id) && is_from_library(it.value)))
}
