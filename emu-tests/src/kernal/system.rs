//! The routines that set up the chips, the vectors and the variables.

use super::routines::HOOKS;
use super::*;
use crate::Video;
use crate::bus::UNWRITTEN;

const LIGHT_BLUE: u8 = 14;
/// The VIC-II's registers from $D011 on: text at 1024 in light blue on blue, and no sprites.
const VIC_SETTINGS: [u8; 30] = [
    0x9B, 0x37, 0, 0, 0, 0x08, 0, 0x14, 0x0F, 0, 0, 0, 0, 0, 0, 14, 6, 1, 2, 3, 4, 0, 1, 2, 3, 4, 5, 6, 7, 12,
];
const FIRST_FREE_BYTE: u16 = 0x0800;
const FIRST_ROM_BYTE: u16 = 0xA000;
const WARM_START_VECTOR: u16 = 0xA002;
/// The variables that the editor and the interrupt look after.
const EDITOR_VARIABLES: [std::ops::Range<usize>; 2] = [STATUS..0xFB, KEY_BUFFER..IS_PAL + 1];
/// What the test of memory writes, and so leaves in the RAM under the first byte of ROM.
const TEST_PATTERN: u8 = 0x55;
const USUAL_TAPE_BUFFER: u16 = 0x033C;

/// Leaves the chips and the KERNAL's variables as they are at the `READY.` prompt.
pub fn power_on(cpu: &mut Cpu) {
    let registers = cpu.registers;
    // BASIC's working bytes keep their junk, since on a C64 they hold whatever was typed and printed before.
    let basic_zero_page = cpu.memory.ram[3..STATUS].to_vec();
    reset_variables(cpu);
    cpu.memory.fill(3, &basic_zero_page);
    reset_hooks(cpu);
    reset_chips(cpu);
    reset_screen(cpu);
    let bus = &mut cpu.memory;
    for (variable, value) in [
        (DEVICE, DRIVE),
        (STOP_COLUMN, 0xFF),
        (LAST_KEY, NO_KEY),
        (CURRENT_KEY, NO_KEY),
        (LAST_CHARACTER, RETURN),
        (CURSOR_IS_OFF, 1),
        (BLINK_COUNTDOWN, editor::JIFFIES_TO_SHOW),
    ] {
        bus.ram[variable] = value;
    }
    cpu.registers = registers;
}

/// What RUN/STOP with RESTORE and a reset come to.
pub fn restart(cpu: &mut Cpu) {
    reset_hooks(cpu);
    reset_chips(cpu);
    // The real routine also clears the screen, but its last words are what a tester wants to see.
    let is_in_cartridge = cpu.memory.bank(WARM_START_VECTOR) == Bank::Cartridge;
    cpu.registers.program_counter =
        if is_in_cartridge { cpu.memory.word(WARM_START_VECTOR) } else { WARM_START };
}

/// RAMTAS.
pub fn reset_variables(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    bus.fill(2, &[0; 0x100]);
    bus.fill(0x200, &[0; 0x200]);
    let top = if bus.bank(CARTRIDGE_COLD_START) == Bank::Ram { FIRST_ROM_BYTE } else { CARTRIDGE_COLD_START };
    bus.ram[usize::from(top)] = TEST_PATTERN;
    bus.set_ram_word(TAPE_BUFFER, USUAL_TAPE_BUFFER);
    bus.set_ram_word(SAVE_START, top);
    bus.set_ram_word(MEMORY_BOTTOM, FIRST_FREE_BYTE);
    bus.set_ram_word(MEMORY_TOP, top);
    bus.ram[SCREEN_PAGE] = 4;
    leave(cpu).pointer(top).result(4).carry(false);
}

/// RESTOR.
pub fn reset_hooks(cpu: &mut Cpu) {
    leave(cpu).pointer(rom::HOOK_TABLE).carry(false);
    copy_hooks(cpu);
}

/// With carry set, copies the vectors to the table at X and Y, and else from it. The table is written either
/// way, so RESTOR spoils 32 bytes of the RAM under the ROM.
pub fn copy_hooks(cpu: &mut Cpu) {
    let table = xy(cpu);
    let source = if carry(cpu) { IRQ_HOOK } else { table };
    cpu.memory.set_ram_word(LOAD_START, table);
    for offset in (0..2 * HOOKS.len() as u16).rev() {
        let byte = cpu.memory.get_byte(source.wrapping_add(offset));
        cpu.memory.set_byte(table.wrapping_add(offset), byte);
        cpu.memory.set_byte(IRQ_HOOK + offset, byte);
        leave(cpu).a(byte);
    }
    leave(cpu).y(0xFF).flags_of(0xFF);
}

/// IOINIT.
pub fn reset_chips(cpu: &mut Cpu) {
    let banks = [(PROCESSOR_PORT, 0xE7), (0, 0x2F)];
    let silence = [(CIA1_INTERRUPTS, 0x7F), (CIA2_INTERRUPTS, 0x7F), (0xD418, 0)];
    let stopped_timers = [(0xDC0E, 8), (0xDC0F, 8), (0xDD0E, 8), (0xDD0F, 8)];
    let keyboard = [(KEY_COLUMNS, keys::LAST_COLUMN_ONLY), (0xDC02, 0xFF), (0xDC03, 0)];
    let other_ports = [(SERIAL_PORT, 0x07), (0xDD02, 0x3F), (0xDD03, 0)];
    for (register, value) in [&banks[..], &silence, &stopped_timers, &keyboard, &other_ports].concat() {
        cpu.memory.set_byte(register, value);
    }
    leave(cpu).x(0xFF);
    start_jiffy_timer(cpu);
}

fn start_jiffy_timer(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    let [low, high] = if bus.ram[IS_PAL] != 0 { 0x4025_u16 } else { 0x4295 }.to_le_bytes();
    let control = bus.peek(0xDC0E) & 0x80 | 0x11;
    let port = bus.peek(SERIAL_PORT) | serial::CLOCK_OUT;
    for (register, value) in
        [(0xDC04, low), (0xDC05, high), (CIA1_INTERRUPTS, 0x81), (0xDC0E, control), (SERIAL_PORT, port)]
    {
        bus.set_byte(register, value);
    }
    leave(cpu).result(port);
}

/// CINT.
pub fn reset_screen(cpu: &mut Cpu) {
    reset_editor(cpu);
    cpu.memory.ram[IS_PAL] = u8::from(cpu.memory.chips.vic.video == Video::Pal);
    start_jiffy_timer(cpu);
}

pub fn reset_video(cpu: &mut Cpu) {
    let bus = &mut cpu.memory;
    (bus.ram[INPUT_DEVICE], bus.ram[OUTPUT_DEVICE]) = (KEYBOARD, SCREEN);
    for (register, value) in (0xD000..).zip([0; 0x11].into_iter().chain(VIC_SETTINGS)) {
        bus.set_byte(register, value);
    }
    leave(cpu).result(0).x(0);
}

pub fn reset_editor(cpu: &mut Cpu) {
    reset_video(cpu);
    let bus = &mut cpu.memory;
    // They count as written from now on, also for a cartridge that has skipped RAMTAS.
    EDITOR_VARIABLES.into_iter().flatten().for_each(|variable| bus.marks[variable] &= !UNWRITTEN);
    for (variable, value) in [(CASE_LOCK, 0), (CURSOR_IS_LIT, 0), (KEY_BUFFER_SIZE, 10), (REPEAT_DELAY, 10)] {
        bus.ram[variable] = value;
    }
    bus.set_ram_word(KEY_HOOK, keys::CHOOSE_TABLE);
    leave(cpu).a(LIGHT_BLUE);
    clear_in_colour_a(cpu);
}

pub fn clear_in_colour_a(cpu: &mut Cpu) {
    let colour = cpu.registers.accumulator;
    for (variable, value) in [
        (TEXT_COLOUR, colour),
        (REPEAT_SPEED, keys::REPEAT_INTERVAL),
        (BLINK_COUNTDOWN, 12),
        (CURSOR_IS_OFF, 12),
    ] {
        cpu.memory.ram[variable] = value;
    }
    editor::clear(cpu);
}

/// With carry set, reads a pointer into X and Y, and else sets it from them.
pub fn read_or_set(cpu: &mut Cpu, pointer: u16) {
    if carry(cpu) {
        let value = cpu.memory.word(pointer);
        leave(cpu).pointer(value);
    }
    cpu.memory.set_ram_word(pointer, xy(cpu));
}
