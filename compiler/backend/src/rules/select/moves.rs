//! Gets bytes into registers and out again, by the shortest means that what is known allows.
//!
//! None of this changes the carry, so it can lie between the steps of a sum.

use rpg64_assembler::Mnemonic::{self, *};
use rpg64_language::rules::program::Register::{self, A, X, Y};

use super::Selector;
use super::knowledge::Content;
use crate::rules::cells::{Byte, Slot};
use crate::rules::machine::{Op, Operand};
use crate::rules::signature::{PerRegister, REGISTERS};

pub const LOADS: PerRegister<Mnemonic> = [Lda, Ldx, Ldy];
const STORES: PerRegister<Mnemonic> = [Sta, Stx, Sty];

/// What would be lost with a register's contents.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Worth {
    Nothing,
    /// Something that might be wanted again, and can be loaded at no other cost.
    Little,
    /// The only copy outside memory of a live temporary, which would then have to be stored too.
    Much,
}

impl Selector<'_> {
    pub(super) fn worth(&self, register: Register) -> Worth {
        let is_elsewhere =
            |byte| REGISTERS.iter().any(|other| *other != register && self.known.of(*other).holds(byte));
        let worth_of = |content: Content| match content.byte {
            byte if self.is_live(byte) && !is_elsewhere(byte) => Worth::Much,
            byte if self.is_live(byte) => Worth::Little,
            Byte::Direct(slot) if register != A && self.survey.candidates.contains(&slot) => {
                if self.survey.cells.is_temporary(slot) { Worth::Nothing } else { Worth::Little }
            }
            _ => Worth::Nothing,
        };
        self.known.of(register).iter().map(worth_of).max().unwrap_or(Worth::Nothing)
    }

    /// The first of those that is worth least.
    pub(super) fn cheapest(&self, registers: &[Register]) -> Register {
        registers.iter().copied().min_by_key(|register| self.worth(*register)).unwrap_or(A)
    }

    /// Puts any byte in a register. It may change the other two, but leaves them alone for a simple
    /// byte.
    pub(super) fn load(&mut self, register: Register, byte: Byte) {
        if self.known.of(register).holds(byte) {
            return;
        }
        let is_near =
            |steps: &i8| register != A && steps.unsigned_abs() <= if byte.is_immediate() { 1 } else { 2 };
        if let Some(steps) = self.known.of(register).distance_to(Content::exactly(byte)).filter(is_near) {
            return self.count(register, steps);
        }
        match self.known.holder(byte) {
            Some(holder) if holder == A || register == A => self.transfer(holder, register),
            _ => self.load_from_memory(register, byte),
        }
    }

    /// As `load`, where A may be changed to spare a temporary its store.
    pub(super) fn load_by_any_means(&mut self, register: Register, byte: Byte) {
        let is_across = self.known.holder(byte).is_some() && !self.known.of(register).holds(byte);
        if is_across && self.is_live(byte) && self.worth(A) == Worth::Nothing {
            self.load(A, byte);
        }
        self.load(register, byte);
    }

    /// Always sets the sign and zero flags.
    pub(super) fn load_from_memory(&mut self, register: Register, byte: Byte) {
        let other = if register == X { Y } else { X };
        let operand = match byte {
            _ if register == A || byte.is_simple() => self.operand(byte),
            Byte::Indexed { base, index } if self.index_register(index) == other => {
                self.load(other, Byte::Direct(index));
                Operand::Indexed(base, other)
            }
            _ => {
                self.load_from_memory(A, byte);
                return self.transfer(A, register);
            }
        };
        let equals = self.known.holder(byte).map(|holder| *self.known.of(holder));
        self.emit(Op::new(LOADS[register as usize], operand));
        *self.known.of_mut(register) = equals.unwrap_or_default();
        self.remember(register, byte);
    }

    /// One of the two is A.
    pub(super) fn transfer(&mut self, from: Register, to: Register) {
        let contents = *self.known.of(from);
        self.emit_implied(if from == A {
            [Tax, Tay][to as usize - 1]
        } else {
            [Txa, Tya][from as usize - 1]
        });
        *self.known.of_mut(to) = contents;
    }

    /// Counts X or Y up or down.
    pub(super) fn count(&mut self, register: Register, steps: i8) {
        let mnemonics = if steps > 0 { [Inx, Iny] } else { [Dex, Dey] };
        let mut contents = *self.known.of(register);
        (0..steps.unsigned_abs()).for_each(|_| self.emit_implied(mnemonics[register as usize - 1]));
        contents.count_up(steps);
        *self.known.of_mut(register) = contents;
    }

    /// Loads any index that a byte needs. It never changes A.
    pub(super) fn operand(&mut self, byte: Byte) -> Operand {
        match byte {
            Byte::Constant(_) | Byte::Address { .. } => Operand::Immediate(byte),
            Byte::Direct(slot) => Operand::Direct(slot),
            Byte::Indexed { base, index } => {
                let register = self.index_register(index);
                self.load(register, Byte::Direct(index));
                Operand::Indexed(base, register)
            }
            Byte::Indirect { pointer, index: None, offset } => {
                self.load(Y, Byte::Constant(offset));
                Operand::Indirect(pointer)
            }
            Byte::Indirect { pointer, index: Some(index), offset } => {
                let wanted = Content { byte: Byte::Direct(index), plus: offset as i8 };
                let is_near = |steps: &i8| steps.unsigned_abs() <= offset.saturating_add(2);
                let steps = self.known.of(Y).distance_to(wanted).filter(is_near).unwrap_or_else(|| {
                    self.load(Y, wanted.byte);
                    wanted.plus
                });
                self.count(Y, steps);
                Operand::Indirect(pointer)
            }
        }
    }

    fn index_register(&self, index: Slot) -> Register {
        let byte = Byte::Direct(index);
        let is_near =
            |register: &Register| self.known.of(*register).distance_to(Content::exactly(byte)).is_some();
        let holder = [X, Y].into_iter().find(|register| self.known.of(*register).holds(byte));
        let favourite = self.favourite(byte).filter(|register| *register != A);
        holder.or([X, Y].into_iter().find(is_near)).or(favourite).unwrap_or_else(|| self.cheapest(&[X, Y]))
    }

    /// Only A can be stored to a byte that needs an index.
    pub(super) fn store(&mut self, mut register: Register, to: Byte) {
        if self.known.of(register).holds(to) {
            return;
        }
        if !to.is_simple() && register != A {
            self.transfer(register, A);
            register = A;
        }
        let operand = self.operand(to);
        self.emit(Op::new(STORES[register as usize], operand));
        self.note_change(to);
        if !self.moves_itself(to) {
            self.remember(register, to);
        }
    }

    /// Writing it may change where it is.
    pub(super) fn moves_itself(&self, byte: Byte) -> bool {
        byte.addressing().any(|slot| self.survey.cells.disturbs(byte, Byte::Direct(slot)))
    }

    pub(super) fn note_change(&mut self, written: Byte) {
        let cells = self.survey.cells;
        self.known.forget(|byte| cells.disturbs(written, byte));
    }

    pub(super) fn remember(&mut self, register: Register, byte: Byte) {
        if !self.survey.cells.is_volatile(byte) {
            self.known.of_mut(register).add(byte);
        }
    }

    /// Puts a simple byte in each register that wants one.
    pub(super) fn load_all(&mut self, mut wanted: PerRegister<Option<Byte>>) {
        let mut is_accumulator_done = false;
        loop {
            // A register waits while it is the one that holds what another wants.
            let is_source = |register: Register| {
                let is_fed = |other: &Register| {
                    let missing = wanted[*other as usize].filter(|byte| !self.known.of(*other).holds(*byte));
                    *other != register
                        && missing.is_some_and(|byte| self.known.holder(byte) == Some(register))
                };
                REGISTERS.iter().any(is_fed)
            };
            let pending = [X, Y, A].into_iter().filter(|register| wanted[*register as usize].is_some());
            let Some(register) = pending.min_by_key(|register| is_source(*register)) else { return };
            let Some(byte) = wanted[register as usize].take() else { return };
            if is_accumulator_done {
                self.load(register, byte);
            } else {
                self.load_by_any_means(register, byte);
            }
            is_accumulator_done |= register == A;
        }
    }
}
