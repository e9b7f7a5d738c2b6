//! Compiles a rule book to 6502 code: sheets, exp curves and skills, and the tables around them.

mod calls;
pub mod fetch;
mod fighters;
pub mod record;
mod scales;
mod sheet;
mod skills;
mod tables;

use rpg64_assembler::{Image, Source};
use rpg64_backend::codegen::{self, Routine};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::{Helper, Part, memory};

use super::book::Book;
use crate::layout::link::link_error;
pub use calls::NONE;
use record::Record;
pub use scales::Scale;

const ENTRIES: &str = "characters_reset character_select party_join archetype_set exp_add stat_add restore_all \
    equip_put equip_remove item_add item_remove item_use stat_rounded stat_gain pool_rounded dice_state";

pub struct Engine {
    pub book: Book,
    /// One for each stat.
    pub scales: Vec<Scale>,
    pub record: Record,
    pub routines: Vec<Routine>,
    /// Records besides the people's, for copies of them.
    pub spare_records: usize,
    /// The routine that works out the amount of `skill`.
    pub skill_formula: String,
    /// What formulas read of `a.` and `b.`.
    fighter_fields: Vec<record::Field>,
    /// The generated code that calls the routines.
    glue: String,
}

impl Engine {
    pub fn compile(mut book: Book, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        book.finish(warnings);
        let scales = scales::work_out(&book, warnings)?;
        let record = Record::new(&book, scales.iter().map(|scale| scale.width).max().unwrap_or(2));
        let mut engine = Self {
            book,
            scales,
            record,
            routines: Vec::new(),
            spare_records: 0,
            skill_formula: String::new(),
            fighter_fields: Vec::new(),
            glue: String::new(),
        };
        engine.compile_sheet()?;
        engine.compile_curves(warnings)?;
        engine.compile_skills(warnings)?;
        Ok(engine)
    }

    /// All but the routines, which share their temporaries with the game's.
    pub fn sources(&self) -> Vec<Source> {
        let data = Source::new("the rule book", format!("{}{}", self.glue, self.tables()));
        [vec![Source::new("the rule book's constants", self.constants())], Part::Stats.sources(), vec![data]]
            .concat()
    }

    /// Those that the runtime's own code calls.
    pub fn helpers() -> [Helper; 3] {
        [Helper::new("multiply", 4, 2), Helper::new("divide", 4, 2), Helper::new("roll", 2, 2)]
    }

    /// The engine with no game around it, for its routines to be called one by one.
    pub fn link_alone(&self) -> Checked<Image> {
        let sources = [
            rpg64_runtime::math_sources(),
            self.sources(),
            codegen::sources(&Vec::from_iter(&self.routines), &Self::helpers()),
        ];
        let roots = ENTRIES.split_whitespace().chain(self.book.skills.first().map(|_| "skill_use"));
        rpg64_assembler::link(&sources.concat(), &memory::engine_regions(), &Vec::from_iter(roots))
            .map_err(link_error)
    }
}

impl crate::features::Feature for Engine {
    fn rule_files(&self) -> Vec<rpg64_language::rules::File<'static>> {
        Vec::new()
    }

    fn sources(&self) -> Vec<Source> {
        Engine::sources(self)
    }

    fn formulas(&self) -> Vec<&Routine> {
        self.routines.iter().collect()
    }

    fn helpers(&self) -> Vec<Helper> {
        Engine::helpers().into()
    }

    fn charge(&self, owners: &mut crate::layout::link::Owners) {
        for (number, stat) in self.book.stats.iter().enumerate() {
            owners.charge(format!("stat{number}"), &format!("the formulas of stat `{}`", stat.id));
        }
        for (number, skill) in self.book.skills.iter().enumerate() {
            owners.charge(format!("skill{number}"), &format!("the formula of skill `{}`", skill.id));
        }
    }
}
