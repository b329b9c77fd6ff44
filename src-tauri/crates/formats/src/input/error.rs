/// Why nothing of a file is imported. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(
        "line {line}, column \"{column}\": {value} can be read with a decimal point or with a \
         decimal comma, and the rest of the column does not settle it; say which the file uses"
    )]
    AmbiguousNumbers { column: String, line: u64, value: String },

    #[error(
        "line {line}, column \"{column}\": {value} can be read with the day first or with the \
         month first, and the rest of the column does not settle it; say which the file uses"
    )]
    AmbiguousDates { column: String, line: u64, value: String },

    /// `missing` holds field names. `candidates` are the headers that might be meant.
    #[error(
        "no column is clearly the one for {}; the file has {}. {}",
        missing.join(", "), quoted(headers), advice(candidates)
    )]
    MissingColumns { missing: Vec<String>, headers: Vec<String>, candidates: Vec<String> },

    #[error("the sheets {} all fit; say which one to read", quoted(sheets))]
    SeveralSheets { sheets: Vec<String> },

    #[error("there is no sheet \"{sheet}\"; the workbook has {}", quoted(sheets))]
    NoSuchSheet { sheet: String, sheets: Vec<String> },

    /// Not the kind of file that was asked for.
    #[error("this cannot be imported: {0}")]
    Unrecognised(String),

    #[error("the data is damaged or incomplete: {0}")]
    Damaged(String),

    #[error("past a limit: {0}")]
    PastLimit(String),

    #[error("the file cannot be read: {0}")]
    Io(#[from] std::io::Error),
}

impl ReadError {
    pub fn code(&self) -> &'static str {
        match self {
            Self::AmbiguousNumbers { .. } => "ambiguous_numbers",
            Self::AmbiguousDates { .. } => "ambiguous_dates",
            Self::MissingColumns { .. } => "missing_columns",
            Self::SeveralSheets { .. } => "several_sheets",
            Self::NoSuchSheet { .. } => "no_such_sheet",
            Self::Unrecognised(_) => "unrecognised_file",
            Self::Damaged(_) => "damaged_file",
            Self::PastLimit(_) => "past_limit",
            Self::Io(_) => "unreadable_file",
        }
    }
}

pub(crate) fn quoted(names: &[String]) -> String {
    names.iter().map(|name| excerpt(name)).collect::<Vec<_>>().join(", ")
}

fn advice(candidates: &[String]) -> String {
    match candidates {
        [] => "Rename the column, or say which one it is".to_owned(),
        _ => format!(
            "It might be {}: rename that column, say which one it is, or say that there is none",
            quoted(candidates)
        ),
    }
}

/// A user's value, quoted, short and harmless enough for a message.
pub(crate) fn excerpt(value: &str) -> String {
    let shown = &value[..value.floor_char_boundary(60)];
    let more = if shown.len() < value.len() { "…" } else { "" };
    format!("\"{}{more}\"", shown.replace(char::is_control, "\u{fffd}"))
}
