//! Assembles [`Facts`] for every extractor, and binds bare names to the scopes that hold them.
//!
//! An extractor walks its syntax tree in evaluation order, so an initialiser comes before the
//! variable it initialises.

mod narrowing;
mod nominal;
mod values;

use std::borrow::Cow;
use std::mem::{Discriminant, discriminant};

use rustc_hash::FxHashMap;
use sextant_facts::{
    Call, CallId, Decorator, Expr, Facts, Flags, Glob, Import, ImportId, ImportKind, Keyword, Kind,
    Lines, List, Mark, MarkKind, Mention, MentionKind, NameId, Node, NodeId, Origin, ReceiverForm,
    Reference, ReferenceId, Role, Scope, ScopeId, ScopeKind, Span, Spelling, Symbol, SymbolId,
};

pub use narrowing::{Known, Narrowings, Narrows, Outcomes};

/// A name and where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// The name.
    pub name: NameId,
    /// Its offset.
    pub at: u32,
}

/// For the newest binding of a name that its scope binds more than once, and a role: the bindings
/// that a use in that role can mean, oldest first.
type Rebound = FxHashMap<(SymbolId, Discriminant<Role>), Vec<SymbolId>>;

/// Collects a file's facts as an extractor walks it, and binds names to their scopes.
pub struct Builder<'t> {
    /// Open to extractors, which fill in a symbol's flags, value and bases as they learn them.
    pub facts: Facts,
    /// A sequence that starts empty may come to hold values of several types.
    pub has_mixed_sequences: bool,
    interned: FxHashMap<Cow<'t, str>, NameId>,
    latest: FxHashMap<(ScopeId, NameId), SymbolId>,
    /// Each bare name, with the number of symbols that existed when it was met.
    unbound: Vec<(ReferenceId, u32)>,
    /// Each assignment to a variable that is declared elsewhere.
    assigned: Vec<(ReferenceId, Expr)>,
    /// The value of `[]`, once there has been one.
    empty_sequence: Option<Expr>,
    has_inner_glob: bool,
    /// Members and top-level names are left to the resolver.
    binds_only_locals: bool,
    scope: ScopeId,
    /// For each scope, whether it lies inside a function.
    is_local: Vec<bool>,
}

impl<'t> Builder<'t> {
    /// Starts in the file's own scope.
    pub fn new(text: &'t str) -> Self {
        let file = Scope::new(ScopeKind::Module, None, None);
        Self {
            facts: Facts { lines: Lines::new(text), scopes: vec![file], ..Facts::default() },
            has_mixed_sequences: false,
            interned: FxHashMap::default(),
            latest: FxHashMap::default(),
            unbound: Vec::new(),
            assigned: Vec::new(),
            empty_sequence: None,
            has_inner_glob: false,
            binds_only_locals: false,
            scope: ScopeId::FILE,
            is_local: vec![false],
        }
    }

    /// The id of a name, which is the same for each use of it.
    pub fn name(&mut self, text: impl Into<Cow<'t, str>>) -> NameId {
        *self.interned.entry(text.into()).or_insert_with_key(|text| self.facts.names.push(text))
    }

    /// A name, written at `at`.
    pub fn word(&mut self, text: impl Into<Cow<'t, str>>, at: u32) -> Word {
        Word { name: self.name(text), at }
    }

    /// The current scope.
    pub fn scope(&self) -> ScopeId {
        self.scope
    }

    /// Opens a scope. Without an `owner` it belongs to the owner of the scope around it.
    pub fn enter(&mut self, kind: ScopeKind, owner: Option<SymbolId>) -> ScopeId {
        let parent = self.scope;
        let owner = owner.or(self.facts[parent].owner);
        self.scope = ScopeId::new(self.facts.scopes.len());
        self.facts.scopes.push(Scope::new(kind, Some(parent), owner));
        self.is_local.push(kind == ScopeKind::Function || self.is_local[parent.index()]);
        self.scope
    }

    /// Closes the current scope.
    pub fn leave(&mut self) {
        self.scope = self.facts[self.scope].parent.unwrap_or(ScopeId::FILE);
    }

    /// Binds a name in the current scope.
    pub fn define(&mut self, word: Word, kind: Kind, span: Span, flags: Flags) -> SymbolId {
        self.define_in(self.scope, word, kind, span, flags)
    }

    /// Binds a name in another scope: a hoisted `var`, a `global`, `self.x` in its class's.
    pub fn define_in(
        &mut self,
        scope: ScopeId,
        word: Word,
        kind: Kind,
        span: Span,
        mut flags: Flags,
    ) -> SymbolId {
        let id = SymbolId::new(self.facts.symbols.len());
        if self.is_local[scope.index()] {
            flags |= Flags::LOCAL;
        }
        let binds = kind != Kind::Impl && !self.facts[word.name].is_empty();
        self.facts.symbols.push(Symbol {
            name: word.name,
            kind,
            flags: if binds { flags } else { flags | Flags::UNSCOPED },
            at: word.at,
            span,
            header_end: span.end,
            scope,
            parent: self.facts[scope].owner,
            previous: binds.then(|| self.latest.insert((scope, word.name), id)).flatten(),
            descendants_end: id.index() as u32 + 1,
            value: Expr::Unknown,
            bases: List::default(),
        });
        id
    }

    /// The newest binding so far of `name` in exactly this scope.
    pub fn bound_in(&self, scope: ScopeId, name: NameId) -> Option<SymbolId> {
        self.latest.get(&(scope, name)).copied()
    }

    /// A use of a bare name. [`Self::finish`] binds it, when every declaration is known.
    pub fn bare(&mut self, word: Word, role: Role) -> Expr {
        let id = self.reference(word, role, Origin::Free(self.scope), ReceiverForm::None);
        self.unbound.push((id, self.facts.symbols.len() as u32));
        Expr::Reference(id)
    }

    /// A use of a member of `base`.
    pub fn member(&mut self, base: Expr, word: Word, role: Role) -> Expr {
        self.member_after(ReceiverForm::Dot, base, word, role)
    }

    /// A use of a member of `base`, which is written in this form.
    pub fn member_after(&mut self, form: ReceiverForm, base: Expr, word: Word, role: Role) -> Expr {
        Expr::Reference(self.reference(word, role, Origin::Member(base), form))
    }

    fn reference(
        &mut self,
        Word { name, at }: Word,
        role: Role,
        origin: Origin,
        receiver: ReceiverForm,
    ) -> ReferenceId {
        self.facts.references.push(Reference {
            name,
            at,
            role,
            origin,
            receiver,
            type_arguments: 0,
        });
        ReferenceId::new(self.facts.references.len() - 1)
    }

    /// Records a call, and gives its value.
    pub fn call(&mut self, call: Call) -> Expr {
        let (id, arguments) = (CallId::new(self.facts.calls.len()), call.arguments);
        self.facts.calls.push(call);
        for position in 0..u8::try_from(arguments.len).unwrap_or(u8::MAX) {
            if let closure @ Expr::Symbol(_) = self.facts[arguments][usize::from(position)] {
                let expected = self.node(Node::Expected(id, position));
                self.expect(closure, expected);
            }
        }
        Expr::Call(id)
    }

    /// Notes where the keywords of a call are written.
    pub fn keywords(&mut self, call: Expr, words: &[Word]) {
        if let Expr::Call(call) = call {
            let keywords = words.iter().map(|&Word { name, at }| Keyword { call, name, at });
            self.facts.keywords.extend(keywords);
        }
    }

    /// Records a compound expression.
    pub fn node(&mut self, node: Node) -> Expr {
        if let Node::Apply(Expr::Reference(id), arguments) = node {
            self.facts[id].type_arguments = u8::try_from(arguments.len).unwrap_or(u8::MAX);
        }
        self.facts.nodes.push(node);
        Expr::Node(NodeId::new(self.facts.nodes.len() - 1))
    }

    /// Applies a one-operand node, unless the operand is unknown and the result would be too.
    pub fn derive(&mut self, operand: Expr, node: impl FnOnce(Expr) -> Node) -> Expr {
        if operand == Expr::Unknown { operand } else { self.node(node(operand)) }
    }

    /// Records expressions that belong together, such as arguments.
    pub fn list(&mut self, items: &[Expr]) -> List {
        let len = u16::try_from(items.len()).unwrap_or(u16::MAX);
        let start = if len == 0 { 0 } else { self.facts.items.len() as u32 };
        self.facts.items.extend(&items[..usize::from(len)]);
        List { start, len }
    }

    /// Records an import in the current scope.
    pub fn import(
        &mut self,
        specifier: impl Into<Cow<'t, str>>,
        kind: ImportKind,
        span: Span,
        is_optional: bool,
    ) -> Expr {
        let specifier = self.name(specifier);
        self.facts.imports.push(Import { specifier, kind, span, scope: self.scope, is_optional });
        Expr::Module(ImportId::new(self.facts.imports.len() - 1))
    }

    /// Records that the current scope takes all of `source`'s names.
    pub fn glob(&mut self, source: Expr, is_visible: bool, is_exported: bool) {
        self.has_inner_glob |= self.facts[self.scope].kind != ScopeKind::Module;
        self.facts.globs.push(Glob { source, scope: self.scope, is_visible, is_exported });
    }

    /// Notes a region of interest.
    pub fn mark(&mut self, kind: MarkKind, span: Span) {
        self.facts.marks.push(Mark { kind, span });
    }

    /// Notes a word that is spelled here without being defined or used.
    pub fn mention(&mut self, kind: MentionKind, word: &str, at: u32) {
        self.facts.mentions.push(Mention::new(kind, word, at));
    }

    /// Notes the contents of a string, if they could be a name.
    pub fn quoted(&mut self, contents: &str, at: u32) {
        let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
        if contents.starts_with(|c: char| !c.is_numeric()) && contents.chars().all(is_name_part) {
            self.mention(MentionKind::Quoted, contents, at);
        }
    }

    /// Records the decorator written as `text` at `span`, whose last name is `name`.
    pub fn decorator(
        &mut self,
        name: impl Into<Cow<'t, str>>,
        text: &str,
        span: Span,
        value: Expr,
        may_rewrite: bool,
    ) -> &mut Decorator {
        let (name, spelling) = (self.name(name), Spelling::of(text));
        self.facts.decorators.push_mut(Decorator {
            name,
            span,
            value,
            spelling,
            may_rewrite,
            is_conditional: false,
        })
    }

    /// Binds each bare name, and gives the facts.
    pub fn finish(mut self) -> Facts {
        let mut rebound = Rebound::default();
        for (id, earlier_symbols) in std::mem::take(&mut self.unbound) {
            if let Some(symbol) =
                self.binding(&self.facts[id], earlier_symbols as usize, &mut rebound)
            {
                self.facts[id].origin = Origin::Bound(symbol);
                // A member is recorded straight after its base.
                if self.facts[symbol].flags.contains(Flags::RECEIVER)
                    && let Some(member) = self.facts.references.get_mut(id.index() + 1)
                    && member.origin == Origin::Member(Expr::Reference(id))
                {
                    member.receiver = ReceiverForm::Own;
                }
            }
        }
        self.fill_empty_variables();
        self.fill_empty_sequences();
        self.mark_held_functions();
        for index in (0..self.facts.symbols.len()).rev() {
            let Symbol { parent, descendants_end, .. } = self.facts.symbols[index];
            if let Some(parent) = parent {
                let end = &mut self.facts[parent].descendants_end;
                *end = descendants_end.max(*end);
            }
        }
        self.facts.marks.sort_by_key(|mark| mark.span.start);
        self.facts.decorators.sort_by_key(|decorator| decorator.span.start);
        self.facts
    }

    fn binding(
        &self,
        used: &Reference,
        earlier_symbols: usize,
        rebound: &mut Rebound,
    ) -> Option<SymbolId> {
        let Origin::Free(start) = used.origin else { return None };
        if self.binds_only_locals {
            return self.local_binding(used, start, earlier_symbols);
        }
        let (mut runs_later, mut is_hidden) = (false, false);
        for id in self.facts.scope_chain(start) {
            let kind = self.facts[id].kind;
            if is_hidden
                && kind == ScopeKind::Module
                && self.facts[used.name].starts_with(char::is_uppercase)
            {
                return None;
            }
            let newest =
                self.bound_in(id, used.name).filter(|_| kind != ScopeKind::Class || id == start);
            let candidates = match newest {
                Some(newest) if self.facts[newest].previous.is_some() => {
                    let all = rebound
                        .entry((newest, discriminant(&used.role)))
                        .or_insert_with(|| self.bindings_for(used.role, newest));
                    if runs_later && !self.facts[newest].flags.contains(Flags::SEQUENTIAL) {
                        all.as_slice()
                    } else {
                        // Of many bindings, those far past the use can't matter.
                        let earlier = all.partition_point(|it| it.index() < earlier_symbols);
                        &all[..all.len().min(earlier + 3)]
                    }
                }
                _ => newest.as_slice(),
            };
            let mut hoisted = None;
            for &candidate in candidates.iter().rev() {
                let symbol = &self.facts[candidate];
                // The first `log` of `use log::log` is not the name that this very import binds.
                let is_own_import = symbol.kind == Kind::Import && symbol.span.contains(used.at);
                if is_own_import || !can_mean(used.role, symbol) {
                    continue;
                }
                let is_hoisted = !symbol.flags.contains(Flags::SEQUENTIAL);
                if candidate.index() < earlier_symbols || (is_hoisted && runs_later) {
                    return Some(candidate);
                }
                if is_hoisted && kind != ScopeKind::Class {
                    hoisted = Some(candidate);
                }
            }
            if hoisted.is_some() || kind == ScopeKind::Module {
                return hoisted;
            }
            // A glob in a block may hide what is declared further out, and only the resolver can tell.
            is_hidden |=
                self.has_inner_glob && self.facts.globs.iter().any(|glob| glob.scope == id);
            runs_later |= kind == ScopeKind::Function;
        }
        None
    }

    fn bindings_for(&self, role: Role, newest: SymbolId) -> Vec<SymbolId> {
        let all = std::iter::successors(Some(newest), |&symbol| self.facts[symbol].previous);
        let mut fitting: Vec<_> = all.filter(|&it| can_mean(role, &self.facts[it])).collect();
        fitting.reverse();
        fitting
    }
}

/// Whether a use can mean this symbol: types, values and macros have separate names.
fn can_mean(role: Role, symbol: &Symbol) -> bool {
    if symbol.flags.contains(Flags::UNSCOPED) {
        return false;
    }
    match (role, symbol.kind) {
        (_, Kind::Import) | (Role::Import | Role::Tentative | Role::Quoted, _) => true,
        (Role::Macro, kind) => kind == Kind::Macro,
        (_, Kind::Macro) => false,
        (Role::Type | Role::Qualifier, kind) => {
            kind.is_type() || matches!(kind, Kind::Module | Kind::TypeParameter)
        }
        (Role::Call, Kind::Module) => false,
        _ => true,
    }
}
