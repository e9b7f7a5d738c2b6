//! The documented instructions of the 6502.

/// How an instruction finds its operand. `Implied` also stands for the accumulator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    Implied,
    Immediate,
    ZeroPage,
    ZeroPageX,
    ZeroPageY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    Indirect,
    IndirectX,
    IndirectY,
    Relative,
}

impl Mode {
    pub fn operand_bytes(self) -> usize {
        match self {
            Self::Implied => 0,
            Self::Absolute | Self::AbsoluteX | Self::AbsoluteY | Self::Indirect => 2,
            _ => 1,
        }
    }

    /// The form that takes a one-byte address instead.
    pub fn in_zero_page(self) -> Option<Self> {
        match self {
            Self::Absolute => Some(Self::ZeroPage),
            Self::AbsoluteX => Some(Self::ZeroPageX),
            Self::AbsoluteY => Some(Self::ZeroPageY),
            _ => None,
        }
    }

    /// What is written before and after the operand.
    pub(crate) fn punctuation(self) -> (&'static str, &'static str) {
        match self {
            Self::Implied | Self::ZeroPage | Self::Absolute | Self::Relative => ("", ""),
            Self::Immediate => ("#", ""),
            Self::ZeroPageX | Self::AbsoluteX => ("", ",x"),
            Self::ZeroPageY | Self::AbsoluteY => ("", ",y"),
            Self::Indirect => ("(", ")"),
            Self::IndirectX => ("(", ",x)"),
            Self::IndirectY => ("(", "),y"),
        }
    }
}

pub const JMP_ABSOLUTE: u8 = 0x4C;
/// Flipping this bit of a branch gives the opposite branch.
pub const BRANCH_SENSE: u8 = 0x20;

/// No such instruction. $FF is not a documented opcode.
const __: u8 = 0xFF;

struct Row {
    mnemonic: Mnemonic,
    name: &'static str,
    /// One for each `Mode`, in its order.
    opcodes: [u8; 12],
}

macro_rules! instructions {
    ($($mnemonic:ident $name:literal $opcodes:tt)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Mnemonic { $($mnemonic),* }

        static ROWS: &[Row] =
            &[$(Row { mnemonic: Mnemonic::$mnemonic, name: $name, opcodes: $opcodes }),*];
    };
}

instructions! {
    Adc "adc" [  __, 0x69, 0x65, 0x75,   __, 0x6D, 0x7D, 0x79,   __, 0x61, 0x71,   __]
    And "and" [  __, 0x29, 0x25, 0x35,   __, 0x2D, 0x3D, 0x39,   __, 0x21, 0x31,   __]
    Asl "asl" [0x0A,   __, 0x06, 0x16,   __, 0x0E, 0x1E,   __,   __,   __,   __,   __]
    Bcc "bcc" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0x90]
    Bcs "bcs" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0xB0]
    Beq "beq" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0xF0]
    Bit "bit" [  __,   __, 0x24,   __,   __, 0x2C,   __,   __,   __,   __,   __,   __]
    Bmi "bmi" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0x30]
    Bne "bne" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0xD0]
    Bpl "bpl" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0x10]
    Brk "brk" [0x00,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Bvc "bvc" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0x50]
    Bvs "bvs" [  __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __, 0x70]
    Clc "clc" [0x18,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Cld "cld" [0xD8,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Cli "cli" [0x58,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Clv "clv" [0xB8,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Cmp "cmp" [  __, 0xC9, 0xC5, 0xD5,   __, 0xCD, 0xDD, 0xD9,   __, 0xC1, 0xD1,   __]
    Cpx "cpx" [  __, 0xE0, 0xE4,   __,   __, 0xEC,   __,   __,   __,   __,   __,   __]
    Cpy "cpy" [  __, 0xC0, 0xC4,   __,   __, 0xCC,   __,   __,   __,   __,   __,   __]
    Dec "dec" [  __,   __, 0xC6, 0xD6,   __, 0xCE, 0xDE,   __,   __,   __,   __,   __]
    Dex "dex" [0xCA,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Dey "dey" [0x88,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Eor "eor" [  __, 0x49, 0x45, 0x55,   __, 0x4D, 0x5D, 0x59,   __, 0x41, 0x51,   __]
    Inc "inc" [  __,   __, 0xE6, 0xF6,   __, 0xEE, 0xFE,   __,   __,   __,   __,   __]
    Inx "inx" [0xE8,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Iny "iny" [0xC8,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Jmp "jmp" [  __,   __,   __,   __,   __, 0x4C,   __,   __, 0x6C,   __,   __,   __]
    Jsr "jsr" [  __,   __,   __,   __,   __, 0x20,   __,   __,   __,   __,   __,   __]
    Lda "lda" [  __, 0xA9, 0xA5, 0xB5,   __, 0xAD, 0xBD, 0xB9,   __, 0xA1, 0xB1,   __]
    Ldx "ldx" [  __, 0xA2, 0xA6,   __, 0xB6, 0xAE,   __, 0xBE,   __,   __,   __,   __]
    Ldy "ldy" [  __, 0xA0, 0xA4, 0xB4,   __, 0xAC, 0xBC,   __,   __,   __,   __,   __]
    Lsr "lsr" [0x4A,   __, 0x46, 0x56,   __, 0x4E, 0x5E,   __,   __,   __,   __,   __]
    Nop "nop" [0xEA,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Ora "ora" [  __, 0x09, 0x05, 0x15,   __, 0x0D, 0x1D, 0x19,   __, 0x01, 0x11,   __]
    Pha "pha" [0x48,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Php "php" [0x08,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Pla "pla" [0x68,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Plp "plp" [0x28,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Rol "rol" [0x2A,   __, 0x26, 0x36,   __, 0x2E, 0x3E,   __,   __,   __,   __,   __]
    Ror "ror" [0x6A,   __, 0x66, 0x76,   __, 0x6E, 0x7E,   __,   __,   __,   __,   __]
    Rti "rti" [0x40,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Rts "rts" [0x60,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Sbc "sbc" [  __, 0xE9, 0xE5, 0xF5,   __, 0xED, 0xFD, 0xF9,   __, 0xE1, 0xF1,   __]
    Sec "sec" [0x38,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Sed "sed" [0xF8,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Sei "sei" [0x78,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Sta "sta" [  __,   __, 0x85, 0x95,   __, 0x8D, 0x9D, 0x99,   __, 0x81, 0x91,   __]
    Stx "stx" [  __,   __, 0x86,   __, 0x96, 0x8E,   __,   __,   __,   __,   __,   __]
    Sty "sty" [  __,   __, 0x84, 0x94,   __, 0x8C,   __,   __,   __,   __,   __,   __]
    Tax "tax" [0xAA,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Tay "tay" [0xA8,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Tsx "tsx" [0xBA,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Txa "txa" [0x8A,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Txs "txs" [0x9A,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
    Tya "tya" [0x98,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __,   __]
}

impl Mnemonic {
    pub fn named(name: &str) -> Option<Self> {
        ROWS.iter().find(|row| row.name.eq_ignore_ascii_case(name)).map(|row| row.mnemonic)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].name
    }

    pub fn opcode(self, mode: Mode) -> Option<u8> {
        Some(ROWS[self as usize].opcodes[mode as usize]).filter(|opcode| *opcode != __)
    }

    pub fn is_branch(self) -> bool {
        self.opcode(Mode::Relative).is_some()
    }

    /// The branch that is taken when this one is not. `None` if this is no branch.
    pub fn opposite(self) -> Option<Self> {
        let opcode = self.opcode(Mode::Relative)? ^ BRANCH_SENSE;
        ROWS.iter().map(|row| row.mnemonic).find(|other| other.opcode(Mode::Relative) == Some(opcode))
    }
}
