//! The joystick, and the actions that crawls and worlds share.

use rpg64_assembler::Source;
use rpg64_language::rules::File;

use super::bench::{Driven, DriverCall};
use super::stats::NONE;
use super::{Constant, Feature, constants, rule_files};

pub struct Joystick {
    pub has_floors: bool,
}

impl Feature for Joystick {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["joystick.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        constants([("HAS_FLOORS", self.has_floors.into())])
    }

    fn sources(&self) -> Vec<Source> {
        vec![Source::new("joystick.s", include_str!("joystick.s"))]
    }

    /// Verification has only a keyboard.
    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        Some(match call.name {
            "marker_key" => call.call("key_wait", &[]),
            "stick_action" => Ok(NONE as i64),
            "action_for" => {
                let actions = call.rules.state().variable("key_table").entries().count();
                call.call("key_action", &[call.arguments[0], actions as i64])
            }
            _ => return None,
        })
    }
}
