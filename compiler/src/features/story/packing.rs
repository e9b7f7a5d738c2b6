//! Compresses texts: the commonest pair of symbols becomes a new symbol, until no byte values are left.
//!
//! Long texts get the codes of `coding` instead, which are shorter and slower to print.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rpg64_assembler::code::{Expr, Source, at};

use super::coding::{ATOM_MARK, Coded};
use super::conditions::NUMBER_BYTES;
use super::phrases::END;
use super::texts::Atom;

/// A pair takes two bytes of table, so fewer uses gain nothing.
const LEAST_USES: usize = 3;
/// The runtime unpacks pairs on the stack.
const MAX_DEPTH: u8 = 10;
/// Both ways are tried on texts of this many atoms in all. Pairs win on fewer, and codes on more.
const CLOSE_RACE: std::ops::Range<usize> = 4000..100_000;
/// What `coded.s` takes.
const DECODER_BYTES: usize = 160;

/// Symbols count from 1: the atoms, then the pairs.
#[derive(Default)]
pub struct Packed {
    atoms: Vec<Atom>,
    pairs: Vec<[u8; 2]>,
    texts: Vec<Vec<u8>>,
    /// If there are codes, there are no pairs and no `texts`.
    coded: Option<Coded>,
}

impl Packed {
    /// `None` if the atoms alone need more symbols than there are.
    pub fn of(texts: &[Vec<Atom>], most_phrases: usize) -> Option<Self> {
        let atoms = Vec::from_iter(BTreeSet::from_iter(texts.iter().flatten().copied()));
        let symbol = |atom: &Atom| u8::try_from(atoms.binary_search(atom).ok()? + 1).ok();
        let texts: Vec<Vec<u8>> =
            texts.iter().map(|text| text.iter().map(symbol).collect()).collect::<Option<_>>()?;
        let length: usize = texts.iter().map(Vec::len).sum();
        if length < CLOSE_RACE.start {
            return Some(Self::in_pairs(atoms, texts));
        }
        let coded = Some(Coded::of(&texts, atoms.len(), most_phrases));
        let in_pairs = (length < CLOSE_RACE.end).then(|| Self::in_pairs(atoms.clone(), texts));
        in_pairs.into_iter().chain([Self { atoms, coded, ..Self::default() }]).min_by_key(Self::bytes)
    }

    pub fn is_coded(&self) -> bool {
        self.coded.is_some()
    }

    /// The text at this place, with its end mark.
    pub fn bytes_of(&self, text: usize) -> Vec<u8> {
        match &self.coded {
            Some(coded) => coded.texts[text].clone(),
            None => [&self.texts[text][..], &[END]].concat(),
        }
    }

    /// Of the texts and their tables, and of the code that only they need.
    pub fn bytes(&self) -> usize {
        let texts: usize = self.texts.iter().map(|text| text.len() + 1).sum();
        let coded = self.coded.as_ref().map_or(0, |coded| coded.bytes() + DECODER_BYTES);
        self.atoms.len() + self.pairs.as_flattened().len() + texts + coded
    }

    fn in_pairs(atoms: Vec<Atom>, texts: Vec<Vec<u8>>) -> Self {
        let mut depths = vec![0; atoms.len() + 1];
        let mut packed = Self { atoms, pairs: Vec::new(), texts, coded: None };
        let mut uses = vec![0; 1 << 16];
        while let Ok(symbol) = u8::try_from(depths.len())
            && let Some(pair) = packed.commonest_pair(&depths, &mut uses)
        {
            depths.push(1 + pair.map(|half| depths[usize::from(half)]).into_iter().fold(0, u8::max));
            packed.pairs.push(pair);
            packed.texts.iter_mut().for_each(|text| *text = replaced(text, pair, symbol));
        }
        packed
    }

    /// `uses` has a count for each pair, all 0, and is left so.
    fn commonest_pair(&self, depths: &[u8], uses: &mut [usize]) -> Option<[u8; 2]> {
        let is_shallow = |pair: &&[u8]| pair.iter().all(|half| depths[usize::from(*half)] < MAX_DEPTH);
        let pairs = self.texts.iter().flat_map(|text| text.windows(2)).filter(is_shallow);
        let numbers = Vec::from_iter(pairs.map(|pair| u16::from_be_bytes([pair[0], pair[1]])));
        for number in &numbers {
            uses[usize::from(*number)] += 1;
        }
        let counted =
            numbers.iter().map(|number| (std::mem::take(&mut uses[usize::from(*number)]), Reverse(*number)));
        let (most, Reverse(number)) = counted.max()?;
        (most >= LEAST_USES).then_some(number.to_be_bytes())
    }

    /// As `print.s` reads them.
    pub fn add_symbol_tables(&self, source: &mut Source) {
        let first_of = |is_later: fn(&Atom) -> bool| 1 + self.atoms.partition_point(|atom| !is_later(atom));
        source.constants([
            ("FIRST_KEY_SYMBOL", first_of(|atom| !matches!(atom, Atom::Number(_) | Atom::Amount(_)))),
            (
                "FIRST_TEXT_SYMBOL",
                first_of(|atom| !matches!(atom, Atom::Number(_) | Atom::Amount(_) | Atom::Key(_))),
            ),
            ("FIRST_GLYPH_SYMBOL", first_of(|atom| matches!(atom, Atom::Glyph(_)))),
            ("LAST_GLYPH_SYMBOL", self.atoms.len()),
        ]);
        let low_bytes = self.atoms.iter().map(|atom| meaning(*atom).low());
        let variables = self.atoms.iter().filter(|atom| !matches!(atom, Atom::Glyph(_)));
        source
            .byte_table("symbol_first", low_bytes.chain(self.pairs.iter().map(|pair| pair[0].into())))
            .byte_table("variable_high", variables.map(|atom| meaning(*atom).high()))
            .byte_table("pair_second", self.pairs.iter().map(|pair| pair[1]));
        self.coded.iter().for_each(|coded| add_code_tables(coded, source));
    }
}

/// As `coded.s` reads them.
fn add_code_tables(coded: &Coded, source: &mut Source) {
    let counts = &coded.code_counts;
    let ends = (1..=counts.len()).map(|length| counts[..length].iter().sum::<usize>());
    source.constant("ATOM_MARK", ATOM_MARK);
    source
        .split_table("code_count", counts.iter().copied())
        .split_table("code_end", ends)
        .byte_table("coded_first", coded.entries.iter().map(|entry| entry.first))
        .byte_table("coded_second", coded.entries.iter().map(|entry| entry.second))
        .byte_table("coded_highs", coded.entries.iter().map(|entry| entry.highs));
}

/// A variable's address, or a glyph's code.
fn meaning(atom: Atom) -> Expr {
    match atom {
        Atom::Number(label) | Atom::Key(label) | Atom::Text(label) => label.into(),
        Atom::Variable(number) => at("script_variables") + 2 * number,
        Atom::Amount(number) => at("script_numbers") + NUMBER_BYTES * number,
        Atom::Glyph(code) => code.into(),
    }
}

fn replaced(mut text: &[u8], pair: [u8; 2], symbol: u8) -> Vec<u8> {
    let mut shorter = Vec::with_capacity(text.len());
    while let Some(first) = text.first() {
        let is_pair = text.starts_with(&pair);
        shorter.push(if is_pair { symbol } else { *first });
        text = &text[1 + usize::from(is_pair)..];
    }
    shorter
}
