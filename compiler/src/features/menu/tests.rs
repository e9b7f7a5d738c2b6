//! The title screen and the redefining of keys, stated as screens.

use pretty_assertions::assert_eq;
use rpg64_emu::{C64, Key};

use crate::tests::support::Built;

const FIVE_SECONDS: u64 = 5_000_000;

/// Those that are not blank.
fn rows(c64: &C64, rows: std::ops::Range<usize>) -> Vec<String> {
    c64.screen_text()[rows].iter().map(|row| row.trim().to_owned()).filter(|row| !row.is_empty()).collect()
}

#[test]
fn keys_are_redefined_one_by_one_and_a_duplicate_is_refused() {
    let built = Built::with(&[]);
    assert_eq!(
        rows(&built.after("rww"), 5..24),
        ["Up     W", "Press a key for down", "That key is already taken"]
    );
    assert_eq!(rows(&built.after("rwwsad{return}"), 12..24), ["Wait   RETURN", "Keep these keys? (Y/N)"]);
    assert_eq!(rows(&built.after("rwwsad{return}n"), 5..24), ["Press a key for up"]);
}

#[test]
fn a_held_key_binds_once_even_after_a_game() {
    let built = Built::with(&[]);
    for keys in ["r", " {stop}r"] {
        let mut c64 = built.after(keys);
        c64.hold(Key::from_petscii(b' '));
        c64.run(FIVE_SECONDS);
        assert_eq!(rows(&c64, 5..24), ["Up     SPACE", "Press a key for down"]);
    }
}

#[test]
fn in_a_game_a_held_key_repeats() {
    let built = Built::with(&[("floor", r#"{"Id": "cellar", "Rows": ["@..."]}"#)]);
    let mut c64 = built.after(" ");
    c64.hold(Key::from_petscii(b'P'));
    c64.run(FIVE_SECONDS);
    assert_eq!(c64.screen_text(), built.after(" pppppppppp").screen_text());
    assert_ne!(c64.screen_text(), built.after(" p").screen_text());
}
