//! The game's menu and the title screen, stated as screens.

use pretty_assertions::assert_eq;
use rpg64_emu::{ControlPort, Joystick};

use super::*;

const PUSH_CYCLES: u64 = 60_000;

fn rows(session: &Session, rows: std::ops::Range<usize>) -> Vec<String> {
    session.page()[rows].iter().map(|row| row.trim().to_owned()).filter(|row| !row.is_empty()).collect()
}

#[test]
fn the_title_screen_offers_to_continue_once_a_save_exists() {
    let built = built(&inn());
    let fresh = Session::new(&built);
    assert!(!fresh.shows("Continue"));
    assert_eq!(fresh.after("c").page(), fresh.page());
    assert_eq!(rows(&fresh.after(" {f1}"), 5..24), ["1 Save", "2 Back to the game"]);
    let saved = fresh.after(" ").after(SAVE);
    for title in [saved.after("{stop}"), saved.switched_off_and_on()] {
        assert_eq!(rows(&title, 20..24), ["C      Continue", "Ada Level 1 The inn"]);
    }
}

#[test]
fn leaving_the_menu_changes_nothing_and_the_notice_goes_with_the_next_key() {
    let built = built(&with_slots(inn(), 2));
    let session = Session::new(&built).after(" ");
    for keys in ["{f1}2", "{f1} ", "{f1}{f1}", "{f1}1 ", "{f1}13 "] {
        assert_eq!(session.after(keys).c64.screen_text(), session.c64.screen_text());
        assert!(!session.after(keys).disk().is_changed());
    }
    assert_eq!(session.after("{f1}11z").c64.screen_text(), session.c64.screen_text());
}

#[test]
fn each_slot_keeps_a_game_of_its_own() {
    let built = built(&with_slots(cellars(), 3));
    let first = Session::new(&built).after(" {f1}11 2");
    let listed =
        ["Which slot? SPACE for none.", "1 Slot 1 Hero Level 1 THE SUNKEN BELL", "2 Slot 2", "3 Slot 3"];
    assert_eq!(rows(&first.after("{f1}1"), 20..24), listed);
    let title = first.after("{f1}13").switched_off_and_on();
    assert_eq!(rows(&title, 22..24), ["Slot 2", "Slot 3 Hero Level 1 Floor 1"]);
    title.after("c1").expect("mad abbot");
    title.after("c3").expect("Floor 1").expect("Health");
    assert_eq!(title.after("c2").notice(), "That slot is empty.");
    assert_eq!(title.after("c ").page(), title.page());
}

#[test]
fn the_menus_key_is_redefined_like_the_others() {
    let game = r#"{"Id": "inn", "Keys": "own"}"#;
    let built = built(&edited(inn(), &[("game", "", game), ("keys", "", r#"{"Id": "own", "Menu": "M"}"#)]));
    let title = Session::new(&built);
    title.expect("Menu   M").after(" m").expect("Back to the game");
    title.after("rwsade").expect("Press a key for menu");
    let redefined = title.after("rwsade{f7}y ");
    assert!(!redefined.after("m").shows("Back to the game"));
    redefined.after("{f7}").expect("Back to the game");
}

#[test]
fn the_joystick_picks_in_the_menus_of_a_crawl() {
    let built = built(&with_slots(cellars(), 2));
    let push = |session: &mut Session, pushes: &[Joystick]| {
        for position in pushes.iter().flat_map(|push| [*push, Joystick::CENTRE]) {
            session.c64.joystick(ControlPort::Two, position);
            session.c64.run(PUSH_CYCLES);
            if position == Joystick::CENTRE {
                session.c64.run_until_idle(KEY_LIMIT).unwrap();
            }
        }
    };
    let [down, fire] = [Joystick::DOWN, Joystick::FIRE];
    let mut session = Session::new(&built).after("  2p{f1}");
    push(&mut session, &[down, fire, down, down, fire]);
    assert_eq!(session.notice(), "The game is saved.");
    let mut continued = session.switched_off_and_on();
    continued.expect("Slot 2 Hero");
    push(&mut continued, &[down, down, down, fire]);
    assert_eq!(continued.page(), session.page());
}

#[test]
fn save_allowed_limits_saving_to_the_scenes_that_have_it() {
    let edits = [
        ("yard.scenario", "priority", "save_allowed: true\npriority"),
        ("road.scenario", "", "scene: road\nsave_allowed: false\n---\ntext \"Mud.\"\nswitch_scene inn"),
    ];
    let story = built(&edited(inn(), &edits));
    let on_the_road = Session::new(&story).after(" ").after(SAVE);
    assert_eq!(on_the_road.expect("Mud.").notice(), "You cannot save here.");
    assert!(!on_the_road.disk().is_changed());
    assert_eq!(on_the_road.after(" ").after(SAVE).expect("Marta").notice(), "The game is saved.");
    story.verified();

    let camp = "scene: camp\nsave_allowed: true\n---\ntext \"A fire.\"";
    let crawl = built(&edited(cellars(), &[("floor", "\"rest\"", "\"camp\""), ("camp.scenario", "", camp)]));
    let notice = |keys: &str| Session::new(&crawl).press(keys).press(SAVE).notice();
    assert_eq!([" ", "  2"].map(notice), ["You cannot save here."; 2]);
    assert_eq!(["  2o ", "  2o  "].map(notice), ["The game is saved."; 2]);
}

#[test]
fn the_words_are_translated() {
    let russian = checked(Built::of(&borrowed(&with_slots(inn(), 2)), "ru"));
    assert!(russian.verified().checks.iter().any(|check| check.name == "saves"));
    assert!(!Session::new(&russian).after(" {f1}").shows("Save"));
    let reworded = built(&edited(inn(), &[("locale/en.properties", "", "ui/saves/menu_save=Write it down")]));
    Session::new(&reworded).after(" {f1}").expect("1 Write it down");
    assert_eq!(reworded.warnings, [""; 0]);
}
