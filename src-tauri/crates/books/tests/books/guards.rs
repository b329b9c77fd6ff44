//! The database itself refuses to change a record, whoever asks.

use crate::harness::*;

const RECORDS: &str = "setup_entries deliveries raw_blocks event_blocks event_keys batches outcomes
    rejections repeats conflicts adjustments withdrawals runs alerts decisions documents einvoices
    charges postings closings exports prevented audit_log";

/// Books with a row in every table of records.
fn exported_books() -> Office {
    let office = Office::open();
    office.import([calls("e1", 100), calls("e1", 100), calls("e1", 90), calls("bad", "many")]);
    office.import([adjustment("a1", "e1", -5)]);
    office.withdraw(&office.import([calls("e2", 7)]));
    office.run();
    office.dismiss();
    office.issue();
    office.close("2026-08", None).unwrap();
    for _ in 0..2 {
        office
            .books
            .export_datev(&office.caller(), month("2026-08"), office.folder.path())
            .unwrap();
    }
    office
}

#[test]
fn no_row_of_a_record_can_be_updated_or_deleted() {
    let office = exported_books();
    let mut sql = Sql::on(office.books.path());
    for table in RECORDS.split_whitespace() {
        let column = &sql.texts(&format!("SELECT name FROM pragma_table_info('{table}')"))[0];
        for change in
            [format!("UPDATE {table} SET {column} = {column}"), format!("DELETE FROM {table}")]
        {
            let answer = sql.execute(&change);
            assert!(
                answer.as_ref().is_err_and(|it| it.contains("append-only")),
                "{change}: {answer:?}"
            );
        }
    }
    office.assert_checks_pass();
}

#[test]
fn a_closed_month_takes_no_posting() {
    let office = exported_books();
    let post = |month: &str| {
        let insert =
            format!("INSERT INTO postings SELECT 'new', number, '{month}', body FROM postings");
        Sql::on(office.books.path()).execute(&insert)
    };
    assert!(post("2026-08").unwrap_err().contains("closed month"));
    assert!(post("2026-07").unwrap_err().contains("closed month"));
    assert_eq!(post("2026-09"), Ok(1));
}

#[test]
fn nothing_with_a_key_is_stored_twice() {
    let office = exported_books();
    let mut sql = Sql::on(office.books.path());
    for table in ["event_keys", "documents", "charges", "postings", "exports"] {
        let again = format!("INSERT INTO {table} SELECT * FROM {table}");
        assert!(sql.execute(&again).is_err(), "{table}");
    }
}
