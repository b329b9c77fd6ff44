//! What every importer starts from: a file's bytes, its text, and why it cannot be read.

mod error;
mod text;

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::rc::Rc;

pub use error::ReadError;
pub(crate) use error::{excerpt, quoted};
pub(crate) use text::{Text, first_line};

/// The longest row, in bytes of UTF-8.
pub const MAX_ROW: usize = 64 << 10;

const CHUNK: usize = 128 << 10;

/// A file's bytes, unpacked if it is gzipped. Its name is never consulted.
pub(crate) struct Input {
    reader: Box<dyn Read>,
    /// Read from the file, but not yet handed on.
    pending: Vec<u8>,
    progress: Rc<Cell<u64>>,
    pub gzipped: bool,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let progress = Rc::default();
        let mut file = BufReader::new(Counted(File::open(path)?, Rc::clone(&progress)));
        let gzipped = file.fill_buf()?.starts_with(&[0x1f, 0x8b]);
        let reader: Box<dyn Read> = match gzipped {
            true => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
            false => Box::new(file),
        };
        let mut input = Self { reader, pending: Vec::new(), progress, gzipped };
        input.read_more()?;
        Ok(input)
    }

    pub fn starts_with(&self, magic: &[u8]) -> bool {
        self.pending.starts_with(magic)
    }

    pub fn is_zip(&self) -> bool {
        self.starts_with(b"PK\x03\x04")
    }

    /// A table may begin with a bracket too, as in `[id],[account]`, so two characters count.
    pub fn opens_as_json(&self) -> bool {
        let mut marks = self.pending.iter().filter(|byte| byte.is_ascii_graphic());
        matches!((marks.next(), marks.next()), (Some(b'{'), _) | (Some(b'['), Some(b'{' | b']')))
    }

    /// Whether a line near the start is a JSON object, as in a log whose head was cut off.
    pub fn has_json_lines(&self) -> bool {
        let mut lines = self.pending.split(|byte| *byte == b'\n').take(3).map(<[u8]>::trim_ascii);
        lines.any(|line| line.starts_with(b"{\"") && line.ends_with(b"}"))
    }

    /// All the bytes, unless there are more than `limit`.
    pub fn into_bytes(mut self, limit: usize) -> Result<Option<Vec<u8>>, ReadError> {
        while self.pending.len() <= limit {
            if !self.read_more()? {
                return Ok(Some(self.pending));
            }
        }
        Ok(None)
    }

    /// False at the end of the file.
    fn read_more(&mut self) -> Result<bool, ReadError> {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        self.pending.reserve(CHUNK);
        match self.reader.by_ref().take(CHUNK as u64).read_to_end(&mut self.pending) {
            Ok(count) => Ok(count > 0),
            Err(error) if matches!(error.kind(), InvalidData | InvalidInput | UnexpectedEof) => {
                Err(ReadError::Damaged(format!("its gzip data cannot be unpacked ({error})")))
            }
            Err(error) => Err(error.into()),
        }
    }
}

struct Counted(File, Rc<Cell<u64>>);

impl Read for Counted {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(into)?;
        self.1.set(self.1.get() + count as u64);
        Ok(count)
    }
}
