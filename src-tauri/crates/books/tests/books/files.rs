//! Previewing, mapping, mending and withdrawing usage files.

use einmal_books::formats::events::Field;
use einmal_books::ingest::UsageFile;

use crate::harness::*;

#[test]
fn a_preview_tells_what_would_be_new_and_keeps_nothing() {
    let office = Office::having_invoiced(100);
    let rows = [calls("e1", 100), calls("e1", 90), calls("e2", 5), calls("e3", "many")];
    let file = UsageFile::at(office.file("jsonl", &rows.map(|it| it.to_string()).join("\n")));
    let preview = office.books.preview(&office.caller(), &file).unwrap();
    assert_eq!(
        outcomes(preview.counts),
        "1 accepted, 1 repeated, 1 in conflict, 1 rejected, 1 late"
    );
    office.assert_settled();
    assert_eq!(office.import_file(file).unwrap().counts, preview.counts);
}

#[test]
fn a_column_mapping_is_remembered_for_its_source_alone() {
    let office = Office::open();
    let file = |id: &str, source: &str| {
        let text = format!(
            "event_id,wer,metric,quantity,occurred_at\n{id},acme,calls,5,2026-08-10T12:00:00Z"
        );
        let mut file = UsageFile::at(office.file("csv", &text));
        file.options.source = Some(source.into());
        file
    };
    assert!(office.import_file(file("e1", "shop")).unwrap_err().question.is_some());
    let mut mapped = file("e1", "shop");
    mapped.options.columns.insert(Field::AccountId, "wer".into());
    office.import_file(mapped).unwrap();
    assert_eq!(outcomes(office.import_file(file("e2", "shop")).unwrap().counts), "1 accepted");
    assert_refused(office.import_file(file("e3", "other")), Code::UnreadableFile, &[]);
}

#[test]
fn one_unreadable_file_imports_none_and_claims_no_key() {
    let office = Office::open();
    let good = UsageFile::at(office.file("jsonl", &calls("e1", 250).to_string()));
    let ambiguous = "event_id,account_id,metric,quantity,occurred_at\ne2,acme,calls,5,03/04/2026";
    let files = [good.clone(), UsageFile::at(office.file("csv", ambiguous))];
    let answer = office.books.import_events(&office.caller(), &files);
    assert_refused(answer, Code::UnreadableFile, &["file-3.csv", "03/04/2026"]);
    office.assert_settled();
    assert_eq!(outcomes(office.import_file(good).unwrap().counts), "1 accepted");
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 250.00"]);
}

#[test]
fn rejected_rows_are_saved_mended_and_dropped_in_again() {
    let table = "event_id;account_id;metric;quantity;occurred_at\n\
                 e1;acme;calls;1,5;10.08.2026 12:00\ne2;acme;calls;viele;31.08.2026 23:30";
    let lines = format!("{}\n{}", calls("e1", "1.5"), calls("e2", "viele"));
    for (extension, text) in [("csv", table), ("jsonl", &lines)] {
        let office = Office::open();
        let file = office.import_text(extension, text);
        let saved = office.books.save_rejected_rows(file.delivery, office.folder.path()).unwrap();
        let mended = std::fs::read_to_string(saved).unwrap().replace("viele", "20");
        assert_eq!(outcomes(office.import_text(extension, &mended).counts), "1 accepted");
        assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 21.50"]);
    }
}

#[test]
fn withdrawing_a_file_corrects_the_invoice_and_frees_its_keys() {
    let office = Office::open();
    office.import([calls("e1", 100)]);
    let wrong = office.import([calls("e2", 40), adjustment("a1", "e1", -10)]);
    office.bill();
    for _ in 0..2 {
        office.withdraw(&wrong);
        assert_eq!(office.drafts(), ["acme 2026-08 credit_note 30.00"]);
    }
    office.issue();
    office.assert_settled();
    assert_eq!(outcomes(office.import([calls("e2", 4)]).counts), "1 accepted, 1 late");
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 follow_up 4.00"]);
}

#[test]
fn what_another_file_brought_too_goes_on_counting() {
    let office = Office::open();
    let wrong = office.import([calls("e1", 100), calls("e2", 40), calls("e3", 7000)]);
    office.import([calls("e1", 100), calls("e3", 7)]);
    office.run();
    office.withdraw(&wrong);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 107.00"]);
    office.assert_checks_pass();
}

#[test]
fn a_file_that_was_imported_twice_is_withdrawn_as_one_and_can_come_back() {
    let office = Office::open();
    let import = || office.import([calls("e1", 100)]);
    import();
    office.withdraw(&import());
    office.assert_settled();
    assert_eq!(outcomes(import().counts), "1 accepted");
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 100.00"]);
}

#[test]
fn withdrawing_a_confirmed_version_brings_the_first_back() {
    let office = Office::having_invoiced(100);
    let wrong = office.import([calls("e1", 80)]);
    office.run();
    office.confirm();
    office.withdraw(&wrong);
    office.assert_settled();
}

#[test]
fn a_withdrawal_never_undoes_a_confirmed_conflict_in_silence() {
    for withdrawn in 0..2 {
        let office = Office::open();
        let files = [100, 80].map(|quantity| office.import([calls("e1", quantity), calls("x", 0)]));
        office.import([calls("e1", 100)]);
        office.run();
        office.confirm();
        office.import([calls("e1", 80)]);
        office.bill();
        office.withdraw(&files[withdrawn]);
        assert_eq!(office.issue().issued, NOTHING, "without file {withdrawn}");
        assert_eq!(office.alert().documents, [INVOICE]);
    }
}

#[test]
fn confirmed_twins_are_not_billed_after_the_withdrawal_of_one_of_two_files_with_them() {
    let office = Office::open();
    let wrong = office.import([calls("e1", 50), calls("e2", 50), calls("stray", 0)]);
    office.import([calls("e1", 50), calls("e2", 50)]);
    office.run();
    office.confirm();
    office.issue();
    office.withdraw(&wrong);
    assert_eq!(office.bill(), NOTHING);
}

#[test]
fn decisions_outlive_the_withdrawal_of_a_file_whose_events_came_twice() {
    let office = Office::open();
    let wrong = office.import([calls("e1", 50), calls("e2", 50), calls("stray", 9)]);
    office.import([calls("e1", 50), calls("e2", 50)]);
    office.run();
    office.confirm();
    office.withdraw(&wrong);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 50.00"]);
}
