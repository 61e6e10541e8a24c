use std::process::Command;

use sextant_verify::checkers::Outcome;

use super::*;

const SHOP: &str = "
=== .gitignore
out
=== web/a.py
one = 1  # taboo_old
two = 2
";
/// It asks git for the files, and starts its paths in another folder.
const LINT: &str =
    "cd web && ! git grep -n taboo_ | sed -E 's/:[^:]*(taboo_.*)/: \\1 is banned/' | grep .";

fn run(project: &Project, command: &str) -> Checked {
    check_with(project, &session(project, &[command]), USUAL).unwrap()
}

#[test]
fn a_line_that_kept_its_error_is_not_blamed_and_one_that_changed_it_is() {
    let project = Project::committed(SHOP);
    project.write("web/a.py", "import os\nuno = 1  # taboo_old\ntwo = 2  # taboo_new\n");
    assert_eq!(run(&project, LINT).findings(), ["web/a.py:3 git"]);
    project.write("web/a.py", "one = 1  # taboo_other\ntwo = 2\n");
    assert_eq!(run(&project, LINT).findings(), ["web/a.py:1 git"]);
}

#[test]
fn what_a_command_writes_for_the_baseline_stays_in_the_copy() {
    let project = Project::committed(SHOP);
    project.write("out/a.py", "");
    replace(&project, "web/a.py", "two = 2", "two = 3");
    let checked = run(&project, &format!("cp web/a.py out/a.py && touch web/a.py && {LINT}"));
    assert_eq!((checked.findings().len(), checked.runs), (0, (1, 1)));
    assert!(fs::read_to_string(project.path().join("out/a.py")).unwrap().contains("two = 3"));
}

#[test]
fn a_secret_in_a_message_is_masked() {
    let project = Project::committed(SHOP);
    let token = ["ghp", "R8vK2mQx7LpZ4wN9bT1cY6hJ3sD5fG0aE2uI"].join("_");
    replace(&project, "web/a.py", "two = 2", &format!("two = '{token}'"));
    let report = run(&project, "! grep -Hn \"two = '\" web/a.py").report;
    assert!(report.has_errors() && !report.text.contains(&token), "{}", report.text);
}

#[test]
fn a_command_that_is_missing_or_crashes_is_one_notice_and_covers_nothing() {
    let project = Project::committed(SHOP);
    replace(&project, "web/a.py", "two = 2", "two = 3");
    for (command, said) in [
        ("no-such-checker", "not found"),
        ("echo 'Error: no\x1b[2J memory' >&2; exit 9", "no memory"),
    ] {
        let checked = run(&project, command);
        assert!(checked.findings().is_empty() && checked.typed().is_empty());
        assert!(
            checked.notices.len() == 1 && checked.notices[0].contains(said),
            "{:?}",
            checked.notices
        );
    }
}

#[test]
fn with_no_baseline_only_an_added_line_is_an_error() {
    let project = Project::committed(SHOP);
    project.write("web/a.py", "uno = 1  # taboo_old\ntwo = 2\nthree = 3  # taboo_new\n");
    let checked = run(&project, &format!("grep -q three web/a.py && {LINT}"));
    assert_eq!(checked.findings(), ["web/a.py:3 grep", "web/a.py:1 grep?"]);
    assert!(checked.notices[0].contains("1 error that may be old"), "{:?}", checked.notices);
}

#[test]
fn a_command_that_hangs_costs_a_prompt_one_deadline_and_a_session_two() {
    let project = Project::committed(SHOP);
    replace(&project, "web/a.py", "two = 2", "two = 3");
    let session = session(&project, &["sleep 600"]);
    let runs = || {
        let hurried =
            Setup { effort: Effort::AsNeeded, patience: Duration::from_millis(300), ..USUAL };
        let checked = check_with(&project, &session, hurried).unwrap();
        assert_eq!(checked.report.checkers[0].outcome, Outcome::TimedOut);
        checked.runs.0
    };
    let by_prompt = [(); 3].map(|()| {
        session.begin();
        [runs(), runs()]
    });
    assert_eq!(by_prompt, [[1, 0], [1, 0], [0, 0]]);
}

#[test]
fn an_interruption_ends_the_command_and_what_it_started() {
    let project = Project::committed(SHOP);
    replace(&project, "web/a.py", "two = 2", "two = 3");
    let id = || fs::read_to_string(project.beside("id")).ok().filter(|it| it.ends_with('\n'));
    let session = session(&project, &["sleep 600 & echo $! > ../id; wait"]);
    let checked =
        check_with(&project, &session, Setup { is_interrupted: &|| id().is_some(), ..USUAL });
    assert!(matches!(checked, Err(Error::Interrupted)));
    let state =
        Command::new("ps").args(["-o", "stat=", "-p", id().unwrap().trim()]).output().unwrap();
    assert!(state.stdout.trim_ascii().first().is_none_or(|&it| it == b'Z'));
}

#[test]
fn the_baseline_trusts_neither_the_users_output_nor_a_path_to_the_root() {
    let project = Project::committed(SHOP);
    project.write("out/done", "");
    replace(&project, "web/a.py", "two = 2", "two = 3");
    let lint = format!("grep -Hn taboo_ '{}/web/a.py'", project.path().display());
    let command = format!("[ -e .git/config ] || [ web/a.py -nt out/done ] || exit 0; ! {lint}");
    assert_eq!(run(&project, &command).findings(), [""; 0]);
    replace(&project, "web/a.py", "two = 3", "two = 3  # taboo_new");
    assert_eq!(run(&project, &command).report.errors().map(|it| it.line).collect::<Vec<_>>(), [2]);
}
