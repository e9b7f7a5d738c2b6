//! The options of every command that takes packs.

use std::path::PathBuf;

use clap::Args;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::kinds::MODEL;
use crate::features::stats::kinds::{StatsSettings, player_of_the_game};
use crate::features::story::scenario;
use crate::pack::{Catalogue, DEFAULT_LANGUAGE, Json, Source};

#[derive(Args, Clone, PartialEq)]
pub struct PackOptions {
    /// The language of the game's texts
    #[arg(long, value_name = "CODE", default_value = DEFAULT_LANGUAGE)]
    pub lang: String,
    /// A game setting, such as stats.player=hero; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    pub settings: Vec<(String, String)>,
    /// Fail if there is any warning
    #[arg(long)]
    deny_warnings: bool,
}

impl Default for PackOptions {
    fn default() -> Self {
        Self { lang: DEFAULT_LANGUAGE.to_owned(), settings: Vec::new(), deny_warnings: false }
    }
}

pub fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.trim().to_owned(), value.trim().to_owned()))
        .ok_or("expected a name, `=` and a value")
}

impl PackOptions {
    pub fn load(&self, packs: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Checked<Catalogue> {
        load(packs, &self.lang, &self.settings, warnings)
    }

    /// Whether any option changes the game that packs give.
    pub fn change_the_game(&self) -> bool {
        self.lang != DEFAULT_LANGUAGE || !self.settings.is_empty()
    }

    pub fn judge(&self, warnings: &[Diagnostic]) -> Checked<()> {
        if self.deny_warnings && !warnings.is_empty() {
            return Err(Diagnostic::error("there are warnings, and `--deny-warnings` is given"));
        }
        Ok(())
    }
}

/// As [`Catalogue::load`], with the faults of scenarios reported beside those of other files.
pub fn load(
    packs: &[PathBuf],
    language: &str,
    settings: &[(String, String)],
    warnings: &mut Vec<Diagnostic>,
) -> Checked<Catalogue> {
    Catalogue::load(
        &MODEL,
        packs,
        language,
        settings,
        |source| scenario::File::read_all(source).err(),
        warnings,
    )
}

/// The id of the character that the word `player` stands for.
pub fn player(catalogue: &Catalogue) -> Json {
    let named = StatsSettings::player(catalogue).cloned().or_else(|| player_of_the_game(catalogue));
    named.unwrap_or_else(|| {
        // A fault in a scenario is for the commands that compile it to report.
        let files = scenario::File::read_all(&mut Source { catalogue, warnings: &mut Vec::new() });
        scenario::player(&files.unwrap_or_default(), catalogue)
    })
}
