//! What becomes of a program that reads the ROMs, which the built-in KERNAL does not have.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

/// Copies every page from the one in A on to the RAM beneath it.
#[rustfmt::skip]
const COPY_PAGES: [u8; 17] = [
    0x85, 0xFC, 0xA0, 0, 0x84, 0xFB,  // sta $FC / ldy #0 / sty $FB
    0xB1, 0xFB, 0x91, 0xFB,           // next: lda ($FB),y / sta ($FB),y
    0xC8, 0xD0, 0xF9,                 // iny / bne next
    0xE6, 0xFC, 0xD0, 0xF5,           // inc $FC / bne next
];
/// `lda #$35 / sta $01`
const KERNAL_OUT: [u8; 4] = [0xA9, 0x35, 0x85, 0x01];

fn after_copying_the_kernal(code: &[u8]) -> C64 {
    started(&[&[0xA9, 0xE0][..], &COPY_PAGES, &KERNAL_OUT, code].concat())
}

#[test]
fn using_a_byte_of_rom_is_a_crash_unless_the_guard_is_off() {
    for code in [
        // lda $E460 / sta $D020
        &[0xAD, 0x60, 0xE4, 0x8D, 0x20, 0xD0, 0x60][..],
        // To the screen: lda $E460 / sta $0400
        &[0xAD, 0x60, 0xE4, 0x8D, 0x00, 0x04, 0x60],
        // Stored, but also compared: lda $E460 / sta $02 / cmp #1
        &[0xAD, 0x60, 0xE4, 0x85, 0x02, 0xC9, 1, 0x60],
        // eor $E460
        &[0x4D, 0x60, 0xE4, 0x60],
        // bit $E460 / bmi *+2
        &[0x2C, 0x60, 0xE4, 0x30, 0, 0x60],
        // Printed: lda #$60 / ldy #$E4 / jmp STROUT
        &[0xA9, 0x60, 0xA0, 0xE4, 0x4C, 0x1E, 0xAB],
    ] {
        let mut unguarded = started(code);
        unguarded.guard(&[]);
        let stops = [started(code).run(SECOND), unguarded.run(SECOND)];
        assert_eq!(stops, [Stop::Crash(Crash::RomRead(0xE460)), Stop::Basic], "{code:02X?}");
    }
}

#[test]
fn the_message_says_what_to_do() {
    let mut c64 = started(&[0xCD, 0x00, 0xB0]);
    let stop = c64.run(SECOND);
    let message = c64.explain(stop, &Labels::default());
    assert!(
        message.contains("`cmp $B000` at $080D") && message.contains("real ROMs; if any value"),
        "{message}"
    );
}

#[test]
fn reads_whose_value_nobody_wants_are_let_through() {
    for code in [
        // Skips a `lda #$A0`: bit $A0A9
        &[0x2C, 0xA9, 0xA0, 0x60][..],
        // Writes under the ROM, and reads $BF00 on its way to $C000: ldx #1 / sta $E000,x / lda $BFFF,x
        &[0xA2, 1, 0x9D, 0x00, 0xE0, 0xBD, 0xFF, 0xBF, 0x60],
        // Makes a bold letter: sei / lda #$33 / sta $01 / lda $D008 / lsr / ora $D008 / ldx #$37 / stx $01
        &[0x78, 0xA9, 0x33, 0x85, 1, 0xAD, 8, 0xD0, 0x4A, 0x0D, 8, 0xD0, 0xA2, 0x37, 0x86, 1, 0x60],
        // Copies a byte, and replaces the copy before using it: lda $E460 / sta $02 / ldx #1 / stx $02 / inc $02
        &[0xAD, 0x60, 0xE4, 0x85, 2, 0xA2, 1, 0x86, 2, 0xE6, 2, 0x60],
    ] {
        assert_eq!(started(code).run(SECOND), Stop::Basic, "{code:02X?}");
    }
}

#[test]
fn tables_that_follow_from_the_screen_and_the_keyboard_can_be_read() {
    // The second row's address, the code of red, the keys RETURN and SHIFT with A, and the usual IRQ vector.
    for (address, value) in [(0xECF1_u16, 40), (0xE8DC, 28), (0xEB82, 13), (0xEBCC, 0xC1), (0xFD30, 0x31)] {
        let [low, high] = address.to_le_bytes();
        // lda address / sta $D7FF
        assert_eq!(started(&[0xAD, low, high, 0x8D, 0xFF, 0xD7]).run(SECOND), Stop::Exit(value));
    }
}

#[test]
fn a_copy_of_the_kernal_in_ram_works_as_the_kernal_does() {
    // wait: jsr GETIN / beq wait / jsr CHROUT / sta $D7FF
    let mut c64 =
        after_copying_the_kernal(&[0x20, 0xE4, 0xFF, 0xF0, 0xFB, 0x20, 0xD2, 0xFF, 0x8D, 0xFF, 0xD7]);
    c64.guard(Guard::ALL);
    c64.run_until_idle(SECOND).unwrap();
    c64.hold(Key::from_petscii(b'A'));
    assert_eq!((c64.run(SECOND), first_row(&c64)), (Stop::Exit(b'A'), "A".to_owned()));
}

#[test]
fn a_copy_is_as_unknown_as_the_rom_and_cannot_run_once_it_is_changed() {
    // cmp $E460
    assert_eq!(
        after_copying_the_kernal(&[0xCD, 0x60, 0xE4]).run(SECOND),
        Stop::Crash(Crash::RomCopyRead(0xE460))
    );
    // sta $E720 / jsr CHROUT
    let mut patched = after_copying_the_kernal(&[0x8D, 0x20, 0xE7, 0x20, 0xD2, 0xFF]);
    assert_eq!(patched.run(SECOND), Stop::Crash(Crash::RomCopyRead(CHROUT)));
}
