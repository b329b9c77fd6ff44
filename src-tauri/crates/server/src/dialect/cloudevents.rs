//! CloudEvents in structured, batch and binary mode, answered as OpenMeter answers.

use std::collections::BTreeMap;

use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::Response;
use percent_encoding::percent_decode;
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::Faults;
use crate::refusal::Refusal;

fn content_type(headers: &HeaderMap) -> Option<&str> {
    headers.get(header::CONTENT_TYPE)?.to_str().ok()
}

fn is_structured(headers: &HeaderMap) -> bool {
    let announces = |name: &str| name.to_ascii_lowercase().starts_with("application/cloudevents");
    content_type(headers).is_some_and(announces)
}

fn is_binary(headers: &HeaderMap) -> bool {
    headers.contains_key("ce-specversion") && !is_structured(headers)
}

pub fn is_announced(headers: &HeaderMap) -> bool {
    is_structured(headers) || is_binary(headers)
}

#[derive(Serialize)]
struct Structured<'a> {
    #[serde(flatten)]
    attributes: BTreeMap<&'a str, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<&'a RawValue>,
}

/// Writes an event in binary mode as a structured one, so that the stored delivery tells all of
/// it. Any other body stays as it is.
pub fn structured(headers: &HeaderMap, body: Vec<u8>) -> Result<Vec<u8>, Refusal> {
    if !is_binary(headers) {
        return Ok(body);
    }
    let mut attributes = BTreeMap::new();
    attributes.extend(content_type(headers).map(|name| ("datacontenttype", name.to_owned())));
    for (header, value) in headers {
        let Some(name) = header.as_str().strip_prefix("ce-") else { continue };
        let unfit = |why| Refusal::Unreadable(format!("The header {header} {why}."));
        let value = percent_decode(value.as_bytes()).decode_utf8();
        let value = value.map_err(|_| unfit("is not percent-encoded UTF-8"))?;
        if name == "data" || attributes.insert(name, value.into_owned()).is_some() {
            return Err(unfit("gives a part of the event a second time"));
        }
    }
    let not_json = |problem: serde_json::Error| {
        Refusal::Unreadable(format!("The data of a CloudEvent must be JSON: {problem}."))
    };
    let data = (!body.trim_ascii().is_empty()).then(|| serde_json::from_slice(&body));
    let data = data.transpose().map_err(not_json)?;
    serde_json::to_vec(&Structured { attributes, data }).map_err(not_json)
}

pub(super) fn faulty(faults: &Faults) -> Response {
    problem(faults.conflict_or(StatusCode::BAD_REQUEST), &faults.message())
}

/// RFC 9457.
pub fn problem(status: StatusCode, detail: &str) -> Response {
    let body = json!({
        "type": "about:blank",
        "title": status.canonical_reason(),
        "status": status.as_u16(),
        "detail": detail,
    });
    let mut response = super::json(status, &body);
    let kind = HeaderValue::from_static("application/problem+json");
    response.headers_mut().insert(header::CONTENT_TYPE, kind);
    response
}
