//! Labels for generated code.

/// A label for an author's name. `prefix` and `number` make it unique, whatever the name is.
pub fn label_for(prefix: &str, number: usize, name: &str) -> String {
    let plain = name.chars().take(24).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("{prefix}{number}_{}", plain.collect::<String>())
}
