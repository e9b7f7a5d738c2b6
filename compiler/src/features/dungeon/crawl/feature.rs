//! What the crawl gives a game: its rules, its drivers, its tables, and its part in verification.

use fastrand::Rng;
use rpg64_assembler::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::File;

use super::Crawl;
use super::verification::player::Player;
use crate::features::bench::{Build, Check, Driven, DriverCall, Report};
use crate::features::{Constant, Feature, Witness, rule_files};

/// How often verification builds each floor.
const FLOOR_SAMPLES: usize = 8;

impl Feature for Crawl {
    fn rule_files(&self) -> Vec<File<'static>> {
        let mut files = rule_files![
            "rules/game.rules",
            "rules/map.rules",
            "rules/floors.rules",
            "rules/hero.rules",
            "rules/minds.rules",
            "rules/paths.rules",
            "rules/fights.rules",
            "rules/report.rules"
        ];
        let wanted = [
            self.stairs_up.is_none(),
            self.stairs_up.is_some(),
            self.annexes.has_statuses,
            self.has_skilled_companions(),
        ];
        let optional = rule_files![
            "rules/descent.rules",
            "rules/below.rules",
            "rules/ailments.rules",
            "rules/companions.rules"
        ];
        files.extend(
            optional.into_iter().zip(wanted).filter_map(|(file, is_wanted)| is_wanted.then_some(file)),
        );
        files
    }

    fn constants(&self) -> Vec<Constant> {
        self.counts()
    }

    fn sources(&self) -> Vec<Source> {
        let cells = match self.tiles.are_wide() {
            true => Source::new("wide_cells.s", include_str!("drivers/wide_cells.s")),
            false => Source::new("cells.s", include_str!("drivers/cells.s")),
        };
        vec![
            self.tables(),
            Source::new("map.s", include_str!("drivers/map.s")),
            cells,
            Source::new("sight.s", include_str!("drivers/sight.s")),
            Source::new("report.s", include_str!("drivers/report.s")),
        ]
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        self.do_drivers_work(call)
    }

    fn check(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        let longest_floor_cycles = self.check_floors(build, FLOOR_SAMPLES, rng)?;
        let checks = vec![
            Check::sampled("floors", FLOOR_SAMPLES * self.floors.len()),
            Check::sampled("fight_formulas", self.check_fight_formulas(build, rng)?),
        ];
        Ok(Report { checks, longest_floor_cycles, ..Report::default() })
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(Player::verifying(self)))
    }
}
