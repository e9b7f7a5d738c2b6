//! What a command has to say, and how it reaches the user.

use std::io::{self, ErrorKind, Write};

use rpg64_language::diagnostics::{Checked, Diagnostic, condensed};
use serde_json::{Value, json};

/// In both forms.
pub struct Answer {
    pub text: String,
    pub json: Value,
    pub succeeded: bool,
}

#[derive(Clone, Copy)]
pub struct Printer {
    pub prints_json: bool,
}

impl Printer {
    /// Runs a command, and prints its diagnostics and its answer. An answer that was lost has not succeeded.
    pub fn report(self, command: impl FnOnce(&mut Vec<Diagnostic>) -> Checked<Answer>) -> Answer {
        let mut diagnostics = Vec::new();
        let mut answer = command(&mut diagnostics).unwrap_or_else(|error| {
            diagnostics.push(error);
            Answer { text: String::new(), json: json!({}), succeeded: false }
        });
        let diagnostics = condensed(diagnostics);
        if self.prints_json {
            answer.json["ok"] = answer.succeeded.into();
            answer.json["diagnostics"] = diagnostics.iter().map(Diagnostic::to_json).collect();
            answer.text = format!("{}\n", answer.json);
        }
        diagnostics.iter().for_each(|diagnostic| remark(&diagnostic.render()));
        answer.succeeded &= has_arrived(io::stdout().write_all(answer.text.as_bytes()));
        answer
    }
}

/// A line on standard error. If that is closed, there is nobody to tell.
pub fn remark(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Takes the outcome of a write to standard output, and says so if the text was lost.
pub fn has_arrived(written: io::Result<()>) -> bool {
    match written.and_then(|()| io::stdout().flush()) {
        // A reader that has gone away, such as `head`, is no failure of the command.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            remark(&Diagnostic::error(format!("cannot write to standard output: {error}")).render());
            false
        }
        _ => true,
    }
}
