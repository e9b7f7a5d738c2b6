//! The cycles of the most crowded turns, and the shortcuts that must not show.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use rpg64_emu::Key;

use super::{FRAME, arena_with, messages};
use crate::tests::support::Built;

const CROWDED_TURN_BUDGET: u64 = 28_000;
const HALL: &str = r#"{"Id": "hall", "Rows": [
    "...........", "...........", "...........",
    "...sssss...", "...s...s...", "...s.@.s...", "...s...s...", "...sssss...",
    "...........", "...........", "..........>"]}"#;

#[test]
fn sixteen_skeletons_round_the_hero_are_within_the_budget() {
    let built = Built::upon(
        "crawl",
        &[("patches/game.json", r#"{"Items": [{"Id": "crawl", "Floors": ["hall"]}]}"#), ("floor", HALL)],
    );
    let mut c64 = built.after("");
    let mut press = |key: u8| {
        c64.press(Key::from_petscii(key).unwrap(), 100 * FRAME)
            .and_then(|()| c64.run_until_idle(100 * FRAME))
            .unwrap();
        (c64.screen_text()[0].clone(), c64.response_cycles())
    };
    let mut rng = Rng::with_seed(1);
    let mut turns = Vec::new();
    let mut status = String::new();
    while turns.len() < 1000 {
        // Outside a fight these keys get through any screen, and choose any class.
        let is_fighting = status.starts_with("Health") && !status.starts_with("Health 0");
        let keys: &[u8] = if is_fighting { b"QAOP " } else { b"  123" };
        let cycles;
        (status, cycles) = press(*rng.choice(keys).unwrap());
        turns.extend(is_fighting.then_some(cycles));
    }
    turns.sort();
    let [usual, longest] = [turns[turns.len() / 2], turns[turns.len() - 1]];
    println!("of 1000 turns the median took {usual} cycles, and the longest {longest}");
    assert!(longest <= CROWDED_TURN_BUDGET, "{longest}");
}

#[test]
fn older_messages_go_and_do_not_cut_short_one_that_runs_on() {
    let name = "x".repeat(40);
    let potion = format!(r#"{{"Items": [{{"Id": "potion", "Glyph": "!", "Name": "{name}"}}]}}"#);
    let built =
        arena_with(">!@m", r#", "Point": 3, "Behaviour": "guard""#, &[("patches/item.json", &potion)]);
    assert_eq!(messages(&built, "  ").len(), 3);
    assert_eq!(messages(&built, "  o"), [format!("Found: {}", &name[..33]), name[33..].to_owned()]);
    assert_eq!(messages(&built, "  oo"), ["Wait here to go on."]);
}
