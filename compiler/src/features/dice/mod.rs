//! The dice, which every game and every exported library has.

use rpg64_assembler::Source;
use rpg64_language::rules::File;

use super::bench::{Driven, DriverCall};
use super::{Constant, Feature, constants, rule_files};

pub struct DiceFeature;

impl Feature for DiceFeature {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["dice.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        constants([("HAS_SAVES", 0)])
    }

    fn sources(&self) -> Vec<Source> {
        rpg64_runtime::math_sources()
    }

    fn roots(&self) -> Vec<&'static str> {
        vec![rpg64_runtime::DICE_STATE]
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        let highest = match call.name {
            "dice_byte" => u8::MAX.into(),
            "roll_byte" => call.arguments[0],
            _ => return None,
        };
        Some(call.with_dice(|dice| dice.roll(highest.cast_unsigned()).cast_signed()))
    }
}
