//! Addresses that cc65 uses twice.
//!
//! Its start-up code, the segment ONCE, lies where the variables of BSS will be, and overlays lie on one another.
//! A label list does not say which segment a label is in, but its linker's symbols say where the segments are.

use std::ops::Range;

use super::{Labels, is_minor, keep_best};

const STARTUP_SEGMENT: &str = "ONCE";
const MAX_OVERLAYS: u8 = 9;

impl Labels {
    fn symbol(&self, segment: &str, what: &str) -> Option<u16> {
        self.addresses(&format!("__{segment}_{what}__")).first().copied()
    }

    fn segment(&self, name: &str) -> Option<Range<u16>> {
        let start = self.symbol(name, "RUN")?;
        Some(start..start.saturating_add(self.symbol(name, "SIZE")?))
    }

    /// Keeps the names of the start-up code apart from those of the variables.
    pub(super) fn separate_startup_code(&mut self) {
        let (Some(startup), Some(variables)) = (self.segment(STARTUP_SEGMENT), self.segment("BSS")) else {
            return;
        };
        if !startup.contains(&variables.start) {
            return;
        }
        self.names.retain(|address, _| !startup.contains(address));
        for (name, addresses) in self.addresses.iter().filter(|(name, _)| !is_minor(name)) {
            // The library's start-up routines all have `init` in their names, and a name from C starts with `_`.
            let sounds_like_startup = name.contains("init") && !name.starts_with('_');
            for address in addresses.range(startup.clone()) {
                let is_code = sounds_like_startup || !variables.contains(address);
                keep_best(if is_code { &mut self.startup_names } else { &mut self.names }, name, *address);
            }
        }
        self.startup_names.entry(startup.start).or_insert_with(|| STARTUP_SEGMENT.to_owned());
        self.startup_code = startup;
    }

    /// Nothing tells which overlay is loaded, so no name is better than one of another overlay.
    pub(super) fn find_shared_overlays(&mut self) {
        let overlay = |number: u8| self.segment(&format!("OVERLAY{number}"));
        let used = Vec::from_iter((1..=MAX_OVERLAYS).filter_map(overlay).filter(|range| !range.is_empty()));
        if let [first, second, ..] = &used[..]
            && first.start == second.start
        {
            self.overlays = first.start..used.iter().map(|range| range.end).max().unwrap_or(first.end);
        }
    }
}
