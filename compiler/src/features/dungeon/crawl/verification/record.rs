//! What happened in a game, as the calls of its rules tell it. `rpg64 simulate` sums these up.

use rpg64_language::rules::Interpreter;

use super::board::HERO;
use crate::features::dungeon::crawl::Crawl;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Won,
    Died,
    #[default]
    BrokenOff,
}

#[derive(Clone, Copy, Default)]
pub struct Blows {
    pub struck: usize,
    pub hits: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Stay {
    /// Actions of the hero's that took time.
    pub turns: usize,
    pub by_hero: Blows,
    pub at_hero: Blows,
}

#[derive(Default)]
pub struct Played {
    pub ending: Ending,
    /// These two are the hero's at the end.
    pub archetype: Option<usize>,
    pub level: i64,
    /// One for each floor reached.
    pub stays: Vec<Stay>,
    /// A person of the book: the hero, if its own miss did it.
    pub killer: Option<usize>,
}

impl Played {
    /// Hears of a call that the interpreter makes.
    pub(super) fn note(&mut self, crawl: &Crawl, rules: &Interpreter, function: &str, arguments: &[i64]) {
        match function {
            "floor_build" => self.stays.push(Stay::default()),
            "fight_report" => self.note_message(&crawl.shell.texts[arguments[0] as usize].name, rules),
            "game_lose" => self.ending = Ending::Died,
            "game_end" if self.ending != Ending::Died => self.ending = Ending::Won,
            _ => {}
        }
    }

    fn note_message(&mut self, message: &str, rules: &Interpreter) {
        let state = rules.state();
        let persons = state.variable("creatures").field("person");
        let fighters =
            ["actor_index", "target_index"].map(|who| persons.entry(state.get(who)).get() as usize);
        let Some(stay) = self.stays.last_mut() else { return };
        let blows = match (message, fighters) {
            ("hit" | "critical" | "miss", [HERO, _]) => &mut stay.by_hero,
            ("hit" | "critical" | "miss", [_, HERO]) => &mut stay.at_hero,
            ("death", [killer, HERO]) => return self.killer = Some(killer),
            _ => return,
        };
        blows.struck += 1;
        blows.hits += usize::from(message != "miss");
    }
}
