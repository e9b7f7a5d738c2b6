//! The cycles from a key to the next wait for one.

use crate::tests::trial::Trial;

const NTSC_FRAME: usize = 17_095;

#[test]
fn a_step_among_sixteen_walkers_takes_one_frame() {
    let map =
        serde_json::json!({"Id": "yard", "Rows": vec![".".repeat(60); 40], "Spawn": {"X": 30, "Y": 20}});
    let walker = |number: usize| {
        let (x, y) = (24 + number % 8 * 2, 17 + number / 8 * 6);
        let route = serde_json::json!({"Steps": [(["random", "away", "toward"][number % 3])], "Every": 0.1});
        serde_json::json!({"Id": format!("w{number}"), "X": x, "Y": y, "Sprite": "man", "Route": route})
            .to_string()
    };
    let walkers = Vec::from_iter((0..16).map(walker)).join(",");
    let trial =
        Trial::bare().with("rpg_map", &map.to_string()).events("yard", &walkers).setting(r#""music": false"#);
    trial.passes(&format!("expect at 30 20\nbudget {NTSC_FRAME}\nrepeat 20 press left up right down"));
}

#[test]
fn every_menu_answers_within_two_frames() {
    let ids = Vec::from_iter((0..30).map(|number| format!("ware{number}")));
    let list = |entry: fn(&String) -> String| Vec::from_iter(ids.iter().map(entry)).join(",");
    let deals = list(|id| format!(r#"{{"Item": "{id}", "Price": 1234}}"#));
    let recipe = |id: &String| {
        format!(
            r#"{{"Id": "{id}", "Input": [{{"Id": "money/coin", "Count": 1}}], "Output": [{{"Id": "{id}", "Count": 1}}]}}"#
        )
    };
    let trial = Trial::yard()
        .with("item", r#"{"Id": "money/coin"}"#)
        .with("item", &list(|id| format!(r#"{{"Id": "{id}", "Name": "A fine {id}", "Heal": 1}}"#)))
        .with("shop", &format!(r#"{{"Id": "stall", "Sells": [{deals}]}}"#))
        .with("recipe", &list(recipe))
        .with(
            "craft_station",
            &format!(r#"{{"Id": "pot", "Recipes": [{}]}}"#, list(|id| format!("\"{id}\""))),
        )
        .with("character", r#"{"Id": "wolf", "Health": 99, "Attack": 1}"#)
        .setting(r#""start.items": "money/coin=60000,ware1,ware2,ware3""#)
        .signs(&[
            "action trade.open shop=stall",
            "action craft.open station=pot",
            "action rpg.battle enemies=wolf,wolf,wolf,wolf",
        ]);
    let budget = format!("budget {}", 2 * NTSC_FRAME);
    trial.clone().in_tiles().passes(&format!(
        "skip
        test a shop\nuse 0 0\n{budget}\npress down up 1 9 right 1 space 2 space
        test a workshop\nuse 1 0\n{budget}\npress 9 space 2
        test a battle\nuse 2 0\nexpect text \"Attack\"\n{budget}\npress 1 down space"
    ));
    let trial = trial.setting(r#""music": false"#);
    trial.passes(&format!(
        "skip
        test a shop\nuse 0 0\n{budget}\npress 1 9 right 1 space 2 space space
        test a workshop\nuse 1 0\n{budget}\npress 9 space 2 space
        test a battle\nuse 2 0\nexpect text \"Attack\"\n{budget}\npress 1 space 2 1 space
        test the party\nexpect map yard\n{budget}\npress m"
    ));
}
