//! Compares a machine's map, creatures and lines with the model's.

use rpg64_language::diagnostics::Checked;
use rpg64_runtime::memory::SCREEN;

use super::map::{MAP_ROWS, Map, Place, places};
use super::world::{HERO, World};
use crate::assets::font::Look;
use crate::features::bench::Machine;
use crate::features::dungeon::crawl::MESSAGES;
use crate::features::dungeon::crawl::floors::reachable;
use crate::features::dungeon::crawl::tiles::{FLOOR_COLOUR, Tile};
use crate::features::menu::lines::{BYTES_AFTER_SCREEN, COLUMNS, ROWS};
use crate::features::menu::{LIGHT_BLUE, WHITE};
use crate::features::stats::book::HEALTH;
use crate::verify::menu::{Menu, Values};
use crate::verify::party::rounded;

const LIGHT_RED: u8 = 10;
const DARK_GREY: u8 = 11;
const TILE_BITS: u8 = 0x3F;
/// The messages that are not shown once every row is taken.
const BLOWS: [&str; 5] = ["hit", "critical", "miss", "skill", "help"];

impl World<'_> {
    fn look_at(&self, place: Place) -> Option<Look> {
        let cell = self.map[place];
        cell.is_seen.then_some(())?;
        let occupant = cell.is_visible.then(|| self.occupant(place)).flatten();
        let occupant = occupant.map(|who| Tile::Person(self.creatures[who].person));
        let Look { glyph, colour } = self.crawl.tiles.looks[&occupant.unwrap_or(cell.tile)];
        let colour = match colour {
            _ if !cell.is_visible && cell.tile < Tile::Stairs(0) => DARK_GREY,
            FLOOR_COLOUR => self.crawl.floors[self.depth - 1].colour,
            own => own,
        };
        Some(Look { glyph, colour })
    }

    /// A space's colour means nothing.
    fn screen(&self, menu: &Menu) -> Vec<Look> {
        let (story, hero, blank) =
            (&self.crawl.story, &self.party.people[HERO], Look { glyph: b' ', colour: 0 });
        let mut screen = Vec::from_iter(places().map(|place| self.look_at(place).unwrap_or(blank)));
        screen.resize(ROWS * COLUMNS + BYTES_AFTER_SCREEN, blank);
        let mut lengths = [0; ROWS];
        let mut write = |row: usize, codes: Vec<u8>, colour: u8| {
            let length = std::mem::replace(&mut lengths[row], codes.len()).max(codes.len());
            let glyphs = codes.into_iter().chain(std::iter::repeat(b' ')).take(length);
            screen[row * COLUMNS..]
                .iter_mut()
                .zip(glyphs)
                .for_each(|(cell, glyph)| *cell = Look { glyph, colour });
        };
        let pool = self.crawl.pool.map_or([0; 2], |stat| {
            [&hero.pool(stat), &hero.values[stat]].map(|value| (rounded(value) as i16).into())
        });
        let chosen = hero.skills.get(self.chosen_skill);
        let skill = chosen
            .map_or(story.codes(story.view.items[0]), |skill| self.crawl.names.skills[*skill].codes.clone());
        for (row, (line, [value, maximum])) in
            [("status", [hero.current[HEALTH], hero.maximum[HEALTH]]), ("skill_status", pool)]
                .into_iter()
                .enumerate()
        {
            let number = |label: &str| match label {
                "shown_value" => value,
                "shown_maximum" => maximum,
                "shown_level" => hero.build.level,
                _ => self.depth as i64,
            };
            write(
                row,
                menu.codes(line, &Values { name: &|_| skill.clone(), number: &number }),
                [WHITE, LIGHT_BLUE][row],
            );
        }
        for (row, message) in (MAP_ROWS..).zip(&self.messages) {
            if row >= ROWS && BLOWS.contains(&message.name) {
                continue;
            }
            let name = |label: &str| match label {
                "phrase" | "shown_skill" => message.phrase.clone(),
                _ => {
                    self.crawl.names.people[message.people[usize::from(label == "target_name")]].codes.clone()
                }
            };
            let number = |label: &str| {
                message.numbers.iter().find(|(name, _)| *name == label).map_or(0, |(_, value)| *value)
            };
            let colour =
                MESSAGES.iter().find(|(name, ..)| *name == message.name).map_or(0, |(_, colour, ..)| *colour);
            let colour = if colour == WHITE && message.is_about_the_party { LIGHT_RED } else { colour };
            write(
                row.min(ROWS - 1),
                menu.codes(message.name, &Values { name: &name, number: &number }),
                colour,
            );
        }
        screen
    }

    pub fn compare(&self, machine: &Machine, menu: &Menu) -> Checked<()> {
        self.compare_creatures(machine)?;
        self.party.state().compare(machine)?;
        let (glyphs, colours) = (&machine.c64.ram()[SCREEN.into()..], machine.c64.colours());
        for (cell, expected) in self.screen(menu).into_iter().take(ROWS * COLUMNS).enumerate() {
            let actual = Look {
                glyph: glyphs[cell],
                colour: if expected.glyph == b' ' { expected.colour } else { colours[cell] & 0x0F },
            };
            if actual != expected {
                machine.expect(
                    &format!("the screen at row {}, column {}", cell / COLUMNS, cell % COLUMNS),
                    expected,
                    actual,
                )?;
            }
        }
        Ok(())
    }

    /// Also holds the machine to what the model could get wrong with it: one to a cell, and none in a wall.
    fn compare_creatures(&self, machine: &Machine) -> Checked<()> {
        let [columns, rows] =
            ["creature_x", "creature_y"].map(|label| machine.bytes(label, 0, self.creatures.len()));
        let actual = Vec::from_iter(
            columns.iter().zip(rows).map(|(x, y)| (*x > 0).then_some([*x, *y].map(usize::from))),
        );
        machine.expect(
            "the creatures' places",
            &Vec::from_iter(self.creatures.iter().map(|creature| creature.place)),
            &actual,
        )?;
        let is_alone = |place: &Place| actual.iter().flatten().filter(|other| *other == place).count() == 1;
        let misplaced =
            actual.iter().flatten().find(|place| !is_alone(place) || !self.map[**place].tile.is_open());
        machine.expect("a creature in a wall, or on another", None, misplaced)
    }

    /// The machine has just built the floor.
    pub fn compare_floor(&self, machine: &Machine) -> Checked<()> {
        let start = usize::from(machine.address("map_pages").unwrap_or(0)).next_multiple_of(256) + 256;
        let (tiles, mut built) = (Vec::from_iter(self.crawl.tiles.looks.keys()), Map::solid());
        for place @ [x, y] in places() {
            let tile = tiles
                .get(usize::from(machine.c64.ram()[start + y * COLUMNS + x] & TILE_BITS))
                .map(|tile| **tile);
            if tile != Some(self.map[place].tile) {
                machine.expect(&format!("the tile at {place:?}"), Some(self.map[place].tile), tile)?;
            }
            built.put(place, tile.unwrap_or(Tile::Wall));
        }
        self.compare_creatures(machine)?;
        let joined = reachable(self.hero(), |place| built[place].tile.joins_cells());
        machine.expect(
            "an open cell that cannot be reached",
            None,
            places().find(|place| built[*place].tile.is_open() && !joined.contains(place)),
        )?;
        machine.expect(
            "stairs on the floor",
            true,
            joined.iter().any(|place| built[*place].tile.has_stairs()),
        )?;
        self.party.state().compare(machine)
    }
}
