//! Watches, and switching off and on.

use rpg64_emu::*;

use crate::support::*;

/// `inc $c000 / lda $c001 / jmp *-6`
const COUNTER: &[u8] = b"\xee\x00\xc0\xad\x01\xc0\x4c\x0d\x08";

#[test]
fn a_watch_stops_after_a_read_or_write_and_before_an_instruction() {
    for (address, access, next) in [
        (0xC000, Access::Write, ENTRY + 3),
        (0xC001, Access::Read, ENTRY + 6),
        (ENTRY + 3, Access::Execute, ENTRY + 3),
    ] {
        let mut c64 = started(COUNTER);
        c64.poke(0xC000, 0);
        c64.watch(address..=address, access);
        for round in 1..=3 {
            assert_eq!(c64.run(SECOND), Stop::Watch { address, access });
            assert_eq!((c64.registers().pc, c64.peek(0xC000)), (next, round));
        }
    }
}

#[test]
fn running_code_is_not_reading_it() {
    let mut c64 = started(COUNTER);
    c64.watch(ENTRY..=ENTRY + 8, Access::Read);
    assert_eq!(c64.run(frames(1)), Stop::Limit);
}

#[test]
fn a_watched_run_goes_exactly_as_one_that_is_not() {
    let mut plain = started(COUNTER);
    let mut watched = plain.clone();
    watched.watch(0xC000..=0xC000, Access::Write);
    watched.watch(ENTRY..=ENTRY, Access::Execute);
    plain.run(frames(9));
    while watched.cycles() < plain.cycles() {
        watched.run(plain.cycles() - watched.cycles());
    }
    assert_eq!((watched.cycles(), watched.registers()), (plain.cycles(), plain.registers()));
    assert!(watched.ram() == plain.ram());
}

#[test]
fn a_power_cycle_loses_memory_and_keeps_the_count_of_cycles() {
    let mut c64 = started(COUNTER);
    c64.poke(0xD020, 0);
    c64.run(frames(3));
    let before = c64.cycles();
    c64.power_cycle();
    let fresh = C64::new(Video::Pal, Ram::Junk(1));
    assert!(c64.ram() == fresh.ram() && c64.picture() == fresh.picture() && c64.is_at_prompt());
    assert_eq!(c64.cycles(), before + fresh.cycles());
}
