//! The steps that work out a formula, and hand its result to a variable, a flag, an action or a text.

use rpg64_assembler::code::{Expr, Source};
use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{self, Operator};

use super::Story;
use super::scenario::{Insert, Probe, Who, Words};
use super::steps::Writer;
use super::table::{Kind, Value};
use super::texts::{Atom, TextId};
use crate::features::stats::book::Act;
use crate::features::stats::engine::counted;

/// The texts that variables point to when they hold what no `set` line spells.
#[derive(Default)]
pub struct Shown {
    /// Each with a name for saved games.
    pub lasting: Vec<(String, TextId)>,
    /// Those that flags can hold. Empty unless a formula may copy one into a variable.
    flag_words: Vec<TextId>,
}

impl Shown {
    fn note(&mut self, name: String, text: TextId) -> TextId {
        if self.lasting.iter().all(|(_, known)| *known != text) {
            self.lasting.push((name, text));
        }
        text
    }

    pub fn flag_word_count(&self) -> usize {
        self.flag_words.len()
    }

    pub fn add_tables(&self, source: &mut Source) {
        source.split_table("flag_words", self.flag_words.iter().copied().map(Expr::from));
    }
}

impl Story {
    /// The text of a person's name. The hero's may be one that the player has typed.
    pub fn name_of(&self, person: usize) -> TextId {
        self.hero_name.filter(|_| person == 0).unwrap_or(self.view.people[person])
    }
}

impl Writer<'_, '_> {
    /// Leaves the result in `reckoned`.
    pub fn reckon(&mut self, formula: usize) -> Checked<()> {
        let routine = self.story.formula_routine(formula)?;
        self.table.origin.condition = Some(formula);
        self.table.add(Kind::Reckon, [Value::word(routine)]);
        Ok(())
    }

    pub fn reckon_variable(&mut self, variable: usize, formula: usize) -> Checked<()> {
        self.spell_flag_texts(formula)?;
        self.reckon(formula)?;
        let text = self.story.texts.add(vec![Atom::Amount(variable)]);
        let name = format!("the number in {}", self.story.script.variables[variable]);
        let text = self.story.shown.note(name, text);
        self.table.add(Kind::KeepInVariable, [self.number(variable), Value::word(text)]);
        Ok(())
    }

    fn spell_flag_texts(&mut self, formula: usize) -> Checked<()> {
        let Story { script, shown, texts, .. } = &mut *self.story;
        let formula = &script.conditions[formula];
        let may_copy = matches!(formula.expr.kind, formula::Kind::Name(_))
            && matches!(formula.probes[..], [Probe::Flag(_) | Probe::Variable(_)]);
        if may_copy && shown.flag_words.is_empty() {
            for written in &script.flag_texts {
                let text = texts.plain((written.clone(), formula.at.clone()), self.context)?;
                shown.note(format!("the text {}", written.escape_unicode()), text);
                shown.flag_words.push(text);
            }
        }
        Ok(())
    }

    pub fn insert_all(&mut self, words: &Words) -> Checked<()> {
        for &(_, variable, insert) in &words.inserts {
            match insert {
                Insert::Formula(formula) => self.reckon_variable(variable, formula)?,
                Insert::Name(person) => {
                    let name = format!("the name of {}", self.story.engine.book.people[person].id);
                    let text = self.story.name_of(person);
                    self.story.shown.note(name, text);
                    self.table.add(Kind::SetVariable, [self.number(variable), Value::word(text)]);
                }
            }
        }
        Ok(())
    }

    pub fn reckoned_act(&mut self, who: Who, act: &Act, formula: usize) -> Checked<()> {
        if let Act::AddBonus(stat, _) = *act {
            let numerator = self.as_numerator(formula, stat);
            self.reckon(numerator)?;
            let stat = Value::byte(self.story.engine.stat_id(stat));
            self.for_each(who, Kind::AddReckonedBonus, vec![stat]);
            return Ok(());
        }
        self.reckon(formula)?;
        let item = |item: usize| [self.item(counted(Some(item)) as i64)];
        match *act {
            Act::AddItem(added, _) => self.table.add(Kind::AddReckonedItems, item(added)),
            Act::RemoveItem(removed, _) => self.table.add(Kind::RemoveReckonedItems, item(removed)),
            _ => self.for_each(who, Kind::AddReckonedExp, Vec::new()),
        }
        Ok(())
    }

    /// A formula for the same bonus as a numerator, cut to the most that could make a difference.
    fn as_numerator(&mut self, formula: usize, stat: usize) -> usize {
        let Story { script, engine, .. } = &mut *self.story;
        let (low, high) = engine.book.stats[stat].bonus_limits;
        let whole = formula::Expr::whole;
        let mut scaled = script.conditions[formula].clone();
        let within = formula::Expr::of(Operator::Clamp, [scaled.expr, whole(low - high), whole(high - low)]);
        scaled.expr =
            formula::Expr::of(Operator::Multiply, [within, whole(engine.scales[stat].base_denominator)]);
        script.conditions.push(scaled);
        script.conditions.len() - 1
    }
}
