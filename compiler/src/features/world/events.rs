//! Reads a map's events. Each becomes a list of whole pages, of which the first whose condition holds counts.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};

use super::guises::{Guise, keys_of};
use super::kinds::{EventData, EventFile, MapData, PageData, RouteData};
use super::terrain::{Place, Terrain, Tiles};
use super::ways::{Destinations, Teleport, Way, facing};
use crate::assets::font::Role;
use crate::features::likeness;
use crate::features::menu::Context;
use crate::features::stats::kinds::{CharacterData, ItemData};
use crate::features::story::scenario::{File, MAX_LINES, Origin};
use crate::pack::{Field, Json, View, warn_of_keys};

/// On one map, with those of its edges. The number of each takes a byte.
pub const MAX_PAGES: usize = 250;
const MAX_STRIDES: usize = 250;
/// In the order of the rules' `Stride`. Any other word waits.
pub const STRIDES: [&str; 12] = [
    "up",
    "down",
    "left",
    "right",
    "random",
    "toward",
    "away",
    "wait",
    "face_up",
    "face_down",
    "face_left",
    "face_right",
];
const WAIT: usize = 7;
/// Stats Engine's hero walks this many cells in a second.
const STEPS_IN_A_SECOND: f64 = 4.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Deed {
    Nothing,
    /// A place among the scripts of all events.
    Script(usize),
    Travel(Way),
}

pub struct Route {
    /// Places in `STRIDES`.
    pub strides: Vec<usize>,
    /// In the hero's steps.
    pub every: usize,
    pub repeats: bool,
}

pub struct Page {
    /// A place among the conditions of all events.
    pub condition: Option<usize>,
    pub look: Option<Guise>,
    pub facing: usize,
    pub is_solid: bool,
    pub is_touch: bool,
    pub deed: Deed,
    pub route: Option<Route>,
}

pub struct Event {
    pub id: String,
    pub home: Place,
    pub pages: Vec<Page>,
    pub at: Location,
}

/// What the events of all maps leave to the script.
pub struct Scripts<'a> {
    pub files: &'a mut Vec<File>,
    /// The place of each among the files.
    pub list: Vec<usize>,
    pub conditions: Vec<Json>,
    /// By its scenario's name, and by where its commands are written.
    pub known: BTreeMap<(String, Option<(usize, usize)>), usize>,
}

/// Those of a map in order: its file's objects, its own, and then those of the files in its folder under `map_events`.
pub fn written(
    id: &str,
    map: &MapData,
    objects: &[EventData],
    context: &mut Context,
) -> Checked<Vec<EventData>> {
    let mut lists = vec![objects.to_vec()];
    if map.rows().is_given() || map.file().is_given() {
        lists.push(map.events().entries(MAX_PAGES)?);
    }
    for (_, file) in context.catalogue.map_events.iter().filter(|(path, _)| is_in_the_folder_of(id, path)) {
        warn_of_keys(file, EventFile::KEYS, context.warnings);
        EventFile::of(file).events().require()?;
        lists.push(EventFile::of(file).events().entries(MAX_PAGES)?);
    }
    let mut events = Vec::<(String, EventData)>::new();
    for event in lists.concat() {
        let Some(id) = event.id().filled() else {
            context.warnings.push(event.at.warning("this event has no `Id`, and is skipped"));
            continue;
        };
        let name = id.text()?.trim().to_lowercase();
        match events.iter_mut().find(|(known, _)| *known == name) {
            Some((_, earlier)) => {
                let is_a_slip = earlier.at.file_id() == event.at.file_id();
                context.warnings.extend(
                    is_a_slip.then(|| id.at.warning("this event replaces an earlier one with the same `Id`")),
                );
                *earlier = event.clone();
            }
            None => events.push((name, event.clone())),
        }
    }
    Ok(events.into_iter().map(|(_, event)| event).collect())
}

pub fn is_in_the_folder_of(map: &str, path: &str) -> bool {
    path.to_lowercase().starts_with(&format!("{}/", map.to_lowercase()))
}

pub struct EventReader<'r, 'c, 's> {
    pub context: &'r mut Context<'c>,
    pub scripts: &'r mut Scripts<'s>,
    pub destinations: &'r Destinations<'r>,
    pub map: usize,
    pub tiles: &'r Tiles,
}

impl EventReader<'_, '_, '_> {
    /// `None` comes with a warning.
    pub fn event(&mut self, written: &EventData) -> Checked<Option<Event>> {
        let (map, terrain): (&str, &Terrain) = self.destinations.maps[self.map];
        let id = written.id().require()?;
        let [x, y] = [written.x().number_or(0)?, written.y().number_or(0)?];
        let home = [x, y].map(|value| usize::try_from(value).unwrap_or(usize::MAX));
        let (own, name) = (PageData::of(written), format!("event {} of {map}", id.text()?.trim()));
        let mut pages = vec![self.page(&own, None, name.clone())?];
        for (number, page) in written.pages().entries(MAX_PAGES)?.iter().enumerate() {
            pages.insert(0, self.page(page, Some(&own), format!("page {} of {name}", number + 1))?);
        }
        let Some(ground) = terrain.get(home) else {
            self.context
                .warnings
                .push(id.at.warning(format!("{x},{y} is not on `{map}`, so this event is skipped")));
            return Ok(None);
        };
        for look in pages.iter_mut().filter_map(|page| page.look.as_mut()) {
            if self.context.frames.has_scenery && !self.context.studio.is_a_figure(look.shape) {
                *look = self.context.laid(*look, ground.look);
            }
        }
        Ok(Some(Event { id: id.text()?.trim().to_owned(), home, pages, at: id.at.clone() }))
    }

    /// What `page` leaves out comes from its `event`.
    fn page(&mut self, page: &PageData, event: Option<&PageData>, name: String) -> Checked<Page> {
        let giver = |is_given: &dyn Fn(&PageData) -> bool| event.filter(|_| !is_given(page)).unwrap_or(page);
        let has_a_look = |page: &PageData| {
            [page.glyph(), page.sprite(), page.tile(), page.icon()].iter().any(Field::is_given)
        };
        let ink = giver(&|page| page.colour().is_given() || has_a_look(page)).colour();
        let look = self.look(giver(&has_a_look), ink)?;
        let solid = giver(&|page| page.solid().is_given() || has_a_look(page)).solid().get();
        let trigger = giver(&|page| page.trigger().is_given()).trigger().filled();
        let direction =
            facing(giver(&|page| page.facing().is_given()).facing().filled(), self.context.warnings);
        let deed = match giver(&|page| page.teleport().is_given()).teleport().part()? {
            Some(teleport) => {
                for idle in [page.scenario(), page.commands()]
                    .iter()
                    .filter_map(Field::filled)
                    .filter(|value| !value.list().is_ok_and(<[Json]>::is_empty))
                {
                    self.context
                        .warnings
                        .push(idle.at.warning("this never plays, since the event has a `Teleport`"));
                }
                let place = (teleport.x().is_given() || teleport.y().is_given())
                    .then_some([teleport.x().number_or(0)?, teleport.y().number_or(0)?]);
                let teleport = Teleport {
                    map: teleport.map().filled(),
                    place,
                    facing: teleport.facing().filled(),
                    at: &teleport.at,
                };
                self.destinations
                    .teleport(teleport, Some(self.map), self.context.warnings)?
                    .map_or(Deed::Nothing, Deed::Travel)
            }
            None => self.script(
                giver(&|page| page.scenario().is_given()).scenario(),
                giver(&|page| page.commands().is_given()).commands(),
                name,
                &page.at,
            )?,
        };
        let condition = page.condition().filled().map(|text| {
            self.scripts.conditions.push(text.clone());
            self.scripts.conditions.len() - 1
        });
        let route = giver(&|page| page.route().is_given()).route().part()?;
        Ok(Page {
            condition,
            look,
            facing: direction,
            is_solid: solid.map_or(Ok(look.is_some()), Json::flag)?,
            is_touch: trigger.is_some_and(|word| is_touch(word, self.context.warnings)),
            deed,
            route: route.map(|route| Route::read(&route, self.context.warnings)).transpose()?.flatten(),
        })
    }

    fn look(&mut self, page: &PageData, ink: Field) -> Checked<Option<Guise>> {
        let (context, at, ink) = (&mut *self.context, &page.at, ink.get());
        let tile =
            page.tile().filled().map(|name| self.tiles.look(name, ink, context)).transpose()?.flatten();
        let look = if let Some(glyph) = page.glyph().get() {
            context.guise(glyph, crate::pack::looks::colour(ink, "white")?, Role::Creature)
        } else if let Some(name) = page.sprite().filled().map(Json::text).transpose()? {
            let item = context.catalogue.get::<CharacterData>(name);
            let keys = item.as_ref().map_or([None, ink], |item| keys_of(item.glyph(), item.colour(), ink));
            context.guise_or_like(keys, likeness::of_a_creature(name), Role::Creature, at)
        } else if let Some(look) = tile {
            Ok(look)
        } else if let Some(name) = page.icon().filled().map(Json::text).transpose()? {
            let like = likeness::of_a_thing(name).unwrap_or(likeness::of_anything_else(name, "spark"));
            let item = context.catalogue.get::<ItemData>(name);
            let keys = item.as_ref().map_or([None, ink], |item| keys_of(item.glyph(), item.colour(), ink));
            context.guise_or_like(keys, like, Role::Creature, at)
        } else {
            context
                .warnings
                .extend(ink.map(|ink| ink.at.warning("`Colour` has no effect: this event has no look")));
            return Ok(None);
        };
        look.map(Some)
    }

    fn script(&mut self, scenario: Field, commands: Field, name: String, at: &Location) -> Checked<Deed> {
        let (scenario, lines) = (scenario.filled(), commands.list(MAX_LINES)?);
        if scenario.is_none() && lines.is_empty() {
            return Ok(Deed::Nothing);
        }
        let key = (
            scenario.map_or(Ok(""), Json::text)?.to_lowercase(),
            lines.first().map(|line| (line.at.file_id(), line.at.bytes.start)),
        );
        let Scripts { files, list, known, .. } = &mut *self.scripts;
        if let Some(number) = known.get(&key) {
            return Ok(Deed::Script(*number));
        }
        let lines = lines.iter().map(Json::as_lines).collect::<Checked<Vec<_>>>()?;
        files.push(File::of_a_feature(name, at, Origin::Attached(scenario.cloned()), &lines)?);
        known.insert(key, list.len());
        list.push(files.len() - 1);
        Ok(Deed::Script(list.len() - 1))
    }
}

fn is_touch(trigger: &Json, warnings: &mut Vec<Diagnostic>) -> bool {
    let known = trigger.one_of("trigger", &["Action", "Touch"]);
    known.map_err(|unknown| warnings.push(unknown.into_warning("this is `Action`"))) == Ok(1)
}

/// A place in `STRIDES`.
pub fn stride(word: &str, at: &Location, warnings: &mut Vec<Diagnostic>) -> usize {
    let word = word.trim().to_lowercase();
    STRIDES.iter().position(|known| *known == word).unwrap_or_else(|| {
        warnings
            .push(at.warning(format!("unknown step `{word}` only waits{}", did_you_mean(&word, STRIDES))));
        WAIT
    })
}

impl Route {
    /// `None` if it has no steps.
    fn read(written: &RouteData, warnings: &mut Vec<Diagnostic>) -> Checked<Option<Self>> {
        let strides = written
            .steps()
            .list(MAX_STRIDES)?
            .iter()
            .map(|word| Ok(stride(word.text()?, &word.at, warnings)));
        let strides = strides.collect::<Checked<Vec<_>>>()?;
        let seconds = written.every().fraction()?.and_then(|seconds| seconds.to_f64()).unwrap_or(1.0);
        let every = (seconds * STEPS_IN_A_SECOND).round().clamp(1.0, 255.0) as usize;
        let repeats = written.repeats().get().map_or(Ok(true), Json::flag)?;
        Ok((!strides.is_empty()).then_some(Self { strides, every, repeats }))
    }
}
