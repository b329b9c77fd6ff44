//! An XML writer that takes any text and never writes an empty element.

use std::fmt::{Display, Write};

use einmal_billing::money::Currency;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

type Attributes<'a> = &'a [(&'a str, &'a str)];

/// Stands in for a required text that is blank, since XRechnung forbids empty elements.
const BLANK: &str = "-";

pub struct Xml {
    writer: Writer<Vec<u8>>,
    /// Reused for each value.
    text: String,
}

impl Xml {
    pub fn document(root: &str, namespaces: Attributes, fill: impl FnOnce(&mut Self)) -> Vec<u8> {
        let writer = Writer::new_with_indent(Vec::with_capacity(8 << 10), ' ', 2);
        let mut xml = Self { writer, text: String::new() };
        xml.write(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        xml.element(root, namespaces, fill);
        let mut bytes = xml.writer.into_inner();
        bytes.push(b'\n');
        bytes
    }

    pub fn group(&mut self, name: &str, fill: impl FnOnce(&mut Self)) {
        self.element(name, &[], fill);
    }

    pub fn value(&mut self, name: &str, value: impl Display) {
        self.qualified(name, &[], value);
    }

    pub fn amount(&mut self, name: &str, amount: impl Display, currency: Currency) {
        self.qualified(name, &[("currencyID", currency.code())], amount);
    }

    /// A value with attributes, such as a quantity with its unit.
    pub fn qualified(&mut self, name: &str, attributes: Attributes, value: impl Display) {
        let mut text = std::mem::take(&mut self.text);
        text.clear();
        write!(text, "{value}").expect("writing to memory cannot fail");
        if text.contains(is_forbidden) {
            text = text.replace(is_forbidden, " ");
        }
        let content = BytesText::new(legible(Some(&text)).unwrap_or(BLANK));
        self.element(name, attributes, |xml| xml.write(Event::Text(content)));
        self.text = text;
    }

    /// Leaves the element out if there is nothing to read in it.
    pub fn optional(&mut self, name: &str, text: Option<&str>) {
        if let Some(text) = legible(text) {
            self.value(name, text);
        }
    }

    fn element(&mut self, name: &str, attributes: Attributes, fill: impl FnOnce(&mut Self)) {
        self.write(Event::Start(BytesStart::new(name).with_attributes(attributes.iter().copied())));
        fill(self);
        self.write(Event::End(BytesEnd::new(name)));
    }

    fn write(&mut self, event: Event) {
        self.writer.write_event(event).expect("writing to memory cannot fail");
    }
}

/// The text without the blanks around it, unless that leaves nothing.
pub fn legible(text: Option<&str>) -> Option<&str> {
    let trimmed = text?.trim_matches(|c: char| c.is_whitespace() || is_forbidden(c));
    (!trimmed.is_empty()).then_some(trimmed)
}

/// XML 1.0 cannot hold these, not even escaped.
fn is_forbidden(c: char) -> bool {
    matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}
