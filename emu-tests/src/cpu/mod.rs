//! A 6502, exact to the cycle, which knows the rest of its computer only through [`Pins`].
//!
//! `wiring` joins one to the C64's bus. The 1541 has another.

mod cycles;
mod instructions;
pub mod opcodes;
mod registers;
pub mod stack;
mod wiring;

pub use opcodes::{AddressingMode, Instruction};
pub use registers::{Registers, Status};
pub use wiring::{Cpu, perform};

pub const NMI_VECTOR: u16 = 0xFFFA;
pub const RESET_VECTOR: u16 = 0xFFFC;
pub const IRQ_VECTOR: u16 = 0xFFFE;
const STACK_PAGE: u16 = 0x0100;

/// Made for a stretch of instructions, so that the registers can stay in the host's own.
pub struct Processor<P> {
    pub registers: Registers,
    pub pins: P,
}

/// Something in an instruction that its computer may want to know.
#[derive(Clone, Copy, PartialEq)]
pub enum Notice {
    /// The interrupt mask may have been cleared.
    MayUnmask,
    StackOverflow,
    StackUnderflow,
    /// After these two the program counter is still at the opcode.
    Jam,
    RefusedBrk,
}

/// The processor's bus. Each of the first three methods is one cycle.
pub trait Pins {
    fn read(&mut self, address: u16) -> u8;

    fn write(&mut self, address: u16, value: u8);

    /// A read whose value is dropped. A chip at that address still notices it.
    fn idle(&mut self, address: u16);

    fn notice(&mut self, notice: Notice);

    /// Asked when `BRK` has been fetched. If not, it stops the processor.
    fn allows_brk(&mut self) -> bool {
        true
    }

    /// Asked just before the IRQ's vector is read. An NMI that has come meanwhile gets its own read instead.
    fn nmi_takes_over(&mut self) -> bool {
        false
    }

    /// Whether the latest read had to wait for the bus.
    fn was_held(&self) -> bool {
        false
    }
}
