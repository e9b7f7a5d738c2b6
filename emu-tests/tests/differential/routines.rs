//! Every routine that needs no drive, in random sessions.

use rpg64_emu::{C64, Ram, Video};

use crate::{ENTRY, at_entry, prg, recording, session, with_commodores_roms};

const RECORDING: &str = "routines.txt";
const RECORDED_SEEDS: u64 = 8;
const SEEDS: u64 = 400;
const CALLS: usize = 500;
/// `nop`
const PROGRAM: [u8; 1] = [0xEA];

pub fn built_in(video: Video) -> C64 {
    at_entry(C64::new(video, Ram::Filled(0)), &prg(&PROGRAM), ENTRY)
}

/// With the memory of the built-in one, so that both start alike. `start.rs` compares how they get there.
pub fn real(video: Video) -> C64 {
    let (mut real, model) = (at_entry(with_commodores_roms(video), &prg(&PROGRAM), ENTRY), built_in(video));
    for address in (2..0xD000).chain(0xE000..=0xFFFF) {
        real.poke(address, model.inspect(address));
    }
    (0xD800..).zip(model.colours()).for_each(|(address, colour)| real.poke(address, *colour));
    real
}

fn recorded_sessions(c64: &C64) -> Vec<String> {
    (0..RECORDED_SEEDS).flat_map(|seed| session::run(c64, seed, CALLS)).collect()
}

#[test]
fn the_routines_leave_what_commodores_were_recorded_to_leave() {
    recording::assert_same(&recording::read(RECORDING), &recorded_sessions(&built_in(Video::Pal)));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn the_routines_leave_what_commodores_leave() {
    let machines = [Video::Pal, Video::Ntsc].map(|video| [real(video), built_in(video)]);
    recording::store_or_compare(RECORDING, &recorded_sessions(&machines[0][0]));
    let seeds = std::env::var("SEEDS").map_or(SEEDS, |seeds| seeds.parse().unwrap());
    let mut calls = 0;
    let differences = (0..seeds).filter_map(|seed| {
        let [real, built_in] =
            machines[seed as usize % 2].each_ref().map(|c64| session::run(c64, seed, CALLS));
        calls += real.len();
        recording::difference(&real, &built_in).map(|difference| format!("seed {seed}, {difference}"))
    });
    let differences = Vec::from_iter(differences.take(10));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    println!("{calls} calls agree");
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn every_byte_of_rom_that_may_be_read_is_commodores() {
    let (real, mut built_in) = (real(Video::Pal), built_in(Video::Pal));
    let mut readable = 0;
    for address in (0xA000..0xC000).chain(0xE000..=0xFFFF_u16) {
        let [low, high] = address.to_le_bytes();
        // lda address / rts
        (0xC000..).zip([0xAD, low, high, 0x60]).for_each(|(at, byte)| built_in.poke(at, byte));
        let before = built_in.registers();
        if built_in.call(0xC000, [0; 4], 1000).is_ok() {
            assert_eq!(built_in.registers().a, real.peek(address), "${address:04X}");
            readable += 1;
        }
        built_in.set_registers(before);
    }
    assert_eq!(readable, 351);
}
