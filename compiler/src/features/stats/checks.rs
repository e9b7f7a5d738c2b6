//! The direct checks of a build: `sheets` tries every class at every level, and `acts` random changes in a row.

use fastrand::Rng;
use num_bigint::BigInt;

use super::book::{Act, Book, MAX_COUNT, MAX_EXP};
use super::engine::{Engine, Field, counted};
use super::rig::Rig;
use super::state::fraction;
use crate::features::bench::{Build, Check, Report, side_by_side};
use rpg64_language::diagnostics::Checked;

const MOST_PEOPLE_AT_A_LEVEL: usize = 32;
const ROUNDS: usize = 8;
const ACTS_IN_A_ROUND: usize = 60;
/// A game may have no rule for some acts, and those are passed over.
const DRAWS_IN_A_ROUND: usize = 2 * ACTS_IN_A_ROUND;

/// The gear and the bonuses with which a sheet is tried.
#[derive(Clone, Copy, PartialEq)]
enum Dress {
    Bare,
    SmallBonuses,
    BonusesToTheirLimits,
}

const DRESSES: [Dress; 3] = [Dress::Bare, Dress::SmallBonuses, Dress::BonusesToTheirLimits];

/// What one machine checks.
enum Part {
    Sheets { archetype: Option<usize> },
    Acts,
}

impl Engine {
    pub(super) fn check_all(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        let parts =
            self.book.archetype_choices().map(|archetype| Part::Sheets { archetype }).chain([Part::Acts]);
        let check = |part, rng: &mut Rng| {
            let mut rig = Rig::start(self, build)?;
            match part {
                Part::Sheets { archetype } => rig.check_sheets(archetype, rng),
                Part::Acts => rig.check_acts(rng),
            }
        };
        side_by_side(parts, rng, check).map(Report::of_all)
    }
}

impl Rig<'_> {
    fn check_sheets(&mut self, archetype: Option<usize>, rng: &mut Rng) -> Checked<Report> {
        let book = &self.engine.book;
        let mut sheets = 0;
        let mut longest_sheet_cycles = 0;
        let levels_in_files = book.people.iter().map(|person| person.level);
        let levels = levels_in_files.fold(book.max_level(archetype), i64::max);
        // Of many people, each level tries only some, but everyone is tried.
        let least_samples = DRESSES.len().max(book.people.len().div_ceil(levels as usize));
        let samples = book.people.len().min(MOST_PEOPLE_AT_A_LEVEL).max(least_samples);
        for level in 1..=levels {
            // At each level, a person gets another dress.
            for dress in DRESSES.into_iter().cycle().skip(level as usize).take(samples) {
                self.select(sheets % book.people.len())?;
                self.dress(dress, rng);
                longest_sheet_cycles = longest_sheet_cycles.max(self.compute_sheet(archetype, level)?);
                sheets += 1;
            }
            if self.bench.has("next_level_exp") {
                self.next_level_exp()?;
            }
        }
        Ok(Report { longest_sheet_cycles, ..Report::of(Check::sampled("sheets", sheets)) })
    }

    fn dress(&mut self, dress: Dress, rng: &mut Rng) {
        let engine = self.engine;
        let book = &engine.book;
        for slot in 0..book.slots.len() {
            let fits = |item: &usize| dress != Dress::Bare && book.items[*item].slots.contains(&slot);
            let choices = Vec::from_iter((0..book.items.len()).filter(fits).map(Some).chain([None]));
            self.set(Field::Worn(slot), counted(rng.choice(choices).flatten()) as i64);
        }
        for (stat, scale) in engine.scales.iter().enumerate() {
            let [low, high] =
                <[i64; 2]>::from(book.stats[stat].bonus_limits).map(|end| end * scale.base_denominator);
            let numerator = match dress {
                Dress::Bare => 0,
                Dress::SmallBonuses => (rng.i64(-3..=9) * scale.base_denominator).clamp(low, high),
                Dress::BonusesToTheirLimits => [low, high, rng.i64(low..=high), 0][rng.usize(..4)],
            };
            let spot = engine.selected_sheet(self.bench.state()).of_stat("bonus", stat).spot();
            self.bench.set(spot, numerator);
        }
    }

    fn check_acts(&mut self, rng: &mut Rng) -> Checked<Report> {
        let engine = self.engine;
        let mut acts = 0;
        for _ in 0..ROUNDS {
            self.reset()?;
            let drawn = (0..DRAWS_IN_A_ROUND).filter_map(|_| any_act(&engine.book, rng));
            let in_the_game = drawn.filter(|act| self.bench.has(engine.call(act).routine));
            for act in Vec::from_iter(in_the_game.take(ACTS_IN_A_ROUND)) {
                self.act(rng.usize(..engine.book.cast()), &act)?;
                acts += 1;
            }
        }
        Ok(Report::of(Check::sampled("acts", acts)))
    }
}

/// From 1 to `most`, with each order of magnitude as likely.
fn up_to(most: i64, rng: &mut Rng) -> i64 {
    let halvings = rng.u32(..=most.ilog2());
    rng.i64(1..=most >> halvings)
}

/// `None` if the book has nothing for the kind of act that came up.
fn any_act(book: &Book, rng: &mut Rng) -> Option<Act> {
    let mut chooser = rng.fork();
    let mut pick = move |count: usize| chooser.choice(0..count);
    let items = book.items.len();
    Some(match pick(14)? {
        0 => {
            let stat = pick(book.stats.len())?;
            let steps = fraction(up_to(1 << 10, rng)) * BigInt::from([1, -1][pick(2)?]);
            Act::AddBonus(stat, steps / &book.stats[stat].step_denominator)
        }
        1 => Act::SetArchetype(pick(book.archetypes.len() + 1)?.checked_sub(1)),
        2 => Act::AddExp(up_to(if pick(8)? == 7 { MAX_EXP } else { 1 << 8 }, rng)),
        3 => {
            let pool = Act::RestorePool(pick(book.stats.len())?);
            [Act::RestoreAll, Act::RestoreHealth, pool, Act::Join][pick(4)?].clone()
        }
        4 | 5 => Act::Equip {
            item: pick(items)?,
            slot: pick(book.slots.len()).filter(|_| pick(3) == Some(0)),
            give: pick(3)? > 0,
        },
        6 => Act::Unequip(pick(book.slots.len())?),
        7 | 8 => Act::AddItem(pick(items)?, up_to(MAX_COUNT, rng)),
        9 => Act::RemoveItem(pick(items)?, up_to(MAX_COUNT, rng)),
        10 | 11 => Act::UseItem(pick(items)?),
        _ => Act::UseSkill { skill: pick(book.skills.len())?, target: pick(book.cast() + 1)?.checked_sub(1) },
    })
}
