//! Triggers, conditions, pages and routes, as Stats Engine has them.

use crate::tests::trial::Trial;

#[test]
fn each_trigger_fires_when_it_should_and_never_else() {
    let events = r##"
        {"Id": "post", "X": 5, "Y": 3, "Tile": "#", "Trigger": "Touch", "Commands": ["flag post 1"]},
        {"Id": "plate", "X": 3, "Y": 3, "Trigger": "Touch", "Commands": ["flag plate += 1"]},
        {"Id": "second", "X": 3, "Y": 3, "Trigger": "Touch", "Commands": ["flag second 1"]},
        {"Id": "rug", "X": 4, "Y": 3, "Commands": ["flag rug += 1"]},
        {"Id": "man", "X": 4, "Y": 4, "Sprite": "man", "Commands": ["flag man += 1"]},
        {"Id": "trap", "X": 4, "Y": 2, "Trigger": "Touch", "Teleport": {"X": 3, "Y": 3}}"##;
    Trial::yard().events("yard", events).passes(
        "test an event with a look blocks and so is never touched
        press right right
        expect at 4 3
        expect flag post == 0
        test of two on a cell the first fires once for each step
        press left space
        expect flag plate == 1
        press right left
        expect flag plate == 2
        expect flag second == 0
        test the faced cell comes before the own
        press space
        expect flag man == 1
        expect flag rug == 0
        press right space
        expect flag rug == 1
        test arriving by teleport touches nothing
        press up
        expect at 3 3
        expect flag plate == 0",
    );
}

#[test]
fn the_last_page_that_holds_counts_and_a_hidden_event_is_no_obstacle() {
    let events = r#"
        {"Id": "dial", "X": 4, "Y": 4, "Glyph": "?", "Commands": ["flag stage += 1"]},
        {"Id": "door", "X": 5, "Y": 3, "Glyph": "W", "Condition": "stage == 0", "Commands": ["text Locked"], "Pages": [
            {"Condition": "stage >= 2", "Glyph": "X", "Commands": ["text Ajar"]},
            {"Condition": "stage == 3", "Glyph": "Y"}]}"#;
    Trial::yard().events("yard", events).passes(
        r#"use 5 3
        expect text "Locked"
        skip
        use 4 4
        expect no text "W.."
        press right
        expect at 5 3
        walk 4 3
        use 4 4
        expect text "X.."
        use 5 3
        expect text "Ajar"
        skip
        use 4 4
        expect text "Y.."
        use 5 3
        expect text "Locked""#,
    );
}

#[test]
fn a_scenario_and_the_commands_are_one_script() {
    let events = r#"
        {"Id": "a", "X": 0, "Y": 0, "Scenario": "scenarios/Talks/ONE.scenario", "Commands": ["flag a 1"]},
        {"Id": "b", "X": 2, "Y": 0, "Scenario": "ends", "Commands": ["flag b 1"]},
        {"Id": "c", "X": 4, "Y": 0, "Scenario": "jumps", "Commands": ["flag c 1", ":on", "flag c += 2"]},
        {"Id": "d", "X": 6, "Y": 0, "Scenario": "missing", "Commands": ["flag d 1"]},
        {"Id": "e", "X": 8, "Y": 0, "Commands": ["flag e 1"]},
        {"Id": "E", "X": 8, "Y": 0, "Commands": ["flag e 2"]}"#;
    let trial = Trial::yard().events("yard", events);
    let trial = trial.with("scenarios/talks/one.scenario", "is_one_run: true\n---\nflag talks += 1");
    trial
        .with("scenarios/ends.scenario", "flag b 2\nend")
        .with("scenarios/jumps.scenario", "goto :on")
        .passes(
            "use 0 0
        use 0 0
        expect flag talks == 2
        expect flag a == 1
        use 2 0
        expect flag b == 2
        use 4 0
        expect flag c == 2
        use 6 0
        expect flag d == 1
        use 8 0
        expect flag e == 2",
        );
}

/// The walker, an X, starts two cells to the left of the hero and two below. Each key lets it stride.
fn walker(route: &str) -> Trial {
    let event =
        format!(r#"{{"Id": "cat", "X": 2, "Y": 5, "Glyph": "X", "Route": {{"Every": 0.2, {route}}}}}"#);
    Trial::yard().events("yard", &event)
}

#[test]
fn toward_takes_the_longer_axis_and_goes_across_on_a_tie() {
    walker(r#""Steps": ["toward"]"#).passes(
        r#"expect text "..X......"
        press space
        expect text "...X....." at 11 6
        press space
        expect text "...X....." at 10 6
        repeat 5 press space
        expect text "....X...." at 10 6"#,
    );
}

#[test]
fn a_blocked_stride_is_used_up_and_a_route_may_end() {
    walker(r#""Steps": ["left", "left", "left", "dance", "right"], "Repeat": false"#).passes(
        r#"repeat 4 press space
        expect text "X........"
        repeat 4 press space
        expect text ".X.......""#,
    );
}

#[test]
fn a_scene_moves_people_and_the_hero() {
    let events = r#"{"Id": "cat", "X": 0, "Y": 6, "Glyph": "X"},
        {"Id": "plate", "X": 4, "Y": 5, "Trigger": "Touch", "Commands": ["flag plate 1"]},
        {"Id": "rug", "X": 4, "Y": 3, "Commands": [
            "action rpg.move who=cat steps=right,right,right,right", "action rpg.move who=player steps=down,down,down"]}"#;
    Trial::yard().events("yard", events).passes(
        r#"press space
        expect text "....X...."
        expect at 4 5
        expect flag plate == 0"#,
    );
}

#[test]
fn a_game_ends_where_a_scenario_says() {
    Trial::yard().signs(&["text Farewell\naction game.end"]).passes(
        r#"use 0 0
        expect text "Farewell"
        press space space
        expect text "SPACE  start""#,
    );
}
