//! Crawls with many floors, scenes and options.

use pretty_assertions::assert_eq;
use rpg64_emu::{ControlPort, Joystick};
use rpg64_language::diagnostics::Checked;

use super::{FRAME, arena_files, arena_with, rows};
use crate::tests::support::{Built, checked};

/// On each floor the stairs are to the right of the hero.
fn tower(floors: usize, more: &[(&str, &str)]) -> Checked<Built> {
    let ids = vec![r#""arena""#; floors].join(",");
    let game = format!(r#"{{"Items": [{{"Id": "crawl", "Floors": [{ids}], "Prologue": null}}]}}"#);
    let files = arena_files("@>?", "", 10);
    let files = files.iter().map(|(name, text)| (*name, text.as_str()));
    Built::of(&Vec::from_iter(files.chain([("patches/game.json", game.as_str())]).chain(more.to_vec())), "en")
}

#[test]
fn two_hundred_floors_can_be_walked_down() {
    let built = checked(tower(200, &[]));
    let status = built.after(&format!(" {}", "p ".repeat(199))).screen_text()[0].clone();
    assert!(status.trim_end().ends_with("Floor 200"), "{status}");
    built.verified();
    assert!(tower(201, &[]).err().unwrap().message.contains("200"));
}

#[test]
fn scenes_that_only_follow_others_are_not_counted() {
    let scene = |number: usize| (format!("s{number}.scenario"), format!("switch_scene s{}", number + 1));
    let scenes = Vec::from_iter((0..300).map(scene));
    let mut files = Vec::from_iter(scenes.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    files.extend([("s300.scenario", "text Through"), ("z.scenario", "scene: z\n---\nswitch_scene s0")]);
    files.push(("patches/tile.json", r#"{"Items": [{"Id": "?", "Scene": "z"}]}"#));
    assert_eq!(rows(&checked(tower(1, &files)).after(" pp"), 2..23), ["Through"]);
}

#[test]
fn the_joystick_scrolls_a_choice_and_picks_from_it() {
    let options = String::from_iter((1..=11).map(|number| format!("option o{number} -> :no\n")));
    let scenario = format!("select\n{options}option Last -> :yes\n:yes\ntext Yes\n:no");
    let more = [
        ("long.scenario", scenario.as_str()),
        ("patches/tile.json", r#"{"Items": [{"Id": "?", "Scene": "long"}]}"#),
    ];
    let built = arena_with("@?>", "", &more);
    let mut c64 = built.after(" p");
    for push in [Joystick::FIRE, Joystick::UP, Joystick::FIRE] {
        for (position, frames) in [(push, 3), (Joystick::CENTRE, 40)] {
            c64.joystick(ControlPort::Two, position);
            c64.run(frames * FRAME);
        }
    }
    assert_eq!(rows(&c64, 2..23), ["Yes"]);
    built.verified();
}
