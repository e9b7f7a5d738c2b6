//! Has the tactician fight each troop, and sums up how that went.
//!
//! In a world each game answers at random until it is on a map, and a copy of it then fights each troop in turn.
//! In a story with no maps it plays on at random, and fights those that it meets.

use std::collections::BTreeMap;

use fastrand::Rng;
use rpg64_emu::{C64, Key, Ram, Video};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::Dice;
use serde::Serialize;

use super::{interval, share};
use crate::features::battle::{Battles, Tactician, party_health};
use crate::features::bench::Build;
use crate::features::forms::Awaited;
use crate::features::menu::bot::{NO_ACTION_KEY, RETURN};
use crate::features::stats::Engine;
use crate::features::stats::kinds::ArchetypeData;
use crate::pack::Catalogue;

const KEY_LIMIT: u64 = 200_000_000;
/// A battle that neither side can win must stop some time, and so must a story.
const KEYS_IN_A_BATTLE: usize = 2000;
const KEYS_IN_A_STORY: usize = 2000;
/// As the rules' `Verdict`.
const WON: i64 = 1;
const LOST: i64 = 3;

pub struct Fought {
    archetype: Option<usize>,
    /// From 0.
    troop: usize,
    verdict: i64,
    orders: usize,
    health_left: f64,
}

#[derive(Serialize)]
pub struct Record {
    pub class: Option<String>,
    pub troop: String,
    pub battles: usize,
    pub won: usize,
    pub lost: usize,
    pub win_rate: f64,
    pub win_rate_interval: [f64; 2],
    pub mean_orders: f64,
    /// The share of the party's health, after those that were won.
    pub health_left: Option<f64>,
}

pub struct Field<'a> {
    pub build: &'a Build<'a>,
    pub engine: &'a Engine,
    /// From 0. `None` in a game with no maps.
    pub troops: Option<Vec<usize>>,
}

fn press(c64: &mut C64, code: u8) -> Checked<()> {
    let outcome = Key::from_petscii(code).map_or(Ok(()), |key| c64.press_in_haste(key, KEY_LIMIT));
    outcome.map_err(|stop| Diagnostic::error(format!("a simulated game has stopped: {stop}")))
}

impl Field<'_> {
    fn awaited(&self, c64: &C64) -> Awaited {
        Awaited::in_state(self.build.addresses.in_ram(c64.ram()))
    }

    pub fn one_game(&self, seed: u32) -> Checked<Vec<Fought>> {
        let mut rng = Rng::with_seed(seed.into());
        let mut machine = self.build.machine(Video::Ntsc, Ram::Junk(rng.u64(..)))?;
        machine.start()?;
        let outcome = machine.c64.run_until_idle(KEY_LIMIT);
        machine.ran(outcome)?;
        press(&mut machine.c64, RETURN)?;
        machine.set_dice(Dice(rng.u32(..)));
        let (c64, mut fought) = (&mut machine.c64, Vec::new());
        press(c64, b' ')?;
        for _ in 0..KEYS_IN_A_STORY {
            match (self.awaited(c64), &self.troops) {
                (Awaited::Step, Some(troops)) => {
                    return troops.iter().map(|troop| self.fight_a_copy(c64, *troop)).collect();
                }
                (Awaited::Order | Awaited::Report, _) => {
                    let battle = self.fight(c64)?;
                    let goes_on = battle.verdict == WON;
                    fought.push(battle);
                    if !goes_on {
                        break;
                    }
                }
                _ => press(c64, if rng.bool() { b' ' } else { rng.u8(b'1'..=b'9') })?,
            }
        }
        Ok(fought)
    }

    fn fight_a_copy(&self, c64: &C64, troop: usize) -> Checked<Fought> {
        let mut copy = c64.clone();
        let due = self.build.addresses.in_ram(c64.ram()).variable("battle_due").spot();
        due.bytes_of(troop as i64 + 1).for_each(|(address, byte)| copy.poke(address, byte));
        press(&mut copy, NO_ACTION_KEY)?;
        self.fight(&mut copy)
    }

    fn fight(&self, c64: &mut C64) -> Checked<Fought> {
        let mut orders = 0;
        for _ in 0..KEYS_IN_A_BATTLE {
            let Some(key) = Tactician::key(self.engine, self.build.addresses.in_ram(c64.ram())) else {
                break;
            };
            orders += usize::from(self.awaited(c64) == Awaited::Order && key != b' ');
            press(c64, key)?;
        }
        let state = self.build.addresses.in_ram(c64.ram());
        let (archetype, troop) = (self.engine.sheet(state, 0).archetype(), state.get("troop") as usize - 1);
        Ok(Fought {
            archetype,
            troop,
            verdict: state.get("verdict"),
            orders,
            health_left: party_health(self.engine, state),
        })
    }
}

/// By troop, and then by the hero's class. Troops of the same foes count as one.
pub fn records(fought: &[Fought], battles: &Battles, catalogue: &Catalogue) -> Vec<Record> {
    let mut groups = BTreeMap::<_, Vec<&Fought>>::new();
    for battle in fought {
        let first = battles.troops.iter().position(|troop| troop.foes == battles.troops[battle.troop].foes);
        groups.entry((first.unwrap_or(battle.troop), battle.archetype)).or_default().push(battle);
    }
    let record = |((troop, archetype), all): ((usize, Option<usize>), Vec<&Fought>)| {
        let won = Vec::from_iter(all.iter().filter(|battle| battle.verdict == WON));
        Record {
            class: archetype.map(|archetype| catalogue.at::<ArchetypeData>(archetype).id),
            troop: battles.troops[troop].name.clone(),
            battles: all.len(),
            won: won.len(),
            lost: all.iter().filter(|battle| battle.verdict == LOST).count(),
            win_rate: share(won.len(), all.len()),
            win_rate_interval: interval(won.len(), all.len()),
            mean_orders: share(all.iter().map(|battle| battle.orders).sum(), all.len()),
            health_left: (!won.is_empty())
                .then(|| won.iter().map(|battle| battle.health_left).sum::<f64>() / won.len() as f64),
        }
    };
    groups.into_iter().map(record).collect()
}
