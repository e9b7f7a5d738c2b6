//! One errand through every kind of screen, by keys, other keys and the joystick, in each layout, across a save.

use crate::tests::trial::Trial;

/// The stall is to the right of the hero, and the wolf to the left.
fn village() -> Trial {
    let events = r#"
        {"Id": "stall", "X": 5, "Y": 3, "Glyph": "S", "Commands": ["action trade.open shop=stall"]},
        {"Id": "wolf", "X": 3, "Y": 3, "Glyph": "W", "Condition": "not won",
         "Commands": ["action rpg.battle enemies=wolf win_flag=won", "action quest.set_status id=hunt status=End"]}"#;
    Trial::yard()
        .with("item", r#"{"Id": "rope", "Name": "Rope"}, {"Id": "money/coin"}"#)
        .with("shop", r#"{"Id": "stall", "Sells": [{"Item": "rope", "Price": 5}]}"#)
        .with("character", r#"{"Id": "wolf", "Health": 15, "Attack": 3}"#)
        .with("quest", r#"{"Id": "hunt", "Name": "The hunt"}"#)
        .with("a.scenario", "scene: yard\nis_one_run: true\n---\naction item.add id=money/coin count=12")
        .events("yard", events)
}

#[test]
fn every_layout_plays_and_saves_a_world() {
    for (layout, trial) in
        [("extended", village()), ("disk", village().in_tiles()), ("cartridge", village().in_tiles())]
    {
        trial.setting(r#""saves": 1"#).edited("manifest.json", "extended", layout).passes(
            r#"use 5 3
            choose "Buy"
            choose "Rope"
            press space space
            use 3 3
            fight
            walk 1 2
            press f1 1
            power cycle
            press c
            expect at 1 2
            expect item rope == 1
            expect item money/coin == 7
            expect stat health == 27
            walk 3 3
            expect at 3 3
            press j
            expect text "The hunt""#,
        );
    }
}

#[test]
fn a_small_world_fits_the_bank() {
    let trial = Trial::yard().signs(&["text Hello"]).edited("manifest.json", "extended", "bank");
    trial.passes("use 0 0\nexpect text \"Hello\"");
}

#[test]
fn the_joystick_alone_buys_fights_and_reads_the_journal() {
    let push = |positions: &str| {
        format!("joystick 2 {positions}\nwait frames 4\njoystick 2 centre\nwait frames 30\n")
    };
    let pushes = |list: &str| String::from_iter(list.split(", ").map(push));
    village().passes(&format!(
        "test buying\n{}expect item rope == 2\ntest fighting\n{}expect flag won == 1\n{}expect text \"The hunt\"",
        pushes("right, fire, down, fire, right, down, fire"),
        pushes("left, fire, down, fire, down, fire, fire"),
        pushes("fire, fire up"),
    ));
}

#[test]
fn keys_can_be_redefined() {
    village().passes(
        r#"press stop
        press r
        type "ikuygtbnvy"
        press space
        press y g
        choose "Buy"
        press y
        choose "Rope"
        expect item rope == 2
        press space space
        press i
        expect at 4 2
        press t
        expect text "Journal""#,
    );
}

#[test]
fn the_bag_turns_from_member_to_member_and_gear_can_be_worn_from_the_start() {
    let gear = r#"{"Id": "coat", "Name": "Coat", "Equip": "body"}"#;
    let trial = Trial::yard().with("equip_slot", r#"{"Id": "body"}"#).with("item", gear);
    let trial = trial.with("character", r#"{"Id": "wren", "Name": "Wren", "Health": 9}"#);
    let trial = trial
        .signs(&["text ${equipped(coat)} and ${equipped(wren, coat)}."])
        .setting(r#""start.party": "wren""#);
    let told = "use 0 0\nexpect text \"0 and 1.\"";
    trial.clone().setting(r#""start.items": "coat""#).passes(&format!("press b p 1\n{told}"));
    trial.setting(r#""start.gear": "coat=wren""#).passes(told);
}

#[test]
fn choose_turns_the_pages_of_the_bag() {
    let ids = Vec::from_iter((0..12).map(|number| format!("bun{number}")));
    let buns = Vec::from_iter(ids.iter().map(|id| format!(r#"{{"Id": "{id}", "Equip": "body"}}"#))).join(",");
    for trial in [Trial::yard(), Trial::yard().in_tiles()] {
        let trial = trial.with("equip_slot", r#"{"Id": "body"}"#).with("item", &buns);
        let trial = trial.setting(&format!(r#""start.items": "{}""#, ids.join(",")));
        trial.passes("press b\nchoose bun11\nexpect item bun11 == 0");
    }
}
