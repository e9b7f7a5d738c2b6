//! `party.name`, with which the player names the hero.

use rpg64_assembler::code::{Source, at};
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::File;

use crate::features::bench::Prompt;
use crate::features::forms::Wording;
use crate::features::menu::bot::RETURN;
use crate::features::stats::book::Book;
use crate::features::story::texts::{Atom, TextId};
use crate::features::{Constant, Feature, Witness, constants, rule_files};

const LETTERS: [&str; 10] = [
    "name_text0",
    "name_text1",
    "name_text2",
    "name_text3",
    "name_text4",
    "name_text5",
    "name_text6",
    "name_text7",
    "name_text8",
    "name_text9",
];
const DELETE: u8 = 0x14;

pub struct Christening {
    tables: Source,
    has_saves: bool,
    /// The text of whatever name the hero has.
    pub name: TextId,
}

impl Christening {
    pub fn new(book: &Book, wording: &mut Wording) -> Checked<Self> {
        let mut tables = wording.source("the hero's name", "party", &["name", "name_keys"])?;
        let given = wording.context.name_of_person(&book.people[0])?;
        tables.constant("word_given_name", wording.texts.plain(given, wording.context)?);
        for (table, first) in [("capital_letters", b'A'), ("small_letters", 1)] {
            let letters = (first..first + 26).map(|code| vec![Atom::Glyph(code)]);
            let texts =
                Vec::from_iter([Vec::new()].into_iter().chain(letters).map(|atoms| wording.texts.add(atoms)));
            tables.split_table(table, texts);
        }
        tables.constants(
            LETTERS.iter().zip(0_usize..).map(|(label, place)| (label, at("name_texts") + 2 * place)),
        );
        let name = wording.texts.add(LETTERS.map(Atom::Text).into());
        Ok(Self { tables, has_saves: wording.context.slots > 0, name })
    }
}

impl Feature for Christening {
    fn rule_files(&self) -> Vec<File<'static>> {
        let of_saves = if self.has_saves { rule_files!["saved_name.rules"] } else { Vec::new() };
        [rule_files!["christening.rules"], of_saves].concat()
    }

    fn constants(&self) -> Vec<Constant> {
        constants([("NAME_LETTERS", LETTERS.len())])
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.tables.clone()]
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(Typist))
    }
}

struct Typist;

impl Witness for Typist {
    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        prompt.is_in("name_ask").then(|| match prompt.rng.u8(..12) {
            0 => RETURN,
            1 | 2 => DELETE,
            _ => prompt.rng.u8(b'@'..=b'['),
        })
    }
}
