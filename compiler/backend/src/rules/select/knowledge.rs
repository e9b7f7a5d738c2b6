//! What the registers and flags are known to hold at one point in a function.

use rpg64_language::rules::program::Register;

use crate::rules::cells::Byte;
use crate::rules::machine::{Flags, resource};
use crate::rules::signature::{PerRegister, REGISTERS};

/// A register seldom equals more things at once that are worth knowing.
const MOST_CONTENTS: usize = 4;

/// The value `byte + plus`, wrapped. A constant has no `plus`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Content {
    pub byte: Byte,
    pub plus: i8,
}

/// All that one register equals, the oldest first.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents([Option<Content>; MOST_CONTENTS]);

#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub registers: PerRegister<Contents>,
    pub flags: Flags,
    /// A byte whose sign and zero the flags show.
    pub shows_byte: Option<Byte>,
    /// The carry is that of comparing these two.
    pub carry_of: Option<[Byte; 2]>,
    /// The carry is clear just if this is negative.
    pub borrow_is_sign_of: Option<Byte>,
    /// The zero flag is that of comparing these two.
    pub zero_of: Option<[Byte; 2]>,
}

impl Content {
    pub fn exactly(byte: Byte) -> Self {
        Self { byte, plus: 0 }
    }

    /// How often this must be counted up to become `other`.
    fn distance_to(self, other: Self) -> Option<i8> {
        match (self.byte, other.byte) {
            (Byte::Constant(from), Byte::Constant(to)) => Some(to.wrapping_sub(from) as i8),
            (from, to) => (from == to).then(|| other.plus.wrapping_sub(self.plus)),
        }
    }
}

impl Contents {
    pub fn iter(&self) -> impl Iterator<Item = Content> {
        self.0.iter().flatten().copied()
    }

    pub fn holds(&self, byte: Byte) -> bool {
        self.0.contains(&Some(Content::exactly(byte)))
    }

    pub fn distance_to(&self, wanted: Content) -> Option<i8> {
        self.iter().filter_map(|content| content.distance_to(wanted)).min_by_key(|steps| steps.unsigned_abs())
    }

    pub fn add(&mut self, byte: Byte) {
        if self.holds(byte) {
            return;
        }
        if let Some(free) = self.0.iter_mut().find(|content| content.is_none()) {
            *free = Some(Content::exactly(byte));
        } else {
            // The oldest stays, since it is the constant if there is one.
            self.0[1..].rotate_left(1);
            self.0[MOST_CONTENTS - 1] = Some(Content::exactly(byte));
        }
    }

    pub fn retain(&mut self, mut stays: impl FnMut(Content) -> bool) {
        self.0.iter_mut().for_each(|content| _ = content.take_if(|content| !stays(*content)));
    }

    pub fn count_up(&mut self, steps: i8) {
        for content in self.0.iter_mut().flatten() {
            match &mut content.byte {
                Byte::Constant(value) => *value = value.wrapping_add_signed(steps),
                _ => content.plus = content.plus.wrapping_add(steps),
            }
        }
    }
}

impl Knowledge {
    pub fn of(&self, register: Register) -> &Contents {
        &self.registers[register as usize]
    }

    pub fn of_mut(&mut self, register: Register) -> &mut Contents {
        &mut self.registers[register as usize]
    }

    /// A is preferred.
    pub fn holder(&self, byte: Byte) -> Option<Register> {
        REGISTERS.into_iter().find(|register| self.of(*register).holds(byte))
    }

    pub fn flags_show(&self, byte: Byte) -> bool {
        let is_shown =
            |register: Register| self.flags.shows & resource(register) != 0 && self.of(register).holds(byte);
        self.shows_byte == Some(byte) || REGISTERS.into_iter().any(is_shown)
    }

    /// Forgets all that mentions a byte that may have changed.
    pub fn forget(&mut self, has_changed: impl Fn(Byte) -> bool) {
        self.registers.iter_mut().for_each(|contents| contents.retain(|content| !has_changed(content.byte)));
        self.shows_byte.take_if(|byte| has_changed(*byte));
        self.borrow_is_sign_of.take_if(|byte| has_changed(*byte));
        self.carry_of.take_if(|pair| pair.iter().any(|byte| has_changed(*byte)));
        self.zero_of.take_if(|pair| pair.iter().any(|byte| has_changed(*byte)));
    }

    /// Keeps what `other` knows too.
    pub fn meet(&mut self, other: &Self) {
        for register in REGISTERS {
            self.of_mut(register).retain(|content| other.of(register).0.contains(&Some(content)));
        }
        self.flags = self.flags.meet(other.flags);
        self.shows_byte.take_if(|byte| other.shows_byte != Some(*byte));
        self.borrow_is_sign_of.take_if(|byte| other.borrow_is_sign_of != Some(*byte));
        self.carry_of.take_if(|pair| other.carry_of != Some(*pair));
        self.zero_of.take_if(|pair| other.zero_of != Some(*pair));
    }
}
