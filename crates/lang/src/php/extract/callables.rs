//! Classes and methods that are named in strings: PHP's own callables, and Laravel's routes.

use sextant_facts::{Expr, Node, Origin, Role, Span};

use super::names::specifier;
use crate::locals::{Checkpoint, result_of};
use crate::shallow::extract::{Ast, Walker};

/// Among the locals, the class whose methods the routes of a group name.
const CONTROLLER: &str = "controller";
/// How many calls of a chain are searched for the one that names the controller.
const MAX_CHAIN: usize = 8;

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// What a string says, if it holds no variable.
fn contents(node: Ast<'_>) -> Option<Span> {
    let is_plain = (node.is("string") || node.is("encapsed_string"))
        && node.children().all(|it| it.is("string_content") || it.is("escape_sequence"));
    Some(Span::new(node.first()?.start(), node.children().last()?.span().end)).filter(|_| is_plain)
}

/// The same, for the value of an argument or of an array's item, if it could be a method's name.
fn method_name(walker: &Walker<'_>, holder: Ast<'_>) -> Option<Span> {
    let only = holder.first().filter(|_| holder.children().count() == 1)?;
    contents(only).filter(|it| is_identifier(it.of(walker.text)))
}

/// `[Cart::class, 'total']`, `[$this, 'total']`
pub(super) fn array(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let mut owner = Expr::Unknown;
    let is_pair = node.children().take(3).count() == 2;
    for item in node.children() {
        if let Some(name) = method_name(walker, item).filter(|_| is_pair && owner != Expr::Unknown)
        {
            walker.used(Some(owner), name, Role::Quoted);
        }
        let value = walker.walk(item, Role::Read);
        let written = walker.text(item);
        if is_pair
            && (written.ends_with("::class")
                || written.starts_with("$this")
                || value_is_class(item))
        {
            owner = value;
        }
    }
    Expr::Unknown
}

fn value_is_class(item: Ast<'_>) -> bool {
    item.first().is_some_and(|it| it.is("object_creation_expression") || contents(it).is_some())
}

/// `'App\Cart'`, `'App\Cart::total'` and `'CartController@show'`. The value of the first is its class.
pub(super) fn string(walker: &mut Walker<'_>, node: Ast<'_>, _: Role) -> Expr {
    let Some(span) = contents(node) else {
        walker.all_but(node, None);
        return Expr::Unknown;
    };
    let text = span.of(walker.text);
    let (path, method) =
        text.split_once('@').or_else(|| text.split_once("::")).unwrap_or((text, ""));
    let class = path.rsplit('\\').next().unwrap_or(path);
    let is_path = class.starts_with(char::is_uppercase)
        && path.split('\\').all(|it| it.is_empty() || is_identifier(it))
        && if method.is_empty() { class.len() < text.len() } else { is_identifier(method) };
    if !is_path {
        walker.out.quoted(text, span.start);
        return Expr::Unknown;
    }
    // A router puts its own namespace in front.
    let anywhere = if text.contains('@') { "." } else { "" };
    let full = walker.out.name(format!("{anywhere}{}", specifier([path])));
    let (module, end) = (walker.out.node(Node::Named(full)), span.start + path.len() as u32);
    let class = walker.used(Some(module), Span::new(end - class.len() as u32, end), Role::Quoted);
    if method.is_empty() {
        return class;
    }
    walker.used(Some(class), Span::new(span.end - method.len() as u32, span.end), Role::Quoted);
    Expr::Unknown
}

/// The result of `Route::controller(class)`, which keeps the class as its argument.
pub(super) fn controlled_by(walker: &mut Walker<'_>, callee: Expr, class: Expr) -> Expr {
    let result = result_of(&mut walker.out, callee);
    if let Expr::Call(id) = result {
        walker.out.facts[id].arguments = walker.out.list(&[class]);
    }
    result
}

/// For `Route::controller(class)->group(...)`, notes the class until the locals are restored.
pub(super) fn enter_route_group(
    walker: &mut Walker<'_>,
    name: &str,
    callee: Expr,
) -> Option<Checkpoint> {
    let facts = &walker.out.facts;
    let earlier = |callee: Expr| match callee {
        Expr::Reference(id) if let Origin::Member(Expr::Call(call)) = facts[id].origin => {
            Some(&facts[call])
        }
        _ => None,
    };
    let chain =
        std::iter::successors(earlier(callee).filter(|_| name == "group"), |it| earlier(it.callee));
    let class = *chain.take(MAX_CHAIN).find_map(|call| facts[call.arguments].first())?;
    let outside = walker.locals.checkpoint();
    walker.locals.set(CONTROLLER, class);
    Some(outside)
}

/// `Route::get('/cart', 'show')`, in a group that has a controller.
pub(super) fn route(walker: &mut Walker<'_>, verb: &str, arguments: Ast<'_>) {
    if matches!(verb, "get" | "post" | "put" | "patch" | "delete" | "options" | "any" | "match")
        && let Some(class) = walker.locals.get(CONTROLLER)
        && let Some(action) =
            arguments.children().skip(1).last().and_then(|it| method_name(walker, it))
    {
        walker.used(Some(class), action, Role::Quoted);
    }
}
