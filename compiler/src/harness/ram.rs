//! What RAM holds at power-on, as users write it.

use std::str::FromStr;

use rpg64_emu::Ram;

/// One byte everywhere, or else random bytes.
#[derive(Clone, Copy, PartialEq)]
pub struct RamPattern(Option<u8>);

impl FromStr for RamPattern {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim_start_matches('$').trim_start_matches("0x");
        match u8::from_str_radix(digits, 16) {
            Ok(byte) => Ok(Self(Some(byte))),
            Err(_) if text.eq_ignore_ascii_case("random") => Ok(Self(None)),
            Err(_) => Err("RAM holds `random`, or one byte in hexadecimal such as `00` or `ff`".to_owned()),
        }
    }
}

impl RamPattern {
    pub const RANDOM: Self = Self(None);

    /// As a test file writes it.
    pub fn name(self) -> String {
        self.0.map_or("random".to_owned(), |byte| format!("{byte:02x}"))
    }

    pub fn is_random(self) -> bool {
        self.0.is_none()
    }

    pub fn with_seed(self, seed: u32) -> Ram {
        self.0.map_or(Ram::Junk(seed.into()), Ram::Filled)
    }
}
