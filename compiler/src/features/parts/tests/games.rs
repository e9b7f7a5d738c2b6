//! Whole games in parts.

use rpg64_assembler::Source;
use rpg64_emu::{C64, Key};
use rpg64_runtime::memory::PROGRAM;

use crate::features::bench::Report;
use crate::tests::big_games::{self, File, Prose};
use crate::tests::support::{Built, checked};

const KEY_LIMIT: u64 = 60_000_000;

fn built(files: &[File]) -> Built {
    checked(Built::of(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))), "en"))
}

fn story(layout: &str, scenarios: &[(&str, String)]) -> Built {
    let mut files = big_games::novel(layout, 0, 0);
    files.extend(scenarios.iter().map(|(name, text)| (format!("{name}.scenario"), text.clone())));
    built(&files)
}

/// What each part holds.
fn contents(built: &Built) -> Vec<String> {
    let summaries = built.game.parts(&built.image);
    summaries.iter().map(|part| part.holds.join(", ").replace('`', "")).collect()
}

/// Each is a screen, and the part that is present. The first key starts the game.
fn screens(built: &Built, keys: &str) -> Vec<(Vec<String>, u8)> {
    let mut c64 = built.after("");
    let present = |c64: &C64| built.image.address("part_present").map_or(0, |flag| c64.peek(flag));
    let press = |key: Key| {
        c64.press(key, KEY_LIMIT).and_then(|()| c64.run_until_idle(KEY_LIMIT)).unwrap();
        (c64.screen_text(), present(&c64))
    };
    Key::parse_all(keys).unwrap().into_iter().map(press).collect()
}

fn loads(screens: &[(Vec<String>, u8)]) -> Vec<u8> {
    screens.chunk_by(|one, next| one.1 == next.1).map(|run| run[0].1).collect()
}

fn cases(name: &str, report: &Report) -> usize {
    report.checks.iter().find(|check| check.name == name).unwrap().cases
}

#[test]
fn a_story_in_parts_shows_what_it_shows_in_one_piece() {
    let [whole, divided] = ["extended", "disk"].map(|layout| built(&big_games::novel(layout, 2, 14_000)));
    let keys = " 1".repeat(260);
    let [expected, actual] = [&whole, &divided].map(|built| screens(built, &keys));
    assert!(expected.iter().map(|screen| &screen.0).eq(actual.iter().map(|screen| &screen.0)));
    let parts = divided.image.parts().len();
    assert!(parts >= 4);
    assert_eq!(loads(&actual), Vec::from_iter(1..=parts as u8), "each part is loaded once");
}

#[test]
fn verification_enters_every_part_and_notices_a_wrong_byte_in_any() {
    let mut built = built(&big_games::novel("disk", 3, 5000));
    let report = built.verified();
    assert_eq!([cases("parts", &report), cases("parts_played", &report)], [3, 3]);
    let file = built.file();
    // The disk keeps its files, and the linker now expects another number at the start of the last part.
    let mut changed = built.game.unlinked(built.seed);
    for source in &mut changed.sources {
        if source.text().contains("PART3:") {
            *source = Source::new("changed", source.text().replace(".byte 3", ".byte 9"));
        }
    }
    let mut image = checked(changed.link(built.game.layout, Default::default));
    let mark = usize::from(built.image.address("part_name_pattern__build").unwrap() - PROGRAM) + 2;
    image.fill_in("part_name_pattern__build", &built.image.prg()[mark..mark + 8]);
    built.image = image;
    let failure = built.verify(&file).err().unwrap().message;
    assert!(failure.contains("the first wrong byte of part 3"), "{failure}");
}

#[test]
fn a_talk_that_comes_back_to_its_choice_is_not_cut() {
    let mut prose = Prose::new();
    let [before, first, second] = [6000, 2000, 2000].map(|characters| prose.passage(characters));
    let talk = "select\noption One -> :one\noption Two -> :two";
    let text = format!("{before}:talk\n{talk}\n:one\n{first}goto :talk\n:two\n{second}goto :talk\n");
    let built = story("disk", &[("a", text)]);
    let keys = format!("{}{}", " ".repeat(50), format!("1{0}2{0}", " ".repeat(20)).repeat(2));
    assert_eq!(loads(&screens(&built, &keys)), [1, 2]);
}

#[test]
fn a_variable_and_a_check_can_be_shown_in_a_later_part() {
    let passage = Prose::new().passage(9000);
    let text = format!(
        "set friend Mara\ncheck luk 0 quiet=1\n{passage}:last\nptext \"${{friend}} ${{check_stat}}\"\ngoto :last"
    );
    let shown = screens(&story("disk", &[("a", text)]), &" ".repeat(80));
    assert_eq!(loads(&shown), [1, 2]);
    assert!(shown.last().unwrap().0.iter().any(|row| row.starts_with("Mara Luck")), "{:#?}", shown.last());
}

#[test]
fn a_scenario_that_is_not_due_is_not_loaded() {
    let mut prose = Prose::new();
    let mut scenario = |header: &str| format!("scene: inn\n{header}---\n{}flag met 1\n", prose.passage(5000));
    let scenarios = [("a", scenario("")), ("b", scenario("condition: met == 0\n")), ("c", scenario(""))];
    let built = story("disk", &scenarios);
    assert_eq!(contents(&built), ["scenario a", "scenario b", "scenario c"]);
    assert_eq!(loads(&screens(&built, &" ".repeat(80))), [1, 3]);
}

#[test]
fn a_paragraph_that_no_part_can_hold_stays_resident() {
    let mut prose = Prose::new();
    let paragraph = prose.passage(10_000).replace("\"\ntext \"", " ");
    let built = story("disk", &[("a", format!("text First\n{paragraph}text Last"))]);
    assert!(built.image.parts().iter().all(|part| part.bytes.len() < 100));
    built.verified();
}

#[test]
fn a_floor_lies_with_its_scene_and_a_scene_of_many_floors_is_resident() {
    let built = built(&big_games::crawl("disk", 3, 3500));
    let contents = contents(&built);
    for number in 0..3 {
        let with_the_floor = contents.iter().find(|part| part.contains(&format!("floor level{number}")));
        assert!(with_the_floor.unwrap().contains(&format!("scenario chapter{number}")), "{contents:?}");
    }
    assert!(!contents.concat().contains("shrine"), "{contents:?}");
}

#[test]
fn verification_plays_the_scenes_of_floors_that_no_game_gets_to() {
    let mut files = big_games::crawl("disk", 3, 5000);
    files.push(("prologue.scenario".to_owned(), "text Off".to_owned()));
    // The hero cannot get past this one.
    files[1].1 += ":again\ntext Again\ngoto :again\n";
    let built = built(&files);
    let report = built.verified();
    assert_eq!([cases("parts", &report), cases("parts_played", &report)], [built.image.parts().len(); 2]);
}
