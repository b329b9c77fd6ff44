//! Prometheus metrics. No label takes its value from a request, so senders cannot add series.

use std::time::Duration;

use axum::http::StatusCode;
use einmal_books::ingest::Counts;
use prometheus::core::Collector;
use prometheus::{
    HistogramOpts, HistogramVec, IntCounterVec, IntGaugeVec, Opts, Registry, TextEncoder,
};

use crate::tenants::{Tenant, Tenants};

const BOOKS: &str = "books";

pub struct Metrics {
    registry: Registry,
    requests: IntCounterVec,
    seconds: HistogramVec,
    events: IntCounterVec,
    under_way: IntGaugeVec,
}

impl Metrics {
    pub fn new() -> Self {
        Self::define().expect("the names of the metrics are valid and distinct")
    }

    fn define() -> prometheus::Result<Self> {
        let registry = Registry::new();
        let requests = Opts::new("einmal_requests_total", "Requests that brought usage.");
        let seconds = HistogramOpts::new("einmal_request_seconds", "From headers to answer.");
        let events = Opts::new("einmal_events_total", "Events by their outcome.");
        let under_way = Opts::new("einmal_requests_under_way", "Places taken in the queue.");
        Ok(Self {
            requests: add(
                &registry,
                IntCounterVec::new(requests, &[BOOKS, "endpoint", "status"])?,
            )?,
            seconds: add(&registry, HistogramVec::new(seconds, &[BOOKS])?)?,
            events: add(&registry, IntCounterVec::new(events, &[BOOKS, "token", "outcome"])?)?,
            under_way: add(&registry, IntGaugeVec::new(under_way, &[BOOKS])?)?,
            registry,
        })
    }

    pub fn request(
        &self,
        tenant: Option<&Tenant>,
        endpoint: &str,
        status: StatusCode,
        took: Duration,
    ) {
        let books = tenant.map_or("", |tenant| &tenant.label);
        self.requests.with_label_values(&[books, endpoint, status.as_str()]).inc();
        self.seconds.with_label_values(&[books]).observe(took.as_secs_f64());
    }

    pub fn events(&self, tenant: &Tenant, token_name: &str, counts: Counts) {
        let Counts { accepted, repeats, conflicts, rejected, .. } = counts;
        let outcomes = ["accepted", "repeat", "conflict", "rejected"];
        for (outcome, count) in outcomes.into_iter().zip([accepted, repeats, conflicts, rejected]) {
            self.events.with_label_values(&[&tenant.label, token_name, outcome]).inc_by(count);
        }
    }

    /// Of all books, or of only one tenant's.
    pub fn render(&self, tenants: &Tenants, only: Option<&Tenant>) -> prometheus::Result<String> {
        for tenant in tenants.iter() {
            self.under_way.with_label_values(&[&tenant.label]).set(tenant.queue.under_way() as i64);
        }
        let mut families = self.registry.gather();
        if let Some(Tenant { label, .. }) = only {
            families.retain_mut(|family| {
                family.mut_metric().retain(|series| {
                    series.get_label().iter().any(|it| it.name() == BOOKS && it.value() == label)
                });
                !family.get_metric().is_empty()
            });
        }
        TextEncoder::new().encode_to_string(&families)
    }
}

fn add<C: Collector + Clone + 'static>(registry: &Registry, metric: C) -> prometheus::Result<C> {
    registry.register(Box::new(metric.clone())).map(|()| metric)
}
