//! The keyboard scan and the key buffer.

use super::printing::{DELETE, DOWN, RIGHT};
use super::*;
use crate::cia::{DIRECTION_A, PORT_A, PORT_B};
use crate::keyboard::{Layout, NO_CODE};
use crate::typing::BufferUse;

/// Where the vector at [`KEY_HOOK`] leads, unless the program decodes keys itself.
pub const CHOOSE_TABLE: u16 = 0xEB48;
pub const REPEAT_INTERVAL: u8 = 4;
const FIRST_REPEAT_DELAY: u8 = 16;
const ALL_KEYS_REPEAT: u8 = 0x80;
const NO_KEY_REPEATS: u8 = 0x40;

/// The column that has RUN/STOP. It is left chosen between scans.
pub const LAST_COLUMN_ONLY: u8 = 0x7F;
const COLUMNS_WITH_SHIFT: u8 = 0xBD;
const NOTHING_DOWN: u8 = 0xFF;
pub const ONLY_STOP: u8 = 0x7F;
pub const ONLY_CONTROL: u8 = 0xFB;

/// In a table, these codes are the bits of SHIFT, the Commodore key and CTRL.
const MODIFIER_CODES: [u8; 4] = [0, 1, 2, 4];
const SHIFT_AND_COMMODORE: u8 = 3;
const SCAN_CYCLES: u64 = 70;

#[derive(PartialEq)]
pub enum Scan {
    Finished,
    /// A key is down, and the program has its own routine at [`KEY_HOOK`].
    NeedsHook,
}

/// A bit for each row, clear where a key is down in a column whose bit is clear.
fn rows(bus: &Bus, columns: u8) -> u8 {
    let cia = &bus.chips.cias[0];
    let mut drive = cia.drive();
    drive.levels[PORT_A] = columns | !cia.stored(DIRECTION_A);
    bus.chips.controls.pins(drive)[PORT_B]
}

pub fn stop_column(bus: &mut Bus) -> u8 {
    bus.set_byte(KEY_COLUMNS, LAST_COLUMN_ONLY);
    rows(bus, LAST_COLUMN_ONLY)
}

/// Notes the keys of whichever column is chosen, for STOP. RUN/STOP does not count together with SHIFT.
pub fn note_stop_column(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let seen = rows(bus, bus.chips.cias[0].stored(PORT_A));
    let (mut x, mut counts) = (seen, true);
    if seen & !ONLY_STOP == 0 {
        let others = rows(bus, COLUMNS_WITH_SHIFT);
        (x, counts) = (others.wrapping_add(1), others == NOTHING_DOWN);
        bus.set_byte(KEY_COLUMNS, seen);
    }
    if counts {
        bus.ram[STOP_COLUMN] = seen;
    }
    leave(cpu).a(seen).x(x).flags_of(x).carry(true);
}

/// SCNKEY.
pub fn scan_for_caller(cpu: &mut Cpu) {
    match scan(cpu) {
        Scan::Finished => return_to_caller(cpu),
        Scan::NeedsHook => jump_through(cpu, KEY_HOOK),
    }
}

pub fn scan(cpu: &mut Cpu) -> Scan {
    cpu.cycles += SCAN_CYCLES;
    let bus = &mut cpu.memory;
    bus.keys.scans += 1;
    (bus.ram[MODIFIERS], bus.ram[CURRENT_KEY]) = (0, NO_KEY);
    if rows(bus, 0) == NOTHING_DOWN {
        accept(cpu, NO_CODE);
        finish(cpu);
        return Scan::Finished;
    }
    read_matrix(bus);
    leave(cpu).result(NOTHING_DOWN).x(8).y(NO_KEY + 1).carry(true);
    if cpu.memory.word(KEY_HOOK) != CHOOSE_TABLE {
        cpu.memory.set_byte(KEY_COLUMNS, NOTHING_DOWN);
        return Scan::NeedsHook;
    }
    choose_table(cpu);
    Scan::Finished
}

/// Of several keys, the last in the matrix counts. Joystick 1 holds a row low in every column, so it types.
/// The scan goes one place too far, with no column chosen, and what it sees there means no key.
fn read_matrix(bus: &mut Bus) {
    bus.set_ram_word(KEY_TABLE, rom::key_table(Layout::Plain));
    let columns: [u8; 9] = std::array::from_fn(|column| rows(bus, !(1_u16 << column) as u8));
    for index in (0..=NO_KEY).filter(|index| columns[usize::from(index / 8)] >> (index % 8) & 1 == 0) {
        match table_entry(bus, index) {
            code if MODIFIER_CODES.contains(&code) => bus.ram[MODIFIERS] |= code,
            _ => bus.ram[CURRENT_KEY] = index,
        }
    }
}

fn table_entry(bus: &mut Bus, index: u8) -> u8 {
    bus.get_byte(bus.word(KEY_TABLE).wrapping_add(index.into()))
}

/// Goes on from the keys that the scan found.
pub fn choose_table(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let modifiers = bus.ram[MODIFIERS];
    if modifiers != SHIFT_AND_COMMODORE {
        bus.set_ram_word(KEY_TABLE, rom::key_table(Layout::of(modifiers)));
    } else if bus.ram[LAST_MODIFIERS] == modifiers {
        leave(cpu).carry(true);
        return finish(cpu);
    } else if bus.ram[CASE_LOCK] & 0x80 == 0 {
        bus.set_byte(VIC_MEMORY, bus.peek(VIC_MEMORY) ^ LOWER_CASE_FONT);
    }
    decode(cpu);
}

/// Goes on from the table at [`KEY_TABLE`], which may be the program's own.
pub fn decode(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let index = bus.ram[CURRENT_KEY];
    let (code, is_new) = (table_entry(bus, index), index != bus.ram[LAST_KEY]);
    if is_new {
        bus.ram[REPEAT_DELAY] = FIRST_REPEAT_DELAY;
    }
    leave(cpu).x(code).y(index).carry(true);
    if is_new || comes_again(cpu, code) {
        accept(cpu, code);
    }
    finish(cpu);
}

/// Whether a key that is still down is to be taken once more.
fn comes_again(cpu: &mut Cpu, code: u8) -> bool {
    let (mode, unshifted) = (cpu.memory.ram[REPEAT_MODE], code & 0x7F);
    leave(cpu).overflow_of(mode);
    match mode {
        ALL_KEYS_REPEAT.. => repeat_is_due(cpu),
        NO_KEY_REPEATS.. => false,
        _ if [b' ', DELETE, DOWN, RIGHT].contains(&unshifted) => repeat_is_due(cpu),
        _ => {
            leave(cpu).carry(unshifted >= DOWN);
            unshifted == NO_CODE & 0x7F
        }
    }
}

fn repeat_is_due(cpu: &mut Cpu) -> bool {
    let bus = &mut cpu.memory;
    let (delay, waiting) = (bus.ram[REPEAT_DELAY], bus.ram[KEYS_WAITING]);
    bus.ram[REPEAT_DELAY] = delay.saturating_sub(1);
    if delay > 1 || bus.subtract(REPEAT_SPEED, 1) > 0 {
        leave(cpu).y(delay);
        return false;
    }
    bus.ram[REPEAT_SPEED] = REPEAT_INTERVAL;
    leave(cpu).y(waiting.wrapping_sub(1));
    waiting == 0
}

fn accept(cpu: &mut Cpu, code: u8) {
    let ram = &mut cpu.memory.ram;
    let (modifiers, waiting) = (ram[MODIFIERS], ram[KEYS_WAITING]);
    (ram[LAST_KEY], ram[LAST_MODIFIERS]) = (ram[CURRENT_KEY], modifiers);
    let is_stored = code != NO_CODE && waiting < ram[KEY_BUFFER_SIZE];
    if is_stored {
        ram[KEY_BUFFER + usize::from(waiting)] = code;
        ram[KEYS_WAITING] += 1;
    }
    let x = if code == NO_CODE { code } else { ram[KEYS_WAITING] };
    leave(cpu).x(x).y(modifiers).carry(!is_stored);
}

pub fn finish(cpu: &mut Cpu) {
    cpu.memory.set_byte(KEY_COLUMNS, LAST_COLUMN_ONLY);
    leave(cpu).result(LAST_COLUMN_ONLY);
}

/// Looks whether the buffer is empty, which tells a test that the program is idle.
pub fn finds_none(bus: &mut Bus) -> bool {
    let is_empty = bus.ram[KEYS_WAITING] == 0;
    if is_empty {
        bus.keys.note(BufferUse::FoundEmpty);
    }
    is_empty
}

/// As on a C64, doing this to an empty buffer moves a whole page, and the vectors with it.
pub fn remove_first(bus: &mut Bus) -> u8 {
    let (code, left) = (bus.ram[KEY_BUFFER], bus.subtract(KEYS_WAITING, 1));
    bus.ram.copy_within(KEY_BUFFER + 1..=KEY_BUFFER + 1 + usize::from(left), KEY_BUFFER);
    bus.keys.note(BufferUse::Took);
    code
}

/// Gives the next key, also in A.
pub fn take(cpu: &mut Cpu) -> u8 {
    let waiting = cpu.memory.ram[KEYS_WAITING];
    let code = remove_first(&mut cpu.memory);
    leave(cpu).result(code).x(waiting).y(code).carry(false).interrupts(true);
    code
}

/// Gives the next key in A, or 0.
pub fn take_if_any(cpu: &mut Cpu) {
    if finds_none(&mut cpu.memory) {
        leave(cpu).result(0).carry(false);
    } else {
        take(cpu);
    }
}

/// If RUN/STOP is down, sets Z, resets the channels and empties the key buffer.
pub fn test_stop(c64: &mut C64) -> bool {
    let (column, flags) = (c64.cpu.memory.ram[STOP_COLUMN], c64.cpu.registers.status);
    leave(&mut c64.cpu).a(column);
    if column == ONLY_STOP {
        files::clear_channels(c64);
        c64.cpu.memory.ram[KEYS_WAITING] = 0;
        c64.cpu.registers.status = flags;
    }
    leave(&mut c64.cpu).comparison(column, ONLY_STOP);
    column == ONLY_STOP
}
