//! The table of a document's lines, and its totals.

use einmal_billing::document::{Document, Issued, Line};
use einmal_billing::money::Money;
use einmal_billing::wording::Language;
use rust_decimal::Decimal;

use super::sheet::{Align, BODY, Block, FULL, Flow, HAIRLINE, INK, LABEL, LEFT, RIGHT, Span, TINT};
use super::text::{Run, Style};
use super::words;
use crate::xrechnung::terms::{self, Payment};

const GUTTER: f32 = 7.0;
const POSITION: Span = LEFT..LEFT + 7.0;
const ITEM_START: f32 = LEFT + 9.0;
const TOTALS: Span = 100.0..RIGHT;

/// The right edge of all figures: the total's tint needs a margin around its amount.
const EDGE: f32 = RIGHT - 2.0;

/// No column of figures may take more from the line's name.
const WIDEST: f32 = 28.0;

/// A column of figures. Each cell may have a remark below it.
struct Column {
    title: String,
    cells: Vec<(String, Option<String>)>,
    span: Span,
}

pub fn table(flow: &mut Flow, stated: &Issued) {
    let document = &stated.document;
    let language = document.language;
    let columns = columns(document);
    let item = ITEM_START..columns.iter().map(|it| it.span.start).fold(EDGE, f32::min) - GUTTER;

    let titles = columns.iter().map(|it| Block::new().figure(it.span.clone(), LABEL, &it.title));
    let head = Block::row(titles)
        .with(0.0, Block::new().text(POSITION, LABEL, language.pick("Pos.", "No.")))
        .with(0.0, Block::new().text(item.clone(), LABEL, language.pick("Leistung", "Item")));

    let rows = document.lines.iter().enumerate().map(|(index, line)| {
        let figures = columns.iter().map(|Column { cells, span, .. }| {
            let (figure, remark) = &cells[index];
            let cell = Block::new().figure(span.clone(), BODY, figure);
            remark.iter().fold(cell, |cell, it| cell.single(span.clone(), Align::Right, LABEL, it))
        });
        let number = (index + 1).to_string();
        let style = Style { points: BODY.points, ..LABEL };
        let position = Block::new().single(POSITION, Align::Left, style, &number);
        let cells = [position, description(line, &item, language)].into_iter().chain(figures);
        Block::new().gap(2.0).then(Block::row(cells)).gap(2.0).rule(FULL, HAIRLINE)
    });
    // The last line goes with the totals, so that they never stand on a page alone.
    let mut rows: Vec<Block> = rows.collect();
    let last = rows.pop().unwrap_or_default().then(totals(stated));
    rows.push(last);
    flow.table(Block::new(), head.gap(1.5).rule(FULL, INK), rows);
}

/// From left to right, each as wide as its figures need.
fn columns(document: &Document) -> Vec<Column> {
    let Document { language, currency, .. } = *document;
    let column = |title: String, cell: &dyn Fn(&Line) -> (String, Option<String>)| Column {
        title,
        cells: document.lines.iter().map(cell).collect(),
        span: FULL,
    };
    let mut columns = vec![
        column(language.pick("Menge", "Quantity").into(), &|line| {
            (words::measured(line.quantity, line.measure, language), None)
        }),
        column(format!("{} {currency}", language.pick("Preis", "Price")), &|line| {
            let base = words::measured(line.rate.per, line.measure, language);
            let base = format!("{} {base}", language.pick("je", "per"));
            (
                words::price(line.rate.price, language),
                (line.rate.per != Decimal::ONE).then_some(base),
            )
        }),
    ];
    if document.vat.len() > 1 {
        columns.push(column(language.pick("USt.", "VAT").into(), &|line| {
            (words::percent(line.tax.rate, language), None)
        }));
    }
    columns.push(column(format!("{} {currency}", language.pick("Netto", "Net")), &|line| {
        (language.number(line.net), None)
    }));

    let mut end = EDGE;
    for Column { title, cells, span } in columns.iter_mut().rev() {
        let figures = cells.iter().map(|(figure, _)| Run::new(figure, BODY.tabular()));
        let remarks = cells.iter().filter_map(|(_, remark)| remark.as_ref()).chain([&*title]);
        let runs = figures.chain(remarks.map(|it| Run::new(it, LABEL.tabular())));
        *span = end - runs.map(|run| run.width()).fold(0.0, f32::max).min(WIDEST)..end;
        end = span.start - GUTTER;
    }
    columns
}

fn description(line: &Line, span: &Span, language: Language) -> Block {
    Block::new()
        .text(span.clone(), BODY, terms::item_name(line))
        .text(span.clone(), LABEL, &words::days(line.days, language))
        .text(span.clone(), LABEL, line.note.as_deref().unwrap_or_default())
}

fn totals(stated: &Issued) -> Block {
    let document = &stated.document;
    let Document { language, currency, .. } = *document;
    let row = |style: Style, label: &str, amount: Money| {
        let amount = format!("{} {currency}", language.number(amount));
        let label = Block::new().single(TOTALS.start + 2.0..152.0, Align::Left, style, label);
        let amount = Block::new().figure(154.0..EDGE, style, &amount);
        Block::new().gap(0.7).then(Block::row([label, amount])).gap(0.7)
    };
    let net = row(BODY, language.pick("Summe netto", "Net total"), document.net());
    let vat = document.vat.iter().map(|share| {
        let label = language.pick("Umsatzsteuer", "VAT");
        let label = match terms::exemption(share.tax.case, language) {
            Some(_) => label.to_owned(),
            None => {
                let (rate, net) =
                    (words::percent(share.tax.rate, language), language.number(share.net));
                format!("{label} {rate} {} {net}", language.pick("auf", "on"))
            }
        };
        row(BODY, &label, share.amount)
    });
    // A 381 shows money back as a positive amount, which must not read as a demand.
    let label = match Payment::of(stated) {
        Payment::MoneyBack if document.gross().is_positive() => {
            language.pick("Gesamt zu Ihren Gunsten", "Total in your favour")
        }
        _ => language.pick("Gesamtbetrag", "Total"),
    };
    let gross = row(Style::new(10.5, INK).bold(), label, document.gross());
    let gross = Block::new().gap(1.0).then(gross).gap(1.0).tinted(TOTALS, TINT);
    vat.fold(Block::new().gap(2.5).then(net), Block::then).gap(1.5).then(gross)
}
