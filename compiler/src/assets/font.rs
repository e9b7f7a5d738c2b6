//! The font: public-domain text glyphs at the codes of the lower-case set, and the pack's own.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use font8x8::legacy::{BASIC_LEGACY, LATIN_LEGACY};
use rpg64_language::diagnostics::{Checked, Location};

use super::charset::{Charset, FontFile};
use super::cyrillic;
use super::kinds::GlyphData;
use super::shapes::stock_shape;
use crate::pack::Catalogue;
use crate::pack::looks::{SIDE, drawn_glyph};

const TEXT_CODES: &str =
    "@abcdefghijklmnopqrstuvwxyz[£]↑← !\"#$%&'()*+,-./0123456789:;<=>?\0ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const ARROW_UP: [u8; 8] = [0x18, 0x3C, 0x7E, 0x18, 0x18, 0x18, 0x18, 0x00];
const ARROW_LEFT: [u8; 8] = [0x00, 0x10, 0x30, 0x7E, 0x30, 0x10, 0x00, 0x00];
/// Their dots differ from those of the Cyrillic letters that look the same, so that a screen reads back as it
/// was written.
const DOTTED_LATIN: [(char, u64); 4] = [
    ('Ë', 0xCC00FC607860FC00),
    ('ë', 0x6C0078CCFCC07800),
    ('Ï', 0x4800783030307800),
    ('ï', 0xD800703030307800),
];
/// A code from here on shows the one this far below it reversed, for BASIC's cursor, until a glyph takes it.
const REVERSED: u8 = 128;
/// The codes above are the runtime's own.
const LAST_CODE: u8 = 249;
/// The shifted and the reversed space stay as BASIC expects them.
const SPACES: [u8; 2] = [96, 160];
/// The codes that are neither text nor a space.
const PACK_GLYPHS: usize = 158;
const MAX_NAMED: usize = 60;

/// How a cell of the screen looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    pub glyph: u8,
    pub colour: u8,
}

/// What a glyph is first used for. Text dumps show a screen code, not its pixels, so each role
/// prefers the codes whose usual graphics suggest it.
#[derive(Clone, Copy)]
pub enum Role {
    Text,
    Wall,
    Floor,
    Creature,
    /// The glyphs of windows and bars, which are the first to be added.
    Frame,
}

impl Role {
    fn preferred_codes(self) -> &'static [u8] {
        match self {
            Self::Text => &[],
            Self::Frame => &[112, 110, 109, 125, 64, 93, 94, 92, 95],
            Self::Wall => &[102, 94, 92],
            Self::Floor => &[104, 100, 108, 123],
            Self::Creature => &[91, 127, 122, 105, 95],
        }
    }
}

#[derive(Default)]
pub struct Font {
    /// The name and rows of each screen code in use.
    glyphs: BTreeMap<u8, (String, [u8; SIDE])>,
    /// The codes that were given to a glyph for its use in a text.
    letters: Vec<u8>,
    /// Characters with no glyph, and glyphs with no code, each with its first use.
    missing: Vec<(String, Location)>,
    surplus: Vec<(String, Location)>,
    /// What the setting `font` names.
    file: Option<FontFile>,
    /// The files that glyphs have named so far.
    charsets: BTreeMap<(String, String), Charset>,
}

/// The built-in glyph of a Latin-1 or Cyrillic character, with the leftmost pixel in bit 7.
pub fn stock_glyph(character: char) -> Option<[u8; SIDE]> {
    if let Some((_, rows)) = DOTTED_LATIN.iter().find(|(letter, _)| *letter == character) {
        return Some(rows.to_be_bytes());
    }
    let rows = match character {
        '↑' => return Some(ARROW_UP),
        '←' => return Some(ARROW_LEFT),
        ' '..='~' => BASIC_LEGACY[character as usize],
        '¡'..='ÿ' => LATIN_LEGACY[character as usize - 0xA0],
        _ => return cyrillic::drawn(character).or_else(|| stock_glyph(cyrillic::latin_twin(character)?)),
    };
    Some(rows.map(u8::reverse_bits))
}

/// The characters beyond ASCII that have a built-in glyph.
pub fn further_letters() -> impl Iterator<Item = char> {
    cyrillic::letters().chain('¡'..='ÿ')
}

impl Font {
    /// A glyph whose id is a character of the text set replaces that of the font's file, and that the stock one.
    pub fn new(catalogue: &Catalogue) -> Checked<Self> {
        let file = FontFile::of_setting(catalogue)?;
        let mut font = Self { file, ..Self::default() };
        for (code, character) in (0..).zip(TEXT_CODES.chars()).filter(|(_, character)| *character != '\0') {
            let rows = match (catalogue.get::<GlyphData>(&character.to_string()), &font.file) {
                (Some(item), _) => Some(font.glyph_of(&item, catalogue)?),
                (None, Some(FontFile::Cells(charset, order))) => charset.letter(code, character, *order),
                (None, _) => None,
            };
            let rows = rows.or(stock_glyph(character));
            font.glyphs.extend(rows.map(|rows| (code, (character.to_string(), rows))));
        }
        Ok(font)
    }

    fn glyph_of(&mut self, item: &GlyphData, catalogue: &Catalogue) -> Checked<[u8; SIDE]> {
        let file = match (item.file().get(), item.rows().get()) {
            (Some(file), None) => file,
            (None, Some(rows)) => return drawn_glyph(rows),
            _ => return Err(item.at.error("a glyph needs either `Rows` or a `File`")),
        };
        // Two packs may each have a file of this name.
        let charset = match self.charsets.entry((file.at.file.name.clone(), file.text()?.to_owned())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Charset::read(file, &catalogue.named_file(file)?)?),
        };
        Ok(charset.0[item.index().number_within(0, 0..=charset.0.len() as i64 - 1)? as usize])
    }

    /// Of a glyph's id or a single character. `None` for a character that the font lacks.
    pub fn rows_of(
        &mut self,
        name: &str,
        catalogue: &Catalogue,
        at: &Location,
    ) -> Checked<Option<[u8; SIDE]>> {
        Ok(match (catalogue.get::<GlyphData>(name), name.parse::<char>()) {
            (None, Ok(character)) => match &self.file {
                Some(FontFile::Bdf(file)) => file.glyph(character)?,
                Some(FontFile::Cells(charset, order)) => charset.further_letter(character, *order),
                None => None,
            }
            .or_else(|| stock_glyph(character)),
            (None, Err(_)) if stock_shape(name).is_some() => stock_shape(name),
            _ => Some(self.glyph_of(&catalogue.find::<GlyphData>(name, at)?, catalogue)?),
        })
    }

    /// The screen code of a glyph's id or a single character. A new one gets a free code.
    /// One that cannot be shown is noted for `check_complete`, so that all are named at once.
    pub fn code(&mut self, name: &str, role: Role, catalogue: &Catalogue, at: &Location) -> Checked<u8> {
        if let Some((code, _)) = self.glyphs.iter().find(|(_, (known, _))| known == name) {
            return Ok(*code);
        }
        let failed = || self.missing.iter().chain(&self.surplus);
        if failed().count() > MAX_NAMED || failed().any(|(known, _)| known == name) {
            return Ok(b'?');
        }
        let rows = self.rows_of(name, catalogue, at)?;
        let mut candidates = role
            .preferred_codes()
            .iter()
            .copied()
            .chain((0..REVERSED).rev())
            .chain((REVERSED..=LAST_CODE).rev());
        let free = candidates.find(|code| !SPACES.contains(code) && !self.glyphs.contains_key(code));
        match (rows, free) {
            (Some(rows), Some(code)) => {
                self.glyphs.insert(code, (name.to_owned(), rows));
                self.letters.extend(matches!(role, Role::Text).then_some(code));
            }
            (Some(_), None) => self.surplus.push((name.to_owned(), at.clone())),
            (None, _) => self.missing.push((name.to_owned(), at.clone())),
        }
        Ok(free.unwrap_or(b'?'))
    }

    pub fn encode(&mut self, text: &str, catalogue: &Catalogue, at: &Location) -> Checked<Vec<u8>> {
        let plain: String = text.chars().map(plain).collect();
        plain.chars().map(|character| self.code(&character.to_string(), Role::Text, catalogue, at)).collect()
    }

    /// The characters that texts have added to the C64's own, with the rows that they have in this font.
    pub fn text_glyphs(&self) -> Vec<(char, [u8; SIDE])> {
        let glyphs = self.letters.iter().map(|code| &self.glyphs[code]);
        glyphs.filter_map(|(name, rows)| Some((name.parse().ok()?, *rows))).collect()
    }

    pub fn check_complete(&self) -> Checked<()> {
        let listed = |glyphs: &[(String, Location)]| {
            let names = glyphs.iter().take(MAX_NAMED).map(|(name, _)| match name.parse::<char>() {
                Ok(character) => format!("`{}` (U+{:04X})", character.escape_debug(), u32::from(character)),
                Err(_) => format!("`{name}`"),
            });
            Vec::from_iter(names).join(", ") + if glyphs.len() > MAX_NAMED { " and more" } else { "" }
        };
        let code_page =
            if let Some(FontFile::Bdf(file)) = &self.file { file.unknown_code_page() } else { None };
        let remedy = code_page.map_or("name a BDF font in the setting `font`".to_owned(), |name| {
            format!("save the BDF font in Unicode, as its code page `{name}` is unknown")
        });
        match (self.missing.first(), self.surplus.first()) {
            (Some((_, at)), _) => Err(at.error(format!(
                "the font has no {}; {remedy}, or draw a `glyph` with the character as its `Id`",
                listed(&self.missing)
            ))),
            (_, Some((_, at))) => Err(at.error(format!(
                "the font has room for {PACK_GLYPHS} glyphs besides its Latin text, and none is left for {}",
                listed(&self.surplus)
            ))),
            _ => Ok(()),
        }
    }

    /// The runs of codes that nothing shows while the game runs.
    pub fn unused_codes(&self) -> Vec<std::ops::Range<usize>> {
        let unused = Vec::from_iter(
            (0..=u8::MAX)
                .filter(|code| !SPACES.contains(code) && !self.glyphs.contains_key(code))
                .map(usize::from),
        );
        // BASIC's cursor shows the reversed text after the game, so those codes come last.
        let shows_in_basic =
            |code: usize| (0..TEXT_CODES.chars().count()).contains(&code.wrapping_sub(REVERSED.into()));
        let runs = unused.chunk_by(|a, b| a + 1 == *b && shows_in_basic(*a) == shows_in_basic(*b));
        let mut runs = Vec::from_iter(runs.map(|run| run[0]..run[0] + run.len()));
        runs.sort_by_key(|run| shows_in_basic(run.start));
        runs
    }

    pub fn bytes(&self) -> Vec<u8> {
        let own = |code: u8| self.glyphs.get(&code).map(|(_, rows)| *rows);
        let unused = |code: u8| match code.checked_sub(REVERSED) {
            Some(plain) => own(plain).unwrap_or_default().map(|row| !row),
            None => [0; SIDE],
        };
        (0..=u8::MAX).flat_map(|code| own(code).unwrap_or_else(|| unused(code))).collect()
    }
}

/// Editors put these in for the plain characters, and in 8 by 8 pixels they look the same.
fn plain(character: char) -> String {
    match character {
        '‘' | '’' | '‚' | 'ʼ' => "'".to_owned(),
        '“' | '”' | '„' => "\"".to_owned(),
        '‐'..='―' | '−' => "-".to_owned(),
        '…' => "...".to_owned(),
        '\u{AD}' | '\u{200B}' | '\u{FEFF}' => String::new(),
        space if space.is_whitespace() => " ".to_owned(),
        other => other.to_string(),
    }
}
