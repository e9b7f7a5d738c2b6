//! Turns the script's scenes and scenarios into tables of steps, and adds their texts and formulas to the story.

use std::collections::BTreeMap;

use rpg64_assembler::code::Expr;
use rpg64_language::diagnostics::Checked;

use super::Story;
use super::picture::Picture;
use super::places::Place;
use super::scenario::{Check, Choice, Command, Errand, Step, Who, Words, errand_constant};
use super::table::{Kind, Origin, Table, Value};
use super::texts::{NO_TEXT, TextId};
use super::wrapping::wrap;
use crate::emit::assembly::label_for;
use crate::features::menu::Context;
use crate::features::naming::name_bytes;
use crate::features::stats::book::Act;
use crate::features::stats::engine::{NONE, counted};

pub const NO_SCENE: usize = 0;
/// With no more flags, marks or variables than this, the number of one takes a byte.
const MOST_SHORT_NUMBERS: usize = 256;

fn step_label(step: usize) -> String {
    format!("@step{step}")
}

fn fork(targets: [usize; 2]) -> [Value; 2] {
    targets.map(|target| Value::word(step_label(target)))
}

impl Story {
    /// The address of a scenario's first step.
    pub(super) fn scenario_start(&self, scenario: usize) -> Expr {
        self.script.scenario_label(scenario).into()
    }

    pub(super) fn compile_script(&mut self, context: &mut Context) -> Checked<()> {
        let mut places = BTreeMap::new();
        for scenario in self.scenarios().into_iter().filter(|_| self.has_saves) {
            places.insert(scenario, self.script.places(self.script.scenarios[scenario].steps.clone())?);
        }
        // Steps are lent out, so that texts and formulas can be added while they are read.
        let steps = std::mem::take(&mut self.script.steps);
        for scenario in self.scenarios() {
            let table = Table::new(self.script.scenario_label(scenario), Some(scenario));
            let table =
                Writer { story: self, context, table }.scenario(scenario, &steps, places.get(&scenario))?;
            self.tables.push(table);
        }
        self.script.steps = steps;
        let scenes =
            Vec::from_iter(self.scenes.clone().into_iter().filter_map(|scene| self.scene_table(scene)));
        self.tables.extend(scenes);
        Ok(())
    }

    /// Before each scenario it switches to the rest of itself, which the scenario's own switch then overrides.
    /// A scene of one scenario needs no table.
    fn scene_table(&mut self, number: usize) -> Option<Table> {
        let scene = &self.script.scenes[number];
        let (last, earlier) = scene.scenarios.split_last().filter(|_| scene.scenarios.len() > 1)?;
        let mut table = Table::new(label_for("scene", number, &scene.name), None);
        for scenario in earlier {
            let rest = format!("@after{scenario}");
            table.add(Kind::SwitchScene, [Value::word(&rest)]);
            table.add(Kind::Goto, [Value::word(self.script.scenario_label(*scenario))]);
            table.mark(&rest);
            self.scene_rests.push((*scenario, Expr::from(&table.label) + table.bytes));
        }
        table.add(Kind::Goto, [Value::word(self.script.scenario_label(*last))]);
        Some(table)
    }
}

/// Writes one scenario's table.
pub(super) struct Writer<'w, 'c> {
    pub story: &'w mut Story,
    pub context: &'w mut Context<'c>,
    pub table: Table,
}

impl Writer<'_, '_> {
    /// `places` are given in a game with saves.
    fn scenario(mut self, scenario: usize, steps: &[Step], places: Option<&Vec<Place>>) -> Checked<Table> {
        let own_steps = self.story.script.scenarios[scenario].steps.clone();
        let count = places.map_or(0, Vec::len);
        let link = |place: usize| {
            if place < count { format!("@place{place}") } else { step_label(own_steps.end - 1) }
        };
        if let Some(mark) = places.and(self.mark_of(scenario)) {
            self.table.origin.step = own_steps.start;
            self.place(mark as u32, link(0));
        }
        self.header(scenario)?;
        let mut places = places.into_iter().flatten().enumerate().peekable();
        for step in own_steps.clone() {
            self.table.origin = Origin { step, starts_step: true, ..Origin::default() };
            self.table.mark(&step_label(step));
            while let Some((number, place)) = places.next_if(|(_, place)| place.step == step) {
                self.table.mark(&link(number));
                self.place(place.name, link(number + 1));
            }
            self.command(&steps[step].command)?;
        }
        Ok(self.table)
    }

    fn place(&mut self, name: u32, next: String) {
        self.table.add(Kind::Place, name_bytes(name).map(Value::byte).chain([Value::word(next)]));
    }

    /// Goes to the end at once unless the scenario is due.
    fn header(&mut self, number: usize) -> Checked<()> {
        let scenario = &self.story.script.scenarios[number];
        let end = step_label(scenario.steps.end - 1);
        let own_mark = self.mark_of(number);
        let condition = scenario.condition;
        self.table.origin.step = scenario.steps.start;
        if let Some(mark) = own_mark.filter(|_| scenario.is_one_run) {
            self.table.add(Kind::WhenPlayed, [self.number(mark), Value::word(&end), Value::word("@is_new")]);
            self.table.mark("@is_new");
        }
        if let Some(mark) = scenario.after.and_then(|earlier| self.mark_of(earlier)) {
            self.table.add(Kind::WhenPlayed, [self.number(mark), Value::word("@is_next"), Value::word(&end)]);
            self.table.mark("@is_next");
        }
        if let Some(condition) = condition {
            self.when(condition, [Value::word("@is_due"), Value::word(&end)])?;
            self.table.mark("@is_due");
        }
        if let Some(mark) = own_mark.filter(|_| self.story.script.scenarios[number].is_written) {
            self.table.add(Kind::MarkPlayed, [self.number(mark)]);
        }
        Ok(())
    }

    fn mark_of(&self, scenario: usize) -> Option<usize> {
        self.story.marked_scenarios.binary_search(&scenario).ok()
    }

    /// That of a flag, a mark or a variable.
    pub fn number(&self, number: usize) -> Value {
        let script = &self.story.script;
        let most = script.flags.len().max(script.variables.len()).max(self.story.marked_scenarios.len());
        if most > MOST_SHORT_NUMBERS { Value::word(number) } else { Value::byte(number) }
    }

    pub fn item(&self, number: i64) -> Value {
        if self.story.engine.book.item_bytes() > 1 { Value::word(number) } else { Value::byte(number) }
    }

    fn command(&mut self, command: &Command) -> Checked<()> {
        match command {
            Command::Nothing => {}
            Command::Say { words, waits } => {
                let text = self.text(words)?;
                self.table.add(if *waits { Kind::Say } else { Kind::SayAndGoOn }, [Value::word(text)]);
            }
            Command::Title(words) => self.heading(words)?,
            Command::Draw(metatile) => {
                let picture = Picture::read(self.story.windows.talk().columns, metatile, self.context)?;
                self.table.add(Kind::Picture, picture.bytes().into_iter().map(Value::byte));
            }
            Command::Choose { prompt, choices } => self.choice(prompt.as_ref(), choices)?,
            Command::Goto(target) => self.table.add(Kind::Goto, [Value::word(step_label(*target))]),
            Command::When(condition, targets) => self.when(*condition, fork(*targets))?,
            Command::Check(check, targets) => self.check(check, *targets)?,
            Command::SetFlag(flag, value) => {
                self.table.add(Kind::SetFlag, [self.number(*flag), Value::word(value & 0xFFFF)]);
            }
            Command::SetVariable { variable, words, number } => {
                let text = self.text(words)?;
                self.table.add(Kind::SetVariable, [self.number(*variable), Value::word(text)]);
                if let Some(number) = number {
                    self.table.add(Kind::SetNumber, [self.number(*variable), Value::word(number & 0xFFFF)]);
                }
            }
            Command::ReckonFlag(flag, formula) => {
                self.reckon(*formula)?;
                self.table.add(Kind::KeepInFlag, [self.number(*flag)]);
            }
            Command::ReckonVariable(variable, formula) => self.reckon_variable(*variable, *formula)?,
            Command::ReckonedAct { who, act, formula } => self.reckoned_act(*who, act, *formula)?,
            Command::Errand(errand) => self.errand(errand),
            Command::SwitchScene(scene) => {
                let next = scene.map_or(NO_SCENE.into(), |scene| self.story.script.scene_label(scene));
                self.table.add(Kind::SwitchScene, [Value::Word(next)]);
            }
            Command::Act(who, act) => self.act(*who, act),
            Command::Give { who, item, slot } => {
                self.for_each(
                    *who,
                    Kind::Give,
                    vec![self.item(counted(Some(*item)) as i64), Value::byte(slot.unwrap_or(NONE))],
                );
            }
            Command::End => self.table.add(Kind::End, []),
        }
        Ok(())
    }

    fn errand(&mut self, errand: &Errand) {
        let Some(plan) = &errand.plan else {
            let message = format!("`{}` is skipped: it is for a game with maps", errand.verb);
            self.context.warnings.push(errand.at.warning(message));
            return self.table.add(Kind::Goto, [Value::word(step_label(self.table.origin.step + 1))]);
        };
        self.story.errands.insert(errand.verb);
        let number = Value::byte(errand_constant(errand.verb));
        self.table.add(Kind::Errand, [number].into_iter().chain(plan.values.iter().cloned()));
    }

    fn noted(&mut self, text: TextId) -> TextId {
        self.story.step_texts.entry(self.table.origin.step).or_default().push(text);
        text
    }

    /// Adds the rows that work out what it shows.
    fn text(&mut self, words: &Words) -> Checked<TextId> {
        self.insert_all(words)?;
        let text = self.story.texts.words(words, &self.story.script.variables, self.context)?;
        Ok(self.noted(text))
    }

    fn heading(&mut self, words: &Words) -> Checked<()> {
        let text = self.text(words)?;
        let area = self.story.windows.heading();
        if wrap(&self.story.codes(text), area.columns).len() > area.rows.len() {
            let message = format!(
                "a heading has room for {}, so the rest is cut off",
                ["one line", "2 lines"][area.rows.len() - 1]
            );
            self.context.warnings.push(words.at.warning(message));
        }
        self.table.add(Kind::Heading, [Value::word(text)]);
        Ok(())
    }

    fn when(&mut self, condition: usize, fork: [Value; 2]) -> Checked<()> {
        let routine = self.story.condition_routine(condition, self.context.warnings)?;
        self.table.origin.condition = Some(condition);
        self.table.add(Kind::When, std::iter::once(Value::word(routine)).chain(fork));
        Ok(())
    }

    fn choice(&mut self, prompt: Option<&Words>, choices: &[Choice]) -> Checked<()> {
        if choices.is_empty() {
            return Ok(());
        }
        let step = self.table.origin.step;
        let prompt = prompt.map(|words| self.text(words)).transpose()?;
        for (place, choice) in choices.iter().enumerate() {
            let text = self.text(&choice.words)?;
            let listed = format!("@option{step}_{place}");
            let passed = format!("@after{step}_{place}");
            if let Some(condition) = choice.condition {
                self.when(condition, [Value::word(&listed), Value::word(&passed)])?;
            }
            self.table.mark(&listed);
            self.table.origin.option = Some(place);
            self.table.add(Kind::Option, [Value::word(text), Value::word(step_label(choice.target))]);
            self.table.mark(&passed);
        }
        self.table.add(Kind::Choose, [prompt.map_or(Value::word(NO_TEXT), Value::word)]);
        Ok(())
    }

    fn check(&mut self, check: &Check, targets: [usize; 2]) -> Checked<()> {
        let name = match check.stat.and_then(|stat| self.story.engine.book.stats[stat].item.as_ref()) {
            Some(item) => self.context.name_of(item.name())?,
            None => (check.written_stat.text()?.to_owned(), check.written_stat.at.clone()),
        };
        let name = self.story.texts.plain(name, self.context)?;
        let record = [
            Value::Amount(check.bonus),
            Value::Amount(check.difficulty),
            Value::word(self.noted(name)),
            Value::byte(check.stat.map_or(NONE, |stat| self.story.engine.stat_id(stat))),
            Value::word(self.story.dice_routine(self.table.origin.step, &check.roll)?),
            Value::byte(check.is_quiet),
        ];
        self.table.add(Kind::Select, [Value::byte(check.person)]);
        self.table.add(Kind::Check, record.into_iter().chain(fork(targets)));
        Ok(())
    }

    fn act(&mut self, who: Who, act: &Act) {
        let arguments = self.story.engine.call(act).arguments;
        let byte = |place: usize| Value::byte(arguments[place]);
        let count = || Value::word(arguments[1]);
        let item = arguments.first().map(|item| self.item(*item));
        match act {
            // The bag is the whole party's.
            Act::AddItem(..) => self.table.add(Kind::AddItem, item.into_iter().chain([count()])),
            Act::RemoveItem(..) => self.table.add(Kind::RemoveItem, item.into_iter().chain([count()])),
            Act::AddBonus(..) => {
                self.for_each(who, Kind::AddBonus, vec![byte(0), Value::Amount(arguments[1])])
            }
            Act::SetArchetype(_) => self.for_each(who, Kind::SetArchetype, vec![byte(0)]),
            Act::AddExp(_) => self.for_each(who, Kind::AddExp, vec![Value::Amount(arguments[0])]),
            Act::RestoreAll => self.for_each(who, Kind::RestoreAll, Vec::new()),
            Act::RestoreHealth => self.for_each(who, Kind::RestoreHealth, Vec::new()),
            Act::RestorePool(_) => self.for_each(who, Kind::RestorePool, vec![byte(0)]),
            Act::Equip { give: false, .. } => {
                self.for_each(who, Kind::Equip, item.into_iter().chain([byte(1)]).collect())
            }
            Act::Unequip(_) => self.for_each(who, Kind::Unequip, vec![byte(0)]),
            Act::Join => self.for_each(who, Kind::Join, Vec::new()),
            Act::Equip { give: true, .. } | Act::UseItem(_) | Act::UseSkill { .. } => {
                unreachable!("no command of a scenario does this")
            }
        }
    }

    /// A row that is played with each character in turn selected.
    pub fn for_each(&mut self, who: Who, kind: Kind, values: Vec<Value>) {
        if let Who::Person(person) = who {
            self.table.add(Kind::Select, [Value::byte(person)]);
            return self.table.add(kind, values);
        }
        let step = self.table.origin.step;
        let again = format!("@member{step}");
        self.table.add(Kind::Select, [Value::byte(0)]);
        self.table.mark(&again);
        self.table.add(kind, values);
        self.table.add(Kind::NextMember, [Value::word(again), Value::word(step_label(step + 1))]);
    }
}
