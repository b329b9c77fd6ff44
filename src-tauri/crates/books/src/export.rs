//! Writes e-invoices and DATEV files. Both are stored once, and come back byte for byte.

use std::io::Write;
use std::path::{Path, PathBuf};

use einmal_billing::calendar::{Instant, Period};
use einmal_billing::document::Issued;
use einmal_billing::posting::Posting;
use einmal_billing::setup::Setup;
use einmal_formats::datev::{self, Booking, Client};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::error::{Code, Error, Result};
use crate::store::{Db, Json, Name, blob};
use crate::{Books, Caller, Stage};

#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    Number(String),
    Period(Period),
}

/// XRechnung in either syntax, or ZUGFeRD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Ubl,
    Cii,
    Pdf,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Exported {
    pub files: Vec<PathBuf>,
    /// Given if this month went to DATEV before. A second import there would book it twice.
    pub first_exported_at: Option<Instant>,
}

impl Books {
    /// Each file is named by its number, with `_` for the signs that a file name cannot have.
    pub fn export_documents(
        &self,
        caller: &Caller,
        selection: &Selection,
        format: Format,
        folder: &Path,
    ) -> Result<Exported> {
        let (subject, numbers): (String, Vec<String>) = self.store.read(|db| match selection {
            Selection::Number(number) => {
                let found =
                    db.optional("SELECT number FROM documents WHERE number = $1", number)?;
                Ok((
                    number.clone(),
                    vec![found.ok_or_else(|| Error::not_found("issued document", number))?],
                ))
            }
            Selection::Period(period) => {
                let sql = "SELECT number FROM documents WHERE period = $1 ORDER BY place";
                Ok((period.to_string(), db.all(sql, *period)?))
            }
        })?;
        let (extension, action) = match format {
            Format::Ubl | Format::Cii => ("xml", "export_xrechnung"),
            Format::Pdf => self.ensure_pdfs(caller, &numbers).map(|()| ("pdf", "export_pdf"))?,
        };
        let mut files = Vec::new();
        for chunk in numbers.chunks(256) {
            caller.inform(Stage::Exporting, files.len() as u64, numbers.len() as u64);
            let sql = "SELECT n.column1, data FROM ({rows}) AS n
                       LEFT JOIN einvoices ON number = n.column1 AND format = n.column2";
            let stored =
                self.store.read(|db| db.all_for(sql, chunk.iter().map(|it| (it, Name(format)))))?;
            let name = |number: String| format!("{}.{extension}", number.replace(['/', '*'], "_"));
            files.extend(write_all(
                folder,
                stored.into_iter().map(|(number, data)| (name(number), data)).collect(),
            )?);
        }
        self.store.write(|db| audit::record(db, caller, [Action::new(action, subject)]))?;
        Ok(Exported { files, first_exported_at: None })
    }

    /// Only a closed month is exported.
    pub fn export_datev(&self, caller: &Caller, month: Period, folder: &Path) -> Result<Exported> {
        self.store.write(|db| {
            let sql = "SELECT at FROM closings WHERE month >= $1 ORDER BY month LIMIT 1";
            let closed_at = db.optional(sql, month)?.ok_or_else(|| {
                Error::new(
                    Code::MonthOpen,
                    format!("{month} is still open, so its postings can change."),
                )
                .next("Close it, and then export it.")
            })?;
            let first_exported_at = first_exported_at(db, month)?;
            if first_exported_at.is_some() {
                audit::prevented(db, caller, "export", &month.to_string())?;
            } else {
                let setup = self.setup(db)?;
                for datev::File { name, bytes } in datev_files(db, &setup, month, closed_at)? {
                    let row = (month, name, caller.now, &caller.actor, blob::compress(&bytes)?);
                    db.execute("INSERT INTO exports VALUES ($1, $2, $3, $4, $5)", row)?;
                }
            }
            audit::record(db, caller, [Action::new("export_datev", month)])?;
            // Written before the commit: a month counts as exported only once its files are there.
            let stored =
                db.all("SELECT name, data FROM exports WHERE month = $1 ORDER BY name", month)?;
            Ok(Exported { files: write_all(folder, stored)?, first_exported_at })
        })
    }
}

pub(crate) fn first_exported_at(db: &mut Db, month: Period) -> Result<Option<Instant>> {
    db.one("SELECT MIN(at) FROM exports WHERE month = $1", month)
}

fn datev_files(
    db: &mut Db,
    setup: &Setup,
    month: Period,
    closed_at: Instant,
) -> Result<Vec<datev::File>> {
    let settings = &setup.datev;
    let Some((consultant, client)) = settings.consultant.zip(settings.client) else {
        return Err(Error::new(Code::MissingSetup, "datev.consultant or datev.client is missing.")
            .next("Ask the tax adviser for the Beraternummer and Mandantennummer, and add them to the setup."));
    };
    let client = Client {
        consultant,
        client,
        accounts: setup.accounts(),
        fiscal_year_start_month: (settings.fiscal_year_start_month())
            .ok_or_else(|| Error::damaged("datev.fiscal_year_start"))?,
        locked: settings.locked,
    };
    // A posting without its document stops the export, where a plain join would drop it.
    let sql = "SELECT p.body, d.body FROM postings p LEFT JOIN documents d USING (number)
               WHERE month = $1 ORDER BY place, key";
    let rows = db.all::<(Json<Posting>, Json<Issued>)>(sql, month)?;
    let bookings =
        rows.iter().map(|(Json(posting), Json(issued))| Booking { posting, issued }).collect_vec();
    let buyers = bookings.iter().map(|booking| &booking.issued.buyer).collect_vec();
    let created = setup.calendar().local(closed_at);
    let mut files = datev::batch(&client, month, created, &bookings);
    files.extend(datev::debtors(&client, month, created, &buyers));
    Ok(files)
}

/// Each file appears whole or not at all.
fn write_all(folder: &Path, blobs: Vec<(String, Vec<u8>)>) -> Result<Vec<PathBuf>> {
    std::fs::create_dir_all(folder).map_err(|problem| Error::file(folder, problem))?;
    let files = blobs.iter().map(|(name, data)| {
        let (path, partial) =
            (folder.join(name), folder.join(format!(".{name}.{}", std::process::id())));
        let bytes = blob::decompress(data)?;
        std::fs::File::create(&partial)
            .and_then(|mut file| file.write_all(&bytes))
            .and_then(|()| std::fs::rename(&partial, &path))
            .map_err(|problem| Error::file(&path, problem))?;
        Ok(path)
    });
    files.collect()
}
