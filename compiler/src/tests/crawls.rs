//! The sample crawl as a whole: its floors, its balance and its speed.

use std::collections::BTreeMap;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use super::support::{Built, checked};
use crate::features::dungeon::crawl::Crawl;
use crate::game::product::Mode;
use crate::verify::crawl::{Ending, Player};
use crate::verify::{Program, Sessions};

const NTSC_FRAME: u64 = 17_095;
const NTSC_SECOND: u64 = 1_022_727;
const MAX_GAMES: usize = 90;

fn with_sessions<T>(built: &Built, test: impl for<'a> FnOnce(&'a Crawl, &Sessions<'a>) -> T) -> T {
    let (Mode::Crawl(crawl), prg) = (&built.game.mode, built.image.prg()) else { panic!("no crawl") };
    test(
        crawl,
        &Sessions {
            shell: &crawl.shell,
            program: Program { prg: &prg, image: &built.image },
            seed: 1,
            fixed_seed: built.seed,
        },
    )
}

#[test]
fn every_floor_is_in_one_piece_and_ready_within_a_second_on_a_thousand_seeds() {
    let cycles = with_sessions(&Built::upon("crawl", &[]), |crawl, sessions| {
        let mut rng = Rng::with_seed(1);
        checked(checked(Player::new(crawl, sessions, &mut rng)).check_floors(sessions, 1000, &mut rng))
    });
    println!("the slowest floor took {cycles} cycles");
    assert!((1..NTSC_SECOND).contains(&cycles));
}

/// Plays at least `games`, and goes on until each class has won and died. Each game has other dice.
fn play_games(games: usize) {
    let (mut endings, mut turns) = (BTreeMap::new(), Vec::new());
    with_sessions(&Built::upon("crawl", &[]), |crawl, sessions| {
        let mut rng = Rng::with_seed(1);
        let (mut session, mut player) =
            (checked(sessions.started(&mut rng)), checked(Player::new(crawl, sessions, &mut rng)));
        for game in 0..games.max(MAX_GAMES) {
            if game >= games && endings.len() >= 6 {
                break;
            }
            let ending = checked(player.game(&mut session, 5000, 0, &mut rng));
            let class = player.world.party.people[0].build.archetype;
            endings.entry((class, ending)).or_insert_with(Vec::new).push(player.world.depth);
        }
        turns = session.turns;
    });
    turns.sort();
    let [usual, most, longest] =
        [turns.len() / 2, turns.len() * 9 / 10, turns.len() - 1].map(|place| turns[place]);
    println!(
        "floors reached: {endings:?}\n{} turns: median {usual}, nine in ten {most}, longest {longest}",
        turns.len()
    );
    let wanted = (0..3).flat_map(|class| [(Some(class), Ending::Won), (Some(class), Ending::Died)]);
    assert_eq!(Vec::from_iter(endings.into_keys()), Vec::from_iter(wanted));
    assert!(usual <= NTSC_FRAME && longest <= 2 * NTSC_FRAME);
}

#[test]
fn the_bot_wins_and_dies_with_each_class_and_no_turn_takes_over_two_frames() {
    play_games(12);
}

#[test]
#[ignore = "takes minutes"]
fn soak_crawl_games() {
    play_games(600);
}
