//! Finishes imports that were killed, and sorts new usage so that the next run is quick.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use einmal_books::{Books, Caller, Result};

use crate::{ACTOR, report};

const LOOK_EVERY: Duration = Duration::from_secs(5);

/// Goes on until the other end of `alive` is dropped.
pub fn run(books: &Books, alive: &Receiver<()>) {
    let mut upkeep = Upkeep { backlog: 0, caught_up: Instant::now() };
    books.warm_up().unwrap_or_else(|problem| report(&problem));
    loop {
        upkeep.look(books).unwrap_or_else(|problem| report(&problem));
        if alive.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Disconnected) {
            return;
        }
    }
}

struct Upkeep {
    /// At the last look.
    backlog: u64,
    caught_up: Instant,
}

impl Upkeep {
    fn look(&mut self, books: &Books) -> Result<()> {
        let caller = Caller::new(ACTOR, chrono::Utc::now());
        books.finish_abandoned_imports(&caller)?;
        let before = std::mem::replace(&mut self.backlog, books.backlog()?);
        if is_due(self.backlog, self.backlog == before, self.caught_up.elapsed()) {
            books.catch_up(&caller)?;
            self.caught_up = Instant::now();
        }
        Ok(())
    }
}

/// Each catch-up adds a block for every account and metric, so a trickle is left to gather.
fn is_due(backlog: u64, is_idle: bool, waited: Duration) -> bool {
    match backlog {
        0 => false,
        1..10_000 => is_idle && waited > Duration::from_secs(3600),
        10_000..300_000 => is_idle,
        _ => true,
    }
}
