//! The inner parts of the routines for the screen.

use rpg64_emu::{C64, Video};

use crate::observer::Observer;
use crate::{recording, routines};

const RECORDING: &str = "shortcuts.txt";
const MOVE_CURSOR: u16 = 0xE50C;
const FOLLOW_CURSOR: u16 = 0xE510;
const POINT_AT_ROW: u16 = 0xE9F0;
const SHOW: u16 = 0xEA13;
const WRITE_AT_CURSOR: u16 = 0xEA1C;
const END_LINE: u16 = 0xAAD7;
const PRINT_SPACE: u16 = 0xAB3F;
const PRINT_A: u16 = 0xAB47;
const BASIC_FILE: u16 = 0x13;
const CURSOR_COLUMN: u16 = 0xD3;
const CURSOR_ROW: u16 = 0xD6;
/// N, V, Z and C.
const FREE_FLAGS: u8 = 0xC3;
const UNUSED_AND_NO_INTERRUPTS: u8 = 0x24;

fn calls(mut c64: C64) -> Vec<String> {
    // The two KERNALs take different times, and printing allows interrupts.
    c64.poke(0xDC0D, 0x7F);
    let (mut machine, mut rng) = (Observer::new(c64), fastrand::Rng::with_seed(1));
    for _ in 0..20 {
        machine.poke(BASIC_FILE, &[rng.choice([0, 0, 0x40, 0x80]).unwrap()]);
        machine.poke(CURSOR_ROW, &[rng.u8(..25)]);
        machine.poke(CURSOR_COLUMN, &[rng.u8(..40)]);
        for routine in
            [FOLLOW_CURSOR, PRINT_A, END_LINE, POINT_AT_ROW, WRITE_AT_CURSOR, SHOW, MOVE_CURSOR, PRINT_SPACE]
        {
            let flags = rng.u8(..) & FREE_FLAGS | UNUSED_AND_NO_INTERRUPTS;
            let column = rng.choice([0, 17, 39]).unwrap();
            machine.call(routine, [rng.u8(..), rng.u8(..25), column, flags]);
        }
    }
    assert!(!machine.has_lost_cursor);
    machine.lines
}

#[test]
fn the_shortcuts_leave_what_commodores_were_recorded_to_leave() {
    recording::assert_same(&recording::read(RECORDING), &calls(routines::built_in(Video::Pal)));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn the_recording_of_the_shortcuts_is_what_commodores_leave() {
    recording::store_or_compare(RECORDING, &calls(routines::real(Video::Pal)));
}
