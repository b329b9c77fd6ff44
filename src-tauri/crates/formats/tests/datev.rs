//! DATEV files, read back with a CSV parser.

mod documents;

use chrono::NaiveDateTime;
use documents::{
    american_buyer, august, austrian_buyer, correction, day, german_buyer, in_currency, invoice,
    line, reverse_charge, taxed, worth,
};
use einmal_billing::document::{DocumentKind, Issued};
use einmal_billing::money::{Money, Rate};
use einmal_billing::party::Buyer;
use einmal_billing::posting::{Accounts, Chart, Posting};
use einmal_billing::tax::TaxCase;
use einmal_formats::datev::{self, Booking, Client, File};
use rust_decimal::{Decimal, dec};

const CLIENT: Client = Client {
    consultant: 29098,
    client: 55003,
    accounts: Accounts { chart: Chart::Skr03, length: 4 },
    fiscal_year_start_month: 1,
    locked: false,
};

fn created() -> NaiveDateTime {
    "2026-09-11T09:05:07.042".parse().expect("a time")
}

fn batch(client: &Client, issued: &Issued) -> Vec<File> {
    let postings = Posting::of(issued, client.accounts);
    let bookings: Vec<_> = postings.iter().map(|posting| Booking { posting, issued }).collect();
    datev::batch(client, august(), created(), &bookings)
}

fn debtors(buyers: &[&Buyer]) -> File {
    datev::debtors(&CLIENT, august(), created(), buyers).expect("a file")
}

fn lines(file: &File) -> Vec<String> {
    let text = encoding_rs::WINDOWS_1252.decode(&file.bytes).0;
    let whole = text.strip_suffix("\r\n").expect("a last line end");
    whole.split("\r\n").map(String::from).collect()
}

/// The filled cells of each row, as `label=value`. Fails if a row lacks a column.
fn rows(file: &File) -> Vec<Vec<String>> {
    let table = lines(file)[1..].join("\n");
    let mut reader = csv::ReaderBuilder::new().delimiter(b';').from_reader(table.as_bytes());
    let labels = reader.headers().expect("labels").clone();
    let filled = |row: csv::StringRecord| {
        let cells = labels.iter().zip(&row).filter(|(_, value)| !value.is_empty());
        cells.map(|(label, value)| format!("{label}={value}")).collect()
    };
    reader.records().map(|row| filled(row.expect("a whole row"))).collect()
}

/// Each row up to its Buchungstext, as it stands in the file.
fn booked(issued: &Issued) -> Vec<String> {
    let start = |line: &String| line.split(';').take(14).collect::<Vec<_>>().join(";");
    lines(&batch(&CLIENT, issued)[0])[2..].iter().map(start).collect()
}

fn credit(net: Decimal, vat_cents: i64) -> Issued {
    let mut credit = correction(DocumentKind::CreditNote, invoice(worth(net)));
    let share = &mut credit.document.vat[0];
    share.amount = Money::from_cents(vat_cents);
    share.amount_in_euros = share.amount;
    credit
}

#[test]
fn an_invoice_is_one_gross_row_without_a_tax_key() {
    let files = batch(&CLIENT, &invoice(worth(dec!(100))));
    assert_eq!(files.len(), 1);
    assert_eq!(files[0].name, "EXTF_Buchungsstapel_2026-08.csv");
    let lines = lines(&files[0]);
    assert_eq!(
        lines[0],
        r#""EXTF";700;21;"Buchungsstapel";13;20260911090507042;;"RE";"Einmal";"";29098;55003;20260101;4;20260801;20260831;"Rechnungsausgang 08/2026";"";1;0;0;"EUR";;"";;;"03";;;"";"""#
    );
    assert_eq!(lines[1].split(';').count(), 125);
    let row = [
        "Umsatz (ohne Soll/Haben-Kz)=119,00",
        "Soll/Haben-Kennzeichen=S",
        "Konto=10001",
        "Gegenkonto (ohne BU-Schlüssel)=8400",
        "Belegdatum=3108",
        "Belegfeld 1=RE-2026-0001",
        "Buchungstext=Rechnung RE-2026-0001 Müller & Söhne",
        "Festschreibung=0",
        "Fälligkeit=17092026",
    ];
    assert_eq!(rows(&files[0]), [row]);
}

#[test]
fn the_file_follows_the_clients_settings() {
    let accounts = Accounts { chart: Chart::Skr04, length: 6 };
    for (fiscal_year_start_month, start) in [(7, "20260701"), (8, "20260801"), (9, "20250901")] {
        let client = Client { accounts, fiscal_year_start_month, locked: true, ..CLIENT };
        let file = &batch(&client, &invoice(worth(dec!(100))))[0];
        let header = &lines(file)[0];
        let field = |number: usize| header.split(';').nth(number - 1).unwrap();
        assert_eq!([13, 14, 21, 27].map(field), [start, "6", "1", "\"04\""]);
        assert_eq!(rows(file)[0][3], "Gegenkonto (ohne BU-Schlüssel)=440000");
        assert_eq!(rows(file)[0][7], "Festschreibung=1");
    }
}

#[test]
fn a_cancellation_is_the_opposite_row_on_the_invoices_open_item() {
    let cancellation = correction(DocumentKind::Cancellation, reverse_charge(worth(dec!(128.38))));
    let row = [
        "Umsatz (ohne Soll/Haben-Kz)=128,38",
        "Soll/Haben-Kennzeichen=H",
        "Konto=10002",
        "Gegenkonto (ohne BU-Schlüssel)=8336",
        "Belegdatum=3108",
        "Belegfeld 1=RE-2026-0001",
        "Buchungstext=Stornorechnung RE-2026-0002 Alpen Daten",
        "EU-Land u. UStID (Bestimmung)=ATU99999993",
        "Festschreibung=0",
    ];
    assert_eq!(rows(&batch(&CLIENT, &cancellation)[0]), [row]);
}

#[test]
fn a_follow_up_is_an_open_item_of_its_own() {
    let mut follow_up = correction(DocumentKind::FollowUp, invoice(worth(dec!(10))));
    follow_up.booked_on = day("2026-08-05");
    let row = r#"11,90;"S";"";;;"";10001;8400;"";0508;"RE-2026-0002";"";;"Nachberechnung RE-2026-0002 Müller & Söhne""#;
    assert_eq!(booked(&follow_up), [row]);
}

#[test]
fn vat_is_evened_out_where_datev_would_round_otherwise() {
    // Two credits of 10.02 have 3.81 of VAT together: 1.90, then 1.91. DATEV finds 1.90 in both.
    assert_eq!(booked(&credit(dec!(10.02), 190)).len(), 1);
    let rows = [
        r#"11,93;"H";"";;;"";10001;8400;"";3108;"RE-2026-0001";"";;"Rechnungskorrektur RE-2026-0002 Müller & Söhne""#,
        r#"0,01;"H";"";;;"";8400;1776;"40";3108;"RE-2026-0001";"";;"USt-Rundung RE-2026-0002 Müller & Söhne""#,
    ];
    assert_eq!(booked(&credit(dec!(10.02), 191)), rows);
}

#[test]
fn tiny_credits_are_evened_out_in_both_directions() {
    let starts = |net, vat| -> Vec<String> {
        booked(&credit(net, vat)).iter().map(|row| row[..27].replace('"', "")).collect()
    };
    assert_eq!(starts(dec!(0.01), 1), ["0,02;H;;;;;10001;8400", "0,01;H;;;;;8400;1776;"]);
    assert_eq!(starts(dec!(0.04), 0), ["0,04;H;;;;;10001;8400", "0,01;S;;;;;8400;1776;"]);
    // No gross at all, so no row on the debtor.
    assert_eq!(starts(dec!(0.01), -1), ["0,01;S;;;;;8400;1776;"]);
}

/// Of each row: amount, side, currency, rate, euros and their currency, accounts, key, and the
/// two EU columns.
fn figures(issued: &Issued) -> Vec<String> {
    let figures = |line: &String| {
        let cells: Vec<_> = line.split(';').map(|cell| cell.trim_matches('"')).collect();
        let filled = cells[..9].iter().chain(&cells[39..41]).filter(|cell| !cell.is_empty());
        filled.copied().collect::<Vec<_>>().join(" ")
    };
    lines(&batch(&CLIENT, issued)[0])[2..].iter().map(figures).collect()
}

#[test]
fn each_tax_case_has_its_account_and_key() {
    for (case, rate, row) in [
        (TaxCase::DomesticReduced, dec!(7), "107,00 S 10001 8300"),
        (TaxCase::OutsideEu, dec!(0), "100,00 S 10003 8338"),
        (TaxCase::Oss, dec!(24), "124,00 S 10004 8331 44 EL 24,00"),
        (TaxCase::SmallBusiness, dec!(0), "100,00 S 10001 8192"),
    ] {
        assert_eq!(figures(&taxed(case, rate, worth(dec!(100)))), [row]);
    }
}

#[test]
fn oss_vat_is_evened_out_without_a_key() {
    let mut issued = taxed(TaxCase::Oss, dec!(25.5), worth(dec!(10)));
    issued.document.vat[0].amount_in_euros = Money::from_cents(256);
    issued.document.vat[0].net_in_euros = Money::from_cents(999);
    assert_eq!(figures(&issued), ["12,55 S 10004 8331 44 EL 25,50", "0,01 S 8331 1728"]);
}

#[test]
fn another_currency_has_its_rate_and_comes_to_the_ledgers_euros() {
    let dollars = |net| in_currency("USD", dec!(1.08), invoice(worth(net)));
    assert_eq!(figures(&dollars(dec!(108))), ["128,52 S USD 1,080000 119,00 EUR 10001 8400"]);
    // The ledger has 92.59 and 17.59, which is a cent less than 119.00 / 1.08.
    let rows = ["119,00 S USD 1,080000 110,19 EUR 10001 8400", "0,01 H 10001 8400"];
    assert_eq!(figures(&dollars(dec!(100))), rows);
    let rows = ["119,00 H USD 1,080000 110,19 EUR 10001 8400", "0,01 S 10001 8400"];
    assert_eq!(figures(&correction(DocumentKind::Cancellation, dollars(dec!(100)))), rows);
}

#[test]
fn no_amount_in_a_row_is_zero_whichever_currency_comes_to_nothing() {
    let mut forints = in_currency("HUF", dec!(400), invoice(worth(dec!(1))));
    assert_eq!(batch(&CLIENT, &forints), []);
    // A later credit can make up for the rounding of earlier ones.
    forints.document.vat[0].net_in_euros = Money::from_cents(1);
    assert_eq!(figures(&forints), ["0,01 S 10001 8400"]);
    let mut no_gross = in_currency("USD", dec!(1.08), credit(dec!(0.01), -1));
    no_gross.document.vat[0].amount_in_euros = Money::ZERO;
    assert_eq!(figures(&no_gross), ["0,01 H 10001 8400"]);
}

#[test]
fn a_debtor_outside_the_eu_has_its_address_and_no_eu_id() {
    let row = "Konto=10003|Name (Adressattyp Unternehmen)=Bay Data Inc.|Adressattyp=2|\
        Adressart=STR|Straße=1 Pier Road|Postleitzahl=94105-1234|Ort=San Francisco|Land=US|\
        Kennz. Korrespondenzadresse=1";
    assert_eq!(rows(&debtors(&[&american_buyer()]))[0].join("|"), row);
}

#[test]
fn nothing_to_book_makes_no_file() {
    let free = invoice(vec![line(dec!(1000), Rate::each(dec!(0)))]);
    assert_eq!(batch(&CLIENT, &free), []);
    let paid = Posting::of(&invoice(worth(dec!(1))), CLIENT.accounts).remove(0);
    let posting = &Posting { net: Money::ZERO, vat: Money::ZERO, ..paid };
    assert_eq!(
        datev::batch(&CLIENT, august(), created(), &[Booking { posting, issued: &free }]),
        []
    );
    assert_eq!(datev::debtors(&CLIENT, august(), created(), &[]), None);
}

#[test]
fn a_full_file_is_continued_without_parting_the_rows_of_a_posting() {
    let issued = [invoice(worth(dec!(1))), credit(dec!(10.02), 191)];
    let postings = issued.each_ref().map(|issued| Posting::of(issued, CLIENT.accounts).remove(0));
    let [one_row, two_rows] = [0, 1].map(|n| Booking { posting: &postings[n], issued: &issued[n] });
    let mut bookings = vec![one_row; 99_998];
    bookings.push(two_rows);
    let files = datev::batch(&CLIENT, august(), created(), &bookings);
    let count = |file: &File| file.bytes.iter().filter(|byte| **byte == b'\n').count() - 2;
    let sizes: Vec<_> = files.iter().map(|file| (file.name.as_str(), count(file))).collect();
    assert_eq!(
        sizes,
        [("EXTF_Buchungsstapel_2026-08.csv", 99_998), ("EXTF_Buchungsstapel_2026-08_2.csv", 2)]
    );
}

#[test]
fn numbers_and_texts_are_fitted_to_their_columns() {
    let mut issued = invoice(worth(dec!(1)));
    issued.number = "+RE 2026.1".into();
    issued.buyer.party.name = "Ж".repeat(75);
    let row = &rows(&batch(&CLIENT, &issued)[0])[0];
    assert_eq!(row[5], "Belegfeld 1=RE-2026-1");
    assert_eq!(row[6], format!("Buchungstext=Rechnung +RE 2026.1 {}", "Zh".repeat(20)));
}

#[test]
fn each_debtor_is_listed_once_with_its_latest_address() {
    let (mut moved, mut consumer) = (austrian_buyer(), german_buyer());
    moved.party.city = "Wien".into();
    consumer.business = false;
    let file = debtors(&[&austrian_buyer(), &consumer, &moved]);
    assert_eq!(file.name, "EXTF_Debitoren_2026-08.csv");
    assert_eq!(
        lines(&file)[0],
        r#""EXTF";700;16;"Debitoren/Kreditoren";5;20260911090507042;;"RE";"Einmal";"";29098;55003;20260101;4;;;"";"";;;;"";;"";;;"03";;;"";"""#
    );
    assert_eq!(lines(&file)[1].split(';').count(), 254);
    let rows: Vec<_> = rows(&file).iter().map(|row| row.join("|")).collect();
    let expected = [
        "Konto=10001|Name (Adressattyp keine Angabe)=Müller & Söhne|Adressattyp=0|Adressart=STR|\
         Straße=Ringstraße 5|Postleitzahl=50667|Ort=Köln|Land=DE|Kennz. Korrespondenzadresse=1",
        "Konto=10002|Name (Adressattyp Unternehmen)=Alpen Daten|Adressattyp=2|EU-Land=AT|\
         EU-UStID=U99999993|Adressart=STR|Straße=Marktgasse 3|Postleitzahl=6020|Ort=Wien|Land=AT|\
         Kennz. Korrespondenzadresse=1",
    ];
    assert_eq!(rows, expected);
}

#[test]
fn only_an_eu_vat_id_fills_the_eu_columns() {
    let eu_cells = |vat_id: &str| {
        let mut buyer = austrian_buyer();
        buyer.party.vat_id = Some(vat_id.into());
        let mut cells = rows(&debtors(&[&buyer])).remove(0);
        cells.retain(|cell| cell.starts_with("EU-"));
        cells.join("|")
    };
    assert_eq!(eu_cells("EL123456783"), "EU-Land=EL|EU-UStID=123456783");
    assert_eq!(eu_cells("CHE123456789"), "");
    assert_eq!(eu_cells("€"), "");
}

#[test]
fn any_name_becomes_one_line_of_windows_1252_and_no_formula() {
    let cases = [
        ("Łukasz Čapek, Šibenik €", "Lukasz Capek, Šibenik €"),
        ("Mu\u{308}ller", "Müller"),
        ("Москва", "Moskva"),
        (" \"A\";\r\nB\t\u{81}C\u{200b} ", "\"A\"; B C"),
        ("=1+1", "'=1+1"),
        ("\t+Plus", "'+Plus"),
        ("\u{200b}＠home", "'@home"),
        ("-1,=2,\"=3", "'-1, =2, \"=3"),
        (&"\"".repeat(51), &"\"".repeat(50)),
    ];
    for (name, written) in cases {
        let mut buyer = german_buyer();
        buyer.party.name = name.into();
        let row = &rows(&debtors(&[&buyer]))[0];
        assert_eq!(row[1], format!("Name (Adressattyp Unternehmen)={written}"));
    }
}

#[test]
fn a_file_never_passes_as_utf_8() {
    // In Windows-1252, the second name has the bytes of a UTF-8 "ü".
    for name in ["Plain Ltd", "MÃ¼ller"] {
        let mut buyer = austrian_buyer();
        buyer.party.name = name.into();
        assert!(String::from_utf8(debtors(&[&buyer]).bytes).is_err(), "{name}");
    }
}
