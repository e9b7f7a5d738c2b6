//! The status lines and the messages, with the colour and the sound of each message.

use std::collections::BTreeMap;

use rpg64_language::diagnostics::{Checked, gather};

use super::combat::Combat;
use super::minds::Mind;
use super::tiles::Tiles;
use crate::features::menu::lines::{Align, COLUMNS, Part, Placeholder, Text};
use crate::features::menu::names::{Name, longest};
use crate::features::menu::{Context, LIGHT_BLUE, WHITE};
use crate::features::stats::book::Effect;
use crate::features::stats::kinds::{CharacterData, ItemData};
use crate::features::story::Story;

/// In place of a row: the next free one below the map.
const NEXT_ROW: usize = 0x80;

const NOISE: u8 = 0x80;
const SAW: u8 = 0x20;
const TRIANGLE: u8 = 0x10;
const SILENT: u8 = 0;

const CYAN: u8 = 3;
const YELLOW: u8 = 7;
const GREY: u8 = 12;
const LIGHT_GREEN: u8 = 13;

pub(super) struct Message {
    name: &'static str,
    pub colour: u8,
    /// The SID's waveform, with the decay in its low half.
    pub wave: u8,
    pub pitch: u8,
}

/// `report.rules` counts on this order.
const MESSAGES: [Message; 12] = [
    Message { name: "hit", colour: WHITE, wave: NOISE | 5, pitch: 14 },
    Message { name: "critical", colour: YELLOW, wave: NOISE | 8, pitch: 40 },
    Message { name: "miss", colour: GREY, wave: NOISE | 2, pitch: 120 },
    Message { name: "skill", colour: WHITE, wave: SAW | 8, pitch: 18 },
    Message { name: "help", colour: LIGHT_GREEN, wave: TRIANGLE | 9, pitch: 45 },
    Message { name: "death", colour: WHITE, wave: SAW | 9, pitch: 4 },
    Message { name: "level_up", colour: YELLOW, wave: TRIANGLE | 11, pitch: 68 },
    Message { name: "found", colour: CYAN, wave: TRIANGLE | 7, pitch: 90 },
    Message { name: "stairs", colour: LIGHT_BLUE, wave: SILENT, pitch: 0 },
    Message { name: "no_target", colour: GREY, wave: SILENT, pitch: 0 },
    Message { name: "cannot_pay", colour: GREY, wave: SAW | 3, pitch: 6 },
    Message { name: "unhurt", colour: GREY, wave: SILENT, pitch: 0 },
];
/// The placeholders that show a name.
const NAMES: [&str; 5] = ["a", "b", "skill", "item", "pool_name"];

const AFFLICTED: Message = Message { name: "afflicted", colour: CYAN, wave: SAW | 6, pitch: 30 };

/// The last of `MESSAGES` is only for a game in which a skill heals.
pub(super) fn messages(story: &Story, has_statuses: bool) -> Vec<&'static Message> {
    let usual = &MESSAGES[..MESSAGES.len() - usize::from(!has_healing(story))];
    usual.iter().chain(has_statuses.then_some(&AFFLICTED)).collect()
}

pub(super) fn has_healing(story: &Story) -> bool {
    story.engine.book.skills.iter().any(|skill| skill.effect == Effect::Heal)
}

fn number(name: &'static str, label: &'static str, digits: usize) -> Placeholder {
    (name, Part::Number { label, signed: name == "bonus" }, digits)
}

/// What the lines can name. The first two are in the book's order.
pub struct Names {
    pub people: Vec<Name>,
    pub skills: Vec<Name>,
    /// Those that can be found.
    items: Vec<Name>,
    pool: Option<Name>,
    pub has_statuses: bool,
}

impl Names {
    pub(super) fn read(
        story: &Story,
        minds: &[Mind],
        tiles: &Tiles,
        pool: Option<usize>,
        context: &mut Context,
    ) -> Checked<Self> {
        let (book, view) = (&story.engine.book, &story.view);
        let people = book.people.iter().zip(&view.people).zip(minds).map(|((person, name), mind)| {
            let codes = if mind.role.is_on_the_map() { story.codes(*name) } else { Vec::new() };
            Name::new(codes, person.item.as_ref().map(CharacterData::name))
        });
        let skills = book.skills.iter().zip(&view.skills);
        let looted = minds.iter().flat_map(|mind| &mind.loot).map(|loot| loot.item);
        let found = tiles.looks.keys().filter_map(|tile| tile.item()).chain(looted);
        let items = Vec::from_iter(context.catalogue.all::<ItemData>());
        let pool = pool.and_then(|pool| book.stats[pool].item.as_ref()).map(|stat| {
            let (name, at) = context.name_of(stat.name())?;
            Ok(Name::new(context.encode(&name, &at)?, Some(stat.name())))
        });
        Ok(Self {
            people: people.collect(),
            skills: skills
                .map(|(skill, name)| Name::new(story.codes(*name), Some(skill.item.name())))
                .collect(),
            items: found
                .map(|item| Name::new(story.codes(view.items[item + 1]), Some(items[item].item.name())))
                .collect(),
            pool: pool.transpose()?,
            has_statuses: false,
        })
    }

    /// Makes the names fit every line that shows them.
    fn fit(&mut self, plans: &[Plan], context: &mut Context) -> Checked<()> {
        let mut rooms = BTreeMap::new();
        for plan in plans {
            for (name, columns) in context.room_for_names(&plan.key, plan.align, &plan.known, &NAMES)? {
                let room = rooms.entry(name).or_insert(columns);
                *room = columns.min(*room);
            }
        }
        let room = |name: &str| rooms.get(name).copied().unwrap_or(usize::MAX);
        self.people.iter_mut().for_each(|name| name.shorten(room("a").min(room("b")), context.warnings));
        self.skills.iter_mut().for_each(|name| name.shorten(room("skill"), context.warnings));
        self.pool.iter_mut().for_each(|name| name.shorten(room("pool_name"), context.warnings));
        // An item's name is the bag's own packed text, which the runtime unpacks into one row.
        let Some(columns) = rooms.get("item").map(|room| COLUMNS.min(*room)) else { return Ok(()) };
        gather(self.items.iter().map(|name| name.too_long(columns).map_or(Ok(()), Err))).map(drop)
    }
}

/// A line before its text is read.
struct Plan {
    /// What the runtime calls it.
    name: &'static str,
    /// Its locale key, after `ui/`.
    key: String,
    row: usize,
    align: Align,
    known: Vec<Placeholder>,
}

/// Shortens the names that the lines have no room for.
pub(super) fn read(
    story: &Story,
    names: &mut Names,
    combat: &Combat,
    floors: usize,
    context: &mut Context,
) -> Checked<Vec<Text>> {
    names.fit(&plans(story, names, combat, floors), context)?;
    let text = |plan: Plan| {
        let line = context.line(&plan.key, plan.row, plan.align, &plan.known)?;
        Ok(Text { name: plan.name.to_owned(), ..line })
    };
    let mut texts = plans(story, names, combat, floors).into_iter().map(text).collect::<Checked<Vec<_>>>()?;
    if names.has_statuses {
        texts[1].parts.extend([Part::Spaces(1), Part::Name("shown_status")]);
    }
    Ok(texts)
}

fn plans(story: &Story, names: &Names, combat: &Combat, floors: usize) -> Vec<Plan> {
    let plan = |name, key: &str, row, known| {
        let align = if row == NEXT_ROW { Align::Flowing } else { Align::Left };
        Plan { name, key: format!("crawl/{key}"), row, align, known }
    };
    let person = |name, label| (name, Part::Name(label), longest(&names.people));
    // With no skill, the status line shows a dash.
    let skill = ("skill", Part::Name("shown_skill"), longest(&names.skills).max(1));
    let status = vec![
        number("health", "shown_value", 5),
        number("max_health", "shown_maximum", 5),
        number("level", "shown_level", 3),
        number("floor", "depth", floors.to_string().len().max(2)),
    ];
    let mut skill_status = vec![skill.clone()];
    if let Some(Name { codes, .. }) = &names.pool {
        skill_status.extend([
            ("pool_name", Part::Codes(codes.clone()), codes.len()),
            number("pool", "shown_value", 6),
            number("max_pool", "shown_maximum", 6),
        ]);
    }
    let second = if names.pool.is_some() { "pool_and_skill" } else { "skill_alone" };
    let mut plans = vec![plan("status", "status", 0, status), plan("skill_status", second, 1, skill_status)];
    let fighters = [person("a", "actor_name"), person("b", "target_name"), number("damage", "damage", 6)];
    let rolls =
        [number("roll", "roll", 6), number("bonus", "bonus", 6), number("armour_class", "armour_class", 6)];
    for &Message { name: message, .. } in messages(story, names.has_statuses) {
        let known = match message {
            "miss" if combat.rule("miss_damage").is_none() => [&fighters[..2], &rolls].concat(),
            "hit" | "critical" | "miss" => [&fighters[..], &rolls].concat(),
            "skill" | "help" => [&fighters[..], std::slice::from_ref(&skill)].concat(),
            "afflicted" => vec![fighters[1].clone(), skill.clone()],
            "death" => fighters[..2].to_vec(),
            "found" => vec![("item", Part::Phrase, longest(&names.items))],
            _ => Vec::new(),
        };
        plans.push(plan(message, message, NEXT_ROW, known));
    }
    plans
}
