//! Machine code in blocks, before its temporaries have addresses and its blocks an order.

use cranelift_entity::PrimaryMap;
use rpg64_assembler::Mnemonic;
use rpg64_language::rules::program::{Flag, FunctionId, Register};

use super::cells::{Byte, Cells, Slot, ZeroPage};
use super::flow::{Flow, reverse_postorder};
use super::ir::BlockId;
use super::signature::{REGISTERS, Signatures};

pub const FLAGS: [Flag; 3] = [Flag::Carry, Flag::Zero, Flag::Negative];

#[derive(Clone)]
pub struct Routine {
    pub function: FunctionId,
    pub blocks: PrimaryMap<BlockId, Block>,
    /// The registers and flags that its caller reads, and the temporaries.
    pub returned: Resources,
    pub result_slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub ops: Vec<Op>,
    pub end: End,
    /// How many loops it is in.
    pub depth: u32,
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
    /// Control never gets here.
    Stop,
}

#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub mnemonic: Mnemonic,
    pub operand: Operand,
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

/// What is known of the carry, zero and negative flags, indexed by `flag as usize`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags(pub [Option<bool>; 3]);

/// A set of registers and flags. The zero and negative flags always change together, so they count as one.
pub type Resources = u8;
pub const A: Resources = resource(Register::A);
pub const X: Resources = resource(Register::X);
pub const Y: Resources = resource(Register::Y);
pub const CARRY: Resources = 1 << 3;
pub const SIGN_AND_ZERO: Resources = 1 << 4;

pub const fn resource(register: Register) -> Resources {
    1 << register as u8
}

pub fn flag_resource(flag: Flag) -> Resources {
    if flag == Flag::Carry { CARRY } else { SIGN_AND_ZERO }
}

pub fn resources(is_member: impl Fn(Register) -> bool) -> Resources {
    REGISTERS.into_iter().filter(|register| is_member(*register)).map(resource).sum()
}

/// What an instruction does to the registers and flags, and to the memory that its operand names.
#[derive(Clone, Copy)]
pub struct Effects {
    pub reads: Resources,
    pub writes: Resources,
    pub loads: bool,
    pub stores: bool,
    /// It calls, or works on the stack.
    pub is_essential: bool,
}

impl Flags {
    pub fn get(self, flag: Flag) -> Option<bool> {
        self.0[flag as usize]
    }

    pub fn with(mut self, flag: Flag, value: bool) -> Self {
        self.0[flag as usize] = Some(value);
        self
    }

    /// What both know alike.
    pub fn meet(self, other: Self) -> Self {
        Self(FLAGS.map(|flag| self.get(flag).filter(|value| other.get(flag) == Some(*value))))
    }

    /// What is known once `op`, which writes these resources, has run.
    pub fn after(self, op: &Op, writes: Resources) -> Self {
        Self(
            FLAGS.map(
                |flag| if writes & flag_resource(flag) == 0 { self.get(flag) } else { op.leaves.get(flag) },
            ),
        )
    }
}

impl Op {
    pub fn new(mnemonic: Mnemonic, operand: Operand) -> Self {
        use Mnemonic::*;
        let unknown = Flags::default();
        let leaves = match (mnemonic, operand) {
            (Clc | Sec, _) => unknown.with(Flag::Carry, mnemonic == Sec),
            (Lsr, _) => unknown.with(Flag::Negative, false),
            (_, Operand::Immediate(Byte::Constant(value))) => match mnemonic {
                Lda | Ldx | Ldy => unknown.with(Flag::Zero, value == 0).with(Flag::Negative, value >= 0x80),
                Ora if value != 0 => unknown.with(Flag::Zero, false),
                And if value < 0x80 => unknown.with(Flag::Negative, false),
                Cmp | Cpx | Cpy if value == 0 => unknown.with(Flag::Carry, true),
                _ => unknown,
            },
            _ => unknown,
        };
        Self { mnemonic, operand, leaves }
    }

    pub fn implied(mnemonic: Mnemonic) -> Self {
        Self::new(mnemonic, Operand::None)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        self.mnemonic == other.mnemonic && self.operand == other.operand
    }

    pub fn effects(&self, signatures: &Signatures) -> Effects {
        use Mnemonic::*;
        const FLAGS: Resources = CARRY | SIGN_AND_ZERO;
        let shifted = if self.operand == Operand::None { A } else { 0 };
        let (reads, writes) = match self.mnemonic {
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
            Adc | Sbc => (A | CARRY, A | FLAGS),
            And | Ora | Eor => (A, A | SIGN_AND_ZERO),
            Asl | Lsr => (shifted, shifted | FLAGS),
            Rol | Ror => (shifted | CARRY, shifted | FLAGS),
            Cmp => (A, FLAGS),
            Cpx => (X, FLAGS),
            Cpy => (Y, FLAGS),
            Clc | Sec => (0, CARRY),
            Php => (FLAGS, 0),
            Plp => (0, FLAGS),
            Rts => (0, 0),
            _ => {
                let Operand::Function(callee) = self.operand else {
                    unreachable!("{self:?} is never selected")
                };
                let signature = &signatures[callee];
                let changed = resources(|register| !signature.keeps[register as usize]);
                (resources(|register| signature.takes(register)), changed | FLAGS)
            }
        };
        let index = match self.operand {
            Operand::Indexed(_, register) => resource(register),
            Operand::Indirect(_) => Y,
            _ => 0,
        };
        let is_in_memory =
            matches!(self.operand, Operand::Direct(_) | Operand::Indexed(..) | Operand::Indirect(_));
        let only_stores = matches!(self.mnemonic, Sta | Stx | Sty);
        Effects {
            reads: reads | index,
            writes,
            loads: is_in_memory && !only_stores,
            stores: is_in_memory && (only_stores || self.modifies()),
            is_essential: matches!(self.mnemonic, Jsr | Rts | Pha | Pla | Php | Plp | Txs),
        }
    }

    fn modifies(&self) -> bool {
        use Mnemonic::*;
        matches!(self.mnemonic, Inc | Dec | Asl | Lsr | Rol | Ror)
    }

    /// Until the zero page has been shared out, it takes every cell that may lie there to do so.
    pub fn bytes(&self, cells: &Cells) -> u32 {
        let is_short = |slot: Slot| cells.all[slot.cell].zero_page != ZeroPage::Never;
        match self.operand {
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
    pub fn order(&self) -> Vec<BlockId> {
        reverse_postorder(self.blocks.len(), |block| self.blocks[block].end.successors())
    }

    pub fn flow(&self) -> Flow {
        Flow::new(self.blocks.len(), |block| self.blocks[block].end.successors())
    }

    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.blocks.values().flat_map(|block| &block.ops)
    }
}
