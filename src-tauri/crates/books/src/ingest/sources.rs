//! The column mapping that is remembered for each source.

use std::ops::ControlFlow;

use einmal_billing::event::DEFAULT_SOURCE;
use einmal_formats::events::{self as reader, ReadError};

use super::{ReadOptions, UsageFile, context};
use crate::store::{Db, Json};
use crate::{Books, Caller, Result};

fn source(options: &ReadOptions) -> &str {
    options.source.as_deref().unwrap_or(DEFAULT_SOURCE)
}

impl Books {
    /// The file with its source's mapping, unless it has its own or lacks the mapped columns.
    ///
    /// Number and date styles are never remembered: the next file may come from another computer.
    pub(super) fn with_mapping(&self, caller: &Caller, file: &UsageFile) -> Result<UsageFile> {
        let sql = "SELECT columns FROM column_mappings WHERE source = $1";
        let (setup, remembered) = self
            .store
            .read(|db| Ok((self.setup(db)?, db.optional(sql, source(&file.options))?)))?;
        let Some(Json(columns)) = remembered.filter(|_| file.options.columns.is_empty()) else {
            return Ok(file.clone());
        };
        let options = ReadOptions { columns, ..file.options.clone() };
        let context = context(&setup, caller.now, options);
        Ok(match reader::read_file(&file.path, &context, |_, _| ControlFlow::Break(())) {
            Err(ReadError::MissingColumns { .. }) => file.clone(),
            _ => UsageFile { options: context.options, ..file.clone() },
        })
    }
}

pub fn remember(db: &mut Db, options: &ReadOptions) -> Result<()> {
    if !options.columns.is_empty() {
        let sql = "INSERT INTO column_mappings VALUES ($1, $2)
                   ON CONFLICT (source) DO UPDATE SET columns = excluded.columns";
        db.execute(sql, (source(options), Json(&options.columns)))?;
    }
    Ok(())
}
