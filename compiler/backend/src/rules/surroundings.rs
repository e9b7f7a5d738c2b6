//! What the back end must know of the assembly around the rules.
//!
//! It takes the assembly sources, and gives the zero page that they use, the variables that they name, and the
//! `entry` functions that each of their routines may call back.

use cranelift_entity::EntityRef;
use rpg64_assembler::{Error, Mnemonic, Mode, Outline, Source, outline};
use rpg64_language::rules::program::{FunctionKind, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::set::Set;

pub struct Surroundings {
    pieces: FxHashMap<String, Outline>,
    /// How many pieces refer to each name.
    references: FxHashMap<String, u32>,
}

impl Surroundings {
    /// `constants` are those of the rules, which the assembly may need to be read at all.
    pub fn new(constants: &Source, assembly: &[Source]) -> Result<Self, Error> {
        let sources = [std::slice::from_ref(constants), assembly].concat();
        let pieces = outline(&sources)?;
        let mut references = FxHashMap::<String, u32>::default();
        for name in pieces.iter().flat_map(|piece| &piece.refers_to) {
            *references.entry(name.clone()).or_default() += 1;
        }
        Ok(Self { pieces: pieces.into_iter().map(|piece| (piece.name.clone(), piece)).collect(), references })
    }

    pub fn zero_page_bytes(&self) -> usize {
        self.pieces.values().filter(|piece| piece.segment == "ZEROPAGE").filter_map(|piece| piece.size).sum()
    }

    /// The segment of a variable that assembly defines with a label of its own.
    pub fn segment_of(&self, name: &str) -> Option<&str> {
        self.pieces.get(name).map(|piece| piece.segment.as_str())
    }

    pub fn references_to(&self, name: &str) -> u32 {
        self.references.get(name).copied().unwrap_or(0)
    }

    /// The compiled functions that a routine in assembly may call, by their numbers.
    pub fn callbacks(&self, routine: &str, program: &Program) -> Set {
        let mut reached = FxHashSet::default();
        let mut pending = vec![routine];
        // Code that is not among the sources, or a jump through a pointer, may go anywhere.
        let mut is_unknown = !self.pieces.contains_key(routine);
        while let Some(name) = pending.pop() {
            if let Some(piece) = self.pieces.get(name).filter(|_| !reached.contains(name)) {
                is_unknown |= jumps_through_pointer(piece);
                pending.extend(piece.refers_to.iter().map(String::as_str));
            }
            reached.insert(name);
        }
        let mut callbacks = Set::default();
        for (id, function) in &program.functions {
            let is_entry = function.kind == FunctionKind::Rule && function.convention.is_some();
            if is_entry && (is_unknown || reached.contains(function.name.as_str())) {
                callbacks.insert(id.index());
            }
        }
        callbacks
    }
}

fn jumps_through_pointer(piece: &Outline) -> bool {
    let mut instructions = piece.code.0.iter().filter_map(|statement| statement.instruction());
    instructions
        .any(|instruction| instruction.mnemonic == Mnemonic::Jmp && instruction.mode == Mode::Indirect)
}
