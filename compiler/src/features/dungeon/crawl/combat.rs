//! Compiles the formulas of an attack between any two creatures.

use rpg64_backend::codegen::{Address, Labels};
use rpg64_backend::lower::Input;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::Operator::*;
use rpg64_language::formula::{self, Expr};

use crate::emit::standalone::unknown_names;
use crate::features::dungeon::kinds::CombatData;
use crate::features::stats::book::MAX_BOUND;
use crate::features::stats::engine::{Engine, Operands, Wanted};
use crate::pack::{Field, Json};

/// Each rule's key, its name, and the cell that later rules read it from.
fn in_order(item: &CombatData) -> [(Field<'_>, &'static str, &'static str); 7] {
    [
        (item.roll(), "roll", "roll"),
        (item.bonus(), "bonus", "bonus"),
        (item.armour_class(), "armour_class", "armour_class"),
        (item.critical(), "critical", "critical"),
        (item.hit(), "hit", "hit"),
        (item.damage(), "damage", "damage"),
        (item.miss_damage(), "miss_damage", "damage"),
    ]
}

pub struct Rule {
    pub name: &'static str,
    pub cell: &'static str,
    /// As written, and held to what its cell takes.
    pub expr: Expr,
    pub routine: String,
}

/// In the order in which they run. `MissDamage` is there only if it is given.
pub struct Combat(pub Vec<Rule>);

impl Combat {
    pub(super) fn read(
        item: &CombatData,
        engine: &mut Engine,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Self> {
        let (mut rules, mut earlier) = (Vec::new(), Vec::<Input>::new());
        let mut operands = Operands::named("combatants");
        for (key, name, cell) in in_order(item) {
            let text = match (key.get(), name) {
                (None, "miss_damage") => continue,
                (None, "critical" | "bonus") => &Json::literal("0", &item.at),
                _ => key.require()?,
            };
            let written = formula::parse(text.text()?)
                .map_err(|fault| text.place_of(&fault.span).error(fault.message))?;
            let fighters = engine.book.fighter_names();
            let known = Vec::from_iter(
                fighters.iter().chain(earlier.iter().map(|input| &input.name)).map(String::as_str),
            );
            warnings.extend(
                unknown_names(&written, &known)
                    .into_iter()
                    .map(|fault| text.place_of(&fault.span).warning(fault.message)),
            );
            let held =
                |low: i64| Expr::of(Clamp, [written.clone(), Expr::whole(low), Expr::whole(MAX_BOUND)]);
            let (expr, bytes) = match cell {
                "critical" | "hit" => (Expr::of(Unequal, [written.clone(), Expr::whole(0)]), 1),
                "damage" => (held(0), 2),
                _ => (held(-MAX_BOUND), 2),
            };
            let (bound, mut inputs, mut cells) = engine.over_fighters(&expr, &mut operands);
            for input in earlier.iter().filter(|input| expr.reads(&input.name)) {
                inputs.push(input.clone());
                cells.push(Address::of(&input.name));
            }
            let labels = Labels {
                segment: "RULES",
                routine: format!("combat_{name}"),
                inputs: cells,
                result: cell.to_owned(),
                result_bytes: bytes,
            };
            let routine = engine.add_routine(Wanted { expr: bound, inputs, labels, at: text.at.clone() })?;
            engine.warn_if_approximate(&routine, &text.at, warnings);
            let range = engine.routine(&routine).map(|known| known.result);
            earlier.extend(
                range.filter(|_| cell != "damage").map(|range| Input { name: name.to_owned(), range }),
            );
            rules.push(Rule { name, cell, expr, routine });
        }
        engine.add_copying(&operands);
        Ok(Self(rules))
    }

    pub fn rule(&self, name: &str) -> Option<&Rule> {
        self.0.iter().find(|rule| rule.name == name)
    }
}
