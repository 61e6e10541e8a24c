//! What a task brings, and when a prompt brings nothing.

use sextant_index::Root;

use super::*;

fn filler(name: &str, count: usize) -> String {
    let function =
        |n| format!("def {name}{n}(a, b):\n    c = a * {n} + b\n    return [c, a, b, {n}]\n\n\n");
    (0..count).map(function).collect()
}

fn is_whole(response: &CompileResponse, path: &str) -> bool {
    response.quoted.iter().any(|file| file.path == path && file.whole)
}

#[test]
fn a_short_central_file_comes_whole_with_the_other_uses() {
    let mut shop = Project::new(SHOP);
    shop.write("web/rates.html", filler("x", 900) + "<td>{{ shipping_fee }}</td>\n");
    let response = ask(&mut shop, "make shipping_fee free above 50 euros");
    assert_holds(&response, "## shop/shipping.py:1 the whole file");
    assert!(is_whole(&response, "shop/shipping.py"));
    assert_holds(&response, "+ shipping_fee(weight, self.zone)");
    assert_holds(&response, "<td>{{ shipping_fee }}</td>");
}

#[test]
fn a_long_file_gives_whole_functions_with_its_imports_and_their_callees() {
    let mut project =
        Project::new("=== money.py\ndef to_cents(amount):\n    return round(amount * 100)\n");
    let body: String = (0..60).map(|n| format!("    total += order.line({n})\n")).collect();
    let refund = format!(
        "def refund_order(order):\n    total = 0\n{body}    return _clamp(to_cents(total))\n\n\n"
    );
    let clamp = "def _clamp(value):\n    return max(value, 1)\n\n\n";
    let (above, between, below) = (filler("a", 400), filler("b", 400), filler("c", 400));
    project.write(
        "billing.py",
        format!("from money import to_cents\n\n\n{above}{refund}{between}{clamp}{below}"),
    );
    let response = ask(&mut project, "refund_order gives a cent for an empty order, fix it");
    for wanted in [
        "1\tfrom money import to_cents",
        "\t    total += order.line(0)",
        "\t    total += order.line(59)",
        "\t    return max(value, 1)",
        "\t    return round(amount * 100)",
        ": a0:4, a1:9",
    ] {
        assert_holds(&response, wanted);
    }
    assert!(!is_whole(&response, "billing.py") && response.text.len() < 8000, "{}", response.text);
}

#[test]
fn a_named_file_comes_whole_with_its_long_lines_and_spaces() {
    let mut shop = Project::new(SHOP);
    let line = "A long paragraph. ".repeat(40);
    shop.write("docs/guide.md", format!("{line}\n\n").repeat(20));
    for prompt in ["tidy up docs/guide.md", "what does guide.md say?"] {
        assert!(is_whole(&ask(&mut shop, prompt), "docs/guide.md"), "{prompt}");
    }
}

#[test]
fn a_word_that_the_project_defines_never_counts_against_it() {
    for noun in ["invoice", "recipe", "weather", "book", "haiku", "branch"] {
        let mut project = Project::new(SHOP);
        project.write(
            "shop/store.py",
            format!("def load_{noun}(path):\n    return open(path).read()\n"),
        );
        for prompt in
            ["how is the X loaded?", "where do we load a X?", "why is loading the X slow?"]
        {
            assert_holds(
                &ask(&mut project, &prompt.replace('X', noun)),
                "return open(path).read()",
            );
        }
    }
}

#[test]
fn a_reply_gets_what_it_picks_from_the_last_answer() {
    let mut shop = Project::new(SHOP);
    let said = "I see two options:\n\n1. Round in `formatPrice`.\n2. Cap `shipping_fee` at 9.\n\nWhich do you want?";
    let reply = |prompt| CompileRequest { last_answer: Some(said.into()), ..request(prompt) };
    let second = answer(&mut shop, &reply("yes, do the second one"));
    assert_holds(&second, "fee += remote_rate()");
    assert_lacks(&second, "${cents / 100}");
    assert_holds(&answer(&mut shop, &reply("1 please")), "${cents / 100}");
    let done = CompileRequest {
        last_answer: Some("Done: I capped `shipping_fee`.".into()),
        ..request("thanks!")
    };
    assert_eq!(answer(&mut shop, &done).text, "");
}

#[test]
fn uncommitted_work_settles_a_tie() {
    let mut project = Project::committed(
        &["a", "b", "c"]
            .map(|name| format!("=== {name}.py\ndef retry():\n    return 1\n"))
            .concat(),
    );
    for name in ["c.py", "b.py"] {
        project.write(name, "def retry():\n    return 2\n");
        assert_eq!(ask(&mut project, "the retries should back off").shown[0], name);
        project.write(name, "def retry():\n    return 1\n");
    }
}

#[test]
fn the_working_folder_comes_before_its_siblings() {
    let project = Project::committed(
        "=== apps/kiosk/session.py\ndef sign_in(user):\n    return user.login\n",
    );
    for name in 0..12 {
        let text =
            "def login(user):\n    \"\"\"Checks a login.\"\"\"\n    return user.login_attempts\n";
        project.write(&format!("apps/other{name}/login.py"), text);
    }
    let root = Root::find(&project.path().join("apps/kiosk")).unwrap();
    let cache = tempfile::tempdir().unwrap();
    let options = sextant_index::Options { cache: Some(cache.path().into()), ..Default::default() };
    let asked = request("add rate limiting to login");
    let response =
        sextant_index::Index::new(root, options).query(|it| compile(it, &asked)).unwrap();
    assert_eq!(response.shown[0], "apps/kiosk/session.py");
    assert_eq!(response.files[0].path, "apps/kiosk/session.py");
}

#[test]
fn the_model_s_own_question_is_always_answered() {
    let mut shop = Project::new(SHOP);
    let asked = CompileRequest { explore: Some(true), ..request("what is a parcel") };
    assert_holds(&answer(&mut shop, &asked), "def shipping_fee(grams, zone):");
}

#[test]
fn a_named_file_may_take_all_of_the_budget() {
    let mut shop = Project::new(SHOP);
    let settings = |count| {
        (0..count).map(|n| format!("SETTING_{n:03} = 'value {n:03}'\n")).collect::<String>()
    };
    shop.write("conf.py", settings(750));
    assert!(is_whole(&ask(&mut shop, "fix the typo in conf.py"), "conf.py"));
    shop.write("conf.py", settings(999));
    let response = ask(&mut shop, "fix the typo in conf.py");
    assert!((12_000..=24_000).contains(&response.text.len()), "{}", response.text);
}

#[test]
fn a_file_with_a_clipped_line_is_not_called_whole() {
    let mut shop = Project::new(SHOP);
    shop.write("notes.md", "word ".repeat(2000));
    let response = ask(&mut shop, "fix the typo in notes.md");
    assert_holds(&response, "## notes.md:1 every line, with the longest cut short");
}

#[test]
fn the_names_in_a_gap_are_masked() {
    let token = ["ghp", "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5"].join("_");
    let (first, rest) =
        (format!("def {token}():\n{}", "    x = [1]\n".repeat(2000)), filler("a", 900));
    let mut project = Project::new(SHOP);
    project.write("big.py", format!("{first}{rest}def other_fn():\n    return 1\n"));
    let response = ask(&mut project, "make other_fn return 2");
    assert_holds(&response, "def other_fn");
    assert_lacks(&response, &token);
}

#[test]
fn the_other_lines_with_a_rare_word_of_the_task_are_listed() {
    let mut shop = Project::new(SHOP);
    let central = "def cache_page(url):\n    return open(slug(url) + '.spc', 'w')\n";
    shop.write("shop/pages.py", central);
    let sweep = "def sweep(folder):\n    return folder.glob('*.spc')\n\n\n";
    shop.write("tools/cleanup.py", filler("a", 900) + sweep);
    shop.write("deploy/backup.sh", "echo start\n".repeat(3000) + "rsync --exclude '*.spc' . /b\n");
    let response = ask(&mut shop, "make cache_page write html files instead of spc");
    for wanted in ["folder.glob('*.spc')", "rsync --exclude '*.spc'"] {
        assert_holds(&response, wanted);
    }
}

#[test]
fn what_is_added_to_a_function_brings_it() {
    let mut shop = Project::new(SHOP);
    shop.write("auth.py", filler("a", 300) + "def login(user):\n    return user.check()\n");
    shop.write(
        "ratings.py",
        "def rate(item):\n    # Limits each rate.\n    return limit(item.rating)\n",
    );
    assert_holds(&ask(&mut shop, "add rate limiting to login"), "\t    return user.check()");
}

#[test]
fn a_prompt_without_spaces_finds_its_words_in_comments() {
    let mut shop = Project::new(SHOP);
    shop.write("shop/pins.py", "# 把书签固定在列表顶部\ndef pin(item):\n    item.top = True\n");
    assert_holds(&ask(&mut shop, "书签固定之后顺序不对，修一下"), "\t    item.top = True");
}

#[test]
fn a_first_prompt_with_no_word_to_go_by_gets_the_layout() {
    let mut shop = Project::new(SHOP);
    for prompt in ["给订单列表加上分页功能", "what am I even looking at in this repo"] {
        assert_holds(&ask(&mut shop, prompt), "## Layout of the repository");
    }
    for prompt in ["谢谢", "commit this repo and push"] {
        assert!(!ask(&mut shop, prompt).inject, "{prompt}");
    }
}

#[test]
fn a_bundle_is_not_what_a_task_is_about() {
    let mut shop = Project::new(SHOP);
    shop.write("static/fees.js", "function shippingFee(z){return zoneRate(z)};".repeat(40));
    let response = ask(&mut shop, "make the shipping fee follow the zone rate");
    assert!(is_whole(&response, "shop/shipping.py"));
    assert_lacks(&response, "## static/fees.js");
}
