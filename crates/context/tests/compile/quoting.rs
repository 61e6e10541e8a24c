//! Which lines of a file get the room, and what is said of them.

use super::*;

#[test]
fn a_body_comes_before_a_long_run_of_decorators() {
    let options = "@option('--colour', help='What the command does with this option')\n".repeat(40);
    let mut site = Project::new(&format!("=== cli.py\n{options}def serve_all():\n    listen()\n"));
    assert_holds(&ask(&mut site, "where is serve_all?"), "41\tdef serve_all():\n42\t    listen()");
}

#[test]
fn words_after_a_definition_are_not_credited_to_it() {
    let filler = "test('plain', () => {\n  fetchOnce();\n});\n".repeat(30);
    let mut site = Project::new(&format!(
        "=== test/retry.ts\nfunction startServer() {{}}\n{filler}test('adds jitter', () => {{}});\n"
    ));
    assert_holds(&ask(&mut site, "where are the jitter tests"), "test('adds jitter'");
}

#[test]
fn a_holder_without_a_name_is_left_out() {
    let mut site = Project::new(
        "=== a.ts\nfunction waitFor() {}\nconst defaults = {\n  backoff: () => {\n    waitFor();\n  },\n};\n",
    );
    assert_holds(&ask(&mut site, "who calls waitFor?"), "4 in backoff: waitFor();");
}

#[test]
fn a_count_that_stopped_early_does_not_deny_tests() {
    let users: String = (0..70).map(|n| format!("def user{n}():\n    middle()\n")).collect();
    let mut site = Project::new(&format!(
        "=== a.py\ndef base_rate(): ...\ndef middle():\n    base_rate()\n{users}"
    ));
    assert_holds(&ask(&mut site, "what breaks if I change base_rate?"), " definitions depend on");
}

#[test]
fn a_test_is_listed_with_its_first_line() {
    let response = ask(&mut Project::new(SHOP), "is shipping_fee tested?");
    assert_holds(&response, "5 in test_heavy_parcel (line 4): assert");
}
