//! Has the crawl's bot play one game on a machine of its own, and gives what happened.

use fastrand::Rng;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::Checked;

use crate::features::bench::Build;
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::verification::player::{Manner, Player};
use crate::features::dungeon::crawl::verification::record::Played;
use crate::features::story::bot::Reader;
use crate::verify::{Games, Step};

/// A bot that can neither win nor lose must stop some time.
const KEYS_FOR_A_FLOOR: usize = 2000;

/// It answers each question at random.
pub fn one_game(crawl: &Crawl, build: &Build, seed: u32) -> Checked<Played> {
    let manner = Manner { keys: KEYS_FOR_A_FLOOR * crawl.floors.len(), strays: 0 };
    let mut player = Player::new(crawl, move |_| manner);
    let mut reader = Reader::steady(&crawl.story);
    let mut rng = Rng::with_seed(seed.into());
    let machine = (Video::Ntsc, Ram::Junk(rng.u64(..)));
    let mut games = Games::new(build, &crawl.shell, machine, vec![&mut reader, &mut player], &mut rng)?;
    games.run(&[Step::Reseed, Step::Play])?;
    Ok(player.games.remove(0))
}
