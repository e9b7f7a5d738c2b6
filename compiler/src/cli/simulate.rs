//! `rpg64 simulate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, value_parser};
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use serde_json::json;

use super::Answer;
use super::default_pack::Packs;
use super::output::{Kind, Outputs};
use crate::features::bench::Build;
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::verification::record::Played;
use crate::features::dungeon::kinds::DungeonGame;
use crate::features::stats::kinds::player_of_the_game;
use crate::game::packs::{self, PackOptions};
use crate::game::product::{Mode, Product};
use crate::layout::shipping::Shipping;
use crate::pack::{Catalogue, Source};
use crate::simulation::{self, chart, growth, play, setup, table};
use crate::verify::{DEFAULT_SEED, Program};

#[derive(Args)]
pub struct Simulate {
    /// Folders, or names of built-in packs [default: this folder if it is a pack, else the sample game]
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// How many games or duels to play; with 0, only the growth of stats is shown
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(..=1_000_000))]
    games: u32,
    /// Fight this monster alone, in place of the floors
    #[arg(long, value_name = "MONSTER")]
    duel: Option<String>,
    /// The level that the hero starts at
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    level: Option<u8>,
    /// The same seed gives the same games
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u32,
    /// Draw the results
    #[arg(long, value_name = "F.svg", value_parser = svg_path)]
    chart: Option<PathBuf>,
    /// How many games are played at once; by default one for each core
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    options: PackOptions,
}

fn svg_path(text: &str) -> Result<PathBuf, &'static str> {
    text.to_lowercase()
        .ends_with(".svg")
        .then(|| text.into())
        .ok_or("a chart is an SVG, so end its name in `.svg`")
}

impl Simulate {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        if self.games == 0 && (self.duel.is_some() || self.level.is_some()) {
            return Err(Diagnostic::error(
                "`--duel` and `--level` are for games, and `--games 0` plays none",
            ));
        }
        let Packs { paths, notice } = Packs::or_default(&self.packs);
        let mut catalogue = self.options.load(&paths, warnings)?;
        let product = self.game(&mut catalogue, warnings)?;
        let hero = player_of_the_game(&catalogue);
        let hero = hero.unwrap_or_else(|| packs::player(&catalogue));
        let growth = growth::of_each_class(&hero, &mut Source { catalogue: &catalogue, warnings })?;
        if product.is_none() && growth.is_empty() {
            return Err(Diagnostic::error(
                "there is nothing to simulate: neither games with `Floors` nor stats",
            ));
        }
        self.options.judge(warnings)?;
        let (mut parts, mut classes, mut highest_level) = (Vec::new(), Vec::new(), 1);
        if let Some(product @ Product { mode: Mode::Crawl(crawl), .. }) = &product {
            let image = product.link(None, product.layout.roomy())?;
            let file = product.ship(&image, &Shipping::default())?;
            let program = Program { prg: &file, image: &image };
            let played = self.play(crawl, &product.build(program, None))?;
            classes = simulation::by_class(&played, &crawl.story.engine.book, &catalogue);
            highest_level = played.iter().map(|game| game.level as usize).fold(1, usize::max);
            let what = if self.duel.is_some() { "duels" } else { "games" };
            parts.push(format!("{} {what} with seed {}\n", self.games, self.seed));
            parts.push(table::of_games(&classes));
        } else if self.games > 0 {
            parts.push("no game was played, since these packs have no game with `Floors`\n".to_owned());
        }
        parts.extend(growth.iter().map(table::of_growth));
        if let Some(path) = &self.chart {
            let svg = chart::svg(&classes, &growth, highest_level)
                .map_err(|error| Diagnostic::error(format!("cannot draw the chart: {error}")))?;
            let mut outputs = Outputs::sparing(catalogue.files_read());
            outputs.add(path, Kind::Chart, svg);
            outputs.write()?;
            parts.push(format!("wrote {}\n", path.display()));
        }
        let json = json!({"seed": self.seed, "classes": classes, "growth": growth});
        Ok(Answer { text: notice + &parts.join("\n"), json, succeeded: true })
    }

    /// `None` if there is none to play.
    fn game(&self, catalogue: &mut Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Option<Product>> {
        let Some(game) = catalogue.last::<DungeonGame>().filter(|game| game.floors().get().is_some()) else {
            let needs_one = self.duel.is_some() || self.level.is_some();
            let refusal = Diagnostic::error("`--duel` and `--level` need a game with `Floors`");
            return if needs_one { Err(refusal) } else { Ok(None) };
        };
        self.level.map(|level| setup::start_at_level(catalogue, &game, level)).transpose()?;
        self.duel.as_ref().map(|monster| setup::duel(catalogue, &game, monster)).transpose()?;
        (self.games > 0).then(|| Product::read(catalogue, warnings)).transpose()
    }

    /// Each game has a seed of its own, so the results do not depend on the number of cores.
    fn play(&self, crawl: &Crawl, build: &Build) -> Checked<Vec<Played>> {
        let mut rng = Rng::with_seed(self.seed.into());
        let seeds = Vec::from_iter((0..self.games).map(|_| rng.u32(..)));
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
        let progress = ProgressBar::new(self.games.into())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(seeds.len()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
        let pool = pool.map_err(|error| Diagnostic::error(format!("cannot start the games: {error}")))?;
        let play = |seed: &u32| play::one_game(crawl, build, *seed).inspect(|_| progress.inc(1));
        pool.install(|| seeds.par_iter().map(play).collect())
    }
}
