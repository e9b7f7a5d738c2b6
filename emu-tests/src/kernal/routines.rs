//! Which routine of the built-in KERNAL is at which address.

use super::variables::*;
use super::*;

pub enum Routine {
    /// Returns to its caller.
    Subroutine(fn(&mut C64)),
    /// Says itself where the processor goes on.
    Jumping(fn(&mut C64)),
    /// Jumps through a vector in RAM.
    Through(u16),
    BackToBasic,
}

/// What the vectors from $0314 hold after RESTOR.
pub const HOOKS: [u16; 16] = [
    TIMER_HANDLER,
    0xFE66,
    0xFE47,
    0xF34A,
    0xF291,
    0xF20E,
    0xF250,
    0xF333,
    0xF157,
    0xF1CA,
    0xF6ED,
    0xF13E,
    0xF32F,
    0xFE66,
    0xF4A5,
    0xF5ED,
];
pub const ACKNOWLEDGE_AND_LEAVE: u16 = 0xEA7E;
pub const LEAVE_INTERRUPT: u16 = 0xEA81;

/// Where there are two addresses, the first is in the jump table and the second is where that leads.
pub fn find(address: u16) -> Option<(&'static str, Routine)> {
    use Routine::{BackToBasic, Jumping, Subroutine, Through};
    Some(match address {
        0xFF81 | 0xFF5B | 0xE518 => ("CINT", Subroutine(|c64| system::reset_screen(&mut c64.cpu.memory))),
        0xFF84 | 0xFDA3 => ("IOINIT", Subroutine(|c64| system::reset_chips(&mut c64.cpu.memory))),
        0xFF87 | 0xFD50 => ("RAMTAS", Subroutine(|c64| system::reset_variables(&mut c64.cpu.memory))),
        0xFF8A | 0xFD15 => ("RESTOR", Subroutine(|c64| system::reset_hooks(&mut c64.cpu.memory))),
        0xFF8D | 0xFD1A => ("VECTOR", Subroutine(system::copy_hooks)),
        0xFF90 | 0xFE18 => ("SETMSG", Subroutine(system::set_message_mode)),
        0xFF99 | 0xFE25 => ("MEMTOP", Subroutine(|c64| system::read_or_set(&mut c64.cpu, MEMORY_TOP))),
        0xFF9C | 0xFE34 => ("MEMBOT", Subroutine(|c64| system::read_or_set(&mut c64.cpu, MEMORY_BOTTOM))),
        0xFF9F | 0xEA87 => ("SCNKEY", Subroutine(|c64| keys::scan(&mut c64.cpu))),
        0xFFB7 | 0xFE07 => ("READST", Subroutine(files::read_status)),
        0xFFBA | 0xFE00 => ("SETLFS", Subroutine(files::set_file)),
        0xFFBD | 0xFDF9 => ("SETNAM", Subroutine(files::set_name)),
        0xFFC0 => ("OPEN", Through(0x31A)),
        0xF34A => ("OPEN", Subroutine(files::open)),
        0xFFC3 => ("CLOSE", Through(0x31C)),
        0xF291 => ("CLOSE", Subroutine(files::close)),
        0xFFC6 => ("CHKIN", Through(0x31E)),
        0xF20E => ("CHKIN", Subroutine(|c64| files::choose_channel(c64, INPUT_DEVICE))),
        0xFFC9 => ("CHKOUT", Through(0x320)),
        0xF250 => ("CHKOUT", Subroutine(|c64| files::choose_channel(c64, OUTPUT_DEVICE))),
        0xFFCC => ("CLRCHN", Through(0x322)),
        0xF333 => ("CLRCHN", Subroutine(files::clear_channels)),
        0xFFCF => ("CHRIN", Through(0x324)),
        0xF157 => ("CHRIN", Jumping(input::read_character)),
        0xFFD2 => ("CHROUT", Through(0x326)),
        0xF1CA => ("CHROUT", Subroutine(printing::write_character)),
        0xFFD5 | 0xF49E => ("LOAD", Jumping(loading::begin_load)),
        0xF4A5 => ("LOAD", Subroutine(loading::load)),
        0xFFD8 | 0xF5DD => ("SAVE", Jumping(loading::begin_save)),
        0xF5ED => ("SAVE", Subroutine(loading::save)),
        0xFFDB | 0xF6E4 => ("SETTIM", Subroutine(interrupts::set_clock)),
        0xFFDE | 0xF6DD => ("RDTIM", Subroutine(interrupts::read_clock)),
        0xFFE1 => ("STOP", Through(0x328)),
        0xF6ED => ("STOP", Subroutine(keys::test_stop)),
        0xFFE4 => ("GETIN", Through(0x32A)),
        0xF13E => ("GETIN", Subroutine(input::get_character)),
        0xFFE7 => ("CLALL", Through(0x32C)),
        0xF32F => ("CLALL", Subroutine(files::forget_all)),
        0xFFEA | 0xF69B => ("UDTIM", Subroutine(|c64| interrupts::tick(&mut c64.cpu.memory))),
        0xFFED | 0xE505 => ("SCREEN", Subroutine(editor::size)),
        0xFFF0 | 0xE50A => ("PLOT", Subroutine(editor::plot)),
        0xFFF3 | 0xE500 => ("IOBASE", Subroutine(|c64| set_xy(&mut c64.cpu, KEY_COLUMNS))),

        0xAB1E => ("STROUT", Subroutine(printing::write_string)),
        0xBDCD => ("LINPRT", Subroutine(printing::write_number)),
        0xE536 => ("CLRSCR", Subroutine(editor::clear_in_colour_a)),
        0xE544 => ("CLRSCR", Subroutine(|c64| editor::clear(&mut c64.cpu.memory))),
        0xE566 => ("HOME", Subroutine(|c64| editor::place(&mut c64.cpu.memory, 0))),
        0xE56C => ("STUPT", Subroutine(|c64| editor::point_at_cursor(&mut c64.cpu.memory))),
        0xE5B4 | 0xF142 => ("KBDREAD", Subroutine(|c64| keys::take(&mut c64.cpu))),
        0xE716 => ("PRINT", Subroutine(printing::write_to_screen)),
        0xE8EA => ("SCROLL", Subroutine(|c64| _ = editor::scroll(&mut c64.cpu.memory))),
        0xE9FF => ("CLRLN", Subroutine(editor::clear_row_x)),
        0xEA24 => ("UPDCRAMPTR", Subroutine(|c64| editor::point_at_colours(&mut c64.cpu.memory))),

        IRQ_ENTRY => ("IRQ", Jumping(interrupts::enter_irq)),
        TIMER_HANDLER => ("IRQ", Jumping(|c64| interrupts::handle_timer(&mut c64.cpu, true))),
        0xEA34 => ("IRQ", Jumping(|c64| interrupts::handle_timer(&mut c64.cpu, false))),
        0xEA7B => ("IRQ", Jumping(|c64| interrupts::scan_and_leave(&mut c64.cpu))),
        ACKNOWLEDGE_AND_LEAVE => ("IRQ", Jumping(interrupts::acknowledge)),
        LEAVE_INTERRUPT | 0xFEBC => ("RTI", Jumping(interrupts::leave)),
        0xEA86 | 0xFEC1 => ("RTI", Jumping(|c64| cpu::perform(&mut c64.cpu, Instruction::RTI))),
        NMI_ENTRY => ("NMI", Jumping(interrupts::enter_nmi)),
        0xFE47 => ("NMI", Jumping(interrupts::handle_nmi)),

        0xFE66 | RESET => ("WARMSTART", Jumping(system::restart)),
        AFTER_SYS | WARM_START | 0xA474 | COLD_START => ("READY", BackToBasic),
        PROMPT => ("READY", Jumping(input::wait_at_prompt)),
        _ => return None,
    })
}
