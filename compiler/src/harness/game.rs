//! What a test can read of a pack's game by the author's own ids: where the hero is, the bag, flags and quests.

use std::sync::Arc;

use rpg64_assembler::Image;
use rpg64_emu::{C64, Labels};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::{Addresses, State};

use super::gauges::position;
use super::program::Program;
use super::words::{Word, Words};
use crate::features::dungeon::crawl::verification::guide::FloorGuide;
use crate::features::quests::{STATUSES, quest_of_flag};
use crate::features::stats::bag_count;
use crate::features::story::scenario::FLAG_NUMBERS;
use crate::features::world::Place;
use crate::game::product::{Mode, Product};
use crate::layout::link;

pub const NAMES: [&str; 5] = ["map", "at", "item", "flag", "quest"];

pub struct Playable {
    pub product: Product,
    pub image: Image,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// Maps count from 0, and floors follow them.
    Map,
    Place,
    Item(usize),
    Flag(usize),
    /// With the flag of its status.
    Quest(usize),
}

pub struct Reading {
    game: Arc<Playable>,
    pub subject: Subject,
    /// The values that have names.
    names: Vec<(String, i64)>,
}

impl Playable {
    pub fn addresses(&self) -> Addresses<'_> {
        Addresses::with_gaps(self.product.rules(), |name| self.image.value(name), link::gaps(&self.image))
    }

    pub fn floor_guide(&self, state: State, c64: &C64) -> Option<FloorGuide> {
        let Mode::Crawl(crawl) = &self.product.mode else { return None };
        FloorGuide::of(crawl, state, c64.ram())
    }

    /// The number of the map or the floor, and the hero's cell.
    pub fn whereabouts(&self, state: State, c64: &C64) -> Option<(usize, Place)> {
        let world = self.product.world()?;
        match self.floor_guide(state, c64) {
            Some(guide) => Some((world.atlas.charts.len() + guide.floor(), guide.hero())),
            None => world.guide(state).map(|guide| (guide.map, guide.hero)),
        }
    }
}

/// The game of a step that needs one. `what` is what that must have.
pub fn of_the_program(
    program: &Program,
    word: &Word,
    what: &str,
    has_it: fn(&Product) -> bool,
) -> Checked<Arc<Playable>> {
    match &program.game {
        Some(game) if has_it(&game.product) => Ok(game.clone()),
        Some(_) => Err(word.at.error(format!("`{}` has no {what}", program.name))),
        None => Err(word.at.error(format!(
            "`{}` is for a pack, and `{}` is a built program; name the pack with `pack`",
            word.text, program.name
        ))),
    }
}

fn find<'a>(name: &Word, known: impl Iterator<Item = (&'a str, usize)> + Clone) -> Result<usize, Diagnostic> {
    let found = known.clone().find(|(id, _)| id.to_lowercase() == name.text.to_lowercase());
    found.map(|(_, place)| place).ok_or_else(|| name.unknown(known.map(|(id, _)| id)))
}

impl Reading {
    /// `word` is one of `NAMES`.
    pub fn read(word: &Word, words: &mut Words, program: &Program) -> Checked<Self> {
        let name = word.text.to_lowercase();
        let game = match name.as_str() {
            "map" | "at" => of_the_program(program, word, "maps", |product| product.world().is_some())?,
            _ => of_the_program(program, word, "scenarios", |product| product.story().is_some())?,
        };
        let Some((story, annexes)) = game.product.story() else { unreachable!("a world has a story") };
        let flags = story.script.flags.iter().map(|flag| flag.name.as_str()).zip(0..);
        let numbered = |names: &mut dyn Iterator<Item = &str>, first: i64, step: i64| {
            names.zip(0..).map(|(name, place)| (name.to_owned(), first + step * place)).collect()
        };
        let (subject, names) = match name.as_str() {
            "at" => (Subject::Place, Vec::new()),
            "map" => {
                let atlases = || annexes.world.iter().map(|world| &world.atlas);
                let maps = atlases().flat_map(|atlas| &atlas.charts).map(|chart| &chart.id);
                (
                    Subject::Map,
                    numbered(
                        &mut maps.chain(atlases().flat_map(|atlas| &atlas.floors)).map(String::as_str),
                        0,
                        1,
                    ),
                )
            }
            "item" => {
                let items = story.engine.book.items.iter().zip(0..).filter(|(item, _)| !item.is_hidden);
                (
                    Subject::Item(find(
                        &words.next("an item's id")?,
                        items.map(|(item, place)| (item.id.as_str(), place)),
                    )?),
                    Vec::new(),
                )
            }
            "flag" => {
                let texts = numbered(
                    &mut story.script.flag_texts.iter().map(String::as_str),
                    FLAG_NUMBERS.start() - 1,
                    -1,
                );
                (Subject::Flag(find(&words.next("a flag's name")?, flags)?), texts)
            }
            _ => {
                let quests = flags.filter_map(|(flag, place)| Some((quest_of_flag(flag)?, place)));
                (
                    Subject::Quest(find(&words.next("a quest's id")?, quests)?),
                    numbered(&mut STATUSES.into_iter(), 0, 1),
                )
            }
        };
        Ok(Self { subject, names, game: game.clone() })
    }

    /// Reads what it is compared with.
    pub fn value(&self, words: &mut Words) -> Checked<i64> {
        let word = words.clone().next("a value")?;
        let is_it = |name: &str| {
            name == word.text
                || !matches!(self.subject, Subject::Flag(_))
                    && name.to_lowercase() == word.text.to_lowercase()
        };
        if let Some((_, value)) = self.names.iter().find(|(name, _)| is_it(name)) {
            return words.next("a value").map(|_| *value);
        }
        let is_a_name = !word.text.starts_with(|first: char| first.is_ascii_digit() || "-$%".contains(first));
        if self.subject == Subject::Map || is_a_name && !self.names.is_empty() {
            return Err(word.unknown(self.names.iter().map(|(name, _)| name.as_str())));
        }
        words.number(&Labels::default(), i16::MIN.into()..=u16::MAX.into())
    }

    pub fn name_of(&self, value: i64) -> Option<String> {
        self.names.iter().find(|(_, known)| *known == value).map(|(name, _)| name.clone())
    }

    pub fn number(&self, c64: &C64) -> Result<i64, String> {
        let addresses = self.game.addresses();
        let state = addresses.in_ram(c64.ram());
        let whereabouts = || self.game.whereabouts(state, c64).ok_or("the hero is on no map yet");
        Ok(match self.subject {
            Subject::Map => whereabouts()?.0 as i64,
            Subject::Place => whereabouts().map(|(_, [x, y])| position(x as i64, y as i64))?,
            Subject::Item(item) => bag_count(state, item),
            Subject::Flag(flag) | Subject::Quest(flag) => state.variable("flags").entry(flag as i64).get(),
        })
    }
}
