//! Writes an image as text that any assembler reads alike: no operand is more than a label and an offset.

use crate::code::Statement;
use crate::expr::{Expr, Name};
use crate::opcodes::Mode;
use crate::symbols::Symbol;
use crate::{Image, Instruction};

const BYTES_PER_LINE: usize = 16;

impl Image {
    /// The pieces of the PRG, one after another, as labels, instructions and bytes in the syntax
    /// that 6502 assemblers share. The caller defines the variables. `rename` gives each label its
    /// name in that text.
    pub fn flat_source(&self, byte_directive: &str, rename: &dyn Fn(&str) -> String) -> String {
        let writer = Writer { image: self, byte_directive, rename };
        let mut text = String::new();
        for slot in self.resident().flat_map(|filled| &filled.slots) {
            for (statement, spot) in self.program.pieces[slot.piece].statements().zip(&slot.spots) {
                text += &writer.statement(statement, spot.is_wide);
            }
        }
        text
    }
}

#[derive(Clone, Debug, Default)]
struct Sum {
    /// `<` or `>` for one byte of the sum.
    half: &'static str,
    label: Option<Name>,
    offset: i64,
}

impl Sum {
    fn is_address(&self) -> bool {
        self.label.is_some() && self.half.is_empty()
    }

    fn byte(&self, half: &'static str) -> Self {
        Self { half, ..self.clone() }
    }
}

struct Writer<'a> {
    image: &'a Image,
    byte_directive: &'a str,
    rename: &'a dyn Fn(&str) -> String,
}

impl Writer<'_> {
    fn statement(&self, statement: &Statement, is_wide: bool) -> String {
        match statement {
            Statement::Label(name) => format!("{}:\n", (self.rename)(name)),
            Statement::Reserve(count) => self.bytes(vec![Sum::default(); *count]),
            Statement::Bytes(values) => self.bytes(values.iter().map(|value| self.sum(value))),
            Statement::Words(values) => {
                let sums = values.iter().map(|value| self.sum(value));
                self.bytes(sums.flat_map(|sum| [sum.byte("<"), sum.byte(">")]))
            }
            Statement::Instruction(instruction) => self.instruction(instruction, is_wide),
        }
    }

    fn instruction(&self, Instruction { mnemonic, mode, operand }: &Instruction, is_wide: bool) -> String {
        let operand = self.text(&self.sum(operand));
        let (before, after) = mode.punctuation();
        match mnemonic.opposite() {
            Some(skip) if is_wide => format!("    {} *+5\n    jmp {operand}\n", skip.name()),
            _ if *mode == Mode::Implied => format!("    {}\n", mnemonic.name()),
            _ => format!("    {} {before}{operand}{after}\n", mnemonic.name()),
        }
    }

    fn bytes(&self, bytes: impl IntoIterator<Item = Sum>) -> String {
        let bytes = Vec::from_iter(bytes.into_iter().map(|byte| self.text(&byte)));
        let line = |row: &[String]| format!("    {} {}\n", self.byte_directive, row.join(", "));
        bytes.chunks(BYTES_PER_LINE).map(line).collect()
    }

    /// Whatever is not one label and a constant, such as the distance between two labels, becomes its value.
    fn sum(&self, expr: &Expr) -> Sum {
        let Image { program, labels, .. } = self.image;
        let symbolic = match expr {
            Expr::Name(name) => match program.symbols.get(name) {
                Some(Symbol::Constant(meaning)) => Some(self.sum(meaning)),
                // The end of a region is no label of the text.
                None if name.ends_with("_LAST__") => None,
                _ => Some(Sum { label: Some(name.clone()), ..Sum::default() }),
            },
            Expr::Unary(half @ ("<" | ">"), whole) => {
                Some(self.sum(whole)).filter(Sum::is_address).map(|sum| sum.byte(half))
            }
            Expr::Binary(sign @ ("+" | "-"), sides) => {
                match (*sign, sides.each_ref().map(|side| self.sum(side))) {
                    ("+", [sum, number] | [number, sum]) if sum.is_address() && number.label.is_none() => {
                        Some(Sum { offset: sum.offset + number.offset, ..sum })
                    }
                    ("-", [sum, number]) if sum.is_address() && number.label.is_none() => {
                        Some(Sum { offset: sum.offset - number.offset, ..sum })
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        // Every expression of an image has been encoded, and so has a value.
        symbolic.unwrap_or_else(|| Sum { offset: program.value(expr, labels).unwrap_or(0), ..Sum::default() })
    }

    fn text(&self, Sum { half, label, offset }: &Sum) -> String {
        match (label.as_deref().map(self.rename), *half) {
            (None, _) => format!("{half}{offset}"),
            (Some(label), _) if *offset == 0 => format!("{half}{label}"),
            (Some(label), "") => format!("{label}{offset:+}"),
            (Some(label), _) => format!("{half}({label}{offset:+})"),
        }
    }
}
