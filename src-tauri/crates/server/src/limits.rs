//! How much the server takes, and how long it waits.

use std::time::Duration;

/// In bytes.
pub const MAX_BODY: usize = 4 << 20;
/// Events in one request.
pub const MAX_BATCH: usize = 10_000;
/// Bytes of an `Idempotency-Key`.
pub const MAX_KEY: usize = 255;
/// Bytes of a request's line and headers.
pub const MAX_HEAD: usize = 64 << 10;
/// Below the 1,024 open files that many systems allow a process.
pub const MAX_CONNECTIONS: u32 = 512;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Requests under way for each books.
    pub queue: usize,
    /// How long a request waits for its commit.
    pub wait_for_books: Duration,
    /// How long a client may be idle, or take for its handshake, its headers or its body.
    pub wait_for_client: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        let (wait_for_books, wait_for_client) = (Duration::from_secs(25), Duration::from_secs(30));
        Self { queue: 256, wait_for_books, wait_for_client }
    }
}

impl Limits {
    /// The longest that a request can take, with time to send its answer.
    pub(crate) fn whole_request(&self) -> Duration {
        self.wait_for_books + 2 * self.wait_for_client
    }
}
