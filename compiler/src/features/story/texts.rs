//! The texts of a story, each kept once.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use rpg64_assembler::code::{Expr, Source, at};
use rpg64_language::diagnostics::{Checked, Location, did_you_mean};
use rpg64_language::rules::Interpreter;

use super::locator::{Locator, Piece};
use super::packing::Packed;
use super::phrases::{FEW_PHRASES, MOST_PHRASES};
use super::scenario::Words;
use super::wrapping::LINE_BREAK;
use crate::features::menu::Context;
use crate::features::parts::RESIDENT;
use crate::pack::Json;

/// In place of a text's address.
pub const NO_TEXT: i64 = 0;

/// Ends a text that is kept unpacked.
const QUICK_END: u8 = 0xFF;
const CHECK_NUMBERS: [&str; 5] = ["check_value", "check_roll", "check_bonus", "check_dc", "check_total"];
const CHECK_TEXTS: [&str; 2] = ["check_stat", "check_result"];
const KEYS: [&str; 4] = ["left_key", "right_key", "sheet_key", "bag_key"];

/// The runtime tells the kinds apart by this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    /// The runtime's variable with this label, as are `Key` and `Text`.
    Number(&'static str),
    /// The number in one of the script's variables.
    Amount(usize),
    Key(&'static str),
    Text(&'static str),
    /// One of the script's.
    Variable(usize),
    Glyph(u8),
}

/// It prints as the text's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextId(usize);

impl fmt::Display for TextId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "phrase{}", self.0)
    }
}

impl From<TextId> for Expr {
    fn from(text: TextId) -> Self {
        text.to_string().into()
    }
}

#[derive(Default)]
pub struct Texts {
    list: Vec<Vec<Atom>>,
    places: BTreeMap<Vec<Atom>, usize>,
    /// Those that are kept unpacked.
    quick: BTreeSet<usize>,
    packed: Packed,
    locator: Locator,
}

pub fn is_set_by_checks(name: &str) -> bool {
    CHECK_NUMBERS.contains(&name) || CHECK_TEXTS.contains(&name)
}

fn glyphs(text: &str, at: &Location, context: &mut Context) -> Checked<Vec<Atom>> {
    Ok(context.encode(text, at)?.into_iter().map(Atom::Glyph).collect())
}

/// As `glyphs`, for a text that may have several lines.
fn lines(text: &str, at: &Location, context: &mut Context) -> Checked<Vec<Atom>> {
    let lines = text.split('\n').map(|line| glyphs(line, at, context)).collect::<Checked<Vec<_>>>()?;
    Ok(lines.join(&Atom::Glyph(LINE_BREAK)))
}

impl Texts {
    pub fn has_line_breaks(&self) -> bool {
        self.list.iter().any(|atoms| atoms.contains(&Atom::Glyph(LINE_BREAK)))
    }

    /// Keeps it unpacked, unless it has a variable or several lines.
    pub fn hasten(&mut self, text: TextId) {
        let is_plain = |atom: &Atom| matches!(atom, Atom::Glyph(code) if *code != LINE_BREAK);
        if self.list[text.0].iter().all(is_plain) {
            self.quick.insert(text.0);
        }
    }

    pub fn are_any_quick(&self) -> bool {
        !self.quick.is_empty()
    }

    pub fn are_coded(&self) -> bool {
        self.packed.is_coded()
    }

    pub fn atoms(&self, text: TextId) -> &[Atom] {
        &self.list[text.0]
    }

    pub fn add(&mut self, atoms: Vec<Atom>) -> TextId {
        TextId(*self.places.entry(atoms).or_insert_with_key(|atoms| {
            self.list.push(atoms.clone());
            self.list.len() - 1
        }))
    }

    pub fn plain(&mut self, (text, at): (String, Location), context: &mut Context) -> Checked<TextId> {
        Ok(self.add(glyphs(&text, &at, context)?))
    }

    pub fn translated(&mut self, value: &Json, context: &mut Context) -> Checked<TextId> {
        self.plain(context.translated(value)?, context)
    }

    pub fn interface(&mut self, key: &str, context: &mut Context) -> Checked<TextId> {
        let at =
            context.catalogue.text(key).cloned().unwrap_or_else(|| Location::whole("rpg64's own texts", key));
        // A check's result is itself a variable, so it must not hold one.
        let lists_keys = key.ends_with("_keys");
        let words = Words { has_variables: lists_keys || key == "ui/check", ..Words::plain(at.text(), &at) };
        if lists_keys {
            self.with_variables(&words, &KEYS.map(|label| (label, Atom::Key(label))), context)
        } else {
            self.words(&words, &[], context)
        }
    }

    /// One of the game's own lines, whose key is `ui/` and `name`, in which these names may stand.
    pub fn interface_with(
        &mut self,
        name: &str,
        known: &[(&str, Atom)],
        context: &mut Context,
    ) -> Checked<TextId> {
        let at = context.catalogue.interface_text(name);
        self.with_variables(&Words { has_variables: true, ..Words::plain(at.text(), &at) }, known, context)
    }

    pub fn words(&mut self, words: &Words, variables: &[String], context: &mut Context) -> Checked<TextId> {
        let own = variables.iter().enumerate().map(|(number, name)| (name.as_str(), Atom::Variable(number)));
        let numbers = CHECK_NUMBERS.map(|label| (label, Atom::Number(label)));
        let texts = CHECK_TEXTS.map(|label| (label, Atom::Text(label)));
        let inserts =
            words.inserts.iter().map(|(written, variable, _)| (written.as_str(), Atom::Variable(*variable)));
        self.with_variables(words, &Vec::from_iter(own.chain(numbers).chain(texts).chain(inserts)), context)
    }

    fn with_variables(
        &mut self,
        words: &Words,
        known: &[(&str, Atom)],
        context: &mut Context,
    ) -> Checked<TextId> {
        let (mut atoms, mut rest) = (Vec::new(), words.text.as_str());
        let next_variable = |text| {
            let (before, after) = str::split_once(text, "${").filter(|_| words.has_variables)?;
            after.split_once('}').map(|(name, after)| (before, name.trim(), after))
        };
        while let Some((before, name, after)) = next_variable(rest) {
            atoms.extend(lines(before, &words.at, context)?);
            atoms.push(known.iter().find(|known| known.0 == name).map(|known| known.1).unwrap_or_else(
                || {
                    let hint = did_you_mean(name, known.iter().map(|known| known.0));
                    context.warnings.push(
                        words.at.warning(format!("nothing sets `{name}`, so it is shown as `?`{hint}")),
                    );
                    Atom::Glyph(b'?')
                },
            ));
            rest = after;
        }
        atoms.extend(lines(rest, &words.at, context)?);
        Ok(self.add(atoms))
    }

    /// Call this once all texts have been added. `at` is blamed if they cannot be packed.
    pub fn pack(&mut self, is_short_of_memory: bool, at: &Location) -> Checked<()> {
        self.packed = Packed::of(&self.list, if is_short_of_memory { FEW_PHRASES } else { MOST_PHRASES })
            .ok_or_else(|| at.error("the texts may use 255 different glyphs and variables at most"))?;
        let first_byte = |number| Piece { label: TextId(number).to_string(), part: RESIDENT, bytes: 1 };
        self.locator = Locator::new((0..self.list.len()).map(first_byte));
        Ok(())
    }

    /// The resident text that starts at this address.
    pub fn at(&self, rules: &Interpreter, address: u16) -> Option<TextId> {
        self.locator.find(rules, address).map(|found| TextId(found.piece))
    }

    /// With its end mark. They mean the same wherever they lie.
    pub fn packed_bytes(&self, text: TextId) -> Vec<u8> {
        self.packed.bytes_of(text.0)
    }

    pub fn add_tables(&self, source: &mut Source) {
        self.packed.add_symbol_tables(source);
        let mut quick = Vec::new();
        for text in (0..self.list.len()).map(TextId) {
            if self.quick.contains(&text.0) {
                source.constant(text.to_string(), at("quick_texts") + quick.len());
                let codes = self
                    .atoms(text)
                    .iter()
                    .filter_map(|atom| if let Atom::Glyph(code) = atom { Some(*code) } else { None });
                quick.extend(codes.chain([QUICK_END]));
            } else {
                source.byte_table(text.to_string(), self.packed_bytes(text));
            }
        }
        source.constant("QUICK_BYTES", quick.len());
        source.byte_table("quick_texts", quick);
    }
}
