//! `rpg64 new` and `rpg64 schema`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::{Value, json};

use super::Answer;
use super::output::{Kind, Outputs};
use crate::game::kinds::MODEL;
use crate::pack;

const SCHEMA_FILE: &str = "rpg64.schema.json";
const MAX_TITLE: usize = 30;
macro_rules! files_of {
    ($folder:literal: $($path:literal),*) => {
        &[$(($path, include_str!(concat!("../../starter/", $folder, "/", $path)))),*]
    };
}

const CRAWL: &[(&str, &str)] = files_of!("crawl":
    "manifest.json", "game.json", "stats.json", "classes.json", "combat.json", "characters.json", "items.json",
    "floors.json", "tiles.json", "glyphs.json", "scenarios/prologue.scenario", "scenarios/victory.scenario",
    "tests/start.c64test");
const WORLD: &[(&str, &str)] = files_of!("world":
    "manifest.json", "stats.json", "classes.json", "skills.json", "statuses.json",
    "characters.json", "items.json", "slots.json", "shops.json", "recipes.json", "stations.json",
    "quests.json", "tiles.json", "maps.json", "scenarios/arrival.scenario",
    "scenarios/elder.scenario", "scenarios/key_found.scenario", "scenarios/king.scenario",
    "scenarios/king_beaten.scenario", "tests/village.c64test", "tests/quest.c64test",
    "tests/kettle.c64test");
/// Its source has a plain name, since `cargo package` leaves hidden files out.
const WORKFLOW: (&str, &str) = (".github/workflows/game.yml", include_str!("../../starter/workflow.yml"));

#[derive(Clone, Copy, Default, ValueEnum)]
enum Template {
    /// A dungeon of two floors
    #[default]
    Crawl,
    /// A village with a shop and a quest, hills with battles, and a mine
    World,
}

#[derive(Args)]
pub struct New {
    /// The folder to make; one that is there may hold nothing but hidden files
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// What to start from
    #[arg(long, value_enum, default_value_t)]
    template: Template,
}

impl New {
    pub(super) fn run(&self) -> Checked<Answer> {
        let shown = self.folder.display().to_string();
        let title = Value::from(title(&self.folder)).to_string();
        let template = match self.template {
            Template::Crawl => CRAWL,
            Template::World => WORLD,
        };
        let texts = template
            .iter()
            .chain([&WORKFLOW])
            .map(|&(path, text)| (path, text.replace("\"MY GAME\"", &title)));
        let further = [(SCHEMA_FILE, schema().text), (".gitignore", IGNORED.to_owned())];
        let mut files = Vec::from_iter(
            texts.chain(further).map(|(path, text)| (self.folder.join(path), text.into_bytes())),
        );
        let mut entries = self.folder.read_dir().into_iter().flatten().flatten();
        if self.folder.is_file()
            || entries.any(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            return Err(Diagnostic::error(format!("`{shown}` is not an empty folder; name a new one")));
        }
        // A fresh repository may have its own hidden files.
        files.retain(|(path, _)| path.symlink_metadata().is_err());
        let paths = Vec::from_iter(files.iter().map(|(path, _)| path.display().to_string()));
        let mut outputs = Outputs::sparing(Vec::new());
        files.into_iter().for_each(|(path, contents)| outputs.add(path, Kind::New, contents));
        outputs.write()?;
        let quoted = shlex::try_quote(&shown).unwrap_or_default();
        let text = format!(
            "made a game in {shown}; next:\n\n    cd {quoted}\n    rpg64 build .\n    rpg64 test\n    rpg64 simulate .\n"
        );
        Ok(Answer { text, json: json!({"files": paths}), succeeded: true })
    }
}

const IGNORED: &str = "/game.prg\n/game.d64\n/game.lbl\n/game.lst\n/game.map\n/results\n";

/// The folder's name, as far as the stock font and the title screen can show it.
fn title(folder: &Path) -> String {
    let full = std::path::absolute(folder).unwrap_or_default();
    let name = full.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
    let is_shown =
        |letter: char| letter.is_alphanumeric() && crate::assets::font::stock_glyph(letter).is_some();
    let words = Vec::from_iter(name.split(|letter| !is_shown(letter)).filter(|word| !word.is_empty()));
    if words.is_empty() { "MY GAME".to_owned() } else { words.join(" ").chars().take(MAX_TITLE).collect() }
}

pub(super) fn schema() -> Answer {
    let schema = pack::schema(&MODEL);
    Answer { text: format!("{schema:#}\n"), json: json!({"schema": schema}), succeeded: true }
}
