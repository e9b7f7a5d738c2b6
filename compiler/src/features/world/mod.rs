//! Maps that the hero walks on, with their events and people. A game with any map is a *world*.
//!
//! | Modules | Job |
//! |---|---|
//! | `atlas`, `terrain`, `guises`, `imported`, `events`, `ways`, `start`, `errands` | Reading maps, and what scenarios say of them |
//! | `encoding`, `chunks`, `tables` | Their data for the files in `rules`, and its place in parts |
//! | `survey` | Dead ends |
//! | `guide` | A game's state on the host, and finding the way in it |
//! | `host`, `laws`, `witness` | Verification |
//! | `picture` | `rpg64 map` |

mod atlas;
mod chunks;
mod encoding;
mod errands;
mod events;
pub mod guide;
mod guises;
mod host;
mod imported;
pub mod kinds;
mod laws;
pub mod picture;
mod start;
mod survey;
mod tables;
mod terrain;
#[cfg(test)]
mod tests;
mod ways;
mod witness;

use rpg64_assembler::Source;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::formula::{Expr, Kind, Operator};
use rpg64_language::rules::File;

use super::bench::{Driven, DriverCall};
use super::forms::Wording;

use super::naming::Naming;
use super::parts::{PartNumber, RESIDENT};
use super::stats::book::{Book, Effect};
use super::stats::engine::counted;
use super::stats::rounded;
use super::story::Story;
use super::story::scenario::{Condition, Probe, STORED_NUMBERS};
use super::{Constant, Feature, Witness, constants, rule_files};
use crate::assets::font::Role;
use crate::layout::link::Owners;
pub use atlas::{Atlas, Chart};
use encoding::{Encoder, Room, Test};
pub use errands::VOCABULARY;
pub use events::Deed;
pub use guises::Guise;
pub use survey::Underworld;
pub use terrain::Place;

const WALKER: [&str; 4] = ["walker_up", "walker_down", "walker_left", "walker_right"];

/// What a world shows and offers of other features.
#[derive(Default)]
pub struct Neighbours {
    /// The item that is shown as money.
    pub currency: Option<usize>,
    pub has_a_journal: bool,
    pub troops: usize,
}

pub struct World {
    pub atlas: Atlas,
    neighbours: Neighbours,
    room: Room,
    /// By direction.
    pub hero: [Guise; 4],
    has_scenery: bool,
    has_healers: bool,

    /// One for each condition of the events.
    tests: Vec<Test>,
    /// For each chart, with the part that each lies in.
    chunks: Vec<Vec<(Vec<u8>, PartNumber)>>,
    /// Verification may then start any event, whatever has happened.
    may_be_toured: bool,
    /// For each script of an event, where its teleports lead.
    script_ways: Vec<Vec<ways::Way>>,
    tables: Source,
}

impl World {
    pub fn new(atlas: Atlas, neighbours: Neighbours, book: &Book, wording: &mut Wording) -> Checked<Self> {
        let has_scenery = wording.context.frames.has_scenery;
        let mut words = vec!["party", "order"];
        words.extend(if has_scenery { &["keys"][..] } else { &["moves", "menus"] });
        words.extend((neighbours.has_a_journal && !has_scenery).then_some("quests"));
        words.extend((wording.context.slots > 0).then_some("menu"));
        words.extend(wording.context.frames.has_music.then_some("sound"));
        let mut tables = wording.source("the maps", "map", &words)?;
        let names =
            atlas.charts.iter().map(|chart| wording.name(chart.item.name())).collect::<Checked<Vec<_>>>()?;
        tables.split_table("land_name", names);
        let (at, mut hero) = (&atlas.charts[0].at, Vec::new());
        for glyph in WALKER {
            let like = if has_scenery { ("", "walker", "light blue") } else { ("", glyph, "white") };
            let item = book.people[0].item.as_ref();
            let keys = item.map_or([None; 2], |item| guises::keys_of(item.glyph(), item.colour(), None));
            let mut guise = wording.context.guise_or_like(keys, like, Role::Creature, at)?;
            if has_scenery {
                guise.shape = wording.context.studio.as_a_figure(guise.shape);
            }
            hero.push(if has_scenery { *hero.first().unwrap_or(&guise) } else { guise });
        }
        let heals = |skill: &super::stats::book::Skill| {
            skill.effect == Effect::Heal
                && (skill.extras.is_for_an_ally || skill.is_for_self)
                && !skill.is_hidden
        };
        Ok(Self {
            room: Room::of(&atlas.charts)?,
            atlas,
            neighbours,
            hero: std::array::from_fn(|direction| hero[direction]),
            has_scenery,
            has_healers: book.skills.iter().any(heals),
            tests: Vec::new(),
            chunks: Vec::new(),
            may_be_toured: false,
            script_ways: Vec::new(),
            tables,
        })
    }

    /// Those that its rules start.
    pub fn scenes(&self) -> impl Iterator<Item = usize> {
        let Atlas { charts, scripts, first_scene, .. } = &self.atlas;
        charts.iter().map(|chart| chart.scene).chain(scripts.iter().copied()).chain(*first_scene)
    }

    /// The story gains the conditions of the events.
    pub fn compile(&mut self, story: &mut Story, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        for number in story.script.given_conditions.clone() {
            let test = match flag_test(&story.script.conditions[number]) {
                Some(test) => test,
                None => Test::Numbered(story.number_condition(number, warnings)?),
            };
            self.tests.push(test);
        }
        let encoder = Encoder { room: &self.room, hero: self.hero, tests: &self.tests };
        for (number, chart) in self.atlas.charts.iter().enumerate() {
            let chunks = chunks::packed(&encoder.bytes(chart, self.fog_place(number)));
            self.chunks.push(chunks.into_iter().map(|chunk| (chunk, RESIDENT)).collect());
        }
        for scene in &self.atlas.scripts {
            let steps = story.script.scenarios[story.script.scenes[*scene].scenarios[0]].steps.clone();
            self.script_ways.push(self.atlas.teleports.range(steps).map(|(_, way)| *way).collect());
        }
        self.may_be_toured = !story.script.could_loop_silently();
        self.add_scenes(story)
    }

    /// How many of the maps before this one are fogged.
    fn fog_place(&self, map: usize) -> usize {
        self.atlas.charts[..map].iter().filter(|chart| chart.sight > 0).count()
    }
}

/// Most conditions of events compare one flag with a number, which then takes no routine.
fn flag_test(condition: &Condition) -> Option<Test> {
    let [Probe::Flag(flag)] = condition.probes[..] else { return None };
    let is_the_flag = |expr: &Expr| matches!(expr.kind, Kind::Name(_));
    let Kind::Apply(operator, operands) = &condition.expr.kind else {
        return is_the_flag(&condition.expr).then_some(Test::FlagIsNot(flag, 0));
    };
    let value = match &operands[..] {
        [only] if is_the_flag(only) => 0,
        [left, Expr { kind: Kind::Number(value), .. }] if is_the_flag(left) && value.is_integer() => {
            rounded(value)
        }
        _ => return None,
    };
    match operator {
        _ if !STORED_NUMBERS.contains(value) => None,
        Operator::Equal | Operator::Not => Some(Test::FlagIs(flag, value)),
        Operator::Unequal => Some(Test::FlagIsNot(flag, value)),
        _ => None,
    }
}

impl Feature for World {
    fn rule_files(&self) -> Vec<File<'static>> {
        let mut files = rule_files![
            "rules/game.rules",
            "rules/chart.rules",
            "rules/travel.rules",
            "rules/walking.rules",
            "rules/events.rules",
            "rules/routes.rules",
            "rules/menus.rules"
        ];
        if !self.has_scenery {
            files.extend(rule_files!["rules/view.rules"]);
        }
        if self.neighbours.troops > 0 {
            files.extend(rule_files!["rules/encounters.rules"]);
        }
        if self.room.fog_size[0] > 0 {
            files.extend(rule_files!["rules/fog.rules"]);
        }
        files
    }

    fn constants(&self) -> Vec<Constant> {
        let charts = &self.atlas.charts;
        let own = constants([
            ("HAS_WORLD", 1),
            ("LANDS", charts.len()),
            ("FOGGED_LANDS", self.fog_place(charts.len())),
            ("CHUNKS", self.chunks.iter().map(Vec::len).sum()),
            ("EVENT_SCRIPTS", self.atlas.scripts.len()),
            (
                "HAS_WALKERS",
                charts.iter().flat_map(|chart| chart.pages()).any(|(_, page)| page.route.is_some()).into(),
            ),
            ("HAS_BATTLES", (self.neighbours.troops > 0).into()),
            ("HAS_ENCOUNTERS", charts.iter().any(|chart| chart.encounters.steps > 0).into()),
            ("HAS_JOURNAL", self.neighbours.has_a_journal.into()),
            ("HAS_HEALERS", self.has_healers.into()),
            ("CURRENCY", counted(self.neighbours.currency)),
        ]);
        [own, self.room.constants()].concat()
    }

    fn sources(&self) -> Vec<Source> {
        let view = (!self.has_scenery).then(|| Source::new("view.s", include_str!("view.s")));
        [self.tables.clone(), self.chunk_tables()].into_iter().chain(view).collect()
    }

    fn name_state(&self, naming: &mut Naming) {
        let charts = &self.atlas.charts;
        naming.fixed.insert("Direction");
        naming.count("Land", 1, charts.iter().map(|chart| &chart.id));
        naming.count("FoggedLand", 0, charts.iter().filter(|chart| chart.sight > 0).map(|chart| &chart.id));
    }

    fn charge(&self, owners: &mut Owners) {
        for (number, chart) in self.atlas.charts.iter().enumerate() {
            owners.charge(format!("land{number}"), &format!("the map `{}`", chart.id));
        }
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        host::drive(call)
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(witness::Wanderer::new(self)))
    }
}
