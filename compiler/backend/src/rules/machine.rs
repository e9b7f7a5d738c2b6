//! Machine code in blocks, before its temporaries have addresses and its blocks an order.

use cranelift_entity::PrimaryMap;
use rpg64_assembler::Mnemonic;
use rpg64_language::rules::program::{FunctionId, Register};

use super::cells::{Byte, Cells, Slot, ZERO, ZeroPage};
use super::flow::{Flow, reverse_postorder};
use super::ir::{BlockId, Flag};
use super::signature::{REGISTERS, Signature};

/// Those that can be known.
pub const FLAGS: [Flag; 3] = [Flag::Carry, Flag::Zero, Flag::Negative];

#[derive(Clone)]
pub struct Routine {
    pub function: FunctionId,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The registers and flags that its caller reads, and the temporaries.
    pub returned: Resources,
    pub result_slots: Vec<Slot>,
    /// The blocks to which each `End::Dispatch` goes.
    pub tables: Vec<Vec<BlockId>>,
    /// If not, one pass over its blocks finds all that they need.
    pub may_loop: bool,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub ops: Vec<Op>,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Jump(BlockId),
    Branch {
        flag: Flag,
        set: BlockId,
        clear: BlockId,
    },
    Return,
    /// Jumps to a function, which returns for this one.
    TailCall(FunctionId),
    /// Goes to the block that X picks from this one of the routine's tables. It changes A and the
    /// flags.
    Dispatch(usize),
    /// Control never gets here.
    Stop,
}

#[derive(Clone, Copy, Debug)]
pub struct Op {
    /// `Bvc` stands for `bvc *+4` and `eor #$80`, which give a signed difference its true sign.
    pub mnemonic: Mnemonic,
    pub operand: Operand,
    pub reads: Resources,
    pub writes: Resources,
    /// What the flags that it changes are known to become.
    pub leaves: Flags,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    None,
    Immediate(Byte),
    Direct(Slot),
    Indexed(Slot, Register),
    /// `(pointer),y`
    Indirect(Slot),
    Function(FunctionId),
}

/// What is known of the flags.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags {
    /// Indexed by `flag as usize`.
    values: [Option<bool>; 3],
    /// The registers whose sign and zero they show.
    pub shows: Resources,
}

/// A set of registers and flags. The zero and negative flags always change together, so they count
/// as one, and so do the carry and the overflow.
pub type Resources = u8;
pub const A: Resources = resource(Register::A);
pub const X: Resources = resource(Register::X);
pub const Y: Resources = resource(Register::Y);
pub const CARRY: Resources = 1 << 3;
pub const SIGN_AND_ZERO: Resources = 1 << 4;
pub const ALL_REGISTERS: Resources = A | X | Y;
const ALL_FLAGS: Resources = CARRY | SIGN_AND_ZERO;

pub const fn resource(register: Register) -> Resources {
    1 << register as u8
}

pub fn flag_resource(flag: Flag) -> Resources {
    if matches!(flag, Flag::Carry | Flag::Overflow) { CARRY } else { SIGN_AND_ZERO }
}

pub fn resources(is_member: impl Fn(Register) -> bool) -> Resources {
    REGISTERS.into_iter().filter(|register| is_member(*register)).map(resource).sum()
}

impl Flags {
    pub fn get(self, flag: Flag) -> Option<bool> {
        self.values.get(flag as usize).copied().flatten()
    }

    pub fn with(mut self, flag: Flag, value: bool) -> Self {
        self.values.get_mut(flag as usize).into_iter().for_each(|known| *known = Some(value));
        self
    }

    /// What both know alike.
    pub fn meet(self, other: Self) -> Self {
        let values = FLAGS.map(|flag| self.get(flag).filter(|value| other.get(flag) == Some(*value)));
        Self { values, shows: self.shows & other.shows }
    }

    /// What is known once `op` has run.
    pub fn after(self, op: &Op) -> Self {
        let mut after = if op.writes & SIGN_AND_ZERO == 0 { self } else { op.leaves };
        let carry = if op.writes & CARRY == 0 { self } else { op.leaves };
        after.values[Flag::Carry as usize] = carry.get(Flag::Carry);
        after
    }
}

impl Op {
    pub fn new(mnemonic: Mnemonic, operand: Operand) -> Self {
        use Mnemonic::*;
        let shifted = if operand == Operand::None { A } else { 0 };
        let (reads, writes) = match mnemonic {
            Lda | Pla => (0, A | SIGN_AND_ZERO),
            Ldx | Tsx => (0, X | SIGN_AND_ZERO),
            Ldy => (0, Y | SIGN_AND_ZERO),
            Sta | Pha => (A, 0),
            Stx | Txs => (X, 0),
            Sty => (Y, 0),
            Tax => (A, X | SIGN_AND_ZERO),
            Tay => (A, Y | SIGN_AND_ZERO),
            Txa => (X, A | SIGN_AND_ZERO),
            Tya => (Y, A | SIGN_AND_ZERO),
            Inx | Dex => (X, X | SIGN_AND_ZERO),
            Iny | Dey => (Y, Y | SIGN_AND_ZERO),
            // `bit` serves only to test a sign, which does not depend on A.
            Inc | Dec | Bit => (0, SIGN_AND_ZERO),
            Adc | Sbc => (A | CARRY, A | ALL_FLAGS),
            And | Ora | Eor => (A, A | SIGN_AND_ZERO),
            Bvc => (A | ALL_FLAGS, A | SIGN_AND_ZERO),
            Asl | Lsr => (shifted, shifted | ALL_FLAGS),
            Rol | Ror => (shifted | CARRY, shifted | ALL_FLAGS),
            Cmp => (A, ALL_FLAGS),
            Cpx => (X, ALL_FLAGS),
            Cpy => (Y, ALL_FLAGS),
            Clc | Sec => (0, CARRY),
            Php => (ALL_FLAGS, 0),
            Plp => (0, ALL_FLAGS),
            Rts => (0, 0),
            _ => unreachable!("{mnemonic:?} is never selected"),
        };
        let index = match operand {
            Operand::Indexed(_, register) => resource(register),
            Operand::Indirect(_) => Y,
            _ => 0,
        };
        let mut op = Self { mnemonic, operand, reads: reads | index, writes, leaves: Flags::default() };
        op.leaves = op.usual_flags();
        op
    }

    pub fn implied(mnemonic: Mnemonic) -> Self {
        Self::new(mnemonic, Operand::None)
    }

    pub fn call(callee: FunctionId, signature: &Signature) -> Self {
        Self {
            mnemonic: Mnemonic::Jsr,
            operand: Operand::Function(callee),
            reads: resources(|register| signature.takes(register)),
            writes: resources(|register| !signature.keeps[register as usize]) | ALL_FLAGS,
            leaves: Flags { shows: signature.flags_show.map_or(0, resource), ..Flags::default() },
        }
    }

    /// What follows from the instruction alone.
    fn usual_flags(&self) -> Flags {
        use Mnemonic::*;
        let shows = match self.mnemonic {
            Bvc => 0,
            _ => self.writes & ALL_REGISTERS | self.tested_register(),
        };
        let flags = Flags { shows, ..Flags::default() };
        match (self.mnemonic, self.operand) {
            (Clc | Sec, _) => flags.with(Flag::Carry, self.mnemonic == Sec),
            (Lsr, _) => flags.with(Flag::Negative, false),
            (_, Operand::Immediate(Byte::Constant(value))) => match self.mnemonic {
                Lda | Ldx | Ldy => flags.with(Flag::Zero, value == 0).with(Flag::Negative, value >= 0x80),
                Ora if value != 0 => flags.with(Flag::Zero, false),
                And if value < 0x80 => flags.with(Flag::Negative, false),
                Cmp | Cpx | Cpy if value == 0 => flags.with(Flag::Carry, true),
                _ => flags,
            },
            _ => flags,
        }
    }

    /// The register that it leaves as it is and shows in the flags, or 0.
    pub fn tested_register(&self) -> Resources {
        use Mnemonic::*;
        match self.mnemonic {
            Tax | Tay | Txa | Tya => self.reads,
            Cmp | Cpx | Cpy if self.operand == Operand::Immediate(ZERO) => self.reads,
            _ => 0,
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.mnemonic == other.mnemonic && self.operand == other.operand
    }

    /// It calls, or works on the stack.
    pub fn is_essential(&self) -> bool {
        use Mnemonic::*;
        matches!(self.mnemonic, Jsr | Rts | Pha | Pla | Php | Plp | Txs)
    }

    /// It writes the memory that its operand names, without reading it.
    pub fn only_stores(&self) -> bool {
        matches!(self.mnemonic, Mnemonic::Sta | Mnemonic::Stx | Mnemonic::Sty)
    }

    pub fn stores(&self) -> bool {
        self.only_stores() || self.modifies() && self.operand != Operand::None
    }

    fn modifies(&self) -> bool {
        use Mnemonic::*;
        matches!(self.mnemonic, Inc | Dec | Asl | Lsr | Rol | Ror)
    }

    /// Until the zero page has been shared out, it takes every cell that may lie there to do so.
    pub fn bytes(&self, cells: &Cells) -> u32 {
        let is_short = |slot: Slot| cells.all[slot.cell].zero_page != ZeroPage::Never;
        match self.operand {
            Operand::None if self.mnemonic == Mnemonic::Bvc => 4,
            Operand::None => 1,
            Operand::Immediate(_) | Operand::Indirect(_) => 2,
            Operand::Direct(slot) | Operand::Indexed(slot, Register::X) if is_short(slot) => 2,
            _ => 3,
        }
    }

    /// Near enough to compare two ways of doing something.
    pub fn cycles(&self, cells: &Cells) -> u32 {
        let access = match self.operand {
            Operand::None | Operand::Immediate(_) => return 2,
            Operand::Direct(_) => self.bytes(cells) + 1,
            Operand::Indexed(..) => 4,
            Operand::Indirect(_) => 5,
            Operand::Function(_) => 12,
        };
        access + if self.modifies() { 2 } else { 0 }
    }
}

impl End {
    /// Apart from those in a table.
    pub fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        let targets = match *self {
            Self::Jump(target) => [Some(target), None],
            // Lowering makes blocks in the order of the source, which is a good one to keep.
            Self::Branch { set, clear, .. } => [Some(set.min(clear)), Some(set.max(clear))],
            _ => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub fn redirect(&mut self, mut new_target: impl FnMut(BlockId) -> BlockId) {
        match self {
            Self::Jump(target) => *target = new_target(*target),
            Self::Branch { set, clear, .. } => {
                *set = new_target(*set);
                *clear = new_target(*clear);
                if set == clear {
                    *self = Self::Jump(*set);
                }
            }
            _ => {}
        }
    }
}

impl Routine {
    pub fn successors(&self, id: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        let end = self.blocks[id].end;
        let table = if let End::Dispatch(table) = end { &self.tables[table][..] } else { &[] };
        end.successors().chain(table.iter().copied())
    }

    pub fn order(&self) -> Vec<BlockId> {
        reverse_postorder(self.blocks.len(), |block| self.successors(block))
    }

    pub fn flow(&self) -> Flow {
        Flow::new(self.blocks.len(), |block| self.successors(block))
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.values().flat_map(|block| &block.ops)
    }
}
