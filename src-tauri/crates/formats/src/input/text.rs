//! A sliding window on a file's text, so that a parser sees each row whole and copies nothing.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use super::{Input, MAX_ROW, ReadError};

/// A row past `MAX_ROW` is rejected. Past this it is no row, and the file is refused.
const MAX_SKIPPED: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Text {
    input: Option<Input>,
    ended: bool,
    /// None while all was ASCII, which tells nothing about the encoding.
    decoder: Option<Decoder>,
    had_bad_bytes: bool,
    buffer: String,
    at: usize,
    line_ends: u64,
}

impl Text {
    /// Text in whichever encoding it turns out to have.
    pub fn detect(input: Input) -> Self {
        Self { input: Some(input), ..Self::default() }
    }

    /// UTF-8, unless a byte order mark says otherwise.
    pub fn unicode(input: Input) -> Self {
        Self { decoder: Some(UTF_8.new_decoder()), ..Self::detect(input) }
    }

    pub fn of(text: &str) -> Self {
        Self { buffer: text.to_owned(), ..Self::default() }
    }

    /// Makes `rest` longer than the longest row, unless the file ends first.
    #[inline]
    pub fn fill(&mut self) -> Result<(), ReadError> {
        while self.buffer.len() - self.at < MAX_ROW + 8 && !self.ended {
            self.decode_more()?;
        }
        Ok(())
    }

    fn decode_more(&mut self) -> Result<(), ReadError> {
        let Some(input) = &mut self.input else {
            self.ended = true;
            return Ok(());
        };
        self.buffer.drain(..std::mem::take(&mut self.at));
        self.ended = !input.read_more()?;
        if self.decoder.is_none() && !input.pending.is_ascii() {
            input.read_more()?;
            let from = Encoding::ascii_valid_up_to(&input.pending).saturating_sub(16);
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&input.pending[from..input.pending.len().min(from + 8192)], false);
            self.decoder = Some(detector.guess(Some(b"de"), Utf8Detection::Allow).new_decoder());
        }
        match &mut self.decoder {
            None => self.buffer.push_str(str::from_utf8(&input.pending).unwrap_or_default()),
            Some(decoder) => {
                self.buffer
                    .reserve(decoder.max_utf8_buffer_length(input.pending.len()).unwrap_or(0));
                let (.., bad) =
                    decoder.decode_to_string(&input.pending, &mut self.buffer, self.ended);
                self.had_bad_bytes |= bad;
            }
        }
        input.pending.clear();
        Ok(())
    }

    /// The text ahead, cut a little past the longest row.
    #[inline]
    pub fn rest(&self) -> &str {
        &self.buffer[self.at..self.buffer.floor_char_boundary(self.at + MAX_ROW + 8)]
    }

    #[inline]
    pub fn advance(&mut self, length: usize) {
        let ahead = &self.buffer.as_bytes()[self.at..];
        let ends = memchr::memchr2_iter(b'\n', b'\r', &ahead[..length]);
        self.line_ends += ends.filter(|&at| !ahead[at..].starts_with(b"\r\n")).count() as u64;
        self.at += length;
    }

    /// Moves on to where `end` finds one in the text ahead. False if the file ends first.
    pub fn skip_to(
        &mut self,
        mut end: impl FnMut(&str) -> Option<usize>,
    ) -> Result<bool, ReadError> {
        let line = self.line();
        for _ in 0..MAX_SKIPPED / MAX_ROW {
            self.fill()?;
            let rest = self.rest();
            // A CR at the window's edge may be half of a line end.
            let rest = rest.strip_suffix('\r').filter(|rest| !rest.is_empty()).unwrap_or(rest);
            let found = end(rest);
            if found.is_none() && rest.is_empty() {
                return Ok(false);
            }
            self.advance(found.unwrap_or(rest.len()));
            if found.is_some() {
                return Ok(true);
            }
        }
        Err(ReadError::PastLimit(format!("line {line} goes on for over {} MB", MAX_SKIPPED >> 20)))
    }

    pub fn skip_line(&mut self) -> Result<bool, ReadError> {
        self.skip_to(|rest| memchr::memchr2(b'\n', b'\r', rest.as_bytes()))
    }

    /// Moves past blank space, and byte order marks left by joining files. False at the end.
    #[inline]
    pub fn skip_blank(&mut self, blank: impl Fn(char) -> bool) -> Result<bool, ReadError> {
        loop {
            self.fill()?;
            let rest = &self.buffer[self.at..];
            if let Some(after) = rest.strip_prefix('\n') {
                self.at = self.buffer.len() - after.len();
                self.line_ends += 1;
                continue;
            }
            match rest.chars().next() {
                Some(next) if matches!(next, '\r' | '\u{feff}') || blank(next) => {
                    self.line_ends += u64::from(next == '\r' && !rest.starts_with("\r\n"));
                    self.at += next.len_utf8();
                }
                next => return Ok(next.is_some()),
            }
        }
    }

    pub fn line(&self) -> u64 {
        self.line_ends + 1
    }

    /// The bytes of the file that have been read.
    pub fn progress(&self) -> u64 {
        self.input.as_ref().map_or(0, |input| input.progress.get())
    }

    pub fn encoding(&self) -> &'static str {
        self.decoder.as_ref().map_or(UTF_8, Decoder::encoding).name()
    }

    /// Why a row cannot be read at all, whatever its format.
    #[inline]
    pub fn fault_in(&self, row: &str) -> Option<String> {
        if row.len() > MAX_ROW {
            return Some(format!("the row is longer than {} KB", MAX_ROW >> 10));
        }
        (self.had_bad_bytes && row.contains(char::REPLACEMENT_CHARACTER)).then(|| {
            format!("the row holds bytes that are not {}; save the file as UTF-8", self.encoding())
        })
    }
}

#[inline]
pub(crate) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())]
}
