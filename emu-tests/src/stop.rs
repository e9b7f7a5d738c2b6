//! Why a run ends.

use crate::{Block, DriveStatus};

/// Why the machine stopped running. It can be run further after any of these but a crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The cycles that the caller allowed ran out.
    #[error("the cycle limit was reached")]
    Limit,
    /// The program wrote this byte to $D7FF, as for VICE's debug cartridge.
    #[error("the program wrote exit code {0} to $D7FF")]
    Exit(u8),
    /// The program ended, and BASIC is at its prompt. Interrupts go on if the machine is run further.
    #[error("the program returned to BASIC")]
    Basic,
    /// The program used an address that was given to [`C64::watch`](crate::C64::watch).
    #[error("the program {} ${address:04X}", access.verb())]
    Watch {
        /// The address.
        address: u16,
        /// How it was used.
        access: crate::Access,
    },
    /// The program went wrong. [`C64::explain`](crate::C64::explain) says where.
    #[error("{0}")]
    Crash(Crash),
}

/// What a program did wrong. Most are only noticed while their [`Guard`](crate::Guard) is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Crash {
    /// An opcode halted the processor.
    #[error("opcode ${opcode:02X} at ${address:04X} halts the processor")]
    Jam {
        /// Where the opcode is.
        address: u16,
        /// One of the twelve that halt.
        opcode: u8,
    },
    /// The built-in KERNAL has no routine at this address.
    #[error("the program jumped to ${0:04X}, where the built-in ROM has no routine")]
    UnknownRom(u16),
    /// This address is in a range given to [`C64::protect`](crate::C64::protect). It was left as it was.
    #[error("the program wrote to ${0:04X}, which is protected")]
    ProtectedWrite(u16),
    /// This address was read before anything was loaded or written there.
    #[error("the program read ${0:04X}, which nothing has written")]
    UnwrittenRead(u16),
    /// The stack pointer went below $00.
    #[error("the stack overflowed")]
    StackOverflow,
    /// The stack pointer went above $FF.
    #[error("more was taken from the stack than was put on it")]
    StackUnderflow,
    /// The program met a `BRK` at this address, and has no handler for it or is guarded against any.
    #[error("the program met BRK at ${0:04X}")]
    Brk(u16),
    /// The program is in a loop that nothing can end.
    #[error("the program hangs in a loop that nothing can end")]
    Hang,
    /// The program used the byte of ROM at this address, which the built-in KERNAL does not have.
    #[error("the program read ${0:04X}, a byte of ROM that only real ROMs have")]
    RomRead(u16),
    /// The program used the byte of RAM at this address, which it had copied from such a byte of ROM.
    #[error("the program read ${0:04X}, its copy of a byte of ROM that only real ROMs have")]
    RomCopyRead(u16),
    /// The program printed on this row, whose address a real KERNAL takes from unrelated bytes of its ROM.
    #[error("the program printed on row {0}, below the screen, which on a C64 writes to a stray address")]
    BelowScreen(u8),
    /// The program used the tape or RS-232, whose routines the built-in KERNAL does not have.
    #[error("the program used device {0}, but the built-in KERNAL has no tape and no RS-232")]
    UnknownDevice(u8),
    /// The program chose to read from a device that is not on the serial bus.
    #[error("the program reads from device {0}, which is not there, and a C64 would wait for it for ever")]
    AbsentTalker(u8),
    /// The program told the drive to run code, as fast loaders do.
    #[error("the program runs code in the drive, which needs the 1541's ROM in `--roms`")]
    DriveCode,
    /// The program needs the real 1541, which has its ROM but cannot read this kind of disk.
    #[error("the program needs the real 1541, which reads only a D64 or G64; put its files on one")]
    NeedsD64,
    /// The program asked the drive for the byte of its ROM at this address.
    #[error("the program reads ${0:04X} of the drive's ROM, which needs the 1541's ROM in `--roms`")]
    DriveRomRead(u16),
    /// The blocks of a file or of the directory lead back to this one.
    #[error("the disk is damaged: a chain of its blocks runs in a circle, back to {0}")]
    EndlessFile(Block),
    /// The drive stopped sending in the middle of a LOAD, with this status.
    #[error("a file broke off while it was loading, and a C64 would wait for ever; the drive says `{0}`")]
    EndlessLoad(DriveStatus),
}
