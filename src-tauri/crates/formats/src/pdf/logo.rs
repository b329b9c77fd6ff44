//! The seller's logo.

use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError};

use imagesize::ImageType;
use krilla::image::Image;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::PdfError;

const MAX_BYTES: usize = 1024 * 1024;
const MAX_SIDE: usize = 3000;

pub struct Logo {
    pub bytes: Vec<u8>,
    pub media_type: &'static str,
    pub image: Image,
}

impl Logo {
    /// Decoding takes longer than all the rest of a PDF, so the latest logo is kept.
    pub fn read(bytes: &[u8]) -> Result<Arc<Self>, PdfError> {
        static LATEST: Mutex<Option<Arc<Logo>>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        match &*latest {
            Some(logo) if logo.bytes == bytes => Ok(logo.clone()),
            _ => Ok(latest.insert(Arc::new(Self::decode(bytes)?)).clone()),
        }
    }

    fn decode(bytes: &[u8]) -> Result<Self, PdfError> {
        let kind = imagesize::image_type(bytes).map_err(|_| PdfError::LogoFormat)?;
        let size = imagesize::blob_size(bytes).map_err(|_| PdfError::LogoDamaged)?;
        if bytes.len() > MAX_BYTES || size.width.max(size.height) > MAX_SIDE {
            return Err(PdfError::LogoTooLarge);
        }
        let (media_type, image) = match kind {
            ImageType::Png => ("image/png", Image::from_png(bytes.to_vec().into(), false)),
            ImageType::Jpeg => {
                check_jpeg(bytes)?;
                ("image/jpeg", Image::from_jpeg(bytes.to_vec().into(), false))
            }
            _ => return Err(PdfError::LogoFormat),
        };
        let image = image.map_err(|_| PdfError::LogoDamaged)?;
        Ok(Self { bytes: bytes.to_vec(), media_type, image })
    }

    /// Its width and height when it is as large as these allow.
    pub fn fitted(&self, width: f32, height: f32) -> (f32, f32) {
        let (across, down) = self.image.size();
        let scale = (width / across as f32).min(height / down as f32);
        (across as f32 * scale, down as f32 * scale)
    }
}

/// A JPEG goes into the PDF as it is, so nothing else would notice its faults.
fn check_jpeg(bytes: &[u8]) -> Result<(), PdfError> {
    let strict = DecoderOptions::default().set_strict_mode(true);
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(bytes), strict);
    decoder.decode().map_err(|_| PdfError::LogoDamaged)?;
    match decoder.input_colorspace() {
        Some(colours) if colours.num_components() == 4 => Err(PdfError::LogoCmyk),
        _ => Ok(()),
    }
}
