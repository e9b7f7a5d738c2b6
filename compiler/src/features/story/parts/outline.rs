//! Describes a story's steps for dividing: how large each is, what it needs, and what can follow it.

use std::collections::{BTreeMap, BTreeSet};

use super::copies::Originals;
use crate::features::parts::{Exit, Plan, Tie, Unit};
use crate::features::story::Story;
use crate::features::story::scenario::Command;
use crate::features::story::table::{Kind, Row, Table};

pub struct Outline {
    pub plan: Plan,
    pub(super) originals: Originals,
    /// For each table. That of a scene has none.
    pub(super) units_of_rows: Vec<Vec<usize>>,
    /// For each scene, the first unit of each of its scenarios that has a step.
    openings: BTreeMap<usize, Vec<usize>>,
    /// A scene, and a place that leads to it.
    callers: BTreeSet<(usize, usize)>,
}

impl Outline {
    /// The game may begin with this scene.
    pub fn start_with(&mut self, scene: usize) {
        self.plan.starts.extend(self.openings[&scene].first());
    }

    /// The scene can follow this unit.
    pub fn lead_to(&mut self, from: usize, scene: usize, tie: Tie) {
        let openings = &self.openings[&scene];
        if let Some(first) = openings.first() {
            self.plan.link(from, *first, tie);
        }
        if self.callers.insert((scene, self.plan.units[from].place)) {
            for opening in openings {
                self.plan.places[self.plan.units[*opening].place].callers += 1;
            }
        }
    }
}

/// The rows that come from one step of the script, or a scenario's header.
struct Stretch<'a> {
    rows: &'a [Row],
    /// The number of its first row in the table.
    start: usize,
}

impl Stretch<'_> {
    fn has(&self, kinds: &[Kind]) -> bool {
        self.rows.iter().any(|row| kinds.contains(&row.kind))
    }

    fn waits(&self) -> bool {
        self.has(&[Kind::Say, Kind::Choose])
    }

    fn shows_something(&self) -> bool {
        self.waits() || self.has(&[Kind::SayAndGoOn, Kind::Heading, Kind::Picture, Kind::Check])
    }

    /// A choice goes on to the next step only if all of its options are hidden.
    fn leads_to_the_next(&self) -> bool {
        let is_sure_choice = self.has(&[Kind::Choose]) && !self.has(&[Kind::When]);
        self.rows.last().is_some_and(Row::may_go_on) && !is_sure_choice
    }
}

/// From one stretch of a table to another, by their numbers.
struct Way {
    from: usize,
    to: usize,
    is_jump: bool,
}

impl Story {
    pub fn outline(&self) -> Outline {
        let mut outline = Outline {
            plan: Plan::default(),
            originals: Originals::of(self),
            units_of_rows: Vec::new(),
            openings: BTreeMap::new(),
            callers: BTreeSet::new(),
        };
        let mut first_units = BTreeMap::new();
        for table in &self.tables {
            let Some(scenario) = table.scenario else {
                outline.units_of_rows.push(Vec::new());
                continue;
            };
            let place =
                outline.plan.add_place(format!("scenario `{}`", self.script.scenarios[scenario].name));
            let units = add_table(table, place, &mut outline);
            // It is too short to be worth a load.
            units.iter().for_each(|unit| {
                outline.plan.units[*unit].stays |= self.script.scenarios[scenario].is_an_opening
            });
            let first = units.iter().find(|unit| !outline.plan.units[**unit].stays);
            first_units.extend(first.map(|unit| (scenario, *unit)));
            outline.units_of_rows.push(units);
        }
        for scene in &self.scenes {
            let scenarios = self.script.scenes[*scene].scenarios.iter();
            let openings =
                Vec::from_iter(scenarios.filter_map(|scenario| first_units.get(scenario)).copied());
            for [earlier, later] in openings.array_windows() {
                outline.plan.link(*earlier, *later, Tie::SameSpot);
            }
            outline.openings.insert(*scene, openings);
        }
        self.add_switches(&mut outline);
        outline
    }

    fn add_switches(&self, outline: &mut Outline) {
        for (number, table) in self.tables.iter().enumerate().filter(|(_, table)| table.scenario.is_some()) {
            for (place, row) in table.rows.iter().enumerate().filter(|(_, row)| row.kind == Kind::SwitchScene)
            {
                if let Command::SwitchScene(Some(scene)) = self.script.steps[row.origin.step].command {
                    outline.lead_to(outline.units_of_rows[number][place], scene, Tie::Onward);
                }
            }
        }
    }
}

/// Gives the unit of each row.
fn add_table(table: &Table, place: usize, outline: &mut Outline) -> Vec<usize> {
    let mut stretches = Vec::new();
    let mut stretch_of_row = Vec::new();
    for rows in table.rows.chunk_by(|_, next| !next.origin.starts_step) {
        let start = stretch_of_row.len();
        stretch_of_row.resize(start + rows.len(), stretches.len());
        stretches.push(Stretch { rows, start });
    }
    let first_unit = outline.plan.units.len();
    let marks = table.rows_by_mark();
    let mut ways = Vec::new();
    for (number, stretch) in stretches.iter().enumerate() {
        let is_header = !stretch.rows[0].origin.starts_step;
        let mut unit = Unit { place, stays: is_header || stretch.has(&[Kind::End]), ..Unit::default() };
        let exit = |row: usize| Exit { unit: first_unit + stretch_of_row[row], row };
        for row in stretch.rows {
            unit.bytes += row.bytes();
            outline.originals.add_needs(row, &mut outline.plan, &mut unit.needs);
            for &target in row.names().filter_map(|name| marks.get(name)) {
                unit.exits.push(exit(target));
                if row.is_played_to_its_targets() && stretch_of_row[target] != number {
                    ways.push(Way { from: number, to: stretch_of_row[target], is_jump: true });
                }
            }
        }
        if stretch.rows.last().is_some_and(Row::may_go_on) {
            unit.exits.push(exit(stretch.start + stretch.rows.len()));
        }
        if stretch.leads_to_the_next() {
            ways.push(Way { from: number, to: number + 1, is_jump: false });
        }
        outline.plan.add_unit(unit);
    }
    for (way, tie) in ways.iter().zip(ties(&stretches, &ways)) {
        outline.plan.link(first_unit + way.from, first_unit + way.to, tie);
    }
    stretch_of_row.into_iter().map(|stretch| first_unit + stretch).collect()
}

/// One for each way. Those are in the order of the stretches that they leave.
fn ties(stretches: &[Stretch], ways: &[Way]) -> Vec<Tie> {
    // Only forward ways count here, so that one pass will do.
    let mut is_before_any_key = vec![false; stretches.len()];
    is_before_any_key[0] = true;
    // A loop reaches from a step to the last one that jumps back to it.
    let mut loop_end = vec![0; stretches.len()];
    for way in ways {
        is_before_any_key[way.to] |= is_before_any_key[way.from] && !stretches[way.from].waits();
        loop_end[way.to] = way.from;
    }
    for stretch in 1..stretches.len() {
        loop_end[stretch] = loop_end[stretch].max(loop_end[stretch - 1]);
    }
    let tie = |way: &Way| {
        let (from, to) = (&stretches[way.from], &stretches[way.to]);
        let is_in_a_loop = loop_end[way.from.min(way.to)] >= way.from.max(way.to);
        match (way.is_jump, is_in_a_loop) {
            _ if is_before_any_key[way.from] && !from.waits() => Tie::Instant,
            (false, _) if !from.waits() || !to.shows_something() => Tie::Instant,
            (false, true) => Tie::NextInALoop,
            (true, true) => Tie::JumpInALoop,
            (false, false) => Tie::Next,
            (true, false) => Tie::Jump,
        }
    };
    ways.iter().map(tie).collect()
}
