//! A 6502, exact to the cycle, which knows the rest of its computer only through [`Pins`].
//!
//! `wiring` joins one to the C64's bus. The 1541 has another.

mod cycles;
mod instructions;
pub mod opcodes;
mod registers;
mod sprint;
pub mod stack;
mod turn;
mod wiring;

pub use opcodes::{AddressingMode, Instruction};
pub use registers::{Registers, Status};
pub use turn::Turn;
pub use wiring::{Cpu, perform};

pub const NMI_VECTOR: u16 = 0xFFFA;
pub const RESET_VECTOR: u16 = 0xFFFC;
pub const IRQ_VECTOR: u16 = 0xFFFE;
pub const STACK_PAGE: u16 = 0x0100;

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
    /// A `JSR` in the stack's page is about to push, perhaps over itself.
    CallInStack,
    /// After these two the program counter is still at the opcode.
    Jam,
    RefusedBrk,
}

/// The processor's bus. Each of the first five methods is one cycle.
pub trait Pins {
    fn read(&mut self, address: u16) -> u8;

    fn write(&mut self, address: u16, value: u8);

    /// A read whose value is dropped. A chip at that address still notices it.
    fn idle(&mut self, address: u16);

    /// A read of one of the three bytes from the opcode on.
    #[inline(always)]
    fn fetch(&mut self, address: u16) -> u8 {
        self.read(address)
    }

    /// The same, with the value dropped.
    #[inline(always)]
    fn idle_in_instruction(&mut self, address: u16) {
        self.idle(address);
    }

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
    fn was_held(&mut self) -> bool {
        false
    }
}
