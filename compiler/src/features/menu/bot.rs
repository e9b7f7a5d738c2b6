//! Redefines the keys in every way that the menu allows, and checks that it goes as the manual says.

use fastrand::Rng;

use super::Shell;
use super::keys::NAMED_KEYS;
use super::lines::Part;
use crate::features::bench::Prompt;
use crate::features::{Laws, Witness, require};

pub const STOP: u8 = 0x03;
pub const RETURN: u8 = 0x0D;
/// SHIFT and F1, which has no name and so cannot be bound.
pub const NO_ACTION_KEY: u8 = 0x89;
/// To "Keep these keys?", in turn: cancels, starts over, and keeps. RETURN is no answer.
const ANSWERS: [u8; 6] = [RETURN, STOP, RETURN, b'N', RETURN, b'Y'];
/// The share of redefinitions, out of 8, that are broken off at their last key.
const BREAKS: u8 = 2;

/// A character, a shifted letter, a named key or one that cannot be bound.
pub fn any_key(rng: &mut Rng) -> u8 {
    match rng.u8(..4) {
        0 => rng.u8(b' '..=b'_'),
        1 => rng.u8(0xC1..=0xDA),
        2 => NAMED_KEYS[rng.usize(..NAMED_KEYS.len())].1,
        _ => NO_ACTION_KEY,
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

/// What a key that is bound to nothing does in a world.
pub fn spare_action(key: u8) -> Option<usize> {
    let keys: [&[u8]; 7] = [&[0x91], &[0x11], &[0x9D], &[0x1D], &[RETURN, b'E', b'F'], b"J", b"M"];
    keys.iter().position(|keys| keys.contains(&key))
}

/// What the menu waits for.
#[derive(Clone, Copy, PartialEq)]
enum Question {
    Nothing,
    KeyFor(usize),
    KeepThese,
}

impl Question {
    fn of(prompt: &Prompt) -> Self {
        match prompt.rules.local("action") {
            Some(action) if prompt.is_in("keys_ask") => Self::KeyFor(action as usize),
            _ if prompt.is_in("keys_confirm") => Self::KeepThese,
            _ => Self::Nothing,
        }
    }
}

/// Follows a redefinition as the manual tells it, and holds the game to that.
pub struct MenuBot<'a> {
    shell: &'a Shell,
    /// What must be asked next, once the bot has answered something.
    expected: Option<Question>,
    /// Those in force, and those given so far.
    keys: Vec<u8>,
    new_keys: Vec<u8>,
    answers_given: usize,
    /// The latest key that could be bound had been given already.
    was_refused: bool,
    /// The first and the last character that is bound without a name, until each has been pressed.
    untried_edges: Vec<u8>,
}

impl<'a> MenuBot<'a> {
    pub fn new(shell: &'a Shell) -> Self {
        Self {
            shell,
            expected: None,
            keys: Vec::new(),
            new_keys: Vec::new(),
            answers_given: 0,
            was_refused: false,
            untried_edges: vec![b'!', b'_'],
        }
    }

    /// Whether the line, which has no values, stands in its row. `None` if it is blank.
    fn is_shown(&self, name: &str, prompt: &Prompt) -> Option<bool> {
        let line = self.shell.texts.iter().find(|line| line.name == name)?;
        let mut codes: Vec<u8> = Vec::new();
        for part in &line.parts {
            if let Part::Codes(more) = part {
                codes.extend(more);
            }
        }
        codes.iter().find(|code| **code != b' ')?;
        let row = prompt.screen_row(line.row);
        Some(row.windows(codes.len()).any(|cells| cells == codes))
    }

    fn laws_of_the_screen(&self, question: Question, prompt: &Prompt) -> Laws {
        let line = match question {
            Question::Nothing => "start".to_owned(),
            Question::KeyFor(action) => format!("ask_{}", self.shell.actions[action].to_lowercase()),
            Question::KeepThese => "confirm".to_owned(),
        };
        require(self.is_shown(&line, prompt) != Some(false), "the menu shows what it asks")?;
        let refusal = self.is_shown("key_taken", prompt).filter(|_| question != Question::Nothing);
        require(
            refusal != Some(!self.was_refused),
            "the menu says that a key is taken, until another is given",
        )
    }

    fn choose(&mut self, question: Question, rng: &mut Rng) -> Option<u8> {
        Some(match question {
            Question::Nothing => return None,
            Question::KeyFor(action) if action + 1 == self.keys.len() && rng.u8(..8) < BREAKS => STOP,
            Question::KeyFor(1..) if rng.u8(..4) == 0 => *rng.choice(&self.new_keys)?,
            Question::KeyFor(_) => self.untried_edges.pop().unwrap_or_else(|| any_key(rng)),
            Question::KeepThese => {
                self.answers_given += 1;
                ANSWERS[(self.answers_given - 1) % ANSWERS.len()]
            }
        })
    }

    /// Gives the question that follows.
    fn follow(&mut self, question: Question, key: u8) -> Question {
        let can_be_shown = (b' '..=b'_').contains(&key) || NAMED_KEYS.iter().any(|(_, code)| *code == key);
        if can_be_shown || key == STOP {
            self.was_refused = matches!(question, Question::KeyFor(_)) && self.new_keys.contains(&key);
        }
        match (question, key) {
            (_, STOP) => Question::Nothing,
            (Question::KeyFor(action), _) if can_be_shown && !self.new_keys.contains(&key) => {
                self.new_keys.push(key);
                if action + 1 < self.keys.len() { Question::KeyFor(action + 1) } else { Question::KeepThese }
            }
            (Question::KeepThese, b'Y') => {
                self.keys = self.new_keys.clone();
                Question::Nothing
            }
            (Question::KeepThese, b'N') => Question::KeyFor(0),
            _ => question,
        }
    }
}

impl Witness for MenuBot<'_> {
    fn laws(&mut self, prompt: &Prompt) -> Laws {
        let question = Question::of(prompt);
        let expected = self.expected.take();
        require(expected.is_none_or(|expected| expected == question), "the keys are asked for in turn")?;
        if expected.is_some() {
            self.laws_of_the_screen(question, prompt)?;
        }
        if question == Question::Nothing {
            let keys =
                Vec::from_iter(prompt.state().variable("key_table").entries().map(|key| key.get() as u8));
            require(expected.is_none() || keys == self.keys, "Y keeps the new keys, and RUN/STOP the old")?;
            self.keys = keys;
        }
        Ok(())
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        let question = Question::of(prompt);
        if question == Question::KeyFor(0) {
            self.new_keys.clear();
        }
        let key = self.choose(question, prompt.rng)?;
        self.expected = Some(self.follow(question, unshifted(key)));
        Some(key)
    }
}
