//! Chances at their edges, where a game would have to be very long to show a mistake.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use rpg64_emu::Key;
use rpg64_language::reference::Dice;
use rpg64_runtime::DICE_STATE;

use super::{FRAME, arena_with, rows};
use crate::features::bench::{Bench, Program};
use crate::features::dungeon::crawl::verification::board::Board;
use crate::game::product::Mode;
use crate::tests::support::{Built, checked};

#[test]
fn loot_drops_on_a_roll_from_0_to_99_that_is_below_its_probability() {
    let built = arena_with(">@m", r#", "Loot": [{"ItemId": "potion", "Probability": 30}]"#, &[]);
    let drops = |roll: u64| {
        let mut c64 = built.after(" p");
        let dice = (1..).find(|state| Dice(*state).roll(99) == roll).unwrap();
        for (address, byte) in (built.image.address(DICE_STATE).unwrap()..).zip(dice.to_le_bytes()) {
            c64.poke(address, byte);
        }
        c64.press_in_haste(Key::from_petscii(b'P').unwrap(), 50 * FRAME).unwrap();
        rows(&c64, 21..25).contains(&"Found: Healing potion".to_owned())
    };
    assert_eq!([0, 29, 30].map(drops), [true, true, false]);
}

#[test]
fn with_no_loops_and_no_halls_each_room_but_the_first_has_one_door() {
    const ROOMS: usize = 9 * 4;
    let built = Built::upon(
        "crawl",
        &[
            ("patches/game.json", r#"{"Items": [{"Id": "crawl", "Floors": ["maze"]}]}"#),
            ("metatile", r#"{"Id": "cell", "Rows": ["...", "...", "..."]}"#),
            (
                "floor",
                r#"{"Id": "maze", "Rooms": {"cell": 1}, "Across": 9, "Down": 4, "Loops": 0, "Halls": 0}"#,
            ),
        ],
    );
    let Mode::Crawl(crawl) = &built.game.mode else { panic!("no crawl") };
    let prg = built.image.prg();
    let build = built.game.build(Program { prg: &prg, image: &built.image }, built.seed);
    let mut bench = checked(Bench::new(&build, &mut Rng::with_seed(1)));
    checked(bench.call("characters_reset", &[]));
    bench.set(bench.state().variable("depth").spot(), 1);
    // The least chance is 1 in 256, and there are 24 rooms that could have a second door.
    for _ in 0..60 {
        checked(bench.call("floor_build", &[]));
        let board = Board::of(crawl, bench.state(), bench.machine.c64.ram()).unwrap();
        assert_eq!(board.cells.iter().filter(|cell| cell.tile.is_open()).count(), 9 * ROOMS + ROOMS - 1);
    }
}
