//! Presses keys at the pace of the running program.

use crate::chips::Chips;
use crate::kernal::variables::{CURRENT_KEY, KEYS_WAITING, LAST_KEY, MODIFIERS, NO_KEY, STOP_COLUMN};
use crate::{C64, Key, Stop};

/// A program that reads the matrix itself may debounce, so it sees a key down, and up, this long.
const DEBOUNCE_FRAMES: u64 = 3;
/// A ROM's reads of the matrix that lie further apart belong to different scans.
const CYCLES_BETWEEN_SCANS: u64 = 8000;
/// A ROM's scan is counted when it starts, and may want to see a key twice.
const ROM_SCANS_PER_KEY: u64 = 3;

/// What the program has done with the key buffer.
#[derive(Clone, Copy)]
pub enum BufferUse {
    Took,
    FoundEmpty,
}

/// What is known of how the program reads the keyboard.
#[derive(Clone, Default)]
pub struct KeyLog {
    pub scans: u64,
    /// The program has seen the held key by itself: on the matrix, or in what the KERNAL keeps of it.
    pub was_polled: bool,
    pub buffer_use: Option<BufferUse>,
    /// A key has left the buffer since the keys last changed.
    has_taken: bool,
    last_rom_scan: u64,
    scans_at_change: u64,
    release_at: Option<u64>,
    /// When the key is sure to have been seen up, and whether a scan can tell that sooner.
    up_until: Option<(u64, bool)>,
    taken_at: Option<u64>,
    response_cycles: u64,
    is_waiting: bool,
}

impl KeyLog {
    pub const VARIABLES: [usize; 5] = [STOP_COLUMN, LAST_KEY, KEYS_WAITING, CURRENT_KEY, MODIFIERS];

    /// When a key is to come up by itself.
    pub fn next_event(&self) -> u64 {
        self.release_at.unwrap_or(u64::MAX)
    }

    /// News is kept until the instruction's end, when the time is known.
    pub fn note(&mut self, buffer_use: BufferUse) {
        self.has_taken |= matches!(buffer_use, BufferUse::Took);
        if matches!(buffer_use, BufferUse::Took) || !self.is_waiting {
            self.buffer_use = Some(buffer_use);
        }
    }

    pub fn note_variable_read(&mut self, address: usize, value: u8, by_rom: bool) {
        let shows_key = match address {
            KEYS_WAITING if value == 0 => return self.note(BufferUse::FoundEmpty),
            KEYS_WAITING => false,
            STOP_COLUMN => value != 0xFF,
            MODIFIERS => value != 0,
            _ => value != NO_KEY,
        };
        self.was_polled |= shows_key && !by_rom && self.scans > self.scans_at_change;
    }

    pub fn note_write(&mut self, address: usize, old: u8, new: u8) {
        if address == KEYS_WAITING && new < old {
            self.note(BufferUse::Took);
        }
    }

    pub fn note_matrix_read(&mut self, chips: &Chips, port: usize, by_rom: bool) {
        if !by_rom {
            let driven = chips.cias[0].drive();
            self.was_polled |=
                chips.controls.pins(driven)[port] != chips.controls.without_keys().pins(driven)[port];
        } else if chips.now - std::mem::replace(&mut self.last_rom_scan, chips.now) > CYCLES_BETWEEN_SCANS {
            self.scans += 1;
        }
    }
}

impl C64 {
    /// Presses a key on the matrix until the program has taken it, and lets it go until that is seen.
    pub fn press(&mut self, key: Key, cycles: u64) -> Result<(), Stop> {
        let deadline = self.deadline(cycles);
        self.tap(key, cycles)?;
        self.finish_release(deadline)
    }

    /// Like [`press`](Self::press), but returns at the instruction that takes the key, so that nothing the
    /// program does about it is missed. The key comes up by itself.
    pub fn tap(&mut self, key: Key, cycles: u64) -> Result<(), Stop> {
        let deadline = self.deadline(cycles);
        self.finish_release(deadline)?;
        self.hold(Some(key));
        let is_off_the_matrix = key.rows_by_column() == [0; 8];
        let taken = self.run_to_event(deadline, |c64| {
            let keys = &c64.cpu.memory.keys;
            let has_arrived = c64.has_scanned() || keys.has_taken && keys.scans > keys.scans_at_change;
            keys.was_polled || is_off_the_matrix || has_arrived && c64.ram()[KEYS_WAITING] == 0
        });
        let debounce = DEBOUNCE_FRAMES * self.video().cycles_per_frame();
        let (once, twice) = (self.deadline(debounce), self.deadline(2 * debounce));
        if taken.is_ok() && self.cpu.memory.keys.was_polled {
            self.cpu.memory.keys.release_at = Some(once);
            self.cpu.memory.chips.call_for_attention();
            self.cpu.memory.keys.up_until = Some((twice, false));
        } else {
            self.hold(None);
            self.cpu.memory.keys.up_until = Some((if self.has_roms() { twice } else { once }, true));
        }
        taken
    }

    /// Like [`press`](Self::press) and then [`run_until_idle`](Self::run_until_idle), for a program that is waiting
    /// for a key and does not mind the time. The timer of the keyboard scan is wound on instead of waited for,
    /// which spares up to two frames of idling, and makes the KERNAL's clock gain.
    pub fn press_in_haste(&mut self, key: Key, cycles: u64) -> Result<(), Stop> {
        let deadline = self.deadline(cycles);
        self.finish_release(deadline)?;
        self.hasten_scan();
        self.tap(key, cycles)?;
        self.run_to_empty_buffer(deadline)?;
        if !self.has_scanned() {
            self.hasten_scan();
        }
        self.run_until_idle(cycles)
    }

    fn hasten_scan(&mut self) {
        let chips = &mut self.cpu.memory.chips;
        chips.cias[0].hasten_timer(chips.now);
        chips.call_for_attention();
    }

    /// Keeps a key down, or with `None` lets it go.
    pub fn hold(&mut self, key: Option<Key>) {
        let (key, bus) = (key.unwrap_or_default(), &mut self.cpu.memory);
        if key.restore && !bus.chips.controls.held.restore && !bus.chips.cias[1].line.is_low() {
            // The KERNAL looks at RUN/STOP within the NMI, so the keys of a chord are down first.
            bus.chips.nmi_at = Some(bus.chips.now);
            bus.chips.call_for_attention();
        }
        bus.chips.controls.held = key;
        let keys = &mut bus.keys;
        keys.has_taken = false;
        (keys.was_polled, keys.scans_at_change, keys.release_at, keys.up_until) =
            (false, keys.scans, None, None);
    }

    /// Runs until the last key is up, and the program then finds the KERNAL's key buffer empty.
    pub fn run_until_idle(&mut self, cycles: u64) -> Result<(), Stop> {
        let deadline = self.deadline(cycles);
        self.finish_release(deadline)?;
        self.run_to_empty_buffer(deadline)
    }

    fn run_to_empty_buffer(&mut self, deadline: u64) -> Result<(), Stop> {
        self.cpu.memory.keys.is_waiting = false;
        self.run_to_event(deadline, |c64| c64.cpu.memory.keys.is_waiting)
    }

    /// The processor's cycles from the program taking the latest key from the buffer until it asked for
    /// another, or until now if it has not asked yet.
    pub fn response_cycles(&self) -> u64 {
        let keys = &self.cpu.memory.keys;
        keys.taken_at.map_or(keys.response_cycles, |taken_at| self.cpu_cycles() - taken_at)
    }

    fn has_scanned(&self) -> bool {
        let keys = &self.cpu.memory.keys;
        keys.scans - keys.scans_at_change >= if self.has_roms() { ROM_SCANS_PER_KEY } else { 1 }
    }

    fn finish_release(&mut self, deadline: u64) -> Result<(), Stop> {
        if let Some((time, scan_tells)) = self.cpu.memory.keys.up_until {
            let is_seen_up = |c64: &Self| c64.cpu.cycles >= time || scan_tells && c64.has_scanned();
            self.run_to_event(deadline.min(time), is_seen_up)?;
            self.cpu.memory.keys.up_until = None;
        }
        Ok(())
    }

    pub(crate) fn attend_to_keys(&mut self) {
        let (now, cpu_cycles, bus) = (self.cpu.cycles, self.cpu_cycles(), &mut self.cpu.memory);
        let keys = &mut bus.keys;
        if keys.release_at.take_if(|time| *time <= now).is_some() {
            bus.chips.controls.held = Key::default();
        }
        if let Some(buffer_use) = keys.buffer_use.take() {
            keys.is_waiting = matches!(buffer_use, BufferUse::FoundEmpty);
            let taken_at = (!keys.is_waiting).then_some(cpu_cycles);
            if let Some(before) = std::mem::replace(&mut keys.taken_at, taken_at) {
                keys.response_cycles = cpu_cycles - before;
            }
        }
    }
}
