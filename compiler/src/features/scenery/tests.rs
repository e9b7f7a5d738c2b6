//! Scenery as the VIC-II really draws it.

use rpg64_emu::{C64, ControlPort, Joystick, Key, Picture, Ram, Video};

use crate::layout::booting;
use crate::tests::support::Built;
use crate::tests::trial::Trial;

const LIMIT: u64 = 50_000_000;
const RED: u8 = 2;
const PURPLE: u8 = 4;
const YELLOW: u8 = 7;

fn playing(built: &Built, video: Video, keys: &str) -> C64 {
    let mut c64 = C64::new(video, Ram::Junk(7));
    booting::boot(&mut c64, &built.file(), &built.image).unwrap();
    c64.start().unwrap();
    c64.run_until_idle(LIMIT).unwrap();
    press(&mut c64, keys);
    c64
}

fn press(c64: &mut C64, keys: &str) {
    for key in Key::parse_all(keys).unwrap() {
        c64.press(key, LIMIT).and_then(|()| c64.run_until_idle(LIMIT)).unwrap();
    }
    (0..10).for_each(|_| next_frame(c64));
}

/// Runs to just below the screen, before the interrupt there.
fn next_frame(c64: &mut C64) {
    for line in [100, 250] {
        c64.run_until(LIMIT, |c64| c64.peek(0xD012) == line).unwrap();
    }
}

/// The pixels of the screen's 320 by 200, as rows.
fn rows(c64: &C64) -> Vec<Vec<u8>> {
    let (left, top) = ((Picture::WIDTH - 320) / 2, 35);
    let picture = c64.picture();
    picture
        .pixels()
        .chunks(Picture::WIDTH)
        .skip(top)
        .take(200)
        .map(|row| row[left..left + 320].to_vec())
        .collect()
}

fn count(rows: &[Vec<u8>], colour: u8) -> usize {
    rows.iter().flatten().filter(|pixel| **pixel == colour).count()
}

/// Still tiles of several colours, at random, round a square of paths.
fn meadow() -> Trial {
    let rng = &mut fastrand::Rng::with_seed(3);
    let rows = Vec::from_iter(
        (0..50).map(|_| String::from_iter((0..60).map(|_| rng.choice(['.', 's', 'b', 'c', 'f']).unwrap()))),
    );
    let map = serde_json::json!({"Id": "yard", "Rows": rows, "Spawn": {"X": 20, "Y": 15}});
    let tiles = [("s", "sand"), ("b", "ice"), ("c", "carpet"), ("f", "flowers")];
    let tiles = tiles.map(|(id, glyph)| format!(r#"{{"Id": "{id}", "Glyph": "{glyph}"}}"#)).join(",");
    Trial::bare().in_tiles().with("tile", &tiles).with("rpg_map", &map.to_string())
}

const PUSHES: [(Joystick, [i32; 2]); 4] =
    [(Joystick::RIGHT, [2, 0]), (Joystick::DOWN, [0, 2]), (Joystick::LEFT, [-2, 0]), (Joystick::UP, [0, -2])];
const STARTING_FRAMES: usize = 8;

#[test]
fn each_frame_of_a_walk_is_the_last_moved_by_two_pixels_above_a_still_panel() {
    let built = meadow().built();
    assert!(built.image.address("sound_frame").is_some());
    for video in [Video::Pal, Video::Ntsc] {
        let mut c64 = playing(&built, video, " ");
        let panel = rows(&c64)[149..].to_vec();
        for (push, [across, down]) in PUSHES {
            c64.joystick(ControlPort::Two, push);
            (0..STARTING_FRAMES + 4).for_each(|_| next_frame(&mut c64));
            let mut last = rows(&c64);
            for frame in 0..40 {
                next_frame(&mut c64);
                let now = rows(&c64);
                let is_the_heros = |x: i32, y: i32| (140..180).contains(&x) && (52..86).contains(&y);
                let places = (6..146)
                    .flat_map(|y| (10..308).map(move |x| (x, y)))
                    .filter(|(x, y)| !is_the_heros(*x, *y));
                let mut moved = places.map(|(x, y)| {
                    (now[y as usize][x as usize], last[(y + down) as usize][(x + across) as usize], [x, y])
                });
                assert_eq!(
                    moved.find(|(now, then, _)| now != then),
                    None,
                    "{video:?}, {across} {down}, frame {frame}"
                );
                assert!(now[149..] == panel[..], "{video:?}, {across} {down}, frame {frame}");
                last = now;
            }
        }
    }
}

#[test]
fn sixteen_walkers_and_a_held_key_drop_no_frame() {
    let walker = |number: usize| {
        let route = serde_json::json!({"Steps": ["right"], "Every": 0.1});
        let (x, y) = (13 + number % 8 * 2, 12 + number / 8 * 5);
        serde_json::json!({"Id": format!("w{number}"), "X": x, "Y": y, "Sprite": "man", "Route": route})
            .to_string()
    };
    let built = meadow().events("yard", &Vec::from_iter((0..16).map(walker)).join(",")).built();
    let scroll = usize::from(built.image.address("view_scroll").unwrap());
    for video in [Video::Pal, Video::Ntsc] {
        let mut c64 = playing(&built, video, " ");
        c64.hold(Key::from_petscii(b'P'));
        (0..STARTING_FRAMES).for_each(|_| next_frame(&mut c64));
        let scrolls = Vec::from_iter((0..100).map(|_| {
            next_frame(&mut c64);
            c64.ram()[scroll]
        }));
        assert!(scrolls.windows(2).all(|pair| pair[1] == (pair[0] + 6) % 8), "{video:?}: {scrolls:?}");
    }
}

#[test]
fn water_moves_while_the_hero_stands_and_a_figure_turns() {
    let trial = Trial::yard().in_tiles().with("tile", r#"{"Id": "~", "Glyph": "water"}"#);
    let built = trial.edited("rpg_map", ".........", "~~~~~~~~~").built();
    let mut c64 = playing(&built, Video::Pal, " ");
    let (before, hero) = (rows(&c64), |rows: &[Vec<u8>]| rows[56..84].to_vec());
    press(&mut c64, "");
    let after = rows(&c64);
    assert!(before[16..32] != after[16..32] && hero(&before) == hero(&after));
    press(&mut c64, "po");
    assert!(hero(&rows(&c64)) != hero(&after));
}

/// Its top right cell has this colour besides red, and its others only red.
fn with_a_rug(second: u8, keys: &str) -> Trial {
    let trial = Trial::yard().in_tiles().edited("tile", r#""Glyph": "grass""#, r#""Glyph": "rug""#);
    let trial = trial.edited("rpg_map", r#""Spawn""#, r#""Palette": ["black", "orange", "grey"], "Spawn""#);
    let trial = trial.with("tile_art", &format!(r#"{{"Id": "rug", "File": "rug.png"{keys}}}"#));
    trial.with_png("rug.png", [16, 16], |x, y| if x >= 12 && y < 4 { second } else { RED })
}

#[test]
fn a_packs_own_tile_is_shown_or_its_clash_is_named_or_converted() {
    let shown = rows(&playing(&with_a_rug(12, "").built(), Video::Pal, " "));
    assert_eq!(count(&shown[16..32], 12), 9 * 4 * 4);
    let refusal = with_a_rug(YELLOW, "").refusal();
    assert!(refusal.contains("column 1, row 0") && refusal.contains("red and yellow"), "{refusal}");
    let converted = rows(&playing(&with_a_rug(YELLOW, r#", "Convert": true"#).built(), Video::Pal, " "));
    let [red, yellow] = [RED, YELLOW].map(|colour| count(&converted[16..32], colour));
    assert!(
        matches!([red / 9, yellow / 9], [240..=256, 0] | [192, 16]),
        "one of the two goes: {red} {yellow}"
    );
}

#[test]
fn a_portrait_stays_until_its_scenario_ends_and_a_picture_gives_the_font_back() {
    let script = "portrait queen\ntext One.\npicture flag\ntext Two.";
    let rug = format!(
        r#"{{"Id": "rug", "X": 4, "Y": 3, "Commands": {}}}"#,
        serde_json::json!(Vec::from_iter(script.lines()))
    );
    let trial = Trial::yard().in_tiles().events("yard", &rug).setting(r#""title.picture": "flag""#);
    let trial = trial.with("portrait", r#"{"Id": "queen", "File": "queen.png"}"#).with_png(
        "queen.png",
        [48, 42],
        |_, _| PURPLE,
    );
    let trial = trial.with("picture", r#"{"Id": "flag", "File": "flag.png"}"#);
    let trial = trial.with_png("flag.png", [320, 200], |x, y| [RED, YELLOW][(x / 2 + y) % 2]);
    trial.clone().edited("manifest.json", "extended", "cartridge").built().verified();
    let built = trial.built();
    built.verified();
    let mut c64 = playing(&built, Video::Ntsc, "");
    assert_eq!(count(&rows(&c64), YELLOW), 160 * 200);
    press(&mut c64, "   ");
    let first = rows(&c64);
    assert_eq!(count(&first, PURPLE), 48 * 42);
    press(&mut c64, " ");
    assert_eq!(count(&rows(&c64), RED), 160 * 200);
    press(&mut c64, " ");
    assert!(c64.screen_text()[16].contains("Two.") && count(&rows(&c64), PURPLE) == 0);
    assert!(rows(&c64)[..110] == first[..110]);
}

fn with_a_blob() -> Trial {
    let blob = r#"{"Id": "blob", "Name": "Blob", "Health": 15, "Attack": 1}"#;
    let rug = r#"{"Id": "rug", "X": 4, "Y": 3, "Commands": ["action rpg.battle enemies=blob,blob"]}"#;
    let trial = Trial::yard().in_tiles().with("character", blob).events("yard", rug);
    trial
        .with("foe_art", r#"{"Id": "blob", "File": "blob.png"}"#)
        .with_png("blob.png", [32, 24], |_, _| PURPLE)
}

#[test]
fn a_foe_is_pictured_flashes_with_a_number_and_goes_when_it_falls() {
    let built = with_a_blob().built();
    let mut c64 = playing(&built, Video::Pal, "  1");
    assert_eq!(count(&rows(&c64), PURPLE), 2 * 32 * 24);
    c64.hold(Key::from_petscii(b'1'));
    let frames = Vec::from_iter((0..16).map(|_| {
        next_frame(&mut c64);
        (count(&rows(&c64)[..62], 1), c64.screen_text()[8].contains("10"))
    }));
    assert!(frames.contains(&(32 * 24, true)), "{frames:?}");
    c64.hold(None);
    c64.run_until_idle(LIMIT).unwrap();
    press(&mut c64, "11");
    assert_eq!(count(&rows(&c64), PURPLE), 32 * 24);
}

#[test]
fn the_cursor_picks_by_keys_and_by_the_joystick_and_text_has_a_pace() {
    let choice = "select Which?\noption A -> :a\noption B -> :b\n:a\nflag got 1\nend\n:b\nflag got 2";
    let push =
        |position: &str| format!("joystick 2 {position}\nwait frames 4\njoystick 2 centre\nwait frames 9\n");
    let speech = format!("text {}", "word ".repeat(30));
    Trial::yard().in_tiles().signs(&[choice, &speech]).passes(&format!(
        r#"test the first line is ready
        use 0 0
        press return
        expect flag got == 1
        test keys
        use 0 0
        press down return
        expect flag got == 2
        test the joystick goes round
        use 0 0
        wait idle
        {}{}{}expect flag got == 2
        test a paragraph takes its time
        walk 1 1
        press up
        press space
        wait idle
        expect cycles > 600000
        test unless the player says
        press m
        choose "Text: fast"
        expect text "Text: at once"
        press space
        use 1 0
        skip
        press space
        wait idle
        expect cycles < 300000"#,
        push("up"),
        push("up"),
        push("fire"),
    ));
}

#[test]
fn a_map_from_tiled_has_its_tiles_its_walls_and_its_objects() {
    let tmx = r#"<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">
          <image source="tiles.png" width="32" height="16"/>
          <tile id="1"><properties><property name="Solid" type="bool" value="true"/></properties></tile>
        </tileset>
        <layer id="1" name="Ground" width="4" height="1"><data encoding="csv">1,1,1,2</data></layer>
        <objectgroup id="2" name="Things">
          <object id="1" name="Spawn" x="24" y="8"><point/></object>
          <object id="2" name="plate" x="32" y="0" width="16" height="16"><properties>
            <property name="Trigger" value="Touch"/>
            <property name="Commands">flag steps += 1
flag steps *= 5</property>
          </properties></object>
        </objectgroup></map>"#;
    let trial = Trial::bare()
        .in_tiles()
        .with("rpg_map", r#"{"Id": "hall", "File": "hall.tmx"}"#)
        .with("hall.tmx", tmx);
    let trial = trial.with_png("tiles.png", [32, 16], |x, _| [RED, PURPLE][x / 16]);
    trial.passes("expect at 1 0\npress right right\nexpect at 2 0\nexpect flag steps == 5");
    assert_eq!(count(&rows(&playing(&trial.built(), Video::Pal, " ")), PURPLE), 16 * 16);
    assert!(
        trial.clone().edited("hall.tmx", "tiles.png", "../tiles.png").refusal().contains("inside the pack")
    );
    assert!(trial.edited("hall.tmx", "\"Trigger\"", "\"Triger\"").warnings()[0].message.contains("Trigger"));
}

#[test]
fn a_game_pays_only_for_what_it_shows() {
    let has = |trial: Trial, labels: [&str; 3]| {
        let built = trial.built();
        labels.map(|label| built.image.address(label).is_some())
    };
    let labels = ["view_draw", "foe_draw", "font_stash"];
    assert_eq!(has(Trial::yard(), labels), [false; 3]);
    assert_eq!(has(Trial::yard().in_tiles(), labels), [true, false, false]);
    assert_eq!(has(with_a_blob(), labels), [true, true, false]);
}

#[test]
fn fog_lifts_on_a_map_that_does_not_scroll() {
    let map = r#"{"Id": "cell", "Rows": [".....p"], "Sight": 1, "Spawn": {"X": 0, "Y": 0}}"#;
    let trial = Trial::bare().in_tiles().with("rpg_map", map).with("tile", r#"{"Id": "p", "Glyph": "slab"}"#);
    let trial = trial.with("tile_art", r#"{"Id": "slab", "File": "slab.png"}"#);
    let built = trial.with_png("slab.png", [16, 16], |_, _| PURPLE).built();
    let mut c64 = playing(&built, Video::Pal, " ppp");
    assert_eq!(count(&rows(&c64), PURPLE), 0);
    press(&mut c64, "p");
    assert!(count(&rows(&c64), PURPLE) > 15 * 16, "the hero's arm covers a little");
}

#[test]
fn the_panel_pads_a_short_name_before_anything_else_is_printed() {
    let trial = Trial::yard().in_tiles().edited("character", "Ada", "Al").setting(r#""title": "A""#);
    trial.built().verified();
    trial.passes(r#"expect text "Al""#);
}
