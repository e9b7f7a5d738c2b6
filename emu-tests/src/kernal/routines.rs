//! Which routine of the built-in KERNAL is at which address.

use super::files::Failure;
use super::*;

pub enum Routine {
    /// Returns to its caller.
    Subroutine(fn(&mut C64)),
    /// The same, for one that is given the accumulator.
    TakingA(fn(&mut C64, u8)),
    /// Returns to its caller, with carry set and a number in A if it fails.
    Fallible(fn(&mut C64) -> Result<(), Failure>),
    /// Says itself where the processor goes on.
    Jumping(fn(&mut C64)),
    /// The same, or else ends the run.
    Stopping(fn(&mut C64) -> Result<(), Stop>),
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
    GETIN_BODY,
    0xF32F,
    0xFE66,
    0xF4A5,
    0xF5ED,
];
pub const ACKNOWLEDGE_AND_LEAVE: u16 = 0xEA7E;
pub const LEAVE_INTERRUPT: u16 = 0xEA81;

/// Where there are two addresses, the first is in the jump table and the second is where that leads.
pub fn find(address: u16) -> Option<(&'static str, Routine)> {
    use Routine::{BackToBasic, Fallible, Jumping, Subroutine, Through};
    Some(match address {
        0xFF81 | 0xFF5B => ("CINT", Subroutine(|c64| system::reset_screen(&mut c64.cpu))),
        0xFF84 | 0xFDA3 => ("IOINIT", Subroutine(|c64| system::reset_chips(&mut c64.cpu))),
        0xFF87 | 0xFD50 => ("RAMTAS", Subroutine(|c64| system::reset_variables(&mut c64.cpu))),
        0xFF8A | 0xFD15 => ("RESTOR", Subroutine(|c64| system::reset_hooks(&mut c64.cpu))),
        0xFF8D | 0xFD1A => ("VECTOR", Subroutine(|c64| system::copy_hooks(&mut c64.cpu))),
        0xFF90 | 0xFE18 => ("SETMSG", Subroutine(|c64| files::set_message_mode(&mut c64.cpu))),
        0xFF99 | 0xFE25 => ("MEMTOP", Subroutine(|c64| system::read_or_set(&mut c64.cpu, MEMORY_TOP))),
        0xFF9C | 0xFE34 => ("MEMBOT", Subroutine(|c64| system::read_or_set(&mut c64.cpu, MEMORY_BOTTOM))),
        0xFF9F | 0xEA87 => ("SCNKEY", Jumping(|c64| keys::scan_for_caller(&mut c64.cpu))),
        0xFFB7 | 0xFE07 => ("READST", Subroutine(|c64| files::read_status(&mut c64.cpu))),
        0xFFBA | 0xFE00 => ("SETLFS", Subroutine(|c64| files::set_file(&mut c64.cpu))),
        0xFFBD | 0xFDF9 => ("SETNAM", Subroutine(|c64| files::set_name(&mut c64.cpu))),
        0xFFC0 => ("OPEN", Through(0x31A)),
        0xF34A => ("OPEN", Fallible(files::open)),
        0xFFC3 => ("CLOSE", Through(0x31C)),
        0xF291 => ("CLOSE", Subroutine(files::close)),
        0xFFC6 => ("CHKIN", Through(0x31E)),
        0xF20E => ("CHKIN", Fallible(files::choose_input)),
        0xFFC9 => ("CHKOUT", Through(0x320)),
        0xF250 => ("CHKOUT", Fallible(files::choose_output)),
        0xFFCC => ("CLRCHN", Through(0x322)),
        0xF333 => ("CLRCHN", Subroutine(files::clear_channels)),
        0xFFCF => ("CHRIN", Through(CHRIN_HOOK)),
        0xF157 => ("CHRIN", Jumping(input::read_character)),
        input::TYPING => ("CHRIN", Jumping(|c64| input::edit_line(&mut c64.cpu))),
        0xFFD2 => ("CHROUT", Through(CHROUT_HOOK)),
        0xF1CA => ("CHROUT", Subroutine(printing::write_character)),
        0xFFD5 | 0xF49E => ("LOAD", Jumping(|c64| loading::begin_load(&mut c64.cpu))),
        0xF4A5 => ("LOAD", Jumping(loading::load)),
        loading::NEXT_BYTE => ("LOAD", Jumping(loading::go_on_loading)),
        loading::AFTER_STOP_TEST => ("LOAD", Jumping(loading::load_byte)),
        0xFFD8 | 0xF5DD => ("SAVE", Jumping(|c64| loading::begin_save(&mut c64.cpu))),
        0xF5ED => ("SAVE", Fallible(loading::save)),
        0xFFDB | 0xF6E4 => ("SETTIM", Subroutine(|c64| interrupts::set_clock(&mut c64.cpu))),
        0xFFDE | 0xF6DD => ("RDTIM", Subroutine(|c64| interrupts::read_clock(&mut c64.cpu))),
        0xFFE1 => ("STOP", Through(STOP_HOOK)),
        0xF6ED => ("STOP", Subroutine(|c64| _ = keys::test_stop(c64))),
        GETIN => ("GETIN", Through(0x32A)),
        GETIN_BODY => ("GETIN", Subroutine(input::get_character)),
        0xFFE7 => ("CLALL", Through(CLALL_HOOK)),
        0xF32F => ("CLALL", Subroutine(files::forget_all)),
        0xFFEA | 0xF69B => ("UDTIM", Subroutine(|c64| interrupts::tick(&mut c64.cpu))),
        0xFFED | 0xE505 => ("SCREEN", Subroutine(|c64| editor::size(&mut c64.cpu))),
        0xFFF0 | 0xE50A => ("PLOT", Subroutine(|c64| editor::plot(&mut c64.cpu))),
        0xFFF3 | 0xE500 => ("IOBASE", Subroutine(|c64| _ = leave(&mut c64.cpu).pointer(KEY_COLUMNS))),

        0xAB1E => ("STROUT", Jumping(|c64| strings::write_text(&mut c64.cpu))),
        strings::AFTER_CHARACTER => ("STROUT", Jumping(|c64| strings::go_on_writing(&mut c64.cpu))),
        0xBDCD => ("LINPRT", Jumping(|c64| strings::write_number(&mut c64.cpu))),
        0xE518 => ("CINT", Subroutine(|c64| system::reset_editor(&mut c64.cpu))),
        0xE536 => ("CLRSCR", Subroutine(|c64| system::clear_in_colour_a(&mut c64.cpu))),
        0xE544 => ("CLRSCR", Subroutine(|c64| editor::clear(&mut c64.cpu))),
        0xE566 => ("HOME", Subroutine(|c64| editor::home(&mut c64.cpu))),
        0xE56C => ("STUPT", Subroutine(|c64| editor::point_at_cursor(&mut c64.cpu))),
        0xE5A0 => ("INITV", Subroutine(|c64| system::reset_video(&mut c64.cpu))),
        0xE5B4 => ("KBDREAD", Subroutine(|c64| _ = keys::take(&mut c64.cpu))),
        0xF142 => ("KBDREAD", Subroutine(|c64| keys::take_if_any(&mut c64.cpu))),
        0xE716 => ("PRINT", Subroutine(|c64| printing::print_a(&mut c64.cpu))),
        0xE8EA => ("SCROLL", Subroutine(|c64| editor::scroll(&mut c64.cpu))),
        0xE9FF => ("CLRLN", Subroutine(|c64| editor::clear_row_x(&mut c64.cpu))),
        0xEA24 => ("UPDCRAMPTR", Subroutine(|c64| editor::point_at_colours(&mut c64.cpu))),
        keys::CHOOSE_TABLE => ("SCNKEY", Subroutine(|c64| keys::choose_table(&mut c64.cpu))),
        0xEAE0 => ("SCNKEY", Subroutine(|c64| keys::decode(&mut c64.cpu))),
        0xEB42 => ("SCNKEY", Subroutine(|c64| keys::finish(&mut c64.cpu))),

        IRQ_ENTRY => ("IRQ", Jumping(|c64| interrupts::enter_irq(&mut c64.cpu))),
        TIMER_HANDLER => ("IRQ", Jumping(|c64| interrupts::handle_timer(&mut c64.cpu))),
        0xEA34 => ("IRQ", Jumping(|c64| interrupts::handle_timer_without_clock(&mut c64.cpu))),
        0xEA61 => ("IRQ", Jumping(|c64| interrupts::control_motor_and_scan(&mut c64.cpu))),
        0xEA7B => ("IRQ", Jumping(|c64| interrupts::scan_and_leave(&mut c64.cpu))),
        ACKNOWLEDGE_AND_LEAVE => ("IRQ", Jumping(|c64| interrupts::acknowledge(&mut c64.cpu))),
        LEAVE_INTERRUPT | 0xFE72 | 0xFEBC => {
            ("RTI", Jumping(|c64| interrupts::pull_registers_and_return(&mut c64.cpu)))
        }
        0xEA86 | 0xFEC1 => ("RTI", Jumping(|c64| cpu::perform(&mut c64.cpu, Instruction::RTI))),
        NMI_ENTRY => ("NMI", Jumping(|c64| interrupts::enter_nmi(&mut c64.cpu))),
        0xFE47 => ("NMI", Jumping(interrupts::handle_nmi)),
        0xFE5E => ("NMI", Jumping(interrupts::handle_restore)),

        0xFE66 => ("WARMSTART", Jumping(|c64| system::restart(&mut c64.cpu))),
        AFTER_SYS | AFTER_STATEMENT | WARM_START | 0xA474 | COLD_START => ("READY", BackToBasic),
        PROMPT => ("READY", Jumping(|c64| input::wait_at_prompt(&mut c64.cpu))),
        _ => {
            return find_serial(address)
                .or_else(|| starting::find(address))
                .or_else(|| shortcuts::find(address));
        }
    })
}

/// The routines of the serial bus, and the parts of OPEN, CLOSE and LOAD that loaders call by themselves.
fn find_serial(address: u16) -> Option<(&'static str, Routine)> {
    use Routine::{Fallible, Jumping, Subroutine, TakingA};
    use serial::{ATTENTION_OUT, CLOCK_OUT, DATA_OUT};
    Some(match address {
        0xFF93 | 0xEDB9 => ("SECOND", TakingA(serial::send_after_listen)),
        0xFF96 | 0xEDC7 => ("TKSA", TakingA(serial::send_after_talk)),
        0xFFA2 | 0xFE21 => ("SETTMO", Subroutine(|c64| files::set_timeout(&mut c64.cpu))),
        0xFFA5 | 0xEE13 => ("ACPTR", Subroutine(|c64| _ = serial::receive(c64))),
        0xFFA8 | 0xEDDD => ("CIOUT", TakingA(serial::send)),
        0xFFAB | 0xEDEF => ("UNTLK", Subroutine(serial::untalk)),
        0xFFAE | 0xEDFE => ("UNLSN", Subroutine(serial::unlisten)),
        0xFFB1 | 0xED0C => ("LISTEN", TakingA(serial::address_listener)),
        0xFFB4 | 0xED09 => ("TALK", TakingA(serial::address_talker)),
        serial::WAITING => ("SERIAL", Jumping(serial::wait)),
        0xEDBE => ("SCATN", Subroutine(|c64| serial::release(c64, ATTENTION_OUT))),
        0xEDCC => ("TKATN", Subroutine(serial::turn_round)),
        0xEE85 => ("CLKHI", Subroutine(|c64| serial::release(c64, CLOCK_OUT))),
        0xEE8E => ("CLKLO", Subroutine(|c64| serial::pull(c64, CLOCK_OUT))),
        0xEE97 => ("DATAHI", Subroutine(|c64| serial::release(c64, DATA_OUT))),
        0xEEA0 => ("DATALO", Subroutine(|c64| serial::pull(c64, DATA_OUT))),
        0xEEA9 => ("DEBPIA", Subroutine(|c64| serial::read_lines(&mut c64.cpu))),
        0xF3D5 => ("OPENI", Fallible(files::open_on_device)),
        0xF5AF => ("LUKING", Subroutine(loading::announce_search)),
        0xF5D2 => ("LODING", Subroutine(loading::announce_loading)),
        0xF642 => ("CLSEI", Subroutine(files::close_on_device)),
        _ => return None,
    })
}
