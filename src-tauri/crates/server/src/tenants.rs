//! The books that one server writes to, each with its two threads.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use einmal_books::tokens::Sender;
use einmal_books::{Books, Result};

use crate::writer::Queue;
use crate::{Limits, upkeep};

/// A thread that is busy for longer is left to itself. Nobody waits for an answer from it, and
/// what it does is safe to break off.
const LAST_WAIT: Duration = Duration::from_secs(5);

pub struct Tenant {
    /// Its place among the server's books, from 1.
    pub label: String,
    pub queue: Queue,
    books: Arc<Books>,
    _upkeep: mpsc::Sender<()>,
}

/// Dropping them ends their threads.
pub struct Tenants(Vec<Arc<Tenant>>);

/// Is disconnected once all threads have ended.
pub struct Workers(mpsc::Receiver<()>);

impl Tenants {
    pub fn start(books: Vec<Arc<Books>>, limits: Limits) -> (Self, Workers) {
        let (working, workers) = mpsc::channel();
        let tenants = (1_u32..).zip(books).map(|(place, books)| {
            let (queue, writer) = Queue::new(limits);
            let (_upkeep, alive) = mpsc::channel();
            spawn(&books, &working, move |books| writer.run(books));
            spawn(&books, &working, move |books| upkeep::run(books, &alive));
            Arc::new(Tenant { label: place.to_string(), queue, books, _upkeep })
        });
        (Self(tenants.collect()), Workers(workers))
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Tenant>> {
        self.0.iter()
    }

    /// Asks the books each time, so that a revocation by anyone holds at once. A fault in one
    /// tenant's books does not keep the others from sending.
    pub fn of_token(&self, token: &str) -> Result<Option<(Arc<Tenant>, Sender)>> {
        let mut unknown = Ok(None);
        for tenant in self.iter() {
            match tenant.books.sender(token, chrono::Utc::now()) {
                Ok(Some(sender)) => return Ok(Some((tenant.clone(), sender))),
                Ok(None) => {}
                Err(problem) => unknown = Err(problem),
            }
        }
        unknown
    }
}

fn spawn(
    books: &Arc<Books>,
    working: &mpsc::Sender<()>,
    work: impl FnOnce(&Books) + Send + 'static,
) {
    let (books, working) = (books.clone(), working.clone());
    std::thread::spawn(move || {
        work(&books);
        drop((books, working));
    });
}

impl Workers {
    pub fn wait(self) {
        let _ = self.0.recv_timeout(LAST_WAIT);
    }
}
