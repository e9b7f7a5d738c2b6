//! Gathers a formula's inputs from several characters, since only one is selected at a time.

use rpg64_assembler::code::{self, Code, Operand, at, code, imm, jsr, lda, ldx, sta};

use super::{Engine, Field, counted};
use crate::features::stats::book::MAX_COUNT;
use rpg64_backend::codegen::Address;
use rpg64_backend::lower::Input;
use rpg64_language::Range;
use rpg64_language::formula::Expr;

/// The bytes that each copied input has.
const STRIDE: usize = 4;

#[derive(Default)]
pub struct Fetch {
    /// The label of the cells that inputs are copied to.
    pub storage: &'static str,
    pub inputs: Vec<Input>,
    pub cells: Vec<Address>,
    /// Fills the cells.
    pub code: Code,
}

impl Fetch {
    /// An input that is read where it lies.
    pub fn direct(&mut self, cell: Address, range: Range) -> Expr {
        // Named by where it lies, so that it is an input only once.
        let name = format!("{cell:?}");
        self.add(&name, cell, range);
        Expr::name(name)
    }

    /// How many of an item the bag holds.
    pub fn count(&mut self, item: usize) -> Expr {
        let bytes = ["bag_low", "bag_high"].map(|half| at(half) + counted(Some(item)));
        self.copied(Code::default(), bytes.into(), Range::new(0, MAX_COUNT))
    }

    /// `who` is an operand of `lda`.
    pub fn field(&mut self, engine: &Engine, who: Operand, field: Field) -> Expr {
        let cell = engine.cell(field);
        self.copied(select(who), cell.bytes(), cell.range).over(cell.denominator)
    }

    pub fn rounded_stat(&mut self, engine: &Engine, who: Operand, stat: usize) -> Expr {
        let cell = engine.cell(Field::Stat(stat));
        let lowest = cell.range.low.div_euclid(cell.denominator);
        let highest = -(-cell.range.high).div_euclid(cell.denominator);
        let range = Range::new(lowest, highest);
        let prepare = code![select(who), ldx(imm(engine.stat_id(stat))), jsr("stat_rounded")];
        self.copied(prepare, (0..range.bytes()).map(|offset| at("amount") + offset).collect(), range)
    }

    /// The size that `storage` needs.
    pub fn bytes(&self) -> usize {
        STRIDE * self.inputs.len()
    }

    /// An input that is copied from `bytes` after `prepare` has run.
    fn copied(&mut self, prepare: Code, bytes: Vec<code::Expr>, range: Range) -> Expr {
        // Named by how it is got, so that it is got only once.
        let name = format!("{prepare}{}", bytes[0]);
        let start = self.bytes();
        if self.add(&name, Address::new(self.storage, start), range) {
            self.code += prepare;
            for (from, offset) in bytes.into_iter().zip(start..) {
                self.code += code![lda(from), sta(at(self.storage) + offset)];
            }
        }
        Expr::name(name)
    }

    /// Says whether the input is new.
    fn add(&mut self, name: &str, cell: Address, range: Range) -> bool {
        let is_new = self.inputs.iter().all(|input| input.name != name);
        if is_new {
            self.inputs.push(Input { name: name.to_owned(), range });
            self.cells.push(cell);
        }
        is_new
    }
}

fn select(who: Operand) -> Code {
    code![lda(who), jsr("character_select")]
}
