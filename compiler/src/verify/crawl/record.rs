//! What happened in a game, for `rpg64 simulate`.

use fastrand::Rng;
use rpg64_language::diagnostics::Checked;

use super::world::{HERO, World};
use super::{Ending, Player};
use crate::features::dungeon::crawl::Crawl;
use crate::verify::{Program, Sessions, walk};

/// A bot that can neither win nor lose must stop some time.
const KEYS_FOR_A_FLOOR: usize = 2000;
/// The walk prefers the options that it has taken least. With this many each, it has no preference.
const TAKEN_ALREADY: usize = 1 << 20;

#[derive(Clone, Copy, Default)]
pub struct Blows {
    pub struck: usize,
    pub hits: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Stay {
    /// Actions of the hero's that took time.
    pub turns: usize,
    pub by_hero: Blows,
    pub at_hero: Blows,
}

#[derive(Default)]
pub struct Record {
    /// One for each floor reached.
    pub stays: Vec<Stay>,
    /// A person of the book: the hero, if its own miss did it.
    pub killer: Option<usize>,
}

pub struct Played {
    pub ending: Ending,
    /// These two are the hero's at the end.
    pub archetype: Option<usize>,
    pub level: i64,
    pub record: Record,
}

impl Record {
    /// Call it once after each key, with the turns played so far.
    pub(super) fn note(&mut self, world: &World, turns: usize) {
        self.stays.resize(world.depth, Stay::default());
        let Some((stay, earlier)) = self.stays.split_last_mut() else { return };
        stay.turns = turns - earlier.iter().map(|stay| stay.turns).sum::<usize>();
        for message in &world.messages {
            let blows = match (message.name, message.people) {
                ("hit" | "critical" | "miss", [HERO, _]) => &mut stay.by_hero,
                ("hit" | "critical" | "miss", [_, HERO]) => &mut stay.at_hero,
                ("death", [killer, HERO]) => {
                    self.killer = Some(killer);
                    continue;
                }
                _ => continue,
            };
            blows.struck += 1;
            blows.hits += usize::from(message.name != "miss");
        }
    }
}

/// The bot plays one game on a machine of its own, and answers each question at random.
pub fn play_one(crawl: &Crawl, program: Program, seed: u32) -> Checked<Played> {
    let (sessions, rng) =
        (Sessions { shell: &crawl.shell, program, seed, fixed_seed: None }, &mut Rng::with_seed(seed.into()));
    let (mut session, mut player) = (sessions.started(rng)?, Player::new(crawl, &sessions, rng)?);
    session.dice = rpg64_language::reference::Dice(rng.u32(..));
    session.machine.set_dice(session.dice);
    for (number, step) in crawl.story.script.steps.iter().enumerate() {
        player.taken.extend((0..walk::ways_out(&step.command)).map(|way| ((number, way), TAKEN_ALREADY)));
    }
    let ending = player.game(&mut session, KEYS_FOR_A_FLOOR * crawl.floors.len(), 0, rng)?;
    let build = &player.world.party.people[HERO].build;
    Ok(Played { ending, archetype: build.archetype, level: build.level, record: player.record })
}
