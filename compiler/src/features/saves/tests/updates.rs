//! A save outlives the author's updates.

use pretty_assertions::assert_eq;

use super::*;

/// At "She looks up.", the second paragraph after the last command.
const TO_THE_SECOND_PARAGRAPH: &str = "  ";
const AS_A_MAGE: &str = "  2";

fn saved(files: &Files, keys: &str) -> Disk {
    Session::new(&built(files)).press(keys).press(SAVE).disk()
}

fn continued(built: &Built, disk: Disk) -> Session<'_> {
    let session = Session::with_disk(built, Some(disk)).after("c");
    assert!(!session.shows("exit to BASIC"), "{}", session.notice());
    session
}

/// What the sheet shows after a stat's name.
fn shown(session: &Session, name: &str) -> String {
    let sheet = session.after("c");
    sheet
        .expect(name)
        .page()
        .iter()
        .find_map(|row| Some(row.trim().strip_prefix(name)?.trim().to_owned()))
        .unwrap()
}

/// The party, the gear, the bag and the flags are as the inn's first lines left them.
fn assert_holds_all(session: &Session) {
    session.after("c").expect("Rex").expect("lamp");
    session.after("cb").expect("rope").expect("300");
    let mut session = session.clone();
    while !session.shows("Leave") {
        session.press(" ");
    }
    let leave = session.page().iter().find(|row| row.contains("Leave")).unwrap()[..1].to_owned();
    session.press(&leave).after("cb").expect("301");
    session.press(" ").expect("The yard is cheerful.");
    session.press(" ").expect("You owe 300.");
}

#[test]
fn a_save_of_version_1_loads() {
    let mut disk = blank_disk();
    stored::put_on(&mut disk, include_bytes!("inn_version_1.sav"));
    let built = built(&inn());
    let session = continued(&built, disk);
    session.expect("She looks up.");
    assert_eq!(shown(&session, "luck"), "6 (+1)");
    assert_holds_all(&session);
    assert_eq!(session.after(SAVE).notice(), "The game is saved.");
}

#[test]
fn edited_texts_are_shown_from_the_same_place() {
    let edits = [
        ("inn.scenario", "text \"She looks up.", "ptext \"${host} raises her eyes."),
        ("inn.scenario", "\"Marta\"", "\"Berta\""),
        ("manifest.json", "\"Inn\"", "\"The Inn\""),
    ];
    let updated = built(&edited(inn(), &edits));
    let session = continued(&updated, saved(&inn(), TO_THE_SECOND_PARAGRAPH));
    assert_holds_all(session.expect("Berta raises her eyes."));
}

#[test]
fn added_items_flags_stats_characters_and_places_leave_the_rest_as_it_was() {
    let commands = "flag new gloomy\nflag newer 5\nset guest \"Ivo\"\naction stat.add stat=age who=cat\n\
                    text \"A new first line.\"\nset host";
    let edits = [
        ("item", "{", r#"{"Id": "apple"}, {"Id": "hat", "Equip": "head"}, {"#),
        ("equip_slot", "{", r#"{"Id": "head"}, {"#),
        ("stat", "{", r#"{"Id": "age", "Default": 100000}, {"#),
        ("inn.scenario", "set host", commands),
        ("inn.scenario", "option \"Arm", "option \"Go up\" -> :attic\noption \"Arm"),
        (
            "inn.scenario",
            ":lamp\ntext",
            ":attic\naction party.add id=cat\nswitch_scene attic\nend\n:lamp\ntext",
        ),
        ("attic.scenario", "", "text \"Dust.\" if=\"newer == 0\""),
        ("a_cellar.scenario", "", "scene: inn\npriority: -1\n---\ntext \"Played before the inn.\""),
    ];
    let updated = built(&edited(inn(), &edits));
    let session = continued(&updated, saved(&inn(), TO_THE_SECOND_PARAGRAPH));
    assert_holds_all(session.expect("She looks up."));
    assert_eq!(shown(&session, "luck"), "6 (+1)");
    session.after(" 1").expect("Dust.").after("cpp").expect("cat").expect("100000");
}

#[test]
fn added_paragraphs_and_commands_repeat_nothing_that_was_done() {
    let edits = [
        ("inn.scenario", "text \"She looks", "text \"A pause.\"\naction stat.add stat=wit\ntext \"She looks"),
        ("inn.scenario", "notify \"Rain", "text \"Thunder.\"\nnotify \"Rain"),
    ];
    let updated = built(&edited(inn(), &edits));
    assert_holds_all(continued(&updated, saved(&inn(), TO_THE_SECOND_PARAGRAPH)).expect("Marta wipes"));
    let at_the_choice = continued(&updated, saved(&inn(), "   "));
    assert_holds_all(at_the_choice.expect("What now?"));
}

#[test]
fn removed_paragraphs_lead_on_to_what_follows() {
    let updated = built(&edited(inn(), &[("inn.scenario", "text \"She looks up.\"\n", "")]));
    assert_holds_all(continued(&updated, saved(&inn(), TO_THE_SECOND_PARAGRAPH)).expect("What now?"));
}

#[test]
fn changed_numbers_give_new_sheets_with_the_bonuses_that_were_earned() {
    let edits = [
        // The bonus of 3 is now kept in thirds, and in more bytes.
        ("stat", r#""Default": 2"#, r#""Formula": "100000 / 3""#),
        ("item", r#""Add": 1"#, r#""Add": 4"#),
        ("inn.scenario", "count=300", "count=5"),
        ("inn.scenario", "debt -300", "debt 1"),
    ];
    let updated = built(&edited(inn(), &edits));
    let session = continued(&updated, saved(&inn(), TO_THE_SECOND_PARAGRAPH));
    assert_eq!([shown(&session, "luck"), shown(&session, "wit")], ["33340 (+4)", "66681"]);
    assert_holds_all(&session);
}

#[test]
fn lowered_limits_hold_and_gear_that_fits_no_more_goes_to_the_bag() {
    let edits = [
        ("stat", r#""Default": 2"#, r#""Default": 2, "BonusMax": 1"#),
        ("inn.scenario", "value=3", "value=1"),
        ("equip_slot", "{", r#"{"Id": "belt"}, {"#),
        ("item", r#""Equip": "hand""#, r#""Equip": "belt""#),
    ];
    let updated = built(&edited(inn(), &edits));
    let session = continued(&updated, saved(&inn(), TO_THE_SECOND_PARAGRAPH));
    assert_eq!(shown(&session, "luck"), "3");
    session.after("cb").expect("lamp");
}

#[test]
fn a_crawl_keeps_its_floor_when_floors_tiles_and_monsters_are_added() {
    let old = built(&cellars());
    // On the second floor, after a spell.
    let before = Session::new(&old).press(AS_A_MAGE).press("poo 1 1 ps").after(SAVE);
    let edits = [
        ("patches/game.json", "[\"hall\"", "[\"porch\", \"hall\""),
        ("floor", "{", r#"{"Id": "porch", "Rows": [">@:k", "%..."]}, {"#),
        (
            "tile",
            "{",
            r#"{"Id": "k", "Occupant": "bat"}, {"Id": ":", "Glyph": ":"}, {"Id": "%", "Glyph": "%", "Solid": true}, {"#,
        ),
        ("stat", "", r#"{"Id": "age", "Formula": "100000 / 7", "Hidden": true}"#),
    ];
    let updated = built(&edited(cellars(), &edits));
    let after = continued(&updated, before.expect("Floor 2").disk());
    for keys in ["", "p", "ppp", "pppss"] {
        let [mut old, new] = [&before, &after].map(|session| session.after(keys).page());
        old[0] = old[0].replace("Floor 2", "Floor 3");
        assert_eq!(old, new);
    }
    after.after("b").expect("otion");
}

#[test]
fn what_is_left_of_a_pool_stays_when_its_maximum_changes() {
    let before = Session::new(&built(&cellars())).press(AS_A_MAGE).press("pppppppps").press(SAVE).disk();
    let patch = r#"{"Items": [{"Id": "mp", "Formula": "100000 / 7", "Max": null}]}"#;
    let status = |files: &Files| continued(&built(files), before.clone()).page()[1].clone();
    let [old, new] = [status(&cellars()), status(&edited(cellars(), &[("patches/stat.json", "", patch)]))];
    let (left, maximum) = old.split_once('/').unwrap();
    assert!(maximum.starts_with("34") && left != "Mana 34", "{old}");
    // The mage's staff adds 5, and the class a quarter.
    assert!(new.starts_with(&format!("{left}/17863")), "{new}");
}

#[test]
fn a_monster_on_the_floor_follows_its_changed_numbers() {
    let health = |session: &Session| {
        session.read(|state| {
            let is_a_monster = |(_, person): &(usize, rpg64_language::rules::View)| person.get() != 0;
            let (who, _) = state
                .variable("creatures")
                .field("person")
                .entries()
                .enumerate()
                .filter(is_a_monster)
                .last()
                .unwrap();
            state.variable("records").entry(who as i64).field("current").entry(0).get()
        })
    };
    let patch = r#"{"Items": [{"Id": "goblin", "Health": 77}]}"#;
    let updated = built(&edited(cellars(), &[("patches/character.json", "", patch)]));
    assert_eq!(health(&continued(&updated, saved(&cellars(), AS_A_MAGE))), 77);
}

#[test]
fn a_save_that_names_what_is_gone_is_refused_and_a_new_game_is_clean() {
    let disk = saved(&inn(), TO_THE_SECOND_PARAGRAPH);
    let renamed = |old: &str, new: &str| {
        Vec::from_iter(inn().into_iter().map(|(name, text)| (name, text.replace(old, new))))
    };
    let moved = Vec::from_iter(inn().into_iter().map(|(name, text)| match name {
        "inn.scenario" => ("tavern.scenario", text),
        _ => (name, text),
    }));
    let place_is_gone = edited(inn(), &[("inn.scenario", "action party.add", ":late\naction party.add")]);
    for files in
        [renamed("rope", "cord"), renamed("debt", "dues"), renamed("dog", "hound"), moved, place_is_gone]
    {
        let updated = built(&files);
        let refused = Session::with_disk(&updated, Some(disk.clone())).after("c");
        assert_eq!(refused.expect("exit to BASIC").notice(), "The save does not fit this game.");
        let [anew, fresh] = [refused.after(" "), Session::new(&updated).after(" ")];
        assert_eq!(anew.read(|state| state.saved()), fresh.read(|state| state.saved()));
        assert_eq!(anew.page(), fresh.page());
    }
}

#[test]
fn a_crawl_goes_on_once_its_tiles_and_items_need_two_bytes() {
    let old = built(&cellars());
    let before = Session::new(&old).press(AS_A_MAGE).press("ppppp").after(SAVE);
    let ids = || ('\u{4E00}'..).take(90);
    let tiles = String::from_iter(ids().map(|id| format!(r#"{{"Id": "{id}", "Glyph": "x"}}, "#)));
    let rows = String::from_iter(
        Vec::from_iter(ids()).chunks(30).map(|row| format!(r#", "{}""#, String::from_iter(row))),
    );
    let items = Vec::from_iter((0..300).map(|number| format!(r#"{{"Id": "a{number}"}}"#))).join(",");
    let edits = [
        ("patches/game.json", "\"vault\"", "\"vault\", \"maze\""),
        ("floor", "{", &*format!(r#"{{"Id": "maze", "Rows": [">@{}"{rows}]}}, {{"#, ".".repeat(28))),
        ("tile", "{", &format!("{tiles}{{")),
        ("item", "", &items),
    ];
    let updated = built(&edited(cellars(), &edits));
    assert!(updated.image.address("wide_gear_changes").and(updated.image.address("tile_look")).is_some());
    let after = continued(&updated, before.disk());
    for keys in ["", "b", "ppss", "oooooa"] {
        assert_eq!(before.after(keys).page()[..21], after.after(keys).page()[..21]);
    }
}
