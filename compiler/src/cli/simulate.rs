//! `rpg64 simulate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, value_parser};
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use rpg64_language::diagnostics::{Checked, Diagnostic, did_you_mean};
use serde_json::json;

use super::Answer;
use super::default_pack::Packs;
use super::output::{Kind, Outputs};
use crate::features::annexes::Annexes;
use crate::features::battle::{self, Troop};
use crate::features::dungeon::kinds::DungeonGame;
use crate::features::stats::kinds::player_of_the_game;
use crate::features::story::scenario::File;
use crate::features::world::kinds::MapData;
use crate::game::packs::{self, PackOptions};
use crate::game::product::{Mode, Product};
use crate::layout::shipping::Shipping;
use crate::pack::{Catalogue, Source};
use crate::simulation::battles::{self, Field, Record};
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
    /// Fight this monster alone, in place of the floors; in a world, only the battles that it is in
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
                "there is nothing to simulate: neither games with `Floors` or battles, nor stats",
            ));
        }
        self.options.judge(warnings)?;
        let (mut parts, mut classes, mut highest_level) = (Vec::new(), Vec::new(), 1);
        let mut records = Vec::new();
        if let Some(product) = product
            .as_ref()
            .filter(|product| product.world().is_some() || matches!(product.mode, Mode::Story(_)))
        {
            records = self.battles(product, &catalogue)?;
            parts.push(format!("{} games with seed {}\n", self.games, self.seed));
            parts.push(table::of_battles(&records));
        } else if let Some(product @ Product { mode: Mode::Crawl(crawl), .. }) = &product {
            let image = product.link(None, product.layout.roomy())?;
            let file = product.ship(&image, &Shipping::default())?;
            let program = Program { prg: &file, image: &image };
            let build = product.build(program, None);
            let played = self.play(|seed| play::one_game(crawl, &build, seed))?;
            classes = simulation::by_class(&played, &crawl.story.engine.book, &catalogue);
            highest_level = played.iter().map(|game| game.level as usize).fold(1, usize::max);
            let what = if self.duel.is_some() { "duels" } else { "games" };
            parts.push(format!("{} {what} with seed {}\n", self.games, self.seed));
            parts.push(table::of_games(&classes));
        } else if self.games > 0 {
            parts.push(
                "no game was played, since these packs have no game with `Floors` or battles\n".to_owned(),
            );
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
        let json = json!({"seed": self.seed, "classes": classes, "battles": records, "growth": growth});
        Ok(Answer { text: notice + &parts.join("\n"), json, succeeded: true })
    }

    /// `None` if there is none to play.
    fn game(&self, catalogue: &mut Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Option<Product>> {
        let is_a_crawl = catalogue
            .last::<DungeonGame>()
            .is_some_and(|game| game.floors().is_given() || game.floor().is_given());
        let source = &mut Source { catalogue, warnings: &mut Vec::new() };
        let has_battles =
            File::read_all(source).is_ok_and(|files| files.iter().any(|file| file.has_action(battle::START)));
        if self.games > 0 && (catalogue.has_any::<MapData>() || has_battles && !is_a_crawl) {
            if let Some(level) = self.level
                && let Some(engine) = Product::read(catalogue, &mut Vec::new())?.engine()
            {
                setup::raise_the_cast(catalogue, &engine.book, level)?;
            }
            return Product::read(catalogue, warnings).map(Some);
        }
        let Some(game) = catalogue.last::<DungeonGame>().filter(|game| game.floors().get().is_some()) else {
            let needs_one = self.duel.is_some() || self.level.is_some();
            let refusal = Diagnostic::error("`--duel` and `--level` need a game with `Floors` or battles");
            return if needs_one { Err(refusal) } else { Ok(None) };
        };
        self.level.map(|level| setup::start_at_level(catalogue, &game, level)).transpose()?;
        self.duel.as_ref().map(|monster| setup::duel(catalogue, &game, monster)).transpose()?;
        (self.games > 0).then(|| Product::read(catalogue, warnings)).transpose()
    }

    fn battles(&self, product: &Product, catalogue: &Catalogue) -> Checked<Vec<Record>> {
        let Some((story, Annexes { battles: Some(all), world, .. })) = product.story() else {
            return Ok(Vec::new());
        };
        let is_wanted = |troop: &Troop| {
            self.duel
                .as_ref()
                .is_none_or(|id| troop.foes.iter().any(|foe| all.foes[*foe].id.eq_ignore_ascii_case(id)))
        };
        let is_new = |number: usize| {
            all.troops[..number].iter().all(|earlier| earlier.foes != all.troops[number].foes)
        };
        let troops = Vec::from_iter(
            (0..all.troops.len()).filter(|number| is_new(*number) && is_wanted(&all.troops[*number])),
        );
        if let Some(id) = self.duel.as_ref().filter(|_| troops.is_empty()) {
            let hint = did_you_mean(id, all.foes.iter().map(|foe| &foe.id));
            return Err(Diagnostic::error(format!("no battle has `{id}`{hint}")));
        }
        let image = product.link(None, product.layout.roomy())?;
        let file = product.ship(&image, &Shipping::default())?;
        let build = product.build(Program { prg: &file, image: &image }, None);
        let field = Field { build: &build, engine: &story.engine, troops: world.is_some().then_some(troops) };
        let fought = Vec::from_iter(self.play(|seed| field.one_game(seed))?.into_iter().flatten());
        Ok(battles::records(&fought, all, catalogue))
    }

    /// Each game has a seed of its own, so the results do not depend on the number of cores.
    fn play<T: Send>(&self, one_game: impl Fn(u32) -> Checked<T> + Sync) -> Checked<Vec<T>> {
        let mut rng = Rng::with_seed(self.seed.into());
        let seeds = Vec::from_iter((0..self.games).map(|_| rng.u32(..)));
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left");
        let progress = ProgressBar::new(self.games.into())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        let threads = self.jobs.map_or(0, |jobs| jobs.get().min(seeds.len()));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(8 << 20).build();
        let pool = pool.map_err(|error| Diagnostic::error(format!("cannot start the games: {error}")))?;
        let play = |seed: &u32| one_game(*seed).inspect(|_| progress.inc(1));
        pool.install(|| seeds.par_iter().map(play).collect())
    }
}
