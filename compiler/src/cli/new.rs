//! `rpg64 new` and `rpg64 schema`.

use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::{Value, json};

use super::Answer;
use super::output::{Kind, Outputs};
use crate::game::kinds::MODEL;
use crate::pack;

const SCHEMA_FILE: &str = "rpg64.schema.json";
const MAX_TITLE: usize = 30;
/// The sources of hidden files have plain names, since `cargo package` leaves hidden ones out.
const STARTER: [(&str, &str); 14] = [
    ("manifest.json", include_str!("../../starter/manifest.json")),
    ("game.json", include_str!("../../starter/game.json")),
    ("stats.json", include_str!("../../starter/stats.json")),
    ("classes.json", include_str!("../../starter/classes.json")),
    ("combat.json", include_str!("../../starter/combat.json")),
    ("characters.json", include_str!("../../starter/characters.json")),
    ("items.json", include_str!("../../starter/items.json")),
    ("floors.json", include_str!("../../starter/floors.json")),
    ("tiles.json", include_str!("../../starter/tiles.json")),
    ("glyphs.json", include_str!("../../starter/glyphs.json")),
    ("scenarios/prologue.scenario", include_str!("../../starter/scenarios/prologue.scenario")),
    ("scenarios/victory.scenario", include_str!("../../starter/scenarios/victory.scenario")),
    ("tests/start.c64test", include_str!("../../starter/tests/start.c64test")),
    (".github/workflows/game.yml", include_str!("../../starter/workflow.yml")),
];

#[derive(Args)]
pub struct New {
    /// The folder to make; one that is there may hold nothing but hidden files
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl New {
    pub(super) fn run(&self) -> Checked<Answer> {
        let shown = self.folder.display().to_string();
        let title = Value::from(title(&self.folder)).to_string();
        let texts = STARTER.map(|(path, text)| (path, text.replace("\"MY GAME\"", &title)));
        let further = [(SCHEMA_FILE, schema().text), (".gitignore", IGNORED.to_owned())];
        let mut files = Vec::from_iter(
            texts.into_iter().chain(further).map(|(path, text)| (self.folder.join(path), text.into_bytes())),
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
