//! The dialect of a file whose name does not settle it: a `#!` script, or an Angular template.

use memchr::memmem;
use sextant_facts::Dialect;

use crate::{decode, dialect_of};

/// Endings that say how a script is started, but not what it is written in.
const SCRIPT_ENDINGS: [&str; 4] = ["cgi", "fcgi", "wsgi", "command"];
/// Programs that run another, which is named further on.
const LAUNCHERS: [&str; 9] =
    ["env", "exec", "run", "npx", "pnpm", "yarn", "bundle", "poetry", "with-contenv"];
/// Whole pages, and the tags of Jinja, Handlebars, Go, EJS, PHP, AngularJS and Vue.
const NOT_ANGULAR: [&str; 19] = [
    "<html",
    "<body",
    "<script",
    "{%",
    "{#",
    "{{/",
    "{{>",
    "{{-",
    "{{.",
    "{{ .",
    "{{ end",
    "{{end",
    "<%",
    "<?",
    " ng-repeat=",
    " ng-click=",
    " ng-if=",
    " v-if=",
    " v-for=",
];
const ANGULAR: [&str; 7] = [")=\"", "]=\"", " *ng", "@if (", "@for (", "<ng-", "{{"];

/// The dialect of the file at `path` that holds `bytes`.
pub fn dialect_in(path: &str, bytes: &[u8]) -> Dialect {
    let named = dialect_of(path);
    let told = || match ending(path) {
        Some("html") => is_angular(&decode(bytes)?).then_some(Dialect::Angular),
        _ if may_be_script(path) => of_script(&decode(bytes)?),
        _ => None,
    };
    if named == Dialect::Text { told().unwrap_or(named) } else { named }
}

/// Whether a `#!` line would decide what the file at `path` is.
pub fn may_be_script(path: &str) -> bool {
    ending(path).is_none_or(|it| SCRIPT_ENDINGS.contains(&it))
}

fn ending(path: &str) -> Option<&str> {
    let name = path.rsplit('/').next().unwrap_or(path);
    Some(name.trim_start_matches('.').rsplit_once('.')?.1)
}

/// The dialect that the `#!` line of a text names.
pub fn of_script(text: &str) -> Option<Dialect> {
    let words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let words = words.filter(|it| !it.starts_with('-') && !it.contains('='));
    let mut programs = words.filter_map(|it| it.rsplit(['/', '\\']).next());
    let program = programs.find(|it| !LAUNCHERS.contains(it))?.trim_end_matches(".exe");
    Some(match program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "python" | "pythonw" | "pypy" | "uv" | "pipx" => Dialect::Python,
        "node" | "nodejs" | "zx" => Dialect::JavaScript,
        "deno" | "bun" | "tsx" | "ts-node" => Dialect::TypeScript,
        "ruby" | "jruby" => Dialect::Ruby,
        "php" => Dialect::Php,
        "lua" | "luajit" => Dialect::Lua,
        "elixir" => Dialect::Elixir,
        "sh" | "bash" | "dash" | "ash" if !text.lines().take(8).any(hands_itself_over) => {
            Dialect::Bash
        }
        _ => return None,
    })
}

/// A shell may only start another interpreter on the same file: `exec tclsh "$0" "$@"`.
fn hands_itself_over(line: &str) -> bool {
    let arguments = line.split_once("exec").map_or("", |(_, rest)| rest);
    arguments.split_whitespace().skip(1).any(|it| matches!(it, "$0" | "\"$0\""))
        && !arguments.contains("bash")
        && !arguments.contains("sudo")
}

/// Since version 20, Angular names its templates like any page. One that no component claims
/// resolves nothing, so a mistake here costs only the parse.
fn is_angular(text: &str) -> bool {
    let has = |sign: &&str| memmem::find(text.as_bytes(), sign.as_bytes()).is_some();
    // A template may do no more than place other components: `<app-header />`.
    let mut tags = text.split('<').skip(1).filter_map(|it| it.split([' ', '\n', '>', '/']).next());
    let is_custom = |tag: &str| tag.starts_with(char::is_alphabetic) && tag.contains('-');
    !NOT_ANGULAR.iter().any(has) && (ANGULAR.iter().any(has) || tags.any(is_custom))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_in_the_language_of_its_interpreter() {
        for (path, text, dialect) in [
            ("bin/tool", "#!/usr/bin/python3.12 -u\r\n", Dialect::Python),
            ("v1.2/tool", "\u{feff}#! /usr/bin/env -S X=1 uv run --script\n", Dialect::Python),
            (".hook", "#!/usr/bin/env -S npx tsx", Dialect::TypeScript),
            ("form.cgi", "#!/usr/bin/env ruby\n", Dialect::Ruby),
            ("run", "#!/bin/sh\nexec java -jar \"$(dirname \"$0\")/a.jar\"\n", Dialect::Bash),
            ("run", "#!/bin/sh\n'''exec' python \"$0\" \"$@\"\n", Dialect::Text),
            ("run", "#!/usr/bin/perl\n", Dialect::Text),
            ("run.j2", "#!/bin/sh\n", Dialect::Text),
            ("run.rb", "#!/bin/sh\n", Dialect::Ruby),
            ("LICENSE", "MIT\n#!/bin/sh\n", Dialect::Text),
        ] {
            assert_eq!(dialect_in(path, text.as_bytes()), dialect, "{text}");
        }
    }

    #[test]
    fn a_fragment_with_bindings_is_angulars() {
        for (text, dialect) in [
            ("<b (click)=\"go()\">", Dialect::Angular),
            ("<h1>{{ title }}</h1>", Dialect::Angular),
            ("<app-header />", Dialect::Angular),
            ("{% block a %}{{ title }}", Dialect::Text),
            ("<html><app-root></app-root>", Dialect::Text),
            ("<!-- a --><p>Hello</p>", Dialect::Text),
        ] {
            assert_eq!(dialect_in("a.html", text.as_bytes()), dialect, "{text}");
        }
    }
}
