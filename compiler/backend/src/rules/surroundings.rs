//! What the back end must know of the assembly around the rules.
//!
//! It takes the assembly sources, and gives the zero page that they use and the variables that they
//! name. For each driver it follows all references, to learn what that can call back, and what it
//! is sure to leave alone.

use rpg64_assembler::{Error, Instruction, Mnemonic, Mode, Outline, Source, Statement, outline};
use rpg64_language::rules::program::{Kind, Program, Register};
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::{Cell, Role, ZeroPage};
use super::signature::PerRegister;
use super::walk::Part;

pub struct Surroundings {
    pieces: FxHashMap<String, Piece>,
    /// How many pieces refer to each name.
    references: FxHashMap<String, u32>,
    /// What a jump through a pointer may come to: all that is named other than to go there.
    pointed_at: FxHashSet<String>,
}

struct Piece {
    outline: Outline,
    jumps_through_pointer: bool,
    changes: PerRegister<bool>,
}

/// All that a routine in assembly may do.
pub struct Extent<'a> {
    /// The pieces, variables and rules that it or what it reaches refers to.
    pub names: FxHashSet<&'a str>,
    /// Apart from what the rules among them change.
    pub changes: PerRegister<bool>,
}

impl Surroundings {
    /// `constants` are those of the rules, which the assembly may need to be read at all.
    pub fn new(program: &Program, constants: &Source, assembly: &[Source]) -> Result<Self, Error> {
        let sources = [std::slice::from_ref(constants), assembly].concat();
        let outlines = outline(&sources)?;
        let mut references = FxHashMap::<String, u32>::default();
        let mut pointed_at = symbols_of(program);
        for outline in &outlines {
            let is_only_entered = |name: &str| {
                let mut naming = outline.code.0.iter().filter(|statement| goes_to(statement, name));
                outline.size.is_none() && naming.next().is_some() && !takes_an_address(outline)
            };
            for name in &outline.refers_to {
                *references.entry(name.clone()).or_default() += 1;
                if !is_only_entered(name) && !pointed_at.contains(name) {
                    pointed_at.insert(name.clone());
                }
            }
        }
        let pieces =
            outlines.into_iter().map(|outline| (outline.name.clone(), Piece::new(outline))).collect();
        Ok(Self { pieces, references, pointed_at })
    }

    pub fn zero_page_bytes(&self) -> usize {
        let outlines = self.pieces.values().map(|piece| &piece.outline);
        outlines.filter(|outline| outline.segment == "ZEROPAGE").filter_map(|outline| outline.size).sum()
    }

    /// Adds what the assembly shows about a variable.
    pub fn describe(&self, cell: &mut Cell) {
        if cell.is_external {
            // Assembly names a chip's register with a constant, and its own variables with labels.
            let segment = self.pieces.get(&cell.name).map(|piece| piece.outline.segment.as_str());
            if segment == Some("ZEROPAGE") {
                cell.zero_page = ZeroPage::Always;
            }
            cell.is_volatile = segment.is_none() && cell.zero_page != ZeroPage::Always;
        }
        // It may index an array from far enough below to make an address in the zero page negative.
        if cell.role == Role::Aggregate
            && cell.zero_page == ZeroPage::Possibly
            && self.references_to(&cell.name) > 0
        {
            cell.zero_page = ZeroPage::Never;
        }
    }

    pub fn references_to(&self, name: &str) -> u32 {
        self.references.get(name).copied().unwrap_or(0)
    }

    /// `None` if the routine is not among the sources, and so may do anything.
    pub fn extent_of(&self, routine: &str) -> Option<Extent<'_>> {
        let mut extent = Extent { names: FxHashSet::default(), changes: [false; 3] };
        let mut pending = vec![self.pieces.get_key_value(routine)?.0.as_str()];
        let mut has_pointer = false;
        while let Some(name) = pending.pop() {
            let is_new = extent.names.insert(name);
            let Some(piece) = self.pieces.get(name).filter(|_| is_new) else { continue };
            pending.extend(piece.outline.refers_to.iter().map(String::as_str));
            extent.changes =
                std::array::from_fn(|register| extent.changes[register] || piece.changes[register]);
            if piece.jumps_through_pointer && !std::mem::replace(&mut has_pointer, true) {
                pending.extend(self.pointed_at.iter().map(String::as_str));
            }
        }
        Some(extent)
    }
}

impl Piece {
    fn new(outline: Outline) -> Self {
        let instructions = || outline.code.0.iter().filter_map(Statement::instruction);
        let mut pairs = instructions().zip(instructions().skip(1));
        let returns_to_pushed_address =
            pairs.any(|(first, next)| first.mnemonic == Mnemonic::Pha && next.mnemonic == Mnemonic::Rts);
        let jumps_through_pointer =
            returns_to_pushed_address || instructions().any(|instruction| instruction.mode == Mode::Indirect);
        let is_known = |target: &str| {
            let is_own = |statement: &Statement| statement.label().is_some_and(|label| **label == *target);
            target == outline.name || outline.refers_to.contains(target) || outline.code.0.iter().any(is_own)
        };
        // Such as the KERNAL, which a constant names.
        let leaves_the_sources = |instruction: &Instruction| {
            instruction.goes_to_operand() && !instruction.target().is_some_and(|target| is_known(target))
        };
        let has_hidden_code = outline.size.is_none()
            && outline.code.0.iter().any(|statement| matches!(statement, Statement::Bytes(_)));
        let may_change_all =
            jumps_through_pointer || has_hidden_code || instructions().any(leaves_the_sources);
        let changes = [Register::A, Register::X, Register::Y].map(|register| {
            may_change_all || instructions().any(|instruction| may_change(instruction.mnemonic, register))
        });
        Self { outline, jumps_through_pointer, changes }
    }
}

fn may_change(mnemonic: Mnemonic, register: Register) -> bool {
    use Mnemonic::*;
    match register {
        Register::A => true,
        Register::X => matches!(mnemonic, Ldx | Tax | Tsx | Inx | Dex),
        Register::Y => matches!(mnemonic, Ldy | Tay | Iny | Dey),
    }
}

fn goes_to(statement: &Statement, name: &str) -> bool {
    statement.instruction().and_then(Instruction::target).is_some_and(|target| **target == *name)
}

/// Whether a piece of code has anything in it that could be the address of a routine that it also
/// calls.
fn takes_an_address(outline: &Outline) -> bool {
    outline.code.0.iter().any(|statement| match statement {
        Statement::Instruction(instruction) if instruction.mode == Mode::Immediate => {
            let operand = instruction.operand.to_string();
            let is_called = |name: &&String| outline.code.0.iter().any(|statement| goes_to(statement, name));
            operand.contains(['<', '>'])
                && outline.refers_to.iter().filter(is_called).any(|name| operand.contains(name.as_str()))
        }
        Statement::Bytes(_) | Statement::Words(_) => true,
        _ => false,
    })
}

/// The addresses that the rules know by name, and so can hand to a driver.
fn symbols_of(program: &Program) -> FxHashSet<String> {
    let mut symbols = FxHashSet::default();
    for statement in program.functions.values().flat_map(|function| &function.body) {
        Part::Statement(statement).walk(&mut |part| {
            if let Part::Expr(expr) = part
                && let Kind::Symbol(name) = &expr.kind
            {
                symbols.insert(name.clone());
            }
        });
    }
    symbols
}
