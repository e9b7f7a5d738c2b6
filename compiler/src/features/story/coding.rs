//! Compresses long texts: each is spelt in phrases, and each phrase has a Huffman code, as `coded.s` reads them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::phrases::{self, END, Phrase, Speller};

/// In place of the high bits of a pair's halves.
pub const ATOM_MARK: u8 = 0xFF;
/// Codes follow from a spelling, and a better spelling from the codes.
const SPELLINGS: usize = 3;
/// What a phrase with no code is taken to cost.
const BITS_OF_A_NEW_CODE: usize = 20;

/// A row of the table of phrases.
pub struct Entry {
    /// The low byte of a pair's first half, or an atom.
    pub first: u8,
    pub second: u8,
    /// The first half's high bits above the second's, or `ATOM_MARK`.
    pub highs: u8,
}

pub struct Coded {
    /// In the order of their codes. Those that are only halves of others come last.
    pub entries: Vec<Entry>,
    /// How many codes have one bit, two bits, and so on.
    pub code_counts: Vec<usize>,
    pub texts: Vec<Vec<u8>>,
}

impl Coded {
    /// The texts have atoms from 1 to `last_atom`.
    pub fn of(texts: &[Vec<u8>], last_atom: usize, most_phrases: usize) -> Self {
        let texts = Vec::from_iter(texts.iter().map(|text| [&text[..], &[END]].concat()));
        let (phrases, uses) = phrases::find(&texts, last_atom + 1, most_phrases);
        let speller = Speller::new(&phrases, last_atom + 1);
        let mut lengths = code_lengths(&uses);
        let mut spellings = Vec::new();
        for _ in 0..SPELLINGS {
            let bits = Vec::from_iter(lengths.iter().map(|length| length.unwrap_or(BITS_OF_A_NEW_CODE)));
            spellings = Vec::from_iter(texts.iter().map(|text| speller.spell(text, &bits)));
            let mut uses = vec![0; phrases.len()];
            spellings.iter().flatten().for_each(|phrase| uses[*phrase] += 1);
            lengths = code_lengths(&uses);
        }
        let order = in_the_order_of_codes(&phrases, &lengths);
        let mut code_counts = vec![0; lengths.iter().flatten().copied().max().unwrap_or(0)];
        lengths.iter().flatten().for_each(|length| code_counts[length - 1] += 1);
        let codes = codes(&order, &lengths);
        let texts = spellings.iter().map(|spelling| written(spelling.iter().map(|phrase| codes[*phrase])));
        Self { entries: entries(&phrases, &order), code_counts, texts: texts.collect() }
    }

    /// Of the texts and their tables.
    pub fn bytes(&self) -> usize {
        let tables = size_of::<Entry>() * self.entries.len() + 2 * size_of::<u16>() * self.code_counts.len();
        tables + self.texts.iter().map(Vec::len).sum::<usize>()
    }
}

/// Huffman's. What is not used gets no code.
fn code_lengths(uses: &[usize]) -> Vec<Option<usize>> {
    let used = uses.iter().copied().zip(0..).filter(|(count, _)| *count > 0);
    let mut trees: BinaryHeap<Reverse<(usize, usize)>> = used.map(Reverse).collect();
    let mut parents = vec![None; uses.len()];
    while let (Some(Reverse(rarest)), Some(Reverse(next))) = (trees.pop(), trees.pop()) {
        let parent = parents.len();
        parents.push(None);
        parents[rarest.1] = Some(parent);
        parents[next.1] = Some(parent);
        trees.push(Reverse((rarest.0 + next.0, parent)));
    }
    let depth = |leaf: usize| std::iter::successors(parents[leaf], |node| parents[*node]).count();
    (0..uses.len()).map(|leaf| (uses[leaf] > 0).then(|| depth(leaf).max(1))).collect()
}

/// The places of the phrases that are needed.
fn in_the_order_of_codes(phrases: &[Phrase], lengths: &[Option<usize>]) -> Vec<usize> {
    let mut is_needed = Vec::from_iter(lengths.iter().map(Option::is_some));
    for (place, phrase) in phrases.iter().enumerate().rev() {
        if is_needed[place] {
            phrase.halves.iter().flatten().for_each(|half| is_needed[*half] = true);
        }
    }
    let mut order = Vec::from_iter((0..phrases.len()).filter(|place| is_needed[*place]));
    order.sort_by_key(|place| lengths[*place].unwrap_or(usize::MAX));
    order
}

fn entries(phrases: &[Phrase], order: &[usize]) -> Vec<Entry> {
    let mut rows = vec![0; phrases.len()];
    order.iter().zip(0u16..).for_each(|(place, row)| rows[*place] = row);
    let entry = |place: &usize| match phrases[*place].halves {
        None => Entry { first: *place as u8, second: 0, highs: ATOM_MARK },
        Some(halves) => {
            let [[first, first_high], [second, second_high]] = halves.map(|half| rows[half].to_le_bytes());
            Entry { first, second, highs: first_high << 4 | second_high }
        }
    };
    order.iter().map(entry).collect()
}

#[derive(Clone, Copy, Default)]
struct Code {
    value: u64,
    length: usize,
}

/// The canonical ones: each is the one before plus 1, with as many 0s added as make it long enough.
fn codes(order: &[usize], lengths: &[Option<usize>]) -> Vec<Code> {
    let mut codes = vec![Code::default(); lengths.len()];
    let mut next = Code::default();
    for (place, length) in order.iter().filter_map(|place| Some((*place, lengths[*place]?))) {
        let value = next.value << (length - next.length);
        codes[place] = Code { value, length };
        next = Code { value: value + 1, length };
    }
    codes
}

/// With the highest bit first.
fn written(codes: impl Iterator<Item = Code>) -> Vec<u8> {
    let bits = codes.flat_map(|code| (0..code.length).rev().map(move |bit| (code.value >> bit & 1) as u8));
    let byte = |bits: &[u8]| bits.iter().zip((0..8).rev()).map(|(bit, shift)| bit << shift).sum();
    Vec::from_iter(bits).chunks(8).map(byte).collect()
}
