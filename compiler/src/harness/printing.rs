//! `print`: shows a value in the report, and checks nothing.

use rpg64_language::diagnostics::Checked;
use serde_json::{Value, json};

use super::checks::{self, View};
use super::quantities;
use super::script::Operand;
use super::steps::Scope;
use super::words::Words;

const MAX_BYTES: i64 = 256;

pub enum Subject {
    Remark(String),
    Screen,
    Bytes { address: u16, count: usize },
    Number(Operand),
}

/// What a `print` step found.
#[derive(Clone)]
pub struct Printed {
    pub line: usize,
    pub step: String,
    pub text: String,
    pub value: Value,
}

pub fn read(words: &mut Words, scope: &Scope) -> Checked<Subject> {
    if words.clone().next("a value, or a text in quotes,")?.is_quoted {
        return Ok(Subject::Remark(words.next("a text")?.text));
    }
    if words.take("screen") {
        return Ok(Subject::Screen);
    }
    if words.take("bytes") {
        let address = words.address(&scope.labels)?;
        let count = words.number(&scope.labels, 1..=MAX_BYTES)? as usize;
        return Ok(Subject::Bytes { address, count });
    }
    quantities::operand(words, scope, &["screen", "bytes"]).map(Subject::Number)
}

impl Subject {
    /// As text and as JSON.
    pub fn find(&self, view: &View) -> Result<(String, Value), String> {
        Ok(match self {
            Self::Remark(text) => (String::new(), json!(text)),
            Self::Screen => (checks::numbered_rows(view.c64), json!(view.c64.screen_text())),
            Self::Bytes { address, count } => {
                let bytes = Vec::from_iter(view.bytes(*address).take(*count));
                (checks::in_hexadecimal(&bytes), json!(bytes))
            }
            Self::Number(operand) => {
                let number = view.number(operand)?;
                (operand.quantity.describe(number), json!(number))
            }
        })
    }
}

impl Printed {
    /// With the end of its line.
    pub fn render(&self) -> String {
        match &self.text {
            text if text.is_empty() => format!("{}\n", self.value.as_str().unwrap_or_default()),
            rows if rows.ends_with('\n') => format!("{}:\n{rows}", self.step),
            text => format!("{}: {text}\n", self.step),
        }
    }
}
