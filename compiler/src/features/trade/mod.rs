//! Money for goods: shops, inns, and stations for crafting. A game has only those that its scenarios open.

mod checks;
pub mod kinds;
mod shops;
#[cfg(test)]
mod tests;
mod workshops;

use fastrand::Rng;
use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::{Checked, Location};
use rpg64_language::rules::File;

use super::bench::{Build, Report};
use super::forms::Wording;
use super::menu::Context;
use super::stats::book::MAX_COUNT;
use super::stats::engine::counted;
use super::stats::kinds::ItemData;
use super::story::scenario::{ErrandPlan, Manner, Meaning, Script, Verb, Vocabulary, values};
use super::story::table::Value;
use super::{Constant, Feature, constants, rule_files};
use crate::pack::{Json, Kind};
pub use shops::OPEN as OPEN_SHOP;
use shops::Shop;
use workshops::Workshops;

pub const INN: &str = "inn.open";
pub const DEFAULT_CURRENCY: &str = "money/coin";
/// The number of a shop, a station or a recipe takes a byte.
const MOST_NUMBERED: usize = 250;

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[
        Verb { name: shops::OPEN, meaning: Meaning::Errand(&["shop"], Manner::Waits) },
        Verb { name: workshops::OPEN, meaning: Meaning::Errand(&["station"], Manner::Waits) },
        Verb { name: INN, meaning: Meaning::Errand(&["price", "currency"], Manner::Waits) },
    ],
    terms: None,
};

pub struct Trade {
    shops: Vec<Shop>,
    workshops: Workshops,
    has_inns: bool,
    /// How many the packs have.
    items: usize,
    tables: Vec<Source>,
}

/// Its place in the catalogue. `None` comes with a warning, which ends in `then`.
pub fn known<K: Kind>(id: &Json, then: &str, context: &mut Context) -> Checked<Option<usize>> {
    let place = context.catalogue.position::<K>(id.text()?.trim(), &id.at);
    Ok(place.map_err(|unknown| context.warnings.push(unknown.into_warning(then))).ok())
}

/// Where `place` is in `places`, which it joins if it is new.
fn numbered(places: &mut Vec<usize>, place: usize, what: &str, at: &Location) -> Checked<usize> {
    let number = places.iter().position(|known| *known == place).unwrap_or(places.len());
    if number == MOST_NUMBERED {
        return Err(at.error(format!("a game may have {MOST_NUMBERED} {what} at most")));
    }
    places.extend((number == places.len()).then_some(place));
    Ok(number)
}

impl Trade {
    /// `None` if the script opens nothing.
    pub fn read(script: &mut Script, wording: &mut Wording) -> Checked<Option<Self>> {
        let (shops, workshops) = (shops::read(script, wording)?, Workshops::read(script, wording)?);
        let catalogue = wording.context.catalogue;
        script.plan_errands(INN, |errand, _| {
            let price =
                errand.argument("price").map_or(Ok(0), |price| values::whole_number(price, 0..=MAX_COUNT))?;
            let currency = match (errand.argument("currency"), shops.first()) {
                (Some(id), _) => Some(catalogue.position::<ItemData>(id.text()?, &id.at)?),
                (None, _) if price == 0 => None,
                (None, Some(shop)) => Some(shop.currency),
                (None, None) => Some(catalogue.position::<ItemData>(DEFAULT_CURRENCY, &errand.at)?),
            };
            Ok(Some(ErrandPlan {
                values: vec![Value::word(counted(currency)), Value::word(price)],
                ..ErrandPlan::default()
            }))
        })?;
        let has_inns = script.has_errand(INN);
        if shops.is_empty() && workshops.stations.is_empty() && !has_inns {
            return Ok(None);
        }
        let mut tables = vec![wording.source("the words of trade", "shop", &["too_few", "too_many"])?];
        if !shops.is_empty() {
            tables.push(shops::tables(&shops, wording)?);
        }
        if !workshops.stations.is_empty() {
            tables.push(workshops.tables(wording)?);
        }
        if has_inns {
            tables.push(wording.source("the words of inns", "inn", &["name", "rest", "rested"])?);
        }
        Ok(Some(Self { shops, workshops, has_inns, items: catalogue.ids::<ItemData>().count(), tables }))
    }

    /// That of the first shop.
    pub fn currency(&self) -> Option<usize> {
        self.shops.first().map(|shop| shop.currency)
    }
}

impl Feature for Trade {
    fn rule_files(&self) -> Vec<File<'static>> {
        let wanted = [true, !self.shops.is_empty(), !self.workshops.stations.is_empty(), self.has_inns];
        let files = rule_files!["goods.rules", "shop.rules", "workshop.rules", "inn.rules"];
        files.into_iter().zip(wanted).filter_map(|(file, is_wanted)| is_wanted.then_some(file)).collect()
    }

    /// The rules' arrays are never empty.
    fn constants(&self) -> Vec<Constant> {
        let deals: usize = self.shops.iter().map(|shop| shop.sells.len() + shop.buys.len()).sum();
        constants([
            ("SHOPS", self.shops.len()),
            ("DEALS", deals.max(1)),
            ("STATIONS", self.workshops.stations.len()),
            ("RECIPES", self.workshops.recipes.len().max(1)),
            ("INGREDIENTS", self.workshops.ingredients().count().max(1)),
        ])
    }

    fn sources(&self) -> Vec<Source> {
        self.tables.clone()
    }

    fn check(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        self.try_everything(build, rng)
    }
}
