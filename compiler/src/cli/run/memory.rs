//! `--memory`: the bytes at an address, as text and as JSON.

use std::ops::RangeInclusive;

use rpg64_emu::{C64, Labels};
use serde_json::{Value, json};

use crate::harness::words;

const BYTES_PER_ROW: usize = 16;

pub struct MemoryView {
    /// As it was asked for.
    name: String,
    addresses: RangeInclusive<u16>,
}

impl MemoryView {
    pub fn read(text: &str, labels: &Labels) -> Result<Self, String> {
        Ok(Self { name: text.to_owned(), addresses: words::addresses(text, labels)? })
    }

    fn bytes(&self, c64: &C64) -> Vec<u8> {
        self.addresses.clone().map(|address| c64.inspect(address)).collect()
    }

    pub fn json(&self, c64: &C64) -> Value {
        json!({"name": self.name, "address": self.addresses.start(), "bytes": self.bytes(c64)})
    }

    pub fn text(&self, c64: &C64) -> String {
        let (bytes, name, start) = (self.bytes(c64), &self.name, self.addresses.start());
        if let [byte] = bytes[..] {
            return format!("{name}:\n{start:04X}  {byte:02X}  ({byte})\n");
        }
        let row = |(address, bytes): (u16, &[u8])| {
            let bytes = String::from_iter(bytes.iter().map(|byte| format!(" {byte:02X}")));
            format!("{address:04X} {bytes}\n")
        };
        let rows = self.addresses.clone().step_by(BYTES_PER_ROW).zip(bytes.chunks(BYTES_PER_ROW));
        format!("{name}:\n{}", String::from_iter(rows.map(row)))
    }
}
