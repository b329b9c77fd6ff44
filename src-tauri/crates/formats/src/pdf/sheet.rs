//! Things placed on A4 pages. All measures are millimetres from the top left corner.

use std::ops::Range;

use super::text::{Colour, Run, Style};

pub const PAGE_WIDTH: f32 = 210.0;
pub const PAGE_HEIGHT: f32 = 297.0;
pub const LEFT: f32 = 25.0;
pub const RIGHT: f32 = 190.0;

/// Where the text starts on all pages but the first.
const TOP: f32 = 30.0;

/// The part of a line's height that is above its baseline.
const ASCENT: f32 = 0.76;

pub const INK: Colour = [0x1b, 0x21, 0x2b];
pub const GREY: Colour = [0x5c, 0x65, 0x73];
pub const HAIRLINE: Colour = [0xd5, 0xd9, 0xdf];
pub const TINT: Colour = [0xf3, 0xf4, 0xf6];

pub const BODY: Style = Style::new(9.0, INK);
pub const LABEL: Style = Style::new(8.0, GREY);
pub const SMALL: Style = Style::new(7.0, GREY);

/// The left and right edge of a column.
pub type Span = Range<f32>;
pub const FULL: Span = LEFT..RIGHT;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

#[derive(Clone)]
pub enum Thing {
    Text(Run),
    Fill(Colour),
    Logo,
}

#[derive(Clone)]
pub struct Placed {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
    pub thing: Thing,
}

impl Placed {
    pub fn baseline(&self) -> f32 {
        self.y + self.height * ASCENT
    }
}

/// A stretch of a page, or a whole one. What is added goes below what it holds.
#[derive(Clone, Default)]
pub struct Block {
    pub things: Vec<Placed>,
    pub height: f32,
}

impl Block {
    pub fn new() -> Self {
        Self::default()
    }

    /// The blocks next to each other, all starting at the top.
    pub fn row(cells: impl IntoIterator<Item = Self>) -> Self {
        cells.into_iter().fold(Self::new(), |row, cell| row.with(0.0, cell))
    }

    pub fn with(mut self, y: f32, other: Self) -> Self {
        self.things.extend(other.things.into_iter().map(|it| Placed { y: it.y + y, ..it }));
        self.height = self.height.max(y + other.height);
        self
    }

    pub fn then(self, other: Self) -> Self {
        let y = self.height;
        self.with(y, other)
    }

    pub fn gap(mut self, height: f32) -> Self {
        self.height += height;
        self
    }

    pub fn thing(mut self, span: Span, height: f32, thing: Thing) -> Self {
        let width = span.end - span.start;
        self.things.push(Placed { x: span.start, y: self.height, width, height, thing });
        self.gap(height)
    }

    pub fn rule(self, span: Span, colour: Colour) -> Self {
        self.thing(span, 0.2, Thing::Fill(colour))
    }

    /// Only for a line or two: a fill is never split between pages.
    pub fn tinted(self, span: Span, colour: Colour) -> Self {
        Self::new().thing(span, self.height, Thing::Fill(colour)).with(0.0, self)
    }

    pub fn text(self, span: Span, style: Style, text: &str) -> Self {
        self.aligned(span, Align::Left, style, text)
    }

    pub fn aligned(self, span: Span, align: Align, style: Style, text: &str) -> Self {
        let lines = text.lines().flat_map(|it| Run::new(it, style).wrapped(span.end - span.start));
        lines.fold(self, |block, run| block.line(&span, align, run))
    }

    /// On one line, in smaller type if it must be.
    pub fn single(self, span: Span, align: Align, style: Style, text: &str) -> Self {
        let run = Run::new(text, style).shrunk_to(span.end - span.start);
        let spare = style.line_height() - run.style.line_height();
        self.gap(spare * ASCENT).line(&span, align, run).gap(spare * (1.0 - ASCENT))
    }

    pub fn figure(self, span: Span, style: Style, text: &str) -> Self {
        self.single(span, Align::Right, style.tabular(), text)
    }

    fn line(self, span: &Span, align: Align, run: Run) -> Self {
        let width = run.width();
        let x = match align {
            Align::Left => span.start,
            Align::Right => span.end - width,
        };
        self.thing(x..x + width, run.style.line_height(), Thing::Text(run))
    }

    /// What ends within `room`, and the rest.
    fn split(self, room: f32) -> (Self, Self) {
        let (above, below): (Vec<_>, Vec<_>) =
            self.things.into_iter().partition(|it| it.y + it.height <= room);
        let cut = below.iter().map(|it| it.y).fold(self.height, f32::min);
        let rest = Self::new().with(-cut, Self { things: below, height: self.height });
        (Self { things: above, height: room }, rest)
    }
}

/// Fills page after page.
pub struct Flow {
    full: Vec<Block>,
    page: Block,
    bottom: f32,
    table_head: Block,
}

impl Flow {
    pub fn new(bottom: f32) -> Self {
        Self { full: Vec::new(), page: Block::new(), bottom, table_head: Block::new() }
    }

    /// Keeps the block in one piece, unless no page could hold it.
    pub fn add(&mut self, mut block: Block) {
        let fresh_room = self.bottom - TOP - self.table_head.height;
        if block.height > self.room() && block.height <= fresh_room {
            self.turn_page();
        }
        // Each turn leaves less: no single thing is as tall as a page.
        while block.height > self.room().max(0.0) {
            let (above, rest) = block.split(self.room());
            self.append(above);
            self.turn_page();
            block = rest;
        }
        self.append(block);
    }

    /// Space that is dropped at the end of a page.
    pub fn gap(&mut self, height: f32) {
        self.page.height += height;
    }

    /// The head stands above the rows on every page, and never alone.
    pub fn table(&mut self, intro: Block, head: Block, rows: impl IntoIterator<Item = Block>) {
        let mut rows = rows.into_iter();
        let start = intro.then(head.clone()).then(rows.next().unwrap_or_default());
        self.add(start);
        if head.height < (self.bottom - TOP) / 3.0 {
            self.table_head = head;
        }
        rows.for_each(|row| self.add(row));
        self.table_head = Block::new();
    }

    /// Turns the page unless this much fits on it.
    pub fn need(&mut self, height: f32) {
        if height > self.room() {
            self.turn_page();
        }
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.full.push(self.page);
        self.full
    }

    fn room(&self) -> f32 {
        self.bottom - self.page.height
    }

    fn append(&mut self, block: Block) {
        self.page = std::mem::take(&mut self.page).then(block);
    }

    fn turn_page(&mut self) {
        let fresh = Block::new().gap(TOP).then(self.table_head.clone());
        self.full.push(std::mem::replace(&mut self.page, fresh));
    }
}
