//! Requests that come with a token, and perhaps with a key that makes sending them again safe.

use einmal_billing::calendar::Instant;
use einmal_formats::events::{Field, Rejection, Row};
use foldhash::{HashMap, HashSet};

use super::receive::{Receipt, Request};
use crate::store::{Db, blob};
use crate::tokens::Sender;
use crate::{Books, Caller, Result, audit};

pub struct Submission {
    token: u32,
    /// Digests of the idempotency key, and of the request that it came with.
    keyed: Option<(String, String)>,
    received_at: Instant,
    request: Request,
}

#[derive(Clone, Debug)]
pub enum Answer {
    Taken(Taken),
    /// The key came before with another request. Nothing was stored.
    KeyReused,
    /// The token was revoked while the request waited. Nothing was stored.
    Revoked,
}

#[derive(Clone, Debug)]
pub struct Taken {
    pub receipt: Receipt,
    pub received_at: Instant,
    /// This is the answer to an earlier request with the same key.
    pub replayed: bool,
}

impl Submission {
    /// `rows` is the body as read with the sender's context.
    pub fn new(
        sender: Sender,
        endpoint: &str,
        key: Option<&[u8]>,
        body: Vec<u8>,
        mut rows: Vec<Row>,
    ) -> Self {
        let Sender { token, name, context } = sender;
        if let Some(source) = &context.options.source {
            rows.iter_mut().for_each(|row| keep_to(source, row));
        }
        // With the name in it, two senders that count their keys alike make different event ids.
        let key = key.map(|key| audit::digest([name.as_bytes(), key]));
        let keyed = key.clone().map(|key| (key, audit::digest([endpoint.as_bytes(), &body])));
        let (name, actor) = (endpoint.to_owned(), format!("token {name}"));
        let request = Request { name, actor, body, options: context.options, rows, key };
        Self { token, keyed, received_at: context.now, request }
    }
}

fn keep_to(source: &str, row: &mut Row) {
    if let Ok(event) = &row.event
        && event.source != source
    {
        row.event = Err(Rejection {
            event_id: (!event.id.is_empty()).then(|| event.id.to_string()),
            field: Some(Field::Source.name().into()),
            reason: format!("source \"{}\" is not this token's source, \"{source}\"", event.source),
        });
    }
}

/// By token and key: the request that first came with them, and the place of its answer.
type Keys = HashMap<(u32, String), (String, usize)>;

/// Where a submission's answer comes from.
enum Course {
    Refused(Answer),
    Answered { place: usize, replayed: bool },
}

impl Books {
    /// Stores a group in one transaction, and answers each of it once that is on disk.
    ///
    /// The group is gathered only when it is this writer's turn, so it holds all that came during
    /// the wait, and nothing that was given up.
    pub fn submit(
        &self,
        actor: &str,
        gather: impl FnOnce() -> Vec<Submission>,
    ) -> Result<Vec<Answer>> {
        self.store.write(|db| {
            let group = gather();
            let valid: HashSet<u32> =
                db.all("SELECT id FROM tokens WHERE revoked_at IS NULL", ())?.into_iter().collect();
            let (mut keys, mut answers) = earlier_answers(db, &group)?;

            let (mut requests, mut new_keys, mut courses) = (Vec::new(), Vec::new(), Vec::new());
            for Submission { token, keyed, received_at, request } in group {
                let earlier = keyed.as_ref().and_then(|(key, request)| {
                    let (first, place) = keys.get(&(token, key.clone()))?;
                    Some((first == request, *place))
                });
                courses.push(match earlier {
                    _ if !valid.contains(&token) => Course::Refused(Answer::Revoked),
                    Some((false, _)) => Course::Refused(Answer::KeyReused),
                    Some((true, place)) => Course::Answered { place, replayed: true },
                    None => {
                        let place = answers.len() + requests.len();
                        if let Some((key, request)) = keyed {
                            keys.insert((token, key.clone()), (request.clone(), place));
                            new_keys.push((token, key, request, place));
                        }
                        requests.push((received_at, request));
                        Course::Answered { place, replayed: false }
                    }
                });
            }

            let arrivals: Vec<Instant> = requests.iter().map(|(at, _)| *at).collect();
            if let Some(&latest) = arrivals.iter().max() {
                let receipts = self.receive_group(db, &Caller::new(actor, latest), requests)?;
                answers.extend(arrivals.into_iter().zip(receipts));
            }
            let rows = new_keys.into_iter().map(|(token, key, request, place)| {
                let (at, receipt) = &answers[place];
                Ok((token, key, request, *at, blob::compress(&serde_json::to_vec(receipt)?)?))
            });
            let rows = rows.collect::<Result<Vec<_>>>()?;
            db.execute_for("INSERT INTO idempotency_keys {rows}", rows)?;

            let answer = |course| match course {
                Course::Refused(answer) => answer,
                Course::Answered { place, replayed } => {
                    let (received_at, receipt) = answers[place].clone();
                    Answer::Taken(Taken { receipt, received_at, replayed })
                }
            };
            Ok(courses.into_iter().map(answer).collect())
        })
    }
}

fn earlier_answers(db: &mut Db, group: &[Submission]) -> Result<(Keys, Vec<(Instant, Receipt)>)> {
    let sql = "SELECT token, key, request, received_at, answer FROM ({rows}) AS wanted
               CROSS JOIN idempotency_keys ON token = wanted.column1 AND key = wanted.column2";
    let wanted = group.iter().filter_map(|it| Some((it.token, &it.keyed.as_ref()?.0)));
    let (mut keys, mut answers) = (Keys::default(), Vec::new());
    for (token, key, request, at, answer) in db.all_for::<(_, _, _, _, Vec<u8>), _>(sql, wanted)? {
        keys.insert((token, key), (request, answers.len()));
        answers.push((at, serde_json::from_slice(&blob::decompress(&answer)?)?));
    }
    Ok((keys, answers))
}
