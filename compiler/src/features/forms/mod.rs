//! Screens of rows and numbered lists, which shops, battles and maps are built from.

use rpg64_assembler::code::Source;
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::{File, State};

use super::bench::screen::{self, COLUMNS};
use super::bench::{Driven, DriverCall, Prompt};
use super::menu::Context;
use super::story::texts::{Atom, TextId, Texts};
use super::{Feature, Laws, Witness, require, rule_files};
use crate::assets::font::Look;
use crate::pack::Field;

/// What the game's own words may show.
const PLACEHOLDERS: [(&str, Atom); 13] = [
    ("name", Atom::Text("told_name")),
    ("other", Atom::Text("told_other")),
    ("skill", Atom::Text("told_skill")),
    ("number", Atom::Number("told_number")),
    ("up_key", Atom::Key("up_key")),
    ("down_key", Atom::Key("down_key")),
    ("wait_key", Atom::Key("wait_key")),
    ("left_key", Atom::Key("left_key")),
    ("right_key", Atom::Key("right_key")),
    ("sheet_key", Atom::Key("sheet_key")),
    ("bag_key", Atom::Key("bag_key")),
    ("journal_key", Atom::Key("journal_key")),
    ("party_key", Atom::Key("party_key")),
];
const YELLOW: u8 = 7;
/// In one list, the bot picks at most this many lines in a row.
const MOST_PICKS: usize = 6;

/// Gathers the texts of a feature.
pub struct Wording<'w, 'c> {
    pub texts: &'w mut Texts,
    pub context: &'w mut Context<'c>,
}

impl Wording<'_, '_> {
    /// A source in which each `word_GROUP_NAME` is the text whose key is `ui/world/GROUP_NAME`.
    pub fn source(&mut self, title: &str, group: &str, names: &[&str]) -> Checked<Source> {
        let mut source = Source::named(title);
        source.segment("RODATA");
        for name in names {
            let text =
                self.texts.interface_with(&format!("world/{group}_{name}"), &PLACEHOLDERS, self.context)?;
            self.texts.hasten(text);
            source.constant(format!("word_{group}_{name}"), text);
        }
        Ok(source)
    }

    /// What an item's `Name` says, or else its id.
    pub fn name(&mut self, key: Field) -> Checked<TextId> {
        let name = self.context.name_of(key)?;
        let text = self.texts.plain(name, self.context)?;
        self.texts.hasten(text);
        Ok(text)
    }
}

/// As the rules' `Awaited`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Awaited {
    Nothing,
    Step,
    Order,
    Target,
    Item,
    Report,
    Outcome,
    StepOnAFloor,
    Picture,
}

impl Awaited {
    pub fn in_state(state: State) -> Self {
        let all = [
            Self::Nothing,
            Self::Step,
            Self::Order,
            Self::Target,
            Self::Item,
            Self::Report,
            Self::Outcome,
            Self::StepOnAFloor,
            Self::Picture,
        ];
        let number = if state.has("awaited") { state.get("awaited") as usize } else { 0 };
        all.get(number).copied().unwrap_or(Self::Nothing)
    }
}

/// In a list: the digit of the line with this value, or SPACE for the next page.
pub fn key_for_value(value: i64, state: State) -> u8 {
    let mut shown = state.variable("picker_values").entries().take(state.get("picker_shown") as usize);
    shown.position(|line| line.get() == value).map_or(b' ', |place| b'1' + place as u8)
}

/// In a list: mostly the digit of a line, and else SPACE or the digit past the last.
pub fn any_listed_key(prompt: &mut Prompt) -> u8 {
    let shown = prompt.state().get("picker_shown") as u8;
    match prompt.rng.u8(..12) {
        0 => b' ',
        1 => b'1' + shown,
        _ => b'1' + prompt.rng.u8(..shown.max(1)),
    }
}

pub struct Forms(Source);

impl Forms {
    pub fn new(wording: &mut Wording) -> Checked<Self> {
        wording.source("the words of forms", "form", &["go_on", "back", "choose", "more"]).map(Self)
    }
}

fn line_length(call: &DriverCall) -> Driven<usize> {
    Ok(call.read("line_length", Range::BYTE)? as usize)
}

fn print_to(call: &mut DriverCall) -> Driven {
    let (length, stop) = (line_length(call)?, call.arguments[0] as usize);
    for column in length..stop {
        // The colour of a space is never seen, but the host's line has one for each glyph.
        for label in ["line", "line_inks"] {
            call.rules.memory.write_byte(call.address(label)? + column as u16, b' ');
        }
    }
    call.write("line_length", Range::BYTE, stop as i64).map(|()| 0)
}

fn put_line(call: &mut DriverCall) -> Driven {
    let [row, start] = [0, 1].map(|place| call.arguments[place] as usize);
    let (length, glyphs, colours) = (line_length(call)?, call.address("line")?, call.address("line_inks")?);
    let margin = usize::from(call.address("window").is_ok());
    let memory = &mut call.rules.memory;
    for place in 0..COLUMNS - 2 * margin - start {
        let [glyph, colour] = [glyphs, colours].map(|line| memory.bytes()[usize::from(line) + place]);
        let look = if place < length { Look { glyph, colour } } else { Look { glyph: b' ', colour: 0 } };
        screen::put(memory, row * COLUMNS + margin + start + place, look);
    }
    call.write("lines_printed", Range::BYTE, 0)?;
    call.write("line_length", Range::BYTE, 0).map(|()| 0)
}

impl Feature for Forms {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["forms.rules", "picker.rules"]
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.0.clone(), Source::new("forms.s", include_str!("forms.s"))]
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        match call.name {
            "print_to" => Some(print_to(call)),
            "line_put" => Some(put_line(call)),
            _ => None,
        }
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(Browser::default()))
    }
}

/// Picks lines at random, in the lists that no other bot has a use for.
#[derive(Default)]
struct Browser {
    picks: usize,
}

impl Witness for Browser {
    fn laws(&mut self, prompt: &Prompt) -> Laws {
        if !prompt.is_in("picker_wait") {
            self.picks = 0;
            return Ok(());
        }
        let state = prompt.state();
        let is_numbered = |place: usize| {
            let row = state.get("picker_top") as usize + place;
            prompt.screen_row(row)[0] == b'1' + place as u8
                && prompt.c64.colours()[row * COLUMNS + prompt.margin()] & 0x0F == YELLOW
        };
        let shown = state.get("picker_shown") as usize;
        let mut places = 0..state.get("picker_room") as usize;
        require(places.all(|place| is_numbered(place) == (place < shown)), "a list numbers its lines from 1")
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        if !prompt.is_in("picker_wait") {
            return (prompt.is_in("form_wait") || prompt.is_in("notice_wait")).then_some(b' ');
        }
        self.picks += 1;
        let sideways = ["left_key", "right_key"].map(|name| prompt.state().get(name) as u8);
        Some(match prompt.rng.usize(..8) {
            _ if self.picks > MOST_PICKS => b' ',
            side @ 0..2 => sideways[side],
            _ => any_listed_key(prompt),
        })
    }
}
