//! Reads the troops that scenarios and maps name, and adds their foes to the book as patterns.

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use super::START;
use crate::features::menu::Context;
use crate::features::stats::book::{Book, HEALTH, MAX_EXP, POINT};
use crate::features::stats::kinds::{CharacterData, FoeData, ItemData, LootData};
use crate::features::story::scenario::{Errand, ErrandPlan, Script, values};
use crate::features::story::table::Value;
use crate::features::trade::known;
use crate::pack::{Json, View};

const MOST_IN_A_TROOP: usize = 8;
/// The runtime finds a foe's rows, and their end, with one index.
const MAX_SPOILS: usize = 50;
/// What Stats Engine gives an id that is no character's.
const UNKNOWN_HEALTH: i64 = 20;
const UNKNOWN_EXP: i64 = 10;

pub struct Spoil {
    pub item: usize,
    pub percent: i64,
    pub least: i64,
    pub most: i64,
}

pub struct Foe {
    /// A pattern of the book.
    pub person: usize,
    pub id: String,
    pub at: Location,
    /// The exp that its death brings.
    pub worth: i64,
    pub spoils: Vec<Spoil>,
    pub death_scene: Option<usize>,
}

#[derive(PartialEq)]
pub struct Troop {
    /// Its foes' ids, with commas between them.
    pub name: String,
    pub foes: Vec<usize>,
    pub flag: Option<usize>,
    /// The scene that follows a victory.
    pub sequel: Option<usize>,
    pub lets_flee: bool,
    /// The id of its own tune.
    pub theme: Option<String>,
}

#[derive(Default)]
pub struct Muster {
    pub(super) troops: Vec<Troop>,
    pub(super) foes: Vec<Foe>,
}

impl Muster {
    pub fn is_empty(&self) -> bool {
        self.troops.is_empty()
    }

    pub fn troops(&self) -> &[Troop] {
        &self.troops
    }

    /// The records that the largest troop takes.
    pub fn foe_seats(&self) -> usize {
        self.troops.iter().map(|troop| troop.foes.len()).max().unwrap_or(0)
    }

    /// The number of the troop that a map's encounter names. `None` comes with a warning.
    pub fn encounter(
        &mut self,
        ids: &Json,
        script: &mut Script,
        book: &mut Book,
        context: &mut Context,
    ) -> Checked<Option<usize>> {
        Ok(self.troop_of(ids, script, book, context)?.map(|troop| self.number(troop)))
    }

    pub fn take_on_errands(
        &mut self,
        script: &mut Script,
        book: &mut Book,
        context: &mut Context,
    ) -> Checked<()> {
        script.plan_errands(START, |errand, script| self.plan(errand, script, book, context))
    }

    /// What a victory over the troop may bring.
    pub fn outcome(&self, number: usize) -> ErrandPlan {
        let troop = &self.troops[number - 1];
        let foes = || troop.foes.iter().map(|foe| &self.foes[*foe]);
        ErrandPlan {
            values: vec![Value::word(number)],
            scenes: foes().filter_map(|foe| foe.death_scene).chain(troop.sequel).collect(),
            items: foes().flat_map(|foe| &foe.spoils).map(|spoil| spoil.item).collect(),
        }
    }

    fn plan(
        &mut self,
        errand: &Errand,
        script: &mut Script,
        book: &mut Book,
        context: &mut Context,
    ) -> Checked<Option<ErrandPlan>> {
        let Some(mut troop) = self.troop_of(errand.required("enemies")?, script, book, context)? else {
            return Ok(None);
        };
        troop.flag = errand.flag;
        troop.theme =
            errand.argument("music").map(Json::text).transpose()?.map(|id| id.trim().to_lowercase());
        troop.lets_flee = errand.argument("flee").map_or(Ok(true), values::truth)?;
        troop.sequel = match errand.argument("then") {
            Some(scene) => Some(script.entry(scene)?),
            None => script.scene_to_enter_again(errand.step),
        };
        if let Some(scene) = errand.argument("then")
            && let Some(foe) =
                troop.foes.iter().map(|foe| &self.foes[*foe]).find(|foe| foe.death_scene.is_some())
        {
            context.warnings.push(
                scene
                    .at
                    .warning(format!("the `DeathScene` of `{}` plays in place of this, if it falls", foe.id)),
            );
        }
        let number = self.number(troop);
        Ok(Some(self.outcome(number)))
    }

    fn number(&mut self, troop: Troop) -> usize {
        1 + self.troops.iter().position(|known| *known == troop).unwrap_or_else(|| {
            self.troops.push(troop);
            self.troops.len() - 1
        })
    }

    fn troop_of(
        &mut self,
        written: &Json,
        script: &mut Script,
        book: &mut Book,
        context: &mut Context,
    ) -> Checked<Option<Troop>> {
        let ids = Vec::from_iter(written.text()?.split(',').map(str::trim).filter(|id| !id.is_empty()));
        if ids.is_empty() {
            context.warnings.push(written.at.warning("this names no enemy, so there is no battle"));
            return Ok(None);
        } else if ids.len() > MOST_IN_A_TROOP {
            return Err(written.at.error(format!("a battle may have {MOST_IN_A_TROOP} enemies at most")));
        }
        let mut foes = Vec::new();
        for id in &ids {
            let known = self.foes.iter().position(|foe| foe.id.to_lowercase() == id.to_lowercase());
            foes.push(known.unwrap_or(self.foes.len()));
            if known.is_none() {
                self.foes.push(Foe::read(id, &written.at, script, book, context)?);
            }
        }
        Ok(Some(Troop { name: ids.join(","), foes, flag: None, sequel: None, lets_flee: true, theme: None }))
    }
}

impl Foe {
    fn read(
        id: &str,
        at: &Location,
        script: &mut Script,
        book: &mut Book,
        context: &mut Context,
    ) -> Checked<Self> {
        let number = book.pattern(id, at, &mut context.source())?;
        let health_is_bound = book.binds[HEALTH].is_some();
        let person = &mut book.people[number];
        person.numbers[POINT] = person.numbers[POINT].max(1);
        let mut foe = Self {
            person: number,
            id: person.id.clone(),
            at: at.clone(),
            worth: UNKNOWN_EXP,
            spoils: Vec::new(),
            death_scene: None,
        };
        let Some(item) = person.item.clone() else {
            person.numbers[HEALTH] = UNKNOWN_HEALTH;
            let hint = did_you_mean(id, context.catalogue.ids::<CharacterData>());
            let message = format!(
                "there is no character `{id}`, so it has {UNKNOWN_HEALTH} health and does no harm{hint}"
            );
            context.warnings.push(at.warning(message));
            return Ok(foe);
        };
        if person.numbers[HEALTH] == 0 && !health_is_bound {
            context.warnings.push(item.at.warning(format!(
                "`{id}` has no `Health`, and no stat binds health, so it is beaten from the start"
            )));
        }
        person.from_sheet[HEALTH] |= person.numbers[HEALTH] == 0 && health_is_bound;
        foe.worth = (item.level().number_or(1)? * person.exp).min(MAX_EXP);
        let item = FoeData::of(&item);
        // Stats Engine's own, which is how every foe chooses here.
        item.behaviour().peek_if(|behaviour| behaviour.one_of("behaviour", &["base"]).is_ok());
        foe.death_scene = item.death_scene().filled().map(|scene| script.entry(scene)).transpose()?;
        for row in item.loot().entries(MAX_SPOILS)? {
            foe.spoils.extend(Spoil::read(&row, context)?);
        }
        Ok(foe)
    }
}

impl Spoil {
    /// As in Stats Engine, a count that is left out or negative is 0, and the two may come in either order.
    fn read(row: &LootData, context: &mut Context) -> Checked<Option<Self>> {
        let counts = [row.min_count().number_or(0)?.max(0), row.max_count().number_or(0)?.max(0)];
        let (least, most) = (counts[0].min(counts[1]), counts[0].max(counts[1]));
        let percent = row.probability().number_or(0)?.clamp(0, 100);
        if row.probability().filled().is_none() {
            context
                .warnings
                .push(row.at.warning("this loot never drops: give it a `Probability`, in percent"));
        } else if most == 0 {
            context.warnings.push(
                row.at.warning("this loot never drops in a battle: give it a `MinCount` and a `MaxCount`"),
            );
        }
        let item = known::<ItemData>(row.item_id().require()?, "it never drops", context)?;
        Ok(item.filter(|_| percent > 0 && most > 0).map(|item| Self { item, percent, least, most }))
    }
}
