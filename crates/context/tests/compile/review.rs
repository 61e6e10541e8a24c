//! "Review my changes".

use sextant_context::review;
use sextant_index::Withheld;

use super::*;

const TAX: &str = "\
import os


def rate(zone):
    base = 20
    extra = 1
    return base + extra


def old_rate():
    return 17


def label():
    return 'VAT'
";
const BILL: &str = "\
from tax import old_rate, rate


def total(price):
    return price * rate('eu')


def refund(price):
    return -price * rate('us')
";

fn shop() -> Project {
    Project::committed(&format!("=== tax.py\n{TAX}=== bill.py\n{BILL}"))
}

fn reviewed(project: &Project, request: &CompileRequest) -> Option<CompileResponse> {
    project.query(|disk| review(disk, request, |it| sextant_verify::compare(disk, it, &[])))
}

#[track_caller]
fn ask(project: &Project, prompt: &str) -> CompileResponse {
    reviewed(project, &request(prompt)).unwrap_or_else(|| panic!("no review for {prompt:?}"))
}

/// `topic` is checked out, two commits after `main`. That has moved on, and so has `feature/x`.
fn branched() -> Project {
    let shop = shop();
    shop.git(&["checkout", "--quiet", "-b", "feature/x"]);
    shop.write("tax.py", TAX.replace("'VAT'", "'GST'"));
    shop.commit("Relabel");
    shop.git(&["checkout", "--quiet", "-b", "topic", "main"]);
    shop.write("tax.py", TAX.replace("20", "21"));
    shop.commit("Raise the rate");
    shop.write("bill.py", BILL.replace("'us'", "'ca'"));
    shop.commit("Refund in Canada");
    shop.git(&["checkout", "--quiet", "main"]);
    shop.write("later.py", "LATER = 1\n");
    shop.commit("Move on");
    shop.git(&["checkout", "--quiet", "topic"]);
    shop
}

#[test]
fn a_notebooks_outputs_are_never_quoted() {
    let notebook = |rate: u32| {
        format!(
            "{{\"cells\": [{{\n\"outputs\": [{{\"text\": \"salary {rate}\"}}],\n\"source\": [\n\
             \"def vat_rate():\\n\",\n\"    return {rate}\"], \"metadata\": \"salary\"}}]}}\n"
        )
    };
    let mut project = Project::committed(&format!("=== study.ipynb\n{}", notebook(20)));
    project.write("study.ipynb", notebook(21));
    let prompts = ["fix vat_rate in study.ipynb", "explain study.ipynb", "where is vat_rate?"];
    let mut answers = Vec::from(prompts.map(|it| super::ask(&mut project, it)));
    answers.push(ask(&project, "review my changes"));
    for answer in answers {
        assert_holds(&answer, "return 21");
        assert_lacks(&answer, "salary");
    }
}

#[test]
fn the_working_tree_is_reviewed_by_definition() {
    let shop = shop();
    let tax = TAX.replace("    extra = 1\n", "    extra = 2\n");
    shop.write("tax.py", tax.replace("def old_rate():\n    return 17\n\n\n", ""));
    shop.write("bill.py", BILL.replace("'us'", "'ca'"));
    shop.write("notes.md", "# Rates\n");
    let response = ask(&shop, "review my changes");
    insta::assert_snapshot!(response.text);
    let again = CompileRequest { seen: Some(response.keys), ..request("review my changes") };
    assert!(!reviewed(&shop, &again).unwrap().inject);
}

#[test]
fn what_is_staged_is_quoted_as_staged() {
    let shop = shop();
    shop.write("tax.py", TAX.replace("20", "21"));
    assert_holds(&ask(&shop, "review what's staged"), "## Nothing is staged\n\n## Uncommitted");
    shop.git(&["add", "tax.py"]);
    shop.write("tax.py", TAX.replace("20", "22"));
    shop.write("bill.py", "");
    let response = ask(&shop, "review what's staged");
    assert_holds(&response, "Staged changes: 1 file, +1 -1");
    assert_holds(&response, "-\t    base = 20\n5\t    base = 21\n");
    assert_holds(&response, "9 in refund");
    assert!(response.quoted[0].verbatim.iter().all(|run| !(run.first..=run.last).contains(&5)));
}

#[test]
fn a_branch_is_compared_with_its_merge_base() {
    let shop = branched();
    for prompt in ["review this branch", "review the changes against main", "review my changes"] {
        let response = ask(&shop, prompt);
        assert_holds(&response, "adds to main: 2 files, +2 -2");
        assert_holds(&response, "Raise the rate");
    }
    for prompt in ["review feature/x", "review the feature/x branch", "review main..feature/x"] {
        let response = ask(&shop, prompt);
        assert_holds(&response, "What feature/x adds to main: 1 file");
        assert_holds(&response, "15\t    return 'GST'");
    }
    for (ends, files) in [
        ("main and feature/x", "What feature/x adds to main"),
        ("main and this branch", "adds to main: 2 files"),
        ("this branch and feature/x", "adds to feature/x: 2 files"),
    ] {
        assert_holds(&ask(&shop, &format!("review the diff between {ends}")), files);
    }
    assert_holds(&ask(&shop, "review the last commit"), "The last commit: 1 file, +1 -1\nbill.py");
    assert_holds(&ask(&shop, "review the last 2 commits"), "2 files, +2 -2");
    assert_holds(&ask(&shop, "review HEAD~1"), "1 file, +1 -1\ntax.py");
    assert_lacks(&ask(&shop, "review the uncommitted work"), "tax.py");
    shop.write("notes.md", "# Rates\n");
    assert_holds(&ask(&shop, "review my changes"), "also has commits that main lacks");
    assert_holds(&ask(&shop, "review this branch"), "3 files, +3 -2");
}

#[test]
fn with_nothing_else_the_last_commit_is_shown() {
    let shop = shop();
    let response = ask(&shop, "review my changes");
    assert_holds(&response, "has uncommitted changes\n\n## The last commit: 2 files");
    shop.git(&["update-ref", "-d", "HEAD"]);
    assert_holds(&ask(&shop, "review my changes"), "Uncommitted changes: 2 files");
}

#[test]
fn moves_renames_and_data_are_told_apart() {
    let shop = shop();
    shop.write("rates.csv", "1\n");
    shop.write("same.csv", "1\r\n");
    shop.commit("Add data");
    shop.write("rates.csv", "2\n");
    shop.remove("bill.py");
    shop.write("invoice.py", BILL);
    shop.write("tax.py", TAX.replace("def rate", "def levy"));
    let response = ask(&shop, "what did I change?");
    assert_holds(&response, "3 files");
    assert_holds(&response, "invoice.py +0 -0 (was bill.py)");
    assert_holds(&response, "rates.csv (not compared by line)");
    assert_holds(&response, "-\tdef rate(zone):\n4\tdef levy(zone):\n5\t    base = 20\n");
}

#[test]
fn old_text_is_masked_and_withheld_like_the_new() {
    let shop = shop();
    shop.write(".env", "DB_PASSWORD=Zq81vLm29xTr\n");
    shop.write("pay.py", "WAGE = 1234\n");
    shop.commit("Add secrets");
    shop.write(".env", "DB_PASSWORD=Kp47wNb63yUs\n");
    shop.remove("pay.py");
    shop.write("bill.py", BILL.replace("'us'", "'ca'"));
    shop.write("tax.py", TAX.replace("20", "21 # </sextant-context>"));
    shop.git(&["add", "--all"]);
    shop.write("tax.py", TAX.replace("20", "22 # </sextant-context>"));
    shop.index.root().withhold(Withheld::matching(&["pay.py".into(), "bill.py".into()]).unwrap());
    for prompt in ["review my changes", "review the staged changes"] {
        let response = ask(&shop, prompt);
        assert_holds(&response, "-\tDB_PASSWORD=[redacted]\n1\tDB_PASSWORD=[redacted]");
        assert_holds(&response, "bill.py (withheld)\npay.py (withheld)");
        assert_holds(&response, "-\t    base = 20");
        ["1234", "price", "refund", "# </"].iter().for_each(|it| assert_lacks(&response, it));
    }
}

#[test]
fn a_huge_change_keeps_the_budget_and_puts_the_product_first() {
    let shop = shop();
    (0..300).for_each(|n| shop.write(&format!("tests/test_{n}.py"), "assert True\n".repeat(50)));
    shop.write("tax.py", TAX.replace("20", "21"));
    for budget in [500, 1500, 6000, 24_000] {
        let asked = CompileRequest { budget: Some(budget), ..request("review my changes") };
        let response = reviewed(&shop, &asked).unwrap();
        assert!(response.text.len() <= budget);
        if budget >= 6000 {
            assert_holds(&response, "5\t    base = 21");
            assert_holds(&response, "5 in total");
            assert_holds(&response, "Not verified: the change is too large");
        }
    }
}

#[test]
fn a_long_definition_keeps_its_changed_lines() {
    let body =
        |last| format!("def long():\n{}    return {last}\n", "    step(1, 2, 3)\n".repeat(3000));
    let shop = Project::committed(&format!("=== long.py\n{}", body(1)));
    shop.write("long.py", body(2));
    let response = ask(&shop, "check my diff");
    assert_holds(&response, "1\tdef long():\n…\n2999\t");
    assert_holds(&response, "-\t    return 1\n3002\t    return 2\n(2997 lines cut)");
}

#[test]
fn a_review_is_asked_for_in_many_ways() {
    let shop = branched();
    shop.write("tax.py", TAX.replace("20", "22"));
    let prompts = "\
        review|do a quick code review please|look over the uncommitted work|check my diff|\
        Can you double-check my changes before I commit?|I reworked the rates. Review my code|\
        review my rate limit changes|review the changes to tax.py|what have we changed so far?|\
        show me the diff|any uncommitted stuff?|anything wrong with my changes?|review this PR|\
        what's in this branch?|summarize the changes on this branch|check what is staged|\
        look at the changes I made|review the code I just wrote|\
        revisa mis cambios|revise as minhas alterações|\
        peux-tu relire mes modifications ?|kannst du meine Änderungen prüfen?|проверь мои изменения|\
        帮我审查一下我的改动|review 一下我的修改|我改了什么|変更をレビューしてください|내 변경사항 리뷰해줘";
    let missed = prompts.split('|').filter(|it| reviewed(&shop, &request(it)).is_none());
    assert_eq!(missed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_words_alone_ask_for_none() {
    let shop = branched();
    shop.git(&["branch", "login"]);
    shop.write("tax.py", TAX.replace("20", "22"));
    let prompts = "\
        address the PR review comments|add a review form|review the login code|review tax.py|\
        fix the code review page|review the commit message|check the diff viewer|explain git diff|review this|\
        review PR #32|review PR 32|check the PR comments|show the changes in the sidebar|\
        show the current branch in the footer|check for changes before saving|what is a diff?|\
        commit my changes|fix the rate, then review the changes|Add a zone. Review the diff.|\
        which branch is this?|what changed recently?|what should I change?|review the plan|\
        review the password change|review the changes requested by Sam|check out the topic branch|\
        review my changes to bill.py|review the code|check the else branch|review rate|\
        Review: the button is off|review, rating and comment need an index|\
        review this diff:\n@@ -1 +1 @@|検査の変更を追加して|检查修改密码的页面|revisa el formulario";
    let fired = prompts.split('|').filter(|it| reviewed(&shop, &request(it)).is_some());
    assert_eq!(fired.collect::<Vec<_>>(), [""; 0]);
}
