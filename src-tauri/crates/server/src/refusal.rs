//! Why a request is turned away as a whole. Each dialect has its own way to say so.

use axum::http::{HeaderName, HeaderValue, StatusCode, header};

#[derive(Clone, Debug)]
pub enum Refusal {
    Unauthorized,
    Unreadable(String),
    Unsupported(String),
    TooLarge(String),
    NoEndpoint(String),
    Slow,
    KeyReused,
    Busy,
    /// Its cause may name paths, so it goes to the operator and not to the sender.
    Fault,
}

impl Refusal {
    pub fn status(&self) -> StatusCode {
        self.kind().0
    }

    pub fn code(&self) -> &'static str {
        self.kind().1
    }

    fn kind(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Unauthorized => (StatusCode::UNAUTHORIZED, "unauthorized"),
            Self::Unreadable(_) => (StatusCode::BAD_REQUEST, "unreadable"),
            Self::Unsupported(_) => (StatusCode::UNSUPPORTED_MEDIA_TYPE, "unsupported"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::NoEndpoint(_) => (StatusCode::NOT_FOUND, "no_endpoint"),
            Self::Slow => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            Self::KeyReused => (StatusCode::UNPROCESSABLE_ENTITY, "idempotency_key_reused"),
            Self::Busy => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
            Self::Fault => (StatusCode::INTERNAL_SERVER_ERROR, "fault"),
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Unreadable(message)
            | Self::Unsupported(message)
            | Self::TooLarge(message)
            | Self::NoEndpoint(message) => message,
            Self::Unauthorized => {
                "The token is missing, unknown or revoked. Send \"Authorization: Bearer TOKEN\"."
            }
            Self::Slow => "The body did not arrive in time. Send the request again.",
            Self::KeyReused => {
                "This Idempotency-Key came before with another request. Use a new key."
            }
            Self::Busy => "The books are busy. Send the same request again in a moment.",
            Self::Fault => "The server could not use the books. Send the same request again later.",
        }
    }

    pub fn header(&self) -> Option<(HeaderName, HeaderValue)> {
        match self {
            Self::Unauthorized => {
                Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer")))
            }
            Self::Busy => Some((header::RETRY_AFTER, HeaderValue::from_static("1"))),
            _ => None,
        }
    }
}
