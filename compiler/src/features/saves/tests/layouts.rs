//! Saves on the game's own disk and in its cartridge, where scenarios lie in parts.

use pretty_assertions::assert_eq;

use super::continuing::{assert_continues, assert_saved_at};
use super::*;

const PARAGRAPHS: usize = 400;

/// The inn after a scenario that fills several parts.
fn long_inn() -> Files {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut paragraph = |number: usize| {
        let words = String::from_iter((0..60).map(|_| char::from(*rng.choice(b"aeioustrnlm  ").unwrap())));
        format!(":mile{number}\ntext \"Mile {number}. {words}\"\n")
    };
    let road =
        format!("scene: inn\npriority: -1\n---\n{}", String::from_iter((0..PARAGRAPHS).map(&mut paragraph)));
    edited(inn(), &[("road.scenario", "", &road)])
}

#[test]
fn a_story_in_parts_continues_in_any_of_them() {
    for layout in ["disk", "cartridge"] {
        let built = built(&in_layout(long_inn(), layout));
        assert!(built.image.parts().len() > 4);
        let pages = assert_continues(&built, &(" ".repeat(PARAGRAPHS + 2) + "1    "), 67);
        assert_saved_at(&pages, &["Mile 0.", "Mile 201.", "Mile 335.", "What now?"]);
    }
}

#[test]
fn continuing_late_in_a_long_scenario_loads_one_part_and_survives_a_shift() {
    let files = in_layout(long_inn(), "disk");
    let on_disk = built(&files);
    let saved = Session::new(&on_disk).press(&" ".repeat(351)).after(SAVE);
    let mut title = saved.switched_off_and_on();
    title.c64.set_drive_time(rpg64_emu::DriveTime::Real);
    let seconds = (title.after("c").c64.cycles() - title.c64.cycles()) / Video::Pal.cycles_per_second();
    assert!(seconds < 20, "{seconds} seconds");

    // With the first 200 miles gone, the place lies in an earlier part than the save says.
    let road = &files.last().unwrap().1;
    let cut = &road[road.find(":mile0\n").unwrap()..road.find(":mile200\n").unwrap()];
    let updated = built(&edited(files.clone(), &[("road.scenario", cut, "")]));
    let mut session = Session::new(&updated);
    session.c64.change_disk(|disk| stored::put_on(disk, &stored::taken_from(&saved.disk())));
    session.switched_off_and_on().after("c").expect("Mile 350.");
}

#[test]
fn games_in_parts_pass_their_verification() {
    for (files, layout) in [(cellars(), "disk"), (with_slots(long_inn(), 2), "cartridge")] {
        let report = built(&in_layout(files, layout)).verified();
        assert!(report.checks.iter().any(|check| check.name == "saves" && check.cases >= 8));
    }
}

#[test]
fn a_save_loads_in_another_layout() {
    let on_disk = built(&in_layout(long_inn(), "disk"));
    let saved = Session::new(&on_disk).press(&" ".repeat(301)).after(SAVE);
    let in_one_file = built(&long_inn());
    let continued = Session::with_disk(&in_one_file, Some(saved.disk())).after("c");
    assert_eq!(continued.expect("Mile 300.").page(), saved.page());
}
