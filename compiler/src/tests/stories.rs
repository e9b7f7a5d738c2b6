//! Scenarios and the sheet, stated as screens. These do not use the model that verification uses.

use pretty_assertions::assert_eq;
use rpg64_emu::C64;
use rpg64_runtime::memory::PROGRAM;

use super::support::{Built, checked};

const GREEN: u8 = 5;

fn body(c64: &C64) -> String {
    let screen = c64.screen_text();
    let rows = screen[2..23].iter().map(|row| Vec::from_iter(row.split_whitespace()).join(" "));
    Vec::from_iter(rows.filter(|row| !row.is_empty())).join("|")
}

fn story(scenario: &str) -> Built {
    Built::upon("classic", &[("a.scenario", scenario)])
}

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
fn faults_in_a_scenario_are_named() {
    for (scenario, message) in [
        ("goto -> :nowhere", "this scenario has no label `nowhere`"),
        ("action item.add id=dagger", "unknown item `dagger`; did you mean `classic/dagger`?"),
        ("when archetype(classic/mag)", "unknown archetype `classic/mag`; did you mean `classic/mage`?"),
        ("text \"open", "this quote is never closed"),
        ("txet hello", "unknown command `txet` is skipped; did you mean `text`?"),
        ("action quest.set_status id=1", "unknown action `quest.set_status` is skipped"),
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
fn verification_takes_every_branch_of_the_novel_and_notices_a_wrong_one() {
    let built = Built::upon("ferry", &[]);
    assert!(
        built
            .verified()
            .checks
            .iter()
            .any(|check| check.name == "branches" && check.cases > 10 && check.exhaustive)
    );
    for piece in built
        .image
        .pieces()
        .iter()
        .filter(|piece| piece.name.starts_with("condition") && piece.segment == "STORY")
    {
        let mut prg = built.image.prg();
        // LDA #0, STA condition, RTS.
        let never = [0xA9, 0, 0x85, built.image.address("condition").unwrap() as u8, 0x60];
        prg[usize::from(piece.address - PROGRAM) + 2..][..never.len()].copy_from_slice(&never);
        assert!(built.verify(&prg).is_err(), "{}", piece.name);
    }
}

#[test]
fn verification_notices_a_wrong_branch_that_only_sets_a_flag() {
    let built = story("flag poor 1\nwhen \"level() > 1\" -> :end\nflag poor 0\n:end\ntext Done");
    let mut prg = built.image.prg();
    let routine = built.image.address("condition0").unwrap();
    // LDA #1, STA condition, RTS.
    let always = [0xA9, 1, 0x85, built.image.address("condition").unwrap() as u8, 0x60];
    prg[usize::from(routine - PROGRAM) + 2..][..always.len()].copy_from_slice(&always);
    assert!(built.verify(&prg).err().unwrap().message.starts_with("verification failed on a flag"));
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
