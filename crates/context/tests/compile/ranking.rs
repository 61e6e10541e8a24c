use sextant_context::rank;

use super::*;

#[test]
fn code_outranks_its_tests_unless_they_are_asked_for() {
    let shop = Project::new(SHOP);
    let best = |prompt| shop.query(|snapshot| rank(snapshot, prompt, 1));
    assert_eq!(best("heavy parcel costs too much"), ["shop/shipping.py"]);
    assert_eq!(best("which tests cover a heavy parcel?"), ["tests/test_shipping.py"]);
}

#[test]
fn ten_files_are_ranked_where_ten_match() {
    let mut shop = Project::new(SHOP);
    (0..40).for_each(|number| {
        shop.write(&format!("shop/zone{number}.py"), format!("# shipping {number}\n"))
    });
    for prompt in ["where is shipping_fee?", "shipping is too dear"] {
        assert_eq!(ask(&mut shop, prompt).files.len(), 10, "{prompt}");
    }
}

#[test]
fn explain_gives_a_reason_for_each_file() {
    let mut shop = Project::new(SHOP);
    let explained = answer(
        &mut shop,
        &CompileRequest { explain: Some(true), ..request("who calls shipping_fee?") },
    );
    assert!(explained.explanation.unwrap().contains(" 1. shop/shipping.py: defines shipping_fee"));
    assert!(
        explained.files.iter().all(|file| file.why.as_ref().is_some_and(|why| !why.is_empty()))
    );
    assert_eq!(explained.text, ask(&mut shop, "who calls shipping_fee?").text);
}
