//! The driver that an EasyFlash gets if its file has none for these chips.

use pretty_assertions::assert_eq;
use rpg64_assembler::{Region, Source, link};
use rpg64_emu::*;

use crate::support::*;

const IN_BANK: usize = 0x1800;
const IN_ROM: u16 = 0xB800;
const SIZE: u16 = 0x300;
const INIT_OFFSET: u16 = 20;

const WRITE: u16 = 0xDF80;
const ERASE: u16 = 0xDF83;
const SET_BANK: u16 = 0xDF86;
const GET_BANK: u16 = 0xDF89;
const SET_POINTER: u16 = 0xDF8C;
const SET_LENGTH: u16 = 0xDF8F;
const READ_NEXT: u16 = 0xDF92;
const WRITE_NEXT: u16 = 0xDF95;

fn easyflash(driver: &[u8]) -> C64 {
    let mut high = vec![0xFF; BANK];
    high[IN_BANK..][..driver.len()].copy_from_slice(driver);
    let mut c64 = parked(&crt(EASYFLASH, &[(0, 0xA000, high)]));
    c64.poke(EASYFLASH_CONTROL, 7);
    c64
}

/// Takes A, X and Y, and gives them with the carry.
fn call(c64: &mut C64, address: u16, [a, x, y]: [u8; 3]) -> ([u8; 3], bool) {
    c64.call(address, [a, x, y, 0], 2 * SECOND).unwrap();
    let Registers { a, x, y, flags, .. } = c64.registers();
    ([a, x, y], flags & 1 != 0)
}

fn started_at(address: u16) -> C64 {
    let mut c64 = easyflash(b"eapi");
    (0..SIZE).for_each(|offset| c64.poke(address + offset, c64.peek(IN_ROM + offset)));
    assert_eq!(call(&mut c64, address + INIT_OFFSET, [0; 3]), ([0xA4, 0x01, 64], false));
    c64
}

#[test]
fn the_stored_driver_is_what_its_source_gives() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/cartridge");
    let source = Source::new("eapi.s", std::fs::read_to_string(folder.join("eapi.s")).unwrap());
    let room = Region::loaded("MAIN", 0x1000..0x1000 + usize::from(SIZE), &["CODE"]);
    let driver = link(&[source], &[room], &["eapi"]).unwrap().prg().split_off(2);
    if std::env::var_os("RECORD").is_some() {
        std::fs::write(folder.join("eapi.bin"), &driver).unwrap();
    }
    assert!(driver == std::fs::read(folder.join("eapi.bin")).unwrap(), "run this test with RECORD=1");
}

#[test]
fn only_a_driver_for_other_chips_is_replaced_and_that_is_no_change() {
    for (driver, is_kept) in
        [(&b"eapi\xC1M/\xCD29\xC6040"[..], true), (b"eapiMX29LV640", false), (b"data1", true)]
    {
        let c64 = easyflash(driver);
        assert_eq!(
            (c64.peek(IN_ROM + 4) == driver[4], c64.cartridge().unwrap().has_changed()),
            (is_kept, false)
        );
    }
}

#[test]
fn it_writes_and_erases_either_chip_from_anywhere_and_keeps_the_registers() {
    for (address, page) in [(0xC000, 0x9F), (0x0777, 0xBF), (0x7CF3, 0xFF)] {
        let mut c64 = started_at(address);
        let written = u16::from_le_bytes([0x34, page & 0xBF]);
        call(&mut c64, SET_BANK, [9, 0, 0]);
        assert_eq!(call(&mut c64, WRITE, [0x21, 0x34, page]), ([0x21, 0x34, page], false));
        assert_eq!([c64.peek(written), c64.peek(written ^ 0x2000)], [0x21, 0xFF]);
        assert_eq!(call(&mut c64, WRITE, [0x23, 0x34, page]), ([0x23, 0x34, page], true));
        assert_eq!(call(&mut c64, ERASE, [8, 1, page & 0xE0]), ([8, 1, page & 0xE0], false));
        assert_eq!((c64.peek(written), c64.cartridge_bank()), (0xFF, Some(9)));
        assert_eq!(c64.ram()[0x4B..0x4D], [0xEE; 2]);
    }
}

#[test]
fn its_pointer_goes_from_bank_to_bank_in_each_way_and_reading_knows_the_end() {
    for (way, page, next_bank, next_address) in
        [(0xD0, 0x9F, 5, 0xA000), (0xD0, 0xBF, 6, 0x8000), (0xB0, 0x9F, 6, 0x8000), (0xD4, 0xFF, 6, 0xA000)]
    {
        let mut c64 = started_at(0xC000);
        let rewind =
            |c64: &mut C64| [(SET_BANK, 5), (SET_POINTER, way)].map(|(to, a)| call(c64, to, [a, 0xFF, page]));
        rewind(&mut c64);
        for byte in [11, 12] {
            assert_eq!(call(&mut c64, WRITE_NEXT, [byte, 1, 2]), ([byte, 1, 2], false));
        }
        assert_eq!((call(&mut c64, GET_BANK, [0; 3]).0[0], c64.peek(next_address)), (next_bank, 12));
        rewind(&mut c64);
        call(&mut c64, SET_LENGTH, [0, 2, 0]);
        let read = [(); 3].map(|()| call(&mut c64, READ_NEXT, [0, 1, 2]));
        assert_eq!(read, [([11, 1, 2], false), ([12, 1, 2], false), ([0xFF, 1, 2], true)]);
    }
}
