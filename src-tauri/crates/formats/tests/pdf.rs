//! The pages, read back from the PDF and the SVG.

#![expect(clippy::float_arithmetic, reason = "lengths on paper")]

mod documents;

use documents::*;
use einmal_billing::calendar::Days;
use einmal_billing::document::{Basis, DocumentKind, Issued, Line, Measure, Statement};
use einmal_billing::money::Rate;
use einmal_billing::party::CorrectionCode;
use einmal_billing::setup::Aggregation;
use einmal_billing::tax::{Tax, TaxCase};
use einmal_billing::unit::UnitKey;
use einmal_billing::wording::Language;
use einmal_formats::pdf::{self, PdfError};
use einmal_formats::xrechnung::cii;
use rust_decimal::{Decimal, dec};

const PNG: &[u8] = include_bytes!("pdf_logos/logo.png");
const JPEG: &[u8] = include_bytes!("pdf_logos/logo.jpg");

fn lines() -> Vec<Line> {
    let named = |name: &str, quantity, rate| Line { name: name.into(), ..line(quantity, rate) };
    vec![
        Line {
            measure: Measure::Months,
            ..named("Plattform Business", dec!(1), Rate::each(dec!(490)))
        },
        named("API-Aufrufe (bis 1.000.000)", dec!(1000000), Rate::each(dec!(0.0012))),
        named("API-Aufrufe (über 1.000.000)", dec!(951593), Rate::each(dec!(0.00000548))),
        Line {
            measure: Measure::Days,
            days: Days { first_day: day("2026-08-20"), ..august().days() },
            note: Some("Preis 99,00, anteilig für 12 von 31 Tagen.".into()),
            ..named("Premium-Support", dec!(12), Rate { price: dec!(99), per: dec!(31) })
        },
    ]
}

fn statement(name: &str, aggregation: Aggregation, scale: i64) -> Statement {
    let mut random = fastrand::Rng::with_seed(scale.unsigned_abs());
    let daily: Vec<Decimal> = (0..31).map(|_| random.i64(scale / 2..scale).into()).collect();
    let highest = daily.iter().copied().max().unwrap_or_default();
    Statement {
        unit: UnitKey::usage("acc_4821", name, august()),
        name: name.into(),
        aggregation,
        total: if aggregation.adds_up() { daily.iter().sum() } else { highest },
        first_day: august().first_day(),
        daily,
        basis: Basis::default(),
    }
}

fn typical() -> Issued {
    let mut issued = invoice(lines());
    issued.seller.directors = Some("Erika Mustermann".into());
    issued.seller.register = Some("Amtsgericht Hamburg, HRB 123456".into());
    issued.document.order_number = Some("PO-2026-118".into());
    issued.buyer.reference = Some("Kostenstelle 4100".into());
    issued.document.statements = vec![
        statement("API-Aufrufe", Aggregation::Sum, 80_000),
        statement("Exporte", Aggregation::Count, 300),
        statement("Aktive Nutzer", Aggregation::Max, 60),
    ];
    issued
}

fn zugferd(issued: &Issued, logo: Option<&[u8]>) -> Vec<u8> {
    pdf::zugferd(issued, &cii(issued), logo).expect("a PDF")
}

/// The text of each page. With `EINMAL_PDFS` set to a folder, the file is kept for a validator.
fn read(name: &str, pdf: &[u8]) -> Vec<String> {
    if let Some(folder) = std::env::var_os("EINMAL_PDFS") {
        let path = std::path::Path::new(&folder).join(name).with_extension("pdf");
        std::fs::write(path, pdf).expect("a folder to write to");
    }
    let file = lopdf::Document::load_mem(pdf).expect("a readable PDF");
    let text = |page| file.extract_text(&[page]).expect("text");
    file.get_pages().into_keys().map(|page| squeezed(&text(page))).collect()
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

#[track_caller]
fn assert_says(page: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(page.contains(&squeezed(phrase)), "no \"{phrase}\" in {page}");
    }
}

#[test]
fn an_invoice_says_what_is_owed_for_what_and_how_to_pay() {
    let pages = read("invoice", &zugferd(&typical(), Some(PNG)));
    assert_says(
        &pages[0],
        &[
            "Rechnung RE-2026-0001",
            "Müller & Söhne Ringstraße 5 50667 Köln",
            "Leistungszeitraum 01.08. – 31.08.2026",
            "Kundennummer 10001 Bestellnummer PO-2026-118 Ihre Referenz Kostenstelle 4100",
            "951.593 0,00000548 5,21",
            "12 Tage 99,00 je 31 Tage 38,32",
            "Umsatzsteuer 19 % auf 1.733,53 329,37 EUR Gesamtbetrag 2.062,90 EUR",
            "Zahlbar ohne Abzug bis zum 17.09.2026.",
            "IBAN DE02 1203 0000 0000 2020 51",
            "Geschäftsführung: Erika Mustermann",
            "Seite 1 von 2",
        ],
    );
    assert_says(&pages[1], &["Nutzungsnachweis", "Summe Anzahl Höchstwert", "31.08.2026"]);
}

#[test]
fn the_xml_is_attached_unchanged_and_announced() {
    let issued = typical();
    let pdf = zugferd(&issued, Some(PNG));
    assert!(pdf == zugferd(&issued, Some(PNG)), "the bytes vary");
    let file = lopdf::Document::load_mem(&pdf).expect("a readable PDF");
    let content = |kind: &[u8]| {
        let mut streams = file.objects.values().filter_map(|it| it.as_stream().ok());
        streams
            .find(|it| it.dict.has_type(kind))
            .expect("a stream")
            .get_plain_content()
            .expect("content")
    };
    assert!(content(b"EmbeddedFile") == cii(&issued));
    let xmp = String::from_utf8(content(b"Metadata")).expect("UTF-8");
    let xmp = roxmltree::Document::parse(&xmp).expect("XML");
    let value = |name| xmp.descendants().find(|it| it.tag_name().name() == name)?.text();
    assert_eq!(value("DocumentFileName"), Some("xrechnung.xml"));
    assert_eq!(value("ConformanceLevel"), Some("XRECHNUNG"));
}

#[test]
fn a_correction_has_the_signs_of_its_xml() {
    let mut credit = correction(DocumentKind::CreditNote, invoice(worth(dec!(100))));
    credit.document.reason = Some("Doppelt erfasst".into());
    let said = ["Rechnungskorrektur", "RE-2026-0001 vom 03.09.2026", "Grund: Doppelt erfasst"];
    let page = &read("381", &zugferd(&credit, None))[0];
    assert_says(page, &said);
    assert_says(page, &["zu Ihren Gunsten 119,00 EUR"]);
    credit.buyer.correction_code = CorrectionCode::NegativeInvoice;
    let page = &read("384", &zugferd(&credit, None))[0];
    assert_says(page, &["-1 100,00 -100,00", "Gesamtbetrag -119,00 EUR"]);
}

#[test]
fn each_tax_case_has_its_wording_and_ids() {
    let mut abroad = reverse_charge(lines());
    abroad.document.language = Language::English;
    abroad.direct_debit = Some(direct_debit());
    assert_says(
        &read("reverse-charge", &zugferd(&abroad, Some(JPEG)))[0],
        &["Steuerschuldnerschaft des Leistungsempfängers", "ATU99999993", "DE299999993", "M-4821"],
    );
    let overseas = taxed(TaxCase::OutsideEu, dec!(0), lines());
    let page = &read("outside-eu", &zugferd(&overseas, None))[0];
    assert_says(page, &["Nicht im Inland steuerbare Leistung", "48/123/45678", "United States"]);
    assert!(!page.contains("DE299999993"));

    let reduced = Tax { case: TaxCase::DomesticReduced, rate: dec!(7) };
    let mixed =
        [worth(dec!(100)), vec![Line { tax: reduced, ..line(dec!(2), Rate::each(dec!(100))) }]];
    let dollars = in_currency("USD", dec!(1.1), invoice(mixed.concat()));
    assert_says(
        &read("dollars", &zugferd(&dollars, None))[0],
        &["7 % auf 200,00 14,00 USD", "1 EUR = 1,1 USD", "Umsatzsteuer in Euro: 30,00 EUR"],
    );
}

#[test]
fn a_draft_says_so_on_every_page_and_has_no_xml() {
    let issued = Issued { number: String::new(), ..typical() };
    let draft = pdf::draft(&issued, None).expect("a PDF");
    for page in read("draft", &draft) {
        assert_says(&page, &["ENTWURF"]);
    }
    assert!(!String::from_utf8_lossy(&draft).contains("xrechnung.xml"));
}

#[test]
fn a_long_table_repeats_its_head_and_loses_no_line() {
    let numbered = |n| Line { name: format!("Posten {n};"), ..line(n, Rate::each(dec!(1))) };
    let issued = invoice((1..=40).map(Decimal::from).map(numbered).collect());
    let pages = read("long", &zugferd(&issued, None));
    assert!(pages.len() > 2);
    for (page, number) in pages.iter().zip(1..) {
        assert_says(page, &["Pos. Leistung", &format!("Seite {number} von {}", pages.len())]);
    }
    for n in 1..=40 {
        assert_eq!(pages.concat().matches(&format!("Posten{n};")).count(), 1);
    }
}

/// Left, right, top and bottom of each line of text, in millimetres.
fn extents(svg: &str) -> Vec<[f32; 4]> {
    const CAPITAL: f32 = 2048.0;
    let svg = roxmltree::Document::parse(svg).expect("XML");
    let lines = svg.descendants().filter_map(|line| {
        let matrix =
            line.attribute("transform")?.trim_start_matches("matrix(").trim_end_matches(')');
        let matrix: Vec<f32> = matrix.split(' ').map(|it| it.parse().expect("a number")).collect();
        let last: f32 = line.last_child()?.attribute("x")?.parse().expect("a number");
        let (scale, x, y) = (matrix[0], matrix[4], matrix[5]);
        Some([x, x + last * scale, y - CAPITAL * scale, y])
    });
    lines.collect()
}

#[test]
fn long_and_foreign_text_wraps_and_never_overlaps() {
    let word = "Donaudampfschifffahrts".repeat(6);
    let mut issued = typical();
    issued.buyer.party.name =
        "Ελληνική Εταιρεία ООО «Ёлка» Łódź Vie\u{323}\u{302}t 株式会社 🙂\u{feff}\u{7} <b>".into();
    issued.seller.party.name = word.clone();
    issued.buyer.reference = Some(word.clone());
    issued.document.lines[0].name = word.clone();
    issued.document.lines[1].note = Some("Länger als eine Seite. ".repeat(200) + "Ende.");
    issued.document.lines[2].quantity = Decimal::MAX;
    issued.document.statements = vec![statement(&word, Aggregation::Sum, i64::MAX); 6];

    let text = read("awkward", &zugferd(&issued, None));
    assert_says(&text[0], &["Ελληνική Εταιρεία ООО «Ёлка» Łódź Việt □□□□ □ <b>"]);
    assert_says(&text.concat(), &["Ende."]);
    let pages = pdf::pages(&issued, None).expect("pages");
    assert_eq!(pages.len(), text.len());
    for page in pages {
        let lines = extents(&page);
        assert!(lines.len() > 10);
        for (index, &[left, right, top, bottom]) in lines.iter().enumerate() {
            assert!(left >= 24.9 && right <= 190.0 && top >= 15.0 && bottom <= 285.0);
            let clear =
                |it: &[f32; 4]| it[1] < left || it[0] > right || it[3] < top || it[2] > bottom;
            assert!(lines[..index].iter().all(clear), "overlap at {left}, {top}");
        }
    }
    issued.seller.directors = Some(word.repeat(20));
    assert_eq!(pdf::pages(&issued, None), Err(PdfError::FooterTooLong));
}

#[test]
fn the_window_gets_the_logo_inside_its_page() {
    let pages = pdf::pages(&typical(), Some(PNG)).expect("pages");
    assert!(pages[0].contains("data:image/png;base64,iVBOR"));
    if let Some(folder) = std::env::var_os("EINMAL_PDFS") {
        std::fs::write(std::path::Path::new(&folder).join("invoice.svg"), &pages[0])
            .expect("a folder");
    }
}

#[test]
fn an_unfit_logo_is_refused_with_its_cause() {
    let heavy = [PNG, &[0; 1 << 20]].concat();
    let verdicts: [(&[u8], _); 9] = [
        (PNG, Ok(())),
        (JPEG, Ok(())),
        (b"", Err(PdfError::LogoFormat)),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", Err(PdfError::LogoFormat)),
        (&PNG[..PNG.len() / 2], Err(PdfError::LogoDamaged)),
        (&JPEG[..JPEG.len() / 2], Err(PdfError::LogoDamaged)),
        (include_bytes!("pdf_logos/cmyk.jpg"), Err(PdfError::LogoCmyk)),
        (include_bytes!("pdf_logos/wide.png"), Err(PdfError::LogoTooLarge)),
        (&heavy, Err(PdfError::LogoTooLarge)),
    ];
    for (index, (bytes, verdict)) in verdicts.into_iter().enumerate() {
        assert_eq!(pdf::check_logo(bytes), verdict, "logo {index}");
    }
}
