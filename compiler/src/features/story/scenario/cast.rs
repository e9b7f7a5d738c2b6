//! Whom a scenario means.

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use super::line::Line;
use super::unread::Unread;
use super::{File, Reader, Who};
use crate::features::stats::kinds::{CharacterData, StatsSettings};
use crate::pack::{Catalogue, Json};

const PLAYER: &str = "player";
const PARTY: &str = "party";

fn is(value: &Json, word: &str) -> bool {
    value.text().is_ok_and(|text| text.trim().eq_ignore_ascii_case(word))
}

/// The setting `stats.player`, else the character `player`, else the first to join the party, else the first
/// to be named where no line speaks of the player.
pub fn player(files: &[File], catalogue: &Catalogue) -> Json {
    let lines = || files.iter().flat_map(|file| &file.lines);
    let means_player = |line: &Line| {
        let is_about_one = line
            .action()
            .is_some_and(|action| ["stat.add", "stat.archetype", "equip.put"].contains(&action.as_str()));
        line.peek("who").map_or(is_about_one || line.command == "check", |who| is(who, PLAYER))
    };
    let joins = lines()
        .filter(|line| line.action().as_deref() == Some("party.add"))
        .find_map(|line| line.peek("id").or(line.peek("who")));
    let named = lines()
        .filter_map(|line| line.peek("who"))
        .find(|who| who.text().is_ok_and(|id| catalogue.get::<CharacterData>(id).is_some()));
    let guessed = joins
        .or(named.filter(|_| !lines().any(means_player)))
        .filter(|_| catalogue.get::<CharacterData>(PLAYER).is_none());
    let literal = || Json::literal(PLAYER, &Location::whole("the default player", PLAYER));
    StatsSettings::player(catalogue).or(guessed).cloned().unwrap_or_else(literal)
}

impl Reader<'_, '_> {
    pub(super) fn person(&mut self, who: Option<&Json>) -> Checked<usize> {
        let Some(who) = who.filter(|who| !is(who, PLAYER) && !is(who, "")) else { return Ok(0) };
        if is(who, PARTY) {
            return Err(who.at.error("this is about one character, so it cannot be the `party`"));
        }
        let (id, catalogue) = (who.text()?.trim(), self.source.catalogue);
        if catalogue.get::<CharacterData>(id).is_none() {
            let hint = did_you_mean(id, catalogue.ids::<CharacterData>().chain([PLAYER, PARTY]));
            let message = format!("there is no character `{id}`, so this is a new sheet{hint}");
            self.source.warnings.extend((!hint.is_empty()).then(|| who.at.warning(message)));
        }
        self.book.person(id, &who.at, self.source)
    }

    pub(super) fn who(&mut self, parts: &mut Unread, default: Who) -> Checked<Who> {
        match parts.argument(&["who"])? {
            None => Ok(default),
            Some(who) if is(who, PARTY) => Ok(Who::Party),
            who => self.person(who).map(Who::Person),
        }
    }
}
