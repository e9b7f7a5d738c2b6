//! Redefines the keys in every way that the menu allows, and checks that no two actions ever share one.

use fastrand::Rng;

use super::keys::NAMED_KEYS;
use crate::features::bench::Prompt;
use crate::features::{Laws, Witness, require};

pub const STOP: u8 = 0x03;
pub const RETURN: u8 = 0x0D;
/// SHIFT and F1, which has no name and so cannot be bound.
const F2: u8 = 0x89;
/// To "Keep these keys?", in turn: cancels, starts over, and keeps. RETURN is no answer.
const ANSWERS: [u8; 6] = [RETURN, STOP, RETURN, b'N', RETURN, b'Y'];

/// A character, a shifted letter, a named key or one that cannot be bound.
pub fn any_key(rng: &mut Rng) -> u8 {
    match rng.u8(..4) {
        0 => rng.u8(b' '..=b'_'),
        1 => rng.u8(0xC1..=0xDA),
        2 => NAMED_KEYS[rng.usize(..NAMED_KEYS.len())].1,
        _ => F2,
    }
}

/// SHIFT makes no difference to a letter or SPACE.
pub fn unshifted(code: u8) -> u8 {
    if matches!(code, 0xA0 | 0xC1..=0xDA) { code - 0x80 } else { code }
}

/// The key that an action has now.
pub fn key_of(action: usize, prompt: &Prompt) -> u8 {
    prompt.state().variable("key_table").entry(action as i64).get() as u8
}

#[derive(Default)]
pub struct MenuBot {
    answers_given: usize,
    has_tried_a_duplicate: bool,
}

impl Witness for MenuBot {
    fn laws(&mut self, prompt: &Prompt) -> Laws {
        if prompt.is_in("keys_ask") {
            return Ok(());
        }
        let keys = Vec::from_iter(prompt.state().variable("key_table").entries().map(|key| key.get()));
        let are_distinct = (1..keys.len()).all(|action| !keys[..action].contains(&keys[action]));
        require(are_distinct, "each action has a key of its own")
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        if prompt.is_in("keys_confirm") {
            self.has_tried_a_duplicate = false;
            self.answers_given += 1;
            return Some(ANSWERS[(self.answers_given - 1) % ANSWERS.len()]);
        }
        if !prompt.is_in("keys_ask") {
            return None;
        }
        if prompt.rules.local("action") > Some(0) && !std::mem::replace(&mut self.has_tried_a_duplicate, true)
        {
            return Some(key_of(0, prompt));
        }
        Some(any_key(prompt.rng))
    }
}
