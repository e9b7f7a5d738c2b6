use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

#[test]
fn a_change_in_memory_costs_the_same_across_a_page() {
    // inc $20FF,x / rts
    let cycles = |x| started(&[0xFE, 0xFF, 0x20, 0x60]).call(ENTRY, [0, x, 0, 0], 100);
    assert_eq!([cycles(0), cycles(1)], [Ok(13), Ok(13)]);
}

#[test]
fn a_jump_through_the_end_of_a_page_wraps_within_it() {
    let mut c64 = started(&[0x6C, 0xFF, 0x20]);
    for (address, value) in [(0x20FF, 0x34), (0x2000, 0xB2), (0x2100, 0xB3)] {
        c64.poke(address, value);
    }
    assert_eq!(c64.run(100), Stop::Crash(Crash::UnknownRom(0xB234)));
}

#[test]
fn decimal_addition_sets_the_flags_of_the_nmos_chip() {
    // sed / adc #value / php / pla / sta $02 / cld / rts. The flags kept are N, V, Z and C.
    for (a, value, carry, flags) in [(0x99, 0x01, 0, 0x81), (0x79, 0x00, 1, 0xC0), (0x80, 0x80, 0, 0x43)] {
        let mut c64 = started(&[0xF8, 0x69, value, 0x08, 0x68, 0x85, 0x02, 0xD8, 0x60]);
        c64.call(ENTRY, [a, 0, 0, carry], 100).unwrap();
        assert_eq!(c64.peek(2) & 0xC3, flags, "{a:02X} + {value:02X}");
    }
}

#[test]
fn the_trace_names_places_and_operands() {
    let mut c64 = started(&[0xA9, 0x05, 0x9D, 0x00, 0x04, 0x02]);
    c64.run(100);
    let trace = c64.trace(&Labels::parse("al 80d .start\nal 400 .screen").unwrap());
    let words: Vec<_> = trace.lines().nth(1).unwrap().split_whitespace().collect();
    assert_eq!(words[..5], ["080F", "start+2", "sta", "screen,x", "A=05"]);
}

#[test]
fn decimal_results_are_those_of_the_nmos_chip() {
    // sed / adc or sbc #value / cld / rts
    for (opcode, a, value, carry, result, carry_out) in
        [(0x69, 0x58, 0x46, 1, 0x05, 1), (0x69, 0x0F, 0x0F, 0, 0x14, 0), (0xE9, 0x21, 0x34, 1, 0x87, 0)]
    {
        let after = call(&mut started(&[0xF8, opcode, value, 0xD8, 0x60]), ENTRY, [a, 0, 0, carry]);
        assert_eq!((after.a, after.flags & CARRY), (result, carry_out));
    }
}

#[test]
fn an_unstable_store_masks_its_value_with_the_next_page() {
    // shx $2000,y / rts
    let mut c64 = started(&[0x9E, 0x00, 0x20, 0x60]);
    assert_eq!((c64.call(ENTRY, [0, 0xFF, 5, 0], 100), c64.peek(0x2005)), (Ok(11), 0x21));
}

#[test]
fn the_port_switches_the_banks() {
    let mut c64 = started(&FOREVER);
    c64.poke(1, 0x34);
    poke_each(&mut c64, &[(0xA000, 0xAA), (0xD020, 0xDD), (0xE000, 0xEE)]);
    let shows_ram = |port: u8| {
        c64.poke(1, 0x30 | port);
        [(0xA000, 0xAA), (0xD020, 0xDD), (0xE000, 0xEE)]
            .map(|(address, value)| u8::from(c64.peek(address) == value))
    };
    let expected = [[1, 1, 1], [1, 0, 1], [1, 0, 0], [0, 0, 0], [1, 1, 1], [1, 0, 1], [1, 0, 0], [0, 0, 0]];
    assert_eq!([0, 1, 2, 3, 4, 5, 6, 7].map(shows_ram), expected);
    c64.poke(1, 0x30);
    c64.poke(0, 0);
    assert_eq!((c64.peek(1), c64.peek(0xD020)), (0x17, 0xFE));
}

#[test]
fn a_profile_counts_cycles_by_label_and_finds_the_branch_not_taken() {
    // main: ldx #3 / loop: jsr work / dex / bne loop / rts / work: bpl done / nop / done: rts / a byte of data
    let mut c64 = started(&[0xA2, 3, 0x20, 0x16, 8, 0xCA, 0xD0, 0xFA, 0x60, 0x10, 1, 0xEA, 0x60, 0xEA]);
    c64.start_profiling();
    c64.call(ENTRY, [0; 4], 1000).unwrap();
    let routines = c64.profile().unwrap().routines(&Labels::parse("main = $80d\nwork = $816").unwrap());
    let rows: Vec<_> =
        routines.iter().map(|row| (&row.name[..], row.cycles, row.instructions, &row.missed[..])).collect();
    assert_eq!(rows, [("main", 40, 5, &[][..]), ("work", 27, 3, &[0x818])]);
}

#[test]
fn flags_that_are_set_with_b_do_not_make_an_interrupt_a_brk() {
    let mut c64 = started(&FOREVER);
    c64.set_registers(Registers { flags: 0x30, ..c64.registers() });
    assert_eq!(c64.run(frames(3)), Stop::Limit);
}
