//! `rpg64 build` and `rpg64 check`.

use std::path::PathBuf;

use clap::Args;
use rpg64_assembler::Image;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde::Serialize;
use serde_json::json;

use super::answer::{Answer, Printer, remark};
use super::default_pack::Packs;
use super::output::{self, Kind, Outputs};
use super::watch::Watch;
use crate::game::options::{Game, GameOptions};
use crate::layout::link::Usage;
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
    fn make(&self, packs: &[PathBuf], warnings: &mut Vec<Diagnostic>) -> Checked<(Game, Report)> {
        let options = self.options.clone().starting_at(self.scene.as_ref());
        let game = options.compile(packs, self.seed, warnings)?;
        let report = game.verify()?;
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
        self.recipe.make(&self.packs, warnings)?;
        Ok(Answer { text: String::new(), json: json!({}), succeeded: true })
    }
}

#[derive(Args)]
pub struct Build {
    /// Folders, or names of built-in packs [default: this folder if it is a pack, else the sample game]
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// The PRG to write, or a .d64 to put it on; the .lbl, .map and .lst files go beside it
    #[arg(short, long, value_name = "GAME.prg", default_value = "game.prg")]
    pub(super) output: PathBuf,
    /// Also put it on GAME.d64, a disk that starts with LOAD"*",8,1 and RUN
    #[arg(long)]
    d64: bool,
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
        Watch::start(&packs.paths, &self.recipe.options.packs.settings, &self.output)
    }

    /// Until the process is stopped.
    pub(super) fn run_on_every_save(&self, printer: Printer) -> Checked<()> {
        let packs = self.packs();
        let mut watch = self.start_watching(&packs)?;
        loop {
            printer.report(|warnings| self.build(&packs, warnings));
            remark(WATCHING);
            while !watch.has_changed()? {}
        }
    }

    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        self.build(&self.packs(), warnings)
    }

    pub(super) fn build(&self, packs: &Packs, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let (game, report) = self.recipe.make(&packs.paths, warnings)?;
        let written = self.write(&game)?;
        let sections = sections(&game.image);
        let Usage { used: used_bytes, free: free_bytes } =
            Usage::of(&game.image, &game.product.shell().font, self.recipe.options.layout);
        let row =
            |Section { name, address, bytes }: &Section| format!("{name:9} ${address:04X} {bytes:6} bytes\n");
        let text = format!(
            "{}{}{used_bytes} bytes of code and data used, {free_bytes} free\n\n{}\n{written}\n",
            packs.notice,
            String::from_iter(sections.iter().map(row)),
            describe(&report),
        );
        let json = json!({
            "packs": Vec::from_iter(packs.paths.iter().map(|path| path.display().to_string())),
            "used_bytes": used_bytes, "free_bytes": free_bytes, "sections": sections, "verification": report,
        });
        Ok(Answer { text, json, succeeded: true })
    }

    /// Gives a line that says what was written.
    fn write(&self, Game { image, files_read, .. }: &Game) -> Checked<String> {
        let (prg, is_on_disk) = (image.prg(), output::is_disk(&self.output));
        let beside = |extension: &str| self.output.with_extension(extension);
        let mut outputs = Outputs::sparing(files_read.clone());
        outputs.add_program(&self.output, prg.clone());
        outputs.add(beside("lbl"), Kind::Labels, image.vice_labels());
        outputs.add(beside("map"), Kind::Map, image.map());
        outputs.add(beside("lst"), Kind::Listing, image.listing());
        let adds_disk = self.d64 && !is_on_disk;
        if adds_disk {
            outputs.add_program(&beside("d64"), prg.clone());
        }
        outputs.write()?;
        Ok(format!(
            "wrote {} ({}{} bytes), with {}.lbl, .map and .lst",
            self.output.display(),
            if is_on_disk { "a program of " } else { "" },
            prg.len(),
            if adds_disk { ".d64, " } else { "" },
        ))
    }
}

fn sections(image: &Image) -> Vec<Section<'_>> {
    let runs = image.pieces().chunk_by(|a, b| a.segment == b.segment);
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
