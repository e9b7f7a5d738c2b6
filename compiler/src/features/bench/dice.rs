//! The state of the dice, in the interpreter's memory and in the machine's.

use rpg64_language::Range;
use rpg64_language::reference::Dice;
use rpg64_language::rules::{Interpreter, Spot};
use rpg64_runtime::{DICE_BYTES, DICE_STATE};

use super::{Machine, poke};

const STATES: Range = Range::new(0, (1 << (8 * DICE_BYTES)) - 1);

/// `None` in a program that rolls none.
pub(super) fn dice_spot(rules: &Interpreter) -> Option<Spot> {
    Some(Spot::at(rules.addresses().of(DICE_STATE)?, STATES))
}

/// `None` until they are seeded.
pub fn model_dice(rules: &Interpreter) -> Option<Dice> {
    Some(Dice(rules.memory.get(dice_spot(rules)?)? as u32))
}

pub fn set_model_dice(rules: &mut Interpreter, dice: Dice) {
    if let Some(spot) = dice_spot(rules) {
        rules.memory.set(spot, dice.0.into());
    }
}

impl Machine<'_> {
    /// `None` for a program that has no dice.
    pub fn dice(&self) -> Option<Dice> {
        Some(Dice(self.dice_spot()?.read(self.c64.ram()) as u32))
    }

    pub fn set_dice(&mut self, dice: Dice) {
        if let Some(spot) = self.dice_spot() {
            poke(&mut self.c64, spot, dice.0.into());
        }
    }

    fn dice_spot(&self) -> Option<Spot> {
        Some(Spot::at(self.address(DICE_STATE)?, STATES))
    }
}
