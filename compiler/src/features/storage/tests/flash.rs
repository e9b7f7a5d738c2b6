//! Saves in a cartridge.

use rpg64_emu::{Cartridge, Key};

use super::*;
use crate::layout::cartridge::SAVE_BANKS;

const MOST_BYTES: usize = 84 * 256 - 2;
const CARTRIDGE_RAM: std::ops::Range<u16> = 0xDF00..0xE000;
const CYCLES_BETWEEN_CUTS_OF_AN_ERASE: u64 = 40_000;
const PACKET_HEADER_BYTES: usize = 16;

fn crt(player: &Player) -> Vec<u8> {
    player.c64.cartridge().unwrap().to_crt()
}

fn switched_on<'a>(game: &'a Game, crt: &[u8]) -> Player<'a> {
    game.player_on(C64::new(Video::Ntsc, Ram::Junk(9)), crt)
}

#[test]
fn slots_keep_their_bytes_and_the_game_stays_as_it_is() {
    let game = Game::of(Layout::Cartridge, "well");
    let mut player = game.player();
    player.expect_slots_to_keep_their_bytes();
    assert!(crt(&player).starts_with(&game.file));
    let start = player.c64.cycles();
    assert_eq!(player.save(2, &bytes(0, 1000)), Ok(()));
    println!("1,000 bytes are saved, and 500 copied, in {} cycles", player.c64.cycles() - start);
}

#[test]
fn a_slot_takes_its_most_bytes_across_banks_and_one_more_is_full() {
    let game = Game::of(Layout::Cartridge, "well");
    let (mut player, long) = (game.player(), bytes(1, MOST_BYTES + 1));
    assert_eq!(player.save(2, &long[1..]), Ok(()));
    assert_eq!(player.save(1, b"old"), Ok(()));
    assert_eq!(player.save(1, &long), Err(Fault::Full));
    assert_eq!(player.load(1, 3), Ok(b"old".to_vec()));
    assert_eq!(player.load(2, MOST_BYTES).as_deref(), Ok(&long[1..]));
}

/// What a cut would leave at each instruction that can reach the chips, and all through the erase.
fn cartridges_during_a_save(player: &mut Player, new: &[u8]) -> Vec<Cartridge> {
    let write = player.image.address("eapi_write").unwrap();
    let is_same = |one: &Cartridge, other: &Cartridge| {
        (0..2).all(|chip| {
            SAVE_BANKS.into_iter().all(|bank| one.bank_bytes(chip, bank) == other.bank_bytes(chip, bank))
        })
    };
    let (mut cartridges, mut next_cut, mut has_erased) = (Vec::<Cartridge>::new(), 0, false);
    let mut cut = |c64: &C64| {
        let pc = c64.registers().pc;
        has_erased |= pc == write;
        if if has_erased { CARTRIDGE_RAM.contains(&pc) } else { c64.cycles() >= next_cut } {
            next_cut = c64.cycles() + CYCLES_BETWEEN_CUTS_OF_AN_ERASE;
            let cartridge = c64.cartridge().unwrap();
            if cartridges.last().is_none_or(|last| !is_same(last, &cartridge)) {
                cartridges.push(cartridge);
            }
        }
    };
    assert_eq!(player.save_watched(0, new, &mut cut), Ok(()));
    cartridges
}

#[test]
fn a_power_cut_at_any_time_leaves_the_old_game_or_the_new() {
    let game = Game::of(Layout::Cartridge, "well");
    let [older, old, new, neighbour, later] = [1, 2, 3, 4, 5].map(|seed| bytes(seed, 6));
    let mut player = game.player();
    assert_eq!([player.save(2, &neighbour), player.save(0, &older), player.save(0, &old)], [Ok(()); 3]);
    let mut outcomes = [0; 2];
    for (cut, cartridge) in cartridges_during_a_save(&mut player, &new).into_iter().enumerate() {
        let mut after = switched_on(&game, &cartridge.to_crt());
        let kept = after.load(0, 6).unwrap_or_else(|fault| panic!("cut {cut}: {fault:?}"));
        assert!(kept == new || kept == old && outcomes[1] == 0, "cut {cut}");
        outcomes[usize::from(kept == new)] += 1;
        assert_eq!(after.save(1, &later), Ok(()), "cut {cut}");
        let slots = [0, 1, 2].map(|slot| after.load(slot, 6));
        assert_eq!(slots, [&kept, &later, &neighbour].map(|bytes| Ok(bytes.clone())), "cut {cut}");
    }
    // Two slots of 8 bytes and a heading of 12, beside the cuts of the erase.
    assert!(outcomes[0] > 28 + 20 && outcomes[1] == 1, "{outcomes:?}");
}

#[test]
fn a_wrong_byte_damages_its_own_slot_alone() {
    let game = Game::of(Layout::Cartridge, "well");
    let mut player = game.player();
    assert_eq!([player.save(1, b"other"), player.save(0, b"first")], [Ok(()); 2]);
    let mut file = crt(&player);
    let place = (game.file.len()..file.len()).find(|place| file[*place..].starts_with(b"first")).unwrap();
    assert_eq!((place - game.file.len() - PACKET_HEADER_BYTES) % (0x2000 + PACKET_HEADER_BYTES), 256);
    file[place] ^= 1;
    let mut player = switched_on(&game, &file);
    assert_eq!([player.load(0, 5), player.load(1, 5)], [Err(Fault::Damaged), Ok(b"other".to_vec())]);
    assert_eq!(player.save(0, b"anew"), Ok(()));
    assert_eq!(player.load(0, 4), Ok(b"anew".to_vec()));
}

#[test]
fn a_new_build_keeps_the_saves_and_another_game_does_not_see_them() {
    let games = ["well", "ferry"].map(|id| Game::of(Layout::Cartridge, id));
    let mut player = games[0].player();
    assert_eq!(player.save(0, b"kept"), Ok(()));
    let shipping = Shipping { earlier: Some(crt(&player)), ..Shipping::default() };
    for (game, expected) in games.iter().zip([Ok(b"kept".to_vec()), Err(Fault::Empty)]) {
        let rebuilt = checked(shipping.ship(&game.image, Layout::Cartridge, &[], Owners::default));
        assert_eq!(switched_on(game, &rebuilt).load(0, 4), expected);
    }
}

#[test]
fn the_driver_in_the_cartridge_is_the_one_that_is_called_and_its_refusal_is_a_fault() {
    let game = Game::of(Layout::Cartridge, "well");
    let mut file = game.file.clone();
    let eapi = (0..file.len()).find(|place| file[*place..].starts_with(Cartridge::EAPI)).unwrap();
    // EAPIInit becomes `sec` and `rts`.
    file[eapi + 20..][..2].copy_from_slice(&[0x38, 0x60]);
    let mut player = switched_on(&game, &file);
    assert_eq!(player.save(0, b"lost"), Err(Fault::Protected));
    assert!(!player.c64.cartridge().unwrap().has_changed());
}

#[test]
fn restore_does_not_interrupt_a_save() {
    let game = Game::of(Layout::Cartridge, "well");
    let (mut player, restore) = (game.player(), Key::parse_all("{restore}").unwrap()[0]);
    let handler = game.image.address("ignore_restore").unwrap();
    let is_interrupted = |player: &mut Player, driver| {
        let mut is_interrupted = false;
        player.c64.hold(Some(restore));
        player.call_watched(driver, 0, &mut |c64| is_interrupted |= c64.registers().pc == handler);
        player.c64.hold(None);
        is_interrupted
    };
    player.call("storage_write_open", 0);
    assert!(!is_interrupted(&mut player, "storage_put"));
    player.call("storage_write_close", 0);
    assert!(is_interrupted(&mut player, "storage_read_open"));
}
