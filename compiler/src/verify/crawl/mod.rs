//! Plays a crawl through the keyboard, and checks every turn against the model.

mod bot;
mod deeds;
mod map;
pub mod record;
mod screen;
mod sight;
mod world;

use fastrand::Rng;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

use super::menu::{Mode, STOP, unshifted};
use super::party::Party;
use super::reader::{Break, Reader, Reading};
use super::session::{Session, Sessions, any_key};
use super::walk::{self, Memory, Taken, Walk};
use super::{Check, Report};
use crate::features::dungeon::crawl::Crawl;
use deeds::Sequel;
use record::Record;
use world::{HERO, World};

const FLOOR_SAMPLES: usize = 8;
/// The first game is played to its end if that takes no more keys than this; the others are cut short.
const KEYS_IN_A_WHOLE_GAME: usize = 2500;
const KEYS_IN_A_SHORT_GAME: usize = 100;
/// A scenario may offer a menu that the reader never leaves.
const KEYS_IN_A_SCENE: usize = 400;

pub(super) fn verify<'a>(
    crawl: &'a Crawl,
    sessions: &Sessions<'a>,
    report: &mut Report,
    rng: &mut Rng,
) -> Checked<()> {
    let mut player = Player::new(crawl, sessions, rng)?;
    report.longest_floor_cycles = player.check_floors(sessions, FLOOR_SAMPLES, rng)?;
    report.checks.push(Check::sampled("floors", FLOOR_SAMPLES * crawl.floors.len()));
    let mut games = 0;
    sessions.run(report, rng, &mut |session, rng| {
        games += 1;
        let (keys, strays) =
            if games == 1 { (KEYS_IN_A_WHOLE_GAME, 0) } else { (KEYS_IN_A_SHORT_GAME, games % 4) };
        player.game(session, keys, strays, rng).map(drop)
    })?;
    let taken = player.taken.len();
    report.checks.push(Check::coverage("branches", taken, walk::branches(&crawl.story)));
    Ok(())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Won,
    Died,
    BrokenOff,
}

pub struct Player<'a> {
    pub world: World<'a>,
    memory: Memory,
    taken: Taken,
    record: Record,
    /// The share of keys, out of 8, that are any at all.
    strays: u8,
}

impl<'a> Player<'a> {
    pub fn new(crawl: &'a Crawl, sessions: &Sessions<'a>, rng: &mut Rng) -> Checked<Self> {
        let party = Party::new(&crawl.story.engine, sessions.spare_machine(rng)?);
        Ok(Self {
            world: World::new(crawl, party),
            memory: Memory::default(),
            taken: Taken::new(),
            record: Record::default(),
            strays: 0,
        })
    }

    /// Builds each floor on the 6502 with this many seeds. Gives the most cycles that one took to build and draw.
    pub fn check_floors(&mut self, sessions: &Sessions<'a>, seeds: usize, rng: &mut Rng) -> Checked<u64> {
        let (world, mut machine, mut most_cycles) = (&mut self.world, sessions.spare_machine(rng)?, 0);
        world.reset()?;
        for depth in (1..=world.crawl.floors.len()).flat_map(|depth| std::iter::repeat_n(depth, seeds)) {
            (world.depth, world.party.dice) = (depth, Dice(rng.u32(..)));
            machine.doing = format!("building floor {depth} with dice={}", world.party.dice.0);
            world.party.state().store(&mut machine, HERO);
            machine.poke("depth", 0, &[depth as u8, 0]);
            let cycles =
                ["floor_build", "sight_update", "map_draw"].map(|routine| machine.call_label(routine, 0, 0));
            most_cycles = most_cycles.max(cycles.into_iter().sum::<Checked<u64>>()?);
            world.build_floor();
            world.compare_floor(&machine)?;
        }
        Ok(most_cycles)
    }

    /// Plays from the menu back to it.
    pub fn game(
        &mut self,
        session: &mut Session<'a>,
        keys: usize,
        strays: u8,
        rng: &mut Rng,
    ) -> Checked<Ending> {
        (self.world.party.dice, session.menu.mode, self.memory, self.strays) =
            (session.dice, Mode::Playing, Memory::default(), strays);
        self.world.reset()?;
        let typed = session.type_key(b' ');
        match self.play(typed, session, keys, rng) {
            Ok(ending) => Ok(ending),
            Err(Break::Enough) => Ok(Ending::BrokenOff),
            Err(Break::Failure(failure)) => Err(failure),
        }
    }

    /// A scene that never waits for a key is named by its walk. So the outcome of the key that leads to a
    /// scene, as `started` does to the prologue, is looked at only after that walk.
    fn play(
        &mut self,
        started: Checked<()>,
        session: &mut Session<'a>,
        keys: usize,
        rng: &mut Rng,
    ) -> Reading<Ending> {
        let (crawl, earlier_turns) = (self.world.crawl, session.turns.len());
        self.record = Record::default();
        self.scene(crawl.prologue, session, rng)?;
        self.descend(session, rng)?;
        started?;
        for _ in 0..keys {
            self.world.settle_party()?;
            self.world.compare(&session.machine, &session.menu)?;
            self.record.note(&self.world, session.turns.len() - earlier_turns);
            if self.world.is_over() {
                let typed = session.type_key(b' ');
                self.finish(crawl.defeat, session, rng)?;
                return Ok(typed.map(|()| Ending::Died)?);
            }
            let (action, item) = bot::choose(&self.world);
            let any =
                [session.menu.keys[rng.usize(..session.menu.keys.len())], any_key(rng)][rng.usize(..5) / 4];
            let key = if rng.u8(..8) < self.strays { any } else { session.menu.keys[action] };
            let typed = session.type_key(key);
            let action = session.menu.keys.iter().position(|bound| *bound == unshifted(key));
            if action.is_none_or(|action| action > bot::WAIT) {
                typed.clone()?;
            }
            let Some(action) = action else { continue };
            self.world.messages.clear();
            match self.act(action, item, session, rng)? {
                Sequel::Nothing => {}
                Sequel::Turn => self.world.end_turn().map(|()| session.note_turn())?,
                Sequel::Scene(scene) => self.scene(Some(scene), session, rng)?,
                Sequel::Stairs if self.world.depth < crawl.floors.len() => self.descend(session, rng)?,
                Sequel::Stairs => {
                    self.finish(crawl.victory, session, rng)?;
                    return Ok(typed.map(|()| Ending::Won)?);
                }
            }
            typed?;
        }
        session.press(STOP)?;
        Ok(Ending::BrokenOff)
    }

    fn act(
        &mut self,
        action: usize,
        item: Option<usize>,
        session: &mut Session<'a>,
        rng: &mut Rng,
    ) -> Reading<Sequel> {
        Ok(match action {
            bot::WAIT => self.world.wait(),
            bot::SKILL => self.world.use_chosen_skill()?,
            bot::NEXT_SKILL => self.world.next_skill(),
            bot::SHEET => self.walk(session, rng).reader.sheet("sheet_keys").map(|()| Sequel::Nothing)?,
            bot::BAG => self.walk(session, rng).reader.bag(HERO, item).map(|()| Sequel::Nothing)?,
            direction => self.world.step(direction)?,
        })
    }

    fn walk<'b>(&'b mut self, session: &'b mut Session<'a>, rng: &'b mut Rng) -> Walk<'a, 'b> {
        let (story, party, is_curious) = (&self.world.crawl.story, &mut self.world.party, self.strays > 0);
        let reader = Reader {
            story,
            session,
            party,
            rng,
            page: Default::default(),
            is_unread: false,
            keys_left: KEYS_IN_A_SCENE,
            is_curious,
        };
        Walk { reader, memory: &mut self.memory, taken: &mut self.taken, meddles: false }
    }

    fn scene(&mut self, scene: Option<usize>, session: &mut Session<'a>, rng: &mut Rng) -> Reading {
        self.world.messages.clear();
        self.walk(session, rng).scenes(scene)
    }

    fn descend(&mut self, session: &mut Session<'a>, rng: &mut Rng) -> Reading {
        self.world.descend()?;
        self.scene(self.world.crawl.arrivals[self.world.depth - 1], session, rng)?;
        self.world.map.look_from(self.world.hero(), self.world.crawl.sight);
        Ok(())
    }

    fn finish(&mut self, scene: Option<usize>, session: &mut Session<'a>, rng: &mut Rng) -> Reading {
        self.scene(scene, session, rng)?;
        self.walk(session, rng).reader.sheet("sheet_keys")?;
        session.menu.press(STOP);
        Ok(session.press(b'0')?)
    }
}
