//! Documents as pages. The PDF is made at its first export, and is then stored like the XML.

use einmal_billing::document::Issued;
use einmal_formats::pdf::{self, PdfError};
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use crate::audit::{self, Action};
use crate::error::{Code, Error, Result};
use crate::export::Format;
use crate::store::{Db, Json, Name, blob};
use crate::{Books, Caller, Stage};

impl From<PdfError> for Error {
    fn from(problem: PdfError) -> Self {
        Self::new(Code::File, format!("The PDF cannot be made: {problem}."))
    }
}

fn logo(db: &mut Db, digest: Option<&String>) -> Result<Option<Vec<u8>>> {
    digest.map(|digest| db.one("SELECT data FROM images WHERE digest = $1", digest)).transpose()
}

pub(crate) fn pages(db: &mut Db, document: &Issued) -> Result<Vec<String>> {
    Ok(pdf::pages(document, logo(db, document.seller.logo.as_ref())?.as_deref())?)
}

impl Books {
    /// As SVG, by number or id. A draft that lacks data has none.
    pub fn pages(&self, caller: &Caller, id: &str) -> Result<Vec<String>> {
        self.store
            .read(|db| self.frozen(db, caller, id)?.map_or(Ok(Vec::new()), |it| pages(db, &it)))
    }

    /// Makes and stores the PDFs that these documents do not have yet.
    pub(crate) fn ensure_pdfs(&self, caller: &Caller, numbers: &[String]) -> Result<()> {
        const AT_ONCE: usize = 64;
        let sql = "SELECT body, data FROM documents JOIN einvoices USING (number)
                   WHERE number IN ({rows}) AND format = 'cii'
                     AND NOT EXISTS (SELECT 1 FROM einvoices p WHERE p.number = documents.number AND p.format = 'pdf')";
        for (chunk, done) in numbers.chunks(AT_ONCE).zip((0..).step_by(AT_ONCE)) {
            caller.progress(Stage::Exporting, done, numbers.len() as u64)?;
            let (documents, logos) = self.store.read(|db| {
                let documents: Vec<(Json<Issued>, Vec<u8>)> = db.all_for(sql, chunk)?;
                let digests = documents.iter().map(|(Json(it), _)| it.seller.logo.clone()).unique();
                let logos = digests.map(|digest| Ok((digest.clone(), logo(db, digest.as_ref())?)));
                let logos = logos.collect::<Result<HashMap<_, _>>>()?;
                Ok((documents, logos))
            })?;
            let made = documents.par_iter().map(|(Json(issued), cii)| {
                let bytes = pdf::zugferd(
                    issued,
                    &blob::decompress(cii)?,
                    logos[&issued.seller.logo].as_deref(),
                )?;
                Ok((&issued.number, blob::compress(&bytes)?, audit::digest([bytes.as_slice()])))
            });
            let made = made.collect::<Result<Vec<_>>>()?;
            self.store.write(|db| {
                for (number, data, digest) in made {
                    // Another export may have been quicker. Its bytes stand.
                    let sql = "INSERT INTO einvoices VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
                    if db.execute(sql, (number, Name(Format::Pdf), data))? == 1 {
                        audit::record(db, caller, [Action::new("render", number).sealing(digest)])?;
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
