//! Plans on real folders. A fixture marks each line that goes with `-`, and each that comes with `+`.

#![allow(clippy::unwrap_used, reason = "a broken fixture should fail its test")]

mod move_go;
mod move_java;
mod move_python;
mod move_rust;
mod move_typescript;
mod refusals;
mod rename;

use std::collections::BTreeMap;

use itertools::Itertools;
use sextant_fixture::{Project, sections};
use sextant_refactor::{Line, Plan, Refactoring, Refusal};
use sextant_syntax::Splice;

type Files = BTreeMap<String, String>;

/// `rename TARGET NAME [--likely]` or `move OLD NEW`.
fn refactoring(command: &str) -> Refactoring {
    let words = command.split(' ').map(str::to_owned).collect_vec();
    let (first, second) = (words[1].clone(), words[2].clone());
    match &*words[0] {
        "rename" => {
            Refactoring::Rename { target: first, name: second, takes_likely: words.len() > 3 }
        }
        _ => Refactoring::Move { from: first, to: second },
    }
}

/// The files before and after. A header may be `OLD -> NEW`, or `-> NEW` for a file that is made.
/// A `?` marks a line that stays, and is listed as unsure.
fn states(fixture: &str) -> (Files, Files, Vec<String>) {
    let (mut before, mut after, mut unsure) = (Files::new(), Files::new(), Vec::new());
    for (header, text) in sections(fixture) {
        let (old, new) = header.split_once("-> ").unwrap_or((header, header));
        let side = |dropped: char| text.lines().filter(move |it| !it.starts_with(dropped));
        let plain =
            |line: &str| format!("{}\n", line.strip_prefix(['-', '+', '?']).unwrap_or(line));
        if !old.is_empty() {
            before.insert(old.trim().to_owned(), side('+').map(plain).collect());
        }
        after.insert(new.to_owned(), side('-').map(plain).collect());
        unsure.extend(
            side('-').positions(|it| it.starts_with('?')).map(|it| format!("{new}:{}", it + 1)),
        );
    }
    (before, after, unsure)
}

fn plan(command: &str, files: &Files) -> Result<Plan, Refusal> {
    let project = Project::new("");
    files.iter().for_each(|(path, text)| project.write(path, text));
    sextant_refactor::plan(&project.index, &refactoring(command), &[], true)
}

fn applied(plan: &Plan, files: &Files) -> Files {
    let file = |(path, text): (&String, &String)| {
        let splices =
            plan.edits.iter().find(|it| it.path == *path).map_or(&[][..], |it| &it.splices);
        let moved = plan.moves.iter().find_map(|(from, to)| {
            let rest = path.strip_prefix(from).filter(|it| it.is_empty() || it.starts_with('/'))?;
            Some(format!("{to}{rest}"))
        });
        (
            moved.unwrap_or_else(|| path.clone()),
            Splice::apply(splices, text, (0..text.len()).into()),
        )
    };
    files.iter().map(file).chain(plan.created.iter().cloned()).collect()
}

fn shown(files: &Files) -> String {
    files.iter().map(|(path, text)| format!("=== {path}\n{text}")).join("")
}

/// The command turns the fixture's first state into its second, and is unsure of just the marked lines.
#[track_caller]
fn check(command: &str, fixture: &str) -> Plan {
    let (before, after, unsure) = states(fixture);
    let plan = plan(command, &before).unwrap();
    let made = applied(&plan, &before);
    assert!(made == after, "`{command}` made:\n{}", shown(&made));
    let listed = plan.unsure.iter().map(|it| format!("{}:{}", it.new_path, it.new_number));
    assert_eq!(
        listed.sorted().collect_vec(),
        unsure.into_iter().sorted().collect_vec(),
        "{:#?}",
        plan.unsure
    );
    plan
}

/// The same, and `back` restores the first state.
#[track_caller]
fn check_both_ways(command: &str, back: &str, fixture: &str) {
    check(command, fixture);
    let (before, after, _) = states(fixture);
    let made = applied(&plan(back, &after).unwrap(), &after);
    assert!(made == before, "`{back}` made:\n{}", shown(&made));
}

/// The command is refused for a reason that holds `words`, and points at just the lines marked `?`.
#[track_caller]
fn refused(command: &str, words: &str, fixture: &str) {
    let (files, _, marked) = states(fixture);
    let Err(Refusal { reason, lines }) = plan(command, &files) else {
        panic!("`{command}` was planned")
    };
    assert!(reason.contains(words), "{reason}: {lines:#?}");
    let place = |it: &Line| format!("{}:{}", it.path, it.number);
    assert_eq!(
        lines.iter().map(place).sorted().collect_vec(),
        marked.into_iter().sorted().collect_vec(),
        "{reason}"
    );
}
