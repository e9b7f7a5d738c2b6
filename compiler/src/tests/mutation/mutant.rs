//! The small mistakes that can be made in a rule file.

use rpg64_language::rules::File;

const SWAPS: [(&str, &str); 14] = [
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" + ", " - "),
    (" - ", " + "),
    (" += ", " -= "),
    (" -= ", " += "),
    (" && ", " || "),
    (" || ", " && "),
    ("true", "false"),
    ("false", "true"),
];

/// One line of a rule file, changed.
pub struct Mutant {
    pub file: File<'static>,
    /// Counted from 0.
    pub line: usize,
    pub replacement: String,
    /// The line is in the model of a routine in assembly, so it changes no byte.
    pub is_in_assembly: bool,
}

impl Mutant {
    /// Each sign of a function's body is swapped for its neighbour, and each plain statement is left out.
    pub fn all_of(file: File<'static>) -> Vec<Self> {
        let mut mutants = Vec::new();
        let mut is_in_assembly = false;
        for (line, text) in file.text.lines().enumerate() {
            if !text.starts_with(' ') {
                is_in_assembly = text.contains("assembly fn");
                continue;
            }
            let code = text.split("//").next().unwrap().trim();
            let mut add =
                |replacement: String| mutants.push(Self { file, line, replacement, is_in_assembly });
            for (old, new) in SWAPS {
                for (start, _) in code.match_indices(old) {
                    add(format!("{}{new}{}", &code[..start], &code[start + old.len()..]));
                }
            }
            if code.ends_with(';') {
                add(String::new());
            }
        }
        mutants
    }

    pub fn text(&self) -> String {
        let mut lines = Vec::from_iter(self.file.text.lines());
        lines[self.line] = &self.replacement;
        lines.join("\n")
    }
}
