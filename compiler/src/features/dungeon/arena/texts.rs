//! The lines below the map, and the values that each may show.

use rpg64_backend::codegen::Routine;
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;

use super::Reader;
use super::cast::PLAYER;
use super::combat::Rules;
use crate::features::menu::lines::{Align, Part, Placeholder, Text};
use crate::features::menu::names::{self, Name};

const STATUS_ROW: usize = 22;
const ROLL_ROW: usize = 23;
const OUTCOME_ROW: usize = 24;

fn number(name: &'static str, label: &'static str, range: Range) -> Placeholder {
    let signed = name == "bonus";
    let width = |value: i64| if signed { format!("{value:+}") } else { value.to_string() }.len();
    (name, Part::Number { label, signed }, width(range.low).max(width(range.high)))
}

impl Reader<'_> {
    /// A line may show only the values that are set by then.
    pub fn lines(&mut self, rules: &Rules, max_monsters: usize) -> Checked<Vec<Text>> {
        let health = Range::new(0, self.cast[PLAYER].health);
        let digits = health.high.to_string().into_bytes();
        let status = vec![
            match self.engine {
                Some(_) => number("max_health", "player_max_health", health),
                None => ("max_health", Part::Codes(digits.clone()), digits.len()),
            },
            number("health", "player_health", health),
            number("monsters", "monsters_left", Range::new(0, max_monsters as i64)),
        ];
        let monsters = &mut self.cast[PLAYER + 1..];
        let mut names = Vec::from_iter(
            monsters.iter().map(|monster| Name::new(monster.name.clone(), Some(monster.item.name()))),
        );
        let mut fight = status.clone();
        fight.extend([
            number("roll", "roll", rules.roll.result),
            number("bonus", "bonus", rules.bonus.result),
            number("armour_class", "armour_class", rules.armour_class.result),
            ("name", Part::Name("opponent"), names::longest(&names)),
        ]);
        let outcome = |rule: &Routine| {
            [fight.clone(), vec![number("damage", "damage", Range::new(0, rule.result.high.max(0)))]].concat()
        };
        let mut lines = [
            ("status", STATUS_ROW, status.clone()),
            ("roll", ROLL_ROW, fight.clone()),
            ("hit", OUTCOME_ROW, outcome(&rules.damage)),
            ("kill", OUTCOME_ROW, outcome(&rules.damage)),
            ("miss", OUTCOME_ROW, outcome(&rules.miss_damage)),
            ("victory", OUTCOME_ROW, status.clone()),
            ("defeat", OUTCOME_ROW, status),
        ];
        let mut room = names::longest(&names);
        for (line, _, known) in &lines {
            let rooms = self.context.room_for_names(line, Align::Left, known, &["name"])?;
            room = rooms.into_iter().map(|(_, columns)| columns).fold(room, usize::min);
        }
        for (monster, name) in monsters.iter_mut().zip(&mut names) {
            name.shorten(room, self.context.warnings);
            monster.name.clone_from(&name.codes);
        }
        let placeholders = lines.iter_mut().flat_map(|(.., known)| known);
        placeholders.filter(|(name, ..)| *name == "name").for_each(|(.., columns)| *columns = room);
        lines.iter().map(|(name, row, known)| self.context.line(name, *row, Align::Left, known)).collect()
    }
}
