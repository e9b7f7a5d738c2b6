//! Scenarios, read into one script of steps.
//!
//! `scanner` cuts a line into parts, its command takes those that it needs from an `Unread`, and whatever is
//! left there is reported. So a command cannot pass over anything in silence.

mod actions;
mod bonuses;
mod cast;
mod checks;
mod commands;
mod condition;
mod errands;
mod file;
mod flags;
mod header;
mod line;
mod loops;
mod names;
mod order;
mod quotes;
mod reckoning;
mod scanner;
mod scenes;
mod unfolding;
mod unread;
pub mod values;
mod words;

use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, Diagnostic, Location, gather};
use rpg64_language::formula::Expr;

use crate::features::stats::book::{Act, Book};
use crate::features::story::kinds::MetatileData;
use crate::pack::{Json, Source};
pub use cast::player;
pub use checks::Roll;
pub use errands::{Errand, ErrandPlan, Manner, Meaning, Terms, Verb, Vocabulary, errand_constant, verbs};
pub use file::{File, MAX_LINES, Origin};
use flags::Flag;
pub use flags::{FLAG_NUMBERS, STORED_NUMBERS};
use line::Line;
pub use loops::SILENT_LOOP;
use names::Names;
use scenes::Scene;
pub use unread::Unread;

#[derive(Clone, Copy)]
pub enum Who {
    Person(usize),
    Party,
}

/// Something that a condition reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Probe {
    Flag(usize),
    Variable(usize),
    Count { item: usize },
    Stat { person: usize, stat: usize },
    Level { person: usize },
    IsArchetype { person: usize, archetype: usize },
    Wears { person: usize, item: usize },
}

/// Or a formula that gives a number.
#[derive(Clone)]
pub struct Condition {
    /// Each name in it is a place in `probes`.
    pub expr: Expr,
    pub probes: Vec<Probe>,
    pub at: Location,
}

/// A text in the chosen language.
#[derive(Clone)]
pub struct Words {
    pub text: String,
    pub at: Location,
    /// Whether `${name}` stands for a variable.
    pub has_variables: bool,
    /// As the line itself has it.
    pub untranslated: String,
    /// What stands in a `${...}`, the variable that is to hold it, and where that gets it from.
    pub inserts: Vec<(String, usize, Insert)>,
}

#[derive(Clone, Copy)]
pub enum Insert {
    /// A place in `Script::conditions`.
    Formula(usize),
    /// That of a person.
    Name(usize),
}

impl Words {
    pub fn plain(text: &str, at: &Location) -> Self {
        let text = text.to_owned();
        Self { untranslated: text.clone(), text, at: at.clone(), has_variables: false, inserts: Vec::new() }
    }
}

pub struct Choice {
    pub words: Words,
    pub condition: Option<usize>,
    pub target: usize,
}

pub struct Check {
    pub person: usize,
    pub stat: Option<usize>,
    pub written_stat: Json,
    pub difficulty: i64,
    pub bonus: i64,
    pub roll: Roll,
    pub is_quiet: bool,
}

/// Targets are places in `Script::steps`; a pair of them is for success and failure.
pub enum Command {
    Nothing,
    Say {
        words: Words,
        waits: bool,
    },
    Title(Words),
    /// A metatile.
    Draw(MetatileData),
    Choose {
        prompt: Option<Words>,
        choices: Vec<Choice>,
    },
    Goto(usize),
    When(usize, [usize; 2]),
    Check(Box<Check>, [usize; 2]),
    SetFlag(usize, i64),
    SetVariable {
        variable: usize,
        words: Words,
        /// What formulas read in it, if any does.
        number: Option<i64>,
    },
    /// These two set one to a formula, which is a place in `Script::conditions`.
    ReckonFlag(usize, usize),
    ReckonVariable(usize, usize),
    /// The formula gives the act's amount.
    ReckonedAct {
        who: Who,
        act: Act,
        formula: usize,
    },
    Errand(Box<Errand>),
    /// With no scene, the story ends.
    SwitchScene(Option<usize>),
    Act(Who, Act),
    /// Puts a new item in the bag, and from there on the character, if that one may wear it.
    Give {
        who: Who,
        item: usize,
        slot: Option<usize>,
    },
    End,
}

pub struct Step {
    pub command: Command,
    pub at: Location,
}

pub struct Scenario {
    pub name: String,
    /// The last is an `End`.
    pub steps: std::ops::Range<usize>,
    pub condition: Option<usize>,
    /// The scenario that must have been played before.
    pub after: Option<usize>,
    pub is_one_run: bool,
    /// Only a game with saves reads it.
    pub save_allowed: Option<Json>,
    /// A call or a map's event plays its lines.
    is_borrowed: bool,
    /// An author has written it as a file, so that others may wait for it.
    pub is_written: bool,
    /// A feature has put it first in a scene.
    pub is_an_opening: bool,
}

impl Scenario {
    pub fn allows_saving(&self) -> Checked<bool> {
        self.save_allowed.as_ref().map_or(Ok(false), values::truth)
    }
}

#[derive(Default)]
pub struct Script {
    pub scenes: Vec<Scene>,
    pub scenarios: Vec<Scenario>,
    pub steps: Vec<Step>,
    pub conditions: Vec<Condition>,
    pub flags: Vec<Flag>,
    /// Those that flags can hold, from the one with the highest number down.
    pub flag_texts: Vec<String>,
    pub variables: Vec<String>,
    /// The places in `conditions` of those that `read` was given.
    pub given_conditions: Vec<usize>,
    /// About the names that scenes were asked for by, here or anywhere else in the packs.
    pub warnings: Vec<Diagnostic>,
    names: Names,
}

/// Each neighbouring module adds the part of the language that it is named for.
pub struct Reader<'a, 'b> {
    script: Script,
    book: &'a mut Book,
    pub source: &'a mut Source<'b>,
    /// By their names in lower case.
    flag_places: BTreeMap<String, usize>,
    /// The texts that flags can hold, with the number that each is stored as.
    flag_texts: BTreeMap<String, i64>,
    /// For a scenario, those in the lines that events add to it.
    labels_of_borrowers: BTreeMap<usize, Vec<Line>>,
    lines_read: usize,
    /// Those of the line or the choice that is being read.
    inserts: usize,
    is_setting_a_variable: bool,
}

impl Script {
    /// The book gains the people that scenarios name. It has the player already.
    /// `conditions` are those of other features.
    pub fn read(files: &[File], conditions: &[Json], book: &mut Book, source: &mut Source) -> Checked<Self> {
        let script = Self::with_scenes(files, source.catalogue)?;
        let mut reader = Reader {
            script,
            book,
            source,
            flag_places: BTreeMap::new(),
            flag_texts: BTreeMap::new(),
            labels_of_borrowers: BTreeMap::new(),
            lines_read: 0,
            inserts: 0,
            is_setting_a_variable: false,
        };
        reader.note_the_labels_of_borrowers(files);
        files.iter().flat_map(|file| &file.lines).for_each(|line| reader.declare(line));
        gather((0..files.len()).map(|number| reader.read_scenario(number, files)))?;
        reader.script.given_conditions =
            gather(conditions.iter().map(|written| reader.outer_condition(written)))?;
        reader.number_the_texts_of_variables()?;
        let script = reader.script;
        gather([bonuses::make_room(&script.steps, book), script.refuse_silent_loops()])?;
        Ok(script)
    }

    /// `name` is in lower case.
    pub fn flag_called(&self, name: &str) -> Option<usize> {
        self.flags.iter().position(|flag| flag.name == name)
    }

    pub fn lets_join(&self, person: usize) -> bool {
        self.steps
            .iter()
            .any(|step| matches!(step.command, Command::Act(Who::Person(who), Act::Join) if who == person))
    }
}

impl Reader<'_, '_> {
    /// Notes the flag or variable that a line sets, since any scenario may read it.
    /// A fault in the line is reported later, when it is read as a step.
    fn declare(&mut self, line: &Line) {
        match line.command.as_str() {
            "flag" => _ = self.declare_flag(&mut Unread::of(line)),
            "set" | "cset" => _ = self.variable_set_by(&mut Unread::of(line)),
            "action" => _ = line.peek(errands::FLAG_ARGUMENT).map(|name| self.flag_with_value(name, 1)),
            _ => {}
        }
    }

    fn read_scenario(&mut self, number: usize, files: &[File]) -> Checked<()> {
        let first = self.script.steps.len();
        let (file, lines) = (&files[number], self.unfolded(number, files)?);
        self.read_steps(&lines, &file.at)?;
        self.script.scenarios[number].steps = first..self.script.steps.len();
        self.script.scenarios[number].condition =
            file.header.condition.as_ref().map(|text| self.outer_condition(text)).transpose()?;
        Ok(())
    }

    pub fn warn(&mut self, at: &Location, message: impl Into<String>) {
        self.source.warnings.push(at.warning(message));
    }
}
