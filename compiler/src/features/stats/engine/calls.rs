//! The rule that carries out each act, and its arguments.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::{Engine, counted};
use crate::features::stats::book::Act;

/// The rules' `none`: no stat, slot or target, and the end of a list.
pub const NONE: usize = 0xFF;

/// The character that it acts on is selected first.
pub struct Call {
    pub routine: &'static str,
    /// In the order of the rule's parameters.
    pub arguments: Vec<i64>,
    /// The rule says whether it was carried out.
    pub can_be_refused: bool,
}

impl Engine {
    /// The numerator of a bonus, cut to the most that could make a difference.
    pub fn bonus_step(&self, stat: usize, amount: &BigRational) -> i64 {
        let (low, high) = self.book.stats[stat].bonus_limits;
        let denominator = self.scales[stat].base_denominator;
        let span = BigInt::from((high - low) * denominator);
        (amount * BigInt::from(denominator)).to_integer().clamp(-&span, span).to_i64().unwrap_or(0)
    }

    pub fn call(&self, act: &Act) -> Call {
        let stat_id = |stat: usize| self.stat_id(stat) as i64;
        let item_id = |item: usize| counted(Some(item)) as i64;
        let or_none = |index: Option<usize>| index.unwrap_or(NONE) as i64;
        let sure = |routine, arguments: &[i64]| Call {
            routine,
            arguments: arguments.to_vec(),
            can_be_refused: false,
        };
        let unsure = |routine, arguments: &[i64]| Call { can_be_refused: true, ..sure(routine, arguments) };
        match *act {
            Act::AddBonus(stat, ref amount) => {
                sure("stat_add", &[stat_id(stat), self.bonus_step(stat, amount)])
            }
            Act::SetArchetype(archetype) => sure("archetype_set", &[counted(archetype) as i64]),
            Act::AddExp(gain) => sure("exp_add", &[gain]),
            Act::RestoreAll => sure("restore_all", &[]),
            Act::RestoreHealth => sure("restore_health", &[]),
            Act::RestorePool(stat) => sure("restore_pool", &[stat_id(stat)]),
            Act::Equip { item, slot, give } => {
                unsure("equip_put", &[item_id(item), or_none(slot), give.into()])
            }
            Act::Unequip(slot) => sure("equip_remove", &[slot as i64]),
            Act::AddItem(item, count) => sure("item_add", &[item_id(item), count]),
            Act::RemoveItem(item, count) => unsure("item_remove", &[item_id(item), count]),
            Act::UseItem(item) => unsure("item_use", &[item_id(item)]),
            Act::Join => unsure("party_join", &[]),
            Act::UseSkill { skill, target } => unsure("skill_use", &[skill as i64, or_none(target)]),
        }
    }
}
