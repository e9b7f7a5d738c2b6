//! The options that stop a run early, and show the inside of the machine.

use clap::Args;
use rpg64_emu::{Access, C64, Labels, Registers, Stop};
use serde_json::{Value, json};

use super::memory::MemoryView;
use crate::harness::words;

#[derive(Args)]
pub struct Debugging {
    /// Stop before the instruction at this address or label; may be repeated
    #[arg(long = "break", value_name = "ADDRESS")]
    breakpoints: Vec<String>,
    /// Stop after a write to these addresses or labels; may be repeated
    #[arg(long, value_name = "FIRST[..LAST]")]
    watch: Vec<String>,
    /// Stop after a read of these addresses or labels; may be repeated
    #[arg(long, value_name = "FIRST[..LAST]")]
    watch_read: Vec<String>,
    /// Show the bytes at these addresses or labels at the end, such as `lives` or `map..map+39`; may be repeated
    #[arg(long, value_name = "FIRST[..LAST]")]
    memory: Vec<String>,
}

impl Debugging {
    pub fn set_watches(&self, c64: &mut C64, labels: &Labels) -> Result<(), String> {
        let kinds = [
            (&self.breakpoints, Access::Execute),
            (&self.watch, Access::Write),
            (&self.watch_read, Access::Read),
        ];
        for (ranges, access) in kinds {
            for range in ranges {
                c64.watch(words::addresses(range, labels)?, access);
            }
        }
        Ok(())
    }

    pub fn views(&self, labels: &Labels) -> Result<Vec<MemoryView>, String> {
        self.memory.iter().map(|text| MemoryView::read(text, labels)).collect()
    }
}

/// Gives the text, and adds the same to a JSON object.
pub fn report(c64: &C64, stop: Stop, views: &[MemoryView], labels: &Labels, object: &mut Value) -> String {
    let Registers { a, x, y, flags, sp, pc } = c64.registers();
    object["registers"] = json!({"a": a, "x": x, "y": y, "flags": flags, "sp": sp, "pc": pc});
    object["memory"] = views.iter().map(|view| view.json(c64)).collect();
    let memory = String::from_iter(views.iter().map(|view| view.text(c64)));
    let Stop::Watch { address, access } = stop else { return memory };
    let access = match access {
        Access::Read => "read",
        Access::Write => "write",
        Access::Execute => "execute",
    };
    let trace = c64.trace(labels);
    object["hit"] =
        json!({"address": address, "label": labels.describe(address), "access": access, "trace": trace});
    format!("\n{trace}now: PC={pc:04X} A={a:02X} X={x:02X} Y={y:02X} S={sp:02X} P={flags:02X}\n{memory}")
}
