//! Taking usage over HTTP.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use einmal_books::{Books, Result};
use einmal_server::{Config, Limits, Tls};
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::output::{Exit, Output, tell};
use crate::progress;

#[derive(clap::Args)]
pub struct Serve {
    /// Port 0 takes a free one. Beyond loopback, TLS or --behind-proxy is needed
    #[arg(long, value_name = "ADDRESS", default_value_t = Config::default().listen)]
    listen: SocketAddr,
    /// The server's certificate with its chain, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// The certificate's private key, as PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// State that a proxy in front of the server provides TLS
    #[arg(long)]
    behind_proxy: bool,
    /// Requests under way for each books. More get 503
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    #[arg(default_value_t = Limits::default().queue as u16)]
    queue: u16,
    /// How long a request waits for its commit
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=3600))]
    #[arg(default_value_t = Limits::default().wait_for_books.as_secs())]
    wait_for_books: u64,
    /// How long a client may be idle, or take to send
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..=3600))]
    #[arg(default_value_t = Limits::default().wait_for_client.as_secs())]
    wait_for_client: u64,
}

impl Serve {
    fn config(&self) -> Config {
        let tls = self.tls_cert.clone().zip(self.tls_key.clone());
        Config {
            listen: self.listen,
            tls: tls.map(|(certificate, key)| Tls { certificate, key }),
            behind_proxy: self.behind_proxy,
            limits: Limits {
                queue: self.queue.into(),
                wait_for_books: Duration::from_secs(self.wait_for_books),
                wait_for_client: Duration::from_secs(self.wait_for_client),
            },
        }
    }
}

pub fn execute(paths: &[PathBuf], serve: &Serve, out: Output) -> Result<Exit> {
    let books = paths.iter().map(|path| Books::open(path).map(Arc::new));
    let books = books.collect::<Result<Vec<_>>>()?;
    let stopping = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        progress::catch_once(signal, &stopping)?;
    }

    let server = einmal_server::start(books, serve.config())?;
    let (address, scheme) =
        (server.address(), if serve.tls_cert.is_some() { "https" } else { "http" });
    let url = format!("{scheme}://{address}");
    out.answer(&json!({ "address": address, "url": url }), |page| {
        page.line(format_args!("Listening on {url}"));
        page.next(format_args!("POST {url}/v1/events, with a token. Ctrl+C stops the server"));
    })?;

    while !stopping.load(Ordering::Relaxed) {
        std::thread::sleep(Duration::from_millis(100));
    }
    tell("Stopping, once the requests under way are answered.");
    server.stop();
    Ok(Exit::Done)
}
