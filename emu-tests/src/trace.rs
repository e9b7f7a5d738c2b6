//! The last instructions executed, and what they say about a stop.

use crate::bus::Bank;
use crate::cpu::opcodes::{self, Opcode};
use crate::cpu::{AddressingMode, Instruction, Registers, Status};
use crate::{Access, C64, Crash, Labels, Stop, kernal};

const LENGTH: usize = 256;
const SHOWN: usize = 32;
const ROM_READ_ADVICE: &str = "if it meant the RAM there, switch the ROM out at address 1; if it needs the ROM, \
    run it with real ROMs; if any value will do, turn the guards off";

/// The registers before an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(8))]
pub struct Step {
    pub pc: u16,
    a: u8,
    x: u8,
    y: u8,
    sp: u8,
    pub flags: u8,
}

impl Step {
    #[inline(always)]
    fn of(registers: &Registers) -> Self {
        Self {
            pc: registers.program_counter,
            a: registers.accumulator,
            x: registers.index_x,
            y: registers.index_y,
            sp: registers.stack_pointer,
            flags: registers.status.bits(),
        }
    }
}

#[derive(Clone)]
pub struct Trace {
    ring: [Step; LENGTH],
    count: usize,
}

impl Trace {
    pub fn new() -> Self {
        Self { ring: [Step::default(); LENGTH], count: 0 }
    }

    #[inline(always)]
    pub fn record(&mut self, registers: &Registers) {
        self.record_as(self.count, registers);
        self.count += 1;
    }

    /// For a loop that counts the [`steps`](Self::steps) by itself, and sets them when it ends.
    #[inline(always)]
    pub fn record_as(&mut self, step: usize, registers: &Registers) {
        self.ring[step % LENGTH] = Step::of(registers);
    }

    pub fn steps(&self) -> usize {
        self.count
    }

    pub fn set_steps(&mut self, steps: usize) {
        self.count = steps;
    }

    /// Forgets the latest step, and gives the registers before it.
    pub fn take_back(&mut self) -> Registers {
        let Step { pc, a, x, y, sp, flags } = self.latest();
        self.count -= 1;
        let status = Status::from_bits_retain(flags);
        Registers { program_counter: pc, accumulator: a, index_x: x, index_y: y, stack_pointer: sp, status }
    }

    /// The steps in a turn of the loop that is at `registers`, if its last two turns were alike and it has `most`
    /// at most.
    pub fn steps_in_loop(&self, registers: &Registers, most: usize) -> Option<usize> {
        let now = Step::of(registers);
        let steps = 1 + self.last(most).rev().position(|step| step == now)?;
        self.last(2 * steps).zip(self.last(steps)).all(|(earlier, later)| earlier == later).then_some(steps)
    }

    /// Records the latest `steps` again, a number of times.
    pub fn repeat(&mut self, steps: usize, times: usize) {
        for _ in 0..steps * times.min(LENGTH.div_ceil(steps)) {
            self.ring[self.count % LENGTH] = self.ring[(self.count - steps) % LENGTH];
            self.count += 1;
        }
    }

    pub fn latest(&self) -> Step {
        self.ring[self.count.wrapping_sub(1) % LENGTH]
    }

    pub fn last(&self, steps: usize) -> impl DoubleEndedIterator<Item = Step> + Clone {
        (self.count.saturating_sub(steps)..self.count).map(|step| self.ring[step % LENGTH])
    }
}

impl C64 {
    /// The last 32 instructions, one a line, each with the registers before it.
    pub fn trace(&self, labels: &Labels) -> String {
        let line = |Step { pc, a, x, y, sp, flags }| {
            let (place, code) = match self.built_in_routine(pc) {
                Some(name) => (name.to_owned(), "(ROM)".to_owned()),
                None => (labels.describe_code(pc), self.disassemble(pc, labels)),
            };
            format!("{pc:04X}  {place:26} {code:30} A={a:02X} X={x:02X} Y={y:02X} S={sp:02X} P={flags:02X}\n")
        };
        self.trace.last(SHOWN).map(line).collect()
    }

    /// Says why the machine has just stopped: for a crash with the instruction at fault, and for a limit or a
    /// hang with the loop that the program is in.
    pub fn explain(&self, stop: Stop, labels: &Labels) -> String {
        let place = |address: u16| with_address(labels.describe_code(address), address);
        let is_own = |step: &Step| self.cpu.memory.bank(step.pc) != Bank::Rom;
        let own_steps = self.trace.last(LENGTH).filter(is_own);
        let Some(last) = own_steps.clone().next_back() else { return stop.to_string() };
        let instruction = format!("`{}` at {}", self.disassemble(last.pc, labels), place(last.pc));
        // The fault is seldom a library routine's own, so its caller is named too, if the trace reaches that far.
        let is_call = |step: &Step| step.sp > last.sp && self.peek(step.pc) == opcodes::JSR;
        let call =
            own_steps.clone().rev().take_while(|step| step.sp <= last.sp || is_call(step)).find(is_call);
        let caller = call.map_or(String::new(), |step| format!(", called from {}", place(step.pc)));
        match stop {
            Stop::Limit | Stop::Crash(Crash::Hang) => {
                // The outermost code is the loop itself, and not what it calls or what interrupts it.
                let outermost = own_steps.clone().map(|step| step.sp).max();
                let addresses = own_steps.filter(|step| Some(step.sp) == outermost).map(|step| step.pc);
                match (addresses.clone().min(), addresses.max()) {
                    (Some(first), Some(last)) if first < last => {
                        format!("{stop}; it was running {} to {}", place(first), place(last))
                    }
                    _ => format!("{stop}; it was running {instruction}"),
                }
            }
            Stop::Watch { address, access: Access::Execute } => {
                format!("the program reached {}", place(address))
            }
            Stop::Watch { address, .. }
            | Stop::Crash(Crash::ProtectedWrite(address) | Crash::UnwrittenRead(address)) => {
                let named = with_address(labels.describe(address), address);
                let message = stop.to_string().replace(&format!("${address:04X}"), &named);
                format!("{message}: {instruction}{caller}")
            }
            Stop::Crash(Crash::RomRead(_) | Crash::RomCopyRead(_)) => {
                format!("{stop}: {instruction}{caller}; {ROM_READ_ADVICE}")
            }
            Stop::Crash(_) => format!("{stop}: {instruction}{caller}"),
            Stop::Exit(_) | Stop::Basic => stop.to_string(),
        }
    }

    pub(crate) fn built_in_routine(&self, address: u16) -> Option<&'static str> {
        self.cpu.memory.is_built_in(address).then(|| kernal::routine_name(address).unwrap_or("?"))
    }

    fn disassemble(&self, address: u16, labels: &Labels) -> String {
        let opcode = Opcode::of(self.peek(address));
        let names_code = opcode.is_branch()
            || matches!(
                (opcode.instruction, opcode.mode),
                (Instruction::JSR | Instruction::JMP, AddressingMode::Absolute)
            );
        let name = |address| match self.built_in_routine(address) {
            Some(name) if name != "?" => name.to_owned(),
            _ if names_code => labels.describe_code(address),
            _ => labels.describe(address),
        };
        disassemble(address, [0, 1, 2].map(|offset| self.peek(address.wrapping_add(offset))), name)
    }
}

/// `label+3 ($C003)`, or the address alone if it has no label.
fn with_address(described: String, address: u16) -> String {
    if described.starts_with('$') {
        format!("${address:04X}")
    } else {
        format!("{described} (${address:04X})")
    }
}

/// The address that an instruction's operand names.
pub fn target(address: u16, [code, low, high]: [u8; 3]) -> u16 {
    match Opcode::of(code) {
        opcode if opcode.is_branch() => address.wrapping_add(2).wrapping_add_signed(low.cast_signed().into()),
        opcode if opcode.length() == 2 => low.into(),
        _ => u16::from_le_bytes([low, high]),
    }
}

fn disassemble(address: u16, bytes: [u8; 3], name: impl Fn(u16) -> String) -> String {
    let (opcode, name) = (Opcode::of(bytes[0]), name(target(address, bytes)));
    let operand = match opcode.mode {
        AddressingMode::Immediate => format!("#${:02X}", bytes[1]),
        AddressingMode::ZeroPage | AddressingMode::Absolute | AddressingMode::Relative => name,
        AddressingMode::ZeroPageX | AddressingMode::AbsoluteX => format!("{name},x"),
        AddressingMode::ZeroPageY | AddressingMode::AbsoluteY => format!("{name},y"),
        AddressingMode::Indirect => format!("({name})"),
        AddressingMode::IndirectX => format!("({name},x)"),
        AddressingMode::IndirectY => format!("({name}),y"),
        _ => return opcode.mnemonic(),
    };
    format!("{} {operand}", opcode.mnemonic())
}
