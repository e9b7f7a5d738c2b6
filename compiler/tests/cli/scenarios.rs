//! Scenario lines as people type them, and the order in which scenarios play.

use pretty_assertions::assert_eq;

use crate::workspace::Workspace;

const STATS: &str = r#"{"Id": "gold", "Default": 0}, {"Id": "luck", "Default": 3},
    {"Id": "fame", "BonusMin": 0, "BonusMax": 10}, {"Id": "life", "Default": 9, "Binds": "health"}"#;
const ITEMS: &str = r#"{"Id": "coin"}, {"Id": "bow", "Equip": "hand", "Archetypes": ["scout"]}"#;
const SLOTS: &str =
    r#"{"Id": "left", "Accepts": ["hand"]}, {"Id": "right", "Accepts": ["hand"]}, {"Id": "head"}"#;

fn write_items(workspace: &Workspace, kind: &str, items: &str) {
    workspace.write(format!("pack/{kind}.json"), format!(r#"{{"Kind": "{kind}", "Items": [{items}]}}"#));
}

/// A small pack with these scenarios, each named by its path with no extension.
fn pack(scenarios: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (kind, items) in
        [("stat", STATS), ("item", ITEMS), ("equip_slot", SLOTS), ("archetype", r#"{"Id": "scout"}"#)]
    {
        write_items(&workspace, kind, items);
    }
    scenarios.iter().for_each(|(name, text)| workspace.write(format!("pack/{name}.scenario"), text));
    workspace
}

/// The pages of the built game up to the sheet, with `|` between their lines.
fn pages_of(workspace: &Workspace) -> Vec<String> {
    let page = |presses: usize| {
        let result =
            workspace.succeed(&format!("run game.prg --json --keys {}", "{space}".repeat(presses))).json();
        let rows = result["screen"].as_array().unwrap()[2..23].iter().map(|row| row.as_str().unwrap().trim());
        Vec::from_iter(rows).join("|").trim_end_matches('|').to_owned()
    };
    (1..20).map(page).take_while(|page| !page.contains("Equipment")).collect()
}

fn pages(scenarios: &[(&str, &str)]) -> Vec<String> {
    let workspace = pack(scenarios);
    workspace.succeed("build pack --seed 1 --deny-warnings");
    pages_of(&workspace)
}

/// Each as its level, its line and its message.
fn reports(workspace: &Workspace) -> Vec<(String, u64, String)> {
    let result = workspace.run("check pack --json").json();
    let report = |found: &serde_json::Value| {
        let text = |key: &str| found[key].as_str().unwrap().to_owned();
        (text("level"), found["line"].as_u64().unwrap_or(0), text("message"))
    };
    result["diagnostics"].as_array().unwrap().iter().map(report).collect()
}

/// Each line, put in one scenario with the others, gets one report of this level, with those words in it.
fn assert_each_reported(level: &str, cases: &[(&str, &str)]) {
    let lines = Vec::from_iter(cases.iter().map(|(line, _)| *line)).join("\n");
    let found = reports(&pack(&[("a", &format!("{lines}\n:ok\nflag mood happy"))]));
    for (number, (line, words)) in (1..).zip(cases) {
        let own = Vec::from_iter(found.iter().filter(|report| report.1 == number));
        assert!(
            matches!(own[..], [(found, _, message)] if found == level && message.contains(words)),
            "{line}: {own:?}"
        );
    }
}

/// Each case is a line in its plainest form, then other ways to type it, with ` ≡ ` between them.
/// All must build to the same bytes, with no warning.
fn assert_same_meaning(before_each: &str, cases: &[&str]) {
    let built = |lines: &[&str]| {
        let body = String::from_iter(lines.iter().map(|line| format!("{before_each}\n{line}\n")));
        let workspace =
            pack(&[("a", &format!("flag n 5\nflag mood happy\n{body}text A\n:no\ntext B\n:ok\ntext C"))]);
        workspace.succeed("build pack --seed 1 --deny-warnings");
        workspace.read("game.prg")
    };
    let forms = cases.iter().map(|case| case.split_once(" ≡ ").unwrap());
    let (plain, typed): (Vec<_>, Vec<_>) =
        forms.flat_map(|(plain, others)| others.split(" ≡ ").map(move |typed| (plain, typed))).unzip();
    if built(&plain) != built(&typed) {
        let differs = plain.iter().zip(&typed).find(|(plain, typed)| built(&[plain]) != built(&[typed]));
        panic!("these differ: {differs:?}");
    }
}

#[test]
fn a_target_is_found_however_its_arrow_is_typed() {
    assert_same_meaning(
        "select",
        &[
            r#"option "Go" -> :ok ≡ option "Go" ->:ok ≡ option "Go"->:ok ≡ option Go->ok ≡ option "Go" → :ok"#,
            r#"option "Go" -> :ok ≡ option "Go" --> :ok ≡ option "Go" => :ok ≡ option "Go" –> : ok ≡ option Go :ok"#,
            r#"option "Go" -> :ok ≡ option "Go" goto = ok ≡ option -> :ok "Go" ≡ option “Go”	->	:ok #todo"#,
            r#"option "Go on :)" -> :ok ≡ option Go on :) -> :ok"#,
        ],
    );
    assert_same_meaning(
        "",
        &[
            "goto -> :ok ≡ goto:ok ≡ goto->:ok ≡ GOTO ok ≡ goto target = ok",
            "when n else=no -> :ok ≡ when n->:ok else = :no ≡ when n -> :ok else :no ≡ when n :ok else -> :no",
            "check luck 9 -> :ok ≡ check luck 9->:ok ≡ check luck 9 :ok ≡ check luck 9 goto=ok",
        ],
    );
}

#[test]
fn arguments_and_numbers_are_read_as_people_type_them() {
    assert_same_meaning(
        "",
        &[
            "action stat.add stat=gold value=5 ≡ action stat.add stat = gold value = 5 ≡ \
             action stat.add value= 5 stat =gold ≡ action stat.add stat=gold amount=5 ≡ \
             action stat.add stat=“gold” VALUE=+5.0 #coins",
            "action stat.add stat=gold value=-5 ≡ action stat.add stat=gold value=−5 ≡ action stat.add stat=gold value = - 5",
            "action item.add id=coin count=1000 ≡ action item.add item=coin amount=1,000 ≡ action item.add id=coin value=1_000",
            "action stat.restore ≡ action stat.restore who= stat=",
            "action stat.restore stat=hp ≡ action stat.restore stat=life",
            "action equip.put item=bow ≡ action equip.put item=bow give=no",
            "flag n 5 ≡ flag n = 5 ≡ flag n=5 ≡ flag n =5 ≡ flag n 5.0 ≡ flag n 5 #coins ≡ flag n 5#coins ≡ flag\tn\u{a0}5",
            "flag n 1000 ≡ flag n 1,000 ≡ flag n 1 000",
            "flag n -5 ≡ flag n −5 ≡ flag n = –5",
            "flag mood \"very sad\" ≡ flag mood=\"very sad\" ≡ flag mood = very sad",
            "set name Bob ≡ set name = Bob ≡ set name = \"Bob\"",
            "check luck 9 ≡ check luck 9 quiet=0 ≡ check luck 9 quiet=false ≡ check luck 9 dice=D20",
            "check luck 9 dice=2d6 bonus=1 ≡ check luck 9 dice = 2d6 + 1 ≡ check dice=2d6+1 luck 9",
            "check luck 9 dice=d100 bonus=-1 ≡ check luck 9 dice=d% bonus=−1",
            "text Hi wait=false ≡ text \"Hi\" wait = no ≡ text\"Hi\" wait=0 #later ≡ notify Hi",
        ],
    );
}

#[test]
fn a_condition_needs_no_quotes() {
    assert_same_meaning(
        "select",
        &[
            r#"option Sword "if=item(coin) >= 5" -> :ok ≡ option "Sword" if=item(coin) >= 5 -> :ok"#,
            r#"option Sword "if=item(coin) >= 5" -> :ok ≡ option Sword if = item(coin) ≥ 5 goto=ok"#,
            r#"option Sword "if=item(coin) >= 5" -> :ok ≡ option "Sword" -> :ok if item(coin) >=5"#,
            r#"option Sword "if=n == 5" -> :ok ≡ option if=n==5 Sword -> :ok ≡ option Sword if='n == 5' -> :ok"#,
            r#"option Ask "if=stat(player, luck) > 2 && !n" :ok ≡ option Ask if=stat(player, luck) > 2 and not n :ok"#,
        ],
    );
    assert_same_meaning(
        "",
        &[
            r#"when "n == 5" -> :ok ≡ when n = 5 -> :ok ≡ when n=5->:ok ≡ when "n" == 5 -> :ok ≡ when(n == 5) -> :ok"#,
            r#"when "mood == 'happy'" -> :ok ≡ when mood == "happy" -> :ok ≡ when mood == ‘happy’ -> :ok"#,
            r#"when "mood == 'happy'" -> :ok ≡ when mood == happy -> :ok ≡ when “mood == "happy"” -> :ok"#,
            r#"when "n > 1 || n < -1" -> :ok ≡ when "n > 1" or "n < −1" -> :ok"#,
        ],
    );
}

#[test]
fn a_text_keeps_its_words_and_its_inner_quotes() {
    let cases = [
        ("E=mc2 is true", "E=mc2 is true"),
        ("E=mc2 is \"true\"", "E=mc2 is \"true\""),
        ("The key = power", "The key = power"),
        ("\"key=value is a pair\"", "key=value is a pair"),
        ("Left -> right", "Left -> right"),
        ("Room #3 #todo", "Room #3"),
        ("\"Hi # there\"#todo", "Hi # there"),
        ("\"He said \"hi\" to me\"", "He said \"hi\" to me"),
        ("\"\"Halt,\" she said.\" first=guard", "\"Halt,\" she said."),
        ("“He said “hi” to me”", "He said \"hi\" to me"),
        ("He said \"hi\" to me", "He said \"hi\" to me"),
        ("\"Halt,\" she said.", "\"Halt,\" she said."),
        ("\"A 6\" nail\"", "A 6\" nail"),
        ("\"Say \\\"no\\\"\"", "Say \"no\""),
        ("\"Half curled”", "Half curled"),
        ("\"Two\" \"parts\"", "Two parts"),
    ];
    for some in cases.chunks(8) {
        let scenario = String::from_iter(some.iter().map(|(typed, _)| format!("notify {typed}\n")));
        let shown = Vec::from_iter(some.iter().map(|(_, shown)| *shown)).join("||");
        assert_eq!(pages(&[("a", &scenario)]), [shown]);
    }
}

#[test]
fn a_backslash_and_an_n_break_the_line_in_any_text() {
    let full = "x".repeat(40);
    let scenario = format!(
        "text \"Roses\\nViolets\\n\\n{full}\\nend\"\nset a \"1\\n2\"\nptext ${{a}}\\n3\ntext key=verse"
    );
    let workspace = pack(&[("a", &scenario)]);
    workspace.write("pack/locale/en.properties", "verse=Up\\ndown");
    workspace.succeed("build pack --deny-warnings");
    assert_eq!(pages_of(&workspace), [&format!("Roses|Violets||{full}|end"), "1|2|3", "Up|down"]);
}

#[test]
fn any_line_runs_only_if_its_condition_holds() {
    let scenario = "flag n 1\naction item.add id=coin if=n == 2\naction item.add id=coin count=2 if=n == 1\n\
        text Never if=item(coin) != 2\ntext \"Two coins\" if=item(coin) == 2\nselect Never if=n > 1\noption Never\n\
        goto :end if=n > 1\nflag n 7 if=n == 1\nend if=n != 7\ngoto :on if=n\ntext Never\n:on\ntext Seven\n:end";
    assert_eq!(pages(&[("a", scenario)]), ["Two coins", "Seven"]);
}

#[test]
fn what_cannot_be_read_in_one_way_is_an_error_at_its_line() {
    assert_each_reported(
        "error",
        &[
            ("notify \"Go\" ok", "no use for `ok`, which is outside the quotes"),
            ("text \"Hi\" // later.", "no use for `//`"),
            ("text \"Hi\" -> :ok", "`text` does not jump"),
            ("text Hi wait=0 there", "no use for `there`"),
            ("text Hi wait=flase", "expected `true` or `false`"),
            ("goto -> :ok -> :ok", "already has a target"),
            ("end now", "`end` has no use for `now`"),
            (":two words", "no use for `words`"),
            ("check luck 9 10", "no use for `10`"),
            ("check luck 9 dice=1d6*1e7", "a check's dice must"),
            ("action stat.add stat=gold 5", "no use for `5`"),
            ("action stat.add stat=gold value=", "has no value"),
            ("action stat.add stat=gold value=1 amount=2", "already has this argument"),
            ("action stat.add stat=gold value=2 +", "expected a number, or a formula"),
            ("action stat.add stat=gold value=1,5", "a fraction is written `1.5`"),
            ("action item.add id=coin count=1.000", "write `1000`"),
            ("action item.add id=coin count=70000", "from 1 to 65535"),
            ("action stat.exp value=1e9", "16777215 exp at most"),
            ("flag n 2.5", "expected a whole number"),
            ("flag n 40,000", "from -30000 to 30000"),
            ("flag n 5 coins", "one number, a formula or a text"),
            ("flag n 5;", "one number, a formula or a text"),
            ("flag n += ", "broken formula"),
        ],
    );
}

#[test]
fn what_is_skipped_is_a_warning_at_its_line() {
    assert_each_reported(
        "warning",
        &[
            (
                "action stat.add stat=gold vlaue=5",
                "no argument `vlaue`, so it is skipped; did you mean `value`?",
            ),
            ("action item.add id=coin who=ann", "`item.add` has no argument `who`"),
            ("text \"Hi\" colour=red", "`text` has no argument `colour`"),
            ("action stat.exp value=-5", "never taken away"),
            ("action stat.exp value=2.5", "this gives 2"),
            ("action stat.restore stat=luck", "neither health nor a `Pool`"),
            ("action equip.put item=bow slot=head", "does not fit that slot"),
            ("check luck 9 dice=20", "these dice roll 0"),
            ("when mood", "the next line follows either way"),
            ("when mood == 'hapy' -> :ok", "did you mean `happy`?"),
            ("select \"Well?\"", "no `option` follows"),
            ("text \"a\\tb\"", "`\\t` is shown as it is"),
            ("text \"Hi ${name}\"", "no variable or flag has this name"),
            ("title \"a\\nb\\nc\"", "the rest is cut off"),
            ("set sum=5/2", "this is rounded"),
            ("switch_scene nowhere", "no scene or scenario `nowhere`"),
        ],
    );
}

#[test]
fn a_header_is_read_as_people_type_it() {
    let first = "---\nScene: \"inn\" # the first\nPriority = −1\nis one run: yes\n---\ntext One\nflag n 1\nswitch_scene inn";
    let second = "scene: inn\ncondition: \"n == 2\"\n---\ntext Never";
    let third = "scene:inn\n—\ngoto :hall\ntext Never\n:hall\ntext Two";
    assert_eq!(pages(&[("c", first), ("a", second), ("b", third)]), ["One", "Two"]);
    assert_eq!(pages(&[("a", "goto :hall\n:hall\ntext Hall")]), ["Hall"]);
}

#[test]
fn a_header_key_that_does_nothing_is_reported() {
    for (header, level, line, words) in [
        ("scene: inn\nmood: dark", "warning", 2, "unknown key `mood`"),
        ("priority: 3", "warning", 1, "this has none"),
        ("scene: inn\nafter: a", "warning", 2, "waits for itself"),
        ("scene: inn\nscene: yard", "error", 2, "already has a `scene`"),
        ("scene: inn\nis_one_run", "error", 2, "only `key: value` lines"),
    ] {
        let found = reports(&pack(&[("a", &format!("{header}\n---\ntext Hi"))]));
        assert!(
            matches!(&found[..], [one] if (&*one.0, one.1) == (level, line) && one.2.contains(words)),
            "{found:?}"
        );
    }
}

#[test]
fn scenarios_play_by_priority_then_by_name_and_after_pulls_one_ahead() {
    let scenarios = [
        ("events/b2", "scene: gate\n---\nnotify 5"),
        ("story/b_2", "scene: gate\n---\nnotify 4"),
        ("story/a", "scene: gate\nafter: y\n---\nnotify 3"),
        ("y", "scene: gate\npriority: 9\nafter: z.scenario\n---\nnotify 2"),
        ("z", "scene: gate\npriority: 9\n---\nnotify 1"),
        ("zz", "scene: gate\npriority: -1\n---\nnotify 0"),
    ];
    assert_eq!(pages(&scenarios), ["0||1||2||3||4||5"]);
}

#[test]
fn a_scenario_that_is_named_by_itself_keeps_to_its_header() {
    let start = ("start", "text Start\nswitch_scene door");
    assert_eq!(
        pages(&[("door", "is_one_run: true\n---\ntext Door\nswitch_scene door"), start]),
        ["Start", "Door"]
    );
    assert_eq!(pages(&[("door", "condition: level() > 5\n---\ntext Door"), start]), ["Start"]);
    assert_eq!(pages(&[("door", "after: start\n---\ntext Door"), start]), ["Start", "Door"]);
}

#[test]
fn a_scene_with_no_scenario_plays_the_default_that_its_file_names() {
    let workspace = pack(&[("a", "switch_scene yard"), ("scenarios/quiet", "text Quiet")]);
    workspace
        .write("pack/scenes/yard.json", r#"{"name": "yard", "defaultScenario": "scenarios/quiet.scenario"}"#);
    workspace.succeed("build pack --deny-warnings");
    assert_eq!(pages_of(&workspace), ["Quiet"]);
}

#[test]
fn scenarios_of_one_name_are_told_apart_by_their_folders() {
    let [plain, second] = [("acts/intro", "text First"), ("acts/second/intro", "text Second")];
    assert_eq!(pages(&[("a", "switch_scene second/intro"), plain, second]), ["Second"]);
    let workspace = pack(&[("a", "switch_scene intro"), plain, second]);
    assert!(workspace.succeed("build pack").stderr.contains("could also be `acts/second/intro`"));
    assert_eq!(pages_of(&workspace), ["First"]);
}

#[test]
fn a_constant_widens_a_bonus_whose_range_is_not_stated() {
    let add = "action stat.add stat=gold value=200\n";
    let scenario = format!(
        "{add}{add}action stat.add stat=luck value=-500\ncheck gold 1 dice=none\ncheck luck 1 dice=none"
    );
    assert_eq!(pages(&[("a", &scenario)])[1], "[gold: 400 vs 1] Success||[luck: -497 vs 1] Failure");
    let refusal = "this can never fit the bonus of `fame`, which spans 0 to 10; add less, or give that stat a `BonusMax` of 11";
    assert_each_reported("error", &[("action stat.add stat=fame value=11", refusal)]);
}

#[test]
fn given_gear_that_cannot_be_worn_goes_to_the_bag() {
    let scenario = "action equip.put item=bow give=1\naction equip.put item=bow slot=right give=1\n\
        text Bagged if=item(bow) == 2 && !equipped(bow)\naction stat.archetype id=scout\n\
        action equip.put item=bow slot=right give=1\ntext Worn if=item(bow) == 2 && equipped(bow)\n\
        action equip.remove slot=right\naction equip.put item=bow give=1\ntext Again if=item(bow) == 3 && equipped(bow)";
    assert_eq!(pages(&[("a", scenario)]), ["Bagged", "Worn", "Again"]);
}

#[test]
fn a_group_of_stats_has_one_heading_however_it_is_spelt() {
    let workspace = pack(&[]);
    write_items(&workspace, "stat", r#"{"Id": "a", "Group": "Body"}, {"Id": "b", "Group": "body "}"#);
    workspace.succeed("build pack");
    let sheet = workspace.succeed("run game.prg --keys {space}").stdout;
    assert_eq!(sheet.to_lowercase().matches("body").count(), 1, "{sheet}");
}

#[test]
fn a_check_rolls_any_dice() {
    let show = "quiet=1\nptext \"${check_roll} ${check_bonus} ${check_total}\"";
    let workspace = pack(&[("a", &format!("check luck 9 {show}\ncheck luck 9 dice=2d1 * 3 - 9d1 {show}"))]);
    workspace.succeed("build pack --deny-warnings --set checks.dice=4d1kh3+2");
    assert_eq!(pages_of(&workspace), ["3 2 8", "-3 0 0"]);
    workspace.succeed("build pack --deny-warnings --set checks.dice=4d6kh3");
}

#[test]
fn a_story_that_loops_without_waiting_is_refused_at_its_line() {
    for (scenario, line) in [
        ("text Hi\n:again\ntitle Wait\ngoto :again", 4),
        (":again\ncheck luck 9 quiet=1 else=again\ngoto :again", 2),
        ("flag n 1\ntext Hi\n:again\naction item.add id=coin\nwhen n -> :again", 5),
        ("scene: inn\n---\nflag n 1\nswitch_scene inn", 4),
    ] {
        let found = reports(&pack(&[("a", scenario)]));
        let is_named =
            |one: &(String, u64, String)| (line - 1..=line).contains(&one.1) && one.2.contains("goes round");
        assert!(matches!(&found[..], [one] if is_named(one)), "{scenario}: {found:?}");
    }
}

#[test]
fn a_loop_that_only_playing_shows_is_named_by_its_line_too() {
    let outcome = pack(&[("a", "text Hi\n:again\ncheck luck 99 quiet=1 else=again")]).run("build pack");
    assert!(
        outcome.stderr.contains("goes round") && outcome.stderr.contains("a.scenario:"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn a_loop_that_ends_or_waits_is_built() {
    let counting = "action item.add id=coin count=9\n:again\naction item.remove id=coin\nwhen item(coin) -> :again\n\
        :roll\ncheck luck 23 quiet=1 else=roll\ntext Done";
    assert_eq!(pages(&[("a", counting)]), ["Done"]);
    // No game hides both options, and no game takes the last branch.
    let menu = "flag a 1\nflag b 0\n:menu\nselect\noption A if=a -> :swap\noption B if=b -> :menu\ngoto :menu\n\
        :swap\nflag a 0\nflag b 1\ntext Swapped\nwhen a && b else=menu";
    pack(&[("a", menu)]).succeed("build pack --deny-warnings");
}

#[test]
fn a_stat_a_flag_or_an_input_named_like_a_die_is_no_die() {
    let workspace = pack(&[("a", "flag d8 50\ncheck sum 1 dice=none if=d8 == 50")]);
    write_items(
        &workspace,
        "stat",
        r#"{"Id": "sum", "Formula": "d20 + D6 + 1d1"}, {"Id": "d20", "Default": 100}"#,
    );
    write_items(&workspace, "character", r#"{"Id": "player", "Stats": {"d6": 30}}"#);
    workspace.succeed("build pack");
    assert_eq!(pages_of(&workspace), ["[sum: 131 vs 1] Success"]);
    assert!(workspace.succeed("formula --input d20=50..60 d20+d4").stdout.contains("result within 51..64"));
}
