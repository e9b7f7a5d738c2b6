//! Gathers a formula's inputs from several characters, since only one is selected at a time.

use rpg64_backend::lower::Input;
use rpg64_language::Range;
use rpg64_language::formula::Expr;

use super::Engine;
use super::record::Field;
use crate::features::stats::book::MAX_COUNT;

/// The bytes that each copied input has.
const STRIDE: usize = 4;

#[derive(Default)]
pub struct Fetch {
    /// The label of the cells that inputs are copied to.
    pub storage: &'static str,
    pub inputs: Vec<Input>,
    pub cells: Vec<String>,
    /// Fills the cells.
    pub code: String,
}

impl Fetch {
    /// An input that is read where it lies.
    pub fn direct(&mut self, cell: String, range: Range) -> Expr {
        self.input(cell.clone(), cell, range).0
    }

    /// An input that is copied from `from` after `prepare` has run.
    fn copied(&mut self, prepare: &str, from: &str, range: Range) -> Expr {
        self.gathered(
            prepare,
            &Vec::from_iter((0..range.bytes()).map(|offset| format!("{from}+{offset}"))),
            range,
        )
    }

    fn gathered(&mut self, prepare: &str, bytes: &[String], range: Range) -> Expr {
        let cell = format!("{}+{}", self.storage, STRIDE * self.inputs.len());
        let (expr, is_new) = self.input(format!("{prepare}{}", bytes[0]), cell.clone(), range);
        if is_new {
            self.code += prepare;
            self.code.extend(
                bytes
                    .iter()
                    .enumerate()
                    .map(|(offset, from)| format!("    lda {from}\n    sta {cell}+{offset}\n")),
            );
        }
        expr
    }

    /// How many of an item the bag holds.
    pub fn count(&mut self, item: usize) -> Expr {
        self.gathered(
            "",
            &["low", "high"].map(|half| format!("bag_{half}+{}", item + 1)),
            Range::new(0, MAX_COUNT),
        )
    }

    fn input(&mut self, name: String, cell: String, range: Range) -> (Expr, bool) {
        let is_new = self.inputs.iter().all(|input| input.name != name);
        if is_new {
            self.inputs.push(Input { name: name.clone(), range });
            self.cells.push(cell);
        }
        (Expr::name(name), is_new)
    }

    /// `who` is an operand of `lda`.
    pub fn field(&mut self, engine: &Engine, who: &str, field: Field) -> Expr {
        let (cell, range, denominator) = engine.cell(field);
        self.copied(&select(who), &cell, range).over(denominator)
    }

    pub fn rounded_stat(&mut self, engine: &Engine, who: &str, stat: usize) -> Expr {
        let (_, range, denominator) = engine.cell(Field::Stat(stat));
        let prepare = format!("{}    ldx #{}\n    jsr stat_rounded\n", select(who), engine.record.stat(stat));
        self.copied(
            &prepare,
            "amount",
            Range::new(range.low.div_euclid(denominator), -(-range.high).div_euclid(denominator)),
        )
    }

    /// The size that `storage` needs.
    pub fn bytes(&self) -> usize {
        STRIDE * self.inputs.len()
    }
}

pub fn select(who: &str) -> String {
    format!("    lda {who}\n    jsr character_select\n")
}
