//! Calls the stats engine's routines one by one, in step with the model of the party.

use fastrand::Rng;
use num_bigint::BigInt;
use rpg64_emu::{Ram, Video};
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

use super::Check;
use super::party::{Party, fraction};
use crate::features::bench::{Machine, Program};
use crate::features::stats::book::{Act, MAX_COUNT, MAX_EXP};
use crate::features::stats::engine::Engine;

/// Of gear and bonuses, for each archetype at each level. The first has none.
const SAMPLES: usize = 3;
const ROUNDS: usize = 8;
const ACTS_IN_A_ROUND: usize = 60;

pub struct Rig<'a> {
    pub machine: Machine<'a>,
    pub party: Party<'a>,
}

impl<'a> Rig<'a> {
    /// Every character is as its file has it.
    pub fn start(engine: &'a Engine, program: Program<'a>, seed: u32) -> Checked<Self> {
        let load = || Machine::load(program, Video::Pal, Ram::Junk(seed.into()), seed);
        let mut rig = Self { machine: load()?, party: Party::new(engine, load()?) };
        rig.party.dice = Dice(seed);
        rig.reset().map(|()| rig)
    }

    fn reset(&mut self) -> Checked<()> {
        self.machine.doing = "starting the characters".to_owned();
        self.machine.set_dice(self.party.dice);
        self.machine.call_label("characters_reset", 0, 0)?;
        self.party.reset()?;
        self.party.state().compare(&self.machine)
    }

    /// Says whether the act was carried out.
    pub fn act(&mut self, who: usize, act: &Act) -> Checked<bool> {
        let call = self.party.engine.call(act);
        self.machine.doing = format!("doing {act:?} for `{}`", self.party.book().people[who].id);
        self.machine.call_label("character_select", who, 0)?;
        self.machine.poke("amount", 0, &call.amount_bytes());
        self.machine.call_label(call.routine, call.a.unwrap_or(0), call.x.unwrap_or(0))?;
        let is_done = self.party.act(who, act)?;
        self.party.state().compare(&self.machine).map(|()| is_done)
    }

    /// What one of the runtime's routines leaves in `amount` for a stat of the selected character.
    pub fn amount(&mut self, routine: &str, stat: usize) -> Checked<i64> {
        self.machine.call_label(routine, 0, self.party.engine.record.stat(stat))?;
        Ok(self.machine.signed("amount", 0, 4))
    }

    /// Gives the cycles that the sheet took.
    pub fn check_sheet(&mut self, who: usize) -> Checked<u64> {
        self.machine.doing = format!("working out the sheet of {:?}", self.party.people[who].build);
        self.party.state().store(&mut self.machine, who);
        let cycles = self.machine.call_label("sheet_compute", 0, 0)?;
        self.party.compute_sheet(who)?;
        self.party.state().compare(&self.machine).map(|()| cycles)
    }

    fn check_curve(&mut self, who: usize) -> Checked<()> {
        if self.machine.address("exp_for_next_level").is_none() {
            return Ok(());
        }
        let Some(expected) = self.party.exp_for_next_level(who)? else { return Ok(()) };
        let actual = self.amount("exp_for_next_level", 0)?;
        self.machine.expect("the exp for the next level", expected, actual)
    }

    /// Gives the checks, and the most cycles that a sheet took.
    pub fn check_all(&mut self, rng: &mut Rng) -> Checked<(Vec<Check>, u64)> {
        let book = self.party.book();
        let (mut sheets, mut acts, mut most_cycles) = (0, 0, 0);
        for archetype in book.archetype_choices() {
            let highest =
                book.people.iter().map(|person| person.level).fold(book.max_level(archetype), i64::max);
            for (level, sample) in (1..=highest)
                .flat_map(|level| (0..SAMPLES.max(book.people.len())).map(move |sample| (level, sample)))
            {
                let who = sheets % book.people.len();
                (self.party.people[who].build.archetype, self.party.people[who].build.level) =
                    (archetype, level);
                self.dress(who, sample % SAMPLES, rng);
                most_cycles = most_cycles.max(self.check_sheet(who)?);
                self.check_curve(who)?;
                sheets += 1;
            }
        }
        for _ in 0..ROUNDS {
            self.reset()?;
            for _ in 0..ACTS_IN_A_ROUND {
                if let Some(act) = self
                    .any_act(rng)
                    .filter(|act| self.machine.address(self.party.engine.call(act).routine).is_some())
                {
                    self.act(rng.usize(..book.people.len()), &act)?;
                    acts += 1;
                }
            }
        }
        Ok((vec![Check::sampled("sheets", sheets), Check::sampled("acts", acts)], most_cycles))
    }

    /// Sample 0 has no gear or bonus, 1 has small bonuses, and 2 goes to their limits.
    fn dress(&mut self, who: usize, sample: usize, rng: &mut Rng) {
        let (engine, build) = (self.party.engine, &mut self.party.people[who].build);
        for (slot, worn) in build.worn.iter_mut().enumerate() {
            let fitting = (0..engine.book.items.len())
                .filter(|item| sample > 0 && engine.book.items[*item].slots.contains(&slot));
            *worn = rng.choice(Vec::from_iter(fitting.map(Some).chain([None]))).flatten();
        }
        for ((bonus, stat), scale) in build.bonuses.iter_mut().zip(&engine.book.stats).zip(&engine.scales) {
            let [low, high] =
                [stat.bonus_limits.0, stat.bonus_limits.1].map(|limit| limit * scale.base_denominator);
            let small = (rng.i64(-3..=9) * scale.base_denominator).clamp(low, high);
            let numerator = [0, small, [low, high, rng.i64(low..=high), 0][rng.usize(..4)]][sample];
            *bonus = fraction(numerator) / BigInt::from(scale.base_denominator);
        }
    }

    /// `None` if the book has nothing for the kind of act that came up.
    fn any_act(&self, rng: &mut Rng) -> Option<Act> {
        let (book, mut pick) = (self.party.book(), {
            let mut rng = rng.fork();
            move |count: usize| rng.choice(0..count)
        });
        let mut up_to = |most: i64| {
            let bits = rng.u32(..=most.ilog2());
            rng.i64(1..=most >> bits)
        };
        Some(match pick(14)? {
            0 => {
                let (stat, size) = (pick(book.stats.len())?, fraction(up_to(1 << 10)));
                Act::AddBonus(
                    stat,
                    size * BigInt::from([1, -1][pick(2)?]) / &book.stats[stat].step_denominator,
                )
            }
            1 => Act::SetArchetype(pick(book.archetypes.len() + 1)?.checked_sub(1)),
            2 => Act::AddExp(up_to([1 << 8, MAX_EXP][pick(8)? / 7])),
            3 => [Act::RestoreAll, Act::RestoreHealth, Act::RestorePool(pick(book.stats.len())?), Act::Join]
                [pick(4)?]
            .clone(),
            4 | 5 => Act::Equip {
                item: pick(book.items.len())?,
                slot: pick(book.slots.len()).filter(|_| pick(3) == Some(0)),
                give: pick(3)? > 0,
            },
            6 => Act::Unequip(pick(book.slots.len())?),
            7 | 8 => Act::AddItem(pick(book.items.len())?, up_to(MAX_COUNT)),
            9 => Act::RemoveItem(pick(book.items.len())?, up_to(MAX_COUNT)),
            10 | 11 => Act::UseItem(pick(book.items.len())?),
            _ => Act::UseSkill {
                skill: pick(book.skills.len())?,
                target: pick(book.people.len() + 1)?.checked_sub(1),
            },
        })
    }
}
