//! Pieces of generated assembly text.

use std::fmt::Display;

const VALUES_PER_LINE: usize = 16;

/// `values` are numbers, or expressions for the assembler.
pub fn byte_table<T: Display>(label: &str, values: impl IntoIterator<Item = T>) -> String {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    let rows: String =
        values.chunks(VALUES_PER_LINE).map(|row| format!("    .byte {}\n", row.join(", "))).collect();
    format!("{label}:\n{rows}")
}

/// A label for an author's name. `prefix` and `number` make it unique, whatever the name is.
pub fn label_for(prefix: &str, number: usize, name: &str) -> String {
    let plain = name.chars().take(24).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("{prefix}{number}_{}", plain.collect::<String>())
}

/// 16-bit values as a table of low bytes and a table of high bytes.
pub fn split_table<T: Display>(label: &str, values: impl Iterator<Item = T> + Clone) -> String {
    let half = |(name, sign): (&str, char)| {
        byte_table(&format!("{label}_{name}"), values.clone().map(|value| format!("{sign}{value}")))
    };
    [("low", '<'), ("high", '>')].map(half).concat()
}

pub fn constants(values: &[(&str, usize)]) -> String {
    values.iter().map(|(name, value)| format!("{name} = {value}\n")).collect()
}
