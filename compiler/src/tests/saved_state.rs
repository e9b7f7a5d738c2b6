//! `saved` state and the dice are the whole game: copied into a fresh machine between turns, it goes on the same.

use rpg64_emu::{C64, Key, Ram, Video};
use rpg64_language::rules::Addresses;

use super::recordings::Recording;
use super::support::checked;
use crate::layout::link::Layout;
use crate::verify::Program;

const KEY_LIMIT: u64 = 20_000_000;
const KEYS_BETWEEN_COPIES: usize = 70;
const KEYS_COMPARED: usize = 150;

fn press(c64: &mut C64, code: u8) {
    c64.press_in_haste(Key::from_petscii(code).unwrap(), KEY_LIMIT).unwrap();
}

fn booted(prg: &[u8], junk: u64) -> C64 {
    let mut c64 = C64::new(Video::Pal, Ram::Junk(junk));
    c64.load(prg).and_then(|()| c64.start()).unwrap();
    c64.run_until_idle(KEY_LIMIT).unwrap();
    c64
}

/// Where the game's bytes lie in this machine.
fn game_addresses(c64: &C64, addresses: &Addresses) -> Vec<u16> {
    let dice = (addresses.of(rpg64_runtime::DICE_STATE).unwrap()..).take(rpg64_runtime::DICE_BYTES);
    addresses.in_ram(c64.ram()).saved_addresses().into_iter().chain(dice).collect()
}

fn game_bytes(c64: &C64, addresses: &Addresses) -> Vec<u8> {
    game_addresses(c64, addresses).into_iter().map(|address| c64.ram()[usize::from(address)]).collect()
}

/// `is_between_turns` tells that from the screen's rows.
fn assert_copies_go_on(name: &str, is_between_turns: fn(&[String]) -> bool) {
    let recording = Recording::named(name);
    let product = recording.product();
    let image = checked(product.link(Some(recording.seed), Layout::Extended));
    let prg = image.prg();
    let build = product.build(Program { prg: &prg, image: &image }, Some(recording.seed));

    // A fresh machine has junk of its own, and has only just begun a game.
    let mut fresh = booted(&prg, 2);
    let mut opening = recording.keys.iter();
    while !is_between_turns(&fresh.screen_text()) {
        press(&mut fresh, *opening.next().unwrap());
    }

    let mut original = booted(&prg, 1);
    let mut copies = 0;
    for (pressed, code) in (1..).zip(&recording.keys) {
        press(&mut original, *code);
        if pressed < (copies + 1) * KEYS_BETWEEN_COPIES || !is_between_turns(&original.screen_text()) {
            continue;
        }
        copies += 1;
        let mut copy = fresh.clone();
        let bytes = game_bytes(&original, &build.addresses);
        for (address, byte) in game_addresses(&fresh, &build.addresses).into_iter().zip(bytes) {
            copy.poke(address, byte);
        }
        let mut source = original.clone();
        for (later, code) in (pressed..).zip(&recording.keys[pressed..]).take(KEYS_COMPARED) {
            press(&mut source, *code);
            press(&mut copy, *code);
            let is_same = game_bytes(&source, &build.addresses) == game_bytes(&copy, &build.addresses);
            assert!(is_same, "{name}: a copy made after key {pressed} differs after key {}", later + 1);
        }
    }
    assert!(copies >= 3, "{name} was copied only {copies} times");
}

#[test]
fn a_dungeon_goes_on_in_a_fresh_machine() {
    assert_copies_go_on("tutorial", |rows| rows[22].starts_with("Health") && !rows[24].contains("SPACE"));
}

#[test]
fn a_crawl_goes_on_in_a_fresh_machine() {
    for name in ["crawl_rogue_wins", "crawl_mage_wins"] {
        assert_copies_go_on(name, |rows| rows[0].contains("Floor") && !rows[0].starts_with("Health 0"));
    }
}
