//! Blobs: a version byte, then a zstd frame with its own checksum.

use std::cell::RefCell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use zstd::bulk::{Compressor, Decompressor};

use crate::error::{Error, Result};

const VERSION: u8 = 1;
const LEVEL: i32 = 1;

/// No blob of ours is near this, so a damaged length cannot exhaust the memory.
const LARGEST: usize = 1 << 30;

thread_local! {
    // Making a context takes longer than packing a small blob.
    static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

pub fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    let frame = COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.set_compression_level(LEVEL)?;
        compressor.include_checksum(true)?;
        compressor.compress(bytes)
    })?;
    Ok([&[VERSION], frame.as_slice()].concat())
}

pub fn decompress(blob: &[u8]) -> Result<Vec<u8>> {
    let frame = blob.strip_prefix(&[VERSION]).ok_or_else(|| Error::damaged("unknown blob"))?;
    let size = zstd::zstd_safe::get_frame_content_size(frame).map_err(Error::damaged)?;
    let size = size.map_or(0, |size| size as usize).min(LARGEST);
    DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(frame, size)).map_err(Error::damaged)
}

pub fn pack(value: &impl Serialize) -> Result<Vec<u8>> {
    compress(&postcard::to_stdvec(value)?)
}

pub fn unpack<T: DeserializeOwned>(blob: &[u8]) -> Result<T> {
    Ok(postcard::from_bytes(&decompress(blob)?)?)
}
