//! Tunes, effects and PSIDs, as the emulator hears them.

use rpg64_emu::{C64, Guard, Key, Ram, Video};
use rpg64_language::diagnostics::{Checked, Location};

use super::psid::Psid;
use crate::game::packs;
use crate::game::product::Product;
use crate::layout::booting;
use crate::pack::Layout;
use crate::tests::fuzz::rounds_and_rng;
use crate::tests::support::{Built, checked, write_pack};
use crate::tests::trial::Trial;

const LIMIT: u64 = 20_000_000;
const TICKER: &str =
    r#"{"Id": "ticker", "Tempo": 150, "Voices": ["@harp a4:1", "@harp a1:16", "@harp a6:32"]}"#;
/// At $1000. `init` clears $FB and $1100. `play` counts in both, and strikes 440 Hz on PAL at every eighth call.
const PLAYER: [u8; 40] = [
    0xA9, 0x00, 0x85, 0xFB, 0x8D, 0x00, 0x11, 0x60, // init
    0xE6, 0xFB, 0xEE, 0x00, 0x11, 0xA9, 0x45, 0x8D, 0x00, 0xD4, 0xA9, 0x1D, 0x8D, 0x01, 0xD4, // play
    0xA5, 0xFB, 0x4A, 0x4A, 0x29, 0x01, 0x09, 0x10, 0x8D, 0x04, 0xD4, 0xA9, 0x0F, 0x8D, 0x18, 0xD4, 0x60,
];

fn psid_at(page: u8) -> Vec<u8> {
    let mut file = [b"PSID".as_slice(), &[0, 2, 0, 0x7C, page, 0, page, 0, page, 8, 0, 1, 0, 1]].concat();
    file.resize(0x7C, 0);
    file.extend(PLAYER.map(|byte| if byte == 0x11 { page + 1 } else { byte }));
    file
}

/// A story that plays each of the files in turn, the first on its title screen.
fn story_with(files: &[Vec<u8>], layout: &str) -> Checked<Built> {
    let manifest = format!(r#"{{"settings": {{"layout": "{layout}", "music.title": "t0"}}}}"#);
    let tunes =
        Vec::from_iter((0..files.len()).map(|it| format!(r#"{{"Id": "t{it}", "File": "{it}.sid"}}"#)));
    let lines =
        String::from_iter((0..files.len()).map(|it| format!("music t{it}\nsound coin\ntext Listen.\n")));
    let (folder, tunes) = (tempfile::tempdir().unwrap(), tunes.join(","));
    let texts = [("manifest.json", manifest.as_str()), ("tune", &tunes), ("scenarios/a.scenario", &lines)];
    let pack = write_pack(folder.path(), &texts);
    for (number, file) in files.iter().enumerate() {
        std::fs::write(pack.join(format!("{number}.sid")), file).unwrap();
    }
    let catalogue = packs::load(std::slice::from_ref(&pack), "en", &[], &mut Vec::new())?;
    let game = Product::read(&catalogue, &mut Vec::new())?;
    assert!(catalogue.files_read().iter().any(|file| file.ends_with("0.sid")), "`--watch` follows it");
    Ok(Built { image: game.link(Some(1), game.layout)?, game, seed: Some(1), warnings: Vec::new() })
}

fn started(built: &Built, video: Video) -> C64 {
    let mut c64 = C64::new(video, Ram::Junk(5));
    c64.guard(Guard::ALL);
    booting::boot(&mut c64, &built.file(), &built.image).unwrap();
    c64.start().unwrap();
    c64.run(video.cycles_per_second());
    c64
}

fn press(c64: &mut C64, keys: &str) {
    for key in Key::parse_all(keys).unwrap() {
        c64.press(key, LIMIT).and_then(|()| c64.run_until_idle(LIMIT)).unwrap();
    }
    wait(c64, 6);
}

fn wait(c64: &mut C64, frames: u64) {
    c64.run(frames * c64.video().cycles_per_frame());
}

/// Of the first voice: its pitch, and the notes that it starts in a minute.
fn pitch_and_tempo(built: &Built, video: Video) -> (f64, u64) {
    let mut c64 = started(built, video);
    let before = c64.voices()[0].notes;
    c64.run(60 * video.cycles_per_second());
    (c64.voices()[0].hertz, c64.voices()[0].notes - before)
}

#[track_caller]
fn assert_alike_on_both_machines(built: &Built, notes: u64) {
    for video in [Video::Pal, Video::Ntsc] {
        let (hertz, counted) = pitch_and_tempo(built, video);
        assert!(
            (hertz - 440.0).abs() < 0.3 && counted.abs_diff(notes) <= 1,
            "{video:?}: {hertz} Hz, {counted} notes"
        );
    }
}

fn with_a_ticker() -> Trial {
    Trial::yard().with("tune", TICKER).setting(r#""music.title": "ticker", "music.map": "ticker""#)
}

fn tune_playing<'a>(built: &'a Built, ids: &[&'a str], c64: &C64) -> &'a str {
    ids[usize::from(c64.ram()[usize::from(built.image.value("tune_playing").unwrap())])]
}

#[test]
fn a_tune_has_the_same_pitch_and_tempo_on_pal_and_ntsc() {
    assert_alike_on_both_machines(&with_a_ticker().built(), 601);
}

#[test]
fn an_effect_borrows_the_third_voice_and_gives_it_back() {
    let built = with_a_ticker()
        .with("sound", r#"{"Id": "horn", "Wave": "saw", "Steps": "a3:40"}"#)
        .with("scenarios/a.scenario", "sound horn")
        .setting(r#""entry.scene": "a""#)
        .built();
    let mut c64 = started(&built, Video::Pal);
    press(&mut c64, " ");
    assert_eq!(c64.voices().map(|voice| voice.hertz.round()), [440.0, 55.0, 220.0]);
    wait(&mut c64, 50);
    assert_eq!(c64.voices().map(|voice| voice.hertz.round()), [440.0, 55.0, 1760.0]);
}

#[test]
fn f7_and_the_party_menu_mute_the_game() {
    let mut c64 = started(&with_a_ticker().built(), Video::Pal);
    for (keys, volume) in [("", 15), ("{f7}", 0), (" ", 0), ("{f7}", 15), ("m1", 0), ("1", 15)] {
        press(&mut c64, keys);
        assert_eq!(c64.volume(), volume, "after {keys}");
    }
}

#[test]
fn f7_does_not_mute_once_an_action_has_it() {
    let mut c64 = started(&with_a_ticker().built(), Video::Pal);
    for keys in ["r{f7}aop sdcby", "{f7}"] {
        press(&mut c64, keys);
        assert_eq!(c64.volume(), 15, "after {keys}");
    }
}

#[test]
fn the_tune_follows_maps_scenes_and_battles() {
    let hall = r#"{"Id": "hall", "Rows": ["..."], "Music": "none"}"#;
    let script = "music ending\ntext One.\naction rpg.battle enemies=rat music=boss";
    let built = Trial::yard()
        .with("rpg_map", hall)
        .with("character", r#"{"Id": "rat", "Health": 1}"#)
        .edited("rpg_map", r#""X": 4, "Y": 3"#, r#""X": 0, "Y": 1, "Dir": "Up""#)
        .signs(&[script, "action rpg.teleport map=hall"])
        .built();
    let ids = ["none", "title", "victory", "town", "ending", "boss"];
    let mut c64 = started(&built, Video::Ntsc);
    let mut heard = vec![tune_playing(&built, &ids, &c64)];
    for keys in [" ", " ", " ", "1", " ", " ", "p", "q", " "] {
        press(&mut c64, keys);
        heard.push(tune_playing(&built, &ids, &c64));
    }
    heard.dedup();
    assert_eq!(
        heard,
        ["title", "town", "ending", "boss", "victory", "town", "none"],
        "{:#?}",
        c64.screen_text()
    );
    built.verified();
}

#[test]
fn a_continued_game_plays_its_tune() {
    let trial = with_a_ticker().edited("manifest.json", "extended", "disk").setting(r#""saves": 1"#);
    let trial = trial
        .with("scenarios/a.scenario", "music cave\ntext One.\ntext Two.")
        .setting(r#""entry.scene": "a""#);
    let built = trial.built();
    built.verified();
    let mut c64 = built.after(" {f1}1");
    for keys in ["{stop}", "c"] {
        press(&mut c64, keys);
    }
    assert_eq!(tune_playing(&built, &["none", "ticker", "cave"], &c64), "cave", "{:#?}", c64.screen_text());
    assert_eq!(c64.volume(), 15);
}

#[test]
fn a_game_with_no_sound_has_none_of_its_bytes() {
    let story =
        |lines: &str| Trial::bare().with("scenarios/a.scenario", &format!("{lines}\ntext One.")).built();
    let of_stats_engine = story("music audio/theme.ogg\nmusic none\nsound \"a b\" volume=0.5 (\nmusic_play");
    let plain = story("");
    assert_eq!(of_stats_engine.warnings, plain.warnings);
    assert!(of_stats_engine.file() == plain.file());
    let silenced = Trial::yard().setting(r#""music": false"#).signs(&["music boss\nsound coin"]).built();
    let in_the_bank = Trial::yard().edited("manifest.json", "extended", "bank").built();
    for built in [silenced, in_the_bank] {
        assert!(built.image.address("sound_frame").is_none() && built.warnings.is_empty());
    }
}

#[test]
fn each_built_in_tune_is_short_and_keeps_to_its_cycles() {
    let ids = ["title", "town", "field", "cave", "battle", "boss", "victory", "ending"];
    let lines = String::from_iter(ids.map(|id| format!("music {id}\n")));
    let built = Trial::bare().with("scenarios/a.scenario", &format!("{lines}sound spark\ntext One.")).built();
    let [frame, tune, effect] =
        ["sound_frame", "tune_wanted", "effect_wanted"].map(|it| built.image.value(it).unwrap());
    let mut c64 = started(&built, Video::Pal);
    let spark = built.image.value("SCORE_FIRST_DRUM").unwrap() as u8 - 0x80 + 3;
    for (id, number) in ids.into_iter().zip(1..) {
        c64.poke(tune, number);
        let cycles = Vec::from_iter((0..3000).map(|tick| {
            c64.poke(effect, if tick % 7 == 0 { spark } else { 0 });
            c64.call(frame, [0; 4], LIMIT).unwrap()
        }));
        let size =
            built.image.pieces().iter().find(|piece| piece.name == format!("tune{number}")).unwrap().size;
        let (most, mean) = (cycles.iter().max().unwrap(), cycles.iter().sum::<u64>() / 3000);
        println!("{id}: {size} bytes, {mean} cycles on average and {most} at most");
        assert!(size <= 400 && *most <= 1600, "{id}");
    }
}

#[test]
fn a_fault_in_the_notes_is_shown_at_its_place() {
    for (voices, word, message) in [
        (r#""c4 h4""#, "h4", "`h4` is no note"),
        (r#""c4 d4:40""#, "d4:40", "a length from 1 to 32"),
        (r#""c4 b7""#, "b7", "above `a#7`"),
        (r#""@major g7""#, "g7", "above `a#7`"),
        (r#""c4 d4 e4| f4""#, "|", "12 sixteenths into bar 1"),
        (r#""@flut c4""#, "@flut", "did you mean `flute`?"),
        (r#""!lead""#, "!lead", "is no drum"),
        (r#""again""#, "again", "none within itself"),
        (r#""c4:16", "c4:5""#, "\"c4:5\"", "drift apart"),
    ] {
        let tune = format!(r#"{{"Id": "title", "Patterns": {{"again": "c4 again"}}, "Voices": [{voices}]}}"#);
        let refusal = Trial::yard().with("tune", &tune).refusal();
        let marks = format!(" {}", "^".repeat(word.len()));
        assert!(
            refusal.contains(message) && refusal.contains(&marks) && !refusal.contains(&format!("{marks}^")),
            "{refusal}"
        );
    }
}

#[test]
fn a_psid_lies_at_its_address_and_sounds_alike_on_both_machines() {
    for (page, layout) in [(0x10, Layout::Bank), (0xB0, Layout::Extended)] {
        let built = checked(story_with(&[psid_at(page)], layout.name()));
        let piece = built.image.pieces().iter().find(|piece| piece.name == "psid0").unwrap();
        assert_eq!(
            (piece.address, piece.size),
            (u16::from(page) << 8, 0x101),
            "with the byte that it counts in"
        );
        assert_alike_on_both_machines(&built, 376);
        built.verified();
    }
}

#[test]
fn a_psid_that_cannot_be_used_says_why() {
    let changed = |place: usize, bytes: &[u8]| {
        let mut file = psid_at(0x10);
        file[place..][..bytes.len()].copy_from_slice(bytes);
        vec![file]
    };
    for (files, message) in [
        (vec![psid_at(0x39)], "the tune `t0` needs $3900-$3A00, where the game has its font"),
        (vec![psid_at(0x90)], "the tune `t0` needs $9000-$9100, where the game has its variables"),
        (vec![psid_at(0xE0)], "must lie within $0C00-$CFFF"),
        (vec![psid_at(0x10), psid_at(0x11)], "needs $1100-$1200, and the tune `t0` $1000-$1100"),
        (vec![psid_at(0x10)[..0x50].to_vec()], "cut short"),
        (changed(0, b"R"), "an RSID"),
        (changed(12, &[0x20]), "outside its $1000-$1027"),
        (changed(0x7C + 3, &[0x01]), "switches the ROMs"),
        (changed(0x7C + 8, &[0x4C, 0x08, 0x10]), "`play` does not return in time"),
    ] {
        let refusal = story_with(&files, "bank").err().expect(message).render();
        assert!(refusal.contains(message), "{refusal}");
    }
}

#[test]
fn damaged_psids_never_panic_in_a_fuzz() {
    let (rounds, mut rng) = rounds_and_rng();
    for _ in 0..rounds {
        let mut file = psid_at(0x10);
        for _ in 0..rng.usize(1..4) {
            let place = [rng.usize(..0x16), rng.usize(0x76..file.len())][rng.usize(..2)];
            file[place] = [0, 0xFF, rng.u8(..)][rng.usize(..3)];
        }
        file.truncate(rng.usize(..4 * file.len()));
        let outcome =
            Psid::parse(&file, None, &Location::whole("a.sid", "")).and_then(|mut psid| psid.listen());
        assert!(outcome.err().is_none_or(|error| !error.render().is_empty()));
    }
}
