//! The sample crawl as a whole: its floors, its balance and its speed.

use std::collections::BTreeMap;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use rpg64_emu::{Ram, Video};

use crate::features::bench::{Build, Program};
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::verification::player::{Manner, Player};
use crate::features::dungeon::crawl::verification::record::Ending;
use crate::features::story::bot::Reader;
use crate::game::product::Mode;
use crate::tests::support::{Built, checked, soaked};
use crate::verify::{Games, Step};

const NTSC_FRAME: u64 = 17_095;
const FLOOR_BUDGET: u64 = 170_000;
const TURN_BUDGET: u64 = 26_000;
const MAX_GAMES: usize = 90;

fn with_the_sample<T>(test: impl FnOnce(&Crawl, &Build) -> T) -> T {
    let built = Built::upon("crawl", &[]);
    let Mode::Crawl(crawl) = &built.game.mode else { panic!("no crawl") };
    let program = Program { prg: &built.image.prg(), image: &built.image };
    test(crawl, &built.game.build(program, built.seed))
}

#[test]
fn every_floor_is_in_one_piece_and_ready_in_ten_frames_on_a_thousand_seeds() {
    let cycles =
        checked(with_the_sample(|crawl, build| crawl.check_floors(build, 1000, &mut Rng::with_seed(1))));
    println!("the slowest floor took {cycles} cycles");
    assert!((1..FLOOR_BUDGET).contains(&cycles));
}

/// Plays at least `games`, and goes on until each class has won and died. Each game has other dice.
fn play_games(games: usize) {
    let mut endings = BTreeMap::new();
    let mut turns = Vec::new();
    with_the_sample(|crawl, build| {
        let mut rng = Rng::with_seed(1);
        let mut reader = Reader::steady(&crawl.story);
        for game in 0..games.max(MAX_GAMES) {
            if game >= games && endings.len() >= 6 {
                break;
            }
            let mut player = Player::new(crawl, |_| Manner { keys: 5000, strays: 0 });
            let machine = (Video::Ntsc, Ram::Junk(rng.u64(..)));
            let started = Games::new(build, &crawl.shell, machine, vec![&mut reader, &mut player], &mut rng);
            checked(checked(started).run(&[Step::Reseed, Step::Play]));
            let played = &player.games[0];
            endings
                .entry((played.archetype, played.ending))
                .or_insert_with(Vec::new)
                .push(played.stays.len());
            turns.extend(player.turns);
        }
    });
    turns.sort();
    let [usual, most, longest] =
        [turns.len() / 2, turns.len() * 99 / 100, turns.len() - 1].map(|place| turns[place]);
    println!(
        "floors reached: {endings:?}\n{} turns: median {usual}, 99 in 100 {most}, longest {longest}",
        turns.len()
    );
    let wanted = (0..3).flat_map(|class| [(Some(class), Ending::Won), (Some(class), Ending::Died)]);
    assert_eq!(Vec::from_iter(endings.into_keys()), Vec::from_iter(wanted));
    assert!(most <= NTSC_FRAME && longest <= TURN_BUDGET);
}

#[test]
fn the_bot_wins_and_dies_with_each_class_and_99_turns_in_100_take_under_a_frame() {
    play_games(12);
}

#[test]
#[ignore = "takes minutes"]
fn soak_crawl_games() {
    play_games(soaked(600));
}
