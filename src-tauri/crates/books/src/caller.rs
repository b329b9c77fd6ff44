//! Who calls a use case, and when.

use std::ops::ControlFlow;
use std::sync::Arc;

use einmal_billing::calendar::Instant;
use serde::Serialize;
use ts_rs::TS;

use crate::error::{Code, Error, Result};

#[derive(Clone)]
pub struct Caller {
    /// As the audit log names them.
    pub actor: String,
    pub now: Instant,
    watcher: Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>,
}

#[derive(Clone, Copy, Debug, Serialize, TS)]
pub struct Progress {
    pub stage: Stage,
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Counts bytes.
    Reading,
    /// Counts events. The file is stored by now, and its import can no longer be cancelled.
    Matching,
    /// Counts events, and cannot be cancelled.
    Sorting,
    /// Counts customers in periods.
    Pricing,
    /// Counts documents.
    Issuing,
    /// Counts documents.
    Exporting,
}

impl Caller {
    pub fn new(actor: impl Into<String>, now: Instant) -> Self {
        Self { actor: actor.into(), now, watcher: Arc::new(|_| ControlFlow::Continue(())) }
    }

    /// The person who is logged in, at this moment.
    pub fn logged_in() -> Self {
        Self::new(whoami::username().unwrap_or_else(|_| "unknown".into()), chrono::Utc::now())
    }

    /// The watcher is told of long work. It cancels the work by answering `Break`.
    #[must_use]
    pub fn watched(
        self,
        watcher: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Arc::new(watcher), ..self }
    }

    /// An error if the watcher cancels.
    pub(crate) fn progress(&self, stage: Stage, done: u64, total: u64) -> Result<()> {
        match (self.watcher)(Progress { stage, done, total }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => {
                Err(Error::new(Code::Cancelled, "Cancelled. Nothing changed."))
            }
        }
    }

    /// For work that must be finished once it has begun.
    pub(crate) fn inform(&self, stage: Stage, done: u64, total: u64) {
        let _ = self.progress(stage, done, total);
    }
}
