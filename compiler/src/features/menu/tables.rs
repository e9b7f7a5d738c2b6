//! The shell's constants and tables, around its part of the runtime.

use rpg64_assembler::Source;
use rpg64_runtime::Part as Runtime;

use super::Shell;
use super::keys::{CRAWL_ACTIONS, NAMED_KEYS};
use super::lines::{Part, ROWS, Text};
use crate::emit::assembly::{byte_table, constants, split_table};

/// The random bytes thrown away after seeding.
pub const SEED_STIRS: usize = 16;
/// What words cost that several lines share: the code that follows a reference to them, and being a name.
const SHARING_BYTES: usize = 7;
const REFERENCE_BYTES: usize = 2;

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

impl Shell {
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

    /// `names`, in screen codes, are what `Part::Name` can show.
    pub fn sources(&self, names: &[&Vec<u8>], seed: Option<u32>) -> Vec<Source> {
        let is_crawl = self.keys.len() == CRAWL_ACTIONS;
        let shared_words = self.shared_words();
        let mut declarations = constants(&[
            ("ACTIONS", self.keys.len()),
            ("HAS_JOYSTICK", is_crawl.into()),
            ("HAS_MESSAGES", is_crawl.into()),
            ("HAS_SHARED_WORDS", shared_words.is_some().into()),
            ("PARADE", self.parade.len()),
            ("PARADE_START", self.parade_start()),
            ("NAMED_KEYS", NAMED_KEYS.len()),
            ("FIRST_KEY_NAME", names.len()),
            ("BORDER_COLOUR", self.border.into()),
            ("BACKGROUND_COLOUR", self.background.into()),
            ("INK_COLOUR", self.ink.into()),
            ("FRAME_GLYPH", self.frame.glyph.into()),
            ("FRAME_COLOUR", self.frame.colour.into()),
            ("SEED_IS_FIXED", seed.is_some().into()),
            ("SEED", seed.unwrap_or(0) as usize),
            ("SEED_STIRS", SEED_STIRS),
        ]);
        declarations.extend(
            self.texts
                .iter()
                .enumerate()
                .map(|(number, line)| format!("TEXT_{} = {number}\n", line.name.to_uppercase())),
        );
        [
            vec![Source::new("the shell's constants", declarations)],
            Runtime::Shell.sources(),
            vec![self.data(names, shared_words)],
        ]
        .concat()
    }

    fn data(&self, names: &[&Vec<u8>], shared_words: Option<Vec<u8>>) -> Source {
        let part = |part: &Part| match part {
            Part::Codes(codes) => codes.iter().map(u8::to_string).collect(),
            Part::Number { label, signed } => {
                vec![format!("{}, <{label}", if *signed { "SHOW_SIGNED" } else { "SHOW_NUMBER" })]
            }
            Part::Key(action) => vec![format!("SHOW_KEY, {action}")],
            Part::Name(label) => vec![format!("SHOW_NAME, <{label}")],
            Part::Phrase => vec!["SHOW_NAME, 0".to_owned()],
            Part::Spaces(count @ 0..=2) => vec![b' '.to_string(); *count],
            Part::Spaces(count) => vec![format!("SHOW_SPACES, {count}")],
        };
        let string = |label: &str, parts: &[Part]| {
            byte_table(label, parts.iter().flat_map(part).chain(["END_OF_TEXT".to_owned()]))
        };
        // The words are the last name, and a key past the actions shows the name of that number.
        let reference = Part::Key(names.len() + self.key_names.len());
        let shortened = |text: &Text| {
            let rest = prompt(text)?.strip_prefix(shared_words.as_deref()?)?.to_vec();
            Some(vec![text.parts[0].clone(), reference.clone(), Part::Codes(rest)])
        };
        let line = |text: &Text| {
            (
                format!("line_{}", text.name),
                shortened(text).unwrap_or_else(|| with_runs_of_spaces(&text.parts)),
            )
        };
        let lines = Vec::from_iter(self.texts.iter().map(line));
        let names = names.iter().copied().chain(&self.key_names).chain(&shared_words).enumerate();
        let names: Vec<_> = names.map(|(number, codes)| (format!("name{number}"), codes)).collect();
        let mut text = [
            ".segment \"RODATA\"\n".to_owned(),
            byte_table("default_keys", &self.keys),
            byte_table("title_inks", (0..ROWS).map(|row| self.title_ink(row))),
            byte_table("named_keys", NAMED_KEYS.map(|(_, code)| code)),
            split_table("text", lines.iter().map(|(label, _)| label)),
            byte_table("text_row", self.texts.iter().map(|text| text.row)),
            split_table("name", names.iter().map(|(label, _)| label)),
        ]
        .concat();
        text.extend(lines.iter().map(|(label, parts)| string(label, parts)));
        text.extend(names.iter().map(|(label, codes)| string(label, &[Part::Codes(codes.to_vec())])));
        Source::new(
            "the shell's data",
            format!("{text}.segment \"FONT\"\n{}", byte_table("font", self.font.bytes())),
        )
    }
}
