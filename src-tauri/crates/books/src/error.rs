//! An error has a stable code, a cause and a next step.

use std::fmt::Display;
use std::path::Path;

use einmal_formats::events::ReadError;
use serde::Serialize;
use ts_rs::TS;

use crate::ingest::Question;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, Serialize, TS, thiserror::Error)]
#[ts(rename = "Failure")]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    /// The cause, and then what to do about it.
    pub message: String,
    /// What a file leaves open, if answering it lets the import go ahead.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub question: Option<Box<Question>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    NoBooks,
    NotBooks,
    NewerBooks,
    BooksExist,
    DamagedBooks,
    Storage,
    File,
    Cancelled,
    NotFound,
    InvalidRequest,
    InvalidSetup,
    RetroactiveChange,
    UnreadableFile,
    InvalidDate,
    Stale,
    AlreadyDecided,
    CorrectionRefused,
    CloseRefused,
    MonthOpen,
    MissingSetup,
    TokenExists,
    TlsRequired,
    InvalidCertificate,
    CannotListen,
}

impl Error {
    pub fn new(code: Code, cause: impl Into<String>) -> Self {
        Self { code, message: cause.into(), question: None }
    }

    #[must_use]
    pub fn next(self, step: &str) -> Self {
        let gap =
            if self.message.contains('\n') || !self.message.ends_with('.') { '\n' } else { ' ' };
        Self { message: format!("{}{gap}{step}", self.message), ..self }
    }

    pub fn file(path: &Path, problem: impl Display) -> Self {
        Self::new(Code::File, format!("{}: {problem}.", path.display()))
    }

    pub(crate) fn not_found(what: &str, id: impl Display) -> Self {
        Self::new(Code::NotFound, format!("There is no {what} \"{id}\" in these books."))
    }

    pub(crate) fn not_books() -> Self {
        Self::new(Code::NotBooks, "This file does not hold Einmal books.").next("Choose another.")
    }

    pub(crate) fn damaged(problem: impl Display) -> Self {
        Self::new(Code::DamagedBooks, format!("A stored record cannot be read: {problem}."))
            .next("Restore the books from a backup.")
    }

    pub(crate) fn unreadable(name: &str, problem: &ReadError) -> Self {
        let cause = format!("{name}: {}.", problem.to_string().trim_end_matches('.'));
        let question = Question::of(problem).map(Box::new);
        Self { question, ..Self::new(Code::UnreadableFile, cause) }.next("Nothing was imported.")
    }
}

impl From<sqlx::Error> for Error {
    fn from(problem: sqlx::Error) -> Self {
        const NOT_A_DATABASE: &str = "26";
        match problem.as_database_error().and_then(|problem| problem.code()) {
            Some(code) if code == NOT_A_DATABASE => Self::not_books(),
            _ => Self::new(Code::Storage, format!("The books cannot be used: {problem}.")),
        }
    }
}

impl From<std::io::Error> for Error {
    fn from(problem: std::io::Error) -> Self {
        Self::new(Code::File, format!("A file cannot be used: {problem}."))
    }
}

impl From<serde_json::Error> for Error {
    fn from(problem: serde_json::Error) -> Self {
        Self::damaged(problem)
    }
}

impl From<postcard::Error> for Error {
    fn from(problem: postcard::Error) -> Self {
        Self::damaged(problem)
    }
}

/// Refuses a blank reason: the audit log must say why.
pub(crate) fn reason(text: &str) -> Result<&str> {
    Some(text.trim()).filter(|reason| !reason.is_empty()).ok_or_else(|| {
        Error::new(Code::InvalidRequest, "The reason is empty.").next("Say why, in a few words.")
    })
}
