//! Compiles scenarios, and the words of the character sheet, for the runtime's `story` part.

mod code;
mod conditions;
mod novel;
mod packing;
mod picture;
pub mod scenario;
pub mod texts;
pub mod view;
pub mod wrapping;

use std::collections::{BTreeMap, BTreeSet};

use rpg64_assembler::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_runtime::Part;

use crate::emit::assembly::constants;
use crate::features::menu::Context;
use crate::features::stats::engine::Engine;
use crate::pack::Json;
pub use novel::Novel;
use picture::Picture;
use scenario::Script;
use texts::{Atom, TextId, Texts};
use view::View;

/// The texts that the runtime names `word_` and this, with their locale keys.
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
    /// By step.
    pub pictures: BTreeMap<usize, Picture>,
    pub view: View,
    condition_bytes: usize,
    has_dice_formulas: bool,
    code: String,
}

impl Story {
    pub fn compile(
        engine: Engine,
        mut script: Script,
        entries: &[usize],
        title: &Json,
        context: &mut Context,
    ) -> Checked<Self> {
        context.warnings.append(&mut script.warnings);
        let mut texts = Texts::default();
        let mut words = BTreeMap::from([("title", texts.translated(title, context)?)]);
        for (name, key) in WORDS {
            words.insert(name, texts.interface(key, context)?);
        }
        let mut story = Self {
            view: View::read(&engine.book, context)?.map(|name| texts.plain(name, context))?,
            scenes: script.scenes_from(entries),
            engine,
            script,
            texts,
            words,
            step_texts: BTreeMap::new(),
            pictures: BTreeMap::new(),
            condition_bytes: 0,
            has_dice_formulas: false,
            code: String::new(),
        };
        story.compile_script(context)?;
        story.texts.pack(&title.at)?;
        Ok(story)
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

    /// `story_state` starts with the flags, then which scenarios have been played, then the variables.
    pub fn flag_offset(&self, flag: usize) -> usize {
        2 * flag
    }

    fn played_offset(&self, scenario: usize) -> usize {
        self.flag_offset(self.script.flags.len()) + scenario
    }

    fn variable_offset(&self, variable: usize) -> usize {
        self.played_offset(self.script.scenarios.len()) + 2 * variable
    }

    /// These follow the shell's and the engine's.
    pub fn sources(&self) -> Vec<Source> {
        let declarations = constants(&[
            ("SCRIPT_STATE_BYTES", self.variable_offset(self.script.variables.len())),
            ("SCRIPT_VARIABLES", self.variable_offset(0)),
            ("CONDITION_BYTES", self.condition_bytes),
            ("HAS_DICE_FORMULAS", self.has_dice_formulas.into()),
            ("DICE_BY_FORMULA", code::DICE_BY_FORMULA.into()),
            ("HAS_LINE_BREAKS", self.texts.has_line_breaks().into()),
            ("LINE_BREAK", wrapping::LINE_BREAK.into()),
            ("HAS_LEVELS", self.view.has_levels.into()),
            ("SHEET_ROWS", self.view.rows.len()),
        ]);
        let words: String = self.words.iter().map(|(name, text)| format!("word_{name} = {text}\n")).collect();
        let data = format!(
            ".segment \"STORY\"\n{}{}{}{words}",
            self.code,
            self.view.tables(&self.engine),
            self.texts.tables()
        );
        [
            vec![Source::new("the story's constants", declarations)],
            Part::Story.sources(),
            vec![Source::new("the story", data)],
        ]
        .concat()
    }
}

impl crate::features::Feature for Story {
    fn rule_files(&self) -> Vec<rpg64_language::rules::File<'static>> {
        super::rule_files!["unported.rules"]
    }

    fn sources(&self) -> Vec<Source> {
        Story::sources(self)
    }

    fn charge(&self, owners: &mut crate::layout::link::Owners) {
        for (number, scenario) in self.script.scenarios.iter().enumerate() {
            let owner = format!("the text and commands of scenario `{}`", scenario.name);
            owners.charge(format!("scenario{number}"), &owner);
            for text in self.step_texts.range(scenario.steps.clone()).flat_map(|(_, texts)| texts) {
                owners.charge(text.to_string(), &owner);
            }
        }
    }
}
