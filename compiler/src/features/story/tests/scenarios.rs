//! What the commands of a scenario do.

use pretty_assertions::assert_eq;

use super::{GREEN, body, story};
use crate::tests::support::{Built, checked};

#[test]
fn conditions_mean_what_their_author_meant() {
    let setup = "flag a 1\nflag mood happy\nflag quest/done true\naction item.add id=classic/robe count=25\n\
        action item.add id=classic/dagger\naction stat.archetype id=classic/mage\naction equip.put item=classic/robe";
    let holding = [
        "\"a==1\"",
        "a == 1",
        "!a == 2",
        "never == 0",
        "mood == 'happy'",
        "\"mood != \\\"sad\\\"\"",
        "!(mood < 3)",
        "quest/done == true",
        "item(classic/robe) == 24 && item('classic/dagger') == 1",
        "stat(player, str) + level(player) > 3",
        "stat(mp) == 38",
        "archetype('classic/mage')",
        "equipped(player, classic/robe)",
        "!equipped(classic/dagger)",
        "level(stranger) == 1",
    ];
    let failing = ["\"a==2\"", "mood < 3", "archetype(stranger, classic/mage)", "a +", "false"];
    let tests = holding.iter().chain(&failing).enumerate();
    let tests: String = tests
        .map(|(n, test)| format!("\nset r{n} n\nwhen {test} else=next{n}\nset r{n} y\n:next{n}"))
        .collect();
    let results: String = (0..holding.len() + failing.len()).map(|n| format!("${{r{n}}}")).collect();
    let built = story(&format!("{setup}{tests}\nptext \"{results}\""));
    assert_eq!(body(&built.after(" ")), "y".repeat(holding.len()) + &"n".repeat(failing.len()));
    assert_eq!(built.warnings.len(), 2, "{:?}", built.warnings);
    built.verified();
}

#[test]
fn a_choice_lists_the_options_that_hold_and_survives_blank_lines() {
    let built = story(
        "select \"Which?\"\noption \"One\" :one\n\n# none\noption \"Hidden\" \"if=level() > 1\" -> one\nOPTION \"Two\" goto=two\n\
        :one\ntext first\ngoto :out\n:two\ntext second # a remark\n:out\nselect\noption x if=false -> one\ntext “Done” wait=false",
    );
    assert_eq!(
        [" ", " 3", " 1", " 2", " 2 "].map(|keys| body(&built.after(keys))),
        ["Which?|1 One|2 Two", "Which?|1 One|2 Two", "first", "second", "Done"]
    );
}

#[test]
fn a_check_adds_dice_stat_and_bonus() {
    let built = story(
        "check cha 7 dice=none bonus=1 else=no\n:no\ncheck str 0 dice=100d2+3 quiet=1\nptext \"${check_total}-${check_roll} ${check_stat}\"",
    );
    assert_eq!(body(&built.after(" ")), "[Charisma: 6 vs 7] Failure");
    let shown = body(&built.after("  "));
    let (total, roll) = shown.strip_suffix(" Strength").unwrap().split_once('-').unwrap();
    let [total, roll] = [total, roll].map(|number| number.parse::<i64>().unwrap());
    assert!(total == roll + 8 && (130..170).contains(&roll), "{shown}");
}

#[test]
fn a_scene_plays_its_scenarios_by_priority_and_header() {
    let files = [
        ("manifest.json", r#"{"entry": {"scene": "inn"}}"#),
        (
            "a.scenario",
            "scene: inn\npriority: 5\nis_one_run: false\n---\ntext again\nflag visited 1\nswitch_scene inn\ntext still",
        ),
        ("b.scenario", "Scene: inn\nis_one_run: true\n---\ntext once"),
        ("c.scenario", "scene: inn\npriority: -1\ncondition: visited\n---\ntext later\nflag seen 1"),
        ("d.scenario", "scene: inn\ncondition: seen == 1\n---\ntext last\nswitch_scene nowhere"),
    ];
    let built = checked(Built::of(&files, "en"));
    assert_eq!(
        Vec::from_iter((1..=6).map(|count| body(&built.after(&" ".repeat(count))))),
        ["once", "again", "still", "later", "last", ""]
    );
    built.verified();
}

#[test]
fn text_wraps_at_spaces_and_pages_when_long() {
    let built = story(&format!("text \"{} “a”—b… {}\"", "x".repeat(45), "nineteen.characters ".repeat(44)));
    let first = body(&built.after(" "));
    assert!(
        first.starts_with(&format!(
            "{}|xxxxx \"a\"-b... nineteen.characters|nineteen.characters nineteen",
            "x".repeat(40)
        )),
        "{first}"
    );
    assert_eq!([first, body(&built.after("  "))].map(|page| page.split('|').count()), [21, 3]);
    built.verified();
}

#[test]
fn faults_in_a_scenario_are_named() {
    for (scenario, message) in [
        ("goto -> :nowhere", "this scenario has no label `nowhere`"),
        ("action item.add id=dagger", "unknown item `dagger`; did you mean `classic/dagger`?"),
        ("when archetype(classic/mag)", "unknown archetype `classic/mag`; did you mean `classic/mage`?"),
        ("text \"open", "this quote is never closed"),
        ("txet hello", "unknown command `txet` is skipped; did you mean `text`?"),
        ("action lamp.light id=1", "unknown action `lamp.light` is skipped"),
        ("music theme\ncheck chaa 5", "unknown stat `chaa` reads as 0; did you mean `cha`?"),
        ("scene: inn\ntext hello", "this is no header, since no `---` closes it"),
        (":again\ngoto again", "the story goes round here without ever waiting for a key"),
    ] {
        let built =
            Built::of(&[("manifest.json", r#"{"depends": ["classic"]}"#), ("a.scenario", scenario)], "en");
        let first = built.and_then(|built| {
            built
                .warnings
                .first()
                .cloned()
                .map_or_else(|| built.verify(&built.image.prg()).map(|_| String::new()), Ok)
        });
        assert_eq!(first.unwrap_or_else(|error| error.message), message);
    }
}

#[test]
fn a_picture_is_centred_in_its_colours_above_the_next_paragraph() {
    let tiles = r#"{ "Id": "x", "Glyph": "+", "Colour": "green" },
        { "Id": "y", "Glyph": "=", "Colour": "floor" }, { "Id": "z", "Occupant": "imp" }"#;
    let imp = r#"{ "Id": "imp", "Glyph": "i", "Colour": "red" }"#;
    let drawn = |rows: &[&str], scenario: &str| {
        let picture = format!(r#"{{ "Id": "p", "Rows": {rows:?} }}"#);
        let files = [("tile", tiles), ("character", imp), ("metatile", &picture), ("a.scenario", scenario)];
        Built::of(&[&files[..], &[("manifest.json", "{}")]].concat(), "en")
    };
    let built = checked(drawn(&[" x z", "", "yyyyyy"], "draw p\ntext below"));
    let c64 = built.after(" ");
    let rows = Vec::from_iter(c64.screen_text()[2..7].iter().map(|row| row.trim_end().to_owned()));
    assert_eq!(rows, [&format!("{:>21}", "+ i"), "", &format!("{:>23}", "======"), "", "below"]);
    let colour = |row: usize, column: usize| c64.colours()[row * 40 + column] & 15;
    assert_eq!([(2, 18), (2, 20), (4, 17), (6, 0)].map(|(y, x)| colour(y, x)), [GREEN, 2, 12, 15]);
    built.verified();

    // Long runs, more than a page of bytes, and a page that fills on the way.
    let (plain, mixed) = ("x".repeat(40), "xy".repeat(20));
    checked(drawn(&[&plain[..], &mixed].repeat(10), "notify above\ndraw p\ndraw p")).verified();
    let refusal = |rows: &[&str]| drawn(rows, "draw p").err().unwrap().message;
    assert_eq!(refusal(&["x"; 22]), "a picture has at most 21 rows of 40 tiles");
    assert_eq!(refusal(&[&(plain + "x")]), "a picture has at most 21 rows of 40 tiles");
    assert!(refusal(&["q"]).starts_with("unknown tile `q`"));
}

#[test]
fn each_action_is_done_for_whom_it_names() {
    let built = story(
        "action party.add id=ann\naction stat.add who=bob stat=str value=9\naction stat.add who=party stat=str value=2\n\
        action stat.archetype who=ann id=classic/warrior\naction stat.exp who=ann value=20\n\
        action item.add id=classic/dagger count=300\naction item.remove id=classic/dagger count=2\n\
        action equip.put who=party item=classic/dagger\naction equip.remove slot=weapon\n\
        action stat.restore\naction stat.restore stat=hp\naction stat.restore stat=mp",
    );
    assert!(built.warnings.is_empty(), "{:?}", built.warnings);
    let [player, ann] = [" ", " p"].map(|keys| body(&built.after(keys)));
    assert!(player.contains("Strength 7|") && player.contains("1 Weapon -|"), "{player}");
    assert!(ann.starts_with("Warrior Level 2 Exp 20/") && ann.contains("1 Weapon Dagger|"), "{ann}");
    assert_eq!(body(&built.after(" b")), "Bag|1 Dagger 297");
    built.verified();
}

#[test]
fn a_story_may_have_more_flags_than_a_byte_can_number() {
    let flags = String::from_iter((0..300).map(|number| format!("flag f{number} -{number}\n")));
    let built = story(&format!("{flags}when \"f299 == -299 && f43 == -43\" else=end\ntext right\n:end"));
    assert_eq!(body(&built.after(" ")), "right");
    built.verified();
}

#[test]
fn a_kind_of_step_that_no_scenario_has_costs_no_byte() {
    let has = |scenario: &str, label: &str| story(scenario).image.address(label).is_some();
    assert!(has("check cha 5 else=end\n:end", "condition_holds"));
    assert!(!has("text Hello", "condition_holds"));
    assert!(Built::upon("classic", &[]).image.address("screen_copy").is_none());
}
