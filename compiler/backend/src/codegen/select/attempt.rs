//! Extends a path by the instructions of one step, keeping its state and cost.

use std::rc::Rc;

use super::state::{State, Tested};
use super::{ALWAYS, Context, Path, Trail};
use crate::codegen::ir::{Byte, Kernel};
use crate::codegen::machine::Register::{A, X, Y};
use crate::codegen::machine::{Alu, Cell, Condition, Instruction, Label, Operand, Register};

pub struct Attempt<'a> {
    pub state: State,
    pub context: &'a Context,
    pub has_changed_a: bool,
    is_reached: bool,
    waiting: Rc<Vec<(Label, State)>>,
    cost: u64,
    last: Option<u32>,
    trail: &'a mut Trail,
}

impl<'a> Attempt<'a> {
    pub fn new(path: &Path, context: &'a Context, trail: &'a mut Trail) -> Self {
        let (state, is_reached) = (path.state.unwrap_or_default(), path.state.is_some());
        let Path { cost, last, .. } = *path;
        Self {
            state,
            context,
            has_changed_a: false,
            is_reached,
            waiting: path.waiting.clone(),
            cost,
            last,
            trail,
        }
    }

    fn price(&self, instruction: Instruction, frequency: u32) -> u64 {
        let ((bytes, cycles), prices) = (instruction.cost(self.context.setting), self.context.prices);
        u64::from(bytes * prices.byte * ALWAYS + cycles * prices.cycle * frequency)
    }

    fn spill_price(&self, cell: Cell) -> u64 {
        self.price(Instruction::Store(A, cell), self.context.frequency)
    }

    fn append(&mut self, instruction: Instruction) {
        self.trail.push((instruction, self.last));
        self.last = Some(self.trail.len() as u32 - 1);
        self.has_changed_a |= instruction.changes(A);
    }

    fn pay_for(&mut self, cell: Cell) {
        if self.state.unpaid.has(cell) {
            self.state.unpaid.retain(|other| other != cell);
            self.cost += self.spill_price(cell);
        }
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.emit_with(instruction, self.context.frequency);
    }

    fn emit_with(&mut self, instruction: Instruction, frequency: u32) {
        if let Some(cell) = instruction.cell() {
            self.pay_for(cell);
        }
        self.cost += self.price(instruction, frequency);
        self.append(instruction);
        self.state.run(instruction);
        if matches!(
            instruction,
            Instruction::Compare(..) | Instruction::Shift(..) | Instruction::Alu(Alu::Adc | Alu::Sbc, _)
        ) {
            self.state.carry = None;
        }
    }

    /// Runs `instructions` only when `condition` holds. The caller says what the carry is afterwards.
    pub fn emit_if(&mut self, condition: Condition, instructions: &[Instruction]) {
        let (skip, before) = (self.context.spare_label, self.state);
        self.emit(Instruction::Branch(condition.opposite(), skip));
        // A branch that is taken costs a cycle more.
        self.cost += u64::from(self.context.prices.cycle * self.context.frequency / 2);
        instructions.iter().for_each(|instruction| self.emit_with(*instruction, self.context.frequency / 2));
        self.emit(Instruction::Label(skip));
        let unpaid = self.state.unpaid;
        self.state = self.state.common(&before);
        self.state.unpaid = unpaid;
        self.state.forget_flags();
    }

    pub fn define(&mut self, register: Register, out: impl Into<Option<Cell>>) {
        let Some(cell) = out.into() else { return };
        self.append(Instruction::Spill(register, cell));
        self.state.run(Instruction::Spill(register, cell));
        self.cost += self.state.unpaid.add(cell).map_or(0, |oldest| self.spill_price(oldest));
    }

    pub fn holds(&self, register: Register, byte: Byte) -> bool {
        plain(byte).is_some_and(|value| self.state.holds(register, value))
    }

    pub fn is_live(&self, cell: Cell) -> bool {
        self.context.live_after.contains(&cell)
    }

    fn has_live_value(&self, register: Register) -> bool {
        self.state
            .values(register)
            .iter()
            .any(|value| matches!(value, Operand::At(cell) if self.is_live(cell)))
    }

    /// Whether the accumulator has a value worth keeping, and `refuge` has none.
    pub fn could_save_in(&self, refuge: Register) -> bool {
        let is_at_risk = |cell: Cell| self.is_live(cell) && self.state.holds(A, Operand::At(cell));
        self.state.unpaid.iter().any(is_at_risk) && !self.has_live_value(refuge)
    }

    /// Loads the index if `byte` is in a table, but never into `avoided`.
    pub fn operand(&mut self, byte: Byte, avoided: Register) -> Operand {
        let Byte::Entry(table, index) = byte else { return plain(byte).unwrap_or(Operand::Constant(0)) };
        let preference = |register: Register| {
            (register == avoided, !self.holds(register, Byte::At(index)), self.has_live_value(register))
        };
        let register = if preference(Y) < preference(X) { Y } else { X };
        self.load(register, Byte::At(index));
        Operand::Entry(table, register)
    }

    /// Leaves the carry as it is.
    pub fn load(&mut self, register: Register, byte: Byte) {
        let value = self.operand(byte, register);
        let step = self.state.constant_in(register).and_then(|held| {
            [1, -1].into_iter().find(|step| value == Operand::Constant(held.wrapping_add_signed(*step)))
        });
        match (self.state.holder(value), step) {
            _ if self.state.holds(register, value) => {}
            (Some(from), _) if from == A || register == A => self.emit(Instruction::Transfer(from, register)),
            (_, Some(step)) if register != A => {
                self.emit(Instruction::CountIn(register, step));
                self.state.learn(register, value);
            }
            _ => self.emit(Instruction::Load(register, value)),
        }
    }

    pub fn is_tested(&self, byte: Byte) -> bool {
        match self.state.tested {
            Tested::Nothing | Tested::Difference(..) => false,
            Tested::Register(register) => self.holds(register, byte),
            Tested::Cell(cell) => byte == Byte::At(cell),
        }
    }

    pub fn are_compared(&self, a: Byte, b: Byte) -> bool {
        matches!(self.state.tested, Tested::Difference(register, operand) if self.holds(register, a) && plain(b) == Some(operand))
    }

    pub fn kernel(&mut self, kernel: &Kernel) {
        kernel.takes.into_iter().for_each(|byte| self.load(A, byte));
        kernel.reads.iter().for_each(|cell| self.pay_for(*cell));
        // A loop's counter often starts at, or next to, what the loop before has left.
        let rest = match kernel.code[..] {
            [Instruction::Load(X, Operand::Constant(start)), ..] => {
                self.load(X, Byte::Constant(start));
                &kernel.code[1..]
            }
            _ => &kernel.code[..],
        };
        rest.iter().for_each(|instruction| self.append(*instruction));
        for register in [A, X, Y] {
            if kernel.code.iter().any(|instruction| instruction.changes(register)) {
                self.state.forget_register(register);
            }
        }
        self.state.forget_cells(|cell| kernel.writes.contains(&cell));
        self.state.forget_flags();
        self.state.carry = kernel.leaves;
        // A loop that may run no round is skipped just where its counter is 0.
        if let [.., Instruction::CountIn(counter, -1), Instruction::Branch(Condition::Zero(false), _)]
        | [
            Instruction::Load(counter, _),
            ..,
            Instruction::CountIn(X, -1),
            Instruction::Branch(Condition::Zero(false), _),
            Instruction::Label(_),
        ] = kernel.code[..]
        {
            self.state.learn(counter, Operand::Constant(0));
        }
        kernel.gives.iter().for_each(|&(register, cell)| self.define(register, cell));
    }

    /// `learn` adds what each outcome of the condition shows.
    pub fn branch(&mut self, condition: Condition, target: Label, learn: impl Fn(&mut State, Condition)) {
        self.emit(Instruction::Branch(condition, target));
        self.pay_for_lost_values();
        let [taken, passed] = [condition, condition.opposite()].map(|outcome| {
            let mut state = self.state;
            match outcome {
                Condition::Carry(set) => state.carry = Some(set),
                _ => state.shown = Some(outcome),
            }
            learn(&mut state, outcome);
            state
        });
        Rc::make_mut(&mut self.waiting).push((target, taken));
        self.state = passed;
    }

    pub fn jump(&mut self, target: Label) {
        self.emit(Instruction::Jump(self.state.certainty(), target));
        Rc::make_mut(&mut self.waiting).push((target, self.state));
        self.is_reached = false;
    }

    pub fn label(&mut self, label: Label) {
        self.append(Instruction::Label(label));
        let mut ways: Vec<State> =
            self.waiting.iter().filter(|(to, _)| *to == label).map(|(_, state)| *state).collect();
        if ways.is_empty() {
            return;
        }
        Rc::make_mut(&mut self.waiting).retain(|(to, _)| *to != label);
        ways.extend(self.is_reached.then_some(self.state));
        self.is_reached = true;
        self.state = ways[1..].iter().fold(ways[0], |common, way| common.common(way));
        for cell in ways.iter().filter(|_| ways.len() > 1).flat_map(|way| way.unpaid.iter()) {
            // One spill here can stand for those on each way.
            match self.state.holder(Operand::At(cell)) {
                _ if !self.is_live(cell) || self.state.unpaid.has(cell) => {}
                Some(register) => self.define(register, cell),
                None => self.cost += self.price(Instruction::Store(A, cell), self.context.frequency / 2),
            }
        }
    }

    fn pay_for_lost_values(&mut self) {
        let live = &self.context.live_after;
        self.state.forget_cells(|cell| !live.contains(&cell));
        for cell in self.state.unpaid.iter() {
            if self.state.holder(Operand::At(cell)).is_none() {
                self.pay_for(cell);
            }
        }
    }

    /// The path, and its cost with a share of the spills that it is likely to owe.
    pub fn end_step(mut self) -> (u64, Path) {
        self.pay_for_lost_values();
        let waiting = self.waiting.iter().map(|(_, state)| state);
        let owing = waiting
            .chain(self.is_reached.then_some(&self.state))
            .flat_map(|state| state.unpaid.iter().filter(|cell| !state.holds(A, Operand::At(*cell))));
        let outlook = self.cost + owing.map(|cell| self.spill_price(cell) * 2 / 3).sum::<u64>();
        (outlook, self.path())
    }

    pub fn finish(mut self) -> Path {
        self.state.unpaid.iter().for_each(|cell| self.pay_for(cell));
        self.append(Instruction::Return);
        self.path()
    }

    fn path(self) -> Path {
        Path {
            state: self.is_reached.then_some(self.state),
            waiting: self.waiting,
            cost: self.cost,
            last: self.last,
        }
    }
}

fn plain(byte: Byte) -> Option<Operand> {
    match byte {
        Byte::Constant(value) => Some(Operand::Constant(value)),
        Byte::At(cell) => Some(Operand::At(cell)),
        Byte::Entry(..) => None,
    }
}
