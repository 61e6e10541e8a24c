//! Expressions: the names they use, and what they evaluate to.

use sextant_facts::{
    Expr, Flags, Kind, MarkKind, Node, Origin, Primitive, ReceiverForm, Role, ScopeKind,
};
use smallvec::SmallVec;

use super::Walker;
use super::kinds::{Ast, Cs};

const BOOL: Expr = Expr::Primitive(Primitive::Bool);
const INT: Expr = Expr::Primitive(Primitive::Int);

impl Walker<'_> {
    pub(super) fn expression(&mut self, node: Ast<'_>) -> Expr {
        self.expression_for(node, Expr::Unknown)
    }

    fn operand(&mut self, node: Option<Ast<'_>>) -> Expr {
        node.map_or(Expr::Unknown, |node| self.expression(node))
    }

    /// An expression whose last name, if it ends in one, is used in this role.
    pub(super) fn expression_as(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let mut parts = node.children();
        match (node.kind(), parts.next()) {
            (Cs::Name, _) => self.name(node, role),
            (Cs::Member | Cs::Rooted, Some(before)) => {
                let base = if node.kind() == Cs::Rooted {
                    self.root(before)
                } else {
                    self.expression(before)
                };
                let Some(name) = parts.next() else { return Expr::Unknown };
                let form =
                    if before.kind() == Cs::This { ReceiverForm::Own } else { ReceiverForm::Dot };
                let word = self.word(name);
                self.out.member_after(form, base, word, role)
            }
            (Cs::Generic, Some(head)) => {
                let generic = self.expression_as(head, role);
                self.applied(generic, node)
            }
            // Of a struct, it is a `Nullable`.
            (Cs::Lifted, Some(chain)) => {
                let value = self.expression_as(chain, role);
                let ty = self.out.derive(value, Node::TypeOf);
                let nullable = self.out.derive(ty, Node::Nullable);
                self.out.instance(nullable)
            }
            _ => self.expression(node),
        }
    }

    fn name(&mut self, node: Ast<'_>, role: Role) -> Expr {
        let word = self.word(node);
        match self.text(node) {
            "_" if !self.has_local(word.name) => Expr::Unknown,
            // In an accessor it is the property's own field, from C# 14 on.
            "field" if !self.has_local(word.name) => self.out.bare(word, Role::Tentative),
            _ => match self.body.constructor.and_then(|it| self.out.bound_in(it, word.name)) {
                Some(parameter) if !self.has_local(word.name) => {
                    let used = self.out.free(word, role);
                    if let Expr::Reference(id) = used {
                        self.out.facts[id].origin = Origin::Bound(parameter);
                    }
                    used
                }
                _ => self.out.bare(word, role),
            },
        }
    }

    /// An expression that stands where a value like `wanted` is.
    pub(super) fn expression_for(&mut self, node: Ast<'_>, wanted: Expr) -> Expr {
        let mut parts = node.children();
        let first = parts.next();
        match node.kind() {
            Cs::Name | Cs::Member | Cs::Rooted | Cs::Generic | Cs::Lifted => {
                self.expression_as(node, Role::Read)
            }
            Cs::Predefined => {
                let ty = self.ty(node);
                self.out.node(Node::TypeOf(ty))
            }
            Cs::Number => number(self.text(node)).map_or(Expr::Unknown, Expr::Primitive),
            Cs::Char => Expr::Primitive(Primitive::Char),
            Cs::String | Cs::Interpolated => self.string(node),
            Cs::Boolean => BOOL,
            Cs::Null => Expr::Nothing,
            Cs::This => self.out.instance(self.owner.map_or(Expr::Unknown, Expr::Symbol)),
            Cs::Base => self.owner.map_or(Expr::Unknown, |it| self.out.node(Node::Super(it))),
            Cs::Default | Cs::TypeOf | Cs::SizeOf => {
                let Some(ty) = first.map(|ty| self.ty(ty)) else { return Expr::Unknown };
                match node.kind() {
                    Cs::Default => self.out.instance(ty),
                    Cs::TypeOf => self.out.node(Node::ClassOf(ty)),
                    _ => INT,
                }
            }
            Cs::Parenthesized => first.map_or(Expr::Unknown, |it| self.expression_for(it, wanted)),
            Cs::NonNull => {
                let value = self.operand(first);
                self.out.derive(value, Node::Unwrapped)
            }
            Cs::Argument => self.operand(node.field("value")),
            Cs::Tuple => {
                let values: SmallVec<[_; 4]> =
                    node.children().map(|it| self.expression(it)).collect();
                let list = self.out.list(&values);
                self.out.node(Node::Tuple(list))
            }
            Cs::Call => self.invocation(node),
            Cs::Index => {
                let (base, keys) = (self.operand(first), parts.next());
                self.operand(keys);
                let is_slice = keys.is_some_and(|keys| keys.has(Cs::Range));
                if is_slice { Expr::Unknown } else { self.out.derive(base, Node::Index) }
            }
            Cs::New => self.creation(node, wanted),
            Cs::NewArray => self.array(node),
            Cs::Anonymous => self.anonymous(node),
            Cs::Initializer | Cs::Collection => {
                self.initializer(node, wanted);
                wanted
            }
            Cs::With => {
                let value = self.operand(first);
                parts.for_each(|entries| self.initializer(entries, value));
                value
            }
            Cs::Cast => {
                let ty = first.map_or(Expr::Unknown, |ty| self.ty(ty));
                let value = self.out.instance(ty);
                parts.for_each(|operand| _ = self.expression_for(operand, value));
                value
            }
            Cs::As => {
                self.operand(first);
                let ty = parts.next().map_or(Expr::Unknown, |ty| self.ty(ty));
                self.out.instance(ty)
            }
            Cs::Is => {
                let subject = self.operand(first);
                parts.for_each(|pattern| self.pattern(pattern, subject));
                BOOL
            }
            Cs::Await => {
                let task = self.operand(first);
                self.out.derive(task, Node::Awaited)
            }
            Cs::Throw => {
                self.operand(first);
                Expr::Nothing
            }
            Cs::Unary => self.unary(node),
            Cs::Binary => self.binary(node, wanted),
            Cs::Assignment => self.assignment(node),
            Cs::Conditional => {
                self.branch(node);
                self.operand(first);
                parts.fold(Expr::Nothing, |earlier, branch| {
                    let value = self.expression_for(branch, wanted);
                    self.out.either(earlier, value)
                })
            }
            Cs::SwitchExpression => {
                let subject = self.operand(first);
                parts.fold(Expr::Nothing, |earlier, arm| {
                    let value = self.within(ScopeKind::Block, None, |this| {
                        this.case(arm, subject);
                        arm.field("value").map(|it| this.expression_for(it, wanted))
                    });
                    self.out.either(earlier, value.unwrap_or_default())
                })
            }
            Cs::Lambda => self.lambda(node, wanted),
            Cs::Declaration => self.target(node, Expr::Unknown),
            Cs::Query => {
                self.query(node);
                Expr::Unknown
            }
            _ => {
                node.children().for_each(|inner| _ = self.expression(inner));
                Expr::Unknown
            }
        }
    }

    fn string(&mut self, node: Ast<'_>) -> Expr {
        let text = self.text(node);
        node.children().for_each(|hole| _ = self.expression(hole));
        if text.contains('\n') {
            self.out.mark(MarkKind::MultilineString, node.span());
        } else if let Some(contents) = text.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
            self.out.quoted(contents, node.start() + 1);
        }
        let is_bytes = text.ends_with('8');
        if is_bytes { Expr::Unknown } else { Expr::Primitive(Primitive::String) }
    }

    fn unary(&mut self, node: Ast<'_>) -> Expr {
        let sign = node.child(Cs::Sign).map_or("", |sign| self.text(sign));
        let Some(operand) = node.children().find(|it| it.kind() != Cs::Sign) else {
            return Expr::Unknown;
        };
        if matches!(sign, "++" | "--") {
            return self.expression_as(operand, Role::Write);
        }
        let value = self.expression(operand);
        match sign {
            "!" => BOOL,
            "+" | "-" | "~" => self.out.computed(value, INT),
            _ => Expr::Unknown,
        }
    }

    fn binary(&mut self, node: Ast<'_>, wanted: Expr) -> Expr {
        let mut parts = node.children();
        let (left, sign, right) = (self.operand(parts.next()), parts.next(), parts.next());
        let Some((sign, right)) = sign.zip(right) else { return Expr::Unknown };
        let operator = self.text(sign);
        if matches!(operator, "&&" | "||" | "??") {
            self.branch(sign);
        }
        if operator == "??" {
            let right =
                self.expression_for(right, if wanted == Expr::Unknown { left } else { wanted });
            let left = self.out.derive(left, Node::Unwrapped);
            return self.out.either(left, right);
        }
        let right = self.expression(right);
        match operator {
            "&&" | "||" | "==" | "!=" | "<" | ">" | "<=" | ">=" => BOOL,
            "<<" | ">>" | ">>>" => self.out.computed(left, INT),
            _ => self.out.computed(left, right),
        }
    }

    fn assignment(&mut self, node: Ast<'_>) -> Expr {
        let (Some(target), Some(value)) = (node.first(), node.children().nth(2)) else {
            return Expr::Unknown;
        };
        if matches!(target.kind(), Cs::Tuple | Cs::Declaration) {
            let value = self.expression(value);
            return self.target(target, value);
        }
        let place = self.expression_as(target, Role::Write);
        self.expression_for(value, place);
        place
    }

    fn lambda(&mut self, node: Ast<'_>, wanted: Expr) -> Expr {
        let flags = self.modifiers(node) & Flags::ASYNC;
        let symbol = self.implied("", Kind::Function, node.span(), flags);
        let returned = self.function(node, symbol, None);
        if node.field("type").is_none() {
            self.out.facts[symbol].value = returned;
        }
        // `delegate { }` takes whatever it is passed.
        if !node.has(Cs::Parameters) {
            self.out.facts[symbol].flags |= Flags::VARIADIC;
        }
        if wanted != Expr::Unknown {
            self.out.expect(Expr::Symbol(symbol), wanted);
        }
        Expr::Symbol(symbol)
    }
}

/// The type of a numeric literal: the first that its suffix allows and its value fits.
fn number(text: &str) -> Option<Primitive> {
    use Primitive::*;
    if text.len() < 10 && text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Some(Int);
    }
    let text = text.to_ascii_lowercase().replace('_', "");
    let (radix, digits) = match (text.split_at_checked(2), text.as_bytes()) {
        (Some(("0x", digits)), _) => (16, digits),
        (Some(("0b", digits)), _) => (2, digits),
        (_, [.., b'f']) => return Some(Float),
        (_, [.., b'm']) => return Some(Decimal),
        _ if text.contains(['.', 'e', 'd']) => return Some(Double),
        _ => (10, text.as_str()),
    };
    let value = u64::from_str_radix(digits.trim_end_matches(['u', 'l']), radix).ok()?;
    let (is_unsigned, is_long) = (digits.contains('u'), digits.contains('l'));
    Some(match value {
        ..=0x7fff_ffff if !is_unsigned && !is_long => Int,
        ..=0xffff_ffff if !is_long => UInt,
        ..=0x7fff_ffff_ffff_ffff if !is_unsigned => Long,
        _ => ULong,
    })
}
