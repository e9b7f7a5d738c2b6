//! Reads all maps, which the rules call *lands* since a crawl has a `map` of its own. A map that has been read is a
//! *chart*. Its scripts and conditions join the story's, and its scene gets a first scenario that enters it.

use std::collections::{BTreeMap, BTreeSet};

use rpg64_art::Fit;
use rpg64_language::diagnostics::{Checked, Location, did_you_mean, gather};

use super::events::{self, Event, EventReader, MAX_PAGES, Scripts};
use super::kinds::{EventData, MapData};
use super::terrain::{Place, Terrain, Tiles};
use super::ways::{DOWN, Destinations, Way, facing};
use super::{errands, imported, start};
use crate::features::battle::Muster;
use crate::features::menu::Context;
use crate::features::stats::book::Book;
use crate::features::story::scenario::{ErrandPlan, File, Origin, Script};
use crate::pack::{Entry, Json};

/// The number of each takes a byte.
const MAX_MAPS: usize = 250;
const MAX_GROUPS: usize = 32;

#[derive(Default)]
pub struct Encounters {
    /// One step in so many starts one. 0 for a map with none.
    pub steps: usize,
    pub troops: Vec<usize>,
    /// What each of those may bring.
    pub outcomes: Vec<ErrandPlan>,
}

pub struct Chart {
    pub id: String,
    pub item: MapData,
    /// Of its id.
    pub at: Location,
    pub terrain: Terrain,
    pub spawn: Place,
    pub facing: usize,
    /// 0 for a map that is lit.
    pub sight: usize,
    /// By direction.
    pub edges: [Option<Way>; 4],
    pub events: Vec<Event>,
    /// Those that its `File` has, as they are written.
    objects: Vec<EventData>,
    pub encounters: Encounters,
    /// With scenery, the number that each shape has while this map is shown.
    pub shape_numbers: BTreeMap<usize, u8>,
    /// Its place among the scenarios, as is known from the start, and the scene that it opens.
    pub(super) opening: usize,
    pub scene: usize,
}

pub struct Atlas {
    pub charts: Vec<Chart>,
    /// The ids of a crawl's.
    pub floors: Vec<String>,
    /// Those of the events, for the script to read.
    pub conditions: Vec<Json>,
    /// For each script of an event: its place among the scenarios, and once those are read, its scene.
    pub scripts: Vec<usize>,
    start: start::Start,
    pub first_scene: Option<usize>,
    /// By the step of each `rpg.teleport`.
    pub teleports: BTreeMap<usize, Way>,
    /// The maps and events that `rpg.move` names.
    pub moved: BTreeSet<(usize, usize)>,
}

impl Atlas {
    /// `None` if the packs have no map. `entry` names the scene that the game starts with.
    pub fn read(
        files: &mut Vec<File>,
        floors: &[Json],
        entry: Option<&Json>,
        context: &mut Context,
    ) -> Checked<Option<Self>> {
        let maps = Vec::from_iter(context.catalogue.all::<MapData>());
        warn_of_stray_files(&maps, context);
        if let Some(surplus) = maps.get(MAX_MAPS) {
            return Err(surplus.item.at.error(format!("a game may have {MAX_MAPS} maps at most")));
        } else if maps.is_empty() {
            return Ok(None);
        }
        let floors = floors.iter().map(|id| Ok(id.text()?.trim().to_owned())).collect::<Checked<Vec<_>>>()?;
        let tiles = gather(maps.iter().map(|map| Tiles::of(&map.item, context)))?;
        let mut charts =
            gather(maps.iter().zip(&tiles).map(|(map, tiles)| Chart::read(map, tiles, files, context)))?;
        let mut scripts = Scripts { files, list: Vec::new(), conditions: Vec::new(), known: BTreeMap::new() };
        let destinations = destinations(&charts, &floors);
        let contents = gather(maps.iter().zip(&tiles).enumerate().map(|(map, (entry, tiles))| {
            let written = events::written(&entry.id, &entry.item, &charts[map].objects, context)?;
            let mut reader =
                EventReader { context, scripts: &mut scripts, destinations: &destinations, map, tiles };
            let events = gather(written.iter().map(|event| reader.event(event)))?;
            let mut edges = [None; 4];
            for (direction, key) in
                [entry.item.north(), entry.item.south(), entry.item.west(), entry.item.east()]
                    .iter()
                    .enumerate()
            {
                edges[direction] = key
                    .filled()
                    .map(|name| destinations.edge(name, map, direction, context.warnings))
                    .transpose()?
                    .flatten();
            }
            Ok((Vec::from_iter(events.into_iter().flatten()), edges))
        }))?;
        for (chart, (events, edges)) in charts.iter_mut().zip(contents) {
            (chart.events, chart.edges) = (events, edges);
            if chart.pages().count() + chart.edges.iter().flatten().count() > MAX_PAGES {
                return Err(chart
                    .at
                    .error(format!("a map may have {MAX_PAGES} events, pages and edges together at most")));
            }
        }
        let Scripts { files, list, conditions, .. } = scripts;
        let start = start::Start::read(entry, files, context.catalogue)?;
        Ok(Some(Self {
            charts,
            floors,
            conditions,
            scripts: list,
            start,
            first_scene: None,
            teleports: BTreeMap::new(),
            moved: BTreeSet::new(),
        }))
    }

    /// Once the script has been read: finds the scenes, musters the encounters, and plans the errands.
    pub fn take_on(
        &mut self,
        script: &mut Script,
        book: &mut Book,
        muster: &mut Muster,
        context: &mut Context,
    ) -> Checked<()> {
        self.scripts.iter_mut().for_each(|number| *number = script.scene_of_only(*number));
        self.first_scene = self.start.scene(script)?;
        for chart in &mut self.charts {
            chart.scene = script.entry(&Json::literal(&chart.id, &chart.at))?;
            let Some(written) = chart.item.encounters().part()? else { continue };
            let steps = written.steps().number_or(0)?.max(0) as usize;
            for group in written.groups().list(MAX_GROUPS)?.iter().filter(|_| steps > 0) {
                let troop = muster.encounter(group, script, book, context)?;
                chart.encounters.outcomes.extend(troop.map(|troop| muster.outcome(troop)));
                chart.encounters.troops.extend(troop);
                chart.encounters.steps = if chart.encounters.troops.is_empty() { 0 } else { steps };
            }
        }
        errands::plan(self, script, context.warnings)
    }

    pub(super) fn destinations(&self) -> Destinations<'_> {
        destinations(&self.charts, &self.floors)
    }

    /// Settings have moved the start, so much may be out of reach.
    pub(super) fn starts_elsewhere(&self) -> bool {
        self.start.is_elsewhere
    }
}

fn destinations<'a>(charts: &'a [Chart], floors: &'a [String]) -> Destinations<'a> {
    Destinations { maps: charts.iter().map(|chart| (chart.id.as_str(), &chart.terrain)).collect(), floors }
}

fn warn_of_stray_files(maps: &[Entry<MapData>], context: &mut Context) {
    for (path, file) in &context.catalogue.map_events {
        if !maps.iter().any(|map| events::is_in_the_folder_of(&map.id, path)) {
            let hint =
                did_you_mean(path.split('/').next().unwrap_or_default(), maps.iter().map(|map| &map.id));
            context.warnings.push(
                file.at
                    .warning(format!("these events are skipped: their folder is not named for a map{hint}")),
            );
        }
    }
}

impl Chart {
    /// With no events or edges yet.
    fn read(
        map: &Entry<MapData>,
        tiles: &Tiles,
        files: &mut Vec<File>,
        context: &mut Context,
    ) -> Checked<Self> {
        let (item, at) = (map.item.clone(), map.item.name().item_id()?.at.clone());
        let (mut drawn, mut objects, mut spot) = (None, Vec::new(), item.spawn().part()?);
        if !item.rows().is_given()
            && let Some(file) = item.file().filled()
        {
            let imported = imported::read(
                file,
                if item.converts().flag()? { Fit::Convert } else { Fit::Exact },
                context,
            )?;
            (drawn, objects, spot) = (Some(imported.terrain), imported.events, spot.or(imported.spawn));
        }
        let terrain = tiles.terrain(&item, drawn, context)?;
        let first_open = terrain.places().find(|place| terrain.is_open(*place)).unwrap_or_default();
        let (mut spawn, mut direction) = (first_open, DOWN);
        if let Some(written) = spot {
            let [x, y] = [written.x().number_or(0)?, written.y().number_or(0)?];
            direction = facing(written.facing().filled(), context.warnings);
            spawn = [x, y].map(|value| usize::try_from(value).unwrap_or(usize::MAX));
            match terrain.get(spawn) {
                None => {
                    return Err(written.at.error(format!(
                        "{x},{y} is not on this map of {} by {} cells",
                        terrain.size[0], terrain.size[1]
                    )));
                }
                Some(cell) if cell.is_solid => {
                    context.warnings.push(written.at.warning(format!("this is in a wall, at {x},{y}")))
                }
                Some(_) => {}
            }
        }
        let line = Location::whole(format!("the map {}", map.id), format!("action {}", errands::ENTER));
        files.push(File::of_a_feature(
            format!("entering {}", map.id),
            &at,
            Origin::Opening(Json::literal(&map.id, &at)),
            &[line],
        )?);
        Ok(Self {
            id: map.id.clone(),
            sight: item.sight().number_or(0)? as usize,
            item,
            at,
            terrain,
            spawn,
            facing: direction,
            edges: [None; 4],
            events: Vec::new(),
            objects,
            encounters: Encounters::default(),
            shape_numbers: BTreeMap::new(),
            opening: files.len() - 1,
            scene: 0,
        })
    }

    /// In the order of their numbers, each with its event's.
    pub fn pages(&self) -> impl Iterator<Item = (usize, &events::Page)> {
        self.events
            .iter()
            .enumerate()
            .flat_map(|(number, event)| event.pages.iter().map(move |page| (number, page)))
    }
}
