//! What packs say of shops and of crafting.

use crate::pack::{Declaration, Kind, kind};

pub const KINDS: &[Declaration] = &[ShopData::DECLARATION, RecipeData::DECLARATION, StationData::DECLARATION];

const LOWEST: i64 = i32::MIN as i64;

kind! {
    pub struct ShopData = "shop" {
        name "Name": Text, "A locale key, or the text itself";
        currency "Currency": Text, "The id of the item that is money here; `money/coin` unless given";
        sells "Sells": Entries<DealData>, "What the player can buy";
        buys "Buys": Entries<DealData>, "What the player can sell";
    }

    pub struct DealData {
        item "Item": Text, "The id of an item";
        price "Price": Whole(LOWEST, 65_535), "Of one. A row with none is left out";
    }

    pub struct RecipeData = "recipe" {
        name "Name": Text, "A locale key, or the text itself";
        input "Input": Entries<IngredientData>, "What one batch takes from the bag";
        output "Output": Entries<IngredientData>, "What it puts there";
        time "Time": Whole(LOWEST, i32::MAX as i64), "There is no clock, but one below 0 is refused";
        [unused "Description", "Type"]
    }

    pub struct IngredientData {
        id "Id": Text, "The id of an item";
        count "Count": Whole(LOWEST, 65_535), "How many";
    }

    pub struct StationData = "craft_station" {
        name "Name": Text, "A locale key, or the text itself";
        recipes "Recipes": List(&Text), "The ids of recipes, in the order in which they are listed";
    }
}
