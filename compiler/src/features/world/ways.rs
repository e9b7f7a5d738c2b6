//! Where teleports and edges lead.

use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};

use super::kinds::DIRECTIONS;
use super::terrain::{Place, Terrain, beside};
use crate::pack::Json;

pub const DOWN: usize = 1;
/// As `travel.rules` has them: in place of a coordinate, and of a map's number.
const AS_IT_IS: usize = 254;
const AT_THE_SPAWN: usize = 255;
const A_FLOOR: usize = 0;
const THIS_MAP: usize = 255;

#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Spawn,
    At(Place),
    /// Over an edge: the other coordinate stays as it is.
    Column(usize),
    Row(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    /// With no `map`, the one that the hero is on.
    ToMap {
        map: Option<usize>,
        arrival: Arrival,
        facing: usize,
    },
    ToFloor(usize),
}

impl Arrival {
    /// `None` for the spawn.
    pub fn from(self, [x, y]: Place) -> Option<Place> {
        match self {
            Self::Spawn => None,
            Self::At(place) => Some(place),
            Self::Column(x) => Some([x, y]),
            Self::Row(y) => Some([x, y]),
        }
    }
}

impl Way {
    /// What `way_take` is given.
    pub fn bytes(self) -> [usize; 4] {
        match self {
            Self::ToFloor(floor) => [A_FLOOR, floor + 1, 0, 0],
            Self::ToMap { map, arrival, facing } => {
                let [x, y] = arrival.from([AS_IT_IS; 2]).unwrap_or([AT_THE_SPAWN; 2]);
                [map.map_or(THIS_MAP, |map| map + 1), x, y, facing]
            }
        }
    }
}

/// As in Stats Engine, a direction that is left out or unknown is down.
pub fn facing(written: Option<&Json>, warnings: &mut Vec<Diagnostic>) -> usize {
    let known = written.map(|word| word.one_of("direction", DIRECTIONS));
    known
        .and_then(|known| known.map_err(|unknown| warnings.push(unknown.into_warning("this is `Down`"))).ok())
        .unwrap_or(DOWN)
}

/// A teleport as it is written.
pub struct Teleport<'a> {
    pub map: Option<&'a Json>,
    pub place: Option<[i64; 2]>,
    pub facing: Option<&'a Json>,
    pub at: &'a Location,
}

/// All that a teleport can lead to.
pub struct Destinations<'a> {
    pub maps: Vec<(&'a str, &'a Terrain)>,
    pub floors: &'a [String],
}

impl Destinations<'_> {
    /// `here` is the map that it is on, if that is known. `None` comes with a warning.
    pub fn teleport(
        &self,
        teleport: Teleport,
        here: Option<usize>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Option<Way>> {
        let mut map = here;
        if let Some(name) = teleport.map {
            let id = name.text()?.trim();
            if let Some(floor) = self.floors.iter().position(|floor| floor.eq_ignore_ascii_case(id)) {
                warnings.extend(teleport.place.map(|_| {
                    teleport.at.warning("on a floor the hero arrives at the stairs, whatever this says")
                }));
                return Ok(Some(Way::ToFloor(floor)));
            }
            map = self.map(name, "this leads nowhere", warnings)?;
            if map.is_none() {
                return Ok(None);
            }
        }
        let arrival = teleport.place.map_or(Arrival::Spawn, |[x, y]| {
            let place = [x, y].map(|value| usize::try_from(value).unwrap_or(usize::MAX).min(AT_THE_SPAWN));
            let Some((id, terrain)) = map.map(|map| self.maps[map]) else { return Arrival::At(place) };
            match terrain.get(place) {
                Some(cell) if cell.is_solid => warnings
                    .push(teleport.at.warning(format!("this leads into a wall, at {x},{y} of `{id}`"))),
                Some(_) => {}
                None => {
                    warnings.push(
                        teleport
                            .at
                            .warning(format!("{x},{y} is not on `{id}`, so this leads to its `Spawn`")),
                    );
                    return Arrival::Spawn;
                }
            }
            Arrival::At(place)
        });
        Ok(Some(Way::ToMap { map, arrival, facing: facing(teleport.facing, warnings) }))
    }

    /// `None` comes with a warning, which ends in `then`.
    pub fn map(&self, name: &Json, then: &str, warnings: &mut Vec<Diagnostic>) -> Checked<Option<usize>> {
        let id = name.text()?.trim();
        let found = self.maps.iter().position(|(known, _)| known.to_lowercase() == id.to_lowercase());
        if found.is_none() {
            let hint = did_you_mean(id, self.maps.iter().map(|(known, _)| known));
            warnings.push(name.at.warning(format!("there is no map `{id}`, so {then}{hint}")));
        }
        Ok(found)
    }

    /// The way over the edge of `here` in this direction.
    pub fn edge(
        &self,
        name: &Json,
        here: usize,
        direction: usize,
        warnings: &mut Vec<Diagnostic>,
    ) -> Checked<Option<Way>> {
        let Some(map) = self.map(name, "this edge leads nowhere", warnings)? else { return Ok(None) };
        let ((id, beyond), (_, own)) = (self.maps[map], self.maps[here]);
        let [width, height] = beyond.size;
        let arrival =
            [Arrival::Row(height - 1), Arrival::Row(0), Arrival::Column(width - 1), Arrival::Column(0)]
                [direction];
        let exits = Vec::from_iter(exits(own, direction));
        if let Some([x, y]) =
            exits.iter().filter_map(|exit| arrival.from(*exit)).find(|place| !beyond.is_open(*place))
        {
            warnings.push(name.at.warning(format!("this edge leads into a wall, at {x},{y} of `{id}`")));
        } else if exits.is_empty() {
            warnings.push(name.at.warning("no cell of this edge is open"));
        }
        Ok(Some(Way::ToMap { map: Some(map), arrival, facing: direction }))
    }
}

/// The open cells from which a step in this direction leaves the map.
pub fn exits(terrain: &Terrain, direction: usize) -> impl Iterator<Item = Place> {
    terrain
        .places()
        .filter(move |place| terrain.is_open(*place) && terrain.get(beside(*place, direction)).is_none())
}
