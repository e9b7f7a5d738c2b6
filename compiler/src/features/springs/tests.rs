//! Springs in a crawl of two short passages, each with its stairs to the hero's left and a monster to the right.

use crate::tests::support::Built;

const SPRING: (&str, &str) = ("spring", r#"{"Id": "well", "Heal": 2}"#);
const PASSAGES: [(&str, &str); 5] = [
    ("patches/game.json", r#"{"Items": [{"Id": "crawl", "Floors": ["hall", "hall"], "Prologue": null}]}"#),
    ("patches/combat.json", r#"{"Items": [{"Id": "d20", "Hit": 1, "Damage": 3}]}"#),
    ("floor", r#"{"Id": "hall", "Rows": [">@m"]}"#),
    ("tile", r#"{"Id": ">", "Glyph": ">", "Stairs": true}, {"Id": "m", "Occupant": "m"}"#),
    (
        "character",
        r#"{"Id": "hero", "Glyph": "@", "Health": 20},
           {"Id": "m", "Glyph": "m", "Health": 8, "Behaviour": "guard"}"#,
    ),
];
/// Starts, waits for one blow, steps on the stairs and takes them.
const TO_THE_SECOND_FLOOR: &str = "  o ";

fn with_a_spring() -> Built {
    Built::upon("crawl", &[&PASSAGES[..], &[SPRING]].concat())
}

fn health_on_the_second_floor(built: &Built) -> i64 {
    let status = &built.after(TO_THE_SECOND_FLOOR).screen_text()[0];
    status.split([' ', '/']).nth(1).unwrap().parse().unwrap()
}

#[test]
fn the_hero_drinks_on_each_floor_and_the_game_passes_its_verification() {
    let built = with_a_spring();
    let count = usize::from(built.image.value("springs_drunk").unwrap());
    assert_eq!(built.after(" ").ram()[count], 1);
    assert_eq!(built.after(TO_THE_SECOND_FLOOR).ram()[count], 2);
    built.verified();
}

#[test]
fn a_spring_gives_its_heal() {
    let without = health_on_the_second_floor(&Built::upon("crawl", &PASSAGES));
    assert_eq!(health_on_the_second_floor(&with_a_spring()), without + 2);
}

#[test]
fn a_game_with_no_spring_has_none_of_this_feature() {
    assert_eq!(Built::upon("crawl", &PASSAGES).image.value("springs_drunk"), None);
}
