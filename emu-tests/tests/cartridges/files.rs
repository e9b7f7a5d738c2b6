//! Reading CRT files, whole and damaged.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

fn complaint(file: &[u8]) -> String {
    Cartridge::from_crt(file).unwrap_err().to_string()
}

fn chip(bank: u16, address: u16, size: usize) -> Chip {
    (bank, address, vec![1; size])
}

#[test]
fn the_packets_of_a_plain_cartridge_say_its_kind() {
    for (chips, kind) in [
        (vec![chip(0, 0x8000, 0x1000)], CartridgeKind::Plain8K),
        (vec![chip(0, 0x8000, 2 * BANK)], CartridgeKind::Plain16K),
        (vec![chip(0, 0xA000, BANK), chip(0, 0x8000, BANK)], CartridgeKind::Plain16K),
        (vec![chip(0, 0xF000, 0x1000)], CartridgeKind::Ultimax),
        (vec![chip(0, 0x8000, BANK), chip(0, 0xE000, BANK)], CartridgeKind::Ultimax),
    ] {
        let cartridge = Cartridge::from_crt(&crt(PLAIN, &chips)).unwrap();
        assert_eq!((cartridge.kind(), cartridge.name()), (kind, "TEST".to_owned()));
    }
}

#[test]
fn another_type_or_computer_is_named() {
    for (number, words) in
        [(1, "type 1 (Action Replay)"), (86, "type 86 (Megabyter)"), (999, "type 999 (unknown)")]
    {
        assert!(complaint(&crt(number, &numbered_banks(1))).contains(words), "{words}");
    }
    let file = [b"VIC20 CARTRIDGE ", &crt(PLAIN, &numbered_banks(1))[16..]].concat();
    assert!(Cartridge::is_crt(&file));
    assert_eq!(complaint(&file), "it is a cartridge for the VIC20, not for the C64");
}

#[test]
fn each_kind_of_damage_has_its_own_message() {
    let whole = crt(OCEAN, &numbered_banks(2));
    let with = |offset: usize, byte: u8| [&whole[..offset], &[byte], &whole[offset + 1..]].concat();
    for (file, words) in [
        (vec![0; BANK], "does not begin with `C64 CARTRIDGE`"),
        (whole[..30].to_vec(), "it has 30 bytes, and needs at least 64"),
        (whole[..9000].to_vec(), "it has 9000 bytes, and needs at least 16480"),
        (whole[..64].to_vec(), "no `CHIP` packet with ROM"),
        (with(0x10, 0xFF), "cut short"),
        (with(0x2050, b'X'), "no `CHIP` packet begins at byte 8272"),
        (with(0x46, 0), "the packet at byte 64 is 16 bytes long, too few for its chip of 8192"),
        (crt(EASYFLASH, &[chip(64, 0x8000, BANK)]), "a bank 64, but the last bank of this type is 63"),
        (crt(MAGIC_DESK, &[chip(65535, 0x8000, BANK)]), "the last bank of this type is 127"),
        (
            crt(GMOD2, &[chip(3, 0x8000, 100)]),
            "bank 3 has 100 bytes at $8000, but chips of this type have 8192",
        ),
        (crt(PLAIN, &[chip(0, 0xF000, BANK)]), "must lie in $8000-$BFFF or in $E000-$FFFF"),
        (crt(PLAIN, &[chip(0, 0x8000, 2 * BANK), chip(0, 0xA000, BANK)]), "two chips for $A000 in bank 0"),
    ] {
        assert!(complaint(&file).contains(words), "{words}: {}", complaint(&file));
    }
}

#[test]
fn padding_and_the_common_wrong_length_of_the_header_are_let_through_and_kept() {
    let mut file = crt(MAGIC_DESK, &numbered_banks(4));
    file[0x13] = 0x20;
    for end in [&[0x1A; 100][..], b"stray"] {
        let file = [&file, end].concat();
        let cartridge = Cartridge::from_crt(&file).unwrap();
        assert!(!cartridge.has_changed() && cartridge.to_crt() == file);
    }
}

#[test]
fn a_file_with_damaged_headers_is_refused_or_runs_but_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..400 {
        let type_number = random.choice([PLAIN, OCEAN, MAGIC_DESK, EASYFLASH, GMOD2]).unwrap();
        let mut file = crt(type_number, &[chip(0, 0x8000, BANK)]);
        file[random.usize(0x40..0x50)] =
            random.choice([0, 1, 3, 0x10, 0x3F, 0x40, 0xA0, 0xE0, 0xFF]).unwrap();
        file.truncate(random.usize(..10 * file.len()));
        if Cartridge::from_crt(&file).is_ok() {
            let mut c64 = parked(&file);
            c64.guard(&[]);
            for _ in 0..50 {
                c64.poke(BANK_REGISTER + random.u16(..4), random.u8(..));
                read(&mut c64, random.u16(0x8000..0xC000));
            }
            accepted += 1;
        }
    }
    assert!((50..350).contains(&accepted), "{accepted}");
}
