//! Pieces in the form in which they are shrunk: each statement with its labels and its size.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{Item, Piece};
use crate::symbols::{Symbol, Symbols};
use crate::{Expr, Instruction, Mnemonic, Name, Statement, slot};

const ZERO_PAGE_SEGMENT: &str = "ZEROPAGE";
/// Stand in for addresses that are not known yet.
const IN_ZERO_PAGE: i64 = 0x40;
const ELSEWHERE: i64 = 0x4000;
/// As deep as aliases of a label are followed.
const MAX_ALIASES: usize = 8;

/// An instruction or a row of data.
#[derive(Clone, Debug)]
pub struct Step {
    pub labels: Vec<Item>,
    pub item: Item,
    /// A branch is taken to reach.
    pub size: usize,
}

impl Step {
    /// For an instruction without an operand, or one that goes to its operand.
    pub fn of(instruction: Instruction) -> Self {
        let size = 1 + instruction.mode.operand_bytes();
        Self { labels: Vec::new(), item: Item::made(Statement::Instruction(instruction)), size }
    }

    /// Keeps the labels.
    pub fn replace(&mut self, instruction: Instruction) {
        *self = Self { labels: std::mem::take(&mut self.labels), ..Self::of(instruction) };
    }

    pub fn instruction(&self) -> Option<&Instruction> {
        self.item.statement.instruction()
    }

    pub fn is(&self, mnemonic: Mnemonic) -> bool {
        self.instruction().is_some_and(|instruction| instruction.mnemonic == mnemonic)
    }

    pub fn is_branch(&self) -> bool {
        self.instruction().is_some_and(|instruction| instruction.mnemonic.is_branch())
    }

    pub fn ends_flow(&self) -> bool {
        self.instruction().is_some_and(Instruction::ends_flow)
    }

    pub fn target(&self) -> Option<&Name> {
        self.instruction()?.target()
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.labels.iter().filter_map(|label| label.statement.label())
    }

    pub fn add_label(&mut self, name: Name) {
        self.labels.push(Item::made(Statement::Label(name)));
    }
}

#[derive(Clone, Debug)]
pub struct Body {
    /// With only those items that come after the last step: labels of its end.
    pub piece: Piece,
    pub steps: Vec<Step>,
    /// It is in another segment, or something depends on the very bytes of its code.
    pub is_fixed: bool,
}

impl Body {
    pub fn into_piece(self) -> Piece {
        let mut items = Vec::with_capacity(2 * self.steps.len());
        for step in self.steps {
            items.extend(step.labels);
            items.push(step.item);
        }
        items.extend(self.piece.items);
        Piece { items, ..self.piece }
    }

    pub fn size(&self) -> usize {
        self.steps.iter().map(|step| step.size).sum()
    }

    pub fn has_code(&self) -> bool {
        self.steps.iter().any(|step| step.instruction().is_some())
    }

    /// Takes a step out. Its labels pass to what follows.
    pub fn remove(&mut self, index: usize) {
        let labels = std::mem::take(&mut self.steps[index].labels);
        self.labels_after(index).splice(..0, labels);
        self.steps.remove(index);
    }

    /// The labels after a step: those of the next, or of the end.
    pub fn labels_after(&mut self, index: usize) -> &mut Vec<Item> {
        self.steps.get_mut(index + 1).map_or(&mut self.piece.items, |next| &mut next.labels)
    }

    /// Whether a step branches or jumps to the label `distance` steps further on.
    pub fn goes_ahead(&self, index: usize, distance: usize) -> bool {
        let labels = self.steps.get(index + distance).map_or(&self.piece.items, |step| &step.labels);
        let target = self.steps[index].target().filter(|_| !self.steps[index].is(Mnemonic::Jsr));
        labels.iter().any(|label| label.statement.label() == target)
    }

    /// For each label, the index of its step.
    pub fn places(&self) -> FxHashMap<Name, usize> {
        let steps = self.steps.iter().enumerate();
        steps.flat_map(|(index, step)| step.names().map(move |name| (name.clone(), index))).collect()
    }

    /// Data that code runs into is an inline argument, or an opcode that skips an instruction.
    fn runs_into_data(&self) -> bool {
        self.steps.array_windows().any(|[first, second]| {
            let changes_kind = first.instruction().is_some() != second.instruction().is_some();
            changes_kind && second.labels.is_empty()
        })
    }
}

/// All pieces of a program.
pub struct Bodies<'a> {
    pub all: Vec<Body>,
    pub symbols: &'a Symbols,
    /// The labels that are used in any other way than as the target of a branch, jump or call.
    pub addresses_taken: FxHashSet<Name>,
    /// The names that the pieces had at first.
    globals: FxHashSet<Name>,
    names_made: usize,
}

impl<'a> Bodies<'a> {
    pub fn new(pieces: Vec<Piece>, symbols: &'a Symbols, segments: &[&str]) -> Self {
        let variables = pieces.iter().filter(|piece| *piece.segment == *ZERO_PAGE_SEGMENT);
        let zero_page = FxHashSet::from_iter(variables.map(|piece| piece.name.clone()));
        let globals = pieces.iter().map(|piece| piece.name.clone()).collect();
        let body = |piece: Piece| {
            let is_in_scope = segments.contains(&&*piece.segment);
            let body = body_of(piece, symbols, &zero_page);
            Body { is_fixed: !is_in_scope || body.runs_into_data(), ..body }
        };
        let all = pieces.into_iter().map(body).collect();
        let mut bodies = Self { all, symbols, addresses_taken: FxHashSet::default(), globals, names_made: 0 };
        bodies.note_addresses();
        bodies
    }

    /// Also fixes the code that is entered at a distance from a label, as in `jmp label+2`.
    fn note_addresses(&mut self) {
        let mut inexact = FxHashSet::default();
        for step in self.all.iter().flat_map(|body| &body.steps).filter(|step| step.target().is_none()) {
            let is_jump = step.instruction().is_some_and(Instruction::goes_to_operand);
            for expr in step.item.statement.expressions() {
                self.symbols.each_label(expr, &mut |label| {
                    self.addresses_taken.insert(label.clone());
                    inexact.extend(is_jump.then(|| label.clone()));
                });
            }
        }
        for body in self.all.iter_mut().filter(|_| !inexact.is_empty()) {
            body.is_fixed |= body.steps.iter().flat_map(Step::names).any(|name| inexact.contains(name));
        }
    }

    /// Those whose code may be changed.
    pub fn free_code(&self) -> impl Iterator<Item = (usize, &Body)> {
        self.all.iter().enumerate().filter(|(_, body)| !body.is_fixed && body.has_code())
    }

    /// The labels at which their own piece's code is entered by anything but its own branches and jumps.
    pub fn entries(&self) -> FxHashSet<Name> {
        let mut entries = FxHashSet::from_iter(self.globals.iter().chain(&self.addresses_taken).cloned());
        for body in self.all.iter().filter(|body| body.has_code()) {
            let own = FxHashSet::from_iter(body.steps.iter().flat_map(Step::names));
            for step in &body.steps {
                let is_entry = |target: &&Name| step.is(Mnemonic::Jsr) || !own.contains(target);
                entries.extend(step.target().filter(is_entry).cloned());
            }
        }
        entries
    }

    /// A new label. It starts as `owner` does, so that reports charge it to the same thing.
    pub fn new_name(&mut self, owner: &str, purpose: &str) -> Name {
        self.names_made += 1;
        format!("{owner}__{purpose}_{}", self.names_made).into()
    }
}

fn body_of(mut piece: Piece, symbols: &Symbols, zero_page: &FxHashSet<Name>) -> Body {
    let rough_address = |name: &str| match symbols.get(name) {
        Some(Symbol::Constant(_)) => None,
        _ => Some(if zero_page.contains(name) { IN_ZERO_PAGE } else { ELSEWHERE }),
    };
    let mut steps = Vec::with_capacity(piece.items.len());
    let mut labels = Vec::new();
    for mut item in std::mem::take(&mut piece.items) {
        let mut is_wide = false;
        match &mut item.statement {
            Statement::Label(_) => {
                labels.push(item);
                continue;
            }
            Statement::Instruction(jump) if jump.goes_to_operand() => {
                follow_aliases(&mut jump.operand, symbols)
            }
            Statement::Instruction(access) if access.mode.in_zero_page().is_some() => {
                let address = symbols.value(&access.operand, &rough_address);
                is_wide = !address.is_ok_and(|address| u8::try_from(address).is_ok());
            }
            _ => {}
        }
        let size = slot::size(&item.statement, is_wide);
        steps.push(Step { labels: std::mem::take(&mut labels), item, size });
    }
    Body { piece: Piece { items: labels, ..piece }, steps, is_fixed: false }
}

/// Afterwards a target that is a name is a label.
fn follow_aliases(target: &mut Expr, symbols: &Symbols) {
    for _ in 0..MAX_ALIASES {
        match target.as_name().and_then(|name| symbols.get(name)) {
            Some(Symbol::Constant(meaning)) => *target = meaning.clone(),
            _ => break,
        }
    }
}
