//! Calls, and the making of objects.

use sextant_facts::{Call, Expr, Flags, Kind, Node, Primitive, Role, ScopeKind, SymbolId};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Cs};

impl Walker<'_> {
    pub(super) fn invocation(&mut self, node: Ast<'_>) -> Expr {
        let (Some(function), arguments) = (node.first(), node.child(Cs::Arguments)) else {
            return Expr::Unknown;
        };
        if self.text(function) == "nameof" {
            arguments.and_then(Ast::first).map(|name| self.expression_as(name, Role::Tentative));
            return Expr::Primitive(Primitive::String);
        }
        let callee = self.expression_as(function, Role::Call);
        self.call(callee, arguments)
    }

    pub(super) fn chained_call(&mut self, node: Ast<'_>) {
        let arguments = node.child(Cs::Arguments);
        // The compiler gives a record a constructor that copies another.
        let may_copy = |it: SymbolId| {
            self.out.facts[it].flags.contains(Flags::RECORD)
                && arguments.is_some_and(|it| it.children().count() == 1)
        };
        let callee = match self.owner.filter(|&it| !may_copy(it)) {
            Some(class) if node.has(Cs::Base) => self.out.node(Node::Super(class)),
            class => class.map_or(Expr::Unknown, Expr::Symbol),
        };
        let keyword = self.word(node.first().unwrap_or(node));
        self.out.chained(callee, keyword);
        self.call(callee, arguments);
    }

    pub(super) fn call(&mut self, callee: Expr, arguments: Option<Ast<'_>>) -> Expr {
        let varies = arguments.is_some_and(|it| self.holds_branch(it.span()));
        let arguments: SmallVec<[_; 6]> = arguments.into_iter().flat_map(Ast::children).collect();
        // No build need pass the very arguments that were read.
        self.call_with(if varies { Expr::Unknown } else { callee }, &arguments)
    }

    /// An argument such as `Order = 1` sets a property.
    pub(super) fn attribute_call(&mut self, class: Expr, arguments: Option<Ast<'_>>) -> Expr {
        let Some(arguments) = arguments else { return class };
        let (settings, passed): (Vec<_>, Vec<_>) =
            arguments.children().partition(|it| it.kind() == Cs::Assignment);
        let call = self.call_with(class, &passed);
        for setting in settings {
            let instance = self.out.instance(class);
            self.entry(setting, instance);
        }
        call
    }

    fn call_with(&mut self, callee: Expr, arguments: &[Ast<'_>]) -> Expr {
        let label = |it: &Ast<'_>| it.kind() == Cs::Argument && it.field("name").is_some();
        // One that is named before one that is not has to be in its place.
        let positional = arguments.iter().rposition(|it| !label(it)).map_or(0, |last| last + 1);
        let (mut values, mut awaiting) = (SmallVec::<[_; 6]>::new(), SmallVec::<[_; 2]>::new());
        for (position, &argument) in arguments.iter().enumerate() {
            let is_wrapped = argument.kind() == Cs::Argument;
            let inner = if is_wrapped { argument.field("value") } else { None }.unwrap_or(argument);
            let mut value = if takes_wanted_type(inner) {
                // The call has no id yet.
                let wanted = self.out.node(Node::Instance(Expr::Unknown));
                awaiting.push((wanted, position));
                if inner.kind() == Cs::Declaration {
                    self.target(inner, wanted)
                } else {
                    self.expression_for(inner, wanted);
                    Expr::Unknown
                }
            } else {
                self.expression(inner)
            };
            if is_wrapped && argument.child(Cs::Modifier).is_some_and(|it| self.text(it) != "in") {
                value = self.out.node(Node::Borrowed(value));
            }
            values.push(value);
        }
        let labels = arguments.iter().filter(|it| label(it)).filter_map(|it| it.field("name"));
        let labels: SmallVec<[_; 2]> = labels.map(|name| self.word(name)).collect();
        let last = &labels[labels.len() - (arguments.len() - positional)..];
        let keywords = last.iter().map(|word| word.name).collect();
        let arguments = self.out.list(&values);
        let positional = u16::try_from(positional).unwrap_or(u16::MAX);
        let call =
            self.out.call(Call { callee, positional, arguments, keywords, has_spread: false });
        for word in labels {
            self.out.member(call, word, Role::Key);
        }
        for (wanted, position) in awaiting {
            if let (Expr::Node(node), Expr::Call(call), Ok(n)) = (wanted, call, position.try_into())
            {
                self.out.facts[node] = Node::Expected(call, n);
            }
        }
        call
    }

    pub(super) fn creation(&mut self, node: Ast<'_>, wanted: Expr) -> Expr {
        let arguments = node.child(Cs::Arguments);
        let value = match node.field("type").map(|ty| self.ty(ty)) {
            Some(ty) => {
                let callee = self.out.constructed(ty);
                self.call(callee, arguments);
                self.out.instance(ty)
            }
            None => {
                let callee = self.out.derive(wanted, Node::TypeOf);
                self.call(callee, arguments);
                wanted
            }
        };
        node.child(Cs::Initializer).inspect(|&entries| self.initializer(entries, value));
        value
    }

    pub(super) fn array(&mut self, node: Ast<'_>) -> Expr {
        let entries = node.child(Cs::Initializer);
        if let Some(value) = self.declared(node) {
            entries.inspect(|&entries| self.initializer(entries, value));
            return value;
        }
        let mut elements =
            entries.into_iter().flat_map(Ast::children).map(|it| self.expression(it));
        let first = elements.next().unwrap_or_default();
        let (mut is_uniform, mut others) = (true, SmallVec::<[_; 4]>::new());
        for element in elements.filter(|&it| it != first) {
            is_uniform = others.len() < others.inline_size();
            if is_uniform {
                others.push(element);
            }
        }
        let all = others.into_iter().fold(first, |all, one| self.out.either(all, one));
        self.out.sequence_of(if is_uniform { all } else { Expr::Unknown })
    }

    /// The braces that set the members of `whole`, or add elements to it.
    pub(super) fn initializer(&mut self, node: Ast<'_>, whole: Expr) {
        let mut element = None;
        for item in node.children() {
            match item.kind() {
                Cs::Entry => self.entry(item, whole),
                // The arguments of `Add`, or a row.
                Cs::Initializer => self.initializer(item, Expr::Unknown),
                _ if takes_wanted_type(item) || item.kind() == Cs::Lambda => {
                    let wanted =
                        element.get_or_insert_with(|| self.out.derive(whole, Node::Element));
                    self.expression_for(item, *wanted);
                }
                _ => _ = self.expression(item),
            }
        }
    }

    fn entry(&mut self, node: Ast<'_>, whole: Expr) {
        let (Some(key), Some(value)) = (node.first(), node.children().last()) else { return };
        let place = if key.kind() == Cs::Name {
            let word = self.word(key);
            self.out.member(whole, word, Role::Write)
        } else {
            self.expression(key);
            self.out.derive(whole, Node::Index)
        };
        if value.start() > key.start() {
            self.expression_for(value, place);
        }
    }

    /// `new { A = 1, b.C }` has the properties `A` and `C`.
    pub(super) fn anonymous(&mut self, node: Ast<'_>) -> Expr {
        let mut properties = SmallVec::<[_; 4]>::new();
        for item in node.first().into_iter().flat_map(Ast::children) {
            let (name, value) = match item.kind() {
                Cs::Entry => (item.first(), item.children().nth(1)),
                _ => (last_name(item), Some(item)),
            };
            let value = value.map_or(Expr::Unknown, |value| self.expression(value));
            properties.extend(name.map(|name| (name, value)));
        }
        let class = self.implied("", Kind::Class, node.span(), Flags::empty());
        self.within(ScopeKind::Block, Some(class), |this| {
            for (name, value) in properties {
                let (word, flags) = (this.word(name), Flags::IMPLICIT | Flags::EXPORTED);
                let property = this.define(word, Kind::Field, name.span(), flags);
                this.out.facts[property].value = value;
            }
        });
        self.out.instance(Expr::Symbol(class))
    }
}

/// Whether an expression gets its type from where it is put.
fn takes_wanted_type(node: Ast<'_>) -> bool {
    match node.kind() {
        Cs::New => node.field("type").is_none(),
        kind => matches!(kind, Cs::Collection | Cs::Declaration),
    }
}

fn last_name(node: Ast<'_>) -> Option<Ast<'_>> {
    match node.kind() {
        Cs::Name => Some(node),
        Cs::Member | Cs::Lifted | Cs::Parenthesized => last_name(node.children().last()?),
        _ => None,
    }
}
