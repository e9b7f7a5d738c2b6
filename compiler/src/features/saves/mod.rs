//! Saved games: what they hold, the game's menu, and Continue. `storage` keeps their bytes.
//!
//! | Modules | Job |
//! |---|---|
//! | `names` | The author's ids for the state of characters and crawls; see also `features::naming` |
//! | `fields`, `tables` | What is saved, derived from the `saved` declarations |
//! | `medium`, `witness` | Verification |

mod fields;
mod medium;
mod names;
mod tables;
#[cfg(test)]
mod tests;
mod witness;

use rpg64_assembler::Source;
use rpg64_assembler::code::{Code, Expr, bytes, words};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::File;
use rpg64_language::rules::program::Program;

use super::dungeon::crawl::Crawl;
use super::menu::kinds::SaveSettings;
use super::menu::lines::Text;
use super::menu::{Shell, saving};
use super::naming::{Naming, hashed_bytes, name_bytes};
use super::parts::{PartNumber, RESIDENT};
use super::stats::engine::{Engine, Scale};
use super::storage::Storage;
use super::story::{Shortcut, Story};
use super::world::World;
use super::{Constant, Feature, Witness, constants, rule_files};
use crate::layout::link::Owners;
use crate::pack::Catalogue;
pub use medium::Medium;

/// What the files of a game are named for, unless the setting `save_name` says otherwise.
const DEFAULT_NAME: &str = "save";

pub struct Saves {
    slots: usize,
    is_crawl: bool,
    is_world: bool,
    /// The shell's.
    lines: Vec<Text>,
    naming: Naming,
    /// The part that the names lie in, and its room.
    names_home: (PartNumber, usize),
    constants: Vec<Constant>,
    tables: Source,
}

/// The features that a game needs for being saved: none, unless it has the setting `saves`.
pub fn read(
    shell: &Shell,
    story: &Story,
    crawl: Option<&Crawl>,
    world: Option<&World>,
    catalogue: &Catalogue,
    warnings: &mut Vec<Diagnostic>,
) -> Checked<Vec<Box<dyn Feature>>> {
    if shell.slots == 0 {
        return Ok(Vec::new());
    }
    let name = SaveSettings::name(catalogue).map_or(Ok(DEFAULT_NAME), |name| name.text())?;
    let mut storage = Storage::of(catalogue.layout, name, shell.slots);
    storage.save_bytes = likely_bytes(story, crawl.is_some());
    if story.limits_saving()
        && !story.scenarios_allow_saving()?.contains(&true)
        && let Some(setting) = SaveSettings::slots(catalogue)
    {
        let message =
            "the game can be saved nowhere: scenarios have `save_allowed`, and none that plays says `true`";
        warnings.push(setting.at.warning(message));
    }
    Ok(vec![
        Box::new(storage),
        Box::new(Saves { is_world: world.is_some(), ..Saves::read(shell, story, crawl, catalogue)? }),
    ])
}

impl Saves {
    fn read(shell: &Shell, story: &Story, crawl: Option<&Crawl>, catalogue: &Catalogue) -> Checked<Self> {
        let engine = &story.engine;
        let mut naming = Naming::default();
        names::of_the_page(&mut naming);
        names::of_the_characters(engine, catalogue, &mut naming);

        let shortcuts = story.shortcuts();
        let mut tables = Source::named("the tables of saved games");
        tables
            .segment("RODATA")
            .split_table("scenario_start", story.scenario_starts())
            .byte_table("scenario_allows_saving", story.scenarios_allow_saving()?)
            .data(Shortcut::TABLE, Code::from_iter(shortcuts.iter().map(shortcut_record)))
            .byte_table("stat_scales", stat_scales(engine));
        if let Some(crawl) = crawl {
            names::of_a_crawl(crawl, catalogue, &mut naming)?;
            let allows =
                |scene: &Option<usize>| scene.map_or(Ok(false), |scene| story.scene_allows_saving(scene));
            tables.byte_table(
                "floor_allows_saving",
                crawl.arrivals.iter().map(allows).collect::<Checked<Vec<_>>>()?,
            );
        }
        let names_home =
            story.parts.as_ref().map_or((RESIDENT, 0), |parts| (parts.of_save_names, parts.room()));
        let constants = constants([
            ("SAVE_NAMES_PART", names_home.0.into()),
            ("HAS_SAVES", 1),
            ("SAVE_SLOTS", shell.slots),
            ("TITLE_NAME", hashed_bytes(shell.texts[0].codes().trim_ascii()) as usize),
            ("MENU_ROW", saving::MENU_ROW),
            ("FIRST_SLOT_ROW", saving::FIRST_SLOT_ROW),
            ("SUMMARY_COLUMN", saving::summary_column(&shell.texts)),
            ("HIGHEST_LEVEL", engine.book.highest_level() as usize),
            ("MOST_SKILLS_TAUGHT", engine.book.most_skills_taught()),
            ("HAS_POOLS", engine.book.stats.iter().any(|stat| stat.is_pool).into()),
            ("SHEETS_ROLL_DICE", names::sheets_roll_dice(engine).into()),
            ("LIMITS_SAVING", story.limits_saving().into()),
            ("SHORTCUTS", shortcuts.len()),
            ("PLACE_FORKS", story.most_conditional_options()),
        ]);
        let lines = shell.texts.clone();
        Ok(Self {
            slots: shell.slots,
            is_crawl: crawl.is_some(),
            is_world: false,
            lines,
            naming,
            names_home,
            constants,
            tables,
        })
    }
}

/// Of a save late in the game, with a full page, and with half of all flags set and items held.
fn likely_bytes(story: &Story, is_crawl: bool) -> usize {
    const OF_A_PAGE_OR_FLOOR: usize = 1500;
    const OF_A_CHARACTER: usize = 80;
    const OF_A_NAMED_NUMBER: usize = 6;
    let (script, book) = (&story.script, &story.engine.book);
    let named = (script.flags.len() + book.items.len()) / 2 + script.scenarios.len();
    (1 + usize::from(is_crawl)) * OF_A_PAGE_OR_FLOOR
        + book.cast() * OF_A_CHARACTER
        + named * OF_A_NAMED_NUMBER
}

/// As the rules' `Shortcut`.
fn shortcut_record(shortcut: &Shortcut) -> Code {
    words([shortcut.scenario]) + bytes([shortcut.part]) + words([&shortcut.place])
}

/// As the rules' `Scales`.
fn stat_scales(engine: &Engine) -> Vec<u8> {
    let denominators: [fn(&Scale) -> i64; 2] = [|scale| scale.base_denominator, |scale| scale.denominator];
    let all = denominators.into_iter().flat_map(|denominator| engine.scales.iter().map(denominator));
    all.flat_map(|denominator| (denominator - 1).to_le_bytes().into_iter().take(engine.width)).collect()
}

/// It differs between any two builds that could play differently.
fn build_name(rules: &Program, sources: &[Source]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    sources.iter().for_each(|source| hasher.update(source.text().as_bytes()));
    rules.constants.iter().for_each(|(_, value)| hasher.update(&value.to_le_bytes()));
    hasher.finalize()
}

impl Feature for Saves {
    /// The story finds its place before the party is taken up, and the monsters follow the party.
    fn rule_files(&self) -> Vec<File<'static>> {
        let common = rule_files![
            "rules/format.rules",
            "rules/write.rules",
            "rules/read.rules",
            "rules/slots.rules",
            "rules/game_menu.rules",
            "rules/places.rules",
            "rules/party.rules"
        ];
        let own = match (self.is_crawl, self.is_world) {
            (true, true) => rule_files!["rules/of_a_crawl.rules", "rules/of_a_world.rules"],
            (true, false) => rule_files!["rules/of_a_crawl.rules", "rules/of_a_descent.rules"],
            (false, true) => rule_files!["rules/of_a_world.rules"],
            (false, false) => rule_files!["rules/of_a_novel.rules"],
        };
        [common, own].concat()
    }

    fn constants(&self) -> Vec<Constant> {
        self.constants.clone()
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.tables.clone(), Source::new("rescale.s", include_str!("rescale.s"))]
    }

    fn derived_sources(
        &self,
        rules: &Program,
        features: &[&dyn Feature],
        sources: &[Source],
    ) -> Checked<Vec<Source>> {
        let mut naming = self.naming.clone();
        features.iter().for_each(|feature| feature.name_state(&mut naming));
        let fields = fields::derive(rules, &naming).map_err(|fault| {
            Diagnostic::error(format!("rpg64 cannot save its own state, which is a bug: {fault}"))
        })?;
        let mut tables = tables::of(&fields, &naming, self.names_home)?;
        tables.byte_table("build_name", name_bytes(build_name(rules, sources)).map(Expr::from));
        Ok(vec![tables])
    }

    fn charge(&self, owners: &mut Owners) {
        owners.charge("save".to_owned(), "the names and tables of saved games");
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(witness::Saver::new(self)))
    }
}
