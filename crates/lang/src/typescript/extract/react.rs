//! React's types and functions that hand a type of the project on: to a component's props, to its
//! state, or to the readers of a context. They are known by name, so nothing need be installed.
//!
//! A component is held as a function of its props, and a context as a tuple of its one value.

use oxc::ast::ast::*;
use sextant_facts::{Expr, Flags, Node, Origin, ScopeId, Span};

use super::{Extractor, span};

/// The member in which a class keeps its props.
pub(super) const PROPS: &str = "props";

impl<'a> Extractor<'a> {
    /// The type that one of React's stands for with these arguments.
    pub(super) fn react_type(&mut self, name: &TSTypeName<'a>, arguments: &[Expr]) -> Option<Expr> {
        let (owner, name) = match name {
            TSTypeName::IdentifierReference(id) => (None, id.name.as_str()),
            TSTypeName::QualifiedName(it) => (Some(span(&it.left)), it.right.name.as_str()),
            TSTypeName::ThisExpression(_) => return None,
        };
        let &[argument] = arguments else { return None };
        match name {
            "FC" | "VFC" | "FunctionComponent" | "ComponentType" if self.is_reacts(owner, name) => {
                Some(self.function_of(&[argument], Expr::Unknown))
            }
            "PropsWithChildren" if self.is_reacts(owner, name) => Some(argument),
            "ComponentProps" if self.is_reacts(owner, name) => {
                let (component, member) = (self.instance(argument), self.b.name(PROPS));
                let props = self.b.node(Node::Props(component, member));
                Some(self.b.node(Node::TypeOf(props)))
            }
            _ => None,
        }
    }

    /// Walks the arguments of a call of one of React's functions, and gives its result.
    pub(super) fn react_call(
        &mut self,
        it: &CallExpression<'a>,
        callee: Expr,
        types: &[Expr],
    ) -> Option<Expr> {
        let (owner, name) = parts(&it.callee).filter(|_| self.is_typed)?;
        let is_known = matches!(
            name,
            "memo" | "forwardRef" | "useState" | "useMemo" | "createContext" | "useContext"
        );
        if !is_known || !self.is_reacts(owner, name) {
            return None;
        }
        let declared = match (name, types) {
            ("memo", &[props]) | ("forwardRef", &[_, props]) => {
                self.function_of(&[props], Expr::Unknown)
            }
            ("useState" | "useMemo" | "createContext", &[value]) => value,
            ("memo" | "forwardRef" | "useContext", []) => Expr::Unknown,
            _ => return None,
        };
        let value = self.instance(declared);
        let wanted = if name == "useMemo" {
            let factory = self.function_of(&[], declared);
            self.instance(factory)
        } else {
            value
        };
        let Expr::Call(call) = self.arguments(callee, &it.arguments, Some(wanted)) else {
            return None;
        };
        let first = self.b.facts[self.b.facts[call].arguments].first().copied().unwrap_or_default();
        Some(match name {
            "useState" => {
                let update = self.function_of(&[declared], declared);
                let next = self.b.either(declared, update);
                let setter = self.function_of(&[next], Expr::Unknown);
                let setter = self.instance(setter);
                self.tuple(&[value, setter])
            }
            "createContext" => self.tuple(&[value]),
            "useContext" => self.b.derive(first, |context| Node::Nth(context, 0)),
            // Another value of the same type, and no alias of the first.
            _ if types.is_empty() => {
                let same = self.b.derive(first, Node::TypeOf);
                self.instance(same)
            }
            _ => value,
        })
    }

    /// What `<Context.Provider value={..}>` must be given.
    pub(super) fn provided(&mut self, component: Expr, attribute: &str) -> Option<Expr> {
        let Expr::Reference(id) = component else { return None };
        let tag = self.b.facts[id];
        match (tag.origin, &self.b.facts[tag.name], attribute) {
            (Origin::Member(context), "Provider", "value") => {
                Some(self.b.derive(context, |context| Node::Nth(context, 0)))
            }
            _ => None,
        }
    }

    /// Gives the class being walked its props, if `base` is `Component<Props>`.
    pub(super) fn inherit_props(&mut self, base: &Expression<'a>, applied: Expr) {
        if let Some((owner, name @ ("Component" | "PureComponent"))) = parts(base)
            && let Expr::Node(id) = applied
            && let Node::Apply(_, arguments) = self.b.facts[id]
            && let Some(&props) = self.b.facts[arguments].first()
            && self.is_reacts(owner, name)
        {
            let (end, value) = (span(base).end, self.instance(props));
            let word = self.b.word(PROPS, end);
            let flags = Flags::UNSCOPED | Flags::IMPLICIT | Flags::ANNOTATED;
            self.field(Some(word), Span::new(end, end), flags, value);
        }
    }

    fn is_reacts(&mut self, owner: Option<Span>, name: &'a str) -> bool {
        if let Some(owner) = owner {
            return owner.of(self.text) == "React";
        }
        let (name, facts) = (self.b.name(name), &self.b.facts);
        let Some(Expr::Reference(id)) =
            self.b.bound_in(ScopeId::FILE, name).map(|it| facts[it].value)
        else {
            return false;
        };
        matches!(facts[id].origin, Origin::Member(Expr::Module(from))
            if facts[id].name == name && matches!(&facts[facts[from].specifier], "react" | "preact/compat"))
    }

    fn function_of(&mut self, parameters: &[Expr], result: Expr) -> Expr {
        let parameters = self.b.list(parameters);
        self.b.node(Node::Signature(parameters, result))
    }

    fn tuple(&mut self, parts: &[Expr]) -> Expr {
        let parts = self.b.list(parts);
        self.b.node(Node::Tuple(parts))
    }
}

/// What stands before the dot, if anything does, and the last name.
fn parts<'a>(it: &Expression<'a>) -> Option<(Option<Span>, &'a str)> {
    match it {
        Expression::Identifier(id) => Some((None, id.name.as_str())),
        Expression::StaticMemberExpression(it) => {
            Some((Some(span(&it.object)), it.property.name.as_str()))
        }
        _ => None,
    }
}
