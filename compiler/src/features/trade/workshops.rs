//! Reads the stations that scenarios open and their recipes, and gives their tables.

use std::collections::BTreeMap;

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::Checked;

use super::kinds::{IngredientData, RecipeData, StationData};
use super::{MOST_NUMBERED, known, numbered};
use crate::features::forms::Wording;
use crate::features::stats::NONE;
use crate::features::stats::book::MAX_COUNT;
use crate::features::stats::engine::counted;
use crate::features::stats::kinds::ItemData;
use crate::features::story::scenario::{ErrandPlan, Script};
use crate::features::story::texts::TextId;
use crate::pack::Field;

pub const OPEN: &str = "craft.open";
const MAX_ROWS: usize = 50;

/// Counts by item.
pub type Goods = BTreeMap<usize, i64>;

pub struct Recipe {
    name: TextId,
    pub input: Goods,
    pub output: Goods,
}

#[derive(Default)]
pub struct Workshops {
    /// Each with its name, and the numbers of its recipes.
    pub stations: Vec<(TextId, Vec<usize>)>,
    pub recipes: Vec<Recipe>,
    /// For each of those, its place in the catalogue.
    recipe_places: Vec<usize>,
}

/// `None` if Stats Engine would refuse the list. Rows for one item add up.
fn goods(rows: Field<IngredientData>, wording: &mut Wording) -> Checked<Option<Goods>> {
    let (mut goods, mut is_sound) = (Goods::new(), true);
    for row in rows.entries(MAX_ROWS)? {
        let count = row.count().number_or(0)?;
        match known::<ItemData>(row.id().require()?, "this recipe is left out", wording.context)? {
            Some(item) if count > 0 => *goods.entry(item).or_default() += count,
            _ => is_sound = false,
        }
    }
    Ok(Some(goods)
        .filter(|goods| is_sound && !goods.is_empty() && goods.values().all(|count| *count <= MAX_COUNT)))
}

impl Workshops {
    pub fn read(script: &mut Script, wording: &mut Wording) -> Checked<Self> {
        let (mut all, mut places) = (Self::default(), Vec::new());
        script.plan_errands(OPEN, |errand, _| {
            let Some(place) =
                known::<StationData>(errand.required("station")?, "this line is skipped", wording.context)?
            else {
                return Ok(None);
            };
            let number = numbered(&mut places, place, "stations", &errand.at)?;
            if number == all.stations.len() {
                all.add_station(&wording.context.catalogue.at(place).item, wording)
                    .inspect_err(|_| _ = places.pop())?;
            }
            let recipes = all.stations[number].1.iter().map(|recipe| &all.recipes[*recipe]);
            let items = recipes.flat_map(|recipe| recipe.output.keys().copied()).collect();
            Ok(Some(ErrandPlan { items, ..ErrandPlan::of_bytes([number]) }))
        })?;
        Ok(all)
    }

    fn add_station(&mut self, station: &StationData, wording: &mut Wording) -> Checked<()> {
        let mut numbers = Vec::new();
        for id in station.recipes().list(MOST_NUMBERED)? {
            let Some(place) = known::<RecipeData>(id, "it is left out", wording.context)? else { continue };
            let item: RecipeData = wording.context.catalogue.at(place).item;
            let (name, takes_time) = (wording.name(item.name())?, item.time().number_or(0)? >= 0);
            let lists = goods(item.input(), wording)?.zip(goods(item.output(), wording)?);
            let Some((input, output)) = lists.filter(|_| takes_time) else {
                let message = "this recipe can never be made, and is left out: it needs an `Input` and an `Output` of known items, each with a `Count` above 0, and no `Time` below 0";
                wording.context.warnings.push(item.at.warning(message));
                continue;
            };
            let number = numbered(&mut self.recipe_places, place, "recipes", &id.at)?;
            self.recipes.extend((number == self.recipes.len()).then_some(Recipe { name, input, output }));
            numbers.push(number);
        }
        self.stations.push((wording.name(station.name())?, numbers));
        Ok(())
    }

    pub fn ingredients(&self) -> impl Iterator<Item = (&usize, &i64)> {
        self.recipes.iter().flat_map(|recipe| recipe.input.iter().chain(&recipe.output))
    }

    pub fn tables(&self, wording: &mut Wording) -> Checked<Source> {
        let mut source = wording.source("the recipes", "craft", &["made", "takes"])?;
        let (mut end, mut bounds) = (0, [const { Vec::new() }; 3]);
        for recipe in &self.recipes {
            for (column, rows) in bounds.iter_mut().zip([recipe.input.len(), recipe.output.len(), 0]) {
                column.push(end);
                end += rows;
            }
        }
        for (table, column) in
            ["recipe_first_input", "recipe_first_output", "recipe_end"].into_iter().zip(bounds)
        {
            source.split_table(table, column);
        }
        let label = |station: usize| format!("station_recipes{station}");
        for (number, (_, recipes)) in self.stations.iter().enumerate() {
            source.byte_table(label(number), recipes.iter().chain([&NONE]));
        }
        source
            .split_table("station_name", self.stations.iter().map(|(name, _)| *name))
            .split_table("station_recipes", (0..self.stations.len()).map(label))
            .split_table("recipe_name", self.recipes.iter().map(|recipe| recipe.name))
            .split_table("ingredient_item", self.ingredients().map(|(item, _)| counted(Some(*item))))
            .split_table("ingredient_count", self.ingredients().map(|(_, count)| *count));
        Ok(source)
    }
}
