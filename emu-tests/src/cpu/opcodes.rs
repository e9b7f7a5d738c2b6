//! What each opcode is, looked up once from the `mos6502` core.

use std::sync::LazyLock;

use mos6502::Variant;
use mos6502::instruction::{AddressingMode, Instruction, Nmos6502};

pub const BRK: u8 = 0x00;
pub const JSR: u8 = 0x20;
pub const PLP: u8 = 0x28;
pub const BIT_ABSOLUTE: u8 = 0x2C;
pub const CLI: u8 = 0x58;
pub const SEI: u8 = 0x78;
/// Also stands for a routine of the built-in KERNAL, where an opcode is asked for.
pub const NOP: u8 = 0xEA;

/// How an opcode's work is divided between the core and this crate.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Store,
    /// Reads, writes the old value back, and writes the new one.
    Modify,
    /// May let a waiting interrupt in.
    Unmask,
    /// The core lacks it or gets it wrong. `instruction` is then one with the same timing.
    Unstable(Unstable),
    Break,
    Jam,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unstable {
    Ane,
    Lxa,
    Sha,
    Shx,
    Shy,
    Tas,
}

#[derive(Clone, Copy)]
pub struct Opcode {
    pub instruction: Instruction,
    pub mode: AddressingMode,
    pub kind: Kind,
    pub length: u8,
    /// Without the cycles that a taken branch or a crossed page adds.
    pub cycles: u8,
}

pub static OPCODES: LazyLock<[Opcode; 256]> =
    LazyLock::new(|| std::array::from_fn(|code| decode(code as u8)));

fn decode(code: u8) -> Opcode {
    use AddressingMode::{AbsoluteX, AbsoluteY, Immediate, Implied, IndirectIndexedY};
    use Instruction::*;
    let unstable = match code {
        0x8B => Some((Unstable::Ane, LDA, Immediate)),
        0x93 => Some((Unstable::Sha, STA, IndirectIndexedY)),
        0x9B => Some((Unstable::Tas, STA, AbsoluteY)),
        0x9C => Some((Unstable::Shy, STA, AbsoluteX)),
        0x9E => Some((Unstable::Shx, STA, AbsoluteY)),
        0x9F => Some((Unstable::Sha, STA, AbsoluteY)),
        0xAB => Some((Unstable::Lxa, LDA, Immediate)),
        _ => None,
    };
    let decoded = unstable.map(|(_, instruction, mode)| (instruction, mode)).or(Nmos6502::decode(code));
    let (instruction, mode) = decoded.unwrap_or((JAM, Implied));
    let kind = match (unstable, instruction) {
        (Some((unstable, ..)), _) => Kind::Unstable(unstable),
        (_, JAM) => Kind::Jam,
        (_, BRK) => Kind::Break,
        (_, STA | STX | STY | SAX) => Kind::Store,
        (_, ASL | LSR | ROL | ROR | INC | DEC | SLO | SRE | RLA | RRA | ISC | DCP) => Kind::Modify,
        (_, CLI | PLP | RTI) => Kind::Unmask,
        _ => Kind::Plain,
    };
    let (length, cycles) = (1 + mode.extra_bytes() as u8, instruction.base_cycles(mode));
    Opcode { instruction, mode, kind, length, cycles }
}

impl Opcode {
    pub fn of(code: u8) -> Self {
        OPCODES[usize::from(code)]
    }

    pub fn mnemonic(&self) -> String {
        let name = match self.kind {
            Kind::Unstable(unstable) => format!("{unstable:?}"),
            _ => format!("{:?}", self.instruction),
        };
        // The core tells its kinds of NOP and SBC apart by further letters.
        name.trim_start_matches('U')[..3].to_lowercase()
    }

    /// TXS, TAS and LAS.
    pub fn sets_stack(code: u8) -> bool {
        matches!(code, 0x9A | 0x9B | 0xBB)
    }

    /// Documented, and not BRK.
    pub fn is_usual(&self) -> bool {
        use Instruction::*;
        let is_combined = matches!(self.instruction, SLO | SRE | RLA | RRA | ISC | DCP | SAX | LAX | LAS);
        let is_odd = matches!(self.instruction, BRK | JAM | ALR | ANC | ARR | SBX | USBC);
        let is_long_nop = self.length > 1 && self.mnemonic() == "nop";
        !(is_combined || is_odd || is_long_nop || matches!(self.kind, Kind::Unstable(_)))
    }

    pub fn is_branch(&self) -> bool {
        matches!(self.mode, AddressingMode::Relative)
    }
}
