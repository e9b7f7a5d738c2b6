//! Stories, stated as the screens that the compiled game shows. Their numbers are worked out from the manual.

mod choices;
mod dialogue;
mod large;
mod scenarios;
mod sheet;
mod variables;
mod verification;

use rpg64_emu::C64;

use crate::tests::support::Built;

const WHITE: u8 = 1;
const CYAN: u8 = 3;
const GREEN: u8 = 5;
const YELLOW: u8 = 7;
const LIGHT_RED: u8 = 10;
const GREY: u8 = 12;
const LIGHT_GREY: u8 = 15;

/// The rows between the heading and the keys, with no blank ones and no runs of spaces.
fn body(c64: &C64) -> String {
    let screen = c64.screen_text();
    let rows = screen[2..23].iter().map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
    Vec::from_iter(rows.filter(|row| !row.is_empty())).join("|")
}

/// The same rows just as they are, up to the last that is not blank.
fn page(c64: &C64) -> String {
    let screen = c64.screen_text();
    Vec::from_iter(screen[2..23].iter().map(|row| row.trim_end())).join("|").trim_end_matches('|').to_owned()
}

/// That of the first letter of these words, where they first stand.
fn colour_of(words: &str, c64: &C64) -> u8 {
    let screen = c64.screen_text();
    let cell = screen.iter().enumerate().find_map(|(row, text)| Some(row * 40 + text.find(words)?));
    c64.colours()[cell.unwrap_or_else(|| panic!("`{words}` is not on {screen:#?}"))] & 15
}

fn story(scenario: &str) -> Built {
    Built::upon("classic", &[("character", r#"{"Id": "player"}"#), ("a.scenario", scenario)])
}

fn refusal(scenario: &str) -> String {
    let files = [("manifest.json", r#"{"depends": ["classic"]}"#), ("a.scenario", scenario)];
    Built::of(&files, "en").err().expect("it is built").message
}
