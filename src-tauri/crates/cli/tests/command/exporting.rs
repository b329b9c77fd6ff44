//! The files of issued documents. Outside validators judge their contents in `.ci`.

use serde_json::json;

use crate::office::Office;

#[test]
fn the_syntax_is_ubl_unless_cii_is_asked_for() {
    let office = Office::invoiced();
    for (option, root) in [("", ":xsd:Invoice-2"), (" --syntax cii", "<rsm:CrossIndustryInvoice")] {
        let exported = office.json(&format!("export xrechnung RE-2026-00001 --out xml{option}"), 0);
        assert_eq!(exported["files"], json!(["xml/RE-2026-00001.xml"]));
        let xml = office.read("xml/RE-2026-00001.xml");
        assert!(xml.contains(root) && xml.contains(">117.81<"), "{xml}");
    }
}

#[test]
fn a_pdf_comes_back_unchanged_after_the_seller_has_moved() {
    let office = Office::invoiced();
    let exported = office.json("export pdf --period 2026-08 --out all", 0);
    assert_eq!(exported["files"], json!(["all/RE-2026-00001.pdf", "all/RE-2026-00002.pdf"]));

    office.write("moved.toml", &office.read("setup.toml").replace("Hafenstraße", "Deichweg"));
    assert_eq!(office.json("setup apply moved.toml", 0)["changed"], 1);
    office.json("export pdf RE-2026-00002 --out one", 0);
    let [first, again] = ["all", "one"]
        .map(|folder| std::fs::read(office.path(folder).join("RE-2026-00002.pdf")).unwrap());
    assert!(first.starts_with(b"%PDF-") && first == again);
}
