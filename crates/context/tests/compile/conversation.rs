use super::*;

fn after(earlier: &CompileResponse, prompt: &str) -> CompileRequest {
    CompileRequest { seen: Some(earlier.keys.clone()), ..request(prompt) }
}

#[test]
fn what_is_still_in_view_is_not_sent_again() {
    let mut shop = Project::new(SHOP);
    let first = ask(&mut shop, "where is shipping_fee defined?");
    assert!(!answer(&mut shop, &after(&first, "where is shipping_fee defined?")).inject);

    let second = answer(&mut shop, &after(&first, "make shipping_fee free"));
    assert_holds(&second, "… 12-19: as you have them");
    assert!(!second.text.contains("fee += 2"));

    shop.write("shop/shipping.py", "def shipping_fee(grams, zone):\n    return 0\n");
    assert_holds(&answer(&mut shop, &after(&first, "where is shipping_fee defined?")), "return 0");
}

#[test]
fn it_is_the_last_subject() {
    let mut shop = Project::new(SHOP);
    let first = ask(&mut shop, "explain remote_rate");
    assert_holds(&answer(&mut shop, &after(&first, "and is it tested?")), "test_heavy_parcel");
    assert_lacks(&ask(&mut shop, "and is it tested?"), "Tests use");
}

#[test]
fn it_is_the_function_just_edited() {
    let mut shop = Project::committed(SHOP);
    let path = shop.path().join("shop/shipping.py");
    shop.write(
        "shop/shipping.py",
        std::fs::read_to_string(&path).unwrap().replace("(grams, zone)", "(grams, zone, day)"),
    );
    let recent_files = Some(vec![path.to_str().unwrap().to_owned()]);
    let response =
        answer(&mut shop, &CompileRequest { recent_files, ..request("now fix its callers") });
    assert_holds(&response, "2 uses of shipping_fee");
}

#[test]
fn it_is_the_file_just_read() {
    let mut shop = Project::new(SHOP);
    let recent_files = Some(vec!["web/price.ts".to_owned()]);
    let response = answer(&mut shop, &CompileRequest { recent_files, ..request("who uses this?") });
    assert_holds(&response, "4 in renderBasket: return formatPrice(cents);");
}

#[test]
fn keys_of_another_release_are_ignored() {
    let mut shop = Project::new(SHOP);
    let seen = Some(["", "lines:", "lines:zz:1-2", "novel:1"].map(str::to_owned).to_vec());
    assert_eq!(
        answer(&mut shop, &CompileRequest { seen, ..request("shipping_fee") }),
        ask(&mut shop, "shipping_fee")
    );
}
