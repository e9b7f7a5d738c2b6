//! Chooses a stock glyph and a colour for what has no C64 art, by the words in its name.

use rpg64_language::diagnostics::{Checked, Location};

use super::menu::Context;
use super::stats::book::Person;
use crate::assets::font::{Look, Role};
use crate::pack::looks::{COLOURS, colour};
use crate::pack::{Field, Json};

/// Words that a name may have, a stock glyph, and a colour.
pub type Likeness = (&'static str, &'static str, &'static str);

/// The first that fits counts.
const THINGS: [Likeness; 36] = [
    ("chest_open open_chest", "open_chest", "brown"),
    ("chest", "chest", "yellow"),
    ("window", "window", "yellow"),
    ("door gate", "door", "orange"),
    ("cave", "cave", "light grey"),
    ("stair ladder", "stairs_down", "white"),
    ("tall_grass reed", "tall_grass", "green"),
    ("tuft", "tufts", "green"),
    ("flower", "flowers", "light red"),
    ("mushrooms", "tufts", "brown"),
    ("mushroom", "mushroom", "light red"),
    ("grass meadow", "grass", "green"),
    ("bridge", "bridge", "orange"),
    ("sand snow", "path", "yellow"),
    ("path road dirt", "path", "orange"),
    ("shore", "water", "blue"),
    ("water river lake sea", "water", "light blue"),
    ("lava", "water", "light red"),
    ("wood_floor plank", "planks", "brown"),
    ("floor carpet", "flagstones", "grey"),
    ("trunk", "tree", "green"),
    ("crown leaves", "leaves", "green"),
    ("stump", "stump", "brown"),
    ("tree pine", "tree", "green"),
    ("bush hedge", "bush", "light green"),
    ("wall brick", "bricks", "light grey"),
    ("stones pebble", "stones", "light grey"),
    ("rock cliff mountain stone", "rock", "grey"),
    ("fence", "fence", "orange"),
    ("sign", "sign", "yellow"),
    ("roof", "roof", "red"),
    ("well", "well", "light grey"),
    ("lamp torch", "lamp", "yellow"),
    ("barrel crate", "barrel", "orange"),
    ("branch stick", "branches", "orange"),
    ("table counter bed", "table", "brown"),
];

const CREATURES: [Likeness; 4] = [
    ("slime blob ooze", "slime", "light green"),
    ("wolf dog rat boar bear fox", "beast", "light grey"),
    ("bat bird crow", "bat", "purple"),
    ("elder seer mage witch priest", "robed", "purple"),
];

/// These tell apart what is alike.
const BRIGHT_COLOURS: [&str; 5] = ["cyan", "yellow", "light red", "light blue", "light green"];

fn among(known: &[Likeness], name: &str) -> Option<Likeness> {
    let name = name.to_lowercase().replace([' ', '-'], "_");
    known.iter().copied().find(|(words, ..)| words.split(' ').any(|word| name.contains(word)))
}

fn any_colour(name: &str) -> &'static str {
    BRIGHT_COLOURS[crc32fast::hash(name.as_bytes()) as usize % BRIGHT_COLOURS.len()]
}

/// `None` if the name has no word that is known.
pub fn of_a_thing(name: &str) -> Option<Likeness> {
    among(&THINGS, name)
}

pub fn of_a_creature(name: &str) -> Likeness {
    among(&CREATURES, name.rsplit('/').next().unwrap_or(name)).unwrap_or(("", "person", any_colour(name)))
}

pub fn of_anything_else(name: &str, glyph: &'static str) -> Likeness {
    ("", glyph, any_colour(name))
}

impl Context<'_> {
    /// What its file says, or else what its id suggests.
    pub fn look_of_person(&mut self, person: &Person, role: Role, at: &Location) -> Checked<Look> {
        match &person.item {
            Some(item) => self.look_or_like(item.glyph(), item.colour(), of_a_creature(&person.id), role, at),
            None => self.look_like(of_a_creature(&person.id), role, at),
        }
    }

    /// The likeness stands in for whichever of the two keys is left out.
    pub fn look_or_like(
        &mut self,
        glyph: Field,
        ink: Field,
        (_, stock, stock_ink): Likeness,
        role: Role,
        at: &Location,
    ) -> Checked<Look> {
        let default_ink = if glyph.filled().is_some() { "white" } else { stock_ink };
        let glyph = self.glyph(glyph.get().unwrap_or(&Json::literal(stock, at)), role)?;
        Ok(Look { glyph, colour: colour(ink.get(), default_ink)? })
    }

    pub fn look_like(&mut self, (_, glyph, colour): Likeness, role: Role, at: &Location) -> Checked<Look> {
        let colour = COLOURS.iter().position(|known| *known == colour).unwrap_or_default() as u8;
        Ok(Look { glyph: self.glyph(&Json::literal(glyph, at), role)?, colour })
    }
}
