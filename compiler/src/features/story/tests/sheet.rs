//! The screens of the sheet and the bag.

use pretty_assertions::assert_eq;

use super::{CYAN, GREEN, GREY, LIGHT_GREY, LIGHT_RED, WHITE, YELLOW, body, colour_of, page, story};
use crate::tests::support::{Built, checked};

fn pack(files: &[(&str, &str)]) -> Built {
    checked(Built::of(&[&[("manifest.json", "{}")], files].concat(), "en"))
}

#[test]
fn the_sheet_shows_the_party_and_takes_gear_off() {
    let built = Built::upon(
        "classic",
        &[
            ("character", r#"{"Id": "player", "Archetype": "classic/warrior"}"#),
            (
                "a.scenario",
                "action equip.put item=classic/wood_sword give=1\naction party.add id=ann\naction stat.archetype who=ann id=classic/mage\n\
        action equip.put who=ann item=classic/oak_staff give=1",
            ),
        ],
    );
    let sheet = built.after(" ");
    assert_eq!(sheet.screen_text()[0].trim(), "player 1  ann 1");
    assert_eq!(
        body(&sheet),
        "Warrior Level 1 Exp 0/20|Hits hard and stays standing.|Attributes|Strength 9|Agility 5|Intelligence 2|Vitality 8|Charisma 4|\
        Luck 4|Combat|Health 42/42 (+4)|Mana 6/6|Attack 12 (+2)|Defence 4|Magic 3|Equipment|1 Weapon Wooden sword|2 Body -|\
        3 Accessory -|Skills: Power strike"
    );
    assert_eq!(sheet.peek(0xD800 + 12 * 40 + 27) & 15, GREEN);
    assert!(
        body(&built.after(" p")).contains("Health 29/29|Mana 34/34 (+12)|Attack 4|Defence 2|Magic 15 (+4)")
    );
    assert!(body(&built.after(" 1")).contains("Attack 10|"));
    assert_eq!(body(&built.after(" 1b")), "Bag|1 Wooden sword 1");
    assert!(body(&built.after(" 1b1")).contains("Attack 12 (+2)|"));
}

#[test]
fn the_left_and_right_keys_go_round_the_party_and_pass_over_strangers() {
    let built =
        story("action party.add id=ann\naction stat.add who=bob stat=str value=1\naction party.add id=cy");
    let shown = |keys: &str| {
        let c64 = built.after(keys);
        assert_eq!(c64.screen_text()[0].trim(), "player 1  ann 1  cy 1");
        ["player", "ann", "cy"].map(|name| colour_of(name, &c64))
    };
    assert_eq!([" ", " ppp", " po", " z"].map(shown), [[YELLOW, GREY, GREY]; 4]);
    assert_eq!([" p", " oo"].map(shown), [[GREY, YELLOW, GREY]; 2]);
    assert_eq!([" pp", " o"].map(shown), [[GREY, GREY, YELLOW]; 2]);
}

#[test]
fn a_long_sheet_has_pages_of_21_lines_and_starts_again_after_the_last() {
    let stat = |number| format!(r#"{{"Id": "s{number:02}", "Default": {number}}}"#);
    let built = pack(&[("stat", &Vec::from_iter((1..=42).map(stat)).join(","))]);
    let ends = |keys: &str| {
        let shown = body(&built.after(keys));
        [shown.split('|').next(), shown.split('|').next_back()].map(Option::unwrap).join("..")
    };
    assert_eq!([" ", "   ", "  p"].map(ends), ["s01 1..s21 21"; 3]);
    assert_eq!(["  ", " {return}"].map(ends), ["s22 22..s42 42"; 2]);
    built.verified();
}

#[test]
fn the_sheet_has_its_columns_and_colours_and_shows_a_loss_in_red() {
    let built = pack(&[
        ("stat", r#"{"Id": "luck", "Default": 5, "Group": "Gifts"}"#),
        ("equip_slot", r#"{"Id": "neck", "Accepts": ["charm"]}"#),
        ("item", r#"{"Id": "curse", "Equip": "charm", "Traits": [{"Stat": "luck", "Add": -2}]}"#),
        ("a.scenario", "action equip.put item=curse give=1"),
    ]);
    let c64 = built.after(" ");
    assert_eq!(page(&c64), "Gifts| luck               3 (-2)|Equipment|1 neck              curse");
    assert_eq!(
        ["Gifts", "luck", "3 (", "(-2)", "Equipment", "1 neck", "neck", "curse", "SPACE"]
            .map(|words| colour_of(words, &c64)),
        [CYAN, LIGHT_GREY, WHITE, LIGHT_RED, CYAN, YELLOW, LIGHT_GREY, WHITE, GREY]
    );
    assert_eq!(page(&built.after(" 2")), page(&c64));
    built.verified();
}

#[test]
fn the_bag_has_nine_items_to_a_page_and_says_what_cannot_be_used() {
    let items = Vec::from_iter((1..=12).map(|number| format!(r#"{{"Id": "i{number:02}"}}"#)));
    let gifts = (1..=11).filter(|number| *number != 2);
    let gifts = gifts.map(|number| format!("action item.add id=i{number:02} count={}\n", 100 * number));
    let built = pack(&[("item", &items.join(",")), ("a.scenario", &String::from_iter(gifts))]);
    let first = body(&built.after(" b"));
    assert!(first.starts_with("Bag|1 i01 100|2 i03 300|") && first.ends_with("|9 i10 1000"), "{first}");
    let last = format!("Bag|{:32}1100", "1 i11");
    assert_eq!([" b ", " b 2"].map(|keys| page(&built.after(keys))), [last.as_str(); 2]);
    let refused = built.after(" b 1");
    assert_eq!(page(&refused), format!("{last}||That cannot be used."));
    assert_eq!(["Bag", "That"].map(|words| colour_of(words, &refused)), [CYAN, LIGHT_RED]);
    assert_eq!(built.after(" b 1 ").screen_text(), built.after(" ").screen_text());
    built.verified();
}
