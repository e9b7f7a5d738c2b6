//! Reads the shops that scenarios open, and gives their tables.

use std::collections::BTreeMap;

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};

use super::kinds::{DealData, ShopData};
use super::{DEFAULT_CURRENCY, known, numbered};
use crate::features::forms::Wording;
use crate::features::stats::engine::counted;
use crate::features::stats::kinds::ItemData;
use crate::features::story::scenario::{ErrandPlan, Script};
use crate::features::story::texts::TextId;
use crate::pack::{Field, Json};

pub const OPEN: &str = "trade.open";
const MAX_DEALS: usize = 250;

#[derive(Clone)]
pub struct Deal {
    pub item: usize,
    pub price: i64,
    at: Location,
}

pub struct Shop {
    name: TextId,
    pub currency: usize,
    pub sells: Vec<Deal>,
    pub buys: Vec<Deal>,
}

/// Those that the script opens, in the order of their numbers.
pub fn read(script: &mut Script, wording: &mut Wording) -> Checked<Vec<Shop>> {
    let (mut places, mut shops) = (Vec::new(), Vec::<Shop>::new());
    script.plan_errands(OPEN, |errand, _| {
        let Some(place) =
            known::<ShopData>(errand.required("shop")?, "this line is skipped", wording.context)?
        else {
            return Ok(None);
        };
        let number = numbered(&mut places, place, "shops", &errand.at)?;
        if number == shops.len() {
            shops.push(
                Shop::read(&wording.context.catalogue.at(place).item, wording)
                    .inspect_err(|_| _ = places.pop())?,
            );
        }
        let shop = &shops[number];
        let pays = (!shop.buys.is_empty()).then_some(shop.currency);
        let items = shop.sells.iter().map(|deal| deal.item).chain(pays).collect();
        Ok(Some(ErrandPlan { items, ..ErrandPlan::of_bytes([number]) }))
    })?;
    warn_of_endless_money(&shops, wording.context.warnings);
    Ok(shops)
}

impl Shop {
    fn read(item: &ShopData, wording: &mut Wording) -> Checked<Self> {
        let default = Json::literal(DEFAULT_CURRENCY, &item.at);
        let currency = item.currency().filled().unwrap_or(&default);
        let currency =
            wording.context.catalogue.position::<ItemData>(currency.text()?, &currency.at).map_err(
                |mut fault| {
                    fault.message += "; a shop needs an item as its `Currency`";
                    fault
                },
            )?;
        Ok(Self {
            name: wording.name(item.name())?,
            currency,
            sells: deals(item.sells(), currency, wording)?,
            buys: deals(item.buys(), currency, wording)?,
        })
    }
}

/// As in Stats Engine, the first row for an item that has a price counts.
fn deals(rows: Field<DealData>, currency: usize, wording: &mut Wording) -> Checked<Vec<Deal>> {
    let mut deals = Vec::<Deal>::new();
    for row in rows.entries(MAX_DEALS)? {
        let price = row.price().number_or(0)?;
        let Some(item) = known::<ItemData>(row.item().require()?, "this row is left out", wording.context)?
        else {
            continue;
        };
        let flaw = if price <= 0 {
            "it has no `Price` above 0"
        } else if item == currency {
            "its item is the shop's own currency"
        } else if deals.iter().any(|deal| deal.item == item) {
            "an earlier one has the same item"
        } else {
            deals.push(Deal { item, price, at: row.at.clone() });
            continue;
        };
        wording.context.warnings.push(row.at.warning(format!("this row is left out: {flaw}")));
    }
    Ok(deals)
}

fn warn_of_endless_money(shops: &[Shop], warnings: &mut Vec<Diagnostic>) {
    let mut cheapest = BTreeMap::new();
    for (shop, deal) in shops.iter().flat_map(|shop| shop.sells.iter().map(move |deal| (shop, deal))) {
        let least = cheapest.entry((shop.currency, deal.item)).or_insert(deal.price);
        *least = deal.price.min(*least);
    }
    for (shop, deal) in shops.iter().flat_map(|shop| shop.buys.iter().map(move |deal| (shop, deal))) {
        if let Some(cost) = cheapest.get(&(shop.currency, deal.item)).filter(|cost| **cost < deal.price) {
            let message = format!(
                "this item sells for {}, more than the {cost} that it costs, so money has no end",
                deal.price
            );
            warnings.push(deal.at.warning(message));
        }
    }
}

pub fn tables(shops: &[Shop], wording: &mut Wording) -> Checked<Source> {
    let words = ["buy", "sell", "columns", "keys", "lot", "bought", "sold"];
    let mut source = wording.source("the shops", "shop", &words)?;
    let (mut all, mut bounds) = (Vec::<&Deal>::new(), [const { Vec::new() }; 3]);
    for shop in shops {
        bounds[0].push(all.len());
        all.extend(&shop.sells);
        bounds[1].push(all.len());
        all.extend(&shop.buys);
        bounds[2].push(all.len());
    }
    for (table, column) in ["shop_first_sale", "shop_first_purchase", "shop_end"].into_iter().zip(bounds) {
        source.split_table(table, column);
    }
    source
        .split_table("shop_name", shops.iter().map(|shop| shop.name))
        .split_table("shop_currency", shops.iter().map(|shop| counted(Some(shop.currency))))
        .split_table("deal_item", all.iter().map(|deal| counted(Some(deal.item))))
        .split_table("deal_price", all.iter().map(|deal| deal.price));
    Ok(source)
}
