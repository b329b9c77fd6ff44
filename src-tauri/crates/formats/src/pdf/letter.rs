//! The letter around the lines: letterhead, address, particulars, payment and footer.

use einmal_billing::document::Issued;
use einmal_billing::wording::Language;

use super::logo::Logo;
use super::sheet::{
    Align, BODY, Block, FULL, Flow, HAIRLINE, INK, LABEL, LEFT, PAGE_HEIGHT, RIGHT, SMALL, Span,
    Thing,
};
use super::text::{Colour, Style};
use super::{PdfError, lines, usage, words};
use crate::xrechnung::terms::{self, Payment};

// What shows in an envelope's window, by DIN 5008 form B.
const WINDOW: Span = LEFT..105.0;
const ADDRESS_TOP: f32 = 62.7;
const ADDRESS_HEIGHT: f32 = 27.3;

const PARTICULARS: Span = 118.0..RIGHT;
const PARTICULARS_TOP: f32 = 50.0;
const LETTERHEAD_TOP: f32 = 18.0;
const TITLE_TOP: f32 = 100.0;
const FOOTER_END: f32 = PAGE_HEIGHT - 12.0;

const DRAFT_RED: Colour = [0xa8, 0x23, 0x1a];
const DRAFT_TINT: Colour = [0xfd, 0xec, 0xea];

/// A label, and its value if there is one.
type Entry = (&'static str, Option<String>);

pub struct Letter<'a> {
    /// As [`terms::as_stated`] returns it.
    pub issued: &'a Issued,
    pub logo: Option<&'a Logo>,
    pub is_draft: bool,
}

impl Letter<'_> {
    pub fn pages(&self) -> Result<Vec<Block>, PdfError> {
        let footer = self.footer();
        if footer.height > PAGE_HEIGHT / 3.0 {
            return Err(PdfError::FooterTooLong);
        }
        let footer_top = FOOTER_END - footer.height;
        let mut flow = Flow::new(footer_top - 8.0);
        flow.add(self.head());
        flow.add(self.opening());
        flow.gap(6.0);
        lines::table(&mut flow, self.issued);
        flow.gap(4.0);
        for paragraph in self.tax_notes().into_iter().chain([self.payment()]) {
            flow.gap(3.0);
            flow.add(paragraph);
        }
        usage::statements(&mut flow, &self.issued.document);

        let pages = flow.finish();
        let count = pages.len();
        let framed = pages.into_iter().zip(1..).map(|(page, number)| {
            let folio = self
                .language()
                .pick(format!("Seite {number} von {count}"), format!("Page {number} of {count}"));
            page.with(0.0, self.top_margin(number))
                .with(footer_top - 5.0, Block::new().aligned(FULL, Align::Right, SMALL, &folio))
                .with(footer_top, footer.clone())
        });
        Ok(framed.collect())
    }

    pub fn heading(&self) -> String {
        let title = self.issued.document.title();
        if self.is_draft {
            return format!("{title} ({})", self.say("Entwurf", "draft"));
        }
        format!("{title} {}", self.issued.number)
    }

    fn language(&self) -> Language {
        self.issued.document.language
    }

    fn say(&self, german: &'static str, english: &'static str) -> &'static str {
        self.language().pick(german, english)
    }

    /// Says on each page that it is a draft, and on later pages what they belong to.
    fn top_margin(&self, page: usize) -> Block {
        let mut margin = Block::new();
        if self.is_draft {
            let warning = self.say(
                "ENTWURF – keine Rechnung, bitte nicht zahlen",
                "DRAFT – not an invoice, do not pay",
            );
            let style = Style::new(9.0, DRAFT_RED).bold();
            let band = Block::new().gap(1.5).text(LEFT + 3.0..RIGHT, style, warning).gap(1.5);
            margin = margin.with(7.0, band.tinted(FULL, DRAFT_TINT));
        }
        if page > 1 {
            let heading = Block::new().single(FULL, Align::Left, LABEL, &self.heading());
            margin = margin.with(LETTERHEAD_TOP, heading);
        }
        margin
    }

    fn head(&self) -> Block {
        let seller = &self.issued.seller.party;
        let brand = match self.logo.map(|logo| logo.fitted(55.0, 20.0)) {
            Some((width, height)) => Block::new().thing(RIGHT - width..RIGHT, height, Thing::Logo),
            None => {
                Block::new().aligned(FULL, Align::Right, Style::new(14.0, INK).bold(), &seller.name)
            }
        };
        let sender = words::address(seller, &self.issued.buyer.party).join(" · ");
        let sender = Block::new().text(WINDOW, Style { points: 6.5, ..SMALL }, &sender).gap(2.0);
        let head = Block::new().gap(LETTERHEAD_TOP).then(brand).gap(3.0);
        let sender_top = head.height.max(ADDRESS_TOP - sender.height);
        let particulars_top = head.height.max(PARTICULARS_TOP);
        head.with(sender_top, sender.then(self.address()))
            .with(particulars_top, entries(PARTICULARS, 31.0, self.particulars()))
            .gap(8.0)
            .with(TITLE_TOP, Block::new())
    }

    /// In the largest type that fits the window. One that fits in none runs on below it.
    fn address(&self) -> Block {
        let lines = words::address(&self.issued.buyer.party, &self.issued.seller.party).join("\n");
        let set = |points| Block::new().text(WINDOW, Style::new(points, INK), &lines);
        let fitting = [10.0, 9.0].into_iter().map(set).find(|it| it.height <= ADDRESS_HEIGHT);
        fitting.unwrap_or_else(|| set(8.0))
    }

    fn particulars(&self) -> Vec<Entry> {
        let Issued { document, number, issued_on, buyer, .. } = self.issued;
        let date = |day| terms::date(day, self.language());
        vec![
            (self.say("Belegnummer", "Number"), (!self.is_draft).then(|| number.clone())),
            (self.say("Belegdatum", "Date"), Some(date(*issued_on))),
            (
                self.say("Leistungszeitraum", "Service period"),
                Some(words::days(document.days(), self.language())),
            ),
            (self.say("Fällig am", "Due date"), Payment::of(self.issued).due_on().map(date)),
            (self.say("Kundennummer", "Customer number"), Some(buyer.debtor.to_string())),
            (self.say("Bestellnummer", "Order number"), document.order_number.clone()),
            (self.say("Ihre Referenz", "Your reference"), buyer.reference.clone()),
            (self.say("Ihre USt-IdNr.", "Your VAT ID"), buyer.party.vat_id.clone()),
        ]
    }

    fn opening(&self) -> Block {
        let document = &self.issued.document;
        let corrects = document.corrects.as_ref().map(|invoice| {
            let (number, day) = (&invoice.number, terms::date(invoice.issued_on, self.language()));
            self.language().pick(
                format!("Zur Rechnung {number} vom {day}."),
                format!("Refers to invoice {number} of {day}."),
            )
        });
        let reason =
            terms::reason(document).map(|it| format!("{}: {it}", self.say("Grund", "Reason")));
        let title = Block::new().text(FULL, Style::new(17.0, INK).bold(), &self.heading());
        corrects
            .into_iter()
            .chain(reason)
            .fold(title, |it, line| it.gap(1.0).text(FULL, BODY, &line))
    }

    fn tax_notes(&self) -> Vec<Block> {
        let document = &self.issued.document;
        let exemptions = document.vat.iter().filter_map(|share| {
            Some(Block::new().text(
                FULL,
                BODY.bold(),
                terms::exemption(share.tax.case, self.language())?.wording,
            ))
        });
        let rate = terms::exchange_rate(document).map(|it| Block::new().text(FULL, BODY, &it));
        exemptions.chain(rate).collect()
    }

    fn payment(&self) -> Block {
        let payment = Payment::of(self.issued);
        let details = match payment {
            Payment::Transfer { iban, holder, reference, .. } => vec![
                (self.say("Empfänger", "Account holder"), Some(holder.into())),
                ("IBAN", Some(words::iban(iban))),
                (
                    self.say("Verwendungszweck", "Payment reference"),
                    (!self.is_draft).then(|| reference.into()),
                ),
            ],
            Payment::DirectDebit { debit, .. } => {
                vec![(self.say("Ihr Konto", "Your account"), Some(words::iban(&debit.iban)))]
            }
            _ => Vec::new(),
        };
        let wording = Block::new().text(FULL, BODY, &payment.wording(self.language()));
        wording.gap(1.5).then(entries(FULL, 32.0, details))
    }

    fn footer(&self) -> Block {
        let seller = &self.issued.seller;
        let labelled =
            |label: &str, value: &Option<String>| Some(format!("{label} {}", value.as_ref()?));
        let address = words::address(&seller.party, &self.issued.buyer.party);
        let contact = [&seller.contact, &seller.phone, &seller.party.email].map(String::clone);
        let legal = [seller.register.clone(), terms::directors(self.issued)];
        let fiscal = [
            labelled(self.say("USt-IdNr.", "VAT ID"), &seller.party.vat_id),
            labelled(self.say("Steuernummer", "Tax number"), &seller.tax_number),
            Some(format!("IBAN {}", words::iban(&seller.iban))),
        ];
        let columns = [
            (LEFT..57.0, address),
            (60.0..95.0, contact.into()),
            (98.0..142.5, legal.into_iter().flatten().collect()),
            (145.5..RIGHT, fiscal.into_iter().flatten().collect()),
        ];
        let columns =
            columns.map(|(span, lines)| Block::new().text(span, SMALL, &lines.join("\n")));
        Block::new().rule(FULL, HAIRLINE).gap(2.0).then(Block::row(columns))
    }
}

fn entries(span: Span, label_width: f32, entries: Vec<Entry>) -> Block {
    let middle = span.start + label_width;
    let rows = entries.into_iter().filter_map(|(label, value)| {
        let value = value.filter(|value| !value.trim().is_empty())?;
        let label = Block::new().text(span.start..middle, Style { points: 8.5, ..LABEL }, label);
        let value = Block::new().text(middle..span.end, Style { points: 8.5, ..BODY }, &value);
        Some(Block::row([label, value]).gap(0.6))
    });
    rows.fold(Block::new(), Block::then)
}
