//! Where the cycles of a run went, and which instructions it never reached.

use std::collections::{BTreeMap, BTreeSet};

use crate::cpu::{AddressingMode, Instruction};

use crate::bus::{Bank, UNWRITTEN};
use crate::cpu::opcodes::Opcode;
use crate::{C64, Labels, trace};

/// The cycles and the instructions of one run, or of several runs of one program.
#[derive(Clone)]
pub struct Profile {
    cycles: Vec<u64>,
    was_run: Vec<bool>,
    /// Every instruction in RAM that was run or could have been.
    code: BTreeSet<u16>,
    /// The addresses in a ROM that were run, with their names in the built-in KERNAL.
    rom: BTreeMap<u16, Option<&'static str>>,
}

/// What a profile says about the code from one label to the next.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Routine {
    /// The label. Code without one goes by its page, and a ROM's is in brackets.
    pub name: String,
    /// Its first instruction.
    pub address: u16,
    /// The processor's cycles in this code itself, without what it calls.
    pub cycles: u64,
    /// The instructions that were run, and those that a branch, jump or call from any of them leads to.
    pub instructions: usize,
    /// The addresses of those that were never run.
    pub missed: Vec<u16>,
}

impl Profile {
    #[inline]
    pub(crate) fn add(&mut self, address: u16, cycles: u64) {
        self.cycles[usize::from(address)] += cycles;
        self.was_run[usize::from(address)] = true;
    }

    /// Adds another run of the same program.
    pub fn merge(&mut self, other: &Self) {
        other.addresses_run().for_each(|address| self.add(address, other.cycles[usize::from(address)]));
        self.code.extend(&other.code);
        self.rom.extend(&other.rom);
    }

    fn addresses_run(&self) -> impl Iterator<Item = u16> {
        (0..=u16::MAX).filter(|address| self.was_run[usize::from(*address)])
    }

    /// In the order of their addresses.
    pub fn routines(&self, labels: &Labels) -> Vec<Routine> {
        let mut routines: BTreeMap<String, Routine> = BTreeMap::new();
        for &address in self.code.iter().chain(self.rom.keys()) {
            let name = match (self.rom.get(&address), labels.before_code(address)) {
                (Some(name), _) => format!("({})", name.unwrap_or("ROM")),
                (None, Some((_, name))) => name.to_owned(),
                (None, None) => format!("${:04X}", address & 0xFF00),
            };
            let new = Routine { name: name.clone(), address, cycles: 0, instructions: 0, missed: Vec::new() };
            let routine = routines.entry(name).or_insert(new);
            routine.cycles += self.cycles[usize::from(address)];
            routine.instructions += usize::from(self.code.contains(&address));
            routine.missed.extend((!self.was_run[usize::from(address)]).then_some(address));
        }
        let mut routines: Vec<_> = routines.into_values().collect();
        routines.sort_by_key(|routine| routine.address);
        routines
    }
}

impl C64 {
    /// Starts to count cycles by address, for [`profile`](Self::profile).
    pub fn start_profiling(&mut self) {
        let (cycles, was_run) = (vec![0; 0x1_0000], vec![false; 0x1_0000]);
        self.profile = Some(Profile { cycles, was_run, code: BTreeSet::new(), rom: BTreeMap::new() });
    }

    /// The run since [`start_profiling`](Self::start_profiling), or `None` if that was not called.
    pub fn profile(&self) -> Option<Profile> {
        let mut profile = self.profile.clone()?;
        let bus = &self.cpu.memory;
        let is_loaded = |address: u16| bus.marks[usize::from(address)] & UNWRITTEN == 0;
        let (mut pending, in_rom): (Vec<u16>, Vec<u16>) = profile
            .addresses_run()
            .partition(|address| is_loaded(*address) || bus.bank(*address) == Bank::Ram);
        profile.rom = in_rom.into_iter().map(|address| (address, self.built_in_routine(address))).collect();
        while let Some(address) = pending.pop() {
            let bytes = [0, 1, 2].map(|offset| bus.ram[usize::from(address.wrapping_add(offset))]);
            // Data may follow a call or a branch that is always taken. It soon gives itself away.
            let is_code = is_loaded(address) && Opcode::of(bytes[0]).is_usual();
            if (profile.was_run[usize::from(address)] || is_code) && profile.code.insert(address) {
                pending
                    .extend(successors(address, bytes).into_iter().flatten().filter(|next| is_loaded(*next)));
            }
        }
        Some(profile)
    }
}

fn successors(address: u16, bytes: [u8; 3]) -> [Option<u16>; 2] {
    let opcode = Opcode::of(bytes[0]);
    let (next, target) = (address.wrapping_add(opcode.length()), trace::target(address, bytes));
    match (opcode.instruction, opcode.mode) {
        (Instruction::JMP, AddressingMode::Absolute) => [None, Some(target)],
        (Instruction::JMP | Instruction::RTS | Instruction::RTI | Instruction::BRK | Instruction::JAM, _) => {
            [None; 2]
        }
        (Instruction::JSR, _) | (_, AddressingMode::Relative) => [Some(next), Some(target)],
        _ => [Some(next), None],
    }
}
