//! Each check fails on books that were damaged behind the product's back, and says where.

use std::collections::BTreeSet;

use crate::harness::*;

/// The check that must fail, the damage, and what its findings must name.
const DAMAGES: &[(&str, &str, &str)] = &[
    ("event_keys", "DELETE FROM event_keys WHERE event_id = 'e2'", "file-3.jsonl"),
    ("event_keys", "DELETE FROM usage_blocks WHERE account = 'alpen'", "runs see 1"),
    (
        "usage_charges",
        "DELETE FROM usage_blocks WHERE account = 'alpen'",
        "usage/alpen/calls/2026-08",
    ),
    (
        "usage_charges",
        "UPDATE charges SET net = net + 1 WHERE unit LIKE 'usage/acme/%'",
        "usage/acme/calls/2026-08",
    ),
    (
        "contract_fees",
        "DELETE FROM charges WHERE unit LIKE 'fee/c-alpen/%'",
        "fee/c-alpen/platform/2026-08",
    ),
    (
        "unit_keys",
        "INSERT INTO documents SELECT 9, 'copy', 'RE-2026-00003', number_range, 3, kind, period,
           customer, issued_on, net, run, batch, replace(body, number, 'RE-2026-00003')
         FROM documents WHERE number = 'RE-2026-00001'",
        "RE-2026-00001 and RE-2026-00003",
    ),
    (
        "documents_intact",
        "UPDATE documents SET body = replace(body, 'Ring 5', 'Ring 6') WHERE sequence = 2",
        "RE-2026-00002",
    ),
    ("documents_intact", "UPDATE documents SET net = net + 1 WHERE sequence = 2", "RE-2026-00002"),
    ("documents_intact", "DELETE FROM einvoices WHERE number = 'RE-2026-00002'", "RE-2026-00002"),
    ("documents_intact", "DELETE FROM charges WHERE number = 'RE-2026-00002'", "RE-2026-00002"),
    ("document_postings", "DELETE FROM postings WHERE number = 'RE-2026-00002'", "RE-2026-00002"),
    (
        "document_postings",
        "UPDATE postings SET body = replace(body, '8336', '8400')",
        "RE-2026-00002",
    ),
    ("document_postings", "UPDATE postings SET body = replace(body, '110.00', '110.01')", INVOICE),
    (
        "document_postings",
        "UPDATE postings SET month = '2026-09' WHERE number LIKE 'RE%1'",
        INVOICE,
    ),
    (
        "repeated_postings",
        "INSERT INTO postings SELECT key || 'b', number, month, body FROM postings
         WHERE number = 'RE-2026-00002'",
        "RE-2026-00002",
    ),
    ("number_gaps", "DELETE FROM documents WHERE number = 'RE-2026-00001'", INVOICE),
    ("number_gaps", "DELETE FROM documents WHERE number = 'RE-2026-00002'", "RE-2026-00002"),
    ("audit_log", "UPDATE audit_log SET actor = 'bert' WHERE id = 3", "entry 3"),
    ("audit_log", "DELETE FROM audit_log WHERE id = 3", "entry 4"),
    ("audit_log", "UPDATE decisions SET body = replace(body, 'Kulanz', 'Rabatt')", "decide"),
    ("audit_log", "UPDATE setup_entries SET body = replace(body, 'Hamburg', 'Kiel')", "setup 1"),
];

fn sound_books() -> Office {
    let office = Office::open();
    office.set_up(&plan("metered", &(fee("platform", "10") + &price("calls", "1")))).unwrap();
    office.import([calls("e1", 100), calls("e2", 50).of("alpen")]);
    office.bill();
    office.credit(INVOICE, 1, "5.00", "").unwrap();
    office.issue();
    office
}

#[test]
fn every_check_is_tripped_by_some_damage() {
    let office = sound_books();
    office.assert_checks_pass();
    let checks = office.books.check(&office.caller(), None).unwrap();
    let names: BTreeSet<_> = checks.iter().map(|check| check.name.as_str()).collect();
    assert_eq!(names, DAMAGES.iter().map(|(name, ..)| *name).collect());
}

#[test]
fn damage_fails_its_check_which_names_the_record() {
    let mut missed = Vec::new();
    for (name, damage, record) in DAMAGES {
        let office = sound_books();
        let changed = Sql::on(office.books.path()).without_guards().execute(damage).unwrap();
        assert!(changed > 0, "nothing was damaged by {damage}");
        let checks = office.books.check(&office.caller(), None).unwrap();
        let check = checks.into_iter().find(|check| check.name == *name).unwrap();
        if check.ok || !check.findings.concat().contains(record) {
            missed.push((damage, check));
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_failed_check_keeps_the_month_open() {
    let office = sound_books();
    Sql::on(office.books.path()).without_guards().execute("DELETE FROM postings").unwrap();
    assert_refused(office.close("2026-08", None), Code::CloseRefused, &["document_postings"]);
}

#[test]
fn drafts_count_as_covered_and_prevented_attempts_only_inform() {
    let office = Office::having_invoiced(100);
    office.import([calls("e2", 5)]);
    office.credit(INVOICE, 1, "5.00", "ticket-7").unwrap();
    let credit = office.credit(INVOICE, 1, "5.00", "ticket-7").unwrap();
    office.run();
    office.assert_checks_pass();
    let checks = office.books.check(&office.caller(), None).unwrap();
    assert!(checks.iter().flat_map(|check| &check.notes).any(|note| note.contains(&credit.id)));
}
