//! Saved games as a player meets them: small packs, played through the keyboard on a machine with a disk.

mod building;
mod continuing;
mod layouts;
mod menus;
mod refusals;
mod stored;
mod updates;

use rpg64_emu::{C64, Disk, Format, Key, Ram, Video};
use rpg64_language::rules::State;
use rpg64_runtime::{DICE_BYTES, DICE_STATE};

use super::witness::switch_off_and_on;
use crate::tests::support::{Built, checked};
use crate::verify::Program;

const KEY_LIMIT: u64 = 200_000_000;
const SAVE: &str = "{f1}1";
const NOTICE_ROW: usize = 24;

type Files = Vec<(&'static str, String)>;

const INN: &str = r#"scene: inn
---
title "The inn"
set host "Marta"
flag mood cheerful
flag debt -300
action item.add id=rope count=300
action equip.put item=lamp give=1
action stat.add stat=luck value=3
action party.add id=dog
notify "Rain drums on the roof."
ptext "${host} wipes a mug."
text "She looks up."
:ask
select "What now?"
option "Arm-wrestle" -> :wrestle
option "Show the lamp" if="equipped(lamp)" -> :lamp
option "Toss a coin" if="1d2 == 1" -> :ask
option "Leave" -> :leave

:wrestle
check luck 12 else=lost
action stat.exp value=15
ptext "${check_result}: you rolled ${check_roll} on ${check_stat}."
goto -> :ask

:lost
notify "Your arm aches."
title "Beaten"
ptext "${host} laughs." if="debt < 0"
goto -> :ask

:lamp
text "It shines."
goto -> :ask

:leave
action item.add id=rope
text "You take one more rope."
"#;

const YARD: &str = r#"scene: inn
priority: 1
is_one_run: true
---
text "The yard is cheerful." if="mood == 'cheerful'"
text "You owe 300." if="debt == -300"
notify "The end."
"#;

/// A story with a little of all that a save holds.
fn inn() -> Files {
    let files = [
        ("manifest.json", r#"{"name": "Inn", "settings": {"saves": 1}}"#),
        ("stat", r#"{"Id": "luck", "Default": 2}, {"Id": "wit", "Formula": "luck * 2"}"#),
        ("equip_slot", r#"{"Id": "hand"}"#),
        (
            "item",
            r#"{"Id": "rope"}, {"Id": "lamp", "Equip": "hand", "Traits": [{"Stat": "luck", "Add": 1}]}"#,
        ),
        ("character", r#"{"Id": "player", "Name": "Ada"}, {"Id": "dog", "Name": "Rex"}"#),
        ("inn.scenario", INN),
        ("yard.scenario", YARD),
    ];
    files.map(|(name, text)| (name, text.to_owned())).into()
}

/// Two short floors, on the built-in crawl's rules. Each has the stairs to the hero's left.
fn cellars() -> Files {
    let files = [
        ("manifest.json", r#"{"depends": ["crawl"], "settings": {"saves": 1}}"#),
        ("patches/game.json", r#"{"Items": [{"Id": "crawl", "Floors": ["hall", "vault"]}]}"#),
        (
            "floor",
            r##"{"Id": "hall", "Rows": [">@!..........m", ".&#..........."]},
                {"Id": "vault", "Scene": "rest", "Rows": [">@..m", ".~..."]}"##,
        ),
        (
            "tile",
            r#"{"Id": "m", "Occupant": "goblin"}, {"Id": "!", "Item": "potion"},
               {"Id": "&", "Glyph": "?", "Scene": "shrine"}"#,
        ),
    ];
    files.map(|(name, text)| (name, text.to_owned())).into()
}

/// Each edit is a file, a text in it and what replaces that. With no such file, it is a new one.
fn edited(mut files: Files, edits: &[(&'static str, &str, &str)]) -> Files {
    for (name, old, new) in edits {
        match files.iter_mut().find(|(known, _)| known == name) {
            Some((_, text)) => {
                assert!(text.contains(old), "{name} has no {old}");
                *text = text.replacen(old, new, 1);
            }
            None => files.push((name, (*new).to_owned())),
        }
    }
    files
}

fn with_slots(files: Files, slots: usize) -> Files {
    edited(files, &[("manifest.json", r#""saves": 1"#, &format!(r#""saves": {slots}"#))])
}

fn in_layout(files: Files, layout: &str) -> Files {
    edited(files, &[("manifest.json", r#""saves""#, &format!(r#""layout": "{layout}", "saves""#))])
}

fn borrowed(files: &Files) -> Vec<(&str, &str)> {
    files.iter().map(|(name, text)| (*name, text.as_str())).collect()
}

fn built(files: &Files) -> Built {
    checked(Built::of(&borrowed(files), "en"))
}

fn blank_disk() -> Disk {
    Disk::blank(Format::D64 { tracks: 35 }, "saves")
}

#[derive(Clone)]
struct Session<'a> {
    built: &'a Built,
    c64: C64,
}

impl<'a> Session<'a> {
    /// On the title screen of a game in one file.
    fn with_disk(built: &'a Built, disk: Option<Disk>) -> Self {
        let mut c64 = C64::new(Video::Pal, Ram::Junk(5));
        disk.into_iter().for_each(|disk| c64.insert_disk(disk));
        c64.load(&built.image.prg()).and_then(|()| c64.start()).unwrap();
        c64.run_until_idle(KEY_LIMIT).unwrap();
        Self { built, c64 }
    }

    /// On the title screen, with a blank disk unless the game has a medium of its own.
    fn new(built: &'a Built) -> Self {
        if !built.game.layout.has_parts() {
            return Self::with_disk(built, Some(blank_disk()));
        }
        let mut c64 = built.after("");
        c64.run_until_idle(KEY_LIMIT).unwrap();
        Self { built, c64 }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in Key::parse_all(keys).unwrap() {
            self.c64.press_in_haste(key, KEY_LIMIT).unwrap();
        }
        self
    }

    fn after(&self, keys: &str) -> Self {
        let mut session = self.clone();
        session.press(keys);
        session
    }

    fn disk(&self) -> Disk {
        self.c64.disk().unwrap()
    }

    /// On the title screen again.
    fn switched_off_and_on(&self) -> Self {
        let (mut session, image, file) = (self.clone(), &self.built.image, self.built.file());
        switch_off_and_on(&mut session.c64, Program { prg: &file, image }).unwrap();
        session.c64.run_until_idle(KEY_LIMIT).unwrap();
        session
    }

    /// The rows above the notice.
    fn page(&self) -> Vec<String> {
        self.c64.screen_text()[..NOTICE_ROW].to_vec()
    }

    fn notice(&self) -> String {
        self.c64.screen_text()[NOTICE_ROW].trim().to_owned()
    }

    fn shows(&self, text: &str) -> bool {
        self.c64.screen_text().iter().any(|row| row.contains(text))
    }

    #[track_caller]
    fn expect(&self, text: &str) -> &Self {
        assert!(self.shows(text), "no `{text}` in\n{}", self.c64.screen_text().join("\n"));
        self
    }

    fn read<T>(&self, read: impl FnOnce(State) -> T) -> T {
        let (prg, image) = (self.built.image.prg(), &self.built.image);
        let build = self.built.game.build(Program { prg: &prg, image }, self.built.seed);
        read(build.addresses.in_ram(self.c64.ram()))
    }

    fn dice(&self) -> &[u8] {
        &self.c64.ram()[self.built.image.value(DICE_STATE).unwrap().into()..][..DICE_BYTES]
    }
}
