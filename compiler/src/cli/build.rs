//! `rpg64 build` and `rpg64 check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_assembler::Image;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde::Serialize;
use serde_json::json;

use super::answer::{Answer, Printer, remark};
use super::default_pack::Packs;
use super::destination::{self, Destination};
use super::progress::Progress;
use super::watch::Watch;
use crate::features::parts::Summary;
use crate::game::options::{Game, GameOptions};
use crate::layout::cartridge;
use crate::layout::link::Usage;
use crate::layout::shipping::Shipping;
use crate::pack::{Catalogue, Layout};
use crate::verify::{self, Report};

pub(super) const WATCHING: &str = "watching for changes; Ctrl+C stops";

/// All that decides which game `build` makes of its packs.
#[derive(Args)]
struct Recipe {
    /// The scene, or the scenario, to start with
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    /// Fix the dice, instead of seeding them from the timers
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    #[command(flatten)]
    options: GameOptions,
}

impl Recipe {
    fn load(&self, packs: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Checked<Catalogue> {
        self.options.clone().starting_at(self.scene.as_ref()).load(packs, warnings)
    }

    fn make(
        &self,
        catalogue: &Catalogue,
        shipping: &Shipping,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<(Game, Report)> {
        let progress = Progress::start("compiling");
        let game = self.options.make(catalogue, self.seed, shipping, warnings)?;
        let report = game.verify_showing(progress.stage("verifying"))?;
        Ok((game, report))
    }
}

#[derive(Args)]
pub struct Check {
    /// Folders, or names of built-in packs
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<PathBuf>,
    #[command(flatten)]
    recipe: Recipe,
}

impl Check {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        self.recipe.make(&self.recipe.load(&self.packs, warnings)?, &Shipping::default(), warnings)?;
        Ok(Answer { text: String::new(), json: json!({}), succeeded: true })
    }
}

#[derive(Args)]
pub struct Build {
    /// Folders, or names of built-in packs [default: this folder if it is a pack, else the sample game]
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Build again whenever a file of the packs is saved
    #[arg(long)]
    pub(super) watch: bool,
    #[command(flatten)]
    recipe: Recipe,
}

#[derive(Serialize)]
struct Section<'a> {
    name: &'a str,
    address: u16,
    bytes: usize,
}

impl Build {
    pub(super) fn packs(&self) -> Packs {
        Packs::or_default(&self.packs)
    }

    pub(super) fn start_watching(&self, packs: &Packs) -> Checked<Watch> {
        let output = self.destination.output.as_deref().unwrap_or(Path::new("game.prg"));
        Watch::start(&packs.paths, &self.recipe.options.packs.settings, output)
    }

    /// Until the process is stopped.
    pub(super) fn run_on_every_save(&self, printer: Printer) -> Checked<()> {
        let packs = self.packs();
        let mut watch = self.start_watching(&packs)?;
        loop {
            printer.report(|warnings| Ok(self.build(&packs, warnings)?.0));
            remark(WATCHING);
            while !watch.has_changed()? {}
        }
    }

    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        Ok(self.build(&self.packs(), warnings)?.0)
    }

    /// Also gives the path of the game.
    pub(super) fn build(&self, packs: &Packs, warnings: &mut Vec<Diagnostic>) -> Checked<(Answer, PathBuf)> {
        let catalogue = self.recipe.load(&packs.paths, warnings)?;
        let target = self.destination.target(catalogue.layout, warnings)?;
        let (game, report) = self.recipe.make(&catalogue, &target.shipping, warnings)?;
        let written = target.write(&game)?;
        let sections = sections(&game.image);
        let Usage { used: used_bytes, free: free_bytes } = game.product.usage(&game.image, game.seed);
        let parts = game.product.parts(&game.image);
        let row =
            |Section { name, address, bytes }: &Section| format!("{name:9} ${address:04X} {bytes:6} bytes\n");
        let text = format!(
            "{}{}{used_bytes} bytes of code and data used, {free_bytes} free\n{}\n{}\n{written}\n",
            packs.notice,
            String::from_iter(sections.iter().map(row)),
            describe_parts(&parts),
            describe(&report),
        );
        let json = json!({
            "packs": Vec::from_iter(packs.paths.iter().map(|path| path.display().to_string())),
            "used_bytes": used_bytes, "free_bytes": free_bytes, "sections": sections, "verification": report,
            "layout": catalogue.layout.name(), "file_bytes": game.file.len(), "parts": parts,
            "free_blocks": destination::free_blocks(catalogue.layout, &game.file),
            "free_flash_bytes": (catalogue.layout == Layout::Cartridge).then(|| cartridge::free_bytes(&game.image)),
        });
        Ok((Answer { text, json, succeeded: true }, target.path))
    }
}

fn describe_parts(parts: &[Summary]) -> String {
    let bytes: usize = parts.iter().map(|part| part.used_bytes).sum();
    match parts.len() {
        0 => String::new(),
        1 => format!("{bytes} more in 1 part, which the map describes\n"),
        count => format!("{bytes} more in {count} parts, which the map describes\n"),
    }
}

/// Those that are resident.
fn sections(image: &Image) -> Vec<Section<'_>> {
    let parts = HashSet::<String>::from_iter(image.parts().into_iter().map(|part| part.name));
    let runs = image.pieces().chunk_by(|a, b| a.segment == b.segment);
    let runs = runs.filter(|run| !parts.contains(&run[0].segment));
    runs.map(|run| Section {
        name: &run[0].segment,
        address: run[0].address,
        bytes: run.iter().map(|piece| piece.size).sum(),
    })
    .collect()
}

pub(super) fn describe(report: &Report) -> String {
    let line = |check: &verify::Check| {
        let share = match check.possible {
            Some(possible) => format!("of {possible} (coverage)"),
            None if check.exhaustive => "(every case)".to_owned(),
            None => "(a sample)".to_owned(),
        };
        format!("  {:18} {:5} {share}\n", check.name, check.cases)
    };
    let checks: String = report.checks.iter().map(line).collect();
    let longest = [
        ("usual turn", report.usual_turn_cycles),
        ("longest turn", report.longest_turn_cycles),
        ("longest new floor", report.longest_floor_cycles),
        ("longest sheet", report.longest_sheet_cycles),
    ];
    let longest = longest
        .iter()
        .filter(|(_, cycles)| *cycles > 0)
        .map(|(what, cycles)| format!("the {what} took {cycles} cycles\n"));
    format!("verified with seed {}:\n{checks}{}", report.seed, String::from_iter(longest))
}
