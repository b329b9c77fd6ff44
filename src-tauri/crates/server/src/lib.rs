//! Takes usage over HTTP, in our shape and in those of other billing systems.
//!
//! A request passes `connections`, `routes` and `intake`, is read by its `dialect`, and waits for
//! the `writer` of its books. It is answered once it is on disk.

mod connections;
mod dialect;
mod intake;
mod limits;
mod metrics;
mod refusal;
mod routes;
mod tenants;
mod tls;
mod upkeep;
mod writer;

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::thread::JoinHandle;

use einmal_books::{Books, Code, Error, Result};
use tokio::sync::watch;

pub use self::limits::{Limits, MAX_BATCH, MAX_BODY};
use self::metrics::Metrics;
use self::tenants::Tenants;
pub use self::tls::Tls;

/// As the audit log names the server.
const ACTOR: &str = "server";

/// Threads that check tokens and read bodies. Each may keep a connection to the books.
const READERS: usize = 8;

#[derive(Clone, Debug)]
pub struct Config {
    pub listen: SocketAddr,
    pub tls: Option<Tls>,
    /// The statement that a proxy in front of the server provides TLS.
    pub behind_proxy: bool,
    pub limits: Limits,
}

impl Default for Config {
    fn default() -> Self {
        let listen = (Ipv4Addr::LOCALHOST, 8787).into();
        Self { listen, tls: None, behind_proxy: false, limits: Limits::default() }
    }
}

impl Config {
    fn is_loopback(&self) -> bool {
        self.listen.ip().to_canonical().is_loopback()
    }

    /// Refuses to let tokens cross a network in the clear.
    pub fn check(&self) -> Result<()> {
        if self.is_loopback() || self.tls.is_some() || self.behind_proxy {
            return Ok(());
        }
        let cause = format!("Other computers can reach {}, so it needs TLS.", self.listen);
        Err(Error::new(Code::TlsRequired, cause)
            .next("Give a certificate and its key, or state that a proxy provides TLS."))
    }
}

/// What all requests share.
struct Server {
    tenants: Tenants,
    metrics: Metrics,
    limits: Limits,
    /// Only programs on this computer can connect.
    is_local: bool,
}

/// Dropping it stops the server, as [`Running::stop`] does.
#[derive(Debug)]
pub struct Running {
    address: SocketAddr,
    stop: watch::Sender<bool>,
    thread: Option<JoinHandle<()>>,
}

/// Returns once the server listens. A token selects the books that it was created in.
pub fn start(books: Vec<Arc<Books>>, config: Config) -> Result<Running> {
    config.check()?;
    let tls = config.tls.as_ref().map(Tls::acceptor).transpose()?;
    let cannot_listen = |problem: std::io::Error| {
        Error::new(Code::CannotListen, format!("Cannot listen on {}: {problem}.", config.listen))
            .next("Choose another address, or stop the program that uses this one.")
    };
    let listener = std::net::TcpListener::bind(config.listen).map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    listener.set_nonblocking(true).map_err(cannot_listen)?;

    let (tenants, workers) = Tenants::start(books, config.limits);
    let is_local = config.is_loopback() && !config.behind_proxy;
    let server = Server { tenants, metrics: Metrics::new(), limits: config.limits, is_local };
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.max_blocking_threads(READERS).enable_all().build()?;
    let (stop, stopping) = watch::channel(false);
    // On a thread of its own, the runtime does not clash with one that the caller may be in.
    let thread = std::thread::spawn(move || {
        let router = routes::router(server);
        let serving = connections::serve(listener, tls, router, config.limits, stopping);
        runtime.block_on(serving).unwrap_or_else(|problem| report(&problem));
        drop(runtime);
        workers.wait();
    });
    Ok(Running { address, stop, thread: Some(thread) })
}

impl Running {
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Takes no more connections, and returns once all that it has taken is answered.
    pub fn stop(self) {}
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop.send_replace(true);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// Tells the operator of a fault that no sender can mend.
fn report(problem: &impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "Server: {problem}");
}
