//! Accepts connections, and sees to it that each of them ends.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use crate::limits::{Limits, MAX_CONNECTIONS, MAX_HEAD};

/// After this a connection is closed in good order. It also ends one whose client reads nothing.
const LIFETIME: Duration = Duration::from_secs(600);
const PAUSE: Duration = Duration::from_millis(200);

#[derive(Clone)]
struct Connection {
    router: Router,
    limits: Limits,
    stopping: watch::Receiver<bool>,
}

/// Returns once told to stop, and all connections have ended.
pub async fn serve(
    listener: std::net::TcpListener,
    tls: Option<TlsAcceptor>,
    router: Router,
    limits: Limits,
    stopping: watch::Receiver<bool>,
) -> std::io::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    let places = Arc::new(Semaphore::new(MAX_CONNECTIONS as usize));
    let mut template = Connection { router, limits, stopping };
    loop {
        let next = async { (places.clone().acquire_owned().await, listener.accept().await) };
        let (place, accepted) = tokio::select! {
            next = next => next,
            () = template.stopped() => break,
        };
        let Ok((stream, _)) = accepted else {
            // Out of files, or the client has left already. Both pass.
            sleep(PAUSE).await;
            continue;
        };
        let (connection, tls) = (template.clone(), tls.clone());
        tokio::spawn(async move {
            connection.open(stream, tls).await;
            drop(place);
        });
    }
    drop(listener);
    let _ = places.acquire_many(MAX_CONNECTIONS).await;
    Ok(())
}

impl Connection {
    async fn stopped(&mut self) {
        let _ = self.stopping.wait_for(|stop| *stop).await;
    }

    async fn open(mut self, stream: TcpStream, tls: Option<TlsAcceptor>) {
        let _ = stream.set_nodelay(true);
        let Some(tls) = tls else { return self.answer(stream).await };
        let handshake = tokio::select! {
            handshake = timeout(self.limits.wait_for_client, tls.accept(stream)) => handshake,
            () = self.stopped() => return,
        };
        if let Ok(Ok(stream)) = handshake {
            self.answer(stream).await;
        }
    }

    async fn answer(mut self, mut stream: impl AsyncRead + AsyncWrite + Unpin) {
        let limits = self.limits;
        {
            let service = TowerToHyperService::new(self.router.clone());
            let mut http = pin!(
                http1::Builder::new()
                    .timer(TokioTimer::new())
                    .header_read_timeout(limits.wait_for_client)
                    .max_buf_size(MAX_HEAD)
                    .serve_connection(TokioIo::new(&mut stream), service)
            );
            tokio::select! {
                _ = http.as_mut() => {}
                _ = timeout(LIFETIME, self.stopped()) => {
                    http.as_mut().graceful_shutdown();
                    let _ = timeout(limits.whole_request(), http).await;
                }
            }
        }
        let _ = timeout(25 * PAUSE, discard_rest(stream)).await;
    }
}

/// Closing on unread bytes resets the connection, and the client would never see our refusal.
async fn discard_rest(mut stream: impl AsyncRead + Unpin) {
    let mut rest = vec![0; MAX_HEAD];
    while let Ok(Ok(1..)) = timeout(PAUSE, stream.read(&mut rest)).await {}
}
