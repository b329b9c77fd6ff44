//! The setup file. Every complaint names the line and the key.

use std::ops::Range;

use einmal_billing::setup::{Mistake, SetupChange, Step};
use serde_json::Value;
use serde_path_to_error::Segment;
use toml::Spanned;
use toml::de::DeValue;

/// How rust_decimal words what it expects.
const DECIMAL: &str = "a Decimal type representing a fixed-point number";

pub struct SetupFile {
    text: String,
    is_unicode: bool,
}

impl SetupFile {
    pub fn new(bytes: &[u8]) -> Self {
        let (text, _, had_errors) = encoding_rs::UTF_8.decode(bytes);
        Self { text: text.into_owned(), is_unicode: !had_errors }
    }

    pub fn change(&self) -> Result<SetupChange, String> {
        if !self.is_unicode {
            let line = self.line(self.text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
            return Err(format!("line {line}: the text is not UTF-8; save the file as UTF-8"));
        }
        let root = self.root()?;
        serde_path_to_error::deserialize(plain(root.get_ref())).map_err(|problem| {
            let steps = problem.path().iter().filter_map(|segment| match segment {
                Segment::Map { key } => Some(Step::Key(key.clone())),
                Segment::Seq { index } => Some(Step::Index(*index)),
                Segment::Enum { .. } | Segment::Unknown => None,
            });
            let message = problem.inner().to_string().replace("field `", "key `");
            let message = message.replace("unknown variant", "unknown value");
            let message =
                message.replace(DECIMAL, "a number with a decimal point, such as \"0.125\"");
            self.locate(&root, &Mistake { path: steps.collect(), message })
        })
    }

    pub fn explain(&self, mistakes: &[Mistake]) -> Vec<String> {
        match self.root() {
            Ok(root) => mistakes.iter().take(1000).map(|it| self.locate(&root, it)).collect(),
            Err(problem) => vec![problem],
        }
    }

    fn root(&self) -> Result<Spanned<DeValue<'_>>, String> {
        let table = toml::de::DeTable::parse(&self.text).map_err(|problem| {
            let Range { start, .. } = problem.span().unwrap_or_default();
            let line = self.line(start);
            let written = self.text.lines().nth(line - 1).unwrap_or_default();
            let key = written.split('=').next().unwrap_or_default().trim();
            let key = &key[..key.floor_char_boundary(60)];
            let is_number =
                problem.message().contains("float") || problem.message().contains("number");
            let hint =
                if is_number { "; write a day as 2026-10-31 and a number as 0.125" } else { "" };
            format!("line {line}: {key}: {}{hint}", problem.message())
        })?;
        Ok(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    /// A key that is missing has no line, so the table that lacks it is named.
    fn locate(&self, root: &Spanned<DeValue>, mistake: &Mistake) -> String {
        let mut nearest = root;
        let mut keys = Vec::new();
        for step in &mistake.path {
            let inner = match step {
                Step::Key(key) => {
                    keys.push(key.as_str());
                    nearest.get_ref().get(key.as_str())
                }
                Step::Index(index) => nearest.get_ref().get(*index),
            };
            nearest = inner.unwrap_or(nearest);
        }
        format!("line {}: {}: {}", self.line(nearest.span().start), keys.join("."), mistake.message)
    }

    fn line(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
    }
}

/// Fractions and dates stay as they were written, so that no price passes through a float.
fn plain(value: &DeValue) -> Value {
    match value {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or_else(|_| number.as_str().into(), Value::from),
        DeValue::Float(number) => number.as_str().into(),
        DeValue::Boolean(flag) => (*flag).into(),
        DeValue::Datetime(day) => day.to_string().into(),
        DeValue::Array(items) => items.iter().map(|item| plain(item.get_ref())).collect(),
        DeValue::Table(table) => table
            .iter()
            .map(|(key, value)| (key.get_ref().as_ref(), plain(value.get_ref())))
            .collect(),
    }
}
