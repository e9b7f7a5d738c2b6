use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

#[test]
fn the_jiffy_clock_ticks_sixty_times_a_second_on_both_standards() {
    for (video, clock) in [(Video::Pal, 985_248), (Video::Ntsc, 1_022_727)] {
        let mut c64 = started_on(video, &ECHO);
        c64.run(clock + 1000);
        assert_eq!(c64.ram()[160..163], [0, 0, 60]);
    }
}

#[test]
fn a_raster_interrupt_acknowledged_by_asl_comes_once_a_frame() {
    // asl $D019 / inc $02 / jmp $EA81, then an endless loop as the main program
    let mut c64 = started(&[0x4C, 0x0D, 0x08, 0x0E, 0x19, 0xD0, 0xE6, 0x02, 0x4C, 0x81, 0xEA]);
    for (address, value) in [(2, 0), (0xDC0D, 0x7F), (0x314, 0x10), (0x315, 8), (0xD011, 0x1B), (0xD01A, 1)] {
        c64.poke(address, value);
    }
    c64.run(10 * Video::Pal.cycles_per_frame());
    assert_eq!(c64.peek(2), 10);
}

#[test]
fn bad_lines_and_sprites_take_cycles_from_the_processor() {
    for (control, sprites, stolen) in
        [(0x0B, 0, 0), (0x1B, 0, 25 * 43), (0x0B, 1, 21 * 5), (0x0B, 0xFF, 21 * 19)]
    {
        let mut c64 = started(&FOREVER);
        poke_each(&mut c64, &[(0xD011, control), (0xD015, sprites)]);
        (0..8).for_each(|sprite| c64.poke(0xD001 + 2 * sprite, 100));
        c64.run(frames(1));
        assert_eq!(c64.cycles() - c64.cpu_cycles(), stolen);
    }
}

#[test]
fn a_call_costs_the_same_wherever_the_beam_is() {
    // ldx #0 / dex / bne *-1 / rts
    let mut c64 = started(&[0xA2, 0, 0xCA, 0xD0, 0xFD, 0x60]);
    assert!((0..50).all(|_| c64.call(ENTRY, [0; 4], SECOND) == Ok(1287)));
}

#[test]
fn a_timer_is_read_in_the_last_cycle_of_the_load() {
    // sta $DD0E / lda $DD04 / rts
    let mut c64 = started(&[0x8D, 0x0E, 0xDD, 0xAD, 0x04, 0xDD, 0x60]);
    poke_all(&mut c64, 0xDD04, &[100, 0]);
    assert_eq!(call(&mut c64, ENTRY, [0x01, 0, 0, 0]).a, 98);
}

#[test]
fn the_second_cia_makes_an_nmi_when_timer_b_has_counted_timer_a() {
    // jmp *, and as the handler: inc $02 / bit $DD0D / rti
    let mut c64 = started(&[0x4C, 0x0D, 0x08, 0xE6, 0x02, 0x2C, 0x0D, 0xDD, 0x40]);
    poke_all(&mut c64, 0xDD04, &[99, 0, 99, 0]);
    poke_each(&mut c64, &[(2, 0), (0x318, 0x10), (0x319, 8), (0xDD0D, 0x82), (0xDD0F, 0x51), (0xDD0E, 0x11)]);
    c64.run(75_000);
    assert_eq!(c64.peek(2), 7);
}

#[test]
fn a_raster_line_that_ntsc_lacks_is_named_as_the_loop() {
    // sei / wait: lda $D011 / bpl wait / lda $D012 / cmp #44 / bne wait / rts
    let code = [0x78, 0xAD, 0x11, 0xD0, 0x10, 0xFB, 0xAD, 0x12, 0xD0, 0xC9, 44, 0xD0, 0xF4, 0x60];
    assert_eq!(started_on(Video::Pal, &code).run(SECOND), Stop::Basic);
    let mut c64 = started_on(Video::Ntsc, &code);
    let (stop, labels) = (c64.run(SECOND), Labels::parse("al 80e .wait_for_line").unwrap());
    assert!(c64.explain(stop, &labels).contains("running wait_for_line ($080E) to"));
}

#[test]
fn sid_noise_is_evenly_spread_and_stands_still_without_a_frequency() {
    // lda $D41B / rts
    let samples = |frequency: u8| {
        let mut c64 = started(&[0x4C, 0x0D, 0x08, 0xAD, 0x1B, 0xD4, 0x60]);
        poke_each(&mut c64, &[(0xD40E, frequency), (0xD40F, frequency), (0xD412, 0x80)]);
        let sample = |_| (c64.run(400), call(&mut c64, ENTRY + 3, [0; 4]).a).1;
        (0..2000).map(sample).collect::<std::collections::BTreeSet<u8>>().len()
    };
    assert_eq!((samples(0), samples(0xFF) > 250), (1, true));
}

#[test]
fn a_test_sees_each_sid_register_as_written_but_a_program_only_the_last_byte_for_a_while() {
    let mut c64 = started(&FOREVER);
    poke_each(&mut c64, &[(0xD418, 15), (0xD404, 0x11)]);
    assert_eq!([c64.inspect(0xD418), c64.peek(0xD418)], [15, 0x11]);
    c64.run(frames(1));
    assert_eq!([c64.inspect(0xD418), c64.peek(0xD418)], [15, 0]);
}
