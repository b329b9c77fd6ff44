use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::sync::{Arc, Barrier, mpsc};
use std::time::Duration;

use einmal_books::{Books, Caller};
use einmal_server::{Config, Limits, Running};
use serde::Serialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::http::HeaderMap;

pub fn caller() -> Caller {
    Caller::new("anna", "2026-09-10T09:00:00Z".parse().unwrap())
}

pub fn value(of: impl Serialize) -> Value {
    serde_json::to_value(of).unwrap()
}

pub fn event(id: &str, quantity: i64) -> Value {
    json!({
        "event_id": id,
        "account_id": "acc_4821",
        "metric": "api_requests",
        "quantity": quantity,
        "occurred_at": "2026-08-24T10:14:03Z",
    })
}

pub fn with(mut object: Value, key: &str, value: impl Into<Value>) -> Value {
    object[key] = value.into();
    object
}

pub fn config() -> Config {
    Config { listen: ([127, 0, 0, 1], 0).into(), ..Config::default() }
}

pub fn limited(limits: Limits) -> Config {
    Config { limits, ..config() }
}

/// Books with the example's setup, and a token named `gateway`.
pub struct Company {
    pub books: Arc<Books>,
    pub token: String,
    pub folder: TempDir,
}

impl Company {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let books = Books::init(&folder.path().join("books"), &caller()).unwrap();
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
        books.apply_setup(&caller(), &root.join("fixtures/example/setup.toml"), None).unwrap();
        let token = books.create_token(&caller(), "gateway", None).unwrap().token;
        Self { books: books.into(), token, folder }
    }

    pub fn serve(&self, config: Config) -> (Running, Client) {
        let server = einmal_server::start(vec![self.books.clone()], config).unwrap();
        let client = Client { address: server.address(), token: self.token.clone() };
        (server, client)
    }

    /// With connections and locks of their own, as another process has.
    pub fn reopen(&self) -> Books {
        Books::open(self.books.path()).unwrap()
    }

    pub fn has(&self, event_id: &str) -> bool {
        self.books.event(event_id).is_ok()
    }

    pub fn deliveries(&self) -> usize {
        self.books.deliveries(None, false, 1000).unwrap().len()
    }

    /// Does the work while another writer is in a transaction.
    pub fn while_locked<T>(&self, work: impl FnOnce() -> T) -> T {
        let (other, locked) = (self.reopen(), &Barrier::new(2));
        std::thread::scope(|threads| {
            let (_hold, released) = mpsc::channel::<()>();
            threads.spawn(move || {
                other.submit("other", || {
                    locked.wait();
                    released.recv().unwrap_err();
                    Vec::new()
                })
            });
            locked.wait();
            work()
        })
    }
}

#[derive(Clone)]
pub struct Client {
    pub address: SocketAddr,
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    pub json: Value,
}

impl Reply {
    fn of(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Self {
        let (head, mut body) = response.unwrap().into_parts();
        let text = body.read_to_string().unwrap();
        let json = serde_json::from_str(&text).unwrap_or_default();
        Self { status: head.status.as_u16(), headers: head.headers, text, json }
    }

    pub fn outcomes(&self) -> Vec<&str> {
        let results = self.json["results"].as_array().unwrap().iter();
        results.map(|row| row["outcome"].as_str().unwrap()).collect()
    }

    pub fn refusal(&self) -> (u16, &str) {
        (self.status, self.json["error"]["code"].as_str().unwrap_or(&self.text))
    }
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

impl Client {
    pub fn with_token(&self, token: &str) -> Self {
        Self { address: self.address, token: token.into() }
    }

    pub fn send(&self, events: &Value) -> Reply {
        self.post("/v1/events", &[], events)
    }

    pub fn send_keyed(&self, key: &str, events: &Value) -> Reply {
        self.post("/v1/events", &[("Idempotency-Key", key)], events)
    }

    pub fn post(&self, path: &str, headers: &[(&str, &str)], body: impl ToString) -> Reply {
        let request = self.authorized(agent().post(self.url(path)));
        let request = headers.iter().fold(request, |it, (name, value)| it.header(*name, *value));
        Reply::of(request.send(body.to_string()))
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::of(self.authorized(agent().get(self.url(path))).call())
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn authorized<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        match self.token.as_str() {
            "" => request,
            token => request.header("Authorization", format!("Bearer {token}")),
        }
    }

    /// Writes a request to `/v1/events` by hand. It may be incomplete.
    pub fn begin(&self, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(self.address).unwrap();
        let head = "POST /v1/events HTTP/1.1\r\nHost: localhost\r\nConnection: close";
        let token = &self.token;
        write!(stream, "{head}\r\nAuthorization: Bearer {token}\r\n{headers}\r\n\r\n{body}")
            .unwrap();
        stream
    }

    /// Sends the events, and leaves the answer unread.
    pub fn send_off(&self, key: &str, events: &Value) -> TcpStream {
        let body = events.to_string();
        self.begin(&format!("Idempotency-Key: {key}\r\nContent-Length: {}", body.len()), &body)
    }

    pub fn await_under_way(&self, requests: usize) {
        let line = format!("einmal_requests_under_way{{books=\"1\"}} {requests}\n");
        eventually(|| self.get("/metrics").text.contains(&line));
    }

    pub fn ten_at_once(&self, send: impl Fn(&Self) -> Reply + Sync) -> Vec<Reply> {
        let start = Barrier::new(10);
        let sender = || {
            start.wait();
            send(self)
        };
        std::thread::scope(|threads| {
            let senders: Vec<_> = (0..10).map(|_| threads.spawn(sender)).collect();
            senders.into_iter().map(|sender| sender.join().unwrap()).collect()
        })
    }
}

/// All that the server sends until it closes the connection.
pub fn rest(mut stream: TcpStream) -> String {
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

pub fn eventually(holds: impl Fn() -> bool) {
    for _ in 0..6000 {
        if holds() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came to hold");
}
