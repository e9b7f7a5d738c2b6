use pretty_assertions::assert_eq;

use crate::workspace::Workspace;

/// The one diagnostic that an edit of the tutorial brings, and the text from where it points.
fn diagnose(file: &str, old: &str, new: &str) -> (String, String) {
    let (workspace, path) = (Workspace::with_pack(), format!("pack/{file}"));
    workspace.edit(&path, old, new);
    let outcome = workspace.run("check pack --json");
    let found = outcome.json()["diagnostics"][0].clone();
    assert_eq!(outcome.status, i32::from(!outcome.json()["ok"].as_bool().unwrap()), "{new}");
    let field =
        |name: &str| found[name].as_str().unwrap_or_else(|| panic!("{new}: {}", outcome.stdout)).to_owned();
    let [line, column] = ["line", "column"].map(|name| found[name].as_u64().unwrap() as usize - 1);
    let marked =
        workspace.text(&field("file")).lines().nth(line).unwrap_or_default().chars().skip(column).collect();
    (format!("{}: {}", field("level"), field("message")), marked)
}

#[test]
fn a_fault_is_named_and_pointed_at() {
    let deep = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    for (file, old, new, message, marked) in [
        ("game.json", "\"hero\",", "\"hero\"", "error: invalid JSON", ""),
        ("game.json", "\"hero\"", "“hero”", "straight quotes", "“hero”"),
        ("game.json", "10", &deep(100), "error: JSON may nest 64 deep", "[["),
        ("game.json", "10", &deep(100_000), "error: invalid JSON", "[["),
        (
            "game.json",
            "\"hero\"",
            "\"heor\"",
            "error: unknown character `heor`; did you mean `hero`?",
            "\"heor\"",
        ),
        ("game.json", "MaxMonsters", "MaxMonster", "warning: unknown key `MaxMonster`", "\"MaxMonster\""),
        ("game.json", "\"Border\"", "\"floor\"", "error: `floor` is given twice", "\"floor\""),
        (
            "game.json",
            "tutorial/title",
            "tutorial/titel",
            "warning: missing locale key",
            "\"tutorial/titel\"",
        ),
        ("game.json", "light grey", "mauve", "error: unknown colour", "\"mauve\""),
        ("keys.json", "\"Kind\": \"keys\",", "", "warning: this file has no `Kind`", "{"),
        ("keys.json", "\"o\"", "\"Q\"", "error: this key is already the one for `Up`", "\"Q\""),
        ("characters.json", "50", "50.5", "error: expected a whole number from 1 to 32767", "50.5"),
        (
            "combat.json",
            "a.strength",
            "a.strenght",
            "warning: unknown name `a.strenght` reads as 0; did you mean `a.strength`?",
            "a.strenght",
        ),
        ("combat.json", "roll + bonus", "\\u0072oll\\t+ * bonus", "error: expected a number", "* bonus"),
        ("combat.json", "rand(1, 20)", "rand(1, 99999)", "must stay within -32768..32767", "\"rand"),
        (
            "floors.json",
            "[.~g:o.g:go.]",
            "[.~g:o.g:gog]",
            "error: this is monster 11, and `MaxMonsters` is 10",
            "g]",
        ),
        ("floors.json", "[@o", "[.o", "error: the floor needs one metatile", "["),
        ("floors.json", "[@o", "[@%", "error: unknown metatile `%`", "%"),
        ("floors.json", "[@o", "[@", "error: a floor's rows are of one length", "\"[@"),
        ("glyphs.json", "#####.##", "####.##", "error: a glyph's row is 8 pixels", "\"####"),
        (
            "locale/en.properties",
            "Health",
            "체력",
            "error: the font has no `체` (U+CCB4), `력` (U+B825);",
            "체력",
        ),
        (
            "locale/en.properties",
            "{monsters}",
            "{roll}",
            "this line can show {max_health} {health} {monsters}",
            "{roll}",
        ),
        (
            "locale/en.properties",
            "Goblins",
            "Goblins left in cellars",
            "error: this line can take 41 columns",
            "Health",
        ),
    ] {
        let (found, at) = diagnose(file, old, new);
        assert!(
            found.contains(message) && at.starts_with(marked),
            "{message} at {marked}, not {found} at {at}"
        );
    }
}

#[test]
fn files_as_editors_save_them_build_the_same_game() {
    let workspace = Workspace::with_pack();
    workspace.succeed("build pack -o clean.prg");
    for (file, line_end) in
        [("pack/metatiles.json", "\r"), ("pack/locale/en.properties", "\r\n"), ("pack/manifest.json", "\r\n")]
    {
        workspace.write(file, format!("\u{FEFF}{}", workspace.text(file).replace('\n', line_end)));
    }
    workspace.edit("pack/characters.json", "\"Health\": 50", "/* hit points */ \"HEALTH\": \"50\"");
    workspace.edit("pack/characters.json", "14 }", "14.0, }");
    workspace.edit("pack/combat.json", "\"5\"", "5");
    workspace.edit("pack/locale/en.properties", "title=The Goblin", "title = The\u{A0}Goblin");
    let utf16 = format!("\u{FEFF}{}", workspace.text("pack/game.json"));
    workspace.write("pack/game.json", Vec::from_iter(utf16.encode_utf16().flat_map(u16::to_le_bytes)));
    workspace.write("pack/._game.json", [0, 5, 0x16, 7]);
    workspace.succeed("build pack -o saved.prg --deny-warnings");
    assert!(workspace.read("clean.prg") == workspace.read("saved.prg"));
}

#[test]
fn a_file_in_another_encoding_is_told_so() {
    let workspace = Workspace::with_pack();
    for contents in [&b"a\0=\0b\0"[..], b"a=caf\xE9"] {
        workspace.write("pack/locale/en.properties", contents);
        assert!(workspace.run("check pack").stderr.contains("save it as UTF-8"));
    }
}

#[test]
fn a_pack_changes_the_one_it_depends_on_in_any_order() {
    let workspace = Workspace::with_pack();
    workspace.write(
        "mod/manifest.json",
        r#"{"id": "a_mod", "depends": ["tutorial>=1.0", "stats_base", "extra?"]}"#,
    );
    // Every sign that assembly gives a meaning to, on the longest line the screen has.
    let title = "\"Öl\"; .byte $ff, 'x' \\ {health} ABCxyz?!";
    workspace.write("mod/locale/ui_de.properties", format!("tutorial/title={title}"));
    for packs in ["mod pack", "pack mod", "mod"] {
        workspace.succeed(&format!("build {packs} --lang de --deny-warnings"));
        let screen = workspace.succeed("run game.prg --json").json()["screen"].clone();
        assert_eq!(screen[4].as_str().unwrap(), title);
    }
}

#[test]
fn warnings_fail_a_check_only_when_denied() {
    let workspace = Workspace::with_pack();
    workspace.write("pack/notes.json", "{}");
    assert_eq!(["check pack", "check pack --deny-warnings"].map(|line| workspace.run(line).status), [0, 1]);
}

#[test]
fn packs_that_depend_on_each_other_are_refused() {
    let workspace = Workspace::new();
    workspace.write("a/manifest.json", r#"{"depends": ["b"]}"#);
    workspace.write("b/manifest.json", r#"{"depends": ["a"]}"#);
    assert!(workspace.run("check a b").stderr.contains("a -> b -> a"));
}

#[test]
fn the_font_takes_its_stated_number_of_glyphs_from_a_bdf_file_and_no_more() {
    let workspace = Workspace::new();
    let syllables: Vec<char> = ('가'..).take(159).collect();
    let glyph = |(number, syllable): (usize, &char)| {
        format!(
            "STARTCHAR x\nENCODING {}\nBBX 8 2 0 0\nBITMAP\nFF\n{number:02X}\nENDCHAR\n",
            *syllable as u32
        )
    };
    let glyphs: String = syllables.iter().enumerate().map(glyph).collect();
    workspace.write(
        "pack/fonts/Tiny.bdf",
        format!("STARTFONT 2.1\r\nFONTBOUNDINGBOX 8 8 0 -1\r\n{glyphs}ENDFONT"),
    );
    workspace.write("pack/manifest.json", r#"{"settings": {"font": "fonts/Tiny.bdf"}}"#);
    workspace.write("pack/a.scenario", format!("text {}", String::from_iter(&syllables)));
    let refusal = workspace.run("check pack").stderr;
    assert!(
        refusal.contains("room for 158 glyphs")
            && refusal.contains(&format!("left for `{}`", syllables[158])),
        "{refusal}"
    );
    workspace.write("pack/a.scenario", format!("text {}", String::from_iter(&syllables[..158])));
    workspace.succeed("build pack --deny-warnings");
    workspace.succeed("run game.prg --keys {space} --dump ram.bin");
    let ram = workspace.read("ram.bin");
    for number in 0..158 {
        let code = usize::from(ram[1024 + 2 * 40 + number]);
        assert_eq!(ram[14336 + 8 * code..][..8], [0, 0, 0, 0, 0, 0xFF, number as u8, 0]);
    }
}

#[test]
fn a_rules_pack_changes_nothing_in_a_game_that_uses_no_stats() {
    let workspace = Workspace::new();
    workspace.succeed("build tutorial -o plain.prg");
    workspace.succeed("build classic tutorial -o ruled.prg");
    assert!(workspace.read("plain.prg") == workspace.read("ruled.prg"));
}

#[test]
fn a_letter_and_its_accent_saved_apart_are_one_letter_in_text_and_in_file_names() {
    let built = |name: &str, word: &str| {
        let workspace = Workspace::new();
        workspace.write(format!("pack/{name}.scenario"), format!("text {word}"));
        workspace.succeed("build pack --seed 1 --scene бой --deny-warnings");
        workspace.read("game.prg")
    };
    assert!(built("бои\u{306}", "Cafe\u{301} мои\u{306}") == built("бой", "Café мой"));
}
