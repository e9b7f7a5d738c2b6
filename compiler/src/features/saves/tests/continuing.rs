//! A game that is saved, switched off and continued goes on exactly as one that never was.

use fastrand::Rng;
use pretty_assertions::assert_eq;

use super::*;

const KEYS_COMPARED: usize = 25;

/// Tries it before every `interval`th of the keys, and gives the pages on which the game was saved.
pub fn assert_continues(built: &Built, keys: &str, interval: usize) -> Vec<String> {
    let keys = Vec::from_iter(keys.chars().map(String::from));
    let mut never_saved = Session::new(built).after(" ");
    let mut pages = Vec::new();
    for (pressed, key) in keys.iter().enumerate() {
        if never_saved.shows("exit to BASIC") {
            break;
        }
        if pressed % interval == 0 && never_saved.after("{f1}").shows("Back to the game") {
            let saved = never_saved.after(SAVE);
            assert_eq!(saved.notice(), "The game is saved.");
            let mut games = [never_saved.clone(), saved.switched_off_and_on().after("c"), saved];
            for (later, key) in keys[pressed..].iter().take(KEYS_COMPARED).enumerate() {
                if games[0].shows("exit to BASIC") {
                    break;
                }
                for game in &games[1..] {
                    // Opening any screen clears the messages below a map.
                    let rows = if later == 0 { 21 } else { NOTICE_ROW };
                    let at = format!("saved after {pressed} keys, and {later} keys later");
                    assert_eq!(game.page()[..rows], games[0].page()[..rows], "{at}");
                    assert_eq!(game.dice(), games[0].dice(), "{at}");
                }
                games.iter_mut().for_each(|game| _ = game.press(key));
            }
            pages.push(never_saved.page().concat());
        }
        never_saved.press(key);
    }
    pages
}

#[track_caller]
pub fn assert_saved_at(pages: &[String], texts: &[&str]) {
    for text in texts {
        assert!(pages.iter().any(|page| page.contains(text)), "the game was never saved at `{text}`");
    }
}

#[test]
fn a_story_continues_from_every_wait() {
    let built = built(&inn());
    // It wrestles again and again, takes the lamp off in the middle of a choice, and leaves.
    let pages = assert_continues(&built, "  1   1   1   1   1   2 c1 3 2   3 2   3 2     ", 1);
    let texts =
        ["Marta wipes", "She looks up", "What now?", " vs 12]", "you rolled", "Your arm aches", "laughs"];
    assert_saved_at(&pages, &texts);
    assert_saved_at(&pages, &["It shines", "one more rope", "You owe 300", "The end."]);
    assert!(built.verified().checks.iter().any(|check| check.name == "saves" && check.cases >= 8));
}

#[test]
fn a_paragraph_of_several_pages_and_a_long_run_of_paragraphs_continue() {
    let long = format!("text \"{}The last word.\"\n", "Many words here. ".repeat(70));
    let run = String::from_iter((0..300).map(|number| format!("text \"Line {number}\"\n")));
    let built =
        built(&edited(inn(), &[("inn.scenario", "notify \"Rain", &format!("{long}{run}notify \"Rain"))]));
    let pages = assert_continues(&built, &" ".repeat(310), 50);
    assert_saved_at(&pages, &["Line 48", "Line 98", "Line 298"]);
    assert_saved_at(&assert_continues(&built, "    ", 1), &["The last word."]);
}

#[test]
fn a_thousand_flags_and_hundreds_of_items_are_kept() {
    let flags =
        String::from_iter((0..990).map(|number| format!("flag f{number} {}\n", number % 7 * 99 - 198)));
    let items = String::from_iter((0..200).map(|number| format!(r#"{{"Id": "i{number}"}}, "#)));
    let added =
        String::from_iter((0..200).step_by(3).map(|number| format!("action item.add id=i{number}\n")));
    let edits = [
        ("inn.scenario", "flag mood", &*format!("{flags}{added}flag mood")),
        ("item", "{", &format!("{items}{{")),
    ];
    let built = built(&edited(inn(), &edits));
    let saved = Session::new(&built).after(" ").after(SAVE);
    let continued = saved.switched_off_and_on().after("c");
    assert_eq!(continued.read(|state| state.saved()), saved.read(|state| state.saved()));
}

#[test]
fn a_sheet_that_rolls_dice_is_not_rolled_again() {
    let built = built(&edited(inn(), &[("stat", "luck * 2", "luck + 1d100")]));
    assert_saved_at(&assert_continues(&built, "c  c  c ", 1), &["Marta wipes", "What now?"]);
}

#[test]
fn a_crawl_continues_from_its_prologue_its_floors_its_scenes_and_its_ending() {
    let built = built(&cellars());
    let pages = assert_continues(&built, " 2a1  qpdsoo 1 1 ppssppppoooooo    ", 1);
    assert_saved_at(&pages, &["mad abbot", "What are you?", "Floor 1", "shrine", "Floor 2", "VICTORY"]);
    assert!(built.verified().checks.iter().any(|check| check.name == "saves" && check.cases >= 8));
}

#[test]
fn the_built_in_crawl_continues_in_the_middle_of_fights() {
    let built = built(&cellars()[..1].to_vec());
    let mut rng = Rng::with_seed(4);
    let mut step = || rng.choice(["q", "a", "o", "p"]).unwrap().repeat(rng.usize(1..8));
    let walk = format!(" 1{}", String::from_iter((0..2000).map(|_| step())));
    let mut session = Session::new(&built).after(" ");
    let first_blow = walk.chars().position(|key| session.press(&key.to_string()).shows(" vs ")).unwrap();
    let pages = assert_continues(&built, &walk[..first_blow + KEYS_COMPARED], first_blow + 1);
    assert_saved_at(&pages, &["Floor 1", " vs "]);
}

#[test]
fn a_save_holds_no_address() {
    let built = built(&inn());
    let disk = Session::new(&built).press("   1 ").press(SAVE).disk();
    // Every table and variable lies elsewhere in this build.
    let more = r#"{"Id": "a", "Formula": "luck + 1"}, {"Id": "b", "Formula": "a * a"}, {"Id": "luck""#;
    let moved = super::built(&edited(inn(), &[("stat", r#"{"Id": "luck""#, more)]));
    assert_ne!(built.image.value("next_scene").zip(built.image.value("flags")), None);
    assert_ne!(built.image.value("phrase0"), moved.image.value("phrase0"));
    let [own, other] = [&built, &moved].map(|built| Session::with_disk(built, Some(disk.clone())).after("c"));
    for keys in ["", " ", "  ", "  43 "] {
        assert_eq!(own.after(keys).page()[2..], other.after(keys).page()[2..]);
    }
}
