//! Runs oxc's parser, and keeps only the errors that would stop the file's own tools.

use oxc::allocator::Allocator;
use oxc::diagnostics::OxcDiagnostic;
use oxc::parser::{ParseOptions, Parser, ParserReturn};
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use sextant_facts::Dialect;
use sextant_syntax::SyntaxError;

use super::{components, source_type, span};
use crate::typescript::markup;

pub(super) fn parse<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
) -> ParserReturn<'a> {
    let options = ParseOptions {
        allow_return_outside_function: source_type.is_javascript(),
        preserve_parens: false,
        ..ParseOptions::default()
    };
    Parser::new(allocator, text, source_type).with_options(options).parse()
}

pub(crate) fn syntax_errors(dialect: Dialect, text: &str) -> Vec<SyntaxError> {
    // Qt's translations are `.ts` files, and Tiled's tile sets are `.tsx`.
    if text.starts_with("<?xml") {
        return Vec::new();
    }
    let Some(markup) = markup::read(dialect, text) else {
        return errors_in(text, source_type(dialect), true);
    };
    let in_script = |script| {
        let (source, source_type) = components::isolate(text, std::slice::from_ref(script));
        // A script may export what another script, or the template, declares.
        let mut errors = errors_in(&source, source_type, false);
        errors.retain(|it| !is_early_return(dialect, &it.message));
        errors
    };
    markup.scripts.iter().flat_map(in_script).collect()
}

pub(super) fn is_mistake(dialect: Dialect, diagnostic: &OxcDiagnostic) -> bool {
    !is_early_return(dialect, &diagnostic.message)
}

/// Astro runs its script as the body of a function.
fn is_early_return(dialect: Dialect, message: &str) -> bool {
    dialect == Dialect::Astro && message.contains("'return' statement")
}

/// A file with no `import` or `export` may be run as a script, as a module, or as the body of
/// CommonJS's wrapper function, and each allows something that the others do not.
fn errors_in(text: &str, source_type: SourceType, checks_bindings: bool) -> Vec<SyntaxError> {
    let (errors, is_module) = read_as(text, source_type, checks_bindings);
    let others = [source_type.with_commonjs(true), source_type.with_module(true)];
    let accepts = |other| read_as(text, other, checks_bindings).0.is_empty();
    if errors.is_empty() || (!is_module && others.into_iter().any(accepts)) {
        return Vec::new();
    }
    errors
}

/// The errors in order, and whether the text is written as an ES module.
fn read_as(text: &str, source_type: SourceType, checks_bindings: bool) -> (Vec<SyntaxError>, bool) {
    let allocator = Allocator::default();
    let parsed = parse(&allocator, text, source_type);
    if parsed.is_flow_language {
        return (Vec::new(), false);
    }
    let is_declaration = source_type.is_typescript_definition();
    let stands = |diagnostic: &&OxcDiagnostic| {
        // These come from the compiler's checker, which `skipLibCheck` and comments switch off.
        let is_checkers = source_type.is_typescript()
            && !parsed.panicked
            && diagnostic.code.scope.as_deref() == Some("TS");
        !(is_checkers && (is_declaration || is_unchecked(text, &parsed, located(diagnostic))))
    };
    let mut errors: Vec<_> = parsed.diagnostics.iter().filter(stands).map(located).collect();
    if errors.is_empty() && checks_bindings && !is_declaration {
        let checked = SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program);
        errors.extend(checked.diagnostics.iter().filter(stands).map(located));
    }
    errors.sort_by_key(|error| error.span);
    (errors, parsed.module_record.has_module_syntax)
}

/// Whether a comment tells the compiler to pass over the error's file or line.
fn is_unchecked(text: &str, parsed: &ParserReturn<'_>, error: SyntaxError) -> bool {
    parsed.program.comments.iter().any(|comment| {
        let words = comment.content_span().source_text(text).trim_start_matches(['/', '*', ' ']);
        let between = text.get(comment.span.end as usize..error.span.start as usize);
        words.starts_with("@ts-nocheck")
            || (["@ts-ignore", "@ts-expect-error"].iter().any(|it| words.starts_with(it))
                && between.is_some_and(|it| !it.trim_start().contains('\n')))
    })
}

/// Earlier labels point at context, such as a bracket's opening or a first declaration.
fn located(diagnostic: &OxcDiagnostic) -> SyntaxError {
    let last = diagnostic.labels.iter().map(|label| label.span()).max_by_key(|span| span.start);
    SyntaxError { span: span(&last.unwrap_or_default()), message: diagnostic.message.to_string() }
}

#[cfg(test)]
mod tests {
    use sextant_syntax::dialect_of;

    use crate::testing::syntax_errors;

    #[test]
    fn what_some_way_of_running_a_file_allows_is_valid() {
        for (name, text) in [
            ("a.js", "console.log(new.target);"),
            ("a.js", "using lock = take();"),
            ("a.js", "for await (const line of lines) {}"),
            ("s.d.css.ts", "export const a: string;"),
            ("a.d.ts", "declare module 'a' { declare const b: 1; }"),
            ("a.ts", "class A {\n// @ts-expect-error\nreadonly f() {}\n}"),
            ("de.ts", "<?xml version=\"1.0\"?>\n<TS version=\"2.1\"></TS>"),
        ] {
            assert_eq!(syntax_errors(dialect_of(name), text), [], "{text}");
        }
    }

    #[test]
    fn what_none_allows_is_an_error() {
        for (name, text) in [
            ("a.js", "export const a = new.target;"),
            ("a.js", "function f() { await g(); }"),
            ("a.js", "import a from 'a'; with (a) {}"),
            ("a.ts", "export const a: string;"),
            ("a.d.ts", "export function f(a: string: void;"),
            ("a.ts", "// @ts-expect-error\nclass A {\nreadonly f() {}\n}"),
            ("a.ts", "// @ts-nocheck\nf(1 2);"),
        ] {
            assert_ne!(syntax_errors(dialect_of(name), text), [], "{text}");
        }
    }
}
