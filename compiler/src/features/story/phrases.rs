//! Finds the phrases that a long text is best spelt in: its atoms, and pairs of earlier phrases.
//!
//! It passes over the text a bounded number of times, so its time grows as the text does.

use std::cmp::Reverse;

/// The atom that ends each text. A phrase may end with it too.
pub const END: u8 = 0;
/// Each takes three bytes of memory that no part can share.
pub const MOST_PHRASES: usize = 2048;
/// For a game that would otherwise not fit in memory. It is more than there can be atoms.
pub const FEW_PHRASES: usize = 260;
/// With fewer uses, a pair saves less than its place in the table takes.
const LEAST_USES: u32 = 7;
/// The runtime unpacks pairs on the stack.
const MAX_DEPTH: u8 = 10;
const MOST_ATOMS_IN_A_PHRASE: usize = 48;
/// A round adds up to one pair for every so many phrases.
const PHRASES_FOR_A_NEW_PAIR: usize = 12;
const MOST_ROUNDS: usize = 120;

pub struct Phrase {
    /// Places among the phrases. `None` for an atom, whose place is its number.
    pub halves: Option<[usize; 2]>,
    atoms: Vec<u8>,
    depth: u8,
}

/// Gives the phrases, and how often each is used. `atoms` is how many kinds there are, with `END`.
pub fn find(texts: &[Vec<u8>], atoms: usize, most: usize) -> (Vec<Phrase>, Vec<usize>) {
    let alone = |atom: usize| Phrase { halves: None, atoms: vec![atom as u8], depth: 0 };
    let mut phrases = Vec::from_iter((0..atoms).map(alone));
    let mut spelt = Vec::from_iter(texts.iter().flatten().map(|atom| u16::from(*atom)));
    let mut by_pair = vec![0; MOST_PHRASES * MOST_PHRASES];
    for _ in 0..MOST_ROUNDS {
        let pairs = commonest_pairs(&spelt, &phrases, most, &mut by_pair);
        if pairs.is_empty() {
            break;
        }
        for pair in &pairs {
            by_pair[cell(*pair)] = phrases.len() as u32;
            let [first, second] = pair.map(|half| &phrases[usize::from(half)]);
            phrases.push(Phrase {
                halves: Some(pair.map(usize::from)),
                atoms: [&first.atoms[..], &second.atoms].concat(),
                depth: 1 + first.depth.max(second.depth),
            });
        }
        spelt = joined(&spelt, &by_pair);
        pairs.iter().for_each(|pair| by_pair[cell(*pair)] = 0);
    }
    let mut uses = vec![0; phrases.len()];
    spelt.iter().for_each(|phrase| uses[usize::from(*phrase)] += 1);
    (phrases, uses)
}

/// A pair's place in a table of all pairs.
fn cell([first, second]: [u16; 2]) -> usize {
    usize::from(first) * MOST_PHRASES + usize::from(second)
}

/// No two of them can overlap. `uses` has a count for each pair, all 0, and is left so.
fn commonest_pairs(spelt: &[u16], phrases: &[Phrase], most: usize, uses: &mut [u32]) -> Vec<[u16; 2]> {
    let mut seen = Vec::new();
    for pair in spelt.windows(2).map(|pair| [pair[0], pair[1]]) {
        let count = &mut uses[cell(pair)];
        if *count == 0 {
            seen.push(pair);
        }
        *count += 1;
    }
    let may_join = |pair: [u16; 2]| {
        let [first, second] = pair.map(|half| &phrases[usize::from(half)]);
        first.atoms.last() != Some(&END)
            && first.depth.max(second.depth) < MAX_DEPTH
            && first.atoms.len() + second.atoms.len() <= MOST_ATOMS_IN_A_PHRASE
    };
    let counted = seen.into_iter().map(|pair| (Reverse(std::mem::take(&mut uses[cell(pair)])), pair));
    let mut best = Vec::from_iter(counted.filter(|(uses, pair)| uses.0 >= LEAST_USES && may_join(*pair)));
    best.sort_unstable();
    best.truncate(phrases.len().div_ceil(PHRASES_FOR_A_NEW_PAIR).min(most - phrases.len()));
    let mut chosen: Vec<[u16; 2]> = Vec::new();
    for (_, pair) in best {
        if chosen.iter().all(|other| other[0] != pair[1] && other[1] != pair[0]) {
            chosen.push(pair);
        }
    }
    chosen
}

/// `phrase_of` has the new phrase for each pair that is to be joined, and 0 for the others.
fn joined(spelt: &[u16], phrase_of: &[u32]) -> Vec<u16> {
    let mut shorter = Vec::with_capacity(spelt.len());
    let mut rest = spelt;
    while let [first, after @ ..] = rest {
        let pair = after.first().map_or(0, |second| phrase_of[cell([*first, *second])]);
        shorter.push(if pair == 0 { *first } else { pair as u16 });
        rest = &after[usize::from(pair != 0)..];
    }
    shorter
}

/// The phrases as a tree of their atoms, to find all that start at a place in a text.
pub struct Speller {
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    phrase: Option<usize>,
    /// For each atom. The root, 0, stands for none.
    next: Vec<u32>,
}

/// The best way to spell the rest of a text.
#[derive(Clone, Copy, Default)]
struct Way {
    bits: usize,
    phrase: usize,
    rest: usize,
}

impl Speller {
    pub fn new(phrases: &[Phrase], atoms: usize) -> Self {
        let empty = Node { phrase: None, next: vec![0; atoms] };
        let mut nodes = vec![empty.clone()];
        for (place, phrase) in phrases.iter().enumerate() {
            let mut node = 0;
            for atom in phrase.atoms.iter().map(|atom| usize::from(*atom)) {
                if nodes[node].next[atom] == 0 {
                    nodes[node].next[atom] = nodes.len() as u32;
                    nodes.push(empty.clone());
                }
                node = nodes[node].next[atom] as usize;
            }
            nodes[node].phrase.get_or_insert(place);
        }
        Self { nodes }
    }

    /// The phrases that spell the text in the fewest bits, given the `bits` of each.
    pub fn spell(&self, text: &[u8], bits: &[usize]) -> Vec<usize> {
        let mut ways = vec![Way::default(); text.len() + 1];
        for start in (0..text.len()).rev() {
            ways[start].bits = usize::MAX;
            let mut node = &self.nodes[0];
            for (atom, rest) in text[start..].iter().zip(start + 1..) {
                match node.next[usize::from(*atom)] {
                    0 => break,
                    next => node = &self.nodes[next as usize],
                }
                let Some(phrase) = node.phrase else { continue };
                let way = Way { bits: bits[phrase] + ways[rest].bits, phrase, rest };
                if way.bits <= ways[start].bits {
                    ways[start] = way;
                }
            }
        }
        let taken =
            std::iter::successors(Some(ways[0]), |way| (way.rest < text.len()).then(|| ways[way.rest]));
        taken.map(|way| way.phrase).collect()
    }
}
