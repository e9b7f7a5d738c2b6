//! A small mistake in a rule file must be noticed. The machine and the interpreter would make it together, so it
//! falls to the recordings, the laws, and the interpreter's own checks of ranges.
//!
//! `MUTANTS=N` sets how many mistakes the long run tries.

use fastrand::Rng;
use rpg64_language::rules::File;

use super::recordings::{Recording, moment};
use super::support::checked;
use crate::game::product::Product;
use crate::layout::link::Layout;
use crate::verify::{self, Program};

/// The quickest first. Between them they use every rule file.
const RECORDINGS: [&str; 9] = [
    "tutorial",
    "crawl2_wins",
    "story3",
    "ferry",
    "crawl_rogue_wins",
    "crawl5_wins",
    "crawl18_wins",
    "crawl_mage_wins",
    "crawl_dies",
];
const SWAPS: [(&str, &str); 14] = [
    (" == ", " != "),
    (" != ", " == "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" >= ", " > "),
    (" + ", " - "),
    (" - ", " + "),
    (" += ", " -= "),
    (" -= ", " += "),
    (" && ", " || "),
    (" || ", " && "),
    ("true", "false"),
    ("false", "true"),
];

/// One line of a rule file, changed.
struct Mutant {
    file: File<'static>,
    /// Counted from 0.
    line: usize,
    replacement: String,
    /// The line is in the model of a routine in assembly, so it changes no byte.
    is_in_assembly: bool,
}

impl Mutant {
    /// Each sign of a function's body is swapped for its neighbour, and each plain statement is left out.
    fn all_of(file: File<'static>) -> Vec<Self> {
        let mut mutants = Vec::new();
        let mut is_in_assembly = false;
        for (line, text) in file.text.lines().enumerate() {
            if !text.starts_with(' ') {
                is_in_assembly = text.contains("assembly fn");
                continue;
            }
            let code = text.split("//").next().unwrap().trim();
            let mut add =
                |replacement: String| mutants.push(Self { file, line, replacement, is_in_assembly });
            for (old, new) in SWAPS {
                for (start, _) in code.match_indices(old) {
                    add(format!("{}{new}{}", &code[..start], &code[start + old.len()..]));
                }
            }
            if code.ends_with(';') {
                add(String::new());
            }
        }
        mutants
    }

    fn text(&self) -> String {
        let mut lines = Vec::from_iter(self.file.text.lines());
        lines[self.line] = &self.replacement;
        lines.join("\n")
    }
}

/// A recorded game, as the true rules play it.
struct Subject {
    recording: Recording,
    product: Product,
    prg: Vec<u8>,
    moments: Vec<Vec<u8>>,
}

#[derive(PartialEq)]
enum Fate {
    /// It does not pass the checker, or it changes no byte of any of these games.
    NoMistake,
    Caught,
    Missed,
}

impl Subject {
    fn new(name: &str) -> Self {
        let recording = Recording::named(name);
        let product = recording.product();
        let image = checked(product.link(Some(recording.seed), Layout::Extended));
        let mut moments = Vec::new();
        recording.play(&image.prg(), |c64| {
            moments.push(moment(c64, &image));
            true
        });
        Self { recording, product, prg: image.prg(), moments }
    }

    fn fate(&mut self, mutant: &Mutant) -> Fate {
        let mut files = self.product.rule_files();
        let text = mutant.text();
        let Some(file) = files.iter_mut().find(|file| file.text == mutant.file.text) else {
            return Fate::NoMistake;
        };
        file.text = &text;
        let seed = Some(self.recording.seed);
        let linked =
            self.product.replace_rules(&files).and_then(|()| self.product.link(seed, Layout::Extended));
        let Ok(image) = linked else { return Fate::NoMistake };
        if image.prg() == self.prg && !mutant.is_in_assembly {
            return Fate::NoMistake;
        }
        let prg = image.prg();
        let mut alike = 0;
        self.recording.play(&prg, |c64| {
            let is_alike = moment(c64, &image) == self.moments[alike];
            alike += usize::from(is_alike);
            is_alike
        });
        let passes =
            || verify::verify_game(&self.product, Program { prg: &prg, image: &image }, seed).is_ok();
        if alike == self.moments.len() && passes() { Fate::Missed } else { Fate::Caught }
    }
}

/// Tries `count` mistakes at random in the rules of these games, and gives those that nothing notices.
fn missed_of(count: usize, recordings: &[&str]) -> Vec<String> {
    let mut subjects = Vec::from_iter(recordings.iter().map(|name| Subject::new(name)));
    let mut files = Vec::from_iter(subjects.iter().flat_map(|subject| subject.product.rule_files()));
    files.sort_by_key(|file| file.text);
    files.dedup_by_key(|file| file.text);
    let mut mutants = Vec::from_iter(files.into_iter().flat_map(Mutant::all_of));
    Rng::with_seed(1).shuffle(&mut mutants);

    let mut caught = 0;
    let mut missed = Vec::new();
    for mutant in &mutants {
        let mut fates =
            subjects.iter_mut().map(|subject| subject.fate(mutant)).filter(|fate| *fate != Fate::NoMistake);
        let Some(first) = fates.next() else { continue };
        if first == Fate::Caught || fates.any(|fate| fate == Fate::Caught) {
            caught += 1;
        } else {
            missed.push(format!("{}:{}: {}", mutant.file.name, mutant.line + 1, mutant.replacement));
            println!("missed {}", missed[missed.len() - 1]);
        }
        if caught + missed.len() == count {
            break;
        }
    }
    println!("{caught} of {count} mistakes were caught, out of {} possible", mutants.len());
    assert_eq!(caught + missed.len(), count);
    missed
}

#[test]
fn mistakes_in_the_rules_of_a_dungeon_are_caught() {
    let missed = missed_of(20, &RECORDINGS[..1]);
    assert!(missed.len() <= 1, "{missed:#?}");
}

#[test]
#[ignore = "takes minutes"]
fn soak_mutations() {
    let count = std::env::var("MUTANTS").map_or(100, |count| count.parse().unwrap());
    let missed = missed_of(count, &RECORDINGS);
    assert!(missed.len() * 20 <= count, "{missed:#?}");
}
