//! Draws pages as PDF/A-3b.

use chrono::Datelike;
use einmal_billing::calendar::Day;
use krilla::color::rgb;
use krilla::configure::{Archival, ConfigurationBuilder};
use krilla::error::KrillaError;
use krilla::geom::{PathBuilder, Point, Rect, Size, Transform};
use krilla::metadata::{DateTime, Metadata};
use krilla::page::PageSettings;
use krilla::paint::Fill;
use krilla::surface::Surface;
use krilla::{Document, SerializeSettings};

use super::PdfError;
use super::logo::Logo;
use super::sheet::{Block, PAGE_HEIGHT, PAGE_WIDTH, Placed, Thing};
use super::text::{Colour, POINTS_PER_MM};

/// The file is dated by its document and not by the clock, so that its bytes never vary.
pub fn date(day: Day) -> DateTime {
    DateTime::new(day.year() as u16).month(day.month() as u8).day(day.day() as u8)
}

pub fn draw(pages: &[Block], logo: Option<&Logo>, about: Metadata) -> Result<Document, PdfError> {
    let configuration = ConfigurationBuilder::new().with_archival_validator(Archival::A3_B);
    let mut pdf = Document::new_with(SerializeSettings {
        configuration: configuration.finish().map_err(PdfError::writer)?,
        enable_tagging: false,
        ..SerializeSettings::default()
    });
    pdf.set_metadata(about.creator("Einmal".into()));
    let a4 = PageSettings::from_wh(PAGE_WIDTH * POINTS_PER_MM, PAGE_HEIGHT * POINTS_PER_MM);
    for page in pages {
        let mut sheet = pdf.start_page_with(a4.clone().unwrap_or_default());
        let mut surface = sheet.surface();
        for placed in &page.things {
            put(&mut surface, placed, logo);
        }
    }
    Ok(pdf)
}

pub fn finish(pdf: Document) -> Result<Vec<u8>, PdfError> {
    pdf.finish().map_err(|problem| match problem {
        KrillaError::Image(..) => PdfError::LogoDamaged,
        other => PdfError::writer(other),
    })
}

/// None for a thing without area, which leaves no mark.
fn put(surface: &mut Surface<'_>, placed: &Placed, logo: Option<&Logo>) -> Option<()> {
    let [x, y, width, height, baseline] =
        [placed.x, placed.y, placed.width, placed.height, placed.baseline()]
            .map(|millimetres| millimetres * POINTS_PER_MM);
    match &placed.thing {
        Thing::Text(run) => {
            let (start, font) = (Point::from_xy(x, baseline), run.style.font().embedded.clone());
            surface.set_fill(Some(fill(run.style.colour)));
            surface.draw_glyphs(start, &run.glyphs, font, &run.text, run.style.points, false);
        }
        Thing::Fill(colour) => {
            let mut path = PathBuilder::new();
            path.push_rect(Rect::from_xywh(x, y, width, height)?);
            surface.set_fill(Some(fill(*colour)));
            surface.draw_path(&path.finish()?);
        }
        Thing::Logo => {
            let (image, size) = (logo?.image.clone(), Size::from_wh(width, height)?);
            surface.push_transform(&Transform::from_translate(x, y));
            surface.draw_image(image, size);
            surface.pop();
        }
    }
    Some(())
}

fn fill([red, green, blue]: Colour) -> Fill {
    Fill { paint: rgb::Color::new(red, green, blue).into(), ..Fill::default() }
}
