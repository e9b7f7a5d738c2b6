//! Verification can fail: it must catch the corrupted bytes that change what a game does.
//!
//! Whether a corruption changes the game is decided by replaying a recording, which knows nothing of verification.

use fastrand::Rng;
use rayon::prelude::*;
use rpg64_runtime::memory::{GAME_SEGMENTS, PROGRAM};

use super::recordings::Recording;
use super::support::{Built, checked, soaked};
use crate::layout::link::Layout;

enum Fate {
    Harmless,
    Caught,
    Missed,
}

/// Flips a bit in each of `count` bytes of the game's code and data, one at a time, and asserts which pieces
/// hold those that change the recorded game and still pass verification.
fn assert_missed(name: &str, count: usize, expected: &[&str]) {
    let recording = Recording::named(name);
    let game = recording.product();
    let seed = Some(recording.seed);
    let built = Built { image: checked(game.link(seed, Layout::Bank)), game, seed, warnings: Vec::new() };
    let good = built.image.prg();
    let moments = recording.moments(&built.image);
    let fate = |address: u16| {
        let mut prg = good.clone();
        prg[usize::from(address - PROGRAM) + 2] ^= 1 << Rng::with_seed(address.into()).u8(..8);
        match recording.replays(&prg, &built.image, &moments) {
            true => Fate::Harmless,
            false if built.verify(&prg).is_ok() => Fate::Missed,
            false => Fate::Caught,
        }
    };
    let pieces = built.image.pieces().iter().filter(|piece| GAME_SEGMENTS.contains(&piece.segment.as_str()));
    let bytes =
        pieces.flat_map(|piece| (piece.address..).take(piece.size).map(move |address| (piece, address)));
    let sample = Rng::with_seed(1).choose_multiple(bytes, count);
    let fates: Vec<Fate> = sample.par_iter().map(|(_, address)| fate(*address)).collect();

    let harmful = fates.iter().filter(|fate| !matches!(fate, Fate::Harmless)).count();
    let missed = sample.iter().zip(&fates).filter(|(_, fate)| matches!(fate, Fate::Missed));
    let missed = Vec::from_iter(
        missed.map(|((piece, address), _)| format!("{}+{}", piece.name, address - piece.address)),
    );
    println!("{name}: {} corrupted, {harmful} changed the game, {} missed", sample.len(), missed.len());
    assert!(harmful * 3 > sample.len(), "the replay notices too little: {harmful}");
    assert_eq!(missed, expected);
}

#[test]
fn a_corrupted_dungeon_is_caught() {
    assert_missed("tutorial", 200, &[]);
}

#[test]
fn a_corrupted_story_is_caught() {
    assert_missed("ferry", 100, &[]);
}

#[test]
fn a_corrupted_crawl_is_caught() {
    assert_missed("crawl_rogue_wins", 40, &[]);
}

#[test]
#[ignore = "takes minutes"]
fn soak_corruptions_of_a_dungeon() {
    assert_missed("tutorial", soaked(3000), &[]);
}

#[test]
#[ignore = "takes minutes"]
fn soak_corruptions_of_a_story() {
    assert_missed("ferry", soaked(1000), &[]);
}

#[test]
#[ignore = "takes minutes"]
fn soak_corruptions_of_a_crawl() {
    assert_missed("crawl_rogue_wins", soaked(500), &[]);
}

#[test]
fn a_failure_shows_expected_and_actual_the_seed_the_screen_and_a_labelled_trace() {
    let built = Built::with(&[]);
    let mut prg = built.image.prg();
    prg[usize::from(built.image.address("rule_miss_damage").unwrap() - PROGRAM) + 3] = 6;
    let report = built.verify(&prg).err().unwrap().render();
    for part in ["expected: 5\nactual:   6\nseed: 1\n", "screen:\n|", "rule_miss_damage+2", "sta damage"] {
        assert!(report.contains(part), "{part} is not in\n{report}");
    }
}

#[test]
fn a_write_to_the_font_is_a_failure() {
    let built = Built::with(&[]);
    let mut prg = built.image.prg();
    // The operand of the first store in screen_clear, after two loads.
    prg[usize::from(built.image.address("screen_clear").unwrap() - PROGRAM) + 8] = 0x38;
    assert!(built.verify(&prg).err().unwrap().render().contains("which is protected"));
}
