//! Text as glyphs of the embedded font, broken into lines.

use std::ops::Range;
use std::sync::LazyLock;

use krilla::text::{GlyphId, KrillaGlyph};
use rustybuzz::ttf_parser::Tag;
use rustybuzz::{Direction, Face, Feature, ShapePlan, UnicodeBuffer, script};
use unicode_linebreak::linebreaks;
use unicode_normalization::UnicodeNormalization;

pub const POINTS_PER_MM: f32 = 72.0 / 25.4;

/// PDF/A forbids a font's own mark for a character that it lacks.
const STAND_IN: char = '□';

pub struct Font {
    pub face: Face<'static>,
    pub embedded: krilla::text::Font,
    prose: ShapePlan,
    figures: ShapePlan,
}

impl Font {
    fn parse(bytes: &'static [u8]) -> Self {
        let face = Face::from_slice(bytes, 0).expect("the built-in font is sound");
        let plan = |features: &[Feature]| {
            ShapePlan::new(&face, Direction::LeftToRight, Some(script::LATIN), None, features)
        };
        Self {
            embedded: krilla::text::Font::new(bytes.into(), 0).expect("the built-in font is sound"),
            prose: plan(&[]),
            figures: plan(&[Feature::new(Tag::from_bytes(b"tnum"), 1, ..)]),
            face,
        }
    }

    pub fn units_per_em(&self) -> f32 {
        self.face.units_per_em() as f32
    }

    fn printable(&self, text: &str) -> String {
        let printed = text.nfc().filter_map(|character| match character {
            // Soft hyphens, joiners, marks of direction and the like have no shape.
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => None,
            '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => None,
            '\u{a0}' => Some(character),
            _ if character.is_whitespace() || character.is_control() => Some(' '),
            _ if self.face.glyph_index(character).is_some() => Some(character),
            _ => Some(STAND_IN),
        });
        printed.collect()
    }
}

pub type Colour = [u8; 3];

#[derive(Clone, Copy)]
pub struct Style {
    pub points: f32,
    pub colour: Colour,
    pub bold: bool,
    /// All digits are equally wide, so that they line up in a column.
    pub tabular: bool,
}

impl Style {
    pub const fn new(points: f32, colour: Colour) -> Self {
        Self { points, colour, bold: false, tabular: false }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    pub const fn tabular(self) -> Self {
        Self { tabular: true, ..self }
    }

    pub fn font(self) -> &'static Font {
        static REGULAR: LazyLock<Font> =
            LazyLock::new(|| Font::parse(include_bytes!("../../fonts/Inter-Regular.otf")));
        static BOLD: LazyLock<Font> =
            LazyLock::new(|| Font::parse(include_bytes!("../../fonts/Inter-SemiBold.otf")));
        if self.bold { &BOLD } else { &REGULAR }
    }

    /// The font size in millimetres.
    pub fn em(self) -> f32 {
        self.points / POINTS_PER_MM
    }

    pub fn line_height(self) -> f32 {
        self.em() * 1.4
    }
}

/// One line of text. The measures of its glyphs are in ems.
#[derive(Clone)]
pub struct Run {
    pub text: String,
    pub glyphs: Vec<KrillaGlyph>,
    pub style: Style,
}

impl Run {
    pub fn new(text: &str, style: Style) -> Self {
        let font = style.font();
        let text = font.printable(text);
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(&text);
        buffer.set_direction(Direction::LeftToRight);
        // The font treats Greek and Cyrillic as it treats Latin, so one plan serves all three.
        buffer.set_script(script::LATIN);
        let plan = if style.tabular { &font.figures } else { &font.prose };
        let shaped = rustybuzz::shape_with_plan(&font.face, plan, buffer);

        let infos = shaped.glyph_infos();
        let ems = |units: i32| units as f32 / font.units_per_em();
        let glyphs = infos.iter().zip(shaped.glyph_positions()).map(|(info, position)| {
            let next = infos.get(infos.partition_point(|other| other.cluster <= info.cluster));
            KrillaGlyph {
                glyph_id: GlyphId::new(info.glyph_id),
                text_range: info.cluster as usize
                    ..next.map_or(text.len(), |it| it.cluster as usize),
                x_advance: ems(position.x_advance),
                x_offset: ems(position.x_offset),
                y_offset: ems(position.y_offset),
                y_advance: 0.0,
                location: None,
            }
        });
        Self { glyphs: glyphs.collect(), text, style }
    }

    pub fn width(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.x_advance).sum::<f32>() * self.style.em()
    }

    /// Smaller if it must be: a number that is broken over two lines would be misread.
    pub fn shrunk_to(mut self, width: f32) -> Self {
        self.style.points *= (width / self.width()).min(1.0);
        self
    }

    /// Breaks between words, and within a word only if it is wider than a line.
    pub fn wrapped(&self, width: f32) -> Vec<Self> {
        let breaks: Vec<usize> = linebreaks(&self.text).map(|(byte, _)| byte).collect();
        let mut lines = Vec::new();
        let mut start = 0;
        while start < self.glyphs.len() {
            let end = self.end_of_line(start, width, &breaks);
            lines.extend(self.part(start..end));
            start = end;
        }
        lines
    }

    fn end_of_line(&self, start: usize, width: f32, breaks: &[usize]) -> usize {
        let (mut used, mut last_break) = (0.0, None);
        for (index, glyph) in self.glyphs.iter().enumerate().skip(start) {
            let starts_letter =
                index > start && glyph.text_range != self.glyphs[index - 1].text_range;
            if starts_letter && breaks.binary_search(&glyph.text_range.start).is_ok() {
                last_break = Some(index);
            }
            used += glyph.x_advance * self.style.em();
            if used > width && starts_letter && !self.is_space(glyph) {
                return last_break.unwrap_or(index);
            }
        }
        self.glyphs.len()
    }

    fn is_space(&self, glyph: &KrillaGlyph) -> bool {
        &self.text[glyph.text_range.clone()] == " "
    }

    /// These glyphs without trailing spaces, unless nothing is left.
    fn part(&self, glyphs: Range<usize>) -> Option<Self> {
        let glyphs = &self.glyphs[glyphs];
        let last = glyphs.iter().rposition(|glyph| !self.is_space(glyph))?;
        let (from, to) = (glyphs[0].text_range.start, glyphs[last].text_range.end);
        let moved = glyphs[..=last].iter().map(|glyph| KrillaGlyph {
            text_range: glyph.text_range.start - from..glyph.text_range.end - from,
            ..glyph.clone()
        });
        Some(Self { text: self.text[from..to].into(), glyphs: moved.collect(), style: self.style })
    }
}
