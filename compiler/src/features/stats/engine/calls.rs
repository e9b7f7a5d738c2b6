//! The runtime's routine for each act, and its arguments.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::Engine;
use crate::features::stats::book::Act;

/// The runtime's byte for no stat, slot or target, and for the end of a list.
pub const NONE: usize = 0xFF;

/// The character that it acts on is selected first.
pub struct Call {
    pub routine: &'static str,
    pub a: Option<usize>,
    pub x: Option<usize>,
    amount: Option<i64>,
    /// How many of the amount's bytes the routine reads.
    amount_bytes: usize,
}

impl Call {
    pub fn amount_bytes(&self) -> Vec<u8> {
        self.amount
            .iter()
            .flat_map(|amount| amount.to_le_bytes().into_iter().take(self.amount_bytes))
            .collect()
    }

    pub fn code(&self) -> String {
        let bytes = self.amount_bytes().into_iter().enumerate();
        let mut code: String =
            bytes.map(|(offset, byte)| format!("    lda #{byte}\n    sta amount+{offset}\n")).collect();
        code.extend(
            self.a
                .map(|a| format!("    lda #{a}\n"))
                .into_iter()
                .chain(self.x.map(|x| format!("    ldx #{x}\n"))),
        );
        format!("{code}    jsr {}\n", self.routine)
    }
}

impl Engine {
    /// The numerator of a bonus, cut to the most that could make a difference.
    pub(super) fn bonus_step(&self, stat: usize, amount: &BigRational) -> i64 {
        let ((low, high), denominator) =
            (self.book.stats[stat].bonus_limits, self.scales[stat].base_denominator);
        let span = BigInt::from((high - low) * denominator);
        (amount * BigInt::from(denominator)).to_integer().clamp(-&span, span).to_i64().unwrap_or(0)
    }

    pub fn call(&self, act: &Act) -> Call {
        let stat = |stat: usize| Some(self.record.stat(stat));
        let (routine, a, x, amount) = match *act {
            Act::AddBonus(index, ref amount) => {
                ("stat_add", None, stat(index), Some(self.bonus_step(index, amount)))
            }
            Act::SetArchetype(archetype) => {
                ("archetype_set", Some(archetype.map_or(0, |index| index + 1)), None, None)
            }
            Act::AddExp(amount) => ("exp_add", None, None, Some(amount)),
            Act::RestoreAll => ("restore_all", None, None, None),
            Act::RestoreHealth => ("restore_health", None, None, None),
            Act::RestorePool(index) => ("restore_pool", None, stat(index), None),
            Act::Equip { item, slot, give } => {
                ("equip_put", Some(item + 1), Some(slot.unwrap_or(NONE)), Some(give.into()))
            }
            Act::Unequip(slot) => ("equip_remove", None, Some(slot), None),
            Act::AddItem(item, count) => ("item_add", None, Some(item + 1), Some(count)),
            Act::RemoveItem(item, count) => ("item_remove", None, Some(item + 1), Some(count)),
            Act::UseItem(item) => ("item_use", None, Some(item + 1), None),
            Act::Join => ("party_join", None, None, None),
            Act::UseSkill { skill, target } => ("skill_use", Some(skill), Some(target.unwrap_or(NONE)), None),
        };
        let amount_bytes = match act {
            Act::AddBonus(..) => self.record.width,
            Act::AddExp(_) => 3,
            Act::Equip { .. } => 1,
            _ => 2,
        };
        Call { routine, a, x, amount, amount_bytes }
    }
}
