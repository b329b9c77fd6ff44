//! Applying the setup, and opening books.

use crate::harness::*;

#[test]
fn a_mistake_names_its_key_and_line_and_nothing_is_applied() {
    let office = Office::open();
    let sound = plan("metered", &price("calls", "2"));
    for (mistaken, key) in [
        (metric("mails", "sum", "late_windwo = \"1h\""), "late_windwo"),
        (metric("mails", "sum", "late_window = \"soon\""), "late_window"),
        (metric("mails", "summe", ""), "aggregation"),
        (plan("p", &price("calls", "1,50")), "unit_price"),
        (plan("p", &price("calls", "-1")), "unit_price"),
        (contract("acme", &[("2026-08-01", "unheard-of")], ""), "versions"),
        (contract("acme", &[("2026-08-01", "metered")], "last_day = 2026-07-01"), "last_day"),
        (german("birke", 10001, ""), "debtor"),
        (german("birke", 8400, ""), "debtor"),
        (german("birke", 10003, "aliases = [\"acme-old\"]"), "aliases"),
    ] {
        let line = sound.lines().count()
            + 1
            + mistaken.lines().position(|it| it.starts_with(key)).unwrap();
        let answer = office.set_up(&format!("{sound}{mistaken}"));
        assert_refused(answer, Code::InvalidSetup, &[key, &format!("line {line}")]);
    }
    office.import([calls("e1", 100)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 100.00"]);
}

#[test]
fn applying_the_same_setup_again_changes_nothing() {
    let office = Office::having_invoiced(100);
    let version = office.books.version().unwrap();
    office.set_up(&company()).unwrap();
    assert_eq!(office.books.version().unwrap(), version);
}

#[test]
fn a_change_to_what_was_invoiced_needs_a_reason() {
    let office = Office::having_invoiced(100);
    let cheaper = plan("metered", &price("calls", "0.90"));
    let unit = "acme GmbH, 2026-08, calls";
    assert_refused(office.set_up(&cheaper), Code::RetroactiveChange, &[unit, "100.00", "90.00"]);
    for change in [
        metric("calls", "count", ""),
        contract("acme", &[("2026-08-11", "metered")], ""),
        contract("acme", &[("2026-08-01", "metered")], "billed_elsewhere = true"),
        seller("").replace("2026-08", "2026-09"),
    ] {
        assert_refused(office.set_up(&change), Code::RetroactiveChange, &[unit]);
    }
    office.assert_settled();
    office
        .books
        .apply_setup(&office.caller(), &office.file("toml", &cheaper), Some("as agreed"))
        .unwrap();
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 credit_note 10.00"]);
}

#[test]
fn a_new_price_from_a_later_day_needs_none() {
    let office = Office::having_invoiced(100);
    let versions = contract("acme", &[("2026-08-01", "metered"), ("2026-09-01", "dear")], "");
    office.set_up(&(plan("dear", &price("calls", "2")) + &versions)).unwrap();
    office.assert_settled();
}

#[test]
fn the_first_event_fixes_the_time_zone() {
    let office = Office::open();
    office.set_up(&seller("").replace("Europe/Berlin", "UTC")).unwrap();
    office.import([calls("e1", 1)]);
    assert_refused(office.set_up(&seller("")), Code::InvalidSetup, &["time_zone"]);
}

#[test]
fn without_bill_from_nothing_is_billed() {
    let office = Office::with(&company().replace("bill_from = \"2026-08\"", ""));
    office.import([calls("e1", 100)]);
    office.assert_settled();
}

#[test]
fn a_file_that_is_not_books_is_refused_and_left_as_it_is() {
    let office = Office::open();
    let foreign = office.folder.path().join("contacts.db");
    Sql::on(&foreign).execute("CREATE TABLE contacts (name TEXT)").unwrap();
    for path in [office.file("txt", &"Sehr geehrte Damen und Herren,\n".repeat(40)), foreign] {
        let before = std::fs::read(&path).unwrap();
        assert_refused(Books::open(&path).map(drop), Code::NotBooks, &[]);
        assert_refused(Books::init(&path, &office.caller()).map(drop), Code::NotBooks, &[]);
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
    let missing = office.folder.path().join("missing");
    assert_refused(Books::open(&missing).map(drop), Code::NoBooks, &["missing"]);
    assert!(!missing.exists());
}

#[test]
fn books_of_a_newer_version_are_refused() {
    let office = Office::open();
    Sql::on(office.books.path()).execute("PRAGMA user_version = 999").unwrap();
    assert_refused(Books::open(office.books.path()).map(drop), Code::NewerBooks, &["Update"]);
}

#[test]
fn numbers_that_a_german_would_misread_are_refused() {
    let office = Office::open();
    let plan = |keys| format!("[[plan]]\ncode = 'p'\n[[plan.price]]\nmetric = 'calls'\n{keys}");
    for (toml, words) in [
        (
            plan(
                "model = 'graduated'\ntiers = [{ up_to = '1.000', unit_price = '0' }, { unit_price = '1' }]",
            ),
            "write 1000",
        ),
        (plan("model = 'standard'\nunit_price = 1.200"), "write 1200"),
        (plan("model = 'standard'\nunit_price = '0,125'"), "a decimal point"),
        (
            "[[exchange_rate]]\nmonth = '2026-08'\ncurrency = 'USD'\nper_euro = '11634'".into(),
            "decimal point",
        ),
    ] {
        assert_refused(office.set_up(&toml), Code::InvalidSetup, &[words]);
    }
    office.set_up(&plan("model = 'standard'\nunit_price = '1.125'")).unwrap();
}
