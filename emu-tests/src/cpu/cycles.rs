//! The cycles that instructions are made of: fetching, addressing and the stack.
//!
//! A 6502 reads or writes in every cycle, also when it has no use for the result. Each is one call of [`Pins`].

use super::opcodes::AddressingMode::{self, *};
use super::{Notice, Pins, Processor, STACK_PAGE};

/// What an indexed instruction does before the carry has reached the high byte of its address.
#[derive(Clone, Copy, PartialEq)]
pub enum Carry {
    /// It reads, and is done if there was no carry.
    MaySkip,
    /// It must not write to the wrong page, so it always spends a cycle.
    Awaits,
}

impl<P: Pins> Processor<P> {
    #[inline(always)]
    pub(super) fn fetch(&mut self) -> u8 {
        let address = self.registers.program_counter;
        self.registers.program_counter = address.wrapping_add(1);
        self.pins.fetch(address)
    }

    #[inline(always)]
    pub(super) fn fetch_word(&mut self) -> u16 {
        u16::from_le_bytes([self.fetch(), self.fetch()])
    }

    /// Reads the next byte of the program and drops it.
    #[inline(always)]
    pub(super) fn idle(&mut self) {
        self.pins.idle_in_instruction(self.registers.program_counter);
    }

    /// The high byte of a pointer comes from the same page as its low byte.
    #[inline(always)]
    pub(super) fn pointer(&mut self, address: u16) -> u16 {
        let next = address & 0xFF00 | address.wrapping_add(1) & 0xFF;
        u16::from_le_bytes([self.pins.read(address), self.pins.read(next)])
    }

    #[inline(always)]
    fn in_zero_page(&mut self, index: u8) -> u16 {
        let base = self.fetch();
        self.pins.idle(base.into());
        base.wrapping_add(index).into()
    }

    /// The address before indexing, and the index.
    #[inline(always)]
    pub(super) fn base_and_index(&mut self, mode: AddressingMode) -> (u16, u8) {
        let index = if mode == AbsoluteX { self.registers.index_x } else { self.registers.index_y };
        if mode == IndirectY {
            let pointer = self.fetch().into();
            (self.pointer(pointer), index)
        } else {
            (self.fetch_word(), index)
        }
    }

    #[inline(always)]
    pub(super) fn indexed(&mut self, base: u16, index: u8, carry: Carry) -> u16 {
        let address = base.wrapping_add(index.into());
        let without_carry = base & 0xFF00 | address & 0xFF;
        if carry == Carry::Awaits || without_carry != address {
            self.pins.idle(without_carry);
        }
        address
    }

    #[inline(always)]
    fn address(&mut self, mode: AddressingMode, carry: Carry) -> u16 {
        match mode {
            ZeroPage => self.fetch().into(),
            ZeroPageX => self.in_zero_page(self.registers.index_x),
            ZeroPageY => self.in_zero_page(self.registers.index_y),
            Absolute => self.fetch_word(),
            IndirectX => {
                let pointer = self.in_zero_page(self.registers.index_x);
                self.pointer(pointer)
            }
            _ => {
                let (base, index) = self.base_and_index(mode);
                self.indexed(base, index, carry)
            }
        }
    }

    #[inline(always)]
    pub(super) fn operand(&mut self, mode: AddressingMode) -> u8 {
        if mode == Immediate {
            return self.fetch();
        }
        let address = self.address(mode, Carry::MaySkip);
        self.pins.read(address)
    }

    #[inline(always)]
    pub(super) fn store(&mut self, mode: AddressingMode, value: u8) {
        let address = self.address(mode, Carry::Awaits);
        self.pins.write(address, value);
    }

    /// Reads a byte that is to be changed, and writes it back unchanged. That is how `asl $d019` acknowledges.
    #[inline(always)]
    pub(super) fn begin_change(&mut self, mode: AddressingMode) -> (u16, u8) {
        let address = self.address(mode, Carry::Awaits);
        let value = self.pins.read(address);
        self.pins.write(address, value);
        (address, value)
    }

    #[inline(always)]
    fn stack_address(&self) -> u16 {
        STACK_PAGE + u16::from(self.registers.stack_pointer)
    }

    #[inline(always)]
    pub(super) fn idle_on_stack(&mut self) {
        self.pins.idle(self.stack_address());
    }

    #[inline(always)]
    pub(super) fn push(&mut self, value: u8) {
        self.pins.write(self.stack_address(), value);
        if self.registers.stack_pointer == 0 {
            self.pins.notice(Notice::StackOverflow);
        }
        self.registers.stack_pointer = self.registers.stack_pointer.wrapping_sub(1);
    }

    #[inline(always)]
    pub(super) fn push_program_counter(&mut self) {
        let [low, high] = self.registers.program_counter.to_le_bytes();
        self.push(high);
        self.push(low);
    }

    #[inline(always)]
    pub(super) fn pull(&mut self) -> u8 {
        self.registers.stack_pointer = self.registers.stack_pointer.wrapping_add(1);
        if self.registers.stack_pointer == 0 {
            self.pins.notice(Notice::StackUnderflow);
        }
        self.pins.read(self.stack_address())
    }
}
