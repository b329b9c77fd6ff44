//! The way of a request with usage, from its token to its answer.

use std::sync::Arc;
use std::time::Instant;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use base64::prelude::{BASE64_STANDARD, Engine};
use einmal_books::ingest::Submission;
use einmal_books::tokens::Sender;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::dialect::{Dialect, Reading};
use crate::limits::{Limits, MAX_BODY, MAX_KEY};
use crate::refusal::Refusal;
use crate::tenants::Tenant;
use crate::{Server, report};

pub async fn take(
    server: Arc<Server>,
    endpoint: &'static str,
    dialect: Dialect,
    request: Request,
) -> Response {
    let began = Instant::now();
    let mut dialect = dialect.by_headers(request.headers());
    let (tenant, answer) = match authorize(&server, request.headers()).await {
        Ok((tenant, sender)) => {
            let answer = store(&server, &tenant, sender, endpoint, &mut dialect, request).await;
            (Some(tenant), answer)
        }
        Err(refusal) => (None, Err(refusal)),
    };
    let response = answer.unwrap_or_else(|refusal| dialect.refuse(&refusal));
    server.metrics.request(tenant.as_deref(), endpoint, response.status(), began.elapsed());
    response
}

async fn store(
    server: &Server,
    tenant: &Tenant,
    sender: Sender,
    endpoint: &'static str,
    dialect: &mut Dialect,
    request: Request,
) -> Result<Response, Refusal> {
    let place = tenant.queue.enter()?;
    let (head, body) = request.into_parts();
    let key = idempotency_key(&head.headers)?;
    let body = whole_body(&head.headers, body, server.limits).await?;
    *dialect = dialect.by_body(&body);

    let (dialect, token_name) = (*dialect, sender.name.clone());
    let read = spawn_blocking(move || {
        let Reading { body, rows, echo } = dialect.read(&head.headers, body, &sender.context)?;
        let (events, key) = (rows.len(), key.as_ref().map(HeaderValue::as_bytes));
        Ok((Submission::new(sender, endpoint, key, body, rows), events, echo))
    });
    let (submission, events, echo) = read.await.map_err(|_| Refusal::Fault)??;

    let taken = tenant.queue.submit(place, submission, events).await?;
    let mut response = dialect.answer(&taken, &echo);
    if taken.replayed {
        response.headers_mut().insert("idempotent-replayed", HeaderValue::from_static("true"));
    } else {
        server.metrics.events(tenant, &token_name, taken.receipt.counts);
    }
    Ok(response)
}

pub async fn authorize(
    server: &Arc<Server>,
    headers: &HeaderMap,
) -> Result<(Arc<Tenant>, Sender), Refusal> {
    let (server, token) = (server.clone(), token(headers)?);
    match spawn_blocking(move || server.tenants.of_token(&token).inspect_err(report)).await {
        Ok(Ok(found)) => found.ok_or(Refusal::Unauthorized),
        _ => Err(Refusal::Fault),
    }
}

/// A bearer token, or the user name of Basic authentication, where Stripe has its key.
pub fn token(headers: &HeaderMap) -> Result<String, Refusal> {
    let read = |value: &HeaderValue| {
        let (scheme, rest) = value.to_str().ok()?.split_once(' ')?;
        match scheme.to_ascii_lowercase().as_str() {
            "bearer" => Some(rest.trim().to_owned()),
            "basic" => {
                let pair = String::from_utf8(BASE64_STANDARD.decode(rest.trim()).ok()?).ok()?;
                pair.split(':').next().map(String::from)
            }
            _ => None,
        }
    };
    headers.get(header::AUTHORIZATION).and_then(read).ok_or(Refusal::Unauthorized)
}

fn idempotency_key(headers: &HeaderMap) -> Result<Option<HeaderValue>, Refusal> {
    match headers.get("idempotency-key") {
        Some(key) if key.is_empty() || key.len() > MAX_KEY => {
            Err(Refusal::Unreadable(format!("An Idempotency-Key has 1 to {MAX_KEY} bytes.")))
        }
        key => Ok(key.cloned()),
    }
}

async fn whole_body(headers: &HeaderMap, body: Body, limits: Limits) -> Result<Vec<u8>, Refusal> {
    if headers.get(header::CONTENT_ENCODING).is_some_and(|coding| coding != "identity") {
        return Err(Refusal::Unsupported("Send the body without compression.".into()));
    }
    let too_large = || {
        Refusal::TooLarge(format!("A body may have {} MiB. Send smaller batches.", MAX_BODY >> 20))
    };
    if body.size_hint().lower() > MAX_BODY as u64 {
        return Err(too_large());
    }
    match timeout(limits.wait_for_client, Limited::new(body, MAX_BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes().into()),
        Ok(Err(problem)) if problem.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Refusal::Unreadable("The body broke off. Send it again.".into())),
        Err(_) => Err(Refusal::Slow),
    }
}
