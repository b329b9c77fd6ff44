//! One thread writes to each books. All requests that wait for it share its next commit.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};

use einmal_books::Books;
use einmal_books::ingest::{Answer, Submission, Taken};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};

use crate::refusal::Refusal;
use crate::{ACTOR, Limits, report};

/// A group is closed at this many events, so that other writers get their turn.
const GROUP_EVENTS: usize = 20_000;

pub struct Queue {
    jobs: mpsc::Sender<Job>,
    places: Arc<Semaphore>,
    limits: Limits,
}

/// A request holds one from before its body is read, so the queue bounds the memory too.
pub struct Place(#[expect(dead_code, reason = "held for its count")] OwnedSemaphorePermit);

pub struct Writer(mpsc::Receiver<Job>);

struct Job {
    submission: Submission,
    events: usize,
    waiting: Waiting,
}

struct Waiting {
    reply: oneshot::Sender<Answer>,
    place: Place,
}

impl Queue {
    pub fn new(limits: Limits) -> (Self, Writer) {
        let (jobs, waiting) = mpsc::channel();
        (Self { jobs, places: Arc::new(Semaphore::new(limits.queue)), limits }, Writer(waiting))
    }

    pub fn under_way(&self) -> usize {
        self.limits.queue - self.places.available_permits()
    }

    pub fn enter(&self) -> Result<Place, Refusal> {
        self.places.clone().try_acquire_owned().map(Place).map_err(|_| Refusal::Busy)
    }

    /// Returns after the commit.
    pub async fn submit(
        &self,
        place: Place,
        submission: Submission,
        events: usize,
    ) -> Result<Taken, Refusal> {
        let (reply, answer) = oneshot::channel();
        let job = Job { submission, events, waiting: Waiting { reply, place } };
        self.jobs.send(job).map_err(|_| Refusal::Fault)?;
        match tokio::time::timeout(self.limits.wait_for_books, answer).await {
            Ok(Ok(Answer::Taken(taken))) => Ok(taken),
            Ok(Ok(Answer::KeyReused)) => Err(Refusal::KeyReused),
            Ok(Ok(Answer::Revoked)) => Err(Refusal::Unauthorized),
            Ok(Err(_)) => Err(Refusal::Fault),
            Err(_) => Err(Refusal::Busy),
        }
    }
}

impl Writer {
    /// Goes on until the queue is dropped.
    pub fn run(self, books: &Books) {
        for first in &self.0 {
            // A panic is rolled back and fails its own group, not all that follow.
            let _ = catch_unwind(AssertUnwindSafe(|| self.commit(books, first)));
        }
    }

    /// On an error the replies are dropped, which tells their requests of it.
    fn commit(&self, books: &Books, first: Job) {
        let mut all_waiting = Vec::new();
        let answers = books.submit(ACTOR, || {
            let (mut group, mut events) = (Vec::new(), 0);
            let jobs = std::iter::once(first).chain(self.0.try_iter());
            for job in jobs.filter(|job| !job.waiting.reply.is_closed()) {
                group.push(job.submission);
                all_waiting.push(job.waiting);
                events += job.events;
                if events >= GROUP_EVENTS {
                    break;
                }
            }
            group
        });
        let answers = answers.inspect_err(report).unwrap_or_default();
        for (Waiting { reply, place }, answer) in all_waiting.into_iter().zip(answers) {
            drop(place);
            let _ = reply.send(answer);
        }
    }
}
