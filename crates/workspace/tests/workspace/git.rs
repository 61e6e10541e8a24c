use std::fs;

use sextant_index::fixture::Project;

use crate::Bench;

const FILES: &str = "
=== app/a.txt
one
=== secret.txt
hidden
";

#[test]
fn each_report_describes_the_repository() {
    let bench = Bench::within(Project::committed(FILES), "");
    bench.project.write("app/a.txt", "one\ntwo\n");
    bench.project.write("new.txt", "");
    assert!(bench.ok("git").contains(" M app/a.txt\n?? new.txt"));
    assert!(bench.ok("git diff").contains("```diff\ndiff --git a/app/a.txt"));
    assert!(!bench.ok("git diff --files").contains("+two"));
    assert!(bench.ok("git diff --compare staged").contains("**Changes**: none"));
    bench.project.commit("Add two");
    assert!(bench.ok("git diff --compare back:1").contains("+two"));
    assert!(bench.ok("git diff HEAD~1 -- app").contains("+two"));
    assert!(bench.ok("git diff HEAD~1 HEAD --stat new.txt").contains("1 file changed"));
    assert!(bench.ok("git log --oneline -5 HEAD~1..").contains("**Commits**: 1"));
    assert!(bench.ok("git log --count 1").contains("test: Add two\n```"));
    assert!(bench.ok("git show HEAD").contains("+two"));
    assert!(bench.ok("git blame app/a.txt --lines 2-2").contains("2) two"));
    bench.fails("git commit -m x", "only reports");
    bench.fails("git show --ref=--output=x", "names no commit");
}

#[test]
fn reports_stay_inside_the_working_folder() {
    let bench = Bench::within(Project::committed(FILES), "app");
    bench.project.write("secret.txt", "hidden too\n");
    let all = bench.ok("git status; git diff; git show; search hidden; tree");
    assert!(all.contains("+one") && !all.contains("secret") && !all.contains("hidden"), "{all}");
    bench.fails("git show HEAD:secret.txt", "names no commit");
    bench.fails("git blame ../secret.txt", "outside");
}

#[cfg(unix)]
#[test]
fn no_program_of_the_repository_runs_and_nothing_under_git_is_written() {
    let bench = Bench::within(Project::committed(FILES), "");
    let ran = bench.project.beside("ran");
    let program = format!("touch '{}'; cat", ran.display());
    for key in
        ["core.fsmonitor", "diff.external", "diff.x.textconv", "filter.x.clean", "filter.y.process"]
    {
        bench.project.git(&["config", key, &program]);
    }
    bench.project.write(".gitattributes", "a.txt diff=x filter=x\nsecret.txt filter=y\n");
    bench.project.write("app/a.txt", "uno\n");
    bench.project.write("secret.txt", "hidden\n");
    let index = bench.bytes(".git/index");

    let all =
        bench.ok("git status; git diff; git diff --compare unstaged --files; git blame app/a.txt");
    assert!(all.contains("+uno") && !all.contains("secret.txt"), "{all}");
    bench.ok("git log; git show");
    assert!(!fs::exists(ran).unwrap());
    assert_eq!(bench.bytes(".git/index"), index);
}
