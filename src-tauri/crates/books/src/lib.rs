//! The books of one company: the database, and a module for each use case.
//!
//! Every use case is a method of [`Books`]. It loads, calls a rule of [`billing`] and saves, in
//! one transaction. The calls block, and one `Books` can serve many threads.

pub mod adjust;
pub mod alerts;
pub mod audit;
mod caller;
pub mod check;
pub mod close;
pub mod correct;
mod decisions;
pub mod deliveries;
mod demo;
pub mod documents;
pub mod drafts;
mod error;
mod events;
pub mod export;
pub mod finalize;
pub mod health;
pub mod ingest;
pub mod ledger;
pub mod periods;
mod render;
pub mod review;
pub mod run;
pub mod setup;
mod store;
mod survey;
pub mod tokens;
pub mod trace;
mod usage;

use std::path::Path;

pub use einmal_billing as billing;
pub use einmal_formats as formats;

pub use self::caller::{Caller, Progress, Stage};
pub use self::error::{Code, Error, Result};
pub use self::events::EventView;
use self::store::Store;

pub struct Books {
    store: Store,
    setup: setup::Cache,
    invoiced: ingest::InvoicedCache,
}

impl Books {
    /// Creates books, or opens those that are there.
    pub fn init(path: &Path, caller: &Caller) -> Result<Self> {
        let (store, new) = Store::create(path)?;
        if new {
            store.write(|db| audit::record(db, caller, [audit::Action::new("init", "")]))?;
        }
        Ok(Self::over(store))
    }

    pub fn open(path: &Path) -> Result<Self> {
        Store::open(path).map(Self::over)
    }

    fn over(store: Store) -> Self {
        Self { store, setup: setup::Cache::default(), invoiced: ingest::InvoicedCache::default() }
    }

    pub fn path(&self) -> &Path {
        self.store.path()
    }

    /// Grows with every change by anyone, so that a window knows when to look again.
    pub fn version(&self) -> Result<u64> {
        self.store.read(|db| db.one("SELECT COALESCE(MAX(id), 0) FROM audit_log", ()))
    }
}
