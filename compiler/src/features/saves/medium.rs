//! The host's work for the drivers of `storage`: slots that keep their bytes, and never fail.

use rpg64_language::rules::Interpreter;

use crate::features::menu::saving::MOST_SLOTS;

/// Two of the rules' `StorageFault`.
const NO_FAULT: i64 = 0;
const EMPTY: i64 = 1;

/// It belongs to one machine, and outlasts the runs on it.
#[derive(Default)]
pub struct Medium {
    slots: [Vec<u8>; MOST_SLOTS],
    open: usize,
    bytes_read: usize,
}

impl Medium {
    /// `None` if the driver is not one of these.
    pub fn drive(&mut self, rules: &mut Interpreter, driver: &str, arguments: &[i64]) -> Option<i64> {
        match driver.strip_prefix("storage_")? {
            "write_open" => {
                self.open = arguments[0] as usize;
                self.slots[self.open].clear();
                rules.set("storage_fault", NO_FAULT);
            }
            "put" => self.slots[self.open].push(arguments[0] as u8),
            "read_open" => {
                (self.open, self.bytes_read) = (arguments[0] as usize, 0);
                rules.set("storage_fault", if self.slots[self.open].is_empty() { EMPTY } else { NO_FAULT });
            }
            "get" => {
                self.bytes_read += 1;
                return Some(self.slots[self.open].get(self.bytes_read - 1).copied().unwrap_or(0).into());
            }
            "write_close" | "read_close" | "read_drop" => {}
            _ => return None,
        }
        rules.refuel();
        Some(0)
    }
}
