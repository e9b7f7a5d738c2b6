//! Blows at the ends of their ranges, and what follows the last one.

use pretty_assertions::assert_eq;

use super::{LETTERS, LIMIT, Table};
use crate::tests::support::Built;

const KEY_BUFFER: u16 = 631;
const KEYS_WAITING: u16 = 198;

/// The player stands beside one goblin.
fn fight(hit: bool, damage: i64) -> Table {
    let combat = format!(
        r#"{{"Id": "d20", "Roll": 1, "Bonus": 0, "ArmourClass": 0, "Hit": "{hit}",
            "Damage": "{damage}", "MissDamage": "{damage}"}}"#
    );
    let floor = r#"{"Id": "cellar", "Rows": ["@g"]}"#;
    let mut table = Table::of(Built::with(&[LETTERS[0], LETTERS[1], ("floor", floor), ("combat", &combat)]));
    table.press(" p");
    table
}

#[test]
fn damage_below_0_counts_as_0() {
    assert_eq!(fight(true, -3).press("p").messages()[2], "You hit the goblin for 0.");
    let missed = fight(false, -3).press("p").messages();
    assert_eq!([&missed[0], &missed[2]], ["Health 12/12   Goblins 1", "You miss and lose 0 health."]);
}

#[test]
fn keys_that_were_typed_ahead_of_the_end_do_not_reach_the_menu() {
    let mut table = fight(true, 9);
    for (address, key) in (KEY_BUFFER..).zip(*b"P ") {
        table.c64.poke(address, key);
    }
    table.c64.poke(KEYS_WAITING, 2);
    table.c64.run(LIMIT);
    assert_eq!(table.messages()[2], "You win! SPACE starts a new game.");
}
