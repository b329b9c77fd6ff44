//! The usage statement: a row for each day, and a column for each metric.

use einmal_billing::document::{Document, Statement};
use einmal_billing::setup::Aggregation;
use einmal_billing::wording::Language;

use super::sheet::{Align, BODY, Block, FULL, Flow, INK, LABEL, LEFT, RIGHT, SMALL, Span, TINT};
use super::text::Style;
use super::words;
use crate::xrechnung::terms;

const METRICS_PER_TABLE: usize = 5;
const DAY: Span = LEFT + 2.0..LEFT + 32.0;
const CELL: Style = Style::new(8.0, INK);

pub fn statements(flow: &mut Flow, document: &Document) {
    let language = document.language;
    let mut statements: Vec<&Statement> = document.statements.iter().collect();
    statements.sort_by_key(|statement| statement.first_day);
    let tables = statements
        .chunk_by(|one, other| one.first_day == other.first_day)
        .flat_map(|period| period.chunks(METRICS_PER_TABLE));
    for metrics in tables {
        let table = Table { metrics, language };
        let (intro, head, rows) = (table.intro(), table.head(), table.rows());
        flow.gap(12.0);
        flow.need([&intro, &head].into_iter().chain(&rows).map(|block| block.height).sum());
        flow.table(intro, head, rows);
    }
}

/// Some metrics that start on the same day.
struct Table<'a> {
    metrics: &'a [&'a Statement],
    language: Language,
}

impl Table<'_> {
    fn intro(&self) -> Block {
        let title = self.language.pick("Nutzungsnachweis", "Usage statement");
        let mut intro = Block::new().text(FULL, Style::new(13.0, INK).bold(), title);
        if self.metrics.iter().any(|metric| !metric.aggregation.adds_up()) {
            let remark = self.language.pick(
                "Jeder Tag ist für sich ausgewertet. Nur bei Summe und Anzahl addieren sich die \
                 Tage zum Wert des Zeitraums.",
                "Each day is measured by itself. Only sums and counts add up to the figure for \
                 the period.",
            );
            intro = intro.gap(0.5).text(FULL, LABEL, remark);
        }
        intro.gap(5.0)
    }

    fn head(&self) -> Block {
        let day = Block::new().text(DAY, CELL.bold(), self.language.pick("Tag", "Day"));
        let names = self.cells(|metric, span| {
            Block::new().aligned(span, Align::Right, CELL.bold(), &metric.name)
        });
        let methods = self.cells(|metric, span| {
            Block::new().aligned(span, Align::Right, SMALL, self.method(metric.aggregation))
        });
        Block::row([day, names]).then(methods).gap(1.5).rule(FULL, INK)
    }

    fn rows(&self) -> Vec<Block> {
        let count = self.metrics.iter().map(|metric| metric.daily.len()).max().unwrap_or(0);
        let days = self.metrics.iter().take(1).flat_map(|it| it.first_day.iter_days()).take(count);
        let rows = days.enumerate().map(|(index, day)| {
            let figures = self.cells(|metric, span| {
                let figure = metric.daily.get(index).map(|it| words::quantity(*it, self.language));
                Block::new().figure(span, CELL, &figure.unwrap_or_default())
            });
            let style = Style { tabular: self.language == Language::German, ..CELL };
            let day =
                Block::new().single(DAY, Align::Left, style, &terms::date(day, self.language));
            let row = Block::new().gap(0.7).then(Block::row([day, figures])).gap(0.7);
            if index % 2 == 1 { row.tinted(FULL, TINT) } else { row }
        });
        rows.chain([self.total()]).collect()
    }

    fn total(&self) -> Block {
        let style = Style { points: 8.5, ..BODY.bold() };
        let label =
            Block::new().text(DAY, style, self.language.pick("Im Zeitraum", "Whole period"));
        let totals = self.cells(|metric, span| {
            Block::new().figure(span, style, &words::quantity(metric.total, self.language))
        });
        Block::new().rule(FULL, INK).gap(1.5).then(Block::row([label, totals]))
    }

    fn cells(&self, cell: impl Fn(&Statement, Span) -> Block) -> Block {
        let width = (RIGHT - 2.0 - DAY.end) / self.metrics.len() as f32;
        Block::row(self.metrics.iter().enumerate().map(|(index, metric)| {
            let start = DAY.end + width * index as f32;
            cell(metric, start + 2.0..start + width)
        }))
    }

    fn method(&self, aggregation: Aggregation) -> &'static str {
        let (german, english) = match aggregation {
            Aggregation::Sum => ("Summe", "Sum"),
            Aggregation::Count => ("Anzahl", "Count"),
            Aggregation::Max => ("Höchstwert", "Maximum"),
            Aggregation::Latest => ("Letzter Wert", "Latest value"),
            Aggregation::Unique => ("Verschiedene Werte", "Distinct values"),
            Aggregation::TimeWeighted => ("Zeitgewichtetes Mittel", "Time-weighted mean"),
        };
        self.language.pick(german, english)
    }
}
