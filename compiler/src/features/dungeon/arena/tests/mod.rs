//! The rules of the dungeon, stated as screens. These do not use the model that verification uses.

mod fights;
mod floors;

use pretty_assertions::assert_eq;
use rpg64_emu::{C64, Key, Ram, Video};
use rpg64_runtime::memory::SCREEN;

use crate::assets::font::Look;
use crate::tests::support::Built;

const LIMIT: u64 = 5_000_000;
const TURN_BUDGET: u64 = 6100;
const LETTERS: [(&str, &str); 2] = [
    (
        "character",
        r#"{"Id": "hero", "Glyph": "@", "Colour": "yellow", "Health": 12, "Numbers": {"strength": 9}}, {"Id": "goblin", "Glyph": "g", "Health": 4}"#,
    ),
    (
        "tile",
        r##"{"Id": "#", "Glyph": "#", "Solid": true}, {"Id": ".", "Glyph": "."}, {"Id": ",", "Glyph": ","}"##,
    ),
];

struct Table {
    built: Built,
    c64: C64,
}

impl Table {
    /// A game drawn in letters, with a fixed roll.
    fn with(rows: &str, roll: i64) -> Self {
        let floor = format!(r#"{{"Id": "cellar", "Rows": {rows}}}"#);
        let combat = format!(
            r#"{{"Id": "d20", "Roll": {roll}, "Bonus": "floor((a.strength - 10) / 2)", "ArmourClass": 8,
                "Hit": "roll + bonus >= armour_class", "Damage": 3, "MissDamage": 5}}"#
        );
        Self::of(Built::with(&[LETTERS[0], LETTERS[1], ("floor", &floor), ("combat", &combat)]))
    }

    fn of(built: Built) -> Self {
        let mut c64 = C64::new(Video::Pal, Ram::Junk(3));
        c64.load(&built.image.prg()).and_then(|()| c64.start()).unwrap();
        c64.run_until_idle(LIMIT).unwrap();
        Self { built, c64 }
    }

    fn press(&mut self, keys: &str) -> &mut Self {
        for key in Key::parse_all(keys).unwrap() {
            self.c64.press(key, LIMIT).and_then(|()| self.c64.run_until_idle(LIMIT)).unwrap();
        }
        self
    }

    fn rows(&self, rows: std::ops::Range<usize>) -> Vec<String> {
        self.c64.screen_text()[rows]
            .iter()
            .map(|row| row.trim().to_owned())
            .filter(|row| !row.is_empty())
            .collect()
    }

    fn map(&self) -> Vec<String> {
        self.rows(0..21)
    }

    fn messages(&self) -> Vec<String> {
        self.rows(22..25)
    }

    fn goblins(&self) -> usize {
        self.c64.ram()[SCREEN.into()..][..21 * 40]
            .iter()
            .filter(|code| **code == self.built.dungeon().cast[1].look.glyph)
            .count()
    }
}

#[test]
fn a_goblin_steps_in_x_and_y_at_once_after_the_player() {
    let mut table = Table::with(r#"["@.", ".g"]"#, 20);
    assert_eq!(table.press(" o").map(), ["......", "@.....", "......", "...g..", "......", ".....,"]);
}

#[test]
fn a_goblin_waits_at_a_wall() {
    assert_eq!(Table::with(r#"["@|g"]"#, 20).press("     ").map(), ["....#....", ".@..#g...", "....#...,"]);
}

#[test]
fn a_goblin_waits_when_another_blocks_its_way() {
    assert_eq!(Table::with(r#"["@gg"]"#, 20).press("       ").map(), [".........", ".@gg.....", ".....,..,"]);
}

#[test]
fn the_player_stops_at_walls_and_at_the_edge_of_the_map() {
    let mut table = Table::with(r#"["@|"]"#, 20);
    assert_eq!(table.press(" qqqooo").map(), ["@...#.", "....#.", "....#."]);
    assert_eq!(table.press("aaaappppp").map(), ["....#.", "....#.", "...@#."]);
}

#[test]
fn a_creature_keeps_its_colour_in_the_top_row_of_the_screen() {
    let rows = format!(r#"["@g"{}]"#, r#", "..""#.repeat(6));
    let mut table = Table::with(&rows, 20);
    let Look { glyph, colour } = table.built.dungeon().cast[0].look;
    table.press(" qo");
    let cell = table.c64.ram()[SCREEN.into()..][..40].iter().position(|code| *code == glyph).unwrap();
    assert_eq!(table.c64.colours()[cell] & 15, colour);
    table.built.verified();
}

#[test]
fn a_total_equal_to_the_armour_class_hits_and_goblins_die() {
    let mut table = Table::with(r#"["@g"]"#, 9);
    let expected = ["Health 12/12   Goblins 1", "You roll 9-1 against 8.", "You hit the goblin for 3."];
    assert_eq!(table.press(" pp").messages(), expected);
    assert_eq!(table.press("p").messages()[2], "You win! SPACE starts a new game.");
    assert_eq!(table.map(), ["......", "..@...", ".....,"]);
}

#[test]
fn misses_cost_health_until_the_game_ends_and_space_starts_a_new_one() {
    let mut table = Table::with(r#"["@g"]"#, 8);
    let expected = ["Health 7/12   Goblins 1", "You roll 8-1 against 8.", "You miss and lose 5 health."];
    assert_eq!(table.press(" pp").messages(), expected);
    let ended = ["Health 0/12   Goblins 1", "You roll 8-1 against 8.", "You die. SPACE starts a new game."];
    assert_eq!(table.press("pp").press("po").messages(), ended);
    assert_eq!(table.press(" ").messages(), ["Health 12/12   Goblins 1"]);
}

#[test]
fn a_redefined_key_moves_the_player_and_the_old_one_does_not() {
    let mut table = Table::with(r#"["@"]"#, 1);
    assert_eq!(table.press("r{up}{down}{left}{right}.y q{left}").map(), ["...", "@..", "..."]);
}

#[test]
fn a_random_floor_stops_placing_monsters_at_the_limit() {
    let floor = r#"{"Id": "cellar", "Rows": ["?????????????", "??????@?????g"], "Random": [{"Metatile": "g", "Weight": 9}, {"Metatile": "o"}]}"#;
    let mut table = Table::of(Built::with(&[("floor", floor)]));
    assert_eq!(table.press(" ").goblins(), 10);
    table.built.verified();
}

#[test]
fn the_tutorial_has_ten_goblins_and_no_turn_past_the_budget() {
    let mut table = Table::of(Built::with(&[]));
    assert_eq!(table.press(" ").goblins(), 10);
    assert!(table.built.verified().longest_turn_cycles <= TURN_BUDGET);
}

#[test]
fn an_attack_while_all_the_other_goblins_move_is_within_the_budget() {
    let rows = r#"["@g...........", ".............", ".............", ".............", "........g.g.g", ".......g.g.g.", "........g.g.g"]"#;
    let mut table = Table::of(Built::with(&[("floor", &format!(r#"{{"Id": "cellar", "Rows": {rows}}}"#))]));
    let mut longest = 0;
    for _ in 0..1000 {
        table.press(" p");
        longest = (0..3).map(|_| table.press("p").c64.response_cycles()).fold(longest, u64::max);
        table.press("{stop}");
    }
    println!("the longest of 3000 turns took {longest} cycles");
    assert!(longest <= TURN_BUDGET, "{longest}");
}

#[test]
fn a_pack_with_other_monsters_and_rules_verifies() {
    let characters = r#"{"Id": "hero", "Glyph": "é", "Health": 30000, "Numbers": {"strength": 3}},
        {"Id": "goblin", "Glyph": "g", "Health": 700, "Numbers": {"guard": -300}},
        {"Id": "ogre", "Name": "Ogre", "Glyph": "O", "Health": 2, "Numbers": {"guard": 5000}}"#;
    let combat = r#"{"Id": "d20", "Roll": "rand(-500, 500)", "Bonus": "(a.health + b.health) ^ 0.3", "ArmourClass": "b.guard / 30",
        "Hit": "chance(10) || (roll > armour_class) / 3", "Damage": "roll + bonus", "MissDamage": "a.health / 2 + 999"}"#;
    let metatile = r#"{"Id": "O", "Rows": ["...", "...", "..."], "Occupant": "ogre"}"#;
    let floor = r#"{"Id": "cellar", "Rows": ["gO.", ".@g"]}"#;
    let built = Built::with(&[
        ("character", characters),
        ("combat", combat),
        ("metatile", metatile),
        ("floor", floor),
    ]);
    assert!(built.dungeon().rules.bonus.approximation.is_some());
    built.verified();
}
