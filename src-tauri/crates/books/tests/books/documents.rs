//! Numbers, and the files that an issued document keeps.

use einmal_books::export::Format;

use crate::harness::*;

fn scheme(kind: &str, pattern: &str, keys: &str) -> String {
    format!("[[number_scheme]]\nkind = {kind:?}\npattern = {pattern:?}\n{keys}\n")
}

#[test]
fn each_kind_and_year_can_have_its_numbers() {
    let schemes = [
        scheme("invoice", "{yy}/{number:4}", "first_year = 2026\nfirst_number = 1041"),
        scheme("invoice", "RE-{year}-{number:3}", "first_year = 2027"),
        scheme("cancellation", "S{number}", ""),
    ];
    let office = Office::having(&schemes.concat());
    let late = |id, quantity| {
        office.import([calls(id, quantity)]);
        office.bill()
    };
    assert_eq!([late("e1", 100), late("e2", 5)].concat(), ["26/1041", "26/1042"]);
    office.cancel("26/1042").unwrap();
    office.credit("26/1041", 1, "1.00", "").unwrap();
    assert_eq!(office.bill(), ["S1", "RK-2026-00001"]);
    office.on("2027-01-04").cancel("26/1041").unwrap();
    assert_eq!(late("e3", 7), ["S2", "RE-2027-001"]);
    office.assert_settled();
    assert_refused(
        office.set_up(&scheme("invoice", "RE {year}.{number:3}", "")),
        Code::InvalidSetup,
        &["pattern"],
    );
}

#[test]
fn numbers_without_a_year_carry_on_even_if_the_first_comes_a_year_later() {
    let office =
        Office::having(&scheme("invoice", "R{number}", "first_year = 2025\nfirst_number = 1041"));
    office.import([calls("e1", 100)]);
    assert_eq!(office.bill(), ["R1041"]);
    office.assert_settled();
}

#[test]
fn a_refund_is_a_credit_note_with_a_positive_total_or_a_negative_384() {
    for (keys, words) in [
        ("", ["</CreditNote>", "TypeCode>381<", ">119.00</cbc:PayableAmount>"]),
        ("correction_code = 384", ["</Invoice>", "TypeCode>384<", ">-119.00</cbc:PayableAmount>"]),
    ] {
        let office = Office::having_invoiced(200);
        office.set_up(&german("acme", 10001, keys)).unwrap();
        office.credit(INVOICE, 1, "100.00", "").unwrap();
        let xml = String::from_utf8(office.exported(&office.bill()[0], Format::Ubl)).unwrap();
        let xml = xml.replace("</ubl:", "</");
        assert!(words.iter().chain([&INVOICE]).all(|it| xml.contains(it)), "{xml}");
        assert!(!xml.contains("Gutschrift"));
    }
}

#[test]
fn a_tiny_price_keeps_its_precision_in_both_syntaxes() {
    let office = Office::having(&plan("metered", &price("calls", "0.01110515964")));
    office.import([calls("e1", "278362.5")]);
    office.bill();
    for format in [Format::Ubl, Format::Cii] {
        let xml = String::from_utf8(office.exported(INVOICE, format)).unwrap();
        assert!(
            [">11105159.64<", ">1000000000<", ">278362.5<", ">3091.26<"]
                .iter()
                .all(|it| xml.contains(it)),
            "{xml}"
        );
    }
}

#[test]
fn the_files_are_those_of_the_day_of_issue_whatever_the_setup_says_later() {
    let has_image = |pdf: &[u8]| {
        pdf.windows(6).any(|it| it == b"/Image") && pdf.windows(6).any(|it| it == b"/Width")
    };
    let office = Office::open();
    let logo = office.folder.path().join("logo.png");
    std::fs::write(&logo, include_bytes!("../../../../icons/icon.png")).unwrap();
    office.set_up(&seller("logo = 'logo.png'")).unwrap();
    office.import([calls("e1", 100)]);
    office.bill();
    let xml = [Format::Ubl, Format::Cii].map(|it| office.exported(INVOICE, it));

    std::fs::remove_file(logo).unwrap();
    office.on("2026-10-05").set_up(&seller("").replace("Nordlicht Cloud", "Südwind")).unwrap();
    let pdf = office.exported(INVOICE, Format::Pdf);
    assert!(has_image(&pdf));
    assert!(office.on("2026-11-05").exported(INVOICE, Format::Pdf) == pdf);
    assert!([Format::Ubl, Format::Cii].map(|it| office.exported(INVOICE, it)) == xml);
    office.import([calls("e2", 5)]);
    assert!(!has_image(&office.exported(&office.bill()[0], Format::Pdf)));
    office.assert_settled();
}
