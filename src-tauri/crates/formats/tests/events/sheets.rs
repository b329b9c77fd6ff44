use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, Worksheet, XlsxError};

use super::*;

/// A sheet with a title, and a good row for each of the lines 4 to 6.
fn usage(name: &str) -> Result<Worksheet, XlsxError> {
    let mut sheet = Worksheet::new();
    sheet.set_name(name)?.write(0, 1, "Usage in August")?;
    sheet.write_row(2, 1, ["Event ID", "Account", "Metric", "Quantity", "Occurred at"])?;
    let time = ExcelDateTime::parse_from_str("2026-08-31 23:59:59")?;
    for row in 3..6 {
        sheet.write_row(row, 1, ["007", "a", "m"])?.write(row, 4, 1.234)?;
        sheet.write_with_format(
            row,
            5,
            &time,
            &Format::new().set_num_format("dd.mm.yyyy hh:mm"),
        )?;
    }
    Ok(sheet)
}

fn workbook(sheets: impl IntoIterator<Item = Worksheet>) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer()
}

#[test]
fn cells_are_read_as_the_sheet_shows_them() -> Result<(), XlsxError> {
    let mut sheet = usage("August")?;
    sheet.write(4, 1, 4711)?.write(4, 4, 0.300_000_000_000_000_04)?;
    sheet.write_with_format(5, 1, 42, &Format::new().set_num_format("00000"))?;
    let found = read(workbook([sheet])?);
    found.assert_rows(&[(4, "ok"), (5, "ok"), (6, "ok")]);
    assert_eq!(found.quantities(), ["1.234", "0.3", "1.234"]);
    assert!(found.events().iter().map(|event| &event.id).eq(["007", "4711", "00042"]));
    assert_eq!(found.events()[0].occurred_at.to_rfc3339(), "2026-08-31T21:59:59+00:00");
    Ok(())
}

#[test]
fn text_cells_get_their_style_from_the_column() -> Result<(), XlsxError> {
    let mut sheet = usage("August")?;
    sheet.write(3, 4, "1.234")?.write(5, 4, "2,5")?;
    assert_eq!(read(workbook([sheet])?).quantities(), ["1234", "1.234", "2.5"]);
    Ok(())
}

#[test]
fn spoilt_cells_are_rejected_and_extracted_as_harmless_text() -> Result<(), XlsxError> {
    let mut sheet = usage("August")?;
    sheet.write(3, 1, 123_456_789_012_345_678_f64)?.write(3, 4, 1)?.write(3, 2, "=1+1")?;
    sheet.write_with_format(4, 1, 46_000, &Format::new().set_num_format("d-mmm"))?;
    sheet.write(5, 5, 46_000)?;
    let file = workbook([sheet])?;
    read(&file).assert_rows(&[(4, "into a number"), (5, "into a date"), (6, "not a date")]);
    let text = extract(&file, &[0]).text;
    assert!(text.contains(r#","=""=1+1""","#), "{text}");
    read(text).assert_rows(&[(2, "into a number")]);
    assert_eq!(refused(&file[..file.len() / 2]).code(), "damaged_file");
    Ok(())
}

#[test]
fn the_one_sheet_that_fits_is_taken_and_two_are_a_question() -> Result<(), XlsxError> {
    let mut cover = Worksheet::new();
    cover.set_name("Cover")?.write_row(0, 0, ["Customer", "Acme"])?;
    assert_eq!(read(workbook([cover, usage("August")?])?).layout.sheet.unwrap(), "August");
    let two = workbook([usage("August")?, usage("September")?])?;
    assert_eq!(refused(&two).code(), "several_sheets");
    let named =
        |name: &str| read_with(&two, Options { sheet: Some(name.into()), ..Options::default() });
    assert_eq!(named("September").unwrap().layout.other_sheets, ["August"]);
    assert_eq!(named("May").unwrap_err().code(), "no_such_sheet");
    Ok(())
}
