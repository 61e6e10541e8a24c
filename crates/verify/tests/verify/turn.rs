use std::fs;
use std::process::Command;

use serde_json::json;
use sextant_fixture::Project;

use sextant_verify::{Error, LineRange, Severity, ToolCall, Turn, TurnReport};

const SHOP: &str = "
=== shop/__init__.py
=== shop/tax.py
def rate():
    return 7


def zone():
    return 1
=== shop/bill.py
from shop.tax import rate
=== shop/labels.py
def label(order):
    return order
=== tidy.sh
cd shop && sed -i.bak 's/def rate/def fee/' tax.py && rm tax.py.bak
=== test.sh
cat shop/labels.py > /dev/null; python3 -c pass
=== build.sh
sh -c \"$(echo cat tidy.sh | sh)\"
";
const BROKEN: &str = "def draft(:\n";
const RENAME: &str = "perl -pi -e 's/def rate/def fee/' shop/tax.py";
const STRANDED: [&str; 1] = ["shop/bill.py removed-name"];
const NOTHING: [&str; 0] = [];

/// A turn under way.
struct Session {
    project: Project,
    turn: Turn,
}

/// Runs a script with real programs, free of the user's settings for git.
fn run(project: &Project, script: &str) {
    let settings = project.beside("gitconfig");
    fs::write(&settings, "[user]\nname = test\nemail = test@example.com\n").unwrap();
    let output = (Command::new("bash").args(["-c", script]).current_dir(project.path()))
        .envs([("GIT_CONFIG_GLOBAL", settings.as_os_str()), ("GIT_CONFIG_NOSYSTEM", "1".as_ref())])
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
}

fn replace(project: &Project, path: &str, from: &str, to: &str) {
    project.write(path, fs::read_to_string(project.path().join(path)).unwrap().replace(from, to));
}

impl Session {
    fn begin(project: Project) -> Self {
        let mut session = Self { project, turn: Turn::default() };
        assert_eq!(session.prompt(), None);
        session
    }

    fn shop() -> Self {
        Self::begin(Project::committed(SHOP))
    }

    /// The reminder that goes with a prompt.
    fn prompt(&mut self) -> Option<String> {
        let file = self.project.beside("turns/session");
        self.turn.begin(&self.project.index, false, Some(file)).unwrap();
        self.turn.remind(&self.project.index, &[], None).unwrap()?.reaction.message
    }

    fn call(&mut self, name: &str, args: serde_json::Value, work: impl FnOnce(&Project)) {
        let call = ToolCall { id: "1".into(), name: name.into(), args, folder: None };
        self.turn.tool_started(&self.project.index, &call).unwrap();
        work(&self.project);
        self.turn.tool_finished(&self.project.index, "1", true).unwrap();
    }

    fn bash_while(&mut self, script: &str, meanwhile: impl FnOnce(&Project)) {
        self.call("bash", json!({ "command": script }), |project| {
            run(project, script);
            meanwhile(project);
        });
    }

    fn bash(&mut self, script: &str) {
        self.bash_while(script, |_| {});
    }

    fn edit(&mut self, path: &str, from: &str, to: &str) {
        let args = json!({ "path": path, "edits": [{ "oldText": from, "newText": to }] });
        self.call("edit", args, |project| replace(project, path, from, to));
    }

    fn stop(&mut self) -> Option<TurnReport> {
        self.turn.stop(&self.project.index, &[], None, true).unwrap()
    }

    fn fix_request(&mut self) -> Option<String> {
        self.stop()?.reaction.message
    }

    /// What the model is told after a round of calls.
    fn stranded(&mut self) -> Option<String> {
        Some(self.turn.stranded_uses(&self.project.index, &[]).unwrap()?.message)
    }

    /// The files that the line at the end of the turn names, if there is one.
    fn changed(&mut self) -> Option<Vec<String>> {
        Some(self.stop()?.changed?.into_iter().map(|it| it.path).collect())
    }

    fn found(&mut self, severity: Severity) -> Vec<String> {
        let findings = self.turn.check_now(&self.project.index, &[], None).unwrap().findings;
        let found = findings.iter().filter(|finding| finding.severity == severity);
        found.map(|finding| format!("{} {}", finding.path, finding.rule)).collect()
    }

    fn errors(&mut self) -> Vec<String> {
        self.found(Severity::Error)
    }
}

/// The shop, whose branch `topic` breaks `labels.py` and deletes `bill.py`.
fn with_broken_branch(init_option: &str) -> Project {
    let mut project = Project::new(SHOP);
    project.git(&["init", "--quiet", "--initial-branch=main", init_option]);
    project.commit("Start");
    project.git(&["checkout", "--quiet", "-b", "topic"]);
    replace(&project, "shop/labels.py", "order):", "order:");
    project.remove("shop/bill.py");
    project.commit("Break");
    project.git(&["checkout", "--quiet", "main"]);
    project.work_in("");
    project
}

#[test]
fn a_stop_needs_a_prompt_before_it() {
    let stopped = Turn::default().stop(&Project::new(SHOP).index, &[], None, true);
    assert!(matches!(stopped, Err(Error::NoBaseline)));
}

#[test]
fn only_the_agents_own_edits_count() {
    for project in [Project::new(SHOP), Project::committed(SHOP)] {
        project.write("draft.py", BROKEN);
        let mut session = Session::begin(project);
        session.project.write("shop/labels.py", BROKEN);
        session.edit("shop/tax.py", "def rate", "def fee");
        session.project.write("late.py", BROKEN);
        assert_eq!(session.errors(), STRANDED);
    }
}

#[test]
fn a_command_answers_for_what_it_says_it_writes_and_no_more() {
    let in_python =
        "p = 'shop/tax.py'\ntext = open(p).read().replace('rate', 'fee')\nopen(p, 'w').write(text)";
    let everywhere = "import pathlib\nfor p in pathlib.Path().glob('*/t*.py'): p.write_text(p.read_text().replace('rate', 'fee'))";
    let patch = "--- a/shop/tax.py\n+++ b/shop/tax.py\n@@ -1,2 +1,2 @@\n-def rate():\n+def fee():\n     return 7\n";
    for script in [
        RENAME,
        "sed '1s/rate/fee/' shop/tax.py > new && mv new shop/tax.py",
        "(cd shop; sed -i.bak s/rate/fee/ tax.py) && sh test.sh",
        "for name in tax labels; do perl -i -pe s/rate/fee/ \"shop/$name.py\"; done",
        "perl -pi -e 's/def rate/def fee/' shop/*.py",
        "find . -name '*.py' -exec perl -pi -e 's/def rate/def fee/' {} +",
        "grep -rl 'def rate' shop | xargs perl -pi -e s/rate/fee/",
        "perl -pi -e s/rate/fee/ $(grep -rl 'def rate' shop)",
        "cat > shop/tax.py <<'END' && sh test.sh\ndef fee(): ...\nEND",
        "echo 'def fee(): ...' | tee shop/tax.py",
        ": > shop/tax.py",
        "cp shop/{__init__,tax}.py",
        "cd \"$(git rev-parse --show-toplevel)\" && perl -ni -e 'print if $. > 4' shop/tax.py",
        "cp shop/__init__.py shop/tax.py && git status",
        "mkdir ../x && touch ../x/tax.py && cp ../x/tax.py shop/",
        "timeout 9 env A=1 bash -c \"cd shop && perl -pi -e s/rate/fee/ tax.py\"",
        "sh tidy.sh",
        &format!("python3 - <<'END'\n{in_python}\nEND"),
        &format!("python3 -c \"{everywhere}\""),
        &format!("cat > ../fix.py <<'END'\n{everywhere}\nEND\npython3 ../fix.py && rm ../fix.py"),
        &format!("git apply --index --unidiff-zero <<'END'\n{patch}END"),
        &format!("cd shop && cat <<'END' | git -C .. apply --unidiff-zero\n{patch}END"),
        &format!("{RENAME} && git stash && sh test.sh && git stash pop"),
        &format!("{RENAME} && git commit -am Rename"),
        &format!("{RENAME} && git commit -am Rename && git reset --soft HEAD~"),
        &format!(
            "git checkout -b side && {RENAME} && git commit -am A && git checkout main && git merge side"
        ),
        // As jj does it: a commit that the reflog does not call one.
        &format!(
            "{RENAME} && git add . && git update-ref -m export HEAD $(git commit-tree -p HEAD -m A $(git write-tree))"
        ),
    ] {
        let mut session = Session::shop();
        session.bash_while(script, |project| {
            replace(project, "shop/labels.py", "return order", "return order\n\ndef draft(");
            project.write("scratch.py", BROKEN);
        });
        assert_eq!(session.errors(), STRANDED, "{script}");
    }
}

#[test]
fn moves_and_removals_count() {
    for script in [
        "git mv shop/tax.py shop/vat.py",
        "cd shop && mv tax.py ..",
        "rm -f shop/t*.py",
        "mv shop/{tax,vat}.py",
        "cd \"$(git rev-parse --show-toplevel)\" && rm shop/tax.py",
        "git rm -q shop/tax.py && git commit -m Remove",
        "find shop -name 'tax.*' -delete",
        "python3 -c 'import os; os.remove(\"shop/tax.py\")'",
    ] {
        let mut session = Session::shop();
        session.bash(script);
        assert_eq!(session.errors(), ["shop/bill.py missing-module"], "{script}");
    }
}

#[test]
fn a_save_during_a_command_that_only_reads_or_runs_the_file_is_not_the_agents() {
    for (script, may_write) in [
        ("sleep 0", false),
        ("cat shop/labels.py; grep -n draft shop/*.py; git diff shop/labels.py", false),
        ("sed -n 1,5p shop/labels.py > /dev/null", false),
        ("sh test.sh", true),
        ("python3 -B shop/labels.py > out.log", true),
        ("python3 -B -m unittest -k draft shop/labels.py; true", true),
        ("cp shop/labels.py ../copy.py && cp test.sh shop", true),
        ("touch shop/labels.py", true),
        (
            "python3 -c 'import sys; sys.stdout.write(\"def draft label\".replace(\"a\", \"b\"))'",
            true,
        ),
        ("grep -c 'def draft' tidy.sh; echo | xargs perl -pi -e s/zone/area/", true),
        ("rm -rf build shop/*.pyc", true),
        ("perl -pi -e s/zone/area/ shop/*.py", true),
        ("grep -rl zone shop | xargs perl -pi -e s/zone/area/", true),
    ] {
        for typed in ["def label(order:", "def draft(\ndef label(order):"] {
            let mut session = Session::shop();
            session.bash_while(script, |project| {
                replace(project, "shop/labels.py", "def label(order):", typed);
            });
            assert_eq!(session.errors(), NOTHING, "{script}");
            let warned = session.found(Severity::Warning).contains(&"shop/labels.py syntax".into());
            assert_eq!(warned, may_write, "{script}");
        }
    }
}

#[test]
fn what_a_program_breaks_in_ways_of_its_own_is_one_warning_and_one_mention() {
    let mut session = Session::shop();
    session.bash("sh build.sh");
    let TurnReport { report, reaction, .. } = session.stop().unwrap();
    assert!(reaction.is_shown && reaction.message.is_none());
    assert!(report.text.contains("warning[removed-name]"), "{}", report.text);
    session.edit("shop/labels.py", "order", "item");
    assert!(!session.stop().unwrap().reaction.is_shown);
    assert!(session.prompt().unwrap().contains("shop/bill.py:1"));
    assert_eq!(session.prompt(), None);
}

#[test]
fn another_tool_answers_for_the_change_that_its_arguments_spell() {
    for (name, args, expected) in [
        (
            "replace_text",
            json!({ "file": "shop/tax.py", "from": "rate", "to": "fee" }),
            &STRANDED[..],
        ),
        ("refactor", json!({ "symbol": "rate", "to": "fee" }), &STRANDED),
        ("run_tests", json!({ "path": "shop/tax.py" }), &[]),
    ] {
        let mut session = Session::shop();
        session.call(name, args, |project| run(project, RENAME));
        assert_eq!(session.errors(), expected, "{name}");
    }
}

#[test]
fn a_refused_call_accounts_for_nothing() {
    let Session { project, mut turn } = Session::shop();
    let call = ToolCall {
        id: "1".into(),
        name: "bash".into(),
        args: json!({ "command": RENAME }),
        folder: None,
    };
    turn.tool_started(&project.index, &call).unwrap();
    run(&project, RENAME);
    turn.tool_finished(&project.index, "1", false).unwrap();
    assert!(Session { project, turn }.stop().is_none());
}

#[test]
fn two_writers_of_one_file_each_answer_for_their_own_lines() {
    let users_slip = |project: &Project| replace(project, "shop/tax.py", "1", "users_slip");
    for is_meanwhile in [false, true] {
        let mut session = Session::shop();
        let script = "perl -pi -e s/7/agents_slip/ shop/tax.py && sh test.sh";
        session.bash_while(script, if is_meanwhile { users_slip } else { |_: &Project| {} });
        users_slip(&session.project);
        let changes = session.turn.changes(&session.project.index).unwrap().unwrap();
        assert_eq!(changes[0].lines, [LineRange { start: 2, end: 2 }]);
        let request = session.fix_request().unwrap();
        assert!(request.contains("agents_slip") && !request.contains("users_slip"), "{request}");
    }
}

#[test]
fn a_formatter_does_not_take_over_the_agents_lines_but_a_broken_save_does() {
    for (saved, expected) in [("def fee( ) :", &STRANDED[..]), ("def fee(:", &[])] {
        let mut session = Session::shop();
        session.edit("shop/tax.py", "def rate", "def fee");
        session.bash_while("sh test.sh", |project| {
            replace(project, "shop/tax.py", "def fee():", saved)
        });
        assert_eq!(session.errors(), expected, "{saved}");
    }
}

#[test]
fn what_git_brings_in_does_not_count() {
    for format in ["--object-format=sha1", "--object-format=sha256"] {
        for script in [
            "git checkout topic",
            "git merge --no-ff --no-edit topic",
            "git merge --squash topic",
            "git pull --rebase . topic",
            "git cherry-pick topic",
            "git reset --hard topic",
            "git checkout topic -- shop/labels.py",
            "git restore --source topic shop/labels.py",
        ] {
            for then in ["", " && sh test.sh", " && perl -pi -e s/label/tag/ shop/labels.py"] {
                let mut session = Session::begin(with_broken_branch(format));
                session.bash(&format!("{script}{then}"));
                let findings = session.stop().map(|it| it.report.findings).unwrap_or_default();
                assert!(findings.is_empty(), "{format}: {script}{then}: {findings:?}");
            }
        }
    }
    let mut session = Session::begin(with_broken_branch("--quiet"));
    session.bash("git clone --branch=topic . vendored && sh test.sh");
    assert!(session.stop().is_none());
}

#[test]
fn an_edit_in_the_same_command_as_a_checkout_counts() {
    let mut session = Session::begin(with_broken_branch("--quiet"));
    session.bash("git checkout topic && echo 'os.getcwd()' > new.py");
    assert_eq!(session.errors(), ["new.py undefined-name"]);
}

#[test]
fn a_stash_keeps_its_author() {
    for restore in ["git stash pop", "git stash apply", "git stash pop && sh test.sh"] {
        let project = Project::committed(SHOP);
        project.write("shop/labels.py", BROKEN);
        project.git(&["stash"]);
        let mut session = Session::begin(project);
        session.bash(restore);
        assert!(session.stop().is_none(), "{restore}");
        session.bash(RENAME);
        session.bash("git stash");
        assert_eq!(session.errors(), NOTHING, "{restore}");
        session.bash(restore);
        assert_eq!(session.errors(), STRANDED, "{restore}");
    }
}

#[test]
fn the_agents_edit_is_its_own_after_any_trip_through_git() {
    let stash = format!("{RENAME} && git stash");
    let commit =
        format!("git checkout -b side && {RENAME} && git commit -am A && git checkout main");
    for scripts in [
        &[RENAME, "git stash", "git merge upstream", "git stash pop"][..],
        &[&stash, "git stash pop"],
        &[&commit, "git merge upstream", "git cherry-pick side"],
        &[RENAME, "git commit -am A", "git rebase upstream"],
        &[&format!("{RENAME} && git commit -am A && git pull --rebase . upstream")],
    ] {
        let project = Project::committed(SHOP);
        run(&project, "git checkout -b upstream && echo 'theirs()' >> shop/tax.py");
        run(&project, "git commit -am Slip && git checkout main");
        let mut session = Session::begin(project);
        scripts.iter().for_each(|script| session.bash(script));
        assert_eq!(session.errors(), STRANDED, "{scripts:?}");
    }
}

#[test]
fn a_new_file_that_is_stashed_at_once_is_the_agents_when_it_comes_back() {
    let mut session = Session::shop();
    session.bash("echo 'os.getcwd()' > new.py && git stash --include-untracked");
    session.bash("git stash pop");
    assert_eq!(session.errors(), ["new.py undefined-name"]);
}

#[test]
fn a_removal_that_is_stashed_at_once_is_the_agents_when_it_comes_back() {
    let mut session = Session::shop();
    session.bash("rm shop/tax.py && git stash");
    session.bash("git stash pop");
    assert_eq!(session.errors(), ["shop/bill.py missing-module"]);
}

#[test]
fn the_users_work_stays_theirs_when_the_agent_puts_it_aside_and_back() {
    for [aside, back] in [
        ["git diff > ../work.patch && git checkout -- .", "git apply ../work.patch"],
        ["cp shop/labels.py .. && git checkout shop", "cp ../labels.py shop"],
    ] {
        let project = Project::committed(SHOP);
        project.write("shop/labels.py", BROKEN);
        let mut session = Session::begin(project);
        session.bash(aside);
        session.bash(back);
        assert_eq!(session.errors(), NOTHING, "{back}");
    }
}

#[test]
fn finished_work_is_not_blamed_for_what_the_user_does_with_it() {
    let mut session = Session::shop();
    session.bash("perl -pi -e s/rate/fee/ shop/tax.py shop/bill.py");
    assert_eq!(session.fix_request(), None);
    for by_user in ["git checkout shop/bill.py", "git checkout shop", RENAME] {
        run(&session.project, by_user);
        assert_eq!(session.prompt(), None, "{by_user}");
        session.bash("echo >> test.sh");
        assert_eq!(session.fix_request(), None, "{by_user}");
    }
}

#[test]
fn an_edit_that_has_shown_its_work_does_not_answer_for_lost_punctuation() {
    let mut session = Session::shop();
    session.bash_while("perl -pi -e s/7/8/ shop/tax.py", |project| {
        replace(project, "shop/tax.py", "zone():", "zone(");
    });
    assert_eq!(session.errors(), NOTHING);
}

#[test]
fn a_line_that_both_changed_is_a_warning() {
    let mut session = Session::shop();
    session.edit("shop/tax.py", "def rate", "def fee");
    replace(&session.project, "shop/tax.py", "fee():", "fee():  # a note");
    assert_eq!(session.found(Severity::Warning), STRANDED);
}

#[test]
fn a_long_run_of_edited_lines_is_the_agents() {
    let project = Project::committed(SHOP);
    let lines = (0..12_000).map(|number| format!("OLD_KEY_{number:05}_NAME = 1\n"));
    project.write("keys.py", lines.collect::<String>());
    project.write("use.py", "from keys import OLD_KEY_11000_NAME\n");
    let mut session = Session::begin(project);
    session.bash("perl -pi -e s/OLD_KEY/NEW_ITEM/ keys.py");
    assert_eq!(session.errors(), ["use.py removed-name"]);
}

#[test]
fn a_fix_request_is_grouped_and_never_repeated() {
    let mut project =
        Project::committed("=== shop/tax.py\ndef rate(): ...\n=== shop/__init__.py\n");
    for number in 0..50 {
        project.write(&format!("users/u{number:02}.py"), "import shop.tax\nshop.tax.rate()\n");
    }
    project.write("tests/test_tax.py", "from shop.tax import rate\n");
    project.work_in("shop");
    let mut session = Session::begin(project);
    let args = json!({ "path": "tax.py", "content": "def vat_rate(): ...\n" });
    session.call("write", args, |project| project.write("shop/tax.py", "def vat_rate(): ...\n"));
    insta::assert_snapshot!(session.fix_request().unwrap());
    let passed_over = session.stop().unwrap().reaction;
    assert!(passed_over.is_shown && passed_over.message.is_none());
}

#[test]
fn unchecked_work_is_raised_at_the_next_prompt_and_in_the_next_process() {
    for is_resumed in [false, true] {
        let mut session = Session::shop();
        session.bash(RENAME);
        if is_resumed {
            session.turn = Turn::default();
        }
        replace(&session.project, "shop/tax.py", "1", "users_slip");
        let reminder = session.prompt().unwrap();
        assert!(reminder.contains("shop/bill.py:1") && !reminder.contains("users_slip"));
        assert!(session.stop().is_none(), "a turn that changes nothing is not sent back");
        session.edit("shop/labels.py", "order", "item");
        assert!(session.fix_request().unwrap().contains("shop/bill.py:1"));
    }
}

#[test]
fn an_error_that_the_model_left_costs_no_more_rounds_and_is_named_until_it_is_gone() {
    let mut session = Session::shop();
    session.bash(RENAME);
    assert!(session.fix_request().is_some() && session.fix_request().is_none());
    for is_resumed in [false, true] {
        if is_resumed {
            session.turn = Turn::default();
        }
        assert!(session.prompt().unwrap().contains("shop/bill.py:1"));
        session.bash("echo 'os.getcwd()' > new.py");
        let request = session.fix_request().unwrap();
        assert!(request.contains("new.py") && !request.contains("bill.py"), "{request}");
        session.bash("rm new.py");
        assert_eq!(session.fix_request(), None);
    }
    replace(&session.project, "shop/bill.py", "rate", "fee");
    assert_eq!(session.prompt(), None);
    assert!(!session.project.beside("turns/session").exists());
}

const BILLING: &str = "
=== shop/__init__.py
=== shop/tax.py
def rate():
    return 7
def zone(code):
    return 1
=== shop/bill.py
from shop.tax import rate, zone
def net():
    return rate()
def gross():
    return rate() + zone(1)
=== shop/quote.py
from shop import tax
tax.rate()
";

#[test]
fn stranded_uses_are_told_at_once_with_their_lines_and_never_again() {
    let mut session = Session::begin(Project::committed(BILLING));
    session.edit("shop/tax.py", "def rate", "def fee");
    insta::assert_snapshot!(session.stranded().unwrap());
    session.edit("shop/bill.py", "import rate", "import fee");
    assert_eq!(session.stranded(), None, "the calls under that import were in the first note");
    session.edit("shop/tax.py", "zone(code)", "zone(code, year)");
    let second = session.stranded().unwrap();
    assert!(second.contains("shop/bill.py:5") && !second.contains("quote.py"), "{second}");
    assert!(session.fix_request().unwrap().contains("shop/quote.py:2"));
}

#[test]
fn work_that_is_merely_unfinished_waits_for_the_stop() {
    let mut session = Session::begin(Project::committed(BILLING));
    session.edit("shop/quote.py", "tax.rate()", "tax.discount(math.pi)");
    assert_eq!(session.stranded(), None);
    session.edit("shop/tax.py", "def rate():", "def rate(:");
    assert_eq!(session.stranded(), None);
}

#[test]
fn a_use_that_the_agent_wrote_is_told_once_a_later_edit_strands_it() {
    let mut session = Session::begin(Project::committed(BILLING));
    session.edit("shop/quote.py", "tax.rate()", "tax.discount()");
    assert_eq!(session.stranded(), None);
    session.edit("shop/tax.py", "return 7", "return 8");
    assert_eq!(session.stranded(), None, "it has yet to be defined");
    session.edit("shop/tax.py", "def zone", "def discount(): ...\ndef zone");
    assert_eq!(session.stranded(), None);
    session.edit("shop/tax.py", "discount()", "discount(code)");
    assert!(session.stranded().unwrap().contains("shop/quote.py:2"));
}

#[test]
fn uses_that_someone_else_stranded_are_not_told() {
    let mut session = Session::begin(Project::committed(BILLING));
    replace(&session.project, "shop/tax.py", "def rate", "def fee");
    session.edit("shop/tax.py", "return 1", "return 2");
    assert_eq!(session.stranded(), None);
}

#[test]
fn a_check_on_demand_does_not_stand_in_for_the_stop() {
    let mut session = Session::shop();
    session.bash(RENAME);
    assert_eq!(session.errors(), STRANDED);
    assert!(session.fix_request().is_some());
}

#[test]
fn each_turn_ends_by_naming_the_files_that_it_changed() {
    let mut session = Session::shop();
    session.bash(RENAME);
    assert_eq!(session.changed(), None, "the turn is sent back");
    assert_eq!(session.changed().unwrap(), ["shop/tax.py"]);
    session.prompt();
    session.project.write("saved.py", "");
    session.edit("shop/labels.py", "order", "item");
    assert_eq!(session.changed().unwrap(), ["shop/labels.py"]);
    session.prompt();
    session.bash("echo 'x = 1' > new.py");
    session.bash("rm new.py");
    assert_eq!(session.changed().unwrap(), NOTHING);
    session.prompt();
    session.bash("cat shop/tax.py");
    assert_eq!(session.changed(), None);
}

#[test]
fn a_file_that_no_rule_reads_is_named_only_if_the_agent_changed_it() {
    let project = Project::committed("=== de.po\nmsgid 1\n=== fr.po\nmsgid 1\n");
    let mut session = Session::begin(project);
    session.bash_while("sleep 0", |project| project.write("fr.po", "msgid 22\n"));
    session.edit("de.po", "1", "22");
    let TurnReport { report, changed, .. } = session.stop().unwrap();
    assert_eq!(changed.unwrap(), report.coverage);
    assert_eq!(
        report.text,
        "not checked: de.po\nno problems found in 1 changed file (not checked)"
    );
}

/// Each is the agent's or the user's, and works whatever came before it.
const SCRIPTS: [&str; 9] = [
    "perl -pi -e 's/def rate/def fee/' shop/tax.py",
    "perl -pi -e 's/def fee/def rate/' shop/tax.py",
    "perl -pi -e 's/return 1/return slip/' shop/tax.py",
    "echo 'def draft(:' > shop/draft.py",
    "rm -f shop/draft.py",
    "sh build.sh",
    "git stash -u || true",
    "git stash pop || git checkout -f HEAD . || true",
    "git add -A && git commit -m more || true",
];

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_turn_that_is_parked_after_each_moment_says_what_one_in_memory_says(
        has_git: bool,
        moments in proptest::collection::vec((0..6, 0..SCRIPTS.len()), 1..12),
    ) {
        let project = if has_git { Project::committed(SHOP) } else { Project::new(SHOP) };
        let (index, file, mut kept) = (&project.index, project.beside("parked"), Turn::default());
        let mut on_both = |moment: &dyn Fn(&mut Turn) -> serde_json::Value| {
            let mut parked = Turn::unpark(&file, Some(project.beside("head")));
            assert_eq!(moment(&mut parked), moment(&mut kept));
            parked.park(&file).unwrap();
        };
        for (kind, script) in [(0, 0)].into_iter().chain(moments).chain([(1, 0)]) {
            let script = if has_git { SCRIPTS[script] } else { SCRIPTS[script % 6] };
            let args = json!({ "command": script });
            let call = ToolCall { id: "1".into(), name: "bash".into(), args, folder: None };
            match kind {
                0 => on_both(&|turn| {
                    turn.begin(index, false, None).unwrap();
                    json!(turn.remind(index, &[], None).unwrap())
                }),
                1 => on_both(&|turn| json!(turn.stop(index, &[], None, true).unwrap())),
                2 => run(&project, script),
                _ => {
                    on_both(&|turn| json!(turn.tool_started(index, &call).unwrap()));
                    run(&project, script);
                    on_both(&|turn| json!(turn.tool_finished(index, "1", true).unwrap()));
                    on_both(&|turn| json!(turn.stranded_uses(index, &[]).unwrap()));
                }
            }
        }
    }
}
