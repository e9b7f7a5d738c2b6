//! Saving to the flash of an EasyFlash or a GMod2.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

const LOW: u16 = 0x8000;
const HIGH: u16 = 0xE000;
const OLD: u8 = 0x5A;

const ERASE_CHIP: u8 = 0x10;
const ERASE_SECTOR: u8 = 0x30;
const PREPARE_ERASE: u8 = 0x80;
const IDENTIFY: u8 = 0x90;
const PROGRAM: u8 = 0xA0;
const SUSPEND: u8 = 0xB0;
const RESET: u8 = 0xF0;

const DATA_POLL: u8 = 0x80;
const TOGGLE: u8 = 0x40;
const TIMED_OUT: u8 = 0x20;

/// The first three sectors of both chips are full. It starts in Ultimax, where writes reach them.
fn easyflash() -> C64 {
    let chips: Vec<Chip> = (0..24).map(|bank| (bank, LOW, vec![OLD; 2 * BANK])).collect();
    parked(&crt(EASYFLASH, &chips))
}

fn command(c64: &mut C64, chip: u16, code: u8) {
    poke_each(c64, &[(chip + 0x555, 0xAA), (chip + 0x2AA, 0x55), (chip + 0x555, code)]);
}

fn program(c64: &mut C64, address: u16, value: u8) {
    command(c64, address & 0xE000, PROGRAM);
    c64.poke(address, value);
}

fn erase_sector(c64: &mut C64, bank: u8) {
    c64.poke(BANK_REGISTER, bank);
    command(c64, LOW, PREPARE_ERASE);
    command(c64, LOW, ERASE_SECTOR);
}

fn in_bank(c64: &mut C64, bank: u8, address: u16) -> u8 {
    c64.poke(BANK_REGISTER, bank);
    c64.peek(address)
}

fn is_busy(c64: &mut C64) -> bool {
    (read(c64, LOW) ^ read(c64, LOW)) & TOGGLE != 0
}

#[test]
fn each_chip_names_itself_until_it_is_reset() {
    let mut c64 = easyflash();
    command(&mut c64, HIGH, IDENTIFY);
    assert_eq!([HIGH, HIGH + 1, HIGH + 2, LOW].map(|address| c64.peek(address)), [0x01, 0xA4, 0, OLD]);
    c64.poke(HIGH, RESET);
    assert_eq!(c64.peek(HIGH), OLD);
}

#[test]
fn a_write_with_no_command_or_outside_ultimax_changes_nothing() {
    let mut c64 = easyflash();
    poke_each(
        &mut c64,
        &[(LOW, 0), (LOW + 0x555, 0xAA), (LOW + 0x555, PROGRAM), (LOW, 0), (EASYFLASH_CONTROL, 7)],
    );
    program(&mut c64, LOW, 0);
    c64.run(100);
    assert!(!c64.cartridge().unwrap().has_changed());
}

#[test]
fn a_programmed_byte_takes_a_moment_and_then_lasts_in_the_file_but_not_in_an_earlier_snapshot() {
    let mut c64 = easyflash();
    let snapshot = c64.clone();
    c64.poke(BANK_REGISTER, 40);
    program(&mut c64, HIGH + 7, 0x12);
    assert_eq!(c64.peek(HIGH + 7) & (DATA_POLL | TIMED_OUT), DATA_POLL);
    c64.run(10);
    c64.power_cycle();
    assert_eq!(in_bank(&mut c64, 40, HIGH + 7), 0x12);
    assert_eq!([&c64, &snapshot].map(|c64| c64.cartridge().unwrap().has_changed()), [true, false]);
    let mut again = parked(&c64.cartridge().unwrap().to_crt());
    let seen = [(40, HIGH + 7), (40, LOW + 7), (23, HIGH)].map(|(bank, at)| in_bank(&mut again, bank, at));
    assert_eq!(seen, [0x12, 0xFF, OLD]);
}

#[test]
fn setting_a_bit_without_an_erase_fails_until_the_chip_is_reset() {
    let mut c64 = easyflash();
    program(&mut c64, LOW, 0x0F);
    c64.run(1000);
    assert!(is_busy(&mut c64) && c64.peek(LOW) & TIMED_OUT != 0);
    c64.poke(LOW, RESET);
    assert_eq!(c64.peek(LOW), OLD & 0x0F);
}

#[test]
fn an_erase_takes_a_second_for_eight_banks_of_one_chip() {
    let mut c64 = easyflash();
    erase_sector(&mut c64, 10);
    c64.run(SECOND - 1000);
    assert!(is_busy(&mut c64));
    c64.run(2000);
    assert!(!is_busy(&mut c64));
    assert_eq!([7, 8, 15, 16].map(|bank| in_bank(&mut c64, bank, LOW)), [OLD, 0xFF, 0xFF, OLD]);
    assert_eq!(in_bank(&mut c64, 8, HIGH), OLD);
}

#[test]
fn a_sector_can_join_an_erase_only_at_once() {
    let mut c64 = easyflash();
    erase_sector(&mut c64, 0);
    poke_each(&mut c64, &[(BANK_REGISTER, 8), (LOW, ERASE_SECTOR)]);
    c64.run(100);
    poke_each(&mut c64, &[(BANK_REGISTER, 16), (LOW, ERASE_SECTOR)]);
    c64.run(4 * SECOND);
    assert_eq!([0, 8, 16].map(|bank| in_bank(&mut c64, bank, LOW)), [0xFF, 0xFF, OLD]);
}

#[test]
fn a_suspended_erase_lets_other_sectors_be_read_and_goes_on_later() {
    let mut c64 = easyflash();
    erase_sector(&mut c64, 0);
    c64.run(SECOND / 2);
    c64.poke(LOW, SUSPEND);
    c64.run(2 * SECOND);
    assert_eq!(in_bank(&mut c64, 8, LOW), OLD);
    c64.poke(LOW, ERASE_SECTOR);
    c64.run(SECOND / 2 - 1000);
    assert!(is_busy(&mut c64));
    c64.run(2000);
    assert_eq!(in_bank(&mut c64, 0, LOW), 0xFF);
}

#[test]
fn a_whole_chip_takes_eight_seconds() {
    let mut c64 = easyflash();
    command(&mut c64, LOW, PREPARE_ERASE);
    command(&mut c64, LOW, ERASE_CHIP);
    c64.run(8 * SECOND - 1000);
    assert!(is_busy(&mut c64));
    c64.run(2000);
    assert_eq!([0, 23].map(|bank| in_bank(&mut c64, bank, LOW)), [0xFF; 2]);
}

#[test]
fn a_power_cut_in_an_erase_leaves_that_sector_neither_old_nor_blank() {
    for cycles in [SECOND / 4, 3 * SECOND / 4] {
        let mut c64 = easyflash();
        erase_sector(&mut c64, 8);
        c64.run(cycles);
        c64.power_cycle();
        let sector: Vec<u8> = (8..16)
            .flat_map(|bank| (0..99).map(move |at| (bank, LOW + at)))
            .map(|(bank, at)| in_bank(&mut c64, bank, at))
            .collect();
        assert!(sector.iter().any(|byte| ![OLD, 0xFF].contains(byte)), "{cycles}");
        assert_eq!([7, 16].map(|bank| in_bank(&mut c64, bank, LOW)), [OLD; 2]);
    }
}

#[test]
fn gmod2_is_flashed_through_the_top_of_memory_with_no_harm_to_the_ram_there() {
    let mut c64 = parked(&crt(GMOD2, &numbered_banks(8)));
    c64.poke(BANK_REGISTER, 0xC0 | 7);
    program(&mut c64, HIGH + 1, 2);
    c64.run(10);
    assert_eq!([in_bank(&mut c64, 7, LOW), c64.peek(LOW + 1), c64.ram()[0xE001]], [7, 2, 0xEE]);
}
