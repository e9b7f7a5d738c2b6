//! Breakpoints and watchpoints: addresses whose use stops a run, which can then go on as if it had not.

use std::ops::RangeInclusive;

use crate::bus::WATCHED;
use crate::{C64, Stop};

/// A use of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// As data. The run stops after the instruction.
    Read,
    /// The run stops after the instruction.
    Write,
    /// The run stops before the instruction.
    Execute,
}

impl Access {
    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "wrote to",
            Self::Execute => "reached",
        }
    }
}

#[derive(Clone, Default)]
pub struct Watches {
    list: Vec<(RangeInclusive<u16>, Access)>,
    /// The time of the latest stop at a breakpoint, which must not stop the run again.
    paused_at: Option<u64>,
}

impl Watches {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn has(&self, address: u16, access: Access) -> bool {
        self.list.iter().any(|(addresses, watched)| *watched == access && addresses.contains(&address))
    }

    pub fn has_breakpoints(&self) -> bool {
        self.list.iter().any(|(_, access)| *access == Access::Execute)
    }
}

impl C64 {
    /// Makes such a use of any of these addresses end a run with [`Stop::Watch`].
    pub fn watch(&mut self, addresses: RangeInclusive<u16>, access: Access) {
        let bus = &mut self.cpu.memory;
        addresses.clone().for_each(|address| bus.marks[usize::from(address)] |= WATCHED);
        bus.watches.list.push((addresses, access));
    }

    /// Takes away all that [`watch`](Self::watch) has set.
    pub fn clear_watches(&mut self) {
        let bus = &mut self.cpu.memory;
        for address in std::mem::take(&mut bus.watches.list).into_iter().flat_map(|(addresses, _)| addresses)
        {
            bus.marks[usize::from(address)] &= !WATCHED;
        }
    }

    pub(crate) fn check_for_breakpoint(&mut self) -> Result<(), Stop> {
        let (address, now) = (self.cpu.registers.program_counter, self.cpu.cycles);
        let watches = &mut self.cpu.memory.watches;
        if watches.has(address, Access::Execute) && watches.paused_at.replace(now) != Some(now) {
            return Err(Stop::Watch { address, access: Access::Execute });
        }
        Ok(())
    }
}
