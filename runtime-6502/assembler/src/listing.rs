//! Writes an image as a listing: addresses and bytes beside the lines that made them.

use std::fmt::Write;

use crate::program::Origin;
use crate::{Image, Source};

const BYTES_PER_ROW: usize = 4;
/// Smaller pieces go under the heading of the one before.
const LEAST_BYTES_FOR_A_HEADING: usize = 9;

pub fn listing(image: &Image) -> String {
    let program = &image.program;
    let texts = Vec::from_iter(program.sources.iter().map(Source::text));
    let lines = Vec::from_iter(texts.iter().map(|text| Vec::from_iter(text.lines())));
    let mut listing = String::new();
    let mut last_segment = None;
    for filled in &image.regions {
        for slot in &filled.slots {
            let piece = &program.pieces[slot.piece];
            let is_new_segment = last_segment.replace(&piece.segment) != Some(&piece.segment);
            if is_new_segment || slot.size() >= LEAST_BYTES_FOR_A_HEADING {
                let gap = if listing.is_empty() { "" } else { "\n" };
                let source = &program.sources[piece.source].name;
                listing += &format!("{gap}{:19}; {}, from {source}\n", "", piece.segment);
            }
            for (index, (item, spot)) in piece.items.iter().zip(&slot.spots).enumerate() {
                // A label and its statement on one line are listed once.
                let next = piece.items.get(index + 1).filter(|_| slot.spots[index + 1].size > 0);
                let shares_line =
                    next.is_some_and(|next| next.origin.is_some() && next.origin == item.origin);
                if item.statement.label().is_some() && shares_line {
                    continue;
                }
                let offset = spot.address - filled.region.addresses.start;
                let bytes = filled.bytes.get(offset..offset + spot.size).unwrap_or_default();
                listing += &margin(spot.address, bytes);
                match item.origin {
                    Some(Origin { source, line }) => listing += lines[source][line - 1],
                    None => listing += &item.statement.to_string(),
                }
                listing.push('\n');
            }
        }
    }
    listing
}

fn margin(address: usize, bytes: &[u8]) -> String {
    let mut shown = String::new();
    for byte in bytes.iter().take(BYTES_PER_ROW) {
        let _ = write!(shown, "{byte:02X} ");
    }
    let more = if bytes.len() > BYTES_PER_ROW { '+' } else { ' ' };
    format!("{address:04X}  {shown:12}{more}")
}
