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
        rule_files![
            "rules/game.rules",
            "rules/map.rules",
            "rules/floors.rules",
            "rules/hero.rules",
            "rules/minds.rules",
            "rules/paths.rules",
            "rules/fights.rules",
            "rules/report.rules"
        ]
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
            Source::new("joystick.s", include_str!("drivers/joystick.s")),
        ]
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        self.do_drivers_work(call)
    }

    fn check(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        let longest_floor_cycles = self.check_floors(build, FLOOR_SAMPLES, rng)?;
        Ok(Report {
            longest_floor_cycles,
            ..Report::of(Check::sampled("floors", FLOOR_SAMPLES * self.floors.len()))
        })
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(Player::verifying(self)))
    }
}
