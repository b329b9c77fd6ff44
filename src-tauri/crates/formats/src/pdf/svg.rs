//! Draws a page as SVG. Text becomes outlines, so the picture needs no font and holds no markup
//! that a user wrote.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustybuzz::ttf_parser::{GlyphId, OutlineBuilder};

use super::logo::Logo;
use super::sheet::{Block, PAGE_HEIGHT, PAGE_WIDTH, Placed, Thing};
use super::text::{Colour, Run};

/// The path of each glyph on the page, by its id in the SVG.
type Outlines = BTreeMap<String, String>;

pub fn draw(page: &Block, logo: Option<&Logo>) -> String {
    let mut outlines = Outlines::new();
    let things = page.things.iter().filter_map(|placed| match &placed.thing {
        Thing::Text(run) => Some(text(placed, run, &mut outlines)),
        Thing::Fill(colour) => Some(format!("<rect {} {}/>", frame(placed), fill(*colour))),
        Thing::Logo => logo.map(|Logo { bytes, media_type, .. }| {
            let data = BASE64_STANDARD.encode(bytes);
            format!(r#"<image {} href="data:{media_type};base64,{data}"/>"#, frame(placed))
        }),
    });
    let things: String = things.collect();
    let outlines: String =
        outlines.iter().map(|(id, path)| format!(r#"<path id="{id}" d="{path}"/>"#)).collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{PAGE_WIDTH}mm\" \
         height=\"{PAGE_HEIGHT}mm\" viewBox=\"0 0 {PAGE_WIDTH} {PAGE_HEIGHT}\">\
         <defs>{outlines}</defs><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>{things}</svg>"
    )
}

fn frame(Placed { x, y, width, height, .. }: &Placed) -> String {
    format!(r#"x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}""#)
}

fn fill([red, green, blue]: Colour) -> String {
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##)
}

fn text(placed: &Placed, run: &Run, outlines: &mut Outlines) -> String {
    let font = run.style.font();
    let units = font.units_per_em();
    let scale = run.style.em() / units;
    let (x, y, fill) = (placed.x, placed.baseline(), fill(run.style.colour));
    let mut group = format!(r#"<g {fill} transform="matrix({scale} 0 0 -{scale} {x:.2} {y:.2})">"#);
    let mut pen = 0.0;
    for glyph in &run.glyphs {
        let number = glyph.glyph_id.to_u32() as u16;
        let id = format!("{}{number}", if run.style.bold { 'b' } else { 'r' });
        let (x, y) = ((pen + glyph.x_offset) * units, glyph.y_offset * units);
        group += &format!(r##"<use href="#{id}" x="{x:.0}" y="{y:.0}"/>"##);
        pen += glyph.x_advance;
        outlines.entry(id).or_insert_with(|| {
            let mut path = Path::default();
            font.face.outline_glyph(GlyphId(number), &mut path);
            path.0
        });
    }
    group + "</g>"
}

#[derive(Default)]
struct Path(String);

impl OutlineBuilder for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0 += &format!("M{x} {y}");
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0 += &format!("L{x} {y}");
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0 += &format!("Q{x1} {y1} {x} {y}");
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0 += &format!("C{x1} {y1} {x2} {y2} {x} {y}");
    }

    fn close(&mut self) {
        self.0.push('Z');
    }
}
