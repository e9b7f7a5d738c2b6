//! Turns routines into the assembler's instructions, with the names of their cells and tables.

use rpg64_assembler::code::{self, Source, at, imm, jmp, jsr, rts};
use rpg64_assembler::{self as assembler, Expr, Mnemonic};
use rustc_hash::FxHashMap;

use super::machine::{
    Alu, Cell, Condition, Instruction, Operand, Register, Setting, Shift, Table, ZERO_PAGE_TEMPS,
};
use super::{Labels, Routine};

/// Local labels are still numbers, so that stretches of code can be compared and moved.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line {
    /// `None` defines the label.
    pub instruction: Option<assembler::Instruction>,
    /// Stands in for the instruction's operand.
    pub label: Option<usize>,
    pub bytes: usize,
}

impl Line {
    pub fn rts() -> Self {
        Self { instruction: Some(rts()), label: None, bytes: 1 }
    }

    pub fn call(name: &str, is_last: bool) -> Self {
        Self { instruction: Some(if is_last { jmp(name) } else { jsr(name) }), label: None, bytes: 3 }
    }

    pub fn is_label(&self) -> bool {
        self.instruction.is_none()
    }

    /// Whether it ends its procedure.
    pub fn leaves(&self) -> bool {
        self.label.is_none() && self.instruction.as_ref().is_some_and(assembler::Instruction::ends_flow)
    }

    fn code(&self) -> code::Code {
        let label = self.label.map(|label| format!("@l{}", label + 1));
        match (self.instruction.clone(), label) {
            (Some(jump), Some(label)) => assembler::Instruction::new(jump.mnemonic, label).into(),
            (instruction, label) => code::code![instruction, label.map(code::label)],
        }
    }
}

pub struct NamedTable {
    name: String,
    bytes: Vec<u8>,
}

pub struct Procedure {
    pub segment: &'static str,
    pub name: String,
    pub lines: Vec<Line>,
    pub tables: Vec<NamedTable>,
    /// Its bytes matter more than the cycles of a call.
    pub may_share: bool,
}

impl Procedure {
    pub fn add_to(&self, source: &mut Source) {
        let code = code::Code::from_iter(self.lines.iter().map(Line::code));
        source.segment(self.segment).procedure(&self.name, code);
        for table in &self.tables {
            source.byte_table(&table.name, &table.bytes);
        }
    }
}

/// A table is written once, after the first routine that reads it.
pub fn procedures(routines: &[&Routine]) -> Vec<Procedure> {
    let mut table_names: FxHashMap<(&str, &[u8]), String> = FxHashMap::default();
    let mut procedures = Vec::new();
    for Routine { labels, code, may_share, .. } in routines {
        let mut tables = Vec::new();
        let mut table_base = |number: u16| {
            let Table { first, bytes } = &code.tables[usize::from(number)];
            let name = table_names.entry((labels.segment, bytes)).or_insert_with(|| {
                let name = format!("{}_table{}", labels.routine, tables.len() + 1);
                tables.push(NamedTable { name: name.clone(), bytes: bytes.clone() });
                name
            });
            at(name.as_str()) - first
        };
        let lines =
            code.instructions.iter().map(|instruction| line(*instruction, labels, &mut table_base)).collect();
        procedures.push(Procedure {
            segment: labels.segment,
            name: labels.routine.clone(),
            lines,
            tables,
            may_share: *may_share,
        });
    }
    procedures
}

fn line(instruction: Instruction, labels: &Labels, table_base: &mut dyn FnMut(u16) -> Expr) -> Line {
    let operand = match (instruction, instruction.operand()) {
        (Instruction::Call(call), _) => call.label().into(),
        (_, Some(Operand::Constant(value))) => imm(value),
        (_, Some(Operand::At(cell))) => address(cell, labels).into(),
        (_, Some(Operand::Entry(table, Register::X))) => table_base(table).x(),
        (_, Some(Operand::Entry(table, _))) => table_base(table).y(),
        _ => assembler::Operand::NONE,
    };
    let label = if let Instruction::Label(label) = instruction { Some(label) } else { instruction.target() };
    Line {
        instruction: mnemonic(instruction).map(|mnemonic| assembler::Instruction::new(mnemonic, operand)),
        label: label.map(|label| label.0 as usize),
        // With every cell taken to be in the zero page, sharing never saves less than it counts on.
        bytes: instruction.cost(Setting::Alone).0 as usize,
    }
}

/// `None` for a label.
fn mnemonic(instruction: Instruction) -> Option<Mnemonic> {
    use Mnemonic::*;
    let of_register = |register: Register, forms: [Mnemonic; 3]| forms[register as usize];
    let either = |is_first: bool, first, second| if is_first { first } else { second };
    Some(match instruction {
        Instruction::Load(register, _) => of_register(register, [Lda, Ldx, Ldy]),
        Instruction::Store(register, _) | Instruction::Spill(register, _) => {
            of_register(register, [Sta, Stx, Sty])
        }
        Instruction::Transfer(Register::A, to) => either(to == Register::X, Tax, Tay),
        Instruction::Transfer(from, _) => either(from == Register::X, Txa, Tya),
        Instruction::Compare(register, _) => of_register(register, [Cmp, Cpx, Cpy]),
        Instruction::Alu(Alu::Adc, _) => Adc,
        Instruction::Alu(Alu::Sbc, _) => Sbc,
        Instruction::Alu(Alu::And, _) => And,
        Instruction::Alu(Alu::Ora, _) => Ora,
        Instruction::Alu(Alu::Eor, _) => Eor,
        Instruction::Shift(Shift::Asl, _) => Asl,
        Instruction::Shift(Shift::Lsr, _) => Lsr,
        Instruction::Shift(Shift::Rol, _) => Rol,
        Instruction::Shift(Shift::Ror, _) => Ror,
        Instruction::Count(_, by) => either(by > 0, Inc, Dec),
        Instruction::CountIn(Register::X, by) => either(by > 0, Inx, Dex),
        Instruction::CountIn(_, by) => either(by > 0, Iny, Dey),
        Instruction::SetCarry(set) => either(set, Sec, Clc),
        Instruction::Branch(condition, _) | Instruction::Jump(Some(condition), _) => match condition {
            Condition::Carry(set) => either(set, Bcs, Bcc),
            Condition::Zero(set) => either(set, Beq, Bne),
            Condition::Negative(set) => either(set, Bmi, Bpl),
        },
        Instruction::Jump(None, _) => Jmp,
        Instruction::Call(_) => Jsr,
        Instruction::Return => Rts,
        Instruction::Label(_) => return None,
    })
}

pub fn address(cell: Cell, labels: &Labels) -> Expr {
    match cell {
        Cell::Temp(slot @ ..ZERO_PAGE_TEMPS) => at("temp") + slot,
        Cell::Temp(slot) => at("far_temp") + (slot - ZERO_PAGE_TEMPS),
        Cell::Input(input, offset) => {
            // In a comparison, the other routine may have fewer inputs.
            let input = labels.inputs.get(usize::from(input));
            input.map_or(at(""), |input| at(&input.label) + input.offset) + offset
        }
        Cell::Result(offset) => at(&labels.result) + offset,
        Cell::Math(operand, offset) => at(["math_a", "math_b", "math_c"][usize::from(operand)]) + offset,
    }
}
