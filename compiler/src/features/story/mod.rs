//! Scenes, dialogue, and the screens of the sheet and the bag.
//!
//! It takes the script that `scenario` has read, and gives the tables of steps and the packed texts that the files
//! in `rules` play and show.
//!
//! | Modules | Job |
//! |---|---|
//! | `steps`, `numbers`, `table`, `conditions`, `picture` | Scenarios as tables, and their formulas |
//! | `texts`, `packing`, `windows`, `wrapping`, `view` | Texts, and what the sheet lists |
//! | `parts` | Cutting all that into parts, for a disk or a cartridge |
//! | `places`, `saved` | What saved games need |
//! | `phrases`, `coding` | Packing long texts |
//! | `choices`, `scrolling` | Choices that outgrow their page |
//! | `host`, `printer`, `locator` | The host's work for the drivers |
//! | `route`, `laws`, `bot`, `meddle` | Verification in play |

pub mod bot;
mod choices;
mod coding;
mod conditions;
mod host;
pub mod kinds;
mod laws;
mod locator;
mod meddle;

mod numbers;
mod packing;
pub mod parts;
mod phrases;
mod picture;
mod places;
mod printer;
mod route;
mod saved;
pub mod scenario;
mod scrolling;
mod steps;
pub mod table;
#[cfg(test)]
mod tests;
pub mod texts;
pub mod view;
pub mod windows;
pub mod wrapping;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use rpg64_assembler::code::{Expr, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::{File, Interpreter};
use rpg64_runtime::{Helper, Part};

use super::bench::{Build, Driven, DriverCall, Report};
use super::menu::Context;
use super::naming::Naming;
use super::parts::{Parts, segment};
use super::stats::engine::Engine;
use super::{Constant, Feature, Witness, constants, rule_files};
use crate::layout::link::Owners;
use crate::pack::Json;
use locator::{Locator, Piece};

pub use saved::Shortcut;
use scenario::Script;
pub use steps::NO_SCENE;
use table::{Kind, Table};
use texts::{Atom, TextId, Texts};
use view::View;
use windows::Windows;

use super::menu::keys::Actions;

/// The texts that the rules name `word_` and this, with their locale keys.
const WORDS: [(&str, &str); 13] = [
    ("dialogue_keys", "ui/dialogue_keys"),
    ("sheet_keys", "ui/sheet_keys"),
    ("final_keys", "ui/final_keys"),
    ("bag_keys", "ui/bag_keys"),
    ("check", "ui/check"),
    ("success", "checks/success"),
    ("failure", "checks/failure"),
    ("level", "ui/level"),
    ("exp", "ui/exp"),
    ("equipment", "ui/equipment"),
    ("skills", "ui/skills"),
    ("bag", "ui/bag"),
    ("cannot_use", "ui/cannot_use"),
];

pub struct Story {
    pub engine: Engine,
    pub script: Script,
    /// Those that can be reached. No others are compiled.
    pub scenes: BTreeSet<usize>,
    pub texts: Texts,
    pub words: BTreeMap<&'static str, TextId>,
    /// The texts of each step, in the order in which they are written.
    pub step_texts: BTreeMap<usize, Vec<TextId>>,
    pub view: View,
    pub windows: Windows,
    /// `None` in a layout that has none.
    pub parts: Option<Parts>,
    copies: parts::Copies,
    /// Verification may then play it for as long as it likes, and change what it must to reach a branch.
    pub is_the_whole_game: bool,
    /// In order, the scenarios that play once or that another waits for. With saves it is all of them, since a
    /// later build may wait for any.
    marked_scenarios: Vec<usize>,
    pub has_saves: bool,
    /// For each scenario that others follow in its scene, the step at which the scene goes on.
    scene_rests: Vec<(usize, Expr)>,
    tables: Vec<Table>,
    table_locator: Locator,
    /// The routines that gather a condition's inputs, and the most bytes that those take.
    gatherers: Vec<conditions::Gatherer>,
    argument_bytes: usize,
    dice_routines: Vec<conditions::DiceRoutine>,
    /// In screen codes, in the order of `NAMED_KEYS`.
    key_names: Vec<Vec<u8>>,
    has_long_choices: bool,
    hero_name: Option<TextId>,
    shown: numbers::Shown,
    /// The verbs of the errands that can be reached.
    errands: BTreeSet<&'static str>,
    /// Those of other features, each as its place in the script and its routine.
    numbered_conditions: Vec<(usize, String)>,
}

/// What other features add to a story.
#[derive(Default)]
pub struct Additions {
    pub texts: Texts,
    /// In place of the name in the hero's file.
    pub hero_name: Option<TextId>,
    pub has_portraits: bool,
    /// Then the names that they list are kept unpacked, which prints faster.
    pub has_forms: bool,
}

impl Story {
    pub fn compile(
        engine: Engine,
        mut script: Script,
        additions: Additions,
        entries: &[usize],
        title: &Json,
        context: &mut Context,
    ) -> Checked<Self> {
        context.warnings.append(&mut script.warnings);
        let Additions { mut texts, hero_name, has_portraits, has_forms } = additions;
        let mut words = BTreeMap::from([("title", texts.translated(title, context)?)]);
        for (name, key) in WORDS {
            let key = if name == "bag_keys" && context.actions == Actions::OfAWorld {
                "ui/world/bag_keys"
            } else {
                key
            };
            words.insert(name, texts.interface(key, context)?);
        }
        let has_saves = context.slots > 0;
        if has_saves {
            words.insert("floor", texts.interface("ui/saves/floor", context)?);
        }
        let mut story = Self {
            view: View::read(&engine.book, context)?.map(|name| texts.plain(name, context))?,
            windows: Windows::new(context.frames.has_scenery, has_portraits),
            scenes: script.scenes_from(entries),
            marked_scenarios: marked_scenarios(&script, has_saves),
            has_saves,
            scene_rests: Vec::new(),
            engine,
            script,
            texts,
            words,
            step_texts: BTreeMap::new(),
            parts: None,
            copies: parts::Copies::default(),
            is_the_whole_game: false,
            tables: Vec::new(),
            table_locator: Locator::default(),
            gatherers: Vec::new(),
            argument_bytes: 0,
            dice_routines: Vec::new(),
            key_names: Vec::new(),
            has_long_choices: false,
            hero_name,
            shown: numbers::Shown::default(),
            errands: BTreeSet::new(),
            numbered_conditions: Vec::new(),
        };
        if has_forms {
            story.view.items.iter().chain(&story.view.skills).for_each(|name| story.texts.hasten(*name));
        }
        story.compile_script(context)?;
        story.has_long_choices = story.may_a_choice_outgrow_its_page()?;
        if story.has_long_choices {
            story.words.insert("more_options", story.texts.interface("ui/more_options", context)?);
        }
        story.texts.pack(context.catalogue.is_short_of_memory, &title.at)?;
        story.key_names = context.key_names(&title.at)?;
        story.locate_tables();
        Ok(story)
    }

    fn locate_tables(&mut self) {
        let piece =
            |table: &Table| Piece { label: table.label.clone(), part: table.part, bytes: table.bytes };
        self.table_locator = Locator::new(self.tables.iter().map(piece));
    }

    /// The screen codes of a text that has no variables.
    pub fn codes(&self, text: TextId) -> Vec<u8> {
        self.texts
            .atoms(text)
            .iter()
            .filter_map(|atom| if let Atom::Glyph(code) = atom { Some(*code) } else { None })
            .collect()
    }

    /// The scenarios that can be reached.
    pub fn scenarios(&self) -> BTreeSet<usize> {
        self.scenes.iter().flat_map(|scene| &self.script.scenes[*scene].scenarios).copied().collect()
    }

    fn has_numbers(&self) -> bool {
        let mut rows = self.tables.iter().flat_map(|table| &table.rows);
        rows.any(|row| row.kind == Kind::KeepInVariable) || !self.script.variables_in_formulas().is_empty()
    }

    fn data(&self) -> Source {
        let mut source = Source::named("the story");
        source.segment("BSS").variable(conditions::ARGUMENTS, self.argument_bytes);
        for table in &self.tables {
            source.segment(segment(table.part)).data(&table.label, table.data());
        }
        self.add_copied_texts(&mut source);
        source.segment("STORY");
        let people = (0..self.engine.book.cast()).map(|person| self.name_of(person));
        self.view.add_tables(&self.engine, people, &mut source);
        self.shown.add_tables(&mut source);
        source
            .split_table("numbered_conditions", self.numbered_conditions.iter().map(|(_, routine)| routine));
        self.texts.add_tables(&mut source);
        source.constants(self.words.iter().map(|(name, text)| (format!("word_{name}"), text)));
        source
    }
}

fn marked_scenarios(script: &Script, has_saves: bool) -> Vec<usize> {
    let awaited = script.scenarios.iter().filter_map(|scenario| scenario.after);
    let played_once =
        (0..script.scenarios.len()).filter(|number| has_saves || script.scenarios[*number].is_one_run);
    Vec::from_iter(BTreeSet::from_iter(awaited.chain(played_once)))
}

impl Feature for Story {
    fn rule_files(&self) -> Vec<File<'static>> {
        let mut files = rule_files![
            "rules/print.rules",
            "rules/dialogue.rules",
            "rules/step_kinds.rules",
            "rules/steps.rules",
            "rules/numbers.rules",
            "rules/choice.rules",
            "rules/check.rules",
            "rules/picture.rules",
            "rules/sheet_screen.rules",
            "rules/bag_screen.rules"
        ];
        if self.has_long_choices {
            files.extend(rule_files!["rules/long_choice.rules"]);
        }
        files
    }

    fn constants(&self) -> Vec<Constant> {
        let mut given = constants([
            ("FLAGS", self.script.flags.len()),
            ("MARKED_SCENARIOS", self.marked_scenarios.len()),
            ("VARIABLES", self.script.variables.len()),
            ("MAX_OPTIONS", self.most_options().max(choices::OPTION_DIGITS)),
            ("HAS_LONG_CHOICES", self.has_long_choices.into()),
            ("HAS_LEVELS", self.view.has_levels.into()),
            ("SHEET_ROWS", self.view.rows.len()),
            ("NUMBERS", if self.has_numbers() { self.script.variables.len() } else { 0 }),
            ("FLAG_WORDS", self.shown.flag_word_count()),
            ("NUMBERED_CONDITIONS", self.numbered_conditions.len()),
            ("HAS_WORLD", 0),
            ("TALK_LINES", self.windows.talk().rows.len()),
            ("TALK_COLUMNS", self.windows.talk().columns),
            ("KEEP_LINES", self.windows.kept_lines()),
            ("KEPT_CELLS", super::bench::screen::CELLS - self.windows.first_kept_cell()),
        ]);
        for (verb, number) in scenario::verbs().zip(0..) {
            let name = scenario::errand_constant(verb.name);
            given.extend([(format!("USES_{name}"), self.errands.contains(verb.name).into()), (name, number)]);
        }
        let mut used =
            BTreeSet::from_iter(self.tables.iter().flat_map(|table| &table.rows).map(|row| row.kind));
        // Verification switches scenes from outside, to reach every part.
        used.extend(self.parts.as_ref().map(|_| Kind::SwitchScene));
        given.extend(
            Kind::ALL.iter().map(|kind| (format!("USES_{}", kind.name()), used.contains(kind).into())),
        );
        given
    }

    fn sources(&self) -> Vec<Source> {
        let mut settings = Source::named("the story's constants");
        settings.constant("HAS_LINE_BREAKS", self.texts.has_line_breaks());
        settings.constant("HAS_CODED_TEXTS", self.texts.are_coded());
        settings.constant("LINE_BREAK", wrapping::LINE_BREAK);
        settings.constant("HAS_QUICK_TEXTS", self.texts.are_any_quick());
        self.windows.add_tables(settings.segment("RODATA"));
        [vec![settings], Part::Story.sources(), vec![self.data(), self.gatherers()]].concat()
    }

    fn name_state(&self, naming: &mut Naming) {
        self.name_saved_state(naming);
    }

    fn helpers(&self) -> Vec<Helper> {
        vec![Helper::new("divide", 4, 2)]
    }

    fn charge(&self, owners: &mut Owners) {
        for (number, scenario) in self.script.scenarios.iter().enumerate() {
            let owner = format!("the text and commands of scenario `{}`", scenario.name);
            owners.charge(format!("scenario{number}"), &owner);
            for text in self.step_texts.range(scenario.steps.clone()).flat_map(|(_, texts)| texts) {
                owners.charge(text.to_string(), &owner);
            }
        }
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        match call.name {
            "condition_holds" => Some(self.condition_holds(call)),
            "numbered_condition_holds" => Some(self.numbered_condition_holds(call)),
            "formula_reckon" => Some(self.reckon(call)),
            "check_dice_roll" => Some(self.roll_check(call)),
            _ => self.print(call).map(|printed| printed.map(|()| 0)),
        }
    }

    fn blame(&self, rules: &Interpreter) -> Option<Diagnostic> {
        self.silent_loop(rules)
    }

    fn check(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        let Some(parts) = &self.parts else { return Ok(Report::default()) };
        parts.enter_each(build, rng, |bench, part, rng| self.try_part(bench, part, rng))
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(bot::Reader::new(self)))
    }
}
