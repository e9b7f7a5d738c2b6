use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

#[test]
fn a_protected_byte_is_not_written() {
    let mut c64 = started(&[0xEE, 0x0D, 0x08]);
    c64.protect(ENTRY..ENTRY + 1);
    assert_eq!((c64.run(SECOND), c64.peek(ENTRY)), (Stop::Crash(Crash::ProtectedWrite(ENTRY)), 0xEE));
}

fn guarded(code: &[u8]) -> Stop {
    let mut c64 = started(code);
    c64.guard(Guard::ALL);
    c64.run(SECOND)
}

#[test]
fn each_guard_stops_what_runs_on_without_it() {
    for (code, crash, without) in [
        (&[0xAD, 0x00, 0xC0, 0x60][..], Crash::UnwrittenRead(0xC000), Stop::Basic),
        (&[0x20, 0x0D, 0x08], Crash::StackOverflow, Stop::Limit),
        // Handles it: lda #$18 / sta $0316 / lda #$08 / sta $0317 / brk / jmp $A474
        (
            &[0xA9, 0x18, 0x8D, 0x16, 3, 0xA9, 8, 0x8D, 0x17, 3, 0, 0x4C, 0x74, 0xA4],
            Crash::Brk(0x817),
            Stop::Basic,
        ),
        (&FOREVER, Crash::Hang, Stop::Limit),
        // sei / lda $A2 / wait: cmp $A2 / beq wait
        (&[0x78, 0xA5, 0xA2, 0xC5, 0xA2, 0xF0, 0xFC, 0x60], Crash::Hang, Stop::Limit),
    ] {
        assert_eq!((guarded(code), started(code).run(SECOND)), (Stop::Crash(crash), without), "{code:02X?}");
    }
}

#[test]
fn taking_too_much_from_the_stack_is_caught() {
    // ldx #$FF / txs / pla
    let mut c64 = started(&[0xA2, 0xFF, 0x9A, 0x68]);
    c64.guard(&[Guard::Stack]);
    assert_eq!(c64.run(100), Stop::Crash(Crash::StackUnderflow));
}

#[test]
fn sound_programs_pass_every_guard() {
    for code in [
        &ECHO[..],
        // sta $C000 / lda $C000 / bit $C0A9, which skips a load / ldx #0 / txs / dex / txs / wait: lda $C6 / beq wait
        &[0x8D, 0, 0xC0, 0xAD, 0, 0xC0, 0x2C, 0xA9, 0xC0, 0xA2, 0, 0x9A, 0xCA, 0x9A, 0xA5, 0xC6, 0xF0, 0xFC],
        // Waits for the joystick, and for a clock that is still far off.
        &[0xAD, 0x00, 0xDC, 0x29, 0x10, 0xD0, 0xF9],
        &[0xA5, 0xA1, 0xF0, 0xFC],
        // Has a handler of its own: lda #$1A / sta $0314 / lda #$08 / sta $0315 / jmp * / jmp $EA31
        &[0xA9, 0x1A, 0x8D, 0x14, 3, 0xA9, 8, 0x8D, 0x15, 3, 0x4C, 0x17, 8, 0x4C, 0x31, 0xEA],
        // Counts in memory: inc $02 / bne *-2 / inc $03 / jmp *-6
        &[0xE6, 2, 0xD0, 0xFC, 0xE6, 3, 0x4C, 0x0D, 8],
    ] {
        assert_eq!(guarded(code), Stop::Limit, "{code:02X?}");
    }
}

#[test]
fn a_growing_array_is_stopped_at_the_first_byte_of_the_font() {
    // fill: sta $2F80,x / inx / bne fill
    let mut c64 = started(&[0x9D, 0x80, 0x2F, 0xE8, 0xD0, 0xFA]);
    c64.protect(12288..14336);
    let (stop, labels) =
        (c64.run(SECOND), Labels::parse("fill = $80d\narray = $2f80\nfont = $3000").unwrap());
    assert_eq!(
        c64.explain(stop, &labels),
        "the program wrote to font ($3000), which is protected: `sta array,x` at fill ($080D)"
    );
}

#[test]
fn a_crash_names_the_call_that_led_to_it_and_not_one_that_has_returned() {
    // main: jsr work / work: jsr done / jam / done: rts
    let mut c64 = started(&[0x20, 0x10, 0x08, 0x20, 0x14, 0x08, 0x02, 0x60]);
    let (stop, labels) = (c64.run(SECOND), Labels::parse("main = $80d\nwork = $810").unwrap());
    assert!(c64.explain(stop, &labels).ends_with("`jam` at work+3 ($0813), called from main ($080D)"));
}
