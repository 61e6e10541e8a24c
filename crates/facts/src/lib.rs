//! What Sextant knows about one file, as plain data.
//!
//! [`Facts`] are a pure function of a file's text and [`Dialect`]. They name no other file and no
//! path, so they can be cached by content. Offsets count bytes of the text with its byte-order
//! mark dropped and its line ends turned into `\n`.

mod decorator;
mod dialect;
mod expr;
mod flow;
mod ids;
mod import;
mod lines;
mod literal;
mod lookup;
mod mark;
mod mention;
mod names;
mod primitive;
mod relocate;
mod scope;
mod symbol;
mod terms;

use bitcode::{Decode, Encode};

pub use decorator::{Decorator, Spelling};
pub use dialect::{Dialect, Language};
pub use expr::{
    Call, Demand, Expr, Keyword, List, Mapping, Node, Origin, ReceiverForm, Reference, Role,
};
pub use flow::{Assignment, Given, Handover, Match, Taker};
pub use ids::{CallId, ImportId, NameId, NodeId, ReferenceId, ScopeId, SymbolId};
pub use import::{Glob, Import, ImportKind};
pub use lines::{Lines, Span};
pub use literal::{Key, Literal, LiteralForm};
pub use lookup::Orders;
pub use mark::{Mark, MarkKind, Unparsed};
pub use mention::{Mention, MentionKind};
pub use names::Names;
pub use primitive::Primitive;
pub use scope::{Gains, Scope, ScopeKind};
pub use symbol::{Flags, Kind, Symbol};
pub use terms::{Counts, Lengths, Term, Terms};

/// Everything extracted from one file. Index it with any of the id types.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub struct Facts {
    /// Every name that the other tables use.
    pub names: Names,
    /// Where each line starts.
    pub lines: Lines,
    /// Lexical scopes, parents first. [`ScopeId::FILE`] is the file's own.
    pub scopes: Vec<Scope>,
    /// Definitions and bindings, parents first.
    pub symbols: Vec<Symbol>,
    /// The modules that the file names.
    pub imports: Vec<Import>,
    /// Imports that bring in every name of their source.
    pub globs: Vec<Glob>,
    /// Uses of names.
    pub references: Vec<Reference>,
    /// Calls, with the shape of their arguments.
    pub calls: Vec<Call>,
    /// The names of arguments that are passed by name, unless they are among the references.
    pub keywords: Vec<Keyword>,
    /// Places that take a set number of values.
    pub handovers: Vec<Handover>,
    /// Values that are put where a declared type is wanted.
    pub assignments: Vec<Assignment>,
    /// Matches that must cover every case.
    pub matches: Vec<Match>,
    /// What code does with the result of a call, or with a variable that starts as one.
    pub demands: Vec<(Demand, Expr)>,
    /// Literals that stand where a declared type is wanted.
    pub literals: Vec<Literal>,
    /// Compound expressions.
    pub nodes: Vec<Node>,
    /// The items of every [`List`].
    pub items: Vec<Expr>,
    /// Comments and other places of interest, in source order.
    pub marks: Vec<Mark>,
    /// Names in strings, comments and macros.
    pub mentions: Vec<Mention>,
    /// Decorators and attributes, in source order.
    pub decorators: Vec<Decorator>,
    /// How the header of each written [`Kind::Impl`] is spelled. Expressions do not tell
    /// `impl Grid<u8>` from `impl Grid<u16>`.
    pub impl_headers: Vec<(SymbolId, Spelling)>,
    /// The package that the file is part of, as in Go or Java. The unnamed one has the empty name.
    pub package: Option<NameId>,
    /// It exports through `module.exports` or `exports`.
    pub is_commonjs: bool,
    /// It has an `import` or `export` statement at its top level.
    pub has_module_syntax: bool,
    /// The parser had to guess, so a name that seems absent may well be there.
    pub has_syntax_errors: bool,
    /// Why the file was not parsed, if its language is one that we parse.
    pub unparsed: Option<Unparsed>,
    /// What makes lookups in a large file quick.
    #[bitcode(skip)]
    pub orders: Orders,
}

impl Facts {
    /// Every symbol with its id.
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = (SymbolId, &Symbol)> {
        self.symbols.iter().enumerate().map(|(index, symbol)| (SymbolId::new(index), symbol))
    }

    /// Every reference with its id.
    pub fn references(&self) -> impl Iterator<Item = (ReferenceId, &Reference)> {
        self.references.iter().enumerate().map(|(index, used)| (ReferenceId::new(index), used))
    }

    /// The symbols directly inside `parent`: a type's members, a function's parameters and locals.
    pub fn children(&self, parent: SymbolId) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (parent.index() + 1..self[parent].descendants_end as usize)
            .map(|index| (SymbolId::new(index), &self.symbols[index]))
            .filter(move |(_, symbol)| symbol.parent == Some(parent))
    }

    /// The symbols around `symbol`, innermost first.
    pub fn ancestors(&self, symbol: SymbolId) -> impl Iterator<Item = SymbolId> {
        std::iter::successors(self[symbol].parent, |&parent| self[parent].parent)
    }

    /// The scopes from `scope` out to the file's.
    pub fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// `Owner.name` for a member, else the bare name.
    pub fn qualified_name(&self, symbol: SymbolId) -> String {
        let name = &self[self[symbol].name];
        match self[symbol].parent.map(|parent| &self[parent]) {
            Some(owner) if self[symbol].flags.contains(Flags::CONSTRUCTOR) => {
                self[owner.name].to_owned()
            }
            // Only its file's name would tell a component from the others.
            Some(owner) if owner.kind.has_members() && owner.kind != Kind::Component => {
                format!("{}.{name}", &self[owner.name])
            }
            _ => name.to_owned(),
        }
    }

    /// The names of the file's package and of the modules around a symbol, outermost first. A
    /// module counts as around itself. Each name may have dots.
    pub fn package_parts(&self, symbol: Option<SymbolId>) -> Vec<&str> {
        let around = std::iter::successors(symbol, |&it| self[it].parent);
        let modules = around.filter(|&it| self[it].kind == Kind::Module).map(|it| self[it].name);
        let mut parts: Vec<_> = modules.chain(self.package).map(|name| &self[name]).collect();
        parts.retain(|part| !part.is_empty());
        parts.reverse();
        parts
    }

    /// The declarations that make up the file's shape, in source order, each with its depth.
    pub fn outline(&self) -> Vec<(SymbolId, usize)> {
        let is_shown = |symbol: &Symbol| match symbol.kind {
            Kind::Impl => !symbol.flags.contains(Flags::IMPLICIT),
            Kind::Component => !symbol.span.is_empty(),
            Kind::Variable | Kind::Field if symbol.previous.is_some() => false,
            _ => symbol.is_definition(),
        };
        let hidden = Flags::LOCAL | Flags::ASSIGNED_MEMBER;
        let mut rows: Vec<_> = self
            .symbols()
            .filter(|(_, symbol)| is_shown(symbol) && !symbol.flags.intersects(hidden))
            .map(|(id, _)| (id, self.ancestors(id).filter(|&up| is_shown(&self[up])).count()))
            .collect();
        rows.sort_by_key(|&(id, _)| (self[id].span.start, id));
        rows
    }

    /// `List` for `List<T>`; any other expression as it is.
    pub fn without_arguments(&self, expr: Expr) -> Expr {
        match expr {
            Expr::Node(id) if let Node::Apply(generic, _) = self[id] => generic,
            _ => expr,
        }
    }

    /// The name by which a call reaches its function. For `super(...)`, that is the base class's.
    pub fn called(&self, call: &Call) -> Option<ReferenceId> {
        let callee = match call.callee {
            Expr::Node(id) if let Node::Super(class) = self[id] => {
                *self[self[class].bases].first()?
            }
            callee => callee,
        };
        if let Expr::Reference(name) = self.without_arguments(callee) { Some(name) } else { None }
    }

    /// The string that an expression is, if it is one.
    pub fn text_of(&self, expr: Expr) -> Option<&str> {
        if let Expr::Text(text) = expr { Some(&self[text]) } else { None }
    }

    /// Whether `offset` is in code that may never run here, or that is expected to fail.
    pub fn is_guarded(&self, offset: u32) -> bool {
        self.marked(MarkKind::Guarded).any(|span| span.contains(offset))
    }

    /// The cyclomatic complexity of the code in `span`: one more than its branches.
    pub fn complexity(&self, span: Span) -> usize {
        let before = |offset| self.marks.partition_point(|mark| mark.span.start < offset);
        let inside = self.marks.get(before(span.start)..before(span.end)).unwrap_or_default();
        1 + inside.iter().filter(|mark| mark.kind == MarkKind::Branch).count()
    }

    /// The spans of one kind of mark.
    pub fn marked(&self, kind: MarkKind) -> impl Iterator<Item = Span> {
        self.marks.iter().filter(move |mark| mark.kind == kind).map(|mark| mark.span)
    }
}
