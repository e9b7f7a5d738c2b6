//! What each kind of cartridge puts where.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

const RAM: u8 = 0xEE;

fn at(c64: &C64, addresses: [u16; 3]) -> [u8; 3] {
    addresses.map(|address| c64.peek(address))
}

#[test]
fn address_1_hides_a_plain_cartridge_and_writes_reach_the_ram_under_it() {
    let mut c64 = parked(&crt(PLAIN, &[(0, 0x8000, vec![1; BANK]), (0, 0xA000, vec![2; BANK])]));
    poke_each(&mut c64, &[(0, 0x2F), (1, 0x37), (0x8000, 9)]);
    for (port, seen) in [(0x37, [1, 1, 2]), (0x36, [9, RAM, 2]), (0x35, [9, RAM, RAM])] {
        c64.poke(1, port);
        assert_eq!(at(&c64, [0x8000, 0x9FFF, 0xA000]), seen, "{port:x}");
    }
}

#[test]
fn a_small_rom_repeats_in_its_window() {
    let c64 = parked(&crt(PLAIN, &[(0, 0xF000, (0..0x1000).map(|offset| (offset >> 8) as u8).collect())]));
    assert_eq!(at(&c64, [0xE300, 0xF300, 0xFFFF]), [3, 3, 15]);
}

#[test]
fn ocean_shows_its_bank_twice_unless_it_is_the_largest_and_ignores_the_bits_it_lacks() {
    let mut c64 = parked(&crt(OCEAN, &numbered_banks(16)));
    c64.poke(BANK_REGISTER, 0x80 | 16 | 5);
    assert_eq!((at(&c64, [0x8000, 0x9FFF, 0xA000]), c64.cartridge_bank()), ([5; 3], Some(5)));
    let mut c64 = parked(&crt(OCEAN, &numbered_banks(64)));
    c64.poke(BANK_REGISTER, 0x80 | 63);
    assert_eq!(at(&c64, [0x8000, 0xA000, 0xA001]), [63, 0x94, 0xE3]);
}

#[test]
fn magic_desk_can_be_switched_off_and_on_again_and_starts_in_bank_0() {
    let mut c64 = parked(&crt(MAGIC_DESK, &numbered_banks(128)));
    for (register, seen) in [(127, 127), (0x80, RAM), (3, 3)] {
        c64.poke(BANK_REGISTER + 0x55, register);
        assert_eq!(c64.peek(0x8000), seen);
    }
    c64.power_cycle();
    assert_eq!(c64.peek(0x8000), 0);
}

#[test]
fn easyflash_boots_in_ultimax_and_has_four_modes_and_a_page_of_ram() {
    let mut c64 = parked(&crt(EASYFLASH, &[(9, 0x8000, vec![1; BANK]), (9, 0xE000, vec![2; BANK])]));
    assert_eq!(c64.peek(0xFFFC), 0xFF);
    poke_each(&mut c64, &[(BANK_REGISTER, 9), (0xDF80, 42)]);
    let (basic, kernal) = (0x94, 0xE2);
    for (control, seen) in [(4, [RAM, basic, kernal]), (6, [1, basic, kernal]), (7, [1, 2, kernal])] {
        c64.poke(EASYFLASH_CONTROL, control);
        assert_eq!(at(&c64, [0x8000, 0xA000, 0xFFFC]), seen, "{control}");
    }
    c64.poke(EASYFLASH_CONTROL, 5);
    assert_eq!(at(&c64, [0x8000, 0xFFFC, 0xDF80]), [1, 2, 42]);
}

#[test]
fn ultimax_has_no_ram_above_4_kb() {
    let mut c64 = parked(&crt(PLAIN, &[(0, 0xE000, vec![2; BANK])]));
    poke_each(&mut c64, &[(0x0FFF, 1), (0x1000, 1), (0xE000, 1)]);
    assert_eq!([0x0FFF, 0x1000, 0xE000].map(|address| c64.ram()[address]), [1, RAM, RAM]);
}
