//! What a routine leaves in the processor's registers.
//!
//! Most of it is of no use to the caller. But a program that counts on a register which the real routine
//! destroys must fail here too, and one that counts on what it leaves there must work.

use crate::cpu::{Registers, Status};

use crate::cpu::Cpu;

/// Changes just what is named, as in `leave(cpu).a(0).flags_of(0).carry(false)`.
pub struct Leftovers<'a>(&'a mut Registers);

pub fn leave(cpu: &mut Cpu) -> Leftovers<'_> {
    Leftovers(&mut cpu.registers)
}

impl Leftovers<'_> {
    pub fn a(self, value: u8) -> Self {
        self.0.accumulator = value;
        self
    }

    pub fn x(self, value: u8) -> Self {
        self.0.index_x = value;
        self
    }

    pub fn y(self, value: u8) -> Self {
        self.0.index_y = value;
        self
    }

    /// The low byte in X and the high one in Y, which N and Z describe.
    pub fn pointer(self, value: u16) -> Self {
        let [low, high] = value.to_le_bytes();
        self.x(low).y(high).flags_of(high)
    }

    /// A value in A, which N and Z describe.
    pub fn result(self, value: u8) -> Self {
        self.a(value).flags_of(value)
    }

    /// N and Z, as a load of the value sets them.
    pub fn flags_of(self, value: u8) -> Self {
        self.flag(Status::ZERO, value == 0).flag(Status::NEGATIVE, value & 0x80 != 0)
    }

    /// N, Z and C, as a comparison sets them.
    pub fn comparison(self, left: u8, right: u8) -> Self {
        self.flags_of(left.wrapping_sub(right)).carry(left >= right)
    }

    pub fn carry(self, is_set: bool) -> Self {
        self.flag(Status::CARRY, is_set)
    }

    pub fn overflow(self, is_set: bool) -> Self {
        self.flag(Status::OVERFLOW, is_set)
    }

    /// V, as `BIT` sets it.
    pub fn overflow_of(self, value: u8) -> Self {
        self.overflow(value & 0x40 != 0)
    }

    pub fn interrupts(self, are_allowed: bool) -> Self {
        self.flag(Status::DISABLE_INTERRUPTS, !are_allowed)
    }

    fn flag(self, flag: Status, is_set: bool) -> Self {
        self.0.status.set(flag, is_set);
        self
    }
}

pub fn carry(cpu: &Cpu) -> bool {
    cpu.registers.status.contains(Status::CARRY)
}

/// X and Y as one number, with X the low byte.
pub fn xy(cpu: &Cpu) -> u16 {
    u16::from_le_bytes([cpu.registers.index_x, cpu.registers.index_y])
}
