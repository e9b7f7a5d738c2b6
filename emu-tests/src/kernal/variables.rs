//! The KERNAL's variables. The built-in routines keep their state there, where programs look for it.

use crate::bus::Bus;

pub const STATUS: usize = 0x90;
/// The column of the matrix that has RUN/STOP, as last read.
pub const STOP_COLUMN: usize = 0x91;
pub const IS_VERIFYING: usize = 0x93;
/// Bit 7 says that [`SERIAL_OUT`] holds a byte which has yet to be sent.
pub const SERIAL_IS_HELD: usize = 0x94;
pub const SERIAL_OUT: usize = 0x95;
pub const OPEN_FILES: usize = 0x98;
pub const INPUT_DEVICE: usize = 0x99;
pub const OUTPUT_DEVICE: usize = 0x9A;
pub const MESSAGE_MODE: usize = 0x9D;
/// Three bytes, the highest first.
pub const JIFFY_CLOCK: usize = 0xA0;
pub const SERIAL_IS_LAST: usize = 0xA3;
pub const SERIAL_IN: usize = 0xA4;
pub const SERIAL_BITS: usize = 0xA5;
pub const SAVE_POINTER: u16 = 0xAC;
pub const LOAD_END: u16 = 0xAE;
pub const TAPE_BUFFER: u16 = 0xB2;
pub const NAME_LENGTH: usize = 0xB7;
pub const FILE_NUMBER: usize = 0xB8;
pub const SECONDARY_ADDRESS: usize = 0xB9;
pub const DEVICE: usize = 0xBA;
pub const NAME: u16 = 0xBB;
pub const MOTOR_IS_HELD: usize = 0xC0;
pub const SAVE_START: u16 = 0xC1;
pub const LOAD_START: u16 = 0xC3;
pub const LAST_KEY: usize = 0xC5;
pub const KEYS_WAITING: usize = 0xC6;
pub const REVERSE: usize = 0xC7;
/// The column after the last character of the line that was entered.
pub const INPUT_END: usize = 0xC8;
/// Where the cursor was when CHRIN was called, and so where any prompt ends.
pub const INPUT_ROW: usize = 0xC9;
pub const INPUT_COLUMN: usize = 0xCA;
pub const CURRENT_KEY: usize = 0xCB;
pub const CURSOR_IS_OFF: usize = 0xCC;
pub const BLINK_COUNTDOWN: usize = 0xCD;
pub const UNDER_CURSOR: usize = 0xCE;
pub const CURSOR_IS_LIT: usize = 0xCF;
/// CHRIN has more of a line to give. Any printing ends that.
pub const LINE_IS_ENTERED: usize = 0xD0;
/// The start of the cursor's line, which may be two rows long.
pub const LINE: u16 = 0xD1;
pub const CURSOR_COLUMN: usize = 0xD3;
pub const IN_QUOTES: usize = 0xD4;
pub const LAST_COLUMN: usize = 0xD5;
pub const CURSOR_ROW: usize = 0xD6;
pub const LAST_CHARACTER: usize = 0xD7;
pub const INSERTS: usize = 0xD8;
/// A byte for each row, with bit 7 set if the row starts a line.
pub const LINE_LINKS: usize = 0xD9;
pub const LINE_COLOURS: u16 = 0xF3;
pub const KEY_TABLE: u16 = 0xF5;
pub const FILE_NUMBERS: usize = 0x259;
pub const FILE_DEVICES: usize = 0x263;
pub const FILE_SECONDARY_ADDRESSES: usize = 0x26D;
pub const KEY_BUFFER: usize = 0x277;
pub const MEMORY_BOTTOM: u16 = 0x281;
pub const MEMORY_TOP: u16 = 0x283;
pub const TIMEOUT_FLAG: usize = 0x285;
pub const TEXT_COLOUR: usize = 0x286;
pub const COLOUR_UNDER_CURSOR: usize = 0x287;
pub const SCREEN_PAGE: usize = 0x288;
pub const KEY_BUFFER_SIZE: usize = 0x289;
pub const REPEAT_MODE: usize = 0x28A;
pub const REPEAT_SPEED: usize = 0x28B;
pub const REPEAT_DELAY: usize = 0x28C;
pub const MODIFIERS: usize = 0x28D;
pub const LAST_MODIFIERS: usize = 0x28E;
pub const KEY_HOOK: u16 = 0x28F;
pub const CASE_LOCK: usize = 0x291;
/// A line that grows by typing pushes the rows below it down, where printing runs over them.
pub const IS_TYPING: usize = 0x292;
pub const RS232_STATUS: usize = 0x297;
/// The row that was last added to a line in that way.
pub const OPENED_ROW: usize = 0x2A5;
pub const IS_PAL: usize = 0x2A6;
pub const IRQ_HOOK: u16 = 0x314;
pub const BRK_HOOK: u16 = 0x316;
pub const NMI_HOOK: u16 = 0x318;
pub const CHRIN_HOOK: u16 = 0x324;
pub const CHROUT_HOOK: u16 = 0x326;
pub const STOP_HOOK: u16 = 0x328;
pub const CLALL_HOOK: u16 = 0x32C;
pub const LOAD_HOOK: u16 = 0x330;
pub const SAVE_HOOK: u16 = 0x332;
pub const CARTRIDGE_COLD_START: u16 = 0x8000;
pub const CARTRIDGE_WARM_START: u16 = 0x8002;
pub const CARTRIDGE_SIGNATURE: u16 = 0x8004;

pub const NO_KEY: u8 = 64;
pub const KEYBOARD: u8 = 0;
pub const TAPE: u8 = 1;
pub const RS232: u8 = 2;
pub const SCREEN: u8 = 3;
pub const FIRST_SERIAL_DEVICE: u8 = 4;
pub const DRIVE: u8 = 8;
pub const RETURN: u8 = 0x0D;

pub const PROCESSOR_PORT: u16 = 1;
pub const VIC_MEMORY: u16 = 0xD018;
pub const LOWER_CASE_FONT: u8 = 0x02;
pub const COLOUR_RAM: u16 = 0xD800;
pub const KEY_COLUMNS: u16 = 0xDC00;
pub const CIA1_INTERRUPTS: u16 = 0xDC0D;
pub const SERIAL_PORT: u16 = 0xDD00;
pub const CIA2_INTERRUPTS: u16 = 0xDD0D;

/// A variable wraps round, as any byte does. Both give its new value.
impl Bus {
    pub(super) fn add(&mut self, variable: usize, amount: u8) -> u8 {
        self.ram[variable] = self.ram[variable].wrapping_add(amount);
        self.ram[variable]
    }

    pub(super) fn subtract(&mut self, variable: usize, amount: u8) -> u8 {
        self.add(variable, amount.wrapping_neg())
    }
}
