//! A chart as the bytes of the rules' record `Chart`, which `chunks` then packs.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::Checked;

use super::atlas::Chart;
use super::events::{Deed, Page, STRIDES};
use super::guises::Guise;
use super::terrain::Cell;

use crate::features::stats::NONE;
use crate::features::{Constant, constants};

/// The most columns and rows that the screen shows of a map, and where their top left cell is.
pub const VIEW: [usize; 2] = [21, 15];
pub const VIEW_CORNER: [usize; 2] = [0, 2];
/// In a cell, beside the number of its look.
const FOG: u8 = 0x80;
const MAX_LOOKS: usize = FOG as usize;
/// The two strides that end a route.
const AGAIN: usize = STRIDES.len();
const STOP: usize = AGAIN + 1;

/// How the rules find out whether a page's condition holds. In the order of their `PageTest`.
#[derive(Clone, Copy)]
pub enum Test {
    Always,
    FlagIs(usize, i64),
    FlagIsNot(usize, i64),
    /// The number that `condition_test` takes.
    Numbered(usize),
}

/// The rules tell looks apart by this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Solid,
    SolidWalker,
    /// The hero may step there, and no other walker.
    PassableWalker,
    Free,
}

type Entry = (Class, Guise);

fn entry_of_a_cell(cell: &Cell) -> Entry {
    (if cell.is_solid { Class::Solid } else { Class::Free }, cell.look)
}

/// One that blocks the way unseen looks like the cell that it starts on.
fn entry_of_a_page(page: &Page, home: Cell) -> Option<Entry> {
    let look = page.look.or(page.is_solid.then_some(home.look))?;
    let class = match (page.route.is_some(), page.is_solid) {
        (true, true) => Class::SolidWalker,
        (true, false) => Class::PassableWalker,
        (false, is_solid) if is_solid || home.is_solid => Class::Solid,
        (false, _) => Class::Free,
    };
    Some((class, look))
}

impl Chart {
    fn page_entries(&self) -> impl Iterator<Item = Option<Entry>> {
        self.pages().map(|(event, page)| entry_of_a_page(page, self.terrain.get(self.events[event].home)?))
    }

    /// The hero's four looks follow these.
    fn palette(&self) -> Vec<Entry> {
        Vec::from_iter(BTreeSet::from_iter(
            self.terrain.cells.iter().map(entry_of_a_cell).chain(self.page_entries().flatten()),
        ))
    }

    /// The strides of all routes, and where each page's start. The first is for the pages with none.
    fn routes(&self) -> (Vec<usize>, Vec<usize>) {
        let mut all = vec![STOP];
        let starts = self.pages().map(|(_, page)| {
            let Some(route) = &page.route else { return 0 };
            let strides = [&route.strides[..], &[if route.repeats { AGAIN } else { STOP }]].concat();
            all.windows(strides.len()).position(|known| known == strides).unwrap_or_else(|| {
                all.extend(&strides);
                all.len() - strides.len()
            })
        });
        let starts = starts.collect();
        (all, starts)
    }

    /// The columns and rows that the screen shows.
    pub fn view_size(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.terrain.size[axis].min(VIEW[axis]))
    }

    /// Where the top left of those is on the screen.
    pub fn view_corner(&self) -> [usize; 2] {
        [0, 1].map(|axis| VIEW_CORNER[axis] + (VIEW[axis] - self.view_size()[axis]) / 2)
    }
}

/// The lengths of the record's arrays: for each, the most that any chart needs, and at least 1.
pub struct Room {
    looks: usize,
    events: usize,
    pages: usize,
    route_bytes: usize,
    groups: usize,
    rows: usize,
    cells: usize,
    /// Of the largest map that is fogged, or 0.
    pub fog_size: [usize; 2],
}

impl Room {
    pub fn of(charts: &[Chart]) -> Checked<Self> {
        let looks = |chart: &Chart| chart.palette().len() + 4;
        if let Some(chart) = charts.iter().find(|chart| looks(chart) > MAX_LOOKS) {
            return Err(chart.at.error(format!(
                "the tiles and events of a map may have {} different looks at most",
                MAX_LOOKS - 4
            )));
        }
        let most = |count: &dyn Fn(&Chart) -> usize| charts.iter().map(count).fold(1, usize::max);
        let fogged = || charts.iter().filter(|chart| chart.sight > 0);
        Ok(Self {
            looks: most(&looks),
            events: most(&|chart| chart.events.len()),
            pages: most(&|chart| chart.pages().count() + chart.edges.iter().flatten().count()),
            route_bytes: most(&|chart| chart.routes().0.len()),
            groups: most(&|chart| chart.encounters.troops.len()),
            rows: most(&|chart| chart.terrain.size[1]),
            cells: most(&|chart| chart.terrain.cells.len()),
            fog_size: [0, 1].map(|axis| fogged().map(|chart| chart.terrain.size[axis]).max().unwrap_or(0)),
        })
    }

    /// With fog, each cell's byte has a glyph, which is blank for one under it.
    fn glyphs(&self) -> usize {
        if self.fog_size[0] > 0 { 2 * MAX_LOOKS } else { self.looks }
    }

    pub fn fog_row_bytes(&self) -> usize {
        self.fog_size[0].div_ceil(8)
    }

    pub fn constants(&self) -> Vec<Constant> {
        constants([
            ("MOST_LOOKS", self.looks),
            ("MOST_GLYPHS", self.glyphs()),
            ("MOST_EVENTS", self.events),
            ("MOST_PAGES", self.pages),
            ("MOST_STRIDES", self.route_bytes),
            ("MOST_GROUPS", self.groups),
            ("MOST_ROWS", self.rows),
            ("MOST_CELLS", self.cells),
            ("FOG_ROW_BYTES", self.fog_row_bytes()),
            ("FOG_ROWS", self.fog_size[1]),
            ("VIEW_COLUMNS", VIEW[0]),
            ("VIEW_ROWS", VIEW[1]),
        ])
    }
}

#[derive(Default)]
struct Record(Vec<u8>);

impl Record {
    fn bytes(&mut self, values: impl IntoIterator<Item = usize>, room: usize) {
        let end = self.0.len() + room;
        self.0.extend(values.into_iter().map(|value| value as u8));
        self.0.resize(end, 0);
    }

    fn words(&mut self, values: impl IntoIterator<Item = usize>, room: usize) {
        self.bytes(values.into_iter().flat_map(|value| [value, value >> 8]), 2 * room);
    }

    fn exactly<const COUNT: usize>(&mut self, values: [usize; COUNT]) {
        self.bytes(values, COUNT);
    }
}

pub struct Encoder<'a> {
    pub room: &'a Room,
    /// By direction.
    pub hero: [Guise; 4],
    /// For each condition of the events.
    pub tests: &'a [Test],
}

impl Encoder<'_> {
    /// In the order of `chart.rules`. `fog_place` is its place among the maps that are fogged.
    pub fn bytes(&self, chart: &Chart, fog_place: usize) -> Vec<u8> {
        let (mut record, room, palette) = (Record::default(), self.room, chart.palette());
        let first_of = |class: Class| palette.partition_point(|entry| entry.0 < class);
        for pair in [chart.terrain.size, chart.view_size(), chart.view_corner(), chart.spawn] {
            record.exactly(pair);
        }
        record.exactly([chart.facing, chart.sight, fog_place, chart.events.len()]);
        record.exactly([
            first_of(Class::SolidWalker),
            first_of(Class::PassableWalker),
            first_of(Class::Free),
            palette.len(),
        ]);
        let encounters = &chart.encounters;
        record.words([encounters.steps, encounters.steps.next_power_of_two() - 1], 2);
        record.exactly([encounters.troops.len().saturating_sub(1)]);
        record.words(encounters.troops.iter().copied(), room.groups);
        let mut edge_pages = chart.pages().count() + 1..;
        record.exactly(chart.edges.map(|way| way.and_then(|_| edge_pages.next()).unwrap_or(0)));
        let looks = || palette.iter().map(|(_, look)| *look).chain(self.hero);
        record.bytes(looks().map(|look| look.colour.into()), room.looks);
        let glyph =
            |look: Guise| chart.shape_numbers.get(&look.shape).map_or(look.shape, |number| (*number).into());
        let hidden = if chart.shape_numbers.is_empty() { b' '.into() } else { 0 };
        record.bytes(looks().map(glyph).chain(std::iter::repeat(hidden)).take(room.glyphs()), room.glyphs());
        let number_of = |entry: Entry| palette.partition_point(|other| *other < entry);
        self.add_events(chart, &mut record);
        record.bytes(chart.page_entries().map(|entry| entry.map_or(NONE, number_of)), room.pages);
        self.add_pages(chart, &mut record);
        let fog = if chart.sight > 0 { FOG } else { 0 };
        record.0.extend(chart.terrain.cells.iter().map(|cell| number_of(entry_of_a_cell(cell)) as u8 | fog));
        record.0
    }

    fn add_events(&self, chart: &Chart, record: &mut Record) {
        for axis in 0..2 {
            record.bytes(chart.events.iter().map(|event| event.home[axis]), self.room.events);
        }
        let first_pages = (0..=chart.events.len())
            .map(|count| chart.events[..count].iter().map(|event| event.pages.len()).sum());
        record.bytes(first_pages, self.room.events + 1);
    }

    /// An edge is a page of no event, which has only its deed.
    fn add_pages(&self, chart: &Chart, record: &mut Record) {
        let (room, pages) = (self.room.pages, || chart.pages().map(|(_, page)| page));
        let tests = Vec::from_iter(pages().map(|page| {
            match page.condition.map_or(Test::Always, |number| self.tests[number]) {
                Test::Always => [0, 0, 0],
                Test::FlagIs(flag, value) => [1, flag, value as usize],
                Test::FlagIsNot(flag, value) => [2, flag, value as usize],
                Test::Numbered(number) => [3, number, 0],
            }
        }));
        record.bytes(tests.iter().map(|test| test[0]), room);
        record.words(tests.iter().map(|test| test[1]), room);
        record.words(tests.iter().map(|test| test[2]), room);
        record.bytes(pages().map(|page| page.is_touch.into()), room);
        let deeds = Vec::from_iter(
            pages().map(|page| page.deed).chain(chart.edges.into_iter().flatten().map(Deed::Travel)),
        );
        record.bytes(
            deeds.iter().map(|deed| match deed {
                Deed::Nothing => 0,
                Deed::Script(_) => 1,
                Deed::Travel(_) => 2,
            }),
            room,
        );
        record
            .words(deeds.iter().map(|deed| if let Deed::Script(number) = deed { *number } else { 0 }), room);
        let mut standing = pages().map(|page| [0, 0, 0, page.facing]);
        let ways = Vec::from_iter(deeds.iter().map(|deed| match (deed, standing.next()) {
            (Deed::Travel(way), _) => way.bytes(),
            (_, still) => still.unwrap_or_default(),
        }));
        for place in 0..4 {
            record.bytes(ways.iter().map(|way| way[place]), room);
        }
        let (strides, starts) = chart.routes();
        record.words(starts, room);
        record.bytes(pages().map(|page| page.route.as_ref().map_or(0, |route| route.every)), room);
        record.bytes(strides, self.room.route_bytes);
    }
}
