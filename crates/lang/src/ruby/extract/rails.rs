//! Methods that symbols and strings name: callbacks, routes, and Ruby's own reflection.

use sextant_facts::{Expr, Node, Role, Span};

use super::{bare, this};
use crate::locals::Checkpoint;
use crate::shallow::extract::{Ast, Walker};

/// Among the locals, the path that `namespace` puts before the controllers in its block.
const NAMESPACE: &str = ":namespace";
/// The same, for the controller of the routes in a block.
const CONTROLLER: &str = ":controller";

/// Walks the arguments of a call that names methods, and says whether it is one.
pub(super) fn arguments(
    walker: &mut Walker<'_>,
    call: Ast<'_>,
    name: &str,
    receiver: Option<Expr>,
) -> bool {
    let Some(arguments) = call.field("arguments") else { return false };
    match (name, receiver) {
        ("send" | "public_send" | "__send__" | "method" | "try" | "respond_to?", _) => {
            let first = arguments.first().filter(|it| it.is("simple_symbol"));
            let receiver = receiver.unwrap_or_else(|| this(walker));
            first.map(|it| walker.used(Some(receiver), bare(it), Role::Quoted));
            walker.all_but(arguments, first);
        }
        (_, Some(_)) => return false,
        _ if walker.is_in_type() => class_macro(walker, arguments, name),
        _ if walker.this == Expr::Unknown => return route(walker, arguments, name),
        _ => return false,
    }
    true
}

/// `before_action :load, only: %i[show]`, `validates :name, if: :draft?`
fn class_macro(walker: &mut Walker<'_>, arguments: Ast<'_>, name: &str) {
    let is_callback = name.split('_').any(|it| matches!(it, "before" | "after" | "around"))
        || matches!(
            name,
            "validate" | "helper_method" | "private" | "protected" | "public" | "module_function"
        );
    for argument in arguments.children() {
        let (key, value) = option(walker, argument);
        let names_methods = match key {
            "" => is_callback,
            "if" | "unless" => true,
            "only" | "except" => is_callback,
            _ => key == "with" && name == "rescue_from",
        };
        let instance = if names_methods { walker.out.instance(walker.this) } else { Expr::Unknown };
        if !(names_methods && methods(walker, instance, value)) {
            walker.walk(argument, Role::Read);
        }
    }
}

/// The key and the value of `key: value`. Any other argument is its own value, with no key.
fn option<'t, 'a>(walker: &Walker<'t>, argument: Ast<'a>) -> (&'t str, Ast<'a>) {
    match (argument.field("key"), argument.field("value")) {
        (Some(key), Some(value)) => (bare(key).of(walker.text), value),
        _ => ("", argument),
    }
}

/// What a symbol, or a string without code in it, says.
fn spelled(node: Ast<'_>) -> Option<Span> {
    let only = node.first().filter(|it| it.is("string_content") && node.children().count() == 1);
    if node.is("simple_symbol") { Some(bare(node)) } else { only.map(Ast::span) }
}

/// Takes a symbol, or a list of them, for methods of `owner`. Says whether it is that.
fn methods(walker: &mut Walker<'_>, owner: Expr, value: Ast<'_>) -> bool {
    let is_list = matches!(value.kind().name, "array" | "symbol_array" | "string_array");
    let names = if is_list {
        value.children().map(spelled).collect()
    } else {
        spelled(value).map(|it| vec![it])
    };
    for &name in names.iter().flatten() {
        walker.used(Some(owner), name, Role::Quoted);
    }
    names.is_some()
}

/// The controller at a path such as `admin/users`. The `#` tells it from a file that is required.
fn controller(walker: &mut Walker<'_>, path: &str) -> Expr {
    let prefix = walker.locals.get(NAMESPACE).and_then(|it| walker.out.facts.text_of(it));
    let full = path
        .strip_prefix('/')
        .map_or_else(|| format!("{}{path}", prefix.unwrap_or_default()), str::to_owned);
    let name = walker.out.name(format!("#{full}"));
    let class = walker.out.node(Node::Named(name));
    walker.out.instance(class)
}

/// Reads a line of a table of routes, if this may be one.
fn route(walker: &mut Walker<'_>, arguments: Ast<'_>, verb: &str) -> bool {
    let text = walker.text;
    let options: Vec<_> = arguments.children().map(|it| option(walker, it)).collect();
    let said = |key| {
        options.iter().find(|it| it.0 == key).and_then(|it| spelled(it.1)).map(|it| it.of(text))
    };
    let is_verb = matches!(verb, "get" | "post" | "put" | "patch" | "delete" | "match" | "root");
    if !is_verb && !opens_block(verb) {
        return false;
    }
    if let Some(module) = said("module").or(said("").filter(|_| verb == "namespace")) {
        let outer = walker.locals.get(NAMESPACE).and_then(|it| walker.out.facts.text_of(it));
        let path = walker.out.name(format!("{}{module}/", outer.unwrap_or_default()));
        walker.locals.set(NAMESPACE, Expr::Text(path));
    }
    let is_named_first = matches!(verb, "resources" | "resource" | "controller");
    if let Some(path) = said("controller").or(said("").filter(|_| is_named_first)) {
        let instance = controller(walker, path);
        walker.locals.set(CONTROLLER, instance);
    }
    let is_action = |it: &str| it.chars().all(|c| c.is_alphanumeric() || c == '_');
    let target = |value| spelled(value).and_then(|it| Some((it, it.of(text).split_once('#')?)));
    let has_target = options.iter().any(|it| target(it.1).is_some() || it.0 == "action");
    for (argument, &(key, value)) in arguments.children().zip(&options) {
        let names_action = matches!(key, "only" | "action")
            || (key.is_empty()
                && is_verb
                && !has_target
                && spelled(value).is_some_and(|it| is_action(it.of(text))));
        if let Some((span, (path, action))) =
            target(value).filter(|it| is_verb && is_action(it.1.1))
        {
            let owner = walker.locals.get(CONTROLLER).filter(|_| path.is_empty());
            let owner = owner.unwrap_or_else(|| controller(walker, path));
            walker.used(
                Some(owner),
                Span::new(span.end - action.len() as u32, span.end),
                Role::Quoted,
            );
        } else if !walker
            .locals
            .get(CONTROLLER)
            .is_some_and(|it| names_action && methods(walker, it, value))
        {
            walker.walk(argument, Role::Read);
        }
    }
    true
}

fn opens_block(verb: &str) -> bool {
    matches!(verb, "namespace" | "scope" | "resources" | "resource" | "controller")
}

/// Forgets what a call has said of the routes in its block.
pub(super) fn leave_block(walker: &mut Walker<'_>, outside: Checkpoint) {
    if walker.locals.assigned_since(outside).iter().any(|it| [NAMESPACE, CONTROLLER].contains(it)) {
        walker.locals.restore(outside);
    }
}
