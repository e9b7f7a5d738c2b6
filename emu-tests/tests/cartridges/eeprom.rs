//! Saving to the EEPROM of a GMod2.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

const DATA: u8 = 0x10;
const CLOCK: u8 = 0x20;
const SELECT: u8 = 0x40;

/// Each with its start bit, and ten bits of room for an address.
const READ: u16 = 0b110 << 10;
const WRITE: u16 = 0b101 << 10;
const ERASE: u16 = 0b111 << 10;
const ALLOW_WRITES: u16 = 0b10011 << 8;
const FORBID_WRITES: u16 = 0b10000 << 8;
const WRITE_ALL: u16 = 0b10001 << 8;
const ERASE_ALL: u16 = 0b10010 << 8;

const WRITE_CYCLES: u64 = 5000;

fn gmod2() -> C64 {
    parked(&crt(GMOD2, &numbered_banks(2)))
}

fn output(c64: &C64) -> u16 {
    (c64.peek(BANK_REGISTER) >> 7).into()
}

/// Sends a word, and gives the one that comes out meanwhile. Zeros before a start bit do nothing.
fn exchange(c64: &mut C64, word: u16) -> u16 {
    (0..16).rev().fold(0, |received, bit| {
        let pins = if word >> bit & 1 != 0 { SELECT | DATA } else { SELECT };
        poke_each(c64, &[(BANK_REGISTER, pins), (BANK_REGISTER, pins | CLOCK)]);
        received << 1 | output(c64)
    })
}

fn begin(c64: &mut C64, words: &[u16]) -> Vec<u16> {
    let received = words.iter().map(|word| exchange(c64, *word)).collect();
    c64.poke(BANK_REGISTER, 0);
    received
}

fn carry_out(c64: &mut C64, instructions: &[&[u16]]) {
    for words in instructions {
        begin(c64, words);
        c64.run(WRITE_CYCLES + 10);
    }
}

fn two_words(c64: &mut C64, address: u16) -> Vec<u16> {
    begin(c64, &[READ | address, 0, 0]).split_off(1)
}

#[test]
fn a_word_lasts_through_a_power_cycle_and_in_the_file() {
    let mut c64 = gmod2();
    carry_out(&mut c64, &[&[ALLOW_WRITES], &[WRITE, 0x1234]]);
    c64.power_cycle();
    assert_eq!(two_words(&mut c64, 1023), [0xFFFF, 0x1234]);
    let cartridge = c64.cartridge().unwrap();
    assert_eq!(cartridge.eeprom().unwrap()[..3], [0x12, 0x34, 0xFF]);
    let mut again = parked(&cartridge.to_crt());
    assert_eq!(two_words(&mut again, 0), [0x1234, 0xFFFF]);
    assert_eq!([&c64, &again].map(|c64| c64.cartridge().unwrap().has_changed()), [true, false]);
}

#[test]
fn nothing_is_written_unless_that_is_allowed_and_the_bits_are_counted_right() {
    let mut c64 = gmod2();
    carry_out(
        &mut c64,
        &[&[WRITE, 1], &[ALLOW_WRITES], &[WRITE], &[WRITE, 1, 1], &[FORBID_WRITES], &[WRITE, 1]],
    );
    assert!(!c64.cartridge().unwrap().has_changed());
}

#[test]
fn one_word_or_all_can_be_erased() {
    let mut c64 = gmod2();
    carry_out(&mut c64, &[&[ALLOW_WRITES], &[WRITE_ALL, 7], &[ERASE | 500]]);
    assert_eq!(two_words(&mut c64, 500), [0xFFFF, 7]);
    carry_out(&mut c64, &[&[ERASE_ALL]]);
    assert_eq!(two_words(&mut c64, 500), [0xFFFF; 2]);
}

#[test]
fn the_chip_is_busy_for_five_milliseconds_and_a_power_cut_in_them_leaves_the_word_erased() {
    let mut c64 = gmod2();
    carry_out(&mut c64, &[&[ALLOW_WRITES], &[WRITE_ALL, 7]]);
    begin(&mut c64, &[WRITE | 3, 9]);
    c64.poke(BANK_REGISTER, SELECT);
    c64.run(WRITE_CYCLES - 100);
    let mut cut = c64.clone();
    c64.run(200);
    assert_eq!([output(&cut), output(&c64)], [0, 1]);
    cut.power_cycle();
    assert_eq!([two_words(&mut cut, 3), two_words(&mut c64, 3)], [[0xFFFF, 7], [9, 7]]);
}

#[test]
fn an_image_of_the_eeprom_must_have_its_size() {
    let mut cartridge = gmod2().cartridge().unwrap();
    assert_eq!(cartridge.set_eeprom(&[0; 100]), Err(CartridgeError::EepromSize(100)));
    cartridge.set_eeprom(&[0x21; 2048]).unwrap();
    assert_eq!(two_words(&mut parked(&cartridge.to_crt()), 9), [0x2121; 2]);
}
