//! A small mistake in a rule file must be noticed. The machine and the interpreter would make it together, so it
//! falls to the recordings, the laws, the interpreter's own checks of ranges, and the feature's tests.
//!
//! `MUTANTS=N` sets how many mistakes the long run tries, and `MUTANT_SEED=N` which.

mod mutant;
mod own_tests;

use std::collections::BTreeMap;

use fastrand::Rng;
use rpg64_assembler::Image;

use super::recordings::Recording;
use super::support::checked;
use crate::game::product::Product;
use crate::layout::link::Layout;
use crate::verify::{self, Program};
use mutant::Mutant;
use own_tests::OwnTests;
pub use own_tests::with_any_mistake_of_this_process;

/// The quickest first. Between them they use every rule file.
const RECORDINGS: [&str; 10] = [
    "tutorial",
    "crawl2_wins",
    "story3",
    "ferry",
    "crowd",
    "crawl_rogue_wins",
    "crawl5_wins",
    "crawl18_wins",
    "crawl_mage_wins",
    "crawl_dies",
];

/// A recorded game, as the true rules play it.
struct Subject {
    recording: Recording,
    product: Product,
    prg: Vec<u8>,
    moments: Vec<Vec<u8>>,
}

/// What notices a mistake first. They are tried in this order, which is that of their cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Catcher {
    Recording,
    Verification,
    OwnTests,
    Nothing,
}

impl Subject {
    fn new(name: &str) -> Self {
        let recording = Recording::named(name);
        let product = recording.product();
        let image = checked(product.link(Some(recording.seed), Layout::Extended));
        let moments = recording.moments(&image);
        Self { recording, product, prg: image.prg(), moments }
    }

    /// Gives the game the mistake. `None` if that does not pass the checker, or changes no byte.
    fn mutate(&mut self, mutant: &Mutant) -> Option<Image> {
        let mut files = self.product.rule_files();
        let text = mutant.text();
        files.iter_mut().find(|file| file.text == mutant.file.text)?.text = &text;
        self.product.replace_rules(&files).ok()?;
        let image = self.product.link(Some(self.recording.seed), Layout::Extended).ok()?;
        (image.prg() != self.prg || mutant.is_in_assembly).then_some(image)
    }

    fn is_verified(&self, image: &Image) -> bool {
        let program = Program { prg: &image.prg(), image };
        verify::verify_game(&self.product, program, Some(self.recording.seed)).is_ok()
    }
}

/// `None` if it is no mistake in any of these games.
fn catcher_of(mutant: &Mutant, subjects: &mut [Subject], tests: Option<&mut OwnTests>) -> Option<Catcher> {
    let mut mutated: Vec<(&Subject, Image)> = Vec::new();
    for subject in subjects {
        let Some(image) = subject.mutate(mutant) else { continue };
        if !subject.recording.replays(&image.prg(), &image, &subject.moments) {
            return Some(Catcher::Recording);
        }
        mutated.push((subject, image));
    }
    mutated.first()?;
    Some(if !mutated.iter().all(|(subject, image)| subject.is_verified(image)) {
        Catcher::Verification
    } else if tests.is_some_and(|tests| tests.catch(mutant)) {
        Catcher::OwnTests
    } else {
        Catcher::Nothing
    })
}

/// Tries `count` mistakes at random in the rules of these games, and gives how many nothing notices.
fn missed_of(count: usize, seed: u64, recordings: &[&str], mut tests: Option<OwnTests>) -> usize {
    let mut subjects = Vec::from_iter(recordings.iter().map(|name| Subject::new(name)));
    let mut files = Vec::from_iter(subjects.iter().flat_map(|subject| subject.product.rule_files()));
    files.sort_by_key(|file| file.text);
    files.dedup_by_key(|file| file.text);
    let mut mutants = Vec::from_iter(files.into_iter().flat_map(Mutant::all_of));
    Rng::with_seed(seed).shuffle(&mut mutants);

    let mut counts = BTreeMap::<Catcher, usize>::new();
    let tried = mutants
        .iter()
        .filter_map(|mutant| Some((mutant, catcher_of(mutant, &mut subjects, tests.as_mut())?)));
    for (mutant, catcher) in tried.take(count) {
        *counts.entry(catcher).or_default() += 1;
        println!("{catcher:?}: {}:{}: {}", mutant.file.name, mutant.line + 1, mutant.replacement);
    }
    println!("of {count} mistakes, out of {} possible, these caught: {counts:?}", mutants.len());
    assert_eq!(counts.values().sum::<usize>(), count);
    counts.get(&Catcher::Nothing).copied().unwrap_or(0)
}

#[test]
fn mistakes_in_the_rules_of_a_dungeon_are_caught() {
    assert!(missed_of(20, 1, &RECORDINGS[..1], None) <= 1);
}

#[test]
#[ignore = "takes minutes"]
fn soak_mutations() {
    let count = std::env::var("MUTANTS").map_or(100, |count| count.parse().unwrap());
    let seed = std::env::var("MUTANT_SEED").map_or(1, |seed| seed.parse().unwrap());
    assert!(missed_of(count, seed, &RECORDINGS, Some(OwnTests::default())) * 20 <= count);
}
