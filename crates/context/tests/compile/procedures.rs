use sextant_context::Procedure;

use super::*;

#[test]
fn what_the_model_reads() {
    let mut shop = Project::new(SHOP);
    for (name, prompt) in [
        ("definition", "where is shipping_fee defined?"),
        ("callers", "who calls Order.total?"),
        ("impact", "what breaks if I change remote_rate?"),
        ("importers", "what imports shipping.py?"),
        ("tests", "is remote_rate tested?"),
        ("outline", "explain @web/price.ts"),
        ("call_path", "how does checkout reach remote_rate?"),
        (
            "stack_trace",
            "  File \"/srv/app/shop/cli.py\", line 5, in main\n  File \"/srv/app/shop/orders.py\", line 99, in checkout\nTypeError",
        ),
        ("stack_trace", "web/basket.ts(4,10): error TS2554: Expected 2 arguments, but got 1."),
        ("literal", "where is SHOP_REMOTE_RATE read?"),
        ("literal", "ValueError: cannot check out order 1407 because its basket is empty"),
        ("entry_points", "where does the program start?"),
        ("overview", "how is this repo organised?"),
        ("edit", "make shipping_fee free under 100 grams"),
        ("unused", "is there any dead code?"),
        ("cycles", "any circular imports?"),
        ("complexity", "which functions are the most complex?"),
        ("most_used", "what are the most used functions?"),
        ("compare", "how do remote_rate and formatPrice differ?"),
        ("search", "heavy parcels should cost less"),
    ] {
        let response = ask(&mut shop, prompt);
        assert_eq!(serde_json::to_value(response.procedure).unwrap(), name, "{prompt}");
        let first_word = prompt.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        let name = format!("{name}_{}", first_word.unwrap().to_lowercase());
        insta::assert_snapshot!(name, format!("{prompt}\n\n{}", response.text), "");
    }
}

#[test]
fn a_name_brings_its_code_and_callers_however_it_is_asked_for() {
    let mut shop = Project::new(SHOP);
    for prompt in [
        "shipping_fee",
        "I keep forgetting about shipping_fee...",
        "¿quién llama a shipping_fee?",
        "shipping_feeはどこ",
        "who calls shiping_fee",
        "who calls shippingFee",
        "references to shipping.shipping_fee()",
    ] {
        let response = ask(&mut shop, prompt);
        assert_holds(&response, "12\tdef shipping_fee(grams, zone):");
        assert_holds(&response, "+ shipping_fee(weight, self.zone)");
        assert_eq!(response.files[0].path, "shop/shipping.py", "{prompt}");
    }
    assert_holds(&ask(&mut shop, "where is chekout defined"), "the nearest is checkout");
    assert_holds(&ask(&mut shop, "explain shiping.py"), "the nearest is shop/shipping.py");
    assert_holds(&ask(&mut shop, "where is vat_for_zone?"), "vat_for_zone is not defined");
}

#[test]
fn a_named_file_settles_which_definition_is_meant() {
    let mut shop = Project::new(SHOP);
    shop.write("web/old.ts", "function formatPrice() {}\nformatPrice();\n");
    assert_holds(&ask(&mut shop, "callers of formatPrice"), "web/old.ts");
    assert_eq!(
        ask(&mut shop, "callers of formatPrice in price.ts").shown,
        ["web/price.ts", "web/basket.ts"]
    );
}

#[test]
fn prompts_that_need_no_code_get_nothing() {
    let mut shop = Project::new(SHOP);
    for prompt in [
        "",
        "thanks!",
        "ok, go ahead",
        "that works now, cheers",
        "commit this and push",
        "run the tests",
        "summarise what we did so far",
        "what is a circular import?",
        "how do I sum a list in Python?",
        "write a haiku about autumn",
        "danke, weiter",
        "what's 17 times 23",
    ] {
        let response = ask(&mut shop, prompt);
        assert_eq!(
            (response.procedure, response.inject, response.text.as_str()),
            (Procedure::None, false, ""),
            "{prompt}"
        );
    }
}

#[test]
fn a_long_list_keeps_every_place_before_any_text() {
    let mut shop = Project::new(SHOP);
    for number in 0..60 {
        let call = "from shop.shipping import remote_rate\nsurcharge_for_this_one_region = remote_rate() * 100\n";
        shop.write(&format!("shop/region{number}.py"), call);
    }
    let response = ask(&mut shop, "who calls remote_rate?");
    assert!((0..60).all(|number| response.text.contains(&format!("shop/region{number}.py"))));
    let short = answer(
        &mut shop,
        &CompileRequest { budget: Some(1200), ..request("who calls remote_rate?") },
    );
    assert_holds(&short, " more: `refs shop/shipping.py:8`)");
}

#[test]
fn a_long_file_is_outlined() {
    let mut shop = Project::new(SHOP);
    let function = |number| {
        format!(
            "// Step{number} runs a step.\nfunc Step{number}(\n\tn int,\n) {{\n{}}}\n",
            "\tn++\n".repeat(399)
        )
    };
    shop.write("steps.go", format!("package steps\n{}", (0..9).map(function).collect::<String>()));
    assert_holds(
        &ask(&mut shop, "what does steps.go do?"),
        "3235\tfunc Step8(n int)  — Step8 runs a step.",
    );
}

#[test]
fn paths_open_from_the_working_folder() {
    let mut shop = Project::committed(SHOP);
    shop.work_in("tests");
    let response = ask(&mut shop, "who calls shipping_fee?");
    assert_holds(&response, "## ../shop/shipping.py:12 ");
    assert_holds(&response, "\ntest_shipping.py\n");
    assert_eq!(response.files[0].path, "shop/shipping.py");
}

#[test]
fn ways_of_saving_a_file_make_no_difference() {
    let saved =
        SHOP.replace('\n', "\r\n").replace("shipping.py\r\n\"", "shipping.py\r\n\u{feff}\"");
    let prompt = "make shipping_fee free";
    assert_eq!(
        ask(&mut Project::new(&saved), prompt).text,
        ask(&mut Project::new(SHOP), prompt).text
    );
}

#[test]
fn a_constant_that_copies_a_setting_hides_none_of_its_readers() {
    let mut shop = Project::new(SHOP);
    shop.write("web/probe.ts", "const SHOP_HOST = process.env.SHOP_HOST;\n");
    shop.write("tests/test_mode.py", "SHOP_MODE = 'dry'\n");
    shop.write("shop/env.py", "def load(env):\n    return env['SHOP_HOST'], env['SHOP_MODE']\n");
    for prompt in ["where do we look at SHOP_HOST", "what reads SHOP_MODE?"] {
        assert_holds(&ask(&mut shop, prompt), "shop/env.py\n  2 in load");
    }
    assert_eq!(ask(&mut shop, "where is RATE_VARIABLE?").procedure, Procedure::Definition);
}

#[test]
fn a_dotted_module_is_not_a_method_of_its_last_name() {
    let mut shop = Project::new(SHOP);
    shop.write("shop/tag.py", "class Label:\n    def tag(self): ...\n");
    shop.write("shop/till.py", "from shop.tag import Label\n");
    assert_holds(&ask(&mut shop, "who pulls in shop.tag"), "shop/tag.py is imported by 1 file");
    assert_holds(&ask(&mut shop, "where is label.tag"), "method Label.tag");
}

#[test]
fn a_value_filled_into_a_message_is_not_looked_for() {
    let mut shop = Project::new(SHOP);
    shop.write("shop/names.py", "SAMPLE = 'gift-box'\n");
    let prompt = "ValueError: cannot check out order 'gift-box' because its basket is empty";
    let response = ask(&mut shop, prompt);
    assert_eq!(response.shown[0], "shop/orders.py");
    assert_lacks(&response, "\"gift-box\" is written");
}

#[test]
fn casual_wording_finds_its_procedure() {
    let mut shop = Project::new(SHOP);
    for (prompt, procedure) in [
        ("when I edit orders.py what else do I usually touch", Procedure::CoChange),
        ("where does the binary kick off", Procedure::EntryPoints),
        ("let shipping_fee take a coupon", Procedure::Edit),
        ("I'm thinking of dropping remote_rate", Procedure::Impact),
    ] {
        assert_eq!(ask(&mut shop, prompt).procedure, procedure, "{prompt}");
    }
}

#[test]
fn a_question_is_answered_whatever_is_pasted_beside_it() {
    let mut shop = Project::new(SHOP);
    let log = "12:00:01 INFO worker 7 finished batch in 41 ms\n".repeat(2000);
    let alone = ask(&mut shop, "who calls total?");
    assert_holds(&alone, "return order.total()");
    for prompt in [format!("who calls total?\n{log}"), format!("{log}\nwho calls total?")] {
        assert_eq!(ask(&mut shop, &prompt).text, alone.text);
    }
}

#[test]
fn a_close_match_outweighs_a_general_or_chatty_opening() {
    let mut site = Project::new("=== web.py\ndef refresh_session_cookie(request): ...\n");
    for prompt in [
        "how does a session cookie get refreshed?",
        "did you see where the session cookie is refreshed?",
    ] {
        assert_holds(&ask(&mut site, prompt), "def refresh_session_cookie");
    }
}

#[test]
fn a_file_and_its_importers_can_be_asked_for_together() {
    let response = ask(&mut Project::new(SHOP), "what's in shipping.py and who imports it?");
    assert_holds(&response, "def remote_rate");
    assert_holds(&response, "shop/orders.py");
}
