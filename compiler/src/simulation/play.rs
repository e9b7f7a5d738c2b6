//! Has the crawl's bot play one game on a machine of its own, and gives what happened.

use fastrand::Rng;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::Checked;

use crate::features::Witness;
use crate::features::battle::Tactician;
use crate::features::bench::{Build, Prompt};
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::verification::player::{Manner, Player};
use crate::features::dungeon::crawl::verification::record::Played;
use crate::features::stats::Engine;
use crate::features::story::bot::Reader;
use crate::verify::{Games, Step};

/// A bot that can neither win nor lose must stop some time.
const KEYS_FOR_A_FLOOR: usize = 2000;

/// Fights the battles that scenes start, and leaves shops and other lists at once.
struct Fighter<'a>(&'a Engine);

impl Witness for Fighter<'_> {
    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        let is_elsewhere =
            ["battle_play", "picker_wait", "notice_wait", "name_ask"].iter().any(|rule| prompt.is_in(rule));
        is_elsewhere.then(|| Tactician::key(self.0, prompt.state()).unwrap_or(b' '))
    }
}

/// It answers each question at random.
pub fn one_game(crawl: &Crawl, build: &Build, seed: u32) -> Checked<Played> {
    let manner = Manner { keys: KEYS_FOR_A_FLOOR * crawl.floors.len(), strays: 0 };
    let mut player = Player::new(crawl, move |_| manner);
    let mut reader = Reader::steady(&crawl.story);
    let mut fighter = Fighter(&crawl.story.engine);
    let mut rng = Rng::with_seed(seed.into());
    let machine = (Video::Ntsc, Ram::Junk(rng.u64(..)));
    let mut games =
        Games::new(build, &crawl.shell, machine, vec![&mut reader, &mut player, &mut fighter], &mut rng)?;
    games.run(&[Step::Reseed, Step::Play])?;
    Ok(player.games.remove(0))
}
