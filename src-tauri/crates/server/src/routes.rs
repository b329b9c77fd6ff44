//! Every endpoint. `openapi.json` describes the same ones.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use serde_json::json;

use crate::dialect::{self, Dialect, stripe};
use crate::refusal::Refusal;
use crate::{Server, intake, report};

type Shared = Arc<Server>;

const USAGE: [(&str, Dialect); 7] = [
    ("/v1/events", Dialect::Einmal),
    ("/api/v1/events", Dialect::Lago),
    ("/api/v1/events/batch", Dialect::LagoBatch),
    ("/v1/billing/meter_events", Dialect::Stripe(stripe::Api::V1)),
    ("/v2/billing/meter_events", Dialect::Stripe(stripe::Api::V2)),
    ("/v2/billing/meter_event_stream", Dialect::Stripe(stripe::Api::Stream)),
    ("/v1/ingest", Dialect::Orb),
];

pub fn router(server: Server) -> Router {
    let usage = USAGE.map(|(path, dialect)| {
        let take = move |State(server): State<Shared>, request: Request| {
            intake::take(server, path, dialect, request)
        };
        (path, post(take))
    });
    let others: [(&str, MethodRouter<Shared>); 4] = [
        ("/v2/billing/meter_event_session", post(stripe_session)),
        ("/healthz", get(async || dialect::json(StatusCode::OK, &json!({"status": "ok"})))),
        ("/metrics", get(metrics)),
        ("/openapi.json", get(description)),
    ];
    let routes: Vec<_> = usage.into_iter().chain(others).collect();
    let paths = routes.iter().map(|(path, _)| *path).collect::<Vec<_>>().join(", ");
    let unknown = Refusal::NoEndpoint(format!("There is no such endpoint. These exist: {paths}."));
    let router = routes.into_iter().fold(Router::new(), |all, (path, one)| all.route(path, one));
    router.fallback(async move || Dialect::Einmal.refuse(&unknown)).with_state(Arc::new(server))
}

async fn description() -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], include_str!("openapi.json"))
}

/// Metrics show how much business a company does. From afar, a token opens those of its books.
async fn metrics(State(server): State<Shared>, headers: HeaderMap) -> Response {
    let only = match server.is_local {
        true => Ok(None),
        false => intake::authorize(&server, &headers).await.map(|(tenant, _)| Some(tenant)),
    };
    let text = only.and_then(|only| {
        let text = server.metrics.render(&server.tenants, only.as_deref());
        text.inspect_err(report).map_err(|_| Refusal::Fault)
    });
    match text {
        Ok(text) => ([(header::CONTENT_TYPE, prometheus::TEXT_FORMAT)], text).into_response(),
        Err(refusal) => Dialect::Einmal.refuse(&refusal),
    }
}

async fn stripe_session(State(server): State<Shared>, headers: HeaderMap) -> Response {
    let sender = intake::authorize(&server, &headers).await;
    match sender.and_then(|(_, sender)| Ok((intake::token(&headers)?, sender))) {
        Ok((token, sender)) => stripe::session(&token, sender.context.now),
        Err(refusal) => Dialect::Stripe(stripe::Api::Stream).refuse(&refusal),
    }
}
