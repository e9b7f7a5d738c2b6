//! `rpg64 sheet`.

use std::path::PathBuf;

use clap::Args;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};
use rpg64_language::reference::{self, Dice};
use serde_json::{Map, Value, json};

use super::Answer;
use crate::features::menu::Context;
use crate::features::stats::book::{Act, Book, HEALTH, MAX_EXP};
use crate::features::stats::kinds::{ArchetypeData, CharacterData, ItemData};
use crate::features::stats::{Engine, Rig, rounded};
use crate::features::story::view::{Kind, Name, View};
use crate::game::packs::{self, PackOptions, key_and_value};
use crate::pack::{Catalogue, Json, Purpose, Source};

#[derive(Args)]
pub struct Sheet {
    /// Folders, or names of built-in packs
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<PathBuf>,
    /// The character; an id that no pack has starts with an empty file
    #[arg(long, value_name = "ID")]
    who: String,
    /// In place of the character's own
    #[arg(long, value_name = "ID")]
    archetype: Option<String>,
    /// In place of the character's own
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..))]
    level: Option<u8>,
    /// An item to put on; may be repeated
    #[arg(long, value_name = "ITEM")]
    equip: Vec<String>,
    /// A permanent bonus, such as str=2; may be repeated
    #[arg(long, value_name = "STAT=N", value_parser = key_and_value)]
    add: Vec<(String, String)>,
    #[command(flatten)]
    options: PackOptions,
}

impl Sheet {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let catalogue = self.options.load(&self.packs, warnings)?;
        let mut context = Context::new(&catalogue, warnings)?;
        let mut book = self.book(&mut context.source())?;
        let acts = self.acts(&mut book, &context.source())?;
        let engine = Engine::compile(book, context.warnings)?;
        let view = View::read(&engine.book, &mut context)?;
        warnings.extend(catalogue.unused(Purpose::Rules));
        self.options.judge(warnings)?;
        engine.with_rig(|rig| {
            acts.iter().try_for_each(|act| carry_out(act, rig, &catalogue))?;
            Ok(Answer { text: describe(&view, rig)?, json: as_json(rig)?, succeeded: true })
        })
    }

    fn book(&self, source: &mut Source) -> Checked<Book> {
        let (catalogue, mut book) = (source.catalogue, Book::read(source)?);
        let player = packs::player(catalogue);
        let who = if self.who == "player" { player.text()?.trim() } else { &self.who };
        let hint = did_you_mean(who, catalogue.ids::<CharacterData>());
        if catalogue.get::<CharacterData>(who).is_none() && !hint.is_empty() {
            source.warnings.push(Diagnostic::warning(format!(
                "there is no character `{who}`, so this is a new sheet{hint}"
            )));
        }
        book.person(who, &Location::whole("--who", who), source)?;
        if let Some(id) = &self.archetype {
            book.people[0].archetype =
                Some(catalogue.position::<ArchetypeData>(id, &Location::whole("--archetype", id))?);
        }
        if let Some(level) = self.level.map(i64::from) {
            let archetype = book.people[0].archetype;
            if archetype.is_some() && level > book.max_level(archetype) {
                return Err(Diagnostic::error(format!(
                    "this archetype's highest level is {}",
                    book.max_level(archetype)
                )));
            }
            let exp = reference::evaluate(
                &book.curve_of(archetype).expr,
                &|name| if name == "level" { level } else { 0 },
                &mut Dice(0),
            );
            let exp =
                exp.ok().filter(|_| level > 1).map_or(0, |exp| rounded(&exp.rounded()).clamp(0, MAX_EXP));
            (book.people[0].level, book.people[0].exp) = (level, exp);
        }
        Ok(book)
    }

    fn acts(&self, book: &mut Book, source: &Source) -> Checked<Vec<Act>> {
        let mut acts = Vec::new();
        for id in &self.equip {
            acts.push(Act::Equip {
                item: source.catalogue.position::<ItemData>(id, &Location::whole("--equip", id))?,
                slot: None,
                give: true,
            });
        }
        for (id, amount) in &self.add {
            let hint = did_you_mean(id, book.stats.iter().map(|stat| &stat.id));
            let stat =
                book.stat(id).ok_or_else(|| Diagnostic::error(format!("unknown stat `{id}`{hint}")))?;
            let amount = Json::literal(amount, &Location::whole("--add", amount)).fraction()?;
            book.allow_step(stat, &amount);
            acts.push(Act::AddBonus(stat, amount));
        }
        Ok(acts)
    }
}

/// Gear that is refused is an error.
fn carry_out(act: &Act, rig: &mut Rig, catalogue: &Catalogue) -> Checked<()> {
    let (false, Act::Equip { item, .. }) = (rig.act(0, act)?, act) else { return Ok(()) };
    let fits_a_slot = !rig.engine.book.items[*item].slots.is_empty();
    let reason = if fits_a_slot { "it is for other archetypes" } else { "it fits no slot" };
    Err(Diagnostic::error(format!("`{}` cannot be put on: {reason}", catalogue.at::<ItemData>(*item).id)))
}

fn as_json(rig: &mut Rig) -> Checked<Value> {
    let book = &rig.engine.book;
    let mut stats = Map::new();
    for (index, stat) in book.stats.iter().enumerate().filter(|(_, stat)| stat.item.is_some()) {
        let value = rig.amount("stat_rounded", index)?;
        let bonus = rig.amount("stat_gain", index)?;
        stats.insert(stat.id.clone(), json!({"value": value, "bonus": bonus}));
    }
    let sheet = rig.sheet(0);
    let actions = Vec::from_iter(sheet.skills().into_iter().map(|skill| &book.skills[skill].id));
    let names = ["health", "attack", "defence", "point"].into_iter().enumerate();
    let binds = Map::from_iter(names.map(|(bind, name)| (name.to_owned(), sheet.maximum(bind).into())));
    Ok(
        json!({"level": sheet.level(), "exp": sheet.exp(), "stats": stats, "binds": binds, "actions": actions}),
    )
}

fn describe(view: &View<Name>, rig: &mut Rig) -> Checked<String> {
    let mut lines = vec![view.people[0].0.clone()];
    if view.has_levels {
        let next = rig.next_level_exp()?.map_or(String::new(), |next| format!("/{next}"));
        let sheet = rig.sheet(0);
        let class =
            sheet.archetype().map_or(String::new(), |class| format!("{}, ", view.archetypes[class].0));
        lines.push(format!("{class}level {}, exp {}{next}", sheet.level(), sheet.exp()));
        lines.extend(sheet.archetype().and_then(|class| Some(view.descriptions[class].clone()?.0)));
    }
    let health = format!("{}/{}", rig.sheet(0).current(HEALTH), rig.sheet(0).maximum(HEALTH));
    for row in &view.rows {
        let name = &row.name.0;
        let value = rig.amount("stat_rounded", row.stat)?;
        let gain = rig.amount("stat_gain", row.stat)?;
        let gain = if gain == 0 { String::new() } else { format!(" ({gain:+})") };
        lines.push(match row.kind {
            Kind::Caption => format!("\n{name}"),
            Kind::Health => format!("  {name:17} {health}{gain}"),
            Kind::Pool => format!("  {name:17} {}/{value}{gain}", rig.amount("pool_rounded", row.stat)?),
            Kind::Plain => format!("  {name:17} {value}{gain}"),
        });
    }
    let sheet = rig.sheet(0);
    lines.extend((!view.slots.is_empty()).then(|| "\nEquipment".to_owned()));
    for ((slot, _), item) in view.slots.iter().zip(sheet.gear()) {
        lines.push(format!("  {slot:17} {}", view.items[item.map_or(0, |item| item + 1)].0));
    }
    let skills = Vec::from_iter(sheet.skills().into_iter().map(|skill| view.skills[skill].0.as_str()));
    lines.extend((!skills.is_empty()).then(|| format!("\nSkills: {}", skills.join(", "))));
    Ok(lines.join("\n") + "\n")
}
