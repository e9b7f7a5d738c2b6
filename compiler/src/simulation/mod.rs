//! Answers questions of balance from many games of the compiled code.

pub mod battles;
pub mod chart;
pub mod growth;
pub mod play;
pub mod setup;
pub mod table;

use std::collections::BTreeMap;

use serde::Serialize;

use crate::features::dungeon::crawl::verification::record::{Blows, Ending, Played, Stay};
use crate::features::stats::book::Book;
use crate::features::stats::kinds::ArchetypeData;
use crate::pack::Catalogue;

/// The normal deviate for 95% confidence.
const Z: f64 = 1.96;

#[derive(Serialize)]
pub struct Class {
    /// `None` for a hero with no archetype.
    pub class: Option<String>,
    pub games: usize,
    pub won: usize,
    pub died: usize,
    pub unfinished: usize,
    pub win_rate: f64,
    pub win_rate_interval: [f64; 2],
    pub mean_level: f64,
    #[serde(flatten)]
    pub fights: Fights,
    pub floors: Vec<Floor>,
}

#[derive(Serialize)]
pub struct Floor {
    pub floor: usize,
    pub reached: usize,
    pub died: usize,
    #[serde(flatten)]
    pub fights: Fights,
}

#[derive(Serialize)]
pub struct Fights {
    pub mean_turns: f64,
    /// Each is `None` if there was no such attack.
    pub hit_chance: Option<f64>,
    pub foe_hit_chance: Option<f64>,
    /// By the killer's id.
    pub deaths: BTreeMap<String, usize>,
}

pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole as f64
}

/// Wilson's, which stays honest for few games and for rates near 0 and 1.
fn interval(won: usize, games: usize) -> [f64; 2] {
    let (rate, games) = (share(won, games), games as f64);
    let spread = Z * (rate * (1.0 - rate) / games + (Z / games / 2.0).powi(2)).sqrt();
    [-spread, spread]
        .map(|side| ((rate + Z * Z / games / 2.0 + side) / (1.0 + Z * Z / games)).clamp(0.0, 1.0))
}

impl Fights {
    fn of(stays: &[Stay], games: usize, killers: impl Iterator<Item = usize>, book: &Book) -> Self {
        let chance = |side: fn(&Stay) -> Blows| {
            let blows = || stays.iter().map(side);
            let struck = blows().map(|blows| blows.struck).sum();
            (struck > 0).then(|| share(blows().map(|blows| blows.hits).sum(), struck))
        };
        let mut deaths = BTreeMap::new();
        killers.for_each(|killer| *deaths.entry(book.people[killer].id.clone()).or_default() += 1);
        Self {
            mean_turns: share(stays.iter().map(|stay| stay.turns).sum(), games),
            hit_chance: chance(|stay| stay.by_hero),
            foe_hit_chance: chance(|stay| stay.at_hero),
            deaths,
        }
    }
}

/// Classes and floors that no game had are left out.
pub fn by_class(played: &[Played], book: &Book, catalogue: &Catalogue) -> Vec<Class> {
    let of_class = |archetype: Option<usize>| {
        let games = Vec::from_iter(played.iter().filter(|game| game.archetype == archetype));
        let count = |ending: Ending| games.iter().filter(|game| game.ending == ending).count();
        let deepest = games.iter().map(|game| game.stays.len()).max()?;
        let stays = Vec::from_iter(games.iter().flat_map(|game| game.stays.iter().copied()));
        Some(Class {
            class: archetype.map(|archetype| catalogue.at::<ArchetypeData>(archetype).id.clone()),
            games: games.len(),
            won: count(Ending::Won),
            died: count(Ending::Died),
            unfinished: count(Ending::BrokenOff),
            win_rate: share(count(Ending::Won), games.len()),
            win_rate_interval: interval(count(Ending::Won), games.len()),
            mean_level: share(games.iter().map(|game| game.level as usize).sum(), games.len()),
            fights: Fights::of(&stays, games.len(), games.iter().filter_map(|game| game.killer), book),
            floors: (1..=deepest).map(|floor| on_floor(floor, &games, book)).collect(),
        })
    };
    book.archetype_choices().filter_map(of_class).collect()
}

fn on_floor(floor: usize, games: &[&Played], book: &Book) -> Floor {
    let stays = Vec::from_iter(games.iter().filter_map(|game| game.stays.get(floor - 1).copied()));
    let deaths = || games.iter().filter(|game| game.ending == Ending::Died && game.stays.len() == floor);
    let fights = Fights::of(&stays, stays.len(), deaths().filter_map(|game| game.killer), book);
    Floor { floor, reached: stays.len(), died: deaths().count(), fights }
}

/// An id as a terminal or XML can show it.
pub fn shown(id: Option<&String>) -> String {
    let is_unfit = |character: char| character.is_control() || ('\u{FFFE}'..='\u{FFFF}').contains(&character);
    id.map_or_else(|| "no class".to_owned(), |id| id.replace(is_unfit, "\u{FFFD}"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interval_is_wilsons() {
        let percent = |won, games| super::interval(won, games).map(|end| (end * 1000.0).round() / 10.0);
        assert_eq!(
            [percent(50, 100), percent(0, 10), percent(10, 10)],
            [[40.4, 59.6], [0.0, 27.8], [72.2, 100.0]]
        );
    }
}
