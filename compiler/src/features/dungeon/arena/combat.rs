//! Compiles the formulas of an attack.

use std::collections::BTreeSet;

use rpg64_assembler::code::imm;
use rpg64_backend::codegen::{self, Address, Labels, Routine};
use rpg64_backend::lower::Input;
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{self, Expr, Fault, Kind, Operator};

use super::Reader;
use super::cast::{Character, PLAYER};
use crate::emit::assembly::label_for;
use crate::emit::standalone::{approximation_notice, unknown_names};
use crate::features::dungeon::kinds::CombatData;
use crate::features::stats::engine::Field;
use crate::features::stats::engine::fetch::Fetch;
use crate::pack::{self, Json};

/// The runtime takes every result as 16 bits with a sign.
pub const RESULT_BYTES: usize = 2;
const RESULT_RANGE: Range = Range::new(i16::MIN as i64, i16::MAX as i64);
const MAX_FROM_SHEETS: i64 = 9999;

pub struct Rules {
    pub roll: Routine,
    pub bonus: Routine,
    pub armour_class: Routine,
    pub hit: Routine,
    pub damage: Routine,
    pub miss_damage: Routine,
    /// The stats that differ between monsters, and so need a table.
    pub monster_stats: Vec<Variable>,
    /// Copies what the rules read of the fighters' sheets.
    pub fetch: Fetch,
    /// For each of the fetch's inputs: whether it is the player's, and its field.
    pub fetched: Vec<(bool, Field)>,
}

impl Rules {
    pub fn all(&self) -> [&Routine; 6] {
        [&self.roll, &self.bonus, &self.armour_class, &self.hit, &self.damage, &self.miss_damage]
    }
}

/// A name that a rule may read, and where its cell lies. A constant has no cell.
#[derive(Clone)]
pub struct Variable {
    pub input: Input,
    pub cell: Address,
}

fn variable(name: &str, range: Range, label: &str) -> Variable {
    Variable { input: Input { name: name.to_owned(), range }, cell: Address::of(label) }
}

/// `a.` is the player and `b.` the monster. A stat that only others have reads as 0.
fn fighters(cast: &[Character]) -> Vec<Variable> {
    let (player, monsters) = (&cast[PLAYER], &cast[PLAYER + 1..]);
    let most_health = monsters.iter().map(|monster| monster.health).max().unwrap_or(1);
    let mut variables = vec![
        variable("a.health", Range::new(1, player.health), "player_health"),
        variable("b.health", Range::new(1, most_health), "monster_health"),
    ];
    variables.extend(
        player.numbers.iter().map(|(name, value)| variable(&format!("a.{name}"), Range::only(*value), "")),
    );
    let names: BTreeSet<&String> = monsters.iter().flat_map(|monster| monster.numbers.keys()).collect();
    variables.extend(names.into_iter().enumerate().map(|(number, name)| {
        let range = Range::around(monsters.iter().map(|monster| monster.number(name).into()));
        variable(&format!("b.{name}"), range, &label_for("stat", number, name))
    }));
    variables
}

/// What the rules of one game may read.
struct Scope {
    variables: Vec<Variable>,
    fetch: Fetch,
    fetched: Vec<(bool, Field)>,
}

impl Reader<'_> {
    /// Each rule may read `roll`, `bonus` and `armour_class` once those have been worked out.
    pub fn rules(&mut self, item: &CombatData) -> Checked<Rules> {
        let fetch = Fetch { storage: "rule_arguments", ..Fetch::default() };
        let mut scope = Scope { variables: fighters(&self.cast), fetch, fetched: Vec::new() };
        let stats: Vec<Variable> =
            scope.variables.iter().filter(|stat| stat.cell.label.starts_with("stat")).cloned().collect();
        let mut named_rule = |key: pack::Field, name: &str| {
            let routine = self.rule(key.require()?, name, name, &mut scope)?;
            scope.variables.push(variable(name, routine.result, name));
            Ok(routine)
        };
        let (roll, bonus) = (named_rule(item.roll(), "roll")?, named_rule(item.bonus(), "bonus")?);
        let armour_class = named_rule(item.armour_class(), "armour_class")?;
        let mut rules = Rules {
            roll,
            bonus,
            armour_class,
            hit: self.rule(item.hit().require()?, "hit", "hit", &mut scope)?,
            damage: self.rule(item.damage().require()?, "damage", "damage", &mut scope)?,
            miss_damage: self.rule(item.miss_damage().require()?, "miss_damage", "damage", &mut scope)?,
            monster_stats: Vec::new(),
            fetch: scope.fetch,
            fetched: scope.fetched,
        };
        let needs_table = |stat: &Variable| {
            stat.input.range.constant().is_none()
                && rules.all().iter().any(|rule| rule.expr.reads(&stat.input.name))
        };
        rules.monster_stats = stats.into_iter().filter(needs_table).collect();
        Ok(rules)
    }

    /// A fighter's own `Numbers` come before the sheet's.
    fn resolve(&self, name: &str, scope: &mut Scope) -> Expr {
        let is_variable = scope.variables.iter().any(|variable| variable.input.name == name);
        let Some((side @ ("a" | "b"), stat)) = name.split_once('.').filter(|_| !is_variable) else {
            return Expr::name(name);
        };
        match self.engine.as_ref().and_then(|engine| Some((engine, Field::of_fighter(name, &engine.book)?.1)))
        {
            _ if stat == "hp" => Expr::name(format!("{side}.health")),
            Some((engine, field)) => {
                let expr = scope.fetch.field(
                    engine,
                    if side == "a" { imm("PLAYER") } else { "opponent".into() },
                    field,
                );
                scope.fetched.resize(scope.fetch.inputs.len(), (side == "a", field));
                expr
            }
            None => Expr::name(name),
        }
    }

    fn rule(&mut self, text: &Json, name: &str, result: &str, scope: &mut Scope) -> Checked<Routine> {
        let error = |fault: Fault| text.place_of(&fault.span).error(fault.message);
        let mut expr =
            formula::parse(text.text()?).map_err(error)?.substituted(&mut |name| self.resolve(name, scope));
        let fetched = scope
            .fetch
            .inputs
            .iter()
            .zip(&scope.fetch.cells)
            .map(|(input, cell)| Variable { input: input.clone(), cell: cell.clone() });
        let variables: Vec<Variable> = scope.variables.iter().cloned().chain(fetched).collect();
        let known: Vec<&str> = variables.iter().map(|variable| variable.input.name.as_str()).collect();
        // With no monster there is no fight, and so nothing that `b.` could name.
        let unknown = unknown_names(&expr, &known).into_iter().filter(|_| self.cast.len() > 1);
        self.context.warnings.extend(unknown.map(|fault| text.place_of(&fault.span).warning(fault.message)));
        if name == "hit" {
            let not =
                |expr: Expr| Expr { span: expr.span.clone(), kind: Kind::Apply(Operator::Not, vec![expr]) };
            expr = not(not(expr));
        }
        let read = variables.iter().filter(|variable| expr.reads(&variable.input.name));
        let (inputs, cells) = read.map(|variable| (variable.input.clone(), variable.cell.clone())).unzip();
        let labels = Labels {
            segment: "RULES",
            routine: format!("rule_{name}"),
            inputs: cells,
            result: result.to_owned(),
            result_bytes: RESULT_BYTES,
        };
        // A sheet's numbers have wide ranges, so a rule that reads them is held to what its lines can show.
        if scope.fetch.inputs.iter().any(|input| expr.reads(&input.name)) {
            expr = Expr::of(
                Operator::Clamp,
                [expr, Expr::whole(-MAX_FROM_SHEETS), Expr::whole(MAX_FROM_SHEETS)],
            );
        }
        let routine = codegen::compile(expr, inputs, labels, self.context.catalogue.goal).map_err(error)?;
        if !routine.result.within(RESULT_RANGE) {
            let message = format!(
                "this spans {}, and a rule's result must stay within {RESULT_RANGE}; use `clamp`",
                routine.result
            );
            return Err(text.at.error(message));
        }
        self.context.warnings.extend(approximation_notice(&routine).map(|notice| text.at.warning(notice)));
        Ok(routine)
    }
}
