//! A document as pages: laid out once by [`letter`], then drawn as PDF/A or as SVG.

#![expect(clippy::float_arithmetic, reason = "these are lengths on paper, never money")]

mod archive;
mod hybrid;
mod letter;
mod lines;
mod logo;
mod sheet;
mod svg;
mod text;
mod usage;
mod words;

use std::fmt::Debug;

use einmal_billing::calendar::Day;
use einmal_billing::document::Issued;
use krilla::metadata::Metadata;

use self::letter::Letter;
use self::logo::Logo;
use self::sheet::{Block, FULL, Thing};
use crate::xrechnung::terms;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PdfError {
    #[error("the logo is neither a PNG nor a JPEG image")]
    LogoFormat,
    #[error("the logo is too large; it may have up to 1 MB, and 3000 pixels each way")]
    LogoTooLarge,
    #[error("the logo is damaged; save it again as PNG")]
    LogoDamaged,
    #[error("the logo is in CMYK, the colours of print; save it in RGB")]
    LogoCmyk,
    #[error("the seller's details would fill more than a third of each page; shorten them")]
    FooterTooLong,
    #[error("writing the file failed: {0}")]
    Writer(String),
}

impl PdfError {
    fn writer(problem: impl Debug) -> Self {
        Self::Writer(format!("{problem:?}"))
    }
}

/// PDF/A-3b with the stored CII embedded as ZUGFeRD. The same input gives the same bytes.
pub fn zugferd(issued: &Issued, cii: &[u8], logo: Option<&[u8]>) -> Result<Vec<u8>, PdfError> {
    let mut pdf = drawn(issued, logo, false)?;
    pdf.embed_file(hybrid::attachment(cii, issued.issued_on));
    hybrid::announce(&archive::finish(pdf)?)
}

/// The same pages for a draft (its number is empty), plainly marked as a draft, with no XML.
pub fn draft(issued: &Issued, logo: Option<&[u8]>) -> Result<Vec<u8>, PdfError> {
    archive::finish(drawn(issued, logo, true)?)
}

/// The same layout as SVG pages with text as outlines, for the window, whose web view cannot show
/// a PDF. A document without a number is marked as a draft.
pub fn pages(issued: &Issued, logo: Option<&[u8]>) -> Result<Vec<String>, PdfError> {
    let logo = logo.map(Logo::read).transpose()?;
    let issued = &*terms::as_stated(issued);
    let letter = Letter { issued, logo: logo.as_deref(), is_draft: issued.number.is_empty() };
    Ok(letter.pages()?.iter().map(|page| svg::draw(page, letter.logo)).collect())
}

/// At setup: a PNG or JPEG of up to 1 MB and 3000 pixels each way that PDF/A can hold.
pub fn check_logo(bytes: &[u8]) -> Result<(), PdfError> {
    let logo = Logo::read(bytes)?;
    let trial = Block::new().thing(FULL, 10.0, Thing::Logo);
    let about = Metadata::new().creation_date(archive::date(Day::default()));
    archive::finish(archive::draw(&[trial], Some(&logo), about)?).map(drop)
}

fn drawn(
    issued: &Issued,
    logo: Option<&[u8]>,
    is_draft: bool,
) -> Result<krilla::Document, PdfError> {
    let logo = logo.map(Logo::read).transpose()?;
    let issued = &*terms::as_stated(issued);
    let letter = Letter { issued, logo: logo.as_deref(), is_draft };
    let about = Metadata::new()
        .title(words::property(&letter.heading()))
        .authors(vec![words::property(&issued.seller.party.name)])
        .language(issued.document.language.pick("de", "en").into())
        .creation_date(archive::date(issued.issued_on));
    archive::draw(&letter.pages()?, letter.logo, about)
}
