//! What a prompt is taken to name, and what it is not.

use sextant_context::Procedure;

use super::*;

#[test]
fn a_name_may_be_spelled_out_in_words() {
    let mut shop = Project::new(SHOP);
    for (prompt, wanted) in [
        ("whos calling shipping fee", "2 uses of shipping_fee"),
        ("format price - who uses it", "1 use of formatPrice"),
        ("wo ist die Funktion legacy postage definiert?", "function _legacy_postage"),
    ] {
        assert_holds(&ask(&mut shop, prompt), wanted);
    }
    for prompt in ["where are shipping fees raised for heavy parcels?", "where is the remote rate"]
    {
        assert_eq!(ask(&mut shop, prompt).procedure, Procedure::Search, "{prompt}");
    }
}

#[test]
fn a_private_member_is_found_with_or_without_its_mark() {
    let mut site = Project::new(
        "=== till.ts\nclass Till {\n  #addUp() {}\n  ring() {\n    this.#addUp();\n  }\n}\n",
    );
    for prompt in ["who calls #addUp", "who calls addUp", "who calls Till.#addUp"] {
        assert_holds(&ask(&mut site, prompt), "1 use of Till.#addUp");
    }
}

#[test]
fn a_word_that_is_renamed_counts_however_much_else_is_asked() {
    let prompt = "the invoice wants a column for discounts, and rename checkout to place_order";
    assert_holds(&ask(&mut Project::new(SHOP), prompt), "of checkout");
}

#[test]
fn a_question_of_history_may_name_a_file_by_a_word() {
    let response = ask(&mut Project::committed(SHOP), "did somebody mess with the supplier lately");
    assert_holds(&response, "Latest commits to shop/stock/supplier.py");
}

#[test]
fn a_folder_is_not_every_path_that_starts_like_it() {
    let mut site =
        Project::new("=== a/cli/x.py\ndef run_all(): ...\n=== a/client/y.py\ndef run_all(): ...\n");
    assert_eq!(ask(&mut site, "where is run_all in a/cli").shown, ["a/cli/x.py"]);
}

#[test]
fn a_name_inside_a_message_yields_to_the_message() {
    let mut shop = Project::new(SHOP);
    shop.write(
        "shop/rules.py",
        "def check():\n    raise ValueError('remote_rate must be a whole number')\n",
    );
    let response = ask(&mut shop, "where is 'remote_rate must be a whole number' thrown");
    assert_eq!(response.shown, ["shop/rules.py", "shop/shipping.py"]);
}

#[test]
fn what_a_tool_echoes_is_not_asked_about() {
    let mut shop = Project::new(SHOP);
    let trace = "  File \"/x/job.py\", line 2, in <module>\n    reorder(1)\n  \
                 File \"/x/shop/shipping.py\", line 9, in remote_rate\nValueError";
    assert_lacks(&ask(&mut shop, trace), "function reorder");
    let response = ask(&mut shop, "thread 'main' panicked at shop/shipping.py:9:1:");
    assert_eq!(response.shown[0], "shop/shipping.py");
    assert_lacks(&response, "function main");
    shop.write("NOTES.md", "Try --dry-run.\n");
    let paste = "$ shop --dry-run\nError: cannot check out order 7 because its basket is empty";
    let response = ask(&mut shop, paste);
    assert_eq!(response.shown[0], "shop/orders.py");
    assert_lacks(&response, "\"--dry-run\" is written");
}

#[test]
fn talk_around_a_question_does_not_hide_it() {
    let mut shop = Project::new(SHOP);
    shop.write("shop/copy.py", "def cloned(order): ...\n");
    for (prompt, procedure) in [
        ("just cloned this. what am i looking at", Procedure::Overview),
        ("never seen this codebase before, where should i start reading", Procedure::Overview),
        ("how do we decide when to reorder", Procedure::Search),
        ("where is shipping_fee used, and is it tested?", Procedure::Callers),
        ("which tests use shipping_fee?", Procedure::Tests),
        ("where should I start with gardening", Procedure::None),
    ] {
        assert_eq!(ask(&mut shop, prompt).procedure, procedure, "{prompt}");
    }
    assert_eq!(ask(&mut shop, "tl;dr orders.py").text, ask(&mut shop, "explain orders.py").text);
}

#[test]
fn a_library_is_entered_through_the_source_of_what_it_exports() {
    for field in [
        r#""main": "./distribution/index.js""#,
        r#""exports": {".": {"types": "./out/index.d.ts", "default": "./out/index.js"}}"#,
    ] {
        let files = format!("=== package.json\n{{{field}}}\n=== source/index.ts\nexport {{}};\n");
        assert_holds(
            &ask(&mut Project::new(&files), "what is the entry point?"),
            "library: source/index.ts",
        );
    }
}

#[test]
fn a_benchmark_folder_is_the_product_only_beneath_src() {
    let files = ["src/benchmark/a.py", "src/b.py", "benchmark/c.py", "_examples/d.py"];
    let files = files.map(|path| format!("=== {path}\ndef run(): ...\n")).concat();
    let mut shown = ask(&mut Project::new(&files), "how is this repo organised?").shown;
    shown.sort();
    assert_eq!(shown, ["src/b.py", "src/benchmark/a.py"]);
}
