//! Shops, crafting and inns, with Stats Engine's worked examples among them.

use crate::tests::trial::Trial;

const ITEMS: &str = r#"{"Id": "money/coin", "Name": "Coins"}, {"Id": "elixir", "Name": "Elixir"},
    {"Id": "resin", "Name": "Resin"}, {"Id": "shell", "Name": "Shells"}"#;

fn market(bag: &str, signs: &[&str]) -> Trial {
    Trial::yard().with("item", ITEMS).setting(&format!(r#""start.items": "{bag}""#)).signs(signs)
}

#[test]
fn a_deal_is_whole_or_refused() {
    let shops = r#"{"Id": "stall", "Buys": [{"Item": "resin", "Price": 4}, {"Item": "money/coin", "Price": 2}],
         "Sells": [{"Item": "elixir", "Price": 10}, {"Item": "elixir", "Price": 1}, {"Item": "resin", "Price": 0}]},
        {"Id": "pier", "Currency": "shell", "Sells": [{"Item": "elixir", "Price": 2}]}"#;
    let signs = ["action trade.open shop=stall", "action trade.open shop=pier"];
    market("money/coin=25,resin,shell=2", &signs).with("shop", shops).passes(
        r#"skip
        test three are refused and two leave five coins
        use 0 0
        choose "Buy"
        expect no text "Resin"
        expect no text "2 Elixir"
        press right right
        choose "Elixir"
        expect item money/coin == 25
        expect item elixir == 0
        press left
        choose "Elixir"
        expect item money/coin == 5
        expect item elixir == 2
        test only what is in the bag is sold
        use 0 0
        choose "Sell"
        expect no text "2 Coins"
        repeat 2 choose "Resin"
        expect item resin == 0
        expect item money/coin == 29
        test a shop has its own money
        use 1 0
        choose "Buy"
        choose "Elixir"
        expect item shell == 0
        expect item money/coin == 25"#,
    );
}

#[test]
fn the_rows_of_a_recipe_add_up() {
    let recipe = r#"{"Id": "brew", "Name": "Brew", "Output": [{"Id": "elixir", "Count": 2}],
        "Input": [{"Id": "resin", "Count": 1}, {"Id": "resin", "Count": 2}]}"#;
    let trial = market("resin=2", &["action craft.open station=pot", "action item.add id=resin"]);
    trial.with("recipe", recipe).with("craft_station", r#"{"Id": "pot", "Recipes": ["brew"]}"#).passes(
        r#"skip
        use 0 0
        choose "Brew"
        expect item resin == 2
        expect item elixir == 0
        press space
        use 1 0
        skip
        use 0 0
        choose "Brew"
        expect item resin == 0
        expect item elixir == 2"#,
    );
}

#[test]
fn a_night_at_the_inn_restores_those_who_can_pay() {
    let trial = market("money/coin=7", &["action inn.open price=5", "action rpg.battle enemies=rat"]);
    trial.with("character", r#"{"Id": "rat", "Health": 11, "Attack": 8}"#).passes(
        r#"skip
        repeat 2
            use 1 0
            fight
            use 0 0
            choose "Rest"
            skip
        end
        expect text "Not enough: Coins"
        expect item money/coin == 2
        expect stat health == 22"#,
    );
}
