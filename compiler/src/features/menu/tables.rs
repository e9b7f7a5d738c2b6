//! The shell's constants and tables, around its part of the runtime.

use rpg64_assembler::code::{Expr, Source};
use rpg64_runtime::Part as Runtime;

use super::Shell;
use super::keys::{CRAWL_ACTIONS, NAMED_KEYS};
use super::lines::{Part, ROWS, Text};

/// The random bytes thrown away after seeding.
pub const SEED_STIRS: usize = 16;
/// What words cost that several lines share: the code that follows a reference to them, and being a name.
const SHARING_BYTES: usize = 7;
const REFERENCE_BYTES: usize = 2;
/// Of the game's own names. Those of the keys follow them in a table that a byte indexes.
const MOST_FEW_NAMES: usize = 200;

/// The glyphs of a line that asks for a key. Its parts are its indent, and then those.
fn prompt(text: &Text) -> Option<Vec<u8>> {
    let codes = |part: &Part| if let Part::Codes(codes) = part { codes.clone() } else { Vec::new() };
    text.name.starts_with("ask_").then(|| text.parts.iter().flat_map(codes).collect())
}

/// Spaces in a row become one part, which is shorter to store.
fn with_runs_of_spaces(parts: &[Part]) -> Vec<Part> {
    let is_space = |part: &Part| matches!(part, Part::Codes(codes) if codes == b" ");
    let runs = parts.chunk_by(|one, next| is_space(one) && is_space(next));
    runs.map(|run| if run.len() > 1 { Part::Spaces(run.len()) } else { run[0].clone() }).collect()
}

/// The constants that say how the dice are seeded: from the timers, unless there is a `seed`.
pub fn seed_settings(seed: Option<u32>) -> Source {
    let mut source = Source::named("the seed");
    source.constant("SEED_IS_FIXED", seed.is_some()).constant("SEED", i64::from(seed.unwrap_or(0)));
    source
}

/// A line or a name, as `text.s` reads it.
fn encoded(parts: &[Part]) -> Vec<Expr> {
    let shown = |code: &str, argument: Expr| vec![code.into(), argument];
    let bytes = |part: &Part| match *part {
        Part::Codes(ref codes) => codes.iter().map(Expr::from).collect(),
        Part::Number { label, signed: true } => shown("SHOW_SIGNED", Expr::from(label).low()),
        Part::Number { label, signed: false } => shown("SHOW_NUMBER", Expr::from(label).low()),
        Part::Key(action) => shown("SHOW_KEY", action.into()),
        Part::Name(label) => shown("SHOW_NAME", Expr::from(label).low()),
        Part::Phrase => shown("SHOW_NAME", 0.into()),
        Part::Spaces(count @ 0..=2) => vec![b' '.into(); count],
        Part::Spaces(count) => shown("SHOW_SPACES", count.into()),
    };
    parts.iter().flat_map(bytes).chain(["END_OF_TEXT".into()]).collect()
}

impl Shell {
    /// The number of a name then takes two bytes, and the game's own names have a table to themselves.
    pub fn has_many_names(&self) -> bool {
        self.names.len() > MOST_FEW_NAMES
    }

    pub fn has_joystick(&self) -> bool {
        self.keys.len() >= CRAWL_ACTIONS
    }

    fn first_key_name(&self) -> usize {
        if self.has_many_names() { 0 } else { self.names.len() }
    }

    /// On the title screen. The rest have the plain ink.
    fn last_inked_row(&self) -> usize {
        (1..ROWS).rfind(|row| self.title_ink(*row) != self.ink).unwrap_or(1)
    }

    /// Those of the lines before the messages, which come last and have none of their own.
    fn rows(&self) -> impl Iterator<Item = usize> {
        self.texts.iter().map(|text| text.row).take_while(|row| *row < ROWS)
    }

    /// The start of several prompts, such as "Press a key for ", that it saves the most to store only once.
    fn shared_words(&self) -> Option<Vec<u8>> {
        let prompts = Vec::from_iter(self.texts.iter().filter_map(prompt));
        let saving = |words: &&[u8]| {
            let uses = prompts.iter().filter(|prompt| prompt.starts_with(words)).count();
            (uses * words.len()).saturating_sub(uses * REFERENCE_BYTES + words.len() + SHARING_BYTES)
        };
        let starts = prompts.iter().flat_map(|prompt| (1..=prompt.len()).map(|length| &prompt[..length]));
        starts.max_by_key(saving).filter(|words| saving(words) > 0).map(<[u8]>::to_vec)
    }

    pub(super) fn drivers_and_tables(&self) -> Vec<Source> {
        let shared_words = self.shared_words();
        let mut declarations = Source::named("the shell's constants");
        declarations.constants([
            ("HAS_JOYSTICK", self.has_joystick().into()),
            ("HAS_MESSAGES", (!self.parade.is_empty()).into()),
            ("LINES_WITH_ROWS", self.rows().count()),
            ("HAS_SHARED_WORDS", shared_words.is_some().into()),
            ("LAST_INKED_ROW", self.last_inked_row()),
            ("PARADE", self.parade.len()),
            ("PARADE_START", self.parade_start()),
            ("NAMED_KEYS", NAMED_KEYS.len()),
            ("FIRST_KEY_NAME", self.first_key_name()),
            ("BORDER_COLOUR", self.border.into()),
            ("BACKGROUND_COLOUR", self.background.into()),
            ("FRAME_GLYPH", self.frame.glyph.into()),
            ("FRAME_COLOUR", self.frame.colour.into()),
            ("SEED_STIRS", SEED_STIRS),
        ]);
        [vec![declarations], Runtime::Shell.sources(), vec![self.tables(shared_words)]].concat()
    }

    /// The parts of a line as they are stored, with a reference in place of any shared words.
    fn stored_parts(&self, text: &Text, shared_words: Option<&[u8]>) -> Vec<Part> {
        let rest = || Some(prompt(text)?.strip_prefix(shared_words?)?.to_vec());
        // The words are the last name, and a key past the actions shows the name of that number.
        let reference = Part::Key(self.first_key_name() + self.key_names.len());
        match rest() {
            Some(rest) => vec![text.parts[0].clone(), reference, Part::Codes(rest)],
            None => with_runs_of_spaces(&text.parts),
        }
    }

    fn tables(&self, shared_words: Option<Vec<u8>>) -> Source {
        let line_label = |text: &Text| format!("line_{}", text.name);
        let name_label = |number: usize| format!("name{number}");
        let names = Vec::from_iter(self.names.iter().chain(&self.key_names).chain(&shared_words));
        let many_names = self.names.len() - self.first_key_name();
        let mut source = Source::named("the shell's data");
        source
            .segment("RODATA")
            .byte_table("default_keys", &self.keys)
            .byte_table("title_inks", (0..=self.last_inked_row()).map(|row| self.title_ink(row)))
            .byte_table("named_keys", NAMED_KEYS.map(|(_, code)| code))
            .split_table("text", self.texts.iter().map(line_label))
            .byte_table("text_row", self.rows())
            .word_table("many_names", (0..many_names).map(name_label))
            .split_table("name", (many_names..names.len()).map(name_label));
        for text in &self.texts {
            source.byte_table(line_label(text), encoded(&self.stored_parts(text, shared_words.as_deref())));
        }
        for (number, codes) in names.into_iter().enumerate() {
            source.byte_table(name_label(number), encoded(&[Part::Codes(codes.clone())]));
        }
        source.segment("FONT").byte_table("font", self.font.bytes());
        source
    }
}
