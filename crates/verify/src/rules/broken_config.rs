//! `broken-config`: a JSON, TOML or YAML file that no longer parses.
//!
//! Comments and trailing commas pass in the kinds of JSON that allow them, such as
//! `tsconfig.json`, and in a file that already had some. A template is not checked. `NaN` and
//! `Infinity`, which some libraries write and read, are a warning.

use std::borrow::Cow;

use jsonc_parser::ParseOptions;
use libyaml_safer::{EventData, Parser};
use rustc_hash::FxHashSet;
use serde::de::IgnoredAny;
use sextant_facts::{Dialect, Span};

use super::{Evidence, Found, Rule, log_dropped};
use crate::analysis::Review;
use crate::change::{Edit, Source};

/// Parts of the paths of JSON files whose readers allow comments.
const COMMENTED_JSON: [&str; 26] = [
    ".jsonc",
    "tsconfig",
    "jsconfig",
    ".vscode/",
    "devcontainer",
    "eslintrc",
    "babelrc",
    "babel.config",
    "biome",
    "deno.",
    "turbo.",
    "tslint",
    "typedoc",
    "api-extractor",
    "rush.",
    "nx.json",
    "project.json",
    "angular.",
    "appsettings",
    "launchSettings",
    "language-configuration",
    "pyrightconfig",
    "oxlintrc",
    "cspell",
    ".zed/",
    "renovate",
];
/// JSON that is known to be read strictly.
const STRICT_JSON: [&str; 3] = ["package.json", "composer.json", "manifest.json"];
const MAX_YAML_DEPTH: usize = 500;

/// What the format's reference parser refuses.
struct Fault {
    at: u32,
    message: String,
}

impl Evidence for Fault {}

/// Why a file's reader may accept what the format does not.
type Leniency = Option<&'static str>;

pub(super) fn check<'s>(review: &Review<'_, 's>, found: &mut Found<'s>) {
    for edit in &review.change.edits {
        let (format, verdict) = match edit.new.file.dialect() {
            Dialect::Json | Dialect::Notebook => ("JSON", json_verdict(edit)),
            Dialect::Toml => ("TOML", new_fault(edit, toml_fault).map(|fault| (fault, None))),
            Dialect::Yaml => ("YAML", new_fault(edit, yaml_fault).map(|fault| (fault, None))),
            _ => continue,
        };
        let Some((fault, leniency)) = verdict else { continue };
        if is_template(edit) {
            log_dropped(Rule::BrokenConfig, edit.new, fault.at, "the file is a template");
            continue;
        }
        let message = format!("not valid {format}: {}", fault.message);
        let remark = found.proven(&fault, edit.new, Span::new(fault.at, fault.at + 1), message);
        remark.soften_if(leniency.is_some(), leniency.unwrap_or_default());
    }
}

impl Edit<'_> {
    /// Whether this rule would report a fault in the file's form.
    pub(crate) fn is_checked_as_config(&self) -> bool {
        let fault_of = match self.new.file.dialect() {
            Dialect::Json => |it: Source<'_>| {
                strict_json_fault(it)
                    .and_then(|_| lenient_json_fault(&with_finite_numbers(it.text)))
            },
            Dialect::Toml => toml_fault,
            Dialect::Yaml => yaml_fault,
            _ => return false,
        };
        let is_faulty = |source| fault_of(source).is_some();
        !(is_faulty(self.new) && (is_template(self) || self.old.is_some_and(is_faulty)))
    }
}

fn new_fault(edit: &Edit<'_>, fault_of: fn(Source<'_>) -> Option<Fault>) -> Option<Fault> {
    fault_of(edit.new).filter(|_| edit.old.and_then(fault_of).is_none())
}

fn json_verdict(edit: &Edit<'_>) -> Option<(Fault, Leniency)> {
    let mut strict = strict_json_fault(edit.new)?;
    let is_read_strictly = STRICT_JSON.contains(&edit.new.file.name());
    let text =
        if is_read_strictly { edit.new.text.into() } else { with_finite_numbers(edit.new.text) };
    let new = Source { text: &text, ..edit.new };
    let was_loose = || edit.old.is_some_and(|old| strict_json_fault(old).is_some());
    if text != edit.new.text {
        match strict_json_fault(new) {
            Some(other) => strict = other,
            None => return (!was_loose()).then_some((strict, Some("its reader may allow NaN"))),
        }
    }
    if COMMENTED_JSON.iter().any(|part| new.file.path().contains(part)) || was_loose() {
        let fault_of = |it: Source<'_>| lenient_json_fault(&with_finite_numbers(it.text));
        return new_fault(edit, fault_of).map(|fault| (fault, None));
    }
    // Nothing says how a new file of an unknown kind will be read.
    let is_unknown_kind = edit.old.is_none() && !is_read_strictly;
    let is_variant = || {
        let line = new.line_at(strict.at);
        let mut values = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
        ((line.contains("//") || line.contains("/*")) && lenient_json_fault(&text).is_none())
            || values.all(|value| value.is_ok())
    };
    let leniency = (is_unknown_kind && is_variant()).then_some("it may be JSONC or JSON Lines");
    Some((strict, leniency))
}

/// `text` with a zero, padded to the same length, for each `NaN` and `Infinity`. In a
/// string or a comment, that changes nothing about its form.
fn with_finite_numbers(text: &str) -> Cow<'_, str> {
    let mut finite = Cow::Borrowed(text);
    for word in ["NaN", "Infinity"] {
        for (at, _) in text.match_indices(word) {
            finite.to_mut().replace_range(at..at + word.len(), &format!("{:<1$}", 0, word.len()));
        }
    }
    finite
}

fn strict_json_fault(source: Source<'_>) -> Option<Fault> {
    let error = serde_json::from_str::<IgnoredAny>(source.text).err()?;
    let line = source.facts.lines.span(error.line() as u32);
    let at = line.map_or(source.text.len() as u32, |line| {
        line.start + error.column().saturating_sub(1) as u32
    });
    let message = error.to_string();
    Some(Fault { at, message: message.split(" at line ").next().unwrap_or_default().to_owned() })
}

fn lenient_json_fault(text: &str) -> Option<Fault> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let error = jsonc_parser::parse_to_value(text, &options).err()?;
    Some(Fault { at: error.range().start as u32, message: error.kind().to_string() })
}

fn toml_fault(source: Source<'_>) -> Option<Fault> {
    let error = toml::de::DeTable::parse(source.text).err()?;
    Some(Fault {
        at: error.span().map_or(0, |span| span.start as u32),
        message: error.message().to_owned(),
    })
}

/// A YAML collection that is being read.
#[derive(Default)]
struct Collection {
    /// None for a sequence.
    keys: Option<FxHashSet<String>>,
    nodes: usize,
}

/// libyaml's verdict, since most tools read YAML with it or a port of it.
fn yaml_fault(source: Source<'_>) -> Option<Fault> {
    let offset = |mark: libyaml_safer::Mark| {
        let line = mark.line as u32 + 1;
        let lines = &source.facts.lines;
        lines
            .offset_of(line, mark.column as u32 + 1, source.text)
            .or(lines.span(line).map(|span| span.end))
            .unwrap_or(source.text.len() as u32)
    };
    let text = format!("{}\n", source.text);
    let mut parser = Parser::new();
    parser.set_input(text.as_bytes());
    let mut open: Vec<Collection> = Vec::new();
    let mut anchors = FxHashSet::default();
    while open.len() < MAX_YAML_DEPTH {
        let event = match parser.parse() {
            Ok(event) => event,
            Err(error) => {
                let message =
                    format!("{} {}", error.problem(), error.context().unwrap_or_default());
                return Some(Fault {
                    at: offset(error.problem_mark()?),
                    message: message.trim().to_owned(),
                });
            }
        };
        let fault = |message| Some(Fault { at: offset(event.start_mark), message });
        let (anchor, opened) = match &event.data {
            EventData::StreamEnd => break,
            EventData::SequenceEnd | EventData::MappingEnd => {
                open.pop();
                continue;
            }
            EventData::Alias { anchor } if !anchors.contains(anchor) => {
                return fault(format!("no anchor is called `{anchor}`"));
            }
            EventData::Alias { .. } => (&None, None),
            EventData::Scalar { anchor, value, style, .. } => {
                if let Some(Collection { keys: Some(keys), nodes }) = open.last_mut()
                    && *nodes % 2 == 0
                    && value != "<<"
                    && !source.file.name().contains("cirrus")
                    && !keys.insert(format!("{style:?}{value}"))
                {
                    return fault(format!("the key `{value}` appears twice"));
                }
                (anchor, None)
            }
            EventData::SequenceStart { anchor, .. } => (anchor, Some(Collection::default())),
            EventData::MappingStart { anchor, .. } => {
                (anchor, Some(Collection { keys: Some(FxHashSet::default()), nodes: 0 }))
            }
            _ => continue,
        };
        anchors.extend(anchor.clone());
        open.last_mut().into_iter().for_each(|parent| parent.nodes += 1);
        open.extend(opened);
    }
    None
}

/// Whether the file is input to a template engine. One that parsed as it stood is not, unless the
/// change gave it a directive.
fn is_template(edit: &Edit<'_>) -> bool {
    let has_directive = |line: &str| {
        let outside_quotes: String = line.split(['"', '\'']).step_by(2).collect();
        let is_directive = |opener: &&str| outside_quotes.replace("${{", "").contains(opener);
        ["{{", "{%", "<%"].iter().any(is_directive)
            && ["}}", "%}", "%>"].iter().any(|closer| line.contains(closer))
    };
    let mut written = edit.hunks.iter().flat_map(|hunk| hunk.after.clone());
    let in_templates = edit.new.file.path().contains("template");
    let is_fresh = edit.old.is_none() || in_templates;
    written.any(|index| {
        let line = edit.new.line(index + 1);
        has_directive(line)
            && (is_fresh
                || line.contains("{%")
                || line.contains("{{-")
                || line.contains("<%")
                || line.contains("{{ ."))
    })
}

#[cfg(test)]
mod tests {
    use sextant_fixture::check_change;

    #[test]
    fn each_format_is_checked() {
        check_change(
            r#"
=== package.json (after)
{"a": 1, "b": 2,}
#^ error broken-config: JSON
=== tsconfig.json (after)
{"a": 1 "b": 2}
#^ error broken-config
=== Cargo.toml (after)
a = 1
a = 2
#^ error broken-config: duplicate key
=== ci.yml (after)
a: 1
  b: 2
#^ error broken-config: YAML
=== keys.yml (after)
a: {a: 1}
a: 2
#^ error broken-config: `a` appears twice
"#,
        );
    }

    #[test]
    fn comments_tags_and_templates_pass_where_they_are_allowed() {
        check_change(
            r#"
=== tsconfig.build.json (after)
{"a": 1, /* why */ "b": [2,],}
=== custom.json (before)
{} // read leniently
=== custom.json (after)
{"a": 1,} // read leniently
=== chart/deployment.yaml (after)
{{- if .Values.on }}
name: {{ .Release.Name }}
=== stack.yaml (after)
a: &a !Ref thing
b: *a
---
a: ${{ matrix.os }}
"#,
        );
    }

    #[test]
    fn numbers_that_are_not_finite_are_no_error_and_hide_none() {
        check_change(
            r#"
=== scores.json (before)
{"loss": 1}
=== scores.json (after)
{"loss": NaN, "range": [-Infinity, Infinity], "NaN": 1}
#^ warning broken-config
=== known.json (before)
[NaN]
=== known.json (after)
[NaN, NaN]
=== cut.json (before)
[NaN]
=== cut.json (after)
[NaN,
 1 2]
#^ error broken-config
=== package.json (after)
{"version": NaN}
#^ error broken-config
"#,
        );
    }
}
