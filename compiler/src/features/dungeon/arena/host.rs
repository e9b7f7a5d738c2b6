//! The host's work for the formulas of an attack: their inputs as the pack gives them, put to the reference.

use super::Game;
use super::cast::PLAYER;
use crate::features::bench::{Driven, DriverCall};
use rpg64_backend::codegen::Routine;

impl Game {
    pub(super) fn apply(&self, rule: &Routine, call: &mut DriverCall) -> Driven {
        let values =
            rule.inputs.iter().map(|input| self.input(&input.name, call)).collect::<Driven<Vec<_>>>()?;
        call.formula(rule, &values)
    }

    fn input(&self, name: &str, call: &mut DriverCall) -> Driven {
        let opponent = call.rules.state().get("opponent") as usize;
        let fetched = self.rules.fetch.inputs.iter().position(|input| input.name == name);
        if let (Some(place), Some(engine)) = (fetched, &self.engine) {
            let (is_player, field) = self.rules.fetched[place];
            call.call("character_select", &[if is_player { PLAYER } else { opponent } as i64])?;
            return Ok(engine.selected_sheet(call.rules.state()).numerator(field));
        }
        let state = call.rules.state();
        Ok(match (name, name.split_once('.')) {
            ("a.health", _) => state.get("player_health"),
            ("b.health", _) => state.get("monster_health"),
            (_, Some(("a", number))) => self.cast[PLAYER].number(number),
            (_, Some((_, number))) => self.cast[opponent].number(number),
            (earlier_result, None) => state.get(earlier_result),
        })
    }
}
